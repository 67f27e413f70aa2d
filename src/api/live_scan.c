/*
 * live_scan.c
 *		Runs the plan node that reads a view's open windows.
 *
 * The node takes conditions from its own filter, computes their values as the reader, and then has
 * the engine read as the owner. The filter still tests every row.
 *
 * In a nested loop or a subquery, each rescan is a "probe" with other values. The planner may have
 * expected far fewer probes than come. So once they have cost as much as computing every window
 * would, the node gives up the conditions whose values vary, reads once more, and serves the later
 * probes from those rows: through a hash index, if it gave up any equalities.
 */
#include "postgres.h"

#include "access/table.h"
#include "catalog/objectaccess.h"
#include "commands/explain.h"
#include "common/hashfn.h"
#include "miscadmin.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "utils/datum.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/rel.h"
#include "utils/ruleutils.h"
#include "utils/snapmgr.h"

#include "api/live_scan.h"
#include "api/unplanned.h"
#include "compat.h"
#include "engine/engine.h"
#include "util/packed_rows.h"

typedef struct Value
{
	ExprState *expression;
	Bitmapset *parameters; /* those of the executor that it reads */
	int16 length;
	bool by_value;
} Value;

/* An equality by which the rows are indexed. */
typedef struct HashedColumn
{
	ColumnComparison comparison;
	FmgrInfo of_column;
	FmgrInfo of_value;
} HashedColumn;

typedef struct LiveScan
{
	CustomScanState base;
	Oid result;
	ArrayType *planned; /* NULL once the other partitions are known to have no rows */
	View *view;
	LiveReader *reader;
	int64 probes;

	Conditions conditions;
	List *expressions; /* of the values */
	Value *values;
	Bitmapset *deferred; /* the values that, in this probe, may start a subquery */
	bool may_raise;		 /* computing a value */
	Bitmapset *varying;	 /* the values that have changed since the first probe */

	bool is_started; /* in this probe */
	PackedRows *rows;
	Bitmapset *rows_depend_on; /* these values */
	bool is_stale;			   /* one of those has changed, or nothing has been read yet */
	List *hashed;			   /* NIL unless the rows are indexed */
} LiveScan;

static void
begin_scan(CustomScanState *node, EState *estate, int flags)
{
	LiveScan *scan = (LiveScan *) node;
	Plan *plan = node->ss.ps.plan;
	List *private = castNode(CustomScan, plan)->custom_private;
	Oid function = linitial_oid(linitial(private));
	AclResult allowed = object_aclcheck(ProcedureRelationId, function, GetUserId(), ACL_EXECUTE);
	ListCell *cell;

	if (allowed != ACLCHECK_OK)
		aclcheck_error(allowed, OBJECT_FUNCTION, get_func_name(function));
	InvokeFunctionExecuteHook(function);
	scan->result = lsecond_oid(linitial(private));
	scan->planned = DatumGetArrayTypeP(lsecond_node(Const, private)->constvalue);
	scan->is_stale = true;
	scan->rows = packed_rows_create(node->ss.ss_ScanTupleSlot,
									columns_of((Node *) list_make2(plan->targetlist, plan->qual)));
	scan->conditions.clauses = conditions_extract(plan->qual, INDEX_VAR, &scan->expressions);
	scan->conditions.values = palloc(sizeof(ParamExecData) * list_length(scan->expressions));
	scan->values = palloc(sizeof(Value) * list_length(scan->expressions));
	foreach(cell, scan->expressions)
	{
		Value *value = &scan->values[foreach_current_index(cell)];

		scan->conditions.values[foreach_current_index(cell)] = (ParamExecData){.isnull = true};
		scan->may_raise |= !IsA(lfirst(cell), Param);
		value->expression = ExecInitExpr(lfirst(cell), &node->ss.ps);
		value->parameters = parameters_of(lfirst(cell));
		get_typlenbyval(exprType(lfirst(cell)), &value->length, &value->by_value);
	}
}

