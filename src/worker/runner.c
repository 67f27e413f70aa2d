/*
 * runner.c
 *		A worker's care of one view: its transactions, its failures, and the requests for it.
 *
 * Shared memory is only a working copy. After any error the engine is thrown away, and the next
 * attempt loads the state from the last checkpoint.
 */
#include "postgres.h"

#include "access/relation.h"
#include "access/xact.h"
#include "access/xlog.h"
#include "commands/trigger.h"
#include "mb/pg_wchar.h"
#include "miscadmin.h"
#include "pgstat.h"
#include "storage/bufmgr.h"
#include "storage/lmgr.h"
#include "utils/inval.h"
#include "utils/memutils.h"
#include "utils/snapmgr.h"

#include "catalog/release.h"
#include "shmem/area.h"
#include "shmem/fail_point.h"
#include "worker/runner.h"
#include "worker/worker.h"

#define MILLISECONDS(count) ((int64) (count) *1000)

/* A caught-up view lets rows gather this long. Under a backlog a batch reads between these. */
#define BATCH_PAUSE MILLISECONDS(2)
#define MIN_BATCH_TIME MILLISECONDS(500)
#define MAX_BATCH_TIME MILLISECONDS(3000)

/* Every batch saves the watermark of every watermark_by value. */
#define PAUSE_PER_LANE 10

#define LOCK_RETRY MILLISECONDS(20)
#define FIRST_BACKOFF MILLISECONDS(250)
#define MAX_BACKOFF_DOUBLINGS 7
#define MAX_SETBACKS 20
#define CAREFUL_TIME MILLISECONDS(30000)

/* A backfill of more than this would hold up the other views of its worker. */
#define SMALL_BACKFILL_BLOCKS 2048

void
runner_close(Runner *runner)
{
	Engine *engine = runner->engine;

	runner->engine = NULL;
	runner->relations = NIL;
	runner->goal.ticket = 0;
	if (engine != NULL)
	{
		store_withdraw(runner->slot);
		store_close(&engine->store);
		if (engine->source->methods->close != NULL)
			engine->source->methods->close(engine->source);
	}
	MemoryContextReset(runner->engine_context);
}

/* Waiting for a lock would hold up other views, and could deadlock with DDL. */
static bool
lock_relations(const View *view, List *relations)
{
	ListCell *cell;

	if (!ConditionalLockRelationOid(view->definition, VIEW_BATCH_LOCK) ||
		!ConditionalLockRelationOid(view->result, RowExclusiveLock) ||
		!ConditionalLockRelationOid(view->quarantine, RowExclusiveLock))
		return false;
	foreach(cell, relations)
	{
		if (!ConditionalLockRelationOid(lfirst_oid(cell), AccessShareLock))
			return false;
	}
	return true;
}

static bool
catalog_has_changed(void)
{
	bool changed;

	LWLockAcquire(registry->lock, LW_SHARED);
	changed = my_seat->catalog_changed;
	LWLockRelease(registry->lock);
	return changed;
}

/* Starts a transaction with a snapshot. False if the view cannot be worked on just now. */
static bool
begin_transaction(Runner *runner)
{
	SetCurrentStatementStartTimestamp();
	StartTransactionCommand();
	if (!lock_relations(&runner->view, runner->relations))
	{
		AbortCurrentTransaction();
		runner->not_before = GetCurrentTimestamp() + LOCK_RETRY;
		return false;
	}
	PushActiveSnapshot(GetTransactionSnapshot());

	/* With the snapshot taken, so that no row from after a pause can be in it unnoticed. */
	if (catalog_has_changed())
	{
		AbortCurrentTransaction();
		return false;
	}
	return true;
}

