/*
 * sorted.c
 *		The rows that a view's source holds now, in order of event time.
 *
 * They are read through SQL, which reaches foreign tables and uses an index on the time. A
 * transaction's rows and its place in the queue become visible together, so one snapshot tells
 * which of the table's rows the view has yet to consume.
 */
#include "postgres.h"

#include "catalog/pg_operator.h"
#include "catalog/pg_type.h"
#include "common/hashfn.h"
#include "executor/executor.h"
#include "miscadmin.h"
#include "utils/builtins.h"
#include "utils/datum.h"
#include "utils/memutils.h"
#include "utils/snapmgr.h"
#include "utils/tuplesort.h"

#include "engine/engine.h"
#include "query/statement.h"
#include "repair/sorted.h"
#include "source/queue/chunk.h"
#include "source/queue/position.h"
#include "source/queue/queue.h"
#include "util/sql.h"

#define MAX_RUN_BYTES ((Size) 8 * 1024 * 1024)

/* The sort's columns are the time, the row's place in the scan, and then the inputs. */
#define SORT_KEYS 2

/* Rows that arrive later are numbered from zero up. */
#define FIRST_ARRIVAL (PG_INT64_MIN / 2)

typedef struct RowDigest
{
	EventTime time;
	uint64 hash;
} RowDigest;

typedef struct QueuedRows
{
	RowDigest digest;
	int64 count;
} QueuedRows;

struct SortedRows
{
	const View *view;
	const ViewQuery *query;
	EventTime from;
	EventTime until;
	Rows *rows; /* for evaluating the time */
	MemoryContext run;
	HTAB *queued;
	int64 nqueued;
	int64 arrival;
	EventTime oldest;
	Tuplesortstate *sort;
	TupleTableSlot *input;
	TupleTableSlot *output;
};

static Form_pg_attribute
input_column(const SortedRows *sorted, int input)
{
	return TupleDescAttr(sorted->input->tts_tupleDescriptor, SORT_KEYS + input);
}

static RowDigest
digest_of(const SortedRows *sorted, int row)
{
	RowDigest digest = {row_time(sorted->rows, row)};

	for (int i = 0; i < sorted->query->nstream_inputs; i++)
	{
		const Column *column = &sorted->rows->batch.columns[i];
		Form_pg_attribute type = input_column(sorted, i);

		digest.hash = hash_combine64(
			digest.hash, column->nulls[row]
							 ? 0
							 : datum_image_hash(column->values[row], type->attbyval, type->attlen));
	}
	return digest;
}

/* Passes on the run's rows that are in the span, and starts a new run. */
static void
finish_run(SortedRows *sorted, void (*take)(SortedRows *sorted, int row))
{
	const WindowSpec *window = &sorted->query->window;
	Rows *rows = sorted->rows;

	CHECK_FOR_INTERRUPTS();
	rows_evaluate_times(rows);
	for (int row = 0; row < rows->batch.nrows; row++)
	{
		EventTime time = row_time(rows, row);

		if (rows->times->nulls[row] || time < window->min_time || time > window->max_time)
			continue;
		sorted->oldest = Min(sorted->oldest, time);
		if (time >= sorted->from && time < sorted->until)
			take(sorted, row);
	}
	ResetExprContext(rows->econtext);
	rows_reserve(rows, MAX_CHUNK_ROWS);
	MemoryContextReset(sorted->run);
}

static void
note_queued(SortedRows *sorted, int row)
{
	RowDigest digest = digest_of(sorted, row);
	bool found;
	QueuedRows *entry = hash_search(sorted->queued, &digest, HASH_ENTER, &found);

	entry->count = found ? entry->count + 1 : 1;
}

static void
read_chunk(SortedRows *sorted, ChunkLayout *layout, Datum chunk)
{
	MemoryContext previous = MemoryContextSwitchTo(sorted->run);

	chunk_read(chunk, layout, &sorted->rows->batch);
	sorted->nqueued += sorted->rows->batch.nrows;
	finish_run(sorted, note_queued);
	MemoryContextSwitchTo(previous);
}

