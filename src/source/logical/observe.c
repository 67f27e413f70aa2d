/*
 * observe.c
 *		Sees the changes to a local stream that its publication leaves out.
 *
 * Decoding hands pgoutput every change in the database, and pgoutput passes on those that the
 * publication wanted at that moment. The callbacks here stand in front of pgoutput's. An insert
 * into the stream that it does not pass on is a gap, whatever the cause. Any other change is
 * counted, so a publication of inserts will do, and the table needs no replica identity.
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
#include "utils/syscache.h"

#include "source/logical/shard.h"
#include "util/invalidation.h"

typedef struct KnownPartition
{
	Oid id;
	uint64 generation;
	bool in_stream;
} KnownPartition;

static OutputPluginCallbacks pgoutput;

/* What has been looked up holds until the next invalidation, which starts a new generation. */
static uint64 generation = 1;
static HTAB *known_partitions;
static uint64 publication_generation;
static bool has_publication;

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

static bool
is_in_stream(const Shard *shard, Oid relation, const FormData_pg_class *form)
{
	KnownPartition *known;
	bool found;

	if (relation == shard->view->stream || !form->relispartition)
		return relation == shard->view->stream;
	known = hash_search(known_partitions, &relation, HASH_ENTER, &found);
	if (!found || known->generation != generation)
	{
		List *ancestors = get_partition_ancestors(relation);

		known->in_stream = list_member_oid(ancestors, shard->view->stream);
		known->generation = generation;
		list_free(ancestors);
	}
	return known->in_stream;
}

/* Reports a gap if part of the stream was unlogged or foreign: such inserts never reach the WAL. */
static void
check_is_logged(const Shard *shard, const ReorderBufferTXN *transaction, Oid relation)
{
	HeapTuple tuple = SearchSysCache1(RELOID, ObjectIdGetDatum(relation));
	Form_pg_class form;

	if (!HeapTupleIsValid(tuple))
		return;
	form = (Form_pg_class) GETSTRUCT(tuple);
	if ((form->relkind == RELKIND_FOREIGN_TABLE ||
		 (form->relkind == RELKIND_RELATION && form->relpersistence != RELPERSISTENCE_PERMANENT)) &&
		is_in_stream(shard, relation, form))
		report_missed_rows(shard, &shard->tables[0], transaction->final_lsn,
						   "was not an ordinary, logged table for a time", NameStr(form->relname));
	ReleaseSysCache(tuple);
}

static void
observe_change(LogicalDecodingContext *decoder, ReorderBufferTXN *transaction, Relation relation,
			   ReorderBufferChange *change)
{
	Shard *shard = decoder->output_writer_private;
	Receiver *receiver = &shard->receiver;
	int64 received = receiver->own_changes;

	/* This finds a table that one transaction has set unlogged, filled and set logged again. */
	if (OidIsValid(relation->rd_rel->relrewrite))
	{
		check_is_logged(shard, transaction, relation->rd_rel->relrewrite);
		return;
	}
	if (publication_exists(shard))
		pgoutput.change_cb(decoder, transaction, relation, change);
	if (receiver->own_changes > received ||
		!is_in_stream(shard, RelationGetRelid(relation), relation->rd_rel))
		return;
	if (change->action == REORDER_BUFFER_CHANGE_INSERT)
		report_missed_rows(shard, &shard->tables[0], transaction->final_lsn,
						   "had inserts that were not published",
						   RelationGetRelationName(relation));
	receiver->ignored.updates += change->action == REORDER_BUFFER_CHANGE_UPDATE;
	receiver->ignored.deletes += change->action == REORDER_BUFFER_CHANGE_DELETE;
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
			check_is_logged(decoder->output_writer_private, transaction, message->rc.relId);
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
	pgoutput = decoder->callbacks;
	decoder->callbacks.change_cb = observe_change;
	decoder->callbacks.truncate_cb = observe_truncate;
	decoder->callbacks.commit_cb = observe_commit;
	decoder->reorder->output_rewrites = true;
}
