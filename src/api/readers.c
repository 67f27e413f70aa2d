/*
 * readers.c
 *		What any reader of a view can ask about it.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "funcapi.h"
#include "miscadmin.h"
#include "utils/fmgrprotos.h"
#include "utils/lsyscache.h"
#include "utils/rls.h"
#include "utils/snapmgr.h"

#include "api/live_scan.h"
#include "api/unplanned.h"
#include "api/voucher.h"
#include "catalog/progress.h"
#include "compat.h"
#include "engine/engine.h"

PG_FUNCTION_INFO_V1(windowstream_closed_until);
PG_FUNCTION_INFO_V1(windowstream_closed_until_timestamp);
PG_FUNCTION_INFO_V1(windowstream_live_closed_until);
PG_FUNCTION_INFO_V1(windowstream_windows);
PG_FUNCTION_INFO_V1(windowstream_check_row_security);
PG_FUNCTION_INFO_V1(windowstream_open_windows);

/* Returns a timestamp or a timestamptz, whichever the view's windows are. */
static EventTime
closed_until(Oid result, bool vouched_for)
{
	View *view = view_require(result);
	Progress *progress;

	if (!vouched_for)
		view_check_reader(view);
	progress = progress_read(view->id, GetActiveSnapshot());
	return progress ? progress->counters.closed_until : TIME_MIN;
}

/* These convert as a comparison with a timestamp column will: in the session's time zone. */
static Datum
to_timestamptz(EventTime time, bool zoned)
{
	return zoned ? Int64GetDatum(time)
				 : DirectFunctionCall1(timestamp_timestamptz, Int64GetDatum(time));
}

static EventTime
from_timestamptz(Datum time, bool zoned)
{
	return DatumGetInt64(zoned ? time : DirectFunctionCall1(timestamptz_timestamp, time));
}

Datum
windowstream_closed_until(PG_FUNCTION_ARGS)
{
	EventTime time = closed_until(PG_GETARG_OID(0), false);

	return to_timestamptz(time, result_has_time_zone(PG_GETARG_OID(0)));
}

Datum
windowstream_closed_until_timestamp(PG_FUNCTION_ARGS)
{
	Datum time = Int64GetDatum(closed_until(PG_GETARG_OID(0), false));

	PG_RETURN_TIMESTAMP(from_timestamptz(time, !result_has_time_zone(PG_GETARG_OID(0))));
}

/*
 * For live views. The argument is a voucher, which has the result's row type. SQL declares this
 * function twice: returning timestamptz, and returning timestamp.
 */
Datum
windowstream_live_closed_until(PG_FUNCTION_ARGS)
{
	Oid result = get_typ_typrelid(get_fn_expr_argtype(fcinfo->flinfo, 0));

	PG_RETURN_INT64(closed_until(result, call_is_vouched_for(fcinfo)));
}

static WindowSpec *
aligned_window_of(Oid result)
{
	View *view = view_require(result);
	WindowSpec *spec;

	view_check_reader(view);
	spec = &query_load_window(view)->window;
	if (!window_is_aligned(spec))
		ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE),
				errmsg("the windows of view \"%s\" depend on its rows", view->name),
				errhint("Only tumble, hop and cumulate windows can be listed in advance."));
	return spec;
}

/* The windows that overlap [since, until). */
Datum
windowstream_windows(PG_FUNCTION_ARGS)
{
	ReturnSetInfo *set = (ReturnSetInfo *) fcinfo->resultinfo;
	WindowSpec *spec = aligned_window_of(PG_GETARG_OID(0));
	bool zoned = result_has_time_zone(PG_GETARG_OID(0));
	EventTime since = from_timestamptz(PG_GETARG_DATUM(1), zoned);
	EventTime until = from_timestamptz(PG_GETARG_DATUM(2), zoned);

	InitMaterializedSRF(fcinfo, 0);
	if (since >= until)
		PG_RETURN_VOID();
	if (since < spec->min_time || until > spec->max_time)
		ereport(ERROR, errcode(ERRCODE_DATETIME_VALUE_OUT_OF_RANGE),
				errmsg("the span of time is out of range"), errhint("Give finite times."));
	for (Window window = window_first_ending_after(spec, since); window.start < until;
		 window = window_following(spec, &window))
	{
		Datum values[] = {to_timestamptz(window.start, zoned), to_timestamptz(window.end, zoned)};
		bool nulls[] = {false, false};

		CHECK_FOR_INTERRUPTS();
		if (window.end > since)
			tuplestore_putvalues(set->setResult, set->setDesc, values, nulls);
	}
	PG_RETURN_VOID();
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

void
check_may_read_open_windows(const View *view, bool vouched_for)
{
	if (!vouched_for && pg_class_aclcheck(view->live, GetUserId(), ACL_SELECT) != ACLCHECK_OK &&
		pg_class_aclcheck(view->result, GetUserId(), ACL_SELECT) != ACLCHECK_OK)
		aclcheck_error(ACLCHECK_NO_PRIV, OBJECT_VIEW, get_rel_name(view->live));
	if (check_enable_rls(view->result, InvalidOid, true) == RLS_ENABLED)
		ereport(
			ERROR, errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
			errmsg("cannot read the open windows of \"%s\" under row-level security", view->name),
			errhint("Read the result table, which the option emit_every keeps up to date."));
}

/* The argument is a null of the result table's row type. See also live_path.c. */
Datum
windowstream_open_windows(PG_FUNCTION_ARGS)
{
	View *view = view_require(get_typ_typrelid(get_fn_expr_argtype(fcinfo->flinfo, 0)));
	ReturnSetInfo *set = (ReturnSetInfo *) fcinfo->resultinfo;
	SavedIdentity saved;
	LiveReader *reader;

	check_may_read_open_windows(view, call_is_vouched_for(fcinfo));
	InitMaterializedSRF(fcinfo, 0);
	saved = view_become_owner(view);
	reader = live_open(view, GetActiveSnapshot());
	live_read(reader, &(Conditions){0},
			  tuplestore_output(view, live_query(reader), set->setResult));
	if (call_is_vouched_for(fcinfo))
		add_unplanned_rows(view, PG_GETARG_ARRAYTYPE_P(1), set->setResult);
	restore_identity(saved);
	return (Datum) 0;
}
