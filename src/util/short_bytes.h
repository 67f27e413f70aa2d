/*
 * short_bytes.h
 *		Copying, comparing and hashing that is quick for a few bytes, as most values have.
 */
#ifndef WINDOWSTREAM_SHORT_BYTES_H
#define WINDOWSTREAM_SHORT_BYTES_H

#include "common/hashfn.h"

#define SHORT_BYTES 16

/* Two words, which may overlap, hold every byte. */
typedef struct ByteEnds
{
	uint64 head;
	uint64 tail;
} ByteEnds;

static inline ByteEnds
byte_ends(const char *bytes, Size size)
{
	ByteEnds ends = {0};
	uint32 halves[2];

	if (size >= 8)
	{
		memcpy(&ends.head, bytes, 8);
		memcpy(&ends.tail, bytes + size - 8, 8);
	}
	else if (size >= 4)
	{
		memcpy(&halves[0], bytes, 4);
		memcpy(&halves[1], bytes + size - 4, 4);
		ends = (ByteEnds){halves[0], halves[1]};
	}
	else if (size > 0)
		ends = (ByteEnds){(uint8) bytes[0] << 8 | (uint8) bytes[size / 2], (uint8) bytes[size - 1]};
	return ends;
}

static inline void
bytes_copy(char *to, const char *from, Size size)
{
	if (size >= 8 && size <= SHORT_BYTES)
	{
		memcpy(to, from, 8);
		memcpy(to + size - 8, from + size - 8, 8);
	}
	else if (size >= 4 && size < 8)
	{
		memcpy(to, from, 4);
		memcpy(to + size - 4, from + size - 4, 4);
	}
	else
		memcpy(to, from, size);
}

static inline bool
bytes_equal(const char *a, const char *b, Size size)
{
	ByteEnds left;
	ByteEnds right;

	if (size > SHORT_BYTES)
		return memcmp(a, b, size) == 0;
	left = byte_ends(a, size);
	right = byte_ends(b, size);
	return left.head == right.head && left.tail == right.tail;
}

/* Part of the stored format. */
static inline uint32
bytes_hash(const char *bytes, Size size)
{
	ByteEnds ends;
	uint128 product;

	if (size > SHORT_BYTES)
		return hash_bytes((const unsigned char *) bytes, (int) size);
	ends = byte_ends(bytes, size);
	product = (uint128) (ends.head ^ UINT64CONST(0x9e3779b97f4a7c15)) *
			  (ends.tail ^ UINT64CONST(0xd6e8feb86659fd93));
	return (uint32) (((uint64) product ^ (uint64) (product >> 64)) *
						 UINT64CONST(0x9e3779b97f4a7c15) >>
					 32);
}

#endif
