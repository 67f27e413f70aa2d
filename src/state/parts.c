/*
 * parts.c
 *		Divides a spilled bucket, and loads and saves its parts. parts.h has the terms.
 */
#include "postgres.h"

#include "state/parts.h"

#define PART_SIZE (BLCKSZ * 3 / 4)
#define MAX_PARTS 8192

/* Reading a piece takes about as long as reading so many more bytes. */
#define PIECE_OVERHEAD 256
#define TOLERATED_WASTE 2048

/* A summary is written whole each time, so it must be this much smaller than its part. */
#define SUMMARY_SHARE 8

static void
subtract_kept_rows(void *size, KeyRef *key)
{
	const StateLayout *layout = key->bucket->layout;

	for (int blob = 0; blob < layout->aggregates->nblobs; blob++)
	{
		int offset = layout->aggregates->blob_offsets[blob];

		for (int i = 0; layout->appended_blobs[blob] && i < key_npanes(key); i++)
		{
			Size length =
				blob_length(&key->bucket->arena, *(ArenaRef *) (key_pane(key, i)->state + offset));

			*(Size *) size -= length > 0 ? arena_rounded_size(sizeof(Blob) + length) : 0;
		}
	}
}

bool
bucket_is_mostly_rows(Bucket *bucket)
{
	Size rest = bucket->arena.used;

	if (bucket->layout->appended_blobs == NULL)
		return false;
	bucket_visit_marked(bucket, 0, subtract_kept_rows, &rest);
	return rest * SUMMARY_SHARE <= bucket->arena.used + bucket->absent_bytes;
}

/* Where keys are large, there are enough parts for most to have one alone. */
int
parts_wanted(int64 size, int64 nkeys)
{
	return (int) Max(1, Min(Min(size / PART_SIZE, 2 * nkeys - 1), MAX_PARTS));
}

/* Takes the next range of the bucket's piece numbers. */
static BucketEntry
new_range(BucketEntry *whole, int32 id)
{
	int64 first = whole->end_piece;

	whole->end_piece += PIECE_RANGE;
	return (BucketEntry){.id = id, .due = TIME_MAX, .first_piece = first, .end_piece = first};
}

static Parts *
create_parts(Store *store, Bucket *bucket)
{
	MemoryContext previous = MemoryContextSwitchTo(store->context);
	BucketEntry *whole = &bucket->entry;
	Parts *parts = palloc0(sizeof(Parts));

	parts->count = parts_wanted((int64) bucket->arena.used, whole->nkeys);
	parts->entries = palloc(sizeof(BucketEntry) * parts->count);
	if (bucket->layout->appended_blobs != NULL)
		parts->summaries = palloc(sizeof(Summary) * parts->count);
	MemoryContextSwitchTo(previous);

	/* A load expects a gap of a whole range before each part, and after the last. */
	for (int i = 0; i < parts->count; i++)
	{
		BucketEntry summary = new_range(whole, -whole->id);

		if (parts->summaries != NULL)
			parts->summaries[i] = (Summary){summary};
		parts->entries[i] = new_range(whole, whole->id);
	}
	(void) new_range(whole, whole->id);
	return parts;
}

/* Saves the bucket in parts, in place of its checkpoint. It must be closed next. */
void
bucket_divide(Store *store, Bucket *bucket, bool is_mostly_rows)
{
	Parts *parts;
	BucketEntry **targets;

	checkpoint_delete_bucket(store->view_id, &bucket->entry);
	bucket->parts = parts = create_parts(store, bucket);
	parts->are_mostly_rows = is_mostly_rows;
	targets = palloc(sizeof(BucketEntry *) * parts->count);
	for (int i = 0; i < parts->count; i++)
		targets[i] = &parts->entries[i];
	checkpoint_distribute(store->view_id, bucket, targets, parts->count, SAVE_PARTS);
	if (is_mostly_rows)
	{
		for (int i = 0; i < parts->count; i++)
		{
			targets[i] = &parts->summaries[i].entry;
			parts->summaries[i].saved_with_rows = parts->entries[i].saved_bytes;
		}
		checkpoint_distribute(store->view_id, bucket, targets, parts->count, SAVE_SUMMARIES);
	}
	pfree(targets);
	parts_end_visit(bucket);
}

