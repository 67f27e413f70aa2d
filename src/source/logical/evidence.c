/*
 * evidence.c
 *		What a publisher's catalogs tell of the time between two inspections.
 *
 * A publisher says nothing when it leaves rows out. If the cause is undone before we look again,
 * the catalogs have their old values, but some of their rows are new versions. So each inspection
 * notes the xmin of the rows that only such a change rewrites, and the next one compares them.
 * Freezing and VACUUM FULL keep a row's xmin.
 *
 * A table's "route" is the versions of the rows that put it in the publication. Its "subtables" are
 * the table itself and its partitions, each with the version of its row in pg_inherits.
 *
 * SET UNLOGGED and back leaves no such row, only a new file, and so do VACUUM FULL, CLUSTER and
 * TRUNCATE. Two signs tell ALTER TABLE from those: it makes a new TOAST table, and it writes the
 * rows anew under its own transaction ID before it updates pg_class. Looking for the second sign,
 * the "probe", locks the table, so it is done only when the file has changed. A rewrite whose
 * transaction also changed a column is put down to that.
 *
 * A local slot shows all of this exactly, except the rows of a detached partition; see
 * observe.c.
 */
#include "postgres.h"

#include "utils/builtins.h"

#include "source/logical/shard.h"
#include "util/string_list.h"

/* The formatter cannot lay out strings with a macro's call among them. */
/* clang-format off */
#define NO_COLUMN_CHANGED_BY(xid) \
	"NOT EXISTS (SELECT FROM pg_attribute WHERE attrelid = l.oid AND attnum > 0 AND xmin = " xid ")"

/* A row for each subtable, and for each former subtable that still exists. */
#define SUBTABLES_STATEMENT \
	"WITH RECURSIVE tree (id, link, root) AS (" \
	"  SELECT c.oid, '1'::xid, c.oid FROM pg_class c WHERE %s UNION ALL" \
	"  SELECT inhrelid, i.xmin, root FROM pg_inherits i, tree" \
	"  WHERE inhparent = id AND NOT inhdetachpending) " \
	"SELECT l.oid, link, l.oid::regclass, %s " \
	"FROM tree FULL JOIN unnest('{0%s}'::oid[]) known (id) USING (id) " \
	"JOIN pg_class l ON l.oid = id " \
	"LEFT JOIN pg_publication p ON p.pubname = %s ORDER BY l.oid"

/*
 * The columns from SUBTABLE_FILE on. A table that the publication names cannot be set unlogged, so
 * its file is of no interest. A partition that was made in place got its schema in the same
 * transaction.
 */
#define REMOTE_COLUMNS \
	"CASE WHEN NOT EXISTS (SELECT FROM pg_publication_rel" \
	"                      WHERE prpubid = p.oid AND prrelid = l.oid AND prrelid = root)" \
	"     THEN l.relfilenode END," \
	"l.reltoastrelid," \
	"CASE WHEN NOT p.pubupdate THEN pg_stat_get_tuples_updated(l.oid) END," \
	"CASE WHEN NOT p.pubdelete THEN pg_stat_get_tuples_deleted(l.oid) END," \
	"EXISTS (SELECT FROM pg_depend WHERE classid = l.tableoid AND objid = l.oid" \
	"        AND refclassid = 'pg_namespace'::regclass AND xmin = link)," \
	"EXISTS (SELECT FROM pg_depend d, pg_attribute t" \
	"        WHERE d.classid = l.tableoid AND d.objid = l.reltoastrelid" \
	"        AND t.attrelid = l.reltoastrelid AND t.attnum = 1 AND t.xmin = d.xmin" \
	"        AND " NO_COLUMN_CHANGED_BY("d.xmin") ")," \
	"(SELECT r.oid::regclass FROM pg_class r WHERE r.oid IN (l.oid, root)" \
	" AND has_table_privilege(r.oid, 'SELECT') AND has_schema_privilege(r.relnamespace, 'USAGE')" \
	" AND NOT row_security_active(r.oid) ORDER BY r.oid = root LIMIT 1)"
#define LOCAL_COLUMNS "NULL, NULL, NULL, NULL, NULL, NULL, NULL"

enum
{
	SUBTABLE_ID,
	SUBTABLE_LINK,
	SUBTABLE_NAME,
	SUBTABLE_FILE,
	SUBTABLE_TOAST,
	SUBTABLE_UPDATES,
	SUBTABLE_DELETES,
	SUBTABLE_MADE_IN_PLACE,
	SUBTABLE_TOAST_IS_OF_REWRITE,
	SUBTABLE_READABLE_AS,
	SUBTABLE_COLUMNS
};

/* The rows that a rewrite has copied come first in the file. */
#define PROBE_STATEMENT \
	"SELECT l.oid FROM %s t JOIN pg_class l ON l.oid = t.tableoid " \
	"WHERE t.ctid < '(8,0)' AND t.xmin = l.xmin AND t.cmin::text::int8 <= l.cmin::text::int8 " \
	"AND " NO_COLUMN_CHANGED_BY("l.xmin")
