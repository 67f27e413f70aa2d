/*
 * row_index.h
 *		Rows in a temporary file, to be found by a hash. Only the hashes and places are in memory.
 */
#ifndef WINDOWSTREAM_ROW_INDEX_H
#define WINDOWSTREAM_ROW_INDEX_H

#include "executor/tuptable.h"
#include "utils/tuplestore.h"

typedef struct RowIndex RowIndex;
typedef uint32 (*RowHasher)(void *arg, TupleTableSlot *row);

/* Copies the rows. The slot, here and below, must be one for minimal tuples. */
extern RowIndex *row_index_build(Tuplestorestate *rows, TupleTableSlot *slot, RowHasher hash,
								 void *arg);
extern void row_index_end(RowIndex *index);

/* After a search, each call of the second function gives the next row with that hash. */
extern void row_index_search(RowIndex *index, uint32 hash);
extern bool row_index_next(RowIndex *index, TupleTableSlot *slot);

#endif
