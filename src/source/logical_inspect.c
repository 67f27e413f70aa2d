/*
 * logical_inspect.c
 *		Asks a publisher about a shard's slot, publication and tables, and judges the answers.
 *
 * The same statements run here and on foreign servers. They read catalogs only, and lock no table.
 */
#include "postgres.h"

#include "utils/builtins.h"
#include "utils/pg_lsn.h"

#include "source/logical_catalog.h"

#define SKIP_HINT \
	"Call windowstream.skip_gap() to go on without the rows that are missing, or create the view " \
	"again to read the whole table."

/* An empty transaction makes the server flush the commits that did not wait for that. */
#define SLOT_STATEMENT \
	"SELECT current_setting('wal_level') = 'logical', w.flushed, w.inserted, s.active," \
	"  s.wal_status = 'lost' OR to_jsonb(s) ->> 'conflicting' = 'true'," \
	"  s.confirmed_flush_lsn, s.restart_lsn," \
	"  CASE WHEN %s AND w.inserted > w.flushed THEN pg_current_xact_id() END " \
	"FROM (SELECT CASE WHEN standby THEN replayed ELSE pg_current_wal_insert_lsn() END," \
	"             CASE WHEN standby THEN replayed ELSE pg_current_wal_flush_lsn() END" \
	"      FROM pg_is_in_recovery() standby, pg_last_wal_replay_lsn() replayed" \
	"      OFFSET 0) w (inserted, flushed) " \
	"LEFT JOIN pg_replication_slots s ON s.slot_name = %s AND s.database = current_database()"

enum
{
	SLOT_LOGICAL_WAL,
	SLOT_FLUSHED,
	SLOT_INSERTED,
	SLOT_ACTIVE,
	SLOT_INVALIDATED,
	SLOT_CONFIRMED,
	SLOT_RESTART,
	SLOT_COLUMNS = SLOT_RESTART + 2
};

/*
 * A row for each column. The first value numbers an entry of publication_faults. A table that
 * leaves a publication and comes back has a new entry in it, and so another membership.
 */
#define TABLE_STATEMENT \
	"SELECT f.fault, c.oid, concat_ws(' ', p.oid, c.oid, m.entry), a.attname, t.typname," \
	"  a.atttypmod," \
	"  coalesce(a.attnum = ANY (r.prattrs), a.attgenerated = ''" \
	"           OR a.attgenerated = 's' AND to_jsonb(p) ->> 'pubgencols' = 's')," \
	"  t.typtype = 'e' OR t.oid < 10000 AND t.typtype <> 'c' AND t.typsend::oid <> 0" \
	"                     AND t.typname !~ '^_?(reg|aclitem|gtsvector|pg_)' " \
	"FROM (SELECT) one " \
	"LEFT JOIN pg_class c ON %s " \
	"LEFT JOIN pg_publication p ON p.pubname = %s " \
	"LEFT JOIN pg_publication_rel r ON r.prpubid = p.oid AND r.prrelid = c.oid " \
	"CROSS JOIN LATERAL (" \
	"  SELECT min(entry::int8) AS entry, bool_or(l.oid <> c.oid) AS by_ancestor" \
	"  FROM pg_class l, LATERAL (" \
	"    SELECT p.oid WHERE p.puballtables UNION ALL" \
	"    SELECT oid FROM pg_publication_rel WHERE prpubid = p.oid AND prrelid = l.oid UNION ALL" \
	"    SELECT oid FROM pg_publication_namespace" \
	"    WHERE pnpubid = p.oid AND pnnspid = l.relnamespace) e (entry)" \
	"  WHERE l.oid = ANY (c.oid || ARRAY(SELECT relid::oid FROM pg_partition_ancestors(c.oid)))" \
	") m " \
	"CROSS JOIN LATERAL (" \
	"  WITH RECURSIVE tree (id) AS (" \
	"    SELECT c.oid UNION SELECT inhrelid FROM pg_inherits, tree WHERE inhparent = id)" \
	"  SELECT array_position(ARRAY[" \
	"    c.oid IS NULL, p.oid IS NULL," \
	"    bool_or((SELECT relkind NOT IN ('r', 'p') OR relpersistence <> 'p'" \
	"             FROM pg_class WHERE oid = id))," \
	"    c.relkind = 'r' AND count(*) > 1, m.entry IS NULL, NOT p.pubinsert," \
	"    c.relkind = 'p' AND NOT p.pubviaroot, p.pubviaroot AND m.by_ancestor," \
	"    r.prqual IS NOT NULL], true) AS fault FROM tree" \
	") f " \
	"LEFT JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped " \
	"LEFT JOIN LATERAL (" \
	"  WITH RECURSIVE chain AS (" \
	"    SELECT * FROM pg_type WHERE oid = a.atttypid UNION ALL" \
	"    SELECT b.* FROM chain, pg_type b WHERE b.oid = chain.typbasetype)" \
	"  SELECT oid, typname, typtype, typsend FROM chain WHERE typtype <> 'd'" \
	") t ON true"

