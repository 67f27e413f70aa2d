/*
 * view.c
 *		Reads and writes the catalog of views, and says who may do what with one.
 */
#include "postgres.h"

#include "access/xact.h"
#include "catalog/pg_type.h"
#include "commands/extension.h"
#include "miscadmin.h"
#include "storage/lmgr.h"
#include "utils/builtins.h"
#include "utils/guc.h"
#include "utils/lsyscache.h"
#include "utils/snapmgr.h"
#include "utils/syscache.h"

#include "catalog/options.h"
#include "catalog/tables.h"
#include "compat.h"
#include "settings.h"
#include "shmem/registry.h"
#include "util/session_settings.h"
#include "util/session_user.h"

#define CATALOG_TABLE "view_catalog"

enum
{
	COLUMN_ID,
	COLUMN_RESULT,
	COLUMN_LIVE,
	COLUMN_QUARANTINE,
	COLUMN_DEFINITION,
	COLUMN_STREAM,
	COLUMN_PAUSED,
	COLUMN_FAST_PATHS,
	COLUMN_TIME_ZONE,
	COLUMN_DATE_STYLE,
	COLUMN_INTERVAL_STYLE,
	COLUMN_CARRIED_COLUMNS,
	COLUMN_FIRST_OPTION,
	COLUMN_SETTINGS = COLUMN_FIRST_OPTION + NUM_OPTIONS, /* absent until the update from 1.0 */
	NUM_COLUMNS
};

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
view_from_tuple(HeapTuple tuple, TupleDesc columns)
{
	View *view = palloc0(sizeof(View));
	Datum values[NUM_COLUMNS];
	bool nulls[NUM_COLUMNS];

	nulls[COLUMN_SETTINGS] = true;
	heap_deform_tuple(tuple, columns, values, nulls);
	view->id = DatumGetInt32(values[COLUMN_ID]);
	view->result = DatumGetObjectId(values[COLUMN_RESULT]);
	view->live = DatumGetObjectId(values[COLUMN_LIVE]);
	view->quarantine = DatumGetObjectId(values[COLUMN_QUARANTINE]);
	view->definition = DatumGetObjectId(values[COLUMN_DEFINITION]);
	view->stream = DatumGetObjectId(values[COLUMN_STREAM]);
	view->paused = DatumGetBool(values[COLUMN_PAUSED]);
	view->fast_paths = DatumGetBool(values[COLUMN_FAST_PATHS]);
	view->time_zone = TextDatumGetCString(values[COLUMN_TIME_ZONE]);
	view->date_style = TextDatumGetCString(values[COLUMN_DATE_STYLE]);
	view->interval_style = TextDatumGetCString(values[COLUMN_INTERVAL_STYLE]);
	view->carried_columns = names_from_array(values[COLUMN_CARRIED_COLUMNS], "carried_columns");
	for (int i = 0; i < NUM_OPTIONS; i++)
		option_assign(view, i, values[COLUMN_FIRST_OPTION + i], nulls[COLUMN_FIRST_OPTION + i]);
	if (!nulls[COLUMN_SETTINGS])
		view->settings = names_from_array(values[COLUMN_SETTINGS], "settings");
	view->version = HeapTupleHeaderGetRawXmin(tuple->t_data);
	identify_result(view);
	return view;
}

