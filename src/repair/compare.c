/*
 * compare.c
 *		The rows in which a view's result table differs from a batch run.
 *
 * Rows are paired by GROUP BY, which compares keys as the view does and takes nulls as equal.
 */
#include "postgres.h"

#include <math.h>

#include "catalog/pg_type.h"
#include "utils/array.h"
#include "utils/builtins.h"
#include "utils/datum.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"
#include "utils/typcache.h"

#include "query/statement.h"
#include "repair/compare.h"
#include "util/sql.h"

/* Sums of floats depend on their order. One that should be zero is only near it. */
#define FLOAT8_TOLERANCE 1e-9
#define FLOAT4_TOLERANCE 1e-4
#define NEAR_ZERO 1e-3

#define ROWS_PER_FETCH 256

PG_FUNCTION_INFO_V1(windowstream_same_values);

static bool
floats_agree(float8 a, float8 b, float8 tolerance)
{
	return isfinite(a - b) && fabs(a - b) <= tolerance * Max(Max(fabs(a), fabs(b)), NEAR_ZERO);
}

/* Which of two equal values a key or min() keeps depends on their order too. */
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

Datum
windowstream_same_values(PG_FUNCTION_ARGS)
{
	Record a = take_apart(PG_GETARG_DATUM(0));
	Record b = take_apart(PG_GETARG_DATUM(1));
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
	PG_RETURN_BOOL(same);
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
			return quote_identifier(query->outputs[i].name);
	}
	return "NULL::bigint";
}

/* Only the sides "stored" and "batch" are compared. Others just hold groups together. */
static void
append_side(StringInfo sql, const Comparison *comparison, const char *side, const char *from)
{
	const ViewQuery *query = comparison->query;
	const Scope *scope = &comparison->scope;

	appendStringInfo(sql, "%sSELECT '%s' AS side, window_start AS lo, window_end AS hi, ROW(",
					 sql->len > 0 ? " UNION ALL " : "", side);
	for (int i = 0; i < query->noutputs; i++)
		appendStringInfo(sql, "%s, ", quote_identifier(query->outputs[i].name));
	appendStringInfo(sql, "is_partial) AS content, %s AS rows",
					 count_column(comparison->view, query));
	for (int i = 0; i < query->nkeys; i++)
		appendStringInfo(sql, ", %s AS key%d",
						 quote_identifier(query->outputs[query->keys[i].output].name), i);
	appendStringInfo(sql, " FROM %s WHERE window_end > %s AND window_start < %s", from,
					 time_literal(query, comparison->whole_groups ? scope->since : scope->after),
					 time_literal(query, scope->until));
	if (window_is_aligned(&query->window))
		appendStringInfo(sql, " AND window_start >= %s", time_literal(query, scope->since));
	if (strcmp(side, "batch") == 0)
		appendStringInfoString(sql, " AND NOT is_partial");
}

/* Adds the bounds of each row's group. The keys come with a comma in front. */
static char *
grouped_sides(const Comparison *comparison, const char *keys)
{
	const char *result = qualified_name(comparison->view->result);
	StringInfo sides = makeStringInfo();

	append_side(sides, comparison, "stored", result);
	append_side(sides, comparison, "batch", comparison->batch->md.name);
	if (!comparison->whole_groups)
		return psprintf("SELECT *, lo AS group_lo, hi AS group_hi FROM (%s) sides", sides->data);
	if (comparison->spans != NULL)
		append_side(sides, comparison, "span", comparison->spans->md.name);
	append_side(sides, comparison, "open", psprintf("windowstream.open_windows(NULL::%s)", result));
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
	StringInfo keys = makeStringInfo();

	for (int i = 0; i < query->nkeys; i++)
		appendStringInfo(keys, ", key%d", i);
	return psprintf(
		"SELECT lo, hi, stored, batch, group_lo, group_hi, count(stored) OVER same > 0,"
		"       CASE WHEN bool_and(gain IS NOT NULL) OVER same THEN sum(gain) OVER same END::bigint "
		"FROM (SELECT lo, hi, group_lo, group_hi%s,"
		"             (array_agg(content) FILTER (WHERE side = 'stored'))[1] AS stored,"
		"             (array_agg(content) FILTER (WHERE side = 'batch'))[1] AS batch,"
		"             CASE WHEN count(rows) = count(*)"
		"                  THEN sum(CASE side WHEN 'batch' THEN rows ELSE -rows END) END AS gain"
		"      FROM (%s) grouped"
		"      WHERE side IN ('stored', 'batch') AND group_lo BETWEEN %s AND %s"
		"        AND group_hi > %s AND group_hi <= %s"
		"      GROUP BY lo, hi, group_lo, group_hi%s) pairs "
		"WHERE windowstream.same_values(stored, batch) IS NOT TRUE "
		"WINDOW same AS (PARTITION BY group_lo, group_hi%s) ORDER BY lo, hi%s",
		keys->data, grouped_sides(comparison, keys->data), time_literal(query, scope->since),
		time_literal(query, scope->last_start), time_literal(query, scope->after),
		time_literal(query, scope->until), keys->data,
		window_is_aligned(&query->window) ? "" : keys->data, keys->data);
}

typedef enum DifferenceColumn
{
	COLUMN_START,
	COLUMN_END,
	COLUMN_STORED,
	COLUMN_BATCH,
	COLUMN_GROUP_START,
	COLUMN_GROUP_END,
	COLUMN_OVERWRITES,
	COLUMN_GAIN,
	NUM_COLUMNS
} DifferenceColumn;

static ResultRow *
side_of(const Datum *values, const bool *nulls, DifferenceColumn side)
{
	ResultRow *row;
	Record content;

	if (nulls[side])
		return NULL;
	content = take_apart(values[side]);
	ReleaseTupleDesc(content.columns);
	row = palloc(sizeof(ResultRow));
	*row = (ResultRow){.start = DatumGetTimestamp(values[COLUMN_START]),
					   .end = DatumGetTimestamp(values[COLUMN_END]),
					   .values = content.values,
					   .nulls = content.nulls};
	return row;
}

static void
visit_fetched(void *arg, SPITupleTable *fetched)
{
	const Comparison *comparison = arg;

	for (uint64 i = 0; i < fetched->numvals; i++)
	{
		Datum values[NUM_COLUMNS];
		bool nulls[NUM_COLUMNS];

		heap_deform_tuple(fetched->vals[i], fetched->tupdesc, values, nulls);
		comparison->visit(comparison->arg,
						  &(Difference){side_of(values, nulls, COLUMN_STORED),
										side_of(values, nulls, COLUMN_BATCH),
										DatumGetTimestamp(values[COLUMN_GROUP_START]),
										DatumGetTimestamp(values[COLUMN_GROUP_END]),
										DatumGetBool(values[COLUMN_OVERWRITES]),
										{values[COLUMN_GAIN], nulls[COLUMN_GAIN]}});
	}
}

void
compare_with_batch(const Comparison *comparison)
{
	List *tables = list_make1(comparison->batch);
	ListCell *cell;

	if (comparison->spans != NULL)
		tables = lappend(tables, comparison->spans);
	set_local_option("jit", "off");
	statement_fetch(differences_query(comparison), tables, ROWS_PER_FETCH, visit_fetched,
					(void *) comparison);
	foreach(cell, tables)
		tuplestore_end(((EphemeralNamedRelation) lfirst(cell))->reldata);
}

void
difference_apply(void *sink, const Difference *difference)
{
	if (difference->batch != NULL)
		result_put(sink, ROW_REPLACE, difference->batch);
	else
		result_put(sink, ROW_REMOVE, difference->stored);
}
