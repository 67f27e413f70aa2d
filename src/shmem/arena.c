/*
 * arena.c
 *		Memory for window state: shared while the budget allows, and private beyond it.
 *
 * Small allocations are carved from blocks and recycled through a free list for each size class.
 * Callers pass the size when they free, so allocations need no header. Only arena_resize() moves
 * one.
 */
#include "postgres.h"

#include "utils/memutils.h"

#include "shmem/area.h"
#include "shmem/arena.h"

#define MIN_BLOCK_SIZE 8192
#define MAX_BLOCK_SIZE (ARENA_GRAIN << ARENA_OFFSET_BITS)
#define MAX_BLOCKS (1 << (32 - ARENA_OFFSET_BITS))

#define EXACT_LIMIT_BITS 7
#define SMALL_LIMIT 8192 /* anything larger gets a block of its own */

static inline int
size_class(Size rounded)
{
	int bits;

	if (rounded <= ARENA_EXACT_LIMIT)
		return (int) (rounded / ARENA_GRAIN);
	bits = pg_leftmost_one_pos64(rounded - 1);
	return ARENA_EXACT_LIMIT / ARENA_GRAIN + (bits - EXACT_LIMIT_BITS) * 4 +
		   (int) (rounded >> (bits - 2)) - 4;
}

static void
report_too_large(void)
{
	ereport(ERROR, errcode(ERRCODE_OUT_OF_MEMORY), errmsg("the state of one key is too large"),
			errhint("Use more keys, shorter windows, or aggregates that keep a running state."));
}

/* Private memory comes from the current context, and goes with it. */
void
arena_init(Arena *arena, bool shared)
{
	memset(arena, 0, sizeof(Arena));
	arena->context = CurrentMemoryContext;
	arena->shared = shared;
	arena->capacity = 8;
	arena->addresses = palloc0(sizeof(char *) * arena->capacity);
	arena->blocks = palloc0(sizeof(ArenaBlock) * arena->capacity);

	/* Block zero stays unused, so that no reference is zero. */
	arena->nblocks = arena->first_unused = 1;
}

static void
reserve_entries(Arena *arena, int count)
{
	if (count <= arena->capacity)
		return;
	if (count > MAX_BLOCKS)
		report_too_large();
	arena->capacity = (int) pg_nextpower2_32(count);
	arena->addresses = repalloc(arena->addresses, sizeof(char *) * arena->capacity);
	arena->blocks = repalloc(arena->blocks, sizeof(ArenaBlock) * arena->capacity);
}

static ArenaRef
add_block(Arena *arena, Size size)
{
	int number = arena->first_unused;
	dsa_pointer shared;

	if (!AllocSizeIsValid(size))
		report_too_large();
	while (number < arena->nblocks && arena->blocks[number].size != 0)
		number++;
	reserve_entries(arena, number + 1);

	shared = arena->shared ? area_allocate(size) : InvalidDsaPointer;
	arena->shared = DsaPointerIsValid(shared);
	arena->addresses[number] =
		arena->shared ? area_address(shared) : MemoryContextAlloc(arena->context, size);
	arena->blocks[number] = (ArenaBlock){shared, size};
	arena->nblocks = Max(arena->nblocks, number + 1);
	arena->first_unused = number + 1;
	arena->reserved += size;
	return (ArenaRef) number << ARENA_OFFSET_BITS;
}

static void
remove_block(Arena *arena, int number)
{
	ArenaBlock *block = &arena->blocks[number];

	if (DsaPointerIsValid(block->shared))
		area_free(block->shared, block->size);
	else
		pfree(arena->addresses[number]);
	arena->reserved -= block->size;
	arena->first_unused = Min(arena->first_unused, number);
	*block = (ArenaBlock){InvalidDsaPointer, 0};
}

/* Fills an empty, private arena with a copy of another process's shared blocks. */
void
arena_copy_blocks(Arena *arena, const ArenaBlock *blocks, int nblocks)
{
	reserve_entries(arena, nblocks);
	for (int i = 0; i < nblocks; i++)
	{
		arena->blocks[i] = (ArenaBlock){InvalidDsaPointer, blocks[i].size};
		if (blocks[i].size == 0)
			continue;
		arena->addresses[i] = memcpy(MemoryContextAlloc(arena->context, blocks[i].size),
									 area_address(blocks[i].shared), blocks[i].size);
		arena->reserved += blocks[i].size;
	}
	arena->used = arena->reserved;
	arena->nblocks = nblocks;
}

