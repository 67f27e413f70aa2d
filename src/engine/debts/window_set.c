/*
 * window_set.c
 *		A set of windows, each of one key or of all keys.
 */
#include "postgres.h"

#include "utils/memutils.h"

#include "engine/debts/window_set.h"

/* Beyond these, a set that may widen joins ranges, or forgets which keys its windows are of. */
#define MAX_RANGES 4096
#define MAX_KEYED_BYTES ((Size) 4 * 1024 * 1024)

#define NO_ENDS ((Ends){TIME_MAX, TIME_MIN})

#define SH_PREFIX key_windows
#define SH_ELEMENT_TYPE KeyWindows
#define SH_KEY_TYPE Key
#define SH_KEY key
#define SH_HASH_KEY(table, key) murmurhash32((key).hash)
#define SH_EQUAL(table, a, b) keys_equal((table)->private_data, &(a), &(b))
#define SH_SCOPE static inline
#define SH_DECLARE
#define SH_DEFINE
#include "common/hashfn.h"
#include "lib/simplehash.h"

/* How many of the ranges lie wholly before this end. */
static int
ranges_before(EndList *list, EventTime end)
{
	int guess = list->last_found;
	int low = 0;

	if (guess <= list->count && (guess == 0 || list->ranges[guess - 1].until < end) &&
		(guess == list->count || list->ranges[guess].until >= end))
		return guess;
	for (int high = list->count; low < high;)
	{
		int middle = (low + high) / 2;

		if (list->ranges[middle].until < end)
			low = middle + 1;
		else
			high = middle;
	}
	return list->last_found = low;
}

static void
make_room(EndList *list)
{
	if (list->count < list->capacity)
		return;
	list->capacity = Max(2 * list->capacity, 1);
	list->ranges =
		list->ranges ? repalloc(list->ranges, sizeof(Ends) * list->capacity) : palloc(sizeof(Ends));
}

void
end_list_add(EndList *list, Ends ends)
{
	int first = ranges_before(list, ends.after);
	int end = first;

	if (ends_are_empty(ends))
		return;
	for (; end < list->count && list->ranges[end].after <= ends.until; end++)
		ends = (Ends){Min(ends.after, list->ranges[end].after),
					  Max(ends.until, list->ranges[end].until)};
	if (end == first)
		make_room(list);
	if (end != first + 1)
		memmove(&list->ranges[first + 1], &list->ranges[end], sizeof(Ends) * (list->count - end));
	list->ranges[first] = ends;
	list->count += first + 1 - end;
}

void
end_list_coarsen(EndList *list, int most)
{
	while (list->count > most)
	{
		for (int i = 0; i < list->count; i += 2)
			list->ranges[i / 2] =
				(Ends){list->ranges[i].after, list->ranges[Min(i + 1, list->count - 1)].until};
		list->count = (list->count + 1) / 2;
	}
}

static bool
end_list_overlaps(EndList *list, Ends ends)
{
	int first = ranges_before(list, ends.after + 1);

	return first < list->count && list->ranges[first].after < ends.until;
}

static void
end_list_add_all(EndList *list, const EndList *other)
{
	for (int i = 0; i < other->count; i++)
		end_list_add(list, other->ranges[i]);
}

static void
forget_keys(WindowSet *set)
{
	MemoryContextReset(set->keys_context);
	set->by_key = key_windows_create(set->keys_context, 8, set->format);
	set->keyed_bytes = 0;
}

WindowSet *
window_set_create(KeyFormat *format, bool may_widen)
{
	MemoryContext context =
		AllocSetContextCreate(CurrentMemoryContext, "windowstream windows", ALLOCSET_SMALL_SIZES);
	WindowSet *set = MemoryContextAlloc(context, sizeof(WindowSet));

	*set = (WindowSet){.format = format,
					   .may_widen = may_widen,
					   .context = context,
					   .keys_context = AllocSetContextCreate(context, "windowstream windows by key",
															 ALLOCSET_START_SMALL_SIZES),
					   .hull = NO_ENDS};
	forget_keys(set);
	return set;
}

void
window_set_free(WindowSet *set)
{
	MemoryContextDelete(set->context);
}

static void
add_for_all_keys(WindowSet *set, Ends ends)
{
	MemoryContext previous = MemoryContextSwitchTo(set->context);

	end_list_add(&set->of_all_keys, ends);
	MemoryContextSwitchTo(previous);
	if (set->may_widen)
		end_list_coarsen(&set->of_all_keys, MAX_RANGES);
}

static void
widen_to_all_keys(WindowSet *set)
{
	key_windows_iterator iterator;
	KeyWindows *entry;

	key_windows_start_iterate(set->by_key, &iterator);
	while ((entry = key_windows_iterate(set->by_key, &iterator)) != NULL)
	{
		for (int i = 0; i < entry->ends.count; i++)
			add_for_all_keys(set, entry->ends.ranges[i]);
	}
	forget_keys(set);
}

static void
add_for_key(WindowSet *set, const Key *key, Ends ends)
{
	bool found;
	KeyWindows *entry = key_windows_insert(set->by_key, *key, &found);
	MemoryContext previous = MemoryContextSwitchTo(set->keys_context);

	if (!found)
	{
		entry->key = key_copy(set->format, key);
		entry->ends = (EndList){0};
		set->keyed_bytes +=
			sizeof(KeyWindows) + (set->format->form == KEY_ENCODED ? key->detail : 0);
	}
	set->keyed_bytes -= sizeof(Ends) * entry->ends.capacity;
	end_list_add(&entry->ends, ends);
	set->keyed_bytes += sizeof(Ends) * entry->ends.capacity;
	MemoryContextSwitchTo(previous);
	if (!set->may_widen)
		return;
	end_list_coarsen(&entry->ends, MAX_RANGES);
	if (set->keyed_bytes > MAX_KEYED_BYTES)
		widen_to_all_keys(set);
}

