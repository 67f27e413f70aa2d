/*
 * scalar.c
 *		Native kernels for counts, booleans, integers and times.
 */
#include "postgres.h"

#include "utils/fmgroids.h"
#include "utils/fmgrprotos.h"
#include "utils/numeric.h"
#include "utils/timestamp.h"

#include "aggregate/fold.h"

#define PLUS(a, b) ((a) + (b))

static const Kernel counted_sum_kernel;

DEFINE_FOLD_KERNEL(sum_int, sum_int, int64, DatumGetInt32, Int64GetDatum, PLUS,
				   .reversible = &counted_sum_kernel);
DEFINE_EXTREME_KERNEL(min_int32, min_int32, int32, DatumGetInt32, Int32GetDatum, Min);
DEFINE_EXTREME_KERNEL(max_int32, max_int32, int32, DatumGetInt32, Int32GetDatum, Max);
DEFINE_EXTREME_KERNEL(min_int64, min_int64, int64, DatumGetInt64, Int64GetDatum, Min);
DEFINE_EXTREME_KERNEL(max_int64, max_int64, int64, DatumGetInt64, Int64GetDatum, Max);

/* A function may leave anything in the bits of a Datum that its type does not use. */
DEFINE_FOLD_KERNEL(sum_int, sum_int16, int64, DatumGetInt16, Int64GetDatum, PLUS,
				   .reversible = &counted_sum_kernel);
DEFINE_EXTREME_KERNEL(min_int32, min_int16, int32, DatumGetInt16, Int16GetDatum, Min);
DEFINE_EXTREME_KERNEL(max_int32, max_int16, int32, DatumGetInt16, Int16GetDatum, Max);
DEFINE_EXTREME_KERNEL(min_int32, bool_and, int32, DatumGetBool, BoolGetDatum, Min);
DEFINE_EXTREME_KERNEL(max_int32, bool_or, int32, DatumGetBool, BoolGetDatum, Max);

static void
count_add(Aggregate *aggregate, Arena *arena, char *const *states, const uint32 *rows, int count)
{
	int offset = aggregate->offset;

	for (int i = 0; i < count; i++)
		++*(int64 *) (states[i] + offset);
}

static void
count_combine_all(Aggregate *aggregate, char *into, char *const *from, int count)
{
	int64 total = *STATE_OF(int64, aggregate, into);

	for (int i = 0; i < count; i++)
		total += *STATE_OF(int64, aggregate, from[i]);
	*STATE_OF(int64, aggregate, into) = total;
}

static void
count_combine(Aggregate *aggregate, Arena *arena, char *into, char *from)
{
	count_combine_all(aggregate, into, &from, 1);
}

static void
count_finish(Aggregate *aggregate, Arena *arena, const WindowStates *states, Datum *value,
			 bool *isnull)
{
	*value = Int64GetDatum(*STATE_OF(int64, aggregate, states->combined));
}

/* For a state that begins with the number of its rows. */
static bool
has_counted_row(Aggregate *aggregate, Arena *arena, char *state, uint32 row)
{
	return *STATE_OF(int64, aggregate, state) > 0;
}

static void
count_remove(Aggregate *aggregate, Arena *arena, char *state, uint32 row)
{
	--*STATE_OF(int64, aggregate, state);
}

static const Kernel count_kernel = {.name = "count",
									.size = sizeof(int64),
									.add = count_add,
									.combine = count_combine,
									.combine_all = count_combine_all,
									.finish = count_finish,
									.can_remove = has_counted_row,
									.remove = count_remove};

static void
avg_int_add(Aggregate *aggregate, Arena *arena, char *const *states, const uint32 *rows, int count)
{
	const Datum *values = aggregate->args[0]->values;
	int offset = aggregate->offset;
	int unused_bits = integer_unused_bits(aggregate);

	for (int i = 0; i < count; i++)
	{
		IntegerAverage *average = (IntegerAverage *) (states[i] + offset);

		average->count++;
		average->sum += integer_value(values[rows[i]], unused_bits);
	}
}

static void
avg_int_combine(Aggregate *aggregate, Arena *arena, char *into, char *from)
{
	IntegerAverage *average = STATE_OF(IntegerAverage, aggregate, into);

	average->count += STATE_OF(IntegerAverage, aggregate, from)->count;
	average->sum += STATE_OF(IntegerAverage, aggregate, from)->sum;
}

static void
avg_int_finish(Aggregate *aggregate, Arena *arena, const WindowStates *states, Datum *value,
			   bool *isnull)
{
	IntegerAverage *average = STATE_OF(IntegerAverage, aggregate, states->combined);

	*isnull = average->count == 0;
	if (!*isnull)
		*value = DirectFunctionCall2(numeric_div, NumericGetDatum(int64_to_numeric(average->sum)),
									 NumericGetDatum(int64_to_numeric(average->count)));
}