/* clang-format on */

#define NOT_COUNTED (-1)

typedef struct Subtable
{
	Oid id;
	TransactionId link; /* invalid once it is detached */
	Oid file;
	Oid toast;
	int64 updates; /* by the publisher's statistics, if they are not published */
	int64 deletes;
} Subtable;

struct Evidence
{
	char *route;
	int nsubtables;
	Subtable subtables[FLEXIBLE_ARRAY_MEMBER]; /* in order of their IDs */
};

static Evidence *
make_evidence(const char *route, int nsubtables)
{
	Evidence *evidence = palloc0(offsetof(Evidence, subtables) + sizeof(Subtable) * nsubtables);

	evidence->route = pstrdup(route);
	evidence->nsubtables = nsubtables;
	return evidence;
}

static void
free_evidence(Evidence *evidence)
{
	if (evidence == NULL)
		return;
	pfree(evidence->route);
	pfree(evidence);
}

/* A line for the route, and one for each subtable. */
char *
evidence_to_text(const Evidence *evidence)
{
	StringInfoData text;

	initStringInfo(&text);
	appendStringInfoString(&text, evidence->route);
	for (const Subtable *subtable = evidence->subtables;
		 subtable < evidence->subtables + evidence->nsubtables; subtable++)
		appendStringInfo(&text, "\n%u %u %u %u " INT64_FORMAT " " INT64_FORMAT, subtable->id,
						 subtable->link, subtable->file, subtable->toast, subtable->updates,
						 subtable->deletes);
	return text.data;
}

static int64
read_number(const char **text)
{
	char *end;
	int64 number = strtoi64(*text, &end, 10);

	if (end == *text)
		report_damage("The record of a published table lacks a number.");
	*text = end;
	return number;
}

Evidence *
evidence_from_text(const char *text)
{
	const char *next = text + strcspn(text, "\n");
	Evidence *evidence;
	int nsubtables = 0;

	for (const char *letter = next; *letter != '\0'; letter++)
		nsubtables += *letter == '\n';
	evidence = make_evidence(pnstrdup(text, next - text), nsubtables);
	for (Subtable *subtable = evidence->subtables; subtable < evidence->subtables + nsubtables;
		 subtable++)
	{
		subtable->id = (Oid) read_number(&next);
		subtable->link = (TransactionId) read_number(&next);
		subtable->file = (Oid) read_number(&next);
		subtable->toast = (Oid) read_number(&next);
		subtable->updates = read_number(&next);
		subtable->deletes = read_number(&next);
	}
	return evidence;
}

/* The ID is a Subtable's first field, so subtables compare as OIDs. */
static const Subtable *
find_subtable(const Evidence *evidence, Oid id)
{
	return bsearch(&id, evidence->subtables, evidence->nsubtables, sizeof(Subtable), oid_cmp);
}

/* Was it the table, or a partition of it, when last seen? */
bool
evidence_has_subtable(const PublishedTable *table, Oid id)
{
	const Subtable *subtable = table->evidence ? find_subtable(table->evidence, id) : NULL;

	return subtable != NULL && TransactionIdIsValid(subtable->link);
}

/* The condition finds the table as "c" in pg_class. */
char *
subtables_statement(const Shard *shard, const PublishedTable *table, const char *condition)
{
	StringInfoData known;

	initStringInfo(&known);
	for (int i = 0; table->evidence != NULL && i < table->evidence->nsubtables; i++)
		appendStringInfo(&known, ",%u", table->evidence->subtables[i].id);
	return psprintf(SUBTABLES_STATEMENT, condition,
					shard->publisher ? REMOTE_COLUMNS : LOCAL_COLUMNS, known.data,
					quote_literal_cstr(shard->publication));
}

/* Gives the subtables whose rows were last written by a rewrite. */
char *
probe_statement(const Shard *shard)
{
	StringInfoData statement;
	ListCell *cell;

	initStringInfo(&statement);
	appendStringInfoString(&statement, "SELECT 0::oid WHERE false");
	foreach(cell, shard->probes)
		appendStringInfo(&statement, " UNION " PROBE_STATEMENT, (char *) lfirst(cell));
	return statement.data;
}

static int64
number_or(const char *value, int64 otherwise)
{
	return value ? pg_strtoint64(value) : otherwise;
}

static Subtable
read_subtable(char *const *row)
{
	Subtable subtable = {.id = (Oid) number_or(row[SUBTABLE_ID], 0),
						 .link = (TransactionId) number_or(row[SUBTABLE_LINK], 0),
						 .updates = NOT_COUNTED,
						 .deletes = NOT_COUNTED};

	if (!TransactionIdIsValid(subtable.link))
		return subtable;
	subtable.file = (Oid) number_or(row[SUBTABLE_FILE], 0);
	subtable.toast = (Oid) number_or(row[SUBTABLE_TOAST], 0);
	subtable.updates = number_or(row[SUBTABLE_UPDATES], NOT_COUNTED);
	subtable.deletes = number_or(row[SUBTABLE_DELETES], NOT_COUNTED);
	return subtable;
}

