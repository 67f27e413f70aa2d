/*
 * logical_catalog.c
 *		The tables that say which slots a view has.
 */
#include "postgres.h"

#include "access/xact.h"
#include "catalog/namespace.h"
#include "catalog/pg_authid.h"
#include "commands/extension.h"
#include "common/hashfn.h"
#include "common/string.h"
#include "executor/spi.h"
#include "miscadmin.h"
#include "nodes/makefuncs.h"
#include "utils/acl.h"
#include "utils/builtins.h"
#include "utils/inval.h"
#include "utils/snapmgr.h"

#include "catalog/tables.h"
#include "settings.h"
#include "shmem/registry.h"
#include "source/logical_catalog.h"

MemoryContext
own_transaction_begin(void)
{
	MemoryContext context = CurrentMemoryContext;

	StartTransactionCommand();
	MemoryContextSwitchTo(context);
	return context;
}

void
own_transaction_commit(MemoryContext context)
{
	CommitTransactionCommand();
	MemoryContextSwitchTo(context);
}

static TextRows *
copy_rows(const SPITupleTable *table)
{
	TextRows *rows = palloc0(sizeof(TextRows));

	if (table == NULL)
		return rows;
	rows->nrows = (int) table->numvals;
	rows->ncolumns = table->tupdesc->natts;
	rows->values = palloc(sizeof(char *) * rows->nrows * rows->ncolumns);
	for (int row = 0; row < rows->nrows; row++)
		for (int column = 0; column < rows->ncolumns; column++)
			rows->values[row * rows->ncolumns + column] =
				SPI_getvalue(table->vals[row], table->tupdesc, column + 1);
	return rows;
}

/* Like a change to PostgreSQL's own catalogs, it sees what has committed at any isolation level. */
static TextRows *
run_statement(const char *statement)
{
	MemoryContext context = CurrentMemoryContext;
	SavedIdentity identity = become_role(BOOTSTRAP_SUPERUSERID);
	TextRows *rows;
	int status;

	set_local_option("jit", "off");
	PushActiveSnapshot(GetTransactionSnapshot());
	SPI_connect();
	status = SPI_execute_snapshot(SPI_prepare(statement, 0, NULL), NULL, NULL, GetLatestSnapshot(),
								  InvalidSnapshot, false, true, 0);
	if (status < 0)
		elog(ERROR, "could not run \"%s\": %s", statement, SPI_result_code_string(status));
	MemoryContextSwitchTo(context);
	rows = copy_rows(SPI_tuptable);
	SPI_finish();
	PopActiveSnapshot();
	restore_identity(identity);
	return rows;
}

TextRows *
internal_query(const char *format, ...)
{
	StringInfoData statement;
	int needed = 0;

	initStringInfo(&statement);
	do
	{
		va_list arguments;

		enlargeStringInfo(&statement, needed);
		va_start(arguments, format);
		needed = appendStringInfoVA(&statement, format, arguments);
		va_end(arguments);
	} while (needed > 0);
	return run_statement(statement.data);
}

static const char *
quote_nullable_cstr(const char *value)
{
	return value == NULL ? "NULL" : quote_literal_cstr(value);
}

LogicalSettings *
logical_settings_read(int32 view_id)
{
	TextRows *rows = internal_query("SELECT token, shards, skips, skip_backlog, accept_columns "
									"FROM windowstream.logical_sources WHERE view_id = %d",
									view_id);
	LogicalSettings *settings;

	if (rows->nrows == 0)
		return NULL;
	settings = palloc(sizeof(LogicalSettings));
	settings->token = rows->values[0];
	settings->shards = pg_strtoint32(rows->values[1]);
	settings->skips = pg_strtoint32(rows->values[2]);
	settings->skip_backlog = *rows->values[3] == 't';
	settings->accept_columns = *rows->values[4] == 't';
	return settings;
}

LogicalSettings *
logical_settings_create(int32 view_id)
{
	internal_query("INSERT INTO windowstream.logical_sources (view_id, token) "
				   "VALUES (%d, right(gen_random_uuid()::text, 12))",
				   view_id);
	return logical_settings_read(view_id);
}

/*
 * Keeps a drop of the view out until the transaction ends. A parallel restore loads the three
 * tables in any order, and shards that are not yet there must not pass for new ones.
 */
void
logical_settings_lock(int32 view_id)
{
	if (internal_query("SELECT FROM windowstream.logical_sources s WHERE view_id = %d "
					   "AND view_id IN (SELECT view_id FROM windowstream.logical_slots "
					   "                WHERE dropped_at IS NULL) "
					   "AND view_id IN (SELECT view_id FROM windowstream.logical_tables) "
					   "FOR UPDATE",
					   view_id)
			->nrows == 0)
		ereport(ERROR, errcode(ERRCODE_UNDEFINED_OBJECT),
				errmsg("the view has no record of its replication slots"),
				errhint("If a restore is under way, the view starts when it has finished."));
}

