/*
 * buffer.c
 *		Records that have been received and wait for a batch, first in and first out.
 */
#include "postgres.h"

#include "source/logical/buffer.h"

#define BLOCK_SIZE (2 * RECORD_BUFFER_LIMIT)

void
record_buffer_init(RecordBuffer *buffer)
{
	*buffer = (RecordBuffer){.context = CurrentMemoryContext};
	initStringInfo(&buffer->oldest);
	initStringInfo(&buffer->newest);
}

static void
close_overflow(RecordBuffer *buffer)
{
	BufFile *file = buffer->overflow;

	buffer->overflow = NULL;
	buffer->overflow_blocks = 0;
	buffer->reading_overflow = false;
	if (file != NULL)
		BufFileClose(file);
}

void
record_buffer_reset(RecordBuffer *buffer)
{
	resetStringInfo(&buffer->oldest);
	resetStringInfo(&buffer->newest);
	buffer->bytes = 0;
	close_overflow(buffer);
}

static void
write_block(RecordBuffer *buffer)
{
	MemoryContext previous = MemoryContextSwitchTo(buffer->context);

	Assert(!buffer->reading_overflow);
	if (buffer->overflow == NULL)
		buffer->overflow = BufFileCreateTemp(true);
	BufFileWrite(buffer->overflow, &buffer->newest.len, sizeof(buffer->newest.len));
	BufFileWrite(buffer->overflow, buffer->newest.data, buffer->newest.len);
	buffer->overflow_blocks++;
	resetStringInfo(&buffer->newest);
	MemoryContextSwitchTo(previous);
}

void
record_buffer_add(RecordBuffer *buffer, RecordHeader header, const void *data)
{
	if (unlikely(buffer->newest.len >= BLOCK_SIZE))
		write_block(buffer);
	write_field(&buffer->newest, header);
	write_bytes(&buffer->newest, data, header.size);
	buffer->bytes += (int64) sizeof(header) + header.size;
}

static void
read_exactly(BufFile *file, void *data, Size size)
{
	if (BufFileRead(file, data, size) != size)
		ereport(ERROR, errcode(ERRCODE_IO_ERROR),
				errmsg("a temporary file of decoded rows ends too early"));
}

static void
read_block(RecordBuffer *buffer)
{
	int size;

	if (!buffer->reading_overflow && BufFileSeek(buffer->overflow, 0, 0, SEEK_SET) != 0)
		ereport(ERROR, errcode(ERRCODE_IO_ERROR),
				errmsg("could not rewind a temporary file of decoded rows"));
	buffer->reading_overflow = true;
	read_exactly(buffer->overflow, &size, sizeof(size));
	enlargeStringInfo(&buffer->oldest, size);
	read_exactly(buffer->overflow, buffer->oldest.data, size);
	buffer->oldest.len = size;
	if (--buffer->overflow_blocks == 0)
		close_overflow(buffer);
}

static void
refill(RecordBuffer *buffer)
{
	resetStringInfo(&buffer->oldest);
	if (buffer->overflow != NULL)
		read_block(buffer);
	else
	{
		StringInfoData empty = buffer->oldest;

		buffer->oldest = buffer->newest;
		buffer->newest = empty;
	}
}

bool
record_buffer_next(RecordBuffer *buffer, RecordHeader *header, ByteReader *body)
{
	StringInfo block = &buffer->oldest;
	int size;

	if (buffer->bytes == 0)
		return false;
	if (block->cursor == block->len)
		refill(buffer);
	memcpy(header, block->data + block->cursor, sizeof(*header));
	*body = byte_reader(block->data + block->cursor + sizeof(*header), header->size);
	size = (int) sizeof(*header) + header->size;
	block->cursor += size;
	buffer->bytes -= size;
	return true;
}
