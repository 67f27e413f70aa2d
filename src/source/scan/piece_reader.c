/*
 * piece_reader.c
 *		Reads the rows of a piece, in the same order in any process.
 */
#include "postgres.h"

#include "access/table.h"
#include "access/tableam.h"
#include "executor/executor.h"
#include "miscadmin.h"
#include "storage/bufmgr.h"
#include "utils/memutils.h"
#include "utils/rel.h"

#include "source/scan/piece_reader.h"

struct PieceReader
{
	const ScanTerms *terms;
	MemoryContext context; /* holds what belongs to the open leaf */

	/* The open leaf, if there is a table. */
	int leaf;
	Relation table;
	TableScanDesc range;		  /* for whole pages */
	IndexFetchTableData *fetcher; /* for listed rows */
	TupleTableSlot *slot;
	ExprState *conditions;
	ExprContext *econtext;
	RowCopier *copier;

	/* What is left of the piece. */
	bool is_in_range; /* the range has rows, and those come before "page" */
	const PiecePage *page;
	const PiecePage *end;
	int next_listed;
};

PieceReader *
piece_reader_create(const ScanTerms *terms)
{
	PieceReader *reader = palloc0(sizeof(PieceReader));

	reader->terms = terms;
	reader->context =
		AllocSetContextCreate(CurrentMemoryContext, "windowstream leaf", ALLOCSET_DEFAULT_SIZES);
	return reader;
}

void
piece_reader_end(PieceReader *reader)
{
	if (reader->table == NULL)
		return;
	ExecDropSingleTupleTableSlot(reader->slot);
	table_index_fetch_end(reader->fetcher);
	table_endscan(reader->range);
	table_close(reader->table, NoLock);
	reader->table = NULL;
	MemoryContextReset(reader->context);
}

/* Unlike table_beginscan_tidrange(), it keeps a large table from flooding the shared buffers. */
static TableScanDesc
begin_range_scan(Relation table, Snapshot snapshot)
{
	return table->rd_tableam->scan_begin(table, snapshot, 0, NULL, NULL,
										 SO_TYPE_TIDRANGESCAN | SO_ALLOW_PAGEMODE | SO_ALLOW_STRAT);
}

static void
open_leaf(PieceReader *reader, int number)
{
	const ScanTerms *terms = reader->terms;
	const ScanLeaf *leaf = list_nth(terms->leaves, number);
	MemoryContext caller;

	piece_reader_end(reader);
	caller = MemoryContextSwitchTo(reader->context);
	reader->leaf = number;
	reader->table = table_open(leaf->table, NoLock);
	reader->range = begin_range_scan(reader->table, terms->snapshot);
	reader->fetcher = table_index_fetch_begin(reader->table);
	reader->slot = table_slot_create(reader->table, NULL);
	reader->conditions = ExecInitQual(leaf->conditions, NULL);
	reader->econtext = CreateStandaloneExprContext();
	reader->econtext->ecxt_scantuple = reader->slot;
	reader->copier = row_copier_for_inputs(reader->table, terms->inputs, terms->ninputs);
	MemoryContextSwitchTo(caller);
}

void
piece_reader_begin(PieceReader *reader, const Piece *piece)
{
	if (reader->table == NULL || reader->leaf != piece->leaf)
		open_leaf(reader, piece->leaf);
	reader->is_in_range = false;
	reader->page = piece->pages;
	reader->end = piece->pages + piece->npages;
	reader->next_listed = 0;

	/* The system reads ahead by itself where pages follow each other. */
	for (const PiecePage *page = reader->page + 1;
		 effective_io_concurrency > 0 && page < reader->end; page++)
	{
		if (page->block != page[-1].block + 1)
			(void) PrefetchBuffer(reader->table, MAIN_FORKNUM, page->block);
	}
}

/* Takes the next page, and the whole pages that directly follow it. */
static void
begin_range(PieceReader *reader)
{
	MemoryContext caller = MemoryContextSwitchTo(reader->context);
	BlockNumber block = reader->page->block;
	ItemPointerData first;
	ItemPointerData last;

	ItemPointerSet(&first, block, FirstOffsetNumber);
	while (++reader->page < reader->end && reader->page->nlisted == 0 &&
		   reader->page->block == block + 1)
		block++;
	ItemPointerSet(&last, block, MaxOffsetNumber);
	table_rescan_tidrange(reader->range, &first, &last);
	reader->is_in_range = true;
	MemoryContextSwitchTo(caller);
}

/* Returns whether the snapshot sees a version of the next listed row. */
static bool
fetch_listed(PieceReader *reader)
{
	const PiecePage *page = reader->page;
	ItemPointerData place;
	bool call_again = false;

	CHECK_FOR_INTERRUPTS();
	ItemPointerSet(&place, page->block, page->listed[reader->next_listed]);
	if (++reader->next_listed == page->nlisted)
	{
		reader->page++;
		reader->next_listed = 0;
	}
	return table_index_fetch_tuple(reader->fetcher, &place, reader->terms->snapshot, reader->slot,
								   &call_again, NULL);
}

/* The range's own limits are whole pages, so its rows need no test of their places. */
static inline bool
next_visible_row(PieceReader *reader)
{
	for (;;)
	{
		if (reader->is_in_range &&
			table_scan_getnextslot(reader->range, ForwardScanDirection, reader->slot))
			return true;
		reader->is_in_range = false;
		if (reader->page == reader->end)
			return false;
		if (reader->page->nlisted == 0)
			begin_range(reader);
		else if (fetch_listed(reader))
			return true;
	}
}

static inline bool
next_row(PieceReader *reader)
{
	while (next_visible_row(reader))
	{
		if (reader->conditions == NULL || ExecQualAndReset(reader->conditions, reader->econtext))
			return true;
	}
	return false;
}

bool
piece_reader_read(PieceReader *reader, RowBatch *batch)
{
	while (batch_has_room(batch))
	{
		if (!next_row(reader))
			return false;
		row_copier_add(reader->copier, reader->slot, batch);
	}
	return true;
}

bool
piece_reader_pack(PieceReader *reader, const Piece *piece, Packer *packer, void *room)
{
	piece_reader_begin(reader, piece);
	if (piece->is_search)
		return search_part_to_list(&piece->search, reader->table, reader->terms->snapshot, room,
								   packer_size(packer));
	packer_begin(packer, room);
	while (next_row(reader))
	{
		if (!packer_add(packer, reader->copier, reader->slot))
			return false;
	}
	packer_end(packer);
	return true;
}
