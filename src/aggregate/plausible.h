/*
 * plausible.h
 *		Detects stored bytes that cannot be a value of the type that they are read as.
 */
#ifndef WINDOWSTREAM_PLAUSIBLE_H
#define WINDOWSTREAM_PLAUSIBLE_H

#include "util/codec.h"

typedef enum ShapeKind
{
	SHAPE_ANY, /* any bytes are harmless, or we know nothing of them */
	SHAPE_ARRAY,
	SHAPE_RANGE, /* or multirange */
	SHAPE_NUMERIC,
	SHAPE_JSONB
} ShapeKind;

typedef struct Shape
{
	ShapeKind kind;
	Oid label; /* the type that an array or a range names in its header */
} Shape;

extern Shape shape_of(const Codec *codec);

/* A varlena must be detoasted. */
extern bool value_is_plausible(const Shape *shape, Datum value);

#endif
