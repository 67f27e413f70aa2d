/*
 * requests.c
 *		sync, flush and advance_watermark: take a ticket, and wait for the view's worker.
 */
#include "postgres.h"

#include "access/relation.h"
#include "access/xact.h"
#include "access/xlog.h"
#include "catalog/pg_type.h"
#include "fmgr.h"
#include "miscadmin.h"
#include "storage/lmgr.h"
#include "utils/acl.h"
#include "utils/fmgrprotos.h"
#include "utils/lsyscache.h"
#include "utils/snapmgr.h"

#include "catalog/progress.h"
#include "catalog/view.h"
#include "shmem/shared_view.h"

PG_FUNCTION_INFO_V1(windowstream_sync);
PG_FUNCTION_INFO_V1(windowstream_flush);
PG_FUNCTION_INFO_V1(windowstream_advance_watermark);

static const ViewRequests just_sync = {.advance_to = TIME_MIN};

static bool
holds_lock(Oid relation, LOCKMODE at_least)
{
	RelationData stand_in = {.rd_lockInfo.lockRelId = {relation, MyDatabaseId}};

	return CheckRelationLockedByMe(&stand_in, at_least, true);
}

static void
check_waiting_is_possible(void)
{
	registry_require();
	if (RecoveryInProgress())
		ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
				errmsg("views do not run on a standby"),
				errhint("Call this function on the primary."));
	if (IsolationUsesXactSnapshot())
		ereport(ERROR, errcode(ERRCODE_INVALID_TRANSACTION_STATE),
				errmsg("cannot wait for a view at an isolation level above read committed"),
				errdetail("This transaction's snapshot would not show what it waited for."),
				errhint("Call this function before the transaction begins."));
}

static void
check_view_can_run(const View *view)
{
	if (TransactionIdIsCurrentTransactionId(view->version))
		ereport(ERROR, errcode(ERRCODE_ACTIVE_SQL_TRANSACTION),
				errmsg("cannot wait for view \"%s\" in the transaction that created or changed it",
					   view->name),
				errhint("Commit first: the worker sees only what is committed."));
	if (view->paused)
		ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
				errmsg("view \"%s\" is paused", view->name),
				errhint("Call windowstream.resume() first."));
	if (holds_lock(view->definition, ShareLock) || holds_lock(view->result, ShareLock) ||
		holds_lock(view->quarantine, ShareLock) || holds_lock(view->stream, AccessExclusiveLock))
		ereport(ERROR, errcode(ERRCODE_ACTIVE_SQL_TRANSACTION),
				errmsg("cannot wait for view \"%s\" while holding a lock that its worker needs",
					   view->name),
				errhint("Commit first."));
}

/* The view as it is now, whatever the statement's snapshot shows. */
static View *
latest_view(Oid result)
{
	Snapshot snapshot = RegisterSnapshot(GetLatestSnapshot());
	View *view = view_find(result, snapshot);

	UnregisterSnapshot(snapshot);
	return view;
}

static uint64
take_ticket(const View *view, const ViewRequests *request)
{
	uint64 ticket = shared_view_request(view->result, view->version, request);

	if (ticket == 0)
		ereport(ERROR, errcode(ERRCODE_CONFIGURATION_LIMIT_EXCEEDED),
				errmsg("there is no room to run view \"%s\"", view->name),
				errhint("Raise windowstream.max_views, and restart the server."));
	return ticket;
}

/* The cause may quote data, so it is for the owner. */
static void
report_failure(const View *view, const ViewStatus *status)
{
	if (!has_privs_of_role(GetUserId(), view->owner))
		ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
				errmsg("view \"%s\" has failed", view->name),
				errhint("Its owner can see the cause in windowstream.stats."));
	ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
			errmsg("view \"%s\" has failed: %s", view->name, status->error),
			errhint("%s", status->error_hint[0]
							  ? status->error_hint
							  : "Remove the cause, and call windowstream.resume()."));
}

static void
report_timeout(const View *view)
{
	ViewStatus status;
	bool shows_failure = shared_view_copy_status(view->result, &status) && status.failed &&
						 has_privs_of_role(GetUserId(), view->owner);

	ereport(ERROR, errcode(ERRCODE_QUERY_CANCELED),
			errmsg("timed out waiting for view \"%s\"", view->name),
			shows_failure ? errdetail("Its last attempt failed: %s", status.error) : 0,
			seats_are_crowded()
				? errhint("No background worker is free. Raise max_worker_processes.")
				: errhint("Wait longer, or ask windowstream.diagnose() what holds it up."));
}

