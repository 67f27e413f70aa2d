/*
 * spool.h
 *		The rows that this transaction has captured from one stream.
 */
#ifndef WINDOWSTREAM_SPOOL_H
#define WINDOWSTREAM_SPOOL_H

#include "source/queue/chunk.h"

typedef struct Spool Spool;

/* Finds or creates this transaction's spool for the stream. It lasts until the transaction ends. */
extern Spool *spool_for_stream(int32 stream_id, Oid stream);
extern void spool_add(Spool *spool, ChunkLayout *layout, const NullableDatum *row);
extern void spool_add_update(Spool *spool, ChunkLayout *layout, const NullableDatum *old_row,
							 const NullableDatum *new_row);
extern void spool_count(Spool *spool, int32 epoch, ChangeKind kind, int64 count);
extern void spool_add_bulk_change(Spool *spool, int32 epoch, const BulkChange *change);

/* A transaction callback that is registered after this call can still add to a spool at commit. */
extern void spool_register_callbacks(void);

/* True for the first call in a statement. */
extern bool spool_is_new_statement(Spool *spool);

/* Whether this transaction has captured any rows from the stream. */
extern bool spool_has_rows(int32 stream_id);

#endif
