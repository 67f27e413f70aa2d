/*
 * object_form.c
 *		The stored form of a regclass, or of another type whose values name objects.
 *
 * A restore changes an object's OID, and a rename or a drop its name. So both are stored, with the
 * cluster in which the OID holds: "16402/5d1c09aa public.orders".
 */
#include "postgres.h"

#include "access/xlog.h"
#include "catalog/namespace.h"
#include "catalog/pg_type.h"
#include "common/hashfn.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/regproc.h"

#include "compat.h"
#include "util/object_form.h"

static Datum
to_regconfig(PG_FUNCTION_ARGS)
{
	char *name = text_to_cstring(PG_GETARG_TEXT_PP(0));

	PG_RETURN_OID(get_ts_config_oid(stringToQualifiedNameList(name, NULL), true));
}

static Datum
to_regdictionary(PG_FUNCTION_ARGS)
{
	char *name = text_to_cstring(PG_GETARG_TEXT_PP(0));

	PG_RETURN_OID(get_ts_dict_oid(stringToQualifiedNameList(name, NULL), true));
}

/* The function that looks a name up without raising. */
static PGFunction
object_finder(Oid type)
{
	static const struct
	{
		Oid type;
		PGFunction find;
	} finders[] = {{REGCLASSOID, to_regclass},
				   {REGCOLLATIONOID, to_regcollation},
				   {REGCONFIGOID, to_regconfig},
				   {REGDICTIONARYOID, to_regdictionary},
				   {REGNAMESPACEOID, to_regnamespace},
				   {REGOPERATOROID, to_regoperator},
				   {REGOPEROID, to_regoper},
				   {REGPROCEDUREOID, to_regprocedure},
				   {REGPROCOID, to_regproc},
				   {REGROLEOID, to_regrole},
				   {REGTYPEOID, to_regtype}};

	for (int i = 0; i < (int) lengthof(finders); i++)
	{
		if (finders[i].type == type)
			return finders[i].find;
	}
	return NULL;
}

bool
type_names_object(Oid type)
{
	return object_finder(type) != NULL;
}

static uint32
this_cluster(void)
{
	uint64 identifier = GetSystemIdentifier();

	return hash_bytes((const unsigned char *) &identifier, sizeof(identifier));
}

/* Digits, if there is no such object. */
static char *
object_name(Datum value, Oid type)
{
	Oid output;
	bool is_varlena;

	getTypeOutputInfo(type, &output, &is_varlena);
	return OidOutputFunctionCall(output, value);
}

char *
object_form_write(Datum value, Oid type)
{
	return psprintf("%u/%x %s", DatumGetObjectId(value), this_cluster(), object_name(value, type));
}

static Oid
find_object(const char *name, Oid type)
{
	LOCAL_FCINFO(call, 1);
	Datum found;

	InitFunctionCallInfoData(*call, NULL, 1, InvalidOid, NULL, NULL);
	call->args[0] = (NullableDatum){CStringGetTextDatum(name), false};
	found = object_finder(type)(call);
	return call->isnull ? InvalidOid : DatumGetObjectId(found);
}

/* Release 1.0 stored no cluster, and for some values only the name. */
Datum
object_form_read(char *string, Oid type)
{
	char *name = string;
	Datum stored = ObjectIdGetDatum(isdigit((unsigned char) *name) ? strtoul(name, &name, 10) : 0);
	bool same_cluster =
		name != string && *name == '/' && strtoul(name + 1, &name, 16) == this_cluster();
	const char *present;
	Oid found;

	if (name == string || *name++ != ' ')
	{
		Oid input;
		Oid io_param;

		getTypeInputInfo(type, &input, &io_param);
		return OidInputFunctionCall(input, string, io_param, -1);
	}
	present = object_name(stored, type);
	if (strcmp(present, name) == 0 || isdigit((unsigned char) *name) ||
		(same_cluster && !isdigit((unsigned char) *present)))
		return stored;
	found = find_object(name, type);
	return OidIsValid(found) ? ObjectIdGetDatum(found) : stored;
}
