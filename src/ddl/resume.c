/*
 * resume.c
 *		Starts a view anew, but keeps its closed results.
 *
 * This serves where replace_view() cannot: on tables that drop_view() kept, over another table, or
 * in a transaction that cannot wait for the worker. The view gets the progress of one that is in
 * the middle of a backfill, which has read the table up to a "cut":
 *
 *	   closed windows   |   fired windows   |   open windows
 *	--------------------+-------------------+---------------------> event time
 *	    stay as they    ^ closed_until      ^ the cut
 *	    are               computed here       left to the worker's backfill
 *
 * Rows from before the cut are replayed as by replace_view(), so those of closed windows are
 * neither counted again nor taken for late. Writers are locked out, so the table has exactly the
 * rows that the queue will not bring. A logical source has no slot yet, and so no such moment: its
 * cut is at closed_until.
 */
#include "postgres.h"

#include "access/xact.h"
#include "storage/lmgr.h"
#include "utils/guc.h"
#include "utils/lsyscache.h"
#include "utils/snapmgr.h"

#include "ddl/create.h"
#include "ddl/kept.h"
#include "ddl/likeness.h"
#include "ddl/lost_history.h"
#include "ddl/replace.h"
#include "ddl/reshape.h"
#include "ddl/resume.h"
#include "engine/engine.h"
#include "query/statement.h"
#include "repair/repair.h"
#include "source/capture/attach.h"
#include "source/cascade.h"
#include "util/sql.h"
#include "worker/warnings.h"

/* window_start, window_end, window_time, is_partial and emitted_at. */
#define ADDED_COLUMNS 5

typedef struct Resumption
{
	const View *view;
	ViewQuery *query;
	ProgressCounters before;
	EventTime oldest;	 /* of the source's rows */
	EventTime open_from; /* the oldest time that the open windows had, if that is known */
	EventTime closed_until;
	EventTime watermark;
	EventTime cut;
} Resumption;

static void
judge_queue(void *restart)
{
	engine_judge_queue(((Restart *) restart)->old, ((Restart *) restart)->old_query);
}

static bool
says_queue_is_unusable(const ErrorData *error)
{
	return error->sqlerrcode == ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE ||
		   error->sqlerrcode == ERRCODE_DATA_CORRUPTED;
}

/* The table still has the other queued rows, but only the queue can tell which came late. */
static ProgressCounters
last_progress(const Restart *restart)
{
	const View *old = restart->old;
	ProgressCounters counters;

	if (old->id != 0 && view_is_captured(old))
		LockRelationOid(old->stream, STREAM_CHANGE_LOCK);
	PushActiveSnapshot(GetTransactionSnapshot());
	if (old->id != 0 && view_is_captured(old))
		(void) run_catching(judge_queue, (void *) restart, says_queue_is_unusable);
	counters = old->id != 0 ? progress_require(old->id, SnapshotSelf)->counters
							: kept_tables_progress(old);
	PopActiveSnapshot();
	return counters;
}

/* Rewriting a row would leave the values in such a column stale. */
static bool
has_other_columns(const View *view, const ViewQuery *query)
{
	return statement_value(psprintf("SELECT count(*) FROM pg_attribute "
									"WHERE attrelid = %u AND attnum > 0 AND NOT attisdropped",
									view->result)) > query->noutputs + ADDED_COLUMNS;
}

/*
 * A fired window whose rows are all gone from the table closes as it is, unless the view follows
 * deletions. The watermark closes no other: those may lack rows that were never read.
 */
static void
choose_cut(Resumption *work)
{
	const View *view = work->view;
	EventTime fired = result_fired_until(view->result, TIME_MAX);

	work->closed_until = work->before.closed_until;
	if (!view_corrects(view))
		work->closed_until =
			Max(work->closed_until, result_fired_until(view->result, work->oldest));
	work->watermark = work->closed_until;
	if (view->source == SOURCE_TABLE && !has_other_columns(view, work->query))
		work->watermark = Max(
			work->watermark, Min(fired, time_add(work->closed_until, view_closing_lateness(view))));
	work->cut = engine_slice_start(work->query, work->watermark);
}

/* The worker writes these again when it reads the rows from the cut on. */
static void
remove_after_cut(const Resumption *work)
{
	Oid type = work->query->time_type;
	int level = use_system_search_path();

	run_statement(psprintf("DELETE FROM %s WHERE window_end > %s",
						   qualified_name(work->view->result),
						   time_literal(type, work->watermark)));
	if (is_recomputable(work->query) && work->cut != TIME_MAX)
		run_statement(psprintf("DELETE FROM %s WHERE event_time >= %s OR event_time IS NULL",
							   qualified_name(work->view->quarantine),
							   time_literal(type, work->cut)));
	AtEOXact_GUC(false, level);
}

