/*
 * rebuild.c
 *		Replaces the state of a view's windows that are not closed with one computed from the table.
 *
 * First the queue is consumed as far as the active snapshot sees, which makes the table under that
 * snapshot exactly what the view has read. A skeleton does this, an engine without aggregates: it
 * moves the watermark and quarantines rows, but needs neither the old query's functions nor its
 * states. No window closes meanwhile, so the queued rows count as one transaction.
 *
 * Then the table's rows are replayed up to the new watermark, and the state that is left is saved.
 * The worker finds that the progress has changed, and loads that checkpoint.
 *
 * In a view that corrects, this pays all debts but the overdue ones, which are left to the worker.
 */
#include "postgres.h"

#include "access/xact.h"
#include "utils/builtins.h"
#include "utils/snapmgr.h"

#include "engine/debts/debts.h"
#include "engine/input/sorted.h"
#include "engine/recompute/closed_sessions.h"
#include "engine/recompute/open_sessions.h"
#include "engine/windows/model.h"
#include "query/statement.h"
#include "shmem/registry.h"
#include "util/sql.h"

/* Stands before the caller's output, and keeps the windows that were closed from it. */
typedef struct Unclosed
{
	Output output;
	EventTime closed_until;
	OpenSessions *sessions;
} Unclosed;

/* A new WHERE can split an open session so that a part of it is closed. That part is written. */
static bool
was_unclosed(Unclosed *unclosed, const ResultRow *row)
{
	return row->end > unclosed->closed_until ||
		   (unclosed->sessions != NULL && open_sessions_keep(unclosed->sessions, row));
}

static void
put_unclosed(void *arg, RowAction action, const ResultRow *row)
{
	Unclosed *unclosed = arg;

	if (was_unclosed(unclosed, row))
		unclosed->output.put(unclosed->output.arg, action, row);
}

static void
fail_unclosed(void *arg, const ResultRow *row, const char *error)
{
	Unclosed *unclosed = arg;

	if (was_unclosed(unclosed, row))
		unclosed->output.fail(unclosed->output.arg, row, error);
}

static void
pass_recount(void *arg, int64 entry, const ResultRow *row, bool has_keys)
{
	Unclosed *unclosed = arg;

	if (has_keys && unclosed->sessions != NULL)
		open_sessions_hold_recount(unclosed->sessions, entry, row);
	else
		unclosed->output.recount(unclosed->output.arg, entry, row, has_keys);
}

static void
consume_queue(Engine *skeleton)
{
	skeleton->careful = skeleton->writes = true;
	skeleton->settle_limit = skeleton->counters->watermark;
	engine_attach_source(skeleton);

	/* A view that corrects has no use for the skeleton's state. Debts keep the rows out of it. */
	if (skeleton->debts != NULL)
		debts_owe(skeleton, NULL, (Ends){closed_by(skeleton, skeleton->settle_limit), TIME_MAX});
	skeleton->source->methods->begin(skeleton->source);
	timeline_begin_batch(&skeleton->timeline, skeleton->source, clock_now());
	(void) engine_consume(skeleton, skeleton->source,
						  (TimeSpan){TIME_MIN, skeleton->counters->backfill_from}, NULL);
	timeline_end_batch(&skeleton->timeline, true);
	if (skeleton->quarantine != NULL)
		quarantine_close(skeleton->quarantine);
	(void) engine_end_source(skeleton);
}

/* A row that was too far in the future counts once its time has come near enough. */
static void
load_quarantine(Engine *engine, TimeSpan span, bool counts_future)
{
	const View *view = engine->view;
	Ledger *ledger = engine->replay->ledger;
	EventTime horizon = TIME_MAX;
	TimeSpan near;

	if (view->options.max_future != OPTION_OFF && !counts_future)
		horizon = time_add(
			local_clock_horizon(&engine->query->clock, clock_now(), view->options.max_future), 1);
	near = (TimeSpan){span.from, Min(horizon, span.until)};

	/* A new snapshot shows the entries of the queued rows. */
	CommandCounterIncrement();
	PushActiveSnapshot(GetLatestSnapshot());
	ledger_add_quarantined(ledger, ENTRY_WITHHELD, span, "reason = 'late'");
	ledger_add_quarantined(ledger, ENTRY_WITHHELD, (TimeSpan){horizon, span.until},
						   "reason = 'future'");
	ledger_add_quarantined(ledger, ENTRY_MISSED, near, "reason = 'future'");
	ledger_add_quarantined(ledger, ENTRY_MISSED, span, "reason IN ('error', 'no_match')");
	ledger_add_quarantined(ledger, ENTRY_PARTLY_LATE, span, "reason = 'partly_late'");

	/* Not for a withheld row: it takes no second entry, so another row of its time would. */
	ledger_add_quarantined(ledger, ENTRY_ANY, near, "reason = 'future'");
	ledger_add_quarantined(ledger, ENTRY_ANY, span, "reason IN ('error', 'no_match')");
	PopActiveSnapshot();
}

