/*
 * near.c
 *		The test of keep_near, in the arithmetic of the column's own type.
 *
 * Release 1.0 stored only a float8 for every type. Such a value is read as the closest bigint, or
 * as the shortest decimal that gives the same float8.
 */
#include "postgres.h"

#include <math.h>

#include "catalog/pg_type.h"
#include "common/shortest_dec.h"
#include "nodes/nodeFuncs.h"
#include "utils/fmgroids.h"
#include "utils/fmgrprotos.h"

#include "aggregate/near.h"
#include "util/codec.h"

/* A float8 holds every integer up to this. */
#define MAX_EXACT_INTEGER (INT64CONST(1) << 53)

/* No two bigints are this far apart. */
#define BEYOND_BIGINTS 0x1p65

struct Nearness
{
	Oid type; /* bigint, numeric, real or double precision */
	Codec codec;
	float8 distance;

	/* A near value lies strictly between two bounds. Floats are subtracted from the center. */
	float8 center;
	int128 integer_bounds[2];
	Datum numeric_bounds[2];
};

/* Takes off a cast to float8 that would lose digits, or change how a difference is rounded. */
Expr *
nearness_operand(Expr *as_float8)
{
	const FuncExpr *cast = (const FuncExpr *) as_float8;

	if (IsA(cast, FuncExpr) && (cast->funcid == F_FLOAT8_INT8 || cast->funcid == F_FLOAT8_NUMERIC ||
								cast->funcid == F_FLOAT8_FLOAT4))
		return linitial(cast->args);
	return as_float8;
}

Nearness *
nearness_create(Oid type, float8 distance)
{
	Nearness *nearness = palloc0(sizeof(Nearness));

	codec_init(&nearness->codec, type, -1);
	nearness->type = nearness->codec.type;
	nearness->distance = distance;
	return nearness;
}

float8
nearness_store(Nearness *nearness, Datum value, StringInfo exact)
{
	if (nearness->type == FLOAT8OID)
		return DatumGetFloat8(value);
	if (nearness->type == FLOAT4OID)
		return DatumGetFloat4(value);
	if (nearness->type == INT8OID && DatumGetInt64(value) >= -MAX_EXACT_INTEGER &&
		DatumGetInt64(value) <= MAX_EXACT_INTEGER)
		return (float8) DatumGetInt64(value);
	codec_write(&nearness->codec, exact, value, false);
	return 0;
}

/* The decimal that a float8 prints as: 0.1, and not 0.1000000000000000055. */
static Datum
shortest_decimal(float8 value)
{
	char digits[DOUBLE_SHORTEST_DECIMAL_LEN];

	(void) double_to_shortest_decimal_buf(value, digits);
	return DirectFunctionCall3(numeric_in, CStringGetDatum(digits), ObjectIdGetDatum(InvalidOid),
							   Int32GetDatum(-1));
}

static Datum
numeric_of(Nearness *nearness, Measure measure)
{
	bool isnull;

	if (reader_at_end(&measure.exact))
		return shortest_decimal(measure.rough);
	return codec_read(&nearness->codec, &measure.exact, &isnull);
}

static int128
integer_of(Nearness *nearness, Measure measure)
{
	bool isnull;

	if (!reader_at_end(&measure.exact))
		return DatumGetInt64(codec_read(&nearness->codec, &measure.exact, &isnull));
	return FLOAT8_FITS_IN_INT64(measure.rough) ? (int64) measure.rough : PG_INT64_MAX;
}

void
nearness_center(Nearness *nearness, Measure center)
{
	nearness->center = center.rough;
	if (isnan(center.rough))
		return;
	if (nearness->type == INT8OID)
	{
		int128 value = integer_of(nearness, center);
		int128 distance = (int128) ceil(Min(nearness->distance, BEYOND_BIGINTS));

		nearness->integer_bounds[0] = value - distance;
		nearness->integer_bounds[1] = value + distance;
	}
	else if (nearness->type == NUMERICOID)
	{
		Datum value = numeric_of(nearness, center);
		Datum distance = shortest_decimal(nearness->distance);

		nearness->numeric_bounds[0] = DirectFunctionCall2(numeric_sub, value, distance);
		nearness->numeric_bounds[1] = DirectFunctionCall2(numeric_add, value, distance);
	}
}

/* Nothing is near a null, a NaN or an infinity. */
bool
nearness_holds(Nearness *nearness, Measure measure)
{
	if (isnan(nearness->center) || isnan(measure.rough))
		return false;
	if (nearness->type == INT8OID)
	{
		int128 value = integer_of(nearness, measure);

		return value > nearness->integer_bounds[0] && value < nearness->integer_bounds[1];
	}
	if (nearness->type == NUMERICOID)
	{
		Datum value = numeric_of(nearness, measure);

		return DatumGetBool(DirectFunctionCall2(numeric_gt, value, nearness->numeric_bounds[0])) &&
			   DatumGetBool(DirectFunctionCall2(numeric_lt, value, nearness->numeric_bounds[1]));
	}
	if (nearness->type == FLOAT4OID)
	{
		float4 difference = fabsf((float4) measure.rough - (float4) nearness->center);

		/* The distance is more than zero, even if it is too small for a real. */
		return difference == 0 || difference < (float4) nearness->distance;
	}
	return fabs(measure.rough - nearness->center) < nearness->distance;
}