static void
read_commits(SortedRows *sorted, int32 stream_id, ChunkLayout *layout, int64 first, int64 last,
			 int64 first_part)
{
	QueueScan commits;
	QueuedCommit commit;

	commit_scan_begin(&commits, stream_id, first, last, GetActiveSnapshot());
	while (commit_scan_next(&commits, ForwardScanDirection, &commit))
	{
		if (commit.nparts > 0)
		{
			QueueScan parts;

			part_scan_begin(&parts, commit.spool, first_part, GetActiveSnapshot());
			for (int64 part = first_part; part < commit.nparts; part++)
				read_chunk(sorted, layout, part_scan_require(&parts, part));
			queue_scan_end(&parts);
		}
		read_chunk(sorted, layout, commit.chunk);
	}
	queue_scan_end(&commits);
}

static void
read_queue(SortedRows *sorted)
{
	const ViewQuery *query = sorted->query;
	StreamReader *reader = stream_reader_find(sorted->view->id, GetActiveSnapshot());
	Stream *stream = reader ? stream_find(reader->stream_id, GetActiveSnapshot()) : NULL;
	QueuePosition position;
	ChunkLayout *layout;

	if (stream == NULL || !position_of_reader(reader, GetActiveSnapshot(), &position))
		report_missing_part("queue");
	layout = chunk_layout_create(reader->epoch, query->nstream_inputs);
	for (int i = 0; i < query->nstream_inputs; i++)
		chunk_column_init(&layout->columns[i], stream_tag(stream, query->inputs[i].name),
						  query->inputs[i].type);
	if (position.current != 0)
		read_commits(sorted, stream->id, layout, position.current, position.current,
					 position.next_part);
	for (int i = 0; i < position.npending; i++)
		read_commits(sorted, stream->id, layout, position.pending[i], position.pending[i], 0);
	read_commits(sorted, stream->id, layout, position.highest + 1, QUEUE_END, 0);
	sorted->oldest = TIME_MAX;
}

static bool
take_queued(SortedRows *sorted, int row)
{
	RowDigest digest = digest_of(sorted, row);
	QueuedRows *entry = hash_search(sorted->queued, &digest, HASH_FIND, NULL);

	return entry != NULL && entry->count-- > 0;
}

static void
sort_row(SortedRows *sorted, int row)
{
	TupleTableSlot *slot = sorted->input;

	if (sorted->nqueued > 0 && take_queued(sorted, row))
		return;
	ExecClearTuple(slot);
	slot->tts_values[0] = Int64GetDatum(row_time(sorted->rows, row));
	slot->tts_values[1] = Int64GetDatum(sorted->arrival++);
	slot->tts_isnull[0] = slot->tts_isnull[1] = false;
	for (int i = 0; i < sorted->query->nstream_inputs; i++)
	{
		slot->tts_values[SORT_KEYS + i] = sorted->rows->batch.columns[i].values[row];
		slot->tts_isnull[SORT_KEYS + i] = sorted->rows->batch.columns[i].nulls[row];
	}
	tuplesort_puttupleslot(sorted->sort, ExecStoreVirtualTuple(slot));
}

static void
sort_fetched(void *arg, SPITupleTable *fetched)
{
	SortedRows *sorted = arg;
	RowBatch *batch = &sorted->rows->batch;
	TupleTableSlot *slot = ExecClearTuple(sorted->input);

	MemoryContextSwitchTo(sorted->run);
	for (; batch->nrows < (int) fetched->numvals; batch->nrows++)
	{
		heap_deform_tuple(fetched->vals[batch->nrows], fetched->tupdesc, slot->tts_values,
						  slot->tts_isnull);
		for (int i = 0; i < sorted->query->nstream_inputs; i++)
			column_set(&batch->columns[i], batch->nrows, slot->tts_values[i], slot->tts_isnull[i]);
	}
	finish_run(sorted, sort_row);
}

/* NULL if the time is any other expression, which may raise and so cannot go into SQL. */
static const char *
time_column(const ViewQuery *query)
{
	if (!IsA(query->time, Var))
		return NULL;
	return quote_identifier(query->inputs[((Var *) query->time)->varattno - 1].name);
}

static void
read_table(SortedRows *sorted)
{
	const ViewQuery *query = sorted->query;
	const char *time = time_column(query);
	StringInfo sql = makeStringInfo();

	appendStringInfoString(sql, "SELECT ");
	for (int i = 0; i < query->nstream_inputs; i++)
		appendStringInfo(sql, "%s%s", i > 0 ? ", " : "", quote_identifier(query->inputs[i].name));
	appendStringInfo(sql, " FROM %s", qualified_name(sorted->view->stream));
	if (time != NULL)
		appendStringInfo(sql, " WHERE %s >= %s AND %s < %s", time,
						 time_literal(query, sorted->from), time,
						 time_literal(query, sorted->until));
	statement_fetch(sql->data, NIL, MAX_CHUNK_ROWS, sort_fetched, sorted);
}

