/*
 * progress.c
 *		The one row for each view that every batch rewrites.
 */
#include "postgres.h"

#include "access/heapam.h"
#include "access/xact.h"
#include "storage/bufmgr.h"
#include "storage/smgr.h"
#include "utils/builtins.h"

#include "catalog/tables.h"
#include "compat.h"
#include "state/progress.h"

#define NUM_COUNTERS ((int) (sizeof(ProgressCounters) / sizeof(int64)))

/* Columns, from zero. */
#define FIRST_COUNTER 1
#define POSITION (FIRST_COUNTER + NUM_COUNTERS)
#define TIMELINE (POSITION + 1)
#define DIRECTORY (POSITION + 2)
#define HOLDING_VALUE (POSITION + 3)
#define NUM_COLUMNS (POSITION + 4)

/*
 * Updates keep a row on its page. One that an old snapshot has pushed far into the table is now
 * and then moved to free space, or it would keep vacuum from truncating the table for good.
 */
#define MOVE_INTERVAL 128
#define SETTLED_BLOCKS 16

static HeapTuple
form_row(Relation table, const Progress *progress)
{
	Datum values[NUM_COLUMNS] = {Int32GetDatum(progress->view_id)};
	bool nulls[NUM_COLUMNS] = {0};

	memcpy(&values[FIRST_COUNTER], &progress->counters, sizeof(ProgressCounters));
	values[POSITION] = progress->position;
	values[TIMELINE] = progress->timeline;
	values[DIRECTORY] = progress->directory;
	values[HOLDING_VALUE] =
		progress->holding_value ? CStringGetTextDatum(progress->holding_value) : 0;
	for (int i = POSITION; i < NUM_COLUMNS; i++)
		nulls[i] = values[i] == 0;
	return heap_form_tuple(RelationGetDescr(table), values, nulls);
}

void
progress_create(int32 view_id)
{
	Relation table = extension_table_open("progress", RowExclusiveLock);

	/* Starting from the time keeps generations apart from those of an earlier row. */
	Progress progress = {.view_id = view_id,
						 .counters = {.generation = GetCurrentTimestamp(),
									  .watermark = TIME_MIN,
									  .closed_until = TIME_MIN,
									  .newest_time = TIME_MIN,
									  .next_due = TIME_MAX,
									  .partial_until = TIME_MIN,
									  .removed_until = TIME_MIN,
									  .last_commit_at = TIME_MIN}};

	CatalogTupleInsert(table, form_row(table, &progress));
	table_close(table, NoLock);
}

void
progress_delete(int32 view_id)
{
	static const char *const names[] = {"progress", "checkpoints", "history"};
	int64 key = view_id;

	CommandCounterIncrement();
	for (int i = 0; i < (int) lengthof(names); i++)
	{
		Relation table = extension_table_open(names[i], RowExclusiveLock);

		(void) extension_table_delete(table, 1, &key);
		table_close(table, NoLock);
	}
}

static Progress *
from_row(Relation table, HeapTuple tuple)
{
	Progress *progress = palloc(sizeof(Progress));
	Datum values[NUM_COLUMNS];
	bool nulls[NUM_COLUMNS];

	heap_deform_tuple(tuple, RelationGetDescr(table), values, nulls);
	for (int i = POSITION; i < NUM_COLUMNS; i++)
		values[i] = nulls[i] ? 0 : PointerGetDatum(PG_DETOAST_DATUM_COPY(values[i]));
	progress->view_id = DatumGetInt32(values[0]);
	memcpy(&progress->counters, &values[FIRST_COUNTER], sizeof(ProgressCounters));
	progress->position = values[POSITION];
	progress->timeline = values[TIMELINE];
	progress->directory = values[DIRECTORY];
	progress->holding_value =
		values[HOLDING_VALUE] ? TextDatumGetCString(values[HOLDING_VALUE]) : NULL;
	progress->row = tuple->t_self;
	return progress;
}

Progress *
progress_read(int32 view_id, Snapshot snapshot)
{
	Relation table = extension_table_open("progress", AccessShareLock);
	int64 key = view_id;
	SysScanDesc scan = extension_table_scan(table, snapshot, 1, &key);
	HeapTuple tuple = systable_getnext(scan);
	Progress *progress = tuple ? from_row(table, tuple) : NULL;

	systable_endscan(scan);
	table_close(table, AccessShareLock);
	return progress;
}

/* Looks where the row was last seen. Under an old snapshot the index leads to every version. */
static bool
row_is_in_place(const Progress *progress, Snapshot snapshot)
{
	Relation table = extension_table_open("progress", AccessShareLock);
	HeapTupleData tuple = {.t_self = progress->row};
	bool in_place = false;
	Buffer buffer;

	if (ItemPointerGetBlockNumber(&tuple.t_self) < RelationGetNumberOfBlocks(table) &&
		heap_fetch(table, snapshot, &tuple, &buffer, false))
	{
		TupleDesc columns = RelationGetDescr(table);
		bool isnull;

		in_place = DatumGetInt32(heap_getattr(&tuple, 1, columns, &isnull)) == progress->view_id &&
				   DatumGetInt64(heap_getattr(&tuple, FIRST_COUNTER + 1, columns, &isnull)) ==
					   progress->counters.generation;

		/* Nothing else reads this page, and pruning lets the next update stay on it. */
		heap_page_prune_opt(table, buffer);
		ReleaseBuffer(buffer);
	}
	table_close(table, NoLock);
	return in_place;
}

/* False if someone else has written the row. Otherwise progress_write() may follow. */
bool
progress_is_current(Progress *progress, Snapshot snapshot)
{
	Progress *stored;

	if (row_is_in_place(progress, snapshot))
		return true;
	stored = progress_read(progress->view_id, snapshot);
	if (stored == NULL || stored->counters.generation != progress->counters.generation)
		return false;
	progress->row = stored->row;
	return true;
}

void
progress_write(Progress *progress)
{
	Relation table = extension_table_open("progress", RowExclusiveLock);
	HeapTuple tuple;

	progress->counters.generation++;
	tuple = form_row(table, progress);
	if (progress->counters.generation % MOVE_INTERVAL == 0 &&
		ItemPointerGetBlockNumber(&progress->row) >= SETTLED_BLOCKS)
	{
		CatalogTupleDelete(table, &progress->row);
		RelationSetTargetBlock(table, InvalidBlockNumber);
		CatalogTupleInsert(table, tuple);
	}
	else
		CatalogTupleUpdate(table, &progress->row, tuple);
	progress->row = tuple->t_self;
	table_close(table, NoLock);
}
