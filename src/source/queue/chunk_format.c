/*
 * chunk_format.c
 *		Converts a chunk between its long and its short form.
 *
 * A chunk of a few rows is mostly headers, and those are mostly zeros. The short form has the same
 * fields, with each number in as few bytes as it needs. That halves the chunk of a single row, in
 * the queue and in the WAL. Chunks are built and read in the long form only.
 */
#include "postgres.h"

#include "source/queue/chunk.h"
#include "source/queue/chunk_format.h"

/* Chunks from so many bytes on stay long, since they would gain little. */
#define MIN_LONG_SIZE 1000

/* A short column's flags. Its width is in the bits below. */
#define HAS_NULLS 0x10
#define IS_CONSTANT 0x20 /* only a zero follows the numbers, and it is left out */
#define WIDTH_BITS 0x0F

#define MORE_BYTES 0x80
#define BITS_PER_PART 7

/* Seven bits in each byte, from the lowest. The sign is moved to the lowest bit. */
static void
write_number(StringInfo buffer, int64 number)
{
	uint64 bits = (uint64) number << 1 ^ (uint64) (number >> 63);
	uint8 bytes[sizeof(bits) * BITS_PER_BYTE / BITS_PER_PART + 1];
	int count = 0;

	for (; bits >= MORE_BYTES; bits >>= BITS_PER_PART)
		bytes[count++] = (uint8) (bits | MORE_BYTES);
	bytes[count++] = (uint8) bits;
	write_bytes(buffer, bytes, count);
}

static int64
read_number(ByteReader *reader)
{
	uint64 bits = 0;
	uint8 byte = MORE_BYTES;

	for (int shift = 0; byte & MORE_BYTES; shift += BITS_PER_PART)
	{
		if (shift >= (int) sizeof(bits) * BITS_PER_BYTE)
			report_damage("A number in a queued chunk is too long.");
		read_field(reader, byte);
		bits |= (uint64) (byte & ~MORE_BYTES) << shift;
	}
	return (int64) (bits >> 1 ^ -(bits & 1));
}

/* How many int64 a column's data begins with: the counts of changes, or the lowest value. */
static int
leading_numbers(const ColumnHeader *column)
{
	return column->tag == CHANGES_TAG ? offsetof(ChangeCounts, bulk) / sizeof(int64)
									  : column->width != 0;
}

static void
shorten_column(ByteReader *reader, StringInfo buffer)
{
	ColumnHeader column;
	const char *rest;
	Size rest_size;
	uint8 flags;

	read_field(reader, column);
	rest = reader->next + sizeof(int64) * leading_numbers(&column);
	rest_size = reader->next + column.size - rest;
	flags = column.width | (column.has_nulls ? HAS_NULLS : 0) |
			(rest_size == 1 && *rest == 0 ? IS_CONSTANT : 0);
	write_number(buffer, (int16) column.tag);
	write_field(buffer, flags);
	while (reader->next < rest)
	{
		int64 number;

		read_field(reader, number);
		write_number(buffer, number);
	}
	(void) read_bytes(reader, rest_size);
	if (flags & IS_CONSTANT)
		return;
	write_number(buffer, (int64) rest_size);
	write_bytes(buffer, rest, rest_size);
}

Datum
chunk_close(StringInfo buffer)
{
	char long_form[MIN_LONG_SIZE];
	Size size = buffer->len - SEAL_SIZE;
	ByteReader reader;
	ChunkHeader header;

	if (size >= MIN_LONG_SIZE)
		return sealed_close_as(buffer, LONG_CHUNK_VERSION);
	reader = byte_reader(memcpy(long_form, buffer->data + SEAL_SIZE, size), size);
	sealed_begin(buffer);
	read_field(&reader, header);
	write_number(buffer, header.epoch);
	write_number(buffer, header.nrows);
	write_number(buffer, header.ncolumns);
	while (!reader_at_end(&reader))
		shorten_column(&reader, buffer);
	return sealed_close_as(buffer, SHORT_CHUNK_VERSION);
}

static void
lengthen_column(ByteReader *reader, StringInfo buffer)
{
	ColumnHeader column = {.tag = (uint16) read_number(reader)};
	int start = buffer->len;
	Size rest_size;
	uint8 flags;

	read_field(reader, flags);
	column.width = flags & WIDTH_BITS;
	column.has_nulls = (flags & HAS_NULLS) != 0;
	write_field(buffer, column);
	for (int i = 0; i < leading_numbers(&column); i++)
	{
		int64 number = read_number(reader);

		write_field(buffer, number);
	}
	rest_size = flags & IS_CONSTANT ? 1 : (Size) read_number(reader);
	write_bytes(buffer, flags & IS_CONSTANT ? "" : read_bytes(reader, rest_size), rest_size);
	column.size = buffer->len - start - sizeof(column);
	memcpy(buffer->data + start, &column, sizeof(column));
}

StringInfoData
chunk_lengthen(ByteReader reader)
{
	StringInfoData buffer;
	ChunkHeader header;

	initStringInfo(&buffer);
	header.epoch = (int32) read_number(&reader);
	header.nrows = (uint16) read_number(&reader);
	header.ncolumns = (uint16) read_number(&reader);
	write_field(&buffer, header);
	while (!reader_at_end(&reader))
		lengthen_column(&reader, &buffer);
	return buffer;
}
