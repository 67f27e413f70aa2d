/*
 * bitmaps.c
 *		Searches a leaf's indexes for the rows to read.
 *
 * Parallel workers have nothing to do until this is done. A B-tree's own bitmap scan looks up each
 * row's page in a hash table, which takes most of its time where a large span of rows lies close
 * together. So for such a scan the rows are first gathered by page.
 */
#include "postgres.h"

#include "access/genam.h"
#include "catalog/pg_am.h"
#include "executor/executor.h"
#include "miscadmin.h"
#include "utils/rel.h"

#include "compat.h"
#include "source/scan/bitmaps.h"

#define GATHERED_PAGES 1024

/* The rows found for recent pages, by the low bits of their numbers. */
typedef struct Gathering
{
	TIDBitmap *bitmap;
	int most_listed;
	BlockNumber blocks[GATHERED_PAGES];
	uint16 counts[GATHERED_PAGES];
	ItemPointerData rows[GATHERED_PAGES][MAX_LISTED_ROWS];
} Gathering;

int
most_listed_rows(Relation table)
{
	const FormData_pg_class *sizes = table->rd_rel;

	if (sizes->reltuples <= 0 || sizes->relpages <= 0)
		return MAX_LISTED_ROWS;
	return (int) Min(sizes->reltuples / (double) sizes->relpages / 2 + 1, MAX_LISTED_ROWS);
}

static void
flush_page(Gathering *gathering, uint32 place)
{
	if (gathering->counts[place] > gathering->most_listed)
		tbm_add_page(gathering->bitmap, gathering->blocks[place]);
	else if (gathering->counts[place] > 0)
		tbm_add_tuples(gathering->bitmap, gathering->rows[place], gathering->counts[place], true);
	gathering->counts[place] = 0;
}

static inline void
gather_row(Gathering *gathering, const ItemPointerData *row)
{
	BlockNumber block = ItemPointerGetBlockNumber(row);
	uint32 place = block % GATHERED_PAGES;

	if (gathering->blocks[place] != block)
	{
		CHECK_FOR_INTERRUPTS();
		flush_page(gathering, place);
		gathering->blocks[place] = block;
	}
	if (gathering->counts[place] < MAX_LISTED_ROWS)
		gathering->rows[place][gathering->counts[place]] = *row;
	gathering->counts[place]++;
}

static TIDBitmap *
search_btree(const BitmapIndexScanState *node, Relation table)
{
	Gathering *gathering = palloc(sizeof(Gathering));
	TIDBitmap *bitmap = tbm_create(work_mem * (Size) 1024, NULL);
	IndexScanDesc scan =
		index_beginscan(table, node->biss_RelationDesc, node->ss.ps.state->es_snapshot, NULL,
						node->biss_NumScanKeys, 0);
	ItemPointer row;

	memset(gathering, 0, offsetof(Gathering, rows));
	gathering->bitmap = bitmap;
	gathering->most_listed = most_listed_rows(table);
	index_rescan(scan, node->biss_ScanKeys, node->biss_NumScanKeys, NULL, 0);
	while ((row = index_getnext_tid(scan, ForwardScanDirection)) != NULL)
		gather_row(gathering, row);
	index_endscan(scan);
	for (uint32 place = 0; place < GATHERED_PAGES; place++)
		flush_page(gathering, place);
	pfree(gathering);
	return bitmap;
}

/* The node's scan keys are ready for use if it has none to compute when it runs. */
static bool
is_plain_btree_search(PlanState *node)
{
	const BitmapIndexScanState *search = (BitmapIndexScanState *) node;

	return IsA(node, BitmapIndexScanState) &&
		   search->biss_RelationDesc->rd_rel->relam == BTREE_AM_OID &&
		   search->biss_NumRuntimeKeys == 0 && search->biss_NumArrayKeys == 0;
}

TIDBitmap *
bitmap_build(PlanState *node, Relation table)
{
	if (is_plain_btree_search(node))
		return search_btree((BitmapIndexScanState *) node, table);
	return (TIDBitmap *) MultiExecProcNode(node);
}