bool
arena_has_shared_blocks(const Arena *arena)
{
	for (int i = 0; i < arena->nblocks; i++)
	{
		if (DsaPointerIsValid(arena->blocks[i].shared))
			return true;
	}
	return false;
}

/* Call this before the arena's memory context goes. */
void
arena_release_shared(Arena *arena)
{
	for (int i = 0; i < arena->nblocks; i++)
	{
		if (DsaPointerIsValid(arena->blocks[i].shared))
			remove_block(arena, i);
	}
}

static ArenaRef
carve(Arena *arena, Size size)
{
	ArenaRef ref;

	if (size > arena->remaining)
	{
		Size block_size = TYPEALIGN(MIN_BLOCK_SIZE, arena->reserved / 8 + 1);

		block_size = Min(block_size, MAX_BLOCK_SIZE);
		arena->next = add_block(arena, block_size);
		arena->remaining = block_size;
	}
	ref = arena->next;
	arena->next += size / ARENA_GRAIN;
	arena->remaining -= size;
	return ref;
}

static ArenaRef
arena_alloc(Arena *arena, Size size)
{
	ArenaRef *free_list;
	ArenaRef ref;

	Assert(size > 0);
	size = arena_rounded_size(size);
	arena->used += size;
	if (size > SMALL_LIMIT)
		return add_block(arena, size);
	free_list = &arena->free_lists[size_class(size)];
	ref = *free_list;
	if (ref == 0)
		return carve(arena, size);
	*free_list = *(ArenaRef *) arena_at(arena, ref);
	if (*free_list != 0)
	{
		__builtin_prefetch(arena_at(arena, *free_list));
		__builtin_prefetch((char *) arena_at(arena, *free_list) + size - 1);
	}
	return ref;
}

ArenaRef
arena_alloc0(Arena *arena, Size size)
{
	ArenaRef ref = arena_alloc(arena, size);

	memset(arena_at(arena, ref), 0, size);
	return ref;
}

void
arena_free(Arena *arena, ArenaRef ref, Size size)
{
	size = arena_rounded_size(size);
	arena->used -= size;
	if (size > SMALL_LIMIT)
		remove_block(arena, (int) (ref >> ARENA_OFFSET_BITS));
	else
	{
		ArenaRef *free_list = &arena->free_lists[size_class(size)];

		*(ArenaRef *) arena_at(arena, ref) = *free_list;
		*free_list = ref;
	}
}

/* An allocation that shrinks a little keeps its own block, since it is likely to grow again. */
static bool
block_suits(const Arena *arena, ArenaRef ref, Size size)
{
	Size available = arena->blocks[ref >> ARENA_OFFSET_BITS].size;

	return size <= available && size >= available - available / 3;
}

ArenaRef
arena_resize(Arena *arena, ArenaRef ref, Size old_size, Size size)
{
	Size old_rounded = arena_rounded_size(old_size);
	Size rounded = arena_rounded_size(size);
	ArenaRef moved;

	if (rounded == old_rounded)
		return ref;
	if (old_rounded > SMALL_LIMIT && rounded > SMALL_LIMIT && block_suits(arena, ref, rounded))
	{
		arena->used = arena->used - old_rounded + rounded;
		return ref;
	}
	moved = arena_alloc(arena, size);
	memcpy(arena_at(arena, moved), arena_at(arena, ref), Min(old_size, size));
	arena_free(arena, ref, old_size);
	return moved;
}

/* Keeps the bytes that still fit. Creates the blob if the reference is zero. */
Blob *
blob_resize(Arena *arena, ArenaRef *ref, Size length)
{
	uint32 saved = 0;
	Blob *blob;

	if (*ref == 0)
		*ref = arena_alloc(arena, sizeof(Blob) + length);
	else
	{
		blob = blob_at(arena, *ref);
		saved = Min(blob->saved, length);
		*ref = arena_resize(arena, *ref, sizeof(Blob) + blob->length, sizeof(Blob) + length);
	}
	blob = blob_at(arena, *ref);
	blob->length = (uint32) length;
	blob->saved = saved;
	return blob;
}

void
blob_assign(Arena *arena, ArenaRef *ref, const char *data, Size size)
{
	Blob *blob = blob_resize(arena, ref, size);

	blob->saved = 0;
	memcpy(blob->data, data, size);
}

void
blob_free(Arena *arena, ArenaRef *ref)
{
	if (*ref != 0)
		arena_free(arena, *ref, sizeof(Blob) + blob_at(arena, *ref)->length);
	*ref = 0;
}
