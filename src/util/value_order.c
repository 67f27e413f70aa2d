/*
 * value_order.c
 *		An order for the values of any type, in which only identical values tie.
 *
 * It is the order of ORDER BY, with nulls last. That cannot sort a type such as json, and does not
 * tell 1.0 from 1.00. Such values are ordered by the bytes that a codec stores for them. Unlike the
 * bytes in memory, those do not depend on compression or on OIDs.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "catalog/pg_type.h"
#include "executor/executor.h"
#include "miscadmin.h"
#include "utils/array.h"
#include "utils/datum.h"
#include "utils/typcache.h"

#include "util/codec.h"
#include "util/value_order.h"

struct ValueOrder
{
	Codec codec;
	Oid collation;
	FmgrInfo comparison; /* its fn_oid is invalid if the type cannot be sorted */
};

static Oid
comparison_of(Oid type)
{
	return lookup_type_cache(type, TYPECACHE_CMP_PROC)->cmp_proc;
}

ValueOrder *
value_order_create(Oid type, Oid collation)
{
	ValueOrder *order = palloc0(sizeof(ValueOrder));

	codec_init(&order->codec, type, -1);
	order->collation = collation;
	if (OidIsValid(comparison_of(order->codec.type)))
		fmgr_info(comparison_of(order->codec.type), &order->comparison);
	return order;
}

static bool fields_can_be_sorted(Datum value, Oid type);

static bool
row_can_be_sorted(HeapTupleHeader row)
{
	TupleDesc fields =
		lookup_rowtype_tupdesc(HeapTupleHeaderGetTypeId(row), HeapTupleHeaderGetTypMod(row));
	bool can = true;

	for (int i = 0; can && i < fields->natts; i++)
	{
		Oid type = TupleDescAttr(fields, i)->atttypid;
		bool isnull;
		Datum field = GetAttributeByNum(row, (AttrNumber) (i + 1), &isnull);

		can = TupleDescAttr(fields, i)->attisdropped ||
			  (OidIsValid(comparison_of(type)) && (isnull || fields_can_be_sorted(field, type)));
	}
	ReleaseTupleDesc(fields);
	return can;
}

/* PostgreSQL takes any anonymous row for sortable, and raises when it meets a field that is not. */
static bool
fields_can_be_sorted(Datum value, Oid type)
{
	ArrayIterator elements;
	bool isnull;

	check_stack_depth();
	if (type == RECORDOID)
		return row_can_be_sorted(DatumGetHeapTupleHeader(value));
	if (type != RECORDARRAYOID)
		return true;
	elements = array_create_iterator(DatumGetArrayTypeP(value), 0, NULL);
	while (array_iterate(elements, &value, &isnull))
	{
		if (!isnull && !fields_can_be_sorted(value, RECORDOID))
			return false;
	}
	return true;
}

static int
compare_as_sorted(ValueOrder *order, Datum a, Datum b)
{
	bool sorts_a;
	bool sorts_b;

	if (!OidIsValid(order->comparison.fn_oid))
		return 0;
	sorts_a = fields_can_be_sorted(a, order->codec.type);
	sorts_b = fields_can_be_sorted(b, order->codec.type);
	if (!sorts_a || !sorts_b)
		return sorts_b - sorts_a;
	return DatumGetInt32(FunctionCall2Coll(&order->comparison, order->collation, a, b));
}

/* Stored values delimit themselves, so neither can be a prefix of the other. */
static int
compare_as_stored(ValueOrder *order, Datum a, Datum b)
{
	StringInfoData both;
	int size_a;

	initStringInfo(&both);
	codec_write_any(&order->codec, &both, a, false);
	size_a = both.len;
	codec_write_any(&order->codec, &both, b, false);
	return memcmp(both.data, both.data + size_a, Min(size_a, both.len - size_a));
}

int
value_order_compare(ValueOrder *order, NullableDatum a, NullableDatum b)
{
	int result;

	if (a.isnull || b.isnull)
		return a.isnull - b.isnull;
	result = compare_as_sorted(order, a.value, b.value);
	if (result == 0 &&
		!datum_image_eq(a.value, b.value, order->codec.by_value, order->codec.length))
		result = compare_as_stored(order, a.value, b.value);
	return (result > 0) - (result < 0);
}
