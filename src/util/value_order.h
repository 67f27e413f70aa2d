/*
 * value_order.h
 *		An order for the values of any type, in which only identical values tie.
 */
#ifndef WINDOWSTREAM_VALUE_ORDER_H
#define WINDOWSTREAM_VALUE_ORDER_H

typedef struct ValueOrder ValueOrder;

/* The order lives in the current memory context. */
extern ValueOrder *value_order_create(Oid type, Oid collation);

/* Returns -1, 0 or 1. It may leave garbage in the current memory context. */
extern int value_order_compare(ValueOrder *order, NullableDatum a, NullableDatum b);

#endif
