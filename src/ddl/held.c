/*
 * held.c
 *		Which types and aggregates a view keeps values or states of.
 */
#include "postgres.h"

#include "catalog/pg_aggregate.h"
#include "catalog/pg_type.h"
#include "funcapi.h"
#include "miscadmin.h"
#include "nodes/nodeFuncs.h"
#include "utils/lsyscache.h"
#include "utils/syscache.h"
#include "utils/typcache.h"

#include "ddl/held.h"
#include "query/definition.h"

static bool
type_contains(Oid outer, Oid inner)
{
	bool found = false;
	TupleDesc fields;

	check_stack_depth();
	if (outer == inner || !OidIsValid(outer))
		return outer == inner;
	switch (get_typtype(outer))
	{
		case TYPTYPE_DOMAIN:
			return type_contains(getBaseType(outer), inner);
		case TYPTYPE_RANGE:
			return type_contains(get_range_subtype(outer), inner);
		case TYPTYPE_MULTIRANGE:
			return type_contains(get_multirange_range(outer), inner);
		case TYPTYPE_COMPOSITE:
			fields = lookup_rowtype_tupdesc_copy(outer, -1);
			for (int i = 0; i < fields->natts; i++)
				found |= type_contains(TupleDescAttr(fields, i)->atttypid, inner);
			return found;
		default:
			return type_contains(get_element_type(outer), inner);
	}
}

static Oid
state_type(Oid aggregate)
{
	return GetSysCacheOid1(AGGFNOID, Anum_pg_aggregate_aggtranstype, ObjectIdGetDatum(aggregate));
}

/* An anonymous row has its fields from ROW(), or from a function's OUT parameters. */
static bool
value_holds_type(Node *value, Oid type)
{
	TupleDesc fields = exprType(value) == RECORDOID ? get_expr_result_tupdesc(value, true) : NULL;

	for (int i = 0; fields != NULL && i < fields->natts; i++)
	{
		if (type_contains(TupleDescAttr(fields, i)->atttypid, type))
			return true;
	}
	return type_contains(exprType(value), type);
}

/* Keys and the arguments of aggregates are target entries. */
static bool
node_holds_type(Node *node, Oid *type)
{
	if (node == NULL)
		return false;
	if ((IsA(node, Var) && type_contains(exprType(node), *type)) ||
		(IsA(node, TargetEntry) &&
		 value_holds_type((Node *) ((TargetEntry *) node)->expr, *type)) ||
		(IsA(node, Aggref) && type_contains(state_type(((Aggref *) node)->aggfnoid), *type)) ||
		(IsA(node, RowExpr) && exprType(node) == RECORDOID && value_holds_type(node, *type)))
		return true;
	return expression_tree_walker(node, node_holds_type, type);
}

static bool
column_holds_type(const View *view, const char *name, Oid type)
{
	return name != NULL &&
		   type_contains(get_atttype(view->stream, get_attnum(view->stream, name)), type);
}

bool
view_holds_type(const View *view, Oid type)
{
	ListCell *cell;

	foreach(cell, view->carried_columns)
	{
		if (column_holds_type(view, lfirst(cell), type))
			return true;
	}
	return column_holds_type(view, view->options.watermark_by, type) ||
		   query_tree_walker(definition_fetch(view->definition), node_holds_type, &type,
							 QTW_IGNORE_JOINALIASES);
}

static bool
node_calls_aggregate(Node *node, Oid *aggregate)
{
	if (node == NULL)
		return false;
	return (IsA(node, Aggref) && ((Aggref *) node)->aggfnoid == *aggregate) ||
		   expression_tree_walker(node, node_calls_aggregate, aggregate);
}

bool
view_uses_aggregate(const View *view, Oid aggregate)
{
	return query_tree_walker(definition_fetch(view->definition), node_calls_aggregate, &aggregate,
							 QTW_IGNORE_JOINALIASES);
}
