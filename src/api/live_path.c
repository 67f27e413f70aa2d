/*
 * live_path.c
 *		Offers the planner the scan of live_scan.c in place of a live view's call of open_windows().
 *
 * As for an index, there is a path for each set of other relations that can supply values. The
 * costs only guess which conditions the scan can use: it decides that when it runs, by the view's
 * query of that time.
 */
#include "postgres.h"

#include "access/genam.h"
#include "access/table.h"
#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/cost.h"
#include "optimizer/optimizer.h"
#include "optimizer/pathnode.h"
#include "optimizer/paths.h"
#include "optimizer/restrictinfo.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"
#include "utils/selfuncs.h"
#include "utils/snapmgr.h"

#include "api/live_scan.h"
#include "catalog/progress.h"
#include "catalog/tables.h"
#include "query/conditions.h"
#include "shmem/shared_view.h"

/* A plan may be kept while a new view fills, so none counts as smaller than this. */
#define LEAST_WINDOWS 1000

/* In units of cpu_tuple_cost. */
#define COST_OF_READ 400
#define COST_OF_KEY 0.5
#define COST_OF_WINDOW 4

#define MAX_PARAMETERIZATIONS 16

/* What the costs need to know of a view. */
typedef struct Outline
{
	Bitmapset *keys;
	Bitmapset *early; /* the keys, and the columns of times, which mostly follow from the window */
	Cost of_all;	  /* to compute every open window */
} Outline;

static set_rel_pathlist_hook_type next_pathlist_hook;

/* Only voucher.c can give the function a second argument. */
static bool
is_live_call(const Node *node)
{
	return node != NULL && IsA(node, FuncExpr) && list_length(((FuncExpr *) node)->args) == 2 &&
		   is_extension_function(((FuncExpr *) node)->funcid, "open_windows");
}

static Oid
result_of(const FuncExpr *call)
{
	return get_typ_typrelid(call->funcresulttype);
}

SupportRequestRows *
live_estimate_rows(SupportRequestRows *request)
{
	const View *view = is_live_call(request->node) && ActiveSnapshotSet()
						   ? view_find(result_of((FuncExpr *) request->node), GetActiveSnapshot())
						   : NULL;
	const Progress *progress = view ? progress_read(view->id, GetActiveSnapshot()) : NULL;

	if (progress == NULL)
		return NULL;
	request->rows = (double) Max(progress->counters.open_windows, LEAST_WINDOWS);
	return request;
}

/* The result's first unique index has its keys, beside columns of the window. */
static Bitmapset *
identity_of(Relation table)
{
	Bitmapset *columns = NULL;
	ListCell *cell;

	foreach(cell, RelationGetIndexList(table))
	{
		Relation index = index_open(lfirst_oid(cell), AccessShareLock);

		for (int i = 0; index->rd_index->indisunique && i < index->rd_index->indnkeyatts; i++)
			columns = bms_add_member(columns, index->rd_index->indkey.values[i]);
		index_close(index, AccessShareLock);
		if (columns != NULL)
			break;
	}
	return columns;
}

static Outline
outline_of(const RelOptInfo *rel, Relation table)
{
	Outline outline = {.early = identity_of(table)};
	ViewStatus status;

	for (int column = 1; column <= RelationGetNumberOfAttributes(table); column++)
	{
		Form_pg_attribute attribute = TupleDescAttr(RelationGetDescr(table), column - 1);
		const char *name = NameStr(attribute->attname);

		if (bms_is_member(column, outline.early) && strcmp(name, "window_start") != 0 &&
			strcmp(name, "window_end") != 0 && strcmp(name, "window_number") != 0)
			outline.keys = bms_add_member(outline.keys, column);
		if (attribute->atttypid == TIMESTAMPTZOID || attribute->atttypid == TIMESTAMPOID ||
			attribute->atttypid == DATEOID)
			outline.early = bms_add_member(outline.early, column);
	}
	(void) shared_view_copy_status(RelationGetRelid(table), &status);
	outline.of_all = rel->tuples * COST_OF_WINDOW * cpu_tuple_cost +
					 (double) status.state_bytes / BLCKSZ * seq_page_cost;
	return outline;
}

