/*
 * partitioning.h
 *		Decides where the partitions of a view's result begin.
 */
#ifndef WINDOWSTREAM_PARTITIONING_H
#define WINDOWSTREAM_PARTITIONING_H

#include "query/query.h"

/* Checks partition_every against the query's window, and sets the query's "partitions". */
extern void partitioning_init(ViewQuery *query, const View *view);

#endif
