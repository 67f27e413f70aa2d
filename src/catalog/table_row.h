/*
 * table_row.h
 *		Rows of the extension's own tables, with their columns by name.
 *
 * A release may add columns, and the library meets the earlier tables until ALTER EXTENSION. So a
 * column that the table lacks reads as NULL, and what is set in it is not stored.
 */
#ifndef WINDOWSTREAM_TABLE_ROW_H
#define WINDOWSTREAM_TABLE_ROW_H

#include "catalog/tables.h"

/* It points into the table's description, so use it only while the table is open. */
typedef struct TableRow
{
	Relation table;
	ItemPointerData place; /* invalid until the row is stored */
	Datum *values;
	bool *nulls;
	int next_column; /* where the search for a name begins */
} TableRow;

/* With NULL in every column. */
extern TableRow *table_row_create(Relation table);

/* A copy of the tuple. Call it while the scan that found the tuple is open. */
extern TableRow *table_row_from_tuple(Relation table, HeapTuple tuple);

/* Copies of the rows that extension_scan_begin() finds; and the first of them, or NULL. */
extern List *table_rows(Relation table, Snapshot snapshot, int nkeys, const int64 *keys);
extern TableRow *table_row_find(Relation table, Snapshot snapshot, int nkeys, const int64 *keys);

extern NullableDatum table_row_get_nullable(TableRow *row, const char *column);
extern bool table_row_is_null(TableRow *row, const char *column);
extern Datum table_row_get(TableRow *row, const char *column);		/* zero for NULL */
extern char *table_row_get_text(TableRow *row, const char *column); /* NULL for NULL */

extern void table_row_set_nullable(TableRow *row, const char *column, NullableDatum value);
extern void table_row_set(TableRow *row, const char *column, Datum value);
extern void table_row_set_null(TableRow *row, const char *column);
extern void table_row_set_text(TableRow *row, const char *column, const char *value);

/*
 * Inserts a new row, or updates one that was read. Later scans see the change after
 * CommandCounterIncrement(), which must also come between two changes to one row.
 */
extern void table_row_store(TableRow *row);
extern void table_row_delete(TableRow *row);

/*
 * As FOR UPDATE does: waits for other writers, and takes the newest version. False if it is gone.
 */
extern bool table_row_lock(TableRow *row);

#endif
