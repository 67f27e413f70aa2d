/*
 * arena.h
 *		Memory for window state: shared while the budget allows, and private beyond it.
 *
 * An arena is a table of blocks, and a reference names a block and an offset. So state holds no
 * pointers, and means the same in another process's copy of the blocks.
 */
#ifndef WINDOWSTREAM_ARENA_H
#define WINDOWSTREAM_ARENA_H

#include "port/pg_bitutils.h"
#include "utils/dsa.h"

#include "util/short_bytes.h"

typedef uint32 ArenaRef; /* zero refers to nothing */

#define ARENA_GRAIN 8
#define ARENA_OFFSET_BITS 13
#define ARENA_SIZE_CLASSES 41
#define ARENA_EXACT_LIMIT 128

typedef struct ArenaBlock
{
	dsa_pointer shared; /* invalid for a private block */
	Size size;			/* zero for an unused entry */
} ArenaBlock;

typedef struct Arena
{
	char **addresses;
	ArenaBlock *blocks;
	int nblocks;
	int capacity;
	int first_unused; /* no entry before this is unused */
	ArenaRef next;	  /* the free end of the newest small block */
	Size remaining;
	ArenaRef free_lists[ARENA_SIZE_CLASSES];
	Size used;
	Size reserved;
	bool shared; /* every block is in shared memory */
	MemoryContext context;
} Arena;

/* A byte string that can grow. The checkpoint already holds its first "saved" bytes. */
typedef struct Blob
{
	uint32 length;
	uint32 saved;
	char data[FLEXIBLE_ARRAY_MEMBER];
} Blob;

extern void arena_init(Arena *arena, bool shared);
extern void arena_copy_blocks(Arena *arena, const ArenaBlock *blocks, int nblocks);
extern bool arena_has_shared_blocks(const Arena *arena);
extern void arena_release_shared(Arena *arena);
extern ArenaRef arena_alloc0(Arena *arena, Size size);
extern ArenaRef arena_resize(Arena *arena, ArenaRef ref, Size old_size, Size size);
extern void arena_free(Arena *arena, ArenaRef ref, Size size);

extern Blob *blob_resize(Arena *arena, ArenaRef *ref, Size length);
extern void blob_assign(Arena *arena, ArenaRef *ref, const char *data, Size size);
extern void blob_free(Arena *arena, ArenaRef *ref);

static inline void *
arena_at(const Arena *arena, ArenaRef ref)
{
	return arena->addresses[ref >> ARENA_OFFSET_BITS] +
		   (Size) (ref & ((1 << ARENA_OFFSET_BITS) - 1)) * ARENA_GRAIN;
}

static inline Blob *
blob_at(const Arena *arena, ArenaRef ref)
{
	return arena_at(arena, ref);
}

/* Small sizes round up to the grain, and larger ones to one of four steps between powers of two. */
static inline Size
arena_rounded_size(Size size)
{
	if (size <= ARENA_EXACT_LIMIT)
		return TYPEALIGN(ARENA_GRAIN, size);
	return TYPEALIGN((Size) 1 << (pg_leftmost_one_pos64(size - 1) - 2), size);
}

static inline Size
blob_length(const Arena *arena, ArenaRef ref)
{
	return ref ? blob_at(arena, ref)->length : 0;
}

/* The data must not lie in the blob itself. */
static inline void
blob_append(Arena *arena, ArenaRef *ref, const char *data, Size size)
{
	Size length = blob_length(arena, *ref);
	Blob *blob;

	if (*ref != 0 && sizeof(Blob) + length + size <= arena_rounded_size(sizeof(Blob) + length))
	{
		blob = blob_at(arena, *ref);
		blob->length += (uint32) size;
	}
	else
		blob = blob_resize(arena, ref, length + size);
	bytes_copy(blob->data + length, data, size);
}

#endif
