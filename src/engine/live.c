/*
 * live.c
 *		Computes a view's open windows in a reader's backend, from a private copy of the state.
 */
#include "postgres.h"

#include "access/xact.h"
#include "utils/memutils.h"
#include "utils/snapmgr.h"

#include "engine/windows/model.h"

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

/* A window whose final expression raises is left out, as it will be when it fires. */
void
engine_read_open_windows(const View *view, Snapshot snapshot, Tuplestorestate *rows)
{
	MemoryContext context =
		AllocSetContextCreate(CurrentMemoryContext, "windowstream live", ALLOCSET_DEFAULT_SIZES);
	MemoryContext previous = MemoryContextSwitchTo(context);
	bool inside = engine_in_batch != NULL && engine_in_batch->view->id == view->id;
	Unfired unfired = {.fired_until = TIME_MIN};
	Progress *progress;
	Engine *engine;
	ListCell *cell;

	PushCopiedSnapshot(snapshot);
	progress =
		inside ? progress_inside_batch(engine_in_batch) : progress_require(view->id, snapshot);
	engine = engine_open_reader(view, query_load(view), progress, GetActiveSnapshot());
	if (inside && !window_is_numbered(&engine->query->window))
		unfired.fired_until = engine_in_batch->counters->watermark;
	unfired.output = tuplestore_output(view, engine->query, rows);
	engine->output = (Output){.put = put_unfired, .arg = &unfired};
	engine->careful = true;
	foreach(cell, engine->store.buckets)
	{
		Bucket *bucket = lfirst(cell);

		if (bucket->entry.nkeys == 0)
			continue;
		if (!store_copy_offered(&engine->store, bucket, view->result, engine->counters->generation))
			store_load(&engine->store, bucket);
		bucket_visit_marked(bucket, 0, emit_key, engine);
		bucket_close(bucket);
	}
	ranking_finish(engine);
	PopActiveSnapshot();
	MemoryContextSwitchTo(previous);
	MemoryContextDelete(context);
}
