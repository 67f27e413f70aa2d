/*
 * chunk.c
 *		Captured rows, packed column by column into values that fit a page.
 *
 * docs/formats.md describes the bytes.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "access/tupmacs.h"

#include "compat.h"
#include "source/chunk.h"

/* Leaves room for the other columns of a queue row, within the tables' toast_tuple_target. */
#define CHUNK_BYTES (Min(MaxHeapTupleSize, 8160) - 128)

typedef struct ChunkHeader
{
	int32 epoch;
	uint16 nrows;
	uint16 ncolumns;
} ChunkHeader;

typedef struct ColumnHeader
{
	uint16 tag;
	uint8 width;
	uint8 has_nulls; /* a bitmap follows the values; coded ones need none */
	uint32 size;	 /* of what follows */
} ColumnHeader;

ChunkLayout *
chunk_layout_create(int32 epoch, int ncolumns)
{
	ChunkLayout *layout = palloc(offsetof(ChunkLayout, columns) + sizeof(ChunkColumn) * ncolumns);

	layout->epoch = epoch;
	layout->ncolumns = ncolumns;
	return layout;
}

void
chunk_column_init(ChunkColumn *column, int tag, Oid type)
{
	codec_init(&column->codec, type, -1);
	column->tag = (uint16) tag;
	column->width = column->codec.form == CODEC_BY_VALUE ? (uint8) column->codec.length : 0;
}

ChunkBuilder *
chunk_builder_create(void)
{
	ChunkBuilder *builder = palloc0(sizeof(ChunkBuilder));

	initStringInfo(&builder->headings);
	initStringInfo(&builder->cells);
	initStringInfo(&builder->coded);
	return builder;
}

static void
copy_buffer(StringInfo copy, const char *data, Size size)
{
	initStringInfo(copy);
	write_bytes(copy, data, size);
}

ChunkBuilder *
chunk_builder_copy(const ChunkBuilder *builder)
{
	ChunkBuilder *copy = palloc(sizeof(ChunkBuilder));

	*copy = *builder;
	copy_buffer(&copy->headings, builder->headings.data, builder->headings.len);
	copy_buffer(&copy->cells, builder->cells.data, sizeof(NullableDatum) * builder->extent.ncells);
	copy_buffer(&copy->coded, builder->coded.data, builder->extent.coded_bytes);
	return copy;
}

void
chunk_builder_free(ChunkBuilder *builder)
{
	pfree(builder->headings.data);
	pfree(builder->cells.data);
	pfree(builder->coded.data);
	pfree(builder);
}

/* Empties the builder, for rows of this layout. */
void
chunk_builder_start(ChunkBuilder *builder, const ChunkLayout *layout)
{
	Size overhead = SEAL_SIZE + sizeof(ChunkHeader) + (sizeof(ColumnHeader) + 1) * layout->ncolumns;

	builder->extent = (ChunkExtent){0};
	builder->epoch = 0;
	builder->max_bits = (int64) (CHUNK_BYTES - overhead) * BITS_PER_BYTE;
	builder->row_bits = 0;
	resetStringInfo(&builder->headings);
	for (int i = 0; i < layout->ncolumns; i++)
	{
		ColumnHeader heading = {.tag = layout->columns[i].tag, .width = layout->columns[i].width};

		write_field(&builder->headings, heading);
		builder->row_bits += heading.width * BITS_PER_BYTE + 1;
	}
	builder->epoch = layout->epoch;
}

