/*
 * times.c
 *		Conversions between intervals and checked lengths.
 */
#include "postgres.h"

#include "util/times.h"

/* Far above real use, and low enough that sums of a few lengths cannot overflow. */
#define MAX_LENGTH_YEARS 1000
#define MAX_LENGTH_MICROS (USECS_PER_DAY * 366 * MAX_LENGTH_YEARS)

Length
length_from_interval(const Interval *interval, const char *what)
{
	int128 micros = (int128) interval->day * USECS_PER_DAY + interval->time;

	if (micros > MAX_LENGTH_MICROS || micros < -MAX_LENGTH_MICROS ||
		interval->month > MAX_LENGTH_YEARS * MONTHS_PER_YEAR ||
		interval->month < -MAX_LENGTH_YEARS * MONTHS_PER_YEAR)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("%s is too long", what),
				errhint("Use at most %d years.", MAX_LENGTH_YEARS));
	return (Length){.months = interval->month, .micros = (int64) micros};
}

/* The most that the length can be, whichever way it points and wherever it starts. */
int64
length_upper_bound(Length length)
{
	return USECS_PER_DAY * 31 * abs(length.months) + llabs(length.micros);
}

/* An elapsed time that is not negative. A month is 30 days, as when intervals are compared. */
int64
duration_from_interval(const Interval *interval, const char *what)
{
	Length length = length_from_interval(interval, what);
	int64 micros = USECS_PER_DAY * DAYS_PER_MONTH * length.months + length.micros;

	if (micros < 0)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("%s must not be negative", what),
				errhint("Give a length of time, such as '5 seconds'."));
	return micros;
}

Interval *
interval_from_duration(int64 micros)
{
	Interval *interval = palloc0(sizeof(Interval));

	interval->day = (int32) (micros / USECS_PER_DAY);
	interval->time = micros % USECS_PER_DAY;
	return interval;
}

void
sorted_times_add(SortedTimes *sorted, EventTime time)
{
	if (sorted->count == sorted->capacity)
	{
		sorted->capacity = 2 * sorted->capacity + 1;
		sorted->times = repalloc_huge(sorted->times ? sorted->times : palloc(0),
									  sizeof(EventTime) * sorted->capacity);
	}
	sorted->times[sorted->count++] = time;
}

static int
compare_times(const void *a, const void *b)
{
	return timestamp_cmp_internal(*(const EventTime *) a, *(const EventTime *) b);
}

void
sorted_times_sort(SortedTimes *sorted)
{
	if (sorted->count > 1)
		qsort(sorted->times, sorted->count, sizeof(EventTime), compare_times);
}

int64
sorted_times_before(const SortedTimes *sorted, EventTime time)
{
	int64 low = 0;
	int64 high = sorted->count;

	while (low < high)
	{
		int64 middle = (low + high) / 2;

		if (sorted->times[middle] < time)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}
