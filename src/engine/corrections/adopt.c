/*
 * adopt.c
 *		Replaces the panes of owed windows in a view's state with ones computed from the table.
 *
 * Either store may have spilled. So the view's buckets are visited one at a time, each with those
 * of the scratch store that can hold its keys.
 */
#include "postgres.h"

#include "engine/corrections/corrections.h"
#include "engine/output/emit.h"
#include "engine/windows/model.h"
#include "state/parts.h"

/* Each part visits all recomputed keys, so for more owed keys than this its bucket is loaded. */
#define MAX_KEYS_BY_PARTS 256

typedef struct Adoption
{
	Engine *engine;
	WindowSet *windows;
	Bucket *bucket; /* of the view, or a part of one; loaded */
	List *keys;		/* of the bucket's keys that may have been left without panes */
} Adoption;

static void
note_key(Adoption *adoption, const Key *key)
{
	Key *copy = palloc(sizeof(Key));

	*copy = key_copy(&adoption->engine->layout.keys, key);
	adoption->keys = lappend(adoption->keys, copy);
}

static bool
belongs_here(const Adoption *adoption, const Key *key)
{
	const Bucket *bucket = adoption->bucket;
	const Bucket *whole = bucket->whole ? bucket->whole : bucket;

	return store_bucket_of(&adoption->engine->store, key->hash) == whole &&
		   (whole == bucket || part_of(key->hash, whole->parts->count) == bucket->part_number);
}

static void
empty_panes_of_windows(Engine *engine, KeyRef *key, Ends ends)
{
	int first = panes_before(key, window_first_time_needed(&engine->query->window, ends.after));

	for (int i = panes_before(key, ends.until) - 1; i >= first; i--)
	{
		if (!ends_are_empty(ends_common(ends, ends_holding(engine, key_pane(key, i)->start))))
			engine->model->empty(engine, key, i);
	}
}

static void
empty_panes(void *arg, KeyRef *key)
{
	Adoption *adoption = arg;
	KeyForm form = adoption->engine->layout.keys.form;
	Key stored = record_key(key->record, form);
	EndList owed = window_set_ends_of_key(adoption->windows, &stored);

	for (int i = owed.count - 1; i >= 0; i--)
		empty_panes_of_windows(adoption->engine, key, owed.ranges[i]);
	if (owed.ranges != NULL)
		pfree(owed.ranges);
	if (key_npanes(key) == 0)
	{
		/* The record moved when it lost its panes. */
		stored = record_key(key->record, form);
		note_key(adoption, &stored);
	}
}

static void
copy_panes(void *arg, KeyRef *from)
{
	Adoption *adoption = arg;
	Engine *engine = adoption->engine;
	Key stored = record_key(from->record, engine->layout.keys.form);
	KeyRef key;

	if (!belongs_here(adoption, &stored))
		return;
	key = key_find(adoption->bucket, &stored, engine->layout.keys.form);
	if (key.record == NULL)
		key_add(&key, &stored);
	for (int i = 0; i < key_npanes(from); i++)
	{
		const Pane *original = key_pane(from, i);
		int index = panes_before(&key, original->start);

		if (index == key_npanes(&key) || key_pane(&key, index)->start != original->start)
			(void) pane_insert(&key, index, original->start);
		pane_copy(&key, key_pane(&key, index), from, original);
		if (engine->model->adopt(engine, &key, index))
			pane_mark(&key, index, MARKS_OF_ROW);
		else
			panes_remove(&key, index, 1);
	}

	/* Panes that were marked as the last ones may now lie deeper. */
	key_mark(&key, MARK_DEEP);
	if (key_npanes(&key) == 0)
		note_key(adoption, &stored);
}

static void
remove_empty_keys(Adoption *adoption)
{
	ListCell *cell;

	foreach(cell, adoption->keys)
	{
		KeyRef key = key_find(adoption->bucket, lfirst(cell), adoption->engine->layout.keys.form);

		if (key.record != NULL && key_npanes(&key) == 0)
			key_remove(&key);
	}
}

/* "owed" lists the bucket's keys, unless the windows are owed for all. */
static void
adopt_into(Adoption *adoption, Engine *scratch, List *owed)
{
	Engine *engine = adoption->engine;
	Bucket *bucket = adoption->bucket;
	ListCell *cell;

	if (adoption->windows->of_all_keys.count > 0)
		bucket_visit_marked(bucket, 0, empty_panes, adoption);
	foreach(cell, adoption->windows->of_all_keys.count > 0 ? NIL : owed)
	{
		KeyRef key =
			key_find(bucket, &((KeyWindows *) lfirst(cell))->key, engine->layout.keys.form);

		if (key.record != NULL)
			empty_panes(adoption, &key);
	}
	foreach(cell, list_copy(scratch->store.buckets))
	{
		if (!buckets_intersect(bucket, lfirst(cell)))
			continue;
		store_load(&scratch->store, lfirst(cell));
		bucket_visit_marked(lfirst(cell), 0, copy_panes, adoption);
		engine_release(scratch, lfirst(cell));
	}
	remove_empty_keys(adoption);
	bucket_end_visit(bucket);
	engine_release(engine, bucket);
}

static void
adopt_into_parts(Engine *engine, Engine *scratch, WindowSet *windows, Bucket *bucket, List *keys)
{
	int nparts = bucket->parts->count;
	List **owed = palloc0(sizeof(List *) * nparts);
	ListCell *cell;

	foreach(cell, keys)
	{
		int number = part_of(((KeyWindows *) lfirst(cell))->key.hash, nparts);

		owed[number] = lappend(owed[number], lfirst(cell));
	}
	for (int i = 0; i < nparts; i++)
	{
		if (owed[i] != NIL)
			adopt_into(&(Adoption){engine, windows, part_load(&engine->store, bucket, i)}, scratch,
					   owed[i]);
	}
	parts_end_visit(bucket);
	pfree(owed);
}

void
adopt_panes(Engine *engine, Engine *scratch, WindowSet *windows)
{
	List **owed = palloc0(sizeof(List *) * list_length(engine->store.buckets));
	ListCell *cell;

	foreach(cell, window_set_keys(windows))
	{
		int number = store_bucket_number(&engine->store, ((KeyWindows *) lfirst(cell))->key.hash);

		owed[number] = lappend(owed[number], lfirst(cell));
	}
	foreach(cell, list_copy(engine->store.buckets))
	{
		List *keys = owed[foreach_current_index(cell)];
		bool for_all_keys = windows->of_all_keys.count > 0;
		Bucket *bucket = lfirst(cell);

		if (keys == NIL && !for_all_keys)
			continue;
		if (!for_all_keys && list_length(keys) <= MAX_KEYS_BY_PARTS &&
			!store_has_spilled(&scratch->store) && store_prefers_parts(&engine->store, bucket, 0))
			adopt_into_parts(engine, scratch, windows, bucket, keys);
		else
		{
			store_load(&engine->store, bucket);
			adopt_into(&(Adoption){engine, windows, bucket}, scratch, keys);
		}
	}
}
