/*
 * table_scan.c
 *		Reading a view's stream inputs straight from a table.
 */
#include "postgres.h"

#include "access/table.h"
#include "access/tableam.h"
#include "catalog/pg_inherits.h"
#include "miscadmin.h"
#include "rewrite/rewriteHandler.h"
#include "storage/lmgr.h"
#include "utils/datum.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"
#include "utils/snapmgr.h"

#include "compat.h"
#include "source/table_scan.h"

typedef struct CopiedColumn
{
	int index; /* in the table's rows */
	int16 length;
	bool by_value;
	ExprState *generated; /* a virtual column is computed when read */
} CopiedColumn;

struct RowCopier
{
	int ncolumns;
	int nattributes; /* as far as rows must be taken apart */
	ExprContext *expressions;
	CopiedColumn columns[FLEXIBLE_ARRAY_MEMBER];
};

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

RowCopier *
row_copier_create(Relation table, const ViewQuery *query)
{
	RowCopier *copier =
		palloc0(offsetof(RowCopier, columns) + sizeof(CopiedColumn) * query->nstream_inputs);

	copier->ncolumns = query->nstream_inputs;
	for (int i = 0; i < copier->ncolumns; i++)
	{
		const InputColumn *input = &query->inputs[i];
		AttrNumber number = get_attnum(RelationGetRelid(table), input->name);
		Form_pg_attribute attribute = number > 0 ? TupleDescAttr(table->rd_att, number - 1) : NULL;

		if (attribute == NULL || attribute->atttypid != input->type)
			ereport(ERROR, errcode(ERRCODE_UNDEFINED_COLUMN),
					errmsg("column \"%s\" of table \"%s\" has changed", input->name,
						   RelationGetRelationName(table)));
		copier->columns[i] = (CopiedColumn){number - 1, attribute->attlen, attribute->attbyval};
		copier->nattributes = Max(copier->nattributes, number);
		if (attribute->attgenerated != ATTRIBUTE_GENERATED_VIRTUAL)
			continue;
		copier->columns[i].generated =
			ExecInitExpr(expression_planner((Expr *) build_column_default(table, number)), NULL);
		if (copier->expressions == NULL)
			copier->expressions = CreateStandaloneExprContext();
	}
	return copier;
}

static Datum
copy_reference(Datum value, int16 length, RowBatch *batch)
{
	struct varlena *pointer = (struct varlena *) DatumGetPointer(value);

	if (length == -1 && (VARATT_IS_EXTERNAL(pointer) || VARATT_IS_COMPRESSED(pointer)))
		value = PointerGetDatum(pg_detoast_datum(pointer));
	else
		value = datumCopy(value, false, length);
	batch->bytes += datumGetSize(value, false, length) + 2 * sizeof(Datum);
	return value;
}

void
row_copier_add(RowCopier *copier, TupleTableSlot *slot, RowBatch *batch)
{
	slot_getsomeattrs(slot, copier->nattributes);
	for (int i = 0; i < copier->ncolumns; i++)
	{
		const CopiedColumn *column = &copier->columns[i];
		Datum value = slot->tts_values[column->index];
		bool isnull = slot->tts_isnull[column->index];

		if (unlikely(column->generated != NULL))
		{
			copier->expressions->ecxt_scantuple = slot;
			value = ExecEvalExpr(column->generated, copier->expressions, &isnull);
		}
		if (isnull)
			value = (Datum) 0;
		else if (!column->by_value)
			value = copy_reference(value, column->length, batch);
		column_set(&batch->columns[i], batch->nrows, value, isnull);
	}
	batch->nrows++;
}

void
lock_without_waiting(Oid relation, LOCKMODE mode)
{
	if (!ConditionalLockRelationOid(relation, mode))
		ereport(ERROR, errcode(ERRCODE_LOCK_NOT_AVAILABLE),
				errmsg("could not obtain lock on relation \"%s\"", get_rel_name(relation)));
}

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

TableScan *
table_scan_begin(Oid table, const ViewQuery *query, Snapshot snapshot)
{
	TableScan *scan = palloc0(sizeof(TableScan));

	scan->context = CurrentMemoryContext;
	scan->query = query;
	scan->tables = lock_leaves(table, NIL);
	scan->snapshot = RegisterSnapshot(snapshot ? snapshot : GetLatestSnapshot());
	return scan;
}

Snapshot
table_scan_snapshot(const TableScan *scan)
{
	return scan->snapshot;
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
