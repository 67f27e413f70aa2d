/*
 * rewrite.c
 *		Brings a view's result table and quarantine in line with a recomputation.
 */
#include "postgres.h"

#include "access/xact.h"
#include "utils/snapmgr.h"

#include "query/statement.h"
#include "repair/repair.h"

static Quarantine *
quarantine_of(Rewrite *rewrite)
{
	const Repair *repair = rewrite->repair;
	MemoryContext previous = MemoryContextSwitchTo(repair->loss.context);

	if (rewrite->quarantine == NULL)
		rewrite->quarantine = quarantine_open(repair->view->quarantine, repair->comparison.query,
											  &repair->progress->counters);
	MemoryContextSwitchTo(previous);
	return rewrite->quarantine;
}

/* Repairing a view again must not repeat its entries. */
static void
quarantine_once(Rewrite *rewrite, const ResultRow *window, const char *error)
{
	if (!quarantine_has_window(quarantine_of(rewrite), window))
		quarantine_put_window(rewrite->quarantine, window, error);
}

/* A TooWideHandler. */
static void
leave_out_wide_row(void *arg, const ResultRow *row, const char *error)
{
	Rewrite *rewrite = arg;

	quarantine_once(rewrite, row, error);
	ereport(WARNING, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
			errmsg("left out a result row of the window that starts at %s: %s",
				   time_text(rewrite->repair->query->time_type, row->start), error));
}

void
rewrite_begin(Rewrite *rewrite, Repair *repair, EventTime closed_until)
{
	*rewrite = (Rewrite){.repair = repair,
						 .results = result_open(repair->view->result, repair->comparison.query),
						 .closed_until = closed_until,
						 .closed_times = {TIME_MAX, TIME_MIN}};
	result_skip_too_wide(rewrite->results, leave_out_wide_row, rewrite);
}

/* An open window gets a row only in place of an early result. Sessions see to that themselves. */
static bool
is_wanted(const Rewrite *rewrite, const Difference *difference)
{
	const Repair *repair = rewrite->repair;
	const ViewQuery *query = repair->comparison.query;

	if (difference->stored != NULL || !difference->computed->is_partial ||
		!window_is_sliced(&query->window))
		return true;
	return query->limit != OPTION_OFF &&
		   difference->computed->end <= repair->progress->counters.partial_until;
}

void
rewrite_difference(void *arg, const Difference *difference)
{
	Rewrite *rewrite = arg;
	ProgressCounters *counters = &rewrite->repair->progress->counters;
	bool removes = difference->computed == NULL || difference->error != NULL;
	const ResultRow *row = removes ? difference->stored : difference->computed;

	if (difference->error != NULL && row != NULL)
		quarantine_put_window(quarantine_of(rewrite), difference->computed, difference->error);
	else if (difference->error != NULL)
		quarantine_once(rewrite, difference->computed, difference->error);
	if (row == NULL || !is_wanted(rewrite, difference))
		return;

	/* A part of an open session can have the bounds of a closed one. Adding it then fails. */
	result_put(rewrite->results,
			   removes				? ROW_REMOVE
			   : difference->stored ? ROW_REPLACE
									: ROW_ADD,
			   row);
	rewrite->count++;
	if (row->is_partial)
		counters->partial_until = Max(counters->partial_until, row->end);
	if (row->end <= rewrite->closed_until)
		rewrite->closed_times = (TimeSpan){Min(rewrite->closed_times.from, row->end - 1),
										   Max(rewrite->closed_times.until, row->end)};
}

/* Writing the progress makes the worker load its state again, so that is done only if need be. */
void
rewrite_end(Rewrite *rewrite)
{
	const Repair *repair = rewrite->repair;
	const StringInfoData *recounted = &repair->comparison.recounted;
	int64 written = result_close(rewrite->results);

	if (repair->comparison.kind != COMPARE_CLOSED)
		repair->progress->counters.rows_written += written;
	if (rewrite->quarantine != NULL)
		quarantine_close(rewrite->quarantine);
	if (recounted->len > 0)
		quarantine_reconcile(repair->view->quarantine, recounted->data + 1);
	if (memcmp(&repair->progress->counters,
			   &progress_require(repair->view->id, SnapshotSelf)->counters,
			   sizeof(ProgressCounters)) != 0)
		progress_write(repair->progress);
	CommandCounterIncrement();
}

EventTime
rebuild_unclosed(Repair *repair, const View *view, ViewQuery *query, ComparisonKind kind,
				 bool queue_suits_query)
{
	EventTime closed_until = engine_rebuild(
		&(Rebuild){.old_view = repair->view,
				   .old_query = repair->query,
				   .view = view,
				   .query = query,
				   .queue_suits_query = queue_suits_query,
				   .redoes_closed = kind == COMPARE_REDONE,
				   .output = comparison_begin(&repair->comparison, view, query, kind)});

	repair->progress = progress_require(view->id, SnapshotSelf);
	repair->comparison.scope.after = closed_until;
	return closed_until;
}
