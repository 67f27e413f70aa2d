/*
 * watermark.h
 *		When a view fires next, and which clock its watermark is a reading of.
 */
#ifndef WINDOWSTREAM_MONITOR_WATERMARK_H
#define WINDOWSTREAM_MONITOR_WATERMARK_H

#include "engine/time/timeline.h"

/*
 * Finds the lowest watermark at which a window can fire, in the view's own type of time. False if
 * no window waits for the watermark, or if the view is being dropped.
 */
extern bool next_firing(const View *view, Snapshot snapshot, EventTime *watermark);

/* For a view by timestamp. Sets is_option if the zone is the time_zone option, not the query's. */
extern SavedClock watermark_clock(const View *view, Snapshot snapshot, bool *is_option);

#endif
