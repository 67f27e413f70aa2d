/*
 * windowstream.c
 *		Loads the module: its settings, shared memory, hooks and launcher.
 */
#include "postgres.h"

#include <limits.h>

#include "fmgr.h"
#include "miscadmin.h"
#include "storage/ipc.h"
#include "utils/guc.h"

#include "ddl/events.h"
#include "settings.h"
#include "source/capture/shortcut.h"
#include "source/queue/backlog.h"
#include "worker/worker.h"

PG_MODULE_MAGIC;

int max_state_memory_kb = 256 * 1024;
int max_views = 1000;
int workers_per_database = 2;
int stall_timeout_ms = 8000;
int backfill_step_rows = 1000000;
bool fast_paths_enabled = true;

static shmem_request_hook_type next_shmem_request_hook;
static shmem_startup_hook_type next_shmem_startup_hook;

extern PGDLLEXPORT void _PG_init(void);

static void
request_shmem(void)
{
	if (next_shmem_request_hook != NULL)
		next_shmem_request_hook();
	registry_request_shmem();
}

static void
start_shmem(void)
{
	if (next_shmem_startup_hook != NULL)
		next_shmem_startup_hook();
	registry_shmem_init();
}

static void
define_settings(void)
{
	DefineCustomIntVariable("windowstream.max_state_memory",
							"Sets the shared memory that the window state of all views may use.",
							"State beyond it spills to disk.", &max_state_memory_kb,
							max_state_memory_kb, 1024, MAX_KILOBYTES, PGC_SIGHUP, GUC_UNIT_KB, NULL,
							NULL, NULL);
	DefineCustomIntVariable(
		"windowstream.stall_timeout", "Sets how long a view may make no progress before it fails.",
		"This limits one call of a function. Zero turns the limit off.", &stall_timeout_ms,
		stall_timeout_ms, 0, INT_MAX, PGC_SIGHUP, GUC_UNIT_MS, NULL, NULL, NULL);
	DefineCustomIntVariable("windowstream.backfill_step_rows",
							"Sets about how many rows one transaction of a backfill reads at most.",
							"This needs an index on the event time, or partitions by it.",
							&backfill_step_rows, backfill_step_rows, 1, INT_MAX, PGC_SIGHUP, 0,
							NULL, NULL, NULL);
	DefineCustomBoolVariable("windowstream.fast_paths",
							 "Lets new views use the tuned loops and native aggregates.",
							 "Results are the same either way.", &fast_paths_enabled,
							 fast_paths_enabled, PGC_SUSET, GUC_NOT_IN_SAMPLE, NULL, NULL, NULL);
	DefineCustomIntVariable("windowstream.max_views",
							"Sets the number of views in all databases together.", NULL, &max_views,
							max_views, 1, 100000, PGC_POSTMASTER, 0, NULL, NULL, NULL);
	DefineCustomIntVariable(
		"windowstream.workers_per_database",
		"Sets the number of workers that share a database's views.",
		"A large backfill, a slow view and a logical source each take one more.",
		&workers_per_database, workers_per_database, 1, MAX_WORKERS_PER_DATABASE, PGC_POSTMASTER, 0,
		NULL, NULL, NULL);
	MarkGUCPrefixReserved(EXTENSION_NAME);
}

/* Without preloading nothing runs, but rows are still captured and DDL is still followed. */
void
_PG_init(void)
{
	backlog_define_settings();
	ddl_hooks_init();
	shortcut_init();
	if (!process_shared_preload_libraries_in_progress)
		return;
	define_settings();
	next_shmem_request_hook = shmem_request_hook;
	shmem_request_hook = request_shmem;
	next_shmem_startup_hook = shmem_startup_hook;
	shmem_startup_hook = start_shmem;

	/* pg_upgrade replaces the tables' files behind the server's back. */
	if (!IsBinaryUpgrade)
		launcher_register();
}
