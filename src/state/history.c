/*
 * history.c
 *		A sample of a view's counters for each minute in which it did something.
 *
 * Only batches that write anyway take samples, so an idle server writes nothing. A sample has the
 * running totals from before the minute's first batch: the next one tells what the minute added.
 */
#include "postgres.h"

#include "utils/snapmgr.h"

#include "catalog/table_row.h"
#include "shmem/registry.h"
#include "state/history.h"

#define MINUTES_KEPT (24 * 60)

static bool
has_sample(Relation table, int32 view_id, int64 minute)
{
	int64 keys[] = {view_id, minute};
	ExtensionScan *scan = extension_scan_begin(table, SnapshotSelf, lengthof(keys), keys);
	bool found = extension_scan_next(scan) != NULL;

	extension_scan_end(scan);
	return found;
}

static void
remove_samples(Relation table, int32 view_id, int64 until_minute)
{
	int64 key = view_id;
	ExtensionScan *scan =
		extension_scan_range(table, SnapshotSelf, 1, &key, PG_INT64_MIN, until_minute);
	HeapTuple tuple;

	while ((tuple = extension_scan_next(scan)) != NULL)
		extension_tuple_delete(table, &tuple->t_self);
	extension_scan_end(scan);
}

void
history_record(const Progress *progress, const ProgressCounters *before, const StoreTotals *totals)
{
	Relation table = extension_table_open("history", RowExclusiveLock);
	const ProgressCounters *after = &progress->counters;
	TimestampTz now = clock_now();
	int64 minute = floor_div(now, USECS_PER_MINUTE);

	if (!has_sample(table, progress->view_id, minute))
	{
		const struct
		{
			const char *name;
			int64 value;
		} columns[] = {
			{"view_id", progress->view_id},
			{"minute", minute},
			{"generation", after->generation},
			{"sampled_at", now},
			{"watermark", after->watermark},
			{"last_commit_at",
			 after->rows_read > before->rows_read ? after->last_commit_at : TIME_MIN},
			{"open_keys", totals->nkeys},
			{"open_windows", totals->npanes},
			{"state_bytes", totals->used_bytes + totals->spilled_bytes},
			{"spilled_bytes", totals->spilled_bytes},
			{"checkpoint_bytes", totals->saved_bytes},
			{"rows_read", before->rows_read},
			{"rows_written", before->rows_written},
			{"late", before->quarantined[REASON_LATE]},
			{"partly_late", before->quarantined[REASON_PARTLY_LATE]},
			{"future", before->quarantined[REASON_FUTURE]},
			{"invalid_time", before->quarantined[REASON_INVALID_TIME]},
			{"no_match", before->quarantined[REASON_NO_MATCH]},
			{"error", before->quarantined[REASON_ERROR]},
		};
		TableRow *row = table_row_create(table);

		for (int i = 0; i < (int) lengthof(columns); i++)
			table_row_set(row, columns[i].name, Int64GetDatum(columns[i].value));
		remove_samples(table, progress->view_id, minute - MINUTES_KEPT);
		table_row_store(row);
	}
	table_close(table, NoLock);
}
