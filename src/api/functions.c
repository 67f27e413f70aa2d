/*
 * functions.c
 *		The window functions as plain SQL, and the other functions that queries of views use.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "funcapi.h"
#include "miscadmin.h"
#include "utils/builtins.h"
#include "utils/datum.h"
#include "utils/lsyscache.h"
#include "utils/rangetypes.h"

#include "compat.h"
#include "query/window_call.h"

#define MAX_ARGUMENTS 5

PG_FUNCTION_INFO_V1(windowstream_tumble);
PG_FUNCTION_INFO_V1(windowstream_hop);
PG_FUNCTION_INFO_V1(windowstream_cumulate);
PG_FUNCTION_INFO_V1(windowstream_only_in_view);
PG_FUNCTION_INFO_V1(windowstream_from_epoch_ms);
PG_FUNCTION_INFO_V1(windowstream_keep_first);

/* What one call site keeps between rows. */
typedef struct CallSite
{
	Oid time_type;
	TypeCacheEntry *range_type;
	bool has_spec;
	NullableDatum arguments[MAX_ARGUMENTS]; /* from which the spec was made */
	WindowSpec spec;
	bool in_set;
	EventTime time;
	Window window;
} CallSite;

static CallSite *
call_site(FunctionCallInfo fcinfo)
{
	CallSite *site = fcinfo->flinfo->fn_extra;
	Oid *types;
	int ntypes;
	Oid range;

	if (site != NULL)
		return site;
	range = get_func_signature(fcinfo->flinfo->fn_oid, &types, &ntypes);
	site = MemoryContextAllocZero(fcinfo->flinfo->fn_mcxt, sizeof(CallSite));
	site->time_type = types[0];
	site->range_type = lookup_type_cache(range, TYPECACHE_RANGE_INFO);
	return fcinfo->flinfo->fn_extra = site;
}

/* After the time come intervals, and last the zone's name. */
static int
argument_length(FunctionCallInfo fcinfo, int i)
{
	return i == PG_NARGS() - 1 ? -1 : (int) sizeof(Interval);
}

static bool
spec_is_current(const CallSite *site, FunctionCallInfo fcinfo)
{
	for (int i = 1; site->has_spec && i < PG_NARGS(); i++)
	{
		if (site->arguments[i].isnull != PG_ARGISNULL(i) ||
			(!PG_ARGISNULL(i) && !datum_image_eq(site->arguments[i].value, PG_GETARG_DATUM(i),
												 false, argument_length(fcinfo, i))))
			return false;
	}
	return site->has_spec;
}

static void
update_spec(CallSite *site, FunctionCallInfo fcinfo, WindowKind kind)
{
	MemoryContext previous;

	if (spec_is_current(site, fcinfo))
		return;
	site->has_spec = false;
	window_spec_from_arguments(&site->spec, kind, site->time_type, fcinfo->args);
	previous = MemoryContextSwitchTo(fcinfo->flinfo->fn_mcxt);
	for (int i = 1; i < PG_NARGS(); i++)
	{
		NullableDatum *kept = &site->arguments[i];

		if (kept->value != 0)
			pfree(DatumGetPointer(kept->value));
		kept->isnull = PG_ARGISNULL(i);
		kept->value =
			kept->isnull ? 0 : datumCopy(PG_GETARG_DATUM(i), false, argument_length(fcinfo, i));
	}
	MemoryContextSwitchTo(previous);
	site->has_spec = true;
}

/* Finds the first window of the call's time. A null or infinite time has none. */
static bool
first_window(CallSite *site, FunctionCallInfo fcinfo, WindowKind kind)
{
	Datum time = PG_GETARG_DATUM(0);

	update_spec(site, fcinfo, kind);
	if (PG_ARGISNULL(0))
		return false;
	site->time = DatumGetInt64(
		site->time_type == DATEOID ? DirectFunctionCall1(date_timestamp, time) : time);
	if (TIMESTAMP_NOT_FINITE(site->time))
		return false;
	if (site->time < site->spec.min_time || site->time > site->spec.max_time)
		ereport(ERROR, errcode(ERRCODE_DATETIME_VALUE_OUT_OF_RANGE),
				errmsg("the window of this time is out of range"));
	site->window = window_first_ending_after(&site->spec, site->time);
	return true;
}

