/*
 * ledger.c
 *		What is known about single rows of the table, such as that one is in quarantine.
 *
 * An entry names its row by the event time and the primary key, or else by the time and all the
 * columns that it recorded. Rows that agree in those are interchangeable, so each entry stands for
 * one of them. Entries that were made under an earlier query may have other columns. Each such set
 * of columns is a "shape", and a row is looked up in every shape.
 */
#include "postgres.h"

#include "access/sysattr.h"
#include "catalog/pg_constraint.h"
#include "catalog/pg_type.h"
#include "common/hashfn.h"
#include "utils/builtins.h"

#include "engine/recompute/ledger.h"
#include "query/statement.h"
#include "util/sql.h"

/* Entries with the same identity. Without values, it only says that the time has some entry. */
typedef struct Identity
{
	EventTime time;
	EntryKind kind;
	const char *values;
} Identity;

typedef struct Entries
{
	Identity identity;
	List *ids; /* of int64 */
} Entries;

struct Ledger
{
	Engine *engine;
	MemoryContext context;
	Bitmapset *primary_key; /* as numbers of inputs; NULL unless the view reads all of it */
	List *shapes;			/* of such sets, the largest first */
	HTAB *entries;
};

static uint32
hash_identity(const void *key, Size size)
{
	const Identity *identity = key;
	uint32 hash = hash_bytes((const unsigned char *) &identity->time, sizeof(EventTime));

	return hash_combine(
		hash, hash_bytes((const unsigned char *) identity->values, (int) strlen(identity->values)));
}

static int
compare_identities(const void *a, const void *b, Size size)
{
	const Identity *left = a;
	const Identity *right = b;

	return left->time != right->time || left->kind != right->kind ||
		   strcmp(left->values, right->values) != 0;
}

static Bitmapset *
primary_key_inputs(const Engine *engine)
{
	Oid constraint;
	Bitmapset *columns = get_primary_key_attnos(engine->view->stream, true, &constraint);
	Bitmapset *inputs = NULL;

	for (int i = 0; i < engine->query->nstream_inputs; i++)
	{
		if (bms_is_member(engine->query->inputs[i].attnum - FirstLowInvalidHeapAttributeNumber,
						  columns))
			inputs = bms_add_member(inputs, i);
	}
	return bms_num_members(inputs) == bms_num_members(columns) ? inputs : NULL;
}

Ledger *
ledger_create(Engine *engine)
{
	Ledger *ledger = palloc(sizeof(Ledger));
	HASHCTL table = {.keysize = sizeof(Identity),
					 .entrysize = sizeof(Entries),
					 .hash = hash_identity,
					 .match = compare_identities,
					 .hcxt = CurrentMemoryContext};

	*ledger =
		(Ledger){.engine = engine,
				 .context = CurrentMemoryContext,
				 .primary_key = primary_key_inputs(engine),
				 .entries = hash_create("windowstream ledger", 64, &table,
										HASH_ELEM | HASH_FUNCTION | HASH_COMPARE | HASH_CONTEXT)};
	return ledger;
}

static JsonbValue *
field_of(Jsonb *row, const InputColumn *input)
{
	if (row == NULL || !JB_ROOT_IS_OBJECT(row))
		return NULL;
	return getKeyJsonValueFromContainer(&row->root, input->name, (int) strlen(input->name), NULL);
}

