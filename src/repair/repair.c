/*
 * repair.c
 *		The steps that verify(), reconcile() and replace_view() have in common.
 */
#include "postgres.h"

#include "access/xact.h"
#include "catalog/pg_inherits.h"
#include "storage/lmgr.h"
#include "utils/snapmgr.h"

#include "query/statement.h"
#include "repair/repair.h"
#include "sink/leaves.h"
#include "sink/partition_drops.h"
#include "source/cascade.h"
#include "util/sql.h"
#include "worker/requests.h"

void
lock_read_tables(List *tables)
{
	ListCell *cell;

	foreach(cell, tables)
	{
		LockRelationOid(lfirst_oid(cell), AccessShareLock);
		(void) find_all_inheritors(lfirst_oid(cell), AccessShareLock, NULL);
	}
}

/* A snapshot that was taken after the result's lock can have lost no partition. */
static void
see_all_partitions(const View *view)
{
	if (IsolationUsesXactSnapshot())
		check_no_drop_since_snapshot(view, TIME_MIN);
	leaves_catch_up(view->result, GetActiveSnapshot());
}

/*
 * The snapshot comes after the locks: to an earlier one, a table that was rewritten, or truncated
 * and filled again, looks empty.
 */
void
repair_begin(Repair *repair, const View *view)
{
	lock_read_tables(list_make3_oid(view->stream, view->result, view->quarantine));
	lock_read_tables(query_relations(view));
	PushActiveSnapshot(GetTransactionSnapshot());
	see_all_partitions(view);
	if (view->source == SOURCE_CASCADE)
		see_all_partitions(cascade_parent(view));
	*repair = (Repair){.view = view, .caller = view_become_owner(view)};
	repair->query = query_load(view);
	repair->progress = progress_require(view->id, GetActiveSnapshot());
	repair->whole_from = cascade_whole_from(view, repair->query, GetActiveSnapshot());
	repair->loss = (LossCheck){view, repair->query, repair->progress, CurrentMemoryContext};
}

void
repair_end(Repair *repair)
{
	restore_identity(repair->caller);
	PopActiveSnapshot();
}

static void
sync_view(void *view)
{
	request_sync(view, TIME_MAX);
}

static bool
says_sync_is_impossible(const ErrorData *error)
{
	return error->sqlerrcode == ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE ||
		   ERRCODE_TO_CATEGORY(error->sqlerrcode) == ERRCODE_INVALID_TRANSACTION_STATE;
}

void
sync_if_possible(const View *view)
{
	(void) run_catching(sync_view, (void *) view, says_sync_is_impossible);
}

bool
is_recomputable(const ViewQuery *query)
{
	return !window_is_numbered(&query->window) && query->time_kind == TIME_OF_EVENT;
}

void
check_recomputable(const View *view, const ViewQuery *query, const char *action)
{
	if (!is_recomputable(query))
		ereport(
			ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
			errmsg("cannot %s view \"%s\"", action, view->name),
			errdetail("Its windows depend on %s, which the source does not record.",
					  query->time_kind == TIME_OF_EVENT ? "the order of arrival" : "the clock"),
			errhint(
				"This needs tumble, hop, cumulate, rolling or session windows over an event time."));
}

void
check_order_is_irrelevant(const View *view, const char *hint)
{
	if (view->options.keep_last != OPTION_OFF || view->options.keep_near != NULL)
		ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				errmsg("the results of view \"%s\" depend on the order of arrival", view->name),
				errdetail("It uses keep_last or keep_near, and the source does not record that."),
				errhint("%s", hint));
}

Scope
scope_within_parent(const Repair *repair, Scope scope)
{
	if (repair->whole_from > Max(scope.since, repair->progress->counters.first_start))
		ereport(NOTICE,
				errmsg("passing over the windows of view \"%s\" that start before %s",
					   repair->view->name, time_text(repair->query->time_type, repair->whole_from)),
				errdetail("Its parent no longer has all of their rows."));
	scope.since = Max(scope.since, repair->whole_from);
	return scope;
}

/* The rows that the scope's windows hold, or that can show a session to reach beyond the scope. */
static TimeSpan
rows_needed(ViewQuery *query, const Scope *scope)
{
	int64 gap = query_constant_gap(query);

	if (window_is_sliced(&query->window))
		return (TimeSpan){Max(scope->since, window_first_time_after(&query->window, scope->after)),
						  scope->until};
	return (TimeSpan){gap > 0 ? time_add(scope->since, -gap) : TIME_MIN, time_add(scope->until, 1)};
}

/* The rows all of whose windows are in the scope. For sessions the comparison has the last word. */
static TimeSpan
rows_within(ViewQuery *query, const Scope *scope)
{
	WindowSpec *window = &query->window;
	TimeSpan span = {scope->since, Min(scope->until, time_add(scope->last_start, 1))};

	if (!window_is_sliced(window))
		return span;
	span.from = rows_needed(query, scope).from;
	span.until = Min(span.until, window_first_time_after(window, scope->until));
	if (scope->since > window->min_time && scope->since <= window->max_time)
	{
		EventTime last_end = window_slice_at(window, scope->since - 1).last_end;

		span.from = Max(span.from, last_end);
	}
	return span;
}

EventTime
first_stored_start(const Repair *repair, EventTime time)
{
	char *literal = time_literal(repair->query->time_type, time);

	return statement_value(
		psprintf("SELECT least(min(window_start), %s) FROM %s WHERE window_end >= %s", literal,
				 qualified_name(repair->view->result), literal));
}

/* Whether every closed window ends by this time. */
static bool
has_last_closed(const Repair *repair, EventTime until)
{
	WindowSpec *window = &repair->query->window;
	EventTime closed_until = repair->progress->counters.closed_until;

	if (!window_is_sliced(window) || until < window->min_time || until > window->max_time)
		return until >= closed_until;
	return window_first_ending_after(window, until).end > closed_until;
}

void
recompute_closed(Repair *repair, Scope scope, bool judges)
{
	const ProgressCounters *counters = &repair->progress->counters;
	Recomputation request = {
		.view = repair->view, .query = repair->query, .progress = repair->progress};

	scope.until = Min(scope.until, counters->closed_until);

	/* A backfill leaves out expired windows before retention has got that far. */
	scope.after = Max(scope.after, Max(counters->removed_until, progress_lost_until(counters)));
	request.output =
		comparison_begin(&repair->comparison, repair->view, repair->query, COMPARE_CLOSED);
	repair->comparison.scope = scope;
	request.span = rows_needed(repair->query, &scope);
	if (judges)
	{
		EventTime last = Min(scope.until, time_add(scope.last_start, 1));

		request.whole = rows_within(repair->query, &scope);
		request.judged = request.span;
		if (!window_is_sliced(&repair->query->window))
			request.judged = (TimeSpan){Max(scope.since, first_stored_start(repair, scope.after)),
										request.whole.until};

		/* A partly late row is in its open windows already. */
		request.partly_late_until =
			has_last_closed(repair, scope.until) ? last : request.whole.until;
	}
	repair->loss.nqueued = engine_recompute(&request);
}
