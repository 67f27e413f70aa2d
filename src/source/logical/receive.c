/*
 * receive.c
 *		Sorts pgoutput's messages, and keeps those that the view has yet to consume.
 *
 * A transaction that changes none of the shard's tables leaves no trace. So with a publication
 * for all tables, the view's own writes cause no further batch.
 */
#include "postgres.h"

#include "replication/logicalproto.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"

#include "source/logical/shard.h"

/* A type that is not built in, or the base type of a domain. */
typedef struct PublishedType
{
	Oid id;
	NameData name;
} PublishedType;

/* The stream begins, or begins again, with the first transaction that commits at or after lsn. */
void
receiver_start(Shard *shard, XLogRecPtr lsn)
{
	list_free_deep(shard->receiver.types);
	shard->receiver = (Receiver){.lsn = lsn, .end = PG_UINT64_MAX};
	record_buffer_reset(&shard->buffer);
	if (shard->position.lsn != lsn)
		shard->position = (ShardPosition){.lsn = lsn};
	shard->position.skips = shard->settings->skips;
}

void
receive_progress(Shard *shard, XLogRecPtr lsn)
{
	if (!shard->receiver.in_transaction)
		shard->receiver.lsn = Min(Max(shard->receiver.lsn, lsn), shard->receiver.end);
}

static const char *
read_string(ByteReader *message)
{
	return read_bytes(message, strnlen(message->next, message->end - message->next) + 1);
}

static int
find_table(const Shard *shard, Oid published_id)
{
	for (int i = 0; i < shard->ntables; i++)
		if (shard->tables[i].published_id == published_id)
			return i;
	return -1;
}

static void
add_commit_record(Shard *shard, char kind, XLogRecPtr lsn)
{
	CommitRecord record = {
		.lsn = lsn, .time = shard->receiver.committed_at, .xid = shard->receiver.xid};

	if (kind == LOGICAL_REP_MSG_COMMIT)
		move_ignored_changes(&record.ignored, &shard->receiver.ignored);
	record_buffer_add(&shard->buffer, (RecordHeader){.kind = kind, .size = sizeof(record)},
					  &record);
}

static void
forward_begin(Shard *shard)
{
	add_commit_record(shard, LOGICAL_REP_MSG_BEGIN, shard->receiver.commit_lsn);
	shard->receiver.forwarded = true;
	align_transaction(shard);
}

static void
receive_begin(Shard *shard, ByteReader *message)
{
	Receiver *receiver = &shard->receiver;

	receiver->commit_lsn = read_uint64(message);
	if (receiver->commit_lsn >= receiver->end)
	{
		receive_progress(shard, receiver->end);
		return;
	}
	receiver->in_transaction = true;
	receiver->forwarded = false;
	receiver->committed_at = (TimestampTz) read_uint64(message);
	receiver->xid = read_uint32(message);
	receiver->changes = 0;
	receiver->consumed_changes = 0;
	if (receiver->commit_lsn == shard->position.partial_commit)
	{
		receiver->consumed_changes = shard->position.partial_changes;
		forward_begin(shard);
	}
}

static void
receive_commit(Shard *shard, ByteReader *message)
{
	XLogRecPtr end;

	(void) read_bytes(message, sizeof(uint8) + sizeof(XLogRecPtr));
	end = read_uint64(message);
	if (shard->receiver.forwarded)
		add_commit_record(shard, LOGICAL_REP_MSG_COMMIT, end);
	shard->receiver.in_transaction = false;
	receive_progress(shard, end);
}

/*
 * Changes to all tables are numbered, so that partial_changes means the same after a restart at
 * which the shard has other tables.
 */
static void
receive_change(Shard *shard, char kind, int table, const ByteReader *body)
{
	Receiver *receiver = &shard->receiver;
	RecordHeader header = {.number = ++receiver->changes,
						   .table = (int16) table,
						   .kind = kind,
						   .change = receiver->change};

	receiver->described = InvalidOid;
	receiver->own_changes += table >= 0;
	if (table < 0 || header.number <= receiver->consumed_changes)
		return;
	if (!receiver->forwarded)
		forward_begin(shard);
	if (kind == LOGICAL_REP_MSG_INSERT || kind == LOGICAL_REP_MSG_MESSAGE)
		header.size = (int32) (body->end - body->next);
	record_buffer_add(&shard->buffer, header, body->next);
}

/*
 * A publication that includes a parent of one of our tables sends the rows under that parent's
 * name. The first such change follows a description of the table that really holds the row.
 */
static void
check_attribution(const Shard *shard, Oid changed)
{
	Oid subtable = shard->receiver.described;

	if (!OidIsValid(subtable) || subtable == changed || shard->publisher == NULL)
		return;
	for (const PublishedTable *table = shard->tables; table < shard->tables + shard->ntables;
		 table++)
		if (changed != table->published_id && evidence_has_subtable(table, subtable))
			report_missed_rows(shard, table, shard->receiver.commit_lsn,
							   "was published under the name of a parent", table->name);
}

