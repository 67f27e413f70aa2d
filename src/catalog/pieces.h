/*
 * pieces.h
 *		Streams of records in the table of checkpoints.
 *
 * A stream is cut into numbered "pieces" without regard to its records. A view has one stream for
 * each bucket of its state, under the bucket's id, and one for its lanes.
 */
#ifndef WINDOWSTREAM_PIECES_H
#define WINDOWSTREAM_PIECES_H

#include "utils/snapshot.h"

#include "util/bytes.h"

/* With its headers, a piece fills a page and needs no TOAST. */
#define PIECE_SIZE (BLCKSZ - 128)

/* No bucket has this id. */
#define LANES_PARTITION 0

typedef struct PieceRange
{
	int32 view_id;
	int32 partition;
	int64 first;
	int64 end;
	int64 bytes; /* of all its pieces, with their seals */
} PieceRange;

/* Stores a buffer from sealed_begin() as the piece after the range. */
extern void piece_insert(PieceRange range, StringInfo piece);
extern void pieces_delete(PieceRange range);

/* Deletes the pieces of all of the view's buckets. */
extern void pieces_delete_buckets(int32 view_id);

/* Takes the whole records from the reader, and leaves the rest. Its allocations are short-lived. */
typedef void (*RecordPlayer)(void *arg, ByteReader *reader);

/* Between two records, the pieces' numbers may leave out "min_gap" or more. */
extern void pieces_read(PieceRange range, int64 min_gap, Snapshot snapshot, RecordPlayer play,
						void *arg);

#endif