enum
{
	TABLE_FAULT,
	TABLE_ID,
	TABLE_MEMBERSHIP,
	COLUMN_NAME,
	COLUMN_TYPE,
	COLUMN_TYPMOD,
	COLUMN_PUBLISHED,
	COLUMN_BINARY, /* its binary form means the same on every server */
	TABLE_COLUMNS
};

static const struct
{
	const char *cause;
	const char *remedy;
} publication_faults[] = {
	{"the table does not exist", "Check the foreign table's schema_name and table_name"},
	{"the publication does not exist", "Create the publication"},
	{"it or a partition of it is not an ordinary, logged table",
	 "Only such tables are published. Make it one"},
	{"it has inheritance children", "Use a partitioned table"},
	{"the publication does not include it", "Add it with ALTER PUBLICATION"},
	{"the publication leaves out inserts", "Add 'insert' to the publication's option \"publish\""},
	{"the publication sends its partitions under their own names",
	 "Set the publication's option publish_via_partition_root"},
	{"the publication sends its rows under the name of a parent",
	 "Use a publication that does not include the parent"},
	{"the publication has a row filter for it", "Move the filter to the view's WHERE"},
};

char *
slot_statement(const char *slot, bool flush)
{
	return psprintf(SLOT_STATEMENT, flush ? "true" : "false", quote_literal_cstr(slot));
}

static char *
table_statement(const Shard *shard, const PublishedTable *table)
{
	const char *condition =
		shard->publisher == NULL
			? psprintf("c.oid = '%u'", table->relation)
			: psprintf("c.relname = %s AND c.relnamespace = "
					   "(SELECT oid FROM pg_namespace WHERE nspname = %s)",
					   quote_literal_cstr(table->name), quote_literal_cstr(table->schema));

	return psprintf(TABLE_STATEMENT, condition, quote_literal_cstr(shard->publication));
}

List *
inspection_statements(const Shard *shard, bool flush)
{
	List *statements = list_make1(slot_statement(shard->slot, flush));

	for (int i = 0; i < shard->ntables; i++)
		statements = lappend(statements, table_statement(shard, &shard->tables[i]));
	return statements;
}

char *
inspection_command(const Shard *shard, bool flush)
{
	StringInfoData command;
	ListCell *cell;

	initStringInfo(&command);
	foreach(cell, inspection_statements(shard, flush))
		appendStringInfo(&command, "%s;", (char *) lfirst(cell));
	return command.data;
}

void
check_answer(bool expected)
{
	if (!expected)
		ereport(ERROR, errcode(ERRCODE_PROTOCOL_VIOLATION),
				errmsg("the publisher gave an unexpected answer"));
}

static const char *
required_value(const TextRows *rows, int row, int column)
{
	check_answer(text_rows_value(rows, row, column) != NULL);
	return text_rows_value(rows, row, column);
}

static bool
is_true(const char *value)
{
	return value != NULL && *value == 't';
}

XLogRecPtr
parse_lsn(const char *value)
{
	return value ? DatumGetLSN(DirectFunctionCall1(pg_lsn_in, CStringGetDatum(value)))
				 : InvalidXLogRecPtr;
}

