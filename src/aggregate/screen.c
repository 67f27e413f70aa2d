/*
 * screen.c
 *		Finds the rows that would make an aggregate raise when their window is computed.
 *
 * An aggregate that keeps its rows reads them only when the window fires. If a row raises then, it
 * is too late to quarantine it: the other aggregates have counted it, and its other columns are
 * gone. So rows are "screened" on arrival: each is given to the transition function as the first
 * row of a group.
 *
 * That doubles the calls, so only "suspect" rows are screened. For a built-in aggregate we know
 * which rows can raise, and usually none can. For a user's aggregate all rows are suspect. It may
 * also raise for a row only because the row came first, as a balance that must not fall below zero
 * does. So there a row is blamed only if it also raises after the earlier rows of its window.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "access/transam.h"
#include "catalog/pg_aggregate.h"
#include "catalog/pg_type.h"
#include "miscadmin.h"
#include "utils/array.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/syscache.h"
#include "utils/typcache.h"

#include "aggregate/support.h"
#include "util/guard.h"

typedef enum Suspects
{
	SUSPECT_NONE,
	SUSPECT_NULL_KEYS,
	SUSPECT_ODD_ARRAYS, /* null, empty, or not of the shape of the first in their state */
	SUSPECT_ALL
} Suspects;

typedef struct Screen
{
	Aggregate *holder;
	const Aggregate *aggregate;
	Column **args;
	Column *filter;
	Suspects suspects;
	Support *support;
	Codec *codecs;
	MemoryContext scratch;
} Screen;

/* One row, to be tried after some of the rows that some states hold. */
typedef struct Attempt
{
	Screen *screen;
	Arena *arena;
	uint32 row;
	WindowStates earlier;
	int64 nearlier;
} Attempt;

/*
 * Tries the row alone, except that array_agg() of arrays tries it after the first row of the state
 * that it joins (NULL for a new state), whose shape it must match. Under an evictor that first row
 * may yet be removed, so it is not used.
 */
static Attempt
first_attempt(Screen *screen, Arena *arena, char *state, uint32 row)
{
	bool follows_first = screen->suspects == SUSPECT_ODD_ARRAYS && state != NULL &&
						 screen->holder == screen->aggregate;

	return (Attempt){screen, arena, row, {.only = state, .count = follows_first}, 1};
}

static ByteReader
earlier_rows(const Attempt *attempt, int number)
{
	Aggregate *holder = attempt->screen->holder;

	return holder->kernel->held_rows(holder, attempt->arena,
									 window_state(&attempt->earlier, number),
									 attempt->screen->aggregate);
}

static bool
is_odd_array(const Attempt *attempt, Datum value)
{
	ArrayType *array = DatumGetArrayTypeP(value);
	ByteReader rows = attempt->earlier.count > 0 ? earlier_rows(attempt, 0) : byte_reader("", 0);
	ArrayType *first;
	bool isnull;

	if (ARR_NDIM(array) == 0 || reader_at_end(&rows))
		return ARR_NDIM(array) == 0;
	value = codec_read(&attempt->screen->codecs[0], &rows, &isnull);
	if (isnull)
		return false;
	first = DatumGetArrayTypeP(value);

	/* The lower bounds follow the dimensions. */
	return ARR_NDIM(array) != ARR_NDIM(first) ||
		   memcmp(ARR_DIMS(array), ARR_DIMS(first), 2 * sizeof(int) * ARR_NDIM(first)) != 0;
}

static bool
is_suspect(const Attempt *attempt)
{
	Screen *screen = attempt->screen;
	MemoryContext previous;
	bool is_odd;

	if (!passes_filter(screen->filter, attempt->row))
		return false;
	if (screen->suspects == SUSPECT_ALL || screen->args[0]->nulls[attempt->row])
		return true;
	if (screen->suspects == SUSPECT_NULL_KEYS)
		return false;
	previous = MemoryContextSwitchTo(screen->scratch);
	is_odd = is_odd_array(attempt, screen->args[0]->values[attempt->row]);
	MemoryContextSwitchTo(previous);
	MemoryContextReset(screen->scratch);
	return is_odd;
}

static void
make_attempt(void *arg)
{
	const Attempt *attempt = arg;
	Screen *screen = attempt->screen;
	int64 remaining = attempt->nearlier;
	MemoryContext previous;
	Transition state;

	MemoryContextReset(screen->scratch);
	previous = MemoryContextSwitchTo(screen->scratch);
	support_begin(screen->support);
	state = support_initial_state(screen->support);
	for (int i = 0; i < attempt->earlier.count && remaining > 0; i++)
		remaining -= support_add_stored_rows(screen->support, &state, screen->aggregate,
											 screen->codecs, earlier_rows(attempt, i), remaining);
	support_add_row(screen->support, &state, screen->args, attempt->row);
	support_end(screen->support);
	MemoryContextSwitchTo(previous);
}

