/*
 * bitmaps.h
 *		Searches a leaf's indexes for the rows to read.
 */
#ifndef WINDOWSTREAM_BITMAPS_H
#define WINDOWSTREAM_BITMAPS_H

#include "nodes/execnodes.h"

#define MAX_LISTED_ROWS 64

/* Where an index finds more rows than this on a page, reading the whole page is quicker. */
extern int most_listed_rows(Relation table);

/* Runs a plan's bitmap node. A page with more rows than that may come out as lossy. */
extern TIDBitmap *bitmap_build(PlanState *node, Relation table);

#endif
