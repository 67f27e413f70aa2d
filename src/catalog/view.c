/*
 * view.c
 *		Reads and writes the catalog of views, and says who may do what with one.
 */
#include "postgres.h"

#include "access/xact.h"
#include "catalog/pg_type.h"
#include "commands/extension.h"
#include "miscadmin.h"
#include "parser/parse_relation.h"
#include "storage/lmgr.h"
#include "utils/builtins.h"
#include "utils/guc.h"
#include "utils/lsyscache.h"
#include "utils/snapmgr.h"
#include "utils/syscache.h"

#include "catalog/manifest.h"
#include "catalog/options.h"
#include "catalog/query_comment.h"
#include "catalog/release.h"
#include "compat.h"
#include "settings.h"
#include "shmem/registry.h"
#include "util/session_settings.h"
#include "util/session_user.h"

#define CATALOG_TABLE "view_catalog"

/* The catalog's columns in release 1.0, and those of today's that hold no option. */
#define FEWEST_COLUMNS 33
#define OWN_COLUMNS 13

/* The columns that name a view's relations. */
static const char *const relation_columns[] = {"result", "live", "quarantine", "definition"};

static void
identify_result(View *view)
{
	HeapTuple tuple = SearchSysCache1(RELOID, ObjectIdGetDatum(view->result));

	view->name = pstrdup(tuple ? NameStr(((Form_pg_class) GETSTRUCT(tuple))->relname) : "?");
	if (tuple == NULL)
		return;
	view->owner = ((Form_pg_class) GETSTRUCT(tuple))->relowner;
	ReleaseSysCache(tuple);
}

static View *
view_from_row(TableRow *row)
{
	View *view = palloc0(sizeof(View));
	NullableDatum settings;

	view->id = DatumGetInt32(table_row_get(row, "view_id"));
	view->result = DatumGetObjectId(table_row_get(row, "result"));
	view->live = DatumGetObjectId(table_row_get(row, "live"));
	view->quarantine = DatumGetObjectId(table_row_get(row, "quarantine"));
	view->definition = DatumGetObjectId(table_row_get(row, "definition"));
	view->stream = DatumGetObjectId(table_row_get(row, "stream"));
	view->paused = DatumGetBool(table_row_get(row, "paused"));
	view->follows_parent = DatumGetBool(table_row_get(row, "follows_parent"));
	view->fast_paths = DatumGetBool(table_row_get(row, "fast_paths"));
	view->date_style = table_row_get_text(row, "date_style");
	view->interval_style = table_row_get_text(row, "interval_style");
	view->carried_columns =
		names_from_array(table_row_get(row, "carried_columns"), "carried_columns");
	options_read(view, row);
	settings = table_row_get_nullable(row, "settings");
	view->settings = settings.isnull ? NIL : names_from_array(settings.value, "settings");
	identify_result(view);
	return view;
}

static View *
view_from_tuple(Relation catalog, HeapTuple tuple)
{
	View *view = view_from_row(table_row_from_tuple(catalog, tuple));

	view->version = HeapTupleHeaderGetRawXmin(tuple->t_data);
	return view;
}

static TableRow *
fill_row(const View *view, TableRow *row)
{
	table_row_set(row, "view_id", Int32GetDatum(view->id));
	table_row_set(row, "result", ObjectIdGetDatum(view->result));
	table_row_set(row, "live", ObjectIdGetDatum(view->live));
	table_row_set(row, "quarantine", ObjectIdGetDatum(view->quarantine));
	table_row_set(row, "definition", ObjectIdGetDatum(view->definition));
	table_row_set(row, "stream", ObjectIdGetDatum(view->stream));
	table_row_set(row, "paused", BoolGetDatum(view->paused));
	table_row_set(row, "follows_parent", BoolGetDatum(view->follows_parent));
	table_row_set(row, "fast_paths", BoolGetDatum(view->fast_paths));
	table_row_set_text(row, "date_style", view->date_style);
	table_row_set_text(row, "interval_style", view->interval_style);
	table_row_set(row, "carried_columns", names_to_array(view->carried_columns));
	options_write(view, row);
	table_row_set(row, "settings", names_to_array(view->settings));
	return row;
}

/*
 * Any role can read a manifest, so it lacks the values of custom settings. And a view that is
 * started from the schema runs, whether or not the dumped one was paused.
 */
