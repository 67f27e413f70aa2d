/*
 * text_form.c
 *		Values to text and back, whatever the session's settings and the domains' constraints are.
 *
 * PostgreSQL checks a domain when a value is made, not when a stored value is read. The input
 * function of an array, row or range would check the domains inside it again, and so could refuse
 * a value that the table holds. So those functions are used only to split the text, and each
 * component is read as its base type.
 *
 * The name in a regclass can change too, so a value that holds one is split for writing as well.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "catalog/pg_type.h"
#include "funcapi.h"
#include "miscadmin.h"
#include "utils/array.h"
#include "utils/builtins.h"
#include "utils/fmgroids.h"
#include "utils/guc.h"
#include "utils/lsyscache.h"
#include "utils/multirangetypes.h"
#include "utils/rangetypes.h"
#include "utils/typcache.h"

#include "compat.h"
#include "util/guard.h"
#include "util/object_form.h"
#include "util/text_form.h"

int
use_portable_settings(void)
{
	int level = use_system_search_path();

	set_local_option("datestyle", "ISO, YMD");
	set_local_option("intervalstyle", "postgres");
	set_local_option("extra_float_digits", "3");
	set_local_option("array_nulls", "on");
	set_local_option("lc_monetary", "C");
	set_local_option("xmloption", "content");
	return level;
}

static TupleDesc
fields_of(Oid type, int32 typmod)
{
	return lookup_rowtype_tupdesc_copy(type, type == RECORDOID ? typmod : -1);
}

static bool
type_holds(Oid type, int32 typmod, bool (*is_wanted)(Oid type))
{
	check_stack_depth();
	if (is_wanted(type))
		return true;
	if (get_typtype(type) == TYPTYPE_DOMAIN)
		return type_holds(getBaseType(type), -1, is_wanted);
	if (type_is_array(type))
		return type_holds(get_element_type(type), typmod, is_wanted);
	if (type_is_range(type))
		return type_holds(get_range_subtype(type), -1, is_wanted);
	if (type_is_multirange(type))
		return type_holds(get_multirange_range(type), -1, is_wanted);
	if (type == RECORDOID ? typmod >= 0 : type_is_rowtype(type))
	{
		TupleDesc fields = fields_of(type, typmod);

		for (int i = 0; i < fields->natts; i++)
		{
			Form_pg_attribute field = TupleDescAttr(fields, i);

			if (!field->attisdropped && type_holds(field->atttypid, field->atttypmod, is_wanted))
				return true;
		}
	}
	return false;
}

static bool
is_domain(Oid type)
{
	return get_typtype(type) == TYPTYPE_DOMAIN;
}

bool
type_holds_domain(Oid type, int32 typmod)
{
	return type_holds(type, typmod, is_domain);
}

bool
type_holds_object(Oid type, int32 typmod)
{
	return type_holds(type, typmod, type_names_object);
}

static TupleDesc
text_fields(int count)
{
	TupleDesc texts = CreateTemplateTupleDesc(count);

	for (int i = 1; i <= count; i++)
		TupleDescInitEntry(texts, (AttrNumber) i, NULL, TEXTOID, -1, 0);
	return BlessTupleDesc(texts);
}

static Datum
write_component(Datum value, Oid type, int32 typmod)
{
	return CStringGetTextDatum(text_form_write(value, type, typmod));
}

static char *
write_array(ArrayType *array, int32 typmod)
{
	TypeCacheEntry *element = lookup_type_cache(ARR_ELEMTYPE(array), 0);
	Datum *values;
	bool *nulls;
	int count;

	deconstruct_array(array, element->type_id, element->typlen, element->typbyval,
					  element->typalign, &values, &nulls, &count);
	for (int i = 0; i < count; i++)
	{
		if (!nulls[i])
			values[i] = write_component(values[i], element->type_id, typmod);
	}
	array = construct_md_array(values, nulls, ARR_NDIM(array), ARR_DIMS(array), ARR_LBOUND(array),
							   TEXTOID, -1, false, TYPALIGN_INT);
	return OidOutputFunctionCall(F_ARRAY_OUT, PointerGetDatum(array));
}

static char *
write_row(HeapTupleHeader row, TupleDesc fields)
{
	Datum *components = palloc(sizeof(Datum) * fields->natts);
	bool *nulls = palloc(sizeof(bool) * fields->natts);
	int count = 0;

	for (int i = 0; i < fields->natts; i++)
	{
		Form_pg_attribute field = TupleDescAttr(fields, i);

		if (field->attisdropped)
			continue;
		components[count] = GetAttributeByNum(row, field->attnum, &nulls[count]);
		if (!nulls[count])
			components[count] =
				write_component(components[count], field->atttypid, field->atttypmod);
		count++;
	}
	return OidOutputFunctionCall(
		F_RECORD_OUT, HeapTupleGetDatum(heap_form_tuple(text_fields(count), components, nulls)));
}

char *
text_form_write(Datum value, Oid type, int32 typmod)
{
	Oid output;
	bool is_varlena;

	type = getBaseType(type);
	if (type_names_object(type))
		return object_form_write(value, type);
	if (type_is_array(type) && type_holds_object(type, typmod))
		return write_array(DatumGetArrayTypeP(value), typmod);
	if (type_is_rowtype(type) && type_holds_object(type, typmod))
		return write_row(DatumGetHeapTupleHeader(value), fields_of(type, typmod));
	getTypeOutputInfo(type, &output, &is_varlena);
	return OidOutputFunctionCall(output, value);
}

static Datum
read_component(Datum component, Oid type, int32 typmod)
{
	return text_form_read(TextDatumGetCString(component), type, typmod);
}

static Datum
read_array(char *string, Oid element, int32 typmod)
{
	ArrayMetaState splitter = {.element_type = TEXTOID,
							   .typlen = -1,
							   .typalign = TYPALIGN_INT,
							   .typioparam = TEXTOID,
							   .typiofunc = F_TEXTIN};
	ArrayMetaState wanted;
	FmgrInfo input;
	ArrayType *components;
	Datum *values;
	bool *nulls;
	int count;

	get_type_io_data(element, IOFunc_input, &wanted.typlen, &wanted.typbyval, &wanted.typalign,
					 &splitter.typdelim, &wanted.typioparam, &wanted.typiofunc);

	/* array_in() takes the delimiter from its cache, so it splits as for the element's type. */
	fmgr_info(F_TEXTIN, &splitter.proc);
	fmgr_info(F_ARRAY_IN, &input);
	input.fn_extra = &splitter;
	components = DatumGetArrayTypeP(InputFunctionCall(&input, string, TEXTOID, -1));

	deconstruct_array(components, TEXTOID, -1, false, TYPALIGN_INT, &values, &nulls, &count);
	for (int i = 0; i < count; i++)
	{
		if (!nulls[i])
			values[i] = read_component(values[i], element, typmod);
	}
	return PointerGetDatum(construct_md_array(values, nulls, ARR_NDIM(components),
											  ARR_DIMS(components), ARR_LBOUND(components), element,
											  wanted.typlen, wanted.typbyval, wanted.typalign));
}

