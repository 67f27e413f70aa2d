/*
 * combine.c
 *		Combines a window's panes at a cost that does not grow with their number.
 *
 * A key's cache splits its last window in two. The panes after the split are kept combined in one
 * state, which later windows add to. For those before it there is a state for the last "stride" of
 * them, one for twice as many, and so on. A later window takes the longest such "suffix" that it
 * still covers. Once a window starts after the split, the cache is built anew. Nothing is ever
 * subtracted.
 *
 * Each suffix has its own copy of a large value, or of a state that grows with its rows. So the
 * stride is widened until the suffixes take about as much memory as the panes.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "engine/output/emit.h"
#include "state/long_records.h"
#include "util/heartbeat.h"

#define LEAST_STRIDE_BITS 2
#define MAX_UNCACHED_PANES 8
#define COMBINED_AT_ONCE 16
#define MAX_CACHED_PARTS 2
#define SPARE_BLOB_BYTES ((Size) 1024 * 1024)
#define CACHE_FIELD_SIZE ((int) MAXALIGN(sizeof(ArenaRef)))

typedef struct CombineCache
{
	int64 split;
	int64 back_end; /* the panes from the split up to here are in the first state */
	int32 nback;
	uint32 nsuffixes : 24;
	uint32 stride_bits : 8; /* the stride is a power of two */
	char states[FLEXIBLE_ARRAY_MEMBER];
} CombineCache;

static ArenaRef *
cache_field(const KeyRef *key)
{
	return (ArenaRef *) ((char *) record_pane(key, 0) - CACHE_FIELD_SIZE);
}

/* Call it once the window model's own fields are laid out. */
void
combine_cache_lay_out(const Engine *engine, StateLayout *layout)
{
	layout->has_combine_cache = engine->view->fast_paths;
	if (layout->has_combine_cache)
		layout->key_fields_size += CACHE_FIELD_SIZE;
}

static CombineCache *
cache_of(const KeyRef *key)
{
	if (!key->bucket->layout->has_combine_cache || *cache_field(key) == 0)
		return NULL;
	return arena_at(&key->bucket->arena, *cache_field(key));
}

static char *
cached_state(const KeyRef *key, CombineCache *cache, int number)
{
	return cache->states + (Size) number * key->bucket->layout->aggregates->state_size;
}

/* Adds the panes from "first" up to "end", and then at most MAX_CACHED_PARTS cached states. */
static pg_attribute_always_inline void
combine(const KeyRef *key, char *into, int first, int end, char *const *cached, int ncached)
{
	const StateLayout *layout = key->bucket->layout;
	char *states[COMBINED_AT_ONCE + MAX_CACHED_PARTS];
	char *pane = record_pane(key, key_has_tree(key) ? 0 : first)->state;
	int in_a_row = key_has_tree(key) ? 0 : end - first;
	int count = 0;

	for (int i = first; i < end; i++, in_a_row--, pane += layout->pane_size)
	{
		if (count == COMBINED_AT_ONCE)
		{
			CHECK_FOR_INTERRUPTS();
			heartbeat();
			aggregates_combine(layout->aggregates, &key->bucket->arena, into, states, count);
			count = 0;
		}
		if (unlikely(in_a_row == 0))
			pane = panes_in_a_row(key, i, &in_a_row)->state;
		states[count++] = pane;
	}
	for (int i = 0; i < ncached; i++)
		states[count++] = cached[i];
	aggregates_combine(layout->aggregates, &key->bucket->arena, into, states, count);
}

/* Call it when a row lands in a window that was combined, and before the key goes. */
void
combine_cache_drop(const KeyRef *key)
{
	Arena *arena = &key->bucket->arena;
	CombineCache *cache = cache_of(key);

	if (cache == NULL)
		return;
	for (int i = 0; i <= cache->nsuffixes; i++)
		aggregates_clear(key->bucket->layout->aggregates, arena, cached_state(key, cache, i));
	arena_free(arena, *cache_field(key),
			   cached_state(key, cache, cache->nsuffixes + 1) - (char *) cache);
	*cache_field(key) = 0;
}

static Size
blob_bytes(const KeyRef *key, const Emission *window)
{
	const AggregateSet *aggregates = key->bucket->layout->aggregates;
	Size bytes = 0;

	for (int blob = 0; blob < aggregates->nblobs; blob++)
	{
		for (int i = window->first; i < window->first + window->count; i++)
			bytes +=
				blob_length(&key->bucket->arena, *(ArenaRef *) (key_pane(key, i)->state +
																aggregates->blob_offsets[blob]));
	}
	return bytes;
}

