/*
 * rolling.c
 *		Rolling windows: one for each time at which a key has a row, reaching back by the size.
 *
 * A key has a pane for each such time, which is the last pane of its "own" window. With a size of
 * 10, and rows at 3, 12 and 15:
 *
 *	panes					3		 12		  15
 *	windows		[-7 ....... 3]
 *						 [2 ........ 12]
 *							   [5 ........... 15]
 *
 * As with aligned windows, nothing records which have fired: all that end by the watermark have.
 * Neighbouring windows share nearly all of their panes, so combine.c makes each cost the same
 * however many it has. A row whose own window has closed gets a pane like any other, but no walk
 * reaches that window any more. A pane is "dead" once no window that can hold it is left.
 *
 * In a view that corrects, read "is freed" for "closes" here: see debts/debts.h.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "engine/windows/slices.h"
#include "state/long_records.h"
#include "window/rolling.h"

/* Dead panes are cut off a key's front only in bulk, since the rest have to move. */
#define DEAD_PANE_SHARE 8

/* This is not saved, and is zero at first. */
typedef struct RollingKey
{
	Ends shown; /* the open windows whose early results are up to date */
} RollingKey;

typedef enum WalkAction
{
	WALK_FIRE,	  /* write a window that fires now */
	WALK_REWRITE, /* replace the row of one that has fired */
	WALK_EARLY
} WalkAction;

/* Writes the key's windows that end in the range. Returns the first end after it, or TIME_MAX. */
static EventTime
walk_windows(Engine *engine, KeyRef *key, WalkAction action, Ends ends)
{
	int npanes = key_npanes(key);
	Emission window = {.from = TIME_MAX, .is_partial = action == WALK_EARLY};

	for (int own = panes_before_recent(key, ends.after); own < npanes; own++)
	{
		EventTime time = key_pane(key, own)->start;

		if (time >= ends.until)
			return time + 1;
		CHECK_FOR_INTERRUPTS();
		window.start = rolling_start(&engine->query->window, time);
		if (window.start < window.from)
			window.first = panes_before(key, window.start);
		while (key_pane(key, window.first)->start < window.start)
			window.first++;
		window.from = window.start;
		window.end = window.until = time + 1;
		window.borrowed = own - window.first;
		window.count = window.borrowed + 1;
		window.is_new = action == WALK_FIRE && window.end > engine->counters->partial_until;
		emit_window(engine, key, &window);
	}
	return TIME_MAX;
}

static void
rolling_lay_out(const Engine *engine, StateLayout *layout)
{
	aggregate_set_expect_merges(layout->aggregates);
	layout->key_fields_size = sizeof(RollingKey);
	combine_cache_lay_out(engine, layout);
}

static bool
rolling_locate(Engine *engine, const KeyRef *key, uint32 row, Placement *placement)
{
	EventTime time = row_time(&engine->rows, row);

	if (time < engine->rows.watermarks[row] &&
		!slice_takes_row(engine, slice_of(&engine->slices, time), row))
		return false;
	*placement = slice_placement(key, time, panes_before_recent(key, time));
	return true;
}

/* The revision can wait for more rows, until the first window that it may change closes. */
static void
note_revision(Engine *engine, KeyRef *key, int index, EventTime time, EventTime watermark)
{
	EventTime closed = freed_by(engine, watermark);

	pane_mark(key, index, MARK_REVISED);
	combine_cache_drop(key);
	key_lower_due(key, frees_at(engine, time_add(Max(time, closed), 1)));
}

/* Says what is due for the pane of this time, which changes at this watermark. */
static inline void
note_change(Engine *engine, KeyRef *key, int index, EventTime time, EventTime watermark)
{
	RollingKey *fields = key_fields(key);

	fields->shown.until = Min(fields->shown.until, time);
	if (time >= watermark)
		key_lower_due(key, time + 1);
	else
		note_revision(engine, key, index, time, watermark);
}

static void
rolling_place(Engine *engine, KeyRef *key, uint32 row, const Placement *placement)
{
	if (placement->count == 0)
		(void) pane_insert_in_long_record(key, placement->first, placement->start);
	note_change(engine, key, placement->first, placement->start, engine->rows.watermarks[row]);
}