bool
window_set_has_for_all_keys(WindowSet *set, Ends ends)
{
	EndList *list = &set->of_all_keys;
	int first = ranges_before(list, ends.until);

	return first < list->count && list->ranges[first].after <= ends.after;
}

void
window_set_add(WindowSet *set, const Key *key, Ends ends)
{
	if (ends_are_empty(ends) || window_set_has_for_all_keys(set, ends))
		return;
	set->hull = (Ends){Min(set->hull.after, ends.after), Max(set->hull.until, ends.until)};
	if (key == NULL)
		add_for_all_keys(set, ends);
	else
		add_for_key(set, key, ends);
}

bool
window_set_overlaps(WindowSet *set, const Key *key, Ends ends)
{
	KeyWindows *entry;

	if (ends_are_empty(ends_common(ends, set->hull)))
		return false;
	if (end_list_overlaps(&set->of_all_keys, ends))
		return true;
	entry = key_windows_lookup(set->by_key, *key);
	return entry != NULL && end_list_overlaps(&entry->ends, ends);
}

static void
divide(const Key *key, const EndList *list, Ends ends, WindowSet *inside, WindowSet *outside)
{
	for (const Ends *range = list->ranges; range < list->ranges + list->count; range++)
	{
		window_set_add(inside, key, ends_common(*range, ends));
		window_set_add(outside, key, ends_common(*range, (Ends){TIME_MIN, ends.after}));
		window_set_add(outside, key, ends_common(*range, (Ends){ends.until, TIME_MAX}));
	}
}

/* The set is emptied, and gets back what it keeps. That must not widen it over what was taken. */
WindowSet *
window_set_take(WindowSet *set, Ends ends)
{
	WindowSet *taken = window_set_create(set->format, false);
	WindowSet old = *set;
	List *keys = window_set_keys(set);
	ListCell *cell;

	set->may_widen = false;
	set->of_all_keys = (EndList){0};
	set->hull = NO_ENDS;
	set->keys_context = AllocSetContextCreate(set->context, "windowstream windows by key",
											  ALLOCSET_START_SMALL_SIZES);
	forget_keys(set);
	divide(NULL, &old.of_all_keys, ends, taken, set);
	foreach(cell, keys)
		divide(&((KeyWindows *) lfirst(cell))->key, &((KeyWindows *) lfirst(cell))->ends, ends,
			   taken, set);
	set->may_widen = old.may_widen;
	list_free(keys);
	if (old.of_all_keys.ranges != NULL)
		pfree(old.of_all_keys.ranges);
	MemoryContextDelete(old.keys_context);
	return taken;
}

List *
window_set_keys(const WindowSet *set)
{
	key_windows_iterator iterator;
	KeyWindows *entry;
	List *keys = NIL;

	key_windows_start_iterate(set->by_key, &iterator);
	while ((entry = key_windows_iterate(set->by_key, &iterator)) != NULL)
		keys = lappend(keys, entry);
	return keys;
}

EndList
window_set_ends_of_key(const WindowSet *set, const Key *key)
{
	const KeyWindows *entry = key_windows_lookup(set->by_key, *key);
	EndList ends = {0};

	end_list_add_all(&ends, &set->of_all_keys);
	if (entry != NULL)
		end_list_add_all(&ends, &entry->ends);
	return ends;
}

EndList
window_set_ends_of_any_key(const WindowSet *set)
{
	EndList ends = {0};
	ListCell *cell;

	end_list_add_all(&ends, &set->of_all_keys);
	foreach(cell, window_set_keys(set))
	{
		end_list_add_all(&ends, &((KeyWindows *) lfirst(cell))->ends);
		end_list_coarsen(&ends, MAX_RANGES);
	}
	return ends;
}

static void
write_ranges(const EndList *list, StringInfo buffer)
{
	write_field(buffer, list->count);
	for (int i = 0; i < list->count; i++)
		write_field(buffer, list->ranges[i]);
}

void
window_set_write(const WindowSet *set, StringInfo buffer)
{
	ListCell *cell;

	write_ranges(&set->of_all_keys, buffer);
	write_field(buffer, set->by_key->members);
	foreach(cell, window_set_keys(set))
	{
		const KeyWindows *entry = lfirst(cell);

		key_write(set->format->form, &entry->key, buffer);
		write_ranges(&entry->ends, buffer);
	}
}

static void
read_ranges(WindowSet *set, const Key *key, ByteReader *reader)
{
	int count;
	Ends ends;

	for (read_field(reader, count); count > 0; count--)
	{
		read_field(reader, ends);
		window_set_add(set, key, ends);
	}
}

void
window_set_read(WindowSet *set, ByteReader *reader, int encoding)
{
	uint32 nkeys;

	read_ranges(set, NULL, reader);
	for (read_field(reader, nkeys); nkeys > 0; nkeys--)
	{
		Key key = key_read(set->format, reader, encoding);

		read_ranges(set, &key, reader);
	}
}
