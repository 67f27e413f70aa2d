/*
 * mend_position.c
 *		A view's place in a queue that has been mended.
 *
 * The new position leaves the view exactly the commits that it is known not to have read. For a
 * commit in doubt (see mend.c), the evidence is the time of the last commit that the view read, and
 * how many rows it has read. Where that decides nothing the commit counts as read, so that no row
 * is counted twice, and a warning names the view.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/builtins.h"
#include "utils/syscache.h"

#include "catalog/table_row.h"
#include "source/queue/mend_position.h"
#include "util/sql.h"

typedef enum Verdict
{
	VERDICT_READ,
	VERDICT_UNREAD,
	VERDICT_UNKNOWN
} Verdict;

static int64
sample_value(TableRow *sample, const char *column)
{
	return DatumGetInt64(table_row_get(sample, column));
}

/* How many rows the view can at most have read since the commit was made. */
static int64
rows_read_since(const Reading *reading, const Commit *commit)
{
	int64 before = 0;
	ListCell *cell;

	foreach(cell, reading->samples)
	{
		if (sample_value(lfirst(cell), "sampled_at") < commit->committed_at)
			before = sample_value(lfirst(cell), "rows_read");
	}
	return reading->progress->counters.rows_read - before;
}

/*
 * Was the view created or replaced after the commit? It compares the xmin of the view's definition.
 * A restore loses that order, and a frozen row counts as old.
 */
static bool
was_defined_after(const View *view, const Commit *commit)
{
	HeapTuple tuple = SearchSysCache1(RELOID, ObjectIdGetDatum(view->definition));
	bool after = tuple != NULL &&
				 TransactionIdFollows(HeapTupleHeaderGetXmin(tuple->t_data), commit->writer);

	if (tuple != NULL)
		ReleaseSysCache(tuple);
	return after;
}

/* A backfill and replace_view() read the table itself, so they do see an orphan's rows. */
static bool
may_have_come_from_table(const Reading *reading, const Commit *commit)
{
	TableRow *oldest = reading->samples ? linitial(reading->samples) : NULL;

	return was_defined_after(reading->view, commit) ||
		   (reading->view->options.backfill && oldest != NULL &&
			sample_value(oldest, "rows_read") == 0 &&
			sample_value(oldest, "sampled_at") >= commit->committed_at &&
			reading->progress->counters.last_commit_at >= commit->committed_at);
}

static const Commit *
find_last_read(const Reading *reading, List *commits)
{
	ListCell *cell;

	foreach(cell, commits)
	{
		const Commit *commit = lfirst(cell);

		if (commit->number == reading->position.highest && !commit->is_simultaneous &&
			commit->committed_at == reading->progress->counters.last_commit_at)
			return commit;
	}
	return NULL;
}

static bool
is_passed(const QueuePosition *position, int64 number)
{
	for (int i = 0; i < position->npending; i++)
	{
		if (position->pending[i] == number)
			return false;
	}
	return number <= position->highest && number != position->current;
}

/* For a commit in doubt whose number the view has passed. It read at most one with that number. */
static Verdict
judge_passed(const Reading *reading, const Commit *commit)
{
	TimestampTz last_read = reading->progress->counters.last_commit_at;
	bool is_highest = commit->number == reading->position.highest;

	if (reading->last != NULL && is_highest)
		return commit->committed_at == last_read ? VERDICT_READ : VERDICT_UNREAD;
	if (reading->last != NULL && commit->committed_at > last_read)
		return VERDICT_UNREAD;

	/*
	 * The view passed this number while no other commit had it. So the view saw this commit if it
	 * was still reading the old index. We know that it was if the number was reused later, or if
	 * the last commit that it read is an orphan.
	 */
	if (reading->last != NULL && !commit->is_reuse && commit->number > reading->floor &&
		commit->reused_at > last_read &&
		(commit->reused_at != TIME_MAX || (reading->last->in_doubt && !reading->last->is_reuse)))
		return VERDICT_READ;

	/* The last commit read is later, yet has this number. So the view read the reuse instead. */
	if (is_highest && commit->committed_at < last_read)
		return VERDICT_UNREAD;
	if (commit->first_epoch >= reading->reader->epoch &&
		commit->rows > rows_read_since(reading, commit))
		return VERDICT_UNREAD;
	return VERDICT_UNKNOWN;
}

