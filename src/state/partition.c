/*
 * partition.c
 *		The keys whose hashes end in the same bits, and their panes.
 *
 * A leaf's due time and marks may overstate: visiting a key that needs nothing does nothing.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/memutils.h"

#include "state/partition.h"
#include "util/heartbeat.h"

#define MAX_PANES 0xffffff

static uint64 visits;

/* Slots are small and records are not, so short probes are worth a sparse index. */
static uint32
slots_for(int64 nkeys)
{
	return Max(LEAF_SLOTS, pg_nextpower2_32((uint32) (nkeys * 3 / 2 + 1)));
}

static Size
index_size(uint32 nslots)
{
	return (Size) nslots / LEAF_SLOTS * (2 * sizeof(EventTime) + 1) + sizeof(ArenaRef) * nslots;
}

static inline uint32
leaf_count(const Partition *partition)
{
	return partition->nslots / LEAF_SLOTS;
}

static inline KeyRef
key_at(Partition *partition, uint32 position)
{
	return (KeyRef){partition, position, arena_at(&partition->arena, partition->slots[position])};
}

static inline uint32
record_home(const Partition *partition, ArenaRef record)
{
	return partition_home(
		partition,
		record_key(arena_at(&partition->arena, record), partition->layout->keys.form).hash);
}

static inline Size
record_size(const KeyRef *ref, int npanes)
{
	return (char *) key_pane(ref, npanes) - (char *) ref->record;
}

void
partition_use_index(Partition *partition, ArenaRef index, uint32 nslots)
{
	partition->index = index;
	partition->nslots = nslots;
	partition->shift = 32 - pg_leftmost_one_pos32(nslots);
	partition->dues = arena_at(&partition->arena, index);
	partition->slots = (ArenaRef *) (partition->dues + (Size) 2 * leaf_count(partition));
	partition->leaf_marks = (uint8 *) (partition->slots + nslots);
}

static void
create_index(Partition *partition, uint32 nslots)
{
	partition_use_index(partition, arena_alloc0(&partition->arena, index_size(nslots)), nslots);
	for (uint32 node = 0; node < 2 * leaf_count(partition); node++)
		partition->dues[node] = TIME_MAX;
}

/*
 * Gives the partition memory and no keys, with room for so many. A load must not have to grow the
 * index: its keys come in the order of their slots, and would pile up in one that is too small.
 */
void
partition_open(Partition *partition, MemoryContext parent, bool shared, int64 nkeys)
{
	MemoryContext context =
		AllocSetContextCreate(parent, "windowstream partition", ALLOCSET_SMALL_SIZES);
	MemoryContext previous = MemoryContextSwitchTo(context);

	arena_init(&partition->arena, shared);
	MemoryContextSwitchTo(previous);
	partition->context = context;
	partition->removed = NIL;
	partition->visit = ++visits;
	partition->entry.nkeys = partition->entry.npanes = partition->entry.marks = 0;
	partition->entry.due = TIME_MAX;
	create_index(partition, slots_for(nkeys));
}

void
partition_close(Partition *partition)
{
	if (partition->context == NULL)
		return;
	arena_release_shared(&partition->arena);
	MemoryContextDelete(partition->context);
	partition->context = NULL;
}

static inline void
lower_due(Partition *partition, uint32 position, EventTime due)
{
	for (uint32 node = leaf_count(partition) + position / LEAF_SLOTS;
		 node > 0 && partition->dues[node] > due; node /= 2)
		partition->dues[node] = due;
}

void
key_lower_due(const KeyRef *ref, EventTime due)
{
	lower_due(ref->partition, ref->position, due);
	ref->partition->entry.due = ref->partition->dues[1];
}

/* Puts a record in a slot, with the due time and marks of the leaf that it comes from. */
static inline void
move_slot(Partition *to, uint32 position, const Partition *from, uint32 old_position)
{
	uint32 old_leaf = old_position / LEAF_SLOTS;

	to->slots[position] = from->slots[old_position];
	to->leaf_marks[position / LEAF_SLOTS] |= from->leaf_marks[old_leaf];
	lower_due(to, position, from->dues[leaf_count(from) + old_leaf]);
}

static uint32
free_position(const Partition *partition, uint32 position)
{
	while (partition->slots[position] != 0)
		position = (position + 1) & (partition->nslots - 1);
	return position;
}

static void
resize_index(Partition *partition, uint32 nslots)
{
	Partition old = *partition;

	create_index(partition, nslots);
	for (uint32 position = 0; position < old.nslots; position++)
	{
		if (old.slots[position] != 0)
			move_slot(partition,
					  free_position(partition, record_home(partition, old.slots[position])), &old,
					  position);
	}
	arena_free(&partition->arena, old.index, index_size(old.nslots));
}

void
partition_fit_index(Partition *partition)
{
	if (slots_for(partition->entry.nkeys) < partition->nslots)
		resize_index(partition, slots_for(partition->entry.nkeys));
}

