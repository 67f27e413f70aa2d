/*
 * near.h
 *		The test of keep_near: do two values differ by less than keep_distance?
 */
#ifndef WINDOWSTREAM_NEAR_H
#define WINDOWSTREAM_NEAR_H

#include "nodes/primnodes.h"

#include "util/bytes.h"

typedef struct Nearness Nearness;

/* A stored value. Without exact bytes the float8 is the value, and NaN also stands for null. */
typedef struct Measure
{
	float8 rough;
	ByteReader exact;
} Measure;

extern Expr *nearness_operand(Expr *as_float8);
extern Nearness *nearness_create(Oid type, float8 distance);

/* Returns Measure.rough, and appends Measure.exact if the value needs it. */
extern float8 nearness_store(Nearness *nearness, Datum value, StringInfo exact);

/* Sets the value that others are compared with, for as long as the current memory context lasts. */
extern void nearness_center(Nearness *nearness, Measure center);
extern bool nearness_holds(Nearness *nearness, Measure measure);

#endif