bool
chunk_builder_add(ChunkBuilder *builder, ChunkLayout *layout, const NullableDatum *row)
{
	ChunkExtent *extent = &builder->extent;
	int ncolumns = layout->ncolumns;
	NullableDatum *cells;
	int64 bits;

	builder->coded.len = extent->coded_bytes;
	builder->cells.len = (int) sizeof(NullableDatum) * extent->ncells;
	if (unlikely(builder->cells.len + sizeof(NullableDatum) * ncolumns >= builder->cells.maxlen))
		enlargeStringInfo(&builder->cells, (int) sizeof(NullableDatum) * ncolumns);
	cells = (NullableDatum *) builder->cells.data + extent->ncells;
	for (int i = 0; i < ncolumns; i++)
	{
		uint64 start = builder->coded.len;

		cells[i].value = row[i].value;
		cells[i].isnull = row[i].isnull;
		if (layout->columns[i].width != 0)
			continue;
		codec_write(&layout->columns[i].codec, &builder->coded, row[i].value, row[i].isnull);
		cells[i].value = start << 32 | (builder->coded.len - start);
	}

	bits = extent->bits + builder->row_bits +
		   (int64) (builder->coded.len - extent->coded_bytes) * BITS_PER_BYTE;
	if (extent->nrows == MAX_CHUNK_ROWS || (bits > builder->max_bits && extent->nrows > 0))
		return false;
	*extent = (ChunkExtent){extent->nrows + 1, extent->ncells + ncolumns, builder->coded.len, bits};
	return true;
}

static char *
extend_buffer(StringInfo buffer, int size)
{
	enlargeStringInfo(buffer, size);
	buffer->len += size;
	return buffer->data + buffer->len - size;
}

/* The width is a constant wherever this is inlined. Returns whether any value is NULL. */
static pg_attribute_always_inline bool
pack_values(char *packed, const NullableDatum *cells, Size stride, Size nrows, int width)
{
	bool has_nulls = false;

	for (Size row = 0; row < nrows; row++)
	{
		const NullableDatum *cell = &cells[row * stride];
		Datum value = cell->isnull ? 0 : cell->value;
		uint32 word = (uint32) value;
		uint16 half = (uint16) value;
		uint8 byte = (uint8) value;

		memcpy(packed + row * width,
			   width == 8	? (void *) &value
			   : width == 4 ? (void *) &word
			   : width == 2 ? (void *) &half
							: (void *) &byte,
			   width);
		has_nulls |= cell->isnull;
	}
	return has_nulls;
}

static bool
pack_fixed(StringInfo buffer, const NullableDatum *cells, Size stride, int nrows, int width)
{
	char *packed = extend_buffer(buffer, nrows * width);
	bool has_nulls = width == 8	  ? pack_values(packed, cells, stride, nrows, 8)
					 : width == 4 ? pack_values(packed, cells, stride, nrows, 4)
					 : width == 2 ? pack_values(packed, cells, stride, nrows, 2)
								  : pack_values(packed, cells, stride, nrows, 1);
	uint8 *bitmap;

	if (!has_nulls)
		return false;
	bitmap = memset(extend_buffer(buffer, BITMAPLEN(nrows)), 0, BITMAPLEN(nrows));
	for (int row = 0; row < nrows; row++)
		bitmap[row / BITS_PER_BYTE] |= cells[row * stride].isnull << (row % BITS_PER_BYTE);
	return true;
}

Datum
chunk_builder_seal(const ChunkBuilder *builder, StringInfo buffer)
{
	ChunkHeader header = {builder->epoch, (uint16) builder->extent.nrows,
						  (uint16) (builder->headings.len / sizeof(ColumnHeader))};

	sealed_begin(buffer);
	write_field(buffer, header);
	for (int i = 0; i < header.ncolumns; i++)
	{
		ColumnHeader column = ((const ColumnHeader *) builder->headings.data)[i];
		const NullableDatum *cells = (const NullableDatum *) builder->cells.data + i;
		int start;

		write_field(buffer, column);
		start = buffer->len;
		if (column.width != 0)
			column.has_nulls =
				pack_fixed(buffer, cells, header.ncolumns, header.nrows, column.width);
		for (Size row = 0; column.width == 0 && row < header.nrows; row++)
		{
			Datum place = cells[row * header.ncolumns].value;

			write_bytes(buffer, builder->coded.data + (place >> 32), (uint32) place);
		}
		column.size = buffer->len - start;
		memcpy(buffer->data + start - sizeof(column), &column, sizeof(column));
	}
	return sealed_finish(buffer);
}

