/*
 * define.c
 *		Carries out a call of create_view(), whatever has its name already.
 *
 * With or_replace, the view is brought in line with the call by the first of these that can do it:
 *
 *	nothing		the definition is the same. Neither writers, readers nor the worker wait
 *	in place	options change as by set_option(), and the query as by replace_view()
 *	resume		the view starts anew, and keeps its closed results: see resume.c
 *	rebuild		the view starts anew with empty tables, if the call allows it: see restart.c
 */
#include "postgres.h"

#include "common/hashfn.h"
#include "miscadmin.h"
#include "storage/lmgr.h"
#include "utils/inval.h"
#include "utils/lsyscache.h"
#include "utils/snapmgr.h"

#include "catalog/manifest.h"
#include "ddl/alter.h"
#include "ddl/create.h"
#include "ddl/define.h"
#include "ddl/dormant.h"
#include "ddl/kept.h"
#include "ddl/likeness.h"
#include "ddl/relations.h"
#include "ddl/replace.h"
#include "ddl/reshape.h"
#include "ddl/resume.h"
#include "query/definition.h"
#include "repair/repair.h"
#include "sink/leaves.h"

#define NAME_LOCK_CLASS 0x5754 /* SQL's advisory locks use 1 and 2 */

#define REBUILD_HINT "To compute all results anew from the source, add allow_rebuild => true."

/* Why the stored results cannot stay. */
typedef struct Obstacle
{
	const char *what; /* cannot be changed; NULL if there is no obstacle */
	const char *detail;
	const char *hint; /* another way than a rebuild, or NULL */
} Obstacle;

static void
check_no_cycle(const View *view, Oid stream)
{
	for (const View *parent; stream != view->result; stream = parent->stream)
	{
		if ((parent = view_find(stream, NULL)) == NULL)
			return;
	}
	ereport(ERROR, errcode(ERRCODE_INVALID_OBJECT_DEFINITION),
			errmsg("view \"%s\" would read its own results", view->name),
			errhint("Give the new view another name."));
}

/* The view that the call describes, on the relations of the old one. */
static Restart
describe_change(const ViewCall *call, const View *old)
{
	View *view = memcpy(palloc(sizeof(View)), call->draft, sizeof(View));
	Restart change = {.old = old, .view = view};
	SavedIdentity saved;

	view->owner = old->owner;
	view->result = old->result;
	view->live = old->live;
	view->quarantine = old->quarantine;
	view->definition = old->definition;
	if (old->id != 0)
	{
		view->paused = old->paused;
		view->fast_paths = old->fast_paths;
		view->date_style = old->date_style;
		view->interval_style = old->interval_style;
	}
	if (!call->has_zone && old->time_zone != NULL)
		view->time_zone = old->time_zone;
	change.definition = view_parse(view, call->sql);
	check_no_cycle(view, definition_stream(change.definition));

	/* Only for a view without an id is it decided afresh whether it follows its parent. */
	if (definition_stream(change.definition) == old->stream)
	{
		view->id = old->id;
		view->follows_parent = old->follows_parent;
	}
	saved = view_become_owner(view);
	change.query = view_prepare(view, change.definition);
	restore_identity(saved);
	view->id = old->id;
	return change;
}

static bool
keeps_query(const Restart *change)
{
	SavedIdentity saved = view_become_owner(change->view);
	bool same = has_definition(change->old, change->definition);

	restore_identity(saved);
	return same;
}

static bool
keeps_options(const Restart *change)
{
	foreach_option(option)
	{
		if (!option_is_same(change->old, change->view, option))
			return false;
	}
	return true;
}

static void
load_old_query(Restart *change)
{
	SavedIdentity saved = view_become_owner(change->old);

	change->old_query = query_load(change->old);
	restore_identity(saved);
}

