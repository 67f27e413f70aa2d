/*
 * restart.c
 *		Starts a view anew on the tables that it has.
 *
 * The view leaves the catalog, its tables are emptied or altered as ordinary ones, and it enters
 * again as a new view does. So it needs nothing from its worker, and reads the rows that this
 * transaction has written from the table, like any others that were there before it.
 */
#include "postgres.h"

#include "access/xact.h"
#include "miscadmin.h"
#include "storage/lmgr.h"
#include "utils/acl.h"
#include "utils/snapmgr.h"

#include "catalog/options.h"
#include "ddl/create.h"
#include "ddl/kept.h"
#include "ddl/lost_history.h"
#include "ddl/reshape.h"
#include "ddl/restart.h"
#include "query/columns.h"
#include "source/capture/attach.h"
#include "source/queue/stream.h"
#include "source/source.h"
#include "util/sql.h"

/* An older snapshot could miss the worker's last batches, or rows of the source. */
void
restart_check_isolation(void)
{
	if (IsolationUsesXactSnapshot())
		ereport(ERROR, errcode(ERRCODE_INVALID_TRANSACTION_STATE),
				errmsg("cannot recompute a view at an isolation level above read committed"),
				errhint("Use a transaction at READ COMMITTED."));
}

/* Locks the views that are built on this one, at any depth. Each comes after its parent. */
static List *
lock_descendants(const View *parent)
{
	List *descendants = NIL;
	ListCell *cell;

	check_stack_depth();
	foreach(cell, views_of_streams(view_list_current(), list_make1_oid(parent->result)))
	{
		View *child = lfirst(cell);

		if (!has_privs_of_role(GetUserId(), child->owner))
			ereport(ERROR, errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
					errmsg("must be owner of windowstream view \"%s\"", child->name),
					errdetail("It is built on \"%s\", so it would be emptied too.", parent->name),
					errhint("Have its owner drop it first, or use a role that owns both views."));
		child = view_lock_for_change(child->result);
		descendants = list_concat(lappend(descendants, child), lock_descendants(child));
	}
	return descendants;
}

/*
 * Where the view will read the same table, only its place in the queue is forgotten. Detaching the
 * last view drops the triggers, which would make the table's readers wait.
 */
static void
leave_catalog(const View *view, bool keeps_capture)
{
	if (view->source == SOURCE_TABLE)
		LockRelationOid(view->stream, STREAM_CHANGE_LOCK);

	/* In the order that a reader of the live view locks them. */
	LockRelationOid(view->live, AccessExclusiveLock);
	LockRelationOid(view->result, AccessExclusiveLock);
	LockRelationOid(view->quarantine, AccessExclusiveLock);
	view_delete(view);
	progress_delete(view->id);
	if (keeps_capture)
		stream_reader_delete(view->id);
	else
		source_detach(view);
}

static void
empty_tables(const View *view)
{
	run_statement(psprintf("TRUNCATE %s", qualified_name(view->result)));
	if (OidIsValid(view->quarantine))
		run_statement(psprintf("TRUNCATE %s", qualified_name(view->quarantine)));
}

/* Nothing tells by which interval and zone a dropped view's table was partitioned. */
static bool
keeps_partitions(const Restart *restart, ResultFate fate)
{
	const ViewQuery *before = restart->old_query;
	const ViewQuery *after = restart->query;

	return fate != RESULTS_REMADE ||
		   (before != NULL && before->time_type == after->time_type &&
			before->partitions.zone.tz == after->partitions.zone.tz &&
			option_is_same(restart->old, restart->view, option_require("partition_every")));
}

/* Returns with the view in the catalog. */
static void
enter_catalog(const Restart *restart, ResultFate fate)
{
	View *view = restart->view;

	if (fate != RESULTS_KEPT)
		empty_tables(view);
	PushActiveSnapshot(GetTransactionSnapshot());
	reshape(view, restart->query, fate, keeps_partitions(restart, fate));
	PopActiveSnapshot();
	kept_tables_unmark(view);
	if (restart->definition != NULL)
		view_store_definition(view, restart->definition);
	view_begin(view, restart->query);
}

void
restart_on_tables(const Restart *restart, ResultFate fate)
{
	const View *old = restart->old;
	const View *view = restart->view;

	if (old->id != 0)
		leave_catalog(old, old->source == SOURCE_TABLE && view->source == SOURCE_TABLE &&
							   old->stream == view->stream);
	else
		view_check_room();
	enter_catalog(restart, fate);
}

/* The parent may have other keys now, or no longer correct. */
static void
restart_child(View *child)
{
	SavedIdentity saved = view_become_owner(child);
	Restart restart = {.view = child};

	child->follows_parent &= view_corrects(view_require(child->stream));
	resolve_option_columns(child);
	restart.query = query_load(child);
	enter_catalog(&restart, RESULTS_EMPTIED);
	restore_identity(saved);
}

void
view_rebuild(const Restart *restart, bool discards_history)
{
	ResultFate fate = restart->definition != NULL ? RESULTS_REMADE : RESULTS_EMPTIED;
	List *descendants;
	SavedIdentity saved;
	ListCell *cell;

	restart_check_isolation();
	descendants = lock_descendants(restart->old);
	if (!discards_history)
		check_history_survives(restart);
	saved = view_become_owner(restart->view);
	PushActiveSnapshot(GetTransactionSnapshot());
	reshape_check(restart->old, restart->query, fate);
	PopActiveSnapshot();

	/* The root's writers come first, as in every other change of a view. */
	if (restart->view->source == SOURCE_TABLE)
		LockRelationOid(restart->view->stream, STREAM_CHANGE_LOCK);
	foreach(cell, descendants)
		leave_catalog(lfirst(cell), false);
	restart_on_tables(restart, fate);
	restore_identity(saved);
	foreach(cell, descendants)
		restart_child(lfirst(cell));
	foreach(cell, fate == RESULTS_REMADE ? lcons(restart->view, descendants) : NIL)
		view_warn_of_misalignment(lfirst(cell));
	view_warn_of_late_start(restart->view, restart->query);
}

void
view_reset(View *view, bool discards_history)
{
	SavedIdentity saved = view_become_owner(view);
	ViewQuery *query = query_load(view);

	restore_identity(saved);
	view_rebuild(&(Restart){.old = view, .old_query = query, .view = view, .query = query},
				 discards_history);
}
