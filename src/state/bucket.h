/*
 * bucket.h
 *		The hash table of a view's keys, and each key's panes.
 *
 * A "pane" is one set of aggregate states: of a slice of time, a session or a run of counted rows.
 * A key's "record" holds the key and its panes, in order of their starts. A "bucket" holds the keys
 * whose hashes end in the same bits. It is the unit that is saved, spilled and copied; see store.c.
 *
 * In a bucket, an open-addressing index finds records by the high bits of the hash. A "leaf" is
 * LEAF_POSITIONS consecutive positions of the index. A key is "due" at the watermark at which it
 * next has a window to fire or close. Keys store no due time. Each leaf has the earliest of its
 * keys', and a binary tree of minimums leads to the leaves that are due:
 *
 *	dues[1]                          10:01
 *	dues[2..3]             10:01                10:05
 *	dues[4..7]        10:03     10:01      10:05     never      one for each leaf
 *	records[]        [0..31]   [32..63]   [64..95]  [96..127]
 *	                              |
 *	                              v
 *	                 header | key | key's fields | pane 10:00 | pane 10:01 | ...
 *
 * At a watermark of 10:02 only the keys at positions 32 to 63 are visited. "Marks" lead to changed
 * panes in the same way: a mark is set on the pane, its key, its leaf and its bucket.
 * A key with many panes keeps the older ones outside its record: see pane_tree.h.
 *
 * A leaf may be due too early or have needless marks, but never the reverse. So a visitor must do
 * nothing to a key that needs nothing.
 */
#ifndef WINDOWSTREAM_STATE_BUCKET_H
#define WINDOWSTREAM_STATE_BUCKET_H

#include "aggregate/aggregate.h"
#include "state/key.h"
#include "state/pane_tree.h"

#define LEAF_POSITIONS 32

/* The marks. They fit in the low four bits of a record's header and of a pane's first byte. */
#define MARK_DIRTY 0x01	  /* the checkpoint lacks a change */
#define MARK_CHANGED 0x02 /* no early result has shown a change */
#define MARK_REVISED 0x04 /* a written result is out of date */
#define MARK_DEEP 0x08	  /* on a key: a marked pane may lie before its last SHALLOW_PANES */
#define MARKS_OF_ROW (MARK_DIRTY | MARK_CHANGED)
#define SHALLOW_PANES 4

#define RECENT_SEARCH_PANES 32

/* The usual sizes for StateLayout. */
#define MAX_RECORD_PANES 1024
#define TREE_NODE_SIZE 64

/* In a record's header, above four marks and four null bits. The rest counts its own panes. */
#define RECORD_HAS_TREE 0x100
#define RECORD_PANES_SHIFT 9

/* What a visitor returns, in place of a due time, to have its key removed. */
#define KEY_GONE TIME_MIN

/* The start of a record. The rest of the key, the window model's fields and the panes follow. */
typedef struct KeyRecord
{
	uint32 header;
	uint32 word; /* a narrow key's image, or the hash */
} KeyRecord;

typedef struct StateLayout
{
	KeyFormat keys;
	AggregateSet *aggregates;
	int key_fields_size;
	int saved_key_fields_size; /* the fields beyond these bytes are zero after a load */
	int pane_size;
	int max_record_panes;
	int tree_node_size;
	const bool *appended_blobs; /* see aggregate_set_appended_blobs() */
	bool has_combine_cache;		/* the key's fields end with a reference to it */
	bool panes_are_spans; /* a pane's first field is its end; it absorbs the panes that it covers */
	bool saves_removals;  /* the watermark alone does not tell which keys are gone */
} StateLayout;

