/*
 * recompute.c
 *		Computes the windows of some keys and a span of time from the table, and changes no state.
 *
 * One snapshot shows the table, the queue and the view's position in it, so it tells exactly which
 * of the table's rows the view has consumed. Neither writers nor the worker need to stop.
 */
#include "postgres.h"

#include "utils/builtins.h"
#include "utils/memutils.h"

#include "engine/input/sorted.h"
#include "engine/recompute/replay.h"
#include "query/statement.h"
#include "source/time_key.h"
#include "util/sql.h"

typedef struct Attempt
{
	const Recomputation *request;
	bool careful;
	int64 nqueued;
} Attempt;

static void
withhold_queued(void *arg, int row)
{
	Engine *engine = arg;

	ledger_add(engine->replay->ledger, ENTRY_QUEUED, row_time(&engine->rows, row),
			   engine_row_json(engine, row), 0);
}

static void
list_keys(Engine *engine, List *keys)
{
	ListCell *cell;

	engine->replay->keys = skeleton_open(engine->view, engine->query, engine->progress, false);
	foreach(cell, keys)
		(void) private_key_by_values(engine->replay->keys, lfirst(cell), true);
}

static void
load_quarantine(Ledger *ledger, const Recomputation *request)
{
	TimeSpan whole = request->whole;

	ledger_add_quarantined(ledger, ENTRY_ANY, request->judged, "true");
	ledger_add_quarantined(ledger, ENTRY_MISSED, whole, "reason <> 'partly_late'");
	ledger_add_quarantined(ledger, ENTRY_PARTLY_MISSED,
						   (TimeSpan){whole.from, request->partly_late_until},
						   "reason = 'partly_late'");
}

static void
attempt_recomputation(void *arg)
{
	Attempt *attempt = arg;
	const Recomputation *request = attempt->request;
	View view = *request->view;
	Progress progress = *request->progress;
	Selection selection = {.span = request->span,
						   .keys = request->keys,
						   .conditions =
							   source_conditions(&view, request->query, &progress, false)};
	Source *queue = source_peek(&view, request->query, &progress);
	Engine *engine;

	/* Each window is needed once, so it can close as it fires. */
	view.options.allowed_lateness = 0;
	progress.counters.watermark = TIME_MAX;
	engine = replay_open(&view, request->query, &progress, request->output);
	engine->careful = attempt->careful;
	engine->replay->judged = request->judged;
	engine->replay->quarantine_watermark = request->progress->counters.watermark;
	load_quarantine(engine->replay->ledger, request);
	if (queue != NULL)
		attempt->nqueued = rows_scan(queue, &engine->rows, request->span, withhold_queued, engine);
	if (request->keys != NIL)
		list_keys(engine, request->keys);
	recompute_rows(engine, &selection, NULL);
	replay_finish(engine);
	memcpy(request->progress->counters.quarantined, progress.counters.quarantined,
		   sizeof(progress.counters.quarantined));
}

/* Guarding each row and window is slow, so that waits until one of them has raised. */
int64
engine_recompute(const Recomputation *request)
{
	MemoryContext context = AllocSetContextCreate(CurrentMemoryContext, "windowstream recompute",
												  ALLOCSET_DEFAULT_SIZES);
	MemoryContext previous = MemoryContextSwitchTo(context);
	Attempt attempt = {request};

	if (run_guarded(attempt_recomputation, &attempt) != NULL)
	{
		MemoryContextReset(context);
		request->output.restart(request->output.arg);
		attempt.careful = true;
		attempt_recomputation(&attempt);
	}
	MemoryContextSwitchTo(previous);
	MemoryContextDelete(context);
	return attempt.nqueued;
}

typedef struct OldestSearch
{
	Engine *engine;
	SortedTimes ignored;
	int64 *nused; /* at the first of each run of equal ignored times */
	EventTime oldest;
} OldestSearch;

static void
note_oldest(void *arg, int row)
{
	OldestSearch *search = arg;
	EventTime time = row_time(&search->engine->rows, row);
	int64 first;

	if (time >= search->oldest)
		return;
	first = sorted_times_before(&search->ignored, time);
	if (first + search->nused[first] < sorted_times_before(&search->ignored, time + 1))
		search->nused[first]++;
	else
		search->oldest = time;
}

EventTime
engine_oldest_time(const View *view, ViewQuery *query, SortedTimes ignored)
{
	TimeKey *key = time_key_find(view->stream, query);
	Progress progress = {0};
	OldestSearch search = {.ignored = ignored, .oldest = TIME_MAX};

	if (key != NULL && key->clock == NULL && ignored.count == 0)
		return statement_value(psprintf(
			"SELECT coalesce(min(%s), 'infinity')::%s FROM %s WHERE %s", key->sql,
			format_type_be(key->type), qualified_name(view->stream),
			time_key_condition(key, (TimeSpan){query->window.min_time, query->window.max_time})));
	search.engine = skeleton_open(view, query, &progress, false);
	search.nused =
		palloc_extended(sizeof(int64) * (ignored.count + 1), MCXT_ALLOC_HUGE | MCXT_ALLOC_ZERO);
	(void) rows_scan(table_source_open(view, query, &(Selection){ALL_TIME}), &search.engine->rows,
					 ALL_TIME, note_oldest, &search);
	return search.oldest;
}
