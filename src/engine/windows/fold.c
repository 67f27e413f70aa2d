/*
 * fold.c
 *		Brings rows to their panes, firing what is due before each.
 *
 * Rows are folded a vector at a time, through pointers into their keys' records. So the pending
 * rows are folded before a record that one of them may point into is moved or read.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "engine/windows/model.h"
#include "engine/windows/recent.h"
#include "util/heartbeat.h"

#define GATHER_BITS 12

void
fold_pending(Engine *engine, Bucket *bucket)
{
	PendingRows *pending = &engine->pending;

	if (pending->count == 0)
		return;
	CHECK_FOR_INTERRUPTS();
	heartbeat();
	aggregates_add(engine->layout.aggregates, &bucket->arena, pending->states, pending->rows,
				   pending->count);

	/* A careful batch has tried each row already. */
	if (engine->layout.aggregates->screens != NIL && !engine->careful)
		aggregates_screen(engine->layout.aggregates, &bucket->arena, pending->states, pending->rows,
						  pending->count);
	pending->count = 0;
	pending->round++;
}

static inline void
add_pending(Engine *engine, Bucket *bucket, Pane *pane, uint32 row, uint32 hash)
{
	PendingRows *pending = &engine->pending;
	int count = pending->count++;

	pending->states[count] = pane->state;
	pending->rows[count] = row;
	pending->touched[hash / (PG_UINT32_MAX / TOUCHED_KEYS + 1)] = pending->round;
	if (unlikely(count == FOLD_VECTOR_SIZE - 1))
		fold_pending(engine, bucket);
}

/* Fires and closes the bucket's windows. Those that end before its due time have fired already. */
void
advance_bucket(Engine *engine, Bucket *bucket, EventTime watermark)
{
	fold_pending(engine, bucket);
	if (watermark < bucket->entry.due)
		return;
	engine_set_step(engine, bucket->entry.due - 1, watermark);
	bucket_visit_due(bucket, watermark, engine->model->advance, engine);
}

/* Quarantines a row that makes an aggregate raise, before any aggregate has counted it. */
static bool
row_is_harmless(Engine *engine, const KeyRef *key, uint32 row, const Placement *placement)
{
	char *error = trial_of_rows(engine, key, &row, 1, placement);

	if (error != NULL)
		row_quarantine(&engine->rows, row, REASON_ERROR, error);
	return error == NULL;
}

/* Takes one row to its pane through the window model. match.c is faster for the usual rows. */
static void
place_row(Engine *engine, KeyRef key, uint32 row)
{
	const Key *values = &engine->rows.keys[row];
	const WindowModel *model = engine->model;
	Placement placement;

	if ((engine->debts != NULL && !change_admit(engine, &key, row)) ||
		!model->locate(engine, &key, row, &placement) ||
		(tries_each_row(engine) && !row_is_harmless(engine, &key, row, &placement)))
		return;
	if (key.record == NULL)
		key_add(&key, values);
	else if (placement.count != 1 && may_have_pending_rows(engine, values))
		fold_pending(engine, key.bucket);
	if (engine->recent != NULL)
		recent_forget(engine->recent, values);
	model->place(engine, &key, row, &placement);
	pane_mark(&key, placement.first, MARKS_OF_ROW);
	add_pending(engine, key.bucket, key_pane(&key, placement.first), row, values->hash);
	if (counts_rows(engine))
		++*pane_rows(&key, placement.first);
	if ((counts_rows(engine) && !engine->is_private) || window_is_numbered(&engine->query->window))
		model->after_row(engine, &key, row, placement.first);
}

static void
place_rows(Engine *engine, Bucket *bucket, const uint32 *rows, int count)
{
	for (int i = 0; i < count; i++)
	{
		uint32 row = rows[i];

		if (engine->rows.watermarks[row] >= bucket->entry.due)
			advance_bucket(engine, bucket, engine->rows.watermarks[row]);
		place_row(engine, key_find(bucket, &engine->rows.keys[row], engine->layout.keys.form), row);
	}
	fold_pending(engine, bucket);
}

/* In a view that corrects. After the end of the stream, its late rows come this far too. */
static bool
only_adds_to_state(const Engine *engine)
{
	return !engine->rows.batch.has_changes && engine->settled != TIME_MAX &&
		   engine->debts->owed->hull.until <= freed_by(engine, engine->settled);
}

static bool
can_match(const Engine *engine)
{
	if (engine->debts != NULL && !only_adds_to_state(engine))
		return false;
	return engine->view->fast_paths && !counts_rows(engine) && !tries_each_row(engine) &&
		   engine->model->match != NULL && !window_has_periods(&engine->query->window);
}

/* Orders rows by the leading bits of their keys' hashes, and otherwise leaves them as they came. */
static void
gather_keys(const Key *keys, uint32 *rows, int count)
{
	int *places = palloc0(sizeof(int) * ((1 << GATHER_BITS) + 1));
	uint32 *arrived = memcpy(palloc(sizeof(uint32) * count), rows, sizeof(uint32) * count);

	for (int i = 0; i < count; i++)
		places[(keys[arrived[i]].hash >> (32 - GATHER_BITS)) + 1]++;
	for (int i = 1; i < 1 << GATHER_BITS; i++)
		places[i] += places[i - 1];
	for (int i = 0; i < count; i++)
		rows[places[keys[arrived[i]].hash >> (32 - GATHER_BITS)]++] = arrived[i];
	pfree(arrived);
	pfree(places);
}

/* Rows that meet the same watermark may pass those of other keys. Returns the rows in a copy. */
static const uint32 *
gather_keys_by_watermark(const Rows *input, const uint32 *rows, int count)
{
	uint32 *gathered = memcpy(palloc(sizeof(uint32) * count), rows, sizeof(uint32) * count);

	for (int first = 0, end = 0; first < count; first = end)
	{
		while (end < count && input->watermarks[rows[end]] == input->watermarks[rows[first]])
			end++;
		if (end - first > FOLD_VECTOR_SIZE)
			gather_keys(input->keys, gathered + first, end - first);
	}
	return gathered;
}

/*
 * The rows are in order of arrival, and all belong to the bucket. A vector ends before the
 * next firing, so its rows that only add to an open pane may be folded ahead of the others.
 */
void
fold_rows(Engine *engine, Bucket *bucket, const uint32 *rows, int count)
{
	const EventTime *watermarks = engine->rows.watermarks;

	if (!can_match(engine))
	{
		place_rows(engine, bucket, rows, count);
		return;
	}
	if (engine->model->gathers_keys && count > FOLD_VECTOR_SIZE)
		rows = gather_keys_by_watermark(&engine->rows, rows, count);
	while (count > 0)
	{
		uint32 unmatched[FOLD_VECTOR_SIZE];
		int size = Min(count, FOLD_VECTOR_SIZE);
		int nunmatched;

		advance_bucket(engine, bucket, watermarks[rows[0]]);
		if (watermarks[rows[size - 1]] >= bucket->entry.due)
		{
			for (size = 1; watermarks[rows[size]] < bucket->entry.due;)
				size++;
		}
		nunmatched = engine->model->match(engine, bucket, rows, size, unmatched);
		fold_pending(engine, bucket);
		place_rows(engine, bucket, unmatched, nunmatched);
		rows += size;
		count -= size;
	}
}
