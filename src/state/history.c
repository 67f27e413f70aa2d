/*
 * history.c
 *		A sample of a view's counters for each minute in which it did something.
 *
 * Only batches that write anyway take samples, so an idle server writes nothing. A sample has the
 * running totals from before the minute's first batch: the next one tells what the minute added.
 */
#include "postgres.h"

#include "utils/snapmgr.h"

#include "catalog/tables.h"
#include "shmem/registry.h"
#include "state/history.h"

#define MINUTES_KEPT (24 * 60)
#define MINUTE_COLUMN 2

static bool
has_sample(Relation table, int32 view_id, int64 minute)
{
	int64 keys[] = {view_id, minute};
	SysScanDesc scan = extension_table_scan(table, SnapshotSelf, lengthof(keys), keys);
	bool found = systable_getnext(scan) != NULL;

	systable_endscan(scan);
	return found;
}

static void
remove_samples(Relation table, int32 view_id, int64 until_minute)
{
	int64 key = view_id;
	SysScanDesc scan = extension_table_scan(table, SnapshotSelf, 1, &key);
	HeapTuple tuple;
	bool isnull;

	while ((tuple = systable_getnext(scan)) != NULL &&
		   DatumGetInt64(heap_getattr(tuple, MINUTE_COLUMN, table->rd_att, &isnull)) <=
			   until_minute)
		CatalogTupleDelete(table, &tuple->t_self);
	systable_endscan(scan);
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
		/* In the order of the table's columns, which are all passed by value. */
		Datum values[] = {progress->view_id,
						  minute,
						  after->generation,
						  now,
						  after->watermark,
						  after->rows_read > before->rows_read ? after->last_commit_at : TIME_MIN,
						  totals->nkeys,
						  totals->npanes,
						  totals->used_bytes + totals->spilled_bytes,
						  totals->spilled_bytes,
						  totals->saved_bytes,
						  before->rows_read,
						  before->rows_written,
						  before->quarantined[REASON_LATE],
						  before->quarantined[REASON_PARTLY_LATE],
						  before->quarantined[REASON_FUTURE],
						  before->quarantined[REASON_INVALID_TIME],
						  before->quarantined[REASON_NO_MATCH],
						  before->quarantined[REASON_ERROR]};
		bool nulls[lengthof(values)] = {0};

		remove_samples(table, progress->view_id, minute - MINUTES_KEPT);
		extension_table_insert(table, values, nulls);
	}
	table_close(table, NoLock);
}
