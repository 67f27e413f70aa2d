/*
 * describe.c
 *		Says what the bytes of saved state mean, so that they are never read as something else.
 *
 * Both texts are stored with the state, and must stay the same for as long as it can be read. So
 * they hold no name that users can change, no OID that a restore changes, and only ASCII.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "access/transam.h"
#include "catalog/pg_aggregate.h"
#include "catalog/pg_type.h"
#include "miscadmin.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/syscache.h"
#include "utils/typcache.h"

#include "aggregate/kernels.h"

static void describe_type(Oid type, int32 typmod, StringInfo description);

static void
describe_fields(Oid type, int32 typmod, StringInfo description)
{
	TupleDesc fields = lookup_rowtype_tupdesc(type, typmod);

	appendStringInfoString(description, "row(");
	for (int i = 0; i < fields->natts; i++)
	{
		if (TupleDescAttr(fields, i)->attisdropped)
			continue;
		describe_type(TupleDescAttr(fields, i)->atttypid, -1, description);
		appendStringInfoChar(description, ';');
	}
	appendStringInfoChar(description, ')');
	ReleaseTupleDesc(fields);
}

/* A built-in type is known by its OID, which never changes, and any other by its structure. */
static void
describe_type(Oid type, int32 typmod, StringInfo description)
{
	check_stack_depth();
	type = getBaseType(type);
	if (type == RECORDOID ? typmod >= 0 : type_is_rowtype(type))
		describe_fields(type, typmod, description);
	else if (type < FirstGenbkiObjectId)
		appendStringInfo(description, "%u", type);
	else if (OidIsValid(get_element_type(type)))
	{
		appendStringInfoString(description, "array of ");
		describe_type(get_element_type(type), -1, description);
	}
	else if (type_is_range(type))
	{
		appendStringInfoString(description, "range of ");
		describe_type(get_range_subtype(type), -1, description);
	}
	else if (type_is_multirange(type))
	{
		appendStringInfoString(description, "multi");
		describe_type(get_multirange_range(type), -1, description);
	}
	else if (type_is_enum(type))
		appendStringInfoString(description, "enum");
	else
		appendStringInfo(description, "base/%d", get_typlen(type));
}

/* Appends a space, and the type that a codec stores. */
void
describe_values(const Codec *codec, StringInfo description)
{
	appendStringInfoChar(description, ' ');
	describe_type(codec->type, codec->typmod, description);
}

/*
 * A built-in function is described by its OID. All users' functions are described alike, as "own":
 * no identity survives both a rename and a restore, and replacing the body is allowed.
 */
static void
describe_function(const char *role, Oid function, StringInfo description)
{
	if (function >= FirstGenbkiObjectId)
		appendStringInfo(description, " %s own", role);
	else if (OidIsValid(function))
		appendStringInfo(description, " %s %u", role, function);
}

/* The description must not depend on the encoding, so each run of non-ASCII bytes becomes "?". */
static void
describe_literal(const char *literal, StringInfo description)
{
	appendStringInfoString(description, " from '");
	for (const char *next = literal; *next != '\0'; next++)
	{
		if (!IS_HIGHBIT_SET(*next))
			appendStringInfoChar(description, *next);
		else if (!IS_HIGHBIT_SET(next[1]))
			appendStringInfoChar(description, '?');
	}
	appendStringInfoChar(description, '\'');
}

/* For a kernel that saves the aggregate's own transition state. */
void
describe_transition(const Aggregate *aggregate, StringInfo description)
{
	const Aggref *aggref = aggregate->aggref;
	HeapTuple tuple = SearchSysCache1(AGGFNOID, ObjectIdGetDatum(aggref->aggfnoid));
	Form_pg_aggregate form;
	Datum literal;
	bool isnull;

	if (!HeapTupleIsValid(tuple))
		elog(ERROR, "cache lookup failed for aggregate %u", aggref->aggfnoid);
	form = (Form_pg_aggregate) GETSTRUCT(tuple);
	appendStringInfoString(description, " state ");
	describe_type(aggref->aggtranstype, -1, description);
	describe_function("transition", form->aggtransfn, description);
	describe_function("combine", form->aggcombinefn, description);
	describe_function("serial", form->aggserialfn, description);
	describe_function("deserial", form->aggdeserialfn, description);
	literal = SysCacheGetAttr(AGGFNOID, tuple, Anum_pg_aggregate_agginitval, &isnull);
	if (!isnull)
		describe_literal(TextDatumGetCString(literal), description);
	ReleaseSysCache(tuple);
}

/* The kernels, which decide where in a state each aggregate's bytes lie. */
void
aggregate_set_describe(const AggregateSet *set, StringInfo description)
{
	for (int i = 0; i < set->naggregates; i++)
		appendStringInfo(description, " %s/%d", set->aggregates[i].kernel->name,
						 set->aggregates[i].nargs);
}

/*
 * The types and functions that the bytes depend on. The major version is not among them: from 15
 * to 18, the only built-in states that changed are those of sum(interval) and avg(interval), and
 * they changed their type.
 */
void
aggregate_set_describe_contents(const AggregateSet *set, StringInfo description)
{
	for (int i = 0; i < set->naggregates; i++)
	{
		const Aggregate *aggregate = &set->aggregates[i];

		appendStringInfoString(description, " [");
		if (aggregate->kernel->nblobs > 0 && aggregate->nargs > 0)
		{
			Codec *codecs = argument_codecs(aggregate);

			for (int j = 0; j < aggregate->nargs; j++)
				describe_values(&codecs[j], description);
		}
		if (aggregate->kernel->describe != NULL)
			aggregate->kernel->describe(aggregate, description);
		else if (!aggregate->kernel->keeps_rows)
			describe_function("native", aggregate->aggref->aggfnoid, description);
		appendStringInfoString(description, " ]");
	}
}
