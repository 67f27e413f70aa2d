/*
 * choices.c
 *		Turns a reader's conditions into a list of keys to look up, and a range of windows to walk.
 *
 * Both may hold more than the conditions allow, but never less. The keys are multiplied out:
 *
 *	a IN (1, 2)						(1, any), (2, any)
 *	b = 7 OR b IS NULL				(any, 7), (any, null)
 *	the first AND the second		(1, 7), (1, null), (2, 7), (2, null)
 */
#include "postgres.h"

#include "miscadmin.h"
#include "nodes/nodeFuncs.h"
#include "utils/lsyscache.h"

#include "engine/output/narrowing.h"

/* An AND is not multiplied out beyond this. */
#define MAX_PRODUCT 100000

#define ALL_ENDS ((Ends){TIME_MIN, TIME_MAX})

typedef struct Chooser
{
	const ViewQuery *query;
	WindowSpec *window;
	const EarlyColumns *columns;
	const Conditions *conditions;
} Chooser;

static List *keys_of(const Chooser *chooser, Node *condition);
static Ends ends_of(const Chooser *chooser, Node *condition);

static KeyChoice *
any_key(const Chooser *chooser)
{
	return palloc0(sizeof(KeyChoice) + sizeof(Datum) * chooser->query->nkeys);
}

static KeyChoice *
key_with(const Chooser *chooser, int field, Datum value, bool isnull)
{
	KeyChoice *choice = any_key(chooser);

	choice->given = 1U << field;
	choice->nulls = (uint32) isnull << field;
	choice->values[field] = value;
	return choice;
}

/* Where both give a field, either value will do. */
static KeyChoice *
merge(const Chooser *chooser, const KeyChoice *a, const KeyChoice *b)
{
	KeyChoice *both = any_key(chooser);

	both->given = a->given | b->given;
	both->nulls = a->nulls | (b->nulls & ~a->given);
	for (int i = 0; i < chooser->query->nkeys; i++)
		both->values[i] = a->given >> i & 1 ? a->values[i] : b->values[i];
	return both;
}

static uint32
given_by_all(List *choices)
{
	uint32 given = PG_UINT32_MAX;
	ListCell *cell;

	foreach(cell, choices)
		given &= ((KeyChoice *) lfirst(cell))->given;
	return given;
}

/* Do the first choices already give every field that any of the second does? */
static bool
covers(List *first, List *second)
{
	uint32 given = given_by_all(first);
	ListCell *cell;

	foreach(cell, second)
	{
		if (((KeyChoice *) lfirst(cell))->given & ~given)
			return false;
	}
	return true;
}

static List *
multiply(const Chooser *chooser, List *a, List *b)
{
	List *fewer = list_length(a) <= list_length(b) ? a : b;
	List *more = fewer == a ? b : a;
	List *product = NIL;
	ListCell *outer;
	ListCell *inner;

	if (covers(fewer, more))
		return fewer;
	if (covers(more, fewer) ||
		(list_length(fewer) > 1 && (int64) list_length(a) * list_length(b) > MAX_PRODUCT))
		return more;
	foreach(outer, a)
	{
		foreach(inner, b)
			product = lappend(product, merge(chooser, lfirst(outer), lfirst(inner)));
	}
	return product;
}

static List *
keys_of_all(const Chooser *chooser, List *conditions, List *choices)
{
	ListCell *cell;

	foreach(cell, conditions)
		choices = multiply(chooser, choices, keys_of(chooser, lfirst(cell)));
	return choices;
}

/* Are values that the comparison finds equal one key to GROUP BY? */
static bool
agrees_with_grouping(const Chooser *chooser, const ColumnComparison *comparison, int field)
{
	return comparison->strategy == BTEqualStrategyNumber &&
		   (!OidIsValid(comparison->collation) ||
			comparison->collation ==
				exprCollation((Node *) chooser->query->keys[field].expression) ||
			get_collation_isdeterministic(comparison->collation));
}

static List *
keys_of_comparison(const Chooser *chooser, const ColumnComparison *comparison)
{
	int field = early_column_field(chooser->columns, comparison->column->varattno);
	List *choices = NIL;
	Datum *values;
	bool *nulls;
	int count;

	if (field < 0 || !agrees_with_grouping(chooser, comparison, field))
		return list_make1(any_key(chooser));
	count = comparison_values(chooser->conditions, comparison, &values, &nulls);
	for (int i = 0; i < count; i++)
	{
		if (!nulls[i] && !comparison_convert(chooser->conditions, comparison, &values[i]))
			return list_make1(any_key(chooser));
		choices = lappend(choices, key_with(chooser, field, values[i], nulls[i]));
	}
	return choices;
}

static List *
keys_of(const Chooser *chooser, Node *condition)
{
	List *choices = NIL;
	ColumnComparison comparison;
	ListCell *cell;

	CHECK_FOR_INTERRUPTS();
	check_stack_depth();
	if (is_andclause(condition))
		return keys_of_all(chooser, ((BoolExpr *) condition)->args, list_make1(any_key(chooser)));
	if (comparison_read(condition, &comparison))
		return keys_of_comparison(chooser, &comparison);
	if (!is_orclause(condition))
		return condition_is_false(chooser->conditions, condition) ? NIL
																  : list_make1(any_key(chooser));
	foreach(cell, ((BoolExpr *) condition)->args)
		choices = list_concat(choices, keys_of(chooser, lfirst(cell)));
	return choices;
}

