/*
 * queue_tails.c
 *		Where each stream's last commit was stored, so that the next writer need not search for it.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "storage/shmem.h"
#include "storage/spin.h"

#include "settings.h"
#include "shmem/queue_tails.h"

/* A stream has only one slot to go to. With this many, two busy streams seldom share one. */
#define SLOTS_PER_VIEW 4

typedef struct TailSlot
{
	slock_t mutex;
	Oid database; /* invalid if the slot is empty */
	int32 stream_id;
	QueueTail tail;
} TailSlot;

/* NULL without shared_preload_libraries. Then no process has any tails. */
static TailSlot *slots;

Size
queue_tails_shmem_size(void)
{
	return sizeof(TailSlot) * SLOTS_PER_VIEW * max_views;
}

void
queue_tails_shmem_init(void)
{
	bool found;

	slots = ShmemInitStruct("windowstream queue tails", queue_tails_shmem_size(), &found);
	for (int i = 0; !found && i < SLOTS_PER_VIEW * max_views; i++)
	{
		SpinLockInit(&slots[i].mutex);
		slots[i].database = InvalidOid;
	}
}

/* Streams' ids are random, but the copies of a template database have the same. */
static TailSlot *
lock_slot(int32 stream_id)
{
	TailSlot *slot = &slots[((uint32) stream_id + MyDatabaseId) % (SLOTS_PER_VIEW * max_views)];

	SpinLockAcquire(&slot->mutex);
	return slot;
}

QueueTail
queue_tail_take(int32 stream_id)
{
	QueueTail tail = {0};
	TailSlot *slot;

	if (slots == NULL)
		return tail;
	slot = lock_slot(stream_id);
	if (slot->database == MyDatabaseId && slot->stream_id == stream_id)
	{
		tail = slot->tail;
		slot->database = InvalidOid;
	}
	SpinLockRelease(&slot->mutex);
	return tail;
}

void
queue_tail_put(int32 stream_id, QueueTail tail)
{
	TailSlot *slot;

	if (slots == NULL)
		return;
	slot = lock_slot(stream_id);
	slot->database = MyDatabaseId;
	slot->stream_id = stream_id;
	slot->tail = tail;
	SpinLockRelease(&slot->mutex);
}
