/*
 * reconcile.c
 *		Rewrites the closed windows that differ from a batch run, in a view and those that read it.
 *
 * The worker is kept out until the transaction ends. Writers are not: their rows are either
 * consumed or queued, and queued rows are left to the worker.
 */
#include "postgres.h"

#include "access/xact.h"
#include "catalog/pg_type.h"
#include "miscadmin.h"
#include "utils/snapmgr.h"

#include "query/statement.h"
#include "repair/loss.h"
#include "repair/rebuild.h"
#include "repair/verify.h"
#include "util/sql.h"

PG_FUNCTION_INFO_V1(windowstream_reconcile);

typedef struct Reconciliation
{
	Comparison comparison;
	bool force;
	bool follows_parent; /* whose own reconciliation may rightly have removed rows */
	MemoryContext context;
	Progress *progress;
	SortedRows *rows;
	EventTime removed_from_parent;
	LossCheck *loss;
	ResultSink *sink;

	int64 count;
	EventTime first_time; /* the window_time of the rewritten rows is in this range */
	EventTime last_time;
	StringInfoData sessions; /* the spans of those that were written, as a multirange's text */
} Reconciliation;

static void
refuse_loss(const View *view, const ViewQuery *query, EventTime start)
{
	ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
			errmsg("the source of view \"%s\" has lost rows that the view counted", view->name),
			errdetail("Rewriting the window that starts at %s could drop them.",
					  time_text(query, start)),
			errhint("Give a span whose rows are all still there, or force => true."));
}

static void
check_loss(Reconciliation *work, const Difference *difference)
{
	const Comparison *comparison = &work->comparison;

	if (work->loss == NULL && !work->follows_parent)
	{
		MemoryContext previous = MemoryContextSwitchTo(work->context);

		work->loss =
			loss_check_create(comparison->view, comparison->query, work->progress, work->rows);
		MemoryContextSwitchTo(previous);
	}
	if (difference->group_start < work->removed_from_parent ||
		(work->loss != NULL && may_have_lost_rows(work->loss, difference)))
		refuse_loss(comparison->view, comparison->query, difference->group_start);
}

static void
rewrite(void *arg, const Difference *difference)
{
	Reconciliation *work = arg;
	const ViewQuery *query = work->comparison.query;
	const ResultRow *row = difference->batch ? difference->batch : difference->stored;

	if (!work->force)
		check_loss(work, difference);
	difference_apply(work->sink, difference);
	work->count++;
	work->first_time = Min(work->first_time, row->end - 1);
	work->last_time = Max(work->last_time, row->end - 1);
	if (work->comparison.whole_groups && difference->batch != NULL)
		appendStringInfo(&work->sessions, "%s[%s,%s)", work->sessions.len > 0 ? "," : "",
						 time_text(query, row->start), time_text(query, row->end));
}

/* The rows all of whose closed windows are in the scope. */
static char *
counted_in_aligned_windows(Reconciliation *work, ViewQuery *query)
{
	const Scope *scope = &work->comparison.scope;
	WindowSpec *window = &query->window;
	const char *until = time_literal(query, first_time_in_windows_after(window, scope->until));
	EventTime from = Max(scope->since, first_time_in_windows_after(window, scope->after));
	bool has_all_closed = scope->until == work->progress->counters.closed_until;

	if (scope->since > window->min_time && scope->since <= window->max_time)
	{
		SliceCache *slices = palloc(sizeof(SliceCache));

		slice_cache_init(slices, window);
		from = Max(from, slice_of(slices, scope->since - 1)->last_end);
	}
	return psprintf("event_time >= %s AND (event_time < %s%s)", time_literal(query, from), until,
					has_all_closed ? " OR reason = 'partly_late'" : "");
}

