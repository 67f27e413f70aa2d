/*
 * parallel_worker.c
 *		The parallel workers that read pieces of a scan for its leader.
 *
 * They count against max_parallel_workers, but do not come from a ParallelContext. Its parallel
 * mode forbids the leader to write, and before PostgreSQL 17 to begin a subtransaction, and the
 * engine does both while it reads. So each worker has a read-only transaction of its own, with the
 * leader's snapshot. That shows it the leader's rows, unless the leader has changed the table.
 *
 * The leader needs no worker: it reads any piece that is left or given up. So a worker may fail or
 * leave at any time. It does not wait for a table's lock, since whoever is ahead of it in the queue
 * is waiting for the leader.
 */
#include "postgres.h"

#include "access/table.h"
#include "access/xact.h"
#include "miscadmin.h"
#include "optimizer/paths.h"
#include "pgstat.h"
#include "storage/condition_variable.h"
#include "storage/lmgr.h"
#include "tcop/tcopprot.h"
#include "utils/guc.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/rel.h"
#include "utils/snapmgr.h"

#include "settings.h"
#include "shmem/fail_point.h"
#include "shmem/seats.h"
#include "source/scan/parallel_worker.h"
#include "util/guard.h"

#define WORKER_TYPE "windowstream parallel worker"

typedef struct Worker
{
	Ring *ring;
	PieceReader *reader;
	Oid locked; /* the one table whose lock it holds, or invalid */
} Worker;

/* Writing a row takes the first of these locks, and changing the columns or the file the second. */
static bool
may_have_changed(Relation table)
{
	return CheckRelationLockedByMe(table, RowExclusiveLock, false) ||
		   CheckRelationLockedByMe(table, AccessExclusiveLock, false);
}

int
parallel_workers_allowed(List *leaves)
{
	int allowed = Min(max_parallel_maintenance_workers, max_parallel_workers);
	ListCell *cell;

	if (!IsUnderPostmaster || IsInParallelMode())
		return 0;
	foreach(cell, leaves)
	{
		Relation table = table_open(((ScanLeaf *) lfirst(cell))->table, NoLock);
		int limit = RelationGetParallelWorkers(table, -1);

		if (RelationUsesLocalBuffers(table) || may_have_changed(table))
			allowed = 0;
		else if (limit != -1)
			allowed = Min(allowed, limit);
		table_close(table, NoLock);
	}
	return allowed;
}

/* As for PostgreSQL's own scans: one more whenever the size triples. */
int
parallel_workers_useful(int64 pages)
{
	int useful = pages >= min_parallel_table_scan_size;

	for (int64 size = Max(min_parallel_table_scan_size, 1); pages >= 3 * size; size *= 3)
		useful++;
	return useful;
}

BackgroundWorkerHandle *
parallel_worker_start(const Ring *ring)
{
	BackgroundWorker worker = {.bgw_flags = BGWORKER_SHMEM_ACCESS |
											BGWORKER_BACKEND_DATABASE_CONNECTION |
											BGWORKER_CLASS_PARALLEL,
							   .bgw_start_time = BgWorkerStart_ConsistentState,
							   .bgw_restart_time = BGW_NEVER_RESTART,
							   .bgw_library_name = EXTENSION_NAME,
							   .bgw_function_name = "windowstream_parallel_worker_main",
							   .bgw_type = WORKER_TYPE,
							   .bgw_main_arg = UInt32GetDatum(ring_handle(ring))};
	BackgroundWorkerHandle *handle;

	snprintf(worker.bgw_name, BGW_MAXLEN, WORKER_TYPE " for PID %d", MyProcPid);
	return !seats_are_crowded() && RegisterDynamicBackgroundWorker(&worker, &handle) ? handle
																					 : NULL;
}

static void
release_table(Worker *worker)
{
	piece_reader_end(worker->reader);
	if (OidIsValid(worker->locked))
		UnlockRelationOid(worker->locked, AccessShareLock);
	worker->locked = InvalidOid;
}