typedef struct LeftOut
{
	Engine *engine;
	SortedTimes entry_times;
} LeftOut;

static void
note_left_out(void *arg, int row)
{
	const LeftOut *left_out = arg;
	Engine *engine = left_out->engine;
	EventTime time = row_time(&engine->rows, row);

	if (sorted_times_before(&left_out->entry_times, time + 1) >
		sorted_times_before(&left_out->entry_times, time))
		ledger_add(engine->replay->ledger, ENTRY_LEFT_OUT, time, engine_row_json(engine, row), 0);
}

/* Rows from before a view without a backfill stay out, but reconcile may have quarantined some. */
static void
load_left_out(Engine *engine, const Selection *selection)
{
	const View *view = engine->view;
	LeftOut left_out = {engine};
	Selection scan = {0};
	ListCell *cell;

	if (view->options.backfill || ledger_is_empty(engine->replay->ledger))
		return;
	left_out.entry_times = statement_times(
		psprintf("SELECT DISTINCT event_time::%s FROM %s "
				 "WHERE reconciled_at IS NULL AND isfinite(event_time)",
				 format_type_be(engine->query->time_type), qualified_name(view->quarantine)));
	if (left_out.entry_times.count == 0)
		return;
	scan.span =
		(TimeSpan){Max(selection->span.from, left_out.entry_times.times[0]),
				   Min(selection->span.until,
					   time_add(left_out.entry_times.times[left_out.entry_times.count - 1], 1))};
	foreach(cell, selection->conditions)
	{
		scan.conditions = list_make1(psprintf("(%s) IS NOT TRUE", (char *) lfirst(cell)));
		(void) rows_scan(table_source_open(view, engine->query, &scan), &engine->rows, scan.span,
						 note_left_out, &left_out);
	}
}

static void
emit_open_windows(void *arg, KeyRef *key)
{
	((Engine *) arg)->model->emit_open(arg, key, 0);
}

static void
save_state(Engine *engine)
{
	store_evict(&engine->store, linitial(engine->store.buckets));
	engine->progress->directory = store_save(&engine->store);
	(void) engine_count_state(engine);
}

static bool
is_in_no_closed_session(void *sessions, Engine *engine, uint32 row)
{
	return !closed_sessions_have(sessions, engine, row);
}

/* Each period is computed whole, so even its sessions in closed time are written. */
static void
replay_whole_periods(Engine *engine, Selection *selection, Unclosed *unclosed)
{
	Replay *replay = engine->replay;

	selection->span.from = window_first_time_needed(&engine->query->window, unclosed->closed_until);
	replay->arg = closed_sessions_load(engine, selection->span.from);
	replay->takes = replay->arg ? is_in_no_closed_session : NULL;
	unclosed->closed_until = selection->span.from;
}

