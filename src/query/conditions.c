/*
 * conditions.c
 *		Finds the part of a reader's clauses that may be tested early. conditions.h has the terms.
 */
#include "postgres.h"

#include "access/transam.h"
#include "miscadmin.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/clauses.h"
#include "optimizer/optimizer.h"
#include "utils/lsyscache.h"
#include "utils/typcache.h"

#include "query/conditions.h"

/* Returns what may stand for a clause that is no AND or OR, or NULL to give that clause up. */
typedef Node *(*LeafFilter)(Node *leaf, void *arg);

typedef struct Extraction
{
	int varno;
	List *values;
} Extraction;

static Node *weaken(Node *clause, LeafFilter filter, void *arg);

static List *
weaken_each(List *clauses, LeafFilter filter, void *arg)
{
	List *kept = NIL;
	ListCell *cell;

	foreach(cell, clauses)
	{
		Node *weaker = weaken(lfirst(cell), filter, arg);

		if (weaker != NULL)
			kept = lappend(kept, weaker);
	}
	return kept;
}

/* A clause that is given up counts as true. So an AND loses that arm, and an OR is lost whole. */
static Node *
weaken(Node *clause, LeafFilter filter, void *arg)
{
	List *arms;

	check_stack_depth();
	if (!is_andclause(clause) && !is_orclause(clause))
		return filter(clause, arg);
	arms = weaken_each(((BoolExpr *) clause)->args, filter, arg);
	if (is_andclause(clause))
		return arms ? (Node *) make_ands_explicit(arms) : NULL;
	return list_length(arms) == list_length(((BoolExpr *) clause)->args)
			   ? (Node *) make_orclause(arms)
			   : NULL;
}

static bool
reads_column(Node *node, Extraction *extraction)
{
	if (node != NULL && IsA(node, Var))
		return ((Var *) node)->varno == extraction->varno && ((Var *) node)->varlevelsup == 0;
	return expression_tree_walker(node, reads_column, extraction);
}

static bool
is_harmless_function(Oid function)
{
	return function < FirstGenbkiObjectId && get_func_leakproof(function);
}

/*
 * Many comparisons, such as those of numeric, are not marked leakproof. But only a superuser can
 * give a type its ordering, and the view itself compares its keys by that.
 */
static bool
is_harmless_operator(Oid opno, List *arguments)
{
	Oid family =
		lookup_type_cache(exprType(linitial(arguments)), TYPECACHE_BTREE_OPFAMILY)->btree_opf;

	return is_harmless_function(get_opcode(opno)) || op_in_opfamily(opno, family) ||
		   get_op_opfamily_strategy(get_negator(opno), family) == BTEqualStrategyNumber;
}

static bool
is_harmless_node(Node *node)
{
	switch (nodeTag(node))
	{
		case T_Var:
			return ((Var *) node)->varattno > 0;
		case T_OpExpr:
		case T_DistinctExpr:
			return is_harmless_operator(((OpExpr *) node)->opno, ((OpExpr *) node)->args);
		case T_ScalarArrayOpExpr:
			return is_harmless_operator(((ScalarArrayOpExpr *) node)->opno,
										((ScalarArrayOpExpr *) node)->args);
		case T_FuncExpr:
			return is_harmless_function(((FuncExpr *) node)->funcid);
		case T_List:
		case T_BoolExpr:
		case T_BooleanTest:
		case T_CoalesceExpr:
		case T_NullTest:
		case T_RelabelType:
			return true;
		default:
			return false;
	}
}

static bool
must_wait(Node *node, Extraction *extraction)
{
	if (!reads_column(node, extraction))
		return contain_volatile_functions(node) || contain_subplans(node);
	return !is_harmless_node(node) || expression_tree_walker(node, must_wait, extraction);
}