static List *
conditions_of(const RelOptInfo *rel, RestrictInfo *clause, const Bitmapset *columns)
{
	List *values = NIL;

	return conditions_on_columns(
		conditions_extract(list_make1(clause->clause), (int) rel->relid, &values), columns);
}

static void
cost_path(PlannerInfo *root, Path *path, const Outline *outline)
{
	RelOptInfo *rel = path->parent;
	List *clauses = list_concat_copy(rel->baserestrictinfo,
									 path->param_info ? path->param_info->ppi_clauses : NIL);
	List *narrowing = NIL;
	List *conditions = NIL;
	QualCost filter;
	double share;
	ListCell *cell;

	foreach(cell, clauses)
	{
		List *usable = conditions_of(rel, lfirst(cell), outline->early);

		if (usable != NIL)
			narrowing = lappend(narrowing, lfirst(cell));
		conditions = list_concat(conditions, usable);
	}
	share = clauselist_selectivity(root, narrowing, (int) rel->relid, JOIN_INNER, NULL);
	cost_qual_eval(&filter, clauses, root);
	path->rows = path->param_info ? path->param_info->ppi_rows : rel->rows;
	path->startup_cost = COST_OF_READ * cpu_tuple_cost + filter.startup;
	if (outline->keys != NULL && bms_is_subset(outline->keys, conditions_fixed_columns(conditions)))
	{
		/* Without statistics, the planner takes any column to have the same few values. */
		share = Min(share, share * DEFAULT_NUM_DISTINCT / rel->tuples);
		path->rows = Min(path->rows, clamp_row_est(rel->tuples * share));
	}
	else
		path->startup_cost += rel->tuples * COST_OF_KEY * cpu_tuple_cost;
	path->startup_cost += outline->of_all * share;
	path->total_cost =
		path->startup_cost + rel->tuples * share * (cpu_tuple_cost + filter.per_tuple);
}

static List *
result_columns(const RelOptInfo *rel, Oid result)
{
	Relation table = table_open(result, AccessShareLock);
	List *columns = NIL;

	for (AttrNumber column = 1; column <= rel->max_attr; column++)
	{
		Form_pg_attribute attribute = TupleDescAttr(RelationGetDescr(table), column - 1);
		Expr *value = attribute->attisdropped
						  ? (Expr *) makeNullConst(INT4OID, -1, InvalidOid)
						  : (Expr *) makeVar((int) rel->relid, column, attribute->atttypid,
											 attribute->atttypmod, attribute->attcollation, 0);

		columns = lappend(columns, makeTargetEntry(value, column, NULL, false));
	}
	table_close(table, NoLock);
	return columns;
}

/* Every clause stays in the filter, so that the scan only has to return enough rows. */
static Plan *
plan_scan(PlannerInfo *root, RelOptInfo *rel, CustomPath *path, List *targets, List *clauses,
		  List *children)
{
	const FuncExpr *call = linitial(path->custom_private);
	CustomScan *scan = makeNode(CustomScan);

	scan->methods = &live_scan_methods;
	scan->flags = path->flags;
	scan->scan.plan.targetlist = targets;
	scan->scan.plan.qual = extract_actual_clauses(clauses, false);
	scan->custom_scan_tlist = result_columns(rel, result_of(call));
	scan->custom_private =
		list_make2(list_make2_oid(call->funcid, result_of(call)), lsecond(call->args));
	return &scan->scan.plan;
}

static void
add_scan_path(PlannerInfo *root, RelOptInfo *rel, FuncExpr *call, const Outline *outline,
			  Relids outer)
{
	static const CustomPathMethods methods = {"Open Windows", plan_scan};
	CustomPath *path = makeNode(CustomPath);

	path->path.pathtype = T_CustomScan;
	path->path.parent = rel;
	path->path.pathtarget = rel->reltarget;
	path->path.param_info = get_baserel_parampathinfo(root, rel, outer);
	path->flags = CUSTOMPATH_SUPPORT_BACKWARD_SCAN | CUSTOMPATH_SUPPORT_PROJECTION;
	path->custom_private = list_make1(call);
	path->methods = &methods;
	cost_path(root, &path->path, outline);
	add_path(rel, &path->path);
}

