/*
 * verify.c
 *		Compares a view's closed windows with a batch run over its source.
 *
 * One snapshot shows the source, the queue, the results and how far they are closed, so neither
 * writers nor the worker need to stop.
 */
#include "postgres.h"

#include "catalog/pg_inherits.h"
#include "catalog/pg_type.h"
#include "funcapi.h"
#include "miscadmin.h"
#include "nodes/makefuncs.h"
#include "storage/lmgr.h"
#include "utils/fmgroids.h"
#include "utils/fmgrprotos.h"
#include "utils/guc.h"
#include "utils/lsyscache.h"
#include "utils/snapmgr.h"

#include "catalog/release.h"
#include "compat.h"
#include "repair/verify.h"
#include "source/queue/stream.h"
#include "util/sql.h"

PG_FUNCTION_INFO_V1(windowstream_verify);

typedef struct Report
{
	const ViewQuery *query;
	ReturnSetInfo *set;
	TupleDesc keys;
	TupleDesc outputs;
	FmgrInfo to_jsonb;
} Report;

View *
view_to_repair(FunctionCallInfo fcinfo)
{
	View *view;

	for (int i = 0; i < PG_NARGS(); i++)
	{
		if (PG_ARGISNULL(i))
			ereport(ERROR, errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED),
					errmsg("argument %d of %s() must not be null", i + 1,
						   get_func_name(fcinfo->flinfo->fn_oid)),
					errhint("Give a value for every argument. A time may be infinite."));
	}
	release_require_update();
	view = view_require(PG_GETARG_OID(0));
	view_check_owner(view);
	return view;
}

Scope
scope_of_arguments(const View *view, FunctionCallInfo fcinfo)
{
	bool zoned = query_load_window(view)->time_type == TIMESTAMPTZOID;
	Scope scope = WHOLE_SCOPE;
	EventTime *bounds[] = {&scope.since, &scope.until};

	for (int i = 0; i < (int) lengthof(bounds); i++)
		*bounds[i] = DatumGetTimestamp(
			zoned ? PG_GETARG_DATUM(i + 1)
				  : DirectFunctionCall1(timestamptz_timestamp, PG_GETARG_DATUM(i + 1)));
	if (scope.since > scope.until)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("since must not be later than until"),
				errhint("Give the earlier one first."));
	return scope;
}

void
sync_view(void *view)
{
	run_statement(psprintf("SELECT windowstream.sync(%u)", ((View *) view)->result));
}

/* The view is paused or has failed, or this transaction cannot wait for it. */
static bool
says_sync_is_impossible(const ErrorData *error)
{
	return error->sqlerrcode == ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE ||
		   ERRCODE_TO_CATEGORY(error->sqlerrcode) == ERRCODE_INVALID_TRANSACTION_STATE;
}

void
sync_if_possible(const View *view)
{
	(void) run_catching(sync_view, (void *) view, says_sync_is_impossible);
}

void
push_source_snapshot(const View *view)
{
	LockRelationOid(view->stream, AccessShareLock);
	(void) find_all_inheritors(view->stream, AccessShareLock, NULL);
	PushActiveSnapshot(GetTransactionSnapshot());
}

void
check_replayable(const View *view, const ViewQuery *query, const char *action)
{
	if (window_is_numbered(&query->window) || query->time_kind != TIME_OF_EVENT)
		ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				errmsg("cannot %s view \"%s\"", action, view->name),
				errdetail("Its windows depend on %s, which the source does not record.",
						  query->time_kind == TIME_OF_EVENT ? "the order of arrival" : "the clock"),
				errhint("This needs tumble, hop, cumulate or session windows over an event time."));
}

void
check_order_is_irrelevant(const View *view, const char *hint)
{
	if (view->options.keep_last != OPTION_OFF || view->options.keep_near != NULL)
		ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				errmsg("the results of view \"%s\" depend on the order of arrival", view->name),
				errdetail("It uses keep_last or keep_near, and the source does not record that."),
				errhint("%s", hint));
}

Progress *
progress_require(const View *view, Snapshot snapshot)
{
	Progress *progress = progress_read(view->id, snapshot);

	if (progress == NULL)
		report_missing_part("progress");
	return progress;
}

/* The same sessions, with nothing but their keys. */
static ViewQuery *
without_having(const ViewQuery *query)
{
	ViewQuery *bare = memcpy(palloc(sizeof(ViewQuery)), query, sizeof(ViewQuery));

	bare->having = NULL;
	bare->outputs = palloc(sizeof(OutputColumn) * query->noutputs);
	for (int i = 0; i < query->noutputs; i++)
	{
		bare->outputs[i] = query->outputs[i];
		bare->outputs[i].expression = (Expr *) makeNullConst(
			query->outputs[i].type, query->outputs[i].typmod, query->outputs[i].collation);
	}
	for (int i = 0; i < query->nkeys; i++)
		bare->outputs[query->keys[i].output] = query->outputs[query->keys[i].output];
	return bare;
}

/* An earlier row can reach into a session, and so show that it began before the scope. */
static EventTime
first_time_needed(ViewQuery *query, const Scope *scope)
{
	if (window_is_aligned(&query->window))
		return Max(scope->since, first_time_in_windows_after(&query->window, scope->after));
	if (!IsA(query->gap, Const))
		return TIME_MIN;
	return time_add(scope->since,
					-session_gap(DatumGetIntervalP(((Const *) query->gap)->constvalue)));
}

