/*
 * progress.c
 *		The one row for each view that every batch rewrites.
 */
#include "postgres.h"

#include "access/heapam.h"
#include "access/xact.h"
#include "storage/bufmgr.h"
#include "storage/smgr.h"
#include "utils/snapmgr.h"

#include "catalog/pieces.h"
#include "catalog/progress.h"
#include "catalog/table_row.h"
#include "compat.h"

/*
 * Updates keep a row on its page. One that an old snapshot has pushed far into the table is now
 * and then moved to free space, or it would keep vacuum from truncating the table for good.
 */
#define MOVE_INTERVAL 128
#define SETTLED_BLOCKS 16

/* The table's first columns. */
#define VIEW_ID_COLUMN 1
#define GENERATION_COLUMN 2

typedef struct ProgressColumn
{
	const char *name;
	Size offset;   /* in Progress */
	int64 if_null; /* in a row from a release that lacked the column */
} ProgressColumn;

/* Each is a bigint or a timestamptz. */
static const ProgressColumn counter_columns[] = {
	{"generation", offsetof(Progress, counters.generation)},
	{"watermark", offsetof(Progress, counters.watermark)},
	{"closed_until", offsetof(Progress, counters.closed_until)},
	{"newest_time", offsetof(Progress, counters.newest_time)},
	{"next_due", offsetof(Progress, counters.next_due)},
	{"partial_until", offsetof(Progress, counters.partial_until)},
	{"removed_until", offsetof(Progress, counters.removed_until)},
	{"last_commit_at", offsetof(Progress, counters.last_commit_at)},
	{"current_delay", offsetof(Progress, counters.current_delay)},
	{"holding_shard", offsetof(Progress, counters.holding_shard)},
	{"rows_read", offsetof(Progress, counters.rows_read)},
	{"rows_written", offsetof(Progress, counters.rows_written)},
	{"open_keys", offsetof(Progress, counters.open_keys)},
	{"open_windows", offsetof(Progress, counters.open_windows)},
	{"updates", offsetof(Progress, counters.updates)},
	{"deletes", offsetof(Progress, counters.deletes)},
	{"truncates", offsetof(Progress, counters.truncates)},
	{"late", offsetof(Progress, counters.quarantined[REASON_LATE])},
	{"partly_late", offsetof(Progress, counters.quarantined[REASON_PARTLY_LATE])},
	{"future", offsetof(Progress, counters.quarantined[REASON_FUTURE])},
	{"invalid_time", offsetof(Progress, counters.quarantined[REASON_INVALID_TIME])},
	{"no_match", offsetof(Progress, counters.quarantined[REASON_NO_MATCH])},
	{"error", offsetof(Progress, counters.quarantined[REASON_ERROR])},
	{"stragglers", offsetof(Progress, counters.stragglers)},
	{"backfill_from", offsetof(Progress, counters.backfill_from), TIME_MAX},
	{"oldest_time", offsetof(Progress, counters.oldest_time), TIME_MIN},
	{"first_start", offsetof(Progress, counters.first_start), TIME_MIN},
	{"lost_until", offsetof(Progress, counters.lost_until), TIME_MAX},
	{"freed_until", offsetof(Progress, counters.freed_until), TIME_MIN},
	{"corrections", offsetof(Progress, counters.corrections)},
	{"corrections_pending", offsetof(Progress, counters.corrections_pending)},
	{"changes_ignored", offsetof(Progress, counters.changes_ignored)},
};

StaticAssertDecl(lengthof(counter_columns) * sizeof(int64) == sizeof(ProgressCounters),
				 "every counter needs a column");

/* Each is a bytea, which may be NULL. */
static const ProgressColumn sealed_columns[] = {
	{"position", offsetof(Progress, position)},	  {"timeline", offsetof(Progress, timeline)},
	{"directory", offsetof(Progress, directory)}, {"start", offsetof(Progress, start)},
	{"debts", offsetof(Progress, debts)},
};

static Datum *
field(Progress *progress, const ProgressColumn *column)
{
	return (Datum *) ((char *) progress + column->offset);
}

static void
remember_place(Progress *progress, const TableRow *row)
{
	progress->row = row->place;
	progress->file = RelationGetFileNumber(row->table);
}

static TableRow *
to_row(Relation table, Progress *progress)
{
	TableRow *row = table_row_create(table);

	table_row_set(row, "view_id", Int32GetDatum(progress->view_id));
	for (int i = 0; i < (int) lengthof(counter_columns); i++)
		table_row_set(row, counter_columns[i].name, *field(progress, &counter_columns[i]));
	for (int i = 0; i < (int) lengthof(sealed_columns); i++)
	{
		if (*field(progress, &sealed_columns[i]) != 0)
			table_row_set(row, sealed_columns[i].name, *field(progress, &sealed_columns[i]));
	}
	table_row_set_text(row, "holding_value", progress->holding_value);
	return row;
}

static Progress *
from_row(TableRow *row)
{
	Progress *progress = palloc(sizeof(Progress));

	progress->view_id = DatumGetInt32(table_row_get(row, "view_id"));
	for (int i = 0; i < (int) lengthof(counter_columns); i++)
	{
		const ProgressColumn *column = &counter_columns[i];
		NullableDatum value = table_row_get_nullable(row, column->name);

		*field(progress, column) = value.isnull ? Int64GetDatum(column->if_null) : value.value;
	}
	for (int i = 0; i < (int) lengthof(sealed_columns); i++)
	{
		Datum value = table_row_get(row, sealed_columns[i].name);

		*field(progress, &sealed_columns[i]) =
			value == 0 ? 0 : PointerGetDatum(PG_DETOAST_DATUM_COPY(value));
	}
	progress->holding_value = table_row_get_text(row, "holding_value");
	remember_place(progress, row);
	return progress;
}

