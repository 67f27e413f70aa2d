/*
 * numbered.c
 *		Count and global windows, which follow the order of arrival.
 *
 * A key has a position, and its windows and panes are ranges of positions. In a count window
 * every row moves the position on. In a global window only the row that closes it does.
 */
#include "postgres.h"

#include "engine/windows/model.h"

typedef struct NumberedKey
{
	int64 position;
	int64 earlier_windows; /* written before the key last expired */
	EventTime active_at;
} NumberedKey;

typedef struct NumberedPane
{
	EventTime earliest;
	EventTime latest;
} NumberedPane;

/* How many positions one pane covers: no window starts or ends inside a pane. */
static int64
pane_length(const WindowSpec *spec)
{
	int64 a = spec->count_size;
	int64 b = spec->count_every;

	while (b != 0)
	{
		int64 remainder = a % b;

		a = b;
		b = remainder;
	}
	return a;
}

static void
numbered_lay_out(const Engine *engine, StateLayout *layout)
{
	layout->pane_size += sizeof(NumberedPane);
	layout->saved_key_fields_size = sizeof(NumberedKey);
	layout->key_fields_size = sizeof(NumberedKey);
	combine_cache_lay_out(engine, layout);
	layout->saves_removals = true;
	if (pane_length(&engine->query->window) < engine->query->window.count_size)
		aggregate_set_expect_merges(layout->aggregates);
}

static bool
numbered_locate(Engine *engine, const KeyRef *key, uint32 row, Placement *placement)
{
	int64 position = key->record ? ((NumberedKey *) key_fields(key))->position : 0;
	int npanes = key_npanes(key);

	placement->start = position - position % pane_length(&engine->query->window);
	placement->count = npanes > 0 && key_pane(key, npanes - 1)->start == placement->start;
	placement->first = npanes - placement->count;
	return true;
}

static EventTime
expires_at(const Engine *engine, const NumberedKey *fields)
{
	int64 ttl = engine->view->options.state_ttl;

	return ttl == OPTION_OFF ? TIME_MAX : time_add(fields->active_at, Max(ttl, 1));
}

/* An expired key leaves nothing in the state, so its numbers go on from the result table's. */
static int64
last_written_number(Engine *engine, uint32 row)
{
	Datum keys[MAX_KEYS];
	bool nulls[MAX_KEYS];

	if (engine->counters->partial_until == TIME_MIN)
		return 0;
	if (engine->keys_expired)
		result_flush(engine_results(engine));
	engine->keys_expired = false;
	for (int i = 0; i < engine->query->nkeys; i++)
	{
		keys[i] = engine->rows.key_columns[i]->values[row];
		nulls[i] = engine->rows.key_columns[i]->nulls[row];
	}
	return result_last_number(engine_results(engine), keys, nulls);
}

static void
numbered_place(Engine *engine, KeyRef *key, uint32 row, const Placement *placement)
{
	EventTime time = row_time(&engine->rows, row);
	NumberedKey *fields = key_fields(key);
	NumberedPane *pane;

	if (fields->position == 0 && key_npanes(key) == 0)
		*fields = (NumberedKey){0, last_written_number(engine, row), time};
	fields->active_at = Max(fields->active_at, Max(time, engine->rows.watermarks[row]));
	key_lower_due(key, expires_at(engine, fields));
	if (placement->count == 0)
		*(NumberedPane *) pane_fields(key, pane_insert(key, placement->first, placement->start)) =
			(NumberedPane){time, time};
	pane = pane_fields(key, key_pane(key, placement->first));
	pane->earliest = Min(pane->earliest, time);
	pane->latest = Max(pane->latest, time);
}

/* The position at which the key's window under way ends. */
static int64
current_end(const Engine *engine, const KeyRef *key)
{
	int64 every = engine->query->window.count_every;

	return (((NumberedKey *) key_fields(key))->position / every + 1) * every;
}

