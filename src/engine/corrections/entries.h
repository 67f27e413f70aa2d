/*
 * entries.h
 *		Removes the quarantine entries of a run's updated and deleted rows.
 */
#ifndef WINDOWSTREAM_ENGINE_ENTRIES_H
#define WINDOWSTREAM_ENGINE_ENTRIES_H

#include "engine/internal.h"

typedef struct Entries Entries;

/* What a removed row's entries said. */
typedef struct Verdict
{
	bool is_left_out;	 /* no window counted the row */
	bool is_partly_late; /* the windows that had closed at "watermark" did not count it */
	EventTime watermark;
} Verdict;

/* Reads the entries that the run's removed rows can have. */
extern Entries *entries_load(Engine *engine);
extern bool entries_are_none(const Entries *entries);

/* Call these in the order of the rows: for one that has just got an entry, and for a removal. */
extern void entries_add(Entries *entries, uint32 row, int64 id);
extern Verdict entries_take(Entries *entries, uint32 row);

/* Deletes those that were taken. */
extern void entries_finish(Entries *entries);

#endif
