/*
 * checkpoint.c
 *		Saves buckets to a table and loads them again.
 *
 * A bucket's pieces form one stream of records, each with some panes of one key. Loading plays
 * them in order. That a pane has closed is not recorded, since the watermark tells.
 */
#include "postgres.h"

#include "mb/pg_wchar.h"
#include "miscadmin.h"
#include "utils/memutils.h"
#include "utils/snapmgr.h"

#include "catalog/pieces.h"
#include "shmem/fail_point.h"
#include "state/checkpoint.h"
#include "state/long_records.h"

/* In place of the number of bytes that a blob keeps. */
#define NO_BLOB PG_UINT32_MAX
#define KEEPS_ALL (PG_UINT32_MAX - 1)

/* In place of a record's number of panes. */
#define REMOVED_KEY PG_UINT32_MAX
#define REMOVED_PANES (PG_UINT32_MAX - 1)

/* A record that is searched for changes is too long if fewer than one in so many panes have any. */
#define CHANGED_PANE_SHARE 64

typedef struct PieceWriter
{
	BucketEntry *entry;
	StringInfoData piece;
} PieceWriter;

typedef struct Saver
{
	int32 view_id;
	bool whole;
	Distribution distribution;
	PieceWriter *writers;
	int nwriters;
	int depth; /* for heirs, the bits of a hash from here on choose a writer */
	StringInfoData record;
	MemoryContext scratch;
} Saver;

static PieceRange
pieces_of(int32 view_id, const BucketEntry *entry)
{
	return (PieceRange){view_id, entry->id, entry->first_piece, entry->end_piece,
						entry->saved_bytes};
}

static void
write_piece(Saver *saver, PieceWriter *writer)
{
	BucketEntry *entry = writer->entry;

	if (writer->piece.len == SEAL_SIZE)
		return;
	piece_insert(pieces_of(saver->view_id, entry), &writer->piece);
	entry->end_piece++;
	entry->saved_bytes += writer->piece.len;
	sealed_begin(&writer->piece);
	fail_point("checkpoint.piece_written");
}

static void
begin_record(Saver *saver, const Key *key, KeyForm form)
{
	saver->record.len = sizeof(uint32);
	key_write(form, key, &saver->record);
}

static void
end_record(Saver *saver, PieceWriter *writer)
{
	uint32 length = saver->record.len - sizeof(uint32);
	ByteReader rest = byte_reader(saver->record.data, saver->record.len);

	memcpy(saver->record.data, &length, sizeof(length));
	while (!reader_at_end(&rest))
	{
		Size size = Min(rest.end - rest.next, PIECE_SIZE - writer->piece.len);

		write_bytes(&writer->piece, read_bytes(&rest, size), size);
		if (writer->piece.len == PIECE_SIZE)
			write_piece(saver, writer);
	}
}

/* Without a blob, "kept" is written alone. */
static void
write_blob(Saver *saver, Blob *blob, uint32 kept)
{
	uint32 skipped = kept == KEEPS_ALL ? 0 : kept;

	write_field(&saver->record, kept);
	if (blob == NULL)
		return;
	write_field(&saver->record, blob->length);
	write_bytes(&saver->record, blob->data + skipped, blob->length - skipped);
	blob->saved = blob->length;
}

