/*
 * bytes.h
 *		Writing and checked reading of stored bytes. docs/formats.md describes what they hold.
 */
#ifndef WINDOWSTREAM_BYTES_H
#define WINDOWSTREAM_BYTES_H

#include "lib/stringinfo.h"

#include "util/short_bytes.h"

typedef struct ByteReader
{
	const char *next;
	const char *end;
} ByteReader;

/* The kinds of stored value. Each has version numbers of its own. */
typedef enum Format
{
	FORMAT_CHUNK,
	FORMAT_POSITION,
	FORMAT_TIMELINE,
	FORMAT_DIRECTORY,
	FORMAT_PIECE,
	FORMAT_START,
	FORMAT_DEBTS
} Format;

/* Release 1.0 recorded no encoding. */
#define ENCODING_UNKNOWN (-1)

/* How a stored value was written. */
typedef struct Seal
{
	int version;
	int encoding; /* of the database, which a restore can change */
} Seal;

/* Every stored value begins with a varlena header, its Seal and a checksum. */
#define SEAL_SIZE (VARHDRSZ + 2 * sizeof(uint32))

extern void sealed_begin(StringInfo buffer);
extern Datum sealed_close(StringInfo buffer, Format format);
extern Datum sealed_close_as(StringInfo buffer, uint32 version);
extern ByteReader sealed_read(Datum value, Format format, Seal *seal);
extern void report_damage(const char *detail) __attribute__((noreturn));

static inline void
write_bytes(StringInfo buffer, const void *data, Size size)
{
	if (unlikely(buffer->len + size >= (Size) buffer->maxlen))
		enlargeStringInfo(buffer, (int) Min(size, PG_INT32_MAX));
	bytes_copy(buffer->data + buffer->len, data, size);
	buffer->len += (int) size;
}

#define write_field(buffer, field) write_bytes(buffer, &(field), sizeof(field))

static inline ByteReader
byte_reader(const char *data, Size size)
{
	return (ByteReader){data, data + size};
}

static inline bool
reader_at_end(const ByteReader *reader)
{
	return reader->next == reader->end;
}

static inline const char *
read_bytes(ByteReader *reader, Size size)
{
	const char *start = reader->next;

	if (unlikely(size > (Size) (reader->end - start)))
		report_damage("A value runs past the end of its record.");
	reader->next += size;
	return start;
}

#define read_field(reader, field) memcpy(&(field), read_bytes(reader, sizeof(field)), sizeof(field))

/* For an optional part that begins with a marker: passes over the marker if it comes next. */
static inline bool
read_marker(ByteReader *reader, int32 marker)
{
	bool found = (Size) (reader->end - reader->next) >= sizeof(marker) &&
				 memcmp(reader->next, &marker, sizeof(marker)) == 0;

	if (found)
		reader->next += sizeof(marker);
	return found;
}

#endif
