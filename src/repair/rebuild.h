/*
 * rebuild.h
 *		Computes the state of a view's windows that are not closed anew, from its source.
 *
 * All of these run as the owner, with the worker locked out and one active snapshot.
 */
#ifndef WINDOWSTREAM_REBUILD_H
#define WINDOWSTREAM_REBUILD_H

#include "repair/sorted.h"

/* An older snapshot could miss the worker's last batches. */
extern void check_read_committed(const char *function);

extern void discard_state(const View *view);

/*
 * Moves the position and the watermark past the queue, whose rows the table has as well. The query
 * decides which rows are quarantined, and may read only columns that are captured.
 */
extern void pass_over_queue(const View *view, ViewQuery *query);

/* This is the slow step, so the query need not be the stored one yet. */
extern SortedRows *rebuild_read_rows(const View *view, ViewQuery *query);

/* Saves the state, and brings the results of fired windows in line. It ends the rows. */
extern void rebuild_state(const View *view, SortedRows *rows);

#endif
