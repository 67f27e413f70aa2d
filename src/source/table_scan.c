/*
 * table_scan.c
 *		Reading a view's stream inputs straight from a table, with parallel workers if it is large.
 *
 * The process that wants the rows is the "leader". It cuts the scan into pieces, and takes their
 * rows strictly in that order, so nothing that follows can tell who read them.
 *
 *	cutter --> ring of pieces --> workers pack their rows --> the leader unpacks, oldest first
 *
 * The leader reads the oldest piece itself if nobody has claimed it, and rather than wait for a
 * worker it packs a later one. A small scan has no ring: the leader reads each piece as it is cut.
 */
#include "postgres.h"

#include "catalog/pg_class.h"
#include "catalog/pg_inherits.h"
#include "miscadmin.h"
#include "optimizer/optimizer.h"
#include "storage/condition_variable.h"
#include "utils/lsyscache.h"
#include "utils/snapmgr.h"

#include "source/scan/parallel_worker.h"
#include "source/table_scan.h"
#include "util/heartbeat.h"
#include "util/locks.h"

struct TableScan
{
	MemoryContext context;
	ScanTerms terms;
	Cutter *cutter;
	PieceReader *reader;
	Packer *packer;

	Ring *ring;			/* NULL until workers are wanted */
	bool is_cut;		/* the last piece has been offered */
	int nwanted;		/* the workers that the size known so far is worth */
	List *workers;		/* the handles of those that were started */
	int64 npieces;		/* that were taken from the ring */
	int64 npieces_read; /* of those, by the leader */

	/* The piece whose rows are being taken. */
	bool has_piece;
	Parcel *parcel; /* NULL if it is "piece" */
	Piece piece;
	PieceRows *packed; /* NULL if the reader gives the rows */
	int next_packed;
};

/* Locks a table and what is below it, and appends those that hold rows. */
static List *
lock_leaves(Oid table, List *leaves)
{
	ListCell *cell;
	char kind;

	check_stack_depth();
	lock_without_waiting(table, AccessShareLock);
	kind = get_rel_relkind(table);
	if (kind == RELKIND_FOREIGN_TABLE)
		ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				errmsg("cannot backfill from foreign table \"%s\"", get_rel_name(table)),
				errhint("Detach that partition, or create the view with backfill => false."));

	/* A partition that was dropped before it was locked has no kind. */
	if (kind != RELKIND_PARTITIONED_TABLE)
		return kind == '\0' ? leaves : lappend_oid(leaves, table);
	foreach(cell, find_inheritance_children(table, NoLock))
		leaves = lock_leaves(lfirst_oid(cell), leaves);
	return leaves;
}

List *
table_lock_leaves(Oid table)
{
	return lock_leaves(table, NIL);
}

static TableScan *
begin_scan(List *leaves, const ViewQuery *query, Snapshot snapshot)
{
	TableScan *scan;

	if (leaves == NIL)
		return NULL;
	scan = palloc0(sizeof(TableScan));
	scan->context = CurrentMemoryContext;
	scan->terms =
		(ScanTerms){leaves, query->inputs, query->nstream_inputs, RegisterSnapshot(snapshot)};
	scan->reader = piece_reader_create(&scan->terms);
	scan->packer = packer_create(query->inputs, query->nstream_inputs);
	scan->cutter = cutter_create(leaves, packer_piece_pages(scan->packer));
	return scan;
}

TableScan *
table_scan_begin(Oid table, const ViewQuery *query, Snapshot snapshot)
{
	return begin_scan(scan_leaves_of_tables(table_lock_leaves(table)), query, snapshot);
}

TableScan *
table_scan_for_plan(PlanState *plan, const ViewQuery *query)
{
	return begin_scan(scan_leaves_of_plan(plan), query, plan->state->es_snapshot);
}

/* The scan's size becomes known leaf by leaf, so workers may be added as it goes. */
static void
start_workers(TableScan *scan)
{
	int wanted = parallel_workers_useful(cutter_known_pages(scan->cutter));
	MemoryContext caller;

	if (wanted <= scan->nwanted)
		return;
	caller = MemoryContextSwitchTo(scan->context);
	scan->nwanted = wanted;
	wanted = Min(wanted, parallel_workers_allowed(scan->terms.leaves));
	if (wanted > 0 && scan->ring == NULL)
		scan->ring = ring_create(&scan->terms, packer_size(scan->packer));
	while (scan->ring != NULL && list_length(scan->workers) < wanted)
	{
		BackgroundWorkerHandle *worker = parallel_worker_start(scan->ring);

		if (worker == NULL)
			break;
		scan->workers = lappend(scan->workers, worker);
	}
	MemoryContextSwitchTo(caller);
}

