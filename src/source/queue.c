/*
 * queue.c
 *		The tables in which captured rows wait.
 *
 * No sequence numbers the commits: it would change the writer's lastval(), and a restore sets it
 * late. A writer looks up the highest number and inserts the next under a short lock.
 */
#include "postgres.h"

#include <sched.h>

#include "access/heapam.h"
#include "access/heaptoast.h"
#include "access/xact.h"
#include "storage/lmgr.h"
#include "utils/builtins.h"
#include "utils/fmgroids.h"
#include "utils/snapmgr.h"

#include "catalog/tables.h"
#include "compat.h"
#include "shmem/fail_point.h"
#include "shmem/registry.h"
#include "source/queue.h"
#include "util/bytes.h"

/* Columns, from zero. A floor has the first four of a commit. */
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
scan_open(QueueScan *scan, const char *name, LOCKMODE mode, Snapshot snapshot)
{
	InitDirtySnapshot(scan->dirty);
	scan->table = extension_table_open(name, mode);
	if (!scan->table->rd_indexvalid)
		list_free(RelationGetIndexList(scan->table));
	scan->index = index_open(scan->table->rd_pkindex, mode);
	scan->slot = table_slot_create(scan->table, NULL);
	scan->scan =
		index_beginscan(scan->table, scan->index, snapshot ? snapshot : &scan->dirty, NULL, 3, 0);
}

static void
scan_seek(QueueScan *scan, RegProcedure equality, Datum owner, int64 first, int64 last)
{
	ScanKeyData keys[3];

	ScanKeyInit(&keys[0], 1, BTEqualStrategyNumber, equality, owner);
	ScanKeyInit(&keys[1], 2, BTGreaterEqualStrategyNumber, F_INT8GE, Int64GetDatum(first));
	ScanKeyInit(&keys[2], 2, BTLessEqualStrategyNumber, F_INT8LE, Int64GetDatum(last));
	index_rescan(scan->scan, keys, lengthof(keys), NULL, 0);
}

void
commit_scan_begin(QueueScan *scan, int32 stream_id, int64 first, int64 last, Snapshot snapshot)
{
	scan_open(scan, "queue_commits", AccessShareLock, snapshot);
	scan_seek(scan, F_INT4EQ, Int32GetDatum(stream_id), first, last);
}

static QueueTotals
totals_from(const Datum *values)
{
	return (QueueTotals){DatumGetInt64(values[COMMIT_NUMBER]), DatumGetInt64(values[COMMIT_ROWS]),
						 DatumGetInt64(values[COMMIT_BYTES])};
}

bool
commit_scan_next(QueueScan *scan, ScanDirection direction, QueuedCommit *commit)
{
	const Datum *values = scan->slot->tts_values;

	if (!index_getnext_slot(scan->scan, direction, scan->slot))
		return false;
	slot_getallattrs(scan->slot);
	*commit = (QueuedCommit){.totals = totals_from(values),
							 .committed_at = DatumGetTimestampTz(values[COMMIT_TIME]),
							 .spool = DatumGetInt64(values[COMMIT_SPOOL]),
							 .nparts = DatumGetInt64(values[COMMIT_PARTS]),
							 .chunk = values[COMMIT_CHUNK]};
	return true;
}

void
part_scan_begin(QueueScan *scan, int64 spool, int64 first, Snapshot snapshot)
{
	scan_open(scan, "queue_parts", AccessShareLock, snapshot);
	scan_seek(scan, F_INT8EQ, Int64GetDatum(spool), first, QUEUE_END);
}

bool
part_scan_next(QueueScan *scan, ScanDirection direction, int64 *part, Datum *chunk)
{
	if (!index_getnext_slot(scan->scan, direction, scan->slot))
		return false;
	slot_getallattrs(scan->slot);
	*part = DatumGetInt64(scan->slot->tts_values[PART_NUMBER]);
	*chunk = scan->slot->tts_values[PART_CHUNK];
	return true;
}

/* Deletes the row last returned. The caller has locked the table for that. */
void
queue_scan_delete(QueueScan *scan)
{
	simple_heap_delete(scan->table, &scan->slot->tts_tid);
}

