/*
 * bucket.h
 *		The keys whose hashes end in the same bits, and their panes.
 *
 * A pane is one aggregate state: of a slice of time, a session or a run of counted rows. A key's
 * record holds its panes in order of their starts. An open-addressing index finds records. Each
 * leaf, a run of its slots, has a time at which one of its keys may be due, and a tree over those
 * finds what to fire.
 */
#ifndef WINDOWSTREAM_STATE_BUCKET_H
#define WINDOWSTREAM_STATE_BUCKET_H

#include "aggregate/aggregate.h"
#include "state/key.h"

#define LEAF_POSITIONS 32

/* Marks go on a pane, and on its key, leaf and bucket so that it can be found. */
#define MARK_DIRTY 0x01	  /* the checkpoint lacks a change */
#define MARK_CHANGED 0x02 /* no early result has shown a change */
#define MARK_REVISED 0x04 /* a written result is out of date */
#define MARK_DEEP 0x08	  /* on a key: a dirty pane may lie before its last few */
#define MARK_MASK 0x0f
#define MARKS_OF_ROW (MARK_DIRTY | MARK_CHANGED)
#define SHALLOW_PANES 4

/* What a visitor returns, in place of a due time, to have its key removed. */
#define KEY_GONE TIME_MIN

/* After this come the rest of the key, the window kind's own fields, and the panes. */
typedef struct KeyRecord
{
	uint32 header; /* from the low end: four marks, four null bits, the number of panes */
	uint32 word;   /* a narrow key's image, or the hash */
} KeyRecord;

/* After the aggregates' state come the window kind's own fields. */
typedef struct Pane
{
	int64 start;
	char state[FLEXIBLE_ARRAY_MEMBER]; /* the first byte holds the marks */
} Pane;

typedef struct StateLayout
{
	KeyFormat keys;
	AggregateSet *aggregates;
	int key_fields_size;
	int saved_key_fields_size; /* the rest starts as zeros after a load */
	int pane_size;
	bool panes_are_spans; /* a pane's first field is its end, and it absorbs those in between */
	bool saves_removals;  /* the watermark alone does not tell which keys are gone */
} StateLayout;

/* What the checkpoint's directory says of a bucket. */
typedef struct BucketEntry
{
	int32 id; /* a one, followed by the bits that its hashes end in */
	uint32 marks;
	EventTime due;
	int64 nkeys;
	int64 npanes;
	int64 size; /* in memory */
	int64 first_piece;
	int64 end_piece;
	int64 saved_bytes;
	int64 saved_records;
} BucketEntry;

typedef struct Bucket
{
	BucketEntry entry;
	StateLayout *layout;
	MemoryContext context; /* NULL unless loaded, and then nothing below is valid */
	Arena arena;
	ArenaRef index; /* the tree of due times, the slots, then the leaves' marks */
	EventTime *dues;
	ArenaRef *records;
	uint8 *leaf_marks;
	uint32 capacity;
	int shift;
	uint64 visit;  /* new after anything that may move records or clear marks */
	List *removed; /* Keys that went since the last save */
} Bucket;

/* It is good until another key is added or removed. */
typedef struct KeyRef
{
	Bucket *bucket;
	uint32 position;
	KeyRecord *record; /* NULL if the key is absent */
} KeyRef;

/* Returns when the key is next due, or KEY_GONE. */
typedef EventTime (*KeyVisitor)(void *arg, KeyRef *key);

extern void bucket_open(Bucket *bucket, MemoryContext parent, bool shared, int64 nkeys);
extern void bucket_use_index(Bucket *bucket, ArenaRef index, uint32 capacity);
extern void bucket_fit_index(Bucket *bucket);
extern void bucket_close(Bucket *bucket);
extern void bucket_visit_due(Bucket *bucket, EventTime time, KeyVisitor visit, void *arg);
extern void bucket_visit_marked(Bucket *bucket, uint8 mark, void (*visit)(void *arg, KeyRef *key),
								void *arg);

extern void key_add(KeyRef *ref, const Key *key);
extern void key_remove(KeyRef *ref);
extern void key_lower_due(const KeyRef *ref, EventTime due);
extern Pane *pane_insert(KeyRef *ref, int index, int64 start);
extern void panes_remove(KeyRef *ref, int first, int count);
extern void pane_forget_saved(const KeyRef *ref, Pane *pane);

