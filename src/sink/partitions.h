/*
 * partitions.h
 *		Adds partitions to a result table.
 */
#ifndef WINDOWSTREAM_PARTITIONS_H
#define WINDOWSTREAM_PARTITIONS_H

#include "query/query.h"

/*
 * Call these as the result's owner, while this process does not have the result open. The first
 * gives each of the sorted starts a partition. "added" counts the partitions of this transaction.
 */
extern void partitions_provide(Oid result, const ViewQuery *query, const SortedTimes *starts,
							   int *added);

/* The same for a window that has no row yet, unless that would mean waiting for the result. */
extern void partitions_prepare(Oid result, const ViewQuery *query, EventTime start);

/* False while a restore has yet to give the partitions their indexes. */
extern bool partitions_are_indexed(Oid result, const ViewQuery *query);

/* Gives all partitions the result's replica identity, which ALTER TABLE does not pass down. */
extern void partitions_follow_replica_identity(Oid result);

#endif