/* Adds a key, with no panes, where key_find() did not find it. */
void
key_add(KeyRef *ref, const Key *key)
{
	Partition *partition = ref->partition;
	KeyForm form = partition->layout->keys.form;
	KeyRecord *record;
	ArenaRef allocated;

	if (slots_for(partition->entry.nkeys + 1) > partition->nslots)
	{
		resize_index(partition, partition->nslots * 2);
		ref->position = free_position(partition, partition_home(partition, key->hash));
	}
	allocated = arena_alloc0(&partition->arena, key_stored_size(form, key->detail) +
													partition->layout->key_fields_size);
	partition->slots[ref->position] = allocated;
	partition->entry.nkeys++;
	ref->record = record = arena_at(&partition->arena, allocated);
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
remember_removal(const KeyRef *ref)
{
	Partition *partition = ref->partition;
	MemoryContext previous = MemoryContextSwitchTo(partition->context);
	Key key = record_key(ref->record, partition->layout->keys.form);
	Size nbytes = partition->layout->keys.form == KEY_ENCODED ? key.detail : 0;
	Key *copy = palloc(sizeof(Key) + nbytes);

	*copy = key;
	if (nbytes > 0)
		copy->bytes = memcpy(copy + 1, key.bytes, nbytes);
	partition->removed = lappend(partition->removed, copy);
	partition->entry.marks |= MARK_DIRTY;
	MemoryContextSwitchTo(previous);
}

void
key_remove(KeyRef *ref)
{
	Partition *partition = ref->partition;
	uint32 mask = partition->nslots - 1;
	uint32 hole = ref->position;

	panes_remove(ref, 0, key_npanes(ref));
	arena_free(&partition->arena, partition->slots[hole], record_size(ref, 0));
	partition->entry.nkeys--;

	/*
	 * Close the hole with each later key that may stand there, so that probes need no tombstones.
	 */
	for (uint32 next = (hole + 1) & mask; partition->slots[next] != 0; next = (next + 1) & mask)
	{
		if (((next - record_home(partition, partition->slots[next])) & mask) >=
			((next - hole) & mask))
		{
			move_slot(partition, hole, partition, next);
			hole = next;
		}
	}
	partition->slots[hole] = 0;
}

static void
set_npanes(KeyRef *ref, int npanes)
{
	Partition *partition = ref->partition;
	ArenaRef *slot = &partition->slots[ref->position];
	int before = key_npanes(ref);

	*slot =
		arena_resize(&partition->arena, *slot, record_size(ref, before), record_size(ref, npanes));
	ref->record = arena_at(&partition->arena, *slot);
	ref->record->header = (ref->record->header & 0xff) | (uint32) npanes << 8;
	partition->entry.npanes += npanes - before;
}

/* This and panes_remove() may move the record. */
Pane *
pane_insert(KeyRef *ref, int index, int64 start)
{
	Size pane_size = ref->partition->layout->pane_size;
	int npanes = key_npanes(ref);
	Pane *pane;

	if (npanes == MAX_PANES)
		ereport(ERROR, errcode(ERRCODE_OUT_OF_MEMORY),
				errmsg("one key has more than %d open slices or sessions", MAX_PANES),
				errhint("Use longer windows, or insert in smaller transactions."));
	set_npanes(ref, npanes + 1);
	pane = key_pane(ref, index);
	if (index < npanes)
		memmove((char *) pane + pane_size, pane, (npanes - index) * pane_size);
	memset(pane, 0, pane_size);
	pane->start = start;
	return pane;
}

void
panes_remove(KeyRef *ref, int first, int count)
{
	const StateLayout *layout = ref->partition->layout;
	int npanes = key_npanes(ref);

	if (count == 0)
		return;
	for (int i = 0; i < count && layout->aggregates->nblobs > 0; i++)
		aggregates_clear(layout->aggregates, &ref->partition->arena,
						 key_pane(ref, first + i)->state);
	memmove(key_pane(ref, first), key_pane(ref, first + count),
			(Size) (npanes - first - count) * layout->pane_size);
	set_npanes(ref, npanes - count);
}

/* Has the next checkpoint hold the whole of a pane, which it will not know by its start. */
void
pane_forget_saved(const KeyRef *ref, Pane *pane)
{
	const AggregateSet *aggregates = ref->partition->layout->aggregates;

	for (int i = 0; i < aggregates->nblobs; i++)
	{
		ArenaRef blob = *(ArenaRef *) (pane->state + aggregates->blob_offsets[i]);

		if (blob != 0)
			blob_at(&ref->partition->arena, blob)->saved = 0;
	}
}

static inline int
leaf_positions(const Partition *partition, uint32 leaf, uint32 *positions)
{
	int count = 0;

	for (uint32 position = leaf * LEAF_SLOTS; position < (leaf + 1) * LEAF_SLOTS; position++)
	{
		positions[count] = position;
		count += partition->slots[position] != 0;
	}
	return count;
}

/* Records lie in no order, so those of the next leaf are fetched while one is visited. */
typedef struct LeafCursor
{
	const uint32 *leaves;
	int nleaves;
	int next;
	uint32 positions[2][LEAF_SLOTS];
	int counts[2];
} LeafCursor;

static inline void
fetch_leaf(const Partition *partition, LeafCursor *cursor, int number)
{
	uint32 *positions = cursor->positions[number % 2];

	if (number >= cursor->nleaves)
		return;
	cursor->counts[number % 2] = leaf_positions(partition, cursor->leaves[number], positions);
	for (int i = 0; i < cursor->counts[number % 2]; i++)
		record_prefetch(arena_at(&partition->arena, partition->slots[positions[i]]));
}

/* Returns the positions of the keys in the cursor's next leaf. */
static inline const uint32 *
next_leaf(const Partition *partition, LeafCursor *cursor, int *count)
{
	int number = cursor->next++;

	CHECK_FOR_INTERRUPTS();
	heartbeat();
	if (number == 0)
		fetch_leaf(partition, cursor, 0);
	fetch_leaf(partition, cursor, number + 1);
	*count = cursor->counts[number % 2];
	return cursor->positions[number % 2];
}

/* Lists the nodes that are due, level by level. Returns where the leaves begin in the list. */
static int
list_due_nodes(const Partition *partition, EventTime time, uint32 *nodes, int *count)
{
	int next = 0;

	nodes[0] = 1;
	*count = partition->dues[1] <= time;
	for (; next < *count && nodes[next] < leaf_count(partition); next++)
	{
		for (uint32 child = 2 * nodes[next]; child <= 2 * nodes[next] + 1; child++)
		{
			nodes[*count] = child;
			*count += partition->dues[child] <= time;
		}
	}
	return next;
}

static void
remove_records(Partition *partition, List *records)
{
	ListCell *cell;

	foreach(cell, records)
	{
		ArenaRef record = (ArenaRef) lfirst_int(cell);
		uint32 position = record_home(partition, record);
		int ahead = foreach_current_index(cell) + LEAF_SLOTS / 4;
		KeyRef ref;

		if (ahead < list_length(records))
			record_prefetch(arena_at(&partition->arena, (ArenaRef) list_nth_int(records, ahead)));
		while (partition->slots[position] != record)
			position = (position + 1) & (partition->nslots - 1);
		ref = key_at(partition, position);
		if (partition->layout->saves_removals)
			remember_removal(&ref);
		key_remove(&ref);
	}
}

/* Visits, once each, at least the keys that are due by the time. TIME_MAX visits all. */
void
partition_visit_due(Partition *partition, EventTime time, KeyVisitor visit, void *arg)
{
	EventTime *dues = partition->dues;
	uint32 *nodes = palloc(sizeof(uint32) * (2 * (Size) leaf_count(partition) + 1));
	int nnodes;
	int ninner = list_due_nodes(partition, time, nodes, &nnodes);
	LeafCursor cursor = {nodes + ninner, nnodes - ninner};
	List *gone = NIL; /* removed afterwards, since removal moves other keys between leaves */

	partition->visit = ++visits;
	for (int i = ninner; i < nnodes; i++)
		nodes[i] -= leaf_count(partition);
	for (int i = ninner; i < nnodes; i++)
	{
		EventTime earliest = TIME_MAX;
		int count;
		const uint32 *positions = next_leaf(partition, &cursor, &count);

		for (int j = 0; j < count; j++)
		{
			KeyRef ref = key_at(partition, positions[j]);
			EventTime due = visit(arg, &ref);

			if (due == KEY_GONE)
				gone = lappend_int(gone, (int) partition->slots[ref.position]);
			else
				earliest = Min(earliest, due);
		}
		dues[leaf_count(partition) + nodes[i]] = earliest;
	}
	for (int i = ninner - 1; i >= 0; i--)
		dues[nodes[i]] = Min(dues[2 * (Size) nodes[i]], dues[2 * (Size) nodes[i] + 1]);
	partition->entry.due = dues[1];
	remove_records(partition, gone);
	list_free(gone);
	pfree(nodes);
	if (slots_for(partition->entry.nkeys) * 8 <= partition->nslots)
		resize_index(partition, slots_for(partition->entry.nkeys) * 2);
}

/* Visits the keys that have a mark, and takes it off all but their panes. Zero visits all. */
void
partition_visit_marked(Partition *partition, uint8 mark, void (*visit)(void *arg, KeyRef *key),
					   void *arg)
{
	uint32 *leaves;
	LeafCursor cursor = {0};

	if ((partition->entry.marks & mark) != mark)
		return;
	partition->visit = ++visits;
	cursor.leaves = leaves = palloc(sizeof(uint32) * leaf_count(partition));
	for (uint32 leaf = 0; leaf < leaf_count(partition); leaf++)
	{
		if ((partition->leaf_marks[leaf] & mark) == mark)
			leaves[cursor.nleaves++] = leaf;
	}
	for (int i = 0; i < cursor.nleaves; i++)
	{
		int count;
		const uint32 *positions = next_leaf(partition, &cursor, &count);

		for (int j = 0; j < count; j++)
		{
			KeyRef ref = key_at(partition, positions[j]);

			if ((ref.record->header & mark) != mark)
				continue;
			visit(arg, &ref);
			ref.record->header &= ~(uint32) mark;
		}
		partition->leaf_marks[leaves[i]] &= ~mark;
	}
	partition->entry.marks &= ~(uint32) mark;
	pfree(leaves);
}