static void
write_pane(Saver *saver, Bucket *bucket, Pane *pane)
{
	AggregateSet *aggregates = bucket->layout->aggregates;

	if (aggregates->needs_settling)
	{
		MemoryContext previous = MemoryContextSwitchTo(saver->scratch);

		aggregates_settle(aggregates, &bucket->arena, pane->state);
		MemoryContextSwitchTo(previous);
		MemoryContextReset(saver->scratch);
	}
	pane->state[0] &= ~MARK_DIRTY;
	write_bytes(&saver->record, pane, bucket->layout->pane_size);
	for (int i = 0; i < aggregates->nblobs; i++)
	{
		ArenaRef ref = *(ArenaRef *) (pane->state + aggregates->blob_offsets[i]);
		Blob *blob = ref ? blob_at(&bucket->arena, ref) : NULL;

		if (saver->distribution == SAVE_SUMMARIES && bucket->layout->appended_blobs[i])
			write_blob(saver, NULL, NO_BLOB);
		else if (bucket->lacks_rows && bucket->layout->appended_blobs[i])
			write_blob(saver, blob ? blob : &(Blob){0}, KEEPS_ALL);
		else
			write_blob(saver, blob, blob == NULL ? NO_BLOB : saver->whole ? 0 : blob->saved);
	}
}

/* Most rows land in a key's last panes, so a long hop need not be searched to its start. */
static int
first_dirty_pane(const KeyRef *ref)
{
	int first = key_npanes(ref);

	if (ref->record->header & MARK_DEEP)
		return 0;
	for (int i = first - 1; i >= 0 && i + SHALLOW_PANES >= first; i--)
	{
		if (key_pane(ref, i)->state[0] & MARK_DIRTY)
			first = i;
	}
	return first;
}

static inline PieceWriter *
writer_for(const Saver *saver, uint32 hash)
{
	if (saver->distribution == SAVE_HEIRS)
		return &saver->writers[hash >> saver->depth & (saver->nwriters - 1)];
	return &saver->writers[part_of(hash, saver->nwriters)];
}

static void
save_key(void *arg, KeyRef *ref)
{
	Saver *saver = arg;
	const StateLayout *layout = ref->bucket->layout;
	Key key = record_key(ref->record, layout->keys.form);
	PieceWriter *writer = writer_for(saver, key.hash);
	uint32 count = 0;
	int count_offset;

	begin_record(saver, &key, layout->keys.form);
	count_offset = saver->record.len;
	write_field(&saver->record, count);
	write_bytes(&saver->record, key_fields(ref), layout->saved_key_fields_size);
	for (int i = saver->whole ? 0 : first_dirty_pane(ref); i < key_npanes(ref); i++)
	{
		if (!saver->whole && (i = panes_next_marked(ref, MARK_DIRTY, i)) == key_npanes(ref))
			break;
		write_pane(saver, ref->bucket, key_pane(ref, i));
		count++;
	}
	memcpy(saver->record.data + count_offset, &count, sizeof(count));
	end_record(saver, writer);
	writer->entry->saved_records++;
	if ((ref->record->header & MARK_DEEP) &&
		(int) count < record_npanes(ref->record) / CHANGED_PANE_SHARE)
		key_shorten_record(ref);
	ref->record->header &= ~(uint32) (MARK_DIRTY | MARK_DEEP);
	if (writer->entry != &ref->bucket->entry)
	{
		writer->entry->nkeys++;
		writer->entry->npanes += count;
	}
}

static void
save_removal(Saver *saver, const SavedRemoval *removal, KeyForm form)
{
	uint32 kind = removal->is_whole ? REMOVED_KEY : REMOVED_PANES;

	begin_record(saver, &removal->key, form);
	write_field(&saver->record, kind);
	if (!removal->is_whole)
	{
		write_field(&saver->record, removal->from);
		write_field(&saver->record, removal->until);
	}
	end_record(saver, saver->writers);
}

