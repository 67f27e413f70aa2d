/*
 * packed_rows.c
 *		Some columns of many rows, in memory up to work_mem and then in a temporary file.
 *
 * A row is a Header, a Datum and a null flag for each column, and then the values that are passed
 * by reference, whose Datums are offsets in the row. A row's "place" is its offset among all rows.
 */
#include "postgres.h"

#include "fmgr.h"
#include "lib/stringinfo.h"
#include "miscadmin.h"
#include "storage/buffile.h"
#include "utils/datum.h"
#include "utils/memutils.h"
#include "utils/resowner.h"

#include "util/packed_rows.h"

typedef struct Header
{
	uint32 size;
	uint32 previous_size; /* zero in the first row */
} Header;

typedef struct PackedColumn
{
	int position; /* in the slot */
	int16 length;
	bool by_value;
} PackedColumn;

typedef struct Entry
{
	uint32 hash;
	int64 place;
} Entry;

struct PackedRows
{
	MemoryContext context;
	ResourceOwner owner;
	TupleTableSlot *slot;
	int ncolumns;
	PackedColumn *columns;
	int fixed_size;

	int64 count;
	int64 size;
	uint32 last_size;
	BufFile *file;
	StringInfoData buffer;
	int64 buffer_place;
	bool is_unwritten; /* the file lacks what is in the buffer */

	/* The row that was read last. Before the first row and after the last, its size is zero. */
	int64 place;
	Header header;

	Entry *index; /* by hash, and then by place */
	int64 next_entry;
	uint32 sought;
};

PackedRows *
packed_rows_create(TupleTableSlot *slot, const Bitmapset *columns)
{
	PackedRows *rows = palloc(sizeof(PackedRows));

	*rows = (PackedRows){.context = CurrentMemoryContext,
						 .owner = CurrentResourceOwner,
						 .slot = ExecClearTuple(ExecStoreAllNullTuple(slot)),
						 .columns = palloc(sizeof(PackedColumn) * bms_num_members(columns))};
	for (int column = -1; (column = bms_next_member(columns, column)) >= 0;)
	{
		Form_pg_attribute attribute = TupleDescAttr(slot->tts_tupleDescriptor, column - 1);

		rows->columns[rows->ncolumns++] =
			(PackedColumn){column - 1, attribute->attlen, attribute->attbyval};
	}
	rows->fixed_size = MAXALIGN(sizeof(Header) + (sizeof(Datum) + sizeof(bool)) * rows->ncolumns);
	initStringInfo(&rows->buffer);
	return rows;
}

void
packed_rows_clear(PackedRows *rows)
{
	if (rows->file != NULL)
		BufFileClose(rows->file);
	if (rows->index != NULL)
		pfree(rows->index);
	rows->file = NULL;
	rows->index = NULL;
	rows->count = rows->size = rows->buffer_place = rows->last_size = 0;
	resetStringInfo(&rows->buffer);
}

/* The file must outlast a subtransaction in which rows are added. */
static void
write_buffer(PackedRows *rows)
{
	if (rows->file == NULL)
	{
		MemoryContext previous = MemoryContextSwitchTo(rows->context);
		ResourceOwner owner = CurrentResourceOwner;

		CurrentResourceOwner = rows->owner;
		rows->file = BufFileCreateTemp(false);
		CurrentResourceOwner = owner;
		MemoryContextSwitchTo(previous);
	}
	BufFileWrite(rows->file, rows->buffer.data, rows->buffer.len);
	rows->buffer_place = rows->size;
	rows->is_unwritten = false;
	resetStringInfo(&rows->buffer);
}

/* Returns its offset in the buffer. */
static int
append_value(StringInfo buffer, Datum value, int16 length)
{
	int offset = buffer->len;
	int size;

	if (length == -1)
		value = PointerGetDatum(PG_DETOAST_DATUM_PACKED(value));
	size = (int) datumGetSize(value, false, length);
	enlargeStringInfo(buffer, MAXALIGN(size));
	memcpy(buffer->data + offset, DatumGetPointer(value), size);
	buffer->len += MAXALIGN(size);
	return offset;
}

