/*
 * parent_scan.h
 *		Reads a view's result table in the order of window_end.
 */
#ifndef WINDOWSTREAM_PARENT_SCAN_H
#define WINDOWSTREAM_PARENT_SCAN_H

#include "source/source.h"

typedef struct ParentScan ParentScan;

/* Does the table have the index that the scan needs? */
extern bool parent_is_indexed(Oid parent);

/*
 * Reads, with the active snapshot, the windows that end after "after" and by "until". None of them
 * starts before "first_start". The scan lives in the current memory context.
 */
extern ParentScan *parent_scan_begin(Oid parent, const ViewQuery *query, EventTime first_start,
									 EventTime after, EventTime until);

/* The window_end of the next row, or TIME_MAX if there is none. */
extern EventTime parent_scan_next_end(const ParentScan *scan);
extern void parent_scan_take_row(ParentScan *scan, RowBatch *batch);
extern void parent_scan_end(ParentScan *scan);

#endif
