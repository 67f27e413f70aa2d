/*
 * lost_history.c
 *		Refuses to empty a view whose results its source could not give again.
 *
 * A window that ends before the source's oldest row is lost for certain. One that only starts
 * before that row is normal for the first window, so it counts as lost only if the view has read
 * an older row. Expired windows that only wait for their partition's drop are no loss.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "miscadmin.h"
#include "utils/builtins.h"
#include "utils/snapmgr.h"

#include "ddl/kept.h"
#include "ddl/lost_history.h"
#include "query/statement.h"
#include "repair/repair.h"
#include "util/sql.h"

typedef struct Reach
{
	Oid time_type;
	EventTime oldest;	  /* that the view will read again, or TIME_MAX */
	EventTime cut_until;  /* a window that ends by then and starts before "oldest" has lost rows */
	const char *obstacle; /* why the view will read none of the source's rows, or NULL */
} Reach;

EventTime
oldest_source_time(const View *view, ViewQuery *query)
{
	EventTime oldest;

	lock_read_tables(list_make1_oid(view->stream));
	PushActiveSnapshot(GetTransactionSnapshot());
	oldest = engine_oldest_time(view, query, (SortedTimes){0});
	PopActiveSnapshot();
	return oldest;
}

static ProgressCounters
former_progress(const View *old)
{
	ProgressCounters counters;

	if (old->id != 0)
		return progress_require(old->id, SnapshotSelf)->counters;
	PushActiveSnapshot(GetTransactionSnapshot());
	counters = kept_tables_progress(old);
	PopActiveSnapshot();
	return counters;
}

/* The results are judged by the event time that made them, if the table still has it. */
static Reach
reach_of_source(const Restart *restart)
{
	const View *old = restart->old;
	bool by_old_time = restart->old_query != NULL && old->stream == restart->view->stream &&
					   restart->old_query->time_kind == TIME_OF_EVENT;
	ViewQuery *query = by_old_time ? restart->old_query : restart->query;
	ProgressCounters before = former_progress(old);
	Reach reach = {query->time_type, TIME_MAX, TIME_MIN};

	if (restart->query->time_kind != TIME_OF_EVENT)
		reach.obstacle = "Windows by the clock take only new rows.";
	else if (!restart->view->options.backfill)
		reach.obstacle = "With backfill => false, the view takes only new rows.";
	else
		reach.oldest = oldest_source_time(by_old_time ? old : restart->view, query);

	/* A view that corrects has taken removed rows out of the windows that are not closed. */
	if (before.oldest_time != TIME_MIN && before.oldest_time < reach.oldest)
		reach.cut_until = view_corrects(old) ? before.closed_until : TIME_MAX;
	return reach;
}

/* A window of the view is lost if it ends by "lowest", the oldest time that it will be given. */
static void
check_results(const View *view, const Reach *reach, const char *lowest)
{
	EventTime expired_until =
		view->id != 0 ? progress_require(view->id, SnapshotSelf)->counters.removed_until : TIME_MIN;
	SavedIdentity saved = become_role(view->owner);
	const char *oldest = time_literal(reach->time_type, reach->oldest);
	Oid type = result_has_time_zone(view->result) ? TIMESTAMPTZOID : TIMESTAMPOID;
	EventTime first;

	PushActiveSnapshot(GetTransactionSnapshot());
	first = statement_value(
		psprintf("SELECT coalesce(min(window_start), 'infinity')::%s FROM %s "
				 "WHERE window_start < %s AND (window_end <= %s OR window_end <= %s) "
				 "AND window_end > %s",
				 format_type_be(type), qualified_name(view->result), oldest, lowest,
				 time_literal(reach->time_type, reach->cut_until),
				 time_literal(type, view_is_partitioned(view) ? expired_until : TIME_MIN)));
	PopActiveSnapshot();
	restore_identity(saved);
	if (first == TIME_MAX)
		return;
	ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
			errmsg("view \"%s\" has results that cannot be computed again", view->name),
			errdetail("They start at %s. %s", time_text(type, first),
					  reach->obstacle ? reach->obstacle
					  : reach->oldest == TIME_MAX
						  ? "The source has no rows."
						  : psprintf("The source's oldest row is of %s.",
									 time_text(reach->time_type, reach->oldest))),
			errhint("To lose them, add discard_history => true."));
}

/* A child that is windowed by the start of its parent's windows has times before the oldest row. */
static void
check_children(const View *parent, const Reach *reach, EventTime parents_lowest)
{
	ListCell *cell;

	check_stack_depth();
	foreach(cell, views_of_streams(view_list_current(), list_make1_oid(parent->result)))
	{
		const View *child = lfirst(cell);
		SavedIdentity saved = view_become_owner(child);
		ViewQuery *query = query_load(child);
		EventTime lowest = query_time_of_parent(query, parents_lowest);

		check_results(child, reach, time_literal(query->time_type, lowest));
		restore_identity(saved);
		check_children(child, reach, lowest);
	}
}

void
check_history_survives(const Restart *restart)
{
	SavedIdentity saved = view_become_owner(restart->view);
	Reach reach = reach_of_source(restart);

	check_results(restart->old, &reach, time_literal(reach.time_type, reach.oldest));
	restore_identity(saved);
	check_children(restart->old, &reach, reach.oldest);
}
