/*
 * spoiled.c
 *		Quarantines the owed windows that lost rows after they were due to close.
 *
 * It goes by the two sets alone, since such a window may have neither a result nor a row left.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "engine/corrections/corrections.h"
#include "util/heartbeat.h"

#define SPOILED "rows that a correction needs were removed after the window was due to close"

/*
 * A session's entry has the bounds of its period. Rolling windows cannot be listed, so one entry
 * spans them all. An entry for all keys has a null for each.
 */
static void
report_windows(Engine *engine, const Key *key, Ends ends)
{
	ViewQuery *query = engine->query;
	ResultRow row = {.values = palloc0(sizeof(Datum) * query->noutputs),
					 .nulls = memset(palloc(query->noutputs), true, query->noutputs)};
	KeyValues values;

	if (key != NULL)
		key_decode(&engine->layout.keys, key, values.values, values.nulls);
	for (int i = 0; key != NULL && i < query->nkeys; i++)
	{
		row.values[query->keys[i].output] = values.values[i];
		row.nulls[query->keys[i].output] = values.nulls[i];
	}
	for (Window window = window_first_ending_after(&query->window, ends.after);
		 window.lowest_end <= ends.until; window = window_following(&query->window, &window))
	{
		CHECK_FOR_INTERRUPTS();
		heartbeat();
		if (window_is_rolling(&query->window))
			window.end = ends.until;
		row.start = window.start;
		row.end = window.end;
		if (window.end > ends.after && window.end <= ends.until)
			engine->output.fail(engine->output.arg, &row,
								key ? SPOILED ", so it keeps its last result"
									: SPOILED ", so all of its keys keep their last results");
	}
}

static void
report_common(Engine *engine, const Key *key, EndList owed, EndList spoiled, Ends within)
{
	for (int i = 0, j = 0; i < owed.count && j < spoiled.count;)
	{
		Ends common = ends_common(ends_common(owed.ranges[i], spoiled.ranges[j]), within);

		if (!ends_are_empty(common))
			report_windows(engine, key, common);
		if (owed.ranges[i].until < spoiled.ranges[j].until)
			i++;
		else
			j++;
	}
}

/* The windows that can hold a row that the view has read. */
static Ends
ends_with_rows(Engine *engine)
{
	const WindowSpec *window = &engine->query->window;
	const ProgressCounters *counters = engine->counters;
	EventTime newest = Min(Max(counters->newest_time, window->min_time), window->max_time);

	return (Ends){Max(counters->oldest_time, window->min_time), ends_holding(engine, newest).until};
}

void
report_spoiled(Engine *engine, const WindowSet *owed)
{
	const WindowSet *spoiled = engine->debts->spoiled;
	ListCell *cell;

	if (ends_are_empty(ends_common(owed->hull, spoiled->hull)))
		return;
	report_common(engine, NULL, owed->of_all_keys, spoiled->of_all_keys, ends_with_rows(engine));
	foreach(cell, window_set_keys(owed))
	{
		const KeyWindows *entry = lfirst(cell);

		report_common(engine, &entry->key, entry->ends,
					  window_set_ends_of_key(spoiled, &entry->key), owed->hull);
	}
	foreach(cell, window_set_keys(spoiled))
	{
		const KeyWindows *entry = lfirst(cell);

		report_common(engine, &entry->key, owed->of_all_keys, entry->ends, owed->hull);
	}
}
