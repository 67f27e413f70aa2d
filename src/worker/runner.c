/*
 * runner.c
 *		One step of a view: opens its engine, runs a batch, and answers requests.
 *
 * The state in shared memory is only a working copy. After any error the engine is thrown away, and
 * the next step opens a new one from the last checkpoint.
 *
 * sync(), flush() and advance_watermark() take a ticket and wait. The runner makes the waiting
 * requests its "goal", and has the source note which rows are committed by now. Once the source has
 * consumed those rows, one more batch "serves" the goal. The callers are answered after that
 * batch's WAL is flushed.
 * It also waits for the corrections that those rows have left.
 */
#include "postgres.h"

#include "access/relation.h"
#include "access/xact.h"
#include "access/xlog.h"
#include "commands/trigger.h"
#include "miscadmin.h"
#include "pgstat.h"
#include "storage/bufmgr.h"
#include "utils/memutils.h"
#include "utils/snapmgr.h"

#include "catalog/release.h"
#include "catalog/restoring.h"
#include "shmem/fail_point.h"
#include "worker/attempt.h"
#include "worker/changes.h"
#include "worker/locks.h"
#include "worker/standing.h"
#include "worker/worker.h"

#define MILLISECONDS(count) ((int64) (count) *1000)

/* Under a backlog, a batch reads for between these times. */
#define MIN_BATCH_TIME MILLISECONDS(500)
#define MAX_BATCH_TIME MILLISECONDS(3000)

/* A view that has caught up pauses between batches, so that rows gather. See next_pause(). */
#define MIN_PAUSE MILLISECONDS(2)
#define MAX_PAUSE MILLISECONDS(200)
#define PAUSE_PER_TRANSACTION 500
#define PAUSE_SHARE_OF_DELAY 10

/* Under constant DDL, a view pauses so many times as long as it took to check its query. */
#define CHECK_SHARE 10

/* A backfill of more than this would hold up the other views of its worker. */
#define SMALL_BACKFILL_BLOCKS 2048

/* Call it through attempt(): closing a logical source runs transactions, which may raise. */
static void
close_source(void *arg)
{
	Source *source = arg;

	if (source->methods->close != NULL)
		source->methods->close(source);
}

void
runner_close(Runner *runner)
{
	Engine *engine = runner->engine;
	ErrorData *error;

	runner->engine = NULL;
	runner->relations = NIL;
	runner->goal.ticket = 0;
	runner->in_batch = false;
	if (engine != NULL)
	{
		store_withdraw(runner->shared);
		store_close(engine_store(engine));
		if ((error = attempt(close_source, engine_source(engine))) != NULL)
			log_unless_lock_timeout(error);
	}
	MemoryContextReset(runner->engine_context);
}

/* The view as the transaction sees it, or NULL if the worker must read the catalog again. */
static View *
current_view(Runner *runner)
{
	View *view = view_find(runner->view.result, GetActiveSnapshot());

	if (view != NULL && view->version == runner->view.version && view->owner == runner->view.owner)
		return view;
	registry_wake(MyDatabaseId, true);
	return NULL;
}

/* How long a batch reads. Most of a batch should not go to its checkpoint. */
static int64
batch_time(const Runner *runner)
{
	int64 checkpoint = runner->engine ? engine_status(runner->engine).timers.checkpoint_micros : 0;

	return Min(Max(50 * checkpoint, MIN_BATCH_TIME), MAX_BATCH_TIME);
}

/* Starts a watched transaction with a snapshot. False if the view cannot be worked on just now. */
static bool
begin_turn(Runner *runner)
{
	if (!locks_begin_transaction(runner))
		return false;
	runner->terms.definition = runner->view.definition;
	runner->terms.patience = standing_patience(runner);
	runner->terms.was_stuck = runner->shared->standing.troubles.stuck;
	runner->terms.max_length = 2 * batch_time(runner) + GRACE;
	watch_start(&runner->terms);
	PushActiveSnapshot(GetTransactionSnapshot());

	/* Only after taking the snapshot, so that any DDL committed before a visible row is noticed. */
	changes_accept();
	return true;
}

