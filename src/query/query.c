/*
 * query.c
 *		Takes a view's definition apart into what the engine evaluates.
 *
 * First every expression is flattened, so that its Vars read plain columns of the tables. Those
 * columns become the inputs. Then each expression is rewritten to read the inputs (a row
 * expression), or the keys, aggregates and window (a window expression), and planned.
 */
#include "postgres.h"

#include "access/relation.h"
#include "catalog/pg_aggregate.h"
#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "parser/parse_agg.h"
#include "parser/parse_coerce.h"
#include "parser/parse_func.h"
#include "parser/parsetree.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"
#include "utils/syscache.h"
#include "utils/typcache.h"

#include "compat.h"
#include "query/columns.h"
#include "query/definition.h"
#include "query/internal.h"
#include "settings.h"

/* Any number that is not INNER_VAR or OUTER_VAR makes a Var read the scan tuple. */
#define SCAN_TUPLE 1

typedef struct Builder
{
	const View *view;
	Query *definition;
	ViewQuery *query;
	List *tables; /* range table indexes: the stream, then the joined tables */
	List *relations;
	InputOrigin *origins;
	Node *window;
	List *keys; /* flattened, like the window and the aggregates */
	List *aggregates;
} Builder;

static RangeTblEntry *
table_entry(const Builder *builder, int table)
{
	return rt_fetch(table, builder->definition->rtable);
}

static void
open_tables(Builder *builder)
{
	ListCell *cell;

	builder->tables = list_make1_int(stream_index(builder->definition));
	foreach(cell, definition_joins(builder->definition))
		builder->tables = lappend_int(
			builder->tables, castNode(RangeTblRef, lfirst_node(JoinExpr, cell)->rarg)->rtindex);
	foreach(cell, builder->tables)
	{
		RangeTblEntry *entry = table_entry(builder, lfirst_int(cell));

		builder->relations =
			lappend(builder->relations, relation_open(entry->relid, AccessShareLock));
		if (foreach_current_index(cell) == 0)
			check_stream(builder->view, entry);
		else
			check_joined_table(entry);
	}
}

static Form_pg_attribute
column_of(Relation relation, AttrNumber attnum)
{
	return TupleDescAttr(RelationGetDescr(relation), attnum - 1);
}

static List *
columns_in(Node *node)
{
	return pull_var_clause(node, PVC_RECURSE_AGGREGATES);
}

static Node *
flatten(Builder *builder, Node *node)
{
	ListCell *table;
	ListCell *relation;
	ListCell *cell;

	node = expand_group_references(builder->definition, node);
	node = flatten_join_alias_vars(NULL, builder->definition, node);
	foreach(cell, columns_in(node))
	{
		Var *column = lfirst_node(Var, cell);

		check_expression((Node *) column);
		check_column_right(table_entry(builder, (int) column->varno)->relid, column->varattno);
	}
	forboth(table, builder->tables, relation, builder->relations)
		node = expand_generated_columns_in_expr(node, lfirst(relation), lfirst_int(table));
	return node;
}

static void
flatten_definition(Builder *builder)
{
	Query *definition = builder->definition;
	ListCell *cell;

	definition->targetList = (List *) flatten(builder, (Node *) definition->targetList);
	definition->havingQual = flatten(builder, definition->havingQual);
	definition->jointree->quals = flatten(builder, definition->jointree->quals);
	foreach(cell, definition_joins(definition))
		lfirst_node(JoinExpr, cell)->quals = flatten(builder, lfirst_node(JoinExpr, cell)->quals);
}

static Node *
named_column(Builder *builder, const char *name, const char *option)
{
	Form_pg_attribute column;

	if (name == NULL)
		return NULL;
	column =
		column_of(linitial(builder->relations), stream_column(builder->view->stream, name, option));
	return flatten(builder,
				   (Node *) makeVar(linitial_int(builder->tables), column->attnum, column->atttypid,
									column->atttypmod, column->attcollation, 0));
}

/* The expressions are all that the view evaluates or carries, apart from the definition's own. */
static void
collect_inputs(Builder *builder, List *expressions)
{
	Query *definition = builder->definition;
	ViewQuery *query = builder->query;
	List *columns;
	ListCell *table;
	ListCell *relation;
	ListCell *cell;

	foreach(cell, definition_joins(definition))
		expressions = lappend(expressions, lfirst_node(JoinExpr, cell)->quals);
	columns = columns_in((Node *) list_make4(expressions, definition->targetList,
											 definition->havingQual, definition->jointree->quals));
	query->inputs = palloc(sizeof(InputColumn) * list_length(columns));
	builder->origins = palloc(sizeof(InputOrigin) * list_length(columns));
	forboth(table, builder->tables, relation, builder->relations)
	{
		Bitmapset *used = NULL;

		foreach(cell, columns)
		{
			if ((int) lfirst_node(Var, cell)->varno == lfirst_int(table))
				used = bms_add_member(used, lfirst_node(Var, cell)->varattno);
		}
		for (int attnum = -1; (attnum = bms_next_member(used, attnum)) >= 0; query->ninputs++)
		{
			Form_pg_attribute column = column_of(lfirst(relation), (AttrNumber) attnum);

			check_column_right(column->attrelid, column->attnum);
			builder->origins[query->ninputs] = (InputOrigin){lfirst_int(table), column->attnum};
			query->inputs[query->ninputs] =
				(InputColumn){pstrdup(NameStr(column->attname)), column->attnum, column->atttypid,
							  column->atttypmod, column->attcollation};
		}
		if (lfirst_int(table) == linitial_int(builder->tables))
			query->nstream_inputs = query->ninputs;
	}
}

