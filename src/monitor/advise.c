/*
 * advise.c
 *		Turns the disorder that a view has measured into a delay and a lateness.
 *
 * The delay waits for nearly all rows, so that a window's first result is close to its last. The
 * lateness adds what it takes to keep all but the wanted share of rows out of the quarantine.
 */
#include "postgres.h"

#include "funcapi.h"
#include "utils/snapmgr.h"

#include "compat.h"
#include "engine/time/disorder.h"
#include "monitor/monitor.h"
#include "repair/verify.h"

#define DELAY_QUANTILE 0.99

PG_FUNCTION_INFO_V1(windowstream_advise);

/* Up to a length that a person would write, which is at most a tenth more. */
static int64
round_up(int64 micros)
{
	static const int64 units[] = {USECS_PER_HOUR, USECS_PER_MINUTE, USECS_PER_SEC, 100000, 1000};

	for (int i = 0; i < (int) lengthof(units); i++)
	{
		if (micros >= 10 * units[i] && micros < PG_INT64_MAX / 2)
			return micros + floor_mod(-micros, units[i]);
	}
	return micros;
}

/* The rows are taken to spread evenly within a bucket, up to the longest lag seen. */
static float8
share_above(const Disorder *disorder, int64 micros)
{
	const Histogram *overdue = &disorder->overdue;
	int bucket = histogram_bucket(micros);
	int64 limit = Min(histogram_bucket_limit(bucket), disorder->max_lag);
	float8 rows = 0;

	if (micros < limit)
		rows = (float8) overdue->counts[bucket] * (float8) (limit - micros) /
			   (float8) (limit - histogram_bucket_limit(bucket - 1));
	while (++bucket < HISTOGRAM_BUCKETS)
		rows += (float8) overdue->counts[bucket];
	return rows / (float8) histogram_total(overdue);
}

static int64
quantile(const Disorder *disorder, const Histogram *histogram, float8 share)
{
	return Min(histogram_quantile(histogram, share), disorder->max_lag);
}

static Datum
as_interval(int64 micros)
{
	return IntervalPGetDatum(interval_from_duration(micros));
}

static void
put_advice(ReturnSetInfo *set, const Disorder *disorder, float8 late_ratio)
{
	const Histogram *lag = &disorder->lag;
	int64 delay = round_up(quantile(disorder, lag, DELAY_QUANTILE));
	int64 needed = quantile(disorder, &disorder->overdue, 1 - late_ratio);
	int64 lateness = round_up(Max(needed - delay, 0));
	Datum values[] = {Int64GetDatum(histogram_total(lag)),
					  as_interval(quantile(disorder, lag, 0.5)),
					  as_interval(quantile(disorder, lag, 0.99)),
					  as_interval(quantile(disorder, lag, 0.999)),
					  as_interval(disorder->max_lag),
					  as_interval(delay),
					  as_interval(lateness),
					  Float8GetDatum(share_above(disorder, delay + lateness))};
	bool nulls[lengthof(values)] = {0};

	tuplestore_putvalues(set->setResult, set->setDesc, values, nulls);
}

static void
check_advisable(const View *view, float8 late_ratio)
{
	const ViewQuery *query = query_load_window(view);

	if (!(late_ratio >= 0 && late_ratio < 1))
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("late_ratio must be at least 0, and less than 1"),
				errhint("Give the share of rows that may be late, such as 0.001."));
	if (view->source == SOURCE_CASCADE || query->time_kind != TIME_OF_EVENT ||
		window_is_numbered(&query->window))
		ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE),
				errmsg("no row can be late for view \"%s\"", view->name),
				errhint("Cascades, clock times, and count and global windows need no delay."));
}

Datum
windowstream_advise(PG_FUNCTION_ARGS)
{
	View *view = view_to_monitor(PG_GETARG_OID(0));
	Progress *progress = progress_require(view, GetActiveSnapshot());
	Disorder disorder = {0};

	check_advisable(view, PG_GETARG_FLOAT8(1));
	InitMaterializedSRF(fcinfo, 0);
	if (progress->timeline != 0)
	{
		ByteReader reader = sealed_read(progress->timeline, FORMAT_TIMELINE, NULL);

		disorder_read(&disorder, &reader);
	}
	if (histogram_total(&disorder.lag) > 0)
		put_advice((ReturnSetInfo *) fcinfo->resultinfo, &disorder, PG_GETARG_FLOAT8(1));
	else
		ereport(NOTICE, errmsg("view \"%s\" has measured no disorder yet", view->name),
				errhint("Ask again when rows have arrived in several transactions."));
	return (Datum) 0;
}
