/*
 * recent.c
 *		Where the last rows of a few keys went, so that one load finds the pane for the next.
 *
 * It covers two neighbouring slices, because near their boundary rows fall at random in both. Each
 * slice has a table of panes by the key's hash. Keys that differ only in their null bits hash far
 * apart, so an entry need not hold those.
 */
#include "postgres.h"

#include "engine/windows/recent.h"

#define RECENT_KEYS 4096

/* Views that never have a vector of so many rows are spared the memory. */
#define MIN_ROWS (FOLD_VECTOR_SIZE / 2)

typedef struct RecentPane
{
	uint64 image;
	char *state; /* NULL if unused */
} RecentPane;

typedef struct SlicePair
{
	EventTime start;
	EventTime boundary;
	uint64 length; /* of both */
} SlicePair;

struct RecentPanes
{
	SlicePair slices;
	uint64 visit; /* no bucket that has entries has had a later one */
	int nfilled;
	uint16 filled[2 * RECENT_KEYS]; /* the entries to clear */
	RecentPane panes[2 * RECENT_KEYS];
};

static inline bool
pair_has(SlicePair slices, EventTime time)
{
	return (uint64) time - (uint64) slices.start < slices.length;
}

static inline uint32
entry_of(const Key *key, bool is_later)
{
	return key->hash / (PG_UINT32_MAX / RECENT_KEYS + 1) + (is_later ? RECENT_KEYS : 0);
}

static void
forget_all(RecentPanes *recent)
{
	while (recent->nfilled > 0)
		recent->panes[recent->filled[--recent->nfilled]].state = NULL;
}

void
recent_forget(RecentPanes *recent, const Key *key)
{
	recent->panes[entry_of(key, false)].state = recent->panes[entry_of(key, true)].state = NULL;
}

bool
recent_suits(const Engine *engine, const Bucket *bucket, int nrows)
{
	return nrows >= MIN_ROWS && bucket->entry.nkeys <= RECENT_KEYS / 2 &&
		   engine->layout.keys.form != KEY_ENCODED && window_is_aligned(&engine->query->window);
}

/* Covers the time's slice, and the one before it if there is one. */
static void
aim_at(Engine *engine, EventTime time)
{
	Slice later = *slice_of(&engine->slices, time);
	EventTime start = later.start > engine->query->window.min_time
						  ? slice_of(&engine->slices, later.start - 1)->start
						  : later.start;

	engine->recent->slices = (SlicePair){start, later.start, (uint64) later.end - (uint64) start};
	forget_all(engine->recent);
}

static RecentPanes *
prepare(Engine *engine, const Bucket *bucket, EventTime last_time)
{
	if (engine->recent == NULL)
		engine->recent = MemoryContextAllocZero(engine->context, sizeof(RecentPanes));
	if (bucket->visit > engine->recent->visit)
	{
		engine->recent->visit = bucket->visit;
		forget_all(engine->recent);
	}
	if (!pair_has(engine->recent->slices, last_time))
		aim_at(engine, last_time);
	return engine->recent;
}

int
recent_match(Engine *engine, const Bucket *bucket, const uint32 *rows, int count, uint32 *others)
{
	const RecentPanes *recent = prepare(engine, bucket, row_time(&engine->rows, rows[count - 1]));
	const SlicePair slices = recent->slices;
	const Key *keys = engine->rows.keys;
	const Datum *times = engine->rows.times->values;
	PendingRows *pending = &engine->pending;
	Size nmatched = 0;

	for (Size i = 0; i < (Size) count; i++)
	{
		uint32 row = rows[i];
		EventTime time = DatumGetTimestamp(times[row]);
		const RecentPane *pane = &recent->panes[entry_of(&keys[row], time >= slices.boundary)];

		if (likely(pane->image == keys[row].image && pane->state != NULL && pair_has(slices, time)))
		{
			pending->states[nmatched] = pane->state;
			pending->rows[nmatched++] = row;
		}
		else
			others[i - nmatched] = row;
	}
	pending->count = (int) nmatched;
	return count - (int) nmatched;
}

void
recent_remember(Engine *engine, int first)
{
	RecentPanes *recent = engine->recent;

	for (int i = first; i < engine->pending.count; i++)
	{
		uint32 row = engine->pending.rows[i];
		EventTime time = row_time(&engine->rows, row);
		uint32 entry = entry_of(&engine->rows.keys[row], time >= recent->slices.boundary);

		if (!pair_has(recent->slices, time))
			continue;
		if (recent->nfilled == lengthof(recent->filled))
			forget_all(recent);
		if (recent->panes[entry].state == NULL)
			recent->filled[recent->nfilled++] = (uint16) entry;
		recent->panes[entry] =
			(RecentPane){engine->rows.keys[row].image, engine->pending.states[i]};
	}
}
