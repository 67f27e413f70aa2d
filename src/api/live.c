/*
 * live.c
 *		What readers see of shared memory: a view's open windows, and its worker's status.
 */
#include "postgres.h"

#include "funcapi.h"
#include "miscadmin.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/rls.h"
#include "utils/snapmgr.h"

#include "api/voucher.h"
#include "compat.h"
#include "engine/engine.h"
#include "monitor/monitor.h"

PG_FUNCTION_INFO_V1(windowstream_open_windows);
PG_FUNCTION_INFO_V1(windowstream_worker_status);

static void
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

/* The argument is a null of the result table's row type. */
Datum
windowstream_open_windows(PG_FUNCTION_ARGS)
{
	View *view = view_require(get_typ_typrelid(get_fn_expr_argtype(fcinfo->flinfo, 0)));
	SavedIdentity saved;

	check_may_read_open_windows(view, call_is_vouched_for(fcinfo));
	InitMaterializedSRF(fcinfo, 0);
	saved = view_become_owner(view);
	engine_read_open_windows(view, GetActiveSnapshot(),
							 ((ReturnSetInfo *) fcinfo->resultinfo)->setResult);
	restore_identity(saved);
	return (Datum) 0;
}

static NullableDatum
present_if(bool condition, Datum value)
{
	return (NullableDatum){value, !condition};
}

/* Counters are for readers and monitors. An error's text may quote data, so it is the owner's. */
Datum
windowstream_worker_status(PG_FUNCTION_ARGS)
{
	View *view = view_find(PG_GETARG_OID(0), GetActiveSnapshot());
	ReturnSetInfo *result = (ReturnSetInfo *) fcinfo->resultinfo;
	ViewStatus status;
	bool known;
	bool shows_error;

	InitMaterializedSRF(fcinfo, 0);
	if (view == NULL || !view_may_be_monitored(view))
		return (Datum) 0;
	known = shared_view_copy_status(view->result, &status);
	shows_error = status.error_at != 0 && has_privs_of_role(GetUserId(), view->owner);
	{
		NullableDatum columns[] = {
			{BoolGetDatum(status.failed)},
			present_if(shows_error, CStringGetTextDatum(status.error)),
			present_if(shows_error && status.error_hint[0], CStringGetTextDatum(status.error_hint)),
			present_if(status.error_at != 0, TimestampTzGetDatum(status.error_at)),
			present_if(status.pid != 0, Int32GetDatum(status.pid)),
			{BoolGetDatum(seats_are_crowded() && status.pid == 0)},
			present_if(known, Int64GetDatum(status.state_bytes)),
			present_if(known, Int64GetDatum(status.reserved_bytes)),
			present_if(known, Int64GetDatum(status.spilled_bytes)),
			present_if(known, Int64GetDatum(status.checkpoint_bytes)),
			present_if(known, IntervalPGetDatum(interval_from_duration(status.checkpoint_micros))),
			{Int64GetDatum(status.rows_so_far)},
			present_if(status.last_batch_at != 0, TimestampTzGetDatum(status.last_batch_at))};
		Datum values[lengthof(columns)];
		bool nulls[lengthof(columns)];

		for (int i = 0; i < (int) lengthof(columns); i++)
		{
			values[i] = columns[i].value;
			nulls[i] = columns[i].isnull;
		}
		tuplestore_putvalues(result->setResult, result->setDesc, values, nulls);
	}
	return (Datum) 0;
}
