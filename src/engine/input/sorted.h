/*
 * sorted.h
 *		A source that gives another's rows in order of event time.
 */
#ifndef WINDOWSTREAM_SORTED_H
#define WINDOWSTREAM_SORTED_H

#include "engine/input/rows.h"

/* Evictors number a table's rows from here. Those that come from the stream start at zero. */
#define FIRST_ARRIVAL (PG_INT64_MIN / 2)

/*
 * Reads the other source to its end, and keeps the rows of the span whose times are valid. The
 * result can only be read, and only into the batch of these rows.
 */
extern Source *sorted_source_open(Source *unsorted, Rows *rows, TimeSpan span);

/* The time of the first row that has not been read, or TIME_MAX. */
extern EventTime sorted_source_next_time(Source *source);

/* Reads a source to its end, and visits the rows of the span whose times are valid. */
extern int64 rows_scan(Source *source, Rows *rows, TimeSpan span, void (*visit)(void *arg, int row),
					   void *arg);

#endif
