/*
 * monitoring.c
 *		Facts about a view for stats and diagnose(), and the functions that help to tune a view.
 *
 * Most take the view's result table. Those that stats calls return NULL for a view that the caller
 * may not monitor, and do not raise: the planner may call them before it filters that view out.
 */
#include "postgres.h"

#include "catalog/pg_authid.h"
#include "miscadmin.h"
#include "storage/lmgr.h"
#include "utils/acl.h"
#include "utils/builtins.h"
#include "utils/float.h"
#include "utils/lsyscache.h"
#include "utils/snapmgr.h"

#include "api/calls.h"
#include "ddl/create.h"
#include "engine/engine.h"
#include "monitor/advise.h"
#include "monitor/estimate.h"
#include "monitor/watermark.h"
#include "query/definition.h"
#include "shmem/registry.h"
#include "sink/partition_drops.h"
#include "source/queue/backlog.h"
#include "worker/warnings.h"

PG_FUNCTION_INFO_V1(windowstream_clock);
PG_FUNCTION_INFO_V1(windowstream_view_id);
PG_FUNCTION_INFO_V1(windowstream_has_missed_rows);
PG_FUNCTION_INFO_V1(windowstream_worker_status);
PG_FUNCTION_INFO_V1(windowstream_backlog);
PG_FUNCTION_INFO_V1(windowstream_oldest_queued_at);
PG_FUNCTION_INFO_V1(windowstream_next_firing);
PG_FUNCTION_INFO_V1(windowstream_watermark_clock);
PG_FUNCTION_INFO_V1(windowstream_query_text);
PG_FUNCTION_INFO_V1(windowstream_traits);
PG_FUNCTION_INFO_V1(windowstream_misalignment);
PG_FUNCTION_INFO_V1(windowstream_missing_index);
PG_FUNCTION_INFO_V1(windowstream_undropped_partition);
PG_FUNCTION_INFO_V1(windowstream_advise);
PG_FUNCTION_INFO_V1(windowstream_estimate);

static bool
may_monitor(const View *view)
{
	return view_is_readable(view) || has_privs_of_role(GetUserId(), ROLE_PG_MONITOR);
}

static View *
view_to_monitor(Oid result)
{
	View *view = view_require(result);

	if (!may_monitor(view))
		view_check_reader(view);
	return view;
}

/* The same, with NULL in place of an error. */
static View *
find_view_to_monitor(Oid result)
{
	View *view = view_find(result, GetActiveSnapshot());

	return view != NULL && may_monitor(view) ? view : NULL;
}

static Datum
duration_datum(int64 micros)
{
	return IntervalPGetDatum(interval_from_duration(micros));
}

Datum
windowstream_clock(PG_FUNCTION_ARGS)
{
	PG_RETURN_TIMESTAMPTZ(clock_now());
}

Datum
windowstream_view_id(PG_FUNCTION_ARGS)
{
	PG_RETURN_INT32(view_to_monitor(PG_GETARG_OID(0))->id);
}

Datum
windowstream_has_missed_rows(PG_FUNCTION_ARGS)
{
	PG_RETURN_BOOL(view_has_missed_rows(view_to_monitor(PG_GETARG_OID(0))));
}

/* An error's text may quote data, so only the view's owner sees it. */
static void
add_status_row(FunctionCallInfo fcinfo, const View *view)
{
	ViewStatus status;
	bool known = shared_view_copy_status(view->result, &status);
	bool shows_error = status.error_at != 0 && has_privs_of_role(GetUserId(), view->owner);
	NullableDatum row[] = {
		present(BoolGetDatum(status.failed)),
		text_or_null(shows_error ? status.error : NULL),
		text_or_null(shows_error && status.error_hint[0] ? status.error_hint : NULL),
		present_if(status.error_at != 0, TimestampTzGetDatum(status.error_at)),
		present_if(status.pid != 0, Int32GetDatum(status.pid)),
		present(BoolGetDatum(seats_are_crowded() && status.pid == 0)),
		present_if(known, Int64GetDatum(status.state_bytes)),
		present_if(known, Int64GetDatum(status.reserved_bytes)),
		present_if(known, Int64GetDatum(status.spilled_bytes)),
		present_if(known, Int64GetDatum(status.checkpoint_bytes)),
		present_if(known, duration_datum(status.checkpoint_micros)),
		present(Int64GetDatum(status.rows_so_far)),
		present_if(status.last_batch_at != 0, TimestampTzGetDatum(status.last_batch_at)),
	};

	result_set_add(fcinfo, row, lengthof(row));
}