bool
choose_keys(const ViewQuery *query, const EarlyColumns *columns, const Conditions *conditions,
			List **keys)
{
	Chooser chooser = {.query = query, .columns = columns, .conditions = conditions};
	uint32 all_fields = (1U << query->nkeys) - 1;
	List *sets = NIL;
	ListCell *cell;

	*keys = keys_of_all(&chooser, conditions->clauses, list_make1(any_key(&chooser)));

	/* The last field is then the number of the grouping set, and there are only a few. */
	foreach(cell, query->grouping_sets)
		sets = lappend(
			sets, key_with(&chooser, query->nkeys - 1, Int32GetDatum(lfirst_int(cell)), false));
	if (sets != NIL && !covers(*keys, sets))
		*keys = multiply(&chooser, *keys, sets);
	return (given_by_all(*keys) & all_fields) == all_fields && (query->nkeys > 0 || *keys == NIL);
}

KeyValues
key_choice_values(const KeyChoice *choice, int nfields)
{
	KeyValues key;

	for (int i = 0; i < nfields; i++)
	{
		key.values[i] = choice->values[i];
		key.nulls[i] = choice->nulls >> i & 1;
	}
	return key;
}

/* The ends of the windows that start from the lowest time to the highest. */
static Ends
ends_of_starts(WindowSpec *window, EventTime lowest, EventTime highest)
{
	if (!window_is_sliced(window) || highest > window->max_time)
		return (Ends){lowest, TIME_MAX};
	return (Ends){lowest, window_slice_at(window, Max(highest, window->min_time)).last_end};
}

/*
 * How far a bucket column can be from its window's start. Around a clock change date_trunc() can
 * give a time outside the window, and a date is on another clock than the start is.
 */
static int64
bucket_slack(const WindowSpec *window)
{
	int64 size = length_upper_bound(window->size);

	return length_is_under_a_day(window->size) ? 2 * size : MAX_ZONE_OFFSET;
}

static Ends
ends_of_value(const Chooser *chooser, const ColumnComparison *comparison, Datum value)
{
	int bound = early_column_bound(chooser->columns, comparison->column->varattno);
	EventTime lowest;
	EventTime highest;

	comparison_bounds(chooser->conditions, comparison, value, &lowest, &highest);
	if (bound == END_OF_WINDOW)
		return (Ends){time_add(lowest, -1), highest};
	if (bound == TIME_OF_WINDOW)
		return (Ends){lowest, time_add(highest, 1)};
	if (bound == START_OF_WINDOW)
		return ends_of_starts(chooser->window, lowest, highest);
	return ends_of_starts(chooser->window, time_add(lowest, -bucket_slack(chooser->window)),
						  time_add(highest, bucket_slack(chooser->window)));
}

static Ends
ends_hull(Ends a, Ends b)
{
	if (ends_are_empty(a) || ends_are_empty(b))
		return ends_are_empty(a) ? b : a;
	return (Ends){Min(a.after, b.after), Max(a.until, b.until)};
}

static Ends
ends_of_comparison(const Chooser *chooser, const ColumnComparison *comparison)
{
	AttrNumber column = comparison->column->varattno;
	Ends ends = NO_ENDS;
	Datum *values;
	bool *nulls;
	int count;

	if (early_column_bound(chooser->columns, column) < 0 &&
		!(bms_is_member(column, chooser->columns->buckets) &&
		  chooser->window->kind == WINDOW_TUMBLE))
		return ALL_ENDS;
	count = comparison_values(chooser->conditions, comparison, &values, &nulls);
	for (int i = 0; i < count; i++)
	{
		if (!nulls[i])
			ends = ends_hull(ends, ends_of_value(chooser, comparison, values[i]));
	}
	return ends;
}

static Ends
ends_of_all(const Chooser *chooser, List *conditions)
{
	Ends ends = ALL_ENDS;
	ListCell *cell;

	foreach(cell, conditions)
		ends = ends_common(ends, ends_of(chooser, lfirst(cell)));
	return ends;
}

static Ends
ends_of(const Chooser *chooser, Node *condition)
{
	Ends ends = NO_ENDS;
	ColumnComparison comparison;
	ListCell *cell;

	check_stack_depth();
	if (is_andclause(condition))
		return ends_of_all(chooser, ((BoolExpr *) condition)->args);
	if (comparison_read(condition, &comparison))
		return ends_of_comparison(chooser, &comparison);
	if (!is_orclause(condition))
		return condition_is_false(chooser->conditions, condition) ? NO_ENDS : ALL_ENDS;
	foreach(cell, ((BoolExpr *) condition)->args)
		ends = ends_hull(ends, ends_of(chooser, lfirst(cell)));
	return ends;
}

Ends
choose_ends(ViewQuery *query, const EarlyColumns *columns, const Conditions *conditions)
{
	return ends_of_all(&(Chooser){query, &query->window, columns, conditions}, conditions->clauses);
}
