/*
 * rolling.h
 *		The bounds of rolling windows. The window of a row at t is [t - size, t + 1 microsecond).
 */
#ifndef WINDOWSTREAM_WINDOW_ROLLING_H
#define WINDOWSTREAM_WINDOW_ROLLING_H

#include "window/window.h"

extern EventTime rolling_start_by_clock(WindowSpec *spec, EventTime time);

/* The earliest start of the window of any row from this time on. */
extern EventTime rolling_lowest_start(WindowSpec *spec, EventTime time);

/* The end of the last window that can hold a row of this time. */
extern EventTime rolling_last_end(WindowSpec *spec, EventTime time);

/* The start of the window of a row at this time. */
static inline EventTime
rolling_start(WindowSpec *spec, EventTime time)
{
	return spec->clock_micros == 0 ? time - spec->size.micros : rolling_start_by_clock(spec, time);
}

/* No window starts less than this before its row. */
static inline int64
rolling_least_size(const WindowSpec *spec)
{
	return spec->clock_micros == 0 ? spec->size.micros : Max(spec->size.micros - MAX_JUMP, 0);
}

#endif