/*
 * A copy of the view made from a dump or a template gets other names, so that it never moves or
 * drops the original's slots. pg_upgrade and promotion keep these OIDs, and so the names.
 */
static char *
slot_prefix(const View *view, const LogicalSettings *settings)
{
	return psprintf("windowstream_%s_%08x_", settings->token,
					hash_combine(murmurhash32(MyDatabaseId), murmurhash32(view->result)));
}

/* A shard is known by its tables, as servers can be renamed. */
static void
number_shard(Shard *shard, const TextRows *known, Bitmapset **taken, LogicalSettings *settings)
{
	shard->number = -1;
	for (int row = 0; row < known->nrows; row++)
	{
		int number = pg_strtoint32(text_rows_value(known, row, 1));

		for (int i = 0; i < shard->ntables; i++)
		{
			if (shard->tables[i].relation != atooid(text_rows_value(known, row, 0)))
				continue;
			if (shard->number < 0 && !bms_is_member(number, *taken))
				shard->number = number;
			if (shard->number == number)
				shard->tables[i].membership = text_rows_value(known, row, 2);
		}
	}
	if (shard->number < 0)
		shard->number = settings->shards++;
	*taken = bms_add_member(*taken, shard->number);
}

static void
register_slot(Shard *shard)
{
	const char *slot = quote_literal_cstr(shard->slot);
	const char *server = quote_nullable_cstr(shard->publisher ? shard->publisher->server : NULL);
	const char *owner = quote_literal_cstr(GetUserNameFromId(shard->view->owner, false));
	TextRows *updated = internal_query(
		"UPDATE windowstream.logical_slots SET slot_name = %s, server = %s, owner = %s, "
		"copy_of = CASE slot_name WHEN %s THEN copy_of ELSE slot_name END "
		"WHERE view_id = %d AND shard = %d AND dropped_at IS NULL RETURNING copy_of",
		slot, server, owner, slot, shard->view->id, shard->number);

	if (updated->nrows > 0)
		shard->copy_of = updated->values[0];
	else
		internal_query("INSERT INTO windowstream.logical_slots VALUES (%s, %d, %d, %s, %s)", slot,
					   shard->view->id, shard->number, server, owner);
}

static bool
is_known(const TextRows *known, Oid relation, int shard)
{
	for (int row = 0; row < known->nrows; row++)
		if (atooid(text_rows_value(known, row, 0)) == relation)
			return pg_strtoint32(text_rows_value(known, row, 1)) == shard;
	return false;
}

/* Any INSERT has the workers look at their views again, and so cuts a back-off short. */
static void
register_tables(const Shard *shard, const TextRows *known, StringInfo relations)
{
	for (int i = 0; i < shard->ntables; i++)
	{
		Oid relation = shard->tables[i].relation;

		appendStringInfo(relations, ",%u", relation);
		if (!is_known(known, relation, shard->number))
			internal_query("INSERT INTO windowstream.logical_tables VALUES (%d, %u, %d) "
						   "ON CONFLICT (view_id, relation) "
						   "DO UPDATE SET shard = excluded.shard, membership = NULL",
						   shard->view->id, relation, shard->number);
	}
}

/* Gives the planned shards their numbers and slot names, and retires all others. */
void
register_shards(const View *view, LogicalSettings *settings, List *shards)
{
	TextRows *known = internal_query("SELECT relation::oid, shard, membership "
									 "FROM windowstream.logical_tables WHERE view_id = %d",
									 view->id);
	StringInfo relations = makeStringInfo();
	Bitmapset *taken = NULL;
	ListCell *cell;

	foreach(cell, shards)
	{
		Shard *shard = lfirst(cell);

		number_shard(shard, known, &taken, settings);
		shard->slot = psprintf("%s%d", slot_prefix(view, settings), shard->number);
		register_slot(shard);
		register_tables(shard, known, relations);
	}
	internal_query("DELETE FROM windowstream.logical_tables "
				   "WHERE view_id = %d AND relation::oid <> ALL ('{0%s}')",
				   view->id, relations->data);
	internal_query("UPDATE windowstream.logical_sources SET shards = %d WHERE view_id = %d",
				   settings->shards, view->id);
	retire_shards(view, settings, shards);
}

