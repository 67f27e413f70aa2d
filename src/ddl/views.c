/*
 * views.c
 *		Keeps views in step with DDL on their relations and their streams.
 *
 * A view's ties to its relations are in the catalog of views, and not in pg_depend, because a dump
 * does not keep dependencies that were recorded by hand.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "access/xact.h"
#include "catalog/pg_class.h"
#include "catalog/partition.h"
#include "catalog/pg_inherits.h"
#include "commands/tablecmds.h"
#include "executor/spi.h"
#include "storage/lmgr.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"

#include "catalog/manifest.h"
#include "catalog/options.h"
#include "catalog/query_comment.h"
#include "catalog/release.h"
#include "ddl/drop.h"
#include "ddl/handlers.h"
#include "ddl/messages.h"
#include "ddl/reach.h"
#include "ddl/relations.h"
#include "sink/leaves.h"
#include "util/sql.h"

/* The relations that the command has dropped or, if "columns", those that have lost a column. */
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

/*
 * pg_restore --clean drops the manifests first. The live view or the quarantine then goes before
 * the definition if its schema sorts after ours.
 */
static bool
is_being_cleaned(const View *view, List *dropped)
{
	return (list_member_oid(dropped, view->live) || list_member_oid(dropped, view->quarantine)) &&
		   !release_awaits_update() && !manifest_exists(view->definition);
}

/*
 * Drops the views that have lost their result table or their definition. Returns true if there were
 * any: dropping those may have cascaded to other views.
 */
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

		if ((lost_result || list_member_oid(dropped, view->definition) ||
			 is_being_cleaned(view, dropped)) &&
			view_lock(view) != NULL)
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

/* PostgreSQL protects the columns that the query reads, but not those that only options name. */
static void
follow_dropped_columns(View *view)
{
	int ncarried = list_length(view->carried_columns);

	foreach_option(option)
	{
		char **column = option_column(view, option);
		List **columns = option_columns(view, option);

		if (column != NULL && get_attnum(view->stream, *column) == InvalidAttrNumber)
			refuse_change(view, psprintf("drop the %s column", option->name));
		if (columns != NULL)
			*columns = existing_columns(view->stream, *columns);
	}
	view->carried_columns = existing_columns(view->stream, view->carried_columns);
	if (list_length(view->carried_columns) < ncarried)
		view_update(view);
}

static void
check_parts_remain(const View *view)
{
	if (get_rel_name(view->live) == NULL)
		refuse_change(view, "drop the live view");
	if (get_rel_name(view->quarantine) == NULL)
		refuse_change(view, "drop the quarantine table");
}

void
views_follow_drop(void)
{
	List *dropped;
	List *narrowed;
	ListCell *cell;

	if (view_list_current() == NIL && view_list_dormant() == NIL)
		return;
	while (drop_orphaned_views())
		;
	dropped = dropped_relations(false);
	narrowed = dropped_relations(true);
	foreach(cell, narrowed)
		check_reshaped_type(get_rel_type_id(lfirst_oid(cell)));
	foreach(cell, view_list_all())
	{
		View *view = lfirst(cell);

		if (list_member_oid(dropped, view->live) || list_member_oid(dropped, view->quarantine))
			check_parts_remain(view);
		if (list_member_oid(narrowed, view->stream) && (view = view_lock(view)) != NULL)
			follow_dropped_columns(view);
	}
}

/* The three relations and the partitions have one owner, because the worker writes as that role. */
static void
change_owner(const View *view, Oid owner)
{
	ListCell *cell;

	ATExecChangeOwner(view->live, owner, true, AccessExclusiveLock);
	ATExecChangeOwner(view->result, owner, true, AccessExclusiveLock);
	if (result_is_partitioned(view->result))
	{
		foreach(cell, find_inheritance_children(view->result, AccessExclusiveLock))
			ATExecChangeOwner(lfirst_oid(cell), owner, true, AccessExclusiveLock);
	}
	ATExecChangeOwner(view->quarantine, owner, true, AccessExclusiveLock);
	CommandCounterIncrement();
}

