/*
 * debts.c
 *		The windows that a view owes a correction, and the time by which its windows close.
 */
#include "postgres.h"

#include <math.h>

#include "utils/datum.h"

#include "engine/debts/debts.h"
#include "source/cascade.h"

static void
add_late_entries(Engine *engine, LateEntries entries)
{
	MemoryContext previous = MemoryContextSwitchTo(engine->context);

	engine->debts->late_entries = lappend(
		engine->debts->late_entries, memcpy(palloc(sizeof(entries)), &entries, sizeof(entries)));
	MemoryContextSwitchTo(previous);
}

static void
read_debts(Engine *engine)
{
	Debts *debts = engine->debts;
	Seal seal;
	ByteReader reader = sealed_read(engine->progress->debts, FORMAT_DEBTS, &seal);

	debts->has_unseen_rows = *read_bytes(&reader, 1) != 0;
	window_set_read(debts->owed, &reader, seal.encoding);
	window_set_read(debts->spoiled, &reader, seal.encoding);
	while (!reader_at_end(&reader))
	{
		LateEntries entries;

		read_field(&reader, entries);
		add_late_entries(engine, entries);
	}
}

void
debts_open(Engine *engine)
{
	Debts *debts = engine->debts = palloc(sizeof(Debts));

	*debts = (Debts){.owed = window_set_create(&engine->layout.keys, true),
					 .spoiled = window_set_create(&engine->layout.keys, true),
					 .parent_closed = TIME_MIN,
					 .last_watermark = TIME_MIN,
					 .last_closed = TIME_MIN,
					 .unfired_after = TIME_MAX,
					 .sweep_after = TIME_MIN};
	if (engine->view->follows_parent)
		debts->parent_id = cascade_parent(engine->view)->id;
	if (engine->progress->debts != 0)
		read_debts(engine);
}

static Datum
seal_debts(const Debts *debts)
{
	StringInfo buffer = makeStringInfo();
	ListCell *cell;

	sealed_begin(buffer);
	appendStringInfoChar(buffer, debts->has_unseen_rows);
	window_set_write(debts->owed, buffer);
	window_set_write(debts->spoiled, buffer);
	foreach(cell, debts->late_entries)
		write_bytes(buffer, lfirst(cell), sizeof(LateEntries));
	return sealed_close(buffer, FORMAT_DEBTS);
}

bool
debts_save(Engine *engine)
{
	Debts *debts = engine->debts;
	double count;

	if (!debts->is_unsaved)
		return false;
	debts->is_unsaved = false;
	count = debts_count(engine, debts->owed, debts->owed->hull,
						(double) Max(engine->counters->open_keys, 1));
	engine->counters->corrections_pending =
		engine_has_debts(engine) ? (int64) Min(Max(count, 1), 1e18) : 0;
	return engine_replace_field(engine, &engine->progress->debts,
								engine_has_debts(engine) ? seal_debts(debts) : 0);
}

/* The sessions of a period close together, and are computed together. */
static EventTime
whole_periods_until(const Engine *engine, EventTime time)
{
	WindowSpec *window = &engine->query->window;

	return window->kind == WINDOW_SESSION ? window_first_time_needed(window, time) : time;
}

void
debts_owe(Engine *engine, const Key *key, Ends ends)
{
	if (ends_are_empty(ends))
		return;
	window_set_add(engine->debts->owed, query_corrects_by_key(engine->query) ? key : NULL, ends);
	engine->debts->is_unsaved = true;
	if (ends.until > engine->settled)
		engine->debts->unfired_after =
			Min(engine->debts->unfired_after, whole_periods_until(engine, engine->settled));
}

void
debts_owe_everything(Engine *engine)
{
	debts_owe(engine, NULL, (Ends){engine->counters->closed_until, TIME_MAX});
	engine->debts->has_unseen_rows = true;
}

WindowSet *
debts_take(Engine *engine, Ends ends)
{
	engine->debts->is_unsaved = true;
	return window_set_take(engine->debts->owed, ends);
}

void
debts_prune(Engine *engine)
{
	Debts *debts = engine->debts;
	EventTime paid_until = debts->owed->hull.after;

	if (debts->spoiled->hull.after < paid_until)
		window_set_free(window_set_take(debts->spoiled, (Ends){TIME_MIN, paid_until}));
	while (debts->late_entries != NIL &&
		   ((LateEntries *) linitial(debts->late_entries))->closed <= paid_until)
	{
		pfree(linitial(debts->late_entries));
		debts->late_entries = list_delete_first(debts->late_entries);
	}
}

