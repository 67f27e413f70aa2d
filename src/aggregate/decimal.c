/*
 * decimal.c
 *		Exact native kernels for numeric, and for the integer aggregates that return numeric.
 *
 * Values are scaled integers while they fit. What does not fit goes through PostgreSQL's own
 * arithmetic into a blob, so results equal PostgreSQL's in every digit and in scale.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "utils/fmgroids.h"
#include "utils/fmgrprotos.h"
#include "utils/numeric.h"

#include "aggregate/kernels.h"
#include "compat.h"

/* The short form of a numeric on disk, which pg_upgrade obliges PostgreSQL to keep. */
#define SHORT_FORM_MASK 0xC000
#define SHORT_FORM 0x8000
#define SHORT_NEGATIVE 0x2000
#define SHORT_SCALE(header) (((header) >> 7) & 0x3F)
#define SHORT_WEIGHT(header) (((header) &0x3F) - ((header) &0x40))
#define DIGIT_BASE 10000
#define DECIMALS_PER_DIGIT 4

#define MAX_DECIMALS 18 /* that an int64 always holds */

static const int64 powers_of_ten[MAX_DECIMALS + 1] = {1,
													  10,
													  100,
													  1000,
													  10000,
													  100000,
													  1000000,
													  10000000,
													  100000000,
													  1000000000,
													  10000000000,
													  100000000000,
													  1000000000000,
													  10000000000000,
													  100000000000000,
													  1000000000000000,
													  10000000000000000,
													  100000000000000000,
													  1000000000000000000};

/* units / 10^scale */
typedef struct Scaled
{
	int64 units;
	int32 scale;
} Scaled;

/* The sum is units / 10^scale, plus the numeric in a blob that the state keeps beside this. */
typedef struct ExactSum
{
	int128 units;
	int64 scale;
} ExactSum;

/* The state of a sum or an average stops short of the field "squares". */
typedef struct DecimalSums
{
	ArenaRef sum_overflow;
	ArenaRef squares_overflow;
	int64 count;
	ExactSum sum;
	ExactSum squares;
} DecimalSums;

typedef struct DecimalExtreme
{
	ArenaRef wide; /* the value as a numeric, if it does not fit the next two fields */
	int32 scale;
	int64 units;
} DecimalExtreme;

static inline bool
scale_numeric(Datum datum, Scaled *scaled)
{
	const struct varlena *value = (const struct varlena *) DatumGetPointer(datum);
	const char *data = VARDATA_ANY(value);
	int ndigits = (int) (VARSIZE_ANY_EXHDR(value) / sizeof(int16)) - 1;
	uint16 header;
	int64 units = 0;
	int shift;

	if (unlikely(VARATT_IS_EXTERNAL(value) || VARATT_IS_COMPRESSED(value)))
		return false;
	memcpy(&header, data, sizeof(header));
	if ((header & SHORT_FORM_MASK) != SHORT_FORM || ndigits > MAX_DECIMALS / DECIMALS_PER_DIGIT)
		return false;
	for (int i = 1; i <= ndigits; i++)
	{
		int16 digit;

		memcpy(&digit, data + i * sizeof(int16), sizeof(digit));
		units = units * DIGIT_BASE + digit;
	}
	scaled->scale = SHORT_SCALE(header);
	shift = scaled->scale + DECIMALS_PER_DIGIT * (SHORT_WEIGHT(header) + 1 - ndigits);
	if (shift < -MAX_DECIMALS || shift > MAX_DECIMALS)
		return false;
	if (shift < 0)
		units /= powers_of_ten[-shift];
	else if (__builtin_mul_overflow(units, powers_of_ten[shift], &units))
		return false;
	scaled->units = header & SHORT_NEGATIVE ? -units : units;
	return true;
}