static bool
is_column(PlannerInfo *root, RelOptInfo *rel, EquivalenceClass *class, EquivalenceMember *member,
		  void *column)
{
	const Expr *value = member->em_expr;

	while (IsA(value, RelabelType))
		value = ((const RelabelType *) value)->arg;
	return IsA(value, Var) && ((const Var *) value)->varattno == *(int *) column;
}

static List *
join_clauses(PlannerInfo *root, RelOptInfo *rel, const Bitmapset *columns)
{
	List *clauses = NIL;
	ListCell *cell;

	foreach(cell, rel->joininfo)
	{
		if (join_clause_is_movable_to(lfirst(cell), rel) &&
			conditions_of(rel, lfirst(cell), columns) != NIL)
			clauses = lappend(clauses, lfirst(cell));
	}
	for (int column = -1;
		 rel->has_eclass_joins && (column = bms_next_member(columns, column)) >= 0;)
		clauses =
			list_concat(clauses, generate_implied_equalities_for_column(
									 root, rel, is_column, &column, rel->lateral_referencers));
	return clauses;
}

/* Each clause's other relations, alone and together with those of the earlier clauses. */
static List *
parameterizations(PlannerInfo *root, RelOptInfo *rel, const Bitmapset *columns)
{
	List *sets = list_make1(rel->lateral_relids);
	ListCell *cell;

	foreach(cell, join_clauses(root, rel, columns))
	{
		Relids others = bms_difference(lfirst_node(RestrictInfo, cell)->clause_relids, rel->relids);
		int nearlier = list_length(sets) < MAX_PARAMETERIZATIONS ? list_length(sets) : 1;

		for (int i = 0; i < nearlier; i++)
		{
			Relids set = bms_union(list_nth(sets, i), others);
			int known = 0;

			while (known < list_length(sets) && !bms_equal(list_nth(sets, known), set))
				known++;
			if (known == list_length(sets))
				sets = lappend(sets, set);
		}
	}
	return sets;
}

/* A query that calls the function itself can ask for its whole row, which the scan lacks. */
static bool
needs_whole_row(const RelOptInfo *rel)
{
	Bitmapset *columns = NULL;

	/* The target has the columns of join clauses too. */
	pull_varattnos((Node *) rel->reltarget->exprs, rel->relid, &columns);
	pull_varattnos((Node *) extract_actual_clauses(rel->baserestrictinfo, false), rel->relid,
				   &columns);
	return bms_is_member(InvalidAttrNumber - FirstLowInvalidHeapAttributeNumber, columns);
}

static void
offer_paths(PlannerInfo *root, RelOptInfo *rel, Index number, RangeTblEntry *entry)
{
	Node *call = entry->rtekind == RTE_FUNCTION && list_length(entry->functions) == 1
					 ? linitial_node(RangeTblFunction, entry->functions)->funcexpr
					 : NULL;

	if (is_live_call(call) && !entry->funcordinality && !IS_DUMMY_REL(rel) && !needs_whole_row(rel))
	{
		Relation table = table_open(result_of((FuncExpr *) call), AccessShareLock);
		Outline outline = outline_of(rel, table);
		ListCell *cell;

		table_close(table, NoLock);
		rel->pathlist = NIL;
		foreach(cell, parameterizations(root, rel, outline.early))
			add_scan_path(root, rel, (FuncExpr *) call, &outline, lfirst(cell));
	}
	if (next_pathlist_hook != NULL)
		next_pathlist_hook(root, rel, number, entry);
}

/* The hook is set when a session first plans a live view, so that others do not pay for it. */
void
live_paths_enable(void)
{
	static bool is_enabled;

	if (is_enabled)
		return;
	is_enabled = true;
	next_pathlist_hook = set_rel_pathlist_hook;
	set_rel_pathlist_hook = offer_paths;
}
