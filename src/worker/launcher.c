/*
 * launcher.c
 *		Starts a worker for each seat that has work and none.
 *
 * At first every database gets a seat. A worker that finds no views gives its seat up, and the
 * next create_view, sync or captured commit there calls for another.
 *
 * When there are too few processes, the shared and logical seats go first, and running workers are
 * asked to make room for them. Temporary seats ask that only when none of them has a process, so
 * however many views are slow or stuck, together they take only one process from the others.
 */
#include "postgres.h"

#include "access/heapam.h"
#include "access/xact.h"
#include "catalog/pg_database.h"
#include "miscadmin.h"
#include "pgstat.h"
#include "postmaster/bgworker.h"
#include "postmaster/interrupt.h"
#include "storage/ipc.h"
#include "storage/proc.h"
#include "tcop/tcopprot.h"
#include "utils/guc.h"
#include "utils/memutils.h"
#include "utils/snapmgr.h"

#include "compat.h"
#include "settings.h"
#include "worker/watch.h"
#include "worker/worker.h"

/* How long a seat stays empty after its worker died, or while no process can be had. */
#define RESTART_DELAY USECS_PER_SEC
#define CROWDED_RETRY (USECS_PER_SEC / 20)

/* In one database. More would only compete for the disk and for the memory of state. */
#define MAX_BACKFILLS 2

#define INVALID_DATABASE_LIMIT (-2) /* datconnlimit, after an interrupted DROP DATABASE */

static BackgroundWorker
describe_worker(const char *type, const char *function, int restart_time)
{
	BackgroundWorker worker = {.bgw_flags =
								   BGWORKER_SHMEM_ACCESS | BGWORKER_BACKEND_DATABASE_CONNECTION,
							   .bgw_start_time = BgWorkerStart_RecoveryFinished,
							   .bgw_restart_time = restart_time,
							   .bgw_library_name = EXTENSION_NAME};

	strlcpy(worker.bgw_function_name, function, BGW_MAXLEN);
	strlcpy(worker.bgw_type, type, BGW_MAXLEN);
	strlcpy(worker.bgw_name, type, BGW_MAXLEN);
	return worker;
}

void
launcher_register(void)
{
	BackgroundWorker launcher =
		describe_worker("windowstream launcher", "windowstream_launcher_main", 1);

	RegisterBackgroundWorker(&launcher);
}

/* The databases that take connections. */
static List *
list_databases(void)
{
	MemoryContext context = CurrentMemoryContext;
	List *databases = NIL;
	Relation catalog;
	TableScanDesc scan;
	HeapTuple tuple;

	StartTransactionCommand();
	(void) GetTransactionSnapshot();
	MemoryContextSwitchTo(context);
	catalog = table_open(DatabaseRelationId, AccessShareLock);
	scan = table_beginscan_catalog(catalog, 0, NULL);
	while ((tuple = heap_getnext(scan, ForwardScanDirection)) != NULL)
	{
		Form_pg_database database = (Form_pg_database) GETSTRUCT(tuple);

		if (database->datallowconn && database->datconnlimit != INVALID_DATABASE_LIMIT)
			databases = lappend_oid(databases, database->oid);
	}
	table_endscan(scan);
	table_close(catalog, AccessShareLock);
	CommitTransactionCommand();
	MemoryContextSwitchTo(context);
	return databases;
}

static bool
start_worker(const Seat *seat)
{
	BackgroundWorker worker =
		describe_worker("windowstream worker", "windowstream_worker_main", BGW_NEVER_RESTART);

	snprintf(worker.bgw_name, BGW_MAXLEN, "windowstream worker %d for database %u", seat->number,
			 seat->database);
	memcpy(worker.bgw_extra, &(SeatName){seat->database, seat->number}, sizeof(SeatName));
	worker.bgw_notify_pid = MyProcPid;
	return RegisterDynamicBackgroundWorker(&worker, NULL);
}

/* The caller holds the lock, here and below. A worker that is starting counts. */
static bool
has_worker(const Seat *seat)
{
	return OidIsValid(seat->database) &&
		   (seat->pid != 0 || seat->not_before > GetCurrentTimestamp());
}

static int
count_backfills(Oid database)
{
	int count = 0;

	for (int i = 0; i < registry->nseats; i++)
	{
		const Seat *seat = &registry->seats[i];

		count += seat->database == database && seat->kind == SEAT_BACKFILL && has_worker(seat);
	}
	return count;
}

static bool
any_temporary_worker(void)
{
	for (int i = 0; i < registry->nseats; i++)
	{
		if (seat_is_temporary(&registry->seats[i]) && has_worker(&registry->seats[i]))
			return true;
	}
	return false;
}

