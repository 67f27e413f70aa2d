/*
 * buffer.h
 *		Records that have been received and wait for a batch, first in and first out.
 */
#ifndef WINDOWSTREAM_LOGICAL_BUFFER_H
#define WINDOWSTREAM_LOGICAL_BUFFER_H

#include "storage/buffile.h"

#include "util/bytes.h"

/*
 * Stop receiving when the buffer holds this much. Local decoding cannot stop in the middle of a
 * transaction, so there the buffer overflows to a temporary file.
 */
#define RECORD_BUFFER_LIMIT ((int64) 4 * 1024 * 1024)

typedef struct RecordHeader
{
	int64 number; /* of a change within its transaction */
	int32 size;
	int16 table;
	char kind;
	uint8 change; /* a RowChange, for a row in the form of an insert */
} RecordHeader;

typedef struct RecordBuffer
{
	MemoryContext context;
	StringInfoData oldest; /* being read */
	BufFile *overflow;	   /* the blocks between "oldest" and "newest" */
	int64 overflow_blocks;
	bool reading_overflow;
	StringInfoData newest;
	int64 bytes; /* not yet read */
} RecordBuffer;

extern void record_buffer_init(RecordBuffer *buffer);
extern void record_buffer_reset(RecordBuffer *buffer);
extern void record_buffer_add(RecordBuffer *buffer, RecordHeader header, const void *data);

/* The body is valid until the next call. False if the buffer is empty. */
extern bool record_buffer_next(RecordBuffer *buffer, RecordHeader *header, ByteReader *body);

#endif
