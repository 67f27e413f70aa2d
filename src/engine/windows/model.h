/*
 * model.h
 *		The interface of a family of windows, and the functions that bring rows to it.
 */
#ifndef WINDOWSTREAM_MODEL_H
#define WINDOWSTREAM_MODEL_H

#include "engine/debts/debts.h"
#include "engine/output/emit.h"

/* Where a row belongs: "count" panes from "first" merge to take it. Zero: a new pane goes there. */
typedef struct Placement
{
	int first;
	int count;
	int64 start;
	int64 end;
} Placement;

typedef struct WindowModel
{
	/* Sets the sizes of its fields in the layout. */
	void (*lay_out)(const Engine *engine, StateLayout *layout);

	/* Changes no state. Returns false if it has quarantined the row, and no window takes it. */
	bool (*locate)(Engine *engine, const KeyRef *key, uint32 row, Placement *placement);

	/* Makes the row's pane be the one at placement->first, and says when the key is due. */
	void (*place)(Engine *engine, KeyRef *key, uint32 row, const Placement *placement);

	/*
	 * The tuned path, optional. It makes pending those rows of a vector that change no fired
	 * window, and lists the others. Returns how many others there are.
	 */
	int (*match)(Engine *engine, Bucket *bucket, const uint32 *rows, int count, uint32 *unmatched);

	/*
	 * Changes no state. Is it certain that placing the row, among at most "nrows" of its key, reads
	 * no kept row and makes nothing due by the watermark? Nothing of the key is due by then so far.
	 */
	bool (*only_adds)(Engine *engine, const KeyRef *key, uint32 row, int nrows,
					  EventTime watermark);

	/* Writes the result that the row completes: of a count window, or for emit_every_rows. */
	void (*after_row)(Engine *engine, KeyRef *key, uint32 row, int index);

	/* A KeyVisitor: writes revisions, and fires and closes windows, for the engine's step. */
	KeyVisitor advance;

	/* Writes the windows that have not fired: those with the mark, or all for zero. */
	void (*emit_open)(Engine *engine, KeyRef *key, uint8 mark);

	/*
	 * The rest is for corrections. The first two are called on a scratch engine that has folded the
	 * table's rows. Will the window of this result row be written again, or must the row go?
	 */
	bool (*renews_row)(Engine *engine, KeyRef *key, const ResultRow *stored);

	/* Writes these windows, except those that "advance" will once their panes are adopted. */
	void (*rewrite)(Engine *engine, KeyRef *key, Ends ends, bool are_held);

	/* Takes the rows out of a pane in the view's state. It may remove the pane. */
	void (*empty)(Engine *engine, KeyRef *key, int index);

	/* Says what is due for a recomputed pane. Returns false if the state should not hold it. */
	bool (*adopt)(Engine *engine, KeyRef *key, int index);

	/* Fold each key's rows together, since the keys' records outgrow the processor's cache. */
	bool gathers_keys;
} WindowModel;

extern const WindowModel aligned_model;
extern const WindowModel rolling_model;
extern const WindowModel session_model;
extern const WindowModel numbered_model;

static inline bool
may_have_pending_rows(const Engine *engine, const Key *key)
{
	return engine->pending.touched[key->hash / (PG_UINT32_MAX / TOUCHED_KEYS + 1)] ==
		   engine->pending.round;
}

/* fold.c */
extern void fold_rows(Engine *engine, Bucket *bucket, const uint32 *rows, int count);
extern void fold_pending(Engine *engine, Bucket *bucket);
extern void advance_bucket(Engine *engine, Bucket *bucket, EventTime watermark);

/* trial.c. The last two are for runs of outputs, and do nothing unless each row is tried. */
extern char *trial_of_rows(Engine *engine, const KeyRef *key, const uint32 *rows, int count,
						   const Placement *placement);
extern void trial_of_selected(void *arg);
extern void trial_fold_siblings(Engine *engine);

/* changes.c. For a view that corrects: before a run is folded, and before each of its rows is. */
extern void changes_prepare(Engine *engine);
extern bool change_admit(Engine *engine, KeyRef *key, uint32 row);

/* match.c */
extern int match_open_panes(Engine *engine, Bucket *bucket, const uint32 *rows, int count,
							uint32 *unmatched);
extern void prefetch_keys(const Bucket *bucket, const Key *keys, const uint32 *rows, int count);

/* match_rolling.c */
extern int match_rolling_panes(Engine *engine, Bucket *bucket, const uint32 *rows, int count,
							   uint32 *unmatched);

/* aligned.c */
extern void aligned_rerank(void *arg, KeyRef *key);
extern void aligned_remove_empty(Engine *engine, KeyRef *key, Ends ends);

static inline bool
tries_each_row(const Engine *engine)
{
	const AggregateSet *aggregates = engine->layout.aggregates;

	return engine->careful && (aggregates->may_raise || aggregates->screens != NIL);
}

/* The windows that emit_open() must write. A model that writes more only wastes time. */
static inline Ends
open_ends(const Engine *engine)
{
	Ends open = {engine->settled, TIME_MAX};

	return engine->wanted ? ends_common(open, (Ends){engine->wanted->after, engine->wanted->until})
						  : open;
}

static inline bool
counts_rows(const Engine *engine)
{
	return engine->view->options.emit_every_rows != OPTION_OFF;
}

/* With emit_every_rows, a pane ends with the number of its rows. */
static inline int64 *
pane_rows(const KeyRef *key, int index)
{
	return (int64 *) ((char *) key_pane(key, index) + key->bucket->layout->pane_size) - 1;
}

#endif
