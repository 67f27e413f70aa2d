/*
 * chunk.c
 *		Captured rows, packed column by column into values that fit a page.
 *
 * A column that is passed by value is stored as offsets from its lowest, in as few bytes as their
 * range allows. docs/formats.md describes the bytes.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "mb/pg_wchar.h"

#include "compat.h"
#include "source/queue/chunk.h"
#include "source/queue/chunk_format.h"
#include "util/vectorized.h"

/* Leaves room for the other columns of a queue row, within the tables' toast_tuple_target. */
#define CHUNK_BYTES (Min(MaxHeapTupleSize, 8160) - 128)

/* Of the values in a column. It is empty while the lowest is above the highest. */
typedef struct ValueRange
{
	int64 lowest;
	int64 highest;
	bool has_nulls;
} ValueRange;

#define EMPTY_RANGE ((ValueRange){PG_INT64_MAX, PG_INT64_MIN, false})

struct BuiltColumn
{
	ColumnHeader header;
	ValueRange range; /* may be too wide after a rollback */
};

struct SavedRows
{
	ChunkBuilder builder; /* a shallow copy: its pointers are not valid */
	Size size;
	char bytes[FLEXIBLE_ARRAY_MEMBER]; /* the coded values, and then each column and its cells */
};

static inline void
range_include(ValueRange *range, const NullableDatum *cell)
{
	if (cell->isnull)
	{
		range->has_nulls = true;
		return;
	}
	range->lowest = Min(range->lowest, (int64) cell->value);
	range->highest = Max(range->highest, (int64) cell->value);
}

static inline int
offset_width(const ValueRange *range)
{
	uint64 spread = (uint64) range->highest - (uint64) range->lowest;

	if (range->highest <= range->lowest)
		return 0;
	return spread <= PG_UINT8_MAX	 ? 1
		   : spread <= PG_UINT16_MAX ? 2
		   : spread <= PG_UINT32_MAX ? 4
									 : 8;
}

static inline int
bits_per_row(const ValueRange *range)
{
	return offset_width(range) * BITS_PER_BYTE + range->has_nulls;
}

ChunkLayout *
chunk_layout_create(int32 epoch, int ncolumns)
{
	ChunkLayout *layout = palloc(offsetof(ChunkLayout, columns) + sizeof(ChunkColumn) * ncolumns);

	layout->epoch = epoch;
	layout->reads_changes = false;
	layout->ncolumns = ncolumns;
	return layout;
}

void
chunk_column_init(ChunkColumn *column, int tag, Oid type)
{
	codec_init(&column->codec, type, -1);
	column->codec.compresses = true;
	column->tag = (uint16) tag;
	column->width = column->codec.form == CODEC_BY_VALUE ? (uint8) column->codec.length : 0;
}

ChunkBuilder *
chunk_builder_create(void)
{
	ChunkBuilder *builder = palloc0(sizeof(ChunkBuilder));

	builder->columns = palloc(0);
	initStringInfo(&builder->cells);
	initStringInfo(&builder->coded);
	return builder;
}

static inline int
size_of_cells(const ChunkBuilder *builder, int nrows)
{
	return (int) sizeof(NullableDatum) * builder->ncolumns * nrows;
}

void
chunk_builder_start(ChunkBuilder *builder, const ChunkLayout *layout)
{
	/* The lowest value, the width of the offsets, and the last byte of a bitmap. */
	Size column_overhead = sizeof(ColumnHeader) + sizeof(int64) + 2 * sizeof(uint8);
	Size overhead = SEAL_SIZE + sizeof(ChunkHeader) + column_overhead * layout->ncolumns;

	if (layout->ncolumns > builder->max_columns)
	{
		builder->columns = repalloc(builder->columns, sizeof(BuiltColumn) * layout->ncolumns);
		builder->max_columns = layout->ncolumns;
	}
	builder->ncolumns = layout->ncolumns;
	builder->epoch = layout->epoch;
	builder->extent = (ChunkExtent){0};
	builder->max_bits = ((int64) CHUNK_BYTES - (int64) overhead) * BITS_PER_BYTE;
	builder->row_bits = 0;
	for (int i = 0; i < layout->ncolumns; i++)
		builder->columns[i] = (BuiltColumn){
			{.tag = layout->columns[i].tag, .width = layout->columns[i].width}, EMPTY_RANGE};
}

static inline void
widen_for(ChunkBuilder *builder, ValueRange *range, const NullableDatum *cell)
{
	if (!cell->isnull && (int64) cell->value >= range->lowest &&
		(int64) cell->value <= range->highest)
		return;
	builder->row_bits -= bits_per_row(range);
	range_include(range, cell);
	builder->row_bits += bits_per_row(range);
}

