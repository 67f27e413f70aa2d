/*
 * capture.c
 *		Copying a table's new and changed rows to its queue.
 *
 * A capture trigger's WHEN clause is capture(NEW.tableoid, stream id, '{epoch, tag, ...}', NEW.a,
 * ...). It runs inline as the writer and returns false, so PostgreSQL keeps no event for each row.
 *
 * Other changes are counted, and the counts travel with the transaction's rows. The triggers for
 * UPDATE and DELETE call capture(OLD.tableoid, stream id, 'update') and so on in the same way.
 *
 * Where a view corrects, every trigger passes columns, and the array ends with a RowChange. The
 * trigger for UPDATE makes two calls, with the old row and then with the new one.
 */
#include "postgres.h"

#include "access/sysattr.h"
#include "catalog/partition.h"
#include "catalog/pg_type.h"
#include "nodes/nodeFuncs.h"
#include "utils/array.h"
#include "utils/builtins.h"
#include "utils/datum.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"

#include "catalog/restoring.h"
#include "source/capture/capture.h"
#include "source/capture/known_tables.h"
#include "source/capture/trigger.h"

/* A stream that a table's rows belong to. */
typedef struct Membership
{
	int32 stream_id;
	Oid stream;
	int32 epoch;
	int ntags;
	Oid types[FLEXIBLE_ARRAY_MEMBER]; /* by tag; invalid where no view reads it */
} Membership;

static Size
membership_size(int ntags)
{
	return offsetof(Membership, types) + sizeof(Oid) * ntags;
}

static Membership *
look_up_membership(Oid table, int32 stream_id)
{
	Stream *stream = stream_find(stream_id, NULL);
	Membership *membership;
	ListCell *cell;

	if (stream == NULL || (stream->relation != table &&
						   !(get_rel_relispartition(table) &&
							 list_member_oid(get_partition_ancestors(table), stream->relation))))
		return NULL;
	membership = palloc(membership_size(list_length(stream->columns)));
	membership->stream_id = stream_id;
	membership->stream = stream->relation;
	membership->epoch = stream->epoch;
	membership->ntags = list_length(stream->columns);
	foreach(cell, stream->columns)
		membership->types[foreach_current_index(cell)] =
			lfirst(cell) ? get_atttype(table, get_attnum(table, lfirst(cell))) : InvalidOid;
	return membership;
}

/*
 * NULL if nothing is to be captured: the stream is being restored, or the trigger is no stream's,
 * as after a restore of only the table or only the schema.
 */
static const Membership *
find_membership(Oid table, int32 stream_id)
{
	Membership *membership;
	KnownTable *entry;
	MemoryContext caller;
	ListCell *cell;

	foreach(cell, known_table(table)->memberships)
	{
		if (((Membership *) lfirst(cell))->stream_id == stream_id)
			return lfirst(cell);
	}
	membership = look_up_membership(table, stream_id);
	if (membership == NULL || restoring_stream(stream_id))
		return NULL;
	entry = known_table(table);
	caller = MemoryContextSwitchTo(entry->context);
	entry->memberships =
		lappend(entry->memberships, memcpy(palloc(membership_size(membership->ntags)), membership,
										   membership_size(membership->ntags)));
	MemoryContextSwitchTo(caller);
	return membership;
}

static void refuse_call(void) __attribute__((noreturn));

static void
refuse_call(void)
{
	ereport(ERROR, errcode(ERRCODE_E_R_I_E_TRIGGER_PROTOCOL_VIOLATED),
			errmsg("the capture function can only be called by a view's own trigger"),
			errhint("Use windowstream.create_view() to capture a table."));
}

/*
 * Only in a trigger's WHEN clause is the first argument the tableoid of OUTER_VAR (NEW) or
 * INNER_VAR (OLD), so a user cannot forge rows by calling the function from a query.
 */
bool
capture_call_is_valid(Node *call)
{
	List *arguments = call && IsA(call, FuncExpr) ? ((FuncExpr *) call)->args : NIL;
	Var *table = list_length(arguments) > CAPTURE_ARG_LAYOUT ? linitial(arguments) : NULL;

	if (table == NULL || !IsA(table, Var) ||
		(table->varno != OUTER_VAR && table->varno != INNER_VAR) ||
		table->varattno != TableOidAttributeNumber || !IsA(lsecond(arguments), Const) ||
		!IsA(lthird(arguments), Const) || lsecond_node(Const, arguments)->constisnull ||
		lthird_node(Const, arguments)->constisnull)
		return false;
	return exprType(lthird(arguments)) == INT4ARRAYOID ||
		   (table->varno == INNER_VAR && exprType(lthird(arguments)) == TEXTOID);
}

