/*
 * logical.c
 *		The source that reads replication slots: its shards, and the position that they share.
 *
 * A "shard" is one replication slot and the tables that it carries. A local stream has one shard,
 * and a stream of foreign tables has one for each server. The "publisher" is the database that
 * holds the slot. Changes take three steps, and each step has its own LSN in the Shard:
 *
 *	slot --> transport --> receiver --> buffer --> reader --> batch --> commit --> slot
 *	         local.c or    receive.c               read.c
 *	         remote.c      receiver.lsn            position             saved      confirmed
 *
 * The first two run in poll(), between batches. The transport brings pgoutput's messages, and the
 * receiver buffers those that concern the view. The reader runs in a batch, and makes rows of them.
 *
 * Invariant: the slot is confirmed only up to a position that is saved and flushed here. So after a
 * crash the slot sends again whatever was not saved. A batch may end inside a transaction: if it
 * saves partial_changes = 5000, the receiver drops the first 5,000 changes when that transaction is
 * sent again.
 *
 * A remote shard is backfilled in one batch, under its new slot's snapshot; see copy.c. A local one
 * has the engine do that in steps; see overlap.c.
 *
 * A "gap" is any reason to think that rows are missing, such as a slot that is found ahead of the
 * saved position. A gap stops the view until its owner calls skip_gap(); see gap.c. To find gaps,
 * the publisher's catalogs are queried at intervals, in an "inspection"; see inspect.c, evidence.c
 * and observe.c.
 * A view that corrects needs no such call: it recomputes what has not closed.
 */
#include "postgres.h"

#include "mb/pg_wchar.h"
#include "miscadmin.h"
#include "replication/slot.h"
#include "storage/ipc.h"
#include "utils/guc.h"
#include "utils/inval.h"
#include "utils/memutils.h"
#include "utils/snapmgr.h"
#include "utils/syscache.h"

#include "shmem/fail_point.h"
#include "shmem/registry.h"
#include "source/logical/catalog.h"
#include "util/invalidation.h"

#define CONFIRM_INTERVAL (200 * USECS_PER_MSEC)

/*
 * While a shard's tables are quiet, its position must follow other WAL, or the slot would retain it
 * all. Saving the position writes WAL too, so to avoid an endless loop it normally moves only in
 * large steps. SMALL_STEPS small ones follow each, because a slot frees WAL only when it passes one
 * of the running-transactions records that the server writes every 15 seconds.
 */
#define LARGE_STEP ((uint64) 32 * 1024)
#define LARGE_STEP_INTERVAL USECS_PER_SEC
#define SMALL_STEP_INTERVAL (16 * USECS_PER_SEC)

/* In a saved position, it stands in place of a shard's LSN before an overlap. */
static const XLogRecPtr overlap_marker = PG_UINT64_MAX;

typedef struct LogicalSource
{
	Source base;
	const View *view;
	const ViewQuery *query;
	MemoryContext context;
	MemoryContext plan_context; /* holds the shards */
	MemoryContext poll_context;
	List *shards;
	int next_shard;			  /* to be read first */
	ShardPosition *positions; /* as last saved, by shard number */
	int npositions;
	Overlap *overlap; /* as read with those, until its shard takes it */
	Shard *backfilling;
} LogicalSource;

/* Set when partitions, servers, user mappings or roles may have changed. */
static bool plan_is_stale;

static void
note_relation_change(Oid relation)
{
	plan_is_stale = true;
}

static void
note_catalog_change(Datum arg, int cache, uint32 hash)
{
	plan_is_stale = true;
}

static void
prepare_process(void)
{
	static bool prepared;

	if (prepared)
		return;
	prepared = true;
	listen_to_relations(note_relation_change);
	CacheRegisterSyscacheCallback(FOREIGNSERVEROID, note_catalog_change, (Datum) 0);
	CacheRegisterSyscacheCallback(USERMAPPINGOID, note_catalog_change, (Datum) 0);
	CacheRegisterSyscacheCallback(AUTHOID, note_catalog_change, (Datum) 0);
}

