/*
 * emit.c
 *		Turns one window of one key into a result row.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "utils/memutils.h"
#include "utils/rangetypes.h"

#include "compat.h"
#include "engine/debts/debts.h"
#include "engine/output/emit.h"
#include "util/heartbeat.h"

/* One output. Without a state it is copied from column "source" of the window's slot. */
typedef struct Projection
{
	ExprState *state;
	int source;
} Projection;

typedef struct Emitter
{
	ExprContext *econtext;		/* its scan tuple has the keys, the aggregates and the range */
	TypeCacheEntry *range_type; /* NULL unless an expression reads the range */
	ExprState *having;

	/* The outputs, then for Top-N the orderings and the keys. */
	int nprojections;
	Projection *projections;
	Datum *values;
	bool *nulls;

	char *combined;

	/* The window being computed. */
	Engine *engine;
	KeyRef *key;
	const Emission *window;
	bool passes;
} Emitter;

static TupleTableSlot *
make_window_slot(const ViewQuery *query)
{
	TupleDesc columns = CreateTemplateTupleDesc(query->nkeys + list_length(query->aggregates) + 1);
	AttrNumber attnum = 0;
	ListCell *cell;

	for (int i = 0; i < query->nkeys; i++)
		TupleDescInitEntry(columns, ++attnum, NULL, exprType((Node *) query->keys[i].expression),
						   -1, 0);
	foreach(cell, query->aggregates)
		TupleDescInitEntry(columns, ++attnum, NULL, exprType(lfirst(cell)), -1, 0);
	TupleDescInitEntry(columns, ++attnum, NULL, query->range_type, -1, 0);
	return ExecStoreAllNullTuple(MakeTupleTableSlot(columns, &TTSOpsVirtual));
}

Emitter *
emitter_create(const Engine *engine)
{
	const ViewQuery *query = engine->query;
	Emitter *emitter = palloc0(sizeof(Emitter));
	TupleTableSlot *slot = make_window_slot(query);
	List *expressions = NIL;
	ListCell *cell;

	emitter->econtext = CreateStandaloneExprContext();
	emitter->econtext->ecxt_scantuple = slot;
	emitter->having = ExecInitQual(make_ands_implicit(query->having), NULL);
	emitter->combined = palloc0(engine->layout.aggregates->state_size);
	for (int i = 0; i < query->noutputs; i++)
		expressions = lappend(expressions, query->outputs[i].expression);
	for (int i = 0; engine_ranks(engine) && i < query->norderings; i++)
		expressions = lappend(expressions, query->orderings[i].expression);
	for (int i = 0; engine_ranks(engine) && i < query->nkeys; i++)
		expressions = lappend(expressions, query->outputs[query->keys[i].output].expression);

	emitter->projections = palloc0(sizeof(Projection) * list_length(expressions));
	emitter->values = palloc(sizeof(Datum) * list_length(expressions));
	emitter->nulls = palloc(sizeof(bool) * list_length(expressions));
	foreach(cell, expressions)
	{
		Projection *projection = &emitter->projections[emitter->nprojections++];

		if (IsA(lfirst(cell), Var))
			projection->source = lfirst_node(Var, cell)->varattno - 1;
		else
			projection->state = ExecInitExpr(lfirst(cell), NULL);
	}
	foreach(cell, pull_var_clause((Node *) lappend(expressions, query->having), 0))
	{
		if (lfirst_node(Var, cell)->varattno == slot->tts_tupleDescriptor->natts)
			emitter->range_type = lookup_type_cache(query->range_type, TYPECACHE_RANGE_INFO);
	}
	return emitter;
}

void
emit_row(Engine *engine, RowAction action, const ResultRow *row)
{
	if (engine->output.put != NULL)
		engine->output.put(engine->output.arg, action, row);
}