static Obstacle
obstacle_in_view(const Restart *change)
{
	if (!have_same_window(change->old_query, change->query))
		return (Obstacle){"window"};
	if (!have_same_keys(change->old_query, change->query))
		return (Obstacle){"keys"};
	foreach_option(option)
	{
		if (!option_can_become(change->old, change->view, option))
			return (Obstacle){psprintf("option %s", option->name),
							  option->why_fixed ? option->why_fixed : option->why_no_switch};
	}
	return (Obstacle){0};
}

/* What keeps a view from resuming. Call it as the owner, with a snapshot. */
static Obstacle
obstacle_in_results(const Restart *change)
{
	const View *view = change->view;
	bool is_kept = change->old->id == 0;
	const char *found = is_kept ? kept_tables_mismatch(change->old, change->query) : NULL;

	if (found != NULL)
		return (Obstacle){found, "The table's results were made with others."};
	if (view_is_partitioned(view) != result_is_partitioned(view->result))
		return (Obstacle){"option partition_every",
						  view_is_partitioned(view) ? "The table is not partitioned."
													: "The table is partitioned.",
						  view_is_partitioned(view) ? "Leave the option out." : "Give the option."};
	leaves_check(view->result);
	if (view_is_remote(view))
		return (Obstacle){"definition", "Its open windows cannot be read from another server."};
	if (!is_recomputable(change->query) && !is_kept)
		return (Obstacle){
			"query", "Its open windows depend on how their rows arrived.",
			"To keep the results and count only new rows, drop the view with keep_results => true, "
			"and create it with or_replace => true and backfill => false."};
	if (!is_recomputable(change->query) && view->options.backfill)
		return (Obstacle){"definition",
						  "The table does not tell which rows the results have counted.",
						  "To keep the results and count only new rows, add backfill => false."};
	if ((found = column_losing_values(view->result, change->query)) != NULL)
		return (Obstacle){psprintf("type of column \"%s\"", found),
						  "Not all of its values can be converted.",
						  "Cast the value to its old type, or give the column a new name."};
	return (Obstacle){0};
}

static void
rebuild_or_refuse(const ViewCall *call, const Restart *change, Obstacle obstacle)
{
	const char *name = change->view->name;

	if (!call->may.allow_rebuild)
		ereport(
			ERROR, errcode(ERRCODE_INVALID_OBJECT_DEFINITION),
			errmsg("cannot change the %s of view \"%s\" and keep its results", obstacle.what, name),
			obstacle.detail ? errdetail_internal("%s", obstacle.detail) : 0,
			obstacle.hint ? errhint("%s " REBUILD_HINT, obstacle.hint) : errhint(REBUILD_HINT));
	view_rebuild(change, call->may.discard_history);
	ereport(NOTICE, errmsg("view \"%s\" is rebuilt from its source", name),
			errdetail("Its results cannot stay with this %s.",
					  strcmp(obstacle.what, "keys") == 0 ? "set of keys" : obstacle.what));
}

static void
resume_or_rebuild(const ViewCall *call, const Restart *change)
{
	SavedIdentity saved = view_become_owner(change->view);
	Obstacle obstacle;

	PushActiveSnapshot(GetTransactionSnapshot());
	obstacle = obstacle_in_results(change);
	PopActiveSnapshot();
	restore_identity(saved);
	if (obstacle.what != NULL)
	{
		rebuild_or_refuse(call, change, obstacle);
		return;
	}
	if (change->old_query != NULL)
		view_check_children(change->old, change->old_query, change->query);
	view_resume(change, call->may.discard_history);
	ereport(NOTICE, errmsg("view \"%s\" keeps its closed results", change->view->name),
			errdetail("The other windows are computed from table \"%s\".",
					  get_rel_name(change->view->stream)));
}

static bool
stops_correcting(const Restart *change)
{
	return view_corrects(change->old) && !view_corrects(change->view);
}