static void
stamp_quarantine(Reconciliation *work, ViewQuery *query)
{
	const char *counted =
		window_is_aligned(&query->window)
			? counted_in_aligned_windows(work, query)
			: psprintf("event_time OPERATOR(pg_catalog.<@) '{%s}'::%s", work->sessions.data,
					   query->time_type == TIMESTAMPOID ? "pg_catalog.tsmultirange"
														: "pg_catalog.tstzmultirange");

	run_statement(psprintf("UPDATE %s SET reconciled_at = windowstream.clock() "
						   "WHERE reconciled_at IS NULL "
						   "AND reason IN ('late', 'partly_late', 'future') AND %s",
						   qualified_name(work->comparison.view->quarantine), counted));
}

static void
check_reconcilable(const View *view, const ViewQuery *query, bool force)
{
	check_replayable(view, query, "reconcile");
	if (force)
		return;
	check_order_is_irrelevant(view, "With force => true, the order of the table stands for it.");
	if (query->lookups != NIL)
		ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
				errmsg("view \"%s\" has lookup joins", view->name),
				errdetail("The joined tables may have changed since its rows were counted."),
				errhint("With force => true, their present rows are used."));
}

/* A child's open windows hold what it took from the parent's rows before they were rewritten. */
static void
rebuild_child(Reconciliation *work, ViewQuery *query)
{
	const View *view = work->comparison.view;
	EventTime from =
		first_time_in_windows_after(&query->window, work->progress->counters.closed_until);

	if (work->comparison.scope.last_start < from)
		return;
	if (!work->force && window_is_aligned(&query->window) && from < work->removed_from_parent)
		refuse_loss(view, query, from);
	discard_state(view);
	rebuild_state(view, rebuild_read_rows(view, query));
}

/* A TooWideHandler. */
static void
warn_too_wide(void *query, Datum *values, bool *nulls, const char *error)
{
	ereport(WARNING, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
			errmsg("left out a result row of the window that starts at %s: %s",
				   time_text(query, DatumGetTimestamp(values[0])), error));
}

static void reconcile_children(const View *parent, const Reconciliation *work);

/* The view is locked. */
static int64
reconcile(const View *view, Scope scope, bool force, bool follows_parent)
{
	Reconciliation work = {.comparison = {.view = view, .scope = scope, .visit = rewrite},
						   .force = force,
						   .follows_parent = follows_parent,
						   .context = CurrentMemoryContext,
						   .first_time = TIME_MAX,
						   .last_time = TIME_MIN};
	SavedIdentity saved;
	ViewQuery *query;

	check_stack_depth();
	push_source_snapshot(view);
	saved = view_become_owner(view);
	query = query_load(view);
	check_reconcilable(view, query, force);
	initStringInfo(&work.sessions);
	work.comparison.arg = &work;
	work.progress = progress_require(view, GetActiveSnapshot());
	work.removed_from_parent = removed_from_parent(view);
	work.rows = run_batch_for(&work.comparison, query, work.progress);
	work.sink = result_open(view->result, query);
	result_skip_too_wide(work.sink, warn_too_wide, query);
	compare_with_batch(&work.comparison);
	(void) result_close(work.sink);
	sorted_rows_end(work.rows);
	if (follows_parent)
		rebuild_child(&work, query);
	else
		stamp_quarantine(&work, query);
	restore_identity(saved);
	PopActiveSnapshot();
	if (work.count > 0)
		reconcile_children(view, &work);
	return work.count;
}

/* Children follow whoever owns them, as they follow the worker's writes. */
static void
reconcile_children(const View *parent, const Reconciliation *work)
{
	Scope touched = {TIME_MIN, work->first_time, TIME_MAX, work->last_time};
	ListCell *cell;

	foreach(cell, view_list_current())
	{
		View *child = lfirst(cell);

		if (child->stream == parent->result && (child = view_lock(child)) != NULL)
			(void) reconcile(child, touched, work->force, true);
	}
}

Datum
windowstream_reconcile(PG_FUNCTION_ARGS)
{
	View *view = view_to_repair(fcinfo);

	PreventCommandIfReadOnly("reconcile()");
	check_read_committed("reconcile()");
	sync_if_possible(view);
	view = view_lock_for_change(view->result);
	PG_RETURN_INT64(reconcile(view, scope_of_arguments(view, fcinfo), PG_GETARG_BOOL(3), false));
}
