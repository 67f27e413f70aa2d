/*
 * live.c
 *		Computes a view's open windows in a reader's backend, from a private copy of the state.
 *
 * A reader's conditions narrow the work in three ways. If they allow only a list of keys, just
 * those are copied. If they allow only windows that have fired, nothing is. And each key and window
 * is tested before its aggregates are finished: see output/narrowing.c.
 */
#include "postgres.h"

#include "access/table.h"
#include "access/xact.h"
#include "lib/qunique.h"
#include "miscadmin.h"
#include "nodes/nodeFuncs.h"
#include "utils/datum.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/snapmgr.h"

#include "engine/output/narrowing.h"
#include "engine/recompute/replay.h"
#include "engine/windows/model.h"
#include "sink/leaves.h"
#include "source/cascade.h"
#include "source/stored_source.h"
#include "util/equality.h"
#include "util/guard.h"

/* Rough costs, in windows computed. A follower's read runs a query on its parent's table. */
#define COST_OF_READ 100
#define COST_OF_FOLLOWERS_READ 500
#define KEYS_PER_COST 4
#define RECORDS_PER_COST 16
#define LEAST_COST_OF_ALL 1000

/* A follower does not name more keys than this in that query. */
#define MAX_SELECTED_KEYS 1000

struct LiveReader
{
	const View *view;
	ViewQuery *query;
	Progress *progress;
	Snapshot snapshot;
	TupleDesc result;
	EarlyColumns early;
	LiveCounts counts;
	MemoryContext engine_context;
	Engine *engine; /* kept between reads, unless the view is a follower */
	bool careful;	/* a window has raised */

	/* For a trigger or function that the view's own batch has called. */
	CommandId command;	   /* that completed the checkpoint */
	EventTime fired_until; /* the batch has written the windows that end by this time */
};

typedef struct Read
{
	LiveReader *reader;
	Conditions conditions;
	Output output;
	Engine *engine;
	Narrowing *narrowing;
	Wanted wanted;
	bool lists_keys;
	List *keys; /* of KeyChoices */
} Read;

Engine *engine_in_batch;

void
engine_note_checkpoint(Engine *engine)
{
	CommandCounterIncrement();
	engine->saved_counters = *engine->counters;
	engine->saved_command = GetCurrentCommandId(false);
}

/*
 * The batch may have rewritten pieces of the checkpoint that the stored directory still lists, so
 * the reader takes both as they were when the checkpoint was last complete.
 */
static void
join_batch(LiveReader *reader, const Engine *writer)
{
	reader->progress = memcpy(palloc(sizeof(Progress)), writer->progress, sizeof(Progress));
	reader->progress->counters = writer->saved_counters;
	if (reader->progress->directory != 0)
		reader->progress->directory = datumCopy(reader->progress->directory, false, -1);
	reader->command = writer->saved_command;
	if (!window_is_numbered(&reader->query->window))
		reader->fired_until = writer->counters->watermark;
}

LiveReader *
live_open(const View *view, Snapshot snapshot)
{
	LiveReader *reader = palloc(sizeof(LiveReader));
	Relation table;
	ResultShape shape;

	*reader = (LiveReader){
		.view = view, .snapshot = snapshot, .command = snapshot->curcid, .fired_until = TIME_MIN};
	reader->engine_context =
		AllocSetContextCreate(CurrentMemoryContext, "windowstream live", ALLOCSET_DEFAULT_SIZES);
	reader->query = query_load(view);
	if (engine_in_batch != NULL && engine_in_batch->view->id == view->id)
		join_batch(reader, engine_in_batch);
	else
		reader->progress = progress_require(view->id, snapshot);
	table = table_open(view->result, AccessShareLock);
	result_shape_init(&shape, table, reader->query);
	reader->early = early_columns_find(reader->query, &shape);
	reader->result = CreateTupleDescCopy(RelationGetDescr(table));
	table_close(table, NoLock);
	return reader;
}

List *
live_usable_conditions(const LiveReader *reader, List *conditions)
{
	return conditions_on_columns(conditions, reader->early.all);
}

const ViewQuery *
live_query(const LiveReader *reader)
{
	return reader->query;
}

const LiveCounts *
live_counts(const LiveReader *reader)
{
	return &reader->counts;
}

bool
live_has_paid_for_all(const LiveReader *reader)
{
	const LiveCounts *counts = &reader->counts;

	return counts->reads * (reader->view->follows_parent ? COST_OF_FOLLOWERS_READ : COST_OF_READ) +
			   counts->keys / KEYS_PER_COST + counts->saved_records / RECORDS_PER_COST +
			   counts->windows >
		   reader->progress->counters.open_windows + LEAST_COST_OF_ALL;
}

static void
put_unfired(void *arg, RowAction action, const ResultRow *row)
{
	Read *read = arg;

	if (row->end > read->reader->fired_until)
		read->output.put(read->output.arg, action, row);
}

static bool
wants_window(void *arg, const Emission *window)
{
	Read *read = arg;
	bool is_wanted = narrowing_wants_window(read->narrowing, window);

	read->reader->counts.windows += is_wanted;
	return is_wanted;
}

