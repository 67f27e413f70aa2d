/*
 * loss.c
 *		Tells whether a difference may come from rows that the table no longer has.
 *
 * A view records its oldest event time, which shows a purge for certain. It also counts the rows
 * that it has read, but not by window. So if the table holds fewer, each window is judged by its
 * count(*), or else by whether the quarantine explains why it differs.
 */
#include "postgres.h"

#include "query/statement.h"
#include "repair/loss.h"
#include "util/sql.h"

static SortedTimes
quarantined_times(const View *view, const char *condition)
{
	return statement_times(psprintf("SELECT event_time FROM %s WHERE event_time IS NOT NULL AND %s",
									qualified_name(view->quarantine), condition));
}

/* Rows from before a view without a backfill must not stand in for lost ones. */
static bool
has_all_rows(const LossCheck *check)
{
	const View *view = check->view;
	List *since_start = source_conditions(view, check->query, check->progress, true);

	if (!view->options.backfill && since_start == NIL)
		return false;
	return statement_value(psprintf("SELECT count(*) FROM %s WHERE %s",
									qualified_name(view->stream),
									since_start ? (char *) linitial(since_start) : "true")) >=
		   check->progress->counters.rows_read + check->nqueued;
}

static void
load(LossCheck *check)
{
	const View *view = check->view;
	EventTime oldest_read = check->progress->counters.oldest_time;
	MemoryContext previous = MemoryContextSwitchTo(check->context);
	bool has_all = has_all_rows(check);

	check->is_loaded = true;

	/* Late rows can come after a purge, and must not hide it. */
	check->oldest =
		engine_oldest_time(view, check->query,
						   has_all ? (SortedTimes){0} : quarantined_times(view, "reason = 'late'"));
	check->is_purged = oldest_read == TIME_MIN ? !has_all : check->oldest > oldest_read;
	check->is_complete = has_all && !check->is_purged;
	if (!check->is_complete)
	{
		check->missed =
			quarantined_times(view, "reason IN ('late', 'future') AND reconciled_at IS NULL");
		check->partly_missed =
			quarantined_times(view, "reason = 'partly_late' AND reconciled_at IS NULL");
	}
	MemoryContextSwitchTo(previous);
}

static int64
count_in_group(const SortedTimes *times, const Difference *difference)
{
	return sorted_times_before(times, difference->group_end) -
		   sorted_times_before(times, difference->group_start);
}

/* A session that is left after a purge starts within a gap of the rows that went. */
static bool
reaches_before_oldest(const LossCheck *check, const Difference *difference)
{
	int64 gap = difference->overwrites ? 0 : query_constant_gap(check->query);

	return check->is_purged && time_add(difference->group_start, -gap) < check->oldest;
}

/* A parent's lost rows are known exactly: see cascade_whole_from(). */
bool
may_have_lost_rows(LossCheck *check, const Difference *difference)
{
	bool is_rolling = window_is_rolling(&check->query->window);
	int64 missed;

	/*
	 * A window without a row has counted nothing, unless HAVING rejected it. But a rolling window
	 * is missing whenever its own row was, and needs rows that other windows have counted.
	 */
	if (check->view->source == SOURCE_CASCADE ||
		(!difference->overwrites && check->query->having == NULL && !is_rolling))
		return false;
	if (!check->is_loaded)
		load(check);
	if (difference->group_end <= check->oldest ||
		(is_rolling && reaches_before_oldest(check, difference)))
		return true;
	if (check->is_complete)
		return false;

	/* The quarantined rows in the span of a session or a rolling window may be of other keys. */
	missed = count_in_group(&check->missed, difference);
	if (!difference->gain.isnull)
		return DatumGetInt64(difference->gain.value) <
			   (window_is_aligned(&check->query->window) ? missed : 0);
	return reaches_before_oldest(check, difference) ||
		   missed + count_in_group(&check->partly_missed, difference) == 0;
}

bool
may_be_purged(LossCheck *check, const Difference *difference)
{
	return may_have_lost_rows(check, difference) && reaches_before_oldest(check, difference);
}
