/*
 * spec.c
 *		Checks the arguments of a window function.
 */
#include "postgres.h"

#include "window/window.h"

#define MAX_COUNT_WINDOW_ROWS INT64CONST(1000000000000)

static Length
window_length(const Interval *interval, const char *what)
{
	Length length = length_from_interval(interval, what);

	if (length.months != 0 && length.micros != 0)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("%s mixes months with smaller units", what),
				errhint("Use whole months or years, or else days and smaller units."));
	if (length.months <= 0 && length.micros <= 0)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("%s must be greater than zero", what),
				errhint("Give a length of time, such as '1 minute'."));
	return length;
}

static int64
length_lower_bound(Length length)
{
	return USECS_PER_DAY *
			   (length.months / MONTHS_PER_YEAR * 365 + length.months % MONTHS_PER_YEAR * 28) +
		   length.micros;
}

static void
check_windows_per_row(int64 windows)
{
	if (windows > MAX_WINDOWS_PER_ROW)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("a row would fall in %lld windows, more than the limit of %d",
					   (long long) windows, MAX_WINDOWS_PER_ROW),
				errhint("Use longer steps between windows, or a shorter size."));
}

static void
check_hop(Length slide, Length size)
{
	if (slide.months > 0 && size.months > 0 ? size.months < slide.months
											: length_lower_bound(size) < length_upper_bound(slide))
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("the size of a hop must not be less than its slide"),
				errhint("The order is hop(ts, slide, size)."));
}

static void
check_cumulate(Length step, Length size)
{
	bool divides;

	if (step.months > 0)
		divides = size.months > 0 && size.months % step.months == 0;
	else
		divides = (size.months > 0 ? USECS_PER_DAY : size.micros) % step.micros == 0;
	if (!divides)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("the size of a cumulate window must be a multiple of its step"),
				errhint("The order is cumulate(ts, step, size)."));
}

static void
set_time_range(WindowSpec *spec)
{
	int64 reach =
		2 * length_upper_bound(spec->size) + length_upper_bound(spec->offset) + 8 * USECS_PER_DAY;

	spec->min_time = MIN_TIMESTAMP + reach;
	spec->max_time = END_TIMESTAMP - reach;
}

/* "step" is a hop's slide or a cumulate's step, and is not read for a tumble. */
void
window_spec_aligned(WindowSpec *spec, WindowKind kind, const Interval *step, const Interval *size,
					const Interval *offset, pg_tz *tz)
{
	Length period;

	memset(spec, 0, sizeof(WindowSpec));
	spec->kind = kind;
	spec->size = period = window_length(size, "the window's size");
	spec->offset = length_from_interval(offset, "start_offset");
	if (kind == WINDOW_HOP)
	{
		period = window_length(step, "the window's slide");
		check_hop(period, spec->size);
		check_windows_per_row((length_upper_bound(spec->size) - 1) / length_upper_bound(period) +
							  1);
	}
	else if (kind == WINDOW_CUMULATE)
	{
		Length length = window_length(step, "the window's step");

		check_cumulate(length, spec->size);
		check_windows_per_row(length_upper_bound(spec->size) / length_upper_bound(length));
		grid_init(&spec->steps, length, period, spec->offset, tz);
	}
	grid_init(&spec->starts, period, period, spec->offset, tz);
	set_time_range(spec);
}

void
window_spec_session(WindowSpec *spec, const Interval *split_every, pg_tz *tz)
{
	memset(spec, 0, sizeof(WindowSpec));
	spec->kind = WINDOW_SESSION;
	if (split_every != NULL)
	{
		spec->size = window_length(split_every, "split_every");
		grid_init(&spec->starts, spec->size, spec->size, spec->offset, tz);
	}
	set_time_range(spec);
}

/* "tz" is the zone whose clock counts the size's days, or NULL for times without a zone. */
void
window_spec_rolling(WindowSpec *spec, const Interval *size, pg_tz *tz)
{
	long offset;

	if (length_from_interval(size, "the window's size").months != 0)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("the size of a rolling window must not be in months or years"),
				errhint("Give the size in days or smaller units, such as '30 days'."));
	memset(spec, 0, sizeof(WindowSpec));
	spec->kind = WINDOW_ROLLING;
	spec->size = window_length(size, "the window's size");
	if (tz == NULL || size->day == 0 || pg_get_timezone_offset(tz, &offset))
		tz = NULL;
	else if (size->day < 0 || size->time < 0)
		ereport(
			ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			errmsg("the size of a rolling window mixes positive and negative parts"),
			errdetail("The length of a day varies in time zone \"%s\".", pg_get_timezone_name(tz)),
			errhint("Give the size in hours, such as '23 hours'."));
	else
		spec->clock_micros = size->day * USECS_PER_DAY;

	/* No window follows these grids. Their step is the unit in which corrections are measured. */
	grid_init(&spec->starts, spec->size, spec->size, spec->offset, tz);
	spec->steps = spec->starts;
	set_time_range(spec);
}

void
window_spec_numbered(WindowSpec *spec, WindowKind kind, int64 size, int64 every)
{
	if (size < 1 || every < 1 || size > MAX_COUNT_WINDOW_ROWS || every > MAX_COUNT_WINDOW_ROWS)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("the row counts of a count window are out of range"),
				errhint("Use between 1 and %lld rows.", (long long) MAX_COUNT_WINDOW_ROWS));
	if (every > size)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("\"every\" must not be greater than the size of a count window"),
				errdetail("The rows between two windows would be counted nowhere."),
				errhint("The order is count_window(ts, size, every)."));
	check_windows_per_row((size - 1) / every + 1);
	memset(spec, 0, sizeof(WindowSpec));
	spec->kind = kind;
	spec->count_size = size;
	spec->count_every = every;
	set_time_range(spec);
}

static bool
lengths_equal(Length a, Length b)
{
	return a.months == b.months && a.micros == b.micros;
}

static bool
grids_equal(const Grid *a, const Grid *b)
{
	return a->zone.tz == b->zone.tz && lengths_equal(a->step, b->step) &&
		   lengths_equal(a->origin, b->origin) && a->truncates == b->truncates;
}

/* A session's gap is no part of its spec. */
bool
window_spec_equal(const WindowSpec *a, const WindowSpec *b)
{
	return a->kind == b->kind && lengths_equal(a->size, b->size) &&
		   grids_equal(&a->starts, &b->starts) && grids_equal(&a->steps, &b->steps) &&
		   a->count_size == b->count_size && a->count_every == b->count_every &&
		   a->clock_micros == b->clock_micros;
}

/* NULL stands for a gap that is SQL's NULL. */
int64
session_gap(const Interval *gap)
{
	Length length;

	if (gap == NULL)
		ereport(ERROR, errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED),
				errmsg("the session's gap must not be null"),
				errhint("Use coalesce() to give it a default."));
	length = window_length(gap, "the session's gap");
	if (length.months != 0)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("the session's gap must not be in months or years"),
				errhint("Give the gap in days or smaller units."));
	return length.micros;
}
