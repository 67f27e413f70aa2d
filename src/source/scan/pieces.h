/*
 * pieces.h
 *		Cuts a scan into pieces of a few pages, which any process can read.
 */
#ifndef WINDOWSTREAM_PIECES_H
#define WINDOWSTREAM_PIECES_H

#include "source/scan/bitmaps.h"

#define MAX_PIECE_PAGES 32

/* One table of a scan: the stream, or one of its partitions. */
typedef struct ScanLeaf
{
	Oid table;
	List *conditions;  /* that a row must meet; they call no user's function */
	PlanState *bitmap; /* gives the rows to try; NULL for all */
} ScanLeaf;

typedef struct PiecePage
{
	BlockNumber block;
	int nlisted; /* zero for the whole page */
	OffsetNumber listed[MAX_LISTED_ROWS];
} PiecePage;

/* Some pages to read, or else a part of the search for the leaf's pages. */
typedef struct Piece
{
	int leaf; /* its place in the list of leaves */
	bool is_search;
	SearchPart search;
	int npages;
	PiecePage pages[MAX_PIECE_PAGES];
} Piece;

typedef enum CutOutcome
{
	CUT_PIECE,
	CUT_AWAITS_SEARCH, /* the next piece depends on searches that have not been ended */
	CUT_FINISHED
} CutOutcome;

typedef struct Cutter Cutter;

extern ScanLeaf *scan_leaf_create(Oid table, List *conditions, PlanState *bitmap);

/* These return lists of ScanLeafs, or NIL if only the executor can read the rows. */
extern List *scan_leaves_of_tables(List *tables);
extern List *scan_leaves_of_plan(PlanState *plan);

/* The leaves must be locked. The pieces come in the order of the leaves, and of their pages. */
extern Cutter *cutter_create(List *leaves, int piece_pages);
extern CutOutcome cutter_next(Cutter *cutter, Piece *piece);

/* Call it for each search, in their order. Without the rows that were found, it searches itself. */
extern void cutter_end_search(Cutter *cutter, const Piece *piece, FoundRows *found);

/* The scan's size, in pages' worth of rows. It grows as the cutter comes to each leaf. */
extern int64 cutter_known_pages(const Cutter *cutter);

#endif
