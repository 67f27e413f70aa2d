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
#include "catalog/pg_operator.h"
#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "parser/parse_agg.h"
#include "parser/parse_func.h"
#include "parser/parsetree.h"
#include "rewrite/rewriteManip.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/syscache.h"
#include "utils/typcache.h"

#include "compat.h"
#include "query/columns.h"
#include "query/definition.h"
#include "query/inputs.h"
#include "query/partitioning.h"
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
 * An aggregate for a value that is not grouped but depends on the keys: a subquery, or a column of
 * a table whose primary key is grouped.
 */
static Node *
any_value_of(Node *column)
{
	Aggref *aggregate = makeNode(Aggref);
	Oid any = ANYELEMENTOID;

	aggregate->aggfnoid = LookupFuncName(
		list_make2(makeString(EXTENSION_NAME), makeString("dependent_value")), 1, &any, false);
	aggregate->aggtype = exprType(column);
	aggregate->aggcollid = aggregate->inputcollid = exprCollation(column);
	aggregate->aggargtypes = list_make1_oid(exprType(column));
	aggregate->args = list_make1(makeTargetEntry((Expr *) column, 1, NULL, false));
	aggregate->aggkind = AGGKIND_NORMAL;
	aggregate->aggno = aggregate->aggtransno = aggregate->location = -1;
	return (Node *) aggregate;
}

static int
key_position(const Builder *builder, const Node *node)
{
	for (int i = 0; i < list_length(builder->keys); i++)
	{
		if (equal(list_nth_node(TargetEntry, builder->keys, i)->expr, node))
			return i;
	}
	return -1;
}

/* What the node is in terms of the window's range, or NULL. */
static Node *
window_value(const Builder *builder, Node *node)
{
	int position = position_in(builder->window.expressions, node);

	if (window_bound_of(node) != NO_BOUND && exprType(node) == builder->query->time_type)
		return window_bound_value(builder->query, window_bound_of(node));
	return position < 0 ? NULL : list_nth(builder->window.values, position);
}

static Node *
read_range(Node *node, int *position)
{
	if (node != NULL && IsA(node, Var))
		return scan_column(*position, node);
	return expression_tree_mutator(node, read_range, position);
}

/* Has a subquery the same value for all rows of a window and key? */
static bool
follows_from_keys(const Builder *builder, Node *subquery)
{
	return !contain_aggs_of_level(subquery, 0) &&
		   (builder->query->grouping_sets == NIL ||
			columns_read(builder->definition, subquery) == NIL);
}

static bool
reads_window(Node *node, Builder *builder)
{
	return node != NULL && (window_value(builder, node) != NULL ||
							expression_tree_walker(node, reads_window, builder));
}

/* A subquery, or a choice that may guard one against errors. */
static bool
is_lookup(Builder *builder, Node *node)
{
	return IsA(node, SubLink) ||
		   ((IsA(node, CaseExpr) || IsA(node, CoalesceExpr)) && checkExprHasSubLink(node) &&
			follows_from_keys(builder, node) && !reads_window(node, builder));
}

/*
 * Rewrites an expression to read the keys, the aggregates and the window, and collects the
 * aggregates that it meets. The window's column comes after all aggregates, so the result is right
 * only once a first pass has collected them all.
 */
static Node *
read_groups(Node *node, Builder *builder)
{
	int nkeys = list_length(builder->keys) + (builder->query->grouping_sets != NIL);
	Node *aggregate;

	if (node == NULL || IsA(node, Const))
		return node;
	if (window_value(builder, node) != NULL)
		return read_range(window_value(builder, node),
						  &(int){nkeys + list_length(builder->aggregates)});
	if (key_position(builder, node) >= 0)
		return scan_column(key_position(builder, node), node);
	if (IsA(node, GroupingFunc))
		return grouping_function_value(builder, (GroupingFunc *) node);
	if (IsA(node, SubLink) && !follows_from_keys(builder, node))
		check_expression(node);
	if (!IsA(node, Aggref) && !IsA(node, Var) && !is_lookup(builder, node))
		return expression_tree_mutator(node, read_groups, builder);
	aggregate = IsA(node, Aggref) ? node : any_value_of(node);
	builder->aggregates = list_append_unique(builder->aggregates, aggregate);
	return scan_column(nkeys + position_in(builder->aggregates, aggregate), node);
}

