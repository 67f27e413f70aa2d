/*
 * compare.h
 *		The rows in which a view's result table differs from a batch run.
 */
#ifndef WINDOWSTREAM_COMPARE_H
#define WINDOWSTREAM_COMPARE_H

#include "repair/replay.h"

/* The windows that start in [since, last_start], and end in (after, until]. */
typedef struct Scope
{
	EventTime since;
	EventTime after;
	EventTime until;
	EventTime last_start;
} Scope;

#define WHOLE_SCOPE ((Scope){TIME_MIN, TIME_MIN, TIME_MAX, TIME_MAX})

/*
 * One window of one key. Its group is the window's differing rows for all keys, or else the
 * sessions of its key that overlap it, directly or through others.
 */
typedef struct Difference
{
	ResultRow *stored; /* NULL for a side that has no such row */
	ResultRow *batch;
	EventTime group_start;
	EventTime group_end;
	bool overwrites;	/* the group has a stored row */
	NullableDatum gain; /* how many more rows the batch run counts in it, if the view tells */
} Difference;

typedef struct Comparison
{
	const View *view;
	const ViewQuery *query;
	Scope scope;
	EphemeralNamedRelation batch;
	EphemeralNamedRelation spans; /* for sessions: all of the batch run's, whatever HAVING says */
	bool whole_groups;			  /* leave out the groups that reach beyond the scope */
	void (*visit)(void *arg, const Difference *difference);
	void *arg;
} Comparison;

/* As the owner, with the active snapshot. It visits them in order of time. */
extern void compare_with_batch(const Comparison *comparison);

/* A visitor, whose argument is a ResultSink. */
extern void difference_apply(void *sink, const Difference *difference);

#endif
