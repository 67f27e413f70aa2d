/*
 * float.c
 *		Native kernels for floating-point numbers.
 */
#include "postgres.h"

#include <math.h>

#include "catalog/pg_type.h"
#include "utils/float.h"
#include "utils/fmgroids.h"

#include "aggregate/fold.h"

DEFINE_FOLD_KERNEL(sum_float4, sum_float4, float4, DatumGetFloat4, Float4GetDatum, float4_pl,
				   .may_raise = true);
DEFINE_EXTREME_KERNEL(min_float4, min_float4, float4, DatumGetFloat4, Float4GetDatum, float4_min);
DEFINE_EXTREME_KERNEL(max_float4, max_float4, float4, DatumGetFloat4, Float4GetDatum, float4_max);
DEFINE_FOLD_KERNEL(sum_float8, sum_float8, float8, DatumGetFloat8, Float8GetDatum, float8_pl,
				   .may_raise = true);
DEFINE_EXTREME_KERNEL(min_float8, min_float8, float8, DatumGetFloat8, Float8GetDatum, float8_min);
DEFINE_EXTREME_KERNEL(max_float8, max_float8, float8, DatumGetFloat8, Float8GetDatum, float8_max);

/* An average's state is the first two fields. */
typedef struct Moments
{
	float8 count;
	float8 sum;
	float8 squared_deviations;
} Moments;

static inline float8
float_argument(const Aggregate *aggregate, uint32 row)
{
	Datum value = aggregate->args[0]->values[row];

	return linitial_oid(aggregate->aggref->aggargtypes) == FLOAT4OID ? DatumGetFloat4(value)
																	 : DatumGetFloat8(value);
}

static void
avg_add(Aggregate *aggregate, Arena *arena, char *const *states, const uint32 *rows, int count)
{
	for (int i = 0; i < count; i++)
	{
		Moments *moments = STATE_OF(Moments, aggregate, states[i]);

		moments->sum = float8_pl(moments->sum, float_argument(aggregate, rows[i]));
		moments->count++;
	}
}

static void
avg_combine(Aggregate *aggregate, Arena *arena, char *into, char *from)
{
	Moments *moments = STATE_OF(Moments, aggregate, into);

	moments->sum = float8_pl(moments->sum, STATE_OF(Moments, aggregate, from)->sum);
	moments->count += STATE_OF(Moments, aggregate, from)->count;
}

static void
avg_finish(Aggregate *aggregate, Arena *arena, const WindowStates *states, Datum *value,
		   bool *isnull)
{
	Moments *moments = STATE_OF(Moments, aggregate, states->combined);

	*isnull = moments->count == 0;
	if (!*isnull)
		*value = Float8GetDatum(moments->sum / moments->count);
}

static const Kernel avg_kernel = {.name = "avg_float",
								  .size = offsetof(Moments, squared_deviations),
								  .may_raise = true,
								  .add = avg_add,
								  .combine = avg_combine,
								  .finish = avg_finish};

/* The pairwise update of Chan, Golub and LeVeque, which subtracts no large sums. */
static inline void
merge_moments(Moments *into, const Moments *from)
{
	float8 distance;
	float8 count = into->count + from->count;

	if (into->count == 0)
	{
		*into = *from;
		return;
	}
	distance = into->sum / into->count - from->sum / from->count;
	into->squared_deviations +=
		from->squared_deviations + distance * distance * (into->count * from->count / count);
	if (unlikely(isinf(into->squared_deviations)))
		float_overflow_error();
	into->sum = float8_pl(into->sum, from->sum);
	into->count = count;
}

static void
variance_add(Aggregate *aggregate, Arena *arena, char *const *states, const uint32 *rows, int count)
{
	for (int i = 0; i < count; i++)
	{
		float8 value = float_argument(aggregate, rows[i]);
		Moments one = {1, value, isfinite(value) ? 0 : get_float8_nan()};

		merge_moments(STATE_OF(Moments, aggregate, states[i]), &one);
	}
}

static void
variance_combine(Aggregate *aggregate, Arena *arena, char *into, char *from)
{
	if (STATE_OF(Moments, aggregate, from)->count > 0)
		merge_moments(STATE_OF(Moments, aggregate, into), STATE_OF(Moments, aggregate, from));
}

static void
variance_finish(Aggregate *aggregate, Arena *arena, const WindowStates *states, Datum *value,
				bool *isnull)
{
	Moments *moments = STATE_OF(Moments, aggregate, states->combined);
	float8 divisor = moments->count - (aggregate->variant & VARIANCE_POPULATION ? 0 : 1);
	float8 variance;

	*isnull = divisor <= 0;
	if (*isnull)
		return;
	variance = moments->squared_deviations / divisor;
	*value = Float8GetDatum(aggregate->variant & VARIANCE_ROOT ? sqrt(variance) : variance);
}

static const Kernel variance_kernel = {.name = "variance_float",
									   .size = sizeof(Moments),
									   .may_raise = true,
									   .add = variance_add,
									   .combine = variance_combine,
									   .finish = variance_finish};

const NativeAggregate float_aggregates[] = {
	{&sum_float4_kernel, F_SUM_FLOAT4},
	{&min_float4_kernel, F_MIN_FLOAT4},
	{&max_float4_kernel, F_MAX_FLOAT4},
	{&sum_float8_kernel, F_SUM_FLOAT8},
	{&min_float8_kernel, F_MIN_FLOAT8},
	{&max_float8_kernel, F_MAX_FLOAT8},
	{&avg_kernel, F_AVG_FLOAT4},
	{&avg_kernel, F_AVG_FLOAT8},
	NATIVE_VARIANCES(&variance_kernel, FLOAT4),
	NATIVE_VARIANCES(&variance_kernel, FLOAT8),
	{NULL},
};