static ChangeKind
checked_kind(List *arguments)
{
	char *event = TextDatumGetCString(lthird_node(Const, arguments)->constvalue);

	if (strcmp(event, "update") == 0)
		return CHANGE_UPDATE;
	if (strcmp(event, "delete") == 0)
		return CHANGE_DELETE;
	refuse_call();
}

/* Readers trust a chunk's bytes to be of the column's type, so check the arguments' types. */
static void
set_layout(Capture *capture, List *arguments, const Membership *membership)
{
	ArrayType *array = DatumGetArrayTypeP(lthird_node(Const, arguments)->constvalue);
	const int32 *numbers = (const int32 *) ARR_DATA_PTR(array);
	int ncolumns = list_length(arguments) - CAPTURE_ARG_FIRST_COLUMN;
	bool has_change = ARR_NDIM(array) == 1 && ARR_DIMS(array)[0] == ncolumns + 2;
	ChunkLayout *layout;

	if (ARR_NDIM(array) != 1 || ARR_HASNULL(array) ||
		ARR_DIMS(array)[0] != ncolumns + 1 + has_change || numbers[0] <= 0)
		refuse_call();
	capture->change = has_change ? (RowChange) numbers[ncolumns + 1] : ROW_INSERTED;
	if ((uint32) capture->change > ROW_NEW ||
		change_removes(capture->change) != (linitial_node(Var, arguments)->varno == INNER_VAR))
		refuse_call();
	capture->layout = layout = chunk_layout_create(numbers[0], ncolumns + has_change);
	for (int i = 0; i < ncolumns; i++)
	{
		int tag = numbers[i + 1];
		Oid type = exprType(list_nth(arguments, CAPTURE_ARG_FIRST_COLUMN + i));

		if (tag < 1 || tag > membership->ntags ||
			(OidIsValid(membership->types[tag - 1]) && membership->types[tag - 1] != type))
			refuse_call();
		chunk_column_init(&layout->columns[i], tag, type);
	}
	if (!has_change)
		return;
	chunk_column_init(&layout->columns[ncolumns], ROW_CHANGE_TAG, CHAROID);
	capture->row = palloc(sizeof(NullableDatum) * layout->ncolumns);
	capture->row[ncolumns] = (NullableDatum){CharGetDatum((char) capture->change), false};
}

Capture *
capture_prepare(Node *call, Oid table)
{
	List *arguments = castNode(FuncExpr, call)->args;
	const Membership *membership =
		find_membership(table, DatumGetInt32(lsecond_node(Const, arguments)->constvalue));
	Capture *capture = palloc0(sizeof(Capture));

	/*
	 * A row that moves to another partition is a delete and an insert. For the sake of foreign
	 * keys, PostgreSQL may then test the triggers for UPDATE of the partitioned table itself.
	 */
	if (membership == NULL || get_rel_relkind(table) == RELKIND_PARTITIONED_TABLE)
		return capture;
	if (exprType(lthird(arguments)) == INT4ARRAYOID)
		set_layout(capture, arguments, membership);
	else
		capture->kind = checked_kind(arguments);
	capture->stream_id = membership->stream_id;
	capture->stream = membership->stream;
	capture->epoch = membership->epoch;
	return capture;
}

/*
 * A restore can give the table its stream without invalidating the table. A codec that writes text
 * forms depends on its type's definition, which can change in the same way.
 */
bool
capture_can_be_copied(const Capture *capture)
{
	for (int i = 0; capture->layout != NULL && i < capture->layout->ncolumns; i++)
	{
		if (capture->layout->columns[i].codec.form == CODEC_TEXT)
			return false;
	}
	return OidIsValid(capture->stream);
}

Capture *
capture_copy(const Capture *capture)
{
	Capture *copy = memcpy(palloc(sizeof(Capture)), capture, sizeof(Capture));
	const ChunkLayout *layout = capture->layout;
	Size size;

	if (layout == NULL)
		return copy;
	size = offsetof(ChunkLayout, columns) + sizeof(ChunkColumn) * layout->ncolumns;
	copy->layout = memcpy(palloc(size), layout, size);
	size = sizeof(NullableDatum) * layout->ncolumns;
	if (capture->row != NULL)
		copy->row = memcpy(palloc(size), capture->row, size);
	return copy;
}

