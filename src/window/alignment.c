/*
 * alignment.c
 *		Whether the boundaries of some windows cut through others.
 *
 * Months, weeks, offsets and zones combine in too many ways for a formula, so actual windows are
 * tested. Between clock changes the pattern repeats, so RUN_LENGTH windows in a row show any
 * misfit. Only the years around the present are tested, since most zones had odd offsets at some
 * time.
 */
#include "postgres.h"

#include "window/alignment.h"

#define RUN_LENGTH 64
#define YEARS_AROUND (2 * USECS_PER_DAY * 366)

static bool
is_boundary(Grid *grid, EventTime time)
{
	return grid_floor(grid, time) == time;
}

static bool
run_follows_grid(WindowSpec *spec, Grid *grid, EventTime from)
{
	Window window = window_first_ending_after(spec, from);

	for (int i = 0; i < RUN_LENGTH && window.end < spec->max_time; i++)
	{
		if (!is_boundary(grid, window.start) || !is_boundary(grid, window.end))
			return false;
		window = window_following(spec, &window);
	}
	return true;
}

/* Tries the windows that end just after each change of the clock, and those that start there. */
static bool
changes_follow_grid(WindowSpec *spec, Grid *grid, Zone zone, EventTime now)
{
	for (zone_seek(&zone, now - YEARS_AROUND); zone.next_change < now + YEARS_AROUND;
		 zone_seek(&zone, zone.next_change))
	{
		if (!run_follows_grid(spec, grid, zone.next_change - 1) ||
			!run_follows_grid(spec, grid, zone.next_change + length_upper_bound(spec->size)))
			return false;
	}
	return true;
}

static bool
has_boundaries(const WindowSpec *spec)
{
	return window_is_aligned(spec) || (spec->kind == WINDOW_SESSION && window_splits(spec));
}

/* Do the windows start and end, or the sessions split, only at boundaries of the grid? */
static bool
windows_follow_grid(WindowSpec *spec, Grid *grid, EventTime now)
{
	if (!has_boundaries(spec) || now < spec->min_time + YEARS_AROUND ||
		now > spec->max_time - YEARS_AROUND - length_upper_bound(spec->size))
		return true;
	return run_follows_grid(spec, grid, now) &&
		   changes_follow_grid(spec, grid, spec->starts.zone, now) &&
		   changes_follow_grid(spec, grid, grid->zone, now);
}

static const char *
zone_name(const WindowSpec *spec)
{
	return spec->starts.zone.tz ? pg_get_timezone_name(spec->starts.zone.tz) : "UTC";
}

static bool
windows_overlap(const WindowSpec *spec)
{
	if (window_is_rolling(spec))
		return true;
	return spec->kind == WINDOW_HOP && (spec->size.months != spec->starts.step.months ||
										spec->size.micros != spec->starts.step.micros);
}

Misalignment
windows_misalignment(WindowSpec *child, WindowSpec *parent, EventTime now)
{
	if (!has_boundaries(child))
		return (Misalignment){0};
	if (windows_overlap(parent))
		return (Misalignment){
			"The parent's windows overlap, so a row is in several, and some span every boundary.",
			"For totals, build the view on tumbling windows, or on the stream itself."};
	if (!has_boundaries(parent))
		return (Misalignment){
			"The parent's sessions can span any boundary.",
			"Unless that is meant, give the parent's sessions a split_every that divides these windows."};
	if (windows_follow_grid(child, &parent->starts, now))
		return (Misalignment){0};
	if (child->starts.zone.tz != parent->starts.zone.tz)
		return (Misalignment){
			psprintf("The view's boundaries are in time zone %s, and the parent's in %s.",
					 zone_name(child), zone_name(parent)),
			"Give both windows the same time_zone, or build the view on shorter windows or on the stream itself."};
	return (Misalignment){
		"Some of the view's boundaries are not the parent's.",
		"Use multiples of the parent's size and its start_offset, or build the view on shorter windows or on the stream itself."};
}
