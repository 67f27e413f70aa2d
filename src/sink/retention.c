/*
 * retention.c
 *		Removes the result rows of old windows, and old quarantine entries.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "executor/spi.h"
#include "utils/array.h"
#include "utils/memutils.h"
#include "utils/timestamp.h"

#include "sink/retention.h"
#include "util/heartbeat.h"
#include "util/sql.h"

/* A DELETE takes more rows while it is quick. The table's triggers may make it slow. */
#define MIN_PORTION 1
#define MAX_PORTION 16384
#define QUICK_PORTION (USECS_PER_SEC / 50)

static Datum
fetched_places(EventTime *latest)
{
	Datum *places = palloc(sizeof(Datum) * SPI_processed);
	bool isnull;

	for (uint64 i = 0; i < SPI_processed; i++)
	{
		HeapTuple row = SPI_tuptable->vals[i];
		EventTime time = DatumGetTimestamp(SPI_getbinval(row, SPI_tuptable->tupdesc, 2, &isnull));

		places[i] = SPI_getbinval(row, SPI_tuptable->tupdesc, 1, &isnull);
		*latest = Max(*latest, time);
	}
	return PointerGetDatum(construct_array(places, (int) SPI_processed, TIDOID,
										   sizeof(ItemPointerData), false, TYPALIGN_SHORT));
}

/*
 * Deletes in portions, since to the worker's watch one long statement looks like an endless
 * function. Returns the latest time that the column had in a deleted row.
 */
static EventTime
delete_where(Oid table, const char *column, const char *condition, Oid time_type, EventTime until)
{
	const char *name = qualified_name(table);
	const char *delete = psprintf("DELETE FROM %s WHERE ctid = ANY ($2) AND %s", name, condition);
	Oid types[] = {time_type, TIDARRAYOID};
	Datum values[] = {TimestampGetDatum(until), 0};
	Portal cursor = SPI_cursor_open_with_args(
		NULL, psprintf("SELECT ctid, %s FROM %s WHERE %s", column, name, condition), 1, types,
		values, NULL, false, CURSOR_OPT_NO_SCROLL);
	MemoryContext scratch =
		AllocSetContextCreate(CurrentMemoryContext, "windowstream portion", ALLOCSET_DEFAULT_SIZES);
	long portion = MIN_PORTION;
	EventTime latest = TIME_MIN;

	/* The table's triggers run between the fetches, and could close the cursor. */
	PinPortal(cursor);
	for (SPI_cursor_fetch(cursor, true, portion); SPI_processed > 0;
		 SPI_cursor_fetch(cursor, true, portion))
	{
		TimestampTz began = GetCurrentTimestamp();
		MemoryContext previous = MemoryContextSwitchTo(scratch);

		values[1] = fetched_places(&latest);
		MemoryContextSwitchTo(previous);
		SPI_freetuptable(SPI_tuptable);
		if (SPI_execute_with_args(delete, lengthof(types), types, values, NULL, false, 0) < 0)
			elog(ERROR, "could not run \"%s\"", delete);
		MemoryContextReset(scratch);
		heartbeat();
		if (GetCurrentTimestamp() - began < QUICK_PORTION)
			portion = Min(4 * portion, MAX_PORTION);
	}
	UnpinPortal(cursor);
	SPI_cursor_close(cursor);
	return latest;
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

/*
 * Removes the windows that end by the time, and returns the latest end among them. The condition on
 * their start is for the index.
 */
EventTime
retention_remove_windows(const View *view, const ViewQuery *query, EventTime until)
{
	EventTime latest;

	SPI_connect();
	latest =
		delete_where(view->result, "window_end",
					 window_is_numbered(&query->window) ? numbered_condition(view)
														: "window_start < $1 AND window_end <= $1",
					 query->time_type, until);
	SPI_finish();
	return latest;
}

/* Through a cursor, for the same reason. */
static TimestampTz
oldest_entry(const View *view)
{
	const char *sql =
		psprintf("SELECT pg_catalog.min(quarantined_at) FROM %s", qualified_name(view->quarantine));
	Portal cursor =
		SPI_cursor_open_with_args(NULL, sql, 0, NULL, NULL, NULL, false, CURSOR_OPT_NO_SCROLL);
	bool isnull;
	Datum oldest;

	SPI_cursor_fetch(cursor, true, 1);
	if (SPI_gettypeid(SPI_tuptable->tupdesc, 1) != TIMESTAMPTZOID)
		ereport(ERROR, errcode(ERRCODE_DATATYPE_MISMATCH),
				errmsg("column \"quarantined_at\" is not of type timestamp with time zone"),
				errhint("Give the column its type back, and resume the view."));
	oldest = SPI_getbinval(SPI_tuptable->vals[0], SPI_tuptable->tupdesc, 1, &isnull);
	SPI_cursor_close(cursor);
	return isnull ? TIME_MAX : DatumGetTimestampTz(oldest);
}

/* An entry's event time says nothing of how long its owner has had to look at it. */
TimestampTz
retention_remove_quarantined(const View *view, TimestampTz now)
{
	TimestampTz until = time_add(now, -view->options.retention);
	TimestampTz oldest;

	SPI_connect();
	oldest = oldest_entry(view);
	if (oldest < until)
	{
		(void) delete_where(view->quarantine, "quarantined_at", "quarantined_at < $1",
							TIMESTAMPTZOID, until);
		oldest = oldest_entry(view);
	}
	SPI_finish();
	return time_add(time_add(oldest, view->options.retention), 1);
}
