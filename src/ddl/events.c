/*
 * events.c
 *		Where the extension learns of DDL. Each event has one dispatcher, and all are here.
 *
 * 	ddl_command_start	before a column changes, and before the extension is dropped
 * 	sql_drop			relations and columns that have been dropped
 * 	ddl_command_end		nearly everything else
 * 	object access hook	what fires no event trigger, or what its statement does not tell
 * 	utility hook		statements on whole databases, statements of dumps, dormant views, and
 * 						the wording of messages
 *
 * An event trigger loads the library if it must. The hooks run only where it has been loaded, which
 * with shared_preload_libraries is everywhere.
 *
 * One case cannot be followed here. A view with a logical source meets its table's DDL later, in
 * the WAL or on another server: see source/logical/observe.c and inspect.c.
 */
#include "postgres.h"

#include "access/xact.h"
#include "catalog/dependency.h"
#include "catalog/namespace.h"
#include "catalog/objectaccess.h"
#include "catalog/pg_authid.h"
#include "catalog/pg_inherits.h"
#include "catalog/pg_proc.h"
#include "commands/extension.h"
#include "miscadmin.h"
#include "nodes/makefuncs.h"
#include "parser/parse_type.h"
#include "tcop/utility.h"
#include "utils/lsyscache.h"

#include "catalog/tables.h"
#include "catalog/view.h"
#include "ddl/events.h"
#include "ddl/handlers.h"
#include "ddl/messages.h"
#include "ddl/reach.h"
#include "shmem/registry.h"
#include "source/capture/capture.h"

/* The arguments of ProcessUtility(). */
typedef struct UtilityCall
{
	PlannedStmt *planned;
	const char *sql;
	bool read_only_tree;
	ProcessUtilityContext context;
	ParamListInfo parameters;
	QueryEnvironment *environment;
	DestReceiver *destination;
	QueryCompletion *completion;
} UtilityCall;

static object_access_hook_type next_object_access_hook;
static ProcessUtility_hook_type next_utility_hook;

/* pg_upgrade creates the extension's tables one by one, and their indexes much later. */
static bool
catalog_is_usable(void)
{
	return !IsBinaryUpgrade && OidIsValid(extension_relation("view_catalog"));
}

void
ddl_command_start(Node *statement)
{
	if (!catalog_is_usable())
		return;
	if (IsA(statement, AlterTableStmt))
	{
		views_prepare_alter((AlterTableStmt *) statement);
		capture_release_columns((AlterTableStmt *) statement);
		bulk_prepare_alter((AlterTableStmt *) statement);
		switches_prepare((AlterTableStmt *) statement);
	}
	else if (IsA(statement, RenameStmt))
		renames_prepare((RenameStmt *) statement);
	else
		extension_prepare_drop(statement);
}

void
ddl_sql_drop(void)
{
	if (catalog_is_usable())
		views_follow_drop();
}

/* The relation whose columns, triggers or indexes the statement has changed. Invalid if none. */
static Oid
statement_relation(Node *statement)
{
	const RangeVar *name = NULL;

	if (IsA(statement, AlterTableStmt))
		name = ((AlterTableStmt *) statement)->relation;
	else if (IsA(statement, CreateTrigStmt))
		name = ((CreateTrigStmt *) statement)->relation;
	else if (IsA(statement, IndexStmt))
		name = ((IndexStmt *) statement)->relation;
	else if (IsA(statement, RenameStmt))
	{
		RenameStmt *rename = (RenameStmt *) statement;

		if (rename->renameType == OBJECT_COLUMN || rename->renameType == OBJECT_ATTRIBUTE)
			name = rename->relation;
	}
	else if (IsA(statement, DropStmt) && ((DropStmt *) statement)->removeType == OBJECT_TRIGGER)
	{
		/* The trigger's own name comes last. */
		List *names = list_copy(linitial(((DropStmt *) statement)->objects));

		name = makeRangeVarFromNameList(list_delete_last(names));
	}
	return name ? RangeVarGetRelid(name, NoLock, true) : InvalidOid;
}