static void
read_position(LogicalSource *source, ByteReader *position)
{
	while (!reader_at_end(position))
	{
		ByteReader ahead = *position;
		XLogRecPtr lsn;

		read_field(&ahead, lsn);
		if (lsn == overlap_marker)
		{
			source->overlap = overlap_read(&ahead);
			return;
		}
		read_field(position, source->positions[source->npositions]);
		source->npositions++;
	}
}

static Source *
logical_open(const View *view, const ViewQuery *query, ByteReader *position)
{
	LogicalSource *source = palloc0(sizeof(LogicalSource));
	Size size = position ? position->end - position->next : 0;

	prepare_process();
	source->view = view;
	source->query = query;
	source->context = CurrentMemoryContext;
	source->poll_context =
		AllocSetContextCreate(source->context, "windowstream poll", ALLOCSET_DEFAULT_SIZES);
	source->positions = palloc(size);
	if (position != NULL)
		read_position(source, position);
	source->base = (Source){.methods = &logical_source_methods,
							.nshards = Max(source->npositions, 1),
							.poll_at = TIME_MIN,
							.disconnected = true};
	return &source->base;
}

static void
stop_shards(List *shards)
{
	ListCell *cell;

	foreach(cell, shards)
	{
		Shard *shard = lfirst(cell);

		shard->methods->stop(shard);
		record_buffer_reset(&shard->buffer);
	}
	foreach(cell, shards)
		slot_release(((Shard *) lfirst(cell))->slot, ((Shard *) lfirst(cell))->publisher);
}

static void
shard_init(LogicalSource *source, Shard *shard)
{
	shard->source = &source->base;
	shard->position = shard->saved = source->positions[shard->number];
	shard->overlap = shard->publisher == NULL ? source->overlap : NULL;
	source->overlap = NULL;
	shard->overlap_from = TIME_MAX;
	shard->goal = UNKNOWN_GOAL;
	shard->goal_wanted = true;
	record_buffer_init(&shard->buffer);
	initStringInfo(&shard->scratch);
	if (shard->publisher == NULL)
		local_shard_init(shard);
	else
		remote_shard_init(shard);
	slot_lock(shard->slot);
}

/* Numbers the planned shards and gives them their positions. Call it in the new plan's context. */
static void
adopt_shards(LogicalSource *source, LogicalSettings *settings, List *shards)
{
	ListCell *cell;

	register_shards(source->view, settings, shards);
	if (settings->shards < source->npositions)
		report_damage("The position of a logical source names a shard that never existed.");
	source->positions = repalloc(source->positions, sizeof(ShardPosition) * settings->shards);
	while (source->npositions < settings->shards)
		source->positions[source->npositions++] = (ShardPosition){0};

	source->base.nshards = settings->shards;
	source->base.retired_shards = bms_add_range(NULL, 0, settings->shards - 1);
	foreach(cell, shards)
	{
		Shard *shard = lfirst(cell);

		shard_init(source, shard);
		source->base.retired_shards = bms_del_member(source->base.retired_shards, shard->number);
	}
}

/* Starts all shards anew, from the saved positions. */
static void
replace_shards(LogicalSource *source)
{
	MemoryContext previous = own_transaction_begin();
	MemoryContext old_context = source->plan_context;
	List *old_shards = source->shards;
	LogicalSettings *settings;
	List *shards;

	source->plan_context =
		AllocSetContextCreate(source->context, "windowstream shards", ALLOCSET_DEFAULT_SIZES);
	MemoryContextSwitchTo(source->plan_context);
	settings = logical_settings_require(source->view->id);
	plan_is_stale = false;
	shards = plan_shards(source->view, source->query, settings);
	adopt_shards(source, settings, shards);
	source->shards = shards;

	/* Binary values are converted from this encoding, and publishers send the database's. */
	SetConfigOption("client_encoding", GetDatabaseEncodingName(), PGC_USERSET, PGC_S_SESSION);
	own_transaction_commit(previous);

	/* A slot survives a crash, so flush its row in logical_slots before the slot is created. */
	(void) flush_wal();
	stop_shards(old_shards);
	if (old_context != NULL)
		MemoryContextDelete(old_context);
}

