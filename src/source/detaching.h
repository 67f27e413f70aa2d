/*
 * detaching.h
 *		Finds partitions whose DETACH CONCURRENTLY is under way, or was interrupted.
 */
#ifndef WINDOWSTREAM_SOURCE_DETACHING_H
#define WINDOWSTREAM_SOURCE_DETACHING_H

#include "nodes/pg_list.h"

/* The table, and then its ancestors, the nearest first. It goes past a detach that is pending. */
extern List *lineage_of(Oid table);

/* Queries of the table leave such a partition out, but its changes may still be captured. */
extern bool has_detaching_partition(Oid table);

#endif