static inline bool
add_row(ChunkBuilder *builder, ChunkLayout *layout, const NullableDatum *row, bool may_overflow)
{
	int nrows = builder->extent.nrows;
	NullableDatum *cells;
	int64 bits;

	builder->coded.len = builder->extent.coded_bytes;
	builder->cells.len = size_of_cells(builder, nrows);
	if (unlikely(size_of_cells(builder, nrows + 1) >= builder->cells.maxlen))
		enlargeStringInfo(&builder->cells, size_of_cells(builder, 1));
	cells = (NullableDatum *) (builder->cells.data + builder->cells.len);
	for (int i = 0; i < builder->ncolumns; i++)
	{
		uint64 start = builder->coded.len;

		cells[i].value = row[i].value;
		cells[i].isnull = row[i].isnull;
		if (builder->columns[i].header.width != 0)
		{
			widen_for(builder, &builder->columns[i].range, &row[i]);
			continue;
		}
		codec_write(&layout->columns[i].codec, &builder->coded, row[i].value, row[i].isnull);
		cells[i].value = start << 32 | (builder->coded.len - start);
	}

	bits = (int64) builder->row_bits * (nrows + 1) + (int64) builder->coded.len * BITS_PER_BYTE;
	if ((bits > builder->max_bits && !may_overflow) || nrows == MAX_CHUNK_ROWS)
		return false;
	builder->extent = (ChunkExtent){nrows + 1, builder->coded.len};
	return true;
}

bool
chunk_builder_add(ChunkBuilder *builder, ChunkLayout *layout, const NullableDatum *row)
{
	return add_row(builder, layout, row, builder->extent.nrows == 0);
}

bool
chunk_builder_add_pair(ChunkBuilder *builder, ChunkLayout *layout, const NullableDatum *old_row,
					   const NullableDatum *new_row)
{
	ChunkExtent before = builder->extent;

	if (add_row(builder, layout, old_row, before.nrows == 0) &&
		add_row(builder, layout, new_row, before.nrows == 0))
		return true;
	builder->extent = before;
	return false;
}

/*
 * The refused row is still in the buffers, after the others. Move it rather than add it anew, which
 * could mean detoasting and compressing its values again.
 */
void
chunk_builder_carry_over(ChunkBuilder *builder, const ChunkLayout *layout)
{
	NullableDatum *cells = (NullableDatum *) builder->cells.data;
	ChunkExtent before = builder->extent;
	int coded_bytes = builder->coded.len - before.coded_bytes;

	chunk_builder_start(builder, layout);
	memmove(builder->coded.data, builder->coded.data + before.coded_bytes, coded_bytes);
	for (int i = 0; i < builder->ncolumns; i++)
	{
		cells[i] = cells[before.nrows * builder->ncolumns + i];
		if (builder->columns[i].header.width != 0)
			widen_for(builder, &builder->columns[i].range, &cells[i]);
		else
			cells[i].value -= (uint64) before.coded_bytes << 32;
	}
	builder->extent = (ChunkExtent){1, coded_bytes};
}

bool
chunk_builder_overflows(const ChunkBuilder *builder)
{
	return builder->extent.coded_bytes > (int) CHUNK_BYTES;
}

static char *
extend_buffer(StringInfo buffer, int size)
{
	enlargeStringInfo(buffer, size);
	buffer->len += size;
	return buffer->data + buffer->len - size;
}

/* The packed bytes are not aligned. The offset of a NULL is zero. */
#define DEFINE_PACKING(type) \
	static void pack_##type(char *restrict packed, uint64 lowest, \
							const NullableDatum *restrict cells, Size stride, Size nrows) \
	{ \
		for (Size row = 0; row < nrows; row++, cells += stride) \
		{ \
			type offset = (type) (cells->isnull ? 0 : cells->value - lowest); \
\
			memcpy(packed + row * sizeof(type), &offset, sizeof(type)); \
		} \
	} \
\
	static VECTORIZED void unpack_##type(const char *restrict packed, uint64 lowest, \
										 Datum *restrict values, Size nrows) \
	{ \
		for (Size row = 0; row < nrows; row++) \
		{ \
			type offset; \
\
			memcpy(&offset, packed + row * sizeof(type), sizeof(type)); \
			values[row] = lowest + offset; \
		} \
	}