static void
fill_ring(TableScan *scan)
{
	Piece *piece;

	while (!scan->is_cut && (piece = ring_next_piece(scan->ring)) != NULL)
	{
		CutOutcome outcome = cutter_next(scan->cutter, piece);

		if (outcome == CUT_AWAITS_SEARCH)
			return;
		scan->is_cut = outcome == CUT_FINISHED;
		if (scan->is_cut)
			ring_end_offers(scan->ring);
		else
			ring_offer(scan->ring);
	}
}

static bool
leader_may_claim(const TableScan *scan)
{
	ListCell *cell;
	pid_t pid;

	foreach(cell, parallel_leader_participation ? NIL : scan->workers)
	{
		if (GetBackgroundWorkerPid(lfirst(cell), &pid) != BGWH_STOPPED)
			return false;
	}
	return true;
}

/* Returns the oldest parcel once it is packed or unread, or NULL at the end of the scan. */
static Parcel *
await_oldest(TableScan *scan, ParcelState *state)
{
	Parcel *oldest;

	while ((oldest = ring_oldest(scan->ring, state)) != NULL && *state != PARCEL_PACKED &&
		   *state != PARCEL_UNREAD)
	{
		Parcel *claimed = leader_may_claim(scan) ? ring_claim(scan->ring) : NULL;
		bool is_packed;

		if (claimed == NULL)
		{
			(void) ring_wait(scan->ring);
			continue;
		}
		is_packed = claimed != oldest && piece_reader_pack(scan->reader, &claimed->piece,
														   scan->packer, parcel_rows(claimed));
		scan->npieces_read += is_packed;
		ring_deliver(scan->ring, is_packed ? PARCEL_PACKED : PARCEL_UNREAD);
	}
	ConditionVariableCancelSleep();
	return oldest;
}

/* Also says where the rows are, if somebody has packed them. NULL at the end of the scan. */
static const Piece *
next_piece(TableScan *scan, void **rows)
{
	ParcelState state;

	CHECK_FOR_INTERRUPTS();
	heartbeat();
	start_workers(scan);
	*rows = NULL;
	if (scan->ring == NULL)
		return cutter_next(scan->cutter, &scan->piece) == CUT_PIECE ? &scan->piece : NULL;
	if (scan->parcel != NULL)
		ring_remove_oldest(scan->ring);
	fill_ring(scan);
	scan->parcel = await_oldest(scan, &state);
	if (scan->parcel == NULL)
		return NULL;
	scan->npieces++;
	scan->npieces_read += state == PARCEL_UNREAD;
	if (state == PARCEL_PACKED)
		*rows = parcel_rows(scan->parcel);
	return &scan->parcel->piece;
}

static bool
begin_next_piece(TableScan *scan)
{
	const Piece *piece;
	void *rows;

	while ((piece = next_piece(scan, &rows)) != NULL && piece->is_search)
		cutter_end_search(scan->cutter, piece, rows);
	if (piece == NULL)
		return false;
	scan->packed = rows;
	scan->next_packed = 0;
	if (rows == NULL)
		piece_reader_begin(scan->reader, piece);
	return true;
}

bool
table_scan_read(TableScan *scan, RowBatch *batch)
{
	while (batch_has_room(batch))
	{
		if (!scan->has_piece && !begin_next_piece(scan))
			return false;
		scan->has_piece = scan->packed
							  ? packer_unpack(scan->packer, scan->packed, &scan->next_packed, batch)
							  : piece_reader_read(scan->reader, batch);
	}
	return true;
}

void
table_scan_end(TableScan *scan)
{
	piece_reader_end(scan->reader);
	if (scan->ring != NULL)
	{
		ereport(DEBUG1, errmsg_internal("windowstream started %d parallel workers, which read "
										"%lld of %lld pieces",
										list_length(scan->workers),
										(long long) (scan->npieces - scan->npieces_read),
										(long long) scan->npieces));
		ring_detach(scan->ring);
	}
	UnregisterSnapshot(scan->terms.snapshot);
}
