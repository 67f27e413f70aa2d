/*
 * observe.c
 *		Sees the changes to a local stream that its publication leaves out.
 *
 * Decoding hands pgoutput every change in the database, and pgoutput passes on those that the
 * publication wanted at that moment. The callbacks here stand in front of pgoutput's. An insert
 * into the stream that it does not pass on is a gap, whatever the cause. Any other change is
 * counted, so a publication of inserts will do, and the table needs no replica identity.
 *
 * For a view that corrects, the old and new rows of such a change are handed to pgoutput as
 * inserts, and the receiver is told what they stand for. Whatever is still missing then is no gap,
 * but a BulkChange.
 *
 * The catalogs are read as they were when the change was made.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "catalog/partition.h"
#include "catalog/pg_publication.h"
#include "utils/inval.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"
#include "utils/relcache.h"
#include "utils/syscache.h"

#include "source/logical/shard.h"
#include "util/invalidation.h"

typedef struct KnownPartition
{
	Oid id;
	uint64 generation;
	bool in_stream;
	uint64 identity_generation;
	bool has_old_values;
} KnownPartition;

static OutputPluginCallbacks pgoutput;

/* What has been looked up holds until the next invalidation, which starts a new generation. */
static uint64 generation = 1;
static HTAB *known_partitions;
static uint64 publication_generation;
static bool has_publication;

/* The last commit that has got a BulkChange for missed rows. */
static XLogRecPtr noted_commit;

static void
note_relation_change(Oid relation)
{
	generation++;
}

static void
note_publication_change(Datum arg, int cache, uint32 hash)
{
	generation++;
}

/* Before PostgreSQL 18, pgoutput raises without its publication, even inside a skipped gap. */
static bool
publication_exists(const Shard *shard)
{
	if (publication_generation != generation)
	{
		has_publication = OidIsValid(get_publication_oid(shard->publication, true));
		publication_generation = generation;
	}
	return has_publication;
}

static KnownPartition *
known_partition(Oid relation)
{
	bool found;
	KnownPartition *known = hash_search(known_partitions, &relation, HASH_ENTER, &found);

	if (!found)
		known->generation = known->identity_generation = 0;
	return known;
}

static bool
is_in_stream(const Shard *shard, Oid relation, const FormData_pg_class *form)
{
	KnownPartition *known;

	if (relation == shard->view->stream || !form->relispartition)
		return relation == shard->view->stream;
	known = known_partition(relation);
	if (known->generation != generation)
	{
		List *ancestors = get_partition_ancestors(relation);

		known->in_stream = list_member_oid(ancestors, shard->view->stream);
		known->generation = generation;
		list_free(ancestors);
	}
	return known->in_stream;
}

static bool
has_old_values(const Shard *shard, Relation table)
{
	KnownPartition *known = known_partition(RelationGetRelid(table));

	if (known->identity_generation != generation)
	{
		known->has_old_values =
			identity_covers(table, RelationGetIdentityKeyBitmap(table), shard->view->stream,
							query_stream_columns(shard->query));
		known->identity_generation = generation;
	}
	return known->has_old_values;
}

static void
note_missed_rows(LogicalDecodingContext *decoder, ReorderBufferTXN *transaction, const char *cause,
				 const char *name)
{
	const Shard *shard = decoder->output_writer_private;
	BulkMessage message = {bulk_message_signature(shard->view), UNKNOWN_CHANGES};

	if (!view_corrects(shard->view))
		report_missed_rows(shard, &shard->tables[0], transaction->final_lsn, cause, name);
	else if (noted_commit != transaction->final_lsn)
		pgoutput.message_cb(decoder, transaction, transaction->final_lsn, true, MESSAGE_PREFIX,
							sizeof(message), (const char *) &message);
	noted_commit = transaction->final_lsn;
}

/* Notes if part of the stream was unlogged or foreign: such inserts never reach the WAL. */
static void
check_is_logged(LogicalDecodingContext *decoder, ReorderBufferTXN *transaction, Oid relation)
{
	HeapTuple tuple = SearchSysCache1(RELOID, ObjectIdGetDatum(relation));
	Form_pg_class form;

	if (!HeapTupleIsValid(tuple))
		return;
	form = (Form_pg_class) GETSTRUCT(tuple);
	if ((form->relkind == RELKIND_FOREIGN_TABLE ||
		 (form->relkind == RELKIND_RELATION && form->relpersistence != RELPERSISTENCE_PERMANENT)) &&
		is_in_stream(decoder->output_writer_private, relation, form))
		note_missed_rows(decoder, transaction, "was not an ordinary, logged table for a time",
						 NameStr(form->relname));
	ReleaseSysCache(tuple);
}

/* Returns whether pgoutput has passed the change on. */
static bool
publish(LogicalDecodingContext *decoder, ReorderBufferTXN *transaction, Relation relation,
		ReorderBufferChange *change)
{
	Shard *shard = decoder->output_writer_private;
	int64 received = shard->receiver.own_changes;

	if (publication_exists(shard))
		pgoutput.change_cb(decoder, transaction, relation, change);
	return shard->receiver.own_changes > received;
}

