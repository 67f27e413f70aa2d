/*
 * unplanned.c
 *		Gives a live view the rows of partitions that its plan does not know.
 *
 * Attaching a partition does not wait for readers. So a statement can run with a plan from before
 * the attachment, and a snapshot from after it. A window that has fired into that partition is then
 * neither in the tables that the plan reads, nor open. To count it all the same, the plan tells
 * open_windows() which partitions it knows, and that function also returns the rows of the others.
 * For this one statement they show as not final.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "access/table.h"
#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "partitioning/partdesc.h"
#include "utils/snapmgr.h"

#include "api/unplanned.h"
#include "catalog/progress.h"
#include "query/statement.h"
#include "sink/leaves.h"
#include "util/sql.h"

/* The planner's directory gives one answer for a table throughout the planning. */
Const *
planned_partitions(PlannerInfo *root, Oid table)
{
	ArrayBuildState *oids = initArrayResult(OIDOID, CurrentMemoryContext, false);

	if (root != NULL && result_is_partitioned(table))
	{
		Relation relation = table_open(table, AccessShareLock);
		PartitionDesc partitions;

		if (root->glob->partition_directory == NULL)
			root->glob->partition_directory = CreatePartitionDirectory(root->planner_cxt, true);
		partitions = PartitionDirectoryLookup(root->glob->partition_directory, relation);
		for (int i = 0; i < partitions->nparts; i++)
			(void) accumArrayResult(oids, ObjectIdGetDatum(partitions->oids[i]), false, OIDOID,
									CurrentMemoryContext);
		table_close(relation, NoLock);
	}
	return makeConst(OIDARRAYOID, -1, InvalidOid, -1, makeArrayResult(oids, CurrentMemoryContext),
					 false, false);
}

static void
take_row(void *rows, Datum *values, bool *nulls)
{
	HeapTupleHeader row = DatumGetHeapTupleHeader(values[0]);

	tuplestore_puttuple(
		rows, &(HeapTupleData){.t_len = HeapTupleHeaderGetDatumLength(row), .t_data = row});
}

/* As in the live view, an early result is hidden while its window is open. */
static void
add_rows_of(const View *view, Leaf leaf, Tuplestorestate *rows)
{
	Oid type = result_has_time_zone(view->result) ? TIMESTAMPTZOID : TIMESTAMPOID;
	EventTime closed_until = progress_require(view->id, GetActiveSnapshot())->counters.closed_until;

	statement_fetch(
		psprintf(
			"SELECT r.*::%1$s FROM %1$s r WHERE %2$s AND (NOT is_partial OR window_end <= %3$s)",
			qualified_name(view->result), starts_condition(leaf.starts, type),
			time_literal(type, closed_until)),
		NULL, take_row, rows);
}

/* The plan's partitions are in the order of their bounds, so the search seldom takes a step. */
static bool
is_planned(ArrayType *planned, Oid partition, int *guess)
{
	const Oid *oids = (const Oid *) ARR_DATA_PTR(planned);
	int count = ArrayGetNItems(ARR_NDIM(planned), ARR_DIMS(planned));

	for (int i = 0; i < count; i++)
	{
		if (oids[(*guess)++ % count] == partition)
			return true;
	}
	return false;
}

void
add_unplanned_rows(const View *view, ArrayType *planned, Tuplestorestate *rows)
{
	TimeSpan rest = ALL_TIME;
	int guess = 0;
	Leaf leaf;

	if (!view_is_partitioned(view))
		return;
	leaves_catch_up(view->result, GetActiveSnapshot());
	while (next_leaf(view->result, &rest, &leaf))
	{
		if (!is_planned(planned, leaf.table, &guess))
			add_rows_of(view, leaf, rows);
	}
}
