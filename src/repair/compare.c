/*
 * compare.c
 *		The rows in which a view's result table differs from a recomputation.
 *
 * The recomputed windows are collected in a tuplestore, and one query sets them against the result
 * table. It pairs rows by GROUP BY, which compares keys as the view does and takes nulls as equal.
 * Each row that it reads has a "side":
 *
 *	stored, computed	the two that are compared
 *	failed				a computed window that raised
 *	bounds				a session that is open, or that HAVING rejected; it only joins groups
 *	entry				the time and key of a quarantined row that was now counted
 */
#include "postgres.h"

#include <math.h>

#include "catalog/pg_type.h"
#include "miscadmin.h"
#include "utils/builtins.h"
#include "utils/datum.h"
#include "utils/fmgroids.h"
#include "utils/typcache.h"

#include "query/statement.h"
#include "repair/compare.h"
#include "util/sql.h"

/* Sums of floats depend on their order. One that should be zero is only near it. */
#define FLOAT8_TOLERANCE 1e-9
#define FLOAT4_TOLERANCE 1e-4
#define NEAR_ZERO 1e-3

static bool
floats_agree(float8 a, float8 b, float8 tolerance)
{
	if (isnan(a) && isnan(b))
		return true;
	return isfinite(a - b) && fabs(a - b) <= tolerance * Max(Max(fabs(a), fabs(b)), NEAR_ZERO);
}

/* Equal values agree whatever their bytes: which one a key or min() keeps depends on order. */
static bool
values_agree(Form_pg_attribute column, Datum a, Datum b)
{
	TypeCacheEntry *type;

	if (datum_image_eq(a, b, column->attbyval, column->attlen))
		return true;
	if (column->atttypid == FLOAT8OID)
		return floats_agree(DatumGetFloat8(a), DatumGetFloat8(b), FLOAT8_TOLERANCE);
	if (column->atttypid == FLOAT4OID)
		return floats_agree(DatumGetFloat4(a), DatumGetFloat4(b), FLOAT4_TOLERANCE);
	type = lookup_type_cache(column->atttypid, TYPECACHE_EQ_OPR_FINFO);
	return OidIsValid(type->eq_opr_finfo.fn_oid) &&
		   DatumGetBool(FunctionCall2Coll(&type->eq_opr_finfo, column->attcollation, a, b));
}

typedef struct Record
{
	TupleDesc columns;
	Datum *values;
	bool *nulls;
} Record;

static Record
take_apart(Datum value)
{
	HeapTupleHeader header = DatumGetHeapTupleHeader(value);
	HeapTupleData tuple = {.t_len = HeapTupleHeaderGetDatumLength(header), .t_data = header};
	TupleDesc columns =
		lookup_rowtype_tupdesc(HeapTupleHeaderGetTypeId(header), HeapTupleHeaderGetTypMod(header));
	Record record = {columns, palloc(sizeof(Datum) * columns->natts), palloc(columns->natts)};

	heap_deform_tuple(&tuple, columns, record.values, record.nulls);
	return record;
}

bool
records_agree(Datum left, Datum right)
{
	Record a = take_apart(left);
	Record b = take_apart(right);
	bool same = a.columns->natts == b.columns->natts;

	for (int i = 0; same && i < a.columns->natts; i++)
	{
		Form_pg_attribute column = TupleDescAttr(a.columns, i);

		same = column->atttypid == TupleDescAttr(b.columns, i)->atttypid &&
			   a.nulls[i] == b.nulls[i] &&
			   (a.nulls[i] || values_agree(column, a.values[i], b.values[i]));
	}
	ReleaseTupleDesc(a.columns);
	ReleaseTupleDesc(b.columns);
	return same;
}

/* The query's outputs follow these columns. "note" has an error, or an entry's ID. */
static const char *const side_columns[] = {"side", "lo", "hi", "is_partial", "note"};

#define NUM_SIDE_COLUMNS ((int) lengthof(side_columns))