/* The presumed initial state of a partition seen for the first time. Its first file has its OID. */
static Subtable
new_subtable(const Subtable *subtable, char *const *row)
{
	int64 count = is_true(row[SUBTABLE_MADE_IN_PLACE]) ? 0 : NOT_COUNTED;

	return (Subtable){.id = subtable->id,
					  .link = subtable->link,
					  .file = subtable->id,
					  .updates = count,
					  .deletes = count};
}

/*
 * Was the subtable rewritten by SET LOGGED? If only a probe can tell, this asks for one and keeps
 * the subtable's old file in the evidence, so that the next inspection judges it again.
 */
static bool
was_set_logged(Shard *shard, const Probe *probe, const Subtable *old, Subtable *subtable,
			   char *const *row)
{
	const char *readable = row[SUBTABLE_READABLE_AS];

	if (!OidIsValid(subtable->file) || subtable->file == old->file)
		return false;
	if (OidIsValid(old->toast) && subtable->toast != old->toast &&
		is_true(row[SUBTABLE_TOAST_IS_OF_REWRITE]))
		return true;
	if (readable == NULL)
		return false;
	if (string_list_has(probe->tables, readable))
	{
		for (int i = 0; i < probe->rewritten->nrows; i++)
			if (number_or(probe->rewritten->values[i], 0) == subtable->id)
				return true;
		return false;
	}
	subtable->file = old->file;
	if (!string_list_has(shard->probes, readable))
		shard->probes = lappend(shard->probes, pstrdup(readable));
	return false;
}

/* Statistics that have been reset are lower than before. */
static int64
growth(int64 before, int64 now)
{
	return before == NOT_COUNTED || now == NOT_COUNTED ? 0 : now < before ? now : now - before;
}

static void
note_gap(PublishedTable *table, const char *gap, const char *name)
{
	if (table->found_gap == NULL)
		table->found_gap = psprintf("%s %s", name, gap);
}

static void
compare_subtable(Shard *shard, PublishedTable *table, const Probe *probe, Subtable *subtable,
				 char *const *row)
{
	const Subtable *known = find_subtable(table->evidence, subtable->id);
	Subtable old = known ? *known : new_subtable(subtable, row);

	if (!TransactionIdIsValid(subtable->link))
		return;
	if (old.link != subtable->link)
		note_gap(table, "was detached, and has been attached again", row[SUBTABLE_NAME]);
	if (was_set_logged(shard, probe, &old, subtable, row))
		note_gap(table, "was rewritten as by SET LOGGED, so it may have been unlogged for a time",
				 row[SUBTABLE_NAME]);
	table->found_changes.updates += growth(old.updates, subtable->updates);
	table->found_changes.deletes += growth(old.deletes, subtable->deletes);
}

/* Compares the answer to subtables_statement() with the stored evidence. Sets table->found_*. */
void
weigh_evidence(Shard *shard, PublishedTable *table, const char *route, const TextRows *rows,
			   const Probe *probe)
{
	MemoryContext previous = MemoryContextSwitchTo(shard->context);
	Evidence *found = make_evidence(shard->publisher ? route : "", rows->nrows);

	check_answer(rows->ncolumns == SUBTABLE_COLUMNS);
	free_evidence(table->found_evidence);
	table->found_evidence = found;
	table->found_gap = NULL;
	table->found_changes = (IgnoredChanges){0};
	if (table->evidence != NULL && strcmp(table->evidence->route, found->route) != 0)
		table->found_gap =
			psprintf("publication \"%s\" has been altered, or table \"%s\" has been moved",
					 shard->publication, table->name);
	for (int i = 0; i < rows->nrows; i++)
	{
		char *const *row = &rows->values[(Size) i * SUBTABLE_COLUMNS];

		check_answer(row[SUBTABLE_NAME] != NULL);
		found->subtables[i] = read_subtable(row);
		if (table->evidence != NULL)
			compare_subtable(shard, table, probe, &found->subtables[i], row);
	}
	MemoryContextSwitchTo(previous);
}

/*
 * Makes the found evidence the current one. Call it if that shows no gap, or the gap is skipped.
 * The next batch saves the evidence together with the counts, so that no change is counted twice.
 */
void
accept_evidence(Shard *shard, PublishedTable *table)
{
	Evidence *old = table->evidence;
	Evidence *found = table->found_evidence;

	if (found == NULL)
		return;
	table->has_unsaved_evidence |=
		old == NULL || strcmp(old->route, found->route) != 0 ||
		old->nsubtables != found->nsubtables ||
		memcmp(old->subtables, found->subtables, sizeof(Subtable) * old->nsubtables) != 0;
	move_ignored_changes(&shard->ignored, &table->found_changes);
	free_evidence(old);
	table->evidence = found;
	table->found_evidence = NULL;
	table->found_gap = NULL;
}
