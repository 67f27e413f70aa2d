/*
 * table_scan.h
 *		Reading a view's stream inputs straight from a table, with parallel workers if it is large.
 */
#ifndef WINDOWSTREAM_TABLE_SCAN_H
#define WINDOWSTREAM_TABLE_SCAN_H

#include "nodes/execnodes.h"
#include "utils/snapshot.h"

#include "source/source.h"

typedef struct TableScan TableScan;

/*
 * Locks the table and its partitions without waiting, and returns the OIDs of those that hold rows.
 * Take a snapshot only afterwards: to an earlier one, a table that was rewritten looks empty.
 */
extern List *table_lock_leaves(Oid table);

/*
 * Takes those locks, and reads every row in the order of storage. It checks no rights: query_load()
 * does. The scan lives in the current memory context, and must end in the same transaction.
 * NULL if only the executor can read the table.
 */
extern TableScan *table_scan_begin(Oid table, const ViewQuery *query, Snapshot snapshot);

/* The same for the rows of a plan that has been started but not run. End the scan first. */
extern TableScan *table_scan_for_plan(PlanState *plan, const ViewQuery *query);

/* Adds rows, but no fragment, while there is room. False: the table has no more. */
extern bool table_scan_read(TableScan *scan, RowBatch *batch);
extern void table_scan_end(TableScan *scan);

#endif