/* Also for a key that is owed nothing: the debts may yet be widened to all keys. */
void
debts_spoil(Engine *engine, const Key *key, Ends ends)
{
	Debts *debts = engine->debts;

	ends.after = Max(ends.after, debts->owed->hull.after);
	if (ends_are_empty(ends))
		return;
	window_set_add(debts->spoiled, query_corrects_by_key(engine->query) ? key : NULL, ends);
	debts->is_unsaved = true;
}

void
debts_note_late(Engine *engine, int64 entry, EventTime closed)
{
	Debts *debts = engine->debts;
	const WindowSpec *window = &engine->query->window;

	if (closed <= debts->owed->hull.after)
		return;

	/* No window ends inside a slice, so one note serves for all the times in it. */
	if (closed >= window->min_time && closed <= window->max_time)
		closed = slice_of(&engine->slices, closed)->start;
	if (debts->late_entries != NIL &&
		((LateEntries *) llast(debts->late_entries))->closed >= closed)
		return;
	add_late_entries(engine, (LateEntries){entry, closed});
	debts->is_unsaved = true;
}

static double
count_in_list(const EndList *list, Ends ends, double step)
{
	double count = 0;

	for (int i = 0; i < list->count; i++)
	{
		Ends common = ends_common(list->ranges[i], ends);

		if (!ends_are_empty(common))
			count += ceil(((double) common.until - (double) common.after) / step);
	}
	return count;
}

/* A debt for all keys may have no bounds. Few windows lie outside the times that have been seen. */
double
debts_count(const Engine *engine, const WindowSet *set, Ends ends, double nkeys)
{
	const WindowSpec *window = &engine->query->window;
	double step = (double) length_upper_bound(
		window->kind == WINDOW_CUMULATE ? window->steps.step : window->starts.step);
	Ends seen = {engine->counters->oldest_time, time_add(engine->counters->newest_time, 1)};
	double count = nkeys * count_in_list(&set->of_all_keys, ends_common(ends, seen), step);
	List *keys = window_set_keys(set);
	ListCell *cell;

	foreach(cell, keys)
		count += count_in_list(&((KeyWindows *) lfirst(cell))->ends, ends, step);
	list_free(keys);
	return count;
}

EventTime
wholly_freed_until(const Engine *engine)
{
	return whole_periods_until(engine, freed_by(engine, engine->settled));
}

EventTime
closing_time(const Engine *engine, EventTime watermark)
{
	LocalClock *clock = &engine->query->clock;
	int64 lateness = view_closing_lateness(engine->view);
	EventTime before = time_add(watermark, -1);

	/*
	 * In a repeated hour the watermark moves on by a microsecond once allowed_lateness has passed;
	 * see local_clock_watermark(). That does not show that the whole hour has.
	 */
	if (lateness > engine->view->options.allowed_lateness && clock->zone.tz != NULL &&
		local_clock_leaves(clock, watermark) > time_add(local_clock_leaves(clock, before), 1))
		watermark = before;
	return whole_periods_until(engine, local_clock_closed_by(clock, watermark, lateness));
}

/* A parent changes only windows that it has not closed, so its follower has no overdue ones. */
EventTime
closed_by(Engine *engine, EventTime watermark)
{
	Debts *debts = engine->debts;

	if (debts == NULL)
		return freed_by(engine, watermark);
	if (watermark != debts->last_watermark && !engine->view->follows_parent)
	{
		debts->last_watermark = watermark;
		debts->last_closed = closing_time(engine, watermark);
	}
	return Max(debts->last_closed, engine->counters->closed_until);
}

EventTime
shown_closed_until(Engine *engine)
{
	const Debts *debts = engine->debts;
	EventTime closed = closed_by(engine, engine->settled);

	if (debts == NULL)
		return closed;
	closed = Max(closed, whole_periods_until(engine, debts->parent_closed));
	if (debts->owed->hull.after < closed)
		closed = whole_periods_until(engine, debts->owed->hull.after);
	return Max(closed, engine->counters->closed_until);
}

EventTime
closes_at(const Engine *engine, EventTime end)
{
	WindowSpec *window = &engine->query->window;

	if (engine->debts != NULL && window->kind == WINDOW_SESSION && end > window->min_time &&
		end <= window->max_time)
		end = grid_next(&window->starts, end - 1);
	return local_clock_closes_at(&engine->query->clock, end, view_closing_lateness(engine->view));
}

Ends
unclosed_ends(Engine *engine, uint32 row)
{
	Ends ends = ends_holding(engine, row_time(&engine->rows, row));
	EventTime closed = closed_by(engine, engine->rows.watermarks[row]);

	engine->debts->met_closed |= closed > ends.after;
	ends.after = Max(ends.after, closed);
	return ends;
}
