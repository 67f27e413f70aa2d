/*
 * local_clock.h
 *		How a view's event times relate to instants.
 */
#ifndef WINDOWSTREAM_LOCAL_CLOCK_H
#define WINDOWSTREAM_LOCAL_CLOCK_H

#include "window/grid.h"

/* All zero, it is the clock of a view by timestamptz, whose event times are the instants. */
typedef struct LocalClock
{
	Zone zone;			 /* without a tz, a clock that never changes */
	int64 shift;		 /* added to the zone's readings */
	int64 behind;		 /* an event time may lie this far before the shifted reading, */
	int64 ahead;		 /* or this far after it */
	int64 lead;			 /* other forward shifts: a row may seem to be this far in the future */
	bool may_be_instant; /* an event time is either a reading or an instant */
	bool may_have_moved; /* an abbreviation such as MSK: past readings may have been lower */
	bool has_own_zone;	 /* the query names the zone; otherwise it is the view's time_zone */
	bool knows_instant;	 /* each row has the instant that its event time was made from */

	/* For a timestamptz made from a reading: the reading's zone, if that has clock changes. */
	Zone source_zone;
	int64 source_shift; /* added to the timestamptz afterwards */
} LocalClock;

extern void local_clock_set_zone(LocalClock *clock, pg_tz *tz);
extern void local_clock_set_any_zone(LocalClock *clock);

/* The event time that the clock shows. */
extern EventTime local_clock_reading(LocalClock *clock, TimestampTz instant);

/*
 * The highest event time up to the instant; inversely, the first instant at which that is "time".
 */
extern EventTime local_clock_highest(LocalClock *clock, TimestampTz instant);
extern TimestampTz local_clock_first_reaches(LocalClock *clock, EventTime time);

/* The lowest event time from the instant on; inversely, the first instant at which it is "time". */
extern EventTime local_clock_lowest(LocalClock *clock, TimestampTz instant);
extern TimestampTz local_clock_leaves(LocalClock *clock, EventTime time);

/*
 * The highest time that a row can have at the instant without being in the future; inversely, the
 * first instant at which "time" is not in the future. With knows_instant, these times are instants.
 */
extern EventTime local_clock_present(LocalClock *clock, TimestampTz instant);
extern TimestampTz local_clock_present_at(LocalClock *clock, EventTime time);

/* The highest event time that a row may have if it is at most so far ahead of the instant. */
extern EventTime local_clock_horizon(LocalClock *clock, TimestampTz instant, int64 max_future);

/* The watermark for an instant; inversely, the first instant at which the watermark is reached. */
extern EventTime local_clock_watermark(LocalClock *clock, TimestampTz instant, int64 lateness);
extern TimestampTz local_clock_watermark_at(LocalClock *clock, EventTime watermark, int64 lateness);

/* Is the instant in the second pass of a repeated hour of the source zone, [start, end)? */
extern bool local_clock_repeats(LocalClock *clock, TimestampTz instant, TimestampTz *start,
								TimestampTz *end);

extern EventTime zoned_closed_by(LocalClock *clock, EventTime watermark, int64 lateness);
extern EventTime zoned_closes_at(LocalClock *clock, EventTime end, int64 lateness);

/* Windows that end by this time are closed. */
static inline EventTime
local_clock_closed_by(LocalClock *clock, EventTime watermark, int64 lateness)
{
	return likely(clock->zone.tz == NULL) ? time_add(watermark, -lateness)
										  : zoned_closed_by(clock, watermark, lateness);
}

/* The lowest watermark at which a window with this end is closed. */
static inline EventTime
local_clock_closes_at(LocalClock *clock, EventTime end, int64 lateness)
{
	return likely(clock->zone.tz == NULL) ? time_add(end, lateness)
										  : zoned_closes_at(clock, end, lateness);
}

#endif
