/*
 * mend.c
 *		Mending a queue that release 1.0 damaged under REINDEX CONCURRENTLY.
 *
 * Release 1.0 added commits to the old index only, so the new one lacks those from the end of the
 * reindex. They stay in the table for good, as orphans. Writers then gave out their numbers again:
 *
 *		in the index:	1 2 3' 4' 5' 6
 *		orphans:			3  4
 *
 * A view that had read 3 and 4 through the old index passed over 3' and 4'. One that was behind
 * read 3' and 4', and never saw 3 and 4. Both have the same position, and trimming may have removed
 * 3' and 4' since. So a position says nothing about a commit that is in doubt: one that the index
 * lacks, that shares its number, or that lies below the floor.
 *
 * Mending numbers the commits anew, in the order of their times. mend_position.c then gives each
 * view its place among them.
 */
#include "postgres.h"

#include "access/detoast.h"
#include "access/tableam.h"
#include "access/xact.h"
#include "miscadmin.h"
#include "utils/memutils.h"
#include "utils/snapmgr.h"

#include "catalog/release.h"
#include "catalog/table_row.h"
#include "shmem/queue_tails.h"
#include "shmem/registry.h"
#include "source/queue/chunk.h"
#include "source/queue/mend.h"
#include "source/queue/mend_position.h"
#include "source/queue/queue.h"

/*
 * A dump may hold a number twice, which the primary key would refuse. The second commit is then
 * "set aside" by subtracting a multiple of this from its number, until the queue is mended.
 */
#define SET_ASIDE_STEP (INT64CONST(1) << 52)

/* The first columns of queue_commits. */
#define STREAM_COLUMN 1
#define NUMBER_COLUMN 2

static bool
is_indexed(int32 stream_id, int64 number, ItemPointer place)
{
	QueueScan scan;
	QueuedCommit commit;
	bool found = false;

	commit_scan_begin(&scan, stream_id, number, number, SnapshotSelf);
	while (!found && commit_scan_next(&scan, ForwardScanDirection, &commit))
		found = ItemPointerEquals(&scan.slot->tts_tid, place);
	queue_scan_end(&scan);
	return found;
}

static Queue *
find_queue(List *queues, int32 stream_id)
{
	ListCell *cell;

	foreach(cell, queues)
	{
		if (((Queue *) lfirst(cell))->stream->id == stream_id)
			return lfirst(cell);
	}
	return NULL;
}

/* Reads the table itself, and not through its index. */
static void
find_commits(Relation table, List *queues)
{
	TableScanDesc scan = table_beginscan(table, SnapshotSelf, 0, NULL);
	TupleTableSlot *slot = table_slot_create(table, NULL);

	while (table_scan_getnextslot(scan, ForwardScanDirection, slot))
	{
		QueuedCommit stored;
		Queue *queue = find_queue(queues, commit_from_slot(slot, &stored));
		int64 number = stored.totals.number;
		Commit *commit;

		CHECK_FOR_INTERRUPTS();
		if (queue == NULL)
			continue;
		commit = palloc(sizeof(Commit));
		*commit = (Commit){
			.place = slot->tts_tid,
			.in_doubt = number <= queue->floor.number ||
						!is_indexed(queue->stream->id, number, &slot->tts_tid),
			.writer = HeapTupleHeaderGetXmin(ExecFetchSlotHeapTuple(slot, false, NULL)->t_data),
			.number = number & (SET_ASIDE_STEP - 1),
			.committed_at = stored.committed_at,
			.reused_at = TIME_MAX,
			.nparts = stored.nparts};
		queue->commits = lappend(queue->commits, commit);
	}
	ExecDropSingleTupleTableSlot(slot);
	table_endscan(scan);
}

static int
compare_int64(int64 a, int64 b)
{
	return (a > b) - (a < b);
}

static int
compare_numbers(const ListCell *a, const ListCell *b)
{
	const Commit *first = lfirst(a);
	const Commit *second = lfirst(b);

	return first->number != second->number
			   ? compare_int64(first->number, second->number)
			   : compare_int64(first->committed_at, second->committed_at);
}

static int
compare_times(const ListCell *a, const ListCell *b)
{
	const Commit *first = lfirst(a);
	const Commit *second = lfirst(b);

	return first->committed_at != second->committed_at
			   ? compare_int64(first->committed_at, second->committed_at)
			   : compare_int64(first->number, second->number);
}