static void
commit_turn(void)
{
	watch_finish();
	PopActiveSnapshot();
	CommitTransactionCommand();
}

static bool
awaits_large_backfill(const View *view)
{
	Progress *progress = progress_read(view->id, GetActiveSnapshot());
	Relation stream;
	bool large;

	if (!view_is_captured(view) || !view->options.backfill || progress == NULL ||
		(progress->position != 0 && progress->counters.backfill_from == TIME_MAX))
		return false;
	stream = relation_open(view->stream, AccessShareLock);
	large = !RELKIND_HAS_STORAGE(stream->rd_rel->relkind) ||
			RelationGetNumberOfBlocks(stream) > SMALL_BACKFILL_BLOCKS;
	relation_close(stream, NoLock);
	return large;
}

/* Call it before taking the view's locks: ALTER EXTENSION may be under way, and need them. */
static void
require_update(void)
{
	MemoryContext context = CurrentMemoryContext;

	StartTransactionCommand();
	release_require_update();
	CommitTransactionCommand();
	MemoryContextSwitchTo(context);
}

static bool
open_engine(Runner *runner)
{
	View *view;
	SavedIdentity saved;

	runner_close(runner);
	require_update();
	if (!begin_turn(runner))
		return false;
	MemoryContextSwitchTo(runner->engine_context);
	runner->stale = runner->may_be_broken = false;
	view = current_view(runner);
	if (view != NULL)
		runner->relations = query_relations(view);
	if (view == NULL || !locks_take(runner))
		runner->not_before = GetCurrentTimestamp() + LOCK_RETRY;
	else if (restoring_view(view->id))
		runner->not_before = GetCurrentTimestamp() + RESTORE_RETRY;
	else if (my_seat->kind == SEAT_SHARED && awaits_large_backfill(view))
		runner->shared->standing.needs = SEAT_BACKFILL;
	else
	{
		saved = view_become_owner(view);
		runner->engine = engine_open(view, GetActiveSnapshot());
		restore_identity(saved);
		standing_restore_timers(runner);
	}
	commit_turn();
	runner->owes_batch = true;

	/* The last engine may have ended between a commit and its announcement. */
	if (runner->has_children)
		stream_signal_commit(runner->view.result);
	return runner->engine != NULL;
}

/*
 * Does the engine still match the view's catalog row, progress and query? Call it as the owner.
 *
 * A transaction that changes a view sets catalog_changed before it releases its lock on the view.
 * We hold that lock now, so a pause cannot be missed. The flag usually concerns some other view, so
 * the version of this view's own row decides.
 */
static bool
runner_is_current(Runner *runner, int64 *check_time)
{
	bool stale = runner->stale;
	TimestampTz began;
	View *view;
	bool current;

	if (!stale && !seat_catalog_changed(my_seat))
		return engine_is_current(runner->engine, GetActiveSnapshot());
	began = GetCurrentTimestamp();
	runner->stale = runner->may_be_broken = false;
	view = current_view(runner);
	current = view != NULL && engine_is_current(runner->engine, GetActiveSnapshot()) &&
			  (!stale || engine_matches(runner->engine, view));
	*check_time = Min(GetCurrentTimestamp() - began, MIN_BATCH_TIME / CHECK_SHARE);
	return current;
}

static void
report_batch(Runner *runner, bool wrote)
{
	StoreTotals totals = store_totals(engine_store(runner->engine));
	ViewStatus status = runner->shared->status;

	status.failed = false;
	status.state_bytes = totals.used_bytes + totals.spilled_bytes;
	status.reserved_bytes = totals.reserved_bytes;
	status.spilled_bytes = totals.spilled_bytes;
	status.checkpoint_bytes = totals.saved_bytes;
	if (wrote)
	{
		status.checkpoint_micros = engine_status(runner->engine).timers.checkpoint_micros;
		status.last_batch_at = GetCurrentTimestamp();
	}
	shared_view_set_status(runner->shared, &status);
}

