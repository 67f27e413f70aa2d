/*
 * live.c
 *		Computes a view's open windows in a reader's backend, from a private copy of the state.
 */
#include "postgres.h"

#include "access/xact.h"
#include "miscadmin.h"
#include "utils/memutils.h"
#include "utils/snapmgr.h"

#include "engine/recompute/replay.h"
#include "engine/windows/model.h"
#include "sink/leaves.h"
#include "source/cascade.h"
#include "source/stored_source.h"
#include "util/guard.h"

/* Passes on the windows that the batch around the reader has not fired. */
typedef struct Unfired
{
	Output output;
	EventTime fired_until;
} Unfired;

Engine *engine_in_batch;

void
engine_note_checkpoint(Engine *engine)
{
	CommandCounterIncrement();
	engine->saved_counters = *engine->counters;
	engine->saved_command = GetCurrentCommandId(false);
}

/*
 * For a trigger or function that the view's own batch has called. The batch may have rewritten
 * pieces of the checkpoint that the stored directory still lists, so this reads both as they were
 * when the checkpoint was last complete. The active snapshot must be a private copy.
 */
static Progress *
progress_inside_batch(const Engine *writer)
{
	Progress *progress = palloc(sizeof(Progress));

	*progress = *writer->progress;
	progress->counters = writer->saved_counters;
	GetActiveSnapshot()->curcid = writer->saved_command;
	return progress;
}

static void
put_unfired(void *arg, RowAction action, const ResultRow *row)
{
	Unfired *unfired = arg;

	if (row->end > unfired->fired_until)
		unfired->output.put(unfired->output.arg, action, row);
}

static void
emit_key(void *arg, KeyRef *key)
{
	((Engine *) arg)->model->emit_open(arg, key, 0);
}

static void
read_state(Engine *engine)
{
	ListCell *cell;

	foreach(cell, engine->store.buckets)
	{
		Bucket *bucket = lfirst(cell);

		if (bucket->entry.nkeys == 0)
			continue;
		if (!store_copy_offered(&engine->store, bucket, engine->view->result,
								engine->counters->generation))
			store_load(&engine->store, bucket);
		bucket_visit_marked(bucket, 0, emit_key, engine);
		bucket_close(bucket);
	}
}

static Tuplestorestate *
parents_open_windows(const View *view)
{
	View *parent = cascade_parent(view);
	Tuplestorestate *rows = tuplestore_begin_heap(false, false, work_mem);
	SavedIdentity saved = view_become_owner(parent);

	check_stack_depth();
	engine_read_open_windows(parent, GetActiveSnapshot(), rows);
	restore_identity(saved);
	return rows;
}

/*
 * A follower's state lacks its parent's open windows, and the fired ones that are still queued. The
 * parent's table and its open windows, under one snapshot, have each exactly once.
 */
static void
read_parent(Engine *engine)
{
	WindowSpec *window = &engine->query->window;
	EventTime watermark = engine->counters->watermark;
	EventTime from = window_first_time_needed(window, watermark);
	TimeSpan span = {Max(from, window->min_time), window->max_time + 1};
	Tuplestorestate *open_windows;

	if (span.from >= span.until)
		return;
	check_no_drop_since_snapshot(cascade_parent(engine->view), span.from);
	leaves_catch_up(engine->view->stream, GetActiveSnapshot());
	open_windows = parents_open_windows(engine->view);
	engine->replay->holds_windows = true;
	recompute_rows(engine, &(Selection){.span = span}, NULL);
	(void) engine_consume(engine, stored_source_open(engine->view, engine->query, open_windows),
						  span, NULL);
	tuplestore_end(open_windows);
	engine->settled = watermark;
	engine_visit_keys(engine, 0, emit_key);
}

/* A window whose final expression raises is left out, as it will be when it fires. */
void
engine_read_open_windows(const View *view, Snapshot snapshot, Tuplestorestate *rows)
{
	MemoryContext context =
		AllocSetContextCreate(CurrentMemoryContext, "windowstream live", ALLOCSET_DEFAULT_SIZES);
	MemoryContext previous = MemoryContextSwitchTo(context);
	bool inside = engine_in_batch != NULL && engine_in_batch->view->id == view->id;
	Unfired unfired = {.fired_until = TIME_MIN};
	Output output = {.put = put_unfired, .arg = &unfired};
	Progress *progress;
	Engine *engine;

	PushCopiedSnapshot(snapshot);
	progress =
		inside ? progress_inside_batch(engine_in_batch) : progress_require(view->id, snapshot);
	engine = view->follows_parent
				 ? replay_open(view, query_load(view), progress, output)
				 : engine_open_reader(view, query_load(view), progress, GetActiveSnapshot());
	if (inside && !window_is_numbered(&engine->query->window))
		unfired.fired_until = engine_in_batch->counters->watermark;
	unfired.output = tuplestore_output(view, engine->query, rows);
	engine->output = output;
	engine->careful = true;
	if (view->follows_parent)
		read_parent(engine);
	else
		read_state(engine);
	ranking_finish(engine);
	PopActiveSnapshot();
	MemoryContextSwitchTo(previous);
	MemoryContextDelete(context);
}
