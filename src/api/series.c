/*
 * series.c
 *		The support functions of the time-series aggregates, for plain SQL.
 *
 * A serialized state goes only from one process of a query to another. Views do not save it: they
 * use the kernels in aggregate/first_last.c and aggregate/points.c.
 */
#include "postgres.h"

#include "fmgr.h"
#include "utils/datum.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"

#include "aggregate/series.h"
#include "compat.h"

PG_FUNCTION_INFO_V1(windowstream_first_add);
PG_FUNCTION_INFO_V1(windowstream_last_add);
PG_FUNCTION_INFO_V1(windowstream_end_combine);
PG_FUNCTION_INFO_V1(windowstream_end_serialize);
PG_FUNCTION_INFO_V1(windowstream_end_deserialize);
PG_FUNCTION_INFO_V1(windowstream_end_final);
PG_FUNCTION_INFO_V1(windowstream_points_add);
PG_FUNCTION_INFO_V1(windowstream_points_combine);
PG_FUNCTION_INFO_V1(windowstream_points_serialize);
PG_FUNCTION_INFO_V1(windowstream_points_deserialize);
PG_FUNCTION_INFO_V1(windowstream_increase_final);
PG_FUNCTION_INFO_V1(windowstream_time_weighted_avg_final);
PG_FUNCTION_INFO_V1(windowstream_locf_add);

/* The state of first() and last(): the row that is nearest to the wanted end so far. */
typedef struct EndRow
{
	SeriesEnd end;
	Oid type;
	int16 length;
	bool by_value;
	int64 time;
	NullableDatum value;
} EndRow;

/* The state of increase() and time_weighted_avg(). */
typedef struct Points
{
	SeriesPoint *points;
	Size count;
	Size capacity;
	SeriesSummary summary; /* of the points that a final function has seen */
} Points;

/* A state is null until a row has counted. */
static void *
state_argument(FunctionCallInfo fcinfo, int number)
{
	return PG_ARGISNULL(number) ? NULL : PG_GETARG_POINTER(number);
}

static Datum
return_state(FunctionCallInfo fcinfo, void *state)
{
	fcinfo->isnull = state == NULL;
	PG_RETURN_POINTER(state);
}

static MemoryContext
state_context(FunctionCallInfo fcinfo)
{
	MemoryContext context;

	if (!AggCheckCallContext(fcinfo, &context))
		elog(ERROR, "aggregate support function called in non-aggregate context");
	return context;
}

static int64
time_argument(FunctionCallInfo fcinfo)
{
	return series_time(PG_GETARG_DATUM(2), get_fn_expr_argtype(fcinfo->flinfo, 2));
}

static bool
row_is_nearer(FunctionCallInfo fcinfo, const EndRow *row, const EndRow *than)
{
	FmgrInfo *function = fcinfo->flinfo;

	if (row->time != than->time)
		return time_is_nearer(row->end, row->time, than->time);
	if (function->fn_extra == NULL)
	{
		MemoryContext previous = MemoryContextSwitchTo(function->fn_mcxt);

		function->fn_extra = value_order_create(row->type, PG_GET_COLLATION());
		MemoryContextSwitchTo(previous);
	}
	return value_is_nearer(row->end, function->fn_extra, row->value, than->value);
}

/* Returns the state, which now holds a copy of the row if that is the nearer of the two. */
static EndRow *
offer_row(FunctionCallInfo fcinfo, EndRow *state, const EndRow *row)
{
	MemoryContext context = state_context(fcinfo);
	MemoryContext previous;

	if (row == NULL || (state != NULL && !row_is_nearer(fcinfo, row, state)))
		return state;
	previous = MemoryContextSwitchTo(context);
	if (state == NULL)
		state = palloc(sizeof(EndRow));
	else if (!state->by_value && !state->value.isnull)
		pfree(DatumGetPointer(state->value.value));
	*state = *row;
	if (!row->value.isnull)
		state->value.value = datumCopy(row->value.value, row->by_value, row->length);
	MemoryContextSwitchTo(previous);
	return state;
}

static Datum
end_add(FunctionCallInfo fcinfo, SeriesEnd end)
{
	EndRow *state = state_argument(fcinfo, 0);
	EndRow row = {.end = end};

	if (PG_ARGISNULL(2))
		return return_state(fcinfo, state);
	if (state != NULL)
		row = *state;
	else
	{
		row.type = get_fn_expr_argtype(fcinfo->flinfo, 1);
		get_typlenbyval(row.type, &row.length, &row.by_value);
	}
	row.time = time_argument(fcinfo);
	row.value = fcinfo->args[1];
	return return_state(fcinfo, offer_row(fcinfo, state, &row));
}

Datum
windowstream_first_add(PG_FUNCTION_ARGS)
{
	return end_add(fcinfo, END_FIRST);
}

Datum
windowstream_last_add(PG_FUNCTION_ARGS)
{
	return end_add(fcinfo, END_LAST);
}

Datum
windowstream_end_combine(PG_FUNCTION_ARGS)
{
	return return_state(fcinfo,
						offer_row(fcinfo, state_argument(fcinfo, 0), state_argument(fcinfo, 1)));
}

