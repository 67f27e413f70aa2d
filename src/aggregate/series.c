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

static void
add_peak(SeriesSummary *summary, WideFloat peak)
{
	if (summary->has_reset)
		summary->later_peaks += peak;
	else
		summary->first_peak = peak;
	summary->has_reset = true;
}

/* The point must not come before the last. */
static void
add_point(SeriesSummary *summary, const SeriesPoint *point)
{
	WideFloat value = value_of(summary, point);
	WideFloat held = value_of(summary, &summary->last);

	if (summary->count++ == 0)
		summary->first = *point;
	else if (point->time > summary->last.time)
	{
		summary->area += held * duration(summary->last.time, point->time);
		if (value < held)
			add_peak(summary, held);
	}
	summary->has_nan |= isnan(value) != 0;
	summary->last = *point;
}

bool
series_append(SeriesSummary *summary, const SeriesSummary *later)
{
	if (later->count == 0)
		return true;
	if (summary->count > 0 && compare_points(&later->first, &summary->last, summary) < 0)
		return false;
	add_point(summary, &later->first);
	if (later->has_reset)
		add_peak(summary, later->first_peak);
	summary->later_peaks += later->later_peaks;
	summary->area += later->area;
	summary->has_nan |= later->has_nan;
	summary->count += later->count - 1;
	summary->last = later->last;
	return true;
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
	WideFloat first = value_of(summary, &summary->first);
	WideFloat last = value_of(summary, &summary->last);
	WideFloat peak = summary->has_reset ? summary->first_peak : last;

	/* A counter that stays at infinity has not risen, though the difference would be NaN. */
	WideFloat risen = peak == first ? 0 : peak - first;

	if (summary->has_nan)
		return get_float8_nan();
	return (float8) (summary->has_reset ? risen + summary->later_peaks + last : risen);
}

float8
series_mean(const SeriesSummary *summary)
{
	/* Zero and minus zero sort as equal, so either may be last. Adding zero makes both zero. */
	if (summary->first.time == summary->last.time)
		return (float8) value_of(summary, &summary->last) + 0.0;
	if (summary->has_nan || TIMESTAMP_NOT_FINITE(summary->first.time) ||
		TIMESTAMP_NOT_FINITE(summary->last.time))
		return get_float8_nan();
	return (float8) (summary->area / duration(summary->first.time, summary->last.time));
}
