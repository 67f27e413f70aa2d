/*
 * replay.h
 *		Runs sorted rows through an engine of its own, in private memory.
 */
#ifndef WINDOWSTREAM_REPLAY_H
#define WINDOWSTREAM_REPLAY_H

#include "utils/queryenvironment.h"

#include "engine/engine.h"
#include "repair/sorted.h"

typedef struct Replay Replay;

struct Replay
{
	Engine *engine;
	Bucket *bucket; /* not open yet; it is left with the windows that do not close */
	SortedRows *rows;
	EventTime watermark; /* where it ends */
	EphemeralNamedRelation windows;

	/* Optional. The first may unselect rows of a run, and the second sees which were left out. */
	void (*before_fold)(Replay *replay);
	void (*after_fold)(Replay *replay);
};

/* A table for queries, with the window's columns, is_partial and the outputs. */
extern EphemeralNamedRelation window_table_create(const char *name, const ViewQuery *query);

extern void replay_run(Replay *replay);

/* Every window of the rows, as at the end of a stream. It writes nothing. */
extern EphemeralNamedRelation replay_all(const char *name, const View *view, ViewQuery *query,
										 SortedRows *rows);

/* The earliest time that a window which ends after the given one can hold. */
extern EventTime first_time_in_windows_after(WindowSpec *window, EventTime time);

#endif
