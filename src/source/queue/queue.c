/*
 * queue.c
 *		The tables in which captured rows wait.
 *
 * No sequence numbers the commits: it would change the writer's lastval(), and a restore sets it
 * late. A writer looks up the highest number and inserts the next under a short lock.
 *
 * It then leaves the place of its row in shared memory, as the stream's "tail", and the next writer
 * reads that row without searching the index. The number still comes from the table, so nothing in
 * shared memory has to survive a crash or follow a rollback.
 */
#include "postgres.h"

#include <sched.h>

#include "access/xact.h"
#include "miscadmin.h"
#include "storage/lmgr.h"
#include "utils/builtins.h"
#include "utils/snapmgr.h"

#include "catalog/table_row.h"
#include "compat.h"
#include "shmem/fail_point.h"
#include "shmem/queue_tails.h"
#include "shmem/registry.h"
#include "source/queue/queue.h"
#include "source/queue/stream.h"

/* Columns, from zero. Every transaction passes here, so they are not looked up by name. */
enum
{
	COMMIT_STREAM,
	COMMIT_NUMBER,
	COMMIT_ROWS,
	COMMIT_BYTES,
	COMMIT_TIME,
	COMMIT_SPOOL,
	COMMIT_PARTS,
	COMMIT_CHUNK,
	COMMIT_FOLLOWS, /* absent until the update from release 1.0 */
	COMMIT_COLUMNS
};

enum
{
	PART_SPOOL,
	PART_NUMBER,
	PART_CHUNK,
	PART_COLUMNS
};

/* No stream has this id. A row under it shows that a restore has loaded the table of commits. */
#define MARKER_STREAM 0

#define LOCK_TRIES 20

static void
scan_begin(QueueScan *scan, const char *name, int64 key, int64 first, int64 last, Snapshot snapshot)
{
	InitDirtySnapshot(scan->dirty);
	scan->table = extension_table_open(name, AccessShareLock);
	scan->rows =
		extension_scan_range(scan->table, snapshot ? snapshot : &scan->dirty, 1, &key, first, last);
}

void
commit_scan_begin(QueueScan *scan, int32 stream_id, int64 first, int64 last, Snapshot snapshot)
{
	scan_begin(scan, "queue_commits", stream_id, first, last, snapshot);
}

static QueueTotals
totals_from(const Datum *values)
{
	return (QueueTotals){DatumGetInt64(values[COMMIT_NUMBER]), DatumGetInt64(values[COMMIT_ROWS]),
						 DatumGetInt64(values[COMMIT_BYTES])};
}

int32
commit_from_slot(TupleTableSlot *slot, QueuedCommit *commit)
{
	const Datum *values = slot->tts_values;

	slot_getallattrs(slot);
	*commit = (QueuedCommit){.totals = totals_from(values),
							 .committed_at = DatumGetTimestampTz(values[COMMIT_TIME]),
							 .spool = DatumGetInt64(values[COMMIT_SPOOL]),
							 .nparts = DatumGetInt64(values[COMMIT_PARTS]),
							 .chunk = values[COMMIT_CHUNK],
							 .follows_commit = slot->tts_nvalid > COMMIT_FOLLOWS &&
											   DatumGetBool(values[COMMIT_FOLLOWS])};
	return DatumGetInt32(values[COMMIT_STREAM]);
}

bool
commit_scan_next(QueueScan *scan, ScanDirection direction, QueuedCommit *commit)
{
	if ((scan->slot = extension_scan_step(scan->rows, direction)) == NULL)
		return false;
	(void) commit_from_slot(scan->slot, commit);
	return true;
}

void
part_scan_begin(QueueScan *scan, int64 spool, int64 first, Snapshot snapshot)
{
	scan_begin(scan, "queue_parts", spool, first, QUEUE_END, snapshot);
}

bool
part_scan_next(QueueScan *scan, ScanDirection direction, int64 *part, Datum *chunk)
{
	if ((scan->slot = extension_scan_step(scan->rows, direction)) == NULL)
		return false;
	slot_getallattrs(scan->slot);
	*part = DatumGetInt64(scan->slot->tts_values[PART_NUMBER]);
	*chunk = scan->slot->tts_values[PART_CHUNK];
	return true;
}

Datum
part_scan_require(QueueScan *scan, int64 part)
{
	int64 found;
	Datum chunk;

	if (!part_scan_next(scan, ForwardScanDirection, &found, &chunk) || found != part)
		report_view_lacks("next queued chunk");
	return chunk;
}

/* Deletes the row last returned. The caller has locked the table for that. */
void
queue_scan_delete(QueueScan *scan)
{
	extension_tuple_delete(scan->table, &scan->slot->tts_tid);
}

void
queue_scan_end(QueueScan *scan)
{
	extension_scan_end(scan->rows);
	table_close(scan->table, AccessShareLock);
}

