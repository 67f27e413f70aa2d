/*
 * aligned.c
 *		Tumble, hop and cumulate windows.
 *
 * A "slice" is a stretch of time that no window starts or ends in. A key has one pane for each
 * slice with rows, so a row is folded once however many windows hold it. A window is computed by
 * combining its panes. For hop(slide 10, size 30), with rows at 12 and 35:
 *
 *	panes				   [10,20)		   [30,40)
 *	windows		[-10 ........ 20)					   the first pane
 *					[0 ............. 30)			   the first pane
 *						   [10 ............... 40)	   both
 *								   [20 ............... 50)	   the second, as is [30, 60)
 *
 * Nothing records which windows have fired: all that end by the watermark have. So when the
 * watermark moves from A to B, a "walk" goes over the key's windows that end in (A, B] and have a
 * pane, and writes each. A row in a window that has fired marks its pane as revised, and a later
 * walk rewrites the windows over such panes. A pane is "dead" once its last window has closed. A
 * key is "due" at the next watermark at which one of its windows fires or one of its panes dies.
 *
 * In a view that corrects, read "is freed" for "closes" here: see debts/debts.h.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "engine/windows/slices.h"
#include "util/heartbeat.h"

/* Dead panes are cut off a key's front only in bulk, since the rest have to move. */
#define DEAD_PANE_SHARE 16

/* Every key walks each range of the windows to rank again. */
#define MAX_RERANKED_RANGES 16

typedef enum WalkAction
{
	WALK_FIRE,	  /* write a window that fires now */
	WALK_REWRITE, /* replace the row of one that has fired */
	WALK_EARLY,
	WALK_EARLY_BY_ROWS,
	WALK_NOTE /* Top-N: the whole window must be ranked again */
} WalkAction;

/* The windows that end in (after, until] and cover some of the starts from first to last. */
typedef struct Walk
{
	WalkAction action;
	EventTime after;
	EventTime until;
	EventTime first;
	EventTime last;
} Walk;

static inline WindowMemo *
memo_for(Engine *engine, EventTime start, EventTime end)
{
	return &engine->memo[key_hash_image(start + 3 * (uint64) end, 0) % WINDOW_MEMO_SIZE];
}

static inline Window
first_ending_after(Engine *engine, EventTime time)
{
	WindowMemo *memo = memo_for(engine, TIME_MIN, time);

	if (unlikely(memo->start != TIME_MIN || memo->end != time))
		*memo =
			(WindowMemo){TIME_MIN, time, window_first_ending_after(&engine->query->window, time)};
	return memo->answer;
}

static inline Window
following(Engine *engine, Window window)
{
	WindowMemo *memo = memo_for(engine, window.start, window.end);

	if (unlikely(memo->start != window.start || memo->end != window.end))
		*memo = (WindowMemo){window.start, window.end,
							 window_following(&engine->query->window, &window)};
	return memo->answer;
}

/* A lower bound on the next end, after the given time, of a window that holds the slice. */
static EventTime
next_end(Engine *engine, const Slice *slice, EventTime time)
{
	EventTime end =
		slice->first_end > time ? slice->first_end : first_ending_after(engine, time).lowest_end;

	return Max(end, time + 1);
}

static inline EventTime
last_end_of(Engine *engine, EventTime start)
{
	return slice_of(&engine->slices, start)->last_end;
}

static bool
rows_call_for_result(Engine *engine, const KeyRef *key, const Emission *window)
{
	int64 rows = 0;

	for (int i = 0; i < window->count; i++)
		rows += *pane_rows(key, window->first + i);
	return rows % engine->view->options.emit_every_rows == 0;
}

static void
note_for_ranking(Engine *engine, Ends ends)
{
	MemoryContext previous = MemoryContextSwitchTo(engine->context);

	end_list_add(&engine->reranked, ends);
	end_list_coarsen(&engine->reranked, MAX_RERANKED_RANGES);
	MemoryContextSwitchTo(previous);
}

static void
act_on(Engine *engine, KeyRef *key, WalkAction action, Window window, int first)
{
	Emission emission = {.start = window.start,
						 .end = window.end,
						 .first = first,
						 .from = window.start,
						 .until = window.end,
						 .is_partial = action == WALK_EARLY || action == WALK_EARLY_BY_ROWS,
						 .is_new =
							 action == WALK_FIRE && window.end > engine->counters->partial_until};

	emission.count = panes_before(key, window.end) - first;
	if (action == WALK_EARLY_BY_ROWS)
	{
		if (!rows_call_for_result(engine, key, &emission))
			return;
		fold_pending(engine, key->bucket);
	}
	emit_window(engine, key, &emission);
}

