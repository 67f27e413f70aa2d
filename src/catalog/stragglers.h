/*
 * stragglers.h
 *		The rows of an open session that their times alone do not tell from a closed session's.
 *
 * A straggler is a row that extends an open session backwards, into time in which a closed session
 * of its key may have rows. With a gap of 10, rows at 0 and 5 make the session [0, 15), which
 * closes. Rows at 20, 12 and 4 then make the open session [4, 30). It covers the row at 5 and did
 * not count it. To recompute that session, one has to know that the row at 4 is its own.
 */
#ifndef WINDOWSTREAM_STRAGGLERS_H
#define WINDOWSTREAM_STRAGGLERS_H

#include "nodes/pg_list.h"
#include "utils/jsonb.h"

#include "catalog/progress.h"

typedef struct Straggler
{
	int64 key_hash;
	EventTime time;
	EventTime closed_until; /* when the row arrived */
	EventTime own_from;		/* no closed session of the key has a row from this time on */
	Jsonb *row;				/* as in the quarantine, or NULL */
} Straggler;

extern void straggler_store(Progress *progress, const Straggler *straggler);

/* The view's stragglers, or those of one key. */
extern List *stragglers_read(int32 view_id, const int64 *key_hash);

/* Removes the stragglers of the key's session with this end, which has closed. */
extern void stragglers_forget(int32 view_id, int64 key_hash, EventTime end);

#endif
