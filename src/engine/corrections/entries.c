/*
 * entries.c
 *		Removes the quarantine entries of a run's updated and deleted rows.
 *
 * An entry belongs to the row with its event time and its primary key, or else with all of the
 * columns that it recorded. A row is turned into jsonb only if some entry has its time.
 */
#include "postgres.h"

#include "common/hashfn.h"
#include "utils/builtins.h"
#include "utils/hsearch.h"
#include "utils/snapmgr.h"

#include "engine/corrections/corrections.h"
#include "engine/corrections/entries.h"
#include "engine/output/emit.h"
#include "engine/recompute/row_identity.h"
#include "query/statement.h"
#include "util/sql.h"

/* Stands for a null event time. */
#define NO_TIME (TIME_MAX - 1)

/* A row can have an entry for its lateness and one for another fault. A late row has only one. */
#define OF_LATENESS 1
#define OF_FAULT 2

typedef struct Entry
{
	int64 id;
	EventTime time;
	char *identity;
	bool is_partly_late;
	bool is_late;
	bool is_reconciled;
	EventTime watermark;
} Entry;

/* The entries with one hash of their time and identity, oldest first. */
typedef struct Chain
{
	uint64 hash;
	List *entries;
} Chain;

struct Entries
{
	Engine *engine;
	MemoryContext context;
	RowIdentity identity;
	HTAB *times; /* NULL until there is an entry */
	HTAB *chains;
	List *shapes;		  /* an entry from an earlier query may lack columns */
	StringInfoData taken; /* ids, each after a comma */
};

static HTAB *
create_table(Size entry_size)
{
	HASHCTL layout = {
		.keysize = sizeof(int64), .entrysize = entry_size, .hcxt = CurrentMemoryContext};

	return hash_create("windowstream entries", 64, &layout, HASH_ELEM | HASH_BLOBS | HASH_CONTEXT);
}

static Chain *
chain_of(Entries *entries, EventTime time, const char *identity)
{
	uint64 hash =
		hash_bytes_extended((const unsigned char *) identity, (int) strlen(identity), time);
	bool found;
	Chain *chain = hash_search(entries->chains, &hash, HASH_ENTER, &found);

	if (!found)
		chain->entries = NIL;
	return chain;
}

static void
note_shape(Entries *entries, Bitmapset *shape)
{
	ListCell *cell;

	foreach(cell, entries->shapes)
	{
		if (bms_equal(lfirst(cell), shape))
			return;
	}
	entries->shapes = lappend(entries->shapes, shape);
}

static void
add_entry(Entries *entries, Entry entry, Jsonb *row)
{
	MemoryContext previous = MemoryContextSwitchTo(entries->context);
	Bitmapset *shape;
	Chain *chain;

	if (entries->times == NULL)
	{
		row_identity_init(&entries->identity, entries->engine->view->stream,
						  entries->engine->query);
		entries->times = create_table(sizeof(EventTime));
		entries->chains = create_table(sizeof(Chain));
	}
	shape = row_identity_shape(&entries->identity, row, BY_IDENTITY);
	note_shape(entries, shape);
	entry.identity = row_identity_values(&entries->identity, row, shape);
	(void) hash_search(entries->times, &entry.time, HASH_ENTER, NULL);
	chain = chain_of(entries, entry.time, entry.identity);
	chain->entries = lappend(chain->entries, memcpy(palloc(sizeof(entry)), &entry, sizeof(entry)));
	MemoryContextSwitchTo(previous);
}

static void
add_fetched(void *entries, Datum *values, bool *nulls)
{
	add_entry(entries,
			  (Entry){.id = DatumGetInt64(values[0]),
					  .time = nulls[1] ? NO_TIME : DatumGetTimestamp(values[1]),
					  .is_partly_late = DatumGetBool(values[2]),
					  .is_late = DatumGetBool(values[6]),
					  .is_reconciled = DatumGetBool(values[3]),
					  .watermark = nulls[4] ? TIME_MIN : DatumGetTimestamp(values[4])},
			  nulls[5] ? NULL : DatumGetJsonbP(values[5]));
}

static EventTime
time_of(const Rows *rows, uint32 row)
{
	return rows->times->nulls[row] ? NO_TIME : row_time(rows, row);
}

