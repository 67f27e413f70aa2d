/*
 * repartition.h
 *		Turns an empty result table into a partitioned one, and back.
 */
#ifndef WINDOWSTREAM_DDL_REPARTITION_H
#define WINDOWSTREAM_DDL_REPARTITION_H

/* Call these as the table's owner, with an active snapshot, when it has just been truncated. */
extern void result_begin_partitioning(Oid result);
extern void result_end_partitioning(Oid result);

#endif
