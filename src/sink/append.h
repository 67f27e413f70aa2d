/*
 * append.h
 *		Adds entries to the right end of a B-tree, a page at a time.
 */
#ifndef WINDOWSTREAM_APPEND_H
#define WINDOWSTREAM_APPEND_H

#include "executor/tuptable.h"
#include "utils/rel.h"

/* Fewer entries than this do not pay for an image of their page in the WAL. */
#define MIN_APPENDED_ENTRIES 64

extern bool index_takes_appends(Relation index);
extern int index_append(Relation table, Relation index, TupleTableSlot **rows, int count);

#endif
