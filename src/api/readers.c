/*
 * readers.c
 *		What any reader of a view can ask about it.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "utils/fmgrprotos.h"
#include "utils/lsyscache.h"
#include "utils/rls.h"
#include "utils/snapmgr.h"

#include "catalog/view.h"
#include "state/progress.h"

PG_FUNCTION_INFO_V1(windowstream_closed_until);
PG_FUNCTION_INFO_V1(windowstream_closed_until_timestamp);
PG_FUNCTION_INFO_V1(windowstream_check_row_security);

/* In the view's own type of time. */
static EventTime
closed_until(Oid result)
{
	View *view = view_require(result);
	Progress *progress;

	view_check_reader(view);
	progress = progress_read(view->id, GetActiveSnapshot());
	return progress ? progress->counters.closed_until : TIME_MIN;
}

static bool
has_time_zone(Oid result)
{
	return get_atttype(result, get_attnum(result, "window_end")) == TIMESTAMPTZOID;
}

/* Converts as a comparison with the view's window_end will, in the session's time zone. */
Datum
windowstream_closed_until(PG_FUNCTION_ARGS)
{
	Datum time = Int64GetDatum(closed_until(PG_GETARG_OID(0)));

	return has_time_zone(PG_GETARG_OID(0)) ? time
										   : DirectFunctionCall1(timestamp_timestamptz, time);
}

Datum
windowstream_closed_until_timestamp(PG_FUNCTION_ARGS)
{
	Datum time = Int64GetDatum(closed_until(PG_GETARG_OID(0)));

	return has_time_zone(PG_GETARG_OID(0)) ? DirectFunctionCall1(timestamptz_timestamp, time)
										   : time;
}

/* A live view reads the result as its owner, which would get around the reader's policies. */
Datum
windowstream_check_row_security(PG_FUNCTION_ARGS)
{
	Oid result = PG_GETARG_OID(0);

	if (check_enable_rls(result, InvalidOid, true) == RLS_ENABLED)
		ereport(ERROR, errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
				errmsg("row-level security on table \"%s\" does not allow reading its live view",
					   get_rel_name(result)),
				errhint("Read the table itself."));
	PG_RETURN_BOOL(true);
}
