/*
 * bucket.c
 *		The hash table of a view's keys, and each key's panes. bucket.h has the terms.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/memutils.h"

#include "state/bucket.h"
#include "util/heartbeat.h"

static uint64 visits;

/* At most two thirds full. A position takes four bytes, but each probe reads a record. */
static uint32
capacity_for(int64 nkeys)
{
	return Max(LEAF_POSITIONS, pg_nextpower2_32((uint32) (nkeys * 3 / 2 + 1)));
}

static Size
index_size(uint32 capacity)
{
	return (Size) capacity / LEAF_POSITIONS * (2 * sizeof(EventTime) + 1) +
		   sizeof(ArenaRef) * capacity;
}

static inline uint32
leaf_count(const Bucket *bucket)
{
	return bucket->capacity / LEAF_POSITIONS;
}

static inline uint32
record_home(const Bucket *bucket, ArenaRef record)
{
	return bucket_home(
		bucket, record_key(arena_at(&bucket->arena, record), bucket->layout->keys.form).hash);
}

void
bucket_use_index(Bucket *bucket, ArenaRef index, uint32 capacity)
{
	bucket->forest = (Forest){bucket->layout->pane_size, bucket->layout->tree_node_size};
	bucket->index = index;
	bucket->capacity = capacity;
	bucket->shift = 32 - pg_leftmost_one_pos32(capacity);
	bucket->dues = arena_at(&bucket->arena, index);
	bucket->records = (ArenaRef *) (bucket->dues + (Size) 2 * leaf_count(bucket));
	bucket->leaf_marks = (uint8 *) (bucket->records + capacity);
}

static void
create_index(Bucket *bucket, uint32 capacity)
{
	bucket_use_index(bucket, arena_alloc0(&bucket->arena, index_size(capacity)), capacity);
	for (uint32 node = 0; node < 2 * leaf_count(bucket); node++)
		bucket->dues[node] = TIME_MAX;
}

/*
 * Gives the bucket memory and an empty index with room for nkeys. A load must not have to grow the
 * index: saved keys come in the order of their hashes, and would form one long probe sequence in an
 * index that is too small.
 */
void
bucket_open(Bucket *bucket, MemoryContext parent, bool shared, int64 nkeys)
{
	MemoryContext context =
		AllocSetContextCreate(parent, "windowstream bucket", ALLOCSET_SMALL_SIZES);
	MemoryContext previous = MemoryContextSwitchTo(context);

	arena_init(&bucket->arena, shared);
	MemoryContextSwitchTo(previous);
	bucket->context = context;
	bucket->removed = NIL;
	bucket->visit = ++visits;
	bucket->entry.nkeys = bucket->entry.npanes = bucket->entry.marks = 0;
	bucket->entry.due = TIME_MAX;
	create_index(bucket, capacity_for(nkeys));
}

void
bucket_close(Bucket *bucket)
{
	if (bucket->context == NULL)
		return;
	arena_release_shared(&bucket->arena);
	MemoryContextDelete(bucket->context);
	bucket->context = NULL;
}

void
bucket_end_visit(Bucket *bucket)
{
	bucket->visit = ++visits;
}

static inline void
lower_due(Bucket *bucket, uint32 position, EventTime due)
{
	for (uint32 node = leaf_count(bucket) + position / LEAF_POSITIONS;
		 node > 0 && bucket->dues[node] > due; node /= 2)
		bucket->dues[node] = due;
}

void
key_lower_due(const KeyRef *ref, EventTime due)
{
	lower_due(ref->bucket, ref->position, due);
	ref->bucket->entry.due = ref->bucket->dues[1];
}

/* Moves a record to another position. Its new leaf inherits the old leaf's due time and marks. */
static inline void
move_record(Bucket *to, uint32 position, const Bucket *from, uint32 old_position)
{
	uint32 old_leaf = old_position / LEAF_POSITIONS;

	to->records[position] = from->records[old_position];
	to->leaf_marks[position / LEAF_POSITIONS] |= from->leaf_marks[old_leaf];
	lower_due(to, position, from->dues[leaf_count(from) + old_leaf]);
}

