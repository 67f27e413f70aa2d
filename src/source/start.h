/*
 * start.h
 *		Tells the rows that a table had before a view without a backfill from those that came after.
 */
#ifndef WINDOWSTREAM_START_H
#define WINDOWSTREAM_START_H

#include "catalog/view.h"

/* Describes this moment, for the view's progress. Zero for a view that has no need of it. */
extern Datum start_describe(const View *view);

/* Conditions in SQL for the rows inserted since the start, or NIL if those are not known. */
extern List *start_conditions(const View *view, Datum sealed);

#endif