static Datum
window_range(const CallSite *site)
{
	RangeBound lower = {.val = Int64GetDatum(site->window.start), .inclusive = true, .lower = true};
	RangeBound upper = {.val = Int64GetDatum(site->window.end)};

	return RangeTypePGetDatum(make_range(site->range_type, &lower, &upper, false, NULL));
}

Datum
windowstream_tumble(PG_FUNCTION_ARGS)
{
	CallSite *site = call_site(fcinfo);

	if (!first_window(site, fcinfo, WINDOW_TUMBLE))
		PG_RETURN_NULL();
	return window_range(site);
}

static bool
next_window(CallSite *site)
{
	/* Around a clock change, a later hop can end sooner. */
	do
	{
		CHECK_FOR_INTERRUPTS();
		site->window = window_following(&site->spec, &site->window);
	} while (site->window.start <= site->time && site->window.end <= site->time);
	return site->window.start <= site->time;
}

static void
end_set(Datum site)
{
	((CallSite *) DatumGetPointer(site))->in_set = false;
}

/* Returns a window at each call, like the SRF_ macros, but keeps the spec from row to row. */
static Datum
windows_of_time(FunctionCallInfo fcinfo, WindowKind kind)
{
	ReturnSetInfo *set = (ReturnSetInfo *) fcinfo->resultinfo;
	CallSite *site = call_site(fcinfo);
	bool found;

	if (set == NULL || !IsA(set, ReturnSetInfo))
		ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				errmsg("set-valued function called in context that cannot accept a set"));
	found = site->in_set ? next_window(site) : first_window(site, fcinfo, kind);

	/* The executor may give up on a set before its end. */
	if (found && !site->in_set)
		RegisterExprContextCallback(set->econtext, end_set, PointerGetDatum(site));
	else if (!found && site->in_set)
		UnregisterExprContextCallback(set->econtext, end_set, PointerGetDatum(site));
	site->in_set = found;
	set->isDone = found ? ExprMultipleResult : ExprEndResult;
	if (!found)
		PG_RETURN_NULL();
	return window_range(site);
}

Datum
windowstream_hop(PG_FUNCTION_ARGS)
{
	return windows_of_time(fcinfo, WINDOW_HOP);
}

Datum
windowstream_cumulate(PG_FUNCTION_ARGS)
{
	return windows_of_time(fcinfo, WINDOW_CUMULATE);
}

Datum
windowstream_only_in_view(PG_FUNCTION_ARGS)
{
	ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
			errmsg("windowstream.%s() has no value outside a view",
				   get_func_name(fcinfo->flinfo->fn_oid)),
			errdetail("It depends on other rows, or on when the row arrives."),
			errhint("Use it in the GROUP BY of a query given to windowstream.create_view()."));
}

Datum
windowstream_from_epoch_ms(PG_FUNCTION_ARGS)
{
	int128 time = (int128) PG_GETARG_INT64(0) * 1000 -
				  (POSTGRES_EPOCH_JDATE - UNIX_EPOCH_JDATE) * USECS_PER_DAY;

	if (!IS_VALID_TIMESTAMP(time))
		ereport(
			ERROR, errcode(ERRCODE_DATETIME_VALUE_OUT_OF_RANGE),
			errmsg("%lld milliseconds from 1970 is out of range", (long long) PG_GETARG_INT64(0)),
			errhint("Divide microseconds by 1000, and nanoseconds by 1000000."));
	PG_RETURN_TIMESTAMPTZ((TimestampTz) time);
}

/* The transition function of the aggregate dependent_value(). Unrelated to the option keep_last. */
Datum
windowstream_keep_first(PG_FUNCTION_ARGS)
{
	return PG_GETARG_DATUM(0);
}
