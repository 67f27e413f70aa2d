/*
 * launcher.c
 *		The process that starts a worker for each seat that has work and no process.
 *
 * At startup every database gets a seat, so that a worker looks into it for views. A worker that
 * finds none removes its seat, and the next create_view, sync or captured commit in that database
 * creates a new one. shmem/seats.c chooses the seats to start when processes are short.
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

static void
forget_launcher(int code, Datum arg)
{
	seats_set_launcher(NULL);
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
	seats_set_launcher(MyLatch);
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
		next = seats_next_start(&unseen);
		if (next <= GetCurrentTimestamp())
		{
			TimestampTz now = GetCurrentTimestamp();

			next = seats_start_workers(list_databases(), now, start_worker);
		}
		(void) WaitLatch(MyLatch, WL_LATCH_SET | WL_TIMEOUT | WL_EXIT_ON_PM_DEATH,
						 milliseconds_until(next),
						 WaitEventExtensionNew("WindowstreamLauncherMain"));
	}
}
