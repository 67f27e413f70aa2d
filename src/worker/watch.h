/*
 * watch.h
 *		Watches a view's turn from a timer, and cuts the turn short when it holds others up.
 */
#ifndef WINDOWSTREAM_WATCH_H
#define WINDOWSTREAM_WATCH_H

#include "shmem/seats.h"

/* How long a turn may keep a waiter waiting, unless standing_patience() allows more. */
#define GRACE USECS_PER_SEC

/* A turn that has shown no progress for this long may be stuck. */
#define SUSPICIOUS_STALL (USECS_PER_SEC / 2)

/* Why a turn was cut short. */
typedef enum Verdict
{
	VERDICT_NONE,
	VERDICT_STALLED,	   /* it made no progress for windowstream.stall_timeout */
	VERDICT_SEAT_WANTED,   /* the other views of a shared seat were waiting */
	VERDICT_VIEW_WANTED,   /* somebody was waiting to pause, change or drop the view */
	VERDICT_LOCK_WANTED,   /* somebody was waiting for another of its locks */
	VERDICT_PROCESS_WANTED /* another seat was waiting for a process */
} Verdict;

/* What a turn is allowed. Lengths are in microseconds. */
typedef struct TurnTerms
{
	Oid definition; /* of the view */
	int64 patience; /* how long it may keep others from a lock or a process */
	bool was_stuck; /* the view failed as stuck, so any stall is taken seriously */

	/* In a shared seat. */
	bool has_neighbors;
	TimestampTz neighbors_due; /* when another view has work, even if no news comes */
	int64 max_length;
} TurnTerms;

typedef struct TurnReport
{
	Verdict verdict;
	int64 length;
	int64 stall;	   /* how long it had shown no progress when it ended */
	bool awaited_lock; /* at that moment */
} TurnReport;

extern void watch_init(void);
extern void watch_start(const TurnTerms *terms);

/*
 * Call it before the commit. Raises if the turn was cut short, even if a function hid the cancel.
 */
extern void watch_finish(void);

/* After an error. It does nothing if no turn is being watched. */
extern void watch_stop(void);

/* Of the turns since the last call: the last one's verdict and stall, and the longest length. */
extern TurnReport watch_take_report(void);

/* In the launcher: tells the workers who ask whether anybody waits for their locks. */
extern void report_lock_waiters(void);

#endif
