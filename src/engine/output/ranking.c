/*
 * ranking.c
 *		Top-N: sorts every key's row of some windows, and keeps the first of each group.
 *
 * The sort's columns are the window, whether the row is only a marker that the window was
 * computed, the limit_by keys, the orderings, all keys (so that ties break alike however rows are
 * batched), and then the outputs.
 */
#include "postgres.h"

#include "catalog/pg_operator.h"
#include "catalog/pg_type.h"
#include "miscadmin.h"
#include "nodes/nodeFuncs.h"
#include "utils/tuplesort.h"

#include "engine/output/emit.h"
#include "util/heartbeat.h"

#define WINDOW_COLUMNS 2
#define MARKER_COLUMN 2

typedef struct Ranking
{
	Tuplesortstate *sort;
	TupleTableSlot *input;
	SortSupport comparisons;
	int group_columns; /* the first so many tell groups apart */
	int rank_columns;  /* and the first so many tell ties apart */
	int sort_columns;
	EventTime marked_start;
	EventTime marked_end;
} Ranking;

typedef struct SortColumns
{
	TupleDesc types;
	int count;
	AttrNumber *attnums;
	Oid *operators;
	Oid *collations;
	bool *nulls_first;
} SortColumns;

static void
add_column(SortColumns *columns, Oid type, Oid collation, Oid operator, bool nulls_first)
{
	int i = columns->count++;

	columns->attnums[i] = (AttrNumber) (i + 1);
	columns->operators[i] = operator;
	columns->collations[i] = collation;
	columns->nulls_first[i] = nulls_first;
	TupleDescInitEntry(columns->types, columns->attnums[i], NULL, type, -1, 0);
}

static void
add_expression(SortColumns *columns, Expr *expression, Oid operator, bool nulls_first)
{
	add_column(columns, exprType((Node *) expression), exprCollation((Node *) expression), operator,
			   nulls_first);
}

static Ranking *
create_ranking(const ViewQuery *query)
{
	Ranking *ranking = palloc0(sizeof(Ranking));
	int count = MARKER_COLUMN + 1 + query->norderings + query->nkeys + query->noutputs;
	SortColumns columns;

	for (int i = 0; i < query->nkeys; i++)
		count += query->keys[i].limits;
	columns = (SortColumns){CreateTemplateTupleDesc(count),		0,
							palloc(sizeof(AttrNumber) * count), palloc(sizeof(Oid) * count),
							palloc(sizeof(Oid) * count),		palloc(count)};
	for (int i = 0; i <= MARKER_COLUMN; i++)
		add_column(&columns, INT8OID, InvalidOid, Int8LessOperator, false);
	for (int i = 0; i < query->nkeys; i++)
	{
		if (query->keys[i].limits)
			add_expression(&columns, query->keys[i].expression, query->keys[i].less_than, false);
	}
	ranking->group_columns = columns.count;
	for (int i = 0; i < query->norderings; i++)
		add_expression(&columns, query->orderings[i].expression, query->orderings[i].sort_operator,
					   query->orderings[i].nulls_first);
	ranking->rank_columns = columns.count;
	for (int i = 0; i < query->nkeys; i++)
		add_expression(&columns, query->keys[i].expression, query->keys[i].less_than, false);
	ranking->sort_columns = columns.count;
	for (int i = 0; i < query->noutputs; i++)
		add_expression(&columns, query->outputs[i].expression, InvalidOid, false);

	ranking->input = MakeSingleTupleTableSlot(columns.types, &TTSOpsVirtual);
	ranking->sort = tuplesort_begin_heap(columns.types, ranking->sort_columns, columns.attnums,
										 columns.operators, columns.collations, columns.nulls_first,
										 maintenance_work_mem, NULL, TUPLESORT_NONE);
	ranking->comparisons = palloc0(sizeof(SortSupportData) * ranking->rank_columns);
	for (int i = 0; i < ranking->rank_columns; i++)
	{
		ranking->comparisons[i].ssup_cxt = CurrentMemoryContext;
		ranking->comparisons[i].ssup_collation = columns.collations[i];
		PrepareSortSupportFromOrderingOp(columns.operators[i], &ranking->comparisons[i]);
	}
	return ranking;
}