/* A condition in SQL for the entries that have the time of a removed row. */
static char *
times_condition(const Rows *rows)
{
	Oid type = rows->query->time_type;
	StringInfo times = makeStringInfo();
	bool has_null = false;

	for (int row = 0; row < rows->batch.nrows; row++)
	{
		if (row_is_removal(rows, row) && rows->times->nulls[row])
			has_null = true;
		else if (row_is_removal(rows, row))
			appendStringInfo(times, "%s\"%s\"", times->len > 0 ? "," : "",
							 time_text(type, row_time(rows, row)));
	}
	return psprintf("event_time = ANY ('{%s}'::%s[])%s", times->data, format_type_be(type),
					has_null ? " OR event_time IS NULL" : "");
}

Entries *
entries_load(Engine *engine)
{
	Entries *entries = palloc(sizeof(Entries));
	const char *type;

	*entries = (Entries){.engine = engine, .context = CurrentMemoryContext};
	initStringInfo(&entries->taken);
	if (quarantine_last_id(engine->counters) == 0)
		return entries;
	type = format_type_be(engine->query->time_type);
	push_snapshot_with_writes(engine);
	statement_fetch(
		psprintf(
			"SELECT quarantine_id::bigint, event_time::%s, reason::text = 'partly_late', "
			"reconciled_at IS NOT NULL, watermark::%s, source_row::jsonb, reason::text = 'late' FROM %s "
			"WHERE (%s) AND " ENTRY_IS_WINDOW " IS NOT TRUE ORDER BY 1",
			type, type, qualified_name(engine->view->quarantine), times_condition(&engine->rows)),
		NULL, add_fetched, entries);
	PopActiveSnapshot();
	return entries;
}

bool
entries_are_none(const Entries *entries)
{
	return entries->times == NULL;
}

void
entries_add(Entries *entries, uint32 row, int64 id)
{
	const Rows *rows = &entries->engine->rows;

	add_entry(entries,
			  (Entry){.id = id,
					  .time = time_of(rows, row),
					  .is_partly_late = rows->fates[row] == FATE_QUARANTINED + REASON_PARTLY_LATE,
					  .is_late = rows->fates[row] == FATE_QUARANTINED + REASON_LATE,
					  .watermark = rows->watermarks[row]},
			  engine_row_json(entries->engine, row));
}

static void
take_entry(Entries *entries, const Entry *entry, Verdict *verdict)
{
	appendStringInfo(&entries->taken, "," INT64_FORMAT, entry->id);
	if (entry->is_reconciled)
		return;
	verdict->is_left_out |= !entry->is_partly_late;
	verdict->is_partly_late |= entry->is_partly_late;
	verdict->watermark = entry->watermark;
}

/* None for a reconciled entry, since one row can have several of those. */
static int
kinds_of(const Entry *entry)
{
	if (entry->is_reconciled)
		return 0;
	if (entry->is_late)
		return OF_LATENESS | OF_FAULT;
	return entry->is_partly_late ? OF_LATENESS : OF_FAULT;
}

/* Without a primary key, equal rows have entries each, and a removal takes only one row's. */
Verdict
entries_take(Entries *entries, uint32 row)
{
	EventTime time = time_of(&entries->engine->rows, row);
	Verdict verdict = {0};
	int taken = 0;
	Jsonb *json;
	ListCell *shape;
	ListCell *cell;

	if (entries->times == NULL || hash_search(entries->times, &time, HASH_FIND, NULL) == NULL)
		return verdict;
	json = engine_row_json(entries->engine, row);
	foreach(shape, entries->shapes)
	{
		char *identity = row_identity_values(&entries->identity, json, lfirst(shape));
		Chain *chain = chain_of(entries, time, identity);

		foreach(cell, chain->entries)
		{
			const Entry *entry = lfirst(cell);

			if (entry->time != time || strcmp(entry->identity, identity) != 0 ||
				(taken & kinds_of(entry)) != 0)
				continue;
			take_entry(entries, entry, &verdict);
			chain->entries = foreach_delete_current(chain->entries, cell);
			if (lfirst(shape) == NULL || lfirst(shape) != entries->identity.primary_key)
				taken |= kinds_of(entry);
		}
	}
	return verdict;
}

void
entries_finish(Entries *entries)
{
	Engine *engine = entries->engine;

	if (entries->taken.len == 0)
		return;
	if (engine->quarantine != NULL)
		quarantine_flush(engine->quarantine);
	run_statement(
		psprintf("DELETE FROM %s WHERE quarantine_id OPERATOR(pg_catalog.=) ANY ('{%s}'::bigint[])",
				 qualified_name(engine->view->quarantine), entries->taken.data + 1));
}
