/*
 * panes.c
 *		Adds, removes and copies a key's panes: the newest in its record, any others in its tree.
 *
 * A key with a tree always has a pane in its record, where the tuned loop looks for the last one.
 */
#include "postgres.h"

#include "state/long_records.h"

/* How many panes of a long record may move for each that is removed. */
#define MOVES_PER_REMOVAL 16

#define MAX_PANES 0xffffff
#define MAX_LONG_RECORD_PANES ((int) (PG_UINT32_MAX >> RECORD_PANES_SHIFT))
#define TREE_FIELD_SIZE MAXALIGN(sizeof(Branch))

/* A "long" key is one with a tree. These two are not inline, to keep the other keys' code short. */
Pane *
pane_of_long_key(const KeyRef *ref, int index)
{
	const Branch *tree = key_tree(ref);

	if (index < tree->end)
		return tree_pane(&ref->bucket->forest, &ref->bucket->arena, tree, index);
	return record_pane(ref, index - tree->end);
}

int
panes_of_long_key_before(const KeyRef *ref, int64 start)
{
	const Bucket *bucket = ref->bucket;
	const Pane *first = record_pane(ref, 0);

	if (start < first->start)
		return tree_panes_before(&bucket->forest, &bucket->arena, key_tree(ref), start);
	return key_tree(ref)->end +
		   array_panes_before(first, bucket->layout->pane_size, record_npanes(ref->record), start);
}

Pane *
panes_in_a_row(const KeyRef *ref, int index, int *count)
{
	const Forest *forest = &ref->bucket->forest;
	Pane *pane = key_pane(ref, index);
	int end =
		index < tree_npanes(ref) ? forest->found_first + forest->found_count : key_npanes(ref);

	*count = end - index;
	return pane;
}

static inline Branch
copy_of_tree(const KeyRef *ref)
{
	return key_has_tree(ref) ? *key_tree(ref) : (Branch){0};
}

/* Keeps those of the record's panes that still fit, and puts the tree after them. */
static pg_attribute_always_inline void
resize_record(KeyRef *ref, int npanes, const Branch *tree)
{
	Bucket *bucket = ref->bucket;
	Size pane_size = bucket->layout->pane_size;
	Size head = (char *) record_pane(ref, 0) - (char *) ref->record;
	bool has_tree = unlikely(tree->end > 0);
	Size old_size =
		head + record_npanes(ref->record) * pane_size + (key_has_tree(ref) ? TREE_FIELD_SIZE : 0);
	Size size = head + npanes * pane_size + (has_tree ? TREE_FIELD_SIZE : 0);

	if (arena_rounded_size(size) != arena_rounded_size(old_size))
	{
		ArenaRef *stored = &bucket->records[ref->position];

		*stored = arena_resize(&bucket->arena, *stored, old_size, size);
		ref->record = arena_at(&bucket->arena, *stored);
	}
	ref->record->header = (ref->record->header & (RECORD_HAS_TREE - 1)) |
						  (has_tree ? RECORD_HAS_TREE : 0) | (uint32) npanes << RECORD_PANES_SHIFT;
	if (has_tree)
		*key_tree(ref) = *tree;
}

static inline void
remove_from_record(KeyRef *ref, int first, int count, const Branch *tree)
{
	int nleft = record_npanes(ref->record) - count;

	memmove(record_pane(ref, first), record_pane(ref, first + count),
			(Size) (nleft - first) * ref->bucket->layout->pane_size);
	resize_record(ref, nleft, tree);
}

void
key_shorten_record(KeyRef *ref)
{
	Bucket *bucket = ref->bucket;
	Branch tree = copy_of_tree(ref);
	int count = record_npanes(ref->record) - bucket->layout->max_record_panes / 2;
	int step = bucket->forest.node_size;

	if (record_npanes(ref->record) < bucket->layout->max_record_panes)
		return;
	for (int first = 0; first < count; first += step)
		tree_insert(&bucket->forest, &bucket->arena, &tree, tree.end, record_pane(ref, first),
					Min(step, count - first));
	remove_from_record(ref, 0, count, &tree);
}

static pg_noinline Pane *
insert_into_tree(KeyRef *ref, int index, int64 start)
{
	Bucket *bucket = ref->bucket;
	Pane *empty = palloc0(bucket->layout->pane_size);

	empty->start = start;
	tree_insert(&bucket->forest, &bucket->arena, key_tree(ref), index, empty, 1);
	pfree(empty);
	return key_pane(ref, index);
}

static pg_attribute_always_inline Pane *
insert_pane(KeyRef *ref, int index, int64 start)
{
	const StateLayout *layout = ref->bucket->layout;
	Branch tree = copy_of_tree(ref);
	int npanes = record_npanes(ref->record);
	Pane *pane;

	if (tree.end + npanes >= MAX_PANES)
		ereport(
			ERROR, errcode(ERRCODE_OUT_OF_MEMORY),
			errmsg("one key has more than %d open slices or sessions", MAX_PANES),
			errhint(
				"Use longer steps or shorter rolling windows, or insert in smaller transactions."));
	ref->bucket->entry.npanes++;
	if (index < tree.end)
		return insert_into_tree(ref, index, start);
	index -= tree.end;
	resize_record(ref, npanes + 1, &tree);
	pane = record_pane(ref, index);
	if (index < npanes)
		memmove((char *) pane + layout->pane_size, pane,
				(Size) (npanes - index) * layout->pane_size);
	memset(pane, 0, layout->pane_size);
	pane->start = start;
	return pane;
}