static Expr *
window_expression(Builder *builder, void *expression)
{
	return expression ? plan_expression(read_groups(expression, builder)) : NULL;
}

/* A constant is a key, which grouping sets can make null, only where GROUP BY names it. */
static Expr *
entry_expression(Builder *builder, const TargetEntry *entry)
{
	Node *value = (Node *) entry->expr;

	if (IsA(value, Const) && is_ordinary_key(builder->definition, &builder->window, entry))
		return (Expr *) scan_column(key_position(builder, value), value);
	return window_expression(builder, value);
}

static bool
reads_join(const ViewQuery *query, Expr *expression)
{
	ListCell *cell;

	foreach(cell, pull_var_clause((Node *) expression, 0))
	{
		if (lfirst_node(Var, cell)->varattno > query->nstream_inputs)
			return true;
	}
	return false;
}

static void
build_window(Builder *builder)
{
	ViewQuery *query = builder->query;
	WindowCall call = window_keys_read(&builder->window, builder->from, builder->view, query);

	query->time = resolved_row_expression(builder, call.time);
	query->time_is_joined = reads_join(query, query->time);
	local_time_read(query, builder->view);
	if (builder->view->source == SOURCE_CASCADE)
		parent_time_read(query, builder->view);
	truncation_allow_recrossing(query);
	query->gap = resolved_row_expression(builder, call.gap);
	query->close_when = resolved_row_expression(builder, call.close_when);
}

static void
list_keys(Builder *builder)
{
	Query *definition = builder->definition;
	ListCell *cell;

	foreach(cell, definition->groupClause)
	{
		TargetEntry *entry = get_sortgroupclause_tle(lfirst(cell), definition->targetList);

		if (!is_ordinary_key(definition, &builder->window, entry))
			continue;
		if (key_position(builder, (Node *) entry->expr) < 0)
			builder->keys = lappend(builder->keys, entry);
		else if (definition->groupingSets != NIL)
			refuse("Group by only one of them.",
				   "two columns with the same expression cannot both be keys of grouping sets");
	}
	if (list_length(builder->keys) + (definition->groupingSets != NIL) > MAX_KEYS)
		ereport(ERROR, errcode(ERRCODE_TOO_MANY_COLUMNS),
				errmsg("a view can have at most %d keys", MAX_KEYS),
				errhint("Combine some of them in an array or a jsonb value."));
	grouping_sets_read(builder);
}

/* Does the query select one of the columns that the view adds, under that column's name? */
static bool
is_added_column(Builder *builder, const TargetEntry *entry)
{
	WindowBound bound = window_bound_named(entry->resname);
	Node *value = (Node *) entry->expr;
	const Var *column;

	if (bound == NO_BOUND)
		return false;
	if (!list_member(builder->window.expressions, value) || window_value(builder, value) != NULL)
		return equal(read_groups(value, builder),
					 read_range(window_bound_value(builder->query, bound),
								&(int){list_length(builder->keys) +
									   (builder->query->grouping_sets != NIL)}));

	/* The view has its parent's windows. */
	column = castNode(Var, from_resolve(builder->from, value));
	return column->varattno == get_attnum(builder->view->stream, entry->resname);
}

/* The TargetEntries that become columns of the result. */
static List *
list_outputs(Builder *builder)
{
	List *outputs = NIL;
	ListCell *cell;

	foreach(cell, builder->definition->targetList)
	{
		TargetEntry *entry = lfirst(cell);

		if (entry->resjunk || is_added_column(builder, entry))
			continue;
		check_column_name(entry->resname);
		if (builder->query->grouping_sets && strcmp(entry->resname, GROUPING_SET_COLUMN) == 0)
			ereport(ERROR, errcode(ERRCODE_RESERVED_NAME),
					errmsg("column name \"%s\" is reserved", entry->resname),
					errhint(RESERVED_NAME_HINT));
		outputs = lappend(outputs, entry);
	}
	return outputs;
}

static void
add_key(Builder *builder, const TargetEntry *entry, List *outputs)
{
	ViewQuery *query = builder->query;
	const SortGroupClause *clause =
		get_sortgroupref_clause(entry->ressortgroupref, builder->definition->groupClause);
	Oid type = exprType((Node *) entry->expr);
	Expr *value;
	GroupKey *key = &query->keys[query->nkeys];

	if (!OidIsValid(clause->sortop))
		refuse(
			"Keys go into a unique index. Cast this one to a type that has an ordering, such as text.",
			"a key cannot have type %s", format_type_be(type));
	value = row_expression(builder, entry->expr);
	*key = (GroupKey){.expression = grouping_mask_key(builder, query->nkeys, value),
					  .output = position_in(outputs, (const Node *) entry),
					  .equality = clause->eqop,
					  .less_than = lookup_type_cache(type, TYPECACHE_LT_OPR)->lt_opr};
	key->nullable = key->expression != value || can_be_null(builder, entry);
	query->nkeys++;
}