static Datum
numeric_of(int128 units, int scale)
{
	const int64 base = powers_of_ten[MAX_DECIMALS];
	Datum result;

	if (units >= PG_INT64_MIN && units <= PG_INT64_MAX)
		return NumericGetDatum(int64_div_fast_to_numeric((int64) units, scale));
	result = DirectFunctionCall2(numeric_mul, numeric_of(units / base, scale), numeric_of(base, 0));
	return DirectFunctionCall2(numeric_add, result, numeric_of(units % base, scale));
}

static Datum
blob_numeric(const Arena *arena, ArenaRef ref)
{
	return PointerGetDatum(blob_at(arena, ref)->data);
}

static void
assign_numeric(Arena *arena, ArenaRef *ref, Datum value)
{
	Numeric plain = DatumGetNumeric(value);

	blob_assign(arena, ref, (const char *) plain, VARSIZE(plain));
}

static void
add_to_overflow(Arena *arena, ArenaRef *overflow, Datum value)
{
	if (*overflow != 0)
		value = DirectFunctionCall2(numeric_add, blob_numeric(arena, *overflow), value);
	assign_numeric(arena, overflow, value);
}

/* Multiplies by a power of ten, if that is sure to fit. */
static bool
rescale(int128 *units, int64 decimals)
{
	const int128 limit = (int128) 1 << 66;

	if (*units == 0 || decimals == 0)
		return true;
	if (decimals > MAX_DECIMALS || *units > limit || *units < -limit)
		return false;
	*units *= powers_of_ten[decimals];
	return true;
}

static inline void
exact_add(ExactSum *sum, Arena *arena, ArenaRef *overflow, int128 units, int64 scale)
{
	int128 total = sum->units;

	if (unlikely(scale > sum->scale))
	{
		if (!rescale(&total, scale - sum->scale))
		{
			add_to_overflow(arena, overflow, numeric_of(total, (int) sum->scale));
			total = 0;
		}
		*sum = (ExactSum){total, scale};
	}
	else if (unlikely(scale < sum->scale) && rescale(&units, sum->scale - scale))
		scale = sum->scale;

	if (likely(scale == sum->scale && !__builtin_add_overflow(total, units, &total)))
		sum->units = total;
	else
		add_to_overflow(arena, overflow, numeric_of(units, (int) scale));
}

static Datum
exact_value(const ExactSum *sum, const Arena *arena, ArenaRef overflow)
{
	Datum value = numeric_of(sum->units, (int) sum->scale);

	return overflow ? DirectFunctionCall2(numeric_add, value, blob_numeric(arena, overflow))
					: value;
}

/* A reversible state ends with the number of its rows whose scale is that of the sum. */
static inline int64 *
rows_at_scale(const Aggregate *aggregate, DecimalSums *sums)
{
	return (int64 *) ((char *) sums + aggregate->kernel->size) - 1;
}

static pg_attribute_always_inline void
add_decimals(Aggregate *aggregate, Arena *arena, char *const *states, const uint32 *rows, int count,
			 bool with_squares, bool is_reversible)
{
	const Datum *values = aggregate->args[0]->values;
	bool is_numeric = linitial_oid(aggregate->aggref->aggargtypes) == NUMERICOID;
	int unused_bits = with_squares ? integer_unused_bits(aggregate) : 0; /* sums take only bigint */

	for (int i = 0; i < count; i++)
	{
		DecimalSums *sums = STATE_OF(DecimalSums, aggregate, states[i]);
		Datum value = values[rows[i]];
		Scaled scaled = {integer_value(value, unused_bits), 0};

		sums->count++;
		if (is_numeric && !scale_numeric(value, &scaled))
		{
			add_to_overflow(arena, &sums->sum_overflow, value);
			if (with_squares)
				add_to_overflow(arena, &sums->squares_overflow,
								DirectFunctionCall2(numeric_mul, value, value));
			continue;
		}
		if (is_reversible && scaled.scale > sums->sum.scale)
			*rows_at_scale(aggregate, sums) = 1;
		else if (is_reversible && scaled.scale == sums->sum.scale)
			++*rows_at_scale(aggregate, sums);
		exact_add(&sums->sum, arena, &sums->sum_overflow, scaled.units, scaled.scale);
		if (with_squares)
			exact_add(&sums->squares, arena, &sums->squares_overflow,
					  (int128) scaled.units * scaled.units, (int64) scaled.scale * 2);
	}
}

