/*
 * table_source.c
 *		The source that reads rows of the stream's table, under the active snapshot.
 *
 * PostgreSQL plans the scan, so it prunes partitions, uses indexes and reaches foreign tables.
 */
#include "postgres.h"

#include "executor/executor.h"
#include "nodes/nodeFuncs.h"
#include "tcop/tcopprot.h"
#include "utils/builtins.h"
#include "utils/guc.h"
#include "utils/lsyscache.h"
#include "utils/snapmgr.h"

#include "query/statement.h"
#include "shmem/registry.h"
#include "source/row_copier.h"
#include "source/table_scan.h"
#include "source/table_source.h"
#include "source/time_key.h"
#include "util/sql.h"

typedef struct TableSource
{
	Source source;
	TimestampTz began;
	QueryDesc *plan; /* NULL if the whole table is scanned */
	TableScan *scan; /* NULL if the executor must fetch the rows */
	RowCopier *copier;
} TableSource;

/* The usual types of keys. Some others lose digits or a zone in their text. */
static bool
has_exact_text(Oid type)
{
	return type == INT2OID || type == INT4OID || type == INT8OID || type == UUIDOID ||
		   type == TEXTOID || type == VARCHAROID;
}

const char *
searchable_key_column(const ViewQuery *query, int field)
{
	const Var *var = (Var *) query->keys[field].expression;

	if (!IsA(var, Var) || var->varattno > query->nstream_inputs || !has_exact_text(var->vartype))
		return NULL;
	return query->inputs[var->varattno - 1].name;
}

/* A condition that lets an index find the given values of one field of the key, or NULL. */
static char *
key_condition(const ViewQuery *query, List *keys, int field)
{
	const char *column = searchable_key_column(query, field);
	StringInfo list = makeStringInfo();
	bool has_null = false;
	Oid output;
	bool is_varlena;
	ListCell *cell;

	if (column == NULL)
		return NULL;
	getTypeOutputInfo(exprType((Node *) query->keys[field].expression), &output, &is_varlena);
	foreach(cell, keys)
	{
		const KeyValues *key = lfirst(cell);

		has_null |= key->nulls[field];
		appendStringInfo(list, "%s%s", list->len > 0 ? ", " : "",
						 key->nulls[field] ? "NULL"
										   : quote_literal_cstr(OidOutputFunctionCall(
												 output, key->values[field])));
	}
	column = quote_identifier(column);
	return psprintf(has_null ? "%s IN (%s) OR %s IS NULL" : "%s IN (%s)", column, list->data,
					column);
}

/* A parent's result has an index on window_end, which is a microsecond after the event time. */
static char *
span_condition(const View *view, const TimeKey *time, TimeSpan span)
{
	if (view->follows_parent && time->column != NULL && strcmp(time->column, "window_time") == 0 &&
		time->recrossed == NULL && !time_key_is_indexed(time, view->stream))
		return psprintf("window_end > %s AND window_end <= %s", time_literal(time->type, span.from),
						time_literal(time->type, span.until));
	return time_key_condition(time, span);
}

static char *
time_condition(const View *view, const TimeKey *time, const Selection *selection)
{
	StringInfo condition = makeStringInfo();
	ListCell *cell;

	foreach(cell, selection->parts)
		appendStringInfo(condition, "%s(%s)", condition->len > 0 ? " OR " : "",
						 span_condition(view, time, *(TimeSpan *) lfirst(cell)));
	return selection->parts ? condition->data : span_condition(view, time, selection->span);
}

static List *
all_conditions(const View *view, ViewQuery *query, const Selection *selection)
{
	List *conditions = list_copy(selection->conditions);
	TimeKey *time = NULL;

	if (selection->span.from != TIME_MIN || selection->span.until != TIME_MAX)
		time = time_key_find(view->stream, query);
	if (time != NULL)
		conditions = lappend(conditions, time_condition(view, time, selection));
	for (int i = 0; selection->keys != NIL && i < query->nkeys; i++)
	{
		char *condition = key_condition(query, selection->keys, i);

		if (condition != NULL)
			conditions = lappend(conditions, condition);
	}
	return conditions;
}

