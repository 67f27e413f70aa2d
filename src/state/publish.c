/*
 * publish.c
 *		Lets readers of a live view copy the worker's state between two batches.
 */
#include "postgres.h"

#include "utils/memutils.h"
#include "utils/snapmgr.h"

#include "shmem/area.h"
#include "state/store.h"

/* One follows another, up to an id of zero. */
typedef struct PublishedPartition
{
	int32 id;
	ArenaRef index;
	uint32 nslots;
	int nblocks;
	ArenaBlock blocks[FLEXIBLE_ARRAY_MEMBER];
} PublishedPartition;

static PublishedPartition *
next_published(PublishedPartition *published)
{
	return (PublishedPartition *) (published->blocks + published->nblocks);
}

static void
set_published(ViewSlot *slot, dsa_pointer state, int64 generation)
{
	LWLockAcquire(&slot->state_lock, LW_EXCLUSIVE);
	slot->state = state;
	slot->state_generation = generation;
	LWLockRelease(&slot->state_lock);
}

/* Call it before any change to the store. It waits for the readers that are copying. */
void
store_withdraw(ViewSlot *slot)
{
	set_published(slot, InvalidDsaPointer, 0);
}

/* Call it after store_save() and the commit. Without room, readers use the checkpoint. */
void
store_publish(Store *store, ViewSlot *slot, int64 generation)
{
	Size size = sizeof(PublishedPartition);
	PublishedPartition *published;
	ListCell *cell;

	foreach(cell, store->partitions)
	{
		const Partition *partition = lfirst(cell);

		if (partition->context != NULL)
			size += sizeof(PublishedPartition) + sizeof(ArenaBlock) * partition->arena.nblocks;
	}
	if (!DsaPointerIsValid(store->published) || size > store->published_size)
	{
		if (DsaPointerIsValid(store->published))
			area_free(store->published, store->published_size);
		store->published = InvalidDsaPointer;
		store->published_size = pg_nextpower2_64(size);
		store->published = area_allocate(store->published_size);
		if (!DsaPointerIsValid(store->published))
			return;
	}
	published = area_address(store->published);
	foreach(cell, store->partitions)
	{
		const Partition *partition = lfirst(cell);

		if (partition->context == NULL)
			continue;
		*published = (PublishedPartition){partition->entry.id, partition->index, partition->nslots,
										  partition->arena.nblocks};
		memcpy(published->blocks, partition->arena.blocks, sizeof(ArenaBlock) * published->nblocks);
		published = next_published(published);
	}
	published->id = 0;
	set_published(slot, store->published, generation);
}

static void
copy_partition(Store *store, Partition *partition, const PublishedPartition *published)
{
	MemoryContext previous;

	partition->context =
		AllocSetContextCreate(store->context, "windowstream partition", ALLOCSET_SMALL_SIZES);
	previous = MemoryContextSwitchTo(partition->context);
	arena_init(&partition->arena, false);
	arena_copy_blocks(&partition->arena, published->blocks, published->nblocks);
	partition_use_index(partition, published->index, published->nslots);
	MemoryContextSwitchTo(previous);
}

/* Loads a partition, fit only to be visited, if shared memory holds that generation of it. */
bool
store_copy_published(Store *store, Partition *partition, Oid result, int64 generation)
{
	ViewSlot *slot;

	if (registry == NULL)
		return false;
	area_attach();
	LWLockAcquire(registry->lock, LW_SHARED);
	slot = slot_find(result, false);

	/* A slot is not removed while it has a worker, and a worker withdraws before it leaves. */
	if (slot != NULL && !LWLockConditionalAcquire(&slot->state_lock, LW_SHARED))
		slot = NULL;
	if (slot != NULL && slot->state_generation != generation)
	{
		LWLockRelease(&slot->state_lock);
		slot = NULL;
	}
	LWLockRelease(registry->lock);
	if (slot == NULL)
		return false;
	for (PublishedPartition *published = area_address(slot->state); published->id != 0;
		 published = next_published(published))
	{
		if (published->id == partition->entry.id)
			copy_partition(store, partition, published);
	}
	LWLockRelease(&slot->state_lock);
	return partition->context != NULL;
}