/* Returns the keys' expressions, as they are evaluated. */
static List *
build_keys(Builder *builder, List *outputs)
{
	ViewQuery *query = builder->query;
	int nearlier = list_length(builder->evaluated);
	ListCell *cell;

	query->keys = palloc(sizeof(GroupKey) * MAX_KEYS);
	foreach(cell, builder->keys)
		add_key(builder, lfirst(cell), outputs);
	if (query->grouping_sets != NIL)
		query->keys[query->nkeys++] = (GroupKey){.expression = grouping_set_input(query),
												 .output = list_length(outputs),
												 .equality = Int4EqualOperator,
												 .less_than = Int4LessOperator};
	return list_copy_tail(builder->evaluated, nearlier);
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
				   "the arguments of %s() before WITHIN GROUP cannot read the window or a subquery",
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
build_aggregates(Builder *builder, List *outputs)
{
	Query *definition = builder->definition;
	ListCell *cell;

	(void) read_groups((Node *) outputs, builder);
	(void) read_groups(
		(Node *) get_sortgrouplist_exprs(definition->sortClause, definition->targetList), builder);
	(void) read_groups(definition->havingQual, builder);
	if (list_length(builder->aggregates) > MAX_AGGREGATES)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("a view can have at most %d aggregates", MAX_AGGREGATES),
				errhint("Spread them over several views."));
	foreach(cell, builder->aggregates)
		builder->query->aggregates =
			lappend(builder->query->aggregates, plan_aggregate(builder, lfirst(cell)));
}

static void
build_outputs(Builder *builder, List *outputs)
{
	ViewQuery *query = builder->query;
	ListCell *cell;

	query->outputs = palloc(sizeof(OutputColumn) * (list_length(outputs) + 1));
	foreach(cell, outputs)
	{
		TargetEntry *entry = lfirst_node(TargetEntry, cell);
		Node *value = (Node *) entry->expr;

		query->outputs[query->noutputs++] =
			(OutputColumn){entry->resname, entry_expression(builder, entry), exprType(value),
						   exprTypmod(value), exprCollation(value)};
	}
	if (query->grouping_sets != NIL)
		query->outputs[query->noutputs++] = (OutputColumn){
			GROUPING_SET_COLUMN,
			(Expr *) scan_column(query->nkeys - 1, (Node *) grouping_set_input(query)), INT4OID,
			-1};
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
		TargetEntry *entry = get_sortgroupclause_tle(clause, definition->targetList);

		query->orderings[query->norderings++] =
			(Ordering){entry_expression(builder, entry), clause->sortop, clause->nulls_first};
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

static ViewQuery *
take_apart(const Query *definition, const View *view)
{
	ViewQuery *query = palloc0(sizeof(ViewQuery));
	Builder builder = {.view = view, .query = query, .window = window_keys_find(definition)};
	List *outputs;
	List *keys;

	builder.from = from_open(definition, builder.window.steps);
	builder.definition = from_query(builder.from);
	inputs_begin(&builder);
	build_window(&builder);
	partitioning_init(query, view);
	list_keys(&builder);
	outputs = list_outputs(&builder);
	keys = build_keys(&builder, outputs);
	build_aggregates(&builder, outputs);
	build_outputs(&builder, outputs);
	build_top_n(&builder);
	inputs_end(&builder);
	if (view_corrects(view))
		query->repeatability = query_repeatability(query, keys, builder.evaluated);
	return query;
}

/* Starting the join has PostgreSQL check the rights on all that it reads. */
ViewQuery *
query_build(const Query *definition, const View *view)
{
	ViewQuery *query = take_apart(definition, view);

	if (query->join != NULL)
		join_end(join_begin(query->join, JOIN_OUTPUTS, false, NULL, NULL, 0));
	return query;
}

ViewQuery *
query_load(const View *view)
{
	ViewQuery *query = take_apart(definition_fetch(view->definition), view);

	query_check_options(query, view);
	return query;
}
