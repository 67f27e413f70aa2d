/*
 * table_scan.h
 *		Reading a view's stream inputs straight from a table.
 */
#ifndef WINDOWSTREAM_TABLE_SCAN_H
#define WINDOWSTREAM_TABLE_SCAN_H

#include "executor/tuptable.h"
#include "utils/relcache.h"
#include "utils/snapshot.h"

#include "source/source.h"

typedef struct RowCopier RowCopier;
typedef struct TableScan TableScan;

/* Copies rows of one table, whose columns it finds by name, with values in the current context. */
extern RowCopier *row_copier_create(Relation table, const ViewQuery *query);
extern void row_copier_add(RowCopier *copier, TupleTableSlot *slot, RowBatch *batch);

/* Raises ERRCODE_LOCK_NOT_AVAILABLE rather than wait. */
extern void lock_without_waiting(Oid relation, LOCKMODE mode);

/*
 * Locks the table and its partitions, without waiting. It checks no rights: query_load() does. A
 * NULL snapshot stands for one taken once the locks are held, which no rewrite can have emptied.
 * The scan lives in the current memory context, and must end in the same transaction.
 */
extern TableScan *table_scan_begin(Oid table, const ViewQuery *query, Snapshot snapshot);
extern Snapshot table_scan_snapshot(const TableScan *scan);

/* Adds rows, but no fragment, while there is room. False: the table has no more. */
extern bool table_scan_read(TableScan *scan, RowBatch *batch);
extern void table_scan_end(TableScan *scan);

#endif