SortedRows *
run_batch_for(Comparison *comparison, ViewQuery *query, const Progress *progress)
{
	const View *view = comparison->view;
	Scope *scope = &comparison->scope;
	EventTime until;
	SortedRows *rows;

	scope->until = Min(scope->until, progress->counters.closed_until);
	scope->after = Max(scope->after, progress->counters.removed_until);
	comparison->query = query;
	comparison->whole_groups = query->window.kind == WINDOW_SESSION;

	/* A row at a session's very end extends it. A cascade has consumed none from there on. */
	until = time_add(scope->until, comparison->whole_groups);
	if (view->source == SOURCE_CASCADE)
		until = Min(until, progress->counters.watermark);
	rows = sorted_rows_create(view, query, first_time_needed(query, scope), until, true);
	comparison->batch = replay_all("batch", view, query, rows);
	if (comparison->whole_groups && query->having != NULL)
		comparison->spans = replay_all("spans", view, without_having(query), rows);
	return rows;
}

static void
report_init(Report *report, const ViewQuery *query)
{
	Const *argument = makeNullConst(RECORDOID, -1, InvalidOid);

	report->query = query;
	report->keys = CreateTemplateTupleDesc(query->nkeys);
	report->outputs = CreateTemplateTupleDesc(query->noutputs);
	for (int i = 0; i < query->noutputs; i++)
		TupleDescInitEntry(report->outputs, (AttrNumber) (i + 1), query->outputs[i].name,
						   query->outputs[i].type, -1, 0);
	for (int i = 0; i < query->nkeys; i++)
		TupleDescCopyEntry(report->keys, (AttrNumber) (i + 1), report->outputs,
						   (AttrNumber) (query->keys[i].output + 1));
	(void) BlessTupleDesc(report->keys);
	(void) BlessTupleDesc(report->outputs);
	fmgr_info(F_TO_JSONB, &report->to_jsonb);
	fmgr_info_set_expr((Node *) makeFuncExpr(F_TO_JSONB, JSONBOID, list_make1(argument), InvalidOid,
											 InvalidOid, COERCE_EXPLICIT_CALL),
					   &report->to_jsonb);
}

static Datum
as_jsonb(Report *report, TupleDesc columns, Datum *values, bool *nulls)
{
	return FunctionCall1(&report->to_jsonb,
						 HeapTupleGetDatum(heap_form_tuple(columns, values, nulls)));
}

static Datum
key_as_jsonb(Report *report, const ResultRow *row)
{
	Datum values[MAX_KEYS];
	bool nulls[MAX_KEYS];

	for (int i = 0; i < report->query->nkeys; i++)
	{
		values[i] = row->values[report->query->keys[i].output];
		nulls[i] = row->nulls[report->query->keys[i].output];
	}
	return as_jsonb(report, report->keys, values, nulls);
}

static Datum
as_timestamptz(const Report *report, EventTime time)
{
	return report->query->time_type == TIMESTAMPTZOID
			   ? TimestampTzGetDatum(time)
			   : DirectFunctionCall1(timestamp_timestamptz, TimestampGetDatum(time));
}

static void
report_difference(void *arg, const Difference *difference)
{
	Report *report = arg;
	const ResultRow *stored = difference->stored;
	const ResultRow *batch = difference->batch;
	const ResultRow *row = stored ? stored : batch;
	Datum values[] = {as_timestamptz(report, row->start), as_timestamptz(report, row->end),
					  key_as_jsonb(report, row),
					  stored ? as_jsonb(report, report->outputs, stored->values, stored->nulls) : 0,
					  batch ? as_jsonb(report, report->outputs, batch->values, batch->nulls) : 0};
	bool nulls[] = {false, false, false, stored == NULL, batch == NULL};

	tuplestore_putvalues(report->set->setResult, report->set->setDesc, values, nulls);
}

Datum
windowstream_verify(PG_FUNCTION_ARGS)
{
	const char *callers_zone = pstrdup(GetConfigOption("TimeZone", false, false));
	View *view = view_to_repair(fcinfo);
	Report report = {.set = (ReturnSetInfo *) fcinfo->resultinfo};
	Comparison comparison = {.visit = report_difference, .arg = &report};
	SavedIdentity saved;
	ViewQuery *query;

	InitMaterializedSRF(fcinfo, 0);
	sync_if_possible(view);

	/* This keeps replace_view() out. */
	LockRelationOid(view->result, AccessShareLock);
	comparison.view = view = view_to_repair(fcinfo);
	comparison.scope = scope_of_arguments(view, fcinfo);
	push_source_snapshot(view);
	saved = view_become_owner(view);
	query = query_load(view);
	check_replayable(view, query, "verify");
	check_order_is_irrelevant(view, "Compare it with a query that orders the rows yourself.");
	sorted_rows_end(run_batch_for(&comparison, query, progress_require(view, GetActiveSnapshot())));
	report_init(&report, query);
	set_local_option("TimeZone", callers_zone);
	compare_with_batch(&comparison);
	restore_identity(saved);
	PopActiveSnapshot();
	return (Datum) 0;
}