static uint32
free_position(const Bucket *bucket, uint32 position)
{
	while (bucket->records[position] != 0)
		position = (position + 1) & (bucket->capacity - 1);
	return position;
}

static void
resize_index(Bucket *bucket, uint32 capacity)
{
	Bucket old = *bucket;

	create_index(bucket, capacity);
	for (uint32 position = 0; position < old.capacity; position++)
	{
		if (old.records[position] != 0)
			move_record(bucket, free_position(bucket, record_home(bucket, old.records[position])),
						&old, position);
	}
	arena_free(&bucket->arena, old.index, index_size(old.capacity));
}

void
bucket_fit_index(Bucket *bucket)
{
	if (capacity_for(bucket->entry.nkeys) < bucket->capacity)
		resize_index(bucket, capacity_for(bucket->entry.nkeys));
}

/* Adds a key, with no panes, where key_find() did not find it. */
void
key_add(KeyRef *ref, const Key *key)
{
	Bucket *bucket = ref->bucket;
	KeyForm form = bucket->layout->keys.form;
	KeyRecord *record;
	ArenaRef allocated;

	if (capacity_for(bucket->entry.nkeys + 1) > bucket->capacity)
	{
		resize_index(bucket, bucket->capacity * 2);
		ref->position = free_position(bucket, bucket_home(bucket, key->hash));
	}
	allocated = arena_alloc0(&bucket->arena,
							 key_stored_size(form, key->detail) + bucket->layout->key_fields_size);
	bucket->records[ref->position] = allocated;
	bucket->entry.nkeys++;
	ref->record = record = arena_at(&bucket->arena, allocated);
	record->word = form == KEY_NARROW ? (uint32) key->image : key->hash;
	if (form == KEY_ENCODED)
	{
		*(uint32 *) (record + 1) = key->detail;
		memcpy((char *) (record + 1) + sizeof(uint32), key->bytes, key->detail);
		return;
	}
	record->header = key->detail << 4;
	if (form == KEY_WIDE)
		*(uint64 *) (record + 1) = key->image;
}

static void
remember_removal(const KeyRef *ref, SavedRemoval removal)
{
	Bucket *bucket = ref->bucket;
	MemoryContext previous = MemoryContextSwitchTo(bucket->context);
	Key key = record_key(ref->record, bucket->layout->keys.form);
	Size nbytes = bucket->layout->keys.form == KEY_ENCODED ? key.detail : 0;
	SavedRemoval *copy = palloc(sizeof(SavedRemoval) + nbytes);

	*copy = removal;
	copy->key = key;
	if (nbytes > 0)
		copy->key.bytes = memcpy(copy + 1, key.bytes, nbytes);
	bucket->removed = lappend(bucket->removed, copy);
	bucket->entry.marks |= MARK_DIRTY;
	MemoryContextSwitchTo(previous);
}

/* Call it before removing panes that have not closed, or a load would bring them back. */
void
key_forget_saved_panes(const KeyRef *ref, int64 from, int64 until)
{
	remember_removal(ref, (SavedRemoval){.from = from, .until = until});
}

void
key_remove(KeyRef *ref)
{
	Bucket *bucket = ref->bucket;
	uint32 mask = bucket->capacity - 1;
	uint32 hole = ref->position;

	panes_remove(ref, 0, key_npanes(ref));
	arena_free(&bucket->arena, bucket->records[hole],
			   (char *) record_pane(ref, 0) - (char *) ref->record);
	bucket->entry.nkeys--;

	/* Shift later keys back into the hole where their probes allow, so no tombstone is needed. */
	for (uint32 next = (hole + 1) & mask; bucket->records[next] != 0; next = (next + 1) & mask)
	{
		if (((next - record_home(bucket, bucket->records[next])) & mask) >= ((next - hole) & mask))
		{
			move_record(bucket, hole, bucket, next);
			hole = next;
		}
	}
	bucket->records[hole] = 0;
}