static void
decode_keys(Engine *engine, const KeyRef *key)
{
	TupleTableSlot *slot = engine->emitter->econtext->ecxt_scantuple;
	Key stored = record_key(key->record, engine->layout.keys.form);

	key_decode(&engine->layout.keys, &stored, slot->tts_values, slot->tts_isnull);
}

static void
finish_aggregates(Emitter *emitter)
{
	Engine *engine = emitter->engine;
	TupleTableSlot *slot = emitter->econtext->ecxt_scantuple;
	WindowStates states =
		panes_as_states(emitter->key, emitter->window->first, emitter->window->count);

	states.keys = slot;
	if (states.count > 1 && engine->layout.aggregates->combines)
	{
		states.combined = emitter->combined;
		combine_panes(emitter->key, emitter->window, engine->query->window.kind != WINDOW_CUMULATE,
					  states.combined);
	}
	else
		states.combined = key_pane(emitter->key, emitter->window->first)->state;
	aggregates_finish(engine->layout.aggregates, &emitter->key->bucket->arena, &states,
					  slot->tts_values + engine->query->nkeys,
					  slot->tts_isnull + engine->query->nkeys);
}

/* Only where rows can be removed are there panes without any. */
static inline bool
has_rows(const Emitter *emitter)
{
	const AggregateSet *aggregates = emitter->engine->layout.aggregates;

	for (int i = emitter->window->borrowed;
		 aggregates->rows_offset != 0 && i < emitter->window->count; i++)
	{
		if (*state_rows(aggregates, key_pane(emitter->key, emitter->window->first + i)->state) > 0)
			return true;
	}
	return aggregates->rows_offset == 0;
}

static void
compute_window(void *arg)
{
	Emitter *emitter = arg;
	TupleTableSlot *slot = emitter->econtext->ecxt_scantuple;

	if (!has_rows(emitter))
		return;
	finish_aggregates(emitter);
	if (emitter->range_type != NULL)
	{
		RangeBound lower = {
			.val = TimestampGetDatum(emitter->window->start), .inclusive = true, .lower = true};
		RangeBound upper = {.val = TimestampGetDatum(emitter->window->end)};
		int last = slot->tts_tupleDescriptor->natts - 1;

		slot->tts_values[last] =
			RangeTypePGetDatum(make_range(emitter->range_type, &lower, &upper, false, NULL));
		slot->tts_isnull[last] = false;
	}
	if (!ExecQual(emitter->having, emitter->econtext))
		return;
	for (int i = 0; i < emitter->nprojections; i++)
	{
		const Projection *projection = &emitter->projections[i];

		emitter->nulls[i] = slot->tts_isnull[projection->source];
		emitter->values[i] = projection->state ? ExecEvalExpr(projection->state, emitter->econtext,
															  &emitter->nulls[i])
											   : slot->tts_values[projection->source];
	}
	emitter->passes = true;
}

/* A row with only the window and the keys, which must have been decoded. */
static ResultRow
bare_row(Engine *engine, const Emission *window)
{
	Emitter *emitter = engine->emitter;
	TupleTableSlot *slot = emitter->econtext->ecxt_scantuple;

	memset(emitter->nulls, true, engine->query->noutputs);
	for (int i = 0; i < engine->query->nkeys; i++)
	{
		emitter->values[engine->query->keys[i].output] = slot->tts_values[i];
		emitter->nulls[engine->query->keys[i].output] = slot->tts_isnull[i];
	}
	return (ResultRow){window->start, window->end,	   window->number,
					   false,		  emitter->values, emitter->nulls};
}

static void
remove_row(Engine *engine, const Emission *window)
{
	ResultRow row = bare_row(engine, window);

	emit_row(engine, ROW_REMOVE, &row);
}

/* An early result that raises is not reported: its window is, if it still raises when it fires. */
static void
report_failure(Engine *engine, const Emission *window, const char *error)
{
	ResultRow row = bare_row(engine, window);

	if (!window->is_partial && engine->output.fail != NULL)
		engine->output.fail(engine->output.arg, &row, error);
}

