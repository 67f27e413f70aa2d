/*
 * sorted.c
 *		A source that gives another's rows in order of event time.
 */
#include "postgres.h"

#include "catalog/pg_operator.h"
#include "catalog/pg_type.h"
#include "executor/executor.h"
#include "miscadmin.h"
#include "utils/memutils.h"
#include "utils/tuplesort.h"

#include "engine/input/sorted.h"
#include "source/row_copier.h"

/* The sort's columns are the time, the row's place in the other source, and then the inputs. */
#define SORT_KEYS 2

typedef struct SortedSource
{
	Source source;
	Rows *rows;
	int64 arrival;
	Tuplesortstate *sort;
	TupleTableSlot *slot; /* once the rows are sorted, the next one to give */
	RowCopier *copier;
} SortedSource;

/* Returns how many rows the source gave, of any time. */
int64
rows_scan(Source *source, Rows *rows, TimeSpan span, void (*visit)(void *arg, int row), void *arg)
{
	const WindowSpec *window = &rows->query->window;
	TimeSpan valid = {Max(span.from, window->min_time), Min(span.until, window->max_time + 1)};
	MemoryContext run =
		AllocSetContextCreate(CurrentMemoryContext, "windowstream scan", ALLOCSET_DEFAULT_SIZES);
	MemoryContext previous = MemoryContextSwitchTo(run);
	int64 count = 0;

	for (bool more = true; more; MemoryContextReset(run))
	{
		CHECK_FOR_INTERRUPTS();
		rows_reserve(rows, RUN_ROWS);
		rows->batch.max_bytes = RUN_BYTES;
		more = source->methods->read(source, &rows->batch);
		count += rows->batch.nrows;
		rows_evaluate_times(rows, valid);
		for (int row = 0; row < rows->batch.nrows; row++)
			visit(arg, row);
		ResetExprContext(rows->econtext);
	}
	MemoryContextSwitchTo(previous);
	MemoryContextDelete(run);
	return count;
}

static void
sort_row(void *arg, int row)
{
	SortedSource *self = arg;
	const Column *columns = self->rows->batch.columns;
	TupleTableSlot *slot = ExecClearTuple(self->slot);

	slot->tts_values[0] = Int64GetDatum(row_time(self->rows, row));
	slot->tts_values[1] = Int64GetDatum(self->arrival++);
	slot->tts_isnull[0] = slot->tts_isnull[1] = false;
	for (int i = 0; i < self->rows->query->nstream_inputs; i++)
	{
		slot->tts_values[SORT_KEYS + i] = columns[i].values[row];
		slot->tts_isnull[SORT_KEYS + i] = columns[i].nulls[row];
	}
	tuplesort_puttupleslot(self->sort, ExecStoreVirtualTuple(slot));
}

static void
fetch_next(SortedSource *self)
{
	if (!tuplesort_gettupleslot(self->sort, true, false, self->slot, NULL))
		tuplesort_end(self->sort);
}

static bool
sorted_read(Source *source, RowBatch *batch)
{
	SortedSource *self = (SortedSource *) source;

	while (!TupIsNull(self->slot) && batch_has_room(batch))
	{
		row_copier_add(self->copier, self->slot, batch);
		column_set(&self->rows->arrivals, batch->nrows - 1, self->slot->tts_values[1], false);
		fetch_next(self);
	}
	return !TupIsNull(self->slot);
}

EventTime
sorted_source_next_time(Source *source)
{
	TupleTableSlot *slot = ((SortedSource *) source)->slot;
	bool isnull;

	return TupIsNull(slot) ? TIME_MAX : DatumGetInt64(slot_getattr(slot, 1, &isnull));
}

Source *
sorted_source_open(Source *unsorted, Rows *rows, TimeSpan span)
{
	static const SourceMethods methods = {.read = sorted_read};
	const ViewQuery *query = rows->query;
	SortedSource *self = palloc(sizeof(SortedSource));
	TupleDesc columns = CreateTemplateTupleDesc(SORT_KEYS + query->nstream_inputs);

	for (int i = 0; i < columns->natts; i++)
		TupleDescInitEntry(columns, (AttrNumber) (i + 1), NULL,
						   i < SORT_KEYS ? INT8OID : query->inputs[i - SORT_KEYS].type, -1, 0);
	*self = (SortedSource){.source.methods = &methods,
						   .rows = rows,
						   .arrival = FIRST_ARRIVAL,
						   .sort = tuplesort_begin_heap(columns, SORT_KEYS, (AttrNumber[]){1, 2},
														(Oid[]){Int8LessOperator, Int8LessOperator},
														(Oid[SORT_KEYS]){0}, (bool[SORT_KEYS]){0},
														maintenance_work_mem, NULL, TUPLESORT_NONE),
						   .slot = MakeSingleTupleTableSlot(columns, &TTSOpsVirtual),
						   .copier = row_copier_for_inputs(query, SORT_KEYS)};
	(void) rows_scan(unsorted, rows, span, sort_row, self);
	tuplesort_performsort(self->sort);
	self->slot = MakeSingleTupleTableSlot(columns, &TTSOpsMinimalTuple);
	fetch_next(self);
	return &self->source;
}
