/*
 * pieces.c
 *		Cuts a scan into pieces of a few pages, which any process can read.
 *
 * PostgreSQL's plan still chooses the partitions and indexes, and its bitmap nodes still search
 * those. Only the nodes that would fetch the rows are replaced.
 */
#include "postgres.h"

#include "access/heapam.h"
#include "access/table.h"
#include "access/xact.h"
#include "catalog/pg_proc.h"
#include "executor/executor.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "pgstat.h"
#include "storage/bufmgr.h"
#include "utils/rel.h"

#include "compat.h"
#include "source/scan/pieces.h"

/* So many pages of a bitmap are looked at to judge its size. */
#define MAX_COUNTED_PAGES 30000

struct Cutter
{
	MemoryContext context;
	List *leaves;
	int piece_pages;
	int64 known_pages;

	/* The leaf being cut. */
	int leaf;
	BlockNumber nblocks;
	BlockNumber next_block; /* if it has no bitmap */
	TIDBitmap *bitmap;
	TBMPrivateIterator *iterator;
	int most_listed;
	SearchPart searches[SEARCH_PARTS];
	int searches_to_cut;
	int searches_to_end; /* the bitmap is complete when none is left */
};

/* A serializable transaction needs the predicate locks that the executor's own scans take. */
static bool
can_read_in_pieces(Relation table)
{
	return table->rd_tableam == GetHeapamTableAmRoutine() && !IsolationIsSerializable();
}

ScanLeaf *
scan_leaf_create(Oid table, List *conditions, PlanState *bitmap)
{
	ScanLeaf *leaf = palloc(sizeof(ScanLeaf));

	*leaf = (ScanLeaf){table, conditions, bitmap};
	return leaf;
}

List *
scan_leaves_of_tables(List *tables)
{
	List *leaves = NIL;
	ListCell *cell;

	foreach(cell, tables)
	{
		Relation table = table_open(lfirst_oid(cell), NoLock);
		bool can_read = can_read_in_pieces(table);

		table_close(table, NoLock);
		if (!can_read)
			return NIL;
		leaves = lappend(leaves, scan_leaf_create(lfirst_oid(cell), NIL, NULL));
	}
	return leaves;
}

static bool
is_users_function(Oid function, void *unused)
{
	return function >= FirstGenbkiObjectId;
}

/* Could the expression need more than the row's own columns and built-in functions? */
static bool
needs_session(Node *node, void *unused)
{
	if (node == NULL)
		return false;
	switch (nodeTag(node))
	{
		case T_Var:
			return ((Var *) node)->varattno <= 0;
		case T_List:
		case T_Const:
		case T_RelabelType:
		case T_BoolExpr:
		case T_BooleanTest:
		case T_NullTest:
		case T_CoalesceExpr:
		case T_FuncExpr:
		case T_OpExpr:
		case T_ScalarArrayOpExpr:
			return check_functions_in_node(node, is_users_function, NULL) ||
				   expression_tree_walker(node, needs_session, NULL);
		default:
			return true;
	}
}

/* NULL for a node that is no scan, or that only the executor can run. */
static ScanLeaf *
leaf_of_node(PlanState *node)
{
	List *conditions = node->plan->qual;
	Relation table;

	if (IsA(node, BitmapHeapScanState))
		conditions = list_concat_copy(((BitmapHeapScan *) node->plan)->bitmapqualorig, conditions);
	else if (!IsA(node, SeqScanState))
		return NULL;
	table = ((ScanState *) node)->ss_currentRelation;
	if (!can_read_in_pieces(table) || needs_session((Node *) conditions, NULL) ||
		contain_mutable_functions((Node *) conditions))
		return NULL;
	return scan_leaf_create(RelationGetRelid(table), conditions, outerPlanState(node));
}

List *
scan_leaves_of_plan(PlanState *plan)
{
	bool is_append = IsA(plan, AppendState);
	PlanState **nodes = is_append ? ((AppendState *) plan)->appendplans : &plan;
	int count = is_append ? ((AppendState *) plan)->as_nplans : 1;
	List *leaves = NIL;

	for (int i = 0; i < count; i++)
	{
		ScanLeaf *leaf = leaf_of_node(nodes[i]);

		if (leaf == NULL)
			return NIL;
		leaves = lappend(leaves, leaf);
	}
	return leaves;
}

Cutter *
cutter_create(List *leaves, int piece_pages)
{
	Cutter *cutter = palloc(sizeof(Cutter));

	*cutter = (Cutter){
		.context = CurrentMemoryContext, .leaves = leaves, .piece_pages = piece_pages, .leaf = -1};
	return cutter;
}