/* The text of a timestamptz follows the view's time_zone, which set_option() can change. */
static void
append_field(StringInfo values, const InputColumn *input, JsonbValue *field)
{
	Jsonb *json;

	if (input->type == TIMESTAMPTZOID && field->type == jbvString)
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

/* The row's values in the shape's columns, as one string, which is never empty. */
static char *
values_in_shape(const Ledger *ledger, Jsonb *row, const Bitmapset *shape)
{
	StringInfoData values;

	initStringInfo(&values);
	appendStringInfoChar(&values, '{');
	for (int i = bms_next_member(shape, -1); i >= 0; i = bms_next_member(shape, i))
	{
		const InputColumn *input = &ledger->engine->query->inputs[i];
		JsonbValue *field = field_of(row, input);

		appendStringInfo(&values, ",%d:", i);
		if (field != NULL)
			append_field(&values, input, field);
	}
	return values.data;
}

static Bitmapset *
note_shape(Ledger *ledger, Jsonb *row)
{
	const ViewQuery *query = ledger->engine->query;
	Bitmapset *shape = NULL;
	MemoryContext previous;
	int place = 0;
	ListCell *cell;

	for (int i = 0; i < query->nstream_inputs; i++)
	{
		if (field_of(row, &query->inputs[i]) != NULL)
			shape = bms_add_member(shape, i);
	}
	if (ledger->primary_key != NULL && bms_is_subset(ledger->primary_key, shape))
		shape = ledger->primary_key;
	foreach(cell, ledger->shapes)
	{
		if (bms_equal(lfirst(cell), shape))
			return shape;
		place += bms_num_members(lfirst(cell)) > bms_num_members(shape);
	}
	previous = MemoryContextSwitchTo(ledger->context);
	ledger->shapes = list_insert_nth(ledger->shapes, place, bms_copy(shape));
	MemoryContextSwitchTo(previous);
	return shape;
}

void
ledger_add(Ledger *ledger, EntryKind kind, EventTime time, Jsonb *row, int64 id)
{
	Identity identity = {time, kind, values_in_shape(ledger, row, note_shape(ledger, row))};
	MemoryContext previous = MemoryContextSwitchTo(ledger->context);
	bool found;
	Entries *entries = hash_search(ledger->entries, &identity, HASH_ENTER, &found);

	if (!found)
		*entries = (Entries){{time, kind, pstrdup(identity.values)}};
	entries->ids = lappend(entries->ids, memcpy(palloc(sizeof(id)), &id, sizeof(id)));
	(void) hash_search(ledger->entries, &(Identity){time, kind, ""}, HASH_ENTER, NULL);
	MemoryContextSwitchTo(previous);
}

typedef struct Loading
{
	Ledger *ledger;
	EntryKind kind;
} Loading;

static void
add_fetched(void *arg, Datum *values, bool *nulls)
{
	const Loading *loading = arg;

	ledger_add(loading->ledger, loading->kind, DatumGetTimestamp(values[0]),
			   nulls[1] ? NULL : DatumGetJsonbP(values[1]), DatumGetInt64(values[2]));
}

void
ledger_add_quarantined(Ledger *ledger, EntryKind kind, TimeSpan span, const char *condition)
{
	Oid type = ledger->engine->query->time_type;

	if (span.from >= span.until)
		return;
	statement_fetch(
		psprintf("SELECT event_time::%s, source_row::jsonb, quarantine_id::bigint FROM %s "
				 "WHERE reconciled_at IS NULL AND (%s) AND event_time >= %s AND event_time < %s "
				 "AND " ENTRY_IS_WINDOW " IS NOT TRUE",
				 format_type_be(type), qualified_name(ledger->engine->view->quarantine), condition,
				 time_literal(type, span.from), time_literal(type, span.until)),
		NULL, add_fetched, &(Loading){ledger, kind});
}

bool
ledger_take(Ledger *ledger, EntryKind kind, uint32 row, int64 *id)
{
	Identity identity = {row_time(&ledger->engine->rows, row), kind, ""};
	Jsonb *json;
	ListCell *cell;

	if (ledger->shapes == NIL || hash_search(ledger->entries, &identity, HASH_FIND, NULL) == NULL)
		return false;
	json = engine_row_json(ledger->engine, row);
	foreach(cell, ledger->shapes)
	{
		Entries *entries;

		identity.values = values_in_shape(ledger, json, lfirst(cell));
		entries = hash_search(ledger->entries, &identity, HASH_FIND, NULL);
		if (entries == NULL || entries->ids == NIL)
			continue;
		if (id != NULL)
			*id = *(int64 *) llast(entries->ids);
		entries->ids = list_delete_last(entries->ids);
		return true;
	}
	return false;
}
