/*
 * basis.c
 *		What the bytes of saved window state depend on.
 *
 * The checkpoint's directory begins with this "basis", so that saved bytes are never read as
 * something else. If the encoding or the hashing has changed, store_convert() rewrites the state.
 * Any other change stops the view.
 */
#include "postgres.h"

#include "access/xlog.h"
#include "catalog/pg_collation.h"
#include "mb/pg_wchar.h"
#include "miscadmin.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/typcache.h"

#include "state/basis.h"

static char *
describe_layout(const StateLayout *layout, WindowKind window)
{
	StringInfo description = makeStringInfo();

	appendStringInfo(description, "window %d, pane %d, keys", window, layout->pane_size);
	for (int i = 0; i < layout->keys.nfields; i++)
		appendStringInfo(description, " %d/%d", layout->keys.fields[i].codec.form,
						 layout->keys.fields[i].codec.length);
	appendStringInfoChar(description, ',');
	aggregate_set_describe(layout->aggregates, description);
	return description->data;
}

/* Appends the version that the collation's library reports, if it has one. */
static void
describe_collation(Oid collation, StringInfo description)
{
	LOCAL_FCINFO(call, 1);
	bool is_default = collation == DEFAULT_COLLATION_OID;
	Datum version;

	InitFunctionCallInfoData(*call, NULL, 1, InvalidOid, NULL, NULL);
	call->args[0] = (NullableDatum){ObjectIdGetDatum(is_default ? MyDatabaseId : collation), false};
	version =
		is_default ? pg_database_collation_actual_version(call) : pg_collation_actual_version(call);
	if (!call->isnull)
		appendStringInfo(description, " %s", TextDatumGetCString(version));
}

/* Describes each collation in the type, descending into it just as portable_hash() does. */
static void
describe_collations(Oid type, Oid collation, StringInfo description)
{
	check_stack_depth();
	type = getBaseType(type);
	if (OidIsValid(collation))
		describe_collation(collation, description);
	if (type_is_array(type))
		describe_collations(get_element_type(type), InvalidOid, description);
	else if (get_typtype(type) == TYPTYPE_COMPOSITE)
	{
		TupleDesc fields = lookup_rowtype_tupdesc_copy(type, -1);

		for (int i = 0; i < fields->natts; i++)
		{
			Form_pg_attribute field = TupleDescAttr(fields, i);

			if (!field->attisdropped)
				describe_collations(field->atttypid, field->attcollation, description);
		}
	}
}

/*
 * A type's hash function may depend on anything in its installation: the locale, the version of
 * ICU or of an extension, the OIDs. So its hashes are trusted only in the same database of the same
 * cluster, and while its collations' libraries are the same.
 */
static char *
describe_hashing(const KeyFormat *keys)
{
	StringInfo description = makeStringInfo();

	if (keys->bytewise)
		return description->data;
	appendStringInfo(description, "cluster " UINT64_FORMAT ", database %u, collations",
					 GetSystemIdentifier(), MyDatabaseId);
	describe_collation(DEFAULT_COLLATION_OID, description);
	for (int i = 0; i < keys->nfields; i++)
		describe_collations(keys->fields[i].codec.type, keys->fields[i].collation, description);
	return description->data;
}

StateBasis
basis_describe(const StateLayout *layout, WindowKind window)
{
	StringInfo contents = makeStringInfo();

	for (int i = 0; i < layout->keys.nfields; i++)
		describe_values(&layout->keys.fields[i].codec, contents);
	appendStringInfoChar(contents, ',');
	aggregate_set_describe_contents(layout->aggregates, contents);
	return (StateBasis){.layout = describe_layout(layout, window),
						.contents = contents->data,
						.hashing = describe_hashing(&layout->keys),
						.encoding = GetDatabaseEncoding()};
}

static void
write_description(StringInfo buffer, const char *description)
{
	uint32 length = strlen(description);

	write_field(buffer, length);
	write_bytes(buffer, description, length);
}

/* The encoding is in the seal. */
void
basis_write(const StateBasis *basis, StringInfo buffer)
{
	write_description(buffer, basis->layout);
	write_description(buffer, basis->contents);
	write_description(buffer, basis->hashing);
}

static char *
read_description(ByteReader *reader)
{
	uint32 length;

	read_field(reader, length);
	return pnstrdup(read_bytes(reader, length), length);
}

StateBasis
basis_read(ByteReader *reader, const Seal *seal)
{
	StateBasis basis = {.layout = read_description(reader), .encoding = seal->encoding};

	if (seal->version >= 2)
	{
		basis.contents = read_description(reader);
		basis.hashing = read_description(reader);
	}
	return basis;
}

static void
check_description(const char *saved, const char *present)
{
	if (saved != NULL && strcmp(saved, present) != 0)
		ereport(
			ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
			errmsg("the saved window state does not fit the view's query"),
			errdetail("It was saved as \"%s\", and the query now needs \"%s\".", saved, present),
			errhint("Rebuild the open windows with windowstream.replace_view()."));
}

void
basis_check(const StateBasis *saved, const StateBasis *present)
{
	check_description(saved->layout, present->layout);
	check_description(saved->contents, present->contents);
}