static void
end_scan(CustomScanState *node)
{
	packed_rows_clear(((LiveScan *) node)->rows);
}

static void
restart_scan(CustomScanState *node)
{
	((LiveScan *) node)->is_started = false;
	ExecScanReScan(&node->ss);
}

static void
compute_value(LiveScan *scan, int number)
{
	const Value *value = &scan->values[number];
	ParamExecData *kept = &scan->conditions.values[number];
	bool isnull;
	Datum datum = ExecEvalExpr(value->expression, scan->base.ss.ps.ps_ExprContext, &isnull);
	MemoryContext previous;

	if (!isnull && value->length == -1)
		datum = PointerGetDatum(PG_DETOAST_DATUM(datum));
	if (isnull == kept->isnull &&
		(isnull || datumIsEqual(datum, kept->value, value->by_value, value->length)))
		return;
	previous = MemoryContextSwitchTo(scan->base.ss.ps.state->es_query_cxt);
	if (!kept->isnull && !value->by_value)
		pfree(DatumGetPointer(kept->value));
	kept->value = isnull ? 0 : datumCopy(datum, value->by_value, value->length);
	kept->isnull = isnull;
	if (scan->probes > 1)
		scan->varying = bms_add_member(scan->varying, number);
	MemoryContextSwitchTo(previous);
	if (bms_is_member(number, scan->rows_depend_on))
		scan->is_stale = true;
}

static bool
may_start_subquery(const LiveScan *scan, const Value *value)
{
	const ParamExecData *parameters = scan->base.ss.ps.state->es_param_exec_vals;

	for (int i = -1; (i = bms_next_member(value->parameters, i)) >= 0;)
	{
		if (parameters[i].execPlan != NULL)
			return true;
	}
	return false;
}

static void
compute_or_defer_values(void *arg)
{
	LiveScan *scan = arg;

	scan->deferred = NULL;
	for (int i = 0; i < list_length(scan->expressions); i++)
	{
		if (may_start_subquery(scan, &scan->values[i]))
			scan->deferred = bms_add_member(scan->deferred, i);
		else
			compute_value(scan, i);
	}
}

/* Like the filter, it stops at an arm that decides its AND or OR. Later values do not matter. */
static void
compute_deferred_values(LiveScan *scan, Node *condition)
{
	ListCell *cell;

	check_stack_depth();
	if (!is_andclause(condition) && !is_orclause(condition))
	{
		Bitmapset *values = bms_intersect(parameters_of(condition), scan->deferred);

		for (int i = -1; (i = bms_next_member(values, i)) >= 0;)
			compute_value(scan, i);
		return;
	}
	foreach(cell, ((BoolExpr *) condition)->args)
	{
		compute_deferred_values(scan, lfirst(cell));
		if (IsA(lfirst(cell), Param) &&
			condition_is_false(&scan->conditions, lfirst(cell)) == is_andclause(condition))
			return;
	}
}

/*
 * The filter may never come to a value that raises, as in "$1 = '' OR k = $1::int". So then the
 * node does without the values. A subquery must not start in the subtransaction that finds out.
 */
static void
update_values(LiveScan *scan)
{
	scan->conditions.zone = session_timezone;
	if (!scan->may_raise)
		compute_or_defer_values(scan);
	else if (run_catching(compute_or_defer_values, scan, error_is_no_interruption) != NULL)
	{
		scan->conditions.clauses = scan->expressions = NIL;
		scan->may_raise = false;
		scan->is_stale = true;
		return;
	}
	if (scan->deferred != NULL)
		compute_deferred_values(scan, (Node *) make_ands_explicit(scan->conditions.clauses));
}

