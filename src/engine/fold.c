/*
 * fold.c
 *		Brings rows to their panes, firing what is due before each.
 *
 * Rows are folded a vector at a time, through pointers into their keys' records. So the pending
 * rows are folded before a record that one of them may point into is moved or read.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "engine/model.h"

/* A partition larger than this is unlikely to stay in the processor's cache. */
#define CACHED_BYTES ((Size) 512 * 1024)
#define PREFETCH_DISTANCE 12

typedef struct Trial
{
	Engine *engine;
	const KeyRef *key;
	const Placement *placement;
	uint32 row;
	char *state;
} Trial;

void
fold_pending(Engine *engine, Partition *partition)
{
	PendingRows *pending = &engine->pending;

	if (pending->count == 0)
		return;
	CHECK_FOR_INTERRUPTS();
	aggregates_add(engine->layout.aggregates, &partition->arena, pending->states, pending->rows,
				   pending->count);
	pending->count = 0;
	pending->round++;
}

static inline void
add_pending(Engine *engine, Partition *partition, Pane *pane, uint32 row, uint32 hash)
{
	PendingRows *pending = &engine->pending;
	int count = pending->count++;

	pending->states[count] = pane->state;
	pending->rows[count] = row;
	pending->touched[hash / (PG_UINT32_MAX / TOUCHED_KEYS + 1)] = pending->round;
	if (unlikely(count == FOLD_VECTOR_SIZE - 1))
		fold_pending(engine, partition);
}

/* No window that ends before the partition is due can be waiting to fire. */
void
advance_partition(Engine *engine, Partition *partition, EventTime watermark)
{
	fold_pending(engine, partition);
	if (watermark < partition->entry.due)
		return;
	engine_set_step(engine, partition->entry.due - 1, watermark);
	partition_visit_due(partition, watermark, engine->model->advance, engine);
}

/* Folds the row into a copy of what it would join. */
static void
try_row(void *arg)
{
	Trial *trial = arg;
	AggregateSet *aggregates = trial->engine->layout.aggregates;
	Arena *arena = &trial->key->partition->arena;

	for (int i = 0; i < trial->placement->count; i++)
		aggregates_combine(aggregates, arena, trial->state,
						   key_pane(trial->key, trial->placement->first + i)->state);
	aggregates_add(aggregates, arena, &trial->state, &trial->row, 1);
	aggregates_settle(aggregates, arena, trial->state);
}

static bool
row_is_harmless(Engine *engine, const KeyRef *key, uint32 row, const Placement *placement)
{
	AggregateSet *aggregates = engine->layout.aggregates;
	Trial trial = {engine, key, placement, row, palloc0(aggregates->state_size)};
	char *error;

	fold_pending(engine, key->partition);
	error = run_guarded(try_row, &trial);
	aggregates_clear(aggregates, &key->partition->arena, trial.state);
	pfree(trial.state);
	if (error != NULL)
		row_quarantine(&engine->rows, row, REASON_ERROR, error);
	return error == NULL;
}

/* The general way, for any row. */
static pg_noinline void
place_row(Engine *engine, KeyRef key, uint32 row)
{
	const Key *values = &engine->rows.keys[row];
	const WindowModel *model = engine->model;
	Placement placement;

	if (!model->locate(engine, &key, row, &placement) ||
		(engine->careful && engine->layout.aggregates->may_raise &&
		 !row_is_harmless(engine, &key, row, &placement)))
		return;
	if (key.record == NULL)
		key_add(&key, values);
	else if (placement.count != 1 &&
			 engine->pending.touched[values->hash / (PG_UINT32_MAX / TOUCHED_KEYS + 1)] ==
				 engine->pending.round)
		fold_pending(engine, key.partition);
	model->place(engine, &key, row, &placement);
	pane_mark(&key, placement.first, MARKS_OF_ROW);
	add_pending(engine, key.partition, key_pane(&key, placement.first), row, values->hash);
	if (counts_rows(engine))
		++*pane_rows(&key, placement.first);
	if (counts_rows(engine) || window_is_numbered(&engine->query->window))
		model->after_row(engine, &key, row, placement.first);
}

/* The pane of a row that is on time, if it is one of the key's last few. */
static pg_attribute_always_inline Pane *
open_slice(Engine *engine, char *last, int npanes, uint32 row, EventTime watermark)
{
	const Slice *slice = slice_of(&engine->slices, row_time(&engine->rows, row));
	char *pane = last;

	if (unlikely(slice->first_end <= watermark))
		return NULL;
	for (int left = Min(npanes, SHALLOW_PANES); left > 0; left--, pane -= engine->layout.pane_size)
	{
		if (likely(((Pane *) pane)->start == slice->start))
			return (Pane *) pane;
	}
	return NULL;
}