static void
begin_sort(SortedRows *sorted)
{
	const ViewQuery *query = sorted->query;
	TupleDesc columns = CreateTemplateTupleDesc(SORT_KEYS + query->nstream_inputs);

	for (int i = 0; i < columns->natts; i++)
		TupleDescInitEntry(columns, (AttrNumber) (i + 1), NULL,
						   i < SORT_KEYS ? INT8OID : query->inputs[i - SORT_KEYS].type, -1, 0);
	sorted->input = MakeSingleTupleTableSlot(columns, &TTSOpsVirtual);
	sorted->output = MakeSingleTupleTableSlot(columns, &TTSOpsMinimalTuple);
	sorted->sort = tuplesort_begin_heap(columns, SORT_KEYS, (AttrNumber[]){1, 2},
										(Oid[]){Int8LessOperator, Int8LessOperator},
										(Oid[SORT_KEYS]){0}, (bool[SORT_KEYS]){0},
										maintenance_work_mem, NULL, TUPLESORT_RANDOMACCESS);
}

SortedRows *
sorted_rows_create(const View *view, ViewQuery *query, EventTime from, EventTime until,
				   bool consumed_only)
{
	SortedRows *sorted = palloc(sizeof(SortedRows));
	HASHCTL table = {.keysize = sizeof(RowDigest),
					 .entrysize = sizeof(QueuedRows),
					 .hcxt = CurrentMemoryContext};

	*sorted = (SortedRows){
		.view = view,
		.query = query,
		.from = from,
		.until = until,
		.rows = &engine_prepare(view, query)->rows,
		.run = AllocSetContextCreate(CurrentMemoryContext, "source rows", ALLOCSET_DEFAULT_SIZES),
		.queued = hash_create("queued rows", 64, &table, HASH_ELEM | HASH_BLOBS | HASH_CONTEXT),
		.arrival = FIRST_ARRIVAL,
		.oldest = TIME_MAX};
	begin_sort(sorted);
	rows_reserve(sorted->rows, MAX_CHUNK_ROWS);
	if (consumed_only && view->source == SOURCE_TABLE)
		read_queue(sorted);
	read_table(sorted);
	tuplesort_performsort(sorted->sort);
	return sorted;
}

void
sorted_rows_rewind(SortedRows *sorted)
{
	tuplesort_rescan(sorted->sort);
}

static Datum
copy_value(Datum value, Form_pg_attribute type, RowBatch *batch)
{
	if (type->attbyval)
		return value;
	value = type->attlen == -1 ? PointerGetDatum(PG_DETOAST_DATUM_COPY(value))
							   : datumCopy(value, false, type->attlen);
	batch->bytes += datumGetSize(value, false, type->attlen);
	return value;
}

bool
sorted_rows_read(SortedRows *sorted, Rows *rows)
{
	TupleTableSlot *slot = sorted->output;
	RowBatch *batch = &rows->batch;

	rows_reserve(rows, MAX_CHUNK_ROWS);
	for (; batch->nrows < batch->capacity && batch->bytes < MAX_RUN_BYTES &&
		   tuplesort_gettupleslot(sorted->sort, true, false, slot, NULL);
		 batch->nrows++)
	{
		slot_getallattrs(slot);
		column_set(&rows->arrivals, batch->nrows, slot->tts_values[1], false);
		for (int i = 0; i < sorted->query->nstream_inputs; i++)
		{
			bool isnull = slot->tts_isnull[SORT_KEYS + i];
			Datum value = slot->tts_values[SORT_KEYS + i];

			column_set(&batch->columns[i], batch->nrows,
					   isnull ? 0 : copy_value(value, input_column(sorted, i), batch), isnull);
		}
	}
	return batch->nrows > 0;
}

void
sorted_rows_end(SortedRows *sorted)
{
	ExecClearTuple(sorted->output);
	tuplesort_end(sorted->sort);
}

EventTime
sorted_rows_oldest(const SortedRows *sorted)
{
	const char *time = time_column(sorted->query);

	if (time == NULL)
		return sorted->oldest;
	return statement_value(
		psprintf("SELECT coalesce(min(%s), 'infinity') FROM %s WHERE %s > '-infinity'", time,
				 qualified_name(sorted->view->stream), time));
}

int64
sorted_rows_queued(const SortedRows *sorted)
{
	return sorted->nqueued;
}