static bool
next_bitmap_page(const Cutter *cutter, TBMPrivateIterator *iterator, PiecePage *page)
{
	if (!tbm_next_page(iterator, &page->block, page->listed, MAX_LISTED_ROWS, &page->nlisted))
		return false;
	if (page->nlisted > cutter->most_listed)
		page->nlisted = 0;
	return true;
}

static int64
count_bitmap_pages(const Cutter *cutter)
{
	TBMPrivateIterator *iterator = tbm_begin_private_iterate(cutter->bitmap);
	PiecePage page;
	int64 rows = 0;

	while (rows < (int64) MAX_COUNTED_PAGES * MAX_LISTED_ROWS &&
		   next_bitmap_page(cutter, iterator, &page))
		rows += page.nlisted > 0 ? page.nlisted : MAX_LISTED_ROWS;
	tbm_end_private_iterate(iterator);
	return rows / MAX_LISTED_ROWS;
}

static void
begin_bitmap_pages(Cutter *cutter)
{
	MemoryContext caller = MemoryContextSwitchTo(cutter->context);

	cutter->known_pages += count_bitmap_pages(cutter);
	cutter->iterator = tbm_begin_private_iterate(cutter->bitmap);
	MemoryContextSwitchTo(caller);
}

static void
begin_leaf(Cutter *cutter, const ScanLeaf *leaf)
{
	MemoryContext caller = MemoryContextSwitchTo(cutter->context);
	Relation table = table_open(leaf->table, NoLock);

	cutter->nblocks = RelationGetNumberOfBlocks(table);
	cutter->next_block = 0;
	cutter->most_listed = most_listed_rows(table);
	if (leaf->bitmap == NULL)
	{
		cutter->known_pages += cutter->nblocks;
		pgstat_count_heap_scan(table);
	}
	else if (bitmap_split_search(leaf->bitmap, table, cutter->searches))
	{
		cutter->bitmap = bitmap_create();
		cutter->searches_to_cut = cutter->searches_to_end = SEARCH_PARTS;
	}
	else
	{
		cutter->bitmap = bitmap_build(leaf->bitmap, table);
		begin_bitmap_pages(cutter);
	}
	table_close(table, NoLock);
	MemoryContextSwitchTo(caller);
}

void
cutter_end_search(Cutter *cutter, const Piece *piece, FoundRows *found)
{
	const ScanLeaf *leaf = list_nth(cutter->leaves, piece->leaf);
	Relation table = table_open(leaf->table, NoLock);

	if (found != NULL)
		bitmap_add_found(cutter->bitmap, found);
	else
		search_part_to_bitmap(&piece->search, table, leaf->bitmap->state->es_snapshot,
							  cutter->bitmap);
	table_close(table, NoLock);
	if (--cutter->searches_to_end == 0)
		begin_bitmap_pages(cutter);
}

/* Pages from "nblocks" on were added after the snapshot, or do not exist: BRIN lists those too. */
static bool
next_page(Cutter *cutter, PiecePage *page)
{
	if (cutter->bitmap == NULL)
	{
		if (cutter->next_block == cutter->nblocks)
			return false;
		page->block = cutter->next_block++;
		page->nlisted = 0;
		return true;
	}
	if (next_bitmap_page(cutter, cutter->iterator, page) && page->block < cutter->nblocks)
		return true;
	tbm_end_private_iterate(cutter->iterator);
	tbm_free(cutter->bitmap);
	cutter->bitmap = NULL;
	cutter->next_block = cutter->nblocks;
	return false;
}

CutOutcome
cutter_next(Cutter *cutter, Piece *piece)
{
	for (;;)
	{
		piece->leaf = cutter->leaf;
		piece->npages = 0;
		piece->is_search = cutter->searches_to_cut > 0;
		if (piece->is_search)
		{
			piece->search = cutter->searches[SEARCH_PARTS - cutter->searches_to_cut--];
			return CUT_PIECE;
		}
		if (cutter->searches_to_end > 0)
			return CUT_AWAITS_SEARCH;
		while (piece->npages < cutter->piece_pages &&
			   next_page(cutter, &piece->pages[piece->npages]))
			piece->npages++;
		if (piece->npages > 0)
			return CUT_PIECE;
		if (cutter->leaf + 1 == list_length(cutter->leaves))
			return CUT_FINISHED;
		begin_leaf(cutter, list_nth(cutter->leaves, ++cutter->leaf));
	}
}

/* The planner's estimate lets workers start up while the first index is searched. */
int64
cutter_known_pages(const Cutter *cutter)
{
	const PlanState *bitmap = ((ScanLeaf *) linitial(cutter->leaves))->bitmap;

	if (cutter->leaf < 0 && bitmap != NULL)
		return bitmap_expected_pages(bitmap);
	return cutter->known_pages;
}