static Node *
scan_column(int position, Node *like)
{
	return (Node *) makeVar(SCAN_TUPLE, (AttrNumber) (position + 1), exprType(like),
							exprTypmod(like), exprCollation(like), 0);
}

/* Checked twice: planning runs functions, and brings in the bodies and defaults of others. */
static Expr *
plan_expression(Node *expression)
{
	Expr *planned;

	check_expression(expression);
	planned = expression_planner((Expr *) expression);
	check_expression((Node *) planned);
	return planned;
}

static Node *
read_inputs(Node *node, Builder *builder)
{
	if (node != NULL && IsA(node, Var))
		return scan_column(input_position(builder->origins, builder->query->ninputs, (Var *) node),
						   node);
	return expression_tree_mutator(node, read_inputs, builder);
}

static Expr *
row_expression(Builder *builder, void *expression)
{
	return expression ? plan_expression(read_inputs(expression, builder)) : NULL;
}

static bool
reads_only_stream(const Builder *builder, Node *expression)
{
	ListCell *cell;

	foreach(cell, columns_in(expression))
	{
		if ((int) lfirst_node(Var, cell)->varno != linitial_int(builder->tables))
			return false;
	}
	return true;
}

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

/* A column that is no key but depends on one, as when a table's primary key is grouped. */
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

/* The window's column follows the aggregates, so a first pass must have found them all. */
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
		Oid relation = table_entry(builder, table)->relid;

		(void) row_expression(builder, join->quals);
		query->relations = list_append_unique_oid(query->relations, relation);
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

static bool
can_be_null(const Builder *builder, Node *key)
{
	Relation stream = linitial(builder->relations);

	if (IsA(key, Const))
		return ((Const *) key)->constisnull;

	/* Nothing enforces a foreign table's constraints. */
	return !IsA(key, Var) || !reads_only_stream(builder, key) ||
		   RelationGetForm(stream)->relkind == RELKIND_FOREIGN_TABLE ||
		   !column_of(stream, ((Var *) key)->varattno)->attnotnull;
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

static Aggref *
plan_aggregate(Builder *builder, Aggref *original)
{
	HeapTuple tuple = SearchSysCache1(AGGFNOID, ObjectIdGetDatum(original->aggfnoid));
	Oid types[FUNC_MAX_ARGS];
	int ntypes = get_aggregate_argtypes(original, types);
	Aggref *aggregate;
	Oid state_type;

	if (tuple == NULL)
		elog(ERROR, "cache lookup failed for aggregate %u", original->aggfnoid);
	state_type = ((Form_pg_aggregate) GETSTRUCT(tuple))->aggtranstype;
	ReleaseSysCache(tuple);
	if (contain_var_clause((Node *) original->aggdirectargs))
		refuse("Use a constant, or an array of them.",
			   "the arguments of %s() before WITHIN GROUP cannot read a column",
			   get_func_name(original->aggfnoid));
	aggregate = castNode(Aggref, row_expression(builder, original));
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

static Node *
as_distance(Node *column)
{
	Node *number = NULL;

	if (column == NULL)
		return NULL;
	if (TypeCategory(exprType(column)) == TYPCATEGORY_NUMERIC)
		number = coerce_to_target_type(NULL, column, exprType(column), FLOAT8OID, -1,
									   COERCION_IMPLICIT, COERCE_IMPLICIT_CAST, -1);
	if (number == NULL)
		refuse("Name a column of integers, floats or numerics.",
			   "keep_near cannot measure distances in type %s", format_type_be(exprType(column)));
	return number;
}

ViewQuery *
query_build(const Query *definition, const View *view)
{
	ViewQuery *query = palloc0(sizeof(ViewQuery));
	Builder builder = {.view = view, .definition = copyObjectImpl(definition), .query = query};
	Node *watermark_by;
	Node *keep_near;
	List *carried = NIL;
	ListCell *cell;

	open_tables(&builder);
	flatten_definition(&builder);
	watermark_by = named_column(&builder, view->options.watermark_by, "watermark_by");
	keep_near = as_distance(named_column(&builder, view->options.keep_near, "keep_near"));
	foreach(cell, view->carried_columns)
		carried = lappend(carried, named_column(&builder, lfirst(cell), "quarantine_columns"));
	collect_inputs(&builder, list_make3(watermark_by, keep_near, carried));

	build_window(&builder);
	build_lookups(&builder);
	query->filter = row_expression(&builder, builder.definition->jointree->quals);
	query->watermark_by = row_expression(&builder, watermark_by);
	query->keep_near = row_expression(&builder, keep_near);
	build_keys(&builder);
	build_aggregates(&builder);
	build_outputs(&builder);
	build_top_n(&builder);
	foreach(cell, builder.relations)
		relation_close(lfirst(cell), NoLock);
	return query;
}

ViewQuery *
query_load(const View *view)
{
	ViewQuery *query = query_build(definition_fetch(view->definition), view);

	query_check_options(query, view);
	return query;
}
