/*
 * loss.c
 *		Tells whether rewriting a window would drop rows that the source no longer has.
 *
 * A view counts the rows that it has read, but not by window. So if the source holds fewer than
 * that, each window is judged by its count(*), or else by whether the quarantine explains why it
 * differs.
 */
#include "postgres.h"

#include "utils/snapmgr.h"

#include "query/statement.h"
#include "repair/loss.h"
#include "repair/verify.h"
#include "util/sql.h"

typedef struct Times
{
	EventTime *sorted;
	int64 count;
} Times;

struct LossCheck
{
	bool is_aligned;
	bool is_complete; /* the source has as many rows as the view has read */
	EventTime oldest; /* in the source */
	Times missed;	  /* of the quarantined rows that no window counted */
	Times partly_missed;
};

static void
add_times(void *arg, SPITupleTable *fetched)
{
	Times *times = arg;
	bool isnull;

	times->sorted =
		repalloc_huge(times->sorted, sizeof(EventTime) * (times->count + fetched->numvals));
	for (uint64 i = 0; i < fetched->numvals; i++)
		times->sorted[times->count++] =
			DatumGetTimestamp(SPI_getbinval(fetched->vals[i], fetched->tupdesc, 1, &isnull));
}

static Times
quarantined_times(const View *view, const char *reasons)
{
	Times times = {palloc(0)};

	statement_fetch(psprintf("SELECT event_time FROM %s WHERE reason IN (%s) "
							 "AND event_time IS NOT NULL AND reconciled_at IS NULL ORDER BY 1",
							 qualified_name(view->quarantine), reasons),
					NIL, PG_UINT16_MAX, add_times, &times);
	return times;
}

static int64
count_before(const Times *times, EventTime time)
{
	int64 low = 0;
	int64 high = times->count;

	while (low < high)
	{
		int64 middle = (low + high) / 2;

		if (times->sorted[middle] < time)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static int64
count_in_group(const Times *times, const Difference *difference)
{
	return count_before(times, difference->group_end) -
		   count_before(times, difference->group_start);
}

EventTime
removed_from_parent(const View *view)
{
	if (view->source != SOURCE_CASCADE)
		return TIME_MIN;
	return progress_require(view_require(view->stream), GetActiveSnapshot())
		->counters.removed_until;
}

LossCheck *
loss_check_create(const View *view, const ViewQuery *query, const Progress *progress,
				  const SortedRows *rows)
{
	LossCheck *check = palloc0(sizeof(LossCheck));
	int64 expected = progress->counters.rows_read + sorted_rows_queued(rows);

	check->is_aligned = window_is_aligned(&query->window);
	check->oldest = sorted_rows_oldest(rows);

	/* Rows from before a view without a backfill could stand in for lost ones. */
	check->is_complete = view->source == SOURCE_CASCADE ||
						 (view->options.backfill &&
						  statement_value(psprintf("SELECT count(*) FROM %s",
												   qualified_name(view->stream))) >= expected);
	if (!check->is_complete)
	{
		check->missed = quarantined_times(view, "'late', 'future'");
		check->partly_missed = quarantined_times(view, "'partly_late'");
	}
	return check;
}

bool
may_have_lost_rows(const LossCheck *check, const Difference *difference)
{
	int64 missed = count_in_group(&check->missed, difference);

	if (!difference->overwrites)
		return false;
	if (difference->group_end <= check->oldest)
		return true;
	if (check->is_complete)
		return false;

	/* The quarantined rows in a session's span may be of other keys. */
	if (!difference->gain.isnull)
		return DatumGetInt64(difference->gain.value) < (check->is_aligned ? missed : 0);
	return difference->group_start < check->oldest ||
		   missed + count_in_group(&check->partly_missed, difference) == 0;
}