SlotState
slot_state(const TextRows *rows)
{
	check_answer(rows->nrows == 1 && rows->ncolumns == SLOT_COLUMNS);
	return (SlotState){
		.logical_wal = is_true(rows->values[SLOT_LOGICAL_WAL]),
		.flushed = parse_lsn(rows->values[SLOT_FLUSHED]),
		.inserted = parse_lsn(rows->values[SLOT_INSERTED]),
		.exists = rows->values[SLOT_ACTIVE] != NULL,
		.active = is_true(rows->values[SLOT_ACTIVE]),
		.invalidated = is_true(rows->values[SLOT_INVALIDATED]),
		.confirmed = parse_lsn(rows->values[SLOT_CONFIRMED]),
		.restart = parse_lsn(rows->values[SLOT_RESTART]),
	};
}

static bool
is_string_type(const char *name)
{
	return strcmp(name, "text") == 0 || strcmp(name, "varchar") == 0;
}

void
check_column(const Shard *shard, const PublishedTable *table, int input, const char *type_name,
			 int32 typmod)
{
	const InputReader *reader = &shard->inputs[input];
	bool same_type = strcmp(type_name, reader->type_name) == 0 ||
					 (is_string_type(type_name) && is_string_type(reader->type_name));

	if (shard->settings->accept_columns ||
		(same_type && (reader->input->typmod < 0 || reader->input->typmod == typmod)))
		return;
	ereport(
		ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
		errmsg("column \"%s\" of table \"%s\" %s is published as type %s, but the view reads %s",
			   table->columns[input], table->name, shard->place, type_name,
			   same_type ? "it with another length or precision" : reader->type_name),
		errhint("Give both the same type, or call windowstream.accept_columns() to convert "
				"the values of a view that exists."));
}

static int
find_column(const Shard *shard, const PublishedTable *table, const TextRows *rows, int input)
{
	for (int row = 0; row < rows->nrows; row++)
	{
		const char *name = text_rows_value(rows, row, COLUMN_NAME);

		if (name != NULL && strcmp(name, table->columns[input]) == 0 &&
			is_true(text_rows_value(rows, row, COLUMN_PUBLISHED)))
			return row;
	}
	ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
			errmsg("publication \"%s\" %s has no column \"%s\" for table \"%s\"",
				   shard->publication, shard->place, table->columns[input], table->name),
			errhint("Check the foreign table's column_name and the publication's column list. "
					"Generated columns need publish_generated_columns, from PostgreSQL 18."));
}

static void
report_fault(const Shard *shard, const PublishedTable *table, int fault)
{
	bool running = table->membership != NULL;

	check_answer(fault >= 0 && fault < (int) lengthof(publication_faults));
	if (fault > 0)
		record_interruption(shard, table);
	ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
			errmsg("cannot follow table \"%s.%s\" through publication \"%s\" %s: %s", table->schema,
				   table->name, shard->publication, shard->place, publication_faults[fault].cause),
			errhint("%s%s.", publication_faults[fault].remedy,
					running ? ", then call windowstream.skip_gap() to go on without the rows that "
							  "were not published"
							: ""));
}

/* Returns whether every column can be sent in binary. */
static bool
check_table(Shard *shard, PublishedTable *table, const TextRows *rows)
{
	bool binary = true;

	check_answer(rows->nrows > 0 && rows->ncolumns == TABLE_COLUMNS);
	if (rows->values[TABLE_FAULT] != NULL)
		report_fault(shard, table, pg_strtoint32(rows->values[TABLE_FAULT]) - 1);
	for (int i = 0; i < shard->ninputs; i++)
	{
		int row = find_column(shard, table, rows, i);

		check_column(shard, table, i, required_value(rows, row, COLUMN_TYPE),
					 pg_strtoint32(required_value(rows, row, COLUMN_TYPMOD)));
	}
	for (int row = 0; row < rows->nrows; row++)
		binary &= is_true(text_rows_value(rows, row, COLUMN_BINARY));

	table->published_id = atooid(required_value(rows, 0, TABLE_ID));
	if (table->found_membership != NULL)
		pfree(table->found_membership);
	table->found_membership =
		MemoryContextStrdup(shard->context, required_value(rows, 0, TABLE_MEMBERSHIP));
	return binary;
}