/*
 * A batch costs as much time and WAL as dozens of small commits. So while more than one transaction
 * arrives in each PAUSE_PER_TRANSACTION, the pause doubles with every batch. It stays a small share
 * of the time for which the view's options make its results wait anyway.
 */
static int64
next_pause(const Runner *runner, const View *view, const Source *source)
{
	int64 delay = view->options.watermark_delay;
	int64 pause = Min(2 * runner->pause, PAUSE_PER_TRANSACTION * source->transactions);

	if (view->options.emit_every != OPTION_OFF)
		delay = Min(delay, view->options.emit_every);
	pause = Min(pause, Min(delay / PAUSE_SHARE_OF_DELAY, MAX_PAUSE));
	return Max(pause, MIN_PAUSE);
}

static void
after_commit(Runner *runner, const ProgressCounters *before, int64 check_time)
{
	Engine *engine = runner->engine;
	EngineStatus status = engine_status(engine);
	Source *source = engine_source(engine);
	bool wrote = status.counters->generation != before->generation;

	if (wrote)
		fail_point("batch.after_commit");
	runner->committed = true;
	standing_after_commit(runner, before, watch_take_report());
	runner->owes_batch = !status.caught_up || status.has_debts;
	runner->pause = next_pause(runner, status.view, source);
	if ((wrote || check_time > 0) && status.caught_up)
		runner->not_before = GetCurrentTimestamp() + runner->pause + CHECK_SHARE * check_time;
	if (status.is_blocked)
		runner->not_before = GetCurrentTimestamp() + LOCK_RETRY;
	store_offer(engine_store(engine), runner->shared, status.counters->generation);
	report_batch(runner, wrote);
	if (runner->has_children &&
		(status.counters->closed_until != before->closed_until ||
		 (view_corrects(status.view) && status.counters->watermark != before->watermark)))
		stream_signal_commit(runner->view.result);
	if (source->methods->committed != NULL)
		source->methods->committed(source);
}

/* Returns whether a batch ran. With "serves", it carries out the goal's flush or advance. */
static bool
run_batch(Runner *runner, bool serves)
{
	Engine *engine = runner->engine;
	EngineStatus status = engine_status(engine);
	ProgressCounters before = *status.counters;
	BatchOrder order = {.now = clock_now(),
						.deadline = GetCurrentTimestamp() + batch_time(runner),
						.careful = standing_is_careful(runner),
						.awaited = serves,
						.flush = serves && runner->goal.flush,
						.advance_to = serves ? runner->goal.advance_to : TIME_MIN,
						.rows_so_far = &runner->shared->status.rows_so_far};
	MemoryContext context = CurrentMemoryContext;
	SavedIdentity saved;
	int64 check_time = 0;
	bool current;

	order.reads = !order.flush && order.advance_to == TIME_MIN;
	if (!begin_turn(runner))
		return false;
	pgstat_report_activity(STATE_RUNNING, status.view->name);
	saved = view_become_owner(status.view);
	current = runner_is_current(runner, &check_time);
	if (current)
	{
		/*
		 * SET CONSTRAINTS ALL IMMEDIATE. A deferred trigger would run at commit, with the worker's
		 * rights instead of the owner's.
		 */
		AfterTriggerSetState(&(ConstraintsSetStmt){.type = T_ConstraintsSetStmt});
		store_withdraw(runner->shared);
		runner->in_batch = true;
		engine_run_batch(engine, &order);
		runner->in_batch = false;
		runner->wake_at = engine_wake_at(engine, runner->has_children);
	}
	restore_identity(saved);
	commit_turn();
	MemoryContextSwitchTo(context);
	if (current)
		after_commit(runner, &before, check_time);
	else
		runner_close(runner);
	return current;
}

/* Tells the callers up to a ticket how their wait ends. */
static void
answer(Runner *runner, uint64 ticket, bool served)
{
	shared_view_answer(runner->shared, ticket, served);
	runner->goal.ticket = 0;
}

