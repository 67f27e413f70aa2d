/*
 * times.h
 *		Arithmetic on event times: microseconds since 2000, or an infinity.
 */
#ifndef WINDOWSTREAM_TIMES_H
#define WINDOWSTREAM_TIMES_H

#include "common/int.h"
#include "utils/timestamp.h"

/* A timestamp or a timestamptz, as the view's event time is. */
typedef int64 EventTime;

#define TIME_MIN DT_NOBEGIN
#define TIME_MAX DT_NOEND

/* The times from "from" up to but not including "until". */
typedef struct TimeSpan
{
	EventTime from;
	EventTime until;
} TimeSpan;

#define ALL_TIME ((TimeSpan){TIME_MIN, TIME_MAX})

static inline bool
span_has(TimeSpan span, EventTime time)
{
	return time >= span.from && time < span.until;
}

/* Adds a signed length. Infinities stay, and what leaves the range of timestamps becomes one. */
static inline EventTime
time_add(EventTime time, int64 length)
{
	EventTime sum;

	if (TIMESTAMP_NOT_FINITE(time))
		return time;
	if (pg_add_s64_overflow(time, length, &sum) || !IS_VALID_TIMESTAMP(sum))
		return length < 0 ? TIME_MIN : TIME_MAX;
	return sum;
}

static inline int64
floor_mod(int64 value, int64 divisor)
{
	int64 remainder = value % divisor;

	return remainder < 0 ? remainder + divisor : remainder;
}

static inline int64
floor_div(int64 value, int64 divisor)
{
	return value / divisor - (value % divisor < 0);
}

/* An array of times to search in. All zero, it is empty. */
typedef struct SortedTimes
{
	EventTime *times;
	int64 count;
	int64 capacity;
} SortedTimes;

/* The array stays in the memory context of the first addition. Sort it before searching. */
extern void sorted_times_add(SortedTimes *sorted, EventTime time);
extern void sorted_times_sort(SortedTimes *sorted);

/* How many of the times are earlier than this one. */
extern int64 sorted_times_before(const SortedTimes *sorted, EventTime time);

/* An interval in the two units that do not convert into each other. A day is 24 hours. */
typedef struct Length
{
	int32 months;
	int64 micros;
} Length;

extern Length length_from_interval(const Interval *interval, const char *what);
extern int64 length_upper_bound(Length length);
extern int64 duration_from_interval(const Interval *interval, const char *what);
extern Interval *interval_from_duration(int64 micros);

/* For WaitLatch(). It rounds up, and is at most a minute. */
static inline long
milliseconds_until(TimestampTz time)
{
	TimestampTz now = GetCurrentTimestamp();

	return time <= now ? 0 : (long) ((Min(time, now + USECS_PER_MINUTE) - now + 999) / 1000);
}

#endif