static Node *
number_values(Node *node, Extraction *extraction)
{
	Param *parameter;

	if (node == NULL || IsA(node, Const) || IsA(node, List) || reads_column(node, extraction))
		return expression_tree_mutator(node, number_values, extraction);
	parameter = makeNode(Param);
	parameter->paramkind = PARAM_EXEC;
	parameter->paramid = list_length(extraction->values);
	parameter->paramtype = exprType(node);
	parameter->paramtypmod = exprTypmod(node);
	parameter->paramcollid = exprCollation(node);
	parameter->location = -1;
	extraction->values = lappend(extraction->values, node);
	return (Node *) parameter;
}

static Node *
if_harmless(Node *leaf, void *extraction)
{
	return must_wait(leaf, extraction) ? NULL : leaf;
}

List *
conditions_extract(List *clauses, int varno, List **values)
{
	Extraction extraction = {varno, *values};
	Node *conditions =
		number_values((Node *) weaken_each(clauses, if_harmless, &extraction), &extraction);

	*values = extraction.values;
	return (List *) conditions;
}

static bool
add_columns(Node *node, Bitmapset **columns)
{
	if (node != NULL && IsA(node, Var))
		*columns = bms_add_member(*columns, ((Var *) node)->varattno);
	return expression_tree_walker(node, add_columns, columns);
}

Bitmapset *
columns_of(Node *condition)
{
	Bitmapset *columns = NULL;

	(void) add_columns(condition, &columns);
	return columns;
}

static bool
add_parameters(Node *node, Bitmapset **parameters)
{
	if (node != NULL && IsA(node, Param) && ((Param *) node)->paramkind == PARAM_EXEC)
		*parameters = bms_add_member(*parameters, ((Param *) node)->paramid);
	return expression_tree_walker(node, add_parameters, parameters);
}

/* Leaves out the parameters that come from the client. */
Bitmapset *
parameters_of(Node *expression)
{
	Bitmapset *parameters = NULL;

	(void) add_parameters(expression, &parameters);
	return parameters;
}

static Node *
if_reads_only(Node *leaf, void *columns)
{
	return bms_is_subset(columns_of(leaf), columns) ? leaf : NULL;
}

List *
conditions_on_columns(List *conditions, const Bitmapset *columns)
{
	return weaken_each(conditions, if_reads_only, unconstify(Bitmapset *, columns));
}

static Node *
unless_reads(Node *leaf, void *values)
{
	return bms_overlap(parameters_of(leaf), values) ? NULL : leaf;
}

List *
conditions_without_values(List *conditions, const Bitmapset *values)
{
	return weaken_each(conditions, unless_reads, unconstify(Bitmapset *, values));
}

static Node *
restore_values(Node *node, List *values)
{
	if (node != NULL && IsA(node, Param))
		return list_nth(values, ((Param *) node)->paramid);
	return expression_tree_mutator(node, restore_values, values);
}

List *
conditions_with_values(List *conditions, List *values)
{
	return (List *) restore_values((Node *) conditions, values);
}

/* In "$1 IS NULL OR k = $1", it hopes that the first arm is false. */
static Bitmapset *
fixed_by_all_arms(List *arms)
{
	Bitmapset *fixed = columns_of((Node *) arms);
	ListCell *cell;

	foreach(cell, arms)
	{
		if (columns_of(lfirst(cell)) != NULL)
			fixed = bms_int_members(fixed, conditions_fixed_columns(list_make1(lfirst(cell))));
	}
	return fixed;
}

Bitmapset *
conditions_fixed_columns(List *conditions)
{
	Bitmapset *fixed = NULL;
	ListCell *cell;

	foreach(cell, conditions)
	{
		Node *condition = lfirst(cell);
		ColumnComparison comparison;

		if (is_andclause(condition))
			fixed = bms_join(fixed, conditions_fixed_columns(((BoolExpr *) condition)->args));
		else if (is_orclause(condition))
			fixed = bms_join(fixed, fixed_by_all_arms(((BoolExpr *) condition)->args));
		else if (comparison_read(condition, &comparison) &&
				 comparison.strategy == BTEqualStrategyNumber)
			fixed = bms_add_member(fixed, comparison.column->varattno);
	}
	return fixed;
}
