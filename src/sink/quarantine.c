/*
 * quarantine.c
 *		Writes the rows and windows that were left out, and why.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "access/table.h"
#include "catalog/pg_type.h"
#include "funcapi.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "utils/builtins.h"
#include "utils/fmgroids.h"
#include "utils/jsonb.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"

#include "shmem/registry.h"
#include "sink/quarantine.h"
#include "sink/writer.h"

#define BUFFER_BYTES ((Size) 1024 * 1024)

static const char *const reason_names[NUM_REASONS] = {"late",		  "partly_late", "future",
													  "invalid_time", "no_match",	 "error"};

/* In the order that they are added to the shape. */
typedef enum QuarantineColumn
{
	COLUMN_ID,
	COLUMN_REASON,
	COLUMN_TIME,
	COLUMN_WATERMARK,
	COLUMN_ROW,
	COLUMN_DETAIL,
	COLUMN_QUARANTINED_AT
} QuarantineColumn;

struct Quarantine
{
	Relation table;
	TableShape shape;
	TableWriter *writer;
	ProgressCounters *counters;
	TupleDesc row_type;
	TupleDesc window_type;
	FmgrInfo to_jsonb;
	MemoryContext buffered;
	const Quarantined *entry;
};

/* One value of an entry on its way to jsonb. */
typedef struct Field
{
	Oid type;
	Datum value;
	Datum converted;
} Field;

static void
set_column(Quarantine *quarantine, QuarantineColumn column, Datum value, bool isnull)
{
	shape_set(&quarantine->shape, quarantine->shape.attnums[column], value, isnull);
}

static void
init_to_jsonb(FmgrInfo *function, Oid type)
{
	Const *argument = makeNullConst(type, -1, InvalidOid);

	fmgr_info(F_TO_JSONB, function);
	fmgr_info_set_expr((Node *) makeFuncExpr(F_TO_JSONB, JSONBOID, list_make1(argument), InvalidOid,
											 InvalidOid, COERCE_EXPLICIT_CALL),
					   function);
}

static void
init_types(Quarantine *quarantine, const ViewQuery *query)
{
	TupleDesc row = CreateTemplateTupleDesc(query->nstream_inputs);
	TupleDesc window = CreateTemplateTupleDesc(2 + query->nkeys);

	for (int i = 0; i < query->nstream_inputs; i++)
		TupleDescInitEntry(row, (AttrNumber) (i + 1), query->inputs[i].name, query->inputs[i].type,
						   -1, 0);
	TupleDescInitEntry(window, 1, "window_start", query->time_type, -1, 0);
	TupleDescInitEntry(window, 2, "window_end", query->time_type, -1, 0);
	for (int i = 0; i < query->nkeys; i++)
		TupleDescInitEntry(window, (AttrNumber) (i + 3), query->outputs[query->keys[i].output].name,
						   exprType((Node *) query->keys[i].expression), -1, 0);
	quarantine->row_type = BlessTupleDesc(row);
	quarantine->window_type = BlessTupleDesc(window);
	init_to_jsonb(&quarantine->to_jsonb, RECORDOID);
}

/* The counters number the rows, and count them. */
Quarantine *
quarantine_open(Oid relation, const ViewQuery *query, ProgressCounters *counters)
{
	Quarantine *quarantine = palloc0(sizeof(Quarantine));
	Relation table = table_open(relation, RowExclusiveLock);
	TableShape *shape = &quarantine->shape;

	shape_init(shape, table);
	(void) shape_add(shape, table, "quarantine_id", INT8OID);
	(void) shape_add(shape, table, "reason", TEXTOID);
	(void) shape_add(shape, table, "event_time", query->time_type);
	(void) shape_add(shape, table, "watermark", query->time_type);
	(void) shape_add(shape, table, "source_row", JSONBOID);
	(void) shape_add(shape, table, "detail", TEXTOID);
	(void) shape_add(shape, table, "quarantined_at", TIMESTAMPTZOID);
	(void) shape_add(shape, table, "reconciled_at", TIMESTAMPTZOID);
	set_column(quarantine, COLUMN_QUARANTINED_AT, TimestampTzGetDatum(clock_now()), false);
	init_types(quarantine, query);
	quarantine->table = table;
	quarantine->writer = writer_open(table, shape);
	quarantine->counters = counters;
	quarantine->buffered = AllocSetContextCreate(CurrentMemoryContext, "windowstream quarantine",
												 ALLOCSET_DEFAULT_SIZES);
	return quarantine;
}