/* Raises if aggregates_blame_row() might blame one of the rows, which have just been added. */
void
aggregates_screen(AggregateSet *set, Arena *arena, char *const *states, const uint32 *rows,
				  int count)
{
	ListCell *cell;

	foreach(cell, set->screens)
	{
		Screen *screen = lfirst(cell);

		if (screen->suspects == SUSPECT_NULL_KEYS && !screen->args[0]->has_nulls)
			continue;
		for (int i = 0; i < count; i++)
		{
			Attempt attempt = first_attempt(screen, arena, states[i], rows[i]);

			if (is_suspect(&attempt))
				make_attempt(&attempt);
		}
	}
}

/*
 * Returns the message of the error that a row is to blame for, or NULL. The row has not been added.
 * It would join the state, or a new one for NULL, and follow the rows of the earlier states.
 */
char *
aggregates_blame_row(AggregateSet *set, Arena *arena, char *state, const WindowStates *earlier,
					 uint32 row)
{
	ListCell *cell;

	foreach(cell, set->screens)
	{
		Screen *screen = lfirst(cell);
		Attempt attempt = first_attempt(screen, arena, state, row);
		char *error = is_suspect(&attempt) ? run_guarded(make_attempt, &attempt) : NULL;

		if (error == NULL)
			continue;
		if (screen->aggregate->aggref->aggfnoid < FirstGenbkiObjectId || earlier->count == 0)
			return error;
		attempt.earlier = *earlier;
		attempt.nearlier = SCREEN_EARLIER_ROWS;
		if (run_guarded(make_attempt, &attempt) != NULL)
			return error;
	}
	return NULL;
}

/* Does every value of the type have a form in the result, which is json or jsonb? */
static bool
always_converts(Oid type, Oid result)
{
	TupleDesc fields;
	bool converts = true;

	check_stack_depth();
	type = getBaseType(type);
	if (OidIsValid(get_element_type(type)))
		return always_converts(get_element_type(type), result);

	/* Some json is not valid jsonb, and a user's type may have a cast that raises. */
	if (get_typtype(type) != TYPTYPE_COMPOSITE)
		return type == JSONOID
				   ? result == JSONOID
				   : (type < FirstGenbkiObjectId && type != RECORDOID) || type_is_enum(type);
	fields = lookup_rowtype_tupdesc(type, -1);
	for (int i = 0; converts && i < fields->natts; i++)
		converts = TupleDescAttr(fields, i)->attisdropped ||
				   always_converts(TupleDescAttr(fields, i)->atttypid, result);
	ReleaseTupleDesc(fields);
	return converts;
}

static Suspects
suspects_of_built_in(const Aggref *aggref)
{
	ListCell *cell;

	if (aggref->aggfnoid == F_ARRAY_AGG_ANYARRAY)
		return SUSPECT_ODD_ARRAYS;
	if (aggref->aggkind != AGGKIND_NORMAL ||
		(aggref->aggtype != JSONOID && aggref->aggtype != JSONBOID))
		return SUSPECT_NONE;
	foreach(cell, aggref->aggargtypes)
	{
		if (!always_converts(lfirst_oid(cell), aggref->aggtype))
			return SUSPECT_ALL;
	}
	return list_length(aggref->aggargtypes) == 2 ? SUSPECT_NULL_KEYS : SUSPECT_NONE;
}

static Suspects
suspects_of(const Aggref *aggref)
{
	HeapTuple tuple;
	Oid transition;

	if (aggref->aggfnoid < FirstGenbkiObjectId)
		return suspects_of_built_in(aggref);
	if (is_own_aggregate(aggref->aggfnoid))
		return SUSPECT_NONE;
	tuple = SearchSysCache1(AGGFNOID, ObjectIdGetDatum(aggref->aggfnoid));
	if (!HeapTupleIsValid(tuple))
		elog(ERROR, "cache lookup failed for aggregate %u", aggref->aggfnoid);
	transition = ((Form_pg_aggregate) GETSTRUCT(tuple))->aggtransfn;
	ReleaseSysCache(tuple);

	/* These only collect their rows, for a final function. */
	if (transition == F_ARRAY_APPEND || transition == F_ARRAY_AGG_TRANSFN ||
		transition == F_TEXTCAT || transition == F_STRING_AGG_TRANSFN ||
		transition == F_ORDERED_SET_TRANSITION || transition == F_ORDERED_SET_TRANSITION_MULTI)
		return SUSPECT_NONE;
	return SUSPECT_ALL;
}

/* Has the set try the aggregate's rows as they arrive, if any of them could make it raise. */
void
screen_aggregate(AggregateSet *set, Aggregate *holder, const Aggregate *aggregate, Column **args,
				 Column *filter)
{
	Suspects suspects = suspects_of(aggregate->aggref);
	Screen *screen;

	if (suspects == SUSPECT_NONE)
		return;
	screen = palloc(sizeof(Screen));
	*screen = (Screen){.holder = holder,
					   .aggregate = aggregate,
					   .args = args,
					   .filter = filter,
					   .suspects = suspects,
					   .support = support_create(aggregate->aggref, false),
					   .codecs = argument_codecs(aggregate)};
	screen->scratch =
		AllocSetContextCreate(CurrentMemoryContext, "windowstream screen", ALLOCSET_DEFAULT_SIZES);
	set->screens = lappend(set->screens, screen);
}