/* The equalities with a varying value that can be hashed. */
static List *
hashed_columns(const LiveScan *scan)
{
	List *columns = NIL;
	ListCell *cell;

	foreach(cell, scan->conditions.clauses)
	{
		ColumnComparison comparison;
		HashedColumn *column;
		Oid functions[2];

		if (!comparison_read(lfirst(cell), &comparison) || comparison.is_array ||
			!bms_overlap(parameters_of(lfirst(cell)), scan->varying) ||
			!op_hashjoinable(comparison.opno, comparison.column->vartype) ||
			!get_op_hash_functions(comparison.opno, &functions[0], &functions[1]))
			continue;
		column = palloc(sizeof(HashedColumn));
		column->comparison = comparison;
		fmgr_info(functions[0], &column->of_column);
		fmgr_info(functions[1], &column->of_value);
		columns = lappend(columns, column);
	}
	return columns;
}

/*
 * The hash of a stored row, or for NULL that of the rows which this probe can want. Call it in the
 * node's per-tuple memory, which it resets.
 */
static uint32
hash_row(void *arg, TupleTableSlot *row)
{
	LiveScan *scan = arg;
	uint32 hash = 0;
	ListCell *cell;

	foreach(cell, scan->hashed)
	{
		HashedColumn *column = lfirst(cell);
		const ColumnComparison *comparison = &column->comparison;
		ParamExecData value = scan->conditions.values[castNode(Param, comparison->value)->paramid];

		if (row != NULL)
			value.value = slot_getattr(row, comparison->column->varattno, &value.isnull);
		if (!value.isnull)
			hash = hash_combine(
				hash, DatumGetUInt32(FunctionCall1Coll(row ? &column->of_column : &column->of_value,
													   comparison->collation, value.value)));
	}
	ResetExprContext(scan->base.ss.ps.ps_ExprContext);
	return hash;
}

/* Lookups go on unless an index can replace them, as searching all rows would cost more. */
static bool
should_stop_probing(LiveScan *scan)
{
	return scan->varying != NULL && live_has_paid_for_all(scan->reader) &&
		   (live_counts(scan->reader)->scanned || hashed_columns(scan) != NIL);
}

/* Call it as the owner. */
static void
open_reader(LiveScan *scan)
{
	EState *estate = scan->base.ss.ps.state;
	MemoryContext previous = MemoryContextSwitchTo(estate->es_query_cxt);

	scan->reader = live_open(scan->view, estate->es_snapshot);
	MemoryContextSwitchTo(previous);
}

static void
add_unplanned(LiveScan *scan)
{
	Relation table = table_open(scan->result, AccessShareLock);
	TupleTableSlot *slot =
		MakeTupleTableSlot(CreateTupleDescCopy(RelationGetDescr(table)), &TTSOpsMinimalTuple);
	Tuplestorestate *rows = tuplestore_begin_heap(false, false, work_mem);

	table_close(table, NoLock);
	add_unplanned_rows(scan->view, scan->planned, rows);
	if (tuplestore_tuple_count(rows) == 0)
		scan->planned = NULL;
	while (tuplestore_gettupleslot(rows, true, false, slot))
	{
		slot_getallattrs(slot);
		packed_rows_add(scan->rows, slot->tts_values, slot->tts_isnull);
	}
	tuplestore_end(rows);
}

static void
read_rows(LiveScan *scan)
{
	EState *estate = scan->base.ss.ps.state;
	Conditions conditions = scan->conditions;
	SavedIdentity saved = view_become_owner(scan->view);
	MemoryContext previous;
	bool stops_probing;
	Bitmapset *used;

	PushActiveSnapshot(estate->es_snapshot);
	if (scan->reader == NULL)
		open_reader(scan);
	stops_probing = should_stop_probing(scan);
	if (stops_probing)
		conditions.clauses = conditions_without_values(conditions.clauses, scan->varying);
	packed_rows_clear(scan->rows);
	live_read(scan->reader, &conditions,
			  packed_output(scan->view, live_query(scan->reader), scan->rows));
	if (scan->planned != NULL && view_is_partitioned(scan->view))
		add_unplanned(scan);
	PopActiveSnapshot();
	restore_identity(saved);

	used = parameters_of((Node *) live_usable_conditions(scan->reader, conditions.clauses));
	previous = MemoryContextSwitchTo(estate->es_query_cxt);
	bms_free(scan->rows_depend_on);
	scan->rows_depend_on = bms_copy(used);
	scan->is_stale = false;
	scan->hashed = stops_probing ? hashed_columns(scan) : NIL;
	MemoryContextSwitchTo(previous);
	if (scan->hashed != NIL)
		packed_rows_index(scan->rows, hash_row, scan);
}

