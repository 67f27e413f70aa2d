/*
 * series.c
 *		The arithmetic of increase() and time_weighted_avg().
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/float.h"

#include "aggregate/series.h"
#include "util/heartbeat.h"

static WideFloat
value_of(const SeriesSummary *summary, const SeriesPoint *point)
{
	if (summary->of_integers)
		return (WideFloat) DatumGetInt64(point->value);
	return DatumGetFloat8(point->value);
}

static int
compare_integers(int64 a, int64 b)
{
	return (a > b) - (a < b);
}

static int
compare_points(const void *a, const void *b, void *summary)
{
	const SeriesPoint *left = a;
	const SeriesPoint *right = b;

	heartbeat();
	if (left->time != right->time)
		return compare_integers(left->time, right->time);
	if (((const SeriesSummary *) summary)->of_integers)
		return compare_integers(DatumGetInt64(left->value), DatumGetInt64(right->value));
	return float8_cmp_internal(DatumGetFloat8(left->value), DatumGetFloat8(right->value));
}

/* The difference of two times can overflow an int64. */
static WideFloat
duration(int64 from, int64 until)
{
	return (WideFloat) ((uint64) until - (uint64) from);
}

/* A counter that stays at infinity has not risen, though the difference would be NaN. */
static WideFloat
rise_since_reset(const SeriesSummary *summary)
{
	WideFloat value = value_of(summary, &summary->last);

	return value == summary->base ? 0 : value - summary->base;
}

static void
add_point(SeriesSummary *summary, const SeriesPoint *point)
{
	WideFloat value = value_of(summary, point);
	WideFloat held = value_of(summary, &summary->last);

	if (summary->count++ == 0)
	{
		summary->first_time = point->time;
		summary->base = value;
	}
	else if (point->time > summary->last.time)
	{
		summary->area += held * duration(summary->last.time, point->time);
		if (value < held)
		{
			summary->risen += rise_since_reset(summary);
			summary->base = 0;
		}
	}
	summary->has_nan |= isnan(value) != 0;
	summary->last = *point;
}

/* With OVER (ORDER BY ts), each call has only a later point to add, and need not start again. */
void
series_summarize(SeriesSummary *summary, SeriesPoint *points, Size count)
{
	SeriesPoint *added = points + summary->count;

	if (count == summary->count)
		return;
	qsort_interruptible(added, count - summary->count, sizeof(SeriesPoint), compare_points,
						summary);
	if (summary->count > 0 && compare_points(added, &summary->last, summary) < 0)
	{
		*summary = (SeriesSummary){.of_integers = summary->of_integers};
		qsort_interruptible(points, count, sizeof(SeriesPoint), compare_points, summary);
	}
	while (summary->count < count)
	{
		CHECK_FOR_INTERRUPTS();
		add_point(summary, &points[summary->count]);
	}
}

float8
series_increase(const SeriesSummary *summary)
{
	if (summary->has_nan)
		return get_float8_nan();
	return (float8) (summary->risen + rise_since_reset(summary));
}

float8
series_mean(const SeriesSummary *summary)
{
	/* Zero and minus zero sort as equal, so either may be last. Adding zero makes both zero. */
	if (summary->first_time == summary->last.time)
		return (float8) value_of(summary, &summary->last) + 0.0;
	if (summary->has_nan || TIMESTAMP_NOT_FINITE(summary->first_time) ||
		TIMESTAMP_NOT_FINITE(summary->last.time))
		return get_float8_nan();
	return (float8) (summary->area / duration(summary->first_time, summary->last.time));
}