static void
sum_add(Aggregate *aggregate, Arena *arena, char *const *states, const uint32 *rows, int count)
{
	add_decimals(aggregate, arena, states, rows, count, false, false);
}

static void
reversible_sum_add(Aggregate *aggregate, Arena *arena, char *const *states, const uint32 *rows,
				   int count)
{
	add_decimals(aggregate, arena, states, rows, count, false, true);
}

static bool
scale_argument(const Aggregate *aggregate, uint32 row, Scaled *scaled)
{
	Datum value = aggregate->args[0]->values[row];

	*scaled = (Scaled){integer_value(value, integer_unused_bits(aggregate)), 0};
	return linitial_oid(aggregate->aggref->aggargtypes) != NUMERICOID ||
		   scale_numeric(value, scaled);
}

/* The sum has the greatest scale of its rows, and the next lower scale is not known. */
static bool
sum_can_remove(Aggregate *aggregate, Arena *arena, char *state, uint32 row)
{
	DecimalSums *sums = STATE_OF(DecimalSums, aggregate, state);
	Scaled scaled;

	if (sums->count <= 0 || sums->sum_overflow != 0 || sums->squares_overflow != 0 ||
		!scale_argument(aggregate, row, &scaled))
		return false;
	return scaled.scale < sums->sum.scale || sums->count == 1 ||
		   *rows_at_scale(aggregate, sums) > 1;
}

static void
remove_decimal(Aggregate *aggregate, Arena *arena, char *state, uint32 row, bool with_squares)
{
	DecimalSums *sums = STATE_OF(DecimalSums, aggregate, state);
	Scaled scaled;

	if (--sums->count == 0)
	{
		memset(sums, 0, aggregate->kernel->size);
		return;
	}
	(void) scale_argument(aggregate, row, &scaled);
	*rows_at_scale(aggregate, sums) -= scaled.scale == sums->sum.scale;
	exact_add(&sums->sum, arena, &sums->sum_overflow, -(int128) scaled.units, scaled.scale);
	if (with_squares)
		exact_add(&sums->squares, arena, &sums->squares_overflow,
				  -(int128) scaled.units * scaled.units, (int64) scaled.scale * 2);
}

static void
sum_remove(Aggregate *aggregate, Arena *arena, char *state, uint32 row)
{
	remove_decimal(aggregate, arena, state, row, false);
}

static void
sum_combine(Aggregate *aggregate, Arena *arena, char *into, char *from)
{
	DecimalSums *sums = STATE_OF(DecimalSums, aggregate, into);
	DecimalSums *other = STATE_OF(DecimalSums, aggregate, from);

	sums->count += other->count;
	exact_add(&sums->sum, arena, &sums->sum_overflow, other->sum.units, other->sum.scale);
	if (other->sum_overflow != 0)
		add_to_overflow(arena, &sums->sum_overflow, blob_numeric(arena, other->sum_overflow));
}

#define SUM_TOTAL 0
#define SUM_AVERAGE 1

static void
sum_finish(Aggregate *aggregate, Arena *arena, const WindowStates *states, Datum *value,
		   bool *isnull)
{
	DecimalSums *sums = STATE_OF(DecimalSums, aggregate, states->combined);

	*isnull = sums->count == 0;
	if (*isnull)
		return;
	*value = exact_value(&sums->sum, arena, sums->sum_overflow);
	if (aggregate->variant == SUM_AVERAGE)
		*value = DirectFunctionCall2(numeric_div, *value, numeric_of(sums->count, 0));
}

