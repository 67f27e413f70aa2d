/*
 * calls.c
 *		What the SQL functions share: taking options from arguments, and returning rows.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "utils/builtins.h"
#include "utils/syscache.h"

#include "api/calls.h"
#include "catalog/options.h"

void
options_from_arguments(View *view, FunctionCallInfo fcinfo)
{
	HeapTuple function = SearchSysCache1(PROCOID, ObjectIdGetDatum(fcinfo->flinfo->fn_oid));
	Oid *types;
	char **names;
	char *modes;

	if (!HeapTupleIsValid(function))
		elog(ERROR, "cache lookup failed for function %u", fcinfo->flinfo->fn_oid);
	(void) get_func_arg_info(function, &types, &names, &modes);
	ReleaseSysCache(function);

	/* Our functions declare their OUT arguments last. */
	for (int i = 0; names != NULL && i < PG_NARGS(); i++)
	{
		const Option *option = option_find(names[i]);

		if (option == NULL)
			continue;
		if (types[i] != option_type(option))
			elog(ERROR, "argument \"%s\" is declared with the wrong type", names[i]);
		option_assign(view, option, PG_GETARG_DATUM(i), PG_ARGISNULL(i));
	}
}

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
