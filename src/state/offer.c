/*
 * offer.c
 *		Lets readers of a live view copy the worker's state between two batches.
 *
 * After each commit the worker "offers" its loaded buckets: it lists their blocks in shared memory,
 * under the generation of the progress row that it committed. It withdraws the offer before it
 * changes anything. A reader whose snapshot sees that same generation copies the blocks while it
 * holds state_lock. Any other reader loads the checkpoint that its snapshot sees.
 */
#include "postgres.h"

#include "utils/memutils.h"
#include "utils/snapmgr.h"

#include "shmem/area.h"
#include "state/store.h"

/* The offer is a series of these, ended by an id of zero. */
typedef struct OfferedBucket
{
	int32 id;
	ArenaRef index;
	uint32 capacity;
	int nblocks;
	ArenaBlock blocks[FLEXIBLE_ARRAY_MEMBER];
} OfferedBucket;

static OfferedBucket *
next_offered(OfferedBucket *offered)
{
	return (OfferedBucket *) (offered->blocks + offered->nblocks);
}

static void
set_offered(SharedView *shared, dsa_pointer state, int64 generation)
{
	LWLockAcquire(&shared->state_lock, LW_EXCLUSIVE);
	shared->state = state;
	shared->state_generation = generation;
	LWLockRelease(&shared->state_lock);
}

/* Call it before any change to the store. It waits for the readers that are copying. */
void
store_withdraw(SharedView *shared)
{
	set_offered(shared, InvalidDsaPointer, 0);
}

/* Call it after store_save() and the commit. Without room, readers use the checkpoint. */
void
store_offer(Store *store, SharedView *shared, int64 generation)
{
	Size size = sizeof(OfferedBucket);
	OfferedBucket *offered;
	ListCell *cell;

	foreach(cell, store->buckets)
	{
		const Bucket *bucket = lfirst(cell);

		if (bucket->context != NULL && bucket->arena.shared)
			size += sizeof(OfferedBucket) + sizeof(ArenaBlock) * bucket->arena.nblocks;
	}
	if (!DsaPointerIsValid(store->offered) || size > store->offered_size)
	{
		if (DsaPointerIsValid(store->offered))
			area_free(store->offered, store->offered_size);
		store->offered = InvalidDsaPointer;
		store->offered_size = pg_nextpower2_64(size);
		store->offered = area_allocate(store->offered_size);
		if (!DsaPointerIsValid(store->offered))
			return;
	}
	offered = area_address(store->offered);
	foreach(cell, store->buckets)
	{
		const Bucket *bucket = lfirst(cell);

		if (bucket->context == NULL || !bucket->arena.shared)
			continue;
		*offered = (OfferedBucket){bucket->entry.id, bucket->index, bucket->capacity,
								   bucket->arena.nblocks};
		memcpy(offered->blocks, bucket->arena.blocks, sizeof(ArenaBlock) * offered->nblocks);
		offered = next_offered(offered);
	}
	offered->id = 0;
	set_offered(shared, store->offered, generation);
}

static void
copy_bucket(Store *store, Bucket *bucket, const OfferedBucket *offered)
{
	MemoryContext previous;

	bucket->context =
		AllocSetContextCreate(store->context, "windowstream bucket", ALLOCSET_SMALL_SIZES);
	previous = MemoryContextSwitchTo(bucket->context);
	arena_init(&bucket->arena, false);
	arena_copy_blocks(&bucket->arena, offered->blocks, offered->nblocks);
	bucket_use_index(bucket, offered->index, offered->capacity);
	MemoryContextSwitchTo(previous);
}

/* Looks the wanted keys up in the worker's own memory, and copies just those. */
static void
copy_wanted_keys(Store *store, Bucket *bucket, const OfferedBucket *offered)
{
	Bucket original = {.layout = bucket->layout,
					   .arena.addresses = palloc(sizeof(char *) * offered->nblocks)};

	for (int i = 0; i < offered->nblocks; i++)
		original.arena.addresses[i] = area_address(offered->blocks[i].shared);
	bucket_use_index(&original, offered->index, offered->capacity);
	bucket_open(bucket, store->context, false, bucket->only->count);
	bucket_copy_wanted(bucket, &original);
	pfree(original.arena.addresses);
}

/* Copies a bucket if this generation of it is on offer. The copy may be visited but not changed. */
bool
store_copy_offered(Store *store, Bucket *bucket, Oid result, int64 generation)
{
	SharedView *shared;

	if (!registry_exists())
		return false;
	area_attach();
	shared = shared_view_lock_state(result, generation);
	if (shared == NULL)
		return false;
	for (OfferedBucket *offered = area_address(shared->state); offered->id != 0;
		 offered = next_offered(offered))
	{
		if (offered->id == bucket->entry.id)
			(bucket->only ? copy_wanted_keys : copy_bucket)(store, bucket, offered);
	}
	LWLockRelease(&shared->state_lock);
	return bucket->context != NULL;
}