void
capture_open(Capture *capture)
{
	if (OidIsValid(capture->stream))
		capture->spool = spool_for_stream(capture->stream_id, capture->stream);
}

Capture *
capture_begin(FunctionCallInfo fcinfo)
{
	MemoryContext caller;
	Capture *capture;

	if (!capture_call_is_valid(fcinfo->flinfo->fn_expr))
		refuse_call();
	caller = MemoryContextSwitchTo(fcinfo->flinfo->fn_mcxt);
	capture = capture_prepare(fcinfo->flinfo->fn_expr, PG_GETARG_OID(CAPTURE_ARG_TABLE));
	MemoryContextSwitchTo(caller);
	capture_open(capture);
	fcinfo->flinfo->fn_extra = capture;
	return capture;
}

/* A value that is only stored differently counts as changed, which spares detoasting it. */
static bool
rows_differ(const ChunkLayout *layout, const NullableDatum *a, const NullableDatum *b)
{
	for (int i = 0; i < layout->ncolumns - 1; i++)
	{
		const Codec *codec = &layout->columns[i].codec;

		if (a[i].isnull != b[i].isnull ||
			(!a[i].isnull && a[i].value != b[i].value &&
			 !datumIsEqual(a[i].value, b[i].value, codec->by_value, codec->length)))
			return true;
	}
	return false;
}

void
capture_change(Capture *capture, const NullableDatum *columns)
{
	/* From an update's first call to its second. Nothing runs between the two. */
	static const NullableDatum *old_row;
	ChunkLayout *layout = capture->layout;

	for (int i = 0; i < layout->ncolumns - 1; i++)
		capture->row[i] = columns[i];
	if (capture->change == ROW_OLD)
		old_row = capture->row;
	else if (capture->change == ROW_NEW)
	{
		const NullableDatum *replaced = old_row;

		old_row = NULL;
		if (replaced == NULL)
			refuse_call();
		spool_count(capture->spool, capture->epoch, CHANGE_UPDATE, 1);
		if (rows_differ(layout, replaced, capture->row))
			spool_add_update(capture->spool, layout, replaced, capture->row);
	}
	else
	{
		if (capture->change == ROW_DELETED)
			spool_count(capture->spool, capture->epoch, CHANGE_DELETE, 1);
		spool_add(capture->spool, layout, capture->row);
	}
}

void
capture_count_updates(Capture *capture, int64 nrows)
{
	if (capture->spool != NULL && nrows > 0)
		spool_count(capture->spool, capture->epoch, CHANGE_UPDATE, nrows);
}

void
capture_bulk_change(const StreamReader *reader, const BulkChange *change)
{
	Stream *stream = reader ? stream_find(reader->stream_id, NULL) : NULL;

	if (stream != NULL && OidIsValid(stream->relation) && !restoring_stream(stream->id))
		spool_add_bulk_change(spool_for_stream(stream->id, stream->relation), stream->epoch,
							  change);
}

void
capture_count_truncate(const TriggerData *data)
{
	const Membership *membership;

	if (data == NULL || !TRIGGER_FIRED_BY_TRUNCATE(data->tg_event) ||
		data->tg_trigger->tgnargs == 0)
		refuse_call();
	membership = find_membership(RelationGetRelid(data->tg_relation),
								 pg_strtoint32(data->tg_trigger->tgargs[0]));
	if (membership != NULL)
		spool_count(spool_for_stream(membership->stream_id, membership->stream), membership->epoch,
					CHANGE_TRUNCATE, 1);
}

/*
 * Partitions do not inherit a TRUNCATE trigger. Each statement must count once: by the trigger if
 * it names the stream's table, and otherwise here, for its first partition. PostgreSQL reports a
 * table before its partitions, so the first call of a statement tells which case it is.
 */
void
capture_count_truncated_partition(Oid table)
{
	ListCell *cell;

	foreach(cell, trigger_streams(table))
	{
		const Membership *membership = find_membership(table, lfirst_int(cell));
		Spool *spool =
			membership ? spool_for_stream(membership->stream_id, membership->stream) : NULL;

		if (spool != NULL && spool_is_new_statement(spool) && table != membership->stream)
			spool_count(spool, membership->epoch, CHANGE_TRUNCATE, 1);
	}
}