/* Have the shards or their tables changed? A local stream is one table to us, so never. */
static bool
plan_has_changed(LogicalSource *source)
{
	const Shard *first = linitial(source->shards);
	MemoryContext context;
	bool changed;

	if (first->publisher == NULL)
		return false;
	context = own_transaction_begin();
	changed = plan_is_stale;
	plan_is_stale = false;
	changed = changed && !plans_are_equal(source->shards, plan_shards(source->view, source->query,
																	  first->settings));
	own_transaction_commit(context);
	return changed;
}

static bool
has_unsaved_progress(const Shard *shard)
{
	for (int i = 0; i < shard->ntables; i++)
		if (shard->tables[i].has_unsaved_evidence)
			return true;
	return memcmp(&shard->position, &shard->saved, sizeof(ShardPosition)) != 0;
}

/* Moves the position over WAL that held nothing for the view. Returns when to try again. */
static TimestampTz
follow_quiet_wal(Shard *shard, TimestampTz now)
{
	XLogRecPtr received = shard->receiver.lsn;
	TimestampTz due = TIME_MAX;
	bool large = received >= shard->position.lsn + LARGE_STEP;

	if (shard->buffer.bytes > 0 || received <= shard->position.lsn)
		return TIME_MAX;
	if (shard->position.lsn < shard->goal && shard->goal <= received)
		due = now;
	else if (large || has_ignored_changes(&shard->receiver.ignored))
		due = shard->moved_at + LARGE_STEP_INTERVAL;
	else if (shard->small_steps > 0)
		due = shard->moved_at + SMALL_STEP_INTERVAL;
	if (due > now)
		return due;
	shard->position.lsn = received;
	move_ignored_changes(&shard->ignored, &shard->receiver.ignored);
	shard->small_steps = large ? SMALL_STEPS : Max(shard->small_steps - 1, 0);
	return TIME_MAX;
}

/*
 * Confirms the saved position to the slot. Batches commit asynchronously, so the WAL is flushed
 * first. Returns when to try again.
 */
static TimestampTz
confirm_saved(Shard *shard, TimestampTz now)
{
	XLogRecPtr lsn = shard->saved.lsn;

	if (lsn <= shard->confirmed || lsn > shard->receiver.lsn)
		return TIME_MAX;
	if (now < shard->confirmed_at + CONFIRM_INTERVAL)
		return shard->confirmed_at + CONFIRM_INTERVAL;
	(void) flush_wal();
	fail_point("logical.before_confirm");
	shard->methods->confirm(shard, lsn);
	shard->confirmed = lsn;
	shard->confirmed_at = now;
	return TIME_MAX;
}

/* Returns whether the shard has something for a batch. */
static bool
poll_shard(Shard *shard, TimestampTz *poll_at)
{
	TimestampTz next = shard->methods->poll(shard);
	TimestampTz now = GetCurrentTimestamp();
	TimestampTz confirm_at = confirm_saved(shard, now);
	TimestampTz follow_at = follow_quiet_wal(shard, now);
	bool gathering = shard->buffer.bytes > 0 && now < shard->gather_until;

	next = Min(next, Min(confirm_at, follow_at));
	next = gathering ? Min(next, shard->gather_until) : next;
	*poll_at = Min(*poll_at, next);
	return (shard->buffer.bytes > 0 && !gathering) || shard->backfill_ready ||
		   has_unsaved_progress(shard);
}

/* The view fails only when there is nothing left that it could read. */
static void
update_status(LogicalSource *source)
{
	int unreachable = 0;
	ListCell *cell;

	source->base.disconnected = false;
	foreach(cell, source->shards)
	{
		const Shard *shard = lfirst(cell);

		source->base.disconnected |= shard->behind;
		unreachable += shard->failure != NULL;
	}
	if (unreachable == list_length(source->shards))
		link_report(((Shard *) linitial(source->shards))->failure, ERROR);
}

