/*
 * catalog.c
 *		The tables that say which slots a view has, and which tables they carry.
 *
 * Whoever changes a view's rows in any of the three tables first locks its row of logical_sources.
 * The row of a dropped slot belongs to no view, and the slot's own lock guards it.
 */
#include "postgres.h"

#include "access/xact.h"
#include "common/hashfn.h"
#include "common/string.h"
#include "miscadmin.h"
#include "utils/acl.h"
#include "utils/builtins.h"
#include "utils/inval.h"
#include "utils/pg_lsn.h"

#include "catalog/table_row.h"
#include "shmem/registry.h"
#include "source/logical/catalog.h"

#define TOKEN_BYTES 6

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

static Relation
open_to_write(const char *name)
{
	return extension_table_open(name, RowExclusiveLock);
}

static void
finish_writing(Relation table)
{
	table_close(table, NoLock);
	CommandCounterIncrement();
}

/* Of logical_sources or logical_tables. */
static List *
rows_of_view(Relation table, int32 view_id)
{
	int64 key = view_id;

	return table_rows(table, NULL, 1, &key);
}

static int32
get_integer(TableRow *row, const char *column)
{
	return DatumGetInt32(table_row_get(row, column));
}

static LogicalSettings *
settings_of_row(TableRow *row)
{
	LogicalSettings *settings = palloc(sizeof(LogicalSettings));

	settings->token = table_row_get_text(row, "token");
	settings->shards = get_integer(row, "shards");
	settings->skips = get_integer(row, "skips");
	settings->skip_backlog = DatumGetBool(table_row_get(row, "skip_backlog"));
	settings->accept_columns = DatumGetBool(table_row_get(row, "accept_columns"));
	return settings;
}

LogicalSettings *
logical_settings_lock(int32 view_id)
{
	Relation table = open_to_write("logical_sources");
	List *rows = rows_of_view(table, view_id);
	LogicalSettings *settings =
		rows != NIL && table_row_lock(linitial(rows)) ? settings_of_row(linitial(rows)) : NULL;

	table_close(table, NoLock);
	return settings;
}

void
logical_settings_store(int32 view_id, const LogicalSettings *settings)
{
	Relation table = open_to_write("logical_sources");
	List *rows = rows_of_view(table, view_id);
	TableRow *row = rows != NIL ? linitial(rows) : table_row_create(table);

	table_row_set(row, "view_id", Int32GetDatum(view_id));
	table_row_set_text(row, "token", settings->token);
	table_row_set(row, "shards", Int32GetDatum(settings->shards));
	table_row_set(row, "skips", Int32GetDatum(settings->skips));
	table_row_set(row, "skip_backlog", BoolGetDatum(settings->skip_backlog));
	table_row_set(row, "accept_columns", BoolGetDatum(settings->accept_columns));
	table_row_store(row);
	finish_writing(table);
}

LogicalSettings *
logical_settings_create(int32 view_id)
{
	LogicalSettings *settings = palloc0(sizeof(LogicalSettings));
	char random[TOKEN_BYTES];

	if (!pg_strong_random(random, sizeof(random)))
		ereport(ERROR, errcode(ERRCODE_INTERNAL_ERROR), errmsg("could not generate random values"));
	settings->token = palloc0(2 * sizeof(random) + 1);
	(void) hex_encode(random, sizeof(random), settings->token);
	logical_settings_store(view_id, settings);
	return settings;
}

/* The rows of logical_slots that are the view's, and not dropped. */
static List *
slots_of_view(Relation table, int32 view_id)
{
	List *rows = table_rows(table, NULL, 0, NULL);
	ListCell *cell;

	foreach(cell, rows)
		if (get_integer(lfirst(cell), "view_id") != view_id ||
			!table_row_is_null(lfirst(cell), "dropped_at"))
			rows = foreach_delete_current(rows, cell);
	return rows;
}

/*
 * A parallel restore loads the three tables in any order, and shards that are not yet there must
 * not pass for new ones.
 */
