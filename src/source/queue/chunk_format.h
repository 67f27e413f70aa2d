/*
 * chunk_format.h
 *		The headers in a stored chunk, and its short form. docs/formats.md describes the bytes.
 */
#ifndef WINDOWSTREAM_CHUNK_FORMAT_H
#define WINDOWSTREAM_CHUNK_FORMAT_H

#include "util/bytes.h"

/* The version in a chunk's seal says which form it has. Release 1.0 had only the long one. */
#define LONG_CHUNK_VERSION 2
#define SHORT_CHUNK_VERSION 3

/* No column has this tag. The counts of changes come under it, before the columns. */
#define CHANGES_TAG 0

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

/* Seals the long form in the buffer. A small chunk is put in the short form first. */
extern Datum chunk_close(StringInfo buffer);

/* Takes what follows the seal of a short chunk, and returns its long form in a new buffer. */
extern StringInfoData chunk_lengthen(ByteReader reader);

#endif
