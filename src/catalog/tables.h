/*
 * tables.h
 *		The one way to the extension's own tables, which ordinary roles have no rights on.
 *
 * Open a table with AccessShareLock to read it, and release the lock on closing it, so that a long
 * transaction does not keep a VACUUM FULL, and all writers behind that, waiting. Open it with
 * RowExclusiveLock to write it, and keep the lock. No function here needs an active snapshot.
 * table_row.h has the same by column names.
 */
#ifndef WINDOWSTREAM_TABLES_H
#define WINDOWSTREAM_TABLES_H

#include "access/genam.h"
#include "access/htup_details.h"
#include "access/table.h"
#include "executor/tuptable.h"
#include "utils/rel.h"

extern Oid extension_relation(const char *name);
extern bool is_extension_function(Oid function, const char *name);
extern Relation extension_table_open(const char *name, LOCKMODE mode);

/* A scan in the order of the primary key. It takes no predicate locks. */
typedef struct ExtensionScan ExtensionScan;

/* Of the rows whose first columns, all integers, equal the keys. A NULL snapshot is a new one. */
extern ExtensionScan *extension_scan_begin(Relation table, Snapshot snapshot, int nkeys,
										   const int64 *keys);

/* The same where the column after the keys, a bigint, is from "first" to "last". */
extern ExtensionScan *extension_scan_range(Relation table, Snapshot snapshot, int nkeys,
										   const int64 *keys, int64 first, int64 last);

/* These return NULL at the end. A row lasts until the scan's next step. */
extern HeapTuple extension_scan_next(ExtensionScan *scan);
extern TupleTableSlot *extension_scan_step(ExtensionScan *scan, ScanDirection direction);

/* For a new scan whose snapshot is not MVCC: the last index entry's row, or NULL if it is dead. */
extern TupleTableSlot *extension_scan_last_entry(ExtensionScan *scan);
extern void extension_scan_end(ExtensionScan *scan);

/* These keep every index up to date, and set the tuple's t_self. */
extern void extension_tuple_insert(Relation table, HeapTuple tuple);
extern void extension_tuple_update(Relation table, ItemPointer place, HeapTuple tuple);
extern void extension_tuple_delete(Relation table, ItemPointer place);

/*
 * Reads the first columns, all passed by value and not NULL, of the row at a place that may be out
 * of date. False if there is no row, or a dirty snapshot does not see it. Otherwise *committed says
 * whether its insertion has committed.
 */
extern bool extension_row_peek(Relation table, ItemPointer place, int ncolumns, Datum *values,
							   bool *committed);

/* Takes a value for each of the table's columns. Returns the row's place. */
extern ItemPointerData extension_table_insert(Relation table, Datum *values, bool *nulls);

/* Deletes what a scan would find now, whatever the transaction's snapshot. Returns how many. */
extern int64 extension_table_delete(Relation table, int nkeys, const int64 *keys);

#endif