static TableRow *
manifest_row(const View *view, Relation catalog)
{
	TableRow *row = fill_row(view, table_row_create(catalog));
	List *settings = session_settings_without_secrets(view->settings);

	table_row_set(row, "settings", names_to_array(list_concat(settings, view->withheld_settings)));
	table_row_set(row, "paused", BoolGetDatum(false));
	return row;
}

/* The catalog of a later release may hold options that this library would ignore. */
static Relation
check_catalog(Relation catalog)
{
	if (RelationGetDescr(catalog)->natts < FEWEST_COLUMNS ||
		RelationGetDescr(catalog)->natts > OWN_COLUMNS + num_view_options)
		ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
				errmsg("the catalog of views does not match the windowstream library"),
				errhint("Install the release that the database was last updated to."));
	return catalog;
}

static Relation
begin_change(void)
{
	return check_catalog(extension_table_open(CATALOG_TABLE, RowExclusiveLock));
}

static bool
has_relation(HeapTuple tuple, TupleDesc columns, const int *attnums, Oid relation)
{
	for (size_t i = 0; i < lengthof(relation_columns); i++)
	{
		bool isnull;

		if (DatumGetObjectId(heap_getattr(tuple, attnums[i], columns, &isnull)) == relation)
			return true;
	}
	return false;
}

/* All views, or the one that the relation belongs to. A NULL snapshot stands for a new one. */
static List *
scan_views(Snapshot snapshot, const Oid *relation)
{
	List *views = NIL;
	int attnums[lengthof(relation_columns)];
	Relation catalog;
	ExtensionScan *scan;
	HeapTuple tuple;

	/* Where the extension is not installed, any role may have made a table of that name. */
	if (!OidIsValid(get_extension_oid(EXTENSION_NAME, true)))
		return NIL;

	/* The extension may be dropped while this waits for the lock. */
	catalog = try_table_open(extension_relation(CATALOG_TABLE), AccessShareLock);
	if (catalog == NULL)
		return NIL;
	check_catalog(catalog);
	for (size_t i = 0; i < lengthof(relation_columns); i++)
		attnums[i] = attnameAttNum(catalog, relation_columns[i], false);
	snapshot = RegisterSnapshot(snapshot			 ? snapshot
								: IsInParallelMode() ? GetActiveSnapshot()
													 : GetLatestSnapshot());

	/*
	 * If a view's row is visible, its relations must be too, even before their invalidations
	 * arrive.
	 */
	InvalidateCatalogSnapshot();
	scan = extension_scan_begin(catalog, snapshot, 0, NULL);
	while ((tuple = extension_scan_next(scan)) != NULL)
	{
		if (relation == NULL || has_relation(tuple, RelationGetDescr(catalog), attnums, *relation))
			views = lappend(views, view_from_tuple(catalog, tuple));
	}
	extension_scan_end(scan);
	UnregisterSnapshot(snapshot);
	table_close(catalog, AccessShareLock);
	return views;
}

List *
view_list_current(void)
{
	return scan_views(NULL, NULL);
}

static bool
is_owned_by(Oid relation, char kind, Oid owner)
{
	HeapTuple tuple = SearchSysCacheCopy1(RELOID, ObjectIdGetDatum(relation));

	return tuple != NULL && ((Form_pg_class) GETSTRUCT(tuple))->relkind == kind &&
		   ((Form_pg_class) GETSTRUCT(tuple))->relowner == owner;
}

/*
 * A manifest has only names. After a partial restore any role may have given one of those to a
 * relation of its own, and must gain nothing by that over the others.
 */
static bool
has_own_relations(const View *view)
{
	return is_owned_by(view->result,
					   view_is_partitioned(view) ? RELKIND_PARTITIONED_TABLE : RELKIND_RELATION,
					   view->owner) &&
		   is_owned_by(view->live, RELKIND_VIEW, view->owner) &&
		   is_owned_by(view->quarantine, RELKIND_RELATION, view->owner) &&
		   view_of_relation(view->result) == NULL && view_of_relation(view->live) == NULL &&
		   view_of_relation(view->quarantine) == NULL;
}

static void
set_aside_withheld_settings(View *view)
{
	ListCell *cell;

	foreach(cell, view->settings)
	{
		if (strchr(lfirst(cell), '=') != NULL)
			continue;
		view->withheld_settings = lappend(view->withheld_settings, lfirst(cell));
		view->settings = foreach_delete_current(view->settings, cell);
	}
}

