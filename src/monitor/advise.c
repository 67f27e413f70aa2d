/*
 * advise.c
 *		Turns the disorder that a view has measured into a delay and a lateness.
 *
 * The delay waits for nearly all rows, so that a window's first result is close to its last. The
 * lateness adds what it takes to keep all but the wanted share of rows out of the quarantine.
 */
#include "postgres.h"

#include "engine/time/disorder.h"
#include "monitor/advise.h"
#include "source/index_advice.h"
#include "util/guard.h"
#include "util/times.h"

#define DELAY_QUANTILE 0.99

/* Rounds up, by at most a tenth, to a length that a person would write. */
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

/*
 * The share of rows that were overdue by more than this. Within a bucket of the histogram, rows are
 * assumed to spread evenly, up to the longest lag seen.
 */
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

bool
advise(const Progress *progress, float8 late_ratio, Advice *advice)
{
	Disorder disorder = {0};
	const Histogram *lag = &disorder.lag;
	int64 delay;
	int64 lateness;

	if (progress->timeline != 0)
	{
		ByteReader reader = sealed_read(progress->timeline, FORMAT_TIMELINE, NULL);

		disorder_read(&disorder, &reader);
	}
	if (histogram_total(lag) == 0)
		return false;
	delay = round_up(quantile(&disorder, lag, DELAY_QUANTILE));
	lateness = round_up(Max(quantile(&disorder, &disorder.overdue, 1 - late_ratio) - delay, 0));
	*advice = (Advice){.rows_measured = histogram_total(lag),
					   .lag_p50 = quantile(&disorder, lag, 0.5),
					   .lag_p99 = quantile(&disorder, lag, 0.99),
					   .lag_p999 = quantile(&disorder, lag, 0.999),
					   .max_lag = disorder.max_lag,
					   .watermark_delay = delay,
					   .allowed_lateness = lateness,
					   .late_ratio = share_above(&disorder, delay + lateness)};
	return true;
}

typedef struct IndexSearch
{
	const View *view;
	char *statement;
} IndexSearch;

static void
search_index(void *arg)
{
	IndexSearch *search = arg;
	SavedIdentity caller = view_become_owner(search->view);

	set_local_option("lock_timeout", "1");
	search->statement = missing_index(search->view, query_load(search->view));
	restore_identity(caller);
}

/* diagnose() must answer for a view that has failed, or that is kept waiting. */
char *
advise_index(const View *view)
{
	IndexSearch search = {view};

	(void) run_catching(search_index, &search, error_is_no_interruption);
	return search.statement;
}
