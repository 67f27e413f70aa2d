/*
 * emit.h
 *		Computes windows from their panes, and hands them to the engine's output.
 */
#ifndef WINDOWSTREAM_EMIT_H
#define WINDOWSTREAM_EMIT_H

#include "engine/internal.h"

/* One window of one key. */
typedef struct Emission
{
	EventTime start;
	EventTime end;
	int64 number;
	int first; /* its panes */
	int count;
	int borrowed; /* the first so many belong to earlier windows, and do not make this one exist */
	int64 from;	  /* its bounds in the unit of the panes' starts, if it may share panes */
	int64 until;
	bool is_partial;
	bool is_new; /* the result table has no row for it */
} Emission;

/* Which of a key's open windows to compute: those that end in (after, until] and pass the test. */
typedef struct Wanted
{
	EventTime after;
	EventTime until;
	bool (*test)(void *arg, const Emission *window); /* optional */
	void *arg;
} Wanted;

/* emit.c */
extern struct Emitter *emitter_create(const Engine *engine);
extern void emit_window(Engine *engine, KeyRef *key, const Emission *window);
extern void emit_removal(Engine *engine, const KeyRef *key, const Emission *window);
extern void emit_row(Engine *engine, RowAction action, const ResultRow *row);

/* outputs.c. The last two open their table when a batch first needs it. */
extern Output table_output(Engine *engine);
extern ResultSink *engine_results(Engine *engine);
extern Quarantine *engine_quarantine(Engine *engine);

/* combine.c. Where windows share panes, a key's fields end with a reference to its cache. */
extern void combine_cache_lay_out(const Engine *engine, StateLayout *layout);
extern void combine_panes(KeyRef *key, const Emission *window, bool slides, char *into);
extern void combine_cache_drop(const KeyRef *key);
extern struct CombineCache *combine_cache_remember(const KeyRef *key);
extern void combine_cache_revert(const KeyRef *key, struct CombineCache *copy);

/* ranking.c. The values are the orderings and then the keys; NULL if HAVING rejects the row. */
extern void ranking_add(Engine *engine, const ResultRow *row, const Datum *values,
						const bool *nulls);
extern void ranking_finish(Engine *engine);

/* Notes that the result table lacks a window with this end. */
static inline void
note_lost_windows(Engine *engine, EventTime end)
{
	engine->counters->lost_until = Max(progress_lost_until(engine->counters), end);
}

#endif
