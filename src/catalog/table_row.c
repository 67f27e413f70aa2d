/*
 * table_row.c
 *		Rows of the extension's own tables, with their columns by name.
 */
#include "postgres.h"

#include "access/tableam.h"
#include "access/xact.h"
#include "utils/builtins.h"
#include "utils/snapmgr.h"

#include "catalog/table_row.h"
#include "settings.h"

#define NO_COLUMN (-1)

TableRow *
table_row_create(Relation table)
{
	int ncolumns = RelationGetNumberOfAttributes(table);
	TableRow *row = palloc(sizeof(TableRow));

	*row = (TableRow){.table = table,
					  .values = palloc0(sizeof(Datum) * ncolumns),
					  .nulls = memset(palloc(ncolumns), true, ncolumns)};
	ItemPointerSetInvalid(&row->place);
	return row;
}

static void
copy_tuple(TableRow *row, HeapTuple tuple)
{
	heap_deform_tuple(heap_copytuple(tuple), RelationGetDescr(row->table), row->values, row->nulls);
	row->place = tuple->t_self;
}

TableRow *
table_row_from_tuple(Relation table, HeapTuple tuple)
{
	TupleDesc columns = RelationGetDescr(table);
	TableRow *row = table_row_create(table);

	copy_tuple(row, tuple);

	/* A value that is stored out of line can be fetched only while the scan's snapshot lasts. */
	for (int i = 0; HeapTupleHasExternal(tuple) && i < columns->natts; i++)
	{
		if (!row->nulls[i] && TupleDescAttr(columns, i)->attlen == -1)
			row->values[i] = PointerGetDatum(PG_DETOAST_DATUM_PACKED(row->values[i]));
	}
	return row;
}

/* The limit saves work: after the live row of a key there may be many dead versions. */
static List *
read_rows(Relation table, Snapshot snapshot, int nkeys, const int64 *keys, int limit)
{
	ExtensionScan *scan = extension_scan_begin(table, snapshot, nkeys, keys);
	List *rows = NIL;
	HeapTuple tuple;

	while (list_length(rows) < limit && (tuple = extension_scan_next(scan)) != NULL)
		rows = lappend(rows, table_row_from_tuple(table, tuple));
	extension_scan_end(scan);
	return rows;
}

List *
table_rows(Relation table, Snapshot snapshot, int nkeys, const int64 *keys)
{
	return read_rows(table, snapshot, nkeys, keys, INT_MAX);
}

TableRow *
table_row_find(Relation table, Snapshot snapshot, int nkeys, const int64 *keys)
{
	List *rows = read_rows(table, snapshot, nkeys, keys, 1);

	return rows == NIL ? NULL : linitial(rows);
}

/* Callers mostly name the columns in the table's order, so the first guess is mostly right. */
static int
find_column(TableRow *row, const char *name)
{
	TupleDesc columns = RelationGetDescr(row->table);

	for (int tries = 0; tries < columns->natts; tries++)
	{
		int column = row->next_column;

		row->next_column = column + 1 < columns->natts ? column + 1 : 0;
		if (strcmp(NameStr(TupleDescAttr(columns, column)->attname), name) == 0)
			return column;
	}
	return NO_COLUMN;
}

NullableDatum
table_row_get_nullable(TableRow *row, const char *column)
{
	int index = find_column(row, column);

	if (index == NO_COLUMN || row->nulls[index])
		return (NullableDatum){.isnull = true};
	return (NullableDatum){row->values[index], false};
}

bool
table_row_is_null(TableRow *row, const char *column)
{
	return table_row_get_nullable(row, column).isnull;
}

Datum
table_row_get(TableRow *row, const char *column)
{
	return table_row_get_nullable(row, column).value;
}

char *
table_row_get_text(TableRow *row, const char *column)
{
	Datum value = table_row_get(row, column);

	return value == 0 ? NULL : TextDatumGetCString(value);
}

void
table_row_set_nullable(TableRow *row, const char *column, NullableDatum value)
{
	int index = find_column(row, column);

	if (index == NO_COLUMN)
		return;
	row->values[index] = value.value;
	row->nulls[index] = value.isnull;
}

void
table_row_set(TableRow *row, const char *column, Datum value)
{
	table_row_set_nullable(row, column, (NullableDatum){value, false});
}

void
table_row_set_null(TableRow *row, const char *column)
{
	table_row_set_nullable(row, column, (NullableDatum){(Datum) 0, true});
}

void
table_row_set_text(TableRow *row, const char *column, const char *value)
{
	table_row_set_nullable(
		row, column,
		(NullableDatum){value ? CStringGetTextDatum(value) : (Datum) 0, value == NULL});
}

void
table_row_store(TableRow *row)
{
	TupleDesc columns = RelationGetDescr(row->table);
	HeapTuple tuple;

	/* Such a row would be stored, and then fail the restore of every dump. */
	for (int i = 0; i < columns->natts; i++)
	{
		if (row->nulls[i] && TupleDescAttr(columns, i)->attnotnull)
			elog(ERROR, "no value for column \"%s\" of table \"%s.%s\"",
				 NameStr(TupleDescAttr(columns, i)->attname), EXTENSION_NAME,
				 RelationGetRelationName(row->table));
	}
	tuple = heap_form_tuple(columns, row->values, row->nulls);
	if (ItemPointerIsValid(&row->place))
		extension_tuple_update(row->table, &row->place, tuple);
	else
		extension_tuple_insert(row->table, tuple);
	row->place = tuple->t_self;
	heap_freetuple(tuple);
}

void
table_row_delete(TableRow *row)
{
	extension_tuple_delete(row->table, &row->place);
	ItemPointerSetInvalid(&row->place);
}

bool
table_row_lock(TableRow *row)
{
	TupleTableSlot *slot = table_slot_create(row->table, NULL);
	Snapshot snapshot = RegisterSnapshot(GetLatestSnapshot());
	TM_FailureData failure;
	TM_Result result = table_tuple_lock(row->table, &row->place, snapshot, slot,
										GetCurrentCommandId(true), LockTupleExclusive,
										LockWaitBlock, TUPLE_LOCK_FLAG_FIND_LAST_VERSION, &failure);

	if (result == TM_Ok)
		copy_tuple(row, ExecFetchSlotHeapTuple(slot, false, NULL));
	else if (result != TM_Deleted)
		elog(ERROR, "could not lock a row of table \"%s.%s\": result %d", EXTENSION_NAME,
			 RelationGetRelationName(row->table), (int) result);
	UnregisterSnapshot(snapshot);
	ExecDropSingleTupleTableSlot(slot);
	return result == TM_Ok;
}
