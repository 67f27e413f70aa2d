/*
 * combine.c
 *		Combines a window's panes at a cost that does not grow with their number.
 *
 * A key's cache splits its last window in two. The panes after the split are kept combined in one
 * state, which later windows add to. For those before it there is a state for the last STRIDE, one
 * for the last 2 * STRIDE, and so on, of which a later window takes what it still covers. Once a
 * window starts after the split, the cache is built anew. Nothing is ever subtracted.
 */
#include "postgres.h"

#include "engine/output/emit.h"

#define STRIDE 4
#define MAX_UNCACHED_PANES 8
#define TOLERATED_CACHE_BYTES ((Size) 256 * 1024 * 1024)
#define CACHE_FIELD_SIZE ((int) MAXALIGN(sizeof(ArenaRef)))

typedef struct CombineCache
{
	int64 split;
	int64 back_end; /* the panes from the split up to here are in the first state */
	int32 nback;
	int32 nsuffixes;
	char states[FLEXIBLE_ARRAY_MEMBER];
} CombineCache;

static ArenaRef *
cache_field(const KeyRef *key)
{
	return (ArenaRef *) ((char *) key_pane(key, 0) - CACHE_FIELD_SIZE);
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

static void
combine(const KeyRef *key, char *into, char *from)
{
	aggregates_combine(key->bucket->layout->aggregates, &key->bucket->arena, into, from);
}

static void
combine_range(const KeyRef *key, char *into, int first, int end)
{
	for (int i = first; i < end; i++)
		combine(key, into, key_pane(key, i)->state);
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

/* If a state grows with its rows, the cache grows with their square, and could exhaust memory. */
static void
check_cache_size(const Arena *arena, Size used_before)
{
	if (arena->used > 2 * used_before + TOLERATED_CACHE_BYTES)
		ereport(ERROR, errcode(ERRCODE_OUT_OF_MEMORY),
				errmsg("the combined states of one key's windows are too large"),
				errdetail("An aggregate has a COMBINEFUNC, but its state grows with its rows."),
				errhint("Use an aggregate without COMBINEFUNC, or windows with fewer rows."));
}

/* Windows that keep their start need no states before the split. */
static CombineCache *
build_cache(KeyRef *key, const Emission *window, bool slides)
{
	int nsuffixes = slides ? window->count / STRIDE : 0;
	int end = window->first + window->count;
	Size used_before;
	CombineCache *cache;

	combine_cache_drop(key);
	used_before = key->bucket->arena.used;
	*cache_field(key) =
		arena_alloc0(&key->bucket->arena,
					 sizeof(CombineCache) +
						 (Size) (nsuffixes + 1) * key->bucket->layout->aggregates->state_size);
	cache = arena_at(&key->bucket->arena, *cache_field(key));
	cache->split = cache->back_end = slides ? window->until : window->from;
	cache->nsuffixes = nsuffixes;
	for (int i = 1; i <= nsuffixes; i++, end -= STRIDE)
	{
		combine_range(key, cached_state(key, cache, i), end - STRIDE, end);
		if (i > 1)
			combine(key, cached_state(key, cache, i), cached_state(key, cache, i - 1));
		check_cache_size(&key->bucket->arena, used_before);
	}
	return cache;
}

/* Adds the window's new panes. Returns how many of its panes lie before the split. */
static int
extend_cache(KeyRef *key, CombineCache *cache, const Emission *window)
{
	int end = window->first + window->count;
	int first = end;

	while (first > window->first && key_pane(key, first - 1)->start >= cache->back_end)
		first--;
	combine_range(key, cached_state(key, cache, 0), first, end);
	cache->nback += end - first;
	cache->back_end = window->until;
	return window->count - cache->nback;
}

void
combine_panes(KeyRef *key, const Emission *window, bool slides, char *into)
{
	CombineCache *cache = cache_of(key);
	int nfront = -1;

	if (window->count <= MAX_UNCACHED_PANES || !key->bucket->layout->has_combine_cache)
	{
		combine_range(key, into, window->first, window->first + window->count);
		return;
	}
	if (cache != NULL && window->from <= cache->split && window->until >= cache->back_end)
		nfront = extend_cache(key, cache, window);
	if (nfront < 0 || nfront / STRIDE > cache->nsuffixes)
	{
		cache = build_cache(key, window, slides);
		nfront = extend_cache(key, cache, window);
	}
	combine_range(key, into, window->first, window->first + nfront % STRIDE);
	if (nfront >= STRIDE)
		combine(key, into, cached_state(key, cache, nfront / STRIDE));
	combine(key, into, cached_state(key, cache, 0));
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
	combine(key, cached_state(key, copy, 0), cached_state(key, cache, 0));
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
