/*
 * rows.c
 *		Returning rows from SQL functions.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "utils/builtins.h"

#include "api/rows.h"

NullableDatum
text_or_null(const char *value)
{
	return present_if(value != NULL, value ? CStringGetTextDatum(value) : (Datum) 0);
}

static HeapTuple
form_row(TupleDesc columns, const NullableDatum *row, int ncolumns)
{
	Datum *values = palloc(sizeof(Datum) * ncolumns);
	bool *nulls = palloc(sizeof(bool) * ncolumns);

	/* The SQL declaration may be of an earlier release, which lacks the last columns. */
	if (columns->natts > ncolumns)
		elog(ERROR, "the function is declared with too many output columns");
	for (int i = 0; i < ncolumns; i++)
	{
		values[i] = row[i].value;
		nulls[i] = row[i].isnull;
	}
	return heap_form_tuple(columns, values, nulls);
}

Datum
result_row(FunctionCallInfo fcinfo, const NullableDatum *row, int ncolumns)
{
	TupleDesc columns;

	if (get_call_result_type(fcinfo, NULL, &columns) != TYPEFUNC_COMPOSITE)
		elog(ERROR, "return type must be a row type");
	return HeapTupleGetDatum(form_row(BlessTupleDesc(columns), row, ncolumns));
}

void
result_set_add(FunctionCallInfo fcinfo, const NullableDatum *row, int ncolumns)
{
	ReturnSetInfo *set = (ReturnSetInfo *) fcinfo->resultinfo;

	tuplestore_puttuple(set->setResult, form_row(set->setDesc, row, ncolumns));
}
