/*
 * window.c
 *		Enumerates tumble, hop, cumulate and rolling windows, and cuts time into their slices.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "port/pg_bitutils.h"

#include "window/rolling.h"
#include "window/window.h"

/* Does a hop end by the wall clock or the calendar, rather than after a fixed time? */
static bool
is_calendar_hop(const WindowSpec *spec)
{
	return spec->size.months > 0 ||
		   (spec->starts.zone.tz != NULL && !length_is_under_a_day(spec->size));
}

static Window
hop_starting_at(WindowSpec *spec, EventTime start)
{
	Zone *zone = &spec->starts.zone;
	Window window = {.start = start};
	int64 reading;
	int64 end_reading;
	int64 setback;

	if (!is_calendar_hop(spec))
	{
		/* A clock change can part two starts by more than the size. Leave no time uncovered. */
		window.end = start + spec->size.micros;
		if (zone->tz != NULL)
			window.end = Max(window.end, grid_next(&spec->starts, start));
		window.lowest_end = window.end;
		return window;
	}
	reading = grid_aligned_reading(&spec->starts, zone_reading(zone, start));
	end_reading = reading_add(reading, spec->size);
	window.end = zone_first_reaching(zone, end_reading);
	if (spec->starts.step.months > 0)
		window.end = Max(window.end, grid_next(&spec->starts, start));

	/* Later windows end earlier when an hour repeats, or when two days map to a month's last. */
	setback = zone_setback_near(zone, start);
	if (spec->size.months > 0 && reading_add(reading + USECS_PER_DAY, spec->size) == end_reading)
		setback += USECS_PER_DAY;
	window.lowest_end = setback > 0 ? zone_first_reaching(zone, end_reading - setback) : window.end;
	return window;
}

static Window
first_hop_ending_after(WindowSpec *spec, EventTime time)
{
	Grid *starts = &spec->starts;
	EventTime before = time - spec->size.micros;
	Window window;

	if (is_calendar_hop(spec))
	{
		Length back = {-spec->size.months, -spec->size.micros};
		int64 reading = reading_add(zone_reading(&starts->zone, time), back);

		/* Days at the end of a month do not subtract as they add. */
		if (spec->size.months > 0)
			reading -= USECS_PER_DAY;
		before = zone_first_reaching(&starts->zone, reading) - 1;
	}
	for (window = hop_starting_at(spec, grid_floor(starts, before)); window.end <= time;
		 window = window_following(spec, &window))
		CHECK_FOR_INTERRUPTS();
	return window;
}

/* The first window, in order, that ends after the time. It holds the time. */
Window
window_first_ending_after(WindowSpec *spec, EventTime time)
{
	Window window;

	if (spec->kind == WINDOW_HOP)
		return first_hop_ending_after(spec, time);
	if (window_is_rolling(spec))
		return (Window){rolling_start(spec, time), time + 1, time + 1};
	window.start = grid_floor(&spec->starts, time);
	window.end = grid_next(&spec->starts, time);
	if (spec->kind == WINDOW_CUMULATE)
	{
		EventTime step = grid_next(&spec->steps, time);

		window.end = Min(window.end, step);
	}
	window.lowest_end = window.end;
	return window;
}

Window
window_following(WindowSpec *spec, const Window *window)
{
	if (spec->kind == WINDOW_HOP)
		return hop_starting_at(spec, grid_next(&spec->starts, window->start));
	return window_first_ending_after(spec, window->end);
}

static Slice
hop_slice(WindowSpec *spec, EventTime time)
{
	EventTime last_start = grid_floor(&spec->starts, time);
	Slice slice = {.start = last_start, .first_end = TIME_MAX};
	Window window;

	for (window = first_hop_ending_after(spec, last_start); window.lowest_end < slice.first_end;
		 window = window_following(spec, &window))
	{
		if (window.end <= time)
			slice.start = Max(slice.start, window.end);
		else if (window.start <= time)
			slice.first_end = Min(slice.first_end, window.end);
	}
	slice.end = Min(slice.first_end, grid_next(&spec->starts, time));

	slice.last_end = hop_starting_at(spec, last_start).end;
	for (window = first_hop_ending_after(spec, slice.last_end); window.start <= time;
		 window = window_following(spec, &window))
		slice.last_end = Max(slice.last_end, window.end);
	return slice;
}

Slice
window_slice_at(WindowSpec *spec, EventTime time)
{
	Slice slice;

	if (spec->kind == WINDOW_HOP)
		return hop_slice(spec, time);
	if (window_is_rolling(spec))
		return (Slice){time, time + 1, time + 1, rolling_last_end(spec, time)};
	slice.start = grid_floor(&spec->starts, time);
	slice.end = slice.last_end = grid_next(&spec->starts, time);
	if (spec->kind == WINDOW_CUMULATE)
	{
		EventTime step_start = grid_floor(&spec->steps, time);
		EventTime step_end = grid_next(&spec->steps, time);

		slice.start = Max(slice.start, step_start);
		slice.end = Min(slice.end, step_end);
	}
	slice.first_end = slice.end;
	return slice;
}

void
slice_cache_init(SliceCache *cache, WindowSpec *spec)
{
	Length step = spec->kind == WINDOW_CUMULATE ? spec->steps.step : spec->starts.step;

	memset(cache, 0, sizeof(SliceCache));
	cache->spec = spec;

	/*
	 * A cell covers at most half a step, so it seldom meets more than the two slices it can hold.
	 */
	cache->shift = pg_leftmost_one_pos64(length_upper_bound(step) / 2 | 1);
}

const Slice *
slice_cache_fill(SliceCache *cache, Slice *cell, EventTime time)
{
	Slice slice = window_slice_at(cache->spec, time);

	if (slice.start == cell[0].end)
	{
		cell[1] = slice;
		return &cell[1];
	}
	cell[1] = cell[0];
	cell[0] = slice;
	return &cell[0];
}

EventTime
window_first_time_after(WindowSpec *spec, EventTime time)
{
	if (time == TIME_MAX)
		return TIME_MAX;
	if (time < spec->min_time || !window_is_sliced(spec))
		return TIME_MIN;
	if (window_is_rolling(spec))
		return rolling_lowest_start(spec, Min(time, spec->max_time));
	return window_first_ending_after(spec, Min(time, spec->max_time)).start;
}

EventTime
window_first_time_needed(WindowSpec *spec, EventTime time)
{
	if (!window_has_periods(spec) || time < spec->min_time || time == TIME_MAX)
		return window_first_time_after(spec, time);
	return grid_floor(&spec->starts, Min(time, spec->max_time));
}
