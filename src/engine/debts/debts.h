/*
 * debts.h
 *		The windows that a view owes a correction, and the time by which its windows close.
 *
 * A view that corrects frees a window's state long before the window closes:
 *
 *	     closed      |     due to close     |    freed    |  held: fired, then open
 *	-----------------+----------------------+-------------+--------------------------> window end
 *	           closed_until            closed_by()    freed_by()
 *
 * A change that the state cannot take exactly leaves a "debt": its windows are to be computed again
 * from the table. Until a debt is paid, its window is not written, and its state takes no row.
 *
 * Each change is judged by closed_by() of the watermark that it meets. Readers see closed_until,
 * which stays behind the first debt. The windows between the two are "overdue": they must get the
 * changes that came in time, and no others, though the table has both. So a late row for such a
 * window is noted, to be left out. A late removal cannot be undone, and "spoils" the window.
 */
#ifndef WINDOWSTREAM_ENGINE_DEBTS_H
#define WINDOWSTREAM_ENGINE_DEBTS_H

#include "engine/debts/window_set.h"
#include "engine/internal.h"

/* From this quarantine entry on, late rows are missing from the windows that end by the time. */
typedef struct LateEntries
{
	int64 first_id;
	EventTime closed;
} LateEntries;

typedef struct Debts
{
	/* These are saved with the progress. */
	WindowSet *owed;
	WindowSet *spoiled;
	List *late_entries;	  /* of LateEntries, ascending in both fields */
	bool has_unseen_rows; /* the table may have rows that have not moved the watermark */

	bool is_unsaved;
	int32 parent_id;		  /* of a view that follows its parent */
	EventTime parent_closed;  /* the parent's closed_until, when all of its changes were read */
	EventTime last_watermark; /* closed_by() was last asked for this one, */
	EventTime last_closed;	  /* and gave this */

	/* During a run. */
	bool met_closed; /* an inserted row fell in a closed window */
	int lingering;	 /* the last removed row that is still in the state, or -1 */

	/* How the freed windows are gone through; see corrections/pay.c. */
	EventTime unfired_after; /* later windows may have been owed before they could fire */
	EventTime sweep_after;
	int64 sweeps;
	bool scans_table;	/* for lack of an index */
	double step_weight; /* zero before the first step */
	int64 shortest_step;
} Debts;

/* Sets engine->debts, from the progress. */
extern void debts_open(Engine *engine);

/* Brings the progress up to date in memory. Returns whether its saved debts have changed. */
extern bool debts_save(Engine *engine);

/* The windows of the run's row that were not closed when it came. It sets met_closed. */
extern Ends unclosed_ends(Engine *engine, uint32 row);

/* A NULL key stands for all keys. */
extern void debts_owe(Engine *engine, const Key *key, Ends ends);
extern void debts_owe_everything(Engine *engine);

/* Removes these windows from the debts, and returns them. */
extern WindowSet *debts_take(Engine *engine, Ends ends);

/* Forgets what was noted for overdue windows that are now paid. */
extern void debts_prune(Engine *engine);

/* For a removal that came too late for these windows, and for a late row's quarantine entry. */
extern void debts_spoil(Engine *engine, const Key *key, Ends ends);
extern void debts_note_late(Engine *engine, int64 entry, EventTime closed);

/* About how many windows of the set are in the range. One of all keys counts "nkeys" times. */
extern double debts_count(const Engine *engine, const WindowSet *set, Ends ends, double nkeys);

/* The windows that end by the result would be closed at this watermark, were nothing owed. */
extern EventTime closing_time(const Engine *engine, EventTime watermark);

/* The same, for judging a change: what has closed stays closed. It works without debts too. */
extern EventTime closed_by(Engine *engine, EventTime watermark);

/* The state has no part of the windows, or periods of sessions, that end by this time. */
extern EventTime wholly_freed_until(const Engine *engine);

/* What readers may take as closed, now that the engine has settled. */
extern EventTime shown_closed_until(Engine *engine);

/* A watermark at which a window with this end is due to close. */
extern EventTime closes_at(const Engine *engine, EventTime end);

static inline bool
engine_has_debts(const Engine *engine)
{
	return engine->debts != NULL && !window_set_is_empty(engine->debts->owed);
}

/* All the windows that hold this time, or the period of its session. */
static inline Ends
ends_holding(Engine *engine, EventTime time)
{
	const Slice *slice = slice_of(&engine->slices, time);

	return (Ends){slice->start, slice->last_end};
}

/* The one window with this end, or the period of such a session. */
static inline Ends
ends_of_window(Engine *engine, EventTime start, EventTime end)
{
	if (engine->query->window.kind == WINDOW_SESSION)
		return ends_holding(engine, start);
	return (Ends){end - 1, end};
}

#endif
