/*
 * purge.c
 *		Says up to which time a table's rows can be removed without changing any window.
 */
#include "postgres.h"

#include "catalog/partition.h"
#include "catalog/pg_inherits.h"
#include "catalog/pg_type.h"
#include "utils/fmgrprotos.h"
#include "utils/lsyscache.h"
#include "utils/snapmgr.h"
#include "utils/timestamp.h"

#include "catalog/progress.h"
#include "monitor/purge.h"
#include "query/query.h"
#include "util/guard.h"

/* A reading that the session's clock skips converts to a later one, which would purge too much. */
static TimestampTz
reading_in_session(Timestamp reading)
{
	Datum instant = DirectFunctionCall1(timestamp_timestamptz, TimestampGetDatum(reading));
	Timestamp shown = DatumGetTimestamp(DirectFunctionCall1(timestamptz_timestamp, instant));

	return shown > reading ? DatumGetTimestampTz(instant) - (shown - reading)
						   : DatumGetTimestampTz(instant);
}

/* closed_until stays behind any pending correction, so the windows after it cover those too. */
static EventTime
first_time_needed(ViewQuery *query, const Progress *progress)
{
	EventTime closed_until = progress->counters.closed_until;

	if (window_is_sliced(&query->window) || window_has_periods(&query->window))
		return window_first_time_needed(&query->window, closed_until);

	/* Nothing bounds how far back the others reach, but their state holds all that they need. */
	return closed_until;
}

TimestampTz
view_purge_before(const View *view)
{
	Progress *progress = progress_read(view->id, GetActiveSnapshot());
	SavedIdentity caller = view_become_owner(view);
	ViewQuery *query = query_load(view);
	EventTime time;
	TimestampTz instant;

	restore_identity(caller);
	if (query->time_kind != TIME_OF_EVENT)
		return TIME_MAX;
	time = progress ? first_time_needed(query, progress) : TIME_MIN;
	if (query->time_type == TIMESTAMPTZOID || TIMESTAMP_NOT_FINITE(time))
		return grid_first_crossing(query->origin.recrossed, time);

	/* With "ts AT TIME ZONE zone", the caller may compare that expression or ts itself. */
	instant = query->origin.is_instant || query->clock.has_own_zone
				  ? local_clock_first_reaches(&query->clock, time)
				  : TIME_MAX;
	time = reading_in_session(time);
	return Min(time, instant);
}

List *
views_reading_table(Oid table)
{
	List *family = find_all_inheritors(table, NoLock, NULL);

	if (get_rel_relispartition(table))
		family = list_concat(family, get_partition_ancestors(table));
	return views_of_streams(view_list(GetActiveSnapshot()), family);
}
