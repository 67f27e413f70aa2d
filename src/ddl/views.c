/*
 * views.c
 *		Keeps views in step with DDL on their relations.
 *
 * This goes by event triggers and the catalog of views. Dependencies made by hand would be lost in
 * a dump and restore.
 */
#include "postgres.h"

#include "access/xact.h"
#include "catalog/namespace.h"
#include "catalog/objectaccess.h"
#include "catalog/pg_authid.h"
#include "catalog/pg_extension.h"
#include "catalog/pg_inherits.h"
#include "catalog/pg_namespace.h"
#include "catalog/pg_proc.h"
#include "commands/event_trigger.h"
#include "commands/extension.h"
#include "commands/tablecmds.h"
#include "executor/spi.h"
#include "miscadmin.h"
#include "nodes/makefuncs.h"
#include "parser/parse_type.h"
#include "storage/lmgr.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/syscache.h"

#include "catalog/tables.h"
#include "compat.h"
#include "ddl/drop.h"
#include "ddl/held_state.h"
#include "ddl/reach.h"
#include "ddl/relations.h"
#include "ddl/views.h"
#include "settings.h"
#include "shmem/registry.h"
#include "source/capture/capture.h"
#include "source/logical/logical.h"

PG_FUNCTION_INFO_V1(windowstream_before_ddl);
PG_FUNCTION_INFO_V1(windowstream_after_drop);
PG_FUNCTION_INFO_V1(windowstream_after_ddl);

static object_access_hook_type next_object_access_hook;

/* ALTER ROLE and REASSIGN OWNED change what a view's owner may do, and fire no event trigger. */
static void
on_object_access(ObjectAccessType access, Oid class, Oid object, int column, void *argument)
{
	if (next_object_access_hook != NULL)
		next_object_access_hook(access, class, object, column, argument);

	if (access == OAT_TRUNCATE && OidIsValid(extension_relation("streams")))
		capture_count_truncated_partition(object);

	/* pg_upgrade creates the extension's tables one by one, and their indexes much later. */
	if (IsBinaryUpgrade)
		return;
	if (access == OAT_POST_CREATE && class == ProcedureRelationId)
		note_stored_function(object);

	/* The statement of CREATE OR REPLACE VIEW does not tell whether it adds columns. */
	if (access == OAT_POST_CREATE && class == RelationRelationId && column > 0 &&
		get_rel_relkind(object) == RELKIND_VIEW)
		check_reshaped_type(get_rel_type_id(object));

	if (access == OAT_POST_ALTER && column == 0 &&
		(class == AuthIdRelationId ||
		 (class == RelationRelationId && !((ObjectAccessPostAlter *) argument)->is_internal)) &&
		OidIsValid(extension_relation("view_catalog")) &&
		(class == AuthIdRelationId || relation_concerns_views(object)))
		registry_wake_at_commit();
}

void
ddl_hooks_init(void)
{
	next_object_access_hook = object_access_hook;
	object_access_hook = on_object_access;
}

static Node *
event_statement(FunctionCallInfo fcinfo)
{
	if (!CALLED_AS_EVENT_TRIGGER(fcinfo))
		ereport(ERROR, errcode(ERRCODE_E_R_I_E_EVENT_TRIGGER_PROTOCOL_VIOLATED),
				errmsg("this function must be called as an event trigger"));
	return ((EventTriggerData *) fcinfo->context)->parsetree;
}

static Oid
relation_owner(Oid relation)
{
	HeapTuple tuple = SearchSysCache1(RELOID, ObjectIdGetDatum(relation));
	Oid owner = tuple ? ((Form_pg_class) GETSTRUCT(tuple))->relowner : InvalidOid;

	if (tuple != NULL)
		ReleaseSysCache(tuple);
	return owner;
}