DEFINE_PACKING(uint8)
DEFINE_PACKING(uint16)
DEFINE_PACKING(uint32)
DEFINE_PACKING(uint64)

/* By the width of an offset. */
static const struct
{
	void (*pack)(char *packed, uint64 lowest, const NullableDatum *cells, Size stride, Size nrows);
	void (*unpack)(const char *packed, uint64 lowest, Datum *values, Size nrows);
} packings[] = {[1] = {pack_uint8, unpack_uint8},
				[2] = {pack_uint16, unpack_uint16},
				[4] = {pack_uint32, unpack_uint32},
				[8] = {pack_uint64, unpack_uint64}};

/* Returns whether any value is NULL. */
static bool
pack_fixed(StringInfo buffer, const NullableDatum *cells, Size stride, int nrows)
{
	ValueRange range = EMPTY_RANGE;
	uint8 width;
	uint8 *bitmap;

	for (int row = 0; row < nrows; row++)
		range_include(&range, &cells[row * stride]);
	width = (uint8) offset_width(&range);
	write_field(buffer, range.lowest);
	write_field(buffer, width);
	if (width != 0)
		packings[width].pack(extend_buffer(buffer, nrows * width), range.lowest, cells, stride,
							 nrows);
	if (!range.has_nulls)
		return false;
	bitmap = memset(extend_buffer(buffer, BITMAPLEN(nrows)), 0, BITMAPLEN(nrows));
	for (int row = 0; row < nrows; row++)
		bitmap[row / BITS_PER_BYTE] |= cells[row * stride].isnull << (row % BITS_PER_BYTE);
	return true;
}

static void
pack_coded(StringInfo buffer, const NullableDatum *cells, Size stride, int nrows, const char *coded)
{
	for (int row = 0; row < nrows; row++, cells += stride)
		write_bytes(buffer, coded + (cells->value >> 32), (uint32) cells->value);
}

Datum
chunk_builder_seal(const ChunkBuilder *builder, const ChangeCounts *changes, StringInfo buffer)
{
	ChunkHeader header = {builder->epoch, (uint16) builder->extent.nrows,
						  (uint16) builder->ncolumns};

	sealed_begin(buffer);
	write_field(buffer, header);
	if (changes->epoch != 0)
	{
		ColumnHeader column = {.tag = CHANGES_TAG,
							   .size = bulk_change_is_empty(&changes->bulk)
										   ? offsetof(ChangeCounts, bulk)
										   : sizeof(ChangeCounts)};

		write_field(buffer, column);
		write_bytes(buffer, changes, column.size);
	}
	for (int i = 0; i < header.ncolumns; i++)
	{
		ColumnHeader column = builder->columns[i].header;
		const NullableDatum *cells = (const NullableDatum *) builder->cells.data + i;
		int start;

		write_field(buffer, column);
		start = buffer->len;
		if (column.width != 0)
			column.has_nulls = pack_fixed(buffer, cells, header.ncolumns, header.nrows);
		else
			pack_coded(buffer, cells, header.ncolumns, header.nrows, builder->coded.data);
		column.size = buffer->len - start;
		memcpy(buffer->data + start - sizeof(column), &column, sizeof(column));
	}
	return chunk_close(buffer);
}

static void
unpack_nulls(ByteReader *reader, int nrows, Datum *restrict values, bool *restrict nulls)
{
	const uint8 *bitmap = (const uint8 *) read_bytes(reader, BITMAPLEN(nrows));

	for (int row = 0; row < nrows; row++)
	{
		nulls[row] = bitmap[row / BITS_PER_BYTE] >> (row % BITS_PER_BYTE) & 1;
		values[row] = nulls[row] ? 0 : values[row];
	}
}

static void
unpack_fixed(ByteReader *reader, bool has_nulls, int nrows, Column *column, int first)
{
	Datum *values = column->values + first;
	uint64 lowest;
	uint8 width;

	read_field(reader, lowest);
	read_field(reader, width);
	if (width == 0)
	{
		for (int row = 0; row < nrows; row++)
			values[row] = lowest;
	}
	else if (width < lengthof(packings) && packings[width].unpack != NULL)
		packings[width].unpack(read_bytes(reader, (Size) nrows * width), lowest, values, nrows);
	else
		report_damage("A queued column has an impossible width.");

	if (has_nulls)
		unpack_nulls(reader, nrows, values, column->nulls + first);
	else
		memset(column->nulls + first, false, nrows);
	column->has_nulls |= has_nulls;
}

