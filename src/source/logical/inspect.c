/*
 * inspect.c
 *		Asks a publisher about a shard's slot, publication and tables, and judges the answers.
 *
 * The same statements run here and on foreign servers. Except for the probe, which only a foreign
 * server gets, they read catalogs only, and lock no table.
 */
#include "postgres.h"

#include "utils/builtins.h"
#include "utils/pg_lsn.h"

#include "source/logical/catalog.h"

/*
 * Makes the server flush the commits that did not wait for that, as it sends only flushed WAL. A
 * commit flushes only if its transaction has written WAL. A message is WAL that any role may write,
 * and once it is rolled back no subscriber sees it.
 */
#define FLUSH_COMMAND \
	"BEGIN; SAVEPOINT flush;" \
	"SELECT pg_logical_emit_message(true, 'windowstream', '') WHERE CASE WHEN pg_is_in_recovery()" \
	"  THEN false ELSE pg_current_wal_insert_lsn() > pg_current_wal_flush_lsn() END;" \
	"ROLLBACK TO flush; COMMIT"

#define SLOT_STATEMENT \
	"SELECT current_setting('wal_level') = 'logical', w.flushed, w.inserted, s.active," \
	"  s.wal_status = 'lost' OR to_jsonb(s) ->> 'conflicting' = 'true'," \
	"  s.confirmed_flush_lsn, s.restart_lsn," \
	"  (SELECT bool_and(has_function_privilege(oid, 'EXECUTE')) FROM pg_proc" \
	"   WHERE proname = 'pg_logical_emit_message' AND pronamespace = 'pg_catalog'::regnamespace) " \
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
	SLOT_MAY_FLUSH,
	SLOT_COLUMNS
};

/*
 * Gives a row for each of the table's columns. The first value is an index into publication_faults.
 *
 * A table's "membership" is the OIDs of the publication, of the table, and of the catalog row that
 * includes the table. A table that leaves the publication and comes back has a new such row, and so
 * another membership. If it is included through its schema or a parent, its "route" shows such
 * changes; see evidence.c.
 */
#define TABLE_STATEMENT \
	"SELECT f.fault, c.oid, concat_ws(' ', p.oid, c.oid, m.entry)," \
	"  concat_ws(' ', p.xmin, nullif(r.oid::int8, m.entry)," \
	"    CASE WHEN NOT p.puballtables AND r.oid IS NULL THEN (" \
	"    SELECT string_agg(concat_ws(' ', d.xmin, i.xmin), ' ' ORDER BY d.objid)" \
	"    FROM pg_depend d LEFT JOIN pg_inherits i ON i.inhrelid = d.objid" \
	"    WHERE d.classid = c.tableoid AND d.refclassid = 'pg_namespace'::regclass AND d.objid =" \
	"      ANY (c.oid || ARRAY(SELECT relid::oid FROM pg_partition_ancestors(c.oid)))) END)," \
	"  a.attname, t.typname," \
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
	TABLE_ROUTE,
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
slot_statement(const char *slot)
{
	return psprintf(SLOT_STATEMENT, quote_literal_cstr(slot));
}

/* Finds the table as "c" in pg_class. */
static char *
table_condition(const Shard *shard, const PublishedTable *table)
{
	if (shard->publisher == NULL)
		return psprintf("c.oid = '%u'", table->relation);
	return psprintf("c.relname = %s AND c.relnamespace = "
					"(SELECT oid FROM pg_namespace WHERE nspname = %s)",
					quote_literal_cstr(table->name), quote_literal_cstr(table->schema));
}

/* One for the slot, two for each table, and the probe. */
List *
inspection_statements(const Shard *shard)
{
	List *statements = list_make1(slot_statement(shard->slot));
	char *publication = quote_literal_cstr(shard->publication);

	for (int i = 0; i < shard->ntables; i++)
	{
		char *condition = table_condition(shard, &shard->tables[i]);

		statements = lappend(statements, psprintf(TABLE_STATEMENT, condition, publication));
		statements = lappend(statements, subtables_statement(shard, &shard->tables[i], condition));
	}
	return lappend(statements, probe_statement(shard));
}

char *
inspection_command(const Shard *shard, bool flush)
{
	StringInfoData command;
	ListCell *cell;

	initStringInfo(&command);
	foreach(cell, inspection_statements(shard))
		appendStringInfo(&command, "%s;", (char *) lfirst(cell));
	if (flush && shard->may_flush)
		appendStringInfoString(&command, FLUSH_COMMAND);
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
		.may_flush = is_true(rows->values[SLOT_MAY_FLUSH]),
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
	Probe probe = {.tables = shard->probes};
	SlotState slot;
	bool binary = !shard->settings->accept_columns;

	check_answer(list_length(results) >= 2 * shard->ntables + 2);
	slot = slot_state(linitial(results));
	if (!slot.logical_wal)
		report_wal_level(shard->place);
	probe.rewritten = list_nth(results, 2 * shard->ntables + 1);
	check_answer(probe.rewritten->ncolumns == 1);
	shard->probes = NIL;
	for (int i = 0; i < shard->ntables; i++)
	{
		const TextRows *columns = list_nth(results, 2 * i + 1);

		binary &= check_table(shard, &shard->tables[i], columns);
		weigh_evidence(shard, &shard->tables[i], required_value(columns, 0, TABLE_ROUTE),
					   list_nth(results, 2 * i + 2), &probe);
	}
	list_free_deep(probe.tables);
	shard->binary = binary;
	shard->may_flush = slot.may_flush;
	shard->inspected_lsn = slot.inserted;
	return slot;
}

void
report_rewrite(const PublishedTable *table)
{
	ereport(ERROR, errcode(ERRCODE_T_R_SERIALIZATION_FAILURE),
			errmsg("table \"%s\" was rewritten as its backfill began", table->name),
			errhint("The view tries again by itself."));
}