static const Kernel reversible_sum_kernel = {.name = "reversible_sum_decimal",
											 .size = offsetof(DecimalSums, squares) + sizeof(int64),
											 .nblobs = 1,
											 .may_raise = true,
											 .add = reversible_sum_add,
											 .combine = sum_combine,
											 .finish = sum_finish,
											 .can_remove = sum_can_remove,
											 .remove = sum_remove};

static const Kernel sum_kernel = {.name = "sum_decimal",
								  .size = offsetof(DecimalSums, squares),
								  .nblobs = 1,
								  .may_raise = true,
								  .add = sum_add,
								  .combine = sum_combine,
								  .finish = sum_finish,
								  .reversible = &reversible_sum_kernel};

static void
variance_add(Aggregate *aggregate, Arena *arena, char *const *states, const uint32 *rows, int count)
{
	add_decimals(aggregate, arena, states, rows, count, true, false);
}

static void
reversible_variance_add(Aggregate *aggregate, Arena *arena, char *const *states, const uint32 *rows,
						int count)
{
	add_decimals(aggregate, arena, states, rows, count, true, true);
}

static void
variance_remove(Aggregate *aggregate, Arena *arena, char *state, uint32 row)
{
	remove_decimal(aggregate, arena, state, row, true);
}

static void
variance_combine(Aggregate *aggregate, Arena *arena, char *into, char *from)
{
	DecimalSums *sums = STATE_OF(DecimalSums, aggregate, into);
	DecimalSums *other = STATE_OF(DecimalSums, aggregate, from);

	sum_combine(aggregate, arena, into, from);
	exact_add(&sums->squares, arena, &sums->squares_overflow, other->squares.units,
			  other->squares.scale);
	if (other->squares_overflow != 0)
		add_to_overflow(arena, &sums->squares_overflow,
						blob_numeric(arena, other->squares_overflow));
}

/* The root at the scale of the square, which is how PostgreSQL gives a standard deviation. */
static Datum
root_at_same_scale(Datum square)
{
	const int guard_digits = 40;
	int scale = DatumGetInt32(DirectFunctionCall1(numeric_scale, square));
	Datum padded = DirectFunctionCall2(numeric_round, square, Int32GetDatum(scale + guard_digits));

	return DirectFunctionCall2(numeric_round, DirectFunctionCall1(numeric_sqrt, padded),
							   Int32GetDatum(scale));
}

static void
variance_finish(Aggregate *aggregate, Arena *arena, const WindowStates *states, Datum *value,
				bool *isnull)
{
	DecimalSums *sums = STATE_OF(DecimalSums, aggregate, states->combined);
	int64 divisor = sums->count - (aggregate->variant & VARIANCE_POPULATION ? 0 : 1);
	Datum sum;
	Datum spread;

	*isnull = divisor <= 0;
	if (*isnull)
		return;
	sum = exact_value(&sums->sum, arena, sums->sum_overflow);
	spread = DirectFunctionCall2(numeric_mul, numeric_of(sums->count, 0),
								 exact_value(&sums->squares, arena, sums->squares_overflow));
	spread = DirectFunctionCall2(numeric_sub, spread, DirectFunctionCall2(numeric_mul, sum, sum));
	*value = numeric_of(0, 0);
	if (DatumGetBool(DirectFunctionCall2(numeric_le, spread, *value)))
		return;
	*value =
		DirectFunctionCall2(numeric_div, spread, numeric_of((int128) sums->count * divisor, 0));
	if (aggregate->variant & VARIANCE_ROOT && !numeric_is_nan(DatumGetNumeric(*value)))
		*value = root_at_same_scale(*value);
}

static const Kernel reversible_variance_kernel = {.name = "reversible_variance_decimal",
												  .size = sizeof(DecimalSums) + sizeof(int64),
												  .nblobs = 2,
												  .may_raise = true,
												  .add = reversible_variance_add,
												  .combine = variance_combine,
												  .finish = variance_finish,
												  .can_remove = sum_can_remove,
												  .remove = variance_remove};

