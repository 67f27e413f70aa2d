/*
 * trim.c
 *		Removing from the queues what every view has consumed.
 *
 * Readers and their positions are read under one snapshot. A view that this snapshot does not see
 * yet is safe: it starts after every commit that the snapshot does see. A restore loads the tables
 * in any order, so a queue is not trimmed while anything about it is missing.
 *
 * A "turn" deletes a limited number of rows from one queue. A "pass" is one short transaction, in
 * which the queues take turns. The next pass goes on where the last one stopped, so a busy queue
 * cannot keep the others waiting.
 */
#include "postgres.h"

#include "access/xact.h"
#include "miscadmin.h"
#include "storage/lmgr.h"
#include "utils/memutils.h"
#include "utils/snapmgr.h"

#include "catalog/release.h"
#include "catalog/tables.h"
#include "shmem/fail_point.h"
#include "source/queue/backlog.h"
#include "source/queue/mend.h"
#include "source/queue/position.h"
#include "source/queue/queue.h"
#include "source/queue/trim.h"
#include "util/guard.h"
#include "util/times.h"

/* A turn deletes at most so many rows. A pass is short, so that the worker's views do not wait. */
#define ROWS_PER_TURN 2000
#define PASS_TIME (USECS_PER_SEC / 50)

#define MIN_INTERVAL USECS_PER_SEC
#define MAX_INTERVAL (10 * USECS_PER_SEC)

/* How things stand after a turn or a pass, from the least urgent to the most. */
typedef enum TrimOutcome
{
	TRIM_EMPTY,
	TRIM_HELD, /* rows remain, and none could go */
	TRIM_MOVING,
	TRIM_UNFINISHED
} TrimOutcome;

/* A cycle gives each queue turns until it is finished, in as many passes as that takes. */
static struct
{
	List *waiting; /* stream ids, in the order of their turns */
	TimestampTz began_at;
	bool deleted_any;
	TrimOutcome worst; /* of the queues that are finished */
} cycle;

/* Does not wait: a statement that holds one of these tables may itself be waiting for us. */
static bool
lock_tables(void)
{
	static const char *const names[] = {"streams",		"stream_readers", "progress",
										"queue_floors", "queue_commits",  "queue_parts"};

	for (int i = 0; i < (int) lengthof(names); i++)
	{
		Oid table = extension_relation(names[i]);

		if (!OidIsValid(table) || !ConditionalLockRelationOid(table, RowExclusiveLock) ||
			extension_relation(names[i]) != table)
			return false;
	}
	return queue_try_lock_trimming();
}

/* The commit up to which every view has consumed all. */
static int64
common_horizon(const Stream *stream, Snapshot snapshot)
{
	List *readers = stream_readers(stream->id, snapshot);
	int64 horizon = readers == NIL && OidIsValid(stream->relation) ? 0 : QUEUE_END;
	ListCell *cell;

	foreach(cell, readers)
	{
		QueuePosition position;

		if (!position_of_reader(lfirst(cell), snapshot, &position))
			return 0;
		horizon = Min(horizon, position_horizon(&position));
	}
	return horizon;
}

/*
 * Deletes a commit's parts, and returns false if any may remain. It starts from the last, so that
 * part 0 exists for as long as the commit does. That tells a half-trimmed commit from one whose
 * parts a restore has not loaded yet.
 */
static bool
delete_parts(const QueuedCommit *commit, Snapshot snapshot, int *budget)
{
	QueueScan scan;
	int64 part = commit->nparts;
	Datum chunk;

	part_scan_begin(&scan, commit->spool, 0, snapshot);
	for (; *budget > 0 && part_scan_next(&scan, BackwardScanDirection, &part, &chunk); (*budget)--)
		queue_scan_delete(&scan);
	queue_scan_end(&scan);
	fail_point("trim.parts");
	return part == 0;
}

/* Raises the floor toward the horizon. Returns what is left of the budget. */
static int
delete_commits(int32 stream_id, int64 horizon, Snapshot snapshot, QueueTotals *floor)
{
	int budget = ROWS_PER_TURN;
	QueueScan scan;
	QueuedCommit commit;

	commit_scan_begin(&scan, stream_id, floor->number + 1, horizon, snapshot);
	while (budget > 0 && commit_scan_next(&scan, ForwardScanDirection, &commit) &&
		   (commit.nparts == 0 || delete_parts(&commit, snapshot, &budget)))
	{
		CHECK_FOR_INTERRUPTS();
		queue_scan_delete(&scan);
		*floor = commit.totals;
		budget--;
	}
	queue_scan_end(&scan);
	return budget;
}