/* Views do not follow the statements of an extension's script, such as our own update. */
static void
follow_for_views(Node *statement, Oid table)
{
	if (creating_extension)
		return;
	if (IsA(statement, AlterTableStmt) && OidIsValid(table))
		views_follow_altered_table(table, (AlterTableStmt *) statement);
	else if (IsA(statement, RenameStmt) && OidIsValid(table))
		renames_follow_column(table, (RenameStmt *) statement);
	else if (IsA(statement, AlterEnumStmt) && ((AlterEnumStmt *) statement)->oldVal != NULL)
		check_reshaped_type(typenameTypeId(
			NULL, makeTypeNameFromNameList(((AlterEnumStmt *) statement)->typeName)));
	else if (IsA(statement, CreateStmt) && ((CreateStmt *) statement)->partbound != NULL)
		views_follow_new_partition(
			RangeVarGetRelid(((CreateStmt *) statement)->relation, NoLock, true));
	else if (IsA(statement, GrantStmt))
		registry_wake_at_commit();
	CommandCounterIncrement();
	if (IsA(statement, RenameStmt) || IsA(statement, AlterObjectSchemaStmt))
		renames_follow_object();
}

static void
follow_for_capture(Node *statement, Oid table)
{
	if (IsA(statement, CreateTrigStmt))
		capture_follow_new_trigger(table, (CreateTrigStmt *) statement);
	else if (IsA(statement, AlterTableStmt) && OidIsValid(table))
		capture_follow_altered_table(table, (AlterTableStmt *) statement);
	else if (IsA(statement, RenameStmt) && OidIsValid(table))
		capture_follow_renamed_column(table, (RenameStmt *) statement);
	if (IsA(statement, DropStmt) || IsA(statement, DropOwnedStmt) || IsA(statement, AlterTableStmt))
		capture_follow_lost_columns();
}

/* A restored capture trigger has missed whatever was written since the table's rows were loaded. */
static void
follow_for_corrections(Node *statement, Oid table)
{
	if (creating_extension)
		return;
	identity_follow_statement(statement, table);
	if (!OidIsValid(table))
		return;
	if (IsA(statement, AlterTableStmt))
		bulk_follow_altered_table(table, (AlterTableStmt *) statement);
	else if (IsA(statement, DropStmt))
		bulk_follow_triggers(table);
	else if (IsA(statement, CreateTrigStmt) &&
			 strcmp(strVal(llast(((CreateTrigStmt *) statement)->funcname)), "capture_trigger") ==
				 0)
		bulk_follow_unknown_changes(table);
}

void
ddl_command_end(Node *statement)
{
	Oid table;

	/* This comes first, because the catalog is not found once our schema has another name. */
	if (IsA(statement, RenameStmt))
		extension_check_rename((RenameStmt *) statement);
	if (!catalog_is_usable())
		return;
	table = statement_relation(statement);
	if (IsA(statement, CreateTrigStmt))
		extension_check_new_trigger(table);
	else if (IsA(statement, AlterTableStmt) && OidIsValid(table))
		extension_check_altered_table(table, (AlterTableStmt *) statement);
	else if (IsA(statement, DefineStmt) && ((DefineStmt *) statement)->kind == OBJECT_AGGREGATE)
		check_replaced_aggregate();
	follow_for_views(statement, table);
	follow_for_capture(statement, table);
	follow_for_corrections(statement, table);
	if (IsA(statement, AlterTableStmt) && OidIsValid(table))
		switches_follow((AlterTableStmt *) statement);

	/* The statement may also have disabled a capture trigger, or completed a view's restore. */
	if (OidIsValid(table) && relation_concerns_views(table))
		registry_wake_at_commit();
}

/* ALTER ROLE and REASSIGN OWNED change what a view's owner may do, and fire no event trigger. */
static bool
may_change_rights(Oid class, Oid object, const ObjectAccessPostAlter *alter)
{
	if (class == AuthIdRelationId)
		return catalog_is_usable();
	return class == RelationRelationId && !alter->is_internal && catalog_is_usable() &&
		   relation_concerns_views(object);
}