static void
follow_new_owner(Oid relation)
{
	View *view = view_of_relation(relation);

	if (view == NULL || relation == view->definition || (view = view_lock(view)) == NULL)
		return;
	change_owner(view, relation_owner(relation));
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

/* The queue and the state hold values of a column that an option names, in its old type. */
static void
check_retyped_column(Oid table, const char *column)
{
	ListCell *cell;

	foreach(cell, views_of_streams(view_list_all(), tables_changed_with(table)))
	{
		const View *view = lfirst(cell);
		const Option *option = option_naming_column(view, column);

		if (option != NULL)
			ereport(ERROR, errcode(ERRCODE_DEPENDENT_OBJECTS_STILL_EXIST),
					errmsg("cannot change the type of the %s column of windowstream view \"%s\"",
						   option->name, view->name),
					errhint(RETYPING_HINT, quote_literal_cstr(qualified_name(view->result))));
	}
}

/* This refuses before the table is rewritten. It takes the lock that the statement will. */
void
views_prepare_alter(AlterTableStmt *alter)
{
	ListCell *cell;
	Oid table;

	foreach(cell, alter->cmds)
	{
		const AlterTableCmd *command = lfirst(cell);

		if (command->subtype == AT_AlterColumnType &&
			OidIsValid(table = AlterTableLookupRelation(alter, AccessExclusiveLock)))
			check_retyped_column(table, command->name);
	}
}

static void
check_reshaped_table(Oid table)
{
	ListCell *cell;

	foreach(cell, tables_changed_with(table))
		check_reshaped_type(get_rel_type_id(lfirst_oid(cell)));
}

/* A partition that the view could not write to is refused now, and does not stop the view later. */
void
views_follow_new_partition(Oid partition)
{
	Oid parent =
		get_rel_relispartition(partition) ? get_partition_parent(partition, true) : InvalidOid;

	if (OidIsValid(parent) && view_find(parent, NULL) != NULL)
		leaves_check(parent);
}

void
views_follow_altered_table(Oid table, const AlterTableStmt *alter)
{
	View *whole = view_owning(table);
	ListCell *cell;

	foreach(cell, alter->cmds)
	{
		AlterTableType change = lfirst_node(AlterTableCmd, cell)->subtype;

		if (change == AT_AddColumn || change == AT_AlterColumnType)
			check_reshaped_table(table);
		if (change == AT_AlterColumnType)
			check_retyped_column(table, lfirst_node(AlterTableCmd, cell)->name);
		if (change == AT_AttachPartition && whole != NULL && !whole->is_dormant)
			leaves_check(table);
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

/* The owner of one of the relations, if that is no longer the view's. */
static Oid
new_owner(const View *view)
{
	const Oid relations[] = {view->result, view->live, view->quarantine};

	for (int i = 0; i < (int) lengthof(relations); i++)
	{
		if (relation_owner(relations[i]) != view->owner)
			return relation_owner(relations[i]);
	}
	return view->owner;
}

/* Was one of its relations dropped, renamed or given away? Another session may have done that. */
static bool
dormant_has_changed(const View *view)
{
	View *current;

	if (get_rel_name(view->definition) == NULL)
		return true;
	current = view_owning(view->definition);
	return current == NULL || current->result != view->result || current->stream != view->stream;
}

static void
follow_dormant_view(const View *view)
{
	bool has_result;

	LockRelationOid(view->definition, VIEW_CHANGE_LOCK);
	if (!dormant_has_changed(view) || view_of_relation(view->result) != NULL)
		return;
	has_result = get_rel_name(view->result) != NULL;

	/* It has been dropped already, with its parent or by drop_view(). */
	if (has_result && get_rel_name(view->definition) == NULL && get_rel_name(view->live) == NULL)
		return;
	if (!has_result || get_rel_name(view->definition) == NULL)
	{
		view_drop(view, has_result, DROP_CASCADE);
		return;
	}

	/* pg_restore --clean has dropped the manifest, and will drop the rest. */
	if (!manifest_exists(view->definition))
		return;
	check_parts_remain(view);
	if (new_owner(view) != view->owner)
		change_owner(view, new_owner(view));
	view_write_manifest(view);
	query_comment_write(view);
}

/*
 * A dormant view knows its relations only by name, so it is lost once a statement has dropped or
 * renamed one. The caller has therefore listed these views before the statement.
 */
void
views_follow_dormant(List *views)
{
	ListCell *cell;

	CommandCounterIncrement();
	foreach(cell, views)
	{
		if (dormant_has_changed(lfirst(cell)))
			follow_dormant_view(lfirst(cell));
	}
}
