/*
 * rolling.c
 *		The bounds of rolling windows, where days follow the wall clock.
 *
 * As in timestamptz - interval, the days are subtracted from the clock's reading, and the rest of
 * the size from the instant that results. So around a clock change a later window can start before
 * an earlier one. In New York, with a size of one day:
 *
 *	row		Nov 3 01:59 EDT		Nov 3 01:00 EST, a minute later
 *	start	Nov 2 01:59 EDT		Nov 2 01:00 EDT
 *
 * The zone of spec->starts is asked about the starts, and that of spec->steps about the rows'
 * times, so that each remembers its own stretch between clock changes.
 */
#include "postgres.h"

#include "window/rolling.h"

/* The last instant at which the clock shows the reading, or else the last before it is skipped. */
static EventTime
last_showing(Zone *zone, int64 reading)
{
	return zone_last_reaching(zone, reading + 1) - 1;
}

static int64
elapsed_micros(const WindowSpec *spec)
{
	return spec->size.micros - spec->clock_micros;
}

EventTime
rolling_start_by_clock(WindowSpec *spec, EventTime time)
{
	int64 reading = zone_reading(&spec->steps.zone, time) - spec->clock_micros;
	EventTime instant = last_showing(&spec->starts.zone, reading);

	/* PostgreSQL takes a skipped reading by the offset from before the change. */
	instant += reading - zone_reading(&spec->starts.zone, instant);

	/* Where a clock went back by a whole day, the day before can be the row's own future. */
	return Min(instant - elapsed_micros(spec), time);
}

EventTime
rolling_lowest_start(WindowSpec *spec, EventTime time)
{
	Zone *zone = &spec->steps.zone;
	int64 reading;
	EventTime instant;

	if (spec->clock_micros == 0)
		return time - spec->size.micros;
	reading = zone_reading(zone, time);
	if (zone->next_change <= time + MAX_JUMP)
		reading = Min(reading, zone->next_change + zone->next_offset);
	instant = last_showing(&spec->starts.zone, reading - spec->clock_micros);
	return Min(instant - elapsed_micros(spec), time);
}

/* It is the first time from which all windows start after the row. */
EventTime
rolling_last_end(WindowSpec *spec, EventTime time)
{
	EventTime holds = time + spec->size.micros;
	EventTime passes = holds + 1;

	if (spec->clock_micros == 0)
		return passes;
	if (rolling_lowest_start(spec, holds) > time)
		holds = time;
	else if (rolling_lowest_start(spec, passes) <= time)
		passes += 2 * MAX_JUMP;
	while (passes - holds > 1)
	{
		EventTime middle = holds + (passes - holds) / 2;

		if (rolling_lowest_start(spec, middle) > time)
			passes = middle;
		else
			holds = middle;
	}
	return passes;
}
