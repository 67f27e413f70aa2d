/*
 * comparison.c
 *		Reads a condition as "column, operator, value", and gives the value in the column's terms.
 */
#include "postgres.h"

#include "access/nbtree.h"
#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "utils/array.h"
#include "utils/builtins.h"
#include "utils/date.h"
#include "utils/lsyscache.h"
#include "utils/typcache.h"

#include "query/conditions.h"

static const Var *
column_in(Node *node)
{
	while (IsA(node, RelabelType))
		node = (Node *) ((RelabelType *) node)->arg;
	return IsA(node, Var) ? (Var *) node : NULL;
}

static bool
is_value(const Node *node)
{
	return IsA(node, Const) || IsA(node, Param);
}

static NullableDatum
value_of(const Conditions *conditions, const Node *value)
{
	const ParamExecData *parameter;

	if (IsA(value, Const))
		return (NullableDatum){((const Const *) value)->constvalue,
							   ((const Const *) value)->constisnull};
	parameter = &conditions->values[((const Param *) value)->paramid];
	return (NullableDatum){parameter->value, parameter->isnull};
}

bool
condition_is_false(const Conditions *conditions, Node *condition)
{
	return is_value(condition) && (value_of(conditions, condition).isnull ||
								   !DatumGetBool(value_of(conditions, condition).value));
}

static bool
read_operator(Oid opno, Oid collation, List *arguments, ColumnComparison *comparison)
{
	Node *column = linitial(arguments);
	Node *value = llast(arguments);
	const TypeCacheEntry *type;
	int strategy;

	if (list_length(arguments) != 2)
		return false;
	if (is_value(column) && !comparison->is_array)
	{
		value = column;
		column = lsecond(arguments);
		opno = get_commutator(opno);
	}
	if (!is_value(value) || (comparison->column = column_in(column)) == NULL)
		return false;
	type = lookup_type_cache(comparison->column->vartype, TYPECACHE_BTREE_OPFAMILY);
	if (!op_in_opfamily(opno, type->btree_opf))
		return false;
	get_op_opfamily_properties(opno, type->btree_opf, false, &strategy, &comparison->column_type,
							   &comparison->value_type);
	comparison->strategy = (StrategyNumber) strategy;
	comparison->value = (Expr *) value;
	comparison->opno = opno;
	comparison->collation = collation;
	return comparison->column_type == type->btree_opintype;
}

static bool
read_constant(Node *column, Const *value, ColumnComparison *comparison)
{
	comparison->column = column_in(column);
	comparison->strategy = BTEqualStrategyNumber;
	comparison->value = (Expr *) value;
	comparison->matches_null = value->constisnull;
	return comparison->column != NULL;
}

bool
comparison_read(Node *condition, ColumnComparison *comparison)
{
	bool is_negated = is_notclause(condition);
	Node *node = is_negated ? (Node *) get_notclausearg(condition) : condition;
	const OpExpr *call = (OpExpr *) node;
	const ScalarArrayOpExpr *list = (ScalarArrayOpExpr *) node;
	const NullTest *test = (NullTest *) node;

	*comparison = (ColumnComparison){.is_array = IsA(node, ScalarArrayOpExpr),
									 .matches_null = IsA(node, DistinctExpr)};
	if (IsA(node, Var))
		return read_constant(node, (Const *) makeBoolConst(!is_negated, false), comparison);
	if (is_negated != IsA(node, DistinctExpr))
		return false;
	if (IsA(node, OpExpr) || IsA(node, DistinctExpr))
		return read_operator(call->opno, call->inputcollid, call->args, comparison);
	if (IsA(node, ScalarArrayOpExpr))
		return list->useOr && read_operator(list->opno, list->inputcollid, list->args, comparison);
	return IsA(node, NullTest) && test->nulltesttype == IS_NULL && !test->argisrow &&
		   read_constant((Node *) test->arg, (Const *) makeBoolConst(false, true), comparison);
}

int
comparison_values(const Conditions *conditions, const ColumnComparison *comparison, Datum **values,
				  bool **nulls)
{
	NullableDatum value = value_of(conditions, (Node *) comparison->value);
	const TypeCacheEntry *element;
	ArrayType *array;
	int count;
	int kept = 0;

	if (value.isnull && !comparison->matches_null)
		return 0;
	if (!comparison->is_array)
	{
		*values = memcpy(palloc(sizeof(Datum)), &value.value, sizeof(Datum));
		*nulls = memcpy(palloc(sizeof(bool)), &value.isnull, sizeof(bool));
		return 1;
	}
	array = DatumGetArrayTypeP(value.value);
	element = lookup_type_cache(ARR_ELEMTYPE(array), 0);
	deconstruct_array(array, element->type_id, element->typlen, element->typbyval,
					  element->typalign, values, nulls, &count);
	for (int i = 0; i < count; i++)
	{
		if (!(*nulls)[i])
			(*values)[kept++] = (*values)[i];
	}
	memset(*nulls, false, count);
	return kept;
}