void
report_wal_level(const char *place)
{
	ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
			errmsg("wal_level is not \"logical\" %s", place),
			errhint("Set wal_level = logical there and restart the server, then create or resume "
					"the view."));
}

/* Raises unless the publisher would send every insert from now on, as the view needs it. */
SlotState
check_publisher(Shard *shard, List *results)
{
	SlotState slot;
	bool binary = !shard->settings->accept_columns;

	check_answer(list_length(results) == shard->ntables + 1);
	slot = slot_state(linitial(results));
	if (!slot.logical_wal)
		report_wal_level(shard->place);
	for (int i = 0; i < shard->ntables; i++)
		binary &= check_table(shard, &shard->tables[i], list_nth(results, i + 1));
	shard->binary = binary;
	return slot;
}

/* The first number of a membership is the publication's. */
static bool
has_new_publication(const Shard *shard)
{
	for (int i = 0; i < shard->ntables; i++)
		if (shard->tables[i].membership != NULL &&
			atooid(shard->tables[i].membership) != atooid(shard->tables[i].found_membership))
			return true;
	return false;
}

/* Why the slot cannot deliver all that follows the position, or NULL if it can. */
static const char *
describe_gap(const Shard *shard, const SlotState *slot)
{
	if (!slot->exists)
		return "does not exist";
	if (slot->invalidated)
		return "has been invalidated";
	if (slot->confirmed > shard->position.lsn)
		return psprintf("is at %X/%X, ahead of the view's position %X/%X",
						LSN_FORMAT_ARGS(slot->confirmed), LSN_FORMAT_ARGS(shard->position.lsn));
	for (int i = 0; i < shard->ntables; i++)
		if (shard->tables[i].membership != NULL &&
			strcmp(shard->tables[i].membership, shard->tables[i].found_membership) != 0)
			return psprintf("may lack rows: table \"%s\" has not been in publication \"%s\" all "
							"the time",
							shard->tables[i].name, shard->publication);
	return NULL;
}

static void
report_gap(const Shard *shard, const char *gap)
{
	if (gap != NULL)
		ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
				errmsg("replication slot \"%s\" %s %s", shard->slot, shard->place, gap),
				errhint(SKIP_HINT));
}

void
check_continuity(Shard *shard, const SlotState *slot)
{
	report_gap(shard, describe_gap(shard, slot));
}

/* Raises if there is a gap that the owner has not agreed to skip. */
StartAction
choose_start(Shard *shard, const SlotState *slot)
{
	bool may_skip = shard->position.skips < shard->settings->skips;
	bool rewound = shard->position.lsn > slot->inserted;
	const char *gap = describe_gap(shard, slot);

	if (XLogRecPtrIsInvalid(shard->position.lsn))
		return shard->wants_backfill ? START_BACKFILL : START_NEW_SLOT;
	if (gap == NULL && rewound)
		gap = "belongs to a server whose WAL ends before the view's position";
	if (!may_skip)
	{
		report_gap(shard, gap);
		return START_STREAMING;
	}
	if (gap != NULL)
		ereport(LOG, errmsg("view \"%s\" skips a gap: replication slot \"%s\" %s %s",
							shard->view->name, shard->slot, shard->place, gap));

	/* Decoding cannot cross a time when the publication did not exist. */
	if (!slot->exists || slot->invalidated || rewound || has_new_publication(shard) ||
		shard->settings->skip_backlog)
		return START_NEW_SLOT;
	shard->position.lsn = Max(shard->position.lsn, slot->confirmed);
	return START_STREAMING;
}

void
report_rewrite(const PublishedTable *table)
{
	ereport(ERROR, errcode(ERRCODE_T_R_SERIALIZATION_FAILURE),
			errmsg("table \"%s\" was rewritten as its backfill began", table->name),
			errhint("The view tries again by itself."));
}