static inline int
record_npanes(const KeyRecord *record)
{
	return (int) (record->header >> 8);
}

/* Enough for a key with a pane or two. */
static inline void
record_prefetch(const KeyRecord *record)
{
	__builtin_prefetch(record);
	__builtin_prefetch((const char *) record + 64);
}

static inline Key
record_key(const KeyRecord *record, KeyForm form)
{
	uint32 null_bits = record->header >> 4 & 0x0f;

	if (form == KEY_NARROW)
		return (Key){.image = record->word,
					 .hash = key_hash_image(record->word, null_bits),
					 .detail = null_bits};
	if (form == KEY_WIDE)
		return (Key){
			.image = *(const uint64 *) (record + 1), .hash = record->word, .detail = null_bits};
	return (Key){.bytes = (const char *) (record + 1) + sizeof(uint32),
				 .hash = record->word,
				 .detail = *(const uint32 *) (record + 1)};
}

static inline Size
key_stored_size(KeyForm form, uint32 detail)
{
	return sizeof(KeyRecord) + (form == KEY_NARROW ? 0
								: form == KEY_WIDE ? sizeof(uint64)
												   : MAXALIGN(sizeof(uint32) + detail));
}

static inline void *
record_fields(KeyRecord *record, KeyForm form)
{
	return (char *) record +
		   key_stored_size(form, form == KEY_ENCODED ? *(const uint32 *) (record + 1) : 0);
}

static inline void *
key_fields(const KeyRef *ref)
{
	return record_fields(ref->record, ref->bucket->layout->keys.form);
}

static inline int
key_npanes(const KeyRef *ref)
{
	return ref->record ? record_npanes(ref->record) : 0;
}

static inline Pane *
key_pane(const KeyRef *ref, int index)
{
	const StateLayout *layout = ref->bucket->layout;

	return (Pane *) ((char *) key_fields(ref) + layout->key_fields_size +
					 (Size) index * layout->pane_size);
}

static inline void *
pane_fields(const KeyRef *ref, Pane *pane)
{
	return pane->state + ref->bucket->layout->aggregates->state_size;
}

/* How many of the key's panes start before the given start. */
static inline int
panes_before(const KeyRef *ref, int64 start)
{
	int low = 0;
	int high = key_npanes(ref);

	while (low < high)
	{
		int middle = (low + high) / 2;

		if (key_pane(ref, middle)->start < start)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static inline void
key_mark(const KeyRef *ref, uint8 marks)
{
	ref->record->header |= marks;
	ref->bucket->leaf_marks[ref->position / LEAF_POSITIONS] |= marks;
	ref->bucket->entry.marks |= marks;
}

static inline void
pane_mark(const KeyRef *ref, int index, uint8 marks)
{
	key_pane(ref, index)->state[0] |= (char) marks;
	key_mark(ref, marks | (index + SHALLOW_PANES < key_npanes(ref) ? MARK_DEEP : 0));
}

static inline uint32
bucket_home(const Bucket *bucket, uint32 hash)
{
	return hash >> bucket->shift;
}

static pg_attribute_always_inline bool
record_has_key(const Bucket *bucket, const KeyRecord *record, const Key *key, KeyForm form)
{
	Key stored;

	if (form == KEY_NARROW)
		return (record->word == (uint32) key->image) &
			   ((record->header >> 4 & 0x0f) == key->detail);
	stored = record_key(record, form);
	if (form == KEY_WIDE)
		return (stored.image == key->image) & (stored.detail == key->detail);
	if (stored.hash != key->hash)
		return false;
	return (stored.detail == key->detail && bytes_equal(stored.bytes, key->bytes, key->detail)) ||
		   (!bucket->layout->keys.bytewise &&
			key_values_equal(&bucket->layout->keys, &stored, key));
}

/* The form is an argument so that a caller can be compiled once for each. */
static pg_attribute_always_inline KeyRef
key_find(Bucket *bucket, const Key *key, KeyForm form)
{
	for (uint32 position = bucket_home(bucket, key->hash);;
		 position = (position + 1) & (bucket->capacity - 1))
	{
		ArenaRef stored = bucket->records[position];
		KeyRecord *record = stored ? arena_at(&bucket->arena, stored) : NULL;

		if (record == NULL || record_has_key(bucket, record, key, form))
			return (KeyRef){bucket, position, record};
	}
}

#endif