void
queue_scan_end(QueueScan *scan)
{
	index_endscan(scan->scan);
	ExecDropSingleTupleTableSlot(scan->slot);
	index_close(scan->index, NoLock);
	table_close(scan->table, NoLock);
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

static void
set_totals(Datum *values, int32 stream_id, QueueTotals totals)
{
	values[COMMIT_STREAM] = Int32GetDatum(stream_id);
	values[COMMIT_NUMBER] = Int64GetDatum(totals.number);
	values[COMMIT_ROWS] = Int64GetDatum(totals.rows);
	values[COMMIT_BYTES] = Int64GetDatum(totals.bytes);
}

bool
queue_read_floor(int32 stream_id, Snapshot snapshot, QueueTotals *floor)
{
	Relation table = extension_table_open("queue_floors", AccessShareLock);
	int64 key = stream_id;
	SysScanDesc scan = extension_table_scan(table, snapshot, 1, &key);
	HeapTuple tuple = systable_getnext(scan);
	Datum values[COMMIT_COLUMNS] = {0};
	bool nulls[COMMIT_COLUMNS];

	if (tuple != NULL)
		heap_deform_tuple(tuple, RelationGetDescr(table), values, nulls);
	*floor = totals_from(values);
	systable_endscan(scan);
	table_close(table, NoLock);
	return tuple != NULL;
}

void
queue_write_floor(int32 stream_id, QueueTotals floor)
{
	Relation table = extension_table_open("queue_floors", RowExclusiveLock);
	int64 key = stream_id;
	SysScanDesc scan = extension_table_scan(table, NULL, 1, &key);
	HeapTuple old = systable_getnext(scan);
	Datum values[COMMIT_COLUMNS];
	bool nulls[COMMIT_COLUMNS] = {0};

	set_totals(values, stream_id, floor);
	if (old == NULL)
		extension_table_insert(table, values, nulls);
	else
		CatalogTupleUpdate(table, &old->t_self,
						   heap_form_tuple(RelationGetDescr(table), values, nulls));
	systable_endscan(scan);
	table_close(table, NoLock);
}

/* The key is the row's first two columns. */
static void
insert_row(Relation table, Relation index, Datum *values)
{
	bool nulls[COMMIT_COLUMNS] = {0};
	HeapTuple tuple = heap_form_tuple(RelationGetDescr(table), values, nulls);

	/* Storing a value out of line takes a snapshot, and a commit has none left. */
	bool needs_snapshot = tuple->t_len > TOAST_TUPLE_THRESHOLD && !ActiveSnapshotSet();

	if (needs_snapshot)
		PushActiveSnapshot(GetTransactionSnapshot());
	simple_heap_insert(table, tuple);
	if (needs_snapshot)
		PopActiveSnapshot();
	(void) index_insert(index, values, nulls, &tuple->t_self, table, UNIQUE_CHECK_YES, false, NULL);
	heap_freetuple(tuple);
}

static void
insert_commit(QueueScan *scan, int32 stream_id, const QueuedCommit *commit)
{
	Datum values[COMMIT_COLUMNS] = {[COMMIT_TIME] = TimestampTzGetDatum(commit->committed_at),
									[COMMIT_SPOOL] = Int64GetDatum(commit->spool),
									[COMMIT_PARTS] = Int64GetDatum(commit->nparts),
									[COMMIT_CHUNK] = commit->chunk};

	set_totals(values, stream_id, commit->totals);
	insert_row(scan->table, scan->index, values);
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
	QueueScan scan;
	QueuedCommit marker = {.totals.number = stream_id,
						   .chunk = PointerGetDatum(cstring_to_text(""))};

	queue_write_floor(stream_id, (QueueTotals){0});
	if (queue_commits_are_loaded(SnapshotSelf))
		return;
	scan_open(&scan, "queue_commits", RowExclusiveLock, NULL);
	insert_commit(&scan, MARKER_STREAM, &marker);
	queue_scan_end(&scan);
}

void
queue_destroy(int32 stream_id)
{
	Relation table = extension_table_open("queue_floors", RowExclusiveLock);
	int64 key = stream_id;

	(void) extension_table_delete(table, 1, &key);
	table_close(table, NoLock);
}

void
queue_append_part(int64 spool, int64 part, Datum chunk)
{
	QueueScan scan;
	Datum values[PART_COLUMNS] = {Int64GetDatum(spool), Int64GetDatum(part), chunk};

	scan_open(&scan, "queue_parts", RowExclusiveLock, NULL);
	insert_row(scan.table, scan.index, values);
	queue_scan_end(&scan);
}

/* Looks at one index entry only, since all below a trimmed one are dead too. */
static bool
last_entry_is_live(QueueScan *scan, int32 stream_id, int64 first, QueueTotals *totals)
{
	scan_seek(scan, F_INT4EQ, Int32GetDatum(stream_id), first, QUEUE_END);
	if (index_getnext_tid(scan->scan, BackwardScanDirection) == NULL ||
		!index_fetch_heap(scan->scan, scan->slot))
		return false;
	slot_getsomeattrs(scan->slot, COMMIT_BYTES + 1);
	*totals = totals_from(scan->slot->tts_values);
	return true;
}

/* Of the highest commit that is not aborted. Trimming may go on meanwhile. */
static QueueTotals
last_totals(QueueScan *scan, int32 stream_id, int64 probably_from)
{
	QueueTotals totals;

	if (last_entry_is_live(scan, stream_id, probably_from, &totals))
		return totals;
	(void) queue_read_floor(stream_id, NULL, &totals);
	if (!queue_find_last(stream_id, totals.number + 1, QUEUE_END, NULL, &totals))
		(void) queue_read_floor(stream_id, NULL, &totals);
	return totals;
}

/*
 * The holder needs microseconds, unless it was preempted. Queueing behind it would hand the lock
 * to a sleeper, and every writer after that would have to sleep too.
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
	/* This backend's last numbers, which spare the index scan most of a page. */
	static struct
	{
		int32 stream_id;
		int64 number;
	} recent[16];
	int place = stream_id % (int) lengthof(recent);
	QueueScan scan;
	QueueTotals last;

	(void) GetCurrentTransactionId();
	scan_open(&scan, "queue_commits", RowExclusiveLock, NULL);
	lock_numbering(scan.table, stream_id);
	last = last_totals(&scan, stream_id,
					   recent[place].stream_id == stream_id ? recent[place].number : 0);
	commit->totals = (QueueTotals){last.number + 1, last.rows + commit->totals.rows,
								   last.bytes + commit->totals.bytes};
	commit->committed_at = clock_now();
	fail_point("capture.numbered");
	insert_commit(&scan, stream_id, commit);
	UnlockPage(scan.table, stream_id, ExclusiveLock);
	queue_scan_end(&scan);
	recent[place].stream_id = stream_id;
	recent[place].number = commit->totals.number;
}
