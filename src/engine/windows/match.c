/*
 * match.c
 *		The tuned path: finds the panes of a vector of rows that only add to an open pane.
 *
 * Its loop is compiled once for each key form and kind of pane, and works on local copies, which
 * no store can alias.
 */
#include "postgres.h"

#include "engine/windows/recent.h"
#include "engine/windows/sessions.h"

/* A bucket larger than this is unlikely to stay in the processor's cache. */
#define CACHED_BYTES ((Size) 512 * 1024)

/* The size of a table, by hash, of the keys that a vector has an unmatched row for. */
#define BEHIND_KEYS 4096

/* A loop that does nothing else keeps many cache misses in flight. */
void
prefetch_keys(const Bucket *bucket, const Key *keys, const uint32 *rows, int count)
{
	const ArenaRef *homes[FOLD_VECTOR_SIZE];

	for (int i = 0; i < count; i++)
	{
		homes[i] = &bucket->records[bucket_home(bucket, keys[rows[i]].hash)];
		__builtin_prefetch(homes[i]);
	}
	for (int i = 0; i < count; i++)
	{
		if (*homes[i] != 0)
			record_prefetch(arena_at(&bucket->arena, *homes[i]));
	}

	/* Without this the compiler finds that the function has no effect, and drops it. */
	pg_compiler_barrier();
}

/* The key's last session, made long enough, if the row falls in it and it has not fired. */
static pg_attribute_always_inline Pane *
open_session(Pane *last, Size state_size, EventTime time, int64 gap)
{
	EventTime *end = (EventTime *) (last->state + state_size);

	if (unlikely((time < last->start) | (time > *end) | (time >= END_TIMESTAMP - gap) |
				 (last->state[0] & (SESSION_FIRED | SESSION_STRAGGLES))))
		return NULL;
	*end = Max(*end, time + gap);
	return last;
}

/* Near a boundary, rows fall at random in the last pane and the one before: hence no branch. */
static pg_attribute_always_inline Pane *
open_slice(Pane *last, Size pane_size, int npanes, const Slice *slice, EventTime watermark)
{
	Size back = pane_size & -(Size) ((last->start > slice->start) & (npanes > 1));
	Pane *pane = (Pane *) ((char *) last - back);

	return likely(pane->start == slice->start && slice->first_end > watermark) ? pane : NULL;
}

static pg_attribute_always_inline int
match_panes(Engine *engine, Bucket *shared, const uint32 *rows, int count, uint32 *unmatched,
			KeyForm form, bool sessions)
{
	Bucket bucket = *shared;
	const Key *keys = engine->rows.keys;
	const Datum *times = engine->rows.times->values;
	const EventTime watermark = engine->rows.watermarks[rows[count - 1]];
	const Size pane_size = engine->layout.pane_size;
	const Size state_size = engine->layout.aggregates->state_size;
	const ptrdiff_t last_offset = engine->layout.key_fields_size - (ptrdiff_t) pane_size;
	PendingRows *pending = &engine->pending;
	uint32 *next_unmatched = unmatched;
	Size nmatched = pending->count;

	/* A session can take both matched and unmatched rows, so a key's later rows must wait too. */
	const bool keeps_order = sessions && engine->layout.aggregates->minds_order;
	bool is_behind[BEHIND_KEYS];

	if (keeps_order)
		memset(is_behind, false, sizeof(is_behind));
	for (const uint32 *next = rows; next < rows + count; next++)
	{
		uint32 row = *next;
		KeyRef key = key_find(&bucket, &keys[row], form);
		Pane *pane = NULL;

		if (likely(key.record != NULL) &&
			!(keeps_order && is_behind[keys[row].hash / (PG_UINT32_MAX / BEHIND_KEYS + 1)]))
		{
			EventTime time = DatumGetTimestamp(times[row]);
			int npanes = record_npanes(key.record);
			Pane *last = (Pane *) ((char *) record_fields(key.record, form) + npanes * pane_size +
								   last_offset);

			pane = sessions ? open_session(last, state_size, time, row_gap(&engine->rows, row))
							: open_slice(last, pane_size, npanes, slice_of(&engine->slices, time),
										 watermark);
		}
		if (unlikely(pane == NULL))
		{
			if (keeps_order)
				is_behind[keys[row].hash / (PG_UINT32_MAX / BEHIND_KEYS + 1)] = true;
			*next_unmatched++ = row;
			continue;
		}
		if ((pane->state[0] & MARKS_OF_ROW) != MARKS_OF_ROW)
		{
			pane->state[0] |= MARKS_OF_ROW;
			key.bucket = shared;
			key_mark(&key, MARKS_OF_ROW);
		}
		pending->states[nmatched] = pane->state;
		pending->rows[nmatched++] = row;
	}
	pending->count = (int) nmatched;
	return (int) (next_unmatched - unmatched);
}

static pg_attribute_always_inline int
match_by_kind(Engine *engine, Bucket *bucket, const uint32 *rows, int count, uint32 *unmatched,
			  KeyForm form)
{
	if (engine->query->window.kind == WINDOW_SESSION)
		return match_panes(engine, bucket, rows, count, unmatched, form, true);
	return match_panes(engine, bucket, rows, count, unmatched, form, false);
}

static int
match_by_form(Engine *engine, Bucket *bucket, const uint32 *rows, int count, uint32 *unmatched)
{
	if (engine->layout.keys.form == KEY_NARROW)
		return match_by_kind(engine, bucket, rows, count, unmatched, KEY_NARROW);
	if (engine->layout.keys.form == KEY_WIDE)
		return match_by_kind(engine, bucket, rows, count, unmatched, KEY_WIDE);
	return match_by_kind(engine, bucket, rows, count, unmatched, KEY_ENCODED);
}

/* Makes the matched rows the pending ones. Returns how many others there are. */
int
match_open_panes(Engine *engine, Bucket *bucket, const uint32 *rows, int count, uint32 *unmatched)
{
	uint32 others[FOLD_VECTOR_SIZE];
	int nothers;
	int nunmatched;

	if (!recent_suits(engine, bucket, count))
	{
		if (bucket->arena.used > CACHED_BYTES)
			prefetch_keys(bucket, engine->rows.keys, rows, count);
		return match_by_form(engine, bucket, rows, count, unmatched);
	}
	nothers = recent_match(engine, bucket, rows, count, others);
	if (nothers == 0)
		return 0;
	nunmatched = match_by_form(engine, bucket, others, nothers, unmatched);
	recent_remember(engine, count - nothers);
	return nunmatched;
}
