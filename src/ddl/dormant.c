/*
 * dormant.c
 *		Starts the views that a dump of the schema alone has brought.
 *
 * Such a dump also brings the capture triggers and the publications that the views had. No row of
 * our tables knows those, so they do nothing. Starting or dropping a view clears them away.
 */
#include "postgres.h"

#include "access/tableam.h"
#include "access/xact.h"
#include "catalog/dependency.h"
#include "catalog/pg_inherits.h"
#include "catalog/pg_publication.h"
#include "catalog/pg_subscription_rel.h"
#include "miscadmin.h"
#include "storage/lmgr.h"
#include "utils/builtins.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"
#include "utils/snapmgr.h"
#include "utils/syscache.h"

#include "catalog/table_row.h"
#include "ddl/create.h"
#include "ddl/dormant.h"
#include "ddl/kept.h"
#include "engine/engine.h"
#include "query/columns.h"
#include "settings.h"
#include "source/capture/attach.h"
#include "util/session_settings.h"
#include "util/sql.h"
#include "util/string_list.h"

/* A view's own publication is named by this and its token: see source/logical/plan.c. */
#define PUBLICATION_PREFIX EXTENSION_NAME "_"
#define TOKEN_LENGTH 12

View *
dormant_lock_for_change(Oid result)
{
	View *view = view_find_dormant(result);

	if (view == NULL)
		return NULL;
	view_check_owner(view);
	if ((view = view_lock(view)) == NULL || !view->is_dormant)
		return NULL;
	view_check_owner(view);
	return view;
}

static bool
has_rows(Oid relation)
{
	Relation table;
	Snapshot snapshot;
	TableScanDesc scan;
	TupleTableSlot *slot;
	bool found;

	if (get_rel_relkind(relation) != RELKIND_RELATION)
		return false;
	table = table_open(relation, AccessShareLock);
	snapshot = RegisterSnapshot(GetLatestSnapshot());
	scan = table_beginscan(table, snapshot, 0, NULL);
	slot = table_slot_create(table, NULL);
	found = table_scan_getnextslot(scan, ForwardScanDirection, slot);
	ExecDropSingleTupleTableSlot(slot);
	table_endscan(scan);
	UnregisterSnapshot(snapshot);
	table_close(table, NoLock);
	return found;
}

/* On a subscriber the result may have any partitions, such as a default one. */
static bool
any_part(Oid result, bool (*holds)(Oid table))
{
	ListCell *cell;

	foreach(cell, find_all_inheritors(result, AccessShareLock, NULL))
	{
		if (holds(lfirst_oid(cell)))
			return true;
	}
	return false;
}

bool
dormant_has_rows(const View *view)
{
	return any_part(view->result, has_rows) || has_rows(view->quarantine);
}

static bool
is_subscribed(Oid table)
{
	Relation catalog = table_open(SubscriptionRelRelationId, AccessShareLock);
	ScanKeyData key;
	SysScanDesc scan;
	bool found;

	ScanKeyInit(&key, Anum_pg_subscription_rel_srrelid, BTEqualStrategyNumber, F_OIDEQ,
				ObjectIdGetDatum(table));
	scan = systable_beginscan(catalog, SubscriptionRelSrrelidSrsubidIndexId, true, NULL, 1, &key);
	found = systable_getnext(scan) != NULL;
	systable_endscan(scan);
	table_close(catalog, AccessShareLock);
	return found;
}

/* A publication gives either a partitioned table or its partitions. */
bool
dormant_is_replicated(const View *view)
{
	return any_part(view->result, is_subscribed);
}

static List *
tokens_in_use(void)
{
	Relation table = extension_table_open("logical_sources", AccessShareLock);
	List *tokens = table_rows(table, NULL, 0, NULL);
	ListCell *cell;

	foreach(cell, tokens)
		lfirst(cell) = table_row_get_text(lfirst(cell), "token");
	table_close(table, AccessShareLock);
	return tokens;
}