/* As fetch_att() would, but from bytes that are not aligned. */
#define DEFINE_UNPACK(name, type, to_datum) \
	static void name(Datum *restrict values, const char *restrict packed, Size nrows) \
	{ \
		for (Size row = 0; row < nrows; row++) \
		{ \
			type value; \
\
			memcpy(&value, packed + row * sizeof(type), sizeof(type)); \
			values[row] = to_datum(value); \
		} \
	}

DEFINE_UNPACK(unpack_chars, char, CharGetDatum)
DEFINE_UNPACK(unpack_int16s, int16, Int16GetDatum)
DEFINE_UNPACK(unpack_int32s, int32, Int32GetDatum)

static void
unpack_fixed(ByteReader *reader, const ColumnHeader *header, int nrows, Column *column, int first)
{
	const char *packed = read_bytes(reader, (Size) nrows * header->width);
	Datum *values = column->values + first;
	bool *nulls = column->nulls + first;
	const uint8 *bitmap;

	if (header->width == sizeof(Datum))
		memcpy(values, packed, sizeof(Datum) * nrows);
	else if (header->width == sizeof(int32))
		unpack_int32s(values, packed, nrows);
	else if (header->width == sizeof(int16))
		unpack_int16s(values, packed, nrows);
	else
		unpack_chars(values, packed, nrows);

	if (!header->has_nulls)
	{
		memset(nulls, false, nrows);
		return;
	}
	bitmap = (const uint8 *) read_bytes(reader, BITMAPLEN(nrows));
	for (int row = 0; row < nrows; row++)
		nulls[row] = bitmap[row / BITS_PER_BYTE] >> (row % BITS_PER_BYTE) & 1;
	column->has_nulls = true;
}

static void
unpack_coded(ByteReader *reader, Codec *codec, int nrows, Column *column, int first)
{
	Size size = reader->end - reader->next;

	/* Values point into these bytes, and the chunk's own may be on a shared page. */
	*reader = byte_reader(memcpy(palloc(size), reader->next, size), size);
	for (int row = first; row < first + nrows; row++)
	{
		bool isnull;
		Datum value = codec_read(codec, reader, &isnull);

		column_set(column, row, value, isnull);
	}
}

/* Leaves "reader" at the column's bytes. */
static bool
find_column(ByteReader columns, int tag, ColumnHeader *header, ByteReader *reader)
{
	while (!reader_at_end(&columns))
	{
		read_field(&columns, *header);
		*reader = byte_reader(read_bytes(&columns, header->size), header->size);
		if (header->tag == tag)
			return true;
	}
	return false;
}

static void
read_column(ByteReader columns, int nrows, ChunkColumn *wanted, Column *column, RowBatch *batch)
{
	ColumnHeader header;
	ByteReader reader;

	if (!find_column(columns, wanted->tag, &header, &reader))
	{
		for (int row = 0; row < nrows; row++)
			column_set(column, batch->nrows + row, (Datum) 0, true);
		return;
	}
	if (header.width != wanted->width)
		report_damage("A queued column is not of its type.");
	if (header.width != 0)
		unpack_fixed(&reader, &header, nrows, column, batch->nrows);
	else
	{
		unpack_coded(&reader, &wanted->codec, nrows, column, batch->nrows);
		batch->bytes += header.size;
	}
	if (!reader_at_end(&reader))
		report_damage("A queued column has more values than its chunk has rows.");
}

void
chunk_read(Datum chunk, ChunkLayout *layout, RowBatch *batch)
{
	struct varlena *whole = PG_DETOAST_DATUM_PACKED(chunk);
	ByteReader reader = sealed_open(PointerGetDatum(whole), "queued chunk");
	ChunkHeader header;

	read_field(&reader, header);
	if (header.nrows > MAX_CHUNK_ROWS)
		report_damage("A queued chunk has too many rows.");
	if (header.epoch >= layout->epoch)
	{
		for (int i = 0; i < layout->ncolumns; i++)
			read_column(reader, header.nrows, &layout->columns[i], &batch->columns[i], batch);
		batch->nrows += header.nrows;
	}
	if (PointerGetDatum(whole) != chunk)
		pfree(whole);
}
