/*
 * narrowing.c
 *		Tests a reader's conditions on each key and window, before any aggregate is finished.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "executor/executor.h"
#include "nodes/nodeFuncs.h"
#include "utils/memutils.h"

#include "engine/output/narrowing.h"

/* So many windows are tested by their bounds alone, in the hope of reading no state. */
#define MAX_TRIED_WINDOWS 32

/* Some conditions, and the columns to compute for them. */
typedef struct Test
{
	ExprState *conditions; /* NULL if there are none */
	int ncolumns;
	AttrNumber *columns;
	ExprState **definitions;
} Test;

struct Narrowing
{
	ViewQuery *query;
	const EarlyColumns *columns;
	const Conditions *conditions;
	ExprContext *econtext;
	MemoryContext key_memory;
	TupleTableSlot *inputs; /* the keys and the bounds */
	TupleTableSlot *row;	/* with the result's columns */
	bool reads_keys;
	Test of_key;
	Test of_window;
	Test of_both;
};

static Test
make_test(const EarlyColumns *columns, List *conditions)
{
	Bitmapset *read = columns_of((Node *) conditions);
	Test test = {.conditions = ExecInitQual(conditions, NULL),
				 .columns = palloc(sizeof(AttrNumber) * bms_num_members(read)),
				 .definitions = palloc(sizeof(ExprState *) * bms_num_members(read))};

	for (int column = -1; (column = bms_next_member(read, column)) >= 0; test.ncolumns++)
	{
		test.columns[test.ncolumns] = (AttrNumber) column;
		test.definitions[test.ncolumns] = ExecInitExpr(columns->definitions[column], NULL);
	}
	return test;
}

/* The columns are computed in the view's time zone, and compared in the reader's. */
static bool
passes(Narrowing *narrowing, const Test *test)
{
	ExprContext *econtext = narrowing->econtext;
	TupleTableSlot *row = narrowing->row;
	pg_tz *own_zone = session_timezone;
	volatile bool passed;

	if (test->conditions == NULL)
		return true;
	ResetExprContext(econtext);
	econtext->ecxt_scantuple = narrowing->inputs;
	for (int i = 0; i < test->ncolumns; i++)
		row->tts_values[test->columns[i] - 1] = ExecEvalExprSwitchContext(
			test->definitions[i], econtext, &row->tts_isnull[test->columns[i] - 1]);
	econtext->ecxt_scantuple = row;
	if (own_zone == narrowing->conditions->zone)
		return ExecQual(test->conditions, econtext);
	session_timezone = narrowing->conditions->zone;
	PG_TRY();
	{
		passed = ExecQual(test->conditions, econtext);
	}
	PG_FINALLY();
	{
		session_timezone = own_zone;
	}
	PG_END_TRY();
	return passed;
}

static void
set_bounds(Narrowing *narrowing, EventTime start, EventTime end, int64 number)
{
	Datum *bounds = narrowing->inputs->tts_values + narrowing->query->nkeys;

	bounds[START_OF_WINDOW] = TimestampGetDatum(start);
	bounds[END_OF_WINDOW] = TimestampGetDatum(end);
	bounds[TIME_OF_WINDOW] = TimestampGetDatum(end - 1);
	bounds[NUMBER_OF_WINDOW] = Int64GetDatum(number);
}

bool
narrowing_wants_window(Narrowing *narrowing, const Emission *window)
{
	if (narrowing->of_both.conditions == NULL)
		return true;
	set_bounds(narrowing, window->start, window->end, window->number);
	return passes(narrowing, &narrowing->of_both);
}

static TupleTableSlot *
make_inputs(const ViewQuery *query)
{
	TupleDesc columns = CreateTemplateTupleDesc(query->nkeys + NUM_BOUNDS);
	TupleTableSlot *slot;

	for (int i = 0; i < columns->natts; i++)
		TupleDescInitEntry(columns, (AttrNumber) (i + 1), NULL,
						   i < query->nkeys ? exprType((Node *) query->keys[i].expression)
						   : i - query->nkeys == NUMBER_OF_WINDOW ? INT8OID
																  : query->time_type,
						   -1, 0);
	slot = ExecStoreAllNullTuple(MakeTupleTableSlot(columns, &TTSOpsVirtual));
	memset(slot->tts_isnull + query->nkeys, false, NUM_BOUNDS);
	return slot;
}

Narrowing *
narrowing_create(ViewQuery *query, const EarlyColumns *columns, TupleDesc result,
				 const Conditions *conditions)
{
	Narrowing *narrowing = palloc(sizeof(Narrowing));
	List *of_key = conditions_on_columns(conditions->clauses, columns->of_key);

	*narrowing = (Narrowing){
		.query = query,
		.columns = columns,
		.conditions = conditions,
		.econtext = CreateStandaloneExprContext(),
		.inputs = make_inputs(query),
		.row = ExecStoreAllNullTuple(MakeTupleTableSlot(result, &TTSOpsVirtual)),
		.reads_keys = !bms_is_subset(columns_of((Node *) conditions->clauses), columns->of_window),
		.of_key = make_test(columns, of_key),
		.of_window =
			make_test(columns, conditions_on_columns(conditions->clauses, columns->of_window)),
		.of_both = make_test(columns, list_difference(conditions->clauses, of_key))};
	narrowing->key_memory =
		AllocSetContextCreate(CurrentMemoryContext, "windowstream key", ALLOCSET_SMALL_SIZES);
	narrowing->econtext->ecxt_param_exec_vals = conditions->values;
	return narrowing;
}

/* A range of ends has slack. This tries its windows, if they are the same for all keys and few. */
static bool
may_want_any(Narrowing *narrowing, Ends ends)
{
	WindowSpec *spec = &narrowing->query->window;
	int tried = 0;

	if (ends_are_empty(ends))
		return false;
	if (!window_is_aligned(spec) || ends.after < spec->min_time || ends.until > spec->max_time)
		return true;
	for (Window window = window_first_ending_after(spec, ends.after);
		 window.lowest_end <= ends.until; window = window_following(spec, &window))
	{
		set_bounds(narrowing, window.start, window.end, 0);
		if (++tried > MAX_TRIED_WINDOWS || passes(narrowing, &narrowing->of_window))
			return true;
	}
	return false;
}

Ends
narrowing_ends(Narrowing *narrowing, EventTime watermark)
{
	Ends ends = choose_ends(narrowing->query, narrowing->columns, narrowing->conditions);

	if (!window_is_numbered(&narrowing->query->window))
		ends.after = Max(ends.after, watermark);
	return may_want_any(narrowing, ends) ? ends : NO_ENDS;
}

bool
narrowing_wants_key(Narrowing *narrowing, const KeyRef *key)
{
	if (narrowing->reads_keys)
	{
		KeyFormat *format = &key->bucket->layout->keys;
		Key stored = record_key(key->record, format->form);
		MemoryContext previous = MemoryContextSwitchTo(narrowing->key_memory);

		MemoryContextReset(narrowing->key_memory);
		key_decode(format, &stored, narrowing->inputs->tts_values, narrowing->inputs->tts_isnull);
		MemoryContextSwitchTo(previous);
	}
	return narrowing->of_key.conditions == NULL || passes(narrowing, &narrowing->of_key);
}
