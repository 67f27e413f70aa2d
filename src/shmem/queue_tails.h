/*
 * queue_tails.h
 *		Where each stream's last commit was stored, so that the next writer need not search for it.
 *
 * A tail is only a hint: another stream's can push it out at any time. But a tail that is found is
 * the last one that was put for its stream.
 */
#ifndef WINDOWSTREAM_QUEUE_TAILS_H
#define WINDOWSTREAM_QUEUE_TAILS_H

#include "storage/itemptr.h"

typedef struct QueueTail
{
	int64 number;
	Oid file; /* of queue_commits */
	ItemPointerData place;
} QueueTail;

extern Size queue_tails_shmem_size(void);
extern void queue_tails_shmem_init(void);

/* Removes the stream's tail and returns it. It is all zeros if there is none. */
extern QueueTail queue_tail_take(int32 stream_id);
extern void queue_tail_put(int32 stream_id, QueueTail tail);

#endif
