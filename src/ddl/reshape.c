/*
 * reshape.c
 *		Fits the existing relations of a view to another query.
 *
 * The tables are altered in place, so their grants, triggers, indexes and publications stay.
 * Columns that the user added to the result are left alone.
 */
#include "postgres.h"

#include "access/xact.h"
#include "catalog/pg_class.h"
#include "catalog/pg_type.h"
#include "parser/parse_coerce.h"
#include "utils/builtins.h"
#include "utils/guc.h"
#include "utils/lsyscache.h"
#include "utils/snapmgr.h"
#include "utils/typcache.h"

#include "catalog/options.h"
#include "ddl/likeness.h"
#include "ddl/live_swap.h"
#include "ddl/relations.h"
#include "ddl/repartition.h"
#include "ddl/reshape.h"
#include "query/statement.h"
#include "sink/leaves.h"
#include "util/sql.h"
#include "util/string_list.h"

/* How the result's columns must change. The lists hold OutputColumns. */
typedef struct Changes
{
	List *added;
	List *retyped;
	List *dropped;
} Changes;

typedef struct IdentitySearch
{
	Identity identity;
	MemoryContext context;
} IdentitySearch;

static void
take_identity(void *arg, Datum *values, bool *nulls)
{
	IdentitySearch *search = arg;
	MemoryContext previous = MemoryContextSwitchTo(search->context);

	search->identity = (Identity){TextDatumGetCString(values[0]),
								  names_from_array(values[1], "columns"), DatumGetBool(values[2])};
	MemoryContextSwitchTo(previous);
}

/* A user may have added unique constraints of their own, which are younger. */
Identity
stored_identity(Oid result)
{
	IdentitySearch search = {.context = CurrentMemoryContext};

	statement_fetch(
		psprintf(
			"SELECT conname::text, columns, contype = 'p' "
			"FROM pg_constraint c JOIN pg_index ON indexrelid = conindid, "
			"LATERAL (SELECT array_agg(attname::text ORDER BY array_position(conkey, attnum)) "
			"FROM pg_attribute WHERE attrelid = conrelid AND attnum = ANY (conkey)) a(columns) "
			"WHERE conrelid = %u AND (contype = 'p' OR contype = 'u' AND indnullsnotdistinct) "
			"AND (columns[1:2] = '{window_start,window_end}' OR 'window_number' = ANY (columns)) "
			"ORDER BY c.oid LIMIT 1",
			result),
		NULL, take_identity, &search);
	return search.identity;
}

EventTime
result_fired_until(Oid result, EventTime limit)
{
	Oid type = result_has_time_zone(result) ? TIMESTAMPTZOID : TIMESTAMPOID;

	return statement_value(psprintf("SELECT coalesce(max(window_end), '-infinity')::%s FROM %s "
									"WHERE NOT is_partial AND window_end <= %s",
									format_type_be(type), qualified_name(result),
									time_literal(type, limit)));
}

static List *
add_column(List *columns, char *name, Oid type)
{
	OutputColumn *column = palloc(sizeof(OutputColumn));

	*column = (OutputColumn){.name = name, .type = type, .typmod = -1};
	return lappend(columns, column);
}

/* In the order of a new view. */
static List *
wanted_columns(const ViewQuery *query)
{
	List *columns = add_column(NIL, "window_start", query->time_type);

	columns = add_column(columns, "window_end", query->time_type);
	columns = add_column(columns, "window_time", query->time_type);
	if (window_is_numbered(&query->window))
		columns = add_column(columns, "window_number", INT8OID);
	for (int i = 0; i < query->noutputs; i++)
		columns = lappend(columns, &query->outputs[i]);
	columns = add_column(columns, "is_partial", BOOLOID);
	return add_column(columns, "emitted_at", TIMESTAMPTZOID);
}

/* The result's columns that an earlier query made. Without a live view, only the keys are known. */
static List *
former_columns(const View *view)
{
	List *names = OidIsValid(view->live) ? NIL : stored_identity(view->result).columns;
	char *name;

	for (AttrNumber i = 1; (name = get_attname(view->live, i, true)) != NULL; i++)
		names = lappend(names, name);
	return names;
}