/* No batch runs until a shard has started, so the view stays failed or backfilling meanwhile. */
static void
await_first_start(LogicalSource *source)
{
	for (;;)
	{
		TimestampTz next = TIME_MAX;
		ListCell *cell;

		foreach(cell, source->shards)
		{
			Shard *shard = lfirst(cell);

			(void) poll_shard(shard, &next);
			if (shard->has_started)
				return;
		}
		update_status(source);
		pg_usleep(Min(Max(next - GetCurrentTimestamp(), 0), 100 * USECS_PER_MSEC));
		CHECK_FOR_INTERRUPTS();
	}
}

static bool
logical_poll(Source *base)
{
	LogicalSource *source = (LogicalSource *) base;
	MemoryContext previous = MemoryContextSwitchTo(source->poll_context);
	bool has_news = false;
	ListCell *cell;

	MemoryContextReset(source->poll_context);
	if (source->shards == NIL)
	{
		replace_shards(source);
		await_first_start(source);
	}
	base->poll_at = TIME_MAX;
	foreach(cell, source->shards)
		has_news |= poll_shard(lfirst(cell), &base->poll_at);

	/*
	 * Check the plan after receiving, not before. A partition may have been attached meanwhile, and
	 * the position must not pass rows of it that the old plan has discarded.
	 */
	if (plan_has_changed(source))
	{
		replace_shards(source);
		base->poll_at = TIME_MIN;
		has_news = false;
	}
	update_status(source);
	MemoryContextSwitchTo(previous);
	return has_news;
}

static void
logical_begin(Source *base)
{
	Shard *first = linitial(((LogicalSource *) base)->shards);

	first->alignment = (Alignment){0};
	if (base->aligns)
		align_with_snapshot(first);
}

/* The stream is a local one, with one shard. */
static bool
logical_is_aligned(Source *base)
{
	return ((Shard *) linitial(((LogicalSource *) base)->shards))->alignment.is_complete;
}

/* A slot's initial snapshot cannot be taken again, so its backfill commits whole or not at all. */
static void
read_backfill(LogicalSource *source, Shard *shard, RowBatch *batch)
{
	bool has_more;

	if (source->backfilling == NULL)
		shard->committed_at = clock_now();
	has_more = shard->methods->backfill(shard, batch);
	fail_point("logical.backfill");
	batch_add_fragment(batch, (Fragment){.shard = shard->number,
										 .ends_transaction = !has_more,
										 .committed_at = shard->committed_at});
	shard->backfill_ready = has_more;
	source->backfilling = has_more ? shard : NULL;
	source->base.must_continue = has_more;
}

/* Shards take turns at being first, so that a backlog on one does not starve the others. */
static bool
read_shards(LogicalSource *source, RowBatch *batch)
{
	int nshards = list_length(source->shards);
	bool has_more = false;

	if (source->backfilling != NULL)
	{
		read_backfill(source, source->backfilling, batch);
		return true;
	}
	source->next_shard = (source->next_shard + 1) % Max(nshards, 1);
	for (int i = 0; i < nshards && source->backfilling == NULL; i++)
	{
		Shard *shard = list_nth(source->shards, (source->next_shard + i) % nshards);

		if (!shard->backfill_ready)
			read_changes(shard, batch);
		else if (batch_has_room(batch))
			read_backfill(source, shard, batch);
		has_more |= shard->backfill_ready || (shard->buffer.bytes > 0 && !is_at_cut(shard));
	}
	return has_more;
}

static bool
logical_read(Source *base, RowBatch *batch)
{
	int level = use_published_forms();
	bool has_more = read_shards((LogicalSource *) base, batch);

	AtEOXact_GUC(false, level);
	return has_more;
}

/*
 * The stream is a local one, with one shard. The step also waits for any backlog, whose rows it
 * would make late by moving the watermark.
 */