static void
commit_transaction(void)
{
	PopActiveSnapshot();
	CommitTransactionCommand();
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

static bool
awaits_large_backfill(const View *view)
{
	Progress *progress = progress_read(view->id, GetActiveSnapshot());
	Relation stream;
	bool large;

	if (view->source != SOURCE_TABLE || !view->options.backfill || progress == NULL ||
		progress->position != 0)
		return false;
	stream = relation_open(view->stream, AccessShareLock);
	large = !RELKIND_HAS_STORAGE(stream->rd_rel->relkind) ||
			RelationGetNumberOfBlocks(stream) > SMALL_BACKFILL_BLOCKS;
	relation_close(stream, NoLock);
	return large;
}

static bool
open_engine(Runner *runner)
{
	View *view;
	SavedIdentity saved;

	runner_close(runner);
	if (!begin_transaction(runner))
		return false;
	MemoryContextSwitchTo(runner->engine_context);
	release_require_update();
	runner->stale = false;
	view = current_view(runner);
	if (view != NULL)
		runner->relations = query_relations(view);
	if (view == NULL || !lock_relations(view, runner->relations))
		runner->not_before = GetCurrentTimestamp() + LOCK_RETRY;
	else if (my_seat->number != BACKFILL_SEAT && awaits_large_backfill(view))
		runner->leaves = true;
	else
	{
		saved = view_become_owner(view);
		runner->engine = engine_open(view, GetActiveSnapshot(), false);
		restore_identity(saved);
	}
	commit_transaction();
	runner->owes_batch = true;
	return runner->engine != NULL;
}

/* The caller is the owner. */
static bool
engine_is_current(Runner *runner)
{
	View *view;

	if (!progress_is_current(runner->engine->progress, GetActiveSnapshot()))
		return false;
	if (!runner->stale)
		return true;
	runner->stale = false;
	view = current_view(runner);
	return view != NULL && engine_matches(runner->engine, view);
}

static void
report_batch(Runner *runner, bool wrote)
{
	StoreTotals totals = store_totals(&runner->engine->store);
	ViewStatus *status = &runner->slot->status;

	LWLockAcquire(registry->lock, LW_EXCLUSIVE);
	status->failed = false;
	status->backfilling = runner->engine->source->backfilling;
	status->state_bytes = totals.used_bytes + totals.spilled_bytes;
	status->reserved_bytes = totals.reserved_bytes;
	status->spilled_bytes = totals.spilled_bytes;
	status->checkpoint_bytes = totals.saved_bytes;
	if (wrote)
	{
		status->checkpoint_micros = runner->engine->checkpoint_micros;
		status->last_batch_at = GetCurrentTimestamp();
	}
	LWLockRelease(registry->lock);
}

static void
after_commit(Runner *runner, const ProgressCounters *before)
{
	Engine *engine = runner->engine;
	bool wrote = engine->counters->generation != before->generation;

	if (wrote)
		fail_point("batch.after_commit");
	runner->committed = true;
	runner->failures = runner->setbacks = 0;
	runner->owes_batch = !engine->caught_up;
	runner->leaves = my_seat->number == BACKFILL_SEAT;
	if (wrote && engine->caught_up)
		runner->not_before = GetCurrentTimestamp() + BATCH_PAUSE +
							 PAUSE_PER_LANE * hash_get_num_entries(engine->timeline.lanes.table);
	if (engine->counters->quarantined[REASON_ERROR] > before->quarantined[REASON_ERROR] &&
		engine->careful)
		runner->careful_until = GetCurrentTimestamp() + CAREFUL_TIME;
	store_publish(&engine->store, runner->slot, engine->counters->generation);
	report_batch(runner, wrote);
	if (runner->has_children && engine->counters->closed_until != before->closed_until)
		stream_signal_commit(runner->view.result);
	if (engine->source->methods->committed != NULL)
		engine->source->methods->committed(engine->source);
}

static bool
is_careful(const Runner *runner)
{
	return GetCurrentTimestamp() < runner->careful_until ||
		   (runner->engine != NULL &&
			runner->engine->counters->rows_read < runner->careful_until_row);
}

/* With "serves", the goal is reached, and this batch does what was asked for. */
static bool
run_batch(Runner *runner, bool serves)
{
	Engine *engine = runner->engine;
	ProgressCounters before = *engine->counters;
	int64 batch_time = Min(Max(50 * engine->checkpoint_micros, MIN_BATCH_TIME), MAX_BATCH_TIME);
	BatchOrder order = {.now = clock_now(),
						.deadline = GetCurrentTimestamp() + batch_time,
						.careful = is_careful(runner),
						.awaited = serves,
						.flush = serves && runner->goal.flush,
						.advance_to = serves ? runner->goal.advance_to : TIME_MIN,
						.rows_so_far = &runner->slot->status.rows_so_far};
	SavedIdentity saved;
	bool current;

	order.reads = !order.flush && order.advance_to == TIME_MIN;
	if (!begin_transaction(runner))
		return false;
	pgstat_report_activity(STATE_RUNNING, engine->view->name);
	saved = view_become_owner(engine->view);
	current = engine_is_current(runner);
	if (current)
	{
		/* Nothing that users wrote may be left to run at commit, as someone else. */
		AfterTriggerSetState(&(ConstraintsSetStmt){.type = T_ConstraintsSetStmt});
		store_withdraw(runner->slot);
		engine->has_children = runner->has_children;
		runner->in_batch = true;
		engine_run_batch(engine, &order);
		runner->in_batch = false;
		runner->wake_at = engine_wake_at(engine);
	}
	restore_identity(saved);
	commit_transaction();
	if (current)
		after_commit(runner, &before);
	else
		runner_close(runner);
	return current;
}

/* Tells the callers up to a ticket how their wait ends. */
static void
answer(Runner *runner, uint64 ticket, bool served)
{
	ViewSlot *slot = runner->slot;

	LWLockAcquire(registry->lock, LW_EXCLUSIVE);
	*(served ? &slot->served_ticket : &slot->failed_ticket) = ticket;
	if (slot->requests.ticket == ticket)
	{
		slot->requests.flush = false;
		slot->requests.advance_to = TIME_MIN;
	}
	LWLockRelease(registry->lock);
	runner->goal.ticket = 0;
	ConditionVariableBroadcast(&registry->served);
}

static void
work(Runner *runner, const ViewRequests *requests)
{
	Source *source;
	bool news;
	bool serves;

	if (runner->engine == NULL && !open_engine(runner))
		return;
	source = runner->engine->source;
	if (runner->goal.ticket == 0 && requests->ticket != 0)
	{
		runner->goal = *requests;
		runner->owes_batch = true;
		source->methods->set_goal(source);
	}
	news = source->methods->poll(source);
	runner->slot->status.backfilling = source->backfilling;
	serves = runner->goal.ticket != 0 && source->methods->goal_reached(source);
	runner->owes_batch |= news || serves || clock_now() >= runner->wake_at ||
						  store_must_shrink(&runner->engine->store);
	if (runner->owes_batch && run_batch(runner, serves) && serves)
	{
		XLogFlush(XactLastCommitEnd);
		answer(runner, runner->goal.ticket, true);
	}
}

static void
copy_text(char *to, const char *from)
{
	int length = pg_mbcliplen(from, (int) strlen(from), STATUS_TEXT_SIZE - 1);

	strlcpy(to, from, length + 1);
}

static void
report_failure(Runner *runner, const ErrorData *error)
{
	ViewStatus *status = &runner->slot->status;
	char *message =
		error->detail ? psprintf("%s: %s", error->message, error->detail) : error->message;

	ereport(LOG, errmsg("windowstream view \"%s\" failed: %s", runner->name, error->message),
			error->detail ? errdetail_internal("%s", error->detail) : 0,
			error->hint ? errhint("%s", error->hint) : 0);
	LWLockAcquire(registry->lock, LW_EXCLUSIVE);
	status->failed = true;
	status->error_code = error->sqlerrcode;
	status->error_at = GetCurrentTimestamp();
	copy_text(status->error, message);
	copy_text(status->error_hint, error->hint ? error->hint : "");
	LWLockRelease(registry->lock);
}

/* A lock may be held for long. A cancel or a conflict that keeps coming back is a failure. */
static bool
is_passing(Runner *runner, int sqlerrcode)
{
	if (sqlerrcode == ERRCODE_LOCK_NOT_AVAILABLE)
		return true;
	return (sqlerrcode == ERRCODE_QUERY_CANCELED ||
			ERRCODE_TO_CATEGORY(sqlerrcode) == ERRCODE_TRANSACTION_ROLLBACK) &&
		   ++runner->setbacks <= MAX_SETBACKS;
}

static void
recover(Runner *runner, const ErrorData *error, uint64 ticket)
{
	TimestampTz now = GetCurrentTimestamp();
	bool may_be_one_row =
		runner->in_batch && !runner->engine->careful && error_blames_data(error->sqlerrcode);

	if (may_be_one_row)
	{
		runner->careful_until = now + CAREFUL_TIME;
		runner->careful_until_row = runner->engine->counters->rows_read;
	}
	runner->in_batch = false;
	runner_close(runner);
	if (area_recover_from_error() || may_be_one_row || is_passing(runner, error->sqlerrcode))
	{
		runner->not_before = may_be_one_row ? now : now + LOCK_RETRY;
		return;
	}
	report_failure(runner, error);
	runner->not_before =
		error->sqlerrcode == ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE
			? TIME_MAX
			: now + (FIRST_BACKOFF << Min(runner->failures, MAX_BACKOFF_DOUBLINGS));
	runner->failures++;
	if (ticket != 0)
		answer(runner, ticket, false);
}

static void
work_guarded(Runner *runner, const ViewRequests *requests)
{
	MemoryContext context = CurrentMemoryContext;

	PG_TRY();
	{
		work(runner, requests);
	}
	PG_CATCH();
	{
		ErrorData *error;

		HOLD_INTERRUPTS();
		MemoryContextSwitchTo(context);
		error = CopyErrorData();
		FlushErrorState();
		AbortOutOfAnyTransaction();
		LWLockReleaseAll();
		ConditionVariableCancelSleep();
		MemoryContextSwitchTo(context);
		recover(runner, error, requests->ticket);
		RESUME_INTERRUPTS();
	}
	PG_END_TRY();
	MemoryContextSwitchTo(context);
}

TimestampTz
runner_step(Runner *runner)
{
	ViewSlot *slot = runner->slot;
	ViewRequests requests;
	bool changed;
	TimestampTz timer;

	runner->committed = false;
	LWLockAcquire(registry->lock, LW_SHARED);
	changed = my_seat->catalog_changed;
	requests = slot->requests;
	if (requests.ticket <= Max(slot->served_ticket, slot->failed_ticket))
		requests.ticket = 0;
	LWLockRelease(registry->lock);
	if (changed)
		return TIME_MIN;
	if (runner->view.paused)
	{
		if (requests.ticket != 0)
			answer(runner, requests.ticket, false);
		return TIME_MAX;
	}

	/* A caller who waits gets a new attempt, and need not wait for rows to gather. */
	if (requests.ticket == 0 && GetCurrentTimestamp() < runner->not_before)
		return runner->not_before;
	runner->not_before = TIME_MIN;
	work_guarded(runner, &requests);
	if (runner->not_before != TIME_MIN && (requests.ticket == 0 || !runner->committed))
		return runner->not_before;
	if (runner->engine == NULL || runner->owes_batch || runner->committed)
		return TIME_MIN;
	timer = by_real_clock(runner->wake_at);
	return Min(timer, runner->engine->source->poll_at);
}