LogicalSettings *
logical_settings_require(int32 view_id)
{
	LogicalSettings *settings = logical_settings_lock(view_id);
	Relation slots = extension_table_open("logical_slots", AccessShareLock);
	Relation tables = extension_table_open("logical_tables", AccessShareLock);

	if (settings == NULL || slots_of_view(slots, view_id) == NIL ||
		rows_of_view(tables, view_id) == NIL)
		ereport(ERROR, errcode(ERRCODE_UNDEFINED_OBJECT),
				errmsg("the view has no record of its replication slots"),
				errhint("If a restore is under way, the view starts when it has finished."));
	table_close(tables, AccessShareLock);
	table_close(slots, AccessShareLock);
	return settings;
}

static void
delete_rows_of_view(const char *name, int32 view_id)
{
	Relation table = open_to_write(name);
	int64 key = view_id;

	(void) extension_table_delete(table, 1, &key);
	finish_writing(table);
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

/* The first row in which the column, an integer or an OID, has this value; or NULL. */
static TableRow *
row_with(List *rows, const char *column, uint32 value)
{
	ListCell *cell;

	foreach(cell, rows)
		if (DatumGetUInt32(table_row_get(lfirst(cell), column)) == value)
			return lfirst(cell);
	return NULL;
}

static TableRow *
find_slot_row(Relation table, const char *slot)
{
	ListCell *cell;

	foreach(cell, table_rows(table, NULL, 0, NULL))
		if (strcmp(table_row_get_text(lfirst(cell), "slot_name"), slot) == 0)
			return lfirst(cell);
	return NULL;
}

/* A shard is known by its tables, as servers can be renamed. */
static int
shard_number(const Shard *shard, List *known, const Bitmapset *taken, LogicalSettings *settings)
{
	for (int i = 0; i < shard->ntables; i++)
	{
		TableRow *row = row_with(known, "relation", shard->tables[i].relation);

		if (row != NULL && !bms_is_member(get_integer(row, "shard"), taken))
			return get_integer(row, "shard");
	}
	return settings->shards++;
}

static void
register_slot(Shard *shard)
{
	Relation table = open_to_write("logical_slots");
	TableRow *row = row_with(slots_of_view(table, shard->view->id), "shard", shard->number);

	if (row == NULL)
		row = table_row_create(table);
	else if (strcmp(table_row_get_text(row, "slot_name"), shard->slot) != 0)
		table_row_set(row, "copy_of", table_row_get(row, "slot_name"));
	shard->copy_of = table_row_get_text(row, "copy_of");
	table_row_set_text(row, "slot_name", shard->slot);
	table_row_set(row, "view_id", Int32GetDatum(shard->view->id));
	table_row_set(row, "shard", Int32GetDatum(shard->number));
	table_row_set_text(row, "server", shard->publisher ? shard->publisher->server : NULL);
	table_row_set_text(row, "owner", GetUserNameFromId(shard->view->owner, false));
	table_row_store(row);
	finish_writing(table);
}

static void
store_table(TableRow *row, const Shard *shard, PublishedTable *table)
{
	table_row_set(row, "view_id", Int32GetDatum(shard->view->id));
	table_row_set(row, "relation", ObjectIdGetDatum(table->relation));
	table_row_set(row, "shard", Int32GetDatum(shard->number));
	table_row_set_text(row, "membership", table->membership);
	table_row_set_text(row, "evidence", table->evidence ? evidence_to_text(table->evidence) : NULL);
	table_row_set(row, "skipped_until", LSNGetDatum(table->skipped_until));
	table_row_store(row);
	table->has_unsaved_evidence = false;
}

static void
load_table(TableRow *row, PublishedTable *table)
{
	const char *evidence = table_row_get_text(row, "evidence");

	table->membership = table_row_get_text(row, "membership");
	table->evidence = evidence ? evidence_from_text(evidence) : NULL;
	table->skipped_until = DatumGetLSN(table_row_get(row, "skipped_until"));
}

/* Returns those of the known rows that are not this shard's. */
static List *
register_tables(Relation tables, List *known, Shard *shard)
{
	for (int i = 0; i < shard->ntables; i++)
	{
		PublishedTable *table = &shard->tables[i];
		TableRow *row = row_with(known, "relation", table->relation);

		if (row != NULL && get_integer(row, "shard") == shard->number)
			load_table(row, table);
		else
			store_table(row ? row : table_row_create(tables), shard, table);
		known = list_delete_ptr(known, row);
	}
	return known;
}

/*
 * Marks the slots of all shards but "kept" for logical_maintain() to drop. A slot with another
 * prefix belongs to the view that this one was restored from, so only its row is deleted.
 */
static void
retire_shards(const View *view, const LogicalSettings *settings, const Bitmapset *kept)
{
	char *owner = OidIsValid(view->owner) ? GetUserNameFromId(view->owner, true) : NULL;
	char *prefix = slot_prefix(view, settings);
	Relation table = open_to_write("logical_slots");
	ListCell *cell;

	foreach(cell, slots_of_view(table, view->id))
	{
		TableRow *row = lfirst(cell);

		if (bms_is_member(get_integer(row, "shard"), kept))
			continue;
		if (strncmp(table_row_get_text(row, "slot_name"), prefix, strlen(prefix)) != 0)
		{
			table_row_delete(row);
			continue;
		}
		table_row_set(row, "dropped_at",
					  TimestampTzGetDatum(GetCurrentTransactionStartTimestamp()));
		if (owner != NULL)
			table_row_set_text(row, "owner", owner);
		table_row_store(row);
		CacheInvalidateRelcache(table);
		registry_wake_at_commit();
	}
	finish_writing(table);
}

/* Gives the planned shards their numbers and slot names, and retires all others. */
void
register_shards(const View *view, LogicalSettings *settings, List *shards)
{
	Relation tables = open_to_write("logical_tables");
	List *known = rows_of_view(tables, view->id);
	Bitmapset *taken = NULL;
	ListCell *cell;

	foreach(cell, shards)
	{
		Shard *shard = lfirst(cell);

		shard->number = shard_number(shard, known, taken, settings);
		shard->slot = psprintf("%s%d", slot_prefix(view, settings), shard->number);
		taken = bms_add_member(taken, shard->number);
		register_slot(shard);
		known = register_tables(tables, known, shard);
	}
	foreach(cell, known)
		table_row_delete(lfirst(cell));
	finish_writing(tables);
	logical_settings_store(view->id, settings);
	retire_shards(view, settings, taken);
}

void
unregister_source(const View *view, const LogicalSettings *settings)
{
	delete_rows_of_view("logical_sources", view->id);
	delete_rows_of_view("logical_tables", view->id);
	retire_shards(view, settings, NULL);
}

static SlotRecord *
slot_record_of_row(TableRow *row)
{
	SlotRecord *record = palloc(sizeof(SlotRecord));

	record->slot = table_row_get_text(row, "slot_name");
	record->view_id = get_integer(row, "view_id");
	record->shard = get_integer(row, "shard");
	record->server = table_row_get_text(row, "server");
	record->owner = table_row_get_text(row, "owner");
	record->dropped = !table_row_is_null(row, "dropped_at");
	record->dropped_at = DatumGetTimestampTz(table_row_get(row, "dropped_at"));
	record->retry_at = DatumGetTimestampTz(table_row_get(row, "retry_at"));
	return record;
}

static int
compare_slot_records(const ListCell *a, const ListCell *b)
{
	const SlotRecord *first = lfirst(a);
	const SlotRecord *second = lfirst(b);

	if (first->view_id != second->view_id)
		return first->view_id < second->view_id ? -1 : 1;
	return first->shard - second->shard;
}

List *
slot_records(void)
{
	Relation table = try_table_open(extension_relation("logical_slots"), AccessShareLock);
	List *records = NIL;
	ListCell *cell;

	if (table == NULL)
		return NIL;
	foreach(cell, table_rows(table, NULL, 0, NULL))
		records = lappend(records, slot_record_of_row(lfirst(cell)));
	table_close(table, AccessShareLock);
	list_sort(records, compare_slot_records);
	return records;
}

SlotRecord *
slot_record_find(const char *slot)
{
	ListCell *cell;

	foreach(cell, slot_records())
		if (strcmp(((SlotRecord *) lfirst(cell))->slot, slot) == 0)
			return lfirst(cell);
	return NULL;
}

void
slot_record_postpone(const char *slot, TimestampTz retry_at)
{
	Relation table = open_to_write("logical_slots");
	TableRow *row = find_slot_row(table, slot);

	if (row != NULL)
	{
		table_row_set(row, "retry_at", TimestampTzGetDatum(retry_at));
		table_row_store(row);
	}
	finish_writing(table);
}

void
slot_record_delete(const char *slot)
{
	Relation table = open_to_write("logical_slots");
	TableRow *row = find_slot_row(table, slot);

	if (row != NULL)
		table_row_delete(row);
	finish_writing(table);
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

/*
 * Waits for a DROP EXTENSION that is under way. It has ended our connection in order to drop the
 * slot, and a new connection would take the slot again.
 */
void
await_extension_drop(void)
{
	MemoryContext context = own_transaction_begin();

	table_close(extension_table_open("logical_slots", AccessShareLock), NoLock);
	own_transaction_commit(context);
}

/* The rows are gone if the view has been dropped meanwhile. */
static void
record_table(const Shard *shard, PublishedTable *table)
{
	Relation tables;
	TableRow *row;

	(void) logical_settings_lock(shard->view->id);
	tables = open_to_write("logical_tables");
	row = row_with(rows_of_view(tables, shard->view->id), "relation", table->relation);
	if (row != NULL)
		store_table(row, shard, table);
	finish_writing(tables);
}

void
record_evidence(Shard *shard)
{
	for (int i = 0; i < shard->ntables; i++)
		if (shard->tables[i].has_unsaved_evidence)
			record_table(shard, &shard->tables[i]);
}

static void
forget_original_slot(Shard *shard)
{
	Relation table;
	TableRow *row;

	(void) logical_settings_lock(shard->view->id);
	table = open_to_write("logical_slots");
	if ((row = find_slot_row(table, shard->slot)) != NULL)
	{
		table_row_set_null(row, "copy_of");
		table_row_store(row);
	}
	finish_writing(table);
	shard->copy_of = NULL;
}

/* Notes what the shard's slot starts from, so that a later difference shows as a gap. */
void
record_start(Shard *shard)
{
	MemoryContext context = own_transaction_begin();
	bool is_first = XLogRecPtrIsInvalid(shard->position.lsn);

	for (int i = 0; i < shard->ntables; i++)
	{
		PublishedTable *table = &shard->tables[i];

		if (!is_first && !may_skip_gap(shard) && table->membership != NULL)
			continue;
		accept_evidence(shard, table);
		table->membership = MemoryContextStrdup(shard->context, table->found_membership);
		if (may_skip_gap(shard))
			table->skipped_until = shard->inspected_lsn;
		record_table(shard, table);
	}
	if (is_first)
		shard->ignored = (IgnoredChanges){0};
	if (shard->copy_of != NULL)
		forget_original_slot(shard);
	own_transaction_commit(context);
}

/*
 * Appends "!" to the stored membership, which then matches no publication. So the gap is reported
 * even if the publication is put back exactly as it was.
 */
void
record_interruption(const Shard *shard, const PublishedTable *table)
{
	PublishedTable interrupted = *table;
	MemoryContext context;

	if (table->membership == NULL || pg_str_endswith(table->membership, "!"))
		return;
	interrupted.membership = psprintf("%s!", table->membership);
	context = own_transaction_begin();
	record_table(shard, &interrupted);
	own_transaction_commit(context);
}