static bool
drops_extension(Node *statement)
{
	Oid owner = relation_owner(extension_relation("view_catalog"));
	ListCell *cell;

	/* PostgreSQL is about to refuse anyone else, who must not get to lock the views. */
	if (!OidIsValid(owner) || !has_privs_of_role(GetUserId(), owner))
		return false;
	if (IsA(statement, DropStmt))
	{
		DropStmt *drop = (DropStmt *) statement;

		return (drop->removeType == OBJECT_EXTENSION ||
				(drop->removeType == OBJECT_SCHEMA && drop->behavior == DROP_CASCADE)) &&
			   list_member(drop->objects, makeString(EXTENSION_NAME));
	}
	foreach(cell, IsA(statement, DropOwnedStmt) ? ((DropOwnedStmt *) statement)->roles : NIL)
	{
		if (get_rolespec_oid(lfirst(cell), true) == owner)
			return true;
	}
	return false;
}

/*
 * Workers, writers and readers hold these while they lock the extension's tables, so they go first.
 */
static void
lock_out_users(const View *view)
{
	if (view_lock(view) == NULL)
		return;
	if (view->source == SOURCE_TABLE)
	{
		LockRelationOid(view->stream, AccessExclusiveLock);
		(void) find_all_inheritors(view->stream, AccessExclusiveLock, NULL);
	}
	LockRelationOid(view->live, AccessExclusiveLock);
}

/* The event triggers go with the extension, so this is their last chance. */
Datum
windowstream_before_ddl(PG_FUNCTION_ARGS)
{
	Node *statement = event_statement(fcinfo);
	ListCell *cell;

	if (!drops_extension(statement))
		PG_RETURN_VOID();
	foreach(cell, view_list_current())
	{
		View *view = lfirst(cell);

		if (IsA(statement, DropStmt) && ((DropStmt *) statement)->behavior == DROP_RESTRICT)
			ereport(ERROR, errcode(ERRCODE_DEPENDENT_OBJECTS_STILL_EXIST),
					errmsg("cannot drop extension windowstream because view \"%s\" depends on it",
						   view->name),
					errhint("Drop the views first, or use CASCADE, which keeps their results."));
		lock_out_users(view);
	}
	logical_before_drop_extension();
	registry_wake_at_commit();
	PG_RETURN_VOID();
}

/* The relations that the command has dropped, or with "columns" those that have lost one. */
static List *
dropped_relations(bool columns)
{
	MemoryContext context = CurrentMemoryContext;
	List *relations = NIL;

	SPI_connect();
	if (SPI_execute(
			"SELECT classid, objid, objsubid FROM pg_catalog.pg_event_trigger_dropped_objects()",
			false, 0) != SPI_OK_SELECT)
		elog(ERROR, "could not list the dropped objects");
	MemoryContextSwitchTo(context);
	for (uint64 i = 0; i < SPI_processed; i++)
	{
		Datum values[3];
		bool nulls[3];

		heap_deform_tuple(SPI_tuptable->vals[i], SPI_tuptable->tupdesc, values, nulls);
		if (DatumGetObjectId(values[0]) == RelationRelationId &&
			(DatumGetInt32(values[2]) != 0) == columns)
			relations = lappend_oid(relations, DatumGetObjectId(values[1]));
	}
	SPI_finish();
	return relations;
}

static void
refuse_change(const View *view, const char *change)
{
	ereport(
		ERROR, errcode(ERRCODE_DEPENDENT_OBJECTS_STILL_EXIST),
		errmsg("cannot %s of windowstream view \"%s\"", change, view->name),
		errhint("Drop the view first with windowstream.drop_view(), which can keep its results."));
}

/* Returns true if it dropped one, which may have cascaded to others. */
static bool
drop_orphaned_views(void)
{
	List *dropped = dropped_relations(false);
	bool found = false;
	ListCell *cell;

	foreach(cell, view_list_current())
	{
		View *view = lfirst(cell);
		bool lost_result = list_member_oid(dropped, view->result);

		if ((lost_result || list_member_oid(dropped, view->definition)) && view_lock(view) != NULL)
		{
			view_drop(view, !lost_result, DROP_CASCADE);
			found = true;
		}
	}
	return found;
}