static void
append_values(TupleTableSlot *slot, int *filled, const Datum *values, const bool *nulls, int count)
{
	memcpy(slot->tts_values + *filled, values, sizeof(Datum) * count);
	memcpy(slot->tts_isnull + *filled, nulls, sizeof(bool) * count);
	*filled += count;
}

void
ranking_add(Engine *engine, const ResultRow *row, const Datum *values, const bool *nulls)
{
	const ViewQuery *query = engine->query;
	Datum window[] = {Int64GetDatum(row->start), Int64GetDatum(row->end),
					  Int64GetDatum(values == NULL)};
	Ranking *ranking = engine->ranking;
	int filled = 0;

	if (ranking == NULL)
	{
		MemoryContext previous = MemoryContextSwitchTo(engine->batch_context);

		ranking = engine->ranking = create_ranking(query);
		MemoryContextSwitchTo(previous);
	}
	if (values == NULL && row->start == ranking->marked_start && row->end == ranking->marked_end)
		return;
	ranking->marked_start = row->start;
	ranking->marked_end = row->end;
	ExecStoreAllNullTuple(ranking->input);
	append_values(ranking->input, &filled, window, (bool[lengthof(window)]){0}, lengthof(window));
	if (values != NULL)
	{
		for (int i = query->norderings; i < query->norderings + query->nkeys; i++)
			append_values(ranking->input, &filled, &values[i], &nulls[i],
						  query->keys[i - query->norderings].limits);
		append_values(ranking->input, &filled, values, nulls, query->norderings + query->nkeys);
		append_values(ranking->input, &filled, row->values, row->nulls, query->noutputs);
	}
	tuplesort_puttupleslot(ranking->sort, ranking->input);
}

/* How many of their first columns two rows agree in, up to those that rank them. */
static int
common_columns(Ranking *ranking, TupleTableSlot *a, TupleTableSlot *b)
{
	int count = 0;

	while (count < ranking->rank_columns &&
		   ApplySortComparator(a->tts_values[count], a->tts_isnull[count], b->tts_values[count],
							   b->tts_isnull[count], &ranking->comparisons[count]) == 0)
		count++;
	return count;
}

/* Replaces the rows of every window that was added. */
void
ranking_finish(Engine *engine)
{
	Ranking *ranking = engine->ranking;
	TupleTableSlot *slot;
	TupleTableSlot *last; /* the last row that was kept, or that began a group */
	int64 kept = 0;

	if (ranking == NULL)
		return;
	slot = MakeSingleTupleTableSlot(ranking->input->tts_tupleDescriptor, &TTSOpsMinimalTuple);
	last = MakeSingleTupleTableSlot(ranking->input->tts_tupleDescriptor, &TTSOpsMinimalTuple);
	tuplesort_performsort(ranking->sort);
	while (tuplesort_gettupleslot(ranking->sort, true, false, slot, NULL))
	{
		ResultRow row = {.values = slot->tts_values + ranking->sort_columns,
						 .nulls = slot->tts_isnull + ranking->sort_columns};
		int common;
		bool keeps;

		CHECK_FOR_INTERRUPTS();
		heartbeat();
		slot_getallattrs(slot);
		row.start = DatumGetInt64(slot->tts_values[0]);
		row.end = DatumGetInt64(slot->tts_values[1]);
		row.is_partial = row.end > engine->settled;
		common = TTS_EMPTY(last) ? 0 : common_columns(ranking, last, slot);
		if (common < WINDOW_COLUMNS && engine->output.clear != NULL)
			engine->output.clear(engine->output.arg, row.start, row.end);
		if (common < ranking->group_columns)
			kept = 0;
		keeps = slot->tts_values[MARKER_COLUMN] == 0 &&
				(kept < engine->query->limit ||
				 (kept > 0 && engine->query->with_ties && common == ranking->rank_columns));
		if (keeps)
		{
			emit_row(engine, ROW_REPLACE, &row);
			kept++;
		}
		if (keeps || common < ranking->group_columns)
			slot_getallattrs(ExecCopySlot(last, slot));
	}
	ExecClearTuple(slot);
	tuplesort_end(ranking->sort);
	engine->ranking = NULL;
}