/* Marks slots for logical_maintain() to drop, and forgets those of a dump's original. */
void
retire_shards(const View *view, const LogicalSettings *settings, List *kept)
{
	char *owner = OidIsValid(view->owner) ? GetUserNameFromId(view->owner, true) : NULL;
	StringInfoData condition;
	ListCell *cell;

	initStringInfo(&condition);
	appendStringInfo(&condition, "view_id = %d AND dropped_at IS NULL", view->id);
	foreach(cell, kept)
		appendStringInfo(&condition, " AND shard <> %d", ((Shard *) lfirst(cell))->number);

	internal_query("DELETE FROM windowstream.logical_slots WHERE %s AND NOT slot_name ^@ %s",
				   condition.data, quote_literal_cstr(slot_prefix(view, settings)));
	if (internal_query("UPDATE windowstream.logical_slots SET dropped_at = now(), "
					   "owner = coalesce(%s, owner) WHERE %s RETURNING shard",
					   quote_nullable_cstr(owner), condition.data)
			->nrows == 0)
		return;
	CacheInvalidateRelcacheByRelid(extension_relation("logical_slots"));
	registry_wake_at_commit();
}

/* NIL where the extension is not installed. */
List *
slot_records(void)
{
	RangeVar *table = makeRangeVar(EXTENSION_NAME, "logical_slots", -1);
	List *records = NIL;
	TextRows *rows;

	/* Without the extension, a table of this name could be anybody's. */
	if (!OidIsValid(RangeVarGetRelid(table, AccessShareLock, true)) ||
		!OidIsValid(get_extension_oid(EXTENSION_NAME, true)))
		return NIL;
	rows = internal_query("SELECT slot_name, view_id, shard, server, owner, dropped_at, "
						  "(extract(epoch FROM retry_at - '2000-01-01 +00') * 1e6)::bigint "
						  "FROM windowstream.logical_slots ORDER BY view_id, shard");
	for (int row = 0; row < rows->nrows; row++)
	{
		SlotRecord *record = palloc(sizeof(SlotRecord));
		const char *retry_at = text_rows_value(rows, row, 6);

		record->slot = text_rows_value(rows, row, 0);
		record->view_id = pg_strtoint32(text_rows_value(rows, row, 1));
		record->shard = pg_strtoint32(text_rows_value(rows, row, 2));
		record->server = text_rows_value(rows, row, 3);
		record->owner = text_rows_value(rows, row, 4);
		record->dropped = text_rows_value(rows, row, 5) != NULL;
		record->retry_at = retry_at ? pg_strtoint64(retry_at) : TIME_MIN;
		records = lappend(records, record);
	}
	return records;
}

/* NULL if the server, the role or its user mapping is gone. */
Publisher *
slot_publisher(const SlotRecord *record)
{
	ForeignServer *server = GetForeignServerByName(record->server, true);
	Oid owner = get_role_oid(record->owner, true);

	if (server == NULL || !OidIsValid(owner) || !server_is_postgres(server))
		return NULL;
	return publisher_find(server, owner, true);
}

/* A DROP EXTENSION ends the connection to drop the slot, and a new one would get in its way. */
void
await_extension_drop(void)
{
	MemoryContext context = own_transaction_begin();

	table_close(extension_table_open("logical_slots", AccessShareLock), NoLock);
	own_transaction_commit(context);
}

static void
record_membership(const Shard *shard, const PublishedTable *table, const char *membership)
{
	MemoryContext context = own_transaction_begin();

	internal_query("UPDATE windowstream.logical_tables SET membership = %s "
				   "WHERE view_id = %d AND relation::oid = %u",
				   quote_literal_cstr(membership), shard->view->id, table->relation);
	own_transaction_commit(context);
}

/* Notes what the shard's slot starts from, so that a later difference shows as a gap. */
void
record_start(Shard *shard)
{
	MemoryContext context;

	for (int i = 0; i < shard->ntables; i++)
	{
		PublishedTable *table = &shard->tables[i];

		if (table->membership != NULL && strcmp(table->membership, table->found_membership) == 0)
			continue;
		record_membership(shard, table, table->found_membership);
		table->membership = MemoryContextStrdup(shard->context, table->found_membership);
	}
	if (shard->copy_of == NULL)
		return;
	context = own_transaction_begin();
	internal_query("UPDATE windowstream.logical_slots SET copy_of = NULL WHERE slot_name = %s",
				   quote_literal_cstr(shard->slot));
	own_transaction_commit(context);
	shard->copy_of = NULL;
}

/* Makes sure of a gap being reported even if the publication is put back exactly as it was. */
void
record_interruption(const Shard *shard, const PublishedTable *table)
{
	if (table->membership != NULL && !pg_str_endswith(table->membership, "!"))
		record_membership(shard, table, psprintf("%s!", table->membership));
}