static void
emit_key(void *arg, KeyRef *key)
{
	Read *read = arg;

	read->reader->counts.keys++;
	if (narrowing_wants_key(read->narrowing, key))
		read->engine->model->emit_open(read->engine, key, 0);
}

/* Reads the keys with these hashes, or all for NULL. */
static void
read_bucket(Read *read, const Bucket *original, const KeyHashes *only)
{
	Engine *engine = read->engine;
	Bucket bucket = *original;

	if (bucket.entry.nkeys == 0)
		return;
	bucket.only = only;
	if (!store_copy_offered(&engine->store, &bucket, engine->view->result,
							engine->counters->generation))
	{
		read->reader->counts.saved_records += bucket.entry.saved_records;
		store_load(&engine->store, &bucket);
	}
	bucket_visit_marked(&bucket, 0, emit_key, read);
	bucket_close(&bucket);
}

static int
compare_places(const void *a, const void *b, void *store)
{
	uint32 hashes[] = {*(const uint32 *) a, *(const uint32 *) b};
	int order = store_bucket_number(store, hashes[0]) - store_bucket_number(store, hashes[1]);

	return order != 0 ? order : (hashes[0] > hashes[1]) - (hashes[0] < hashes[1]);
}

static void
look_up_keys(Read *read)
{
	Store *store = &read->engine->store;
	uint32 *hashes = palloc(sizeof(uint32) * list_length(read->keys));
	int count = 0;
	ListCell *cell;

	foreach(cell, read->keys)
	{
		KeyValues key = key_choice_values(lfirst(cell), read->reader->query->nkeys);

		CHECK_FOR_INTERRUPTS();
		hashes[count++] = key_from_values(&store->layout->keys, key.values, key.nulls).hash;
	}
	qsort_arg(hashes, count, sizeof(uint32), compare_places, store);
	count = (int) qunique_arg(hashes, count, sizeof(uint32), compare_places, store);
	for (int first = 0, end = 0; first < count; first = end)
	{
		Bucket *bucket = store_bucket_of(store, hashes[first]);

		while (end < count && store_bucket_of(store, hashes[end]) == bucket)
			end++;
		read_bucket(read, bucket, &(KeyHashes){hashes + first, end - first});
	}
}

/* Until the worker has converted a restored state, a key's hash does not tell its bucket. */
static void
read_state(Read *read)
{
	ListCell *cell;

	if (read->lists_keys && !store_needs_conversion(&read->engine->store))
	{
		look_up_keys(read);
		return;
	}
	read->reader->counts.scanned = true;
	foreach(cell, read->engine->store.buckets)
		read_bucket(read, lfirst(cell), NULL);
}

/* The parent's column that a follower's column is, if no condition can split a key by it. */
static AttrNumber
parents_column(const LiveReader *reader, AttrNumber column)
{
	int field = early_column_field(&reader->early, column);
	const Var *key = field < 0 ? NULL : (Var *) reader->query->keys[field].expression;

	if (key == NULL || !IsA(key, Var) || key->varattno > reader->query->nstream_inputs ||
		!equality_is_bytewise(getBaseType(key->vartype), key->varcollid))
		return InvalidAttrNumber;
	return reader->query->inputs[key->varattno - 1].attnum;
}

static Node *
read_parents_columns(Node *node, LiveReader *reader)
{
	Node *copy = expression_tree_mutator(node, read_parents_columns, reader);

	if (copy != NULL && IsA(copy, Var))
		((Var *) copy)->varattno = parents_column(reader, ((Var *) copy)->varattno);
	return copy;
}

static Tuplestorestate *
parents_open_windows(Read *read)
{
	LiveReader *reader = read->reader;
	View *parent = cascade_parent(reader->view);
	Tuplestorestate *rows = tuplestore_begin_heap(false, false, work_mem);
	Conditions conditions = read->conditions;
	Bitmapset *inherited = NULL;
	LiveReader *of_parent;
	SavedIdentity saved;

	check_stack_depth();
	for (int column = -1; (column = bms_next_member(reader->early.all, column)) >= 0;)
	{
		if (parents_column(reader, (AttrNumber) column) > 0)
			inherited = bms_add_member(inherited, column);
	}
	conditions.clauses = (List *) read_parents_columns(
		(Node *) conditions_on_columns(conditions.clauses, inherited), reader);
	saved = view_become_owner(parent);
	of_parent = live_open(parent, GetActiveSnapshot());
	live_read(of_parent, &conditions, tuplestore_output(parent, of_parent->query, rows));
	restore_identity(saved);
	reader->counts.keys += of_parent->counts.keys;
	reader->counts.windows += of_parent->counts.windows;
	reader->counts.saved_records += of_parent->counts.saved_records;
	return rows;
}

