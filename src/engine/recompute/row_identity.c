/*
 * row_identity.c
 *		The values by which a row that was recorded as jsonb is found again in the table.
 */
#include "postgres.h"

#include "access/sysattr.h"
#include "catalog/pg_constraint.h"
#include "catalog/pg_type.h"
#include "optimizer/optimizer.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"

#include "engine/recompute/row_identity.h"

void
row_identity_init(RowIdentity *identity, Oid stream, const ViewQuery *query)
{
	Oid constraint;
	Bitmapset *primary_key = get_primary_key_attnos(stream, true, &constraint);
	Bitmapset *in_keys = NULL;
	bool keys_are_joined;
	ListCell *cell;

	*identity = (RowIdentity){query};
	for (int i = 0; i < query->nkeys; i++)
	{
		foreach(cell, pull_var_clause((Node *) query->keys[i].expression, 0))
			in_keys = bms_add_member(in_keys, lfirst_node(Var, cell)->varattno - 1);
	}
	keys_are_joined = bms_next_member(in_keys, query->nstream_inputs - 1) >= 0;
	for (int i = 0; i < query->nstream_inputs; i++)
	{
		if (bms_is_member(query->inputs[i].attnum - FirstLowInvalidHeapAttributeNumber,
						  primary_key))
			identity->primary_key = bms_add_member(identity->primary_key, i);
		if (keys_are_joined || bms_is_member(i, in_keys))
			identity->key_inputs = bms_add_member(identity->key_inputs, i);
		if (getBaseType(query->inputs[i].type) == TIMESTAMPTZOID)
			identity->zoned_inputs = bms_add_member(identity->zoned_inputs, i);
	}
	if (bms_num_members(identity->primary_key) < bms_num_members(primary_key))
		identity->primary_key = NULL;
}

static JsonbValue *
field_of(const RowIdentity *identity, Jsonb *row, int input)
{
	const char *name = identity->query->inputs[input].name;

	if (row == NULL || !JB_ROOT_IS_OBJECT(row))
		return NULL;
	return getKeyJsonValueFromContainer(&row->root, name, (int) strlen(name), NULL);
}

/* The text of a timestamptz follows the view's time_zone, which set_option() can change. */
static void
append_field(StringInfo values, JsonbValue *field, bool is_zoned)
{
	Jsonb *json;

	if (is_zoned && field->type == jbvString)
	{
		char *text = pnstrdup(field->val.string.val, field->val.string.len);

		appendStringInfo(values, INT64_FORMAT,
						 DatumGetTimestampTz(
							 DirectFunctionCall3(timestamptz_in, CStringGetDatum(text),
												 ObjectIdGetDatum(InvalidOid), Int32GetDatum(-1))));
		return;
	}
	json = JsonbValueToJsonb(field);
	(void) JsonbToCString(values, &json->root, (int) VARSIZE(json));
}

char *
row_identity_values(const RowIdentity *identity, Jsonb *row, const Bitmapset *shape)
{
	const Var *time = (Var *) identity->query->time;
	StringInfoData values;

	initStringInfo(&values);
	for (int i = bms_next_member(shape, -1); i >= 0; i = bms_next_member(shape, i))
	{
		JsonbValue *field = field_of(identity, row, i);

		appendStringInfo(&values, ",%d:", i);
		if (field != NULL && !(IsA(time, Var) && time->varattno == i + 1))
			append_field(&values, field, bms_is_member(i, identity->zoned_inputs));
	}
	return values.data;
}

Bitmapset *
row_identity_shape(const RowIdentity *identity, Jsonb *row, Likeness likeness)
{
	Bitmapset *shape = NULL;

	for (int i = 0; i < identity->query->nstream_inputs; i++)
	{
		if (field_of(identity, row, i) != NULL)
			shape = bms_add_member(shape, i);
	}
	if (identity->primary_key != NULL && bms_is_subset(identity->primary_key, shape))
		return identity->primary_key;
	if (likeness == BY_IDENTITY)
		return shape;
	return likeness == BY_KEYS ? bms_intersect(shape, identity->key_inputs) : NULL;
}
