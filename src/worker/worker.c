/*
 * worker.c
 *		A background worker: finds the views of its seat, and gives each a turn in rounds.
 *
 * A "seat" is the place of one worker in one database; see shmem/seats.c. The worker keeps a
 * "runner" for each view that it has claimed. A "turn" is one transaction of a view, and a "step"
 * is one call of runner_step(): at most a turn to open the engine and a turn to run a batch. A
 * "round" gives a step to every runner. "News" is what seat->wanted and seat->catalog_changed
 * announce.
 *
 *	take the seat
 *	     |
 *	     v
 *	read the catalog, if there is news of it:  <-----------------------+
 *	claim and release views                                            |
 *	     |                                                             |
 *	     v                                                             |
 *	run a round --> trim the queues --> wait for the latch or a timer -+
 *	                     |
 *	                     +--> exit, if the seat has no views or another needs the process
 *
 * The catalog is read only between rounds, so DDL never restarts a round and cannot starve the
 * views late in it. A view that is changed during a round notices that at the start of its own
 * turn.
 *
 * runner.c runs a step, watch.c cuts a turn short, and standing.c decides what follows from a turn.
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
#include "utils/memutils.h"
#include "utils/snapmgr.h"

#include "compat.h"
#include "settings.h"
#include "shmem/area.h"
#include "source/queue/trim.h"
#include "worker/attempt.h"
#include "worker/changes.h"
#include "worker/standing.h"
#include "worker/worker.h"

/* COMMIT PREPARED wakes no worker, so the catalog is also read this often without news. */
#define CATALOG_INTERVAL USECS_PER_MINUTE

/* The delay after an error in work that belongs to no view, such as trimming. */
#define ERROR_RETRY USECS_PER_SEC

Seat *my_seat;
List *runners;

static bool database_has_views;
static bool left_cleanly;
static bool restarts_at_once;

/* The view whose step is under way, and the error that ends the process during it. */
static Runner *stepping;
static ErrorData exit_error = {.message = "cause unknown"};
static emit_log_hook_type next_log_hook;

static void
free_runner(Runner *runner)
{
	runners = list_delete_ptr(runners, runner);
	MemoryContextDelete(runner->engine_context);
	pfree(runner);
}

static void
release_runner(Runner *runner)
{
	runner_close(runner);
	shared_view_release(runner->shared, my_seat, runner->belongs_in);
	free_runner(runner);
}

/* A log hook is the only way to learn the message of a FATAL error: exit callbacks don't get it. */
static void
remember_exit_error(ErrorData *error)
{
	if (error->elevel == FATAL && error->message != NULL)
	{
		exit_error.message = MemoryContextStrdup(TopMemoryContext, error->message);
		if (error->context != NULL)
			exit_error.context = MemoryContextStrdup(TopMemoryContext, error->context);
	}
	if (next_log_hook != NULL)
		next_log_hook(error);
}

static void
release_runners(int code, Datum arg)
{
	watch_stop();
	AbortOutOfAnyTransaction();
	LWLockReleaseAll();
	if (stepping != NULL && my_seat->suspensions == 0)
	{
		runner_note_exit(stepping, &exit_error);

		/*
		 * The view is now set apart, so the seat's other views need not sit out the restart delay.
		 */
		restarts_at_once = my_seat->kind == SEAT_SHARED;
	}
	while (runners != NIL)
		release_runner(linitial(runners));
}