static HeapTuple
view_to_tuple(const View *view, TupleDesc columns)
{
	bool nulls[NUM_COLUMNS] = {0};
	Datum values[NUM_COLUMNS] = {
		[COLUMN_ID] = Int32GetDatum(view->id),
		[COLUMN_RESULT] = ObjectIdGetDatum(view->result),
		[COLUMN_LIVE] = ObjectIdGetDatum(view->live),
		[COLUMN_QUARANTINE] = ObjectIdGetDatum(view->quarantine),
		[COLUMN_DEFINITION] = ObjectIdGetDatum(view->definition),
		[COLUMN_STREAM] = ObjectIdGetDatum(view->stream),
		[COLUMN_PAUSED] = BoolGetDatum(view->paused),
		[COLUMN_FAST_PATHS] = BoolGetDatum(view->fast_paths),
		[COLUMN_TIME_ZONE] = CStringGetTextDatum(view->time_zone),
		[COLUMN_DATE_STYLE] = CStringGetTextDatum(view->date_style),
		[COLUMN_INTERVAL_STYLE] = CStringGetTextDatum(view->interval_style),
		[COLUMN_CARRIED_COLUMNS] = names_to_array(view->carried_columns),
		[COLUMN_SETTINGS] = names_to_array(view->settings),
	};

	for (int i = 0; i < NUM_OPTIONS; i++)
		values[COLUMN_FIRST_OPTION + i] = option_value(view, i, &nulls[COLUMN_FIRST_OPTION + i]);
	return heap_form_tuple(columns, values, nulls);
}

static Relation
check_catalog(Relation catalog)
{
	if (RelationGetDescr(catalog)->natts < COLUMN_SETTINGS ||
		RelationGetDescr(catalog)->natts > NUM_COLUMNS)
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
has_part(HeapTuple tuple, TupleDesc columns, Oid part)
{
	for (int column = COLUMN_RESULT; column <= COLUMN_DEFINITION; column++)
	{
		bool isnull;

		if (DatumGetObjectId(heap_getattr(tuple, column + 1, columns, &isnull)) == part)
			return true;
	}
	return false;
}

/* All views, or the one that has the given part. With no snapshot, as of now. */
static List *
scan_views(Snapshot snapshot, const Oid *part)
{
	List *views = NIL;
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
	snapshot = RegisterSnapshot(snapshot			 ? snapshot
								: IsInParallelMode() ? GetActiveSnapshot()
													 : GetLatestSnapshot());

	/* A view's relations must be visible if its row is, even before their invalidations come. */
	InvalidateCatalogSnapshot();
	scan = extension_scan_begin(catalog, snapshot, 0, NULL);
	while ((tuple = extension_scan_next(scan)) != NULL)
	{
		if (part == NULL || has_part(tuple, RelationGetDescr(catalog), *part))
			views = lappend(views, view_from_tuple(tuple, RelationGetDescr(catalog)));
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
view_of_part(Oid relation)
{
	List *views = scan_views(NULL, &relation);

	return views ? linitial(views) : NULL;
}

View *
view_require(Oid result)
{
	View *view = view_of_part(result);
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

/* For facts about the view as a whole. Rows need the rights on their own relation. */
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

/* replace_view() stores a new definition, so the one that was waited for may be gone. */
View *
view_lock(const View *view)
{
	Oid locked = view->definition;
	View *current;

	LockRelationOid(locked, VIEW_CHANGE_LOCK);
	current = view_of_part(view->result);
	return current == NULL || current->definition == locked ? current : view_lock(current);
}

View *
view_lock_for_change(Oid result)
{
	View *view = view_require(result);

	/* Before the lock, so that a stranger cannot hold up the worker, and again after the wait. */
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

	extension_tuple_insert(catalog, view_to_tuple(view, RelationGetDescr(catalog)));
	finish_change(catalog);
}

void
view_update(const View *view)
{
	Relation catalog = begin_change();
	int64 id = view->id;
	ExtensionScan *scan = extension_scan_begin(catalog, SnapshotSelf, 1, &id);
	HeapTuple old = extension_scan_next(scan);

	if (old == NULL)
		elog(ERROR, "view %d is not in the catalog", view->id);
	extension_tuple_update(catalog, &old->t_self, view_to_tuple(view, RelationGetDescr(catalog)));
	extension_scan_end(scan);
	finish_change(catalog);
}

void
view_delete(const View *view)
{
	Relation catalog = begin_change();
	int64 id = view->id;

	(void) extension_table_delete(catalog, 1, &id);
	finish_change(catalog);
}

bool
result_has_time_zone(Oid result)
{
	return get_atttype(result, get_attnum(result, "window_end")) == TIMESTAMPTZOID;
}