static CombineCache *
replace_cache(KeyRef *key, int64 split, int nsuffixes, int stride_bits)
{
	Size size =
		sizeof(CombineCache) + (Size) (nsuffixes + 1) * key->bucket->layout->aggregates->state_size;
	CombineCache *cache;

	combine_cache_drop(key);
	*cache_field(key) = arena_alloc0(&key->bucket->arena, size);
	cache = cache_of(key);
	*cache = (CombineCache){
		.split = split, .back_end = split, .nsuffixes = nsuffixes, .stride_bits = stride_bits};
	return cache;
}

/* "end" is the first pane after the split. Gives up once the suffixes' blobs outgrow the room. */
static bool
fill_suffixes(KeyRef *key, CombineCache *cache, int end, Size room)
{
	const Arena *arena = &key->bucket->arena;
	Size limit = arena->used + room;
	int stride = 1 << cache->stride_bits;

	for (int i = 1; i <= cache->nsuffixes; i++, end -= stride)
	{
		char *shorter = cached_state(key, cache, i - 1);

		if (arena->used > limit)
			return false;
		CHECK_FOR_INTERRUPTS();
		heartbeat();
		combine(key, cached_state(key, cache, i), end - stride, end, &shorter, i > 1);
	}
	return true;
}

/* Windows that keep their start need no states before the split. */
static CombineCache *
build_cache(KeyRef *key, const Emission *window, bool slides)
{
	Size room;

	if (!slides)
		return replace_cache(key, window->from, 0, LEAST_STRIDE_BITS);
	room = 2 * blob_bytes(key, window) + SPARE_BLOB_BYTES;
	for (int bits = LEAST_STRIDE_BITS;; bits += 2)
	{
		CombineCache *cache = replace_cache(key, window->until, window->count >> bits, bits);

		if (fill_suffixes(key, cache, window->first + window->count, room))
			return cache;
	}
}

/* Adds the window's new panes. Returns how many of its panes lie before the split. */
static int
extend_cache(KeyRef *key, CombineCache *cache, const Emission *window)
{
	int end = window->first + window->count;
	int first = end;

	while (first > window->first && key_pane(key, first - 1)->start >= cache->back_end)
		first--;
	combine(key, cached_state(key, cache, 0), first, end, NULL, 0);
	cache->nback += end - first;
	cache->back_end = window->until;
	return window->count - cache->nback;
}

void
combine_panes(KeyRef *key, const Emission *window, bool slides, char *into)
{
	CombineCache *cache = cache_of(key);
	int nfront = -1;
	int suffix;
	char *cached[MAX_CACHED_PARTS];
	int ncached = 0;

	if (window->count <= MAX_UNCACHED_PANES || !key->bucket->layout->has_combine_cache)
	{
		combine(key, into, window->first, window->first + window->count, NULL, 0);
		return;
	}
	if (cache != NULL && window->from <= cache->split && window->until >= cache->back_end)
		nfront = extend_cache(key, cache, window);
	if (nfront < 0 || nfront >> cache->stride_bits > cache->nsuffixes)
	{
		cache = build_cache(key, window, slides);
		nfront = extend_cache(key, cache, window);
	}
	suffix = nfront >> cache->stride_bits;
	if (suffix > 0)
		cached[ncached++] = cached_state(key, cache, suffix);
	cached[ncached++] = cached_state(key, cache, 0);
	combine(key, into, window->first, window->first + nfront - (suffix << cache->stride_bits),
			cached, ncached);
}

/* Copies the part of the cache that later windows change. Returns NULL if there is no cache. */
CombineCache *
combine_cache_remember(const KeyRef *key)
{
	CombineCache *cache = cache_of(key);
	CombineCache *copy;

	if (cache == NULL)
		return NULL;
	copy = palloc0(cached_state(key, cache, 1) - (char *) cache);
	memcpy(copy, cache, sizeof(CombineCache));
	combine(key, cached_state(key, copy, 0), 0, 0, &(char *){cached_state(key, cache, 0)}, 1);
	return copy;
}

/* Takes the panes that were combined since the copy was made out of the cache. Frees the copy. */
void
combine_cache_revert(const KeyRef *key, CombineCache *copy)
{
	const AggregateSet *aggregates = key->bucket->layout->aggregates;
	CombineCache *cache = cache_of(key);

	if (copy != NULL && cache != NULL && cache->split == copy->split &&
		cache->nsuffixes == copy->nsuffixes)
	{
		aggregates_clear(aggregates, &key->bucket->arena, cached_state(key, cache, 0));
		memcpy(cache, copy, cached_state(key, cache, 1) - (char *) cache);
	}
	else
	{
		combine_cache_drop(key);
		if (copy != NULL)
			aggregates_clear(aggregates, &key->bucket->arena, cached_state(key, copy, 0));
	}
	if (copy != NULL)
		pfree(copy);
}