/* The pieces stay valid. The summaries go when the bucket is next written anew. */
void
parts_forget(Bucket *bucket)
{
	if (bucket->parts == NULL)
		return;
	if (bucket->parts->summaries != NULL)
		pfree(bucket->parts->summaries);
	pfree(bucket->parts->entries);
	pfree(bucket->parts);
	bucket->parts = NULL;
}

/* The source is the part's own entry, or its summary's. */
static Bucket *
load_from(Store *store, Bucket *bucket, int number, const BucketEntry *source)
{
	Bucket *part = palloc(sizeof(Bucket));

	*part = (Bucket){.entry = bucket->parts->entries[number],
					 .layout = bucket->layout,
					 .whole = bucket,
					 .part_number = number};
	store_load_from(store, part, *source, false);
	return part;
}

Bucket *
part_load(Store *store, Bucket *bucket, int number)
{
	return load_from(store, bucket, number, &bucket->parts->entries[number]);
}

/* A part needs its rows to be written anew or to lose duplicates. It gets them when it doubles. */
Bucket *
part_load_summary(Store *store, Bucket *bucket, int number)
{
	const Parts *parts = bucket->parts;
	const Summary *summary = parts->summaries ? &parts->summaries[number] : NULL;
	Bucket *part;

	if (summary == NULL || summary->entry.saved_bytes == 0 ||
		parts->entries[number].saved_bytes > 2 * summary->saved_with_rows + TOLERATED_WASTE)
		return NULL;
	part = load_from(store, bucket, number, &summary->entry);
	part->lacks_rows = true;
	part->absent_bytes = Max(0, part->entry.size - (int64) part->arena.used);
	return part;
}

void
part_close(Bucket *part)
{
	bucket_close(part);
	pfree(part);
}

static void
save_summary(Store *store, Bucket *part, Summary *summary)
{
	BucketEntry *entry = &summary->entry;

	checkpoint_delete(store->view_id, entry);
	if (part->entry.nkeys > 0 && bucket_is_mostly_rows(part))
		checkpoint_distribute(store->view_id, part, &entry, 1, SAVE_SUMMARIES);
	if (!part->lacks_rows)
		summary->saved_with_rows = part->entry.saved_bytes;
}

/* Closes it too. */
void
part_save(Store *store, Bucket *part)
{
	Parts *parts = part->whole->parts;
	BucketEntry *entry = &part->entry;
	int64 cost = entry->saved_bytes + PIECE_OVERHEAD * (entry->end_piece - entry->first_piece);
	bool is_wasteful = entry->nkeys == 0 || cost > 2 * (int64) part->arena.used + TOLERATED_WASTE;
	bool changes = (entry->marks & MARK_DIRTY) != 0;
	int64 range = part->whole->entry.first_piece + (2 * part->part_number + 1) * PIECE_RANGE;

	if (is_wasteful && !part->lacks_rows)
	{
		checkpoint_delete(store->view_id, entry);
		checkpoint_append_all(store->view_id, part);
		changes = true;
	}
	else if (changes)
		checkpoint_append_changes(store->view_id, part);
	entry->size = entry->nkeys > 0 ? (int64) part->arena.used + part->absent_bytes : 0;
	parts->entries[part->part_number] = *entry;
	parts->lack_numbers |= entry->end_piece - range > PIECE_RANGE / 2;
	if (changes && parts->summaries != NULL)
	{
		Summary *summary = &parts->summaries[part->part_number];

		save_summary(store, part, summary);
		parts->lack_numbers |= summary->entry.end_piece - (range - PIECE_RANGE) > PIECE_RANGE / 2;
	}
	part_close(part);
}

/* Brings the bucket's entry up to date. */
void
parts_end_visit(Bucket *bucket)
{
	Parts *parts = bucket->parts;
	BucketEntry whole = {.id = bucket->entry.id,
						 .due = TIME_MAX,
						 .first_piece = bucket->entry.first_piece,
						 .end_piece = bucket->entry.end_piece};

	for (const BucketEntry *part = parts->entries; part < parts->entries + parts->count; part++)
	{
		if (part->nkeys == 0)
			continue;
		whole.marks |= part->marks;
		whole.due = Min(whole.due, part->due);
		whole.nkeys += part->nkeys;
		whole.npanes += part->npanes;
		whole.size += part->size;
		whole.saved_bytes += part->saved_bytes;
		whole.saved_records += part->saved_records;
	}
	bucket->entry = whole;
	parts->visits++;
	if (whole.nkeys == 0)
		parts_forget(bucket);
}
