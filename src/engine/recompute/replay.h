/*
 * replay.h
 *		Runs rows of the table through an engine again.
 */
#ifndef WINDOWSTREAM_REPLAY_H
#define WINDOWSTREAM_REPLAY_H

#include "engine/recompute/ledger.h"

/* What a private engine needs in order to take the table's rows in order of time. */
typedef struct Replay
{
	Source *source; /* the sorted one */
	Ledger *ledger;
	TimeSpan judged;				/* as in a Recomputation */
	EventTime quarantine_watermark; /* what new entries show */
	EventTime closed_until;			/* the rows do not reach the windows that end by this time */

	/* Optional. A skeleton without a filter: only the keys in its state are taken, */
	Engine *keys;

	/* or, if this is set too, only the rows of these sessions. */
	struct OpenSessions *sessions;
} Replay;

/*
 * The one operation that reads the table: it brings the selected rows to the engine's windows. With
 * a replay they come in order of time, and otherwise as one transaction of the stream.
 */
extern void recompute_rows(Engine *engine, const Selection *selection, const BatchOrder *order);

/* A private engine with a replay. Its watermark follows the rows up to that of the progress. */
extern Engine *replay_open(const View *view, ViewQuery *query, Progress *progress, Output output);

/* Brings the engine to the watermark of its progress, and ends its writing. */
extern void replay_finish(Engine *engine);

/* A private engine for the same windows and keys, with no aggregates, and a filter if asked. */
extern Engine *skeleton_open(const View *view, const ViewQuery *query, Progress *progress,
							 bool filters);

/* Finds a key in a private engine's state. With "add", one that is missing is added. */
extern KeyRef private_key(Engine *engine, const Key *key, bool add);
extern KeyRef private_key_by_values(Engine *engine, const KeyValues *values, bool add);

/* For run.c: before a run is evaluated, and after it has been folded. */
extern void replay_admit(Engine *engine);
extern void replay_account(Engine *engine);

#endif