/* Returns false if the ticket was lost or refused for a reason that may have passed. */
static bool
await_ticket(const View *view, uint64 ticket, TimestampTz deadline)
{
	ViewStatus status;
	bool served = shared_view_await(view->result, ticket, deadline, &status);

	if (status.failed)
		report_failure(view, &status);
	if (!served && GetCurrentTimestamp() >= deadline)
		report_timeout(view);
	return served;
}

/* A cascaded view has its rows once its parent has. Returns false if the view is dropped. */
static bool
request(Oid result, const ViewRequests *what, TimestampTz deadline)
{
	View *view;

	check_stack_depth();
	do
	{
		view = latest_view(result);
		if (view == NULL)
			return false;
		check_view_can_run(view);
		if (view->source == SOURCE_CASCADE)
			(void) request(view->stream, &just_sync, deadline);
	} while (!await_ticket(view, take_ticket(view, what), deadline));
	return true;
}

static void
request_or_raise(const View *view, const ViewRequests *what, TimestampTz deadline)
{
	check_waiting_is_possible();
	if (!request(view->result, what, deadline))
		ereport(ERROR, errcode(ERRCODE_UNDEFINED_OBJECT),
				errmsg("view \"%s\" was dropped", view->name));
}

Datum
windowstream_sync(PG_FUNCTION_ARGS)
{
	TimestampTz deadline = TIME_MAX;
	ListCell *cell;

	if (!PG_ARGISNULL(1))
		deadline = time_add(GetCurrentTimestamp(),
							duration_from_interval(PG_GETARG_INTERVAL_P(1), "the timeout"));
	if (!PG_ARGISNULL(0))
	{
		View *view = view_require(PG_GETARG_OID(0));

		view_check_reader(view);
		request_or_raise(view, &just_sync, deadline);
		PG_RETURN_VOID();
	}
	check_waiting_is_possible();
	foreach(cell, view_list(GetActiveSnapshot()))
	{
		if (view_is_readable(lfirst(cell)))
			(void) request(((View *) lfirst(cell))->result, &just_sync, deadline);
	}
	PG_RETURN_VOID();
}

static View *
owned_view(FunctionCallInfo fcinfo)
{
	View *view;

	for (int i = 0; i < PG_NARGS(); i++)
	{
		if (PG_ARGISNULL(i))
			ereport(ERROR, errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED),
					errmsg("the %s must not be null", i == 0 ? "view" : "watermark"),
					errhint("Give a value for every argument."));
	}
	view = view_require(PG_GETARG_OID(0));
	view_check_owner(view);
	PreventCommandIfReadOnly(psprintf("%s()", get_func_name(fcinfo->flinfo->fn_oid)));
	return view;
}

Datum
windowstream_flush(PG_FUNCTION_ARGS)
{
	request_or_raise(owned_view(fcinfo), &(ViewRequests){.flush = true, .advance_to = TIME_MIN},
					 TIME_MAX);
	PG_RETURN_VOID();
}

/* Moving a cascaded view past its parent would make the parent's windows late. */
static void
check_cascade_has_reached(const View *view, EventTime watermark)
{
	Snapshot snapshot = RegisterSnapshot(GetLatestSnapshot());
	Progress *progress = progress_read(view->id, snapshot);

	UnregisterSnapshot(snapshot);
	if (progress == NULL || progress->counters.watermark < watermark)
		ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
				errmsg("the watermark of view \"%s\" follows its parent", view->name),
				errhint("Advance the watermark of \"%s\" first.", get_rel_name(view->stream)));
}

Datum
windowstream_advance_watermark(PG_FUNCTION_ARGS)
{
	View *view = owned_view(fcinfo);
	Datum watermark = PG_GETARG_DATUM(1);

	/* This undoes the cast that a timestamp argument went through. */
	if (get_atttype(view->result, get_attnum(view->result, "window_end")) == TIMESTAMPOID)
		watermark = DirectFunctionCall1(timestamptz_timestamp, watermark);
	if (view->source == SOURCE_CASCADE)
	{
		request_or_raise(view, &just_sync, TIME_MAX);
		check_cascade_has_reached(view, DatumGetTimestamp(watermark));
	}
	else
		request_or_raise(view, &(ViewRequests){.advance_to = DatumGetTimestamp(watermark)},
						 TIME_MAX);
	PG_RETURN_VOID();
}