/* Returns a row of so many text fields. */
static HeapTupleHeader
split_row(char *string, int nfields)
{
	return DatumGetHeapTupleHeader(
		OidInputFunctionCall(F_RECORD_IN, string, RECORDOID, text_fields(nfields)->tdtypmod));
}

static Datum
read_row(char *string, TupleDesc fields)
{
	Datum *values = palloc0(sizeof(Datum) * fields->natts);
	bool *nulls = palloc(sizeof(bool) * fields->natts);
	HeapTupleHeader components;
	AttrNumber component = 0;
	int ncomponents = 0;

	for (int i = 0; i < fields->natts; i++)
		ncomponents += !TupleDescAttr(fields, i)->attisdropped;
	components = split_row(string, ncomponents);
	for (int i = 0; i < fields->natts; i++)
	{
		Form_pg_attribute field = TupleDescAttr(fields, i);

		nulls[i] = true;
		if (!field->attisdropped)
			values[i] = GetAttributeByNum(components, ++component, &nulls[i]);
		if (!nulls[i])
			values[i] = read_component(values[i], field->atttypid, field->atttypmod);
	}
	return HeapTupleGetDatum(heap_form_tuple(fields, values, nulls));
}

/* Between its brackets a range is written as a row of two fields, with null for no bound. */
static RangeType *
read_range(char *string, Oid type)
{
	TypeCacheEntry *range = lookup_type_cache(type, TYPECACHE_RANGE_INFO);
	int length = (int) strlen(string);
	RangeBound bounds[] = {{.inclusive = string[0] == '[', .lower = true},
						   {.inclusive = length > 0 && string[length - 1] == ']'}};
	HeapTupleHeader components;

	if (length < 2 || strcmp(string, RANGE_EMPTY_LITERAL) == 0)
		return make_empty_range(range);
	components = split_row(psprintf("(%.*s)", length - 2, string + 1), lengthof(bounds));
	for (int i = 0; i < (int) lengthof(bounds); i++)
	{
		Datum component = GetAttributeByNum(components, (AttrNumber) (i + 1), &bounds[i].infinite);

		if (!bounds[i].infinite)
			bounds[i].val = read_component(component, range->rngelemtype->type_id, -1);
	}
	return make_range(range, &bounds[0], &bounds[1], false, NULL);
}

/* A bound that holds a bracket is quoted, and a quote inside it is doubled. */
static Datum
read_multirange(char *string, Oid type)
{
	Oid range = get_multirange_range(type);
	RangeType **ranges = palloc(sizeof(RangeType *) * strlen(string));
	const char *start = string;
	bool quoted = false;
	int count = 0;

	for (const char *next = string; *next != '\0'; next++)
	{
		quoted ^= *next == '"';
		if (!quoted && (*next == '[' || *next == '('))
			start = next;
		else if (!quoted && (*next == ']' || *next == ')'))
			ranges[count++] = read_range(pnstrdup(start, next - start + 1), range);
	}
	return MultirangeTypePGetDatum(
		make_multirange(type, lookup_type_cache(range, TYPECACHE_RANGE_INFO), count, ranges));
}

Datum
text_form_read(char *string, Oid type, int32 typmod)
{
	Oid input;
	Oid io_param;

	type = getBaseType(type);
	if (type != RECORDOID && type != RECORDARRAYOID)
		typmod = -1;
	if (type_names_object(type))
		return object_form_read(string, type);
	if (!type_holds_domain(type, typmod) && !type_holds_object(type, typmod))
	{
		getTypeInputInfo(type, &input, &io_param);
		return OidInputFunctionCall(input, string, io_param, typmod);
	}
	if (type_is_array(type))
		return read_array(string, get_element_type(type), typmod);
	if (type_is_range(type))
		return RangeTypePGetDatum(read_range(string, type));
	if (type_is_multirange(type))
		return read_multirange(string, type);
	return read_row(string, fields_of(type, typmod));
}