/* Jumps over windows without panes. Returns the first end after walk.until, or TIME_MAX. */
static EventTime
walk_windows(Engine *engine, KeyRef *key, Walk walk)
{
	EventTime after = Max(walk.after, walk.first);
	EventTime next = TIME_MAX;
	Window window;

	if (walk.first > walk.last || walk.after >= last_end_of(engine, walk.last))
		return TIME_MAX;
	window = first_ending_after(engine, after);
	while (window.lowest_end < next && window.start <= walk.last)
	{
		int first = panes_before(key, window.start);
		EventTime first_start = key_pane(key, first)->start;
		Window later;

		if (first_start >= window.end)
		{
			later = first_ending_after(engine, first_start);
			window = later.start >= window.start && later.end > window.end
						 ? later
						 : following(engine, window);
			continue;
		}
		if (window.end > walk.until)
			next = Min(next, window.end);
		else if (walk.action == WALK_NOTE)
			note_for_ranking(engine, (Ends){after, window.end});
		else if (window.end > after)
			act_on(engine, key, walk.action, window, first);
		if (next == window.lowest_end)
			break;
		CHECK_FOR_INTERRUPTS();
		heartbeat();
		window = following(engine, window);
	}
	return next;
}

/* A walk that covers all of the key's panes. */
static Walk
walk_over(const KeyRef *key, WalkAction action, EventTime after, EventTime until)
{
	int npanes = key_npanes(key);

	if (npanes == 0)
		return (Walk){action, after, until, TIME_MAX, TIME_MIN};
	return (Walk){action, after, until, key_pane(key, 0)->start, key_pane(key, npanes - 1)->start};
}

/* Walks the windows over the panes with the mark, which it clears. No window is met twice. */
static void
walk_marked(Engine *engine, KeyRef *key, uint8 mark, WalkAction action, EventTime after,
			EventTime until)
{
	int npanes = key_npanes(key);
	int next = panes_next_marked(key, mark, 0);

	while (next < npanes)
	{
		Walk walk = {action, after, until, key_pane(key, next)->start};
		EventTime reach = TIME_MIN;

		/* Panes that may share a window go in one walk. */
		do
		{
			Pane *pane = key_pane(key, next);
			EventTime last_end = last_end_of(engine, pane->start);

			pane->state[0] &= (char) ~mark;
			walk.last = pane->start;
			reach = Max(reach, last_end);
			next = panes_next_marked(key, mark, next + 1);
		} while (next < npanes && key_pane(key, next)->start <= reach);
		(void) walk_windows(engine, key, walk);
	}
}

static void
aligned_lay_out(const Engine *engine, StateLayout *layout)
{
	if (engine->query->window.kind == WINDOW_TUMBLE)
		return;
	aggregate_set_expect_merges(layout->aggregates);
	combine_cache_lay_out(engine, layout);
}

static bool
aligned_locate(Engine *engine, const KeyRef *key, uint32 row, Placement *placement)
{
	const Slice *slice = slice_of(&engine->slices, row_time(&engine->rows, row));

	if (!slice_takes_row(engine, slice, row))
		return false;
	*placement = slice_placement(key, slice->start, panes_before(key, slice->start));
	return true;
}

/* Says what is due for a pane that changes at this watermark. */
static inline void
note_change(Engine *engine, KeyRef *key, int index, EventTime watermark)
{
	const Slice *slice = slice_of(&engine->slices, key_pane(key, index)->start);

	if (slice->last_end > watermark)
		key_lower_due(key, next_end(engine, slice, watermark));
	if (slice->first_end > watermark)
		return;

	/* The revision can wait for more rows, until the first window that it changes closes. */
	combine_cache_drop(key);
	pane_mark(key, index, MARK_REVISED);
	key_lower_due(key, frees_at(engine, next_end(engine, slice, freed_by(engine, watermark))));
}

static void
aligned_place(Engine *engine, KeyRef *key, uint32 row, const Placement *placement)
{
	if (placement->count == 0)
		(void) pane_insert(key, placement->first, placement->start);
	note_change(engine, key, placement->first, engine->rows.watermarks[row]);
}

static void
aligned_after_row(Engine *engine, KeyRef *key, uint32 row, int index)
{
	EventTime start = key_pane(key, index)->start;

	(void) walk_windows(
		engine, key,
		(Walk){WALK_EARLY_BY_ROWS, engine->rows.watermarks[row], TIME_MAX, start, start});
	combine_cache_drop(key);
}

