/*
 * packed_rows.h
 *		Some columns of many rows, in memory up to work_mem and then in a temporary file.
 *
 * Unlike a tuplestore, it forms no tuples, which would cost as much as computing a simple window
 * does. And it can find rows by a hash. Add all rows before reading any.
 */
#ifndef WINDOWSTREAM_PACKED_ROWS_H
#define WINDOWSTREAM_PACKED_ROWS_H

#include "executor/tuptable.h"
#include "nodes/bitmapset.h"

typedef struct PackedRows PackedRows;
typedef uint32 (*RowHasher)(void *arg, TupleTableSlot *row);

/*
 * Rows are read into this virtual slot, whose other columns are null. The store belongs to the
 * current memory context and resource owner.
 */
extern PackedRows *packed_rows_create(TupleTableSlot *slot, const Bitmapset *columns);
extern void packed_rows_clear(PackedRows *rows); /* also removes the file */
extern void packed_rows_add(PackedRows *rows, const Datum *values, const bool *nulls);

/* A row lasts until the next is read. After the last, the slot is empty. */
extern void packed_rows_rewind(PackedRows *rows);
extern bool packed_rows_next(PackedRows *rows, bool forward);

/* After a search, reading goes forward through the rows with that hash. */
extern void packed_rows_index(PackedRows *rows, RowHasher hash, void *arg);
extern void packed_rows_search(PackedRows *rows, uint32 hash);

#endif
