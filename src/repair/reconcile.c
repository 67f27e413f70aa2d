/*
 * reconcile.c
 *		Rewrites the closed windows that differ from a recomputation, in a view and its children.
 *
 * The worker is kept out until the transaction ends. Writers are not: their rows are either
 * consumed or queued, and queued rows are left to the worker.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/snapmgr.h"

#include "query/join.h"
#include "query/statement.h"
#include "repair/repair.h"
#include "util/sql.h"

typedef struct Reconciliation
{
	Repair repair;
	Rewrite rewrite;
	bool force;
	bool has_warned;
} Reconciliation;

/* Without "force" this refuses the whole call. With it, the child is left as it is. */
static void
report_stranded_child(Reconciliation *work, const char *detail)
{
	if (!work->has_warned)
		ereport(work->force ? WARNING : ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
				errmsg("view \"%s\" cannot follow the rewritten rows of its parent",
					   work->repair.view->name),
				errdetail("%s", detail),
				work->force
					? 0
					: errhint("With force => true, the parent is reconciled all the same."));
	work->has_warned = true;
}

static bool
parent_lacks_rows(Reconciliation *work, EventTime start)
{
	if (start < work->repair.whole_from)
		report_stranded_child(
			work, "Retention has removed other rows of the same windows from the parent.");
	return start < work->repair.whole_from;
}

static void
rewrite_if_safe(void *arg, const Difference *difference)
{
	Reconciliation *work = arg;
	bool changes = difference->stored != NULL || difference->error == NULL;

	if (parent_lacks_rows(work, difference->group_start))
		return;
	if (changes && !work->force && may_have_lost_rows(&work->repair.loss, difference))
		ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
				errmsg("the source of view \"%s\" has lost rows that the view counted",
					   work->repair.view->name),
				errdetail("Rewriting the window that starts at %s could drop them.",
						  time_text(work->repair.query->time_type, difference->group_start)),
				errhint("Give a span whose rows are all still there, or force => true."));
	rewrite_difference(&work->rewrite, difference);
}

/* Returns the span of the closed rows that it rewrote. */
static TimeSpan
rewrite_compared(Reconciliation *work)
{
	rewrite_begin(&work->rewrite, &work->repair, work->repair.progress->counters.closed_until);
	comparison_run(&work->repair.comparison, rewrite_if_safe, work);
	rewrite_end(&work->rewrite);
	return work->rewrite.closed_times;
}

static void
check_reconcilable(const Repair *repair, bool force)
{
	check_recomputable(repair->view, repair->query, "reconcile");
	if (force)
		return;
	check_order_is_irrelevant(repair->view,
							  "With force => true, the order of the table stands for it.");
	if (repair->query->join != NULL && repair->query->join->relations != NIL)
		ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
				errmsg("view \"%s\" has lookup joins", repair->view->name),
				errdetail("The joined tables may have changed since its rows were counted."),
				errhint("With force => true, their present rows are used."));
}

/* Views built on this one may keep their windows for longer, and will never get these rows. */
static void
warn_of_expired_rows(const Repair *repair, Scope scope)
{
	Oid type = repair->query->time_type;
	EventTime until =
		window_first_time_after(&repair->query->window, repair->progress->counters.removed_until);
	int64 count = statement_value(psprintf(
		"SELECT count(*) FROM %s WHERE reason = 'late' AND reconciled_at IS NULL AND event_time >= %s AND event_time < %s",
		qualified_name(repair->view->quarantine), time_literal(type, scope.since),
		time_literal(type, Min(until, scope.until))));

	if (count > 0)
		ereport(WARNING,
				errmsg_plural("%lld late row stays in quarantine",
							  "%lld late rows stay in quarantine", count, (long long) count),
				errdetail("Retention has removed the windows of that time."));
}