static bool
logical_begin_step(Source *base, EventTime from)
{
	Shard *shard = linitial(((LogicalSource *) base)->shards);

	if (shard->behind || !overlap_ends_by(shard->overlap, shard->receiver.lsn) ||
		(base->aligns && !shard->alignment.is_complete))
		return false;
	overlap_forget(shard);
	shard->overlap = overlap_create(shard->context, GetActiveSnapshot(), from);
	fail_point("logical.backfill");
	return true;
}

static void
logical_end(Source *base, StringInfo position)
{
	LogicalSource *source = (LogicalSource *) base;
	TimestampTz now = GetCurrentTimestamp();
	Shard *first = linitial(source->shards);
	ListCell *cell;

	foreach(cell, source->shards)
	{
		Shard *shard = lfirst(cell);

		(void) follow_quiet_wal(shard, now);
		source->positions[shard->number] = shard->position;
		base->updates += shard->ignored.updates;
		base->deletes += shard->ignored.deletes;
		base->truncates += shard->ignored.truncates;
		shard->ignored = (IgnoredChanges){0};
		record_evidence(shard);
	}
	write_bytes(position, source->positions, sizeof(ShardPosition) * source->npositions);
	if (overlap_ends_by(first->overlap, first->position.lsn))
		overlap_forget(first);
	else
	{
		write_field(position, overlap_marker);
		overlap_write(first->overlap, position);
	}
}

static void
logical_committed(Source *base)
{
	LogicalSource *source = (LogicalSource *) base;
	ListCell *cell;

	foreach(cell, source->shards)
	{
		Shard *shard = lfirst(cell);

		if (has_unsaved_progress(shard))
			shard->moved_at = GetCurrentTimestamp();
		shard->saved = shard->position;
		if (shard->saved.partial_changes > 0)
			fail_point("logical.partly_saved");
	}
	if (source->shards != NIL)
		update_status(source);
	base->poll_at = TIME_MIN;
}

static void
logical_set_goal(Source *base)
{
	ListCell *cell;

	foreach(cell, ((LogicalSource *) base)->shards)
	{
		Shard *shard = lfirst(cell);

		shard->goal = UNKNOWN_GOAL;
		shard->goal_wanted = true;
	}
	base->poll_at = TIME_MIN;
}

static bool
logical_goal_reached(Source *base)
{
	LogicalSource *source = (LogicalSource *) base;
	ListCell *cell;

	foreach(cell, source->shards)
		if (((Shard *) lfirst(cell))->saved.lsn < ((Shard *) lfirst(cell))->goal)
			return false;
	return source->shards != NIL;
}

static void
logical_add_wait_events(Source *base, WaitEventSet *events)
{
	ListCell *cell;

	foreach(cell, ((LogicalSource *) base)->shards)
	{
		Shard *shard = lfirst(cell);

		if (shard->socket != PGINVALID_SOCKET && shard->buffer.bytes < RECORD_BUFFER_LIMIT)
			AddWaitEventToSet(events, WL_SOCKET_READABLE, shard->socket, NULL, NULL);

		/*
		 * Wait on it only once a poll, or a worker that delays the poll would be woken endlessly.
		 */
		shard->socket = PGINVALID_SOCKET;
	}
}

static void
logical_close(Source *base)
{
	LogicalSource *source = (LogicalSource *) base;
	MemoryContext previous = MemoryContextSwitchTo(source->poll_context);
	List *shards = source->shards;

	source->shards = NIL;

	/* An exit in the middle of decoding leaves a historic snapshot, so avoid the catalogs then. */
	if (!proc_exit_inprogress)
		stop_shards(shards);
	else if (MyReplicationSlot != NULL)
		ReplicationSlotRelease();
	MemoryContextSwitchTo(previous);
}

const SourceMethods logical_source_methods = {
	.open = logical_open,
	.poll = logical_poll,
	.begin = logical_begin,
	.read = logical_read,
	.begin_step = logical_begin_step,
	.is_aligned = logical_is_aligned,
	.end = logical_end,
	.committed = logical_committed,
	.set_goal = logical_set_goal,
	.goal_reached = logical_goal_reached,
	.add_wait_events = logical_add_wait_events,
	.close = logical_close,
};