static char *
scan_sql(const View *view, const ViewQuery *query, List *conditions)
{
	StringInfo sql = makeStringInfo();
	ListCell *cell;

	appendStringInfoString(sql, "SELECT ");
	for (int i = 0; i < query->nstream_inputs; i++)
		appendStringInfo(sql, "%s%s", i > 0 ? ", " : "", quote_identifier(query->inputs[i].name));
	appendStringInfo(sql, " FROM %s WHERE true", qualified_name(view->stream));
	foreach(cell, conditions)
		appendStringInfo(sql, " AND (%s)", (char *) lfirst(cell));
	return sql->data;
}

/* A bitmap scan keeps the order of storage, which is the nearest to the order of arrival. */
static QueryDesc *
start_plan(const char *sql)
{
	int level = use_system_search_path();
	Query *query;
	QueryDesc *plan;

	set_local_option("enable_indexscan", "off");
	set_local_option("enable_bitmapscan", "on");
	set_local_option("jit", "off");
	query = linitial(
		pg_analyze_and_rewrite_fixedparams(linitial(pg_parse_query(sql)), sql, NULL, 0, NULL));
	plan = CreateQueryDesc(pg_plan_query(query, sql, 0, NULL), sql, GetActiveSnapshot(),
						   InvalidSnapshot, None_Receiver, NULL, NULL, 0);
	ExecutorStart(plan, 0);
	AtEOXact_GUC(false, level);
	return plan;
}

static bool
read_plan(TableSource *self, RowBatch *batch)
{
	while (batch_has_room(batch))
	{
		MemoryContext caller = MemoryContextSwitchTo(self->plan->estate->es_query_cxt);
		TupleTableSlot *slot = ExecProcNode(self->plan->planstate);

		MemoryContextSwitchTo(caller);
		if (TupIsNull(slot))
			return false;
		row_copier_add(self->copier, slot, batch);
	}
	return true;
}

static void
end_scan(TableSource *self)
{
	if (self->scan != NULL)
		table_scan_end(self->scan);
	if (self->plan != NULL)
	{
		ExecutorFinish(self->plan);
		ExecutorEnd(self->plan);
		FreeQueryDesc(self->plan);
	}
}

static bool
table_read(Source *source, RowBatch *batch)
{
	TableSource *self = (TableSource *) source;
	int level = NewGUCNestLevel();
	bool more;

	/* A scan that joined another in the middle of the table would change the order. */
	set_local_option("synchronize_seqscans", "off");
	more = self->scan ? table_scan_read(self->scan, batch) : read_plan(self, batch);
	AtEOXact_GUC(false, level);
	batch_add_fragment(batch, (Fragment){.ends_transaction = !more,
										 .is_backfill = true,
										 .committed_at = self->began,
										 .watermark = TIME_MIN});
	source->must_continue = more;
	if (!more)
		end_scan(self);
	return more;
}

Source *
table_source_open(const View *view, ViewQuery *query, const Selection *selection)
{
	static const SourceMethods methods = {.read = table_read};
	TableSource *self = palloc0(sizeof(TableSource));
	List *conditions = all_conditions(view, query, selection);

	self->source.methods = &methods;
	self->began = clock_now();

	/* The other views may have foreign partitions, which only the executor reads. */
	if (conditions == NIL &&
		(selection->is_local || (view->source == SOURCE_TABLE && view->options.backfill)))
		self->scan = table_scan_begin(view->stream, query, GetActiveSnapshot());
	if (self->scan == NULL)
	{
		self->plan = start_plan(scan_sql(view, query, conditions));
		self->scan = table_scan_for_plan(self->plan->planstate, query);
		self->copier = row_copier_for_columns(self->plan->tupDesc, 0);
	}
	return &self->source;
}