static bool
publish_as_insert(LogicalDecodingContext *decoder, ReorderBufferTXN *transaction, Relation relation,
				  const ReorderBufferChange *change, RowChange part)
{
	Receiver *receiver = &((Shard *) decoder->output_writer_private)->receiver;
	ReorderBufferChange insert = *change;
	bool is_published;

	insert.action = REORDER_BUFFER_CHANGE_INSERT;
	insert.data.tp.oldtuple = NULL;
	if (change_removes(part))
		insert.data.tp.newtuple = change->data.tp.oldtuple;
	receiver->change = part;
	is_published = publish(decoder, transaction, relation, &insert);
	receiver->change = ROW_INSERTED;
	return is_published;
}

/* An update without an old row has left the replica identity alone, and so the view's columns. */
static bool
publish_versions(LogicalDecodingContext *decoder, ReorderBufferTXN *transaction, Relation relation,
				 const ReorderBufferChange *change)
{
	bool is_update = change->action == REORDER_BUFFER_CHANGE_UPDATE;

	if (!has_old_values(decoder->output_writer_private, relation))
		return false;
	if (change->data.tp.oldtuple == NULL)
		return is_update;
	if (!publish_as_insert(decoder, transaction, relation, change,
						   is_update ? ROW_OLD : ROW_DELETED))
		return false;
	if (!is_update || publish_as_insert(decoder, transaction, relation, change, ROW_NEW))
		return true;

	/* A row filter has kept the new row back. A BulkChange must come in its place. */
	noted_commit = InvalidXLogRecPtr;
	return false;
}

static void
observe_change(LogicalDecodingContext *decoder, ReorderBufferTXN *transaction, Relation relation,
			   ReorderBufferChange *change)
{
	Shard *shard = decoder->output_writer_private;
	bool is_insert = change->action == REORDER_BUFFER_CHANGE_INSERT;
	bool needs_versions = !is_insert && view_corrects(shard->view);

	/* This finds a table that one transaction has set unlogged, filled and set logged again. */
	if (OidIsValid(relation->rd_rel->relrewrite))
	{
		check_is_logged(decoder, transaction, relation->rd_rel->relrewrite);
		return;
	}
	if ((!needs_versions && publish(decoder, transaction, relation, change)) ||
		!is_in_stream(shard, RelationGetRelid(relation), relation->rd_rel))
		return;
	if (is_insert || (needs_versions && !publish_versions(decoder, transaction, relation, change)))
		note_missed_rows(decoder, transaction, "had inserts that were not published",
						 RelationGetRelationName(relation));
	shard->receiver.ignored.updates += change->action == REORDER_BUFFER_CHANGE_UPDATE;
	shard->receiver.ignored.deletes += change->action == REORDER_BUFFER_CHANGE_DELETE;
}

static void
observe_message(LogicalDecodingContext *decoder, ReorderBufferTXN *transaction, XLogRecPtr lsn,
				bool is_transactional, const char *prefix, Size size, const char *content)
{
	const View *view = ((Shard *) decoder->output_writer_private)->view;
	uint64 signature = bulk_message_signature(view);

	if (is_transactional && view_corrects(view) && strcmp(prefix, MESSAGE_PREFIX) == 0 &&
		size == sizeof(BulkMessage) && memcmp(content, &signature, sizeof(signature)) == 0)
		pgoutput.message_cb(decoder, transaction, lsn, true, prefix, size, content);
}

static void
observe_truncate(LogicalDecodingContext *decoder, ReorderBufferTXN *transaction, int nrelations,
				 Relation relations[], ReorderBufferChange *change)
{
	Shard *shard = decoder->output_writer_private;
	int64 received = shard->receiver.own_changes;
	bool in_stream = false;

	if (publication_exists(shard))
		pgoutput.truncate_cb(decoder, transaction, nrelations, relations, change);
	for (int i = 0; i < nrelations; i++)
		in_stream |= is_in_stream(shard, RelationGetRelid(relations[i]), relations[i]->rd_rel);
	if (in_stream && shard->receiver.own_changes == received)
		shard->receiver.ignored.truncates++;
}

/* A transaction's invalidations name the tables whose definition it has changed. */
static void
observe_commit(LogicalDecodingContext *decoder, ReorderBufferTXN *transaction, XLogRecPtr lsn)
{
	for (uint32 i = 0; i < transaction->ninvalidations; i++)
	{
		const SharedInvalidationMessage *message = &transaction->invalidations[i];

		if (message->id == SHAREDINVALRELCACHE_ID)
			check_is_logged(decoder, transaction, message->rc.relId);
	}
	pgoutput.commit_cb(decoder, transaction, lsn);
}

/* The decoder's output_writer_private must be the shard. A worker has one decoder at a time. */
void
observe_decoder(LogicalDecodingContext *decoder)
{
	HASHCTL layout = {.keysize = sizeof(Oid), .entrysize = sizeof(KnownPartition)};

	if (known_partitions == NULL)
	{
		known_partitions =
			hash_create("windowstream partitions", 64, &layout, HASH_ELEM | HASH_BLOBS);
		listen_to_relations(note_relation_change);
		CacheRegisterSyscacheCallback(PUBLICATIONOID, note_publication_change, (Datum) 0);
	}
	generation++;
	noted_commit = InvalidXLogRecPtr;
	pgoutput = decoder->callbacks;
	decoder->callbacks.change_cb = observe_change;
	decoder->callbacks.truncate_cb = observe_truncate;
	decoder->callbacks.message_cb = observe_message;
	decoder->callbacks.commit_cb = observe_commit;
	decoder->reorder->output_rewrites = true;
}