static List *
existing_columns(Oid table, List *names)
{
	ListCell *cell;

	foreach(cell, names)
	{
		if (strcmp(lfirst(cell), "*") != 0 && get_attnum(table, lfirst(cell)) == InvalidAttrNumber)
			names = foreach_delete_current(names, cell);
	}
	return names;
}

/* PostgreSQL protects the columns that the query reads. These are the ones that options name. */
static void
follow_dropped_columns(View *view)
{
	ViewSettings *options = &view->options;
	int ncarried = list_length(view->carried_columns);

	if (options->watermark_by &&
		get_attnum(view->stream, options->watermark_by) == InvalidAttrNumber)
		refuse_change(view, "drop the watermark_by column");
	if (options->keep_near && get_attnum(view->stream, options->keep_near) == InvalidAttrNumber)
		refuse_change(view, "drop the keep_near column");
	view->carried_columns = existing_columns(view->stream, view->carried_columns);
	options->quarantine_columns = existing_columns(view->stream, options->quarantine_columns);
	if (list_length(view->carried_columns) < ncarried)
		view_update(view);
}

Datum
windowstream_after_drop(PG_FUNCTION_ARGS)
{
	List *dropped;
	List *narrowed;
	ListCell *cell;

	(void) event_statement(fcinfo);
	if (view_list_current() == NIL)
		PG_RETURN_VOID();
	while (drop_orphaned_views())
		;
	dropped = dropped_relations(false);
	narrowed = dropped_relations(true);
	foreach(cell, narrowed)
		check_reshaped_type(get_rel_type_id(lfirst_oid(cell)));
	foreach(cell, view_list_current())
	{
		View *view = lfirst(cell);

		if (list_member_oid(dropped, view->live))
			refuse_change(view, "drop the live view");
		if (list_member_oid(dropped, view->quarantine))
			refuse_change(view, "drop the quarantine table");
		if (list_member_oid(narrowed, view->stream) && (view = view_lock(view)) != NULL)
			follow_dropped_columns(view);
	}
	PG_RETURN_VOID();
}

/* The views whose stream changes with this table or row type. They come locked. */
static List *
lock_views_reading(Oid table)
{
	List *family = tables_changed_with(table);
	List *views = NIL;
	ListCell *cell;

	foreach(cell, view_list_current())
	{
		View *view = lfirst(cell);

		if (list_member_oid(family, view->stream) && (view = view_lock(view)) != NULL)
			views = lappend(views, view);
	}
	return views;
}

static void
rename_in(char **name, const RenameStmt *rename)
{
	if (*name != NULL && strcmp(*name, rename->subname) == 0)
		*name = rename->newname;
}

static void
follow_renamed_column(Oid table, const RenameStmt *rename)
{
	View *whole = view_of_part(table);
	ListCell *cell;
	ListCell *name;

	/* The worker finds the columns that it writes by their names. */
	if (whole != NULL && table == whole->result &&
		get_attnum(whole->live, rename->subname) != InvalidAttrNumber)
		refuse_change(whole, "rename a column of the result");
	if (whole != NULL && table != whole->result)
		refuse_change(whole, "rename a column of the live view or quarantine table");
	foreach(cell, lock_views_reading(table))
	{
		View *view = lfirst(cell);

		rename_in(&view->options.watermark_by, rename);
		rename_in(&view->options.keep_near, rename);
		foreach(name, view->options.quarantine_columns)
			rename_in((char **) &lfirst(name), rename);
		foreach(name, view->carried_columns)
			rename_in((char **) &lfirst(name), rename);
		view_update(view);
	}
}

/* The three relations have one owner, because the worker writes as that role. */
static void
follow_new_owner(Oid part)
{
	View *view = view_of_part(part);
	Oid owner = relation_owner(part);

	if (view == NULL || part == view->definition || (view = view_lock(view)) == NULL)
		return;
	ATExecChangeOwner(view->live, owner, true, AccessExclusiveLock);
	ATExecChangeOwner(view->result, owner, true, AccessExclusiveLock);
	ATExecChangeOwner(view->quarantine, owner, true, AccessExclusiveLock);
	CommandCounterIncrement();
	view_update(view);
}