static const Kernel variance_kernel = {.name = "variance_decimal",
									   .size = sizeof(DecimalSums),
									   .nblobs = 2,
									   .may_raise = true,
									   .add = variance_add,
									   .combine = variance_combine,
									   .finish = variance_finish,
									   .reversible = &reversible_variance_kernel};

static Datum
extreme_value(const DecimalExtreme *extreme, const Arena *arena)
{
	return extreme->wide ? blob_numeric(arena, extreme->wide)
						 : numeric_of(extreme->units, extreme->scale);
}

/* The variant is 1 for a maximum and -1 for a minimum. */
static inline void
offer_extreme(Aggregate *aggregate, Arena *arena, char *state, Datum value)
{
	DecimalExtreme *extreme = STATE_OF(DecimalExtreme, aggregate, state);
	Scaled scaled = {0};
	bool fits = scale_numeric(value, &scaled);

	if (SEEN(aggregate, state))
	{
		int order;

		if (fits && extreme->wide == 0 && scaled.scale == extreme->scale)
			order = (scaled.units > extreme->units) - (scaled.units < extreme->units);
		else
			order = DatumGetInt32(
				DirectFunctionCall2(numeric_cmp, value, extreme_value(extreme, arena)));
		if (order * aggregate->variant < 0)
			return;
	}
	SEEN(aggregate, state) = true;
	extreme->units = scaled.units;
	extreme->scale = scaled.scale;
	if (fits)
		blob_free(arena, &extreme->wide);
	else
		assign_numeric(arena, &extreme->wide, value);
}

static void
extreme_add(Aggregate *aggregate, Arena *arena, char *const *states, const uint32 *rows, int count)
{
	for (int i = 0; i < count; i++)
		offer_extreme(aggregate, arena, states[i], aggregate->args[0]->values[rows[i]]);
}

static void
extreme_combine(Aggregate *aggregate, Arena *arena, char *into, char *from)
{
	if (SEEN(aggregate, from))
		offer_extreme(aggregate, arena, into,
					  extreme_value(STATE_OF(DecimalExtreme, aggregate, from), arena));
}

static void
extreme_finish(Aggregate *aggregate, Arena *arena, const WindowStates *states, Datum *value,
			   bool *isnull)
{
	*isnull = !SEEN(aggregate, states->combined);
	*value = extreme_value(STATE_OF(DecimalExtreme, aggregate, states->combined), arena);
}

static bool
extreme_can_remove(Aggregate *aggregate, Arena *arena, char *state, uint32 row)
{
	return DatumGetBool(
		DirectFunctionCall2(numeric_ne, aggregate->args[0]->values[row],
							extreme_value(STATE_OF(DecimalExtreme, aggregate, state), arena)));
}

static const Kernel extreme_kernel = {.name = "extreme_decimal",
									  .size = sizeof(DecimalExtreme),
									  .nblobs = 1,
									  .needs_seen = true,
									  .add = extreme_add,
									  .combine = extreme_combine,
									  .finish = extreme_finish,
									  .can_remove = extreme_can_remove};

const NativeAggregate decimal_aggregates[] = {
	{&sum_kernel, F_SUM_INT8, SUM_TOTAL},
	{&sum_kernel, F_SUM_NUMERIC, SUM_TOTAL},
	{&sum_kernel, F_AVG_INT8, SUM_AVERAGE},
	{&sum_kernel, F_AVG_NUMERIC, SUM_AVERAGE},
	{&extreme_kernel, F_MIN_NUMERIC, -1},
	{&extreme_kernel, F_MAX_NUMERIC, 1},
	NATIVE_VARIANCES(&variance_kernel, INT2),
	NATIVE_VARIANCES(&variance_kernel, INT4),
	NATIVE_VARIANCES(&variance_kernel, INT8),
	NATIVE_VARIANCES(&variance_kernel, NUMERIC),
	{NULL},
};