Datum
windowstream_worker_status(PG_FUNCTION_ARGS)
{
	View *view = find_view_to_monitor(PG_GETARG_OID(0));

	InitMaterializedSRF(fcinfo, 0);
	if (view != NULL)
		add_status_row(fcinfo, view);
	return (Datum) 0;
}

Datum
windowstream_backlog(PG_FUNCTION_ARGS)
{
	View *view = find_view_to_monitor(PG_GETARG_OID(0));
	QueueTotals backlog = {0};
	bool known = view != NULL && backlog_measure(view, GetActiveSnapshot(), &backlog);
	NullableDatum row[] = {present_if(known, Int64GetDatum(backlog.rows)),
						   present_if(known, Int64GetDatum(backlog.bytes))};

	return result_row(fcinfo, row, lengthof(row));
}

Datum
windowstream_oldest_queued_at(PG_FUNCTION_ARGS)
{
	View *view = find_view_to_monitor(PG_GETARG_OID(0));
	TimestampTz committed_at;

	if (view == NULL || !backlog_oldest_commit(view, GetActiveSnapshot(), &committed_at))
		PG_RETURN_NULL();
	PG_RETURN_TIMESTAMPTZ(committed_at);
}

Datum
windowstream_next_firing(PG_FUNCTION_ARGS)
{
	View *view = find_view_to_monitor(PG_GETARG_OID(0));
	EventTime watermark;

	if (view == NULL || !next_firing(view, GetActiveSnapshot(), &watermark))
		PG_RETURN_NULL();
	PG_RETURN_TIMESTAMPTZ(watermark);
}

/* With no days, so that adding it to a timestamptz does not depend on the session's zone. */
static Datum
elapsed_time(int64 micros)
{
	Interval *interval = palloc0(sizeof(Interval));

	interval->time = micros;
	return IntervalPGetDatum(interval);
}

static Datum
clock_row(FunctionCallInfo fcinfo, const View *view)
{
	bool is_timestamp = !result_has_time_zone(view->result);
	bool is_option = false;
	SavedClock clock = is_timestamp ? watermark_clock(view, GetActiveSnapshot(), &is_option)
									: (SavedClock){.zone = "UTC"};
	NullableDatum row[] = {text_or_null(clock.zone),
						   present(elapsed_time(clock.shift - clock.behind)),
						   present(elapsed_time(clock.behind)), present(BoolGetDatum(is_timestamp)),
						   present(BoolGetDatum(is_option))};

	return result_row(fcinfo, row, lengthof(row));
}

Datum
windowstream_watermark_clock(PG_FUNCTION_ARGS)
{
	View *view = find_view_to_monitor(PG_GETARG_OID(0));

	if (view == NULL)
		PG_RETURN_NULL();
	return clock_row(fcinfo, view);
}

Datum
windowstream_query_text(PG_FUNCTION_ARGS)
{
	Oid definition = definition_lock_current(
		&(View){.result = PG_GETARG_OID(0), .definition = PG_GETARG_OID(1)});
	Datum text = 0;

	if (!OidIsValid(definition))
		PG_RETURN_NULL();
	PushActiveSnapshot(GetLatestSnapshot());
	fcinfo->isnull = get_rel_relkind(definition) != RELKIND_VIEW;
	if (!fcinfo->isnull)
		text = DirectFunctionCall2(pg_get_viewdef_ext, ObjectIdGetDatum(definition),
								   BoolGetDatum(true));
	PopActiveSnapshot();
	UnlockRelationOid(definition, AccessShareLock);
	return text;
}

Datum
windowstream_traits(PG_FUNCTION_ARGS)
{
	ViewQuery *query = query_load_window(view_to_monitor(PG_GETARG_OID(0)));
	NullableDatum row[] = {present(BoolGetDatum(window_is_numbered(&query->window))),
						   present(BoolGetDatum(query->time_kind != TIME_OF_EVENT)),
						   present(BoolGetDatum(registry_exists()))};

	return result_row(fcinfo, row, lengthof(row));
}

Datum
windowstream_misalignment(PG_FUNCTION_ARGS)
{
	Misalignment found = query_misalignment(view_to_monitor(PG_GETARG_OID(0)), clock_now());
	NullableDatum row[] = {text_or_null(found.reason), text_or_null(found.remedy)};

	if (found.reason == NULL)
		PG_RETURN_NULL();
	return result_row(fcinfo, row, lengthof(row));
}

Datum
windowstream_missing_index(PG_FUNCTION_ARGS)
{
	View *view = view_to_monitor(PG_GETARG_OID(0));
	char *statement = view_corrects(view) ? advise_index(view) : NULL;

	if (statement == NULL)
		PG_RETURN_NULL();
	PG_RETURN_TEXT_P(cstring_to_text(statement));
}

