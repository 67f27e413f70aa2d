/*
 * live.c
 *		Computes a view's open windows in a reader's backend, from a private copy of the state.
 */
#include "postgres.h"

#include "access/table.h"
#include "access/xact.h"
#include "utils/memutils.h"
#include "utils/snapmgr.h"

#include "engine/windows/model.h"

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
static Engine *
open_inside_batch(const View *view, const Engine *writer)
{
	Progress *progress = palloc(sizeof(Progress));
	Engine *engine;

	*progress = *writer->progress;
	progress->counters = writer->saved_counters;
	GetActiveSnapshot()->curcid = writer->saved_command;
	engine = engine_open_at(view, progress, GetActiveSnapshot());
	engine->fired_until = writer->counters->watermark;
	return engine;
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
	Engine *engine;
	Relation table;
	ListCell *cell;

	PushCopiedSnapshot(snapshot);
	if (engine_in_batch != NULL && engine_in_batch->view->id == view->id)
		engine = open_inside_batch(view, engine_in_batch);
	else
		engine = engine_open(view, snapshot, true);
	table = table_open(view->result, AccessShareLock);

	engine->batch_context = context;
	engine->careful = true;
	engine->live_rows = rows;
	result_shape_init(&engine->live_shape, table, engine->query);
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
	table_close(table, NoLock);
	PopActiveSnapshot();
	MemoryContextSwitchTo(previous);
	MemoryContextDelete(context);
}
