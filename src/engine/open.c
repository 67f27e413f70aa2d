/*
 * open.c
 *		Sets an engine up from a view's definition and its saved progress.
 */
#include "postgres.h"

#include "access/table.h"
#include "access/xact.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "utils/lsyscache.h"
#include "utils/snapmgr.h"

#include "engine/fingerprint.h"
#include "engine/windows/model.h"

static const WindowModel *const models[] = {
	[WINDOW_TUMBLE] = &aligned_model,	[WINDOW_HOP] = &aligned_model,
	[WINDOW_CUMULATE] = &aligned_model, [WINDOW_SESSION] = &session_model,
	[WINDOW_COUNT] = &numbered_model,	[WINDOW_GLOBAL] = &numbered_model};

static AggregateSet *
create_aggregates(Engine *engine)
{
	const View *view = engine->view;
	Rows *rows = &engine->rows;
	Eviction eviction = {.keep_last = Max(view->options.keep_last, 0),
						 .keep_within = Max(view->options.keep_within, 0),
						 .keep_distance = view->options.keep_distance,
						 .keep_near = engine->query->keep_near,
						 .times = rows->times,
						 .arrivals = &rows->arrivals};

	rows->numbers_arrivals =
		eviction.keep_last > 0 || eviction.keep_within > 0 || eviction.keep_near != NULL;
	if (rows->numbers_arrivals)
		return aggregate_set_create_evicting(engine->query->aggregates, view->fast_paths, &eviction,
											 rows_resolve, rows);
	return aggregate_set_create(engine->query->aggregates, view->fast_paths, rows_resolve, rows);
}

/* Compiles the query, and lays out its state. It reads nothing that is stored. */
Engine *
engine_prepare(const View *view, ViewQuery *query)
{
	Engine *engine = palloc0(sizeof(Engine));
	StateLayout *layout = &engine->layout;

	engine->view = view;
	engine->query = query;
	engine->model = models[query->window.kind];
	engine->context = CurrentMemoryContext;
	engine->silent_until = engine->fired_until = TIME_MIN;
	key_format_init(&layout->keys, query);
	rows_init(&engine->rows, query, &layout->keys, view->fast_paths);
	layout->aggregates = create_aggregates(engine);
	layout->pane_size = (int) (sizeof(Pane) + layout->aggregates->state_size +
							   (counts_rows(engine) ? sizeof(int64) : 0));
	engine->model->lay_out(engine, layout);
	engine->emitter = emitter_create(engine);
	slice_cache_init(&engine->slices, &query->window);

	/* No window is empty, so these answer no question. */
	for (int i = 0; i < WINDOW_MEMO_SIZE; i++)
		engine->memo[i].start = engine->memo[i].end = TIME_MAX;
	return engine;
}

static EventTime
refresh_key(void *arg, KeyRef *key)
{
	Engine *engine = arg;

	engine_set_step(engine, engine->settled, engine->settled);
	return engine->model->advance(engine, key);
}

static uint32
required_keys(const View *view, const ViewQuery *query)
{
	Relation table = table_open(view->result, AccessShareLock);
	ResultShape shape;
	uint32 required = 0;

	result_shape_init(&shape, table, query);
	for (int i = 0; i < query->nkeys; i++)
		required |=
			(uint32) TupleDescAttr(shape.columns.table, shape.outputs[query->keys[i].output] - 1)
				->attnotnull
			<< i;
	table_close(table, NoLock);
	return required;
}

/* The snapshot is NULL in the worker. */
static void
attach_state(Engine *engine, Progress *progress, Snapshot snapshot)
{
	engine->progress = progress;
	engine->counters = &progress->counters;
	engine->settled = progress->counters.watermark;
	engine->closed_floor = progress->counters.closed_until;
	engine->next_early_results = engine->next_retention = engine->quarantine_expires_at = TIME_MIN;
	engine->store = (Store){.view_id = engine->view->id,
							.layout = &engine->layout,
							.basis = basis_describe(&engine->layout, engine->query->window.kind),
							.snapshot = snapshot,
							.context = CurrentMemoryContext,
							.refresh = refresh_key,
							.refresh_arg = engine};
	store_init(&engine->store, progress->directory);
}

static void
attach_source(Engine *engine)
{
	Progress *progress = engine->progress;
	ByteReader position;

	timeline_init(&engine->timeline, engine->view, engine->query, &engine->slices, progress);
	if (progress->position != 0)
		position = sealed_read(progress->position, FORMAT_POSITION, NULL);
	engine->source =
		source_open(engine->view, engine->query, progress->position ? &position : NULL);
}

/* For reading the source through a query that need not be the stored one. No state may exist. */
Engine *
engine_open_source(const View *view, ViewQuery *query, Progress *progress)
{
	Engine *engine = engine_prepare(view, query);

	/*
	 * The result table still has the stored query's columns, and both queries have the same keys.
	 */
	engine->rows.required_keys = required_keys(view, query_load(view));
	attach_state(engine, progress, NULL);
	attach_source(engine);
	return engine;
}

/* For a reader of the state that this progress describes. */
Engine *
engine_open_at(const View *view, Progress *progress, Snapshot snapshot)
{
	Engine *engine = engine_prepare(view, query_load(view));

	attach_state(engine, progress, snapshot);
	return engine;
}

/* No state is loaded into shared memory yet, so an error here leaves none behind. */
Engine *
engine_open(const View *view, Snapshot snapshot, bool for_reader)
{
	Progress *progress = progress_read(view->id, snapshot);
	ViewQuery *query;
	List *fingerprint;
	Engine *engine;

	if (progress == NULL)
		ereport(ERROR, errcode(ERRCODE_NO_DATA_FOUND),
				errmsg("view \"%s\" has no saved progress", view->name),
				errhint("If a restore is under way, the view starts when it ends."));
	if (for_reader)
		return engine_open_at(view, progress, snapshot);

	/* The fingerprint comes first, so that a change during compilation cannot pass for compiled. */
	query = query_load(view);
	fingerprint = query_fingerprint(query);
	engine = engine_prepare(view, query);
	engine->fingerprint = fingerprint;
	attach_state(engine, progress, NULL);
	if (store_needs_conversion(&engine->store))
	{
		store_convert(&engine->store);
		progress->directory = store_save(&engine->store);
		progress_write(progress);
		CommandCounterIncrement();
	}
	engine->rows.required_keys = required_keys(view, query);
	attach_source(engine);
	return engine;
}

/* After DDL: checks the query and the rights again. False if the engine must be opened anew. */
bool
engine_matches(Engine *engine, const View *view)
{
	ViewQuery *query = query_load(view);

	/* This checks the rights on every function. */
	(void) engine_prepare(view, query);
	engine->rows.required_keys = required_keys(view, query);
	return equal(query_fingerprint(query), engine->fingerprint);
}
