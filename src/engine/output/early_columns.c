/*
 * early_columns.c
 *		Finds the columns of a result that follow from the key and the window's bounds alone.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"

#include "engine/output/narrowing.h"
#include "util/equality.h"

typedef struct Rewriting
{
	const ViewQuery *query;
	bool is_early;
} Rewriting;

static Expr *
bound_variable(const ViewQuery *query, Bound bound)
{
	return (Expr *) makeVar(1, (AttrNumber) (query->nkeys + bound + 1),
							bound == NUMBER_OF_WINDOW ? INT8OID : query->time_type, -1, InvalidOid,
							0);
}

/*
 * Top-N needs all rows of a group to rank them. So it may skip only whole groups of limit_by, and
 * only by a key whose values in a group no condition can tell apart, as one could 1.0 and 1.00.
 */
static bool
may_skip_by(const ViewQuery *query, int field)
{
	Node *key = (Node *) query->keys[field].expression;

	return query->limit == OPTION_OFF ||
		   (query->keys[field].limits &&
			equality_is_bytewise(getBaseType(exprType(key)), exprCollation(key)));
}

static bool
is_window_range(const ViewQuery *query, const Node *node)
{
	return IsA(node, Var) &&
		   ((const Var *) node)->varattno > query->nkeys + list_length(query->aggregates);
}

/* Makes a window expression read the bounds in place of the range. */
static Node *
read_bounds(Node *node, Rewriting *rewriting)
{
	const ViewQuery *query = rewriting->query;
	const FuncExpr *call = (FuncExpr *) node;

	if (node == NULL)
		return NULL;
	if (IsA(node, FuncExpr) &&
		(call->funcid == F_LOWER_ANYRANGE || call->funcid == F_UPPER_ANYRANGE) &&
		is_window_range(query, linitial(call->args)))
		return (Node *) bound_variable(query, call->funcid == F_LOWER_ANYRANGE ? START_OF_WINDOW
																			   : END_OF_WINDOW);
	if (IsA(node, Var))
		rewriting->is_early &= ((Var *) node)->varattno <= query->nkeys &&
							   may_skip_by(query, ((Var *) node)->varattno - 1);
	return expression_tree_mutator(node, read_bounds, rewriting);
}

static void
add_column(EarlyColumns *columns, AttrNumber column, Expr *definition)
{
	Bitmapset *read = columns_of((Node *) definition);
	int first = bms_next_member(read, -1);

	columns->definitions[column] = definition;
	columns->all = bms_add_member(columns->all, column);
	if (bms_next_member(read, columns->nkeys) < 0)
		columns->of_key = bms_add_member(columns->of_key, column);
	if (first < 0 || first > columns->nkeys)
		columns->of_window = bms_add_member(columns->of_window, column);
}

static void
add_output(EarlyColumns *columns, const ViewQuery *query, int output, AttrNumber column)
{
	Rewriting rewriting = {query, true};
	Node *definition = read_bounds((Node *) query->outputs[output].expression, &rewriting);

	if (!rewriting.is_early)
		return;
	add_column(columns, column, (Expr *) definition);
	if (list_member(query->bucket_columns, makeString(query->outputs[output].name)))
		columns->buckets = bms_add_member(columns->buckets, column);
}

EarlyColumns
early_columns_find(const ViewQuery *query, const ResultShape *shape)
{
	EarlyColumns columns = {query->nkeys,
							palloc0(sizeof(Expr *) * (shape->columns.table->natts + 1))};

	add_column(&columns, shape->start, bound_variable(query, START_OF_WINDOW));
	add_column(&columns, shape->end, bound_variable(query, END_OF_WINDOW));
	add_column(&columns, shape->time, bound_variable(query, TIME_OF_WINDOW));
	if (!window_is_numbered(&query->window))
	{
		for (int i = 0; i < query->noutputs; i++)
			add_output(&columns, query, i, shape->outputs[i]);
		return columns;
	}

	/* In the row that hides an early result, all outputs but the keys are null. */
	add_column(&columns, shape->number, bound_variable(query, NUMBER_OF_WINDOW));
	for (int i = 0; i < query->nkeys; i++)
		add_output(&columns, query, query->keys[i].output, shape->outputs[query->keys[i].output]);
	return columns;
}

/* The position, among the keys and the bounds, of the one that a column is. Otherwise -1. */
static int
source_of(const EarlyColumns *columns, AttrNumber column)
{
	const Expr *definition = columns->definitions[column];

	return definition != NULL && IsA(definition, Var) ? ((const Var *) definition)->varattno - 1
													  : -1;
}

int
early_column_field(const EarlyColumns *columns, AttrNumber column)
{
	return source_of(columns, column) < columns->nkeys ? source_of(columns, column) : -1;
}

int
early_column_bound(const EarlyColumns *columns, AttrNumber column)
{
	return Max(source_of(columns, column) - columns->nkeys, -1);
}
