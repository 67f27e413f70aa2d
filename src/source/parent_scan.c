/*
 * parent_scan.c
 *		Reads a view's result table in the order of window_end.
 *
 * Each leaf is read through an index. Partitions are by window_start, and a window that starts
 * later can end sooner, so the leaves are merged. A leaf is opened only once the scan has passed
 * its lower bound, so few are open and locked at a time.
 */
#include "postgres.h"

#include "access/table.h"
#include "access/tableam.h"
#include "catalog/pg_am.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"
#include "utils/snapmgr.h"

#include "compat.h"
#include "sink/leaves.h"
#include "source/parent_scan.h"
#include "source/row_copier.h"
#include "util/locks.h"

typedef struct LeafScan
{
	Relation table;
	Relation index;
	IndexScanDesc rows;
	TupleTableSlot *slot;
	RowCopier *copier;
	EventTime next_end; /* of the row in the slot; TIME_MAX if there is none */
} LeafScan;

struct ParentScan
{
	MemoryContext context;
	Oid parent;
	const ViewQuery *query;
	Snapshot snapshot;
	ScanKeyData bounds[2];
	TimeSpan unopened; /* the starts whose leaves are still to be opened */
	List *open;		   /* of LeafScans */
	LeafScan *current; /* the one with the next row, or NULL */
};

/* Any complete B-tree in ascending order of window_end will do. Invalid if there is none. */
static Oid
find_index(Relation table)
{
	AttrNumber end_column = get_attnum(RelationGetRelid(table), "window_end");
	Oid found = InvalidOid;
	ListCell *cell;

	foreach(cell, RelationGetIndexList(table))
	{
		Relation index = index_open(lfirst_oid(cell), AccessShareLock);

		if (index->rd_rel->relam == BTREE_AM_OID && index->rd_index->indisvalid &&
			index->rd_index->indkey.values[0] == end_column && index->rd_indoption[0] == 0 &&
			RelationGetIndexPredicate(index) == NIL && !OidIsValid(found))
			found = lfirst_oid(cell);
		index_close(index, AccessShareLock);
	}
	return found;
}

bool
parent_is_indexed(Oid parent)
{
	Relation table = table_open(parent, AccessShareLock);
	bool is_indexed = OidIsValid(find_index(table));

	table_close(table, NoLock);
	return is_indexed;
}

static void
fetch_row(LeafScan *leaf)
{
	bool isnull;

	leaf->next_end = TIME_MAX;
	if (index_getnext_slot(leaf->rows, ForwardScanDirection, leaf->slot))
		leaf->next_end = DatumGetTimestamp(
			slot_getattr(leaf->slot, leaf->index->rd_index->indkey.values[0], &isnull));
}

/* A restore builds the index after it has loaded the rows. */
static LeafScan *
open_leaf(ParentScan *scan, Oid table)
{
	LeafScan *leaf = palloc(sizeof(LeafScan));
	Oid index;

	lock_without_waiting(table, AccessShareLock);
	leaf->table = table_open(table, NoLock);
	index = find_index(leaf->table);
	if (!OidIsValid(index))
		ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
				errmsg("parent view \"%s\" has no index on window_end", get_rel_name(scan->parent)),
				errhint("Create one, unless a restore is under way."));
	leaf->index = index_open(index, AccessShareLock);
	leaf->slot = table_slot_create(leaf->table, NULL);
	leaf->copier = row_copier_create(leaf->table, scan->query);
	leaf->rows =
		index_beginscan(leaf->table, leaf->index, scan->snapshot, NULL, lengthof(scan->bounds), 0);
	index_rescan(leaf->rows, scan->bounds, lengthof(scan->bounds), NULL, 0);
	fetch_row(leaf);
	return leaf;
}

static void
close_leaf(LeafScan *leaf)
{
	index_endscan(leaf->rows);
	ExecDropSingleTupleTableSlot(leaf->slot);
	index_close(leaf->index, AccessShareLock);
	table_close(leaf->table, AccessShareLock);
}

EventTime
parent_scan_next_end(const ParentScan *scan)
{
	return scan->current ? scan->current->next_end : TIME_MAX;
}

/* Closes the leaves that have no more rows, and finds the one whose next row ends first. */
static void
choose_among_open(ParentScan *scan)
{
	ListCell *cell;

	scan->current = NULL;
	foreach(cell, scan->open)
	{
		LeafScan *leaf = lfirst(cell);

		if (leaf->next_end < parent_scan_next_end(scan))
			scan->current = leaf;
		else if (leaf->next_end == TIME_MAX)
		{
			close_leaf(leaf);
			scan->open = foreach_delete_current(scan->open, cell);
		}
	}
}

/* A window ends after it starts, so a leaf that begins at the next end has no row before it. */
static void
choose_leaf(ParentScan *scan)
{
	Leaf leaf;

	choose_among_open(scan);
	while (scan->unopened.from < parent_scan_next_end(scan) &&
		   next_leaf(scan->parent, &scan->unopened, &leaf))
	{
		scan->open = lappend(scan->open, open_leaf(scan, leaf.table));
		choose_among_open(scan);
	}
}

ParentScan *
parent_scan_begin(Oid parent, const ViewQuery *query, EventTime first_start, EventTime after,
				  EventTime until)
{
	ParentScan *scan = palloc(sizeof(ParentScan));

	*scan = (ParentScan){.context = CurrentMemoryContext,
						 .parent = parent,
						 .query = query,
						 .snapshot = GetActiveSnapshot(),
						 .unopened = {first_start, until}};

	/* Both types of timestamp compare alike. */
	ScanKeyInit(&scan->bounds[0], 1, BTGreaterStrategyNumber, F_TIMESTAMP_GT,
				TimestampGetDatum(after));
	ScanKeyInit(&scan->bounds[1], 1, BTLessEqualStrategyNumber, F_TIMESTAMP_LE,
				TimestampGetDatum(until));
	lock_without_waiting(parent, AccessShareLock);
	choose_leaf(scan);
	return scan;
}

/* A B-tree scan allocates as it goes, and the caller's memory does not last as long. */
void
parent_scan_take_row(ParentScan *scan, RowBatch *batch)
{
	LeafScan *leaf = scan->current;
	EventTime end = leaf->next_end;
	MemoryContext previous;

	row_copier_add(leaf->copier, leaf->slot, batch);
	previous = MemoryContextSwitchTo(scan->context);
	fetch_row(leaf);
	if (leaf->next_end != end)
		choose_leaf(scan);
	MemoryContextSwitchTo(previous);
}

void
parent_scan_end(ParentScan *scan)
{
	ListCell *cell;

	foreach(cell, scan->open)
		close_leaf(lfirst(cell));
}