/* Under constant changes there may always be debts, so it waits only for those of the goal. */
static bool
goal_is_reached(Runner *runner, Source *source)
{
	EngineStatus status = engine_status(runner->engine);

	if (!source->methods->goal_reached(source) || status.backfilling)
		return false;
	runner->goal_sweeps = Min(runner->goal_sweeps, status.sweeps + 2);
	return !status.has_debts || status.sweeps >= runner->goal_sweeps;
}

static void
work(void *arg)
{
	MemoryContext context = CurrentMemoryContext;
	Runner *runner = arg;
	const ViewRequests *requests = &runner->requests;
	Source *source;
	bool news;
	bool serves;

	if (runner->engine == NULL && !open_engine(runner))
		return;
	MemoryContextSwitchTo(context);
	source = engine_source(runner->engine);
	if (runner->goal.ticket == 0 && requests->ticket != 0)
	{
		runner->goal = *requests;
		runner->goal_sweeps = PG_INT64_MAX;
		runner->owes_batch = true;
		source->methods->set_goal(source);
	}
	news = source->methods->poll(source);
	serves = runner->goal.ticket != 0 && goal_is_reached(runner, source);
	runner->owes_batch |= news || serves || clock_now() >= runner->wake_at ||
						  store_must_shrink(engine_store(runner->engine));
	if (runner->owes_batch && run_batch(runner, serves) && serves &&
		!engine_is_dropping(runner->engine))
	{
		XLogFlush(XactLastCommitEnd);
		answer(runner, runner->goal.ticket, true);
	}
}

static void
refuse_requests(Runner *runner)
{
	if (runner->requests.ticket != 0)
		answer(runner, runner->requests.ticket, false);
	runner->requests.ticket = 0;
}

static void
work_and_recover(Runner *runner)
{
	ErrorData *error = attempt(work, runner);
	TurnReport turn = watch_take_report();
	bool failed;

	if (error == NULL)
		return;
	failed = standing_after_error(runner, error, turn);
	runner_close(runner);
	if (failed)
		refuse_requests(runner);
}

void
runner_note_exit(Runner *runner, const ErrorData *error)
{
	if (standing_after_exit(runner, error, watch_take_report()))
		refuse_requests(runner);
}

/* A waiting request overrides any back-off, and the pause in which rows gather. */
static bool
may_run_at(const Runner *runner, TimestampTz time)
{
	return runner->requests.ticket != 0 || GetCurrentTimestamp() >= time;
}

/* When the next step is due, after one in which the view was allowed to run. */
static TimestampTz
next_step_at(const Runner *runner)
{
	TimestampTz timer;

	if (runner->not_before != TIME_MIN &&
		(runner->requests.ticket == 0 || !runner->committed ||
		 (runner->engine != NULL && engine_status(runner->engine).is_blocked)))
		return runner->not_before;
	if (runner->engine == NULL || runner->owes_batch || runner->committed)
		return TIME_MIN;
	timer = by_real_clock(runner->wake_at);
	return Min(timer, engine_source(runner->engine)->poll_at);
}

TimestampTz
runner_step(Runner *runner)
{
	const Standing *standing = &runner->shared->standing;
	TimestampTz next = Max(runner->not_before, standing->troubles.retry_at);

	runner->committed = false;
	runner->requests = shared_view_requests(runner->shared);
	if (runner->view.paused)
	{
		refuse_requests(runner);
		next = TIME_MAX;
	}
	else if (may_run_at(runner, next) &&
			 (my_seat->kind != SEAT_SHARED || standing->needs == SEAT_SHARED))
	{
		runner->not_before = TIME_MIN;
		runner->step_began = clock_now();
		work_and_recover(runner);
		next = next_step_at(runner);
	}
	runner->belongs_in =
		standing_choose_seat(runner, may_run_at(runner, standing->troubles.retry_at), &next);
	return next;
}
