/*
 * bitmaps.c
 *		Searches a leaf's indexes for the rows to read.
 *
 * No page can be read until this is done, since pages are read in order. So a long search for a
 * span of time is split into parts, which workers share.
 *
 * A B-tree's own bitmap scan looks up each row's page in a hash table, which takes most of its time
 * where many rows lie close together. So here the rows are first gathered by page.
 */
#include "postgres.h"

#include "access/genam.h"
#include "catalog/pg_am.h"
#include "catalog/pg_type.h"
#include "executor/executor.h"
#include "miscadmin.h"
#include "optimizer/paths.h"
#include "utils/rel.h"
#include "utils/timestamp.h"

#include "compat.h"
#include "source/scan/bitmaps.h"

#define GATHERED_PAGES 1024

static const StrategyNumber span_strategies[] = {BTGreaterEqualStrategyNumber,
												 BTLessStrategyNumber};

/* An invalid offset stands for the whole page. */
struct FoundRows
{
	int count;
	ItemPointerData rows[FLEXIBLE_ARRAY_MEMBER];
};

typedef struct Search
{
	int most_listed;
	TIDBitmap *bitmap; /* takes the rows, or else "found" does */
	FoundRows *found;
	int capacity;
	bool overflowed;
} Search;

/* The rows found for recent pages, by the low bits of their numbers. */
typedef struct Gathering
{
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

/* Adds rows that are listed one by one, or a whole page. */
static void
add_to_bitmap(TIDBitmap *bitmap, ItemPointer rows, int count)
{
	if (ItemPointerIsValid(rows))
		tbm_add_tuples(bitmap, rows, count, true);
	else
		tbm_add_page(bitmap, ItemPointerGetBlockNumberNoCheck(rows));
}

static void
flush_page(Search *search, Gathering *gathering, uint32 place)
{
	ItemPointer rows = gathering->rows[place];
	int count = gathering->counts[place];

	if (count == 0)
		return;
	gathering->counts[place] = 0;
	if (count > search->most_listed)
	{
		ItemPointerSetOffsetNumber(rows, InvalidOffsetNumber);
		count = 1;
	}
	if (search->found == NULL)
		add_to_bitmap(search->bitmap, rows, count);
	else if (search->found->count + count > search->capacity)
		search->overflowed = true;
	else
	{
		memcpy(search->found->rows + search->found->count, rows, sizeof(ItemPointerData) * count);
		search->found->count += count;
	}
}

static void
search_btree(Search *search, Relation table, Relation index, Snapshot snapshot, ScanKey keys,
			 int nkeys)
{
	Gathering *gathering = palloc(sizeof(Gathering));
	IndexScanDesc scan = index_beginscan(table, index, snapshot, NULL, nkeys, 0);
	ItemPointer row;

	memset(gathering, 0, offsetof(Gathering, rows));
	index_rescan(scan, keys, nkeys, NULL, 0);
	while (!search->overflowed && (row = index_getnext_tid(scan, ForwardScanDirection)) != NULL)
	{
		BlockNumber block = ItemPointerGetBlockNumber(row);
		uint32 place = block % GATHERED_PAGES;

		if (gathering->blocks[place] != block)
		{
			CHECK_FOR_INTERRUPTS();
			flush_page(search, gathering, place);
			gathering->blocks[place] = block;
		}
		if (gathering->counts[place] < MAX_LISTED_ROWS)
			gathering->rows[place][gathering->counts[place]] = *row;
		gathering->counts[place]++;
	}
	index_endscan(scan);
	for (uint32 place = 0; place < GATHERED_PAGES; place++)
		flush_page(search, gathering, place);
	pfree(gathering);
}

/* NULL for any other node. Its scan keys are ready for use if it has none to compute. */
static const BitmapIndexScanState *
as_plain_btree_search(PlanState *node)
{
	const BitmapIndexScanState *search = (BitmapIndexScanState *) node;
	bool is_plain = IsA(node, BitmapIndexScanState) &&
					search->biss_RelationDesc->rd_rel->relam == BTREE_AM_OID &&
					search->biss_NumRuntimeKeys == 0 && search->biss_NumArrayKeys == 0;

	return is_plain ? search : NULL;
}

TIDBitmap *
bitmap_create(void)
{
	return tbm_create(work_mem * (Size) 1024, NULL);
}

TIDBitmap *
bitmap_build(PlanState *node, Relation table)
{
	const BitmapIndexScanState *btree = as_plain_btree_search(node);
	Search search = {most_listed_rows(table)};

	if (btree == NULL)
		return (TIDBitmap *) MultiExecProcNode(node);
	search.bitmap = bitmap_create();
	search_btree(&search, table, btree->biss_RelationDesc, node->state->es_snapshot,
				 btree->biss_ScanKeys, btree->biss_NumScanKeys);
	return search.bitmap;
}

/* The planner's estimate of the node's rows, in full pages. */
int64
bitmap_expected_pages(const PlanState *node)
{
	return (int64) (node->plan->plan_rows / MaxHeapTuplesPerPage);
}

/* Returns whether the search is for "first column >= from AND first column < until" alone. */
static bool
read_span(const BitmapIndexScanState *btree, SearchPart *span)
{
	if (btree == NULL || btree->biss_NumScanKeys != lengthof(span_strategies))
		return false;
	span->index = RelationGetRelid(btree->biss_RelationDesc);
	span->type = btree->biss_ScanKeys[0].sk_subtype;
	for (int i = 0; i < (int) lengthof(span_strategies); i++)
	{
		const ScanKeyData *key = &btree->biss_ScanKeys[i];

		if (key->sk_flags != 0 || key->sk_attno != 1 || key->sk_strategy != span_strategies[i] ||
			key->sk_subtype != span->type || key->sk_func.fn_oid >= FirstGenbkiObjectId)
			return false;
		span->functions[i] = key->sk_func.fn_oid;
		span->bounds[i] = DatumGetTimestamp(key->sk_argument);
	}

	/* The order of times of one type is that of their numbers. */
	return (span->type == TIMESTAMPTZOID || span->type == TIMESTAMPOID) &&
		   btree->biss_RelationDesc->rd_opfamily[0] < FirstGenbkiObjectId &&
		   btree->biss_RelationDesc->rd_opcintype[0] == span->type &&
		   IS_VALID_TIMESTAMP(span->bounds[0]) && IS_VALID_TIMESTAMP(span->bounds[1]) &&
		   span->bounds[0] < span->bounds[1];
}

bool
bitmap_split_search(PlanState *node, Relation table, SearchPart *parts)
{
	SearchPart span = {.most_listed = most_listed_rows(table)};
	int64 length;

	if (bitmap_expected_pages(node) < min_parallel_table_scan_size ||
		!read_span(as_plain_btree_search(node), &span))
		return false;
	length = span.bounds[1] / SEARCH_PARTS - span.bounds[0] / SEARCH_PARTS;
	for (int i = 0; i < SEARCH_PARTS; i++)
	{
		parts[i] = span;
		if (i + 1 < SEARCH_PARTS)
			span.bounds[0] = parts[i].bounds[1] = Min(span.bounds[0] + length, span.bounds[1]);
	}
	return true;
}

static void
search_part(Search *search, const SearchPart *part, Relation table, Snapshot snapshot)
{
	Relation index = index_open(part->index, NoLock);
	ScanKeyData keys[lengthof(span_strategies)];

	for (int i = 0; i < (int) lengthof(keys); i++)
		ScanKeyEntryInitialize(&keys[i], 0, 1, span_strategies[i], part->type, InvalidOid,
							   part->functions[i], TimestampGetDatum(part->bounds[i]));
	search->most_listed = part->most_listed;
	search_btree(search, table, index, snapshot, keys, lengthof(keys));
	index_close(index, NoLock);
}

void
search_part_to_bitmap(const SearchPart *part, Relation table, Snapshot snapshot, TIDBitmap *bitmap)
{
	search_part(&(Search){.bitmap = bitmap}, part, table, snapshot);
}

bool
search_part_to_list(const SearchPart *part, Relation table, Snapshot snapshot, FoundRows *found,
					Size size)
{
	Search search = {.found = found,
					 .capacity =
						 (int) ((size - offsetof(FoundRows, rows)) / sizeof(ItemPointerData))};

	found->count = 0;
	search_part(&search, part, table, snapshot);
	return !search.overflowed;
}

void
bitmap_add_found(TIDBitmap *bitmap, FoundRows *found)
{
	for (int i = 0; i < found->count; i++)
		add_to_bitmap(bitmap, &found->rows[i], 1);
}
