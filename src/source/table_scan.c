/*
 * table_scan.c
 *		Reading a view's stream inputs straight from a table.
 */
#include "postgres.h"

#include "access/table.h"
#include "access/tableam.h"
#include "catalog/pg_inherits.h"
#include "miscadmin.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"
#include "utils/snapmgr.h"

#include "compat.h"
#include "source/row_copier.h"
#include "source/table_scan.h"
#include "util/locks.h"

struct TableScan
{
	MemoryContext context;
	const ViewQuery *query;
	Snapshot snapshot;
	List *tables; /* the OIDs of those not yet begun */

	/* The table being read, if any. */
	Relation table;
	TableScanDesc rows;
	TupleTableSlot *slot;
	RowCopier *copier;
};

/* Locks a table and what is below it, and appends those that hold rows. */
static List *
lock_leaves(Oid table, List *leaves)
{
	ListCell *cell;
	char kind;

	check_stack_depth();
	lock_without_waiting(table, AccessShareLock);
	kind = get_rel_relkind(table);
	if (kind == RELKIND_FOREIGN_TABLE)
		ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				errmsg("cannot backfill from foreign table \"%s\"", get_rel_name(table)),
				errhint("Detach that partition, or create the view with backfill => false."));

	/* A partition that was dropped before it was locked has no kind. */
	if (kind != RELKIND_PARTITIONED_TABLE)
		return kind == '\0' ? leaves : lappend_oid(leaves, table);
	foreach(cell, find_inheritance_children(table, NoLock))
		leaves = lock_leaves(lfirst_oid(cell), leaves);
	return leaves;
}

List *
table_lock_leaves(Oid table)
{
	return lock_leaves(table, NIL);
}

TableScan *
table_scan_begin(Oid table, const ViewQuery *query, Snapshot snapshot)
{
	TableScan *scan = palloc0(sizeof(TableScan));

	scan->context = CurrentMemoryContext;
	scan->query = query;
	scan->tables = lock_leaves(table, NIL);
	scan->snapshot = RegisterSnapshot(snapshot);
	return scan;
}

static void
close_table(TableScan *scan)
{
	if (scan->table == NULL)
		return;
	ExecDropSingleTupleTableSlot(scan->slot);
	table_endscan(scan->rows);
	table_close(scan->table, NoLock);
	scan->table = NULL;
}

static bool
open_next_table(TableScan *scan)
{
	MemoryContext caller;

	if (scan->tables == NIL)
		return false;
	caller = MemoryContextSwitchTo(scan->context);
	scan->table = table_open(linitial_oid(scan->tables), NoLock);
	scan->tables = list_delete_first(scan->tables);

	/* From the first block, since that order is the nearest to the order of arrival. */
	scan->rows = table_beginscan_strat(scan->table, scan->snapshot, 0, NULL, true, false);
	scan->slot = table_slot_create(scan->table, NULL);
	scan->copier = row_copier_create(scan->table, scan->query);
	MemoryContextSwitchTo(caller);
	return true;
}

/* An access method may allocate what it keeps between rows. */
static bool
fetch_row(TableScan *scan)
{
	MemoryContext caller = MemoryContextSwitchTo(scan->context);
	bool found = table_scan_getnextslot(scan->rows, ForwardScanDirection, scan->slot);

	MemoryContextSwitchTo(caller);
	return found;
}

bool
table_scan_read(TableScan *scan, RowBatch *batch)
{
	while (batch_has_room(batch))
	{
		if (scan->table == NULL && !open_next_table(scan))
			return false;
		if (fetch_row(scan))
			row_copier_add(scan->copier, scan->slot, batch);
		else
			close_table(scan);
	}
	return true;
}

void
table_scan_end(TableScan *scan)
{
	close_table(scan);
	UnregisterSnapshot(scan->snapshot);
}