/* When a seat should get a worker. */
static TimestampTz
start_time(const Seat *seat)
{
	if (!OidIsValid(seat->database) || seat->pid != 0 || seat->suspensions > 0)
		return TIME_MAX;
	if (seat->kind == SEAT_BACKFILL && !has_worker(seat) &&
		count_backfills(seat->database) >= MAX_BACKFILLS)
		return TIME_MAX;
	return seat->wanted ? seat->not_before : Max(seat->not_before, seat->wake_at);
}

static TimestampTz
next_start_time(bool only_temporary)
{
	TimestampTz next = TIME_MAX;

	for (int i = 0; i < registry->nseats; i++)
	{
		TimestampTz time = start_time(&registry->seats[i]);

		if (!only_temporary || seat_is_temporary(&registry->seats[i]))
			next = Min(next, time);
	}
	return next;
}

/*
 * Starts up to so many of the temporary seats, or of the others. They take turns, so that each is
 * served even when there are too few processes. Returns false if a seat is left without.
 */
static bool
start_seats(bool temporary, int limit, List *databases, TimestampTz listed_at)
{
	static int turns[2];
	int *turn = &turns[temporary];

	for (int i = 0; i < registry->nseats && limit > 0; i++, *turn = (*turn + 1) % registry->nseats)
	{
		Seat *seat = &registry->seats[*turn % registry->nseats];

		if (seat_is_temporary(seat) != temporary || start_time(seat) > listed_at)
			continue;
		if (!list_member_oid(databases, seat->database))
		{
			registry_forget(seat->database, NIL, NIL);
			seat->database = InvalidOid;
			continue;
		}
		if (!start_worker(seat))
			return false;
		seat->not_before = listed_at + RESTART_DELAY;
		if (processes_are_wanted())
			registry->wanted_since = listed_at;
		limit--;
	}
	return true;
}

static void
start_workers(List *databases, TimestampTz now)
{
	static TimestampTz starved_since = TIME_MAX; /* of temporary seats, while none has a process */
	bool served = true;
	bool temporary_served;

	if (starved_since <= now - CROWDED_STAY)
		served = start_seats(true, 1, databases, now);
	served = served && start_seats(false, INT_MAX, databases, now);
	temporary_served =
		served ? start_seats(true, INT_MAX, databases, now) : next_start_time(true) > now;
	starved_since = temporary_served || any_temporary_worker() ? TIME_MAX : Min(starved_since, now);

	registry->crowded = !served || !temporary_served;
	registry->wanted_since =
		served && starved_since == TIME_MAX ? TIME_MAX : Min(registry->wanted_since, now);
}

/* Returns the databases that there was no room for yet. */
static List *
give_seats(List *databases)
{
	while (databases != NIL && seat_find(linitial_oid(databases), 0, true) != NULL)
		databases = list_delete_first(databases);
	return databases;
}

static void
forget_launcher(int code, Datum arg)
{
	registry->launcher = NULL;
}

void
windowstream_launcher_main(Datum arg)
{
	MemoryContext context =
		AllocSetContextCreate(TopMemoryContext, "windowstream launcher", ALLOCSET_DEFAULT_SIZES);
	List *unseen;

	pqsignal(SIGHUP, SignalHandlerForConfigReload);
	pqsignal(SIGTERM, die);
	BackgroundWorkerUnblockSignals();
	BackgroundWorkerInitializeConnection(NULL, NULL, 0);
	before_shmem_exit(forget_launcher, 0);
	registry->launcher = MyLatch;
	MemoryContextSwitchTo(TopMemoryContext);
	unseen = list_databases();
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
		report_lock_waiters();
		LWLockAcquire(registry->lock, LW_EXCLUSIVE);
		unseen = give_seats(unseen);
		next = next_start_time(false);
		if (next > GetCurrentTimestamp())
		{
			registry->crowded = false;
			registry->wanted_since = TIME_MAX;
		}
		LWLockRelease(registry->lock);
		if (next <= GetCurrentTimestamp())
		{
			TimestampTz now = GetCurrentTimestamp();
			List *databases = list_databases();

			LWLockAcquire(registry->lock, LW_EXCLUSIVE);
			start_workers(databases, now);
			next = registry->crowded ? now + CROWDED_RETRY : next_start_time(false);
			LWLockRelease(registry->lock);
			if (registry->crowded)
				registry_wake_workers();
		}
		(void) WaitLatch(MyLatch, WL_LATCH_SET | WL_TIMEOUT | WL_EXIT_ON_PM_DEATH,
						 milliseconds_until(next),
						 WaitEventExtensionNew("WindowstreamLauncherMain"));
	}
}
