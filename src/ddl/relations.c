/*
 * relations.c
 *		The result table, live view and quarantine table of a view.
 */
#include "postgres.h"

#include "access/genam.h"
#include "access/htup_details.h"
#include "access/reloptions.h"
#include "catalog/pg_class.h"
#include "catalog/pg_constraint.h"
#include "catalog/pg_type.h"
#include "commands/comment.h"
#include "commands/defrem.h"
#include "utils/builtins.h"
#include "utils/guc.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"
#include "utils/ruleutils.h"
#include "utils/syscache.h"

#include "ddl/likeness.h"
#include "ddl/relations.h"
#include "query/columns.h"
#include "query/definition.h"
#include "sink/partitions.h"
#include "source/time_key.h"
#include "util/sql.h"

static const char *const column_comments[][2] = {
	{"window_start", "The first instant of the window."},
	{"window_end", "The first instant after the window."},
	{"window_time",
	 "The last instant of the window. Another view over this one is windowed by it."},
	{"window_number", "Counts the windows of a key, from 1."},
	{"is_partial", "The window had not fired when this row was made."},
	{"emitted_at", "When this row was last written."},
	{"is_final", "The window is closed, so this row will not change."},
	{"quarantine_id", "Counts the quarantined rows."},
	{"reason", "late, partly_late, future, invalid_time, no_match or error."},
	{"event_time", "The row's event time."},
	{"watermark", "The watermark when the row arrived."},
	{"source_row", "The columns that the query reads, the primary key and quarantine_columns."},
	{"detail", "More about the reason, such as an error's message."},
	{"quarantined_at", "When the row was quarantined."},
	{"reconciled_at", "When reconcile() counted the row after all."},
};

#define FIRST_QUARANTINE_COMMENT 7

List *
identity_names(const ViewQuery *query)
{
	List *keys = NIL;

	for (int i = 0; i < query->nkeys; i++)
		keys = lappend(keys, key_name(query, i));
	return window_is_numbered(&query->window)
			   ? lappend(keys, "window_number")
			   : list_concat(list_make2("window_start", "window_end"), keys);
}

static char *
identity_columns(const ViewQuery *query)
{
	StringInfo list = makeStringInfo();
	ListCell *cell;

	foreach(cell, identity_names(query))
		appendStringInfo(list, "%s%s", list->len > 0 ? ", " : "", quote_identifier(lfirst(cell)));
	return list->data;
}

bool
has_nullable_key(const ViewQuery *query)
{
	for (int i = 0; i < query->nkeys; i++)
	{
		if (query->keys[i].nullable)
			return true;
	}
	return false;
}

static void
add_unique_index(Oid result, const char *columns, bool nullable)
{
	run_statement(psprintf(
		nullable ? "ALTER TABLE %s ADD UNIQUE NULLS NOT DISTINCT (%s), REPLICA IDENTITY FULL"
				 : "ALTER TABLE %s ADD PRIMARY KEY (%s)",
		qualified_name(result), columns));
	partitions_follow_replica_identity(result);
}

void
relations_add_identity(Oid result, const ViewQuery *query, bool nullable)
{
	add_unique_index(result, identity_columns(query), nullable);
}

bool
stored_column(Oid relation, const char *name, OutputColumn *column)
{
	AttrNumber attnum = get_attnum(relation, name);

	*column = (OutputColumn){.name = pstrdup(name)};
	if (attnum > 0)
		get_atttypetypmodcoll(relation, attnum, &column->type, &column->typmod, &column->collation);
	return attnum > 0;
}

char *
output_type(const OutputColumn *output)
{
	bool collates = OidIsValid(output->collation);

	if (get_typtype(output->type) == TYPTYPE_PSEUDO)
		ereport(
			ERROR, errcode(ERRCODE_INVALID_TABLE_DEFINITION),
			errmsg("column \"%s\" has pseudo-type %s", output->name, format_type_be(output->type)),
			errhint("Cast the value to a named type, or to jsonb."));
	return psprintf("%s%s%s", format_type_with_typemod(output->type, output->typmod),
					collates ? " COLLATE " : "",
					collates ? generate_collation_name(output->collation) : "");
}

char *
output_declaration(const OutputColumn *output)
{
	return psprintf("%s %s", quote_identifier(output->name), output_type(output));
}

static void
create_result(const char *name, const ViewQuery *query, bool is_partitioned)
{
	const char *time = format_type_be(query->time_type);
	StringInfoData sql;

	initStringInfo(&sql);
	appendStringInfo(&sql,
					 "CREATE TABLE %s (window_start %s NOT NULL, window_end %s NOT NULL, "
					 "window_time %s NOT NULL, %s",
					 name, time, time, time,
					 window_is_numbered(&query->window) ? "window_number bigint NOT NULL, " : "");
	for (int i = 0; i < query->noutputs; i++)
		appendStringInfo(&sql, "%s, ", output_declaration(&query->outputs[i]));
	appendStringInfoString(&sql, "is_partial boolean NOT NULL, emitted_at timestamptz)");
	if (is_partitioned)
		appendStringInfoString(&sql, " PARTITION BY RANGE (window_start)");
	run_statement(sql.data);
}