void
progress_create(int32 view_id, EventTime first_start, EventTime lost_until, Datum start)
{
	Relation table = extension_table_open("progress", RowExclusiveLock);

	/* Starting from the time keeps generations apart from those of an earlier row. */
	Progress progress = {.view_id = view_id,
						 .counters = {.generation = GetCurrentTimestamp(),
									  .watermark = TIME_MIN,
									  .closed_until = TIME_MIN,
									  .freed_until = TIME_MIN,
									  .newest_time = TIME_MIN,
									  .next_due = TIME_MAX,
									  .partial_until = TIME_MIN,
									  .removed_until = TIME_MIN,
									  .last_commit_at = TIME_MIN,
									  .backfill_from = TIME_MAX,
									  .oldest_time = TIME_MAX,
									  .first_start = first_start,
									  .lost_until = lost_until},
						 .start = start};

	table_row_store(to_row(table, &progress));
	table_close(table, NoLock);
}

static void
delete_rows(const char *name, int64 view_id)
{
	Relation table = extension_table_open(name, RowExclusiveLock);

	(void) extension_table_delete(table, 1, &view_id);
	table_close(table, NoLock);
}

void
progress_delete(int32 view_id)
{
	CommandCounterIncrement();
	delete_rows("progress", view_id);
	delete_rows("checkpoints", view_id);
	delete_rows("history", view_id);

	/* A view can be dropped before the extension is updated. */
	if (OidIsValid(extension_relation("stragglers")))
		delete_rows("stragglers", view_id);
}

void
progress_delete_checkpoint(Progress *progress)
{
	pieces_delete_buckets(progress->view_id);
	progress->directory = 0;
}

void
progress_delete_stragglers(int32 view_id)
{
	CommandCounterIncrement();
	delete_rows("stragglers", view_id);
}

Progress *
progress_read(int32 view_id, Snapshot snapshot)
{
	Relation table = extension_table_open("progress", AccessShareLock);
	int64 key = view_id;
	TableRow *row = table_row_find(table, snapshot, 1, &key);
	Progress *progress = row ? from_row(row) : NULL;

	table_close(table, AccessShareLock);
	return progress;
}

Progress *
progress_require(int32 view_id, Snapshot snapshot)
{
	Progress *progress = progress_read(view_id, snapshot);

	if (progress == NULL)
		ereport(ERROR, errcode(ERRCODE_NO_DATA_FOUND), errmsg("the view has no saved progress"),
				errhint("If a restore is under way, the view starts when it ends."));
	return progress;
}

/* Checks the row at its last place. The index is slow while old snapshots keep dead versions. */
static bool
row_is_in_place(Relation table, const Progress *progress, Snapshot snapshot)
{
	TupleDesc columns = RelationGetDescr(table);
	HeapTupleData tuple = {.t_self = progress->row};
	bool in_place;
	bool isnull;
	Buffer buffer;

	if (progress->file != RelationGetFileNumber(table) ||
		ItemPointerGetBlockNumber(&tuple.t_self) >= RelationGetNumberOfBlocks(table) ||
		!heap_fetch(table, snapshot, &tuple, &buffer, false))
		return false;
	in_place = DatumGetInt32(heap_getattr(&tuple, VIEW_ID_COLUMN, columns, &isnull)) ==
				   progress->view_id &&
			   DatumGetInt64(heap_getattr(&tuple, GENERATION_COLUMN, columns, &isnull)) ==
				   progress->counters.generation;

	/* Nothing else reads this page, and pruning lets the next update stay on it. */
	heap_page_prune_opt(table, buffer);
	ReleaseBuffer(buffer);
	return in_place;
}

/* Finds the row's place through the index. False if the row is of another generation, or gone. */
static bool
find_row(Relation table, Progress *progress, Snapshot snapshot)
{
	int64 key = progress->view_id;
	TableRow *row = table_row_find(table, snapshot, 1, &key);

	if (row == NULL ||
		DatumGetInt64(table_row_get(row, "generation")) != progress->counters.generation)
		return false;
	remember_place(progress, row);
	return true;
}

/* False if someone else has written the row. Otherwise progress_write() may follow. */
bool
progress_is_current(Progress *progress, Snapshot snapshot)
{
	Relation table = extension_table_open("progress", AccessShareLock);
	bool current =
		row_is_in_place(table, progress, snapshot) || find_row(table, progress, snapshot);

	table_close(table, AccessShareLock);
	return current;
}

void
progress_write(Progress *progress)
{
	Relation table = extension_table_open("progress", RowExclusiveLock);
	TableRow *row;

	/* VACUUM FULL or CLUSTER may have moved the row since it was read. */
	if (progress->file != RelationGetFileNumber(table) && !find_row(table, progress, SnapshotSelf))
		ereport(ERROR, errcode(ERRCODE_T_R_SERIALIZATION_FAILURE),
				errmsg("the view's progress was changed concurrently"));
	progress->counters.generation++;
	row = to_row(table, progress);
	row->place = progress->row;
	if (progress->counters.generation % MOVE_INTERVAL == 0 &&
		ItemPointerGetBlockNumber(&progress->row) >= SETTLED_BLOCKS)
	{
		table_row_delete(row);
		RelationSetTargetBlock(table, InvalidBlockNumber);
	}
	table_row_store(row);
	remember_place(progress, row);
	table_close(table, NoLock);
}
