/*
 * bitmaps.h
 *		Searches a leaf's indexes for the rows to read.
 */
#ifndef WINDOWSTREAM_BITMAPS_H
#define WINDOWSTREAM_BITMAPS_H

#include "nodes/execnodes.h"

#define MAX_LISTED_ROWS 64
#define SEARCH_PARTS 8

/* A search of a B-tree for a span of time, which any process can make. */
typedef struct SearchPart
{
	Oid index;
	Oid type; /* of the bounds */
	Oid functions[2];
	int64 bounds[2]; /* from, until */
	int most_listed;
} SearchPart;

/* What such a search found. */
typedef struct FoundRows FoundRows;

/* Where an index finds more rows than this on a page, reading the whole page is quicker. */
extern int most_listed_rows(Relation table);

extern TIDBitmap *bitmap_create(void);
extern int64 bitmap_expected_pages(const PlanState *node);

/* Runs a plan's bitmap node. A page with more rows than that may come out as lossy. */
extern TIDBitmap *bitmap_build(PlanState *node, Relation table);

/* Fills in SEARCH_PARTS parts that together find the node's rows. False if it is not worth it. */
extern bool bitmap_split_search(PlanState *node, Relation table, SearchPart *parts);

/* These need locks on the table and the index. The second says whether its rows fit in "size". */
extern void search_part_to_bitmap(const SearchPart *part, Relation table, Snapshot snapshot,
								  TIDBitmap *bitmap);
extern bool search_part_to_list(const SearchPart *part, Relation table, Snapshot snapshot,
								FoundRows *found, Size size);

/* Has the same effect as search_part_to_bitmap() would have had. */
extern void bitmap_add_found(TIDBitmap *bitmap, FoundRows *found);

#endif