/* Adding or removing a pane may move the record, and any of the key's panes. */
Pane *
pane_insert(KeyRef *ref, int index, int64 start)
{
	if (unlikely(record_npanes(ref->record) >= ref->bucket->layout->max_record_panes))
		key_shorten_record(ref);
	return insert_pane(ref, index, start);
}

Pane *
pane_insert_in_long_record(KeyRef *ref, int index, int64 start)
{
	if (unlikely(key_npanes(ref) - index >= ref->bucket->layout->max_record_panes ||
				 record_npanes(ref->record) == MAX_LONG_RECORD_PANES))
		key_shorten_record(ref);
	return insert_pane(ref, index, start);
}

static pg_noinline void
move_last_pane_to_record(KeyRef *ref, Branch tree)
{
	Bucket *bucket = ref->bucket;

	resize_record(ref, 1, &tree);
	memcpy(record_pane(ref, 0), key_pane(ref, tree.end - 1), bucket->layout->pane_size);
	tree_remove(&bucket->forest, &bucket->arena, &tree, tree.end - 1, 1);
	resize_record(ref, 1, &tree);
}

void
panes_remove(KeyRef *ref, int first, int count)
{
	Bucket *bucket = ref->bucket;
	const AggregateSet *aggregates = bucket->layout->aggregates;
	Branch tree;
	int from_tree;

	if (count == 0)
		return;
	if (unlikely(key_npanes(ref) - first >
				 bucket->layout->max_record_panes + (int64) MOVES_PER_REMOVAL * count))
		key_shorten_record(ref);
	for (int i = 0; i < count && aggregates->nblobs > 0; i++)
		aggregates_clear(aggregates, &bucket->arena, key_pane(ref, first + i)->state);
	bucket->entry.npanes -= count;
	tree = copy_of_tree(ref);
	from_tree = Max(0, Min(count, tree.end - first));
	if (from_tree > 0)
		tree_remove(&bucket->forest, &bucket->arena, &tree, first, from_tree);
	if (from_tree == count)
		resize_record(ref, record_npanes(ref->record), &tree);
	else
		remove_from_record(ref, first - tree.end, count - from_tree, &tree);
	if (tree.end > 0 && record_npanes(ref->record) == 0)
		move_last_pane_to_record(ref, tree);
}

/* The first pane, from a given one on, that has the mark. Otherwise the number of panes. */
int
panes_next_marked(const KeyRef *ref, uint8 mark, int from)
{
	Bucket *bucket = ref->bucket;
	int in_tree = tree_npanes(ref);

	if (from < in_tree)
		from = tree_next_marked(&bucket->forest, &bucket->arena, key_tree(ref), mark, from);
	if (from < in_tree)
		return from;
	return in_tree + array_next_marked(record_pane(ref, 0), bucket->layout->pane_size,
									   record_npanes(ref->record), mark, from - in_tree);
}

void
panes_clear_mark(const KeyRef *ref, uint8 mark)
{
	for (int i = 0; (i = panes_next_marked(ref, mark, i)) < key_npanes(ref); i++)
		key_pane(ref, i)->state[0] &= (char) ~mark;
}

char *
pane_state(const void *ref, int index)
{
	return key_pane(ref, index)->state;
}

/*
 * Has the next checkpoint write the pane's blobs whole. Call it when a pane's start changes: saved
 * panes are found by their start, so a load would not find the bytes saved earlier.
 */
void
pane_forget_saved(const KeyRef *ref, Pane *pane)
{
	const AggregateSet *aggregates = ref->bucket->layout->aggregates;

	for (int i = 0; i < aggregates->nblobs; i++)
	{
		ArenaRef blob = *(ArenaRef *) (pane->state + aggregates->blob_offsets[i]);

		if (blob != 0)
			blob_at(&ref->bucket->arena, blob)->saved = 0;
	}
}

/* Between buckets of the same layout. The pane must have no blobs. */
void
pane_copy(const KeyRef *to, Pane *pane, const KeyRef *from, const Pane *original)
{
	const StateLayout *layout = to->bucket->layout;

	memcpy(pane, original, layout->pane_size);
	for (int i = 0; i < layout->aggregates->nblobs; i++)
	{
		ArenaRef *ref = (ArenaRef *) (pane->state + layout->aggregates->blob_offsets[i]);
		const Blob *blob = *ref ? blob_at(&from->bucket->arena, *ref) : NULL;

		*ref = 0;
		if (blob != NULL)
			blob_assign(&to->bucket->arena, ref, blob->data, blob->length);
	}
}