/* Would replace_view() take the new query? The window and the keys are known to be the same. */
static bool
suits_replacement(const Restart *change)
{
	const ViewQuery *query = change->query;

	for (int i = 0; i < query->nkeys; i++)
	{
		if (strcmp(key_name(change->old_query, i), key_name(query, i)) != 0)
			return false;
	}
	for (int i = 0; i < query->noutputs; i++)
	{
		OutputColumn stored;

		if (stored_column(change->old->result, query->outputs[i].name, &stored) &&
			!have_same_type(&stored, &query->outputs[i]))
			return false;
	}
	return change->old->stream == change->view->stream && is_recomputable(query);
}

static void
prepare_rebuild(void *view)
{
	view_prepare_rebuild(view);
}

static bool
says_not_in_this_transaction(const ErrorData *error)
{
	return error->sqlerrcode == ERRCODE_ACTIVE_SQL_TRANSACTION ||
		   error->sqlerrcode == ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE ||
		   error->sqlerrcode == ERRCODE_FEATURE_NOT_SUPPORTED;
}

/* A worker that has yet to make its slot waits for this transaction, so it cannot be waited for. */
static bool
can_wait_for(const View *view)
{
	return view->source != SOURCE_LOGICAL ||
		   progress_require(view->id, SnapshotSelf)->position != 0;
}

/* Does what must come before the view's lock. False if the change cannot be made in place. */
static bool
prepare_in_place(const Restart *change, bool same_query)
{
	const View *old = change->old;

	if (!same_query || stops_correcting(change))
	{
		restart_check_isolation();
		return suits_replacement(change) && can_wait_for(old) &&
			   run_catching(prepare_rebuild, (void *) old, says_not_in_this_transaction) == NULL;
	}
	if (old->options.correct_within != change->view->options.correct_within && can_wait_for(old))
		view_prepare_option(old, option_require("correct_within"),
							option_text(change->view, option_require("correct_within")));
	return true;
}

static void
change_in_place(const Restart *change, bool same_query)
{
	Oid result = change->old->result;
	Restart rest = *change;

	if (stops_correcting(change))
		view_stop_correcting(change->old);
	if (!same_query)
	{
		View *view = view_require(result);
		OptionValues options = change->view->options;

		options.correct_within = view->options.correct_within;
		view_replace_query(view, change->definition, &options);
	}
	rest.old = view_require(result);
	if (!keeps_options(&rest))
		view_take_options(rest.old, change->view);
}

static void
announce_options(const Restart *change)
{
	foreach_option(option)
	{
		const char *before = option_text(change->old, option);
		const char *after = option_text(change->view, option);

		if (!option_is_same(change->old, change->view, option))
			ereport(NOTICE,
					errmsg("option %s of view \"%s\" changes from %s to %s", option->name,
						   change->view->name, before ? before : "off", after ? after : "off"));
	}
}

static bool
is_unchanged(const View *old, const View *current)
{
	return current != NULL && current->version == old->version && current->owner == old->owner;
}

/* Keeps replace_view() and drop_view() from removing it. False if the view changed meanwhile. */
static bool
pin_definition(const View *old)
{
	LockRelationOid(old->definition, AccessShareLock);
	return is_unchanged(old, view_of_relation(old->result));
}

/* False if the view was changed or dropped while this waited for it. Then nothing was done. */
static bool
redefine(const ViewCall *call, const View *old)
{
	Restart change = describe_change(call, old);
	bool same_query = keeps_query(&change);
	bool is_in_place;
	Obstacle obstacle;

	if (same_query && keeps_options(&change))
		return true;
	load_old_query(&change);
	obstacle = obstacle_in_view(&change);
	is_in_place = obstacle.what == NULL && prepare_in_place(&change, same_query);
	if (!is_unchanged(old, view_lock(old)))
		return false;
	if (obstacle.what != NULL)
		rebuild_or_refuse(call, &change, obstacle);
	else if (is_in_place)
		change_in_place(&change, same_query);
	else
		resume_or_rebuild(call, &change);
	announce_options(&change);
	return true;
}

