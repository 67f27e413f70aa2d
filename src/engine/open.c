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

#include "engine/debts/debts.h"
#include "engine/fingerprint.h"
#include "engine/windows/model.h"

/* Without fast paths even a few panes make a tree, so that small tests exercise trees too. */
#define TINY_RECORD_PANES 2
#define TINY_NODE_SIZE 3

static const WindowModel *const models[] = {
	[WINDOW_TUMBLE] = &aligned_model,	[WINDOW_HOP] = &aligned_model,
	[WINDOW_CUMULATE] = &aligned_model, [WINDOW_SESSION] = &session_model,
	[WINDOW_COUNT] = &numbered_model,	[WINDOW_GLOBAL] = &numbered_model,
	[WINDOW_ROLLING] = &rolling_model};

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

Engine *
engine_prepare(const View *view, ViewQuery *query)
{
	Engine *engine = palloc0(sizeof(Engine));
	StateLayout *layout = &engine->layout;

	engine->view = view;
	engine->query = query;
	engine->model = models[query->window.kind];
	engine->context = CurrentMemoryContext;
	engine->row_json = row_json_for_inputs(query);
	key_format_init(&layout->keys, query);
	rows_init(&engine->rows, query, &layout->keys, view->fast_paths);
	engine->rows.try_outputs = trial_of_selected;
	engine->rows.try_arg = engine;
	layout->aggregates = create_aggregates(engine);
	if (view_corrects(view))
		aggregate_set_expect_removals(layout->aggregates);
	layout->pane_size = (int) (sizeof(Pane) + layout->aggregates->state_size +
							   (counts_rows(engine) ? sizeof(int64) : 0));
	layout->max_record_panes = view->fast_paths ? MAX_RECORD_PANES : TINY_RECORD_PANES;
	layout->tree_node_size = view->fast_paths ? TREE_NODE_SIZE : TINY_NODE_SIZE;
	engine->model->lay_out(engine, layout);
	engine->emitter = emitter_create(engine);
	slice_cache_init(&engine->slices, &query->window);

	/* No window is empty, so no lookup can match these entries. */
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

/* A bit for each key whose column in the result table is NOT NULL. */
uint32
engine_required_keys(const View *view, const ViewQuery *query)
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
	engine->freed_floor = Max(progress->counters.freed_until, progress->counters.closed_until);
	engine->settle_limit = TIME_MAX;
	engine->expired_until = TIME_MIN;
	engine->timers.next_early_results = engine->next_retention = engine->quarantine_expires_at =
		TIME_MIN;
	engine->store = (Store){.view_id = engine->view->id,
							.layout = &engine->layout,
							.basis = basis_describe(&engine->layout, engine->query->window.kind),
							.snapshot = snapshot,
							.context = CurrentMemoryContext,
							.refresh = refresh_key,
							.refresh_arg = engine};
	store_init(&engine->store, progress->directory);
}

void
engine_attach_source(Engine *engine)
{
	timeline_init(&engine->timeline, engine->view, engine->query, &engine->slices,
				  engine->progress);
	engine->source = source_open(engine->view, engine->query, engine->progress);
}

/* For reading the state that this progress describes. Its output is still to be set. */
Engine *
engine_open_reader(const View *view, ViewQuery *query, Progress *progress, Snapshot snapshot)
{
	Engine *engine = engine_prepare(view, query);

	engine->batch_context = CurrentMemoryContext;
	attach_state(engine, progress, snapshot);
	return engine;
}

/* With no state, whatever the progress says. Its early results are left to its caller. */
Engine *
engine_open_private(const View *view, ViewQuery *query, Progress *progress)
{
	Datum directory = progress->directory;
	Engine *engine;

	progress->directory = 0;
	engine = engine_open_reader(view, query, progress, SnapshotSelf);
	progress->directory = directory;
	engine->is_private = true;
	store_load(&engine->store, linitial(engine->store.buckets));
	return engine;
}

/* No state is loaded into shared memory yet, so an error here leaves none behind. */
Engine *
engine_open(const View *view, Snapshot snapshot)
{
	Progress *progress = progress_require(view->id, snapshot);
	ViewQuery *query = query_load(view);

	/* The fingerprint comes first, so that DDL during the compilation is noticed later. */
	List *fingerprint = query_fingerprint(query);
	Engine *engine = engine_prepare(view, query);

	engine->fingerprint = fingerprint;
	engine->output = table_output(engine);
	engine->writes = true;
	attach_state(engine, progress, NULL);
	if (store_needs_conversion(&engine->store))
	{
		store_convert(&engine->store);
		progress->directory = store_save(&engine->store);
		progress_write(progress);
		CommandCounterIncrement();
	}
	engine->rows.required_keys = engine_required_keys(view, query);
	engine_attach_source(engine);
	if (view_corrects(view))
		debts_open(engine);
	if (view_is_captured(view) && progress->position == 0 && source_wants_backfill(view, query))
		progress->counters.backfill_from = TIME_MIN;
	if (progress->counters.backfill_from != TIME_MAX)
		backfill_open(engine);
	return engine;
}

bool
engine_matches(Engine *engine, const View *view)
{
	ViewQuery *query = query_load(view);

	/* This checks the rights on every function. */
	(void) engine_prepare(view, query);
	engine->rows.required_keys = engine_required_keys(view, query);
	return equal(query_fingerprint(query), engine->fingerprint);
}

bool
engine_is_current(Engine *engine, Snapshot snapshot)
{
	return progress_is_current(engine->progress, snapshot);
}

EngineStatus
engine_status(const Engine *engine)
{
	EngineStatus status = {.view = engine->view,
						   .counters = engine->counters,
						   .timers = engine->timers,
						   .caught_up = engine->caught_up,
						   .backfilling = engine->backfill != NULL,
						   .careful = engine->careful,
						   .has_debts = engine_has_debts(engine),
						   .is_blocked = engine->was_kept_from_table,
						   .sweeps = engine->debts ? engine->debts->sweeps : 0};

	status.timers.caught_up_at = engine->timeline.caught_up_at;
	return status;
}

void
engine_set_timers(Engine *engine, EngineTimers timers)
{
	engine->timers = timers;
	engine->timeline.caught_up_at = timers.caught_up_at;
}

Source *
engine_source(Engine *engine)
{
	return engine->source;
}

Store *
engine_store(Engine *engine)
{
	return &engine->store;
}

const StateLayout *
engine_layout(const Engine *engine)
{
	return &engine->layout;
}