static void
receive_row(Shard *shard, char kind, ByteReader *message)
{
	Oid changed = read_uint32(message);

	check_attribution(shard, changed);
	receive_change(shard, kind, find_table(shard, changed), message);
}

static int
truncated_table(const Shard *shard, ByteReader *message)
{
	uint32 count = read_uint32(message);
	int table = -1;

	(void) read_bytes(message, sizeof(uint8));
	while (table < 0 && count-- > 0)
		table = find_table(shard, read_uint32(message));
	return table;
}

/* observe.c lets only a BulkMessage for this view get here. */
static void
receive_bulk_change(Shard *shard, ByteReader *message)
{
	(void) read_bytes(message, sizeof(uint8) + sizeof(XLogRecPtr));
	(void) read_string(message);
	(void) read_bytes(message, sizeof(uint32) + offsetof(BulkMessage, change));
	receive_change(shard, LOGICAL_REP_MSG_MESSAGE, 0, message);
}

static PublishedType *
find_type(const Shard *shard, Oid id)
{
	ListCell *cell;

	foreach(cell, shard->receiver.types)
		if (((PublishedType *) lfirst(cell))->id == id)
			return lfirst(cell);
	return NULL;
}

static void
receive_type(Shard *shard, ByteReader *message)
{
	Oid id = read_uint32(message);
	PublishedType *type = find_type(shard, id);

	if (type == NULL)
	{
		MemoryContext previous = MemoryContextSwitchTo(shard->context);

		type = palloc(sizeof(PublishedType));
		type->id = id;
		shard->receiver.types = lappend(shard->receiver.types, type);
		MemoryContextSwitchTo(previous);
	}
	(void) read_string(message);
	namestrcpy(&type->name, read_string(message));
}

/* Local messages have a column's name as of the change, so match by number in case of a rename. */
static bool
is_input(const Shard *shard, const PublishedTable *table, int input, const char *name)
{
	if (shard->publisher == NULL)
		return get_attnum(table->relation, name) == shard->inputs[input].input->attnum;
	return strcmp(table->columns[input], name) == 0;
}

static void
place_field(const Shard *shard, int table, int field, ByteReader *message, FieldLayout *layouts)
{
	FieldLayout layout = {.field = field};
	const PublishedType *type;
	const char *name;

	(void) read_bytes(message, sizeof(uint8));
	name = read_string(message);
	layout.type = read_uint32(message);
	layout.typmod = (int32) read_uint32(message);
	if ((type = find_type(shard, layout.type)) != NULL)
		layout.type_name = type->name;
	for (int i = 0; i < shard->ninputs; i++)
		if (is_input(shard, &shard->tables[table], i, name))
			layouts[i] = layout;
}

static void
receive_relation(Shard *shard, ByteReader *message)
{
	Oid id = read_uint32(message);
	int table = find_table(shard, id);
	RecordHeader header = {.size = (int32) sizeof(FieldLayout) * shard->ninputs,
						   .table = (int16) table,
						   .kind = LOGICAL_REP_MSG_RELATION};
	FieldLayout *layouts;
	int nfields;

	shard->receiver.described = id;
	if (table < 0)
		return;
	layouts = palloc0(header.size);
	for (int i = 0; i < shard->ninputs; i++)
		layouts[i].field = -1;

	/* The schema, the name and the replica identity. */
	(void) read_string(message);
	(void) read_string(message);
	(void) read_bytes(message, sizeof(uint8));
	nfields = read_uint16(message);
	for (int field = 0; field < nfields; field++)
		place_field(shard, table, field, message, layouts);
	record_buffer_add(&shard->buffer, header, layouts);
	pfree(layouts);
}

void
receive_message(Shard *shard, ByteReader message)
{
	char kind = *read_bytes(&message, 1);

	switch (kind)
	{
		case LOGICAL_REP_MSG_INSERT:
		case LOGICAL_REP_MSG_UPDATE:
		case LOGICAL_REP_MSG_DELETE:
			receive_row(shard, kind, &message);
			break;
		case LOGICAL_REP_MSG_TRUNCATE:
			receive_change(shard, kind, truncated_table(shard, &message), &message);
			break;
		case LOGICAL_REP_MSG_MESSAGE:
			receive_bulk_change(shard, &message);
			break;
		case LOGICAL_REP_MSG_BEGIN:
			receive_begin(shard, &message);
			break;
		case LOGICAL_REP_MSG_COMMIT:
			receive_commit(shard, &message);
			break;
		case LOGICAL_REP_MSG_RELATION:
			receive_relation(shard, &message);
			break;
		case LOGICAL_REP_MSG_TYPE:
			receive_type(shard, &message);
			break;
		case LOGICAL_REP_MSG_ORIGIN:
			break;
		default:
			ereport(ERROR, errcode(ERRCODE_PROTOCOL_VIOLATION),
					errmsg("unexpected replication message \"%c\" %s", kind, shard->place));
	}
}