static void
avg_int_remove(Aggregate *aggregate, Arena *arena, char *state, uint32 row)
{
	IntegerAverage *average = STATE_OF(IntegerAverage, aggregate, state);

	average->count--;
	average->sum -= integer_value(aggregate->args[0]->values[row], integer_unused_bits(aggregate));
}

static const Kernel avg_int_kernel = {.name = "avg_int",
									  .size = sizeof(IntegerAverage),
									  .add = avg_int_add,
									  .combine = avg_int_combine,
									  .finish = avg_int_finish,
									  .can_remove = has_counted_row,
									  .remove = avg_int_remove};

static void
counted_sum_finish(Aggregate *aggregate, Arena *arena, const WindowStates *states, Datum *value,
				   bool *isnull)
{
	IntegerAverage *average = STATE_OF(IntegerAverage, aggregate, states->combined);

	*isnull = average->count == 0;
	*value = Int64GetDatum(average->sum);
}

/* A sum that can lose rows needs their count, to know when it is null again. */
static const Kernel counted_sum_kernel = {.name = "counted_sum",
										  .size = sizeof(IntegerAverage),
										  .add = avg_int_add,
										  .combine = avg_int_combine,
										  .finish = counted_sum_finish,
										  .can_remove = has_counted_row,
										  .remove = avg_int_remove};

/* PostgreSQL's own state for intervals differs between major versions. This one does not. */
typedef struct IntervalSum
{
	int64 count;
	Interval sum;
} IntervalSum;

static void
add_intervals(IntervalSum *state, Datum interval, int64 count)
{
	state->sum = *DatumGetIntervalP(
		DirectFunctionCall2(interval_pl, IntervalPGetDatum(&state->sum), interval));
	state->count += count;
}

static void
sum_interval_add(Aggregate *aggregate, Arena *arena, char *const *states, const uint32 *rows,
				 int count)
{
	for (int i = 0; i < count; i++)
		add_intervals(STATE_OF(IntervalSum, aggregate, states[i]),
					  aggregate->args[0]->values[rows[i]], 1);
}

static void
sum_interval_combine(Aggregate *aggregate, Arena *arena, char *into, char *from)
{
	IntervalSum *other = STATE_OF(IntervalSum, aggregate, from);

	add_intervals(STATE_OF(IntervalSum, aggregate, into), IntervalPGetDatum(&other->sum),
				  other->count);
}

static void
sum_interval_finish(Aggregate *aggregate, Arena *arena, const WindowStates *states, Datum *value,
					bool *isnull)
{
	IntervalSum *state = STATE_OF(IntervalSum, aggregate, states->combined);

	*isnull = state->count == 0;
	*value = IntervalPGetDatum(&state->sum);
	if (!*isnull && aggregate->aggref->aggfnoid == F_AVG_INTERVAL)
		*value = DirectFunctionCall2(interval_div, *value, Float8GetDatum((float8) state->count));
}

static const Kernel sum_interval_kernel = {.name = "sum_interval",
										   .size = sizeof(IntervalSum),
										   .may_raise = true,
										   .add = sum_interval_add,
										   .combine = sum_interval_combine,
										   .finish = sum_interval_finish};

const NativeAggregate scalar_aggregates[] = {
	{&count_kernel, F_COUNT_},
	{&count_kernel, F_COUNT_ANY},
	{&sum_int16_kernel, F_SUM_INT2},
	{&sum_int_kernel, F_SUM_INT4},
	{&avg_int_kernel, F_AVG_INT2},
	{&avg_int_kernel, F_AVG_INT4},
	{&sum_interval_kernel, F_SUM_INTERVAL},
	{&sum_interval_kernel, F_AVG_INTERVAL},
	{&bool_and_kernel, F_BOOL_AND},
	{&bool_and_kernel, F_EVERY},
	{&bool_or_kernel, F_BOOL_OR},
	{&min_int16_kernel, F_MIN_INT2},
	{&max_int16_kernel, F_MAX_INT2},
	{&min_int32_kernel, F_MIN_INT4},
	{&max_int32_kernel, F_MAX_INT4},
	{&min_int32_kernel, F_MIN_DATE},
	{&max_int32_kernel, F_MAX_DATE},
	{&min_int64_kernel, F_MIN_INT8},
	{&max_int64_kernel, F_MAX_INT8},
	{&min_int64_kernel, F_MIN_TIME},
	{&max_int64_kernel, F_MAX_TIME},
	{&min_int64_kernel, F_MIN_TIMESTAMP},
	{&max_int64_kernel, F_MAX_TIMESTAMP},
	{&min_int64_kernel, F_MIN_TIMESTAMPTZ},
	{&max_int64_kernel, F_MAX_TIMESTAMPTZ},
	{NULL},
};

bool
is_scalar_kernel(const Kernel *kernel)
{
	for (const NativeAggregate *native = scalar_aggregates; native->kernel != NULL; native++)
	{
		if (kernel == native->kernel || kernel == native->kernel->reversible)
			return true;
	}
	return false;
}