/* The value as its own type has it, but with a date as its midnight. */
static EventTime
plain_time(Oid type, Datum value)
{
	int overflow;

	return type == DATEOID ? date2timestamp_opt_overflow(DatumGetDateADT(value), &overflow)
						   : DatumGetTimestamp(value);
}

/* Converts as a comparison with a timestamptz does. */
static EventTime
instant_of(const Conditions *conditions, Oid type, Datum value)
{
	pg_tz *own_zone = session_timezone;
	EventTime instant;
	int overflow;

	if (type == TIMESTAMPTZOID)
		return DatumGetTimestampTz(value);
	session_timezone = conditions->zone;
	instant = type == DATEOID
				  ? date2timestamptz_opt_overflow(DatumGetDateADT(value), &overflow)
				  : timestamp2timestamptz_opt_overflow(DatumGetTimestamp(value), &overflow);
	session_timezone = own_zone;
	return instant;
}

static bool
is_time(Oid type)
{
	return type == TIMESTAMPTZOID || type == TIMESTAMPOID || type == DATEOID;
}

static bool
is_integer(Oid type)
{
	return type == INT2OID || type == INT4OID || type == INT8OID;
}

/* An operator on any array or any row says nothing of its arguments' types. */
static bool
has_type_of_column(const ColumnComparison *comparison)
{
	Oid type = exprType((Node *) comparison->value);

	if (comparison->column_type != comparison->value_type)
		return false;
	if (get_typtype(comparison->value_type) != TYPTYPE_PSEUDO)
		return true;
	return getBaseType(comparison->is_array ? get_base_element_type(type) : type) ==
		   getBaseType(comparison->column->vartype);
}

/* A number that the column's type cannot hold equals no column, so it may become any other. */
bool
comparison_convert(const Conditions *conditions, const ColumnComparison *comparison, Datum *value)
{
	Oid from = comparison->value_type;
	Oid to = comparison->column_type;

	if (!OidIsValid(comparison->opno) || has_type_of_column(comparison))
		return true;
	if (is_integer(from) && is_integer(to))
	{
		int64 number = from == INT8OID	 ? DatumGetInt64(*value)
					   : from == INT4OID ? DatumGetInt32(*value)
										 : DatumGetInt16(*value);

		*value = to == INT8OID	 ? Int64GetDatum(number)
				 : to == INT4OID ? Int32GetDatum((int32) number)
								 : Int16GetDatum((int16) number);
	}
	else if (from == FLOAT8OID && to == FLOAT4OID)
		*value = Float4GetDatum((float4) DatumGetFloat8(*value));
	else if (from == FLOAT4OID && to == FLOAT8OID)
		*value = Float8GetDatum(DatumGetFloat4(*value));
	else if (from == NAMEOID && to == TEXTOID)
		*value = DirectFunctionCall1(name_text, *value);
	else if (is_time(from) && to == TIMESTAMPTZOID)
		*value = TimestampTzGetDatum(instant_of(conditions, from, *value));
	else if (from == DATEOID && to == TIMESTAMPOID)
		*value = TimestampGetDatum(plain_time(from, *value));
	else
		return false;
	return true;
}

void
comparison_bounds(const Conditions *conditions, const ColumnComparison *comparison, Datum value,
				  EventTime *lowest, EventTime *highest)
{
	StrategyNumber strategy = comparison->strategy;
	Oid type = comparison->value_type;
	EventTime time;
	int64 slack;

	*lowest = TIME_MIN;
	*highest = TIME_MAX;
	if (!is_time(comparison->column_type) || !is_time(type))
		return;
	time = comparison->column_type == TIMESTAMPTZOID ? instant_of(conditions, type, value)
													 : plain_time(type, value);

	/* Here it is the column that is converted, and a clock change can upset the order. */
	if (comparison->column_type != TIMESTAMPTZOID && type == TIMESTAMPTZOID)
		slack = MAX_ZONE_OFFSET;
	else
		slack = strategy == BTLessStrategyNumber || strategy == BTGreaterStrategyNumber ? -1 : 0;
	if (strategy >= BTEqualStrategyNumber)
		*lowest = time_add(time, -slack);
	if (strategy <= BTEqualStrategyNumber)
		*highest = time_add(time, slack);
}
