/*
 * sorted.h
 *		The rows that a view's source holds now, in order of event time.
 */
#ifndef WINDOWSTREAM_SORTED_H
#define WINDOWSTREAM_SORTED_H

#include "engine/input/rows.h"

typedef struct SortedRows SortedRows;

/*
 * Reads the rows with valid times in [from, until), as the owner and with the active snapshot,
 * which must last until the end. "consumed_only" leaves out those that still wait in the queue.
 */
extern SortedRows *sorted_rows_create(const View *view, ViewQuery *query, EventTime from,
									  EventTime until, bool consumed_only);
extern void sorted_rows_rewind(SortedRows *sorted);

/* Fills a new run, with values in the current context. False if no row is left. */
extern bool sorted_rows_read(SortedRows *sorted, Rows *rows);
extern void sorted_rows_end(SortedRows *sorted);

/* Of the whole source, whatever the span. The time is TIME_MAX if there is no row. */
extern EventTime sorted_rows_oldest(const SortedRows *sorted);
extern int64 sorted_rows_queued(const SortedRows *sorted);

#endif