static bool
groups_sessions(const Comparison *comparison)
{
	return comparison->query->window.kind == WINDOW_SESSION && comparison->kind != COMPARE_REBUILT;
}

static void
collect(Comparison *comparison, const char *side, const ResultRow *row, const char *note)
{
	TupleDesc columns = comparison->computed->md.tupdesc;
	Datum first[] = {CStringGetTextDatum(side), TimestampGetDatum(row->start),
					 TimestampGetDatum(row->end), BoolGetDatum(row->is_partial),
					 CStringGetTextDatum(note)};
	Datum *values = memcpy(palloc(sizeof(Datum) * columns->natts), first, sizeof(first));
	bool *nulls = palloc0(columns->natts);

	memcpy(values + NUM_SIDE_COLUMNS, row->values, sizeof(Datum) * comparison->query->noutputs);
	memcpy(nulls + NUM_SIDE_COLUMNS, row->nulls, comparison->query->noutputs);
	tuplestore_putvalues(comparison->computed->reldata, columns, values, nulls);
	pfree(DatumGetPointer(first[0]));
	pfree(DatumGetPointer(first[NUM_SIDE_COLUMNS - 1]));
	pfree(values);
	pfree(nulls);
}

static void
collect_window(void *comparison, RowAction action, const ResultRow *row)
{
	if (action != ROW_REMOVE || groups_sessions(comparison))
		collect(comparison, action == ROW_REMOVE ? "bounds" : "computed", row, "");
}

static void
collect_failure(void *comparison, const ResultRow *row, const char *error)
{
	collect(comparison, "failed", row, error);
}

/* A session's row counts only if its group turns out to be in the scope. */
static void
collect_entry(void *arg, int64 entry, const ResultRow *row, bool has_keys)
{
	Comparison *comparison = arg;
	char *id = psprintf("," INT64_FORMAT, entry);

	if (has_keys && groups_sessions(comparison))
		collect(comparison, "entry", row, id);
	else
		appendStringInfoString(&comparison->recounted, id);
}

static void
collect_anew(void *arg)
{
	Comparison *comparison = arg;

	tuplestore_clear(comparison->computed->reldata);
	resetStringInfo(&comparison->recounted);
}

Output
comparison_begin(Comparison *comparison, const View *view, ViewQuery *query, ComparisonKind kind)
{
	EphemeralNamedRelation table = palloc0(sizeof(EphemeralNamedRelationData));
	TupleDesc columns = CreateTemplateTupleDesc(NUM_SIDE_COLUMNS + query->noutputs);
	Oid types[] = {TEXTOID, query->time_type, query->time_type, BOOLOID, TEXTOID};
	AttrNumber attnum = 0;

	for (int i = 0; i < NUM_SIDE_COLUMNS; i++)
		TupleDescInitEntry(columns, ++attnum, side_columns[i], types[i], -1, 0);
	for (int i = 0; i < query->noutputs; i++)
	{
		const OutputColumn *output = &query->outputs[i];

		TupleDescInitEntry(columns, ++attnum, psprintf("output%d", i), output->type, output->typmod,
						   0);
		TupleDescInitEntryCollation(columns, attnum, output->collation);
	}
	table->md = (EphemeralNamedRelationMetadataData){
		.name = "computed", .tupdesc = columns, .enrtype = ENR_NAMED_TUPLESTORE};
	table->reldata = tuplestore_begin_heap(false, false, work_mem);
	*comparison = (Comparison){view, query, kind, WHOLE_SCOPE, table};
	initStringInfo(&comparison->recounted);
	return (Output){.put = collect_window,
					.fail = collect_failure,
					.recount = collect_entry,
					.restart = collect_anew,
					.arg = comparison,
					.wants_rejected = groups_sessions(comparison)};
}

