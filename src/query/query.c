/*
 * query.c
 *		Takes a view's definition apart into what the engine evaluates.
 *
 * Each expression is rewritten to read the inputs (a row expression), or the keys, aggregates and
 * window (a window expression), and then planned.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "catalog/pg_aggregate.h"
#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "parser/parse_agg.h"
#include "parser/parse_func.h"
#include "parser/parsetree.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/syscache.h"
#include "utils/typcache.h"

#include "compat.h"
#include "query/columns.h"
#include "query/definition.h"
#include "query/inputs.h"
#include "settings.h"

static int
position_in(const List *list, const Node *node)
{
	for (int i = 0; i < list_length(list); i++)
	{
		if (equal(list_nth(list, i), node))
			return i;
	}
	return -1;
}

/*
 * An aggregate for a column that is not grouped but depends on the keys, as when a table's primary
 * key is grouped.
 */
static Node *
any_value_of(Var *column)
{
	Aggref *aggregate = makeNode(Aggref);
	Oid any = ANYELEMENTOID;

	aggregate->aggfnoid = LookupFuncName(
		list_make2(makeString(EXTENSION_NAME), makeString("dependent_value")), 1, &any, false);
	aggregate->aggtype = column->vartype;
	aggregate->aggcollid = aggregate->inputcollid = column->varcollid;
	aggregate->aggargtypes = list_make1_oid(column->vartype);
	aggregate->args = list_make1(makeTargetEntry((Expr *) column, 1, NULL, false));
	aggregate->aggkind = AGGKIND_NORMAL;
	aggregate->aggno = aggregate->aggtransno = aggregate->location = -1;
	return (Node *) aggregate;
}

/*
 * Rewrites an expression to read the keys, the aggregates and the window, and collects the
 * aggregates that it meets. The window's column comes after all aggregates, so the result is right
 * only once a first pass has collected them all.
 */
static Node *
read_groups(Node *node, Builder *builder)
{
	int nkeys = list_length(builder->keys);
	Node *aggregate;

	if (node == NULL || IsA(node, Const))
		return node;
	if (equal(node, builder->window))
		return scan_column(nkeys + list_length(builder->aggregates), node);
	if (list_member(builder->keys, node))
		return scan_column(position_in(builder->keys, node), node);
	if (!IsA(node, Aggref) && !IsA(node, Var))
		return expression_tree_mutator(node, read_groups, builder);
	aggregate = IsA(node, Var) ? any_value_of((Var *) node) : node;
	builder->aggregates = list_append_unique(builder->aggregates, aggregate);
	return scan_column(nkeys + position_in(builder->aggregates, aggregate), node);
}

static Expr *
window_expression(Builder *builder, void *expression)
{
	return expression ? plan_expression(read_groups(expression, builder)) : NULL;
}

static void
build_window(Builder *builder)
{
	ViewQuery *query = builder->query;
	WindowCall call;

	builder->window = window_call_find(builder->definition);
	call = window_call_read((FuncExpr *) builder->window, query);
	if (!reads_only_stream(builder, (Node *) call.time))
		refuse("The stream is the first table in FROM.",
			   "the window's time must come from the stream, not from a joined table");
	query->time = row_expression(builder, call.time);
	local_time_read(query, builder->view);
	query->gap = row_expression(builder, call.gap);
	query->close_when = row_expression(builder, call.close_when);
}

static void
build_lookups(Builder *builder)
{
	ViewQuery *query = builder->query;
	List *early = NIL;
	ListCell *cell;

	foreach(cell, definition_joins(builder->definition))
	{
		JoinExpr *join = lfirst_node(JoinExpr, cell);
		int table = castNode(RangeTblRef, join->rarg)->rtindex;
		Oid relation = rt_fetch(table, builder->definition->rtable)->relid;

		(void) row_expression(builder, join->quals);
		query->lookups =
			lappend(query->lookups, lookup_create(relation, table, join->jointype == JOIN_INNER,
												  join->quals, builder->origins, query->ninputs));
	}
	foreach(cell, conjuncts_of(builder->definition->jointree->quals))
	{
		if (query->lookups != NIL && reads_only_stream(builder, lfirst(cell)))
			early = lappend(early, lfirst(cell));
	}
	query->stream_filter = early ? row_expression(builder, make_ands_explicit(early)) : NULL;
}

static void
add_key(Builder *builder, const SortGroupClause *clause, const TargetEntry *entry)
{
	Node *key = (Node *) entry->expr;

	if (entry->resjunk)
		refuse("Add it to the select list: the result has one row for each window and key.",
			   "every key in GROUP BY must be a column of the view");
	if (!OidIsValid(clause->sortop))
		refuse(
			"Keys go into a unique index. Cast this one to a type that has an ordering, such as text.",
			"a key cannot have type %s", format_type_be(exprType(key)));
	if (builder->query->nkeys == MAX_KEYS)
		ereport(ERROR, errcode(ERRCODE_TOO_MANY_COLUMNS),
				errmsg("a view can have at most %d keys", MAX_KEYS),
				errhint("Combine some of them in an array or a jsonb value."));
	builder->keys = lappend(builder->keys, key);
	builder->query->keys[builder->query->nkeys++] = (GroupKey){
		.expression = row_expression(builder, key),
		.output = entry->resno - 1,
		.equality = clause->eqop,
		.less_than = lookup_type_cache(exprType(key), TYPECACHE_LT_OPR)->lt_opr,
		.nullable = can_be_null(builder, key),
	};
}

static void
build_keys(Builder *builder)
{
	ListCell *cell;

	builder->query->keys = palloc(sizeof(GroupKey) * MAX_KEYS);
	foreach(cell, builder->definition->groupClause)
	{
		TargetEntry *entry = get_sortgroupclause_tle(lfirst(cell), builder->definition->targetList);

		if (!equal(entry->expr, builder->window) && !list_member(builder->keys, entry->expr))
			add_key(builder, lfirst(cell), entry);
	}
}

