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

typedef uint32 ArenaRef; /* zero refers to nothing */

#define ARENA_GRAIN 8
#define ARENA_OFFSET_BITS 13
#define ARENA_SIZE_CLASSES 41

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

/* A byte string that can grow, and knows how much of it the checkpoint holds. */
typedef struct Blob
{
	uint32 length;
	uint32 saved;
	char data[FLEXIBLE_ARRAY_MEMBER];
} Blob;

extern void arena_init(Arena *arena, bool shared);
extern void arena_copy_blocks(Arena *arena, const ArenaBlock *blocks, int nblocks);
extern void arena_release_shared(Arena *arena);
extern ArenaRef arena_alloc(Arena *arena, Size size);
extern ArenaRef arena_alloc0(Arena *arena, Size size);
extern ArenaRef arena_resize(Arena *arena, ArenaRef ref, Size old_size, Size size);
extern void arena_free(Arena *arena, ArenaRef ref, Size size);

extern Blob *blob_resize(Arena *arena, ArenaRef *ref, Size length);
extern void blob_append(Arena *arena, ArenaRef *ref, const char *data, Size size);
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

#endif