void
packed_rows_add(PackedRows *rows, const Datum *values, const bool *nulls)
{
	StringInfo buffer = &rows->buffer;
	int start = buffer->len;
	int count = rows->ncolumns;

	if (start + rows->fixed_size >= buffer->maxlen)
		enlargeStringInfo(buffer, rows->fixed_size);
	buffer->len += rows->fixed_size;
	for (int i = 0; i < count; i++)
	{
		const PackedColumn *column = &rows->columns[i];
		Datum value = values[column->position];
		Datum *datums;

		if (!column->by_value && !nulls[column->position])
			value = append_value(buffer, value, column->length) - start;
		datums = (Datum *) (buffer->data + start + sizeof(Header));
		datums[i] = value;
		((bool *) (datums + count))[i] = nulls[column->position];
	}
	*(Header *) (buffer->data + start) = (Header){buffer->len - start, rows->last_size};
	rows->last_size = buffer->len - start;
	rows->size += rows->last_size;
	rows->count++;
	rows->is_unwritten = true;
	if (buffer->len > (rows->file ? BLCKSZ : Min((Size) work_mem * 1024, MaxAllocSize / 4)))
		write_buffer(rows);
}

static void
fill_buffer(PackedRows *rows, Size size)
{
	size = Min(Max(size, BLCKSZ), rows->size - rows->place);
	resetStringInfo(&rows->buffer);
	enlargeStringInfo(&rows->buffer, (int) size);
	if (BufFileSeek(rows->file, 0, rows->place, SEEK_SET) != 0 ||
		BufFileRead(rows->file, rows->buffer.data, size) != size)
		ereport(ERROR, errcode_for_file_access(), errmsg("could not read from a temporary file"));
	rows->buffer.len = (int) size;
	rows->buffer_place = rows->place;
}

/* So many bytes from the present place. */
static inline char *
bytes_at_place(PackedRows *rows, Size size)
{
	if (rows->place < rows->buffer_place ||
		rows->place + size > rows->buffer_place + rows->buffer.len)
		fill_buffer(rows, size);
	return rows->buffer.data + (rows->place - rows->buffer_place);
}

static bool
read_row(PackedRows *rows, int64 place)
{
	TupleTableSlot *slot = rows->slot;
	const char *row;
	const Datum *datums;
	const bool *nulls;

	rows->place = place;
	rows->header = *(Header *) bytes_at_place(rows, sizeof(Header));
	row = bytes_at_place(rows, rows->header.size);
	datums = (const Datum *) (row + sizeof(Header));
	nulls = (const bool *) (datums + rows->ncolumns);
	for (int i = 0; i < rows->ncolumns; i++)
	{
		const PackedColumn *column = &rows->columns[i];

		slot->tts_isnull[column->position] = nulls[i];
		slot->tts_values[column->position] =
			column->by_value || nulls[i] ? datums[i] : PointerGetDatum(row + datums[i]);
	}
	(void) ExecStoreVirtualTuple(slot);
	return true;
}

void
packed_rows_rewind(PackedRows *rows)
{
	if (rows->file != NULL && rows->is_unwritten)
		write_buffer(rows);
	rows->place = 0;
	rows->header = (Header){0};
}

bool
packed_rows_next(PackedRows *rows, bool forward)
{
	(void) ExecClearTuple(rows->slot);
	if (rows->index != NULL)
		return rows->next_entry < rows->count &&
			   rows->index[rows->next_entry].hash == rows->sought &&
			   read_row(rows, rows->index[rows->next_entry++].place);
	if (forward && rows->place + rows->header.size < rows->size)
		return read_row(rows, rows->place + rows->header.size);
	if (!forward && rows->header.previous_size > 0)
		return read_row(rows, rows->place - rows->header.previous_size);
	rows->place = forward ? rows->size : 0;
	rows->header = (Header){0, forward ? rows->last_size : 0};
	return false;
}

static int
compare_entries(const void *first, const void *second)
{
	const Entry *a = first;
	const Entry *b = second;

	if (a->hash != b->hash)
		return a->hash < b->hash ? -1 : 1;
	return (a->place > b->place) - (a->place < b->place);
}

void
packed_rows_index(PackedRows *rows, RowHasher hash, void *arg)
{
	Entry *index = MemoryContextAllocHuge(rows->context, sizeof(Entry) * rows->count);

	packed_rows_rewind(rows);
	for (Entry *entry = index; packed_rows_next(rows, true); entry++)
	{
		CHECK_FOR_INTERRUPTS();
		*entry = (Entry){hash(arg, rows->slot), rows->place};
	}
	qsort(index, rows->count, sizeof(Entry), compare_entries);
	rows->index = index;
}

void
packed_rows_search(PackedRows *rows, uint32 hash)
{
	int64 high = rows->count;

	rows->sought = hash;
	rows->next_entry = 0;
	while (rows->next_entry < high)
	{
		int64 middle = (rows->next_entry + high) / 2;

		if (rows->index[middle].hash < hash)
			rows->next_entry = middle + 1;
		else
			high = middle;
	}
}
