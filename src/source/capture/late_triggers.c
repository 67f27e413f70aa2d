/*
 * late_triggers.c
 *		Gives the tables that release 1.0 captured the triggers that count their changes.
 *
 * Creating a trigger takes a lock that keeps writers out. ALTER EXTENSION UPDATE is one
 * transaction, and may never get that lock on two tables that busy writers take in opposite orders.
 * So it skips the tables that are not free, and the database's first worker takes them later, one
 * at a time.
 */
#include "postgres.h"

#include "access/xact.h"
#include "catalog/pg_inherits.h"
#include "storage/lmgr.h"
#include "storage/proc.h"
#include "utils/guc.h"
#include "utils/snapmgr.h"

#include "catalog/release.h"
#include "catalog/tables.h"
#include "source/capture/attach.h"
#include "source/capture/late_triggers.h"
#include "source/capture/trigger.h"
#include "util/guard.h"
#include "util/times.h"

/* Writers wait behind each attempt, so attempts become rare while a table stays locked. */
#define FIRST_RETRY (USECS_PER_SEC / 2)
#define MAX_RETRY_DOUBLINGS 7

#define MAX_WAIT_MS 500

static int failures;
static TimestampTz not_before;

/* Waits for less than deadlock_timeout in all, so that no writer is the victim of a deadlock. */
static bool
lock_by(Oid table, TimestampTz deadline)
{
	long timeout = TimestampDifferenceMilliseconds(GetCurrentTimestamp(), deadline);

	if (timeout == 0)
		return ConditionalLockRelationOid(table, STREAM_CHANGE_LOCK);
	set_local_option("lock_timeout", psprintf("%ld", timeout));
	LockRelationOid(table, STREAM_CHANGE_LOCK);
	return true;
}

static bool
lacks_triggers(const Stream *stream)
{
	return OidIsValid(stream->relation) && trigger_can_be_upgraded(stream->relation, stream->id);
}

static void
add_triggers_by(const Stream *stream, TimestampTz deadline)
{
	ListCell *cell;

	if (!lock_by(stream->relation, deadline))
		return;
	foreach(cell, find_all_inheritors(stream->relation, NoLock, NULL))
	{
		if (!lock_by(lfirst_oid(cell), deadline))
			return;
	}
	(void) trigger_upgrade(stream->relation, stream->id);
}

void
add_triggers_if_free(const Stream *stream)
{
	if (lacks_triggers(stream))
		add_triggers_by(stream, GetCurrentTimestamp());
}

static List *
streams_lacking_triggers(void)
{
	List *streams = stream_list(NULL);
	ListCell *cell;

	foreach(cell, streams)
	{
		if (!lacks_triggers(lfirst(cell)))
			streams = foreach_delete_current(streams, cell);
	}
	return streams;
}

/* The tables take turns, so that one that stays locked keeps no other waiting for good. */
static void
attempt_one(List *streams)
{
	static uint32 turn;
	const Stream *stream = list_nth(streams, (int) (turn++ % list_length(streams)));
	TimestampTz now = GetCurrentTimestamp();
	int level = NewGUCNestLevel();

	/* Schedule the retry first, because a lock timeout raises. */
	not_before = now + (FIRST_RETRY << Min(failures, MAX_RETRY_DOUBLINGS));
	failures++;
	PushActiveSnapshot(GetTransactionSnapshot());
	add_triggers_by(stream,
					TimestampTzPlusMilliseconds(now, Min(DeadlockTimeout / 2, MAX_WAIT_MS)));
	PopActiveSnapshot();
	AtEOXact_GUC(false, level);
	if (lacks_triggers(stream))
		return;
	failures = 0;
	not_before = now;
}

TimestampTz
add_late_triggers(void)
{
	MemoryContext caller = CurrentMemoryContext;
	bool awaits_update;
	List *streams;

	if (GetCurrentTimestamp() < not_before)
		return not_before;
	StartTransactionCommand();
	awaits_update = release_awaits_update();
	if (!awaits_update)
	{
		streams = OidIsValid(extension_relation("streams")) ? streams_lacking_triggers() : NIL;
		if (streams == NIL)
			not_before = TIME_MAX;
		else
			attempt_one(streams);
	}
	CommitTransactionCommand();
	MemoryContextSwitchTo(caller);

	/* No timer is needed before ALTER EXTENSION UPDATE, which wakes the worker. */
	return awaits_update ? TIME_MAX : not_before;
}
