/*
 * evict.c
 *		Aggregates over only some of a window's rows: keep_last, keep_within and keep_near.
 *
 * One kernel stands for all of the view's aggregates. It keeps each row's inputs, and when the
 * window fires it folds the rows that count with the ordinary kernels.
 */
#include "postgres.h"

#include <math.h>

#include "miscadmin.h"
#include "nodes/nodeFuncs.h"

#include "aggregate/kernels.h"
#include "aggregate/near.h"
#include "util/heartbeat.h"

typedef struct RowHeader
{
	int64 arrival;
	int64 time;
	float8 near; /* Measure.rough */
	int64 size;	 /* of what follows: the inputs, then Measure.exact */
} RowHeader;

typedef struct KeptRow
{
	RowHeader header;
	const char *inputs;
} KeptRow;

typedef struct EvictingState
{
	ArenaRef rows;
	uint32 count;
} EvictingState;

typedef struct Input
{
	Column *outer; /* the batch's values */
	Column inner;  /* the values that the real kernels read */
	Codec codec;
} Input;

typedef struct Evictor
{
	Eviction eviction;
	Nearness *nearness; /* NULL without keep_near */
	Column *measured;
	AggregateSet *inner;
	List *inputs;
	InputResolver resolve;
	void *resolve_arg;
	StringInfoData buffer;
} Evictor;

static int
compare_arrivals(const void *a, const void *b)
{
	int64 left = ((const KeptRow *) a)->header.arrival;
	int64 right = ((const KeptRow *) b)->header.arrival;

	return (left > right) - (left < right);
}

static inline KeptRow
read_row(ByteReader *reader)
{
	KeptRow row;

	read_field(reader, row.header);
	row.inputs = read_bytes(reader, row.header.size);
	return row;
}

/* Lists the rows of some states in arrival order, from the first that keep_last allows. */
static KeptRow *
last_rows(Aggregate *aggregate, const Arena *arena, const WindowStates *states, Size *count)
{
	int64 keep_last = ((Evictor *) aggregate->private)->eviction.keep_last;
	Size total = 0;
	KeptRow *rows;

	for (int i = 0; i < states->count; i++)
		total += STATE_OF(EvictingState, aggregate, window_state(states, i))->count;
	rows = palloc_extended(sizeof(KeptRow) * total, MCXT_ALLOC_HUGE);
	*count = 0;
	for (int i = 0; i < states->count; i++)
	{
		EvictingState *state = STATE_OF(EvictingState, aggregate, window_state(states, i));
		ByteReader reader = blob_reader(arena, state->rows);

		for (uint32 j = 0; j < state->count; j++)
			rows[(*count)++] = read_row(&reader);
	}
	qsort(rows, total, sizeof(KeptRow), compare_arrivals);
	if (keep_last > 0 && total > (Size) keep_last)
		*count = keep_last;
	return rows + (total - *count);
}

static void
evicting_settle(Aggregate *aggregate, Arena *arena, char *bytes)
{
	Evictor *evictor = aggregate->private;
	EvictingState *state = STATE_OF(EvictingState, aggregate, bytes);
	KeptRow *rows;
	Size count;

	if (evictor->eviction.keep_last == 0 || state->count <= evictor->eviction.keep_last)
		return;
	rows = last_rows(aggregate, arena, &(WindowStates){.only = bytes, .count = 1}, &count);
	resetStringInfo(&evictor->buffer);
	for (Size i = 0; i < count; i++)
	{
		write_field(&evictor->buffer, rows[i].header);
		write_bytes(&evictor->buffer, rows[i].inputs, rows[i].header.size);
	}
	blob_assign(arena, &state->rows, evictor->buffer.data, evictor->buffer.len);
	state->count = (uint32) count;
}