static void
carry_counters(const Resumption *work, ProgressCounters *counters)
{
	const ProgressCounters *before = &work->before;

	counters->rows_read = before->rows_read;
	counters->rows_written = before->rows_written;
	counters->corrections = before->corrections;
	memcpy(counters->quarantined, before->quarantined, sizeof(before->quarantined));
	counters->oldest_time = before->oldest_time;
	counters->removed_until = before->removed_until;

	/* A new view would pass over windows whose rows its parent has lost. This one has them. */
	if (counters->first_start <= window_first_time_after(&work->query->window, work->closed_until))
	{
		counters->first_start = before->first_start;
		counters->lost_until = progress_lost_until(before);
	}
}

/* The end of the parent's last window whose rows this view counts before the given time. */
static EventTime
parent_end_before(const Resumption *work, EventTime time)
{
	EventTime low = TIME_MIN;
	EventTime high = TIME_MAX;

	while (low < high)
	{
		EventTime middle = low + (int64) (((uint64) high - (uint64) low) / 2);

		if (query_time_of_parent(work->query, middle) < time)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

/* A parent that has started over may not have closed the rows yet that open windows need. */
static EventTime
parent_position(const Resumption *work)
{
	EventTime closed =
		progress_require(cascade_parent(work->view)->id, SnapshotSelf)->counters.closed_until;
	EventTime unneeded =
		parent_end_before(work, window_first_time_after(&work->query->window, work->closed_until));
	EventTime before_cut = parent_end_before(work, work->cut);

	return Min(before_cut, Max(closed, unneeded));
}

static void
write_progress(const Resumption *work)
{
	const View *view = work->view;
	Progress *progress = progress_require(view->id, SnapshotSelf);
	ProgressCounters *counters = &progress->counters;
	bool reads_closed_rows = view->source == SOURCE_CASCADE && !view->follows_parent;

	carry_counters(work, counters);
	progress->position =
		source_first_position(view, reads_closed_rows ? parent_position(work) : TIME_MIN);

	/* This makes each key's numbers go on from the result table's, as after state_ttl. */
	if (window_is_numbered(&work->query->window))
		counters->partial_until = work->closed_until;
	else
	{
		counters->watermark = work->watermark;
		counters->closed_until = counters->freed_until = work->closed_until;
	}
	if (is_recomputable(work->query))
	{
		progress->start = 0;
		counters->backfill_from = reads_closed_rows ? TIME_MAX : work->cut;
	}
	if (is_recomputable(work->query) && reads_closed_rows)
		stream_reader_store(&(StreamReader){.view_id = view->id, .start = TIME_MIN});
	progress_write(progress);
	CommandCounterIncrement();
}

static void
write_lost_until(const View *view, EventTime lost_until)
{
	Progress *progress = progress_require(view->id, SnapshotSelf);

	progress->counters.lost_until = lost_until;
	progress_write(progress);
	CommandCounterIncrement();
}

/*
 * With no state to say which rows belong to open sessions, the result table must. A rebuild trusts
 * it only where HAVING and retention have left no session out, so it is not told of those: such
 * sessions are formed again from the table, and dropped as closed.
 */
static void
replay_until_cut(const View *view)
{
	EventTime lost_until = progress_require(view->id, SnapshotSelf)->counters.lost_until;
	ViewQuery *query;
	ViewQuery unfiltered;
	EventTime closed_until;
	Repair repair;
	Rewrite rewrite;

	write_lost_until(view, TIME_MIN);
	repair_begin(&repair, view);
	query = repair.query;
	unfiltered = *query;
	unfiltered.having = NULL;
	repair.query = &unfiltered;
	closed_until = rebuild_unclosed(&repair, view, query, COMPARE_REBUILT, true);
	repair.query = query;
	rewrite_begin(&rewrite, &repair, closed_until);
	comparison_run(&repair.comparison, rewrite_difference, &rewrite);
	rewrite_end(&rewrite);
	repair_end(&repair);
	write_lost_until(view, lost_until);
}

/* The oldest time whose rows the windows that are not closed need. */
static EventTime
needed_from(const Resumption *work)
{
	WindowSpec *window = &work->query->window;

	return window_is_sliced(window) ? window_first_time_after(window, work->closed_until)
									: Min(work->closed_until, work->open_from);
}

/* The view would pass over a window that its state had whole. */
static void
check_parent_has_rows(const Resumption *work, bool discards_history)
{
	const View *view = work->view;
	EventTime first_start = progress_require(view->id, SnapshotSelf)->counters.first_start;

	if (first_start <= Max(needed_from(work), work->before.first_start))
		return;
	if (!discards_history && work->before.oldest_time != TIME_MIN &&
		first_start > work->before.oldest_time)
		ereport(
			ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
			errmsg("cannot rebuild the open windows of view \"%s\"", view->name),
			errdetail("Retention has removed some of their rows from its parent."),
			errhint(
				"Lengthen the parent's retention, and try again when they have closed. To lose them, add discard_history => true."));
	view_warn_of_late_start(view, work->query);
}

static void
warn_of_missing_rows(const Resumption *work)
{
	if (work->view->source != SOURCE_CASCADE && work->before.oldest_time != TIME_MIN &&
		work->oldest > Max(needed_from(work), work->before.oldest_time))
		ereport(WARNING, errmsg("the open windows of view \"%s\" may lose rows", work->view->name),
				errdetail("They are computed from table \"%s\", which lacks the oldest rows that "
						  "the view has read.",
						  get_rel_name(work->view->stream)));
}

/* The table does not show which rows the old view had counted, or would have found late. */
static void
warn_of_unjudged_rows(const Restart *restart)
{
	const View *view = restart->view;
	bool has_same_stream = restart->old->id == 0 || restart->old->stream == view->stream;

	if (view->source == SOURCE_CASCADE || !is_recomputable(restart->query))
		return;
	if (!view->options.backfill)
		warn_of_rows_from_before(view);
	if (has_same_stream && has_uncommitted_rows(view))
		ereport(WARNING,
				errmsg("the closed windows of view \"%s\" may lack rows of this transaction",
					   view->name),
				errdetail("Late rows that it has written so far get no quarantine entry."),
				errhint("windowstream.verify() lists the windows that differ."));
}

static void
read_former_state(const Restart *restart, Resumption *work)
{
	const View *old = restart->old;

	work->before = last_progress(restart);
	PushActiveSnapshot(GetTransactionSnapshot());
	if (old->id == 0)
		work->open_from = kept_tables_open_from(old);
	else
		work->open_from = engine_open_windows_from(old, restart->old_query);
	PopActiveSnapshot();
}

/* Where nothing has closed, there is nothing to keep. */
static void
start_over(const Restart *restart, const ProgressCounters *before)
{
	const View *view = restart->view;

	run_statement(psprintf("DELETE FROM %s", qualified_name(view->result)));
	run_statement(psprintf("DELETE FROM %s", qualified_name(view->quarantine)));
	if (!view->options.backfill && before->rows_read > 0)
		ereport(WARNING, errmsg("the open windows of view \"%s\" have lost their rows", view->name),
				errdetail("With backfill => false, the view takes only new rows."));
}

void
view_resume(const Restart *restart, bool discards_history)
{
	SavedIdentity saved = view_become_owner(restart->view);
	ViewQuery *query = restart->query;
	Resumption work = {restart->view, query, .oldest = TIME_MAX};
	bool has_missed_rows = restart->old->id != 0 ? view_has_missed_rows(restart->old)
												 : kept_tables_lack_rows(restart->old);

	restart_check_isolation();
	if (is_recomputable(query))
		work.oldest = oldest_source_time(work.view, query);
	read_former_state(restart, &work);
	PushActiveSnapshot(GetTransactionSnapshot());
	reshape_check(restart->old, query, RESULTS_KEPT);
	PopActiveSnapshot();
	restart_on_tables(restart, RESULTS_KEPT);

	PushActiveSnapshot(GetTransactionSnapshot());
	choose_cut(&work);
	PopActiveSnapshot();
	if (work.closed_until == TIME_MIN)
		start_over(restart, &work.before);
	else
	{
		if (!window_is_numbered(&query->window))
			remove_after_cut(&work);
		write_progress(&work);
		warn_of_unjudged_rows(restart);
		if (is_recomputable(query) &&
			window_first_time_after(&query->window, work.closed_until) < work.cut)
			replay_until_cut(work.view);
	}
	check_parent_has_rows(&work, discards_history);
	if (is_recomputable(query))
		warn_of_missing_rows(&work);

	/* The closed windows still lack those rows. */
	if (has_missed_rows && work.closed_until != TIME_MIN && view_is_captured(work.view))
		stream_reader_set_missed(work.view->id, true);
	restore_identity(saved);
}