static void
save(int32 view_id, Bucket *bucket, BucketEntry **targets, int ntargets, bool whole,
	 Distribution distribution)
{
	MemoryContext context =
		AllocSetContextCreate(CurrentMemoryContext, "windowstream save", ALLOCSET_DEFAULT_SIZES);
	MemoryContext previous = MemoryContextSwitchTo(context);
	Saver saver = {.view_id = view_id,
				   .whole = whole,
				   .distribution = distribution,
				   .writers = palloc(sizeof(PieceWriter) * ntargets),
				   .nwriters = ntargets,
				   .depth =
					   pg_leftmost_one_pos32(targets[0]->id) - pg_leftmost_one_pos32(ntargets)};
	ListCell *cell;

	saver.scratch = AllocSetContextCreate(context, "windowstream pane", ALLOCSET_DEFAULT_SIZES);
	initStringInfo(&saver.record);
	for (int i = 0; i < ntargets; i++)
	{
		saver.writers[i].entry = targets[i];
		initStringInfo(&saver.writers[i].piece);
		sealed_begin(&saver.writers[i].piece);
	}
	foreach(cell, whole ? NIL : bucket->removed)
		save_removal(&saver, lfirst(cell), bucket->layout->keys.form);
	list_free_deep(bucket->removed);
	bucket->removed = NIL;
	bucket_visit_marked(bucket, whole ? 0 : MARK_DIRTY, save_key, &saver);
	bucket->entry.marks &= ~MARK_DIRTY;
	for (int i = 0; i < ntargets; i++)
		write_piece(&saver, &saver.writers[i]);
	MemoryContextSwitchTo(previous);
	MemoryContextDelete(context);
}

void
checkpoint_append_changes(int32 view_id, Bucket *bucket)
{
	save(view_id, bucket, (BucketEntry *[]){&bucket->entry}, 1, false, SAVE_HEIRS);
}

void
checkpoint_append_all(int32 view_id, Bucket *bucket)
{
	save(view_id, bucket, (BucketEntry *[]){&bucket->entry}, 1, true, SAVE_HEIRS);
}

/* Writes every key to one of the targets, which get their shares of the bucket's entry. */
void
checkpoint_distribute(int32 view_id, Bucket *bucket, BucketEntry **targets, int ntargets,
					  Distribution distribution)
{
	int64 *added = palloc(sizeof(int64) * ntargets);
	int64 total = 1;

	for (int i = 0; i < ntargets; i++)
		added[i] = -targets[i]->saved_bytes;
	save(view_id, bucket, targets, ntargets, true, distribution);
	for (int i = 0; i < ntargets; i++)
		total += added[i] += targets[i]->saved_bytes;
	for (int i = 0; i < ntargets; i++)
	{
		if (added[i] == 0)
			continue;
		targets[i]->due = Min(targets[i]->due, bucket->entry.due);
		targets[i]->marks |= bucket->entry.marks;
		targets[i]->size +=
			(int64) ((double) bucket->arena.used * (double) added[i] / (double) total);
	}
	pfree(added);
}

void
checkpoint_delete(int32 view_id, BucketEntry *entry)
{
	if (entry->first_piece == entry->end_piece)
		return;
	pieces_delete(pieces_of(view_id, entry));
	entry->first_piece = entry->end_piece;
	entry->saved_bytes = entry->saved_records = 0;
	fail_point("checkpoint.compacting");
}

/* Also deletes the summaries that it has had since it was last written anew. */
void
checkpoint_delete_bucket(int32 view_id, BucketEntry *entry)
{
	BucketEntry summaries = *entry;

	summaries.id = -entry->id;
	if (entry->end_piece - entry->first_piece >= PIECE_RANGE)
		checkpoint_delete(view_id, &summaries);
	checkpoint_delete(view_id, entry);
}

static void
read_blob(Arena *arena, ArenaRef *ref, ByteReader *reader)
{
	uint32 kept;
	uint32 length;
	const char *added;
	Blob *blob;

	read_field(reader, kept);
	if (kept == NO_BLOB)
	{
		blob_free(arena, ref);
		return;
	}
	read_field(reader, length);
	if (kept == KEEPS_ALL)
	{
		if (length == 0)
			return;
		kept = blob_length(arena, *ref);
		length += kept;
	}
	if (kept > length || kept > blob_length(arena, *ref))
		report_damage("The checkpoint continues a value that it does not hold.");
	added = read_bytes(reader, length - kept);
	blob = blob_resize(arena, ref, length);
	memcpy(blob->data + kept, added, length - kept);
	blob->saved = length;
}

