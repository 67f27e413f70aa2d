/*
 * steps.h
 *		Cuts a table's history into spans of time that can each be read without reading the rest.
 */
#ifndef WINDOWSTREAM_STEPS_H
#define WINDOWSTREAM_STEPS_H

#include "query/query.h"

typedef struct Steps Steps;

/*
 * Looks at the rows from an event time on, as the owner and with the table's leaves locked. Returns
 * NULL if the table has neither an index on that time nor partitions by it, or too many to lock.
 */
extern Steps *steps_plan(Oid stream, List *leaves, ViewQuery *query, EventTime from);

/* The end of a span that starts at "from" and has about so many rows; TIME_MAX for the last. */
extern EventTime steps_next(const Steps *steps, EventTime from, int64 rows);

/* The newest stream time in the table that is not after the horizon, or TIME_MIN if not known. */
extern EventTime steps_newest(const Steps *steps, EventTime horizon);

#endif
