/*
 * timeline.h
 *		Judges each row's time, and moves the watermark.
 */
#ifndef WINDOWSTREAM_TIMELINE_H
#define WINDOWSTREAM_TIMELINE_H

#include "engine/input/rows.h"
#include "engine/time/disorder.h"
#include "engine/time/lanes.h"

typedef struct Timeline
{
	const View *view;
	const ViewQuery *query;
	LocalClock *clock;
	SliceCache *slices;
	ProgressCounters *counters; /* holds the watermark, the newest time and the delay */
	Lanes lanes;
	int32 nshards;
	Disorder disorder;
	EventTime newest;	/* the newest stream time */
	EventTime followed; /* the watermark stays the delay behind this stream time */
	int64 unmoved;		/* idle time by which the newest time has not moved on yet */
	bool heard;			/* this batch had a row with a valid time */

	TimestampTz now;		  /* taken before the batch's snapshot */
	TimestampTz caught_up_at; /* TIME_MIN unless the last batch left nothing to read */
	int64 next_timeout;		  /* the idle time until a lane times out */
} Timeline;

/* The clock that a saved watermark is on. The fields are as in a LocalClock. */
typedef struct SavedClock
{
	char *zone; /* NULL if the time is a timestamptz, or is read in the view's time_zone */
	int64 shift;
	int64 behind;
	bool knows_instant;
	EventTime newest;
} SavedClock;

extern void timeline_init(Timeline *timeline, const View *view, ViewQuery *query,
						  SliceCache *slices, Progress *progress);
extern void timeline_begin_batch(Timeline *timeline, const Source *source, TimestampTz now);
extern void timeline_observe(Timeline *timeline, Rows *rows);
extern void timeline_observe_unseen(Timeline *timeline, Rows *rows);
extern void timeline_end_unseen(Timeline *timeline);
extern void timeline_end_batch(Timeline *timeline, bool caught_up);
extern void timeline_advance(Timeline *timeline, EventTime watermark);
extern EventTime timeline_horizon(const Timeline *timeline);
extern EventTime timeline_foresee(const Timeline *timeline, EventTime time);
extern TimestampTz timeline_reaches_at(Timeline *timeline, EventTime watermark);

/* timeline_saved.c */
extern void timeline_save(Timeline *timeline, Progress *progress);
extern void timeline_restore(Timeline *timeline, const Progress *progress);
extern SavedClock timeline_saved_clock(const Progress *progress);

#endif
