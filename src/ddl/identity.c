/*
 * identity.c
 *		Keeps the old values in the WAL that a view with a logical source needs in order to correct.
 *
 * A new partition does not inherit its parent's replica identity, and dropping an index can take
 * one away. Such a table is given an identity that serves, unless its updates would then fail.
 */
#include "postgres.h"

#include "access/table.h"
#include "catalog/pg_authid.h"
#include "catalog/pg_inherits.h"
#include "executor/executor.h"
#include "miscadmin.h"
#include "storage/lock.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/relcache.h"

#include "compat.h"
#include "ddl/handlers.h"
#include "query/columns.h"
#include "source/logical/logical.h"
#include "util/guard.h"
#include "util/sql.h"

typedef struct Attempt
{
	Oid table;
	const char *identity; /* as ALTER TABLE takes it */
} Attempt;

/* Another publication's column list, for one, can forbid an identity. */
static void
try_identity(void *arg)
{
	const Attempt *attempt = arg;
	SavedIdentity caller = become_role(BOOTSTRAP_SUPERUSERID);
	Relation table;

	run_statement(psprintf("ALTER TABLE %s REPLICA IDENTITY %s", qualified_name(attempt->table),
						   attempt->identity));
	restore_identity(caller);
	table = table_open(attempt->table, NoLock);
	CheckCmdReplicaIdentity(table, CMD_UPDATE);
	CheckCmdReplicaIdentity(table, CMD_DELETE);
	table_close(table, NoLock);
}

static List *
possible_identities(Oid table)
{
	Relation relation = table_open(table, NoLock);
	List *identities = list_make1("FULL");
	ListCell *cell;

	foreach(cell, RelationGetIndexList(relation))
		identities =
			lappend(identities,
					psprintf("USING INDEX %s", quote_identifier(get_rel_name(lfirst_oid(cell)))));
	table_close(relation, NoLock);
	return identities;
}

/* An index that lacks a column is refused as any such statement is, by keep_identities(). */
static void
mend_identity(const View *view, Oid table)
{
	ListCell *cell;

	foreach(cell, possible_identities(table))
	{
		Attempt attempt = {table, lfirst(cell)};

		if (run_catching(try_identity, &attempt, error_is_no_interruption) != NULL)
			continue;
		ereport(NOTICE,
				errmsg("table \"%s\" now has REPLICA IDENTITY %s", get_rel_name(table),
					   attempt.identity),
				errdetail("View \"%s\" needs the old values of its changed rows.", view->name));
		return;
	}
	ereport(
		WARNING,
		errmsg("table \"%s\" can have no replica identity that serves view \"%s\"",
			   get_rel_name(table), view->name),
		errdetail("Each update or delete there makes the view compute all its windows again."),
		errhint("Give it a unique index that has the view's columns as its replica identity, or "
				"publish it with no column list."));
}

/* A statement can have changed only the tables on which it has one of these locks. */
static bool
is_locked_for_ddl(Oid table)
{
	LOCKTAG tag;

	SET_LOCKTAG_RELATION(tag, MyDatabaseId, table);
	return LockHeldByMe(&tag, AccessExclusiveLock, false) ||
		   LockHeldByMe(&tag, ShareUpdateExclusiveLock, false);
}

/* If the statement has set a table's identity, only that one is looked at, and is not mended. */
static void
keep_identities(Oid set_table)
{
	ListCell *cell;
	ListCell *part;

	foreach(cell, view_list_current())
	{
		const View *view = lfirst(cell);

		if (view->source != SOURCE_LOGICAL || !view_corrects(view))
			continue;
		foreach(part, find_all_inheritors(view->stream, NoLock, NULL))
		{
			Oid table = lfirst_oid(part);

			if (!(OidIsValid(set_table) ? table == set_table : is_locked_for_ddl(table)) ||
				!has_poor_identity(table, view->stream, view_stream_columns(view)))
				continue;
			if (OidIsValid(set_table))
				ereport(ERROR, errcode(ERRCODE_DEPENDENT_OBJECTS_STILL_EXIST),
						errmsg("windowstream view \"%s\" needs the old values of table \"%s\"",
							   view->name, get_rel_name(table)),
						errhint("Keep REPLICA IDENTITY FULL, or turn correct_within off first."));
			mend_identity(view, table);
		}
	}
}

void
identity_follow_statement(Node *statement, Oid table)
{
	ListCell *cell;

	if ((IsA(statement, CreateStmt) && ((CreateStmt *) statement)->partbound != NULL) ||
		IsA(statement, CreateSchemaStmt) || IsA(statement, DropStmt))
		keep_identities(InvalidOid);
	if (!IsA(statement, AlterTableStmt) || !OidIsValid(table))
		return;
	foreach(cell, ((AlterTableStmt *) statement)->cmds)
	{
		AlterTableType change = lfirst_node(AlterTableCmd, cell)->subtype;

		if (change == AT_ReplicaIdentity)
			keep_identities(table);
		else if (change == AT_AttachPartition || change == AT_DropConstraint ||
				 change == AT_DropColumn)
			keep_identities(InvalidOid);
	}
}
