/*
 * worker.c
 *		A background worker: finds the views of its seat, and gives each a batch in turn.
 */
#include "postgres.h"

#include "access/xact.h"
#include "miscadmin.h"
#include "pgstat.h"
#include "postmaster/bgworker.h"
#include "postmaster/interrupt.h"
#include "storage/ipc.h"
#include "storage/pmsignal.h"
#include "tcop/tcopprot.h"
#include "utils/guc.h"
#include "utils/inval.h"
#include "utils/memutils.h"
#include "utils/snapmgr.h"
#include "utils/syscache.h"

#include "compat.h"
#include "settings.h"
#include "shmem/area.h"
#include "worker/runner.h"
#include "worker/worker.h"

/* COMMIT PREPARED announces nothing, so the catalog is also read this often. */
#define CATALOG_INTERVAL USECS_PER_MINUTE

/* While other seats wait for a process, a busy worker leaves after this long. */
#define TURN_LENGTH (2 * USECS_PER_SEC)

Seat *my_seat;

static List *runners;
static bool database_has_views;
static bool left_cleanly;

static int
home_seat(const View *view)
{
	return view->source == SOURCE_LOGICAL ? BACKFILL_SEAT + view->id
										  : view->id % workers_per_database;
}

static void
release_runner(Runner *runner)
{
	runner_close(runner);
	LWLockAcquire(registry->lock, LW_EXCLUSIVE);
	runner->slot->status.pid = 0;
	runner->slot->status.reserved_bytes = 0;
	if (runner->leaves)
	{
		runner->slot->seat_number = my_seat->number == BACKFILL_SEAT ? HOME_SEAT : BACKFILL_SEAT;
		registry_wake_locked(MyDatabaseId, true);
	}
	LWLockRelease(registry->lock);
	runners = list_delete_ptr(runners, runner);
	MemoryContextDelete(runner->engine_context);
	pfree(runner);
}

static void
release_runners(int code, Datum arg)
{
	AbortOutOfAnyTransaction();
	while (runners != NIL)
		release_runner(linitial(runners));
}

static void
leave_seat(int code, Datum arg)
{
	if (my_seat == NULL)
		return;
	LWLockAcquire(registry->lock, LW_EXCLUSIVE);
	my_seat->pid = 0;
	my_seat->latch = NULL;
	if (left_cleanly)
		my_seat->not_before = TIME_MIN;
	else
		my_seat->wanted = true;
	if (registry->launcher != NULL)
		SetLatch(registry->launcher);
	LWLockRelease(registry->lock);
}

static Runner *
find_runner(Oid result)
{
	ListCell *cell;

	foreach(cell, runners)
	{
		if (((Runner *) lfirst(cell))->view.result == result)
			return lfirst(cell);
	}
	return NULL;
}

/* Takes the view if it belongs in this seat, and otherwise sees that its seat exists. */
static Runner *
claim(const View *view)
{
	ViewSlot *slot;
	Runner *runner = NULL;
	int number;

	LWLockAcquire(registry->lock, LW_EXCLUSIVE);
	slot = slot_find(view->result, true);
	number = slot == NULL || slot->seat_number == HOME_SEAT ? home_seat(view) : slot->seat_number;
	if (slot != NULL && number != my_seat->number)
		(void) seat_find(MyDatabaseId, number, true);
	else if (slot != NULL && slot->status.pid == 0)
	{
		MemoryContext previous = MemoryContextSwitchTo(TopMemoryContext);

		runner = palloc0(sizeof(Runner));
		runner->slot = slot;
		runner->engine_context =
			AllocSetContextCreate(TopMemoryContext, "windowstream view", ALLOCSET_DEFAULT_SIZES);
		runners = lappend(runners, runner);
		slot->status.pid = MyProcPid;
		MemoryContextSwitchTo(previous);
	}
	LWLockRelease(registry->lock);
	if (slot == NULL)
		ereport(LOG, errmsg("windowstream has no room for view \"%s\"", view->name),
				errhint("Raise windowstream.max_views, and restart the server."));
	return runner;
}

static void
update_runner(Runner *runner, const View *view, List *views)
{
	bool has_children = false;
	ListCell *cell;

	if (view->version != runner->view.version || view->owner != runner->view.owner)
		runner_close(runner);
	runner->view = *view;
	runner->slot->version = view->version;
	strlcpy(runner->name, view->name, sizeof(runner->name));
	runner->not_before = TIME_MIN;
	foreach(cell, views)
	{
		const View *other = lfirst(cell);

		has_children |= other->stream == view->result;
	}
	runner->owes_batch |= runner->stale || has_children != runner->has_children;
	runner->has_children = has_children;
}

