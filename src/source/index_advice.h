/*
 * index_advice.h
 *		Whether corrections can find their rows through an index, and which index would help.
 */
#ifndef WINDOWSTREAM_SOURCE_INDEX_ADVICE_H
#define WINDOWSTREAM_SOURCE_INDEX_ADVICE_H

#include "query/query.h"

/* Has this table, the stream or a partition of it, an index that finds a window's rows? */
extern bool corrections_have_index(const View *view, ViewQuery *query, Oid table);

/* A CREATE INDEX statement, or NULL if the view needs none or none can help. */
extern char *missing_index(const View *view, ViewQuery *query);

#endif