/* The output that counts all of a window's rows, if the view shows that for every key. */
static const char *
count_column(const View *view, const ViewQuery *query)
{
	if (query->having != NULL || query->limit != OPTION_OFF ||
		view->options.keep_within != OPTION_OFF)
		return "NULL::bigint";
	for (int i = 0; i < query->noutputs; i++)
	{
		const Var *value = (Var *) query->outputs[i].expression;
		int position = IsA(value, Var) ? value->varattno - 1 - query->nkeys : -1;
		const Aggref *aggregate = position >= 0 && position < list_length(query->aggregates)
									  ? list_nth(query->aggregates, position)
									  : NULL;

		if (aggregate != NULL && aggregate->aggfnoid == F_COUNT_ && aggregate->aggfilter == NULL)
			return psprintf("output%d", i);
	}
	return "NULL::bigint";
}

static char *
bound(const Comparison *comparison, EventTime time)
{
	return time_literal(comparison->query->time_type, time);
}

/* Adds rows of the result table's type, in the form of the computed ones. */
static void
append_side(StringInfo sql, const Comparison *comparison, const char *side, const char *from)
{
	const ViewQuery *query = comparison->query;
	const Scope *scope = &comparison->scope;
	EventTime after = groups_sessions(comparison) ? scope->since : scope->after;
	EventTime first = window_first_time_after(&comparison->query->window, after);

	appendStringInfo(sql, " UNION ALL SELECT '%s', window_start, window_end, is_partial, ''", side);
	for (int i = 0; i < query->noutputs; i++)
		appendStringInfo(sql, ", %s", quote_identifier(query->outputs[i].name));
	if (window_is_sliced(&query->window))
		first = Max(first, scope->since);
	appendStringInfo(
		sql, " FROM %s WHERE window_end > %s AND window_start >= %s AND window_start < %s", from,
		bound(comparison, after), bound(comparison, first), bound(comparison, scope->until));
}

/* Adds the bounds of each row's group. The keys come with a comma in front. */
static char *
grouped_sides(const Comparison *comparison, const char *keys)
{
	const char *result = qualified_name(comparison->view->result);
	StringInfo sides = makeStringInfo();

	appendStringInfoString(sides, "SELECT * FROM computed");
	append_side(sides, comparison, "stored", result);
	if (!groups_sessions(comparison))
		return psprintf("SELECT *, lo AS group_lo, hi AS group_hi FROM (%s) sides", sides->data);
	if (comparison->kind == COMPARE_CLOSED)
		append_side(sides, comparison, "bounds",
					psprintf("windowstream.open_windows(NULL::%s)", result));

	/* A group begins with a session that starts after all earlier ones of its key have ended. */
	return psprintf("SELECT *, min(lo) OVER island AS group_lo, max(hi) OVER island AS group_hi "
					"FROM (SELECT *, count(*) FILTER (WHERE lo >= reach)"
					"                OVER (PARTITION BY 0 + 0%s ORDER BY lo, hi) AS number"
					"      FROM (SELECT *, max(hi) OVER (PARTITION BY 0 + 0%s ORDER BY lo, hi"
					"                   ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS reach"
					"            FROM (%s) sides) reached) numbered "
					"WINDOW island AS (PARTITION BY number%s)",
					keys, keys, sides->data, keys);
}

