/*
 * plausible.c
 *		Detects stored bytes that cannot be a value of the type that they are read as.
 *
 * PostgreSQL's functions trust the counts and offsets inside a value, so another type's bytes can
 * crash them. This looks only at headers: it finds a value of another type, not a forged one.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "utils/array.h"
#include "utils/jsonb.h"
#include "utils/lsyscache.h"
#include "utils/rangetypes.h"

#include "aggregate/plausible.h"

/* A numeric on disk: a header of one word or two, then digits. */
#define NUMERIC_ONE_WORD_HEADER 0x8000
#define NUMERIC_DIGIT_BASE 10000

Shape
shape_of(const Codec *codec)
{
	/* An input function checks a text form itself. */
	if (codec->form != CODEC_VARLENA)
		return (Shape){SHAPE_ANY};
	if (OidIsValid(get_element_type(codec->type)))
		return (Shape){SHAPE_ARRAY, get_element_type(codec->type)};
	if (type_is_range(codec->type) || type_is_multirange(codec->type))
		return (Shape){SHAPE_RANGE, codec->type};
	if (codec->type == NUMERICOID)
		return (Shape){SHAPE_NUMERIC};
	return (Shape){codec->type == JSONBOID ? SHAPE_JSONB : SHAPE_ANY};
}

static bool
is_array(const ArrayType *array, Oid element)
{
	return VARSIZE(array) >= sizeof(ArrayType) && ARR_ELEMTYPE(array) == element &&
		   ARR_NDIM(array) >= 0 && ARR_NDIM(array) <= MAXDIM &&
		   (Size) ARR_DATA_OFFSET(array) <= VARSIZE(array);
}

static bool
is_numeric(const uint16 *words, Size size)
{
	Size count = size / sizeof(uint16);
	Size first_digit;

	if (count == 0 || size % sizeof(uint16) != 0)
		return false;
	first_digit = words[0] & NUMERIC_ONE_WORD_HEADER ? 1 : 2;
	for (Size i = first_digit; i < count; i++)
	{
		if (words[i] >= NUMERIC_DIGIT_BASE)
			return false;
	}
	return first_digit <= count;
}

static bool
is_jsonb(const JsonbContainer *root, Size size)
{
	if (size < sizeof(root->header) || JsonContainerIsArray(root) == JsonContainerIsObject(root))
		return false;
	return sizeof(JEntry) * JsonContainerSize(root) * (JsonContainerIsObject(root) ? 2 : 1) <=
		   size - sizeof(root->header);
}

bool
value_is_plausible(const Shape *shape, Datum value)
{
	const void *bytes = DatumGetPointer(value);

	switch (shape->kind)
	{
		case SHAPE_ANY:
			return true;
		case SHAPE_ARRAY:
			return is_array(bytes, shape->label);
		case SHAPE_RANGE:
			return VARSIZE(bytes) > sizeof(RangeType) &&
				   RangeTypeGetOid((const RangeType *) bytes) == shape->label;
		case SHAPE_NUMERIC:
			return is_numeric((const uint16 *) VARDATA(bytes), VARSIZE(bytes) - VARHDRSZ);
		case SHAPE_JSONB:
			return is_jsonb(&((const Jsonb *) bytes)->root, VARSIZE(bytes) - VARHDRSZ);
	}
	pg_unreachable();
}