static TupleDesc
entry_type(const Quarantine *quarantine)
{
	return quarantine->entry->is_window ? quarantine->window_type : quarantine->row_type;
}

static void
set_source_row(void *arg)
{
	Quarantine *quarantine = arg;
	const Quarantined *entry = quarantine->entry;
	HeapTuple row = heap_form_tuple(entry_type(quarantine), entry->values, entry->nulls);

	set_column(quarantine, COLUMN_ROW, FunctionCall1(&quarantine->to_jsonb, HeapTupleGetDatum(row)),
			   false);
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

/*
 * A value that jsonb refuses, such as a json with \u0000, is kept as a string if that is possible.
 */
static void
set_source_row_by_field(void *arg)
{
	Quarantine *quarantine = arg;
	const Quarantined *entry = quarantine->entry;
	TupleDesc columns = entry_type(quarantine);
	JsonbParseState *state = NULL;

	(void) pushJsonbValue(&state, WJB_BEGIN_OBJECT, NULL);
	for (int i = 0; i < columns->natts; i++)
	{
		char *name = NameStr(TupleDescAttr(columns, i)->attname);
		Field field = {TupleDescAttr(columns, i)->atttypid, entry->values[i]};
		JsonbValue key = {.type = jbvString, .val.string = {(int) strlen(name), name}};
		JsonbValue value = {.type = jbvNull};

		if (!entry->nulls[i])
		{
			if (run_guarded(convert_field, &field) != NULL &&
				run_guarded(convert_field_as_text, &field) != NULL)
				continue;
			JsonbToJsonbValue(DatumGetJsonbP(field.converted), &value);
		}
		(void) pushJsonbValue(&state, WJB_KEY, &key);
		(void) pushJsonbValue(&state, WJB_VALUE, &value);
	}
	set_column(quarantine, COLUMN_ROW,
			   JsonbPGetDatum(JsonbValueToJsonb(pushJsonbValue(&state, WJB_END_OBJECT, NULL))),
			   false);
}

/* With "careful", a row that jsonb cannot hold is recorded as well as it can be. */
void
quarantine_put(Quarantine *quarantine, const Quarantined *entry, bool careful)
{
	MemoryContext previous = MemoryContextSwitchTo(quarantine->buffered);
	const char *detail = entry->detail;
	const char *error = NULL;
	int64 id = 0;

	quarantine->entry = entry;
	if (careful)
		error = run_guarded(set_source_row, quarantine);
	else
		set_source_row(quarantine);
	if (error != NULL && (error = run_guarded(set_source_row_by_field, quarantine)) != NULL)
	{
		set_column(quarantine, COLUMN_ROW, 0, true);
		detail = psprintf("%s%ssource_row is missing: %s", detail ? detail : "", detail ? "; " : "",
						  error);
	}
	quarantine->counters->quarantined[entry->reason]++;
	for (int i = 0; i < NUM_REASONS; i++)
		id += quarantine->counters->quarantined[i];
	set_column(quarantine, COLUMN_ID, Int64GetDatum(id), false);
	set_column(quarantine, COLUMN_REASON, CStringGetTextDatum(reason_names[entry->reason]), false);
	set_column(quarantine, COLUMN_TIME, entry->time.value, entry->time.isnull);
	set_column(quarantine, COLUMN_WATERMARK, TimestampGetDatum(entry->watermark),
			   entry->watermark == TIME_MIN);
	set_column(quarantine, COLUMN_DETAIL, detail ? CStringGetTextDatum(detail) : 0, detail == NULL);
	writer_insert(quarantine->writer,
				  heap_form_tuple(quarantine->shape.table, quarantine->shape.values,
								  quarantine->shape.nulls));
	MemoryContextSwitchTo(previous);
	if (MemoryContextMemAllocated(quarantine->buffered, false) > BUFFER_BYTES)
	{
		writer_flush(quarantine->writer);
		MemoryContextReset(quarantine->buffered);
	}
}

void
quarantine_close(Quarantine *quarantine)
{
	writer_close(quarantine->writer);
	table_close(quarantine->table, NoLock);
}
