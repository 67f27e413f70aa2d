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
	Source *source; /* the sorted one, or NULL if the rows come in any order */
	Ledger *ledger;
	TimeSpan judged;				/* as in a Recomputation */
	EventTime quarantine_watermark; /* what new entries show */
	EventTime closed_until;			/* the rows do not reach the windows that end by this time */

	/* Optional. A skeleton without a filter: only the keys in its state are taken, */
	Engine *keys;

	/* or, if this is set too, only the rows of these sessions. */
	struct OpenSessions *sessions;

	/* Nothing fires, so the rows are sorted only if the ledger needs that. */
	bool holds_windows;
	int64 arrivals;

	/* Optional. It hears of each run, and chooses among the evaluated rows. */
	void (*observe)(void *arg, Rows *rows);
	bool (*takes)(void *arg, Engine *engine, uint32 row);
	void *arg;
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

/* For run.c: before a run is evaluated, before it is folded, and after that. */
extern void replay_admit(Engine *engine);
extern void replay_select(Engine *engine);
extern void replay_account(Engine *engine);

#endif
