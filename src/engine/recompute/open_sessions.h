/*
 * open_sessions.h
 *		Tells which rows of the table belong to the sessions that have not closed.
 */
#ifndef WINDOWSTREAM_OPEN_SESSIONS_H
#define WINDOWSTREAM_OPEN_SESSIONS_H

#include "engine/recompute/replay.h"

typedef struct OpenSessions OpenSessions;

/*
 * Copies the bounds of the stored sessions into an empty skeleton, which can then consume the
 * queue. State that cannot be read is passed over, as replace_view() is the cure for that.
 */
extern OpenSessions *open_sessions_copy(Engine *skeleton, const View *view, ViewQuery *query);

/* The earliest start among the sessions, or TIME_MAX. */
extern EventTime open_sessions_from(const OpenSessions *sessions);

/* Limits a replay to the sessions' rows. Call it before the stragglers are deleted. */
extern void open_sessions_attach(OpenSessions *sessions, Engine *engine);

/* "keys" has the keys and gaps of the engine's run. */
extern bool open_sessions_take(OpenSessions *sessions, Engine *engine, const Rows *keys,
							   uint32 row);

/* Records the run's stragglers anew, once it has been folded. */
extern void open_sessions_note_stragglers(OpenSessions *sessions, Engine *engine);

/* For each session that is computed in closed time: is it a part of one that was open? */
extern bool open_sessions_keep(OpenSessions *sessions, const ResultRow *row);

/* Holds back the news that an entry's row counts, until it is known that its session is kept. */
extern void open_sessions_hold_recount(OpenSessions *sessions, int64 entry, const ResultRow *row);

/* Passes that news on, and gives an early result to each session that replaces one with a row. */
extern void open_sessions_finish(OpenSessions *sessions, Engine *engine);

#endif
