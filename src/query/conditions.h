/*
 * conditions.h
 *		What a reader's WHERE clause says of the rows that it can want.
 *
 * A "condition" is a clause in a form that may be tested early: as the view's owner, and on windows
 * that the reader will never see, such as those that HAVING rejects. It applies only comparisons
 * and leakproof functions to the result's columns. Whatever reads no column is a "value", which the
 * reader computes beforehand, and which the condition holds as a constant or a numbered parameter.
 *
 * A condition may pass rows that its clause rejects, but never the reverse:
 *
 *	clause		(k = $1 AND f(k)) OR window_end > now() - '1 hour'
 *	condition	k = <value 0> OR window_end > <value 1>
 */
#ifndef WINDOWSTREAM_CONDITIONS_H
#define WINDOWSTREAM_CONDITIONS_H

#include "access/stratnum.h"
#include "nodes/params.h"
#include "nodes/primnodes.h"
#include "pgtime.h"

#include "util/times.h"

/* No zone's clock is as much as this from UTC, not even one that is given by a POSIX rule. */
#define MAX_ZONE_OFFSET (8 * USECS_PER_DAY)

typedef struct Conditions
{
	List *clauses; /* all of them must hold */
	ParamExecData *values;
	pg_tz *zone; /* the reader's, in which a timestamptz compares with a timestamp or a date */
} Conditions;

/* A condition that compares a column with a value, by the ordering of the column's type. */
typedef struct ColumnComparison
{
	const Var *column;
	StrategyNumber strategy; /* with the column on the left */
	Expr *value;
	Oid opno;		   /* invalid for IS NULL, and for a boolean column by itself */
	Oid collation;	   /* of the operator */
	Oid column_type;   /* as the operator declares them */
	Oid value_type;	   /* of an array's elements */
	bool is_array;	   /* it holds if it does for any element */
	bool matches_null; /* a null value equals a null column */
} ColumnComparison;

/*
 * The conditions that follow from clauses on the relation "varno". The expressions of their values
 * are added to the list, whose positions number the parameters.
 */
extern List *conditions_extract(List *clauses, int varno, List **values);

/* The conditions that follow from these, and read no other columns. */
extern List *conditions_on_columns(List *conditions, const Bitmapset *columns);

/* The conditions that follow from these, and read none of those values. */
extern List *conditions_without_values(List *conditions, const Bitmapset *values);

/* Puts the expressions of the values back, for EXPLAIN. */
extern List *conditions_with_values(List *conditions, List *values);

extern Bitmapset *columns_of(Node *condition);
extern Bitmapset *parameters_of(Node *expression);

/* The columns of which the conditions allow only listed values. */
extern Bitmapset *conditions_fixed_columns(List *conditions);

/* Is this a condition that reads no column, and that is false or null? */
extern bool condition_is_false(const Conditions *conditions, Node *condition);

extern bool comparison_read(Node *condition, ColumnComparison *comparison);

/* The value, or an array's elements, without the nulls that match nothing. Returns how many. */
extern int comparison_values(const Conditions *conditions, const ColumnComparison *comparison,
							 Datum **values, bool **nulls);

/*
 * Converts a value to the column's type, so that a column which equals the value also equals the
 * result. Returns false if it knows no such conversion.
 */
extern bool comparison_convert(const Conditions *conditions, const ColumnComparison *comparison,
							   Datum *value);

/*
 * For a column of a timestamp type or of dates, which count as their midnights: the lowest and the
 * highest time that it can have if it compares so with the value.
 */
extern void comparison_bounds(const Conditions *conditions, const ColumnComparison *comparison,
							  Datum value, EventTime *lowest, EventTime *highest);

#endif