int64
view_reconcile(const View *view, Scope scope, bool force)
{
	Reconciliation work = {.force = force};
	TimeSpan rewritten;

	repair_begin(&work.repair, view);
	check_reconcilable(&work.repair, force);
	recompute_closed(&work.repair, scope_within_parent(&work.repair, scope), true);
	rewritten = rewrite_compared(&work);
	warn_of_expired_rows(&work.repair, scope);
	repair_end(&work.repair);
	reconcile_children(view, rewritten, force);
	return work.rewrite.count;
}

/*
 * A child's open windows hold what it took from the parent's rows before they were rewritten. The
 * new rows can link a closed session to an open one, so sessions are redone in a single pass.
 * A child that follows its parent's changes corrects what has not closed by itself.
 */
static TimeSpan
follow_parent(Reconciliation *work, TimeSpan touched)
{
	Repair *repair = &work->repair;
	const ProgressCounters counters = repair->progress->counters;
	bool is_sliced = window_is_sliced(&repair->query->window);
	EventTime open_from = engine_open_windows_from(repair->view, repair->query);
	bool rebuilds;
	Scope scope = {TIME_MIN, touched.from, TIME_MAX, is_sliced ? touched.until - 1 : TIME_MAX};
	TimeSpan rewritten = {TIME_MAX, TIME_MIN};

	if (!is_sliced)
		open_from =
			Max(Min(open_from, first_stored_start(repair, touched.from)), counters.first_start);
	rebuilds = !repair->view->follows_parent && (!is_sliced || touched.until > open_from) &&
			   !parent_lacks_rows(work, open_from);
	if (is_sliced || !rebuilds)
	{
		recompute_closed(repair, scope, true);
		rewritten = rewrite_compared(work);
	}
	if (!rebuilds)
		return rewritten;
	(void) rebuild_unclosed(repair, repair->view, repair->query,
							is_sliced ? COMPARE_REBUILT : COMPARE_REDONE, true);
	if (!is_sliced)
		repair->comparison.scope.after =
			Max(Min(touched.from, counters.closed_until), counters.removed_until);
	touched = rewrite_compared(work);
	return is_sliced ? rewritten : touched;
}

/* Covers the child's event times of the parent's rows whose window_time is in the span. */
static TimeSpan
times_in_child(const ViewQuery *child, TimeSpan window_times)
{
	if (child->parent_time == NULL && child->origin.recrossed == NULL)
		return window_times;
	return (TimeSpan){query_time_of_parent(child, window_times.from),
					  time_add(window_times.until, MAX_JUMP)};
}

/* Children follow whoever owns them, as they follow the worker's writes. */
void
reconcile_children(const View *parent, TimeSpan rewritten, bool force)
{
	ListCell *cell;

	check_stack_depth();
	foreach(cell, rewritten.from < rewritten.until ? view_list_current() : NIL)
	{
		View *child = lfirst(cell);
		Reconciliation work = {.force = force};
		TimeSpan followed = {TIME_MAX, TIME_MIN};

		if (child->stream != parent->result || (child = view_lock(child)) == NULL)
			continue;
		repair_begin(&work.repair, child);
		if (is_recomputable(work.repair.query))
		{
			check_reconcilable(&work.repair, force);
			followed = follow_parent(&work, times_in_child(work.repair.query, rewritten));
		}
		else
			report_stranded_child(&work, "Its windows depend on how the rows arrived.");
		repair_end(&work.repair);
		reconcile_children(child, followed, force);
	}
}

/* The snapshot shows the result table as the transaction has altered it. */
int64
finish_rebuild(Repair *repair, const View *changed, EventTime closed_until, bool force)
{
	Rewrite rewrite;

	PushActiveSnapshot(GetTransactionSnapshot());
	rewrite_begin(&rewrite, repair, closed_until);
	comparison_run(&repair->comparison, rewrite_difference, &rewrite);
	rewrite_end(&rewrite);
	PopActiveSnapshot();
	repair_end(repair);
	reconcile_children(changed, rewrite.closed_times, force);
	return rewrite.count;
}