static Changes
list_changes(const View *view, const ViewQuery *query, ResultFate fate)
{
	Changes changes = {0};
	List *wanted = NIL;
	ListCell *cell;

	foreach(cell, wanted_columns(query))
	{
		OutputColumn *column = lfirst(cell);
		OutputColumn stored;

		wanted = lappend(wanted, column->name);
		if (!stored_column(view->result, column->name, &stored))
			changes.added = lappend(changes.added, column);
		else if (!have_same_type(&stored, column))
			changes.retyped = lappend(changes.retyped, column);
	}
	foreach(cell, fate == RESULTS_REMADE ? former_columns(view) : NIL)
	{
		if (!string_list_has(wanted, lfirst(cell)) &&
			get_attnum(view->result, lfirst(cell)) != InvalidAttrNumber)
			changes.dropped = add_column(changes.dropped, lfirst(cell), InvalidOid);
	}
	return changes;
}

static void
raise_unless_zero(void *sql)
{
	if (statement_value(sql) != 0)
		ereport(ERROR, errcode(ERRCODE_DATA_EXCEPTION), errmsg("a value would change"));
}

/* A narrower type will do if every value fits, as when a migration is undone. */
static bool
keeps_values(Oid result, const OutputColumn *stored, const OutputColumn *column)
{
	const char *name = quote_identifier(column->name);
	bool has_equality = OidIsValid(lookup_type_cache(stored->type, TYPECACHE_EQ_OPR)->eq_opr);
	const char *back =
		psprintf("%s::%s::%s", name, format_type_with_typemod(column->type, column->typmod),
				 format_type_be(stored->type));

	if (!can_coerce_type(1, &stored->type, &column->type, COERCION_ASSIGNMENT))
		return false;
	if (!can_coerce_type(1, &column->type, &stored->type, COERCION_EXPLICIT))
		return can_coerce_type(1, &stored->type, &column->type, COERCION_IMPLICIT);

	/* Records compare by their fields' own equality, in whatever schema that is. */
	return run_guarded(raise_unless_zero,
					   psprintf(has_equality
									? "SELECT count(*) FROM %s WHERE record_ne(ROW(%s), ROW(%s))"
									: "SELECT count(*) FROM %s WHERE %s::text <> %s::text",
								qualified_name(result), name, back)) == NULL;
}

const char *
column_losing_values(Oid result, const ViewQuery *query)
{
	for (int i = 0; i < query->noutputs; i++)
	{
		const OutputColumn *column = &query->outputs[i];
		OutputColumn stored;

		if (stored_column(result, column->name, &stored) &&
			(stored.type != column->type || stored.typmod != column->typmod) &&
			!keeps_values(result, &stored, column))
			return column->name;
	}
	return NULL;
}

static void
check_unread(const View *view, Oid relation, const char *column)
{
	AttrNumber attnum = get_attnum(relation, column);
	ListCell *cell;

	foreach(cell, attnum > 0 ? dependent_views(relation, attnum) : NIL)
	{
		const View *child = view_owning(lfirst_oid(cell));

		if (lfirst_oid(cell) == view->live)
			continue;
		ereport(ERROR, errcode(ERRCODE_DEPENDENT_OBJECTS_STILL_EXIST),
				errmsg("cannot change column \"%s\" of \"%s\" because view \"%s\" reads it", column,
					   get_rel_name(relation),
					   child ? child->name : get_rel_name(lfirst_oid(cell))),
				child ? errhint("Drop \"%s\" with keep_results => true first, and create it again "
								"with or_replace => true afterwards.",
								child->name)
					  : errhint("Drop that view first, and create it again afterwards."));
	}
}

void
reshape_check(const View *view, const ViewQuery *query, ResultFate fate)
{
	Changes changes = list_changes(view, query, fate);
	ListCell *cell;

	foreach(cell, list_concat(changes.retyped, changes.dropped))
	{
		check_unread(view, view->result, ((OutputColumn *) lfirst(cell))->name);
		check_unread(view, view->live, ((OutputColumn *) lfirst(cell))->name);
	}
}

static void
alter_table(Oid table, const char *action)
{
	run_statement(psprintf("ALTER TABLE %s %s", qualified_name(table), action));
}

