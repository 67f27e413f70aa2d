/*
 * stream.c
 *		What is stored about captured tables, and about the views that read each.
 */
#include "postgres.h"

#include "access/xact.h"
#include "catalog/pg_type.h"
#include "utils/array.h"
#include "utils/builtins.h"

#include "catalog/tables.h"
#include "source/stream.h"

#define MAX_COLUMNS 5

typedef void *(*RowParser)(const Datum *values, const bool *nulls);

/* Returns the row with this key, or all rows if there is none. */
static List *
read_rows(const char *name, const int64 *key, Snapshot snapshot, RowParser parse)
{
	Relation table = extension_table_open(name, AccessShareLock);
	SysScanDesc scan = extension_table_scan(table, snapshot, key ? 1 : 0, key);
	List *rows = NIL;
	HeapTuple tuple;

	while ((tuple = systable_getnext(scan)) != NULL)
	{
		Datum values[MAX_COLUMNS];
		bool nulls[MAX_COLUMNS];

		heap_deform_tuple(tuple, RelationGetDescr(table), values, nulls);
		rows = lappend(rows, parse(values, nulls));
	}
	systable_endscan(scan);
	table_close(table, AccessShareLock);
	return rows;
}

static void *
read_row(const char *name, int64 key, Snapshot snapshot, RowParser parse)
{
	List *rows = read_rows(name, &key, snapshot, parse);

	return rows == NIL ? NULL : linitial(rows);
}

/* Deletes the row with this key, and inserts the values if there are any. */
static void
replace_row(const char *name, int64 key, Datum *values, bool *nulls)
{
	Relation table = extension_table_open(name, RowExclusiveLock);

	(void) extension_table_delete(table, 1, &key);
	if (values != NULL)
		extension_table_insert(table, values, nulls);
	table_close(table, NoLock);
	CommandCounterIncrement();
}

static void *
parse_stream(const Datum *values, const bool *nulls)
{
	Stream *stream = palloc(sizeof(Stream));
	ArrayIterator columns = array_create_iterator(DatumGetArrayTypeP(values[3]), 0, NULL);
	Datum name;
	bool isnull;

	*stream = (Stream){.id = DatumGetInt32(values[0]),
					   .epoch = DatumGetInt32(values[1]),
					   .relation = nulls[2] ? InvalidOid : DatumGetObjectId(values[2])};
	while (array_iterate(columns, &name, &isnull))
		stream->columns = lappend(stream->columns, isnull ? NULL : TextDatumGetCString(name));
	return stream;
}

List *
stream_list(Snapshot snapshot)
{
	return read_rows("streams", NULL, snapshot, parse_stream);
}

Stream *
stream_find(int32 id, Snapshot snapshot)
{
	return read_row("streams", id, snapshot, parse_stream);
}

void
stream_store(const Stream *stream)
{
	ArrayBuildState *columns = initArrayResult(TEXTOID, CurrentMemoryContext, false);
	Datum values[MAX_COLUMNS] = {Int32GetDatum(stream->id), Int32GetDatum(stream->epoch),
								 ObjectIdGetDatum(stream->relation)};
	bool nulls[MAX_COLUMNS] = {[2] = !OidIsValid(stream->relation)};
	ListCell *cell;

	foreach(cell, stream->columns)
	{
		const char *name = lfirst(cell);

		(void) accumArrayResult(columns, name ? CStringGetTextDatum(name) : (Datum) 0, name == NULL,
								TEXTOID, CurrentMemoryContext);
	}
	values[3] = makeArrayResult(columns, CurrentMemoryContext);
	replace_row("streams", stream->id, values, nulls);
}

void
stream_delete(int32 id)
{
	replace_row("streams", id, NULL, NULL);
}

int
stream_tag(const Stream *stream, const char *column)
{
	ListCell *cell;

	foreach(cell, stream->columns)
	{
		if (lfirst(cell) != NULL && strcmp(lfirst(cell), column) == 0)
			return foreach_current_index(cell) + 1;
	}
	return 0;
}

static void *
parse_reader(const Datum *values, const bool *nulls)
{
	StreamReader *reader = palloc(sizeof(StreamReader));
	ArrayIterator tags = array_create_iterator(DatumGetArrayTypeP(values[4]), 0, NULL);
	Datum tag;
	bool isnull;

	*reader = (StreamReader){.view_id = DatumGetInt32(values[0]),
							 .stream_id = DatumGetInt32(values[1]),
							 .start = DatumGetInt64(values[2]),
							 .epoch = DatumGetInt32(values[3])};
	while (array_iterate(tags, &tag, &isnull))
		reader->tags = lappend_int(reader->tags, DatumGetInt32(tag));
	return reader;
}

List *
stream_readers(int32 stream_id, Snapshot snapshot)
{
	List *readers = read_rows("stream_readers", NULL, snapshot, parse_reader);
	ListCell *cell;

	foreach(cell, readers)
	{
		if (((StreamReader *) lfirst(cell))->stream_id != stream_id)
			readers = foreach_delete_current(readers, cell);
	}
	return readers;
}

StreamReader *
stream_reader_find(int32 view_id, Snapshot snapshot)
{
	return read_row("stream_readers", view_id, snapshot, parse_reader);
}

void
stream_reader_store(const StreamReader *reader)
{
	ArrayBuildState *tags = initArrayResult(INT4OID, CurrentMemoryContext, false);
	Datum values[MAX_COLUMNS] = {Int32GetDatum(reader->view_id), Int32GetDatum(reader->stream_id),
								 Int64GetDatum(reader->start), Int32GetDatum(reader->epoch)};
	bool nulls[MAX_COLUMNS] = {0};
	ListCell *cell;

	foreach(cell, reader->tags)
		(void) accumArrayResult(tags, Int32GetDatum(lfirst_int(cell)), false, INT4OID,
								CurrentMemoryContext);
	values[4] = makeArrayResult(tags, CurrentMemoryContext);
	replace_row("stream_readers", reader->view_id, values, nulls);
}

void
stream_reader_delete(int32 view_id)
{
	replace_row("stream_readers", view_id, NULL, NULL);
}

void
report_missing_part(const char *part)
{
	ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
			errmsg("the view's %s is missing", part),
			errhint("If a restore is under way, the view starts when it ends. Otherwise drop the "
					"view with keep_results and create it again."));
}