static void
follow_nullable_column(Oid table)
{
	ListCell *cell;

	foreach(cell, lock_views_reading(table))
	{
		View *view = lfirst(cell);
		SavedIdentity saved = view_become_owner(view);

		relations_allow_null_keys(view);
		restore_identity(saved);
	}
}

/* Queued rows and the watermarks hold these columns' values, like those that the query reads. */
static void
check_retyped_column(Oid table, const char *column)
{
	ListCell *cell;

	foreach(cell, lock_views_reading(table))
	{
		View *view = lfirst(cell);

		if (view->options.watermark_by && strcmp(view->options.watermark_by, column) == 0)
			refuse_change(view, "change the type of the watermark_by column");
		if (view->options.keep_near && strcmp(view->options.keep_near, column) == 0)
			refuse_change(view, "change the type of the keep_near column");
	}
}

static void
check_reshaped_table(Oid table)
{
	ListCell *cell;

	foreach(cell, tables_changed_with(table))
		check_reshaped_type(get_rel_type_id(lfirst_oid(cell)));
}

static void
follow_altered_table(Oid table, const AlterTableStmt *alter)
{
	View *whole = view_of_part(table);
	ListCell *cell;

	foreach(cell, alter->cmds)
	{
		AlterTableType change = lfirst_node(AlterTableCmd, cell)->subtype;

		if (change == AT_AddColumn || change == AT_AlterColumnType)
			check_reshaped_table(table);
		if (change == AT_AlterColumnType)
			check_retyped_column(table, lfirst_node(AlterTableCmd, cell)->name);
		if (change == AT_ChangeOwner)
			follow_new_owner(table);
		else if (change == AT_DropNotNull || change == AT_DropConstraint ||
				 change == AT_AttachPartition)
			follow_nullable_column(table);
		else if (whole != NULL && change == AT_SetUnLogged)
			refuse_change(whole, "stop logging a table");
		else if (whole != NULL && table == whole->quarantine &&
				 (change == AT_DropColumn || change == AT_AlterColumnType))
			refuse_change(whole, "change a column of the quarantine table");
	}
}

Datum
windowstream_after_ddl(PG_FUNCTION_ARGS)
{
	Node *statement = event_statement(fcinfo);
	Oid table;

	if (IsA(statement, RenameStmt) && ((RenameStmt *) statement)->renameType == OBJECT_SCHEMA &&
		strcmp(((RenameStmt *) statement)->subname, EXTENSION_NAME) == 0)
		ereport(
			ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
			errmsg("cannot rename the schema of extension windowstream"),
			errhint("To call its functions without the prefix, add the schema to search_path."));
	if (IsA(statement, DefineStmt) && ((DefineStmt *) statement)->kind == OBJECT_AGGREGATE)
		check_replaced_aggregate();
	if (creating_extension || !OidIsValid(extension_relation("view_catalog")))
		PG_RETURN_VOID();
	if (IsA(statement, RenameStmt))
	{
		RenameStmt *rename = (RenameStmt *) statement;

		if ((rename->renameType == OBJECT_COLUMN || rename->renameType == OBJECT_ATTRIBUTE) &&
			OidIsValid(table = RangeVarGetRelid(rename->relation, NoLock, true)))
			follow_renamed_column(table, rename);
	}
	else if (IsA(statement, AlterTableStmt))
	{
		if (OidIsValid(
				table = RangeVarGetRelid(((AlterTableStmt *) statement)->relation, NoLock, true)))
			follow_altered_table(table, (AlterTableStmt *) statement);
	}
	else if (IsA(statement, AlterEnumStmt) && ((AlterEnumStmt *) statement)->oldVal != NULL)
		check_reshaped_type(typenameTypeId(
			NULL, makeTypeNameFromNameList(((AlterEnumStmt *) statement)->typeName)));

	else if (IsA(statement, GrantStmt))
		registry_wake_at_commit();
	PG_RETURN_VOID();
}
