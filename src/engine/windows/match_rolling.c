/*
 * match_rolling.c
 *		The tuned path of rolling windows, in which nearly every row needs a new pane.
 *
 * A new pane can move its key's record, so all the panes of a vector are made before any is pointed
 * to.
 */
#include "postgres.h"

#include "engine/windows/slices.h"
#include "state/long_records.h"

/* How much of the end of a key's record a row that is a little out of order may search or move. */
#define PREFETCHED_BYTES 512

typedef struct Match
{
	uint32 position; /* of the key, which stays there since none is added */
	uint32 row;
	EventTime time;
	int index; /* of the pane, unless others have been put before it since */
} Match;

/* Each pane is marked while it is among the last, which spares the checkpoint a search. */
static void
make_panes(Bucket *bucket, Match *matches, int count)
{
	for (Match *match = matches; match < matches + count; match++)
	{
		KeyRef key = key_at(bucket, match->position);
		Placement placement =
			slice_placement(&key, match->time, panes_before_recent(&key, match->time));

		match->index = placement.first;
		if (placement.count == 0)
			(void) pane_insert_in_long_record(&key, placement.first, match->time);
		pane_mark(&key, placement.first, MARKS_OF_ROW);
	}
}

static inline void
prefetch_last_panes(const KeyRef *key)
{
	const char *end = (char *) record_pane(key, record_npanes(key->record) + 1);
	const char *first = end - Min(end - (char *) key->record, PREFETCHED_BYTES);

	for (const char *line = first; line < end; line += 64)
		__builtin_prefetch(line);
}

int
match_rolling_panes(Engine *engine, Bucket *bucket, const uint32 *rows, int count,
					uint32 *unmatched)
{
	const Rows *input = &engine->rows;
	EventTime watermark = input->watermarks[rows[count - 1]];
	PendingRows *pending = &engine->pending;
	Match matches[FOLD_VECTOR_SIZE];
	int nmatches = 0;

	prefetch_keys(bucket, input->keys, rows, count);
	for (int i = 0; i < count; i++)
	{
		KeyRef key = key_find(bucket, &input->keys[rows[i]], engine->layout.keys.form);

		if (key.record == NULL || row_time(input, rows[i]) < watermark)
			unmatched[i - nmatches] = rows[i];
		else
		{
			if (nmatches == 0 || matches[nmatches - 1].position != key.position)
				prefetch_last_panes(&key);
			matches[nmatches++] = (Match){key.position, rows[i], row_time(input, rows[i])};
		}
	}
	make_panes(bucket, matches, nmatches);
	for (const Match *match = matches; match < matches + nmatches; match++)
	{
		KeyRef key = key_at(bucket, match->position);
		Placement placement = {.first = match->index, .count = 1, .start = match->time};

		if (key_pane(&key, placement.first)->start != match->time)
			placement.first = panes_before_recent(&key, match->time);
		engine->model->place(engine, &key, match->row, &placement);
		pending->states[pending->count] = key_pane(&key, placement.first)->state;
		pending->rows[pending->count++] = match->row;
	}
	return count - nmatches;
}