/* The image is room for one pane. */
static void
read_pane(KeyRef *ref, ByteReader *reader, Pane *image)
{
	const StateLayout *layout = ref->bucket->layout;
	const AggregateSet *aggregates = layout->aggregates;
	int index;
	Pane *pane;

	memcpy(image, read_bytes(reader, layout->pane_size), layout->pane_size);
	index = panes_before_recent(ref, image->start);
	if (index == key_npanes(ref) || key_pane(ref, index)->start != image->start)
		(void) pane_insert_in_long_record(ref, index, image->start);
	if (layout->panes_are_spans)
	{
		int end = panes_before(ref, *(EventTime *) pane_fields(ref, image));

		panes_remove(ref, index + 1, Max(0, end - index - 1));
	}
	pane = key_pane(ref, index);

	/* The references in the image belong to the memory that it was saved from. */
	for (int i = 0; i < aggregates->nblobs; i++)
	{
		ArenaRef *blob = (ArenaRef *) (pane->state + aggregates->blob_offsets[i]);

		read_blob(&ref->bucket->arena, blob, reader);
		*(ArenaRef *) (image->state + aggregates->blob_offsets[i]) = *blob;
	}
	image->state[0] &= ~(MARK_DIRTY | MARK_REVISED);
	memcpy(pane, image, layout->pane_size);
	if (pane->state[0] & MARK_CHANGED)
		pane_mark(ref, index, MARK_CHANGED);
}

static void
read_removed_panes(KeyRef *ref, ByteReader *reader)
{
	SavedRemoval removal;
	int first;

	read_field(reader, removal.from);
	read_field(reader, removal.until);
	first = panes_before(ref, removal.from);
	panes_remove(ref, first, Max(0, panes_before(ref, removal.until) - first));
}

static void
read_record(Bucket *bucket, ByteReader reader, int encoding, Pane *image)
{
	StateLayout *layout = bucket->layout;
	Key key = key_read(&layout->keys, &reader, encoding);
	KeyRef ref;
	uint32 count;

	if (!bucket_wants(bucket, key.hash))
		return;
	ref = key_find(bucket, &key, layout->keys.form);
	read_field(&reader, count);
	if (count == REMOVED_KEY)
	{
		if (ref.record != NULL)
			key_remove(&ref);
		return;
	}
	if (count == REMOVED_PANES)
	{
		read_removed_panes(&ref, &reader);
		return;
	}
	if (ref.record == NULL)
		key_add(&ref, &key);
	memcpy(key_fields(&ref), read_bytes(&reader, layout->saved_key_fields_size),
		   layout->saved_key_fields_size);
	while (count-- > 0)
		read_pane(&ref, &reader, image);
}

typedef struct Loader
{
	Bucket *bucket;
	int encoding;
} Loader;

static void
play_records(void *arg, ByteReader *reader)
{
	Loader *loader = arg;
	Pane *image = palloc(loader->bucket->layout->pane_size);
	uint32 length;

	while (reader->end - reader->next >= (ptrdiff_t) sizeof(length))
	{
		memcpy(&length, reader->next, sizeof(length));
		if (length > reader->end - reader->next - sizeof(length))
			break;
		reader->next += sizeof(length);
		read_record(loader->bucket, byte_reader(read_bytes(reader, length), length),
					loader->encoding, image);
	}
}

/*
 * Adds the entry's keys to an open bucket, converted from the encoding that they were saved in.
 * Their panes are as saved, and some may have closed since.
 */
void
checkpoint_load(int32 view_id, const BucketEntry *entry, Snapshot snapshot, int encoding,
				Bucket *into)
{
	/* The numbers jump only between a divided bucket's parts. */
	pieces_read(pieces_of(view_id, entry), PIECE_RANGE, snapshot, play_records,
				&(Loader){into, encoding});
}
