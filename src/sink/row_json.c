/*
 * row_json.c
 *		Turns rows into jsonb objects, as the quarantine and verify() show them.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "catalog/pg_type.h"
#include "funcapi.h"
#include "nodes/makefuncs.h"
#include "utils/builtins.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"

#include "sink/row_json.h"

struct RowJson
{
	TupleDesc columns;
	FmgrInfo to_jsonb;

	/* The row being converted. */
	Datum *values;
	bool *nulls;
	Jsonb *converted;
};

/* One value on its way to jsonb. */
typedef struct Field
{
	Oid type;
	Datum value;
	Datum converted;
} Field;

static void
init_to_jsonb(FmgrInfo *function, Oid type)
{
	Const *argument = makeNullConst(type, -1, InvalidOid);

	fmgr_info(F_TO_JSONB, function);
	fmgr_info_set_expr((Node *) makeFuncExpr(F_TO_JSONB, JSONBOID, list_make1(argument), InvalidOid,
											 InvalidOid, COERCE_EXPLICIT_CALL),
					   function);
}

RowJson *
row_json_create(TupleDesc columns)
{
	RowJson *json = palloc0(sizeof(RowJson));

	json->columns = BlessTupleDesc(columns);
	init_to_jsonb(&json->to_jsonb, RECORDOID);
	return json;
}

RowJson *
row_json_for_inputs(const ViewQuery *query)
{
	TupleDesc columns = CreateTemplateTupleDesc(query->nstream_inputs);

	for (int i = 0; i < query->nstream_inputs; i++)
		TupleDescInitEntry(columns, (AttrNumber) (i + 1), query->inputs[i].name,
						   query->inputs[i].type, -1, 0);
	return row_json_create(columns);
}

static void
convert_row(void *arg)
{
	RowJson *json = arg;
	HeapTuple row = heap_form_tuple(json->columns, json->values, json->nulls);

	json->converted = DatumGetJsonbP(FunctionCall1(&json->to_jsonb, HeapTupleGetDatum(row)));
}

static void
convert_field(void *arg)
{
	Field *field = arg;
	FmgrInfo to_jsonb;

	init_to_jsonb(&to_jsonb, field->type);
	field->converted = FunctionCall1(&to_jsonb, field->value);
}

static void
convert_field_as_text(void *arg)
{
	Field *field = arg;
	Field text = {.type = TEXTOID};
	Oid output;
	bool is_varlena;

	getTypeOutputInfo(field->type, &output, &is_varlena);
	text.value = CStringGetTextDatum(OidOutputFunctionCall(output, field->value));
	convert_field(&text);
	field->converted = text.converted;
}

static void
convert_row_by_field(void *arg)
{
	RowJson *json = arg;
	JsonbParseState *state = NULL;

	(void) pushJsonbValue(&state, WJB_BEGIN_OBJECT, NULL);
	for (int i = 0; i < json->columns->natts; i++)
	{
		char *name = NameStr(TupleDescAttr(json->columns, i)->attname);
		Field field = {TupleDescAttr(json->columns, i)->atttypid, json->values[i]};
		JsonbValue key = {.type = jbvString, .val.string = {(int) strlen(name), name}};
		JsonbValue value = {.type = jbvNull};

		if (!json->nulls[i])
		{
			if (run_guarded(convert_field, &field) != NULL &&
				run_guarded(convert_field_as_text, &field) != NULL)
				continue;
			JsonbToJsonbValue(DatumGetJsonbP(field.converted), &value);
		}
		(void) pushJsonbValue(&state, WJB_KEY, &key);
		(void) pushJsonbValue(&state, WJB_VALUE, &value);
	}
	json->converted = JsonbValueToJsonb(pushJsonbValue(&state, WJB_END_OBJECT, NULL));
}

Jsonb *
row_json(RowJson *json, Datum *values, bool *nulls, bool careful, const char **error)
{
	json->values = values;
	json->nulls = nulls;
	json->converted = NULL;
	*error = NULL;
	if (!careful)
		convert_row(json);
	else if (run_guarded(convert_row, json) != NULL)
		*error = run_guarded(convert_row_by_field, json);
	return json->converted;
}