static void
replay_table(const Rebuild *rebuild, Progress *progress, Unclosed *unclosed, uint32 required_keys)
{
	OpenSessions *sessions = unclosed->sessions;
	Selection selection = {
		.span = {window_first_time_after(&rebuild->query->window, unclosed->closed_until),
				 progress->counters.backfill_from},
		.conditions = source_conditions(rebuild->view, rebuild->query, progress, true)};
	Engine *engine = replay_open(rebuild->view, rebuild->query, progress,
								 (Output){.put = put_unclosed,
										  .fail = fail_unclosed,
										  .recount = pass_recount,
										  .arg = unclosed,
										  .wants_rejected = sessions != NULL});

	engine->careful = engine->writes = true;
	engine->rows.required_keys = required_keys;
	engine->replay->closed_until = unclosed->closed_until;
	if (view_corrects(rebuild->old_view) && rebuild->query->window.kind == WINDOW_SESSION)
		replay_whole_periods(engine, &selection, unclosed);
	engine->replay->judged = selection.span;
	load_quarantine(engine, selection.span, view_corrects(rebuild->old_view));
	load_left_out(engine, &selection);
	if (rebuild->redoes_closed)
		unclosed->closed_until = selection.span.from = TIME_MIN;
	else if (sessions != NULL)
		open_sessions_attach(sessions, engine);
	progress_delete_checkpoint(progress);
	if (!view_corrects(rebuild->old_view))
		progress_delete_stragglers(progress->view_id);
	recompute_rows(engine, &selection, NULL);
	replay_finish(engine);
	if (sessions != NULL)
		open_sessions_finish(sessions, engine);
	else if (progress->counters.partial_until > progress->counters.watermark)
		engine_visit_keys(engine, 0, emit_open_windows);
	ranking_finish(engine);
	save_state(engine);
}

/* It has the old options, which say what the queue holds and how its rows are judged. */
static Engine *
open_skeleton(const Rebuild *rebuild, Progress *progress)
{
	bool is_new = rebuild->queue_suits_query &&
				  view_corrects(rebuild->view) == view_corrects(rebuild->old_view);
	Engine *skeleton = is_new
						   ? skeleton_open(rebuild->view, rebuild->query, progress, true)
						   : skeleton_open(rebuild->old_view, rebuild->old_query, progress, true);

	if (view_corrects(rebuild->old_view))
		debts_open(skeleton);
	return skeleton;
}

/* What is closed and owed at the new watermark. */
static void
note_closed(const Rebuild *rebuild, Engine *skeleton, EventTime rebuilt_after)
{
	ProgressCounters *counters = skeleton->counters;

	skeleton->settled = counters->watermark;
	skeleton->freed_floor = rebuilt_after;
	counters->freed_until = freed_by(skeleton, counters->watermark);
	if (skeleton->debts != NULL)
	{
		(void) debts_take(
			skeleton, (Ends){view_corrects(rebuild->view) ? rebuilt_after : TIME_MIN, TIME_MAX});
		debts_prune(skeleton);
		(void) debts_save(skeleton);
	}
	counters->closed_until =
		view_corrects(rebuild->view) ? shown_closed_until(skeleton) : counters->freed_until;
}

EventTime
engine_rebuild(const Rebuild *rebuild)
{
	Progress *progress = progress_require(rebuild->view->id, SnapshotSelf);
	Engine *skeleton = open_skeleton(rebuild, progress);
	EventTime closed_until = closed_by(skeleton, progress->counters.watermark);
	Unclosed unclosed = {.output = rebuild->output, .closed_until = closed_until};

	/* Before its backfill a view has no state, and the backfill will run the new query. */
	if (progress->position == 0 && rebuild->view->options.backfill)
		return closed_until;

	/* The result table still has the old query's columns, and both queries have the same keys. */
	skeleton->rows.required_keys = engine_required_keys(rebuild->old_view, rebuild->old_query);
	if (rebuild->query->window.kind == WINDOW_SESSION && skeleton->debts == NULL)
		unclosed.sessions = open_sessions_copy(skeleton, rebuild->old_view, rebuild->old_query);
	if (view_is_captured(rebuild->view))
		consume_queue(skeleton);
	replay_table(rebuild, progress, &unclosed, skeleton->rows.required_keys);
	note_closed(rebuild, skeleton, closed_until);
	progress_write(progress);
	CommandCounterIncrement();
	registry_wake_at_commit();
	return closed_until;
}

EventTime
engine_open_windows_from(const View *view, ViewQuery *query)
{
	Progress *progress = progress_require(view->id, SnapshotSelf);
	EventTime from;

	if (query->window.kind == WINDOW_SESSION && !view_corrects(view))
		from = open_sessions_from(
			open_sessions_copy(skeleton_open(view, query, progress, false), view, query));
	else
		from = window_first_time_needed(&query->window, progress->counters.closed_until);
	return Max(from, progress->counters.first_start);
}