static void
create_quarantine(const char *name, const ViewQuery *query)
{
	const char *time = format_type_be(query->time_type);

	run_statement(
		psprintf("CREATE TABLE %s (quarantine_id bigint PRIMARY KEY, reason text NOT NULL, "
				 "event_time %s, watermark %s, source_row jsonb, detail text, "
				 "quarantined_at timestamptz NOT NULL, reconciled_at timestamptz)",
				 name, time, time));
}

/* A view that corrects looks up the entries of each changed row by its time. */
void
relations_index_quarantine(const View *view)
{
	if (!time_key_is_indexed(&(TimeKey){.column = "event_time"}, view->quarantine))
		run_statement(
			psprintf("CREATE INDEX ON %s (event_time)", qualified_name(view->quarantine)));
}

static char *
result_columns(const ViewQuery *query)
{
	StringInfoData list;

	initStringInfo(&list);
	appendStringInfo(&list, "window_start, window_end, window_time, %s",
					 window_is_numbered(&query->window) ? "window_number, " : "");
	for (int i = 0; i < query->noutputs; i++)
		appendStringInfo(&list, "%s, ", quote_identifier(query->outputs[i].name));
	appendStringInfoString(&list, "is_partial, emitted_at");
	return list.data;
}

/*
 * The live view's columns. CREATE OR REPLACE VIEW can only add columns at the end, so an existing
 * live view keeps its columns in their order, and new ones follow.
 */
static char *
live_columns(const View *view, const ViewQuery *query, bool with_is_final)
{
	StringInfo list = makeStringInfo();
	const char *name;

	if (!OidIsValid(view->live))
		return psprintf("%s%s", result_columns(query), with_is_final ? ", is_final" : "");
	for (AttrNumber i = 1; (name = get_attname(view->live, i, true)) != NULL; i++)
	{
		if (with_is_final || strcmp(name, "is_final") != 0)
			appendStringInfo(list, "%s%s", i > 1 ? ", " : "", quote_identifier(name));
	}
	for (int i = 0; i < query->noutputs; i++)
	{
		if (get_attnum(view->live, query->outputs[i].name) == InvalidAttrNumber)
			appendStringInfo(list, ", %s", quote_identifier(query->outputs[i].name));
	}
	return list->data;
}

/*
 * The voucher is a subquery. PostgreSQL would count a constant of the row type as a stored value,
 * and then refuse ALTER TABLE on the result.
 */
char *
result_voucher(Oid result)
{
	const char *name = qualified_name(result);

	return psprintf("(SELECT r.*::%s FROM %s r WHERE false)", name, name);
}

/*
 * The live view of time windows: the result table and the open windows. An early result in the
 * table is hidden while its window is open. The branches of the union have no conditions of their
 * own, so that the planner can use the result's indexes for any query. Like the next function, this
 * leaves the WHERE clause for the caller to finish.
 */
static char *
time_windows_query(const char *result, const View *view, const ViewQuery *query)
{
	const char *columns = live_columns(view, query, false);
	const char *voucher = result_voucher(view->result);
	const char *name = query->time_type == TIMESTAMPOID ? "closed_until_timestamp" : "closed_until";
	const char *closed = psprintf("(SELECT windowstream.live_%s(%s) AS %s)", name, voucher, name);

	return psprintf(
		"SELECT %s FROM ("
		"SELECT %s, window_end <= %s AS is_final, false AS \" is_open\" FROM %s UNION ALL "
		"SELECT %s, false, true FROM windowstream.open_windows(%s)) windows "
		"WHERE (\" is_open\" OR NOT is_partial OR is_final) AND",
		live_columns(view, query, true), columns, closed, result, columns, voucher);
}

/*
 * The live view of count and global windows, which close as they fire. An open window replaces its
 * early result. An early result with no open window was left by state_ttl, and so is final. An open
 * window that HAVING now rejects comes as a row that is not partial, only to hide its early result.
 */
static char *
numbered_windows_query(const char *result, const View *view, const ViewQuery *query)
{
	const char *columns = result_columns(query);
	const char *identity = identity_columns(query);

	return psprintf(
		"SELECT * FROM (SELECT %s, true AS is_final FROM %s WHERE NOT is_partial UNION ALL "
		"SELECT * FROM (SELECT DISTINCT ON (%s) * FROM ("
		"SELECT %s, true AS is_final FROM %s WHERE is_partial UNION ALL "
		"SELECT %s, false FROM windowstream.open_windows(%s)) partial "
		"ORDER BY %s, is_final) latest WHERE is_partial) windows WHERE",
		columns, result, identity, columns, result, columns, result_voucher(view->result),
		identity);
}