static void
start_probe(LiveScan *scan)
{
	MemoryContext previous = MemoryContextSwitchTo(scan->base.ss.ps.state->es_query_cxt);

	if (scan->probes++ == 0)
	{
		scan->view = view_require(scan->result);
		check_may_read_open_windows(scan->view, true);
	}
	MemoryContextSwitchTo(scan->base.ss.ps.ps_ExprContext->ecxt_per_tuple_memory);
	update_values(scan);
	if (scan->is_stale)
		read_rows(scan);
	if (scan->hashed != NIL)
		packed_rows_search(scan->rows, hash_row(scan, NULL));
	else
		packed_rows_rewind(scan->rows);
	scan->is_started = true;
	MemoryContextSwitchTo(previous);
}

static TupleTableSlot *
next_row(ScanState *node)
{
	LiveScan *scan = (LiveScan *) node;

	if (!scan->is_started)
		start_probe(scan);
	(void) packed_rows_next(scan->rows, ScanDirectionIsForward(node->ps.state->es_direction));
	return node->ss_ScanTupleSlot;
}

/* In EvalPlanQual, a node without a relation is asked for its rows through this. */
static bool
recheck_row(ScanState *node, TupleTableSlot *slot)
{
	return !TTS_EMPTY(next_row(node));
}

static TupleTableSlot *
run_scan(CustomScanState *node)
{
	return ExecScan(&node->ss, next_row, recheck_row);
}

/* Only the view's query tells which conditions are used. A dormant view has none to load. */
static List *
used_conditions(LiveScan *scan)
{
	if (scan->reader == NULL && scan->conditions.clauses != NIL &&
		(scan->view = view_find(scan->result, NULL)) != NULL)
	{
		SavedIdentity saved = view_become_owner(scan->view);

		open_reader(scan);
		restore_identity(saved);
	}
	return scan->reader ? live_usable_conditions(scan->reader, scan->conditions.clauses) : NIL;
}

static void
explain_scan(CustomScanState *node, List *ancestors, ExplainState *explain)
{
	LiveScan *scan = (LiveScan *) node;
	List *used = conditions_with_values(used_conditions(scan), scan->expressions);
	const LiveCounts *counts = scan->reader ? live_counts(scan->reader) : &(LiveCounts){0};
	List *names = set_deparse_context_plan(explain->deparse_cxt, node->ss.ps.plan, ancestors);

	ExplainPropertyText("View", get_rel_name(scan->result), explain);
	if (used != NIL)
		ExplainPropertyText(
			"Window Cond",
			deparse_expression((Node *) make_ands_explicit(used), names, explain->verbose, false),
			explain);
	if (!explain->analyze)
		return;
	ExplainPropertyInteger("Keys Read", NULL, counts->keys, explain);
	ExplainPropertyInteger("Windows Computed", NULL, counts->windows, explain);
	if (explain->buffers)
		ExplainPropertyInteger("Checkpoint Records Read", NULL, counts->saved_records, explain);
}

static Node *
create_scan(CustomScan *plan)
{
	static const CustomExecMethods methods = {.CustomName = "Open Windows",
											  .BeginCustomScan = begin_scan,
											  .ExecCustomScan = run_scan,
											  .EndCustomScan = end_scan,
											  .ReScanCustomScan = restart_scan,
											  .ExplainCustomScan = explain_scan};
	LiveScan *scan = palloc0(sizeof(LiveScan));

	NodeSetTag(scan, T_CustomScanState);
	scan->base.methods = &methods;
	return (Node *) scan;
}

const CustomScanMethods live_scan_methods = {"Open Windows", create_scan};