static void
on_object_access(ObjectAccessType access, Oid class, Oid object, int column, void *argument)
{
	if (next_object_access_hook != NULL)
		next_object_access_hook(access, class, object, column, argument);
	if (IsBinaryUpgrade)
		return;
	if (access == OAT_TRUNCATE && OidIsValid(extension_relation("streams")))
	{
		capture_count_truncated_partition(object);
		bulk_follow_truncate(object);
	}

	/* Retention's drops are internal. They take no row that a view still needs. */
	if (access == OAT_DROP && class == RelationRelationId && column == 0 &&
		!(((ObjectAccessDrop *) argument)->dropflags & PERFORM_DELETION_INTERNAL) &&
		catalog_is_usable())
		bulk_follow_drop(object);
	if (access == OAT_POST_ALTER && class == InheritsRelationId && catalog_is_usable())
		bulk_follow_detach(object, ((ObjectAccessPostAlter *) argument)->auxiliary_id);
	if (access == OAT_POST_CREATE && class == ProcedureRelationId)
		note_stored_function(object);

	/* The statement of CREATE OR REPLACE VIEW does not tell whether it adds columns. */
	if (access == OAT_POST_CREATE && class == RelationRelationId && column > 0 &&
		get_rel_relkind(object) == RELKIND_VIEW)
		check_reshaped_type(get_rel_type_id(object));
	if (access == OAT_POST_ALTER && column == 0 && may_change_rights(class, object, argument))
		registry_wake_at_commit();
}

static void
run_utility(void *arg)
{
	const UtilityCall *call = arg;

	next_utility_hook(call->planned, call->sql, call->read_only_tree, call->context,
					  call->parameters, call->environment, call->destination, call->completion);
}

static void
run_with_bulk_warnings(void *call)
{
	bulk_run_statement(run_utility, call);
}

/* Nothing that lasts can depend on a temporary table. */
static bool
drops_only_temporary_tables(const DropStmt *drop)
{
	ListCell *cell;

	if (drop->removeType != OBJECT_TABLE)
		return false;
	foreach(cell, drop->objects)
	{
		Oid table = list_length(lfirst(cell)) == 1 ? RelnameGetRelid(strVal(linitial(lfirst(cell))))
												   : InvalidOid;

		if (!isTempNamespace(get_rel_namespace(table)))
			return false;
	}
	return true;
}

/* Can it drop, retype, rename or give away what a view is made of? Listing the views takes time. */
static bool
may_reach_views(const Node *statement)
{
	ListCell *cell;

	if (IsA(statement, DropStmt))
		return !drops_only_temporary_tables((const DropStmt *) statement);
	if (!IsA(statement, AlterTableStmt))
		return IsA(statement, DropOwnedStmt) || IsA(statement, RenameStmt) ||
			   IsA(statement, AlterObjectSchemaStmt);
	foreach(cell, ((const AlterTableStmt *) statement)->cmds)
	{
		AlterTableType change = lfirst_node(AlterTableCmd, cell)->subtype;

		if (change == AT_DropColumn || change == AT_DropConstraint ||
			change == AT_AlterColumnType || change == AT_ChangeOwner)
			return true;
	}
	return false;
}

static void
run_beside_views(UtilityCall *call)
{
	List *dormant;

	if (!catalog_is_usable() || creating_extension)
	{
		run_with_bulk_warnings(call);
		return;
	}
	dormant = view_list_dormant();
	run_naming_views(run_with_bulk_warnings, call);
	if (dormant != NIL && catalog_is_usable())
		views_follow_dormant(dormant);
}

static void
on_utility(PlannedStmt *planned, const char *sql, bool read_only_tree,
		   ProcessUtilityContext context, ParamListInfo parameters, QueryEnvironment *environment,
		   DestReceiver *destination, QueryCompletion *completion)
{
	UtilityCall call = {planned,	sql,		 read_only_tree, context,
						parameters, environment, destination,	 completion};
	Node *statement = planned->utilityStmt;
	Oid database = InvalidOid;
	SavedIdentity caller;

	if (registry_exists() && !IsBinaryUpgrade)
	{
		databases_note_change(statement);
		database = database_needed_by(statement);
	}
	if (OidIsValid(database))
		run_without_workers(database, statement, run_utility, &call);
	else if (dump_redirect(&call.planned, &call.sql, &caller))
	{
		run_utility(&call);
		restore_identity(caller);
	}
	else if (may_reach_views(statement))
		run_beside_views(&call);
	else if (IsA(statement, TruncateStmt) || IsA(statement, DropStmt) ||
			 IsA(statement, AlterTableStmt))
		run_with_bulk_warnings(&call);
	else
	{
		call.planned = signatures_update(planned);
		run_utility(&call);
	}
}

void
ddl_hooks_init(void)
{
	bulk_init();
	next_object_access_hook = object_access_hook;
	object_access_hook = on_object_access;
	next_utility_hook = ProcessUtility_hook ? ProcessUtility_hook : standard_ProcessUtility;
	ProcessUtility_hook = on_utility;
}
