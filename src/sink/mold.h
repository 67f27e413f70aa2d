/*
 * mold.h
 *		Makes tuples quickly where all have the same size: no column is null or passed by reference.
 */
#ifndef WINDOWSTREAM_MOLD_H
#define WINDOWSTREAM_MOLD_H

#include "access/htup.h"
#include "access/itup.h"

typedef struct TupleMold TupleMold;

extern TupleMold *mold_for_heap(TupleDesc columns);
extern TupleMold *mold_for_index(TupleDesc columns);

/* These give what heap_form_tuple() and index_form_tuple() do, and call them for other tuples. */
extern HeapTuple mold_heap_tuple(const TupleMold *mold, Datum *values, bool *nulls);
extern IndexTuple mold_index_tuple(const TupleMold *mold, Datum *values, bool *nulls);

#endif