/* False: somebody else wants it, or has dropped it since the leader gave up. */
static bool
try_to_lock(Oid relation)
{
	return ConditionalLockRelationOid(relation, AccessShareLock) &&
		   get_rel_relkind(relation) != '\0';
}

static bool
lock_table(Worker *worker, Oid table)
{
	if (table == worker->locked)
		return true;
	release_table(worker);
	if (!try_to_lock(table))
		return false;
	worker->locked = table;
	return true;
}

/*
 * NULL when it is time to leave. A seat that waits for a process goes before any scan. If no piece
 * comes, a user's function in the leader may be waiting for this worker's lock.
 */
static Parcel *
await_parcel(Worker *worker)
{
	Ring *ring = worker->ring;
	Parcel *parcel = NULL;

	CHECK_FOR_INTERRUPTS();
	while (!seats_are_crowded() && !ring_is_exhausted(ring) && (parcel = ring_claim(ring)) == NULL)
	{
		if (ring_wait(ring))
			release_table(worker);
	}
	ConditionVariableCancelSleep();
	return parcel;
}

static void
read_pieces(Ring *ring, const ScanTerms *terms)
{
	Worker worker = {ring, piece_reader_create(terms)};
	Packer *packer = packer_create(terms->inputs, terms->ninputs);
	Parcel *parcel;

	MemoryContextSwitchTo(
		AllocSetContextCreate(CurrentMemoryContext, "windowstream piece", ALLOCSET_DEFAULT_SIZES));
	while ((parcel = await_parcel(&worker)) != NULL)
	{
		const ScanLeaf *leaf = list_nth(terms->leaves, parcel->piece.leaf);
		const Piece *piece = &parcel->piece;
		bool is_packed;

		fail_point("scan.piece_claimed");
		if (!lock_table(&worker, leaf->table) ||
			(piece->is_search && !try_to_lock(piece->search.index)))
			break;
		is_packed = piece_reader_pack(worker.reader, piece, packer, parcel_rows(parcel));
		if (piece->is_search)
			UnlockRelationOid(piece->search.index, AccessShareLock);
		ring_deliver(ring, is_packed ? PARCEL_PACKED : PARCEL_UNREAD);
		MemoryContextReset(CurrentMemoryContext);
	}
	release_table(&worker);
}

/* The lock timeout is for catalogs and TOAST tables, whose locks others may want too. */
static void
connect_to_database(Oid database)
{
	BackgroundWorkerInitializeConnectionByOid(database, InvalidOid, BGWORKER_BYPASS_ALLOWCONN);
	SetConfigOption("default_transaction_isolation", "read committed", PGC_SUSET, PGC_S_OVERRIDE);
	SetConfigOption("default_transaction_read_only", "on", PGC_SUSET, PGC_S_OVERRIDE);
	SetConfigOption("lock_timeout", "500ms", PGC_SUSET, PGC_S_OVERRIDE);
}

void
windowstream_parallel_worker_main(Datum arg)
{
	Ring *ring;
	ScanTerms *terms;
	SavedIdentity identity;

	pqsignal(SIGTERM, die);
	BackgroundWorkerUnblockSignals();
	MemoryContextSwitchTo(TopMemoryContext);
	ring = ring_attach(DatumGetUInt32(arg));
	if (ring == NULL || ring_is_exhausted(ring))
		return;
	connect_to_database(ring_leader(ring).database);
	SetCurrentStatementStartTimestamp();
	StartTransactionCommand();
	terms = ring_terms(ring);

	/* The snapshot can be had only while the leader holds it. */
	if (ring_is_exhausted(ring))
		return;
	pgstat_report_activity(STATE_RUNNING,
						   psprintf("reading rows for PID %d", ring_leader(ring).pid));
	RestoreTransactionSnapshot(terms->snapshot, ring_leader(ring).process);
	PushActiveSnapshot(terms->snapshot);
	identity = become_role(ring_leader(ring).user);
	read_pieces(ring, terms);
	restore_identity(identity);
	PopActiveSnapshot();
	CommitTransactionCommand();
}