/* What the checkpoint's directory says of a bucket. */
typedef struct BucketEntry
{
	int32 id; /* in binary: a 1, then the bits that its keys' hashes end in */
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

/* The hashes of some keys, ascending and each once. There is at least one. */
typedef struct KeyHashes
{
	const uint32 *hashes;
	int count;
} KeyHashes;

typedef struct Bucket
{
	BucketEntry entry;
	StateLayout *layout;
	const KeyHashes *only; /* set by a reader, to load or copy no keys but those with such hashes */

	/* These are for dividing it: see parts.h. */
	struct Parts *parts; /* NULL unless it is divided, and then it is not loaded */
	int wasted_loads;	 /* in a row, for too few rows to pay for them */
	int64 rows_since_load;

	/* These are set if it is itself a part. */
	struct Bucket *whole;
	int part_number;
	bool lacks_rows; /* loaded from its summary, so its appended blobs have only new rows */
	int64 absent_bytes;

	MemoryContext context; /* NULL unless loaded, and then nothing below is valid */
	Arena arena;
	ArenaRef index; /* one allocation, for the next three arrays */
	EventTime *dues;
	ArenaRef *records;
	uint8 *leaf_marks;
	uint32 capacity;
	int shift;
	uint64 visit;  /* changes whenever a visit may have moved records or cleared marks */
	List *removed; /* each SavedRemoval since the last save */
	Forest forest;
} Bucket;

/* A key's place in a bucket. It is valid until another key is added or removed. */
typedef struct KeyRef
{
	Bucket *bucket;
	uint32 position;
	KeyRecord *record; /* NULL if the key is absent */
} KeyRef;

/* What the checkpoint holds of a key, and must forget although the watermark does not tell. */
typedef struct SavedRemoval
{
	Key key;
	bool is_whole; /* otherwise only the panes that start from "from" and before "until" */
	int64 from;
	int64 until;
} SavedRemoval;

/* Returns when the key is next due, or KEY_GONE. */
typedef EventTime (*KeyVisitor)(void *arg, KeyRef *key);

extern void bucket_open(Bucket *bucket, MemoryContext parent, bool shared, int64 nkeys);
extern void bucket_use_index(Bucket *bucket, ArenaRef index, uint32 capacity);
extern void bucket_fit_index(Bucket *bucket);
extern void bucket_close(Bucket *bucket);
extern void bucket_end_visit(Bucket *bucket); /* after records were moved outside a visit */
extern void bucket_visit_due(Bucket *bucket, EventTime time, KeyVisitor visit, void *arg);
extern void bucket_visit_marked(Bucket *bucket, uint8 mark, void (*visit)(void *arg, KeyRef *key),
								void *arg);
extern void bucket_copy_wanted(Bucket *to, Bucket *from);
extern bool bucket_wants(const Bucket *bucket, uint32 hash);

extern void key_add(KeyRef *ref, const Key *key);
extern void key_remove(KeyRef *ref);
extern void key_lower_due(const KeyRef *ref, EventTime due);
extern void key_forget_saved_panes(const KeyRef *ref, int64 from, int64 until);

/* panes.c */
extern Pane *pane_of_long_key(const KeyRef *ref, int index);
extern int panes_of_long_key_before(const KeyRef *ref, int64 start);
extern Pane *pane_insert(KeyRef *ref, int index, int64 start);
extern void panes_remove(KeyRef *ref, int first, int count);
extern int panes_next_marked(const KeyRef *ref, uint8 mark, int from);
extern void panes_clear_mark(const KeyRef *ref, uint8 mark);
extern char *pane_state(const void *ref, int index);
extern void pane_forget_saved(const KeyRef *ref, Pane *pane);
extern void pane_copy(const KeyRef *to, Pane *pane, const KeyRef *from, const Pane *original);

/* Without those in the key's tree. */
static inline int
record_npanes(const KeyRecord *record)
{
	return (int) (record->header >> RECORD_PANES_SHIFT);
}

/* Two cache lines, which is enough for a key with a pane or two. */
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

static inline KeyRef
key_at(Bucket *bucket, uint32 position)
{
	return (KeyRef){bucket, position, arena_at(&bucket->arena, bucket->records[position])};
}

static inline void *
key_fields(const KeyRef *ref)
{
	return record_fields(ref->record, ref->bucket->layout->keys.form);
}

/* The index counts only the panes in the record itself. */
static inline Pane *
record_pane(const KeyRef *ref, int index)
{
	const StateLayout *layout = ref->bucket->layout;

	return pane_at((char *) key_fields(ref) + layout->key_fields_size, layout->pane_size, index);
}

static inline bool
key_has_tree(const KeyRef *ref)
{
	return unlikely(ref->record->header & RECORD_HAS_TREE);
}

static inline Branch *
key_tree(const KeyRef *ref)
{
	return (Branch *) record_pane(ref, record_npanes(ref->record));
}

static inline int
tree_npanes(const KeyRef *ref)
{
	return key_has_tree(ref) ? key_tree(ref)->end : 0;
}

static inline int
key_npanes(const KeyRef *ref)
{
	return ref->record ? tree_npanes(ref) + record_npanes(ref->record) : 0;
}

/* Neighbouring panes are neighbours in memory only if the key has no tree. */
static inline Pane *
key_pane(const KeyRef *ref, int index)
{
	return key_has_tree(ref) ? pane_of_long_key(ref, index) : record_pane(ref, index);
}

/* They are valid while the reference is. */
static inline WindowStates
panes_as_states(const KeyRef *ref, int first, int count)
{
	return (WindowStates){.count = count, .find = pane_state, .source = ref, .first_index = first};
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
	if (ref->record == NULL)
		return 0;
	if (key_has_tree(ref))
		return panes_of_long_key_before(ref, start);
	return array_panes_before(record_pane(ref, 0), ref->bucket->layout->pane_size,
							  record_npanes(ref->record), start);
}

/* The same, and quicker if the answer is near the number of panes. */
static pg_attribute_always_inline int
panes_before_recent(const KeyRef *ref, int64 start)
{
	Size pane_size = ref->bucket->layout->pane_size;
	int count = ref->record ? record_npanes(ref->record) : 0;
	const char *end = count > 0 ? (char *) record_pane(ref, count) : NULL;

	for (int left = Min(count, RECENT_SEARCH_PANES); left > 0; left--, count--)
	{
		end -= pane_size;
		if (((const Pane *) end)->start < start)
			return tree_npanes(ref) + count;
	}
	return panes_before(ref, start);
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
	int in_record = index - tree_npanes(ref);
	bool is_deep = in_record + SHALLOW_PANES < record_npanes(ref->record);

	if (unlikely(in_record < 0))
		tree_mark(&ref->bucket->arena, key_tree(ref), index, marks);
	(in_record < 0 ? pane_of_long_key(ref, index) : record_pane(ref, in_record))->state[0] |=
		(char) marks;
	key_mark(ref, marks | (is_deep ? MARK_DEEP : 0));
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
	return encoded_keys_equal(&bucket->layout->keys, &stored, key);
}

/* Finds a key, or else the free position for it. Pass a constant form to get code for just that. */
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