static EventTime
last_end_of(Engine *engine, const KeyRef *key, int index)
{
	return rolling_last_end(&engine->query->window, key_pane(key, index)->start);
}

/* Returns when enough of the key's panes will be dead to cut them off, or KEY_GONE if all are. */
static EventTime
drop_dead_panes(Engine *engine, KeyRef *key)
{
	EventTime closed = engine->step.freed_to;
	int npanes = key_npanes(key);

	if (npanes == 0 || last_end_of(engine, key, npanes - 1) <= closed)
	{
		combine_cache_drop(key);
		return KEY_GONE;
	}
	if (last_end_of(engine, key, npanes / DEAD_PANE_SHARE) <= closed)
		panes_remove(key, 0,
					 panes_before(key, rolling_lowest_start(&engine->query->window, closed)));
	return frees_at(engine, last_end_of(engine, key, key_npanes(key) / DEAD_PANE_SHARE));
}

/* Rewrites those of the fired windows that hold a revised pane, each once. */
static void
write_revisions(Engine *engine, KeyRef *key, Ends fired)
{
	int npanes = key_npanes(key);

	/* A revision reads a window's panes, so searching a few times as many adds little. */
	if (npanes > 0 &&
		panes_before(key, rolling_start(&engine->query->window, key_pane(key, npanes - 1)->start)) >
			npanes / 4 * 3)
		key_shorten_record(key);
	for (int i = 0; (i = panes_next_marked(key, MARK_REVISED, i)) < npanes; i++)
	{
		Pane *pane = key_pane(key, i);
		Ends ends = ends_common(fired, ends_holding(engine, pane->start));

		pane->state[0] &= ~MARK_REVISED;
		if (ends_are_empty(ends))
			continue;
		(void) walk_windows(engine, key, WALK_REWRITE, ends);
		fired.after = ends.until;
	}
}

static EventTime
rolling_advance(void *arg, KeyRef *key)
{
	Engine *engine = arg;
	const Step *step = &engine->step;
	EventTime fires_at;
	EventTime dies_at;

	if (key->record->header & MARK_REVISED)
		write_revisions(engine, key, (Ends){step->freed_from, step->from});
	key->record->header &= ~(uint32) MARK_REVISED;
	fires_at = walk_windows(engine, key, WALK_FIRE, (Ends){step->from, step->to});
	dies_at = drop_dead_panes(engine, key);
	return Min(fires_at, dies_at);
}

/* Rows for open panes do not drop the combine cache, so it must not keep such panes. */
static void
rolling_emit_open(Engine *engine, KeyRef *key, uint8 mark)
{
	RollingKey *fields = key_fields(key);
	Ends ends = open_ends(engine);
	struct CombineCache *fired = combine_cache_remember(key);

	if (mark != 0 && !ends_are_empty(fields->shown))
		ends.after = Max(ends.after, fields->shown.until);
	(void) walk_windows(engine, key, WALK_EARLY, ends);
	combine_cache_revert(key, fired);
	if (mark != 0)
		fields->shown = (Ends){engine->settled, TIME_MAX};
}

static bool
rolling_renews_row(Engine *engine, KeyRef *key, const ResultRow *stored)
{
	return slice_placement(key, stored->end - 1, panes_before(key, stored->end - 1)).count > 0;
}

static void
rolling_rewrite(Engine *engine, KeyRef *key, Ends ends, bool are_held)
{
	if (!are_held)
		(void) walk_windows(engine, key, WALK_REWRITE, ends);
}

static bool
rolling_adopt(Engine *engine, KeyRef *key, int index)
{
	note_change(engine, key, index, key_pane(key, index)->start, engine->settled);
	return true;
}

const WindowModel rolling_model = {.lay_out = rolling_lay_out,
								   .locate = rolling_locate,
								   .place = rolling_place,
								   .only_adds = slice_only_adds,
								   .match = match_rolling_panes,
								   .advance = rolling_advance,
								   .emit_open = rolling_emit_open,
								   .renews_row = rolling_renews_row,
								   .rewrite = rolling_rewrite,
								   .empty = slice_empty,
								   .adopt = rolling_adopt,
								   .gathers_keys = true};