/*
 * The definitions must have been listed first. Then a view that is created meanwhile is not among
 * them, and one that is dropped meanwhile has no manifest by the time that it is read.
 */
static List *
dormant_views(List *definitions, const List *running)
{
	List *views = NIL;
	Relation catalog;
	ListCell *cell;

	foreach(cell, running)
		definitions = list_delete_oid(definitions, ((View *) lfirst(cell))->definition);
	if (definitions == NIL || !OidIsValid(get_extension_oid(EXTENSION_NAME, true)) ||
		(catalog = try_table_open(extension_relation(CATALOG_TABLE), AccessShareLock)) == NULL)
		return NIL;
	foreach(cell, definitions)
	{
		TableRow *row = manifest_read(lfirst_oid(cell), catalog);
		View *view = row ? view_from_row(row) : NULL;

		if (view == NULL || view->definition != lfirst_oid(cell) || !has_own_relations(view))
			continue;
		view->is_dormant = true;
		set_aside_withheld_settings(view);
		views = lappend(views, view);
	}
	table_close(catalog, AccessShareLock);
	return views;
}

List *
view_list_dormant(void)
{
	List *definitions = manifest_definitions();

	return definitions != NIL ? dormant_views(definitions, view_list_current()) : NIL;
}

List *
view_list_all(void)
{
	List *definitions = manifest_definitions();
	List *running = view_list_current();

	return list_concat(running, dormant_views(definitions, running));
}

static View *
dormant_view_of_relation(Oid relation)
{
	ListCell *cell;

	foreach(cell, view_list_dormant())
	{
		View *view = lfirst(cell);

		if (relation == view->result || relation == view->live || relation == view->quarantine ||
			relation == view->definition)
			return view;
	}
	return NULL;
}

View *
view_find_dormant(Oid result)
{
	View *view = dormant_view_of_relation(result);

	return view && view->result == result ? view : NULL;
}

View *
view_owning(Oid relation)
{
	View *view = view_of_relation(relation);

	if (view == NULL)
		view = dormant_view_of_relation(relation);

	/* It may have been started between those two reads. */
	return view ? view : view_of_relation(relation);
}

List *
views_of_streams(List *views, const List *tables)
{
	ListCell *cell;

	foreach(cell, views)
	{
		if (!list_member_oid(tables, ((View *) lfirst(cell))->stream))
			views = foreach_delete_current(views, cell);
	}
	return views;
}

List *
view_list(Snapshot snapshot)
{
	List *views = scan_views(snapshot, NULL);
	ListCell *cell;

	/* The snapshot may be older than a drop. */
	foreach(cell, views)
	{
		if (!OidIsValid(((View *) lfirst(cell))->owner))
			views = foreach_delete_current(views, cell);
	}
	return views;
}

View *
view_find(Oid result, Snapshot snapshot)
{
	List *views = scan_views(snapshot, &result);
	View *view = views ? linitial(views) : NULL;

	return view && view->result == result && OidIsValid(view->owner) ? view : NULL;
}

View *
view_of_relation(Oid relation)
{
	List *views = scan_views(NULL, &relation);

	return views ? linitial(views) : NULL;
}

View *
view_require(Oid result)
{
	View *view = view_owning(result);
	const char *name = get_rel_name(result);

	if (name == NULL)
		ereport(ERROR, errcode(ERRCODE_UNDEFINED_TABLE),
				errmsg("relation with OID %u does not exist", result),
				errhint("windowstream.views lists the views."));
	if (view == NULL || view->result != result)
		ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE),
				errmsg("\"%s\" is not a windowstream view", name),
				view ? errhint("Name the view's result table, \"%s\".", view->name)
					 : errhint("windowstream.views lists the views."));
	if (view->is_dormant)
		ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
				errmsg("view \"%s\" is dormant until windowstream.start_views() is called", name),
				errdetail("Only its schema was restored."),
				errhint("Call windowstream.start_views(), unless this database is a subscriber."));
	return view;
}

void
view_check_owner(const View *view)
{
	if (!has_privs_of_role(GetUserId(), view->owner))
		ereport(ERROR, errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
				errmsg("must be owner of windowstream view \"%s\"", view->name));
}