static List *
plan_direct_arguments(Builder *builder, const Aggref *aggregate)
{
	List *arguments = (List *) window_expression(builder, aggregate->aggdirectargs);
	ListCell *cell;

	foreach(cell, pull_var_clause((Node *) arguments, 0))
	{
		if (lfirst_node(Var, cell)->varattno > builder->query->nkeys)
			refuse("Use constants and keys there.",
				   "the arguments of %s() before WITHIN GROUP cannot read the window",
				   get_func_name(aggregate->aggfnoid));
	}
	return arguments;
}

static Aggref *
plan_aggregate(Builder *builder, Aggref *original)
{
	HeapTuple tuple = SearchSysCache1(AGGFNOID, ObjectIdGetDatum(original->aggfnoid));
	Oid types[FUNC_MAX_ARGS];
	int ntypes = get_aggregate_argtypes(original, types);
	Aggref *aggregate = copyObjectImpl(original);
	Oid state_type;

	if (tuple == NULL)
		elog(ERROR, "cache lookup failed for aggregate %u", original->aggfnoid);
	state_type = ((Form_pg_aggregate) GETSTRUCT(tuple))->aggtranstype;
	ReleaseSysCache(tuple);
	aggregate->aggdirectargs = NIL;
	aggregate = castNode(Aggref, row_expression(builder, aggregate));
	aggregate->aggdirectargs = plan_direct_arguments(builder, original);
	aggregate->aggtranstype =
		resolve_aggregate_transtype(original->aggfnoid, state_type, types, ntypes);
	return aggregate;
}

static void
build_aggregates(Builder *builder)
{
	ListCell *cell;

	(void) read_groups((Node *) builder->definition->targetList, builder);
	(void) read_groups(builder->definition->havingQual, builder);
	if (list_length(builder->aggregates) > MAX_AGGREGATES)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("a view can have at most %d aggregates", MAX_AGGREGATES),
				errhint("Spread them over several views."));
	foreach(cell, builder->aggregates)
		builder->query->aggregates =
			lappend(builder->query->aggregates, plan_aggregate(builder, lfirst(cell)));
}

static void
build_outputs(Builder *builder)
{
	ViewQuery *query = builder->query;
	ListCell *cell;

	query->outputs = palloc(sizeof(OutputColumn) * list_length(builder->definition->targetList));
	foreach(cell, builder->definition->targetList)
	{
		TargetEntry *entry = lfirst_node(TargetEntry, cell);
		Node *value = (Node *) entry->expr;

		if (!entry->resjunk)
			query->outputs[query->noutputs++] =
				(OutputColumn){entry->resname, window_expression(builder, value), exprType(value),
							   exprTypmod(value), exprCollation(value)};
	}
	query->having = window_expression(builder, builder->definition->havingQual);
}

static int64
read_limit(Node *count)
{
	const Const *limit = count ? (Const *) plan_expression(count) : NULL;

	if (limit == NULL || (IsA(limit, Const) && limit->constisnull))
		return OPTION_OFF;
	if (!IsA(limit, Const) || DatumGetInt64(limit->constvalue) < 1)
		refuse("Give the number of rows to keep in each window.",
			   "LIMIT must be a constant greater than zero");
	return DatumGetInt64(limit->constvalue);
}

static GroupKey *
key_named(const ViewQuery *query, const char *name)
{
	for (int i = 0; i < query->nkeys; i++)
	{
		if (strcmp(name, query->outputs[query->keys[i].output].name) == 0)
			return &query->keys[i];
	}
	return NULL;
}

static void
build_top_n(Builder *builder)
{
	Query *definition = builder->definition;
	ViewQuery *query = builder->query;
	ListCell *cell;

	query->limit = read_limit(definition->limitCount);
	query->with_ties = definition->limitOption == LIMIT_OPTION_WITH_TIES;
	query->orderings = palloc(sizeof(Ordering) * list_length(definition->sortClause));
	foreach(cell, definition->sortClause)
	{
		SortGroupClause *clause = lfirst_node(SortGroupClause, cell);
		Node *value = get_sortgroupclause_expr(clause, definition->targetList);

		query->orderings[query->norderings++] =
			(Ordering){window_expression(builder, value), clause->sortop, clause->nulls_first};
	}
	foreach(cell, builder->view->options.limit_by)
	{
		GroupKey *key = key_named(query, lfirst(cell));

		if (key == NULL && (key = key_named(query, name_as_identifier(lfirst(cell)))) == NULL)
			ereport(ERROR, errcode(ERRCODE_UNDEFINED_COLUMN),
					errmsg("the view has no key \"%s\"", (char *) lfirst(cell)),
					errhint("limit_by takes keys in GROUP BY, by their names in the select list."));
		key->limits = true;
	}
}

ViewQuery *
query_build(const Query *definition, const View *view)
{
	ViewQuery *query = palloc0(sizeof(ViewQuery));
	Builder builder = {.view = view, .definition = copyObjectImpl(definition), .query = query};

	inputs_build(&builder);
	build_window(&builder);
	build_lookups(&builder);
	query->filter = row_expression(&builder, builder.definition->jointree->quals);
	build_keys(&builder);
	build_aggregates(&builder);
	build_outputs(&builder);
	build_top_n(&builder);
	if (view_corrects(view))
		query->repeatability = query_repeatability(&builder);
	inputs_close(&builder);
	return query;
}

ViewQuery *
query_load(const View *view)
{
	ViewQuery *query = query_build(definition_fetch(view->definition), view);

	query_check_options(query, view);
	return query;
}