static TrimOutcome
trim_stream(const Stream *stream, Snapshot snapshot)
{
	QueueTotals floor;
	QueueTotals last;
	int64 old_floor;
	int budget;

	if (!queue_read_floor(stream->id, snapshot, &floor) || !queue_commits_are_loaded(snapshot))
		return TRIM_HELD;
	if (queue_has_set_aside(stream->id, snapshot))
	{
		/* Restoring the trigger mends a queue. A stream without views has none, so mend it here. */
		if (!OidIsValid(stream->relation))
			mend_restored_queue(stream);
		return TRIM_HELD;
	}
	old_floor = floor.number;
	last = floor;
	if (queue_find_last(stream->id, floor.number + 1, QUEUE_END, NULL, &last))
		budget = delete_commits(stream->id, common_horizon(stream, snapshot), snapshot, &floor);
	else
		budget = ROWS_PER_TURN;

	if (floor.number == last.number && !OidIsValid(stream->relation))
	{
		queue_destroy(stream->id);
		stream_delete(stream->id);
	}
	else if (floor.number != old_floor)
	{
		fail_point("trim.commits");
		queue_write_floor(stream->id, floor);
		fail_point("trim.floor");
		cycle.deleted_any = true;
	}
	if (floor.number == last.number)
		return TRIM_EMPTY;
	if (budget <= 0)
		return TRIM_UNFINISHED;
	backlog_warn(stream, last.bytes - floor.bytes, snapshot);
	return budget < ROWS_PER_TURN ? TRIM_MOVING : TRIM_HELD;
}

/* Adds a turn for each stream that has none waiting. */
static void
begin_cycle(Snapshot snapshot)
{
	List *streams = stream_list(snapshot);
	MemoryContext caller = MemoryContextSwitchTo(TopMemoryContext);
	ListCell *cell;

	foreach(cell, streams)
		cycle.waiting = list_append_unique_int(cycle.waiting, ((Stream *) lfirst(cell))->id);
	MemoryContextSwitchTo(caller);
	cycle.began_at = GetCurrentTimestamp();
	cycle.deleted_any = false;
	cycle.worst = TRIM_EMPTY;
}

static void
take_turn(Snapshot snapshot)
{
	int32 id = linitial_int(cycle.waiting);
	Stream *stream;
	TrimOutcome outcome;
	MemoryContext caller;

	/* Take the queue off the list first, so that an error in it does not stop the others. */
	cycle.waiting = list_delete_first(cycle.waiting);
	stream = stream_find(id, snapshot);
	outcome = stream ? trim_stream(stream, snapshot) : TRIM_EMPTY;
	if (outcome != TRIM_UNFINISHED)
	{
		cycle.worst = Max(cycle.worst, outcome);
		return;
	}
	caller = MemoryContextSwitchTo(TopMemoryContext);
	cycle.waiting = lappend_int(cycle.waiting, id);
	MemoryContextSwitchTo(caller);

	/* Its next turn must see what this one deleted. */
	CommandCounterIncrement();
	UpdateActiveSnapshotCommandId();
}

static TrimOutcome
trim_all(void)
{
	TimestampTz now = GetCurrentTimestamp();

	if (!OidIsValid(extension_relation("streams")))
		return TRIM_EMPTY;
	if (release_awaits_update() || !lock_tables())
		return TRIM_HELD;
	PushCopiedSnapshot(GetTransactionSnapshot());
	if (cycle.waiting == NIL || now >= cycle.began_at + MIN_INTERVAL)
		begin_cycle(GetActiveSnapshot());

	while (cycle.waiting != NIL)
	{
		take_turn(GetActiveSnapshot());
		if (GetCurrentTimestamp() >= now + PASS_TIME)
			break;
	}
	PopActiveSnapshot();

	/* If this commit is lost, the rows are only trimmed again. */
	set_local_option("synchronous_commit", "off");
	return cycle.waiting != NIL ? TRIM_UNFINISHED : cycle.worst;
}

TimestampTz
trim_queues(void)
{
	static TimestampTz not_before;
	static int64 interval;
	MemoryContext caller = CurrentMemoryContext;
	TimestampTz now = GetCurrentTimestamp();
	bool is_continued = cycle.waiting != NIL;
	TrimOutcome outcome;

	if (now < not_before && not_before <= now + MIN_INTERVAL)
		return not_before;
	StartTransactionCommand();
	outcome = trim_all();
	CommitTransactionCommand();
	MemoryContextSwitchTo(caller);

	/* Queues that were finished in an earlier pass may have new rows by now, so come back soon. */
	if (is_continued && cycle.deleted_any)
		outcome = Max(outcome, TRIM_MOVING);
	not_before = outcome == TRIM_UNFINISHED ? now : now + MIN_INTERVAL;
	interval = outcome == TRIM_HELD ? Min(MAX_INTERVAL, interval + MIN_INTERVAL) : 0;
	return outcome == TRIM_EMPTY ? TIME_MAX : Max(not_before, now + interval);
}