static Verdict
judge(const Reading *reading, const Commit *commit)
{
	bool passed = is_passed(&reading->position, commit->number);
	Verdict verdict;

	if (!commit->in_doubt)
		return passed ? VERDICT_READ : VERDICT_UNREAD;

	/* Either it is older than the view, or trimming had begun on it, so every view was past it. */
	if (commit->last_epoch < reading->reader->epoch || commit->parts_found < commit->nparts)
		return VERDICT_READ;
	verdict = passed ? judge_passed(reading, commit) : VERDICT_UNREAD;
	return verdict == VERDICT_UNREAD && may_have_come_from_table(reading, commit) ? VERDICT_UNKNOWN
																				  : verdict;
}

/* Whether this can be the commit that the view is in the middle of. */
static bool
may_be_current(const QueuePosition *position, const Commit *commit)
{
	return commit->number == position->current && commit->nparts >= Max(1, position->next_part);
}

static void
warn_of_damage(const View *view, int64 recovered, int64 unknown)
{
	const char *name = quote_literal_cstr(qualified_name(view->result));

	if (unknown > 0)
		ereport(
			WARNING, errcode(ERRCODE_DATA_CORRUPTED),
			errmsg(
				"windowstream view \"%s\" may lack rows, since a concurrent reindex damaged its queue",
				view->name),
			errdetail(
				"%lld rows are queued again. For %lld others it cannot be told whether the view has counted them, and more may have been passed over.",
				(long long) recovered, (long long) unknown),
			errhint(
				"Once their windows have closed, windowstream.verify(%s) lists the differences, and windowstream.reconcile(%s) corrects them.",
				name, name));
	else if (recovered > 0)
		ereport(
			WARNING, errcode(ERRCODE_DATA_CORRUPTED),
			errmsg("windowstream view \"%s\" gets back rows that a concurrent reindex hid from it",
				   view->name),
			errdetail(
				"%lld rows are queued again. Those whose windows have closed go to the quarantine.",
				(long long) recovered),
			errhint(
				"Check the view with windowstream.verify(%s). windowstream.reconcile(%s) counts the late rows.",
				name, name));
}

void
mend_position(Reading *reading, const Queue *queue)
{
	const QueuePosition *old = &reading->position;
	QueuePosition position = position_at(queue->floor.number);
	int64 rows[] = {[VERDICT_READ] = 0, [VERDICT_UNREAD] = 0, [VERDICT_UNKNOWN] = 0};
	int ncurrent = 0;
	ListCell *cell;

	reading->last = find_last_read(reading, queue->commits);
	reading->floor = queue->floor.number;
	foreach(cell, queue->commits)
		ncurrent += may_be_current(old, lfirst(cell));
	foreach(cell, queue->commits)
	{
		const Commit *commit = lfirst(cell);
		int64 number = queue->floor.number + 1 + foreach_current_index(cell);
		bool is_current = may_be_current(old, commit);
		Verdict verdict = !is_current	  ? judge(reading, commit)
						  : ncurrent == 1 ? VERDICT_UNREAD
										  : VERDICT_UNKNOWN;

		CHECK_FOR_INTERRUPTS();
		if (commit->in_doubt)
			rows[verdict] += commit->rows;
		if (verdict == VERDICT_UNREAD && !is_current)
			continue;
		for (int64 unread = position.highest + 1; unread < number; unread++)
			position_add_pending(&position, unread);
		position.highest = number;
		if (verdict == VERDICT_UNREAD)
		{
			position.current = number;
			position.next_part = old->next_part;
		}
	}
	reading->progress->position = position_seal(&position);
	progress_write(reading->progress);
	warn_of_damage(reading->view, rows[VERDICT_UNREAD], rows[VERDICT_UNKNOWN]);
}
