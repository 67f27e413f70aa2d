/*
 * requests.c
 *		Asks a view's worker to catch up, flush or advance, and waits until it has.
 *
 * Each request takes a numbered ticket in shared memory, and the worker serves tickets in order.
 */
#include "postgres.h"

#include "access/xact.h"
#include "access/xlog.h"
#include "catalog/pg_inherits.h"
#include "miscadmin.h"
#include "storage/lmgr.h"
#include "utils/acl.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"
#include "utils/snapmgr.h"
#include "utils/syscache.h"

#include "catalog/progress.h"
#include "query/definition.h"
#include "shmem/registry.h"
#include "shmem/seats.h"
#include "shmem/shared_view.h"
#include "worker/requests.h"

static const ViewRequests just_sync = {.advance_to = TIME_MIN};

static bool
holds_lock(Oid relation, LOCKMODE at_least)
{
	RelationData stand_in = {.rd_lockInfo.lockRelId = {relation, MyDatabaseId}};

	return CheckRelationLockedByMe(&stand_in, at_least, true);
}

/* Do we keep the worker from adding a partition, or from writing to one? */
static bool
holds_partitions(const View *view)
{
	ListCell *cell;

	if (!view_is_partitioned(view))
		return false;
	foreach(cell, find_inheritance_children(view->result, NoLock))
	{
		if (holds_lock(lfirst_oid(cell), ShareLock))
			return true;
	}
	return holds_lock(view->result, ShareUpdateExclusiveLock);
}

/* Do we keep readers out of one of the tables, or of their partitions? */
static bool
holds_joined_table(List *tables)
{
	ListCell *cell;

	foreach(cell, tables)
	{
		Oid table = lfirst_oid(cell);

		if (SearchSysCacheExists1(RELOID, ObjectIdGetDatum(table)) &&
			(holds_lock(table, AccessExclusiveLock) ||
			 holds_joined_table(find_inheritance_children(table, NoLock))))
			return true;
	}
	return false;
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
		holds_lock(view->quarantine, ShareLock) || holds_lock(view->stream, AccessExclusiveLock) ||
		holds_partitions(view) || holds_joined_table(definition_joined_tables(view)))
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

/* The error's text may quote data, so only the view's owner sees it. */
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

/* False means ask again: the ticket was lost, or refused for a reason that may have passed. */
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

/* Syncs a cascade's parent first, since it depends on that. False if the view was dropped. */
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

void
request_sync(const View *view, TimestampTz deadline)
{
	request_or_raise(view, &just_sync, deadline);
}

void
request_sync_all(List *views, TimestampTz deadline)
{
	ListCell *cell;

	check_waiting_is_possible();
	foreach(cell, views)
		(void) request(((View *) lfirst(cell))->result, &just_sync, deadline);
}

void
request_flush(const View *view)
{
	request_or_raise(view, &(ViewRequests){.flush = true, .advance_to = TIME_MIN}, TIME_MAX);
}

void
request_advance(const View *view, EventTime watermark)
{
	if (view->source == SOURCE_CASCADE)
	{
		request_sync(view, TIME_MAX);
		check_cascade_has_reached(view, watermark);
	}
	else
		request_or_raise(view, &(ViewRequests){.advance_to = watermark}, TIME_MAX);
}