static bool
may_select_from(Oid relation)
{
	return pg_class_aclcheck(relation, GetUserId(), ACL_SELECT) == ACLCHECK_OK ||
		   pg_attribute_aclcheck_all(relation, GetUserId(), ACL_SELECT, ACLMASK_ANY) == ACLCHECK_OK;
}

/*
 * May the caller learn facts about the view as a whole? Reading rows needs rights on their table.
 */
bool
view_is_readable(const View *view)
{
	return may_select_from(view->result) || may_select_from(view->live) ||
		   may_select_from(view->quarantine);
}

void
view_check_reader(const View *view)
{
	if (!view_is_readable(view))
		ereport(ERROR, errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
				errmsg("permission denied for windowstream view \"%s\"", view->name),
				errhint("Its owner can call windowstream.grant_read()."));
}

/* replace_view() makes a new definition. If it did so during the wait, lock the new one. */
View *
view_lock(const View *view)
{
	Oid locked = view->definition;
	View *current;

	LockRelationOid(locked, VIEW_CHANGE_LOCK);
	current = view->is_dormant ? view_owning(view->result) : view_of_relation(view->result);
	return current == NULL || current->definition == locked ? current : view_lock(current);
}

View *
view_lock_for_change(Oid result)
{
	View *view = view_require(result);

	/*
	 * Check before taking the lock, so that a stranger cannot hold up the worker. Check again after
	 * it, as the owner may have changed during the wait.
	 */
	view_check_owner(view);
	(void) view_lock(view);
	view = view_require(result);
	view_check_owner(view);
	return view;
}

void
view_take_settings(View *view)
{
	view->time_zone = pstrdup(GetConfigOption("TimeZone", false, false));
	view->date_style = pstrdup(GetConfigOption("DateStyle", false, false));
	view->interval_style = pstrdup(GetConfigOption("IntervalStyle", false, false));
	view->settings = session_settings_record();
}

SavedIdentity
view_become_owner(const View *view)
{
	SavedIdentity saved = become_role(view->owner);

	session_user_become(view->owner);
	session_settings_apply(view->settings);
	set_local_option("TimeZone", view->time_zone);
	set_local_option("DateStyle", view->date_style);
	set_local_option("IntervalStyle", view->interval_style);
	return saved;
}

bool
view_manifest_is_stale(const View *view)
{
	Relation catalog = extension_table_open(CATALOG_TABLE, AccessShareLock);
	bool is_stale = manifest_differs(view->definition, manifest_row(view, catalog));

	table_close(catalog, AccessShareLock);
	return is_stale;
}

void
view_write_manifest(const View *view)
{
	Relation catalog = extension_table_open(CATALOG_TABLE, AccessShareLock);

	manifest_write(view->definition, manifest_row(view, catalog));
	table_close(catalog, AccessShareLock);
}

/* A definition without a manifest is new, so the comments do not show its query yet either. */
static void
describe_in_schema(const View *view)
{
	if (release_awaits_update() || get_rel_name(view->definition) == NULL)
		return;
	if (!manifest_exists(view->definition))
		query_comment_write(view);
	view_write_manifest(view);
}

static void
finish_change(Relation catalog)
{
	table_close(catalog, NoLock);
	CommandCounterIncrement();
	registry_wake_at_commit();
}

void
view_insert(const View *view)
{
	Relation catalog = begin_change();

	table_row_store(fill_row(view, table_row_create(catalog)));
	finish_change(catalog);
	describe_in_schema(view);
}

static void
update_row(const View *view)
{
	Relation catalog = begin_change();
	int64 id = view->id;
	TableRow *row = table_row_find(catalog, SnapshotSelf, 1, &id);

	if (row == NULL)
		elog(ERROR, "view %d is not in the catalog", view->id);
	table_row_store(fill_row(view, row));
	finish_change(catalog);
}

void
view_update(const View *view)
{
	if (!view->is_dormant)
		update_row(view);
	describe_in_schema(view);
}

void
view_delete(const View *view)
{
	Relation catalog = begin_change();
	int64 id = view->id;

	(void) extension_table_delete(catalog, 1, &id);
	finish_change(catalog);
	manifest_clear(view->definition);
}

bool
result_has_time_zone(Oid result)
{
	return get_atttype(result, get_attnum(result, "window_end")) == TIMESTAMPTZOID;
}