/* The key must be new to the bucket. As after a load, it has no combine cache. */
static void
copy_key(Bucket *bucket, const Key *key, const KeyRef *from)
{
	KeyRef to = {bucket, free_position(bucket, bucket_home(bucket, key->hash))};

	key_add(&to, key);
	memcpy(key_fields(&to), key_fields(from), bucket->layout->saved_key_fields_size);
	for (int i = 0; i < key_npanes(from); i++)
	{
		Pane *pane = pane_insert(&to, i, 0);

		pane_copy(&to, pane, from, key_pane(from, i));
	}
}

/*
 * Fills an empty bucket with the keys that its "only" lists. It compares hashes and not keys, so it
 * calls no function of the keys' types, and may run under a lightweight lock.
 */
void
bucket_copy_wanted(Bucket *to, Bucket *from)
{
	for (int i = 0; i < to->only->count; i++)
	{
		uint32 hash = to->only->hashes[i];

		for (uint32 position = bucket_home(from, hash); from->records[position] != 0;
			 position = (position + 1) & (from->capacity - 1))
		{
			KeyRef ref = key_at(from, position);
			Key key = record_key(ref.record, from->layout->keys.form);

			if (key.hash == hash)
				copy_key(to, &key, &ref);
		}
	}
}

/* Should a load take the keys with this hash? */
bool
bucket_wants(const Bucket *bucket, uint32 hash)
{
	const uint32 *first;

	if (bucket->only == NULL)
		return true;
	first = bucket->only->hashes;
	for (int count = bucket->only->count; count > 1; count -= count / 2)
		first += first[count / 2] <= hash ? count / 2 : 0;
	return *first == hash;
}

static inline int
leaf_positions(const Bucket *bucket, uint32 leaf, uint32 *positions)
{
	int count = 0;

	for (uint32 position = leaf * LEAF_POSITIONS; position < (leaf + 1) * LEAF_POSITIONS;
		 position++)
	{
		positions[count] = position;
		count += bucket->records[position] != 0;
	}
	return count;
}

/* Records are scattered in memory, so the next leaf's are prefetched while one leaf is visited. */
typedef struct LeafCursor
{
	const uint32 *leaves;
	int nleaves;
	int next;
	uint32 positions[2][LEAF_POSITIONS];
	int counts[2];
} LeafCursor;

static inline void
fetch_leaf(const Bucket *bucket, LeafCursor *cursor, int number)
{
	uint32 *positions = cursor->positions[number % 2];

	if (number >= cursor->nleaves)
		return;
	cursor->counts[number % 2] = leaf_positions(bucket, cursor->leaves[number], positions);
	for (int i = 0; i < cursor->counts[number % 2]; i++)
		record_prefetch(arena_at(&bucket->arena, bucket->records[positions[i]]));
}

/* Returns the positions of the keys in the cursor's next leaf. */
static inline const uint32 *
next_leaf(const Bucket *bucket, LeafCursor *cursor, int *count)
{
	int number = cursor->next++;

	CHECK_FOR_INTERRUPTS();
	heartbeat();
	if (number == 0)
		fetch_leaf(bucket, cursor, 0);
	fetch_leaf(bucket, cursor, number + 1);
	*count = cursor->counts[number % 2];
	return cursor->positions[number % 2];
}

/* Lists the nodes that are due, level by level. Returns where the leaves begin in the list. */
static int
list_due_nodes(const Bucket *bucket, EventTime time, uint32 *nodes, int *count)
{
	int next = 0;

	nodes[0] = 1;
	*count = bucket->dues[1] <= time;
	for (; next < *count && nodes[next] < leaf_count(bucket); next++)
	{
		for (uint32 child = 2 * nodes[next]; child <= 2 * nodes[next] + 1; child++)
		{
			nodes[*count] = child;
			*count += bucket->dues[child] <= time;
		}
	}
	return next;
}