/* Of a column that unpack_fixed() would read. */
static bool
is_all_zero(ByteReader reader)
{
	uint64 lowest;
	uint8 width;

	read_field(&reader, lowest);
	read_field(&reader, width);
	return lowest == 0 && width == 0;
}

/* A coded value's cell is saved as just its length. place_coded_values() recomputes the offsets. */
SavedRows *
chunk_builder_save(const ChunkBuilder *builder, ChunkExtent extent)
{
	const NullableDatum *cells = (const NullableDatum *) builder->cells.data;
	NullableDatum column[MAX_CHUNK_ROWS];
	StringInfoData bytes;
	SavedRows *saved;

	initStringInfo(&bytes);
	write_bytes(&bytes, builder->coded.data, extent.coded_bytes);
	for (int i = 0; i < builder->ncolumns; i++)
	{
		bool is_coded = builder->columns[i].header.width == 0;
		int flag;

		for (int row = 0; row < extent.nrows; row++)
		{
			column[row] = cells[row * builder->ncolumns + i];
			if (is_coded)
				column[row] = (NullableDatum){.value = (uint32) column[row].value};
		}
		write_field(&bytes, builder->columns[i]);
		flag = bytes.len;
		appendStringInfoChar(&bytes, false);
		if (pack_fixed(&bytes, column, 1, extent.nrows))
			bytes.data[flag] = true;
	}
	saved = palloc(offsetof(SavedRows, bytes) + bytes.len);
	saved->builder = *builder;
	saved->builder.extent = extent;
	saved->size = bytes.len;
	memcpy(saved->bytes, bytes.data, bytes.len);
	pfree(bytes.data);
	return saved;
}

static void
place_coded_values(ChunkBuilder *builder)
{
	NullableDatum *cell = (NullableDatum *) builder->cells.data;
	uint64 start = 0;

	for (int row = 0; row < builder->extent.nrows; row++)
	{
		for (int i = 0; i < builder->ncolumns; i++, cell++)
		{
			if (builder->columns[i].header.width != 0)
				continue;
			cell->value |= start << 32;
			start += (uint32) cell->value;
		}
	}
}

/* Runs during an abort, so it must not allocate. The buffers held these rows, and never shrink. */
void
chunk_builder_restore(ChunkBuilder *builder, const SavedRows *saved)
{
	NullableDatum *cells = (NullableDatum *) builder->cells.data;
	ByteReader reader = byte_reader(saved->bytes, saved->size);
	ChunkExtent extent = saved->builder.extent;
	Datum values[MAX_CHUNK_ROWS];
	bool nulls[MAX_CHUNK_ROWS];
	Column column = {values, nulls};

	builder->epoch = saved->builder.epoch;
	builder->extent = extent;
	builder->ncolumns = saved->builder.ncolumns;
	builder->max_bits = saved->builder.max_bits;
	builder->row_bits = saved->builder.row_bits;
	memcpy(builder->coded.data, read_bytes(&reader, extent.coded_bytes), extent.coded_bytes);
	for (int i = 0; i < builder->ncolumns; i++)
	{
		uint8 has_nulls;

		read_field(&reader, builder->columns[i]);
		read_field(&reader, has_nulls);
		unpack_fixed(&reader, has_nulls, extent.nrows, &column, 0);
		for (int row = 0; row < extent.nrows; row++)
			cells[row * builder->ncolumns + i] = (NullableDatum){values[row], nulls[row]};
	}
	place_coded_values(builder);
}

/* The fast path for short varlenas, which are stored as they are. Returns how many it has read. */
static int
unpack_short_varlenas(ByteReader *reader, int most, Datum *restrict values)
{
	const char *next = reader->next;
	int count = 0;

	for (; count < most && next < reader->end && VARATT_IS_1B(next) && !VARATT_IS_1B_E(next) &&
		   VARSIZE_1B(next) <= reader->end - next;
		 next += VARSIZE_1B(next))
		values[count++] = PointerGetDatum(next);
	reader->next = next;
	return count;
}

