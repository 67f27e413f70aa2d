/*
 * trim.c
 *		Removing from the queues what every view has consumed.
 *
 * One snapshot shows the readers and their positions. A view that it does not see yet starts after
 * every commit that it does see. A restore loads the tables in any order, so whatever is absent
 * stops the trimming of that queue.
 */
#include "postgres.h"

#include "access/xact.h"
#include "miscadmin.h"
#include "storage/lmgr.h"
#include "utils/snapmgr.h"

#include "catalog/tables.h"
#include "shmem/fail_point.h"
#include "source/backlog.h"
#include "source/position.h"
#include "source/queue.h"
#include "source/trim.h"
#include "util/guard.h"
#include "util/times.h"

/* The rows of one queue that a pass deletes, so that the worker's views do not wait long. */
#define ROWS_PER_PASS 2000

#define MIN_INTERVAL USECS_PER_SEC
#define MAX_INTERVAL (10 * USECS_PER_SEC)

/* How things stand after a pass, from the least urgent to the most. */
typedef enum TrimOutcome
{
	TRIM_EMPTY,
	TRIM_HELD, /* rows remain, and none could go */
	TRIM_MOVING,
	TRIM_UNFINISHED
} TrimOutcome;

/* Statements that hold these may be waiting for this worker. */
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
	return true;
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

/* From the last part down, so that the first is there until all go. False if any may remain. */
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
	int budget = ROWS_PER_PASS;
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
	old_floor = floor.number;
	last = floor;
	if (queue_find_last(stream->id, floor.number + 1, QUEUE_END, NULL, &last))
		budget = delete_commits(stream->id, common_horizon(stream, snapshot), snapshot, &floor);
	else
		budget = ROWS_PER_PASS;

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
	}
	if (floor.number == last.number)
		return TRIM_EMPTY;
	if (budget <= 0)
		return TRIM_UNFINISHED;
	backlog_warn(stream, last.bytes - floor.bytes, snapshot);
	return budget < ROWS_PER_PASS ? TRIM_MOVING : TRIM_HELD;
}

static TrimOutcome
trim_all(void)
{
	TrimOutcome worst = TRIM_EMPTY;
	ListCell *cell;

	if (!OidIsValid(extension_relation("streams")))
		return TRIM_EMPTY;
	if (!lock_tables())
		return TRIM_HELD;
	PushActiveSnapshot(GetTransactionSnapshot());
	foreach(cell, stream_list(GetActiveSnapshot()))
	{
		TrimOutcome outcome = trim_stream(lfirst(cell), GetActiveSnapshot());

		worst = Max(worst, outcome);
	}
	PopActiveSnapshot();

	/* If this commit is lost, the rows are only trimmed again. */
	set_local_option("synchronous_commit", "off");
	return worst;
}

TimestampTz
trim_queues(void)
{
	static TimestampTz not_before;
	static int64 interval;
	MemoryContext caller = CurrentMemoryContext;
	TimestampTz now = GetCurrentTimestamp();
	TrimOutcome outcome;

	if (now < not_before && not_before <= now + MIN_INTERVAL)
		return not_before;
	StartTransactionCommand();
	outcome = trim_all();
	CommitTransactionCommand();
	MemoryContextSwitchTo(caller);

	not_before = outcome == TRIM_UNFINISHED ? now : now + MIN_INTERVAL;
	interval = outcome == TRIM_HELD ? Min(MAX_INTERVAL, interval + MIN_INTERVAL) : 0;
	return outcome == TRIM_EMPTY ? TIME_MAX : Max(not_before, now + interval);
}