static void
leave_seat(int code, Datum arg)
{
	if (my_seat != NULL)
		seat_leave(my_seat, left_cleanly, restarts_at_once);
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

/* Returns a new runner if the view belongs in this seat, and otherwise NULL. */
static Runner *
claim(const View *view)
{
	MemoryContext previous = MemoryContextSwitchTo(TopMemoryContext);
	Runner *runner = palloc0(sizeof(Runner));
	bool has_room;

	/* Allocate first, so that no error can leave the view claimed and without a runner. */
	runner->engine_context =
		AllocSetContextCreate(TopMemoryContext, "windowstream view", ALLOCSET_DEFAULT_SIZES);
	runners = lappend(runners, runner);
	MemoryContextSwitchTo(previous);
	runner->shared = shared_view_claim(view->result, view->id, view->source == SOURCE_LOGICAL,
									   my_seat, &has_room);
	runner->belongs_in = my_seat->kind;
	if (runner->shared != NULL)
		return runner;
	free_runner(runner);
	if (!has_room)
		ereport(LOG, errmsg("windowstream has no room for view \"%s\"", view->name),
				errhint("Raise windowstream.max_views, and restart the server."));
	return NULL;
}

static void
update_runner(Runner *runner, const View *view, List *views)
{
	bool has_children = false;
	ListCell *cell;

	if (view->version != runner->view.version || view->owner != runner->view.owner)
		runner_close(runner);
	if (view->version != runner->shared->version || view->owner != runner->shared->owner)
		standing_reset(runner, view);
	runner->view = *view;
	runner->shared->version = view->version;
	runner->shared->owner = view->owner;
	strlcpy(runner->name, view->name, sizeof(runner->name));
	runner->not_before = TIME_MIN;
	foreach(cell, views)
	{
		const View *other = lfirst(cell);

		has_children |= other->stream == view->result;
	}

	/* Wake the new child view: batches that ran before this worker knew of it announced nothing. */
	if (has_children && !runner->has_children)
		stream_signal_commit(view->result);
	runner->owes_batch |= runner->may_be_broken || has_children != runner->has_children;
	runner->has_children = has_children;

	/* replace_view() can close a parent's windows while it is paused, and so announces nothing. */
	runner->owes_batch |= view->source == SOURCE_CASCADE;
}

static void
read_catalog(void *arg)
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

		/* Register the stream. Each commit to an unknown one makes the workers read the catalog. */
		(void) stream_watch(view->stream);
	}
	foreach(cell, list_copy(runners))
	{
		if (!list_member_oid(results, ((Runner *) lfirst(cell))->view.result))
			release_runner(lfirst(cell));
	}
	database_has_views = views != NIL;

	/* A commit is visible before its invalidations come, and the worker may exit without them. */
	if (!database_has_views)
		sources_expect_drops();
	seat_catalog_read(my_seat, results, streams);
}

/* Overrides the server's and the database's settings where a worker depends on them. */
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
		{"lock_timeout", "500ms"},	   /* below deadlock_timeout, so the worker yields first */
		{"synchronous_commit", "off"}, /* a lost batch is run again */
#if PG_VERSION_NUM >= 170000
		{"transaction_timeout", "0"},
#endif
	};

	for (int i = 0; i < (int) lengthof(settings); i++)
		SetConfigOption(settings[i][0], settings[i][1], PGC_SUSET, PGC_S_OVERRIDE);
}

/* Reads the catalog. Returns when to read it again if no news comes. */
static TimestampTz
refresh_runners(void)
{
	ErrorData *error = attempt(read_catalog, NULL);

	if (error == NULL)
		return GetCurrentTimestamp() + CATALOG_INTERVAL;
	log_unless_lock_timeout(error);
	seat_catalog_unread(my_seat);
	return GetCurrentTimestamp() +
		   (error->sqlerrcode == ERRCODE_LOCK_NOT_AVAILABLE ? LOCK_RETRY : ERROR_RETRY);
}

/*
 * Every worker trims, so that trimming goes on while one is in a long turn. Seat 0 does the rest.
 */
static void
maintain_once(void *next)
{
	*(TimestampTz *) next = my_seat->number == 0 ? sources_maintain() : trim_queues();
}

/*
 * Returns when to call it again if nothing wakes the worker. The allowance is the time that the
 * round's turns took, so trimming keeps up however busy the views are. Errors are only logged,
 * because they must not stop the views.
 */
static TimestampTz
maintain_sources(int64 allowance)
{
	TimestampTz now = GetCurrentTimestamp();
	TimestampTz until = now + Min(allowance, GRACE);
	TimestampTz next = TIME_MAX;

	if (my_seat->kind == SEAT_LOGICAL)
		return TIME_MAX;
	do
	{
		ErrorData *error = attempt(maintain_once, &next);

		now = GetCurrentTimestamp();
		if (error != NULL)
		{
			log_unless_lock_timeout(error);
			next = now + ERROR_RETRY;
		}
	} while (next <= now && now < until);
	return next;
}