/* NULL unless the name is of the form that we give. */
static const char *
token_of_publication(Oid publication)
{
	const char *name = get_publication_name(publication, true);
	const char *token;

	if (name == NULL || strncmp(name, PUBLICATION_PREFIX, strlen(PUBLICATION_PREFIX)) != 0)
		return NULL;
	token = name + strlen(PUBLICATION_PREFIX);
	return strlen(token) == TOKEN_LENGTH && strspn(token, "0123456789abcdef") == TOKEN_LENGTH
			   ? token
			   : NULL;
}

/* A started view takes a new token, so that its slots are never those of the dumped view. */
static void
drop_restored_publications(const View *view)
{
	ListCell *cell;

	if (view->source != SOURCE_LOGICAL)
		return;
	foreach(cell, GetRelationPublications(view->stream))
	{
		ObjectAddress publication = {PublicationRelationId, lfirst_oid(cell), 0};
		const char *token = token_of_publication(publication.objectId);

		if (token != NULL && !string_list_has(tokens_in_use(), token))
			performDeletion(&publication, DROP_CASCADE,
							PERFORM_DELETION_INTERNAL | PERFORM_DELETION_QUIETLY);
	}
	CommandCounterIncrement();
}

static void
check_not_replicated(const View *view)
{
	if (dormant_is_replicated(view))
		ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
				errmsg("cannot start view \"%s\", whose result a subscription writes", view->name),
				errhint("Drop the subscription first, or take the table out of it."));
}

/* The rows may be history that the source no longer has, so only the user may remove them. */
static void
check_tables_are_empty(const View *view)
{
	if (dormant_has_rows(view))
		ereport(
			ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
			errmsg("cannot start view \"%s\", whose result or quarantine has rows", view->name),
			errhint(
				"To compute them anew, TRUNCATE %s, %s first. To keep them, call windowstream.create_view() with or_replace => true.",
				qualified_name(view->result), qualified_name(view->quarantine)));
}

int
dormant_prepare_start(const View *view)
{
	View *parent;

	check_stack_depth();
	check_not_replicated(view);
	kept_tables_check_no_readers(view);
	if (view->source == SOURCE_CASCADE && (parent = dormant_lock_for_change(view->stream)) != NULL)
		return dormant_start(parent);
	return 0;
}

void
dormant_clear_source(const View *view)
{
	if (view_is_captured(view))
		capture_adopt_restored_triggers(view->stream);
	drop_restored_publications(view);
}

/* Another role's session could hold a secret under that name, which the owner must not get. */
static void
take_withheld_settings(View *view)
{
	ListCell *cell;

	foreach(cell, view->withheld_settings)
	{
		const char *name = lfirst(cell);
		char *setting = GetUserId() == view->owner ? session_setting_record(name) : NULL;

		if (setting != NULL)
			view->settings = lappend(view->settings, setting);
		else
			ereport(
				WARNING, errmsg("view \"%s\" starts without its setting \"%s\"", view->name, name),
				errdetail("A dump of the schema lacks the values of custom settings."),
				errhint("If the query needs it, SET it as the view's owner before "
						"windowstream.start_views(), or now before windowstream.replace_view()."));
	}
	view->withheld_settings = NIL;
}

static void
name_starting_view(void *name)
{
	errcontext("starting windowstream view \"%s\"", (const char *) name);
}

int
dormant_start(View *view)
{
	ErrorContextCallback context = {error_context_stack, name_starting_view, view->name};
	SavedIdentity caller;
	ViewQuery *query;
	int ancestors;

	ancestors = dormant_prepare_start(view);
	check_tables_are_empty(view);
	view_check_room();
	take_withheld_settings(view);
	error_context_stack = &context;
	if (view->source == SOURCE_CASCADE)
		view->follows_parent &= view_corrects(view_require(view->stream));
	caller = view_become_owner(view);
	resolve_option_columns(view);

	/* This checks the owner's rights, so it comes before anything is done to the stream. */
	query = query_load(view);
	(void) engine_prepare(view, query);
	dormant_clear_source(view);
	view->is_dormant = false;
	view_begin(view, query);
	restore_identity(caller);
	error_context_stack = context.previous;
	return ancestors + 1;
}

void
dormant_detach(const View *view)
{
	if (view_is_captured(view))
		capture_drop_restored_triggers(view->stream);
	drop_restored_publications(view);
}