/* CREATE OR REPLACE VIEW resets the options that it does not repeat, such as security_invoker. */
char *
live_view_options(Oid live)
{
	StringInfo clause = makeStringInfo();
	HeapTuple tuple = SearchSysCache1(RELOID, ObjectIdGetDatum(live));
	Datum options;
	bool isnull;
	ListCell *cell;

	if (tuple == NULL)
		return NULL;
	options = SysCacheGetAttr(RELOID, tuple, Anum_pg_class_reloptions, &isnull);
	foreach(cell, isnull ? NIL : untransformRelOptions(options))
	{
		DefElem *option = lfirst_node(DefElem, cell);

		appendStringInfo(clause, "%s%s = %s", clause->len > 0 ? ", " : "",
						 quote_identifier(option->defname),
						 quote_literal_cstr(defGetString(option)));
	}
	ReleaseSysCache(tuple);
	return clause->len > 0 ? psprintf("(%s)", clause->data) : NULL;
}

void
live_view_define(const char *name, const View *view, const ViewQuery *query)
{
	const char *result = qualified_name(view->result);
	const char *options = live_view_options(view->live);
	int level = use_system_search_path();

	run_statement(
		psprintf("CREATE %s VIEW %s %s AS %s windowstream.check_row_security(%s::regclass)",
				 OidIsValid(view->live) ? "OR REPLACE" : "", name,
				 options ? psprintf("WITH %s", options) : "",
				 window_is_numbered(&query->window) ? numbered_windows_query(result, view, query)
													: time_windows_query(result, view, query),
				 quote_literal_cstr(result)));
	AtEOXact_GUC(false, level);
}

static void
describe(Oid relation, const char *comment, int first_column, int end_column)
{
	CreateComments(relation, RelationRelationId, 0, comment);
	for (int i = first_column; i < end_column; i++)
	{
		AttrNumber attnum = get_attnum(relation, column_comments[i][0]);

		if (attnum != InvalidAttrNumber)
			CreateComments(relation, RelationRelationId, attnum, column_comments[i][1]);
	}
}

void
relations_create(View *view, const ViewQuery *query, Oid schema)
{
	const char *schema_name = get_namespace_name(schema);
	const char *live = psprintf("%s" LIVE_SUFFIX, view->name);
	const char *quarantine = psprintf("%s" QUARANTINE_SUFFIX, view->name);
	int level = use_system_search_path();

	if (!OidIsValid(view->result))
	{
		create_result(quote_qualified_identifier(schema_name, view->name), query,
					  view_is_partitioned(view));
		view->result = get_relname_relid(view->name, schema);
		relations_add_identity(view->result, query, has_nullable_key(query));
		describe(view->result, "The fired windows of a windowstream view.", 0,
				 FIRST_QUARANTINE_COMMENT);
	}
	if (!OidIsValid(view->live))
	{
		live_view_define(quote_qualified_identifier(schema_name, live), view, query);
		view->live = get_relname_relid(live, schema);
		describe(view->live, "The fired and open windows of a windowstream view.", 0,
				 FIRST_QUARANTINE_COMMENT);
	}
	if (!OidIsValid(view->quarantine))
	{
		create_quarantine(quote_qualified_identifier(schema_name, quarantine), query);
		view->quarantine = get_relname_relid(quarantine, schema);
		describe(view->quarantine, "The rows that a windowstream view left out, and why.",
				 FIRST_QUARANTINE_COMMENT, lengthof(column_comments));
	}
	if (view_corrects(view))
		relations_index_quarantine(view);
	AtEOXact_GUC(false, level);
}

/* Is this column of the result a column of the stream that may now be null? */
static bool
lost_not_null(const View *view, const Query *definition, const char *name)
{
	ListCell *cell;

	foreach(cell, definition->targetList)
	{
		TargetEntry *entry = lfirst_node(TargetEntry, cell);

		if (!entry->resjunk && entry->resorigtbl == view->stream &&
			strcmp(entry->resname, name) == 0)
			return stream_column_can_be_null(view, entry->resorigcol);
	}
	return false;
}

/* This does not load the query, so that a view that has failed cannot hold up its stream's DDL. */
void
relations_allow_null_keys(const View *view)
{
	const char *result = qualified_name(view->result);
	const Query *definition = definition_fetch(view->definition);
	StringInfoData columns;
	StringInfoData changes;
	Relation index;
	Oid primary_key;

	if (get_primary_key_attnos(view->result, true, &primary_key) == NULL)
		return;
	initStringInfo(&columns);
	initStringInfo(&changes);
	index = index_open(get_constraint_index(primary_key), AccessShareLock);
	for (int i = 0; i < IndexRelationGetNumberOfKeyAttributes(index); i++)
	{
		const char *name = get_attname(view->result, index->rd_index->indkey.values[i], false);

		appendStringInfo(&columns, "%s%s", i > 0 ? ", " : "", quote_identifier(name));
		if (lost_not_null(view, definition, name))
			appendStringInfo(&changes, ", ALTER %s DROP NOT NULL", quote_identifier(name));
	}
	index_close(index, AccessShareLock);
	if (changes.len == 0)
		return;
	run_statement(psprintf("ALTER TABLE %s DROP CONSTRAINT %s%s", result,
						   quote_identifier(get_constraint_name(primary_key)), changes.data));
	add_unique_index(view->result, columns.data, true);
}