static void
evicting_add(Aggregate *aggregate, Arena *arena, char *const *states, const uint32 *rows, int count)
{
	Evictor *evictor = aggregate->private;
	const Eviction *eviction = &evictor->eviction;

	for (int i = 0; i < count; i++)
	{
		EvictingState *state = STATE_OF(EvictingState, aggregate, states[i]);
		uint32 row = rows[i];
		RowHeader header = {.arrival = DatumGetInt64(eviction->arrivals->values[row]),
							.time = DatumGetInt64(eviction->times->values[row]),
							.near = NAN};
		ListCell *cell;

		resetStringInfo(&evictor->buffer);
		foreach(cell, evictor->inputs)
		{
			Input *input = lfirst(cell);

			codec_write(&input->codec, &evictor->buffer, input->outer->values[row],
						input->outer->nulls[row]);
		}
		if (evictor->nearness != NULL && !evictor->measured->nulls[row])
			header.near =
				nearness_store(evictor->nearness, evictor->measured->values[row], &evictor->buffer);
		header.size = evictor->buffer.len;
		blob_append(arena, &state->rows, (const char *) &header, sizeof(header));
		blob_append(arena, &state->rows, evictor->buffer.data, evictor->buffer.len);

		/* Trim only at twice keep_last, so that the cost for each row is constant. */
		if (++state->count / 2 >= eviction->keep_last)
			evicting_settle(aggregate, arena, states[i]);
	}
}

static void
evicting_combine(Aggregate *aggregate, Arena *arena, char *into, char *from)
{
	EvictingState *state = STATE_OF(EvictingState, aggregate, into);
	EvictingState *other = STATE_OF(EvictingState, aggregate, from);
	ByteReader rows = blob_reader(arena, other->rows);

	if (!reader_at_end(&rows))
		blob_append(arena, &state->rows, rows.next, rows.end - rows.next);
	state->count += other->count;
}

/* Makes the row the one that the inner aggregates read. */
static void
load_inputs(Evictor *evictor, const KeptRow *row)
{
	ByteReader reader = byte_reader(row->inputs, row->header.size);
	ListCell *cell;

	foreach(cell, evictor->inputs)
	{
		Input *input = lfirst(cell);

		input->inner.values[0] = codec_read(&input->codec, &reader, &input->inner.nulls[0]);
		input->inner.has_nulls = input->inner.nulls[0];
	}
}

static Measure
measure_of(const Evictor *evictor, const KeptRow *row)
{
	Measure measure = {row->header.near, byte_reader(row->inputs, row->header.size)};
	ListCell *cell;

	foreach(cell, evictor->inputs)
		codec_skip(&((Input *) lfirst(cell))->codec, &measure.exact);
	return measure;
}

/*
 * Gives the values of all of the view's aggregates. keep_last, keep_within and keep_near apply in
 * that order, each to the rows that the one before has left.
 */
static void
evicting_finish(Aggregate *aggregate, Arena *arena, const WindowStates *states, Datum *values,
				bool *nulls)
{
	Evictor *evictor = aggregate->private;
	const Eviction *eviction = &evictor->eviction;
	char *state = palloc0(evictor->inner->state_size);
	Size count;
	KeptRow *rows = last_rows(aggregate, arena, states, &count);
	int64 newest = PG_INT64_MIN;
	Size nkept = 0;
	Arena scratch;

	for (Size i = 0; i < count; i++)
		newest = Max(newest, rows[i].header.time);
	for (Size i = 0; i < count; i++)
	{
		if (eviction->keep_within == 0 || rows[i].header.time > newest - eviction->keep_within)
			rows[nkept++] = rows[i];
	}
	if (evictor->nearness != NULL && nkept > 0)
		nearness_center(evictor->nearness, measure_of(evictor, &rows[nkept - 1]));
	arena_init(&scratch, false);
	for (Size i = 0; i < nkept; i++)
	{
		CHECK_FOR_INTERRUPTS();
		heartbeat();
		if (evictor->nearness != NULL &&
			!nearness_holds(evictor->nearness, measure_of(evictor, &rows[i])))
			continue;
		load_inputs(evictor, &rows[i]);
		aggregates_add(evictor->inner, &scratch, &state, &(uint32){0}, 1);
	}
	aggregates_finish(
		evictor->inner, &scratch,
		&(WindowStates){.combined = state, .only = state, .count = 1, .keys = states->keys}, values,
		nulls);
}

static ByteReader
evicting_held_rows(Aggregate *aggregate, Arena *arena, char *state, const Aggregate *of)
{
	ByteReader reader = blob_reader(arena, STATE_OF(EvictingState, aggregate, state)->rows);
	Codec *codecs = argument_codecs(of);
	StringInfo arguments = makeStringInfo();

	for (int i = 0; i < SCREEN_EARLIER_ROWS && !reader_at_end(&reader); i++)
	{
		KeptRow row = read_row(&reader);

		load_inputs(aggregate->private, &row);
		if (passes_filter(of->filter, 0))
			write_arguments(of, codecs, 0, arguments);
	}
	return byte_reader(arguments->data, arguments->len);
}

