/*
 * leaves.h
 *		Finds the tables that hold a result's rows.
 *
 * A "leaf" is a partition of a result table. A result without partitions is its own only leaf. The
 * caller holds a lock on the result, which keeps its leaves from being dropped.
 */
#ifndef WINDOWSTREAM_LEAVES_H
#define WINDOWSTREAM_LEAVES_H

#include "utils/snapshot.h"

#include "util/times.h"

typedef struct Leaf
{
	Oid table;		 /* invalid for a gap between partitions */
	TimeSpan starts; /* its bounds on window_start */
} Leaf;

extern bool result_is_partitioned(Oid result);

/* Raises unless each partition is a plain table for a range of window_start. */
extern void leaves_check(Oid result);

/* The leaf for windows with this start, or the gap in which there is none. */
extern Leaf leaf_at(Oid result, EventTime start);

/* Finds the first leaf that reaches into the span, and takes its part out of the span. */
extern bool next_leaf(Oid result, TimeSpan *span, Leaf *leaf);

/* For a partitioned result: it changes when a partition comes or goes. */
extern uint32 leaves_hash(Oid result);

/* SQL that selects the rows of a leaf with these bounds. The type is that of window_start. */
extern char *starts_condition(TimeSpan starts, Oid type);

/* Makes these functions and the planner know every partition in which the snapshot sees rows. */
extern void leaves_catch_up(Oid result, Snapshot snapshot);

#endif
