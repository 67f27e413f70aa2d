/*
 * inputs.c
 *		Finds the columns that a view reads, and makes expressions over them.
 *
 * Every expression is first flattened, so that its Vars read plain columns of the tables. Those
 * columns become the inputs.
 */
#include "postgres.h"

#include "access/relation.h"
#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/clauses.h"
#include "parser/parse_coerce.h"
#include "parser/parsetree.h"
#include "utils/builtins.h"
#include "utils/rel.h"
#include "utils/typcache.h"

#include "compat.h"
#include "query/columns.h"
#include "query/inputs.h"

/* Any number that is not INNER_VAR or OUTER_VAR makes a Var read the scan tuple. */
#define SCAN_TUPLE 1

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

static bool
is_left_joined(const Builder *builder, int table)
{
	ListCell *cell;

	foreach(cell, definition_joins(builder->definition))
	{
		const JoinExpr *join = lfirst_node(JoinExpr, cell);

		if (castNode(RangeTblRef, join->rarg)->rtindex == table)
			return join->jointype == JOIN_LEFT;
	}
	return false;
}

/*
 * Replaces virtual columns with their expressions. The exception is a left-joined table's column
 * whose expression is not strict, such as coalesce(a, 0). Where the join finds no row that column
 * must be null, so the lookup computes it.
 */
static Node *
expand_virtual_columns(Node *node, Builder *builder)
{
	Node *expanded = node;
	ListCell *table;
	ListCell *relation;
	ListCell *cell;

	if (node == NULL || !IsA(node, Var))
		return expression_tree_mutator(node, expand_virtual_columns, builder);
	forboth(table, builder->tables, relation, builder->relations)
	{
		if (lfirst_int(table) == (int) ((Var *) node)->varno)
			expanded = expand_generated_columns_in_expr(node, lfirst(relation), lfirst_int(table));
	}
	if (is_left_joined(builder, (int) ((Var *) node)->varno) &&
		(!contain_var_clause(expanded) || contain_nonstrict_functions(expanded)))
		return node;
	foreach(cell, columns_in(expanded))
		check_expression(lfirst(cell));
	return expanded;
}

static Node *
flatten(Builder *builder, Node *node)
{
	ListCell *cell;

	node = expand_group_references(builder->definition, node);
	node = flatten_join_alias_vars(NULL, builder->definition, node);
	foreach(cell, columns_in(node))
	{
		Var *column = lfirst_node(Var, cell);

		check_expression((Node *) column);
		check_column_right(table_entry(builder, (int) column->varno)->relid, column->varattno);
	}
	return expand_virtual_columns(node, builder);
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

/* Makes an input of each column that the definition or the given expressions read. */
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

Node *
scan_column(int position, Node *like)
{
	return (Node *) makeVar(SCAN_TUPLE, (AttrNumber) (position + 1), exprType(like),
							exprTypmod(like), exprCollation(like), 0);
}

/*
 * Checks before planning, which runs functions, and after it, which inlines other functions' bodies
 * and default arguments.
 */
Expr *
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

Expr *
row_expression(Builder *builder, void *expression)
{
	return expression ? plan_expression(read_inputs(expression, builder)) : NULL;
}

bool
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

bool
can_be_null(const Builder *builder, Node *key)
{
	if (IsA(key, Const))
		return ((Const *) key)->constisnull;
	return !IsA(key, Var) || !reads_only_stream(builder, key) ||
		   stream_column_can_be_null(builder->view, ((Var *) key)->varattno);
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

/* A view that follows its parent's changes meets the early results too, which must not count. */
static void
leave_out_early_results(Builder *builder)
{
	FromExpr *from = builder->definition->jointree;
	Node *is_partial = named_column(builder, "is_partial", "A cascade");

	from->quals = make_and_qual(from->quals, (Node *) make_notclause((Expr *) is_partial));
}

/* Opens and checks the tables, flattens the definition, and adds what the options read. */
void
inputs_build(Builder *builder)
{
	const View *view = builder->view;
	Node *watermark_by;
	Node *keep_near;
	List *carried = NIL;
	ListCell *cell;

	open_tables(builder);
	flatten_definition(builder);
	if (view->follows_parent)
		leave_out_early_results(builder);
	watermark_by = named_column(builder, view->options.watermark_by, "watermark_by");
	if (watermark_by != NULL &&
		!OidIsValid(lookup_type_cache(exprType(watermark_by), TYPECACHE_EQ_OPR)->eq_opr))
		refuse("Name a column that GROUP BY could use.",
			   "watermark_by cannot compare values of type %s",
			   format_type_be(exprType(watermark_by)));
	keep_near = as_distance(named_column(builder, view->options.keep_near, "keep_near"));
	foreach(cell, view->carried_columns)
		carried = lappend(carried, named_column(builder, lfirst(cell), "quarantine_columns"));
	collect_inputs(builder, list_make3(watermark_by, keep_near, carried));
	builder->query->watermark_by = row_expression(builder, watermark_by);
	builder->query->keep_near = row_expression(builder, keep_near);
}

void
inputs_close(Builder *builder)
{
	ListCell *cell;

	foreach(cell, builder->relations)
		relation_close(lfirst(cell), NoLock);
}
