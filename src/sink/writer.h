/*
 * writer.h
 *		Writes rows to a table that its owner may have added indexes, triggers or columns to.
 */
#ifndef WINDOWSTREAM_WRITER_H
#define WINDOWSTREAM_WRITER_H

#include "executor/tuptable.h"
#include "utils/rel.h"

/* The columns that we fill, and where they lie in the table. */
typedef struct TableShape
{
	TupleDesc table;
	int ncolumns;
	AttrNumber *attnums;
	Datum *values; /* one for each of the table's columns; null unless set */
	bool *nulls;
} TableShape;

typedef struct TableWriter TableWriter;

extern void shape_init(TableShape *shape, Relation table);
extern AttrNumber shape_add(TableShape *shape, Relation table, const char *name, Oid type);

static inline void
shape_set(TableShape *shape, AttrNumber attnum, Datum value, bool isnull)
{
	shape->values[attnum - 1] = value;
	shape->nulls[attnum - 1] = isnull;
}

/* A flush makes all changes visible. */
extern TableWriter *writer_open(Relation table, const TableShape *shape);

/* Statements go through the parent, whose partition the condition "bounds" selects. */
extern TableWriter *writer_open_partition(Relation table, const TableShape *shape, Relation parent,
										  const char *bounds);
extern void writer_expect_order(TableWriter *writer, Relation index);
extern void writer_insert(TableWriter *writer, HeapTuple tuple);
extern void writer_update(TableWriter *writer, TupleTableSlot *old, HeapTuple tuple);
extern void writer_delete(TableWriter *writer, TupleTableSlot *old);
extern void writer_flush(TableWriter *writer);
extern void writer_close(TableWriter *writer);

#endif
