/*
 * drop.c
 *		Dropping the slots of views that are gone.
 *
 * Dropping a slot cannot be rolled back, so it happens after the view's drop has committed. The
 * view's worker does it, because it still knows how to connect if the foreign server was dropped
 * too. logical_maintain() drops any slots that remain. DROP EXTENSION is the exception: it removes
 * the slots' records, so it drops the slots just before it commits.
 */
#include "postgres.h"

#include <signal.h>

#include "access/xact.h"
#include "commands/extension.h"
#include "common/hashfn.h"
#include "miscadmin.h"
#include "replication/slot.h"
#include "storage/lmgr.h"
#include "utils/builtins.h"
#include "utils/inval.h"
#include "utils/memutils.h"

#include "catalog/tables.h"
#include "compat.h"
#include "settings.h"
#include "source/logical/catalog.h"
#include "util/invalidation.h"

#define SLOT_LOCK_CLASS 0x5753 /* SQL's advisory locks use 1 and 2 */
#define BUSY_RETRY (250 * USECS_PER_MSEC)
#define ANSWER_POLL (10 * USECS_PER_MSEC)
#define LONGEST_RETRY (5 * USECS_PER_MINUTE)

typedef struct DoomedSlot
{
	Oid extension;
	char *slot;
	Publisher *publisher;
} DoomedSlot;

/* The drop that logical_maintain() has under way. Waiting for it would stop the worker's views. */
typedef struct RemoteDrop
{
	MemoryContext context;
	char *slot;
	Link *link; /* NULL if there is none */
	bool is_sent;
} RemoteDrop;

static RemoteDrop remote_drop;
static List *doomed_slots;
static Oid slots_table;
static TimestampTz maintenance_due = TIME_MIN;

/* A worker must hold this lock across aborts, and only advisory session locks survive one. */
static LOCKTAG
slot_lock_tag(const char *slot)
{
	uint64 hash = hash_bytes_extended((const unsigned char *) slot, (int) strlen(slot), 0);
	LOCKTAG tag;

	SET_LOCKTAG_ADVISORY(tag, MyDatabaseId, (uint32) (hash >> 32), (uint32) hash, SLOT_LOCK_CLASS);
	return tag;
}

void
slot_lock(const char *slot)
{
	LOCKTAG tag = slot_lock_tag(slot);

	(void) LockAcquire(&tag, ExclusiveLock, true, false);
}

/* Terminates any process that holds the slot: its view is gone, or is starting afresh. */
void
drop_local_slot(const char *name)
{
	ReplicationSlot *slot;
	pid_t holder = 0;
	bool exists;

	if (max_replication_slots == 0)
		return;
	LWLockAcquire(ReplicationSlotControlLock, LW_SHARED);
	slot = SearchNamedReplicationSlot(name, false);
	exists = slot != NULL && slot->data.database == MyDatabaseId;
	if (exists)
		holder = slot->active_pid;
	LWLockRelease(ReplicationSlotControlLock);

	if (holder != 0)
		(void) kill(holder, SIGTERM);

	/* Wait for the holder to exit. A slot that was still being created disappears with it. */
	while (holder != 0 && (slot = SearchNamedReplicationSlot(name, true)) != NULL &&
		   slot->active_pid == holder)
	{
		pg_usleep(USECS_PER_MSEC);
		CHECK_FOR_INTERRUPTS();
	}
	if (exists && SearchNamedReplicationSlot(name, true) != NULL)
		ReplicationSlotDrop(name, false);
}

/* The same, for a foreign server. */
char *
drop_slot_statement(const char *slot)
{
	char *slots = psprintf("pg_replication_slots WHERE slot_name = %s "
						   "AND database = current_database()",
						   quote_literal_cstr(slot));

	return psprintf("SELECT pg_terminate_backend(active_pid, 2000) FROM %s;"
					"SELECT pg_drop_replication_slot(slot_name) FROM %s",
					slots, slots);
}

static void
report_remaining(const char *slot, const char *server, const char *cause, bool for_good)
{
	ereport(WARNING, errmsg("replication slot \"%s\" remains on server \"%s\"", slot, server),
			errdetail_internal("%s", cause),
			for_good ? errhint("It retains WAL until you run SELECT "
							   "pg_drop_replication_slot('%s') there.",
							   slot)
					 : errhint("It is dropped once the server can be reached, and listed in "
							   "windowstream.slots until then."));
}

