/*
 * retention.c
 *		Removes the result and quarantine rows of old windows.
 */
#include "postgres.h"

#include "executor/spi.h"

#include "catalog/relations.h"
#include "sink/retention.h"

static void
delete_where(Oid table, const char *condition, Oid time_type, EventTime until)
{
	const char *sql = psprintf("DELETE FROM %s WHERE %s", qualified_name(table), condition);
	Datum value = TimestampGetDatum(until);

	if (SPI_execute_with_args(sql, 1, &time_type, &value, NULL, false, 0) < 0)
		elog(ERROR, "could not run \"%s\"", sql);
}

/* A partial row of a count or global window is an early result, until state_ttl has passed. */
static char *
numbered_condition(const View *view)
{
	int64 ttl = view->options.state_ttl;

	if (ttl == OPTION_OFF)
		return "window_end <= $1 AND NOT is_partial";
	return psprintf(
		"window_end <= $1 AND (NOT is_partial OR $1 - window_end >= '" INT64_FORMAT " us')", ttl);
}

/* Removes the windows that end by the time. The condition on their start is for the index. */
void
retention_remove(const View *view, const ViewQuery *query, EventTime until)
{
	SPI_connect();
	delete_where(view->result,
				 window_is_numbered(&query->window) ? numbered_condition(view)
													: "window_start < $1 AND window_end <= $1",
				 query->time_type, until);
	delete_where(view->quarantine,
				 "CASE WHEN reason IN ('future', 'invalid_time') OR event_time IS NULL "
				 "THEN coalesce(watermark, '-infinity') ELSE event_time END < $1",
				 query->time_type, until);
	SPI_finish();
}