bool
queue_find_last(int32 stream_id, int64 first, int64 last, Snapshot snapshot, QueueTotals *totals)
{
	QueueScan scan;
	QueuedCommit commit;
	bool found;

	commit_scan_begin(&scan, stream_id, first, last, snapshot);
	found = commit_scan_next(&scan, BackwardScanDirection, &commit);
	if (found)
		*totals = commit.totals;
	queue_scan_end(&scan);
	return found;
}

bool
queue_read_floor(int32 stream_id, Snapshot snapshot, QueueTotals *floor)
{
	Relation table = extension_table_open("queue_floors", AccessShareLock);
	int64 key = stream_id;
	TableRow *row = table_row_find(table, snapshot, 1, &key);

	*floor = (QueueTotals){0};
	if (row != NULL)
		*floor = (QueueTotals){DatumGetInt64(table_row_get(row, "number")),
							   DatumGetInt64(table_row_get(row, "total_rows")),
							   DatumGetInt64(table_row_get(row, "total_bytes"))};
	table_close(table, AccessShareLock);
	return row != NULL;
}

void
queue_write_floor(int32 stream_id, QueueTotals floor)
{
	Relation table = extension_table_open("queue_floors", RowExclusiveLock);
	int64 key = stream_id;
	TableRow *row = table_row_find(table, NULL, 1, &key);

	if (row == NULL)
		row = table_row_create(table);
	table_row_set(row, "stream_id", Int32GetDatum(stream_id));
	table_row_set(row, "number", Int64GetDatum(floor.number));
	table_row_set(row, "total_rows", Int64GetDatum(floor.rows));
	table_row_set(row, "total_bytes", Int64GetDatum(floor.bytes));
	table_row_store(row);
	table_close(table, NoLock);
}

static ItemPointerData
insert_row(Relation table, Datum *values, int nvalues)
{
	bool nulls[COMMIT_COLUMNS] = {0};

	if (RelationGetNumberOfAttributes(table) > nvalues)
		elog(ERROR, "table \"%s\" has unknown columns", RelationGetRelationName(table));
	return extension_table_insert(table, values, nulls);
}

ItemPointerData
queue_store_commit(Relation table, int32 stream_id, const QueuedCommit *commit)
{
	Datum values[COMMIT_COLUMNS] = {[COMMIT_STREAM] = Int32GetDatum(stream_id),
									[COMMIT_NUMBER] = Int64GetDatum(commit->totals.number),
									[COMMIT_ROWS] = Int64GetDatum(commit->totals.rows),
									[COMMIT_BYTES] = Int64GetDatum(commit->totals.bytes),
									[COMMIT_TIME] = TimestampTzGetDatum(commit->committed_at),
									[COMMIT_SPOOL] = Int64GetDatum(commit->spool),
									[COMMIT_PARTS] = Int64GetDatum(commit->nparts),
									[COMMIT_CHUNK] = commit->chunk,
									[COMMIT_FOLLOWS] = BoolGetDatum(commit->follows_commit)};

	return insert_row(table, values, COMMIT_COLUMNS);
}

bool
queue_commits_are_loaded(Snapshot snapshot)
{
	QueueTotals marker;

	return queue_find_last(MARKER_STREAM, 0, QUEUE_END, snapshot, &marker);
}

void
queue_create(int32 stream_id)
{
	Relation table;
	QueuedCommit marker = {.totals.number = stream_id,
						   .chunk = PointerGetDatum(cstring_to_text(""))};

	queue_write_floor(stream_id, (QueueTotals){0});
	if (queue_commits_are_loaded(SnapshotSelf))
		return;
	table = extension_table_open("queue_commits", RowExclusiveLock);
	(void) queue_store_commit(table, MARKER_STREAM, &marker);
	table_close(table, NoLock);
}

void
queue_destroy(int32 stream_id)
{
	Relation table = extension_table_open("queue_floors", RowExclusiveLock);
	int64 key = stream_id;

	(void) extension_table_delete(table, 1, &key);
	table_close(table, NoLock);
}

bool
queue_has_set_aside(int32 stream_id, Snapshot snapshot)
{
	QueueTotals found;

	return queue_find_last(stream_id, PG_INT64_MIN, -1, snapshot, &found);
}

/* Locks a made-up object. A lock on the table itself would block autovacuum and create_view(). */
static bool
lock_trimming(bool no_wait)
{
	LOCKTAG tag;

	SET_LOCKTAG_OBJECT(tag, MyDatabaseId, RelationRelationId, extension_relation("queue_floors"),
					   0);
	return LockAcquire(&tag, ExclusiveLock, false, no_wait) != LOCKACQUIRE_NOT_AVAIL;
}

void
queue_lock_trimming(void)
{
	(void) lock_trimming(false);
}