static bool
moves_position(const Engine *engine, uint32 row)
{
	const Column *closes = engine->rows.close_when;

	return closes == NULL || (!closes->nulls[row] && DatumGetBool(closes->values[row]));
}

static bool
numbered_only_adds(Engine *engine, const KeyRef *key, uint32 row, int nrows, EventTime watermark)
{
	int64 every = engine->query->window.count_every;
	int64 position = key->record ? ((NumberedKey *) key_fields(key))->position : 0;
	NumberedKey if_new = {.active_at =
							  Max(row_time(&engine->rows, row), engine->rows.watermarks[row])};

	return expires_at(engine, &if_new) > watermark &&
		   (!moves_position(engine, row) || position % every + nrows < every);
}

/* Writes the key's incomplete window, if it has a row that no earlier window had. */
static void
write_current(Engine *engine, KeyRef *key, bool is_partial)
{
	const WindowSpec *spec = &engine->query->window;
	int64 until = current_end(engine, key);
	int npanes = key_npanes(key);
	Emission window = {.start = TIME_MAX,
					   .end = TIME_MIN,
					   .number = ((NumberedKey *) key_fields(key))->earlier_windows +
								 until / spec->count_every,
					   .from = until - spec->count_size,
					   .until = until,
					   .is_partial = is_partial,
					   .is_new = engine->counters->partial_until == TIME_MIN};

	if (npanes == 0 || key_pane(key, npanes - 1)->start < until - spec->count_every)
		return;
	window.first = panes_before(key, window.from);
	window.count = npanes - window.first;
	for (int i = window.first; i < npanes; i++)
	{
		const NumberedPane *pane = pane_fields(key, key_pane(key, i));

		window.start = Min(window.start, pane->earliest);
		window.end = Max(window.end, pane->latest + 1);
	}
	fold_pending(engine, key->bucket);
	emit_window(engine, key, &window);
	if (is_partial)
		combine_cache_drop(key);
}

static void
drop_dead_panes(const Engine *engine, KeyRef *key)
{
	panes_remove(key, 0,
				 panes_before(key, current_end(engine, key) - engine->query->window.count_size));
}

static void
numbered_after_row(Engine *engine, KeyRef *key, uint32 row, int index)
{
	bool moves = moves_position(engine, row);
	NumberedKey *fields = key_fields(key);
	bool completes = moves && fields->position + 1 == current_end(engine, key);
	int64 rows = 0;

	for (int i = 0; counts_rows(engine) && i <= index; i++)
		rows += *pane_rows(key, i);
	if (completes || (rows > 0 && rows % engine->view->options.emit_every_rows == 0))
		write_current(engine, key, !completes);
	fields->position += moves;
	if (completes)
		drop_dead_panes(engine, key);
}

static EventTime
numbered_advance(void *arg, KeyRef *key)
{
	Engine *engine = arg;
	const Step *step = &engine->step;
	EventTime due = expires_at(engine, key_fields(key));

	drop_dead_panes(engine, key);
	if (due > step->to)
		return due;

	/* A key may be overdue when loaded, if state_ttl was shortened. It expires at the next move. */
	if (step->from == step->to)
		return time_add(step->to, 1);
	write_current(engine, key, true);
	combine_cache_drop(key);
	engine->keys_expired = true;
	engine->counters->partial_until = Max(engine->counters->partial_until, due);
	return KEY_GONE;
}

static void
numbered_emit_open(Engine *engine, KeyRef *key, uint8 mark)
{
	if (mark != 0)
		panes_clear_mark(key, mark);
	write_current(engine, key, true);
}

const WindowModel numbered_model = {.lay_out = numbered_lay_out,
									.locate = numbered_locate,
									.place = numbered_place,
									.only_adds = numbered_only_adds,
									.after_row = numbered_after_row,
									.advance = numbered_advance,
									.emit_open = numbered_emit_open};
