/*
 * row_copier.h
 *		Copies a view's stream inputs from tuples into a batch.
 */
#ifndef WINDOWSTREAM_ROW_COPIER_H
#define WINDOWSTREAM_ROW_COPIER_H

#include "executor/tuptable.h"
#include "utils/relcache.h"

#include "source/source.h"

typedef struct RowCopier RowCopier;

/* For the rows of one table, whose columns it finds by name. */
extern RowCopier *row_copier_create(Relation table, const ViewQuery *query);
extern RowCopier *row_copier_for_inputs(Relation table, const InputColumn *inputs, int ninputs);

/* For tuples that have the batch's columns in their order, after so many others. */
extern RowCopier *row_copier_for_columns(TupleDesc columns, int first);

/* The values are copied into the current memory context. */
extern void row_copier_add(RowCopier *copier, TupleTableSlot *slot, RowBatch *batch);

/* The values stay in the slot, as they are stored, and last only until its next row. */
extern void row_copier_lend(RowCopier *copier, TupleTableSlot *slot, RowBatch *batch);

/* Copies or detoasts a value by reference, as row_copier_add() does, and counts its bytes. */
extern Datum batch_copy_value(RowBatch *batch, Datum value, int16 length);

#endif