static void
read_catalog(void)
{
	MemoryContext context = CurrentMemoryContext;
	List *results = NIL;
	List *streams = NIL;
	List *views;
	ListCell *cell;

	StartTransactionCommand();
	PushActiveSnapshot(GetTransactionSnapshot());
	MemoryContextSwitchTo(context);
	views = view_list(GetActiveSnapshot());
	PopActiveSnapshot();
	CommitTransactionCommand();
	MemoryContextSwitchTo(context);

	foreach(cell, views)
	{
		View *view = lfirst(cell);
		Runner *runner = find_runner(view->result);

		if (runner == NULL)
			runner = claim(view);
		if (runner != NULL)
			update_runner(runner, view, views);
		results = lappend_oid(results, view->result);
		streams = lappend_oid(streams, view->stream);

		/* Commits to a stream that nobody watches would each have the catalog read. */
		(void) stream_watch(view->stream);
	}
	foreach(cell, list_copy(runners))
	{
		if (!list_member_oid(results, ((Runner *) lfirst(cell))->view.result))
			release_runner(lfirst(cell));
	}
	database_has_views = views != NIL;

	LWLockAcquire(registry->lock, LW_EXCLUSIVE);
	if (!my_seat->catalog_changed)
		registry_forget(MyDatabaseId, results, streams);
	if (database_has_views || my_seat->number != 0)
		(void) seat_find(MyDatabaseId, 0, true);
	LWLockRelease(registry->lock);
	ConditionVariableBroadcast(&registry->served);
}

static void
note_relation_change(Datum arg, Oid relation)
{
	ListCell *cell;

	foreach(cell, runners)
	{
		Runner *runner = lfirst(cell);

		runner->stale |= !OidIsValid(relation) || relation == runner->view.result ||
						 relation == runner->view.definition ||
						 list_member_oid(runner->relations, relation);
	}
}

static void
note_object_change(Datum arg, int cache, uint32 hash)
{
	note_relation_change(arg, InvalidOid);
}

/* Whatever the database or the server sets, these hold in a worker. */
static void
configure(void)
{
	static const char *const settings[][2] = {
		{"search_path", "pg_catalog, pg_temp"},
		{"default_transaction_isolation", "read committed"},
		{"default_transaction_read_only", "off"},
		{"session_replication_role", "origin"},
		{"row_security", "on"},
		{"exit_on_error", "off"},
		{"jit", "off"},
		{"max_parallel_workers_per_gather", "0"},
		{"lock_timeout", "500ms"},	   /* below deadlock_timeout, so that the worker gives way */
		{"synchronous_commit", "off"}, /* a lost batch is run again */
#if PG_VERSION_NUM >= 170000
		{"transaction_timeout", "0"},
#endif
	};

	for (int i = 0; i < (int) lengthof(settings); i++)
		SetConfigOption(settings[i][0], settings[i][1], PGC_SUSET, PGC_S_OVERRIDE);
	CacheRegisterRelcacheCallback(note_relation_change, 0);
	CacheRegisterSyscacheCallback(PROCOID, note_object_change, 0);
	CacheRegisterSyscacheCallback(AUTHOID, note_object_change, 0);
	CacheRegisterSyscacheCallback(AUTHMEMROLEMEM, note_object_change, 0);
}

/* Returns whether the catalog may have changed. */
static bool
take_news(void)
{
	bool changed;

	LWLockAcquire(registry->lock, LW_EXCLUSIVE);
	changed = my_seat->catalog_changed;
	my_seat->catalog_changed = my_seat->wanted = false;
	LWLockRelease(registry->lock);
	return changed;
}

/* A failure here must not stop the views. */
static TimestampTz
maintain_sources(void)
{
	MemoryContext context = CurrentMemoryContext;
	volatile TimestampTz next = GetCurrentTimestamp() + USECS_PER_SEC;

	PG_TRY();
	{
		next = sources_maintain();
	}
	PG_CATCH();
	{
		HOLD_INTERRUPTS();
		if (geterrcode() != ERRCODE_LOCK_NOT_AVAILABLE)
			EmitErrorReport();
		FlushErrorState();
		AbortOutOfAnyTransaction();
		RESUME_INTERRUPTS();
	}
	PG_END_TRY();
	MemoryContextSwitchTo(context);
	return next;
}

/* Returns when there is more to do unprompted. */
static TimestampTz
run_round(void)
{
	TimestampTz next = TIME_MAX;
	bool committed = false;
	ListCell *cell;

	foreach(cell, list_copy(runners))
	{
		Runner *runner = lfirst(cell);
		TimestampTz time = runner_step(runner);

		next = Min(next, time);
		committed |= runner->committed;
		if (runner->leaves)
			release_runner(runner);
	}
	if (my_seat->number == 0)
	{
		TimestampTz time = maintain_sources();

		next = Min(next, time);
	}
	else if (committed)
	{
		/* What this worker has consumed is the first one's to trim. */
		LWLockAcquire(registry->lock, LW_EXCLUSIVE);
		if (seat_find(MyDatabaseId, 0, false) != NULL)
			seat_wake(seat_find(MyDatabaseId, 0, false));
		LWLockRelease(registry->lock);
	}
	return next;
}

