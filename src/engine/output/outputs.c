/*
 * outputs.c
 *		The usual outputs: the view's result table, and stores of rows with its columns.
 */
#include "postgres.h"

#include "access/table.h"
#include "utils/rel.h"

#include "engine/output/emit.h"

typedef struct StoredRows
{
	ResultShape shape;
	Tuplestorestate *rows;
	PackedRows *packed; /* in its place */
} StoredRows;

Quarantine *
engine_quarantine(Engine *engine)
{
	if (engine->quarantine == NULL)
	{
		MemoryContext previous = MemoryContextSwitchTo(engine->batch_context);

		engine->quarantine =
			quarantine_open(engine->view->quarantine, engine->query, engine->counters);
		MemoryContextSwitchTo(previous);
	}
	return engine->quarantine;
}

static void
table_fail(void *engine, const ResultRow *row, const char *error)
{
	quarantine_put_window(engine_quarantine(engine), row, error);
}

ResultSink *
engine_results(Engine *engine)
{
	if (engine->results == NULL)
	{
		MemoryContext previous = MemoryContextSwitchTo(engine->batch_context);

		engine->results = result_open(engine->view->result, engine->query);
		if (engine->careful)
			result_skip_too_wide(engine->results, table_fail, engine);
		if (engine->debts != NULL)
			result_count_rewrites(engine->results, engine->fired_until,
								  &engine->counters->corrections);
		MemoryContextSwitchTo(previous);
	}
	return engine->results;
}

/* A row that a user has put in the way makes ROW_ADD raise, so the careful retry replaces it. */
static void
table_put(void *arg, RowAction action, const ResultRow *row)
{
	Engine *engine = arg;

	result_put(engine_results(engine), action == ROW_ADD && engine->careful ? ROW_REPLACE : action,
			   row);
	if (row->is_partial)
		engine->counters->partial_until = Max(engine->counters->partial_until, row->end);
}

static void
table_clear(void *engine, EventTime start, EventTime end)
{
	result_clear_window(engine_results(engine), start, end);
}

Output
table_output(Engine *engine)
{
	return (Output){.put = table_put, .clear = table_clear, .fail = table_fail, .arg = engine};
}

/* For a count or global window, a removal tells the live view to hide the early result. */
static void
stored_put(void *arg, RowAction action, const ResultRow *row)
{
	StoredRows *stored = arg;
	const TableShape *columns = &stored->shape.columns;

	if (action == ROW_REMOVE && !window_is_numbered(&stored->shape.query->window))
		return;
	result_shape_fill(&stored->shape, row);
	if (stored->packed != NULL)
		packed_rows_add(stored->packed, columns->values, columns->nulls);
	else
		tuplestore_putvalues(stored->rows, columns->table, columns->values, columns->nulls);
}

static void
stored_restart(void *arg)
{
	StoredRows *stored = arg;

	if (stored->packed != NULL)
		packed_rows_clear(stored->packed);
	else
		tuplestore_clear(stored->rows);
}

static Output
stored_output(const View *view, const ViewQuery *query, Tuplestorestate *rows, PackedRows *packed)
{
	StoredRows *stored = palloc(sizeof(StoredRows));
	Relation table = table_open(view->result, AccessShareLock);

	stored->rows = rows;
	stored->packed = packed;
	result_shape_init(&stored->shape, table, query);
	stored->shape.columns.table = CreateTupleDescCopy(stored->shape.columns.table);
	table_close(table, NoLock);
	return (Output){.put = stored_put, .restart = stored_restart, .arg = stored};
}

Output
tuplestore_output(const View *view, const ViewQuery *query, Tuplestorestate *rows)
{
	return stored_output(view, query, rows, NULL);
}

Output
packed_output(const View *view, const ViewQuery *query, PackedRows *rows)
{
	return stored_output(view, query, NULL, rows);
}
