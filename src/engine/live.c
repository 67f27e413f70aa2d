/*
 * live.c
 *		Computes a view's open windows in a reader's backend, from a private copy of the state.
 */
#include "postgres.h"

#include "access/table.h"
#include "utils/memutils.h"

#include "engine/model.h"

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
	Engine *engine = engine_open(view, snapshot, true);
	Relation table = table_open(view->result, AccessShareLock);
	ListCell *cell;

	engine->batch_context = context;
	engine->careful = true;
	engine->live_rows = rows;
	result_shape_init(&engine->live_shape, table, engine->query);
	foreach(cell, engine->store.partitions)
	{
		Partition *partition = lfirst(cell);

		if (partition->entry.nkeys == 0)
			continue;
		if (!store_copy_published(&engine->store, partition, view->result,
								  engine->counters->generation))
			store_load(&engine->store, partition);
		partition_visit_marked(partition, 0, emit_key, engine);
		partition_close(partition);
	}
	ranking_finish(engine);
	table_close(table, NoLock);
	MemoryContextSwitchTo(previous);
	MemoryContextDelete(context);
}
