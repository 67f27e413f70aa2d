/*
 * result_leaf.h
 *		A leaf of a result table, opened with its unique index.
 */
#ifndef WINDOWSTREAM_RESULT_LEAF_H
#define WINDOWSTREAM_RESULT_LEAF_H

#include "access/genam.h"

#include "sink/leaves.h"
#include "sink/result.h"

/* The columns of the unique index, in its order. */
typedef struct ResultIdentity
{
	int count;
	AttrNumber columns[INDEX_MAX_KEYS];
} ResultIdentity;

/* A partition may have its columns in another order than its parent, so it has its own shape. */
typedef struct ResultLeaf
{
	MemoryContext context;
	Oid result;
	TimeSpan starts;
	Relation table;
	Relation index;
	ResultShape shape;
	ResultIdentity identity;
	TupleTableSlot *found;
} ResultLeaf;

extern ResultIdentity result_identity(const ResultShape *shape);

/* These also serve for a partitioned table. The first returns NULL where the second raises. */
extern Relation result_try_index(Relation table, const ResultIdentity *identity);
extern Relation result_open_index(Relation table, const ResultShape *shape);

extern ResultLeaf *result_leaf_open(Oid result, Leaf leaf, const ViewQuery *query);
extern TableWriter *result_leaf_writer(ResultLeaf *leaf);
extern void result_leaf_close(ResultLeaf *leaf);

#endif