/* One statement, so that the table is rewritten only once. */
static void
alter_columns(const View *view, const ViewQuery *query, const Changes *changes, ResultFate fate)
{
	StringInfo actions = makeStringInfo();
	const char *time = format_type_be(query->time_type);
	ListCell *cell;

	foreach(cell, changes->dropped)
		appendStringInfo(actions, ", DROP %s",
						 quote_identifier(((OutputColumn *) lfirst(cell))->name));
	foreach(cell, changes->retyped)
		appendStringInfo(actions, ", ALTER %s TYPE %s%s",
						 quote_identifier(((OutputColumn *) lfirst(cell))->name),
						 output_type(lfirst(cell)), fate != RESULTS_KEPT ? " USING NULL" : "");
	foreach(cell, changes->added)
		appendStringInfo(actions, ", ADD %s", output_declaration(lfirst(cell)));
	if (actions->len > 0)
		alter_table(view->result, actions->data + 1);
	if (OidIsValid(view->quarantine) &&
		get_atttype(view->quarantine, get_attnum(view->quarantine, "event_time")) !=
			query->time_type)
		alter_table(view->quarantine,
					psprintf("ALTER event_time TYPE %1$s, ALTER watermark TYPE %1$s", time));
}

static bool
are_same_names(const List *first, const List *second)
{
	for (int i = 0; i < list_length(first) && i < list_length(second); i++)
	{
		if (strcmp(list_nth(first, i), list_nth(second, i)) != 0)
			return false;
	}
	return list_length(first) == list_length(second);
}

static void
drop_identity(Oid result, const Identity *identity)
{
	ListCell *cell;

	if (identity->constraint == NULL)
		return;
	alter_table(result, psprintf("DROP CONSTRAINT %s, REPLICA IDENTITY DEFAULT",
								 quote_identifier(identity->constraint)));
	foreach(cell, identity->is_primary ? identity->columns : NIL)
	{
		if (strcmp(lfirst(cell), "window_start") != 0 && strcmp(lfirst(cell), "window_end") != 0)
			alter_table(result, psprintf("ALTER %s DROP NOT NULL", quote_identifier(lfirst(cell))));
	}
}

/* The live view of numbered windows has its columns in the query's order, so none can be added. */
static bool
live_view_fits(const View *view, const ViewQuery *query, const Changes *changes)
{
	ListCell *cell;

	foreach(cell, window_is_numbered(&query->window) ? wanted_columns(query) : NIL)
	{
		if (get_attnum(view->live, ((OutputColumn *) lfirst(cell))->name) !=
			foreach_current_index(cell) + 1)
			return false;
	}
	return changes->retyped == NIL && changes->dropped == NIL;
}

/* PostgreSQL's own hint would be to use CASCADE, which the caller cannot. */
static void
explain_dependent(void *unused)
{
	if (geterrcode() == ERRCODE_DEPENDENT_OBJECTS_STILL_EXIST ||
		geterrcode() == ERRCODE_FEATURE_NOT_SUPPORTED)
		errhint("Drop that object first, and create it again afterwards.");
}

void
reshape(View *view, const ViewQuery *query, ResultFate fate, bool keeps_partitions)
{
	ErrorContextCallback callback = {error_context_stack, explain_dependent, NULL};
	int level = use_system_search_path();
	Changes changes = list_changes(view, query, fate);
	Identity identity = stored_identity(view->result);
	bool nullable = has_nullable_key(query) || (fate == RESULTS_KEPT && !identity.is_primary);
	bool keeps_identity =
		are_same_names(identity.columns, identity_names(query)) && identity.is_primary != nullable;
	bool swaps_live = OidIsValid(view->live) && !live_view_fits(view, query, &changes);

	error_context_stack = &callback;
	if (!keeps_partitions && result_is_partitioned(view->result))
		result_end_partitioning(view->result);
	if (swaps_live)
		live_view_release_result(view->live);
	if (!keeps_identity)
		drop_identity(view->result, &identity);
	alter_columns(view, query, &changes, fate);
	if (!keeps_identity)
		relations_add_identity(view->result, query, nullable);
	if (view_is_partitioned(view) && !result_is_partitioned(view->result))
		result_begin_partitioning(view->result);
	if (swaps_live)
		live_view_swap(view, query);
	else if (OidIsValid(view->live) && (fate != RESULTS_EMPTIED || !keeps_identity))
		live_view_define(qualified_name(view->live), view, query);
	error_context_stack = callback.previous;
	relations_create(view, query, get_rel_namespace(view->result));
	AtEOXact_GUC(false, level);
}
