/*
 * piece_rows.c
 *		The rows of one piece, column by column and without pointers, for another process to take.
 *
 *	| counts | each column's values | each column's nulls | each column's has_nulls | bytes |
 *
 * A value by reference lies among the bytes, and its column has its offset. It is packed as the
 * page stores it, perhaps as a TOAST pointer, so the size of the pages bounds that of the rows.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "utils/datum.h"
#include "utils/lsyscache.h"

#include "compat.h"
#include "source/scan/piece_rows.h"
#include "source/scan/pieces.h"

/* A piece has fewer pages if its rows could take more than this. */
#define MAX_PACKED_SIZE ((Size) 1024 * 1024)

/* The same room takes what a search of an index finds. */
#define MIN_PACKED_SIZE ((Size) 128 * 1024)

/* Padding and the defaults of added columns can make a page's values larger than the page. */
#define BYTES_PER_PAGE ((Size) 2 * BLCKSZ)

struct PieceRows
{
	int nrows;
	Datum values[FLEXIBLE_ARRAY_MEMBER];
};

typedef struct ReferenceColumn
{
	int number;
	int16 length;
} ReferenceColumn;

struct Packer
{
	int ncolumns;
	ReferenceColumn *references;
	int nreferences;
	int piece_pages;
	int max_rows;
	Size max_bytes;

	/* These point into the PieceRows in hand. */
	PieceRows *packed;
	RowBatch rows;
	bool *has_nulls;
	char *bytes;
};

Packer *
packer_create(const InputColumn *inputs, int ninputs)
{
	Packer *packer = palloc0(sizeof(Packer));
	Size page_bytes;
	Size page_size;

	packer->ncolumns = ninputs;
	packer->references = palloc(sizeof(ReferenceColumn) * ninputs);
	packer->rows.columns = palloc(sizeof(Column) * ninputs);
	for (int i = 0; i < ninputs; i++)
	{
		if (!get_typbyval(inputs[i].type))
			packer->references[packer->nreferences++] =
				(ReferenceColumn){i, get_typlen(inputs[i].type)};
	}
	page_bytes = packer->nreferences > 0 ? BYTES_PER_PAGE : 0;
	page_size = (sizeof(Datum) + 1) * MaxHeapTuplesPerPage * Max(ninputs, 1) + page_bytes;
	packer->piece_pages = (int) Min(Max(MAX_PACKED_SIZE / page_size, 1), MAX_PIECE_PAGES);
	packer->max_rows = packer->piece_pages * MaxHeapTuplesPerPage;
	packer->max_bytes = packer->piece_pages * page_bytes;
	return packer;
}

int
packer_piece_pages(const Packer *packer)
{
	return packer->piece_pages;
}

static Size
offset_of_bytes(const Packer *packer)
{
	return MAXALIGN(offsetof(PieceRows, values) +
					((sizeof(Datum) + 1) * packer->max_rows + 1) * packer->ncolumns);
}

Size
packer_size(const Packer *packer)
{
	return Max(offset_of_bytes(packer) + packer->max_bytes, MIN_PACKED_SIZE);
}

static void
point_into(Packer *packer, PieceRows *packed)
{
	Size rows = packer->max_rows;
	bool *nulls = (bool *) (packed->values + rows * packer->ncolumns);

	packer->packed = packed;
	for (int i = 0; i < packer->ncolumns; i++)
		packer->rows.columns[i] = (Column){packed->values + rows * i, nulls + rows * i};
	packer->has_nulls = nulls + rows * packer->ncolumns;
	packer->bytes = (char *) packed + offset_of_bytes(packer);
}

void
packer_begin(Packer *packer, PieceRows *packed)
{
	point_into(packer, packed);
	packer->rows.nrows = 0;
	packer->rows.bytes = 0;
}

/* Copies the value among the bytes, and replaces it with its offset. */
static bool
pack_reference(Packer *packer, Datum *value, int16 length)
{
	Size size = datumGetSize(*value, false, length);
	bool is_short = length == -1 && VARATT_IS_SHORT(DatumGetPointer(*value));
	Size offset = is_short ? packer->rows.bytes : MAXALIGN(packer->rows.bytes);

	if (offset + size > packer->max_bytes)
		return false;
	memcpy(packer->bytes + offset, DatumGetPointer(*value), size);
	packer->rows.bytes = offset + size;
	*value = UInt64GetDatum(offset);
	return true;
}

bool
packer_add(Packer *packer, RowCopier *copier, TupleTableSlot *slot)
{
	int row = packer->rows.nrows;

	if (row == packer->max_rows)
		return false;
	row_copier_lend(copier, slot, &packer->rows);
	for (int i = 0; i < packer->nreferences; i++)
	{
		Column *column = &packer->rows.columns[packer->references[i].number];

		if (!column->nulls[row] &&
			!pack_reference(packer, &column->values[row], packer->references[i].length))
			return false;
	}
	return true;
}

void
packer_end(Packer *packer)
{
	packer->packed->nrows = packer->rows.nrows;
	for (int i = 0; i < packer->ncolumns; i++)
		packer->has_nulls[i] = packer->rows.columns[i].has_nulls;
}

static void
unpack_references(const Packer *packer, RowBatch *batch)
{
	for (int i = 0; i < packer->nreferences; i++)
	{
		Column *column = &batch->columns[packer->references[i].number];
		Datum *value = &column->values[batch->nrows];

		if (!column->nulls[batch->nrows])
			*value =
				batch_copy_value(batch, PointerGetDatum(packer->bytes + DatumGetUInt64(*value)),
								 packer->references[i].length);
	}
}

bool
packer_unpack(Packer *packer, PieceRows *packed, int *next, RowBatch *batch)
{
	int count = Min(packed->nrows - *next, batch->capacity - batch->nrows);
	int end = *next + count;

	point_into(packer, packed);
	for (int i = 0; i < packer->ncolumns; i++)
	{
		const Column *from = &packer->rows.columns[i];
		Column *to = &batch->columns[i];

		memcpy(to->values + batch->nrows, from->values + *next, sizeof(Datum) * count);
		memcpy(to->nulls + batch->nrows, from->nulls + *next, count);
		to->has_nulls |= packer->has_nulls[i];
	}

	/* The batch must end at the same row as if its rows had come straight from the pages. */
	if (packer->nreferences == 0 && batch_has_room(batch))
	{
		count = Min(count, batch->capacity - MAX_CHUNK_ROWS + 1 - batch->nrows);
		batch->nrows += count;
		*next += count;
	}
	for (; *next < end && batch_has_room(batch); (*next)++, batch->nrows++)
		unpack_references(packer, batch);
	return *next < packed->nrows;
}