/* Warns and returns false if the slot remains. */
static bool
drop_slot(const char *slot, const Publisher *publisher, bool last_chance)
{
	Link *link;
	bool dropped;

	if (publisher == NULL)
	{
		drop_local_slot(slot);
		return true;
	}
	link = link_open(publisher, false, SHORT_PATIENCE);
	dropped = link_run(link, drop_slot_statement(slot), SHORT_PATIENCE);
	if (!dropped)
		report_remaining(slot, publisher->server, link->error, last_chance);
	link_close(link);
	return dropped;
}

/* Doubles the delay: the next attempt comes after as long as the slot has waited so far. */
static void
postpone_slot(const SlotRecord *record)
{
	TimestampTz now = GetCurrentTimestamp();
	int64 delay = Min(Max(now - record->dropped_at, USECS_PER_SEC), LONGEST_RETRY);

	slot_record_postpone(record->slot, now + delay);
}

static void
drop_if_unwanted(const char *slot, const Publisher *publisher)
{
	Oid table = extension_relation("logical_slots");
	const SlotRecord *found;

	/* The table is most likely locked by DROP EXTENSION, which drops the slot itself. */
	if (OidIsValid(table) && !ConditionalLockRelationOid(table, RowExclusiveLock))
		return;
	found = slot_record_find(slot);
	if (found == NULL)
		(void) drop_slot(slot, publisher, true);
	else if (found->dropped && drop_slot(slot, publisher, false))
		slot_record_delete(slot);
}

/* Outside a transaction: unlocks the slot, and drops it first if its view or shard is gone. */
void
slot_release(const char *slot, const Publisher *publisher)
{
	MemoryContext context = own_transaction_begin();
	LOCKTAG tag = slot_lock_tag(slot);

	drop_if_unwanted(slot, publisher);
	own_transaction_commit(context);
	LockRelease(&tag, ExclusiveLock, true);
}

/* False if there is no way to connect. */
static bool
begin_remote_drop(const SlotRecord *record)
{
	MemoryContext previous;
	Publisher *publisher;

	if (remote_drop.context == NULL)
		remote_drop.context =
			AllocSetContextCreate(TopMemoryContext, "windowstream drop", ALLOCSET_SMALL_SIZES);
	MemoryContextReset(remote_drop.context);
	previous = MemoryContextSwitchTo(remote_drop.context);
	remote_drop.slot = pstrdup(record->slot);
	remote_drop.is_sent = false;
	if ((publisher = slot_publisher(record)) != NULL)
		remote_drop.link = link_open(publisher, false, SHORT_PATIENCE);
	MemoryContextSwitchTo(previous);
	return publisher != NULL;
}

static bool
remote_drop_has_ended(void)
{
	Link *link = remote_drop.link;

	if (link_advance(link) == LINK_READY && !remote_drop.is_sent)
	{
		link_send(link, drop_slot_statement(remote_drop.slot), SHORT_PATIENCE);
		remote_drop.is_sent = true;
	}
	return link->state == LINK_READY || link->state == LINK_FAILED;
}

static void
finish_remote_drop(void)
{
	Link *link = remote_drop.link;
	MemoryContext context;
	const SlotRecord *record;

	remote_drop.link = NULL;
	context = own_transaction_begin();
	record = slot_record_find(remote_drop.slot);
	if (record != NULL && link->state == LINK_FAILED)
	{
		report_remaining(record->slot, record->server, link->error, false);
		postpone_slot(record);
	}
	else if (record != NULL)
		slot_record_delete(record->slot);
	own_transaction_commit(context);
	link_close(link);
}

/* Returns when to look at the slot again. */
static TimestampTz
maintain_slot(const SlotRecord *record)
{
	TimestampTz now = GetCurrentTimestamp();
	LOCKTAG tag = slot_lock_tag(record->slot);

	if (record->retry_at > now)
		return record->retry_at;
	if (LockAcquire(&tag, ExclusiveLock, false, true) == LOCKACQUIRE_NOT_AVAIL)
		return now + BUSY_RETRY;

	/* The worker may have finished the job since the record was read. */
	if (slot_record_find(record->slot) == NULL)
		return TIME_MAX;

	if (record->server == NULL)
		drop_local_slot(record->slot);
	else if (remote_drop.link != NULL)
		return now;
	else if (begin_remote_drop(record))
	{
		/* Postpone it in advance, so that other slots go first if this process exits meanwhile. */
		postpone_slot(record);
		return now;
	}
	else
		report_remaining(record->slot, record->server, NO_MAPPING_CAUSE, true);
	slot_record_delete(record->slot);
	return TIME_MAX;
}

