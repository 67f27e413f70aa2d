/*
 * databases.c
 *		Has the workers step aside for the statements that need a database to themselves,
 *		and tells them of those that change a whole database: its settings, or the extension.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "access/xact.h"
#include "catalog/pg_authid.h"
#include "commands/dbcommands.h"
#include "commands/defrem.h"
#include "miscadmin.h"
#include "storage/ipc.h"
#include "storage/latch.h"
#include "utils/memutils.h"
#include "utils/syscache.h"
#include "utils/wait_event.h"

#include "compat.h"
#include "ddl/handlers.h"
#include "settings.h"
#include "shmem/registry.h"
#include "shmem/seats.h"

#define EXIT_WAIT_MS 5000
#define EXIT_POLL_MS 5

/* The databases whose settings this transaction has changed. InvalidOid stands for all. */
static List *reconfigured;

static const char *
statement_option(List *options, const char *name)
{
	ListCell *cell;

	foreach(cell, options)
	{
		DefElem *option = lfirst_node(DefElem, cell);

		if (strcmp(option->defname, name) == 0 && option->arg != NULL)
			return defGetString(option);
	}
	return NULL;
}

static bool
may_copy(Oid database)
{
	HeapTuple tuple = SearchSysCache1(DATABASEOID, ObjectIdGetDatum(database));
	bool is_template =
		HeapTupleIsValid(tuple) && ((Form_pg_database) GETSTRUCT(tuple))->datistemplate;

	if (HeapTupleIsValid(tuple))
		ReleaseSysCache(tuple);
	return is_template && have_createdb_privilege();
}

/*
 * The database in which the statement allows no other session. Invalid if there is none, or if
 * PostgreSQL will refuse the caller, who must not get to stop the workers.
 */
Oid
database_needed_by(Node *statement)
{
	const char *name = NULL;
	Oid database;

	if (IsA(statement, DropdbStmt))
		name = castNode(DropdbStmt, statement)->dbname;
	else if (IsA(statement, RenameStmt) &&
			 castNode(RenameStmt, statement)->renameType == OBJECT_DATABASE)
		name = castNode(RenameStmt, statement)->subname;
	else if (IsA(statement, AlterDatabaseStmt) &&
			 statement_option(castNode(AlterDatabaseStmt, statement)->options, "tablespace"))
		name = castNode(AlterDatabaseStmt, statement)->dbname;
	else if (IsA(statement, CreatedbStmt))
	{
		name = statement_option(castNode(CreatedbStmt, statement)->options, "template");
		if (name == NULL)
			name = "template1";
	}
	database = name ? get_database_oid(name, true) : InvalidOid;
	if (OidIsValid(database) && (object_ownercheck(DatabaseRelationId, database, GetUserId()) ||
								 (IsA(statement, CreatedbStmt) && may_copy(database))))
		return database;
	return InvalidOid;
}

static void
resume_workers(int code, Datum database)
{
	(void) seats_change_suspensions(DatumGetObjectId(database), -1);
}

/*
 * PostgreSQL would wait for the workers too, but before it does, DROP DATABASE refuses a database
 * whose replication slots are in use.
 */
static void
wait_for_workers(Oid database)
{
	for (int waited = 0; waited < EXIT_WAIT_MS && seats_change_suspensions(database, 0);
		 waited += EXIT_POLL_MS)
	{
		(void) WaitLatch(MyLatch, WL_LATCH_SET | WL_TIMEOUT | WL_EXIT_ON_PM_DEATH, EXIT_POLL_MS,
						 PG_WAIT_EXTENSION);
		ResetLatch(MyLatch);
		CHECK_FOR_INTERRUPTS();
	}
}

static void
announce_settings(XactEvent event, void *arg)
{
	if (event == XACT_EVENT_COMMIT && reconfigured != NIL)
		seats_note_settings(reconfigured);
	if (event == XACT_EVENT_COMMIT || event == XACT_EVENT_ABORT || event == XACT_EVENT_PREPARE)
		reconfigured = NIL;
}

static void
note_settings(const char *name)
{
	static bool registered;
	Oid database = name ? get_database_oid(name, true) : InvalidOid;
	MemoryContext previous = MemoryContextSwitchTo(TopTransactionContext);

	if (!registered)
		RegisterXactCallback(announce_settings, NULL);
	registered = true;
	reconfigured = list_append_unique_oid(reconfigured, database);
	MemoryContextSwitchTo(previous);
}

/*
 * No cache invalidation tells the workers of these statements. The settings of one role matter:
 * the bootstrap superuser, as which workers connect.
 *
 * Call it before the statement runs: a ROLLBACK, also inside a procedure, may free the statement.
 */
void
databases_note_change(Node *statement)
{
	if (IsA(statement, AlterDatabaseSetStmt))
		note_settings(castNode(AlterDatabaseSetStmt, statement)->dbname);
	else if (IsA(statement, AlterRoleSetStmt))
	{
		AlterRoleSetStmt *alter = (AlterRoleSetStmt *) statement;

		if (alter->role == NULL || get_rolespec_oid(alter->role, true) == BOOTSTRAP_SUPERUSERID)
			note_settings(alter->database);
	}
	else if (IsA(statement, AlterExtensionStmt) &&
			 strcmp(castNode(AlterExtensionStmt, statement)->extname, EXTENSION_NAME) == 0)
		registry_wake_at_commit();
}

void
run_without_workers(Oid database, Node *statement, void (*run)(void *arg), void *arg)
{
	(void) seats_change_suspensions(database, 1);
	PG_ENSURE_ERROR_CLEANUP(resume_workers, ObjectIdGetDatum(database));
	{
		wait_for_workers(database);
		run(arg);
	}
	PG_END_ENSURE_ERROR_CLEANUP(resume_workers, ObjectIdGetDatum(database));
	resume_workers(0, ObjectIdGetDatum(database));

	/* The new database has whatever views its template had, and so needs workers of its own. */
	if (IsA(statement, CreatedbStmt))
	{
		CommandCounterIncrement();
		registry_wake_database_at_commit(
			get_database_oid(castNode(CreatedbStmt, statement)->dbname, false));
	}
}