/* Exits if the seat is of no use, or if another needs the process more. */
static void
leave_if_unneeded(TimestampTz next)
{
	TimestampTz now = GetCurrentTimestamp();
	bool unused =
		runners == NIL && (my_seat->number != 0 || (!database_has_views && next == TIME_MAX));

	LWLockAcquire(registry->lock, LW_EXCLUSIVE);
	if (unused && !my_seat->wanted && my_seat->suspensions == 0)
	{
		*my_seat = (Seat){.database = InvalidOid};
		my_seat = NULL;
		left_cleanly = true;
	}
	else if (registry->crowded && my_seat->number <= BACKFILL_SEAT &&
			 (next > now + USECS_PER_SEC / 10 || now > MyStartTimestamp + TURN_LENGTH))
	{
		my_seat->wake_at = next;
		left_cleanly = true;
	}
	LWLockRelease(registry->lock);
	if (left_cleanly)
		proc_exit(0);
}

static void
wait_until(TimestampTz time)
{
	Engine *engine = list_length(runners) == 1 ? ((Runner *) linitial(runners))->engine : NULL;
	Source *source = engine && engine->source->methods->add_wait_events ? engine->source : NULL;
	long timeout = milliseconds_until(time);
	long stats_timeout = pgstat_report_stat(false);
	WaitEventSet *events;
	WaitEvent event;

	if (timeout == 0 && PostmasterIsAlive())
		return;
	if (stats_timeout > 0)
		timeout = Min(timeout, 1000);
	pgstat_report_activity(STATE_IDLE, NULL);
	if (source == NULL)
	{
		(void) WaitLatch(MyLatch, WL_LATCH_SET | WL_TIMEOUT | WL_EXIT_ON_PM_DEATH, timeout,
						 WaitEventExtensionNew("WindowstreamWorkerMain"));
		return;
	}
	events = CreateWaitEventSet(NULL, source->nshards + 2);
	AddWaitEventToSet(events, WL_LATCH_SET, PGINVALID_SOCKET, MyLatch, NULL);
	AddWaitEventToSet(events, WL_EXIT_ON_PM_DEATH, PGINVALID_SOCKET, NULL, NULL);
	source->methods->add_wait_events(source, events);
	(void) WaitEventSetWait(events, timeout, &event, 1,
							WaitEventExtensionNew("WindowstreamWorkerMain"));
	FreeWaitEventSet(events);
}

/* The seat may have gone, or been taken, since the launcher asked for this process. */
static Oid
take_seat(void)
{
	SeatName place;
	Seat *seat;

	memcpy(&place, MyBgworkerEntry->bgw_extra, sizeof(place));
	LWLockAcquire(registry->lock, LW_EXCLUSIVE);
	seat = seat_find(place.database, place.number, false);
	if (seat != NULL && seat->pid == 0 && seat->suspensions == 0)
	{
		my_seat = seat;
		seat->pid = MyProcPid;
		seat->latch = MyLatch;
		seat->catalog_changed = true;
	}
	LWLockRelease(registry->lock);
	if (my_seat == NULL)
		proc_exit(0);
	return place.database;
}

void
windowstream_worker_main(Datum arg)
{
	MemoryContext context =
		AllocSetContextCreate(TopMemoryContext, "windowstream round", ALLOCSET_DEFAULT_SIZES);
	TimestampTz catalog_due = TIME_MIN;

	pqsignal(SIGHUP, SignalHandlerForConfigReload);
	pqsignal(SIGTERM, die);
	BackgroundWorkerUnblockSignals();
	before_shmem_exit(leave_seat, 0);
	BackgroundWorkerInitializeConnectionByOid(take_seat(), InvalidOid, 0);

	/* Callbacks run in reverse, and this must come before the connection is shut down. */
	before_shmem_exit(release_runners, 0);
	configure();
	area_attach();
	for (;;)
	{
		TimestampTz next;

		MemoryContextSwitchTo(context);
		MemoryContextReset(context);
		ResetLatch(MyLatch);
		QueryCancelPending = false;
		CHECK_FOR_INTERRUPTS();
		if (ConfigReloadPending)
		{
			ConfigReloadPending = false;
			ProcessConfigFile(PGC_SIGHUP);
		}
		if (take_news() || GetCurrentTimestamp() >= catalog_due)
		{
			read_catalog();
			catalog_due = GetCurrentTimestamp() + CATALOG_INTERVAL;
		}
		next = run_round();
		leave_if_unneeded(next);
		wait_until(next);
	}
}