/* Retention's counter moves on whether or not a partition could be dropped. */
Datum
windowstream_undropped_partition(PG_FUNCTION_ARGS)
{
	View *view = view_to_monitor(PG_GETARG_OID(0));
	Progress *progress = progress_read(view->id, GetActiveSnapshot());
	List *expired = NIL;

	if (view_is_partitioned(view) && view->options.retention != OPTION_OFF && progress != NULL)
		expired = expired_partitions(view->result, query_load_window(view),
									 progress->counters.removed_until);
	if (expired == NIL)
		PG_RETURN_NULL();
	PG_RETURN_OID(linitial_oid(expired));
}

static void
check_advisable(const View *view, float8 late_ratio)
{
	const ViewQuery *query = query_load_window(view);

	if (!(late_ratio >= 0 && late_ratio < 1))
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("late_ratio must be at least 0, and less than 1"),
				errhint("Give the share of rows that may be late, such as 0.001."));
	if (view->source == SOURCE_CASCADE || query->time_kind != TIME_OF_EVENT ||
		window_is_numbered(&query->window))
		ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE),
				errmsg("no row can be late for view \"%s\"", view->name),
				errhint("Cascades, clock times, and count and global windows need no delay."));
}

static void
add_advice_row(FunctionCallInfo fcinfo, const Advice *advice)
{
	NullableDatum row[] = {present(Int64GetDatum(advice->rows_measured)),
						   present(duration_datum(advice->lag_p50)),
						   present(duration_datum(advice->lag_p99)),
						   present(duration_datum(advice->lag_p999)),
						   present(duration_datum(advice->max_lag)),
						   present(duration_datum(advice->watermark_delay)),
						   present(duration_datum(advice->allowed_lateness)),
						   present(Float8GetDatum(advice->late_ratio))};

	result_set_add(fcinfo, row, lengthof(row));
}

Datum
windowstream_advise(PG_FUNCTION_ARGS)
{
	View *view = view_to_monitor(PG_GETARG_OID(0));
	Progress *progress = progress_read(view->id, GetActiveSnapshot());
	Advice advice;

	if (progress == NULL)
		report_view_lacks("progress");
	check_advisable(view, PG_GETARG_FLOAT8(1));
	InitMaterializedSRF(fcinfo, 0);
	if (advise(progress, PG_GETARG_FLOAT8(1), &advice))
		add_advice_row(fcinfo, &advice);
	else
		ereport(NOTICE, errmsg("view \"%s\" has measured no disorder yet", view->name),
				errhint("Ask again when rows have arrived in several transactions."));
	return (Datum) 0;
}

/* Rounds up, but not for the error of floating point alone. */
static NullableDatum
whole_number(double figure)
{
	double whole = ceil(figure - 1e-6);
	bool fits = !isnan(whole) && FLOAT8_FITS_IN_INT64(whole);

	return present_if(fits, Int64GetDatum(fits ? (int64) whole : 0));
}

static SizeEstimate
estimate_from_arguments(FunctionCallInfo fcinfo)
{
	double rate = PG_ARGISNULL(2) ? get_float8_infinity() : PG_GETARG_FLOAT8(2);
	View *view = view_draft();
	Query *definition;
	ViewQuery *query;
	const StateLayout *layout;
	SavedIdentity saved;

	if (PG_ARGISNULL(0) || PG_ARGISNULL(1) || PG_GETARG_INT64(1) < 1 || !(rate > 0))
		ereport(
			ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			errmsg("an estimate needs a query, and keys and rows_per_second greater than zero"),
			errhint("Give the number of different keys in the stream; 1 for a query with none."));
	options_from_arguments(view, fcinfo);
	definition = definition_parse(text_to_cstring(PG_GETARG_TEXT_PP(0)));

	/* The source does not change the size. A logical one suits any table, and needs only SELECT. */
	view->source = view_find(definition_stream(definition), NULL) ? SOURCE_CASCADE : SOURCE_LOGICAL;
	saved = view_become_owner(view);
	query = view_prepare(view, definition);
	layout = engine_layout(engine_prepare(view, query));
	restore_identity(saved);
	return estimate_size(view, query, layout, (double) PG_GETARG_INT64(1), rate);
}

Datum
windowstream_estimate(PG_FUNCTION_ARGS)
{
	SizeEstimate size = estimate_from_arguments(fcinfo);
	NullableDatum row[] = {whole_number(size.panes), whole_number(size.bytes),
						   whole_number(size.peak_bytes), whole_number(size.results_per_hour)};

	return result_row(fcinfo, row, lengthof(row));
}