/* ALTER DATABASE ... SET applies only to new processes, so exit and have the launcher start one. */
static void
restart_if_settings_changed(void)
{
	if (!my_seat->settings_changed)
		return;
	my_seat->wake_at = TIME_MIN;
	left_cleanly = true;
	proc_exit(0);
}

/* Returns when the next round is due if nothing wakes the worker. */
static TimestampTz
run_round(bool is_first)
{
	TimestampTz next = TIME_MAX;
	TimestampTz began = GetCurrentTimestamp();
	TimestampTz maintain_at;
	List *round = list_copy(runners);
	ListCell *cell;

	foreach(cell, round)
	{
		Runner *runner = lfirst(cell);
		TimestampTz time;

		/* Not in a process's first round, or ALTER DATABASE in a loop would starve views. */
		if (!is_first)
			restart_if_settings_changed();

		/*
		 * Tell the watch whether this turn keeps other views waiting. Those later in the round may
		 * have rows already. Those before it have said when they are next due.
		 */
		runner->terms.has_neighbors = list_length(runners) > 1;
		runner->terms.neighbors_due = lnext(round, cell) != NULL ? TIME_MIN : next;
		stepping = runner;
		time = runner_step(runner);
		stepping = NULL;

		next = Min(next, time);
		if (runner->belongs_in != my_seat->kind)
			release_runner(runner);
	}
	maintain_at = maintain_sources(GetCurrentTimestamp() - began);
	return Min(next, maintain_at);
}

/* A temporary seat yields to any seat that waits, a shared seat only when asked to. */
static bool
process_is_wanted(void)
{
	return seat_is_temporary(my_seat) ? seats_are_crowded()
									  : my_seat->kind == SEAT_SHARED && processes_are_wanted();
}

/* Exits if the seat has no views, or if another seat needs the process more than this one does. */
static void
leave_if_unneeded(TimestampTz next)
{
	TimestampTz now = GetCurrentTimestamp();
	bool unused =
		runners == NIL && (my_seat->number != 0 || (!database_has_views && next == TIME_MAX));

	if (unused && seat_remove(my_seat))
	{
		my_seat = NULL;
		left_cleanly = true;
	}
	else if (process_is_wanted() &&
			 (next > now + USECS_PER_SEC / 10 || now > MyStartTimestamp + CROWDED_STAY ||
			  (seat_is_temporary(my_seat) && processes_are_wanted())))
	{
		my_seat->wake_at = next;
		left_cleanly = true;
	}
	if (left_cleanly)
		proc_exit(0);
}

static void
wait_until(TimestampTz time)
{
	Engine *engine = list_length(runners) == 1 ? ((Runner *) linitial(runners))->engine : NULL;
	Source *source =
		engine && engine_source(engine)->methods->add_wait_events ? engine_source(engine) : NULL;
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

/* Takes the seat that this process was started for, or exits. Returns its database. */
static Oid
take_seat(void)
{
	SeatName place;

	memcpy(&place, MyBgworkerEntry->bgw_extra, sizeof(place));
	my_seat = seat_take(place.database, place.number);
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

	/* Exit callbacks run in reverse, so this one runs while the connection is still usable. */
	before_shmem_exit(release_runners, 0);
	configure();
	area_attach();
	changes_init();
	watch_init();
	next_log_hook = emit_log_hook;
	emit_log_hook = remember_exit_error;
	for (bool is_first = true;; is_first = false)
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
			changes_note_any();
		}
		if (seat_take_news(my_seat) || GetCurrentTimestamp() >= catalog_due)
			catalog_due = refresh_runners();
		next = run_round(is_first);
		if (my_seat->catalog_changed)
			next = Min(next, catalog_due);
		leave_if_unneeded(next);
		wait_until(next);
	}
}