Datum
windowstream_end_serialize(PG_FUNCTION_ARGS)
{
	const EndRow *row = state_argument(fcinfo, 0);
	Size size = VARHDRSZ + offsetof(EndRow, value) +
				datumEstimateSpace(row->value.value, row->value.isnull, row->by_value, row->length);
	bytea *bytes = palloc(size);
	char *next = VARDATA(bytes) + offsetof(EndRow, value);

	SET_VARSIZE(bytes, size);
	memcpy(VARDATA(bytes), row, offsetof(EndRow, value));
	datumSerialize(row->value.value, row->value.isnull, row->by_value, row->length, &next);
	PG_RETURN_BYTEA_P(bytes);
}

Datum
windowstream_end_deserialize(PG_FUNCTION_ARGS)
{
	bytea *bytes = PG_GETARG_BYTEA_PP(0);
	char *next = VARDATA_ANY(bytes) + offsetof(EndRow, value);
	EndRow *row = palloc(sizeof(EndRow));

	memcpy(row, VARDATA_ANY(bytes), offsetof(EndRow, value));
	row->value.value = datumRestore(&next, &row->value.isnull);
	PG_RETURN_POINTER(row);
}

Datum
windowstream_end_final(PG_FUNCTION_ARGS)
{
	const EndRow *row = state_argument(fcinfo, 0);

	if (row == NULL || row->value.isnull)
		PG_RETURN_NULL();
	return row->value.value;
}

static Points *
points_create(MemoryContext context, bool of_integers)
{
	Points *state = MemoryContextAllocZero(context, sizeof(Points));

	state->capacity = 4;
	state->points = MemoryContextAlloc(context, sizeof(SeriesPoint) * state->capacity);
	state->summary.of_integers = of_integers;
	return state;
}

static void
points_append(Points *state, const void *points, Size count)
{
	if (state->count + count > state->capacity)
	{
		state->capacity = Max(state->capacity * 2, state->count + count);
		state->points = repalloc_huge(state->points, sizeof(SeriesPoint) * state->capacity);
	}
	memcpy(state->points + state->count, points, sizeof(SeriesPoint) * count);
	state->count += count;
}

Datum
windowstream_points_add(PG_FUNCTION_ARGS)
{
	Points *state = state_argument(fcinfo, 0);

	if (PG_ARGISNULL(1) || PG_ARGISNULL(2))
		return return_state(fcinfo, state);
	if (state == NULL)
		state =
			points_create(state_context(fcinfo), get_fn_expr_argtype(fcinfo->flinfo, 1) == INT8OID);
	points_append(state, &(SeriesPoint){time_argument(fcinfo), PG_GETARG_DATUM(1)}, 1);
	PG_RETURN_POINTER(state);
}

Datum
windowstream_points_combine(PG_FUNCTION_ARGS)
{
	Points *state = state_argument(fcinfo, 0);
	const Points *other = state_argument(fcinfo, 1);

	if (other == NULL)
		return return_state(fcinfo, state);
	if (state == NULL)
		state = points_create(state_context(fcinfo), other->summary.of_integers);
	points_append(state, other->points, other->count);
	PG_RETURN_POINTER(state);
}

/* A byte says whether the values are integers, and the points follow. */
Datum
windowstream_points_serialize(PG_FUNCTION_ARGS)
{
	const Points *state = state_argument(fcinfo, 0);
	Size size = VARHDRSZ + 1 + sizeof(SeriesPoint) * state->count;
	bytea *bytes = palloc(size);

	SET_VARSIZE(bytes, size);
	*VARDATA(bytes) = (char) state->summary.of_integers;
	memcpy(VARDATA(bytes) + 1, state->points, sizeof(SeriesPoint) * state->count);
	PG_RETURN_BYTEA_P(bytes);
}

Datum
windowstream_points_deserialize(PG_FUNCTION_ARGS)
{
	bytea *bytes = PG_GETARG_BYTEA_PP(0);
	Points *state = points_create(CurrentMemoryContext, *VARDATA_ANY(bytes) != 0);

	points_append(state, VARDATA_ANY(bytes) + 1,
				  (VARSIZE_ANY_EXHDR(bytes) - 1) / sizeof(SeriesPoint));
	PG_RETURN_POINTER(state);
}

/* This reorders the state's points, which no later call can tell. So it counts as read-only. */
static const SeriesSummary *
summary_argument(FunctionCallInfo fcinfo)
{
	Points *state = state_argument(fcinfo, 0);

	series_summarize(&state->summary, state->points, state->count);
	return &state->summary;
}

Datum
windowstream_increase_final(PG_FUNCTION_ARGS)
{
	PG_RETURN_FLOAT8(series_increase(summary_argument(fcinfo)));
}

Datum
windowstream_time_weighted_avg_final(PG_FUNCTION_ARGS)
{
	PG_RETURN_FLOAT8(series_mean(summary_argument(fcinfo)));
}

/* It is strict, so PostgreSQL skips the nulls. */
Datum
windowstream_locf_add(PG_FUNCTION_ARGS)
{
	return PG_GETARG_DATUM(1);
}
