/*
 * series.h
 *		The meaning of the time-series aggregates, which their kernels and SQL functions share.
 *
 * Each takes a value and a time, and sees its rows as ORDER BY time, value gives them. So no result
 * depends on the order in which rows arrive, or in which states are combined.
 */
#ifndef WINDOWSTREAM_SERIES_H
#define WINDOWSTREAM_SERIES_H

#include "catalog/pg_type.h"
#include "utils/date.h"
#include "utils/timestamp.h"

#include "util/value_order.h"

/* Only the order of times and the ratios of their differences matter, so a date stays in days. */
static inline int64
series_time(Datum time, Oid type)
{
	DateADT date = DatumGetDateADT(time);

	if (type != DATEOID)
		return DatumGetTimestamp(time);
	return DATE_IS_NOBEGIN(date) ? DT_NOBEGIN : DATE_IS_NOEND(date) ? DT_NOEND : date;
}

/* Which row first() or last() keeps. The number is the sign of its comparison with any other. */
typedef enum SeriesEnd
{
	END_FIRST = -1,
	END_LAST = 1
} SeriesEnd;

static inline bool
time_is_nearer(SeriesEnd end, int64 time, int64 than)
{
	return end == END_FIRST ? time < than : time > than;
}

/* For two rows of one time. */
static inline bool
value_is_nearer(SeriesEnd end, ValueOrder *order, NullableDatum value, NullableDatum than)
{
	return value_order_compare(order, value, than) == (int) end;
}

/* A row of increase() or time_weighted_avg(). Views save these bytes. */
typedef struct SeriesPoint
{
	int64 time;
	Datum value; /* a float8 or a bigint */
} SeriesPoint;

/* Holds any bigint exactly, and any float8 times a duration. palloc() aligns no further. */
typedef long double WideFloat pg_attribute_aligned(MAXIMUM_ALIGNOF);

/* What is known after some points, taken in order. It starts as zeros, but for of_integers. */
typedef struct SeriesSummary
{
	bool of_integers;
	bool has_nan;
	bool has_reset;
	Size count;
	SeriesPoint first;
	SeriesPoint last;
	WideFloat first_peak;  /* a "peak" is the counter's value just before a reset */
	WideFloat later_peaks; /* their sum */
	WideFloat area;		   /* the sum of each value times how long it held */
} SeriesSummary;

/* The first summary->count points must be those of the last call. Reorders the points. */
extern void series_summarize(SeriesSummary *summary, SeriesPoint *points, Size count);

/* Adds another summary. Returns false, and adds nothing, unless all of its points come later. */
extern bool series_append(SeriesSummary *summary, const SeriesSummary *later);

/* These need at least one point. */
extern float8 series_increase(const SeriesSummary *summary);
extern float8 series_mean(const SeriesSummary *summary);

#endif
