/*
 * window_set.h
 *		A set of windows, each of one key or of all keys.
 *
 * A window is named by its end, and a session by the end of its period. So all the windows that
 * hold a slice are one range: those that end after the slice's start, and by its last_end.
 */
#ifndef WINDOWSTREAM_ENGINE_WINDOW_SET_H
#define WINDOWSTREAM_ENGINE_WINDOW_SET_H

#include "state/key.h"
#include "util/times.h"

/* The windows that end after the first time, and by the second. */
typedef struct Ends
{
	EventTime after;
	EventTime until;
} Ends;

/* Ranges in ascending order, which do not touch. All zero, it is empty. */
typedef struct EndList
{
	Ends *ranges;
	int count;
	int capacity;
	int last_found; /* tried first by the next search */
} EndList;

typedef struct KeyWindows
{
	Key key;
	EndList ends;
	char status; /* for the hash table */
} KeyWindows;

typedef struct WindowSet
{
	KeyFormat *format;
	bool may_widen; /* to bound its memory, it may take in windows that were never added */
	MemoryContext context;
	MemoryContext keys_context;
	EndList of_all_keys;
	struct key_windows_hash *by_key;
	Size keyed_bytes;
	Ends hull; /* covers all of the windows; empty only if the set is */
} WindowSet;

static inline bool
ends_are_empty(Ends ends)
{
	return ends.after >= ends.until;
}

static inline Ends
ends_common(Ends a, Ends b)
{
	return (Ends){Max(a.after, b.after), Min(a.until, b.until)};
}

/* The list's memory is in the current context. */
extern void end_list_add(EndList *list, Ends ends);

/* Joins neighbouring ranges until there are at most so many. */
extern void end_list_coarsen(EndList *list, int most);

/* A set has a memory context of its own, below the current one. */
extern WindowSet *window_set_create(KeyFormat *format, bool may_widen);
extern void window_set_free(WindowSet *set);

static inline bool
window_set_is_empty(const WindowSet *set)
{
	return ends_are_empty(set->hull);
}

/* A NULL key stands for all keys. */
extern void window_set_add(WindowSet *set, const Key *key, Ends ends);
extern bool window_set_has_for_all_keys(WindowSet *set, Ends ends);

/* Has the set any of these windows of the key? */
extern bool window_set_overlaps(WindowSet *set, const Key *key, Ends ends);

/* Moves these windows, of any key, to a new set. */
extern WindowSet *window_set_take(WindowSet *set, Ends ends);

/* These allocate in the current context. The first gives the KeyWindows, without "of_all_keys". */
extern List *window_set_keys(const WindowSet *set);
extern EndList window_set_ends_of_key(const WindowSet *set, const Key *key);
extern EndList window_set_ends_of_any_key(const WindowSet *set);

extern void window_set_write(const WindowSet *set, StringInfo buffer);
extern void window_set_read(WindowSet *set, ByteReader *reader, int encoding);

#endif