/* The key's last session, made long enough, if the row falls in it and it has not fired. */
static pg_attribute_always_inline Pane *
open_session(Engine *engine, Pane *last, uint32 row)
{
	EventTime time = row_time(&engine->rows, row);
	EventTime *end = (EventTime *) (last->state + engine->layout.aggregates->state_size);
	EventTime row_end = time + row_gap(&engine->rows, row);

	if (time < last->start || time > *end || (last->state[0] & SESSION_FIRED) ||
		row_end >= END_TIMESTAMP)
		return NULL;
	*end = Max(*end, row_end);
	return last;
}

static pg_attribute_always_inline void
prefetch_ahead(const Partition *partition, const Key *keys, const uint32 *rows)
{
	ArenaRef slot = partition->slots[partition_home(partition, keys[rows[PREFETCH_DISTANCE]].hash)];

	__builtin_prefetch(
		&partition->slots[partition_home(partition, keys[rows[2 * PREFETCH_DISTANCE]].hash)]);
	if (slot != 0)
	{
		const char *record = arena_at(&partition->arena, slot);

		__builtin_prefetch(record);
		__builtin_prefetch(record + PG_CACHE_LINE_SIZE / 2);
	}
}

/* Compiled once for each key form and kind of pane. */
static pg_attribute_always_inline void
fold_tuned(Engine *engine, Partition *partition, const uint32 *rows, int count, KeyForm form,
		   bool sessions)
{
	const Key *keys = engine->rows.keys;
	const EventTime *watermarks = engine->rows.watermarks;
	Size pane_size = engine->layout.pane_size;
	Size fields_size = engine->layout.key_fields_size;
	int prefetch_until = partition->arena.used > CACHED_BYTES ? count - 2 * PREFETCH_DISTANCE : 0;

	for (int i = 0; i < count; i++)
	{
		uint32 row = rows[i];
		Pane *pane = NULL;
		KeyRef key;

		if (unlikely(watermarks[row] >= partition->entry.due))
			advance_partition(engine, partition, watermarks[row]);
		if (i < prefetch_until)
			prefetch_ahead(partition, keys, &rows[i]);
		key = key_find(partition, &keys[row], form);
		if (likely(key.record != NULL))
		{
			int npanes = record_npanes(key.record);
			char *last =
				(char *) record_fields(key.record, form) + fields_size + (npanes - 1) * pane_size;

			pane = sessions ? open_session(engine, (Pane *) last, row)
							: open_slice(engine, last, npanes, row, watermarks[row]);
		}
		if (unlikely(pane == NULL))
		{
			place_row(engine, key, row);
			continue;
		}
		if (unlikely((pane->state[0] & MARKS_OF_ROW) != MARKS_OF_ROW))
		{
			pane->state[0] |= MARKS_OF_ROW;
			key_mark(&key, MARKS_OF_ROW);
		}
		add_pending(engine, partition, pane, row, keys[row].hash);
	}
}

static pg_attribute_always_inline void
fold_tuned_by_form(Engine *engine, Partition *partition, const uint32 *rows, int count,
				   bool sessions)
{
	if (engine->layout.keys.form == KEY_NARROW)
		fold_tuned(engine, partition, rows, count, KEY_NARROW, sessions);
	else if (engine->layout.keys.form == KEY_WIDE)
		fold_tuned(engine, partition, rows, count, KEY_WIDE, sessions);
	else
		fold_tuned(engine, partition, rows, count, KEY_ENCODED, sessions);
}

/* The rows are in order of arrival, and all belong to the partition. */
void
fold_rows(Engine *engine, Partition *partition, const uint32 *rows, int count)
{
	const WindowSpec *window = &engine->query->window;
	bool tuned = engine->view->fast_paths && !counts_rows(engine) &&
				 !(engine->careful && engine->layout.aggregates->may_raise);

	if (tuned && window_is_aligned(window))
		fold_tuned_by_form(engine, partition, rows, count, false);
	else if (tuned && window->kind == WINDOW_SESSION && !window_splits(window))
		fold_tuned_by_form(engine, partition, rows, count, true);
	else
	{
		for (int i = 0; i < count; i++)
		{
			uint32 row = rows[i];

			if (engine->rows.watermarks[row] >= partition->entry.due)
				advance_partition(engine, partition, engine->rows.watermarks[row]);
			place_row(engine,
					  key_find(partition, &engine->rows.keys[row], engine->layout.keys.form), row);
		}
	}
	fold_pending(engine, partition);
}