static void
note_dropped_slots(Oid relation)
{
	if (!OidIsValid(relation) || !OidIsValid(slots_table) || relation == slots_table)
		maintenance_due = TIME_MIN;
}

void
logical_expect_drops(void)
{
	maintenance_due = TIME_MIN;
}

/* Each slot has its own transaction, as dropping one cannot be rolled back. */
static TimestampTz
maintain_slots(void)
{
	MemoryContext context;
	TimestampTz next = TIME_MAX;
	ListCell *cell;
	List *records;

	maintenance_due = TIME_MAX;
	if (remote_drop.link != NULL)
	{
		if (!remote_drop_has_ended())
			return GetCurrentTimestamp() + ANSWER_POLL;
		finish_remote_drop();
	}
	context = own_transaction_begin();
	slots_table = extension_relation("logical_slots");
	records = slot_records();
	own_transaction_commit(context);
	foreach(cell, records)
	{
		TimestampTz due;

		if (!((SlotRecord *) lfirst(cell))->dropped)
			continue;
		(void) own_transaction_begin();
		due = maintain_slot(lfirst(cell));
		next = Min(next, due);
		own_transaction_commit(context);
	}
	return next;
}

TimestampTz
logical_maintain(void)
{
	static MemoryContext context;
	MemoryContext previous;
	volatile TimestampTz next = GetCurrentTimestamp();

	if (context == NULL)
	{
		context =
			AllocSetContextCreate(TopMemoryContext, "windowstream slots", ALLOCSET_SMALL_SIZES);
		listen_to_relations(note_dropped_slots);
	}
	AcceptInvalidationMessages();
	if (next < maintenance_due)
		return maintenance_due;

	next += INSPECTION_INTERVAL; /* if it raises */
	previous = MemoryContextSwitchTo(context);
	PG_TRY();
	{
		next = maintain_slots();
	}
	PG_FINALLY();
	{
		maintenance_due = Min(maintenance_due, next);
	}
	PG_END_TRY();
	MemoryContextSwitchTo(previous);
	MemoryContextReset(context);
	return maintenance_due;
}

/* Warns the user who drops a view that its slot will remain. The worker would only log that. */
void
warn_if_unreachable(const SlotRecord *record)
{
	Publisher *publisher = slot_publisher(record);
	Link *link;

	if (publisher == NULL)
	{
		ereport(WARNING,
				errmsg("replication slot \"%s\" may remain on server \"%s\"", record->slot,
					   record->server),
				errdetail_internal(NO_MAPPING_CAUSE),
				errhint("A view that was running drops it. Otherwise run SELECT "
						"pg_drop_replication_slot('%s') there.",
						record->slot));
		return;
	}
	link = link_open(publisher, false, SHORT_PATIENCE);
	if (!link_wait(link))
		report_remaining(record->slot, record->server, link->error, false);
	link_close(link);
}

/* Drops the slots at commit, unless the DROP EXTENSION was rolled back to a savepoint. */
static void
drop_doomed_slots(XactEvent event, void *arg)
{
	List *slots = doomed_slots;
	ListCell *cell;

	doomed_slots = NIL;
	if (event != XACT_EVENT_PRE_COMMIT && event != XACT_EVENT_PRE_PREPARE)
		return;
	foreach(cell, slots)
	{
		const DoomedSlot *doomed = lfirst(cell);

		if (get_extension_name(doomed->extension) != NULL)
			continue;
		if (event == XACT_EVENT_PRE_PREPARE)
			ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
					errmsg("cannot PREPARE a transaction that drops replication slots"),
					errhint("Drop the views that have a logical source before the extension."));
		(void) drop_slot(doomed->slot, doomed->publisher, true);
	}
}

void
drop_slots_with_extension(void)
{
	static bool registered;
	MemoryContext previous = MemoryContextSwitchTo(TopTransactionContext);
	ListCell *cell;

	if (!registered)
		RegisterXactCallback(drop_doomed_slots, NULL);
	registered = true;
	foreach(cell, slot_records())
	{
		const SlotRecord *record = lfirst(cell);
		DoomedSlot *doomed = palloc(sizeof(DoomedSlot));

		doomed->extension = get_extension_oid(EXTENSION_NAME, false);
		doomed->slot = record->slot;
		doomed->publisher = record->server ? slot_publisher(record) : NULL;
		if (record->server != NULL && doomed->publisher == NULL)
			report_remaining(record->slot, record->server, NO_MAPPING_CAUSE, true);
		else
			doomed_slots = lappend(doomed_slots, doomed);
	}
	MemoryContextSwitchTo(previous);
}