static char *
differences_query(const Comparison *comparison)
{
	const ViewQuery *query = comparison->query;
	const Scope *scope = &comparison->scope;
	const char *count = count_column(comparison->view, query);
	StringInfo keys = makeStringInfo();
	StringInfo content = makeStringInfo();

	for (int i = 0; i < query->nkeys; i++)
		appendStringInfo(keys, ", output%d", query->keys[i].output);
	for (int i = 0; i < query->noutputs; i++)
		appendStringInfo(content, "output%d, ", i);
	return psprintf(
		"SELECT lo, hi, stored, computed, error, entry, group_lo, group_hi, count(stored) OVER same > 0,"
		"       CASE WHEN bool_and(gain IS NOT NULL) OVER same THEN sum(gain) OVER same END::bigint "
		"FROM (SELECT lo, hi, group_lo, group_hi, entry%s,"
		"             (array_agg(content) FILTER (WHERE side = 'stored'))[1] AS stored,"
		"             (array_agg(content) FILTER (WHERE side <> 'stored'))[1] AS computed,"
		"             max(note) FILTER (WHERE side = 'failed') AS error,"
		"             CASE WHEN count(rows) = count(*)"
		"                  THEN sum(CASE side WHEN 'stored' THEN -rows ELSE rows END) END AS gain"
		"      FROM (SELECT *, ROW(%sis_partial) AS content, %s AS rows,"
		"                   CASE side WHEN 'entry' THEN note END AS entry FROM (%s) sides) grouped"
		"      WHERE side <> 'bounds' AND group_lo BETWEEN %s AND %s"
		"        AND group_hi > %s AND group_hi <= %s"
		"      GROUP BY lo, hi, group_lo, group_hi, entry%s) pairs "
		"WHERE error IS NOT NULL OR windowstream.same_values(stored, computed) IS NOT TRUE "
		"WINDOW same AS (PARTITION BY group_lo, group_hi, entry%s) ORDER BY lo, hi%s",
		keys->data, content->data, count, grouped_sides(comparison, keys->data),
		bound(comparison, scope->since), bound(comparison, scope->last_start),
		bound(comparison, comparison->kind == COMPARE_REBUILT ? TIME_MIN : scope->after),
		bound(comparison, scope->until), keys->data,
		window_is_aligned(&query->window) ? "" : keys->data, keys->data);
}

typedef enum DifferenceColumn
{
	COLUMN_START,
	COLUMN_END,
	COLUMN_STORED,
	COLUMN_COMPUTED,
	COLUMN_ERROR,
	COLUMN_ENTRY,
	COLUMN_GROUP_START,
	COLUMN_GROUP_END,
	COLUMN_OVERWRITES,
	COLUMN_GAIN
} DifferenceColumn;

typedef struct Visit
{
	Comparison *comparison;
	void (*visit)(void *arg, const Difference *difference);
	void *arg;
} Visit;

static ResultRow *
side_of(const Datum *values, const bool *nulls, DifferenceColumn side)
{
	ResultRow *row;
	Record content;

	if (nulls[side])
		return NULL;
	content = take_apart(values[side]);
	row = palloc(sizeof(ResultRow));
	*row = (ResultRow){.start = DatumGetTimestamp(values[COLUMN_START]),
					   .end = DatumGetTimestamp(values[COLUMN_END]),
					   .is_partial = DatumGetBool(content.values[content.columns->natts - 1]),
					   .values = content.values,
					   .nulls = content.nulls};
	ReleaseTupleDesc(content.columns);
	return row;
}

static void
visit_fetched(void *arg, Datum *values, bool *nulls)
{
	const Visit *visit = arg;

	if (!nulls[COLUMN_ENTRY])
		appendStringInfoString(&visit->comparison->recounted,
							   TextDatumGetCString(values[COLUMN_ENTRY]));
	else
		visit->visit(visit->arg,
					 &(Difference){.stored = side_of(values, nulls, COLUMN_STORED),
								   .computed = side_of(values, nulls, COLUMN_COMPUTED),
								   .error = nulls[COLUMN_ERROR]
												? NULL
												: TextDatumGetCString(values[COLUMN_ERROR]),
								   .group_start = DatumGetTimestamp(values[COLUMN_GROUP_START]),
								   .group_end = DatumGetTimestamp(values[COLUMN_GROUP_END]),
								   .overwrites = DatumGetBool(values[COLUMN_OVERWRITES]),
								   .gain = {values[COLUMN_GAIN], nulls[COLUMN_GAIN]}});
}

void
comparison_run(Comparison *comparison, void (*visit)(void *arg, const Difference *difference),
			   void *arg)
{
	EphemeralNamedRelation computed = comparison->computed;

	computed->md.enrtuples = (float8) tuplestore_tuple_count(computed->reldata);
	statement_fetch(differences_query(comparison), computed, visit_fetched,
					&(Visit){comparison, visit, arg});
	tuplestore_end(computed->reldata);
}
