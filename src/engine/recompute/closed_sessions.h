/*
 * closed_sessions.h
 *		In a view that corrects: the rows of sessions that closed before their period did.
 */
#ifndef WINDOWSTREAM_ENGINE_CLOSED_SESSIONS_H
#define WINDOWSTREAM_ENGINE_CLOSED_SESSIONS_H

#include "engine/debts/window_set.h"
#include "engine/internal.h"

/* For a replay of the rows from this time on. NULL if there are no such sessions. */
extern WindowSet *closed_sessions_load(Engine *engine, EventTime from);

/* Is this evaluated row of the replay in one of them? */
extern bool closed_sessions_have(WindowSet *sessions, Engine *engine, uint32 row);

#endif