/* Puts the commits that share a number in doubt. Returns whether any commit is in doubt. */
static bool
find_doubts(List *commits)
{
	Commit *previous = NULL;
	bool any = false;
	ListCell *cell;

	list_sort(commits, compare_numbers);
	foreach(cell, commits)
	{
		Commit *commit = lfirst(cell);

		if (previous != NULL && previous->number == commit->number)
		{
			previous->in_doubt = commit->in_doubt = commit->is_reuse = true;
			previous->reused_at = commit->committed_at;
			if (previous->committed_at == commit->committed_at)
				previous->is_simultaneous = commit->is_simultaneous = true;
		}
		any |= commit->in_doubt;
		previous = commit;
	}
	return any;
}

/* Calls the function with each commit's row, even if this transaction has deleted it. */
static void
visit_commits(Relation table, const Queue *queue,
			  void (*visit)(Commit *commit, QueuedCommit *stored, void *arg), void *arg)
{
	TupleTableSlot *slot = table_slot_create(table, NULL);
	MemoryContext scratch =
		AllocSetContextCreate(CurrentMemoryContext, "windowstream mend", ALLOCSET_DEFAULT_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(scratch);
	ListCell *cell;

	foreach(cell, queue->commits)
	{
		Commit *commit = lfirst(cell);
		QueuedCommit stored;

		CHECK_FOR_INTERRUPTS();
		if (!table_tuple_fetch_row_version(table, &commit->place, SnapshotAny, slot))
			elog(ERROR, "could not fetch a queued commit");
		(void) commit_from_slot(slot, &stored);
		visit(commit, &stored, arg);
		MemoryContextReset(scratch);
	}
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(scratch);
	ExecDropSingleTupleTableSlot(slot);
}

static void
measure_chunk(Commit *commit, Datum chunk)
{
	ChunkLayout no_columns = {0};
	RowBatch batch = {0};
	ChunkSummary summary = chunk_read(chunk, &no_columns, &batch);

	if (commit->rows == 0)
		commit->first_epoch = summary.epoch;
	commit->last_epoch = summary.epoch;
	commit->rows += summary.nrows;
	commit->bytes += (int64) toast_raw_datum_size(chunk);
}

/* The running totals are of no use where numbers were given out twice. */
static void
measure_commit(Commit *commit, QueuedCommit *stored, void *arg)
{
	QueueScan scan;
	int64 part;
	Datum chunk;

	part_scan_begin(&scan, stored->spool, 0, SnapshotSelf);
	for (; part_scan_next(&scan, ForwardScanDirection, &part, &chunk); commit->parts_found++)
	{
		CHECK_FOR_INTERRUPTS();
		measure_chunk(commit, chunk);
	}
	queue_scan_end(&scan);
	measure_chunk(commit, stored->chunk);
}

typedef struct Numbering
{
	Relation table;
	int32 stream_id;
	QueueTotals totals;
} Numbering;

static void
store_with_next_number(Commit *commit, QueuedCommit *stored, void *arg)
{
	Numbering *numbering = arg;

	numbering->totals.number++;
	numbering->totals.rows += commit->rows;
	numbering->totals.bytes += commit->bytes;
	stored->totals = numbering->totals;
	stored->follows_commit = true;
	queue_store_commit(numbering->table, numbering->stream_id, stored);
}

static void
renumber_commits(Relation table, const Queue *queue)
{
	Numbering numbering = {table, queue->stream->id, queue->floor};
	ListCell *cell;

	list_sort(queue->commits, compare_times);
	foreach(cell, queue->commits)
		extension_tuple_delete(table, &((Commit *) lfirst(cell))->place);
	CommandCounterIncrement();
	visit_commits(table, queue, store_with_next_number, &numbering);
	CommandCounterIncrement();
}

/* NULL if the view or its progress is absent, as in the middle of a restore. */
static Reading *
find_reading(StreamReader *reader, Relation history)
{
	Reading *reading = palloc0(sizeof(Reading));
	int64 key = reader->view_id;
	ListCell *cell;

	foreach(cell, view_list_current())
	{
		if (((View *) lfirst(cell))->id == reader->view_id)
			reading->view = lfirst(cell);
	}
	reading->reader = reader;
	reading->progress = progress_read(reader->view_id, NULL);
	reading->samples = table_rows(history, NULL, 1, &key);
	return reading->view != NULL && reading->progress != NULL ? reading : NULL;
}

/* A restore loads each table at once, but the tables in any order. */
static bool
is_loaded(const Queue *queue, List *readings)
{
	ListCell *cell;

	foreach(cell, readings)
	{
		const Reading *reading = lfirst(cell);

		if (reading == NULL || (reading->progress->position != 0 && reading->samples == NIL))
			return false;
	}

	/* Trimming deletes the first part together with its commit. */
	foreach(cell, queue->commits)
	{
		const Commit *commit = lfirst(cell);

		if (commit->nparts > 0 && commit->parts_found == 0)
			return false;
	}
	return readings != NIL || !OidIsValid(queue->stream->relation);
}

static void
mend_reading(Reading *reading, const Queue *queue)
{
	/* Without a position, the epochs tell which commits are older than the view. */
	if (reading->progress->position == 0)
	{
		reading->reader->start = queue->floor.number;
		stream_reader_store(reading->reader);
	}
	else if (position_of_reader(reading->reader, NULL, &reading->position))
		mend_position(reading, queue);
}

static void
mend_queue(Relation table, Queue *queue, bool in_restore)
{
	Relation history;
	List *readings = NIL;
	ListCell *cell;

	if (!find_doubts(queue->commits))
		return;
	history = extension_table_open("history", AccessShareLock);
	foreach(cell, stream_readers(queue->stream->id, NULL))
		readings = lappend(readings, find_reading(lfirst(cell), history));
	visit_commits(table, queue, measure_commit, NULL);
	if (!in_restore || is_loaded(queue, readings))
	{
		renumber_commits(table, queue);
		foreach(cell, readings)
		{
			if (lfirst(cell) != NULL)
				mend_reading(lfirst(cell), queue);
		}
		CommandCounterIncrement();
		registry_wake_at_commit();
	}
	table_close(history, AccessShareLock);
}

static void
mend_queues(List *streams, bool in_restore)
{
	Relation table;
	List *queues = NIL;
	ListCell *cell;

	queue_lock_trimming();
	table = extension_table_open("queue_commits", RowExclusiveLock);
	foreach(cell, streams)
	{
		Queue *queue = palloc0(sizeof(Queue));

		queue->stream = lfirst(cell);
		if (queue_read_floor(queue->stream->id, NULL, &queue->floor))
			queues = lappend(queues, queue);
	}
	find_commits(table, queues);
	foreach(cell, queues)
		mend_queue(table, lfirst(cell), in_restore);
	table_close(table, NoLock);
}

bool
queue_needs_mending(int32 stream_id, Snapshot snapshot)
{
	QueueTotals floor;

	return queue_read_floor(stream_id, snapshot, &floor) &&
		   queue_find_last(stream_id, PG_INT64_MIN, floor.number, snapshot, &floor);
}

void
mend_restored_queue(const Stream *stream)
{
	Snapshot snapshot = RegisterSnapshot(GetLatestSnapshot());
	bool needed = queue_needs_mending(stream->id, snapshot);

	UnregisterSnapshot(snapshot);
	if (needed && !release_awaits_update())
		mend_queues(list_make1((Stream *) stream), true);
}

void
mend_all_queues(void)
{
	mend_queues(stream_list(NULL), false);
}

HeapTuple
set_aside_duplicate_commit(HeapTuple row, TupleDesc columns)
{
	int column = NUMBER_COLUMN;
	bool no_stream;
	bool no_number;
	int32 stream_id = DatumGetInt32(heap_getattr(row, STREAM_COLUMN, columns, &no_stream));
	int64 number = DatumGetInt64(heap_getattr(row, NUMBER_COLUMN, columns, &no_number));
	QueueTotals found;
	Datum value;

	/* The loaded commit may be higher than the last one that a writer stored. */
	(void) queue_tail_take(stream_id);
	if (no_stream || no_number || !queue_find_last(stream_id, number, number, NULL, &found))
		return row;
	do
		number -= SET_ASIDE_STEP;
	while (queue_find_last(stream_id, number, number, NULL, &found));
	value = Int64GetDatum(number);
	return heap_modify_tuple_by_cols(row, columns, 1, &column, &value, &no_number);
}
