/*
 * spool.h
 *		The rows that this transaction has captured from one stream.
 */
#ifndef WINDOWSTREAM_SPOOL_H
#define WINDOWSTREAM_SPOOL_H

#include "source/chunk.h"

typedef struct Spool Spool;

/* It lasts until the transaction ends. */
extern Spool *spool_for_stream(int32 stream_id, Oid stream);
extern void spool_add(Spool *spool, ChunkLayout *layout, const NullableDatum *row);

#endif
