/*
 * steps.c
 *		Cuts a table's history into spans of time that can each be read without reading the rest.
 *
 * A sample of pages shows how the rows are spread over time, whether or not the table was analyzed.
 * A poor cut costs only time, since the spans tile all time wherever they are cut.
 */
#include "postgres.h"

#include "access/table.h"
#include "catalog/pg_inherits.h"
#include "catalog/pg_type.h"
#include "miscadmin.h"
#include "partitioning/partbounds.h"
#include "partitioning/partdesc.h"
#include "storage/bufmgr.h"
#include "storage/lock.h"
#include "utils/builtins.h"
#include "utils/date.h"
#include "utils/lsyscache.h"
#include "utils/partcache.h"
#include "utils/rel.h"

#include "query/statement.h"
#include "settings.h"
#include "source/steps.h"
#include "source/time_key.h"
#include "util/heartbeat.h"
#include "util/sql.h"

/* The sample aims at so many rows for each step of full size, within these numbers of pages. */
#define SAMPLE_ROWS_PER_STEP 4000.0
#define MIN_SAMPLE_PAGES 250
#define MAX_SAMPLE_PAGES 1000

struct Steps
{
	Oid stream;
	TimeKey *key;
	LocalClock *clock;	/* set if the key is a reading of it, while stream time is the instant */
	SortedTimes sample; /* of the key's values */
	double share;		/* of the table's pages that were sampled */
	SortedTimes bounds; /* without an index, the only cuts: where partitions begin and end */
};

static double
count_pages(Oid leaf, int *nlocks)
{
	Relation table = table_open(leaf, NoLock);
	BlockNumber pages = RelationGetNumberOfBlocks(table);

	*nlocks += 1 + list_length(RelationGetIndexList(table));
	table_close(table, NoLock);
	return pages;
}

static void
add_partition_bounds(Steps *steps, Relation table)
{
	PartitionKey by = RelationGetPartitionKey(table);
	PartitionBoundInfo bounds = RelationGetPartitionDesc(table, true)->boundinfo;
	Oid type = getBaseType(by->parttypid[0]);

	if (bounds == NULL || by->strategy != PARTITION_STRATEGY_RANGE ||
		by->partattrs[0] != get_attnum(RelationGetRelid(table), steps->key->column))
		return;
	for (int i = 0; i < bounds->ndatums; i++)
	{
		Datum bound = bounds->datums[i][0];
		int overflow;

		if (bounds->kind[i][0] == PARTITION_RANGE_DATUM_VALUE)
			sorted_times_add(&steps->bounds,
							 type == DATEOID
								 ? date2timestamp_opt_overflow(DatumGetDateADT(bound), &overflow)
								 : DatumGetTimestamp(bound));
	}
}

/* Any level may be partitioned by the time. */
static void
find_partition_bounds(Steps *steps)
{
	ListCell *cell;

	foreach(cell,
			steps->key->column ? find_all_inheritors(steps->stream, AccessShareLock, NULL) : NIL)
	{
		Relation table = table_open(lfirst_oid(cell), NoLock);

		if (table->rd_rel->relkind == RELKIND_PARTITIONED_TABLE)
			add_partition_bounds(steps, table);
		table_close(table, NoLock);
	}
	sorted_times_sort(&steps->bounds);
}

static double
share_to_sample(double pages)
{
	double wanted = pages * SAMPLE_ROWS_PER_STEP / backfill_step_rows;

	return Min(Min(Max(wanted, MIN_SAMPLE_PAGES), MAX_SAMPLE_PAGES) / pages, 1);
}

Steps *
steps_plan(Oid stream, List *leaves, ViewQuery *query, EventTime from)
{
	Steps *steps = palloc0(sizeof(Steps));
	bool indexed = true;
	double pages = 0;
	int nlocks = 0;
	const char *key;
	ListCell *cell;

	steps->stream = stream;
	steps->key = time_key_find(stream, query);
	if (steps->key == NULL)
		return NULL;
	if (query->clock.knows_instant && steps->key->clock == NULL)
		steps->clock = &query->clock;
	foreach(cell, leaves)
	{
		double own = count_pages(lfirst_oid(cell), &nlocks);

		heartbeat();
		pages += own;
		indexed &= own == 0 || time_key_is_indexed(steps->key, lfirst_oid(cell));
	}

	/* The planner locks every index, which must not fill the server's table of locks. */
	if (nlocks > (int64) max_locks_per_xact * MaxBackends / 2)
		return NULL;
	if (!indexed)
		find_partition_bounds(steps);
	if (!indexed && steps->bounds.count == 0)
		return NULL;

	/* A date can lie beyond all timestamps, so it is compared before it is converted. */
	key = steps->key->sql;
	steps->share = share_to_sample(Max(pages, 1));
	steps->sample = statement_times(
		psprintf("SELECT %s::%s FROM %s TABLESAMPLE SYSTEM (%.9f) WHERE (%s) AND %s < %s", key,
				 format_type_be(steps->key->type), qualified_name(stream), 100 * steps->share,
				 time_key_condition(steps->key, (TimeSpan){from, TIME_MAX}), key,
				 time_literal(steps->key->type, END_TIMESTAMP - USECS_PER_DAY)));
	return steps;
}

EventTime
steps_next(const Steps *steps, EventTime from, int64 rows)
{
	const TimeKey *key = steps->key;
	Timestamp start = key->clock ? local_clock_first_reaches(key->clock, from) : from;
	int64 index =
		sorted_times_before(&steps->sample, start) + (int64) ((double) rows * steps->share);

	/* Many rows can have one time, and a step must not be empty. */
	for (; index < steps->sample.count; index++)
	{
		Timestamp cut = steps->sample.times[index];

		if (steps->bounds.count > 0)
		{
			int64 bound = sorted_times_before(&steps->bounds, cut);

			cut = bound < steps->bounds.count ? steps->bounds.times[bound] : TIME_MAX;
		}
		cut = time_key_to_event_time(key, cut);
		if (cut > from)
			return cut;
	}
	return TIME_MAX;
}

/* Starting at the newest sampled time spares all other partitions, which may have no index. */
EventTime
steps_newest(const Steps *steps, EventTime horizon)
{
	const TimeKey *key = steps->key;
	Timestamp limit = steps->clock ? local_clock_lowest(steps->clock, horizon) : horizon;
	int64 count = sorted_times_before(&steps->sample, limit);
	Timestamp newest;

	if (count == 0)
		return TIME_MIN;
	newest = statement_value(psprintf(
		"SELECT coalesce(max(%s)::%s, '-infinity') FROM %s WHERE %s BETWEEN %s AND %s", key->sql,
		format_type_be(key->type), qualified_name(steps->stream), key->sql,
		time_literal(key->type, steps->sample.times[count - 1]), time_literal(key->type, limit)));
	return steps->clock ? local_clock_first_reaches(steps->clock, newest) : newest;
}
