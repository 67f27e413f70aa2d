/*
 * equality.c
 *		Equality as GROUP BY sees it, and hashes that agree with it in every installation.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "access/transam.h"
#include "catalog/pg_type.h"
#include "common/hashfn.h"
#include "executor/executor.h"
#include "miscadmin.h"
#include "utils/array.h"
#include "utils/fmgroids.h"
#include "utils/fmgrprotos.h"
#include "utils/lsyscache.h"
#include "utils/typcache.h"

#include "util/equality.h"

/* Are two values of this base type equal just when a codec writes the same bytes for them? */
bool
equality_is_bytewise(Oid type, Oid collation)
{
	switch (type)
	{
		case BOOLOID:
		case BYTEAOID:
		case CHAROID:
		case DATEOID:
		case INT2OID:
		case INT4OID:
		case INT8OID:
		case MONEYOID:
		case OIDOID:
		case TIMEOID:
		case TIMESTAMPOID:
		case TIMESTAMPTZOID:
		case UUIDOID:
		case BITOID:
		case VARBITOID:
			return true;
		case TEXTOID:
		case VARCHAROID:
			return OidIsValid(collation) && get_collation_isdeterministic(collation);
		default:
			return type_is_enum(type);
	}
}

static uint32
hash_elements(Datum value, const TypeCacheEntry *element, Oid collation)
{
	Datum *values;
	bool *nulls;
	int count;
	uint32 hash = 0;

	deconstruct_array(DatumGetArrayTypeP(value), element->type_id, element->typlen,
					  element->typbyval, element->typalign, &values, &nulls, &count);
	for (int i = 0; i < count; i++)
		hash = hash_combine(hash,
							nulls[i] ? 0 : portable_hash(values[i], element->type_id, collation));
	return hash;
}

static uint32
hash_fields(Datum value, Oid type)
{
	TupleDesc fields = lookup_rowtype_tupdesc(type, -1);
	HeapTupleHeader row = DatumGetHeapTupleHeader(value);
	uint32 hash = 0;

	for (int i = 0; i < fields->natts; i++)
	{
		Form_pg_attribute field = TupleDescAttr(fields, i);
		bool isnull = true;
		Datum member = field->attisdropped ? 0 : GetAttributeByNum(row, field->attnum, &isnull);

		if (!isnull)
			hash = hash_combine(hash, portable_hash(member, field->atttypid, field->attcollation));
	}
	ReleaseTupleDesc(fields);
	return hash;
}

/*
 * PostgreSQL hashes an enum by its OID, which a restore changes, so this looks inside arrays and
 * rows for them. A type with no hash function gives a constant.
 */
uint32
portable_hash(Datum value, Oid type, Oid collation)
{
	TypeCacheEntry *entry = lookup_type_cache(type, TYPECACHE_HASH_PROC_FINFO);

	check_stack_depth();
	if (entry->typtype == TYPTYPE_DOMAIN)
		return portable_hash(value, getBaseType(type), collation);
	if (entry->typtype == TYPTYPE_COMPOSITE)
		return hash_fields(value, type);
	if (entry->typtype == TYPTYPE_ENUM)
	{
		const char *label = DatumGetCString(DirectFunctionCall1(enum_out, value));

		return hash_bytes((const unsigned char *) label, (int) strlen(label));
	}

	/* Equality of names follows the collation, but their hash function does not. */
	if (type == NAMEOID && OidIsValid(collation) && !get_collation_isdeterministic(collation))
		return portable_hash(DirectFunctionCall1(name_text, value), TEXTOID, collation);
	if (IsTrueArrayType(entry))
		return hash_elements(value, lookup_type_cache(entry->typelem, 0), collation);
	if (!OidIsValid(entry->hash_proc) ||
		(entry->typtype != TYPTYPE_BASE && type >= FirstGenbkiObjectId))
		return 0;
	return DatumGetUInt32(FunctionCall1Coll(&entry->hash_proc_finfo, collation, value));
}