static void
take_over(const ViewCall *call, Oid result)
{
	Restart change;

	if (!call->may.or_replace)
		ereport(ERROR, errcode(ERRCODE_DUPLICATE_TABLE),
				errmsg("relation \"%s\" already exists", call->draft->name),
				errdetail("It has the columns of a result table, but no view."),
				errhint("To go on from its results, give or_replace => true."));
	change = describe_change(call, kept_tables_lock(result));
	resume_or_rebuild(call, &change);
	view_advise_index(change.view, change.query);
}

/* Its rows count as those that a dropped view has left, but it keeps its live view and its id. */
static void
take_over_dormant(const ViewCall *call, const View *dormant)
{
	View kept = *dormant;
	Restart change;

	(void) dormant_prepare_start(dormant);
	kept.id = 0;
	change = describe_change(call, &kept);
	change.view->id = dormant->id;
	if (change.view->stream == dormant->stream && change.view->source == dormant->source)
		dormant_clear_source(dormant);
	else
		dormant_detach(dormant);

	/* In the order that a reader of the live view locks them. */
	LockRelationOid(kept.live, AccessExclusiveLock);
	LockRelationOid(kept.result, AccessExclusiveLock);
	LockRelationOid(kept.quarantine, AccessExclusiveLock);
	manifest_clear(kept.definition);
	resume_or_rebuild(call, &change);
}

/* False if the view has only been started, so that the call then meets it as in production. */
static bool
redefine_dormant(const ViewCall *call, Oid result)
{
	View *view = dormant_lock_for_change(result);

	if (view == NULL)
		return false;
	if (dormant_has_rows(view))
	{
		take_over_dormant(call, view);
		return true;
	}
	(void) dormant_start(view);
	ereport(NOTICE, errmsg("dormant view \"%s\" is started", view->name));
	return false;
}

/* Lets two sessions run the same migration: the second waits here, and then finds the view. */
static void
lock_name(Oid schema, const char *name)
{
	LOCKTAG tag;

	SET_LOCKTAG_ADVISORY(tag, MyDatabaseId, schema,
						 hash_bytes((const unsigned char *) name, (int) strlen(name)),
						 NAME_LOCK_CLASS);
	(void) LockAcquire(&tag, ExclusiveLock, false, false);
	AcceptInvalidationMessages();
}

static View *
view_named(Oid schema, const char *name)
{
	Oid relation = get_relname_relid(name, schema);
	View *view = OidIsValid(relation) ? view_owning(relation) : NULL;

	return view != NULL && view->result == relation ? view : NULL;
}

Oid
view_define(const ViewCall *call)
{
	Oid schema = view_place(call->draft, call->name);
	const char *name = call->draft->name;
	View *old = view_named(schema, name);
	Oid relation;

	/* A stranger must not hold up the owner's migrations. */
	if (old != NULL && call->may.or_replace)
		view_check_owner(old);
	if (old == NULL || call->may.or_replace)
	{
		lock_name(schema, name);
		old = view_named(schema, name);
	}
	if (old != NULL && call->may.if_not_exists)
	{
		ereport(NOTICE, errcode(ERRCODE_DUPLICATE_TABLE),
				errmsg("view \"%s\" already exists, skipping", name));
		return old->result;
	}
	if (old != NULL && !call->may.or_replace)
		ereport(ERROR, errcode(ERRCODE_DUPLICATE_TABLE),
				errmsg("relation \"%s\" already exists", name),
				errhint("Give if_not_exists => true to leave the view as it is, or "
						"or_replace => true to change it."));
	if (old != NULL)
	{
		view_check_owner(old);
		if (old->is_dormant ? redefine_dormant(call, old->result)
							: pin_definition(old) && redefine(call, old))
			return old->result;
		return view_define(call);
	}
	relation = get_relname_relid(name, schema);
	if (OidIsValid(relation) && is_kept_result(relation))
	{
		take_over(call, relation);
		return relation;
	}
	view_create(call->draft, schema, call->sql);
	return call->draft->result;
}