void
emit_removal(Engine *engine, const KeyRef *key, const Emission *window)
{
	MemoryContext previous =
		MemoryContextSwitchTo(engine->emitter->econtext->ecxt_per_tuple_memory);

	decode_keys(engine, key);
	remove_row(engine, window);
	MemoryContextSwitchTo(previous);
	ResetExprContext(engine->emitter->econtext);
}

/* A window that is empty, that HAVING rejects or that raises loses the row that it may have had. */
static void
compute_and_emit(Engine *engine, KeyRef *key, const Emission *window)
{
	Emitter *emitter = engine->emitter;
	MemoryContext previous = MemoryContextSwitchTo(emitter->econtext->ecxt_per_tuple_memory);
	ResultRow row = {window->start,		 window->end,	  window->number,
					 window->is_partial, emitter->values, emitter->nulls};
	int noutputs = engine->query->noutputs;
	char *error = NULL;

	if (unlikely(key->bucket->lacks_rows))
		elog(ERROR, "cannot compute a window from a summary of its state");
	heartbeat();
	emitter->engine = engine;
	emitter->key = key;
	emitter->window = window;
	emitter->passes = false;
	decode_keys(engine, key);
	if (engine->careful)
		error = run_guarded(compute_window, emitter);
	else
		compute_window(emitter);
	if (error != NULL)
	{
		combine_cache_drop(key);
		report_failure(engine, window, error);
	}
	if (engine_ranks(engine))
		ranking_add(engine, &row, emitter->passes ? row.values + noutputs : NULL,
					row.nulls + noutputs);
	else if (emitter->passes)
		emit_row(engine, window->is_new ? ROW_ADD : ROW_REPLACE, &row);
	else if (!window->is_new || engine->output.wants_rejected)
		remove_row(engine, window);
	if (window->count > 1)
		aggregates_clear(engine->layout.aggregates, &key->bucket->arena, emitter->combined);
	MemoryContextSwitchTo(previous);
	ResetExprContext(emitter->econtext);
}

/*
 * Some aggregates have yet to read their rows. They do so even for a window that is not written, so
 * that a row which raises is quarantined however the batches fall. A careful batch has tried each.
 */
static void
pass_over(Engine *engine, KeyRef *key, const Emission *window)
{
	AggregateSet *aggregates = engine->layout.aggregates;
	ExprContext *econtext = engine->emitter->econtext;
	MemoryContext previous;

	if (!aggregates->needs_settling || engine->careful)
		return;
	heartbeat();
	previous = MemoryContextSwitchTo(econtext->ecxt_per_tuple_memory);
	for (int i = window->borrowed; i < window->count; i++)
		aggregates_settle(aggregates, &key->bucket->arena, key_pane(key, window->first + i)->state);
	MemoryContextSwitchTo(previous);
	ResetExprContext(econtext);
}

static bool
is_owed(Engine *engine, const KeyRef *key, const Emission *window)
{
	Key stored = record_key(key->record, engine->layout.keys.form);

	return window_set_overlaps(engine->debts->owed, &stored,
							   ends_of_window(engine, window->start, window->end));
}

void
emit_window(Engine *engine, KeyRef *key, const Emission *window)
{
	bool is_expired = window->end <= engine->expired_until;

	if (unlikely(engine->wanted != NULL) && engine->wanted->test != NULL &&
		!engine->wanted->test(engine->wanted->arg, window))
		return;

	/* An early result is no loss: its session may yet grow past what retention removes. */
	if (unlikely(is_expired) && !window->is_partial)
		note_lost_windows(engine, window->end);
	if (unlikely(is_expired || window->start < engine->counters->first_start) ||
		(engine_has_debts(engine) && is_owed(engine, key, window)))
		pass_over(engine, key, window);
	else
		compute_and_emit(engine, key, window);
}
