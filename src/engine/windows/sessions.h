/*
 * sessions.h
 *		The fields and marks of a session's pane. See sessions.c.
 */
#ifndef WINDOWSTREAM_SESSIONS_H
#define WINDOWSTREAM_SESSIONS_H

#include "engine/windows/model.h"

/* These share a byte with the pane's other marks. */
#define SESSION_FIRED 0x10	   /* it, or one that it absorbed, has fired, so it always has a row */
#define SESSION_FINAL 0x20	   /* its row is up to date, and not partial */
#define SESSION_WRITTEN 0x40   /* the result table may have a row with its written bounds */
#define SESSION_STRAGGLES 0x80 /* some of its rows are in catalog/stragglers.h */

typedef struct Session
{
	EventTime end;
	EventTime written_start;
	EventTime written_end;
} Session;

static inline Session *
session_at(const KeyRef *key, int index)
{
	return pane_fields(key, key_pane(key, index));
}

extern void session_write(Engine *engine, KeyRef *key, int index, bool is_partial);

/* Records a row of one of the key's sessions as a straggler. */
extern void session_add_straggler(Engine *engine, KeyRef *key, int index, uint32 row,
								  EventTime closed_until, EventTime own_from);

/* What the key's stragglers are filed under. It holds for as long as the key is in the state. */
extern int64 session_key_hash(const KeyRef *key);

#endif
