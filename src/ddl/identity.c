/*
 * identity.c
 *		Keeps the old values in the WAL that a view with a logical source needs in order to correct.
 *
 * A new partition does not inherit its parent's replica identity, and dropping an index can take
 * one away. Such a table is given REPLICA IDENTITY FULL.
 */
#include "postgres.h"

#include "catalog/namespace.h"
#include "catalog/partition.h"
#include "catalog/pg_authid.h"
#include "utils/lsyscache.h"

#include "ddl/handlers.h"
#include "query/columns.h"
#include "source/logical/logical.h"
#include "util/guard.h"
#include "util/sql.h"

static void
set_full_identity(const View *view, Oid table)
{
	SavedIdentity caller = become_role(BOOTSTRAP_SUPERUSERID);

	run_statement(psprintf("ALTER TABLE %s REPLICA IDENTITY FULL", qualified_name(table)));
	restore_identity(caller);
	ereport(NOTICE, errmsg("table \"%s\" now has REPLICA IDENTITY FULL", get_rel_name(table)),
			errdetail("View \"%s\" needs the old values of its changed rows.", view->name));
}

/* For the table and its partitions; without one, for every stream. */
static void
keep_identity(Oid table, bool refuses)
{
	List *ancestors =
		OidIsValid(table) && get_rel_relispartition(table) ? get_partition_ancestors(table) : NIL;
	ListCell *cell;

	foreach(cell, view_list_current())
	{
		const View *view = lfirst(cell);
		Oid top = OidIsValid(table) ? table : view->stream;
		Oid poor;

		if (view->source != SOURCE_LOGICAL || !view_corrects(view) ||
			(top != view->stream && !list_member_oid(ancestors, view->stream)))
			continue;
		while (OidIsValid(poor = find_poor_identity(view->stream, top, view_stream_columns(view))))
		{
			if (refuses)
				ereport(ERROR, errcode(ERRCODE_DEPENDENT_OBJECTS_STILL_EXIST),
						errmsg("windowstream view \"%s\" needs the old values of table \"%s\"",
							   view->name, get_rel_name(poor)),
						errhint("Keep REPLICA IDENTITY FULL, or turn correct_within off first."));
			set_full_identity(view, poor);
		}
	}
}

void
identity_follow_statement(Node *statement, Oid table)
{
	ListCell *cell;

	if (IsA(statement, CreateStmt) && ((CreateStmt *) statement)->partbound != NULL)
		keep_identity(
			RangeVarGetRelid(linitial(((CreateStmt *) statement)->inhRelations), NoLock, false),
			false);
	else if (IsA(statement, DropStmt) && ((DropStmt *) statement)->removeType == OBJECT_INDEX)
		keep_identity(InvalidOid, false);
	if (!IsA(statement, AlterTableStmt) || !OidIsValid(table))
		return;
	foreach(cell, ((AlterTableStmt *) statement)->cmds)
	{
		AlterTableType change = lfirst_node(AlterTableCmd, cell)->subtype;

		if (change == AT_ReplicaIdentity || change == AT_AttachPartition ||
			change == AT_DropConstraint || change == AT_DropColumn)
			keep_identity(table, change == AT_ReplicaIdentity);
	}
}