static void
evicting_recode(Aggregate *aggregate, Arena *arena, char *bytes, int from_encoding)
{
	Evictor *evictor = aggregate->private;
	EvictingState *state = STATE_OF(EvictingState, aggregate, bytes);
	ByteReader rows = blob_reader(arena, state->rows);
	StringInfo recoded = makeStringInfo();

	if (reader_at_end(&rows))
		return;
	while (!reader_at_end(&rows))
	{
		KeptRow row = read_row(&rows);
		ByteReader rest = byte_reader(row.inputs, row.header.size);
		ListCell *cell;

		CHECK_FOR_INTERRUPTS();
		resetStringInfo(&evictor->buffer);
		foreach(cell, evictor->inputs)
			recode_value(&((Input *) lfirst(cell))->codec, &rest, from_encoding, &evictor->buffer);
		write_bytes(&evictor->buffer, rest.next, rest.end - rest.next);
		row.header.size = evictor->buffer.len;
		write_field(recoded, row.header);
		write_bytes(recoded, evictor->buffer.data, evictor->buffer.len);
	}
	blob_assign(arena, &state->rows, recoded->data, recoded->len);
}

static void
evicting_describe(const Aggregate *aggregate, StringInfo description)
{
	ListCell *cell;

	foreach(cell, ((Evictor *) aggregate->private)->inputs)
		describe_values(&((Input *) lfirst(cell))->codec, description);
}

static const Kernel evicting_kernel = {.name = "evicting",
									   .size = sizeof(EvictingState),
									   .nblobs = 1,
									   .keeps_rows = true,
									   .takes_nulls = true,
									   .add = evicting_add,
									   .combine = evicting_combine,
									   .finish = evicting_finish,
									   .settle = evicting_settle,
									   .held_rows = evicting_held_rows,
									   .recode = evicting_recode,
									   .describe = evicting_describe};

static Column *
resolve_inner(Expr *expression, void *arg)
{
	Evictor *evictor = arg;
	Column *outer = evictor->resolve(expression, evictor->resolve_arg);
	Input *input;
	ListCell *cell;

	foreach(cell, evictor->inputs)
	{
		input = lfirst(cell);
		if (input->outer == outer)
			return &input->inner;
	}
	input = palloc(sizeof(Input));
	input->outer = outer;
	column_init(&input->inner, 1);
	codec_init_for_expression(&input->codec, (Node *) expression);
	evictor->inputs = lappend(evictor->inputs, input);
	return &input->inner;
}

/* Maps a column that resolve_inner() returned back to the batch's column. */
static Column *
outer_column(Column *inner)
{
	return inner ? ((Input *) ((char *) inner - offsetof(Input, inner)))->outer : NULL;
}

AggregateSet *
aggregate_set_create_evicting(List *aggrefs, bool native, const Eviction *eviction,
							  InputResolver resolve, void *arg)
{
	AggregateSet *set = palloc0(sizeof(AggregateSet));
	Evictor *evictor = palloc0(sizeof(Evictor));

	evictor->eviction = *eviction;
	if (eviction->keep_near != NULL)
	{
		Expr *measured = nearness_operand(eviction->keep_near);

		evictor->nearness = nearness_create(exprType((Node *) measured), eviction->keep_distance);
		evictor->measured = resolve(measured, arg);
	}
	evictor->resolve = resolve;
	evictor->resolve_arg = arg;
	evictor->inner = aggregate_set_build(aggrefs, native, resolve_inner, evictor);
	initStringInfo(&evictor->buffer);

	set->naggregates = 1;
	set->aggregates = palloc0(sizeof(Aggregate));
	set->aggregates->kernel = &evicting_kernel;
	set->aggregates->private = evictor;
	aggregate_set_lay_out(set);
	for (int i = 0; i < evictor->inner->naggregates; i++)
	{
		const Aggregate *inner = &evictor->inner->aggregates[i];
		Column **args = palloc(sizeof(Column *) * inner->nargs);

		for (int j = 0; j < inner->nargs; j++)
			args[j] = outer_column(inner->args[j]);
		screen_aggregate(set, set->aggregates, inner, args, outer_column(inner->filter));
	}
	return set;
}