/* Returns when the key's first live pane dies, or KEY_GONE if it has none. */
static EventTime
drop_dead_panes(Engine *engine, KeyRef *key)
{
	EventTime closed = engine->step.freed_to;
	int npanes = key_npanes(key);
	int ndead = 0;
	EventTime last_end;

	if (npanes == 0 || last_end_of(engine, key_pane(key, npanes - 1)->start) <= closed)
	{
		combine_cache_drop(key);
		return KEY_GONE;
	}
	if (closed > key_pane(key, 0)->start)
		ndead = panes_before(key, first_ending_after(engine, closed).start);
	last_end = last_end_of(engine, key_pane(key, ndead)->start);
	if (ndead * DEAD_PANE_SHARE >= npanes)
		panes_remove(key, 0, ndead);
	return frees_at(engine, last_end);
}

/* A Top-N window is ranked when it closes, and at the end of each batch that changes it. */
static EventTime
aligned_advance(void *arg, KeyRef *key)
{
	Engine *engine = arg;
	const Step *step = &engine->step;
	bool ranks = engine_ranks(engine);
	EventTime due;
	EventTime dies_at;

	if (key->record->header & MARK_REVISED)
		walk_marked(engine, key, MARK_REVISED, ranks ? WALK_NOTE : WALK_REWRITE, step->freed_from,
					step->from);
	key->record->header &= ~(uint32) MARK_REVISED;
	due = walk_windows(engine, key,
					   walk_over(key, ranks ? WALK_NOTE : WALK_FIRE, step->from, step->to));
	if (ranks)
	{
		EventTime next = walk_windows(
			engine, key, walk_over(key, WALK_REWRITE, step->freed_from, step->freed_to));

		due = Min(due, frees_at(engine, next));
	}
	dies_at = drop_dead_panes(engine, key);
	return Min(due, dies_at);
}

/* Rows for open panes do not drop the combine cache, so it must not keep such panes. */
static void
aligned_emit_open(Engine *engine, KeyRef *key, uint8 mark)
{
	Ends ends = open_ends(engine);

	if (mark != 0)
		walk_marked(engine, key, mark, WALK_EARLY, ends.after, ends.until);
	else
		(void) walk_windows(engine, key, walk_over(key, WALK_EARLY, ends.after, ends.until));
	combine_cache_drop(key);
}

/* Writes the fired windows that a batch has changed for any key, so that they can be ranked. */
void
aligned_rerank(void *arg, KeyRef *key)
{
	Engine *engine = arg;
	Ends unclosed = {freed_by(engine, engine->settled), engine->settled};

	for (int i = 0; i < engine->reranked.count; i++)
	{
		Ends ends = ends_common(engine->reranked.ranges[i], unclosed);

		if (!ends_are_empty(ends))
			(void) walk_windows(engine, key, walk_over(key, WALK_REWRITE, ends.after, ends.until));
	}
}

static bool
has_panes(const KeyRef *key, EventTime start, EventTime end)
{
	return panes_before(key, end) > panes_before(key, start);
}

static bool
aligned_renews_row(Engine *engine, KeyRef *key, const ResultRow *stored)
{
	return has_panes(key, stored->start, stored->end);
}

static void
aligned_rewrite(Engine *engine, KeyRef *key, Ends ends, bool are_held)
{
	if (!are_held)
		(void) walk_windows(engine, key, walk_over(key, WALK_REWRITE, ends.after, ends.until));
}

/* Removes the result rows of those of these windows that have no pane. */
void
aligned_remove_empty(Engine *engine, KeyRef *key, Ends ends)
{
	for (Window window = first_ending_after(engine, ends.after); window.lowest_end <= ends.until;
		 window = following(engine, window))
	{
		CHECK_FOR_INTERRUPTS();
		if (window.end > ends.after && window.end <= ends.until &&
			!has_panes(key, window.start, window.end))
			emit_removal(engine, key, &(Emission){.start = window.start, .end = window.end});
	}
}

static bool
aligned_adopt(Engine *engine, KeyRef *key, int index)
{
	note_change(engine, key, index, engine->settled);
	return true;
}

const WindowModel aligned_model = {.lay_out = aligned_lay_out,
								   .locate = aligned_locate,
								   .place = aligned_place,
								   .only_adds = slice_only_adds,
								   .match = match_open_panes,
								   .after_row = aligned_after_row,
								   .advance = aligned_advance,
								   .emit_open = aligned_emit_open,
								   .renews_row = aligned_renews_row,
								   .rewrite = aligned_rewrite,
								   .empty = slice_empty,
								   .adopt = aligned_adopt};