static void
remove_records(Bucket *bucket, List *records)
{
	ListCell *cell;

	foreach(cell, records)
	{
		ArenaRef record = (ArenaRef) lfirst_int(cell);
		uint32 position = record_home(bucket, record);
		int ahead = foreach_current_index(cell) + LEAF_POSITIONS / 4;
		KeyRef ref;

		if (ahead < list_length(records))
			record_prefetch(arena_at(&bucket->arena, (ArenaRef) list_nth_int(records, ahead)));
		while (bucket->records[position] != record)
			position = (position + 1) & (bucket->capacity - 1);
		ref = key_at(bucket, position);
		if (bucket->layout->saves_removals)
			remember_removal(&ref, (SavedRemoval){.is_whole = true});
		key_remove(&ref);
	}
}

/* Visits, once each, at least the keys that are due by the time. TIME_MAX visits all. */
void
bucket_visit_due(Bucket *bucket, EventTime time, KeyVisitor visit, void *arg)
{
	EventTime *dues = bucket->dues;
	uint32 *nodes = palloc(sizeof(uint32) * (2 * (Size) leaf_count(bucket) + 1));
	int nnodes;
	int ninner = list_due_nodes(bucket, time, nodes, &nnodes);
	LeafCursor cursor = {nodes + ninner, nnodes - ninner};
	List *gone = NIL; /* removed afterwards, since removal moves other keys between leaves */

	bucket->visit = ++visits;
	for (int i = ninner; i < nnodes; i++)
		nodes[i] -= leaf_count(bucket);
	for (int i = ninner; i < nnodes; i++)
	{
		EventTime earliest = TIME_MAX;
		int count;
		const uint32 *positions = next_leaf(bucket, &cursor, &count);

		for (int j = 0; j < count; j++)
		{
			KeyRef ref = key_at(bucket, positions[j]);
			EventTime due = visit(arg, &ref);

			if (due == KEY_GONE)
				gone = lappend_int(gone, (int) bucket->records[ref.position]);
			else
				earliest = Min(earliest, due);
		}
		dues[leaf_count(bucket) + nodes[i]] = earliest;
	}
	for (int i = ninner - 1; i >= 0; i--)
		dues[nodes[i]] = Min(dues[2 * (Size) nodes[i]], dues[2 * (Size) nodes[i] + 1]);
	bucket->entry.due = dues[1];
	remove_records(bucket, gone);
	list_free(gone);
	pfree(nodes);
	if (capacity_for(bucket->entry.nkeys) * 8 <= bucket->capacity)
		resize_index(bucket, capacity_for(bucket->entry.nkeys) * 2);
}

/*
 * Visits the keys that have the mark, or all keys for a mark of zero. It clears the mark from the
 * keys, the leaves and the bucket. The visitor must clear it from the panes.
 */
void
bucket_visit_marked(Bucket *bucket, uint8 mark, void (*visit)(void *arg, KeyRef *key), void *arg)
{
	uint32 *leaves;
	LeafCursor cursor = {0};

	if ((bucket->entry.marks & mark) != mark)
		return;
	bucket->visit = ++visits;
	cursor.leaves = leaves = palloc(sizeof(uint32) * leaf_count(bucket));
	for (uint32 leaf = 0; leaf < leaf_count(bucket); leaf++)
	{
		if ((bucket->leaf_marks[leaf] & mark) == mark)
			leaves[cursor.nleaves++] = leaf;
	}
	for (int i = 0; i < cursor.nleaves; i++)
	{
		int count;
		const uint32 *positions = next_leaf(bucket, &cursor, &count);

		for (int j = 0; j < count; j++)
		{
			KeyRef ref = key_at(bucket, positions[j]);

			if ((ref.record->header & mark) != mark)
				continue;
			visit(arg, &ref);
			ref.record->header &= ~(uint32) mark;
		}
		bucket->leaf_marks[leaves[i]] &= ~mark;
	}
	bucket->entry.marks &= ~(uint32) mark;
	pfree(leaves);
}