/* Returns what the values take beyond their stored bytes, which may be compressed. */
static Size
unpack_coded(ByteReader *reader, Codec *codec, int encoding, int nrows, Column *column, int first)
{
	Size size = reader->end - reader->next;
	bool recodes = encoding != GetDatabaseEncoding();
	int end = first + nrows;
	Size expanded = 0;

	/* Values point into these bytes, and the chunk's own may be on a shared page. */
	*reader = byte_reader(memcpy(palloc(size), reader->next, size), size);
	memset(column->nulls + first, false, nrows);
	for (int row = first; row < end; row++)
	{
		const char *stored;
		bool isnull;
		Datum value;

		if (codec->form == CODEC_VARLENA && codec->packable && !recodes)
			row += unpack_short_varlenas(reader, end - row, column->values + row);
		if (row == end)
			break;
		stored = reader->next;
		value = recodes ? codec_read_recoded(codec, reader, encoding, &isnull)
						: codec_read(codec, reader, &isnull);
		column_set(column, row, value, isnull);
		if (!isnull && codec->length == -1 &&
			VARSIZE_ANY(DatumGetPointer(value)) > (Size) (reader->next - stored))
			expanded += VARSIZE_ANY(DatumGetPointer(value)) - (reader->next - stored);
	}
	return expanded;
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
read_column(ByteReader columns, int encoding, int nrows, ChunkColumn *wanted, Column *column,
			RowBatch *batch)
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
		unpack_fixed(&reader, header.has_nulls, nrows, column, batch->nrows);
	else
		batch->bytes += header.size + unpack_coded(&reader, &wanted->codec, encoding, nrows, column,
												   batch->nrows);
	if (!reader_at_end(&reader))
		report_damage("A queued column has more values than its chunk has rows.");
}

static ChangeCounts
read_changes(ByteReader columns)
{
	ColumnHeader header = {.tag = CHANGES_TAG + 1};
	ChangeCounts changes = {0};

	if (!reader_at_end(&columns))
		read_field(&columns, header);
	if (header.tag == CHANGES_TAG)
		memcpy(&changes, read_bytes(&columns, header.size), Min(header.size, sizeof(changes)));
	return changes;
}

/* False if all rows are inserts. Then the column, which has a value for each, may be left unset. */
static bool
read_row_changes(ByteReader columns, int nrows, Column *changes)
{
	ColumnHeader header;
	ByteReader reader;
	Datum any = 0;

	if (!find_column(columns, ROW_CHANGE_TAG, &header, &reader) || is_all_zero(reader))
		return false;
	unpack_fixed(&reader, false, nrows, changes, 0);
	for (int row = 0; row < nrows; row++)
		any |= changes->values[row];
	if (any > ROW_NEW)
		report_damage("A queued row has an unknown kind of change.");
	return any != ROW_INSERTED;
}

/* For the chunk's rows, which lie just after the batch's. Returns how many the layout takes. */
static int
take_changes(const Datum *changes, int nrows, const ChunkLayout *layout, RowBatch *batch)
{
	int ntaken = 0;

	for (int row = 0; row < nrows; row++)
	{
		if (layout->reads_changes)
			batch_set_change(batch, batch->nrows + ntaken++, (RowChange) changes[row]);
		else if (changes[row] == ROW_INSERTED)
			batch_move_row(batch, layout->ncolumns, batch->nrows + row, batch->nrows + ntaken++);
	}
	return ntaken;
}

ChunkSummary
chunk_read(Datum chunk, ChunkLayout *layout, RowBatch *batch)
{
	struct varlena *whole = PG_DETOAST_DATUM_PACKED(chunk);
	Seal seal;
	ByteReader reader = sealed_read(PointerGetDatum(whole), FORMAT_CHUNK, &seal);
	ChunkHeader header;
	ChunkSummary summary;
	StringInfoData lengthened = {0};
	Datum changes[MAX_CHUNK_ROWS];
	bool nulls[MAX_CHUNK_ROWS];

	if (seal.version == SHORT_CHUNK_VERSION)
	{
		lengthened = chunk_lengthen(reader);
		reader = byte_reader(lengthened.data, lengthened.len);
	}
	read_field(&reader, header);
	if (header.nrows > MAX_CHUNK_ROWS)
		report_damage("A queued chunk has too many rows.");
	summary = (ChunkSummary){header.epoch, header.nrows, header.nrows > 0, read_changes(reader)};
	if (summary.changes.epoch < layout->epoch)
		summary.changes = (ChangeCounts){0};
	if (header.epoch >= layout->epoch)
	{
		for (int i = 0; i < layout->ncolumns; i++)
			read_column(reader, seal.encoding, header.nrows, &layout->columns[i],
						&batch->columns[i], batch);
		if (read_row_changes(reader, header.nrows, &(Column){changes, nulls}))
			header.nrows = take_changes(changes, header.nrows, layout, batch);
		summary.has_rows = header.nrows > 0;
		batch->nrows += header.nrows;
	}
	if (lengthened.data != NULL)
		pfree(lengthened.data);
	if (PointerGetDatum(whole) != chunk)
		pfree(whole);
	return summary;
}
