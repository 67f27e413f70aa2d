/*
 * trial.c
 *		In a careful batch: finds the rows that make an aggregate raise, before they are counted.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "engine/windows/model.h"
#include "util/heartbeat.h"

typedef struct Trial
{
	Engine *engine;
	const KeyRef *key;
	const Placement *placement;
	const uint32 *rows;
	int count;
	char *state;
} Trial;

/* Folds the rows into a copy of the panes that they would join. */
static void
try_rows(void *arg)
{
	Trial *trial = arg;
	AggregateSet *aggregates = trial->engine->layout.aggregates;
	Arena *arena = &trial->key->bucket->arena;

	for (int i = 0; i < trial->placement->count; i++)
	{
		char *pane = key_pane(trial->key, trial->placement->first + i)->state;

		aggregates_combine(aggregates, arena, trial->state, &pane, 1);
	}
	for (int i = 0; i < trial->count; i++)
		aggregates_add(aggregates, arena, &trial->state, &trial->rows[i], 1);
	aggregates_settle(aggregates, arena, trial->state);
}

/* The panes, up to the row's own, that are in the first window that the row is in. */
static WindowStates
earlier_states(Engine *engine, const KeyRef *key, uint32 row, const Placement *placement)
{
	WindowSpec *spec = &engine->query->window;
	int first = placement->first;

	if (window_is_sliced(spec))
		first =
			panes_before(key, window_first_ending_after(spec, row_time(&engine->rows, row)).start);
	else if (window_is_numbered(spec))
		first = 0;
	return panes_as_states(key, first, placement->first + placement->count - first);
}

/* The rows go to one pane. Returns the error that they would raise there, or NULL. */
char *
trial_of_rows(Engine *engine, const KeyRef *key, const uint32 *rows, int count,
			  const Placement *placement)
{
	AggregateSet *aggregates = engine->layout.aggregates;
	Arena *arena = &key->bucket->arena;
	char *error = NULL;

	fold_pending(engine, key->bucket);
	if (aggregates->may_raise)
	{
		Trial trial = {engine, key, placement, rows, count, palloc0(aggregates->state_size)};

		error = run_guarded(try_rows, &trial);
		aggregates_clear(aggregates, arena, trial.state);
		pfree(trial.state);
	}
	for (int i = 0; error == NULL && aggregates->screens != NIL && i < count; i++)
	{
		WindowStates earlier = earlier_states(engine, key, rows[i], placement);

		error = aggregates_blame_row(
			aggregates, arena, placement->count > 0 ? key_pane(key, placement->first)->state : NULL,
			&earlier, rows[i]);
	}
	return error;
}

/* Brings together the siblings that have one key, in order of time. */
static int
compare_outputs(const void *a, const void *b, void *arg)
{
	const Rows *rows = arg;
	uint32 left = *(const uint32 *) a;
	uint32 right = *(const uint32 *) b;

	if (rows_are_siblings(rows, (int) left, (int) right))
	{
		if (rows->keys[left].hash != rows->keys[right].hash)
			return rows->keys[left].hash < rows->keys[right].hash ? -1 : 1;
		if (row_time(rows, left) != row_time(rows, right))
			return row_time(rows, left) < row_time(rows, right) ? -1 : 1;
	}
	return (left > right) - (left < right);
}

static bool
share_pane(Engine *engine, uint32 earlier, uint32 later)
{
	const Rows *rows = &engine->rows;
	const WindowSpec *window = &engine->query->window;

	if (!rows_are_siblings(rows, (int) earlier, (int) later) ||
		!keys_equal(&engine->layout.keys, &rows->keys[earlier], &rows->keys[later]))
		return false;
	if (window_is_sliced(window))
		return row_time(rows, later) < slice_of(&engine->slices, row_time(rows, earlier))->end;
	return window_is_numbered(window) ||
		   row_time(rows, later) <= time_add(row_time(rows, earlier), row_gap(rows, earlier));
}

/* Finding the pane may call the row late, which is for the fold to say. */
static void
try_pane(Engine *engine, Bucket *bucket, const uint32 *outputs, int count)
{
	Rows *rows = &engine->rows;
	uint32 row = outputs[0];
	KeyRef key = key_find(bucket, &rows->keys[row], engine->layout.keys.form);
	Placement placement;
	bool has_pane;
	char *error;

	if (rows->fates[row] != FATE_COUNTED || row_is_removal(rows, row))
		return;
	has_pane = engine->model->locate(engine, &key, row, &placement);
	rows->fates[row] = FATE_COUNTED;
	if (has_pane && (error = trial_of_rows(engine, &key, outputs, count, &placement)) != NULL)
		rows_blame(rows, (int) row, error);
}

static void
try_in_bucket(Engine *engine, Bucket *bucket, const uint32 *rows, int count)
{
	uint32 *outputs = memcpy(palloc(sizeof(uint32) * count), rows, sizeof(uint32) * count);

	qsort_arg(outputs, count, sizeof(uint32), compare_outputs, &engine->rows);
	for (int first = 0, end = 0; first < count; first = end)
	{
		CHECK_FOR_INTERRUPTS();
		heartbeat();
		while (++end < count && share_pane(engine, outputs[end - 1], outputs[end]))
			;
		try_pane(engine, bucket, outputs + first, end - first);
	}
	pfree(outputs);
}

/* Leaves out all outputs of the stream rows that raise. Returns how many others there are. */
static int
keep_harmless(Engine *engine, uint32 *outputs, int count)
{
	int nkept = 0;

	engine_visit_rows(engine, outputs, count, try_in_bucket);
	for (int i = 0; i < count; i++)
	{
		if (engine->rows.fates[outputs[i]] == FATE_COUNTED)
			outputs[nkept++] = outputs[i];
	}
	return nkept;
}

void
trial_of_selected(void *arg)
{
	Engine *engine = arg;
	Rows *rows = &engine->rows;

	if (tries_each_row(engine))
		rows->nselected = keep_harmless(engine, rows->selected, rows->nselected);
}

/*
 * If one output of a stream row raises, none may count. So each row's outputs are tried and then
 * folded, one row after another. Once the state has spilled that would load buckets for each row,
 * so the rest are tried at once, against the state as it is, and left for the usual fold.
 */
void
trial_fold_siblings(Engine *engine)
{
	Rows *rows = &engine->rows;
	int first = 0;

	if (!tries_each_row(engine))
		return;
	while (first < rows->nselected && !store_has_spilled(&engine->store))
	{
		uint32 *outputs = rows->selected + first;
		int count = 1;

		while (first + count < rows->nselected &&
			   rows_are_siblings(rows, (int) outputs[0], (int) outputs[count]))
			count++;
		first += count;
		engine_visit_rows(engine, outputs, keep_harmless(engine, outputs, count), fold_rows);
	}
	rows->nselected -= first;
	memmove(rows->selected, rows->selected + first, sizeof(uint32) * rows->nselected);
	trial_of_selected(engine);
}