/* The rows that the wanted windows need. Other keys and windows may get just some of theirs. */
static Selection
select_rows(const Read *read)
{
	ViewQuery *query = read->reader->query;
	WindowSpec *window = &query->window;
	Selection selection = {.span.until = window->max_time + 1};
	EventTime after = read->reader->progress->counters.watermark;
	ListCell *cell;

	if (window_is_sliced(window) && !query->time_is_joined)
	{
		after = read->wanted.after;
		selection.span.until = Min(selection.span.until, read->wanted.until);
	}
	selection.span.from = Max(window_first_time_needed(window, after), window->min_time);
	foreach(cell,
			read->lists_keys && list_length(read->keys) <= MAX_SELECTED_KEYS ? read->keys : NIL)
	{
		KeyValues *key = palloc(sizeof(KeyValues));

		*key = key_choice_values(lfirst(cell), query->nkeys);
		selection.keys = lappend(selection.keys, key);
	}
	return selection;
}

/*
 * A follower's state lacks its parent's open windows, and the fired ones that are still queued. The
 * parent's table and its open windows, under one snapshot, have each exactly once.
 */
static void
read_parent(Read *read)
{
	Engine *engine = read->engine;
	EventTime watermark = engine->counters->watermark;
	Selection selection = select_rows(read);
	Tuplestorestate *open_windows;
	ListCell *cell;

	read->reader->counts.scanned = true;
	if (selection.span.from >= selection.span.until)
		return;
	check_no_drop_since_snapshot(cascade_parent(engine->view), selection.span.from);
	leaves_catch_up(engine->view->stream, GetActiveSnapshot());
	open_windows = parents_open_windows(read);
	engine->replay->holds_windows = true;
	recompute_rows(engine, &selection, NULL);
	(void) engine_consume(engine, stored_source_open(engine->view, engine->query, open_windows),
						  selection.span, NULL);
	tuplestore_end(open_windows);
	engine->settled = watermark;
	engine->wanted = &read->wanted;
	foreach(cell, engine->store.buckets)
		bucket_visit_marked(lfirst(cell), 0, emit_key, read);
}

/*
 * An error leaves an engine of no use. A careful read goes on after errors, which is safe only with
 * functions that were looked up since it began: see run_guarded().
 */
static Engine *
state_engine(LiveReader *reader)
{
	if (reader->engine == NULL || reader->careful)
	{
		MemoryContext previous = MemoryContextSwitchTo(reader->engine_context);

		MemoryContextReset(reader->engine_context);
		reader->engine =
			engine_open_reader(reader->view, reader->query, reader->progress, reader->snapshot);
		MemoryContextSwitchTo(previous);
	}
	reader->engine->batch_context = CurrentMemoryContext;
	reader->engine->store.snapshot = GetActiveSnapshot();
	return reader->engine;
}

static void
attempt_read(void *arg)
{
	Read *read = arg;
	LiveReader *reader = read->reader;
	Output output = {.put = put_unfired, .arg = read};
	Progress progress = *reader->progress; /* a follower's engine changes its own */
	Ends ends;

	read->narrowing =
		narrowing_create(reader->query, &reader->early, reader->result, &read->conditions);
	ends = narrowing_ends(read->narrowing, progress.counters.watermark);
	read->wanted = (Wanted){ends.after, ends.until, wants_window, read};
	read->lists_keys = choose_keys(reader->query, &reader->early, &read->conditions, &read->keys);
	if (ends_are_empty(ends) || (read->lists_keys && read->keys == NIL))
		return;
	read->engine = reader->view->follows_parent
					   ? replay_open(reader->view, reader->query, &progress, output)
					   : state_engine(reader);
	read->engine->output = output;
	read->engine->careful = reader->careful;
	if (reader->view->follows_parent)
		read_parent(read);
	else
	{
		read->engine->wanted = &read->wanted;
		read_state(read);
	}
	ranking_finish(read->engine);
}

static bool
try_read(Read *read)
{
	if (run_guarded(attempt_read, read) == NULL)
		return true;
	read->output.restart(read->output.arg);
	return false;
}

/*
 * A window whose final expression raises is left out, as it will be when it fires. Guarding each
 * window is slow, so that waits until one has raised. If even a careful read raises, an output that
 * the conditions read may be to blame, and the last attempt does without them.
 */
void
live_read(LiveReader *reader, const Conditions *conditions, Output output)
{
	MemoryContext context = AllocSetContextCreate(CurrentMemoryContext, "windowstream live read",
												  ALLOCSET_DEFAULT_SIZES);
	MemoryContext previous = MemoryContextSwitchTo(context);
	Read read = {.reader = reader, .conditions = *conditions, .output = output};

	reader->counts.reads++;
	read.conditions.clauses = live_usable_conditions(reader, conditions->clauses);
	PushCopiedSnapshot(reader->snapshot);
	GetActiveSnapshot()->curcid = reader->command;
	if (!reader->careful)
		reader->careful = !try_read(&read);
	if (reader->careful && !try_read(&read))
	{
		read.conditions.clauses = NIL;
		attempt_read(&read);
	}
	PopActiveSnapshot();
	MemoryContextSwitchTo(previous);
	MemoryContextDelete(context);
}