bool
queue_try_lock_trimming(void)
{
	return lock_trimming(true);
}

void
queue_append_part(int64 spool, int64 part, Datum chunk)
{
	Relation table = extension_table_open("queue_parts", RowExclusiveLock);
	Datum values[PART_COLUMNS] = {Int64GetDatum(spool), Int64GetDatum(part), chunk};

	(void) insert_row(table, values, PART_COLUMNS);
	table_close(table, NoLock);
}

/*
 * Reads the commit at the stream's tail. If that row is live, it is the highest commit:
 *
 * - Every writer takes the tail before it stores a commit, and puts its own afterwards, all under
 *	 the numbering lock. So no later commit was stored, not even by a writer that failed in between.
 * - A commit that is inserted by SQL, as in a restore, takes the tail too.
 * - Mending and trimming delete the row, and a rollback leaves it dead.
 * - TRUNCATE, VACUUM FULL or a new extension gives the table another file.
 * - After a crash or a promotion there are no tails.
 *
 * VACUUM may have given the place to another row, which then has another stream or number.
 */
static bool
tail_is_live(Relation table, int32 stream_id, QueueTail tail, QueueTotals *totals, bool *committed)
{
	Datum values[COMMIT_BYTES + 1];

	if (tail.file != RelationGetFileNumber(table) ||
		!extension_row_peek(table, &tail.place, lengthof(values), values, committed))
		return false;
	*totals = totals_from(values);
	return DatumGetInt32(values[COMMIT_STREAM]) == stream_id && totals->number == tail.number;
}

/*
 * Looks only at the last index entry: if trimming has deleted that commit, it has deleted all
 * earlier ones too, and a scan would step over them all.
 */
static bool
last_entry_is_live(Relation table, int64 stream_id, QueueTotals *totals, bool *committed)
{
	SnapshotData dirty;
	ExtensionScan *scan;
	TupleTableSlot *slot;

	InitDirtySnapshot(dirty);
	scan = extension_scan_range(table, &dirty, 1, &stream_id, 0, QUEUE_END);
	if ((slot = extension_scan_last_entry(scan)) != NULL)
	{
		slot_getsomeattrs(slot, COMMIT_BYTES + 1);
		*totals = totals_from(slot->tts_values);
		*committed = !TransactionIdIsValid(dirty.xmin);
	}
	extension_scan_end(scan);
	return slot != NULL;
}

/*
 * Returns the totals of the highest commit that has not aborted, or else the floor. Sets *committed
 * if that commit is known to have committed. Trimming may delete the commits while we look, which
 * is why the floor is read again at the end.
 */
static QueueTotals
last_totals(Relation table, int32 stream_id, QueueTail tail, bool *committed)
{
	QueueTotals totals;

	if (tail_is_live(table, stream_id, tail, &totals, committed) ||
		last_entry_is_live(table, stream_id, &totals, committed))
		return totals;
	*committed = false;
	(void) queue_read_floor(stream_id, NULL, &totals);
	if (!queue_find_last(stream_id, totals.number + 1, QUEUE_END, NULL, &totals))
		(void) queue_read_floor(stream_id, NULL, &totals);
	return totals;
}

/*
 * Serializes the numbering of one stream's commits. The holder needs only microseconds, so try a
 * few times before queueing. A queue would hand the lock to a sleeping process, and every later
 * writer would then have to sleep too.
 */
static void
lock_numbering(Relation table, int32 stream_id)
{
	for (int tries = 0; tries < LOCK_TRIES; tries++)
	{
		if (ConditionalLockPage(table, stream_id, ExclusiveLock))
			return;
		sched_yield();
	}
	LockPage(table, stream_id, ExclusiveLock);
}

void
queue_append_commit(int32 stream_id, QueuedCommit *commit)
{
	Relation table = extension_table_open("queue_commits", RowExclusiveLock);
	QueueTail tail = {.file = RelationGetFileNumber(table)};
	QueueTotals last;

	/*
	 * Storing the row needs an XID and a snapshot. Get them before the lock that others wait for.
	 */
	(void) GetCurrentTransactionId();
	PushActiveSnapshot(GetTransactionSnapshot());
	lock_numbering(table, stream_id);
	last = last_totals(table, stream_id, queue_tail_take(stream_id), &commit->follows_commit);
	commit->totals = (QueueTotals){last.number + 1, last.rows + commit->totals.rows,
								   last.bytes + commit->totals.bytes};
	commit->committed_at = clock_now();
	fail_point("capture.numbered");
	tail.number = commit->totals.number;
	tail.place = queue_store_commit(table, stream_id, commit);
	queue_tail_put(stream_id, tail);
	UnlockPage(table, stream_id, ExclusiveLock);
	PopActiveSnapshot();
	table_close(table, NoLock);
}
