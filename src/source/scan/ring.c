/*
 * ring.c
 *		The shared memory through which a scan's leader hands out pieces and gets back their rows.
 *
 * Three counters only rise, and parcel number n lies at place n % RING_PARCELS:
 *
 *	   removed			  claimed			 offered
 *	------+------------------+------------------+------>
 *		  | being read, or	 | on offer			| free
 *		  | done			 |					|
 *
 * The mutex guards the counters and the parcels' states. The rest of a parcel belongs to whoever
 * has claimed it, and otherwise to the leader.
 */
#include "postgres.h"

#include "access/xact.h"
#include "miscadmin.h"
#include "nodes/makefuncs.h"
#include "storage/condition_variable.h"
#include "storage/shm_toc.h"
#include "storage/spin.h"
#include "utils/snapmgr.h"
#include "utils/wait_event.h"

#include "compat.h"
#include "source/scan/ring.h"
#include "util/guard.h"

#define RING_PARCELS 12
#define RING_MAGIC 0x77735363
#define WAIT_MS 20

/* The parts of the segment. */
enum
{
	KEY_SHARED,
	KEY_TERMS,
	KEY_SNAPSHOT,
	KEY_PARCELS,
	NUM_KEYS
};

typedef struct SharedRing
{
	RingLeader leader;
	Size parcel_size;
	ConditionVariable offer_made;
	ConditionVariable parcel_delivered;
	slock_t mutex;
	int64 claimed;
	int64 offered;
	bool offers_ended;
} SharedRing;

struct Ring
{
	dsm_segment *segment;
	shm_toc *contents;
	SharedRing *shared;
	char *parcels;
	bool leads;
	int64 removed;
	Parcel *held; /* claimed by this process */
};

static Parcel *
parcel_at(const Ring *ring, int64 number)
{
	return (Parcel *) (ring->parcels + number % RING_PARCELS * ring->shared->parcel_size);
}

/* Each input becomes a name and a type, and each leaf a table and its conditions. */
static char *
terms_to_text(const ScanTerms *terms)
{
	List *inputs = NIL;
	List *leaves = NIL;
	ListCell *cell;

	for (int i = 0; i < terms->ninputs; i++)
		inputs = lappend(inputs, list_make2(makeAlias(terms->inputs[i].name, NIL),
											list_make1_oid(terms->inputs[i].type)));
	foreach(cell, terms->leaves)
	{
		const ScanLeaf *leaf = lfirst(cell);

		leaves = lappend(leaves, list_make2(list_make1_oid(leaf->table), leaf->conditions));
	}
	return nodeToString(list_make2(inputs, leaves));
}

ScanTerms *
ring_terms(const Ring *ring)
{
	List *lists = stringToNode(shm_toc_lookup(ring->contents, KEY_TERMS, false));
	ScanTerms *terms = palloc0(sizeof(ScanTerms));
	InputColumn *inputs = palloc(sizeof(InputColumn) * list_length(linitial(lists)));
	ListCell *cell;

	foreach(cell, linitial(lists))
		inputs[terms->ninputs++] =
			(InputColumn){.name = linitial_node(Alias, lfirst(cell))->aliasname,
						  .type = linitial_oid(lsecond(lfirst(cell)))};
	foreach(cell, lsecond(lists))
		terms->leaves =
			lappend(terms->leaves, scan_leaf_create(linitial_oid(linitial(lfirst(cell))),
													lsecond(lfirst(cell)), NULL));
	terms->inputs = inputs;
	terms->snapshot = RestoreSnapshot(shm_toc_lookup(ring->contents, KEY_SNAPSHOT, false));
	return terms;
}

/*
 * A snapshot does not list its own transaction as running. To a worker that transaction is another
 * one, which it would then take for aborted, and mark its rows so. "suboverflowed" has the worker
 * look up the parent of any subtransaction, so that those need not be listed.
 */
static Snapshot
snapshot_for_workers(Snapshot own)
{
	TransactionId xid = GetTopTransactionIdIfAny();
	Snapshot copy;

	if (!TransactionIdIsValid(xid) || TransactionIdFollowsOrEquals(xid, own->xmax))
		return own;
	copy = memcpy(palloc(sizeof(SnapshotData)), own, sizeof(SnapshotData));
	copy->xip = palloc(sizeof(TransactionId) * (own->xcnt + 1));
	for (uint32 i = 0; i < own->xcnt; i++)
		copy->xip[i] = own->xip[i];
	copy->xip[copy->xcnt++] = xid;
	copy->suboverflowed = true;
	return copy;
}

/* This also runs after an error, when the Ring itself may have been freed. */
static void
withdraw_offers(dsm_segment *segment, Datum arg)
{
	SharedRing *shared = (SharedRing *) DatumGetPointer(arg);

	SpinLockAcquire(&shared->mutex);
	shared->claimed = shared->offered;
	shared->offers_ended = true;
	SpinLockRelease(&shared->mutex);
	ConditionVariableBroadcast(&shared->offer_made);
}

typedef struct SegmentRequest
{
	Size size;
	dsm_segment *segment;
} SegmentRequest;

static void
create_segment(void *arg)
{
	SegmentRequest *request = arg;

	request->segment = dsm_create(request->size, DSM_CREATE_NULL_IF_MAXSEGMENTS);
	if (request->segment != NULL)
		dsm_pin_mapping(request->segment);
}

static bool
says_no_memory(const ErrorData *error)
{
	return ERRCODE_TO_CATEGORY(error->sqlerrcode) == ERRCODE_INSUFFICIENT_RESOURCES;
}

static void *
add_part(Ring *ring, uint64 key, Size size)
{
	void *part = shm_toc_allocate(ring->contents, size);

	shm_toc_insert(ring->contents, key, part);
	return part;
}

Ring *
ring_create(const ScanTerms *terms, Size packed_size)
{
	char *text = terms_to_text(terms);
	Snapshot snapshot = snapshot_for_workers(terms->snapshot);
	Size parcel_size = CACHELINEALIGN(MAXALIGN(sizeof(Parcel)) + packed_size);
	Size sizes[NUM_KEYS] = {[KEY_SHARED] = sizeof(SharedRing),
							[KEY_TERMS] = strlen(text) + 1,
							[KEY_SNAPSHOT] = EstimateSnapshotSpace(snapshot),
							[KEY_PARCELS] = parcel_size * RING_PARCELS};
	SegmentRequest request = {0};
	shm_toc_estimator estimator;
	SharedRing *shared;
	Ring *ring;

	shm_toc_initialize_estimator(&estimator);
	shm_toc_estimate_keys(&estimator, NUM_KEYS);
	for (int key = 0; key < NUM_KEYS; key++)
		shm_toc_estimate_chunk(&estimator, sizes[key]);
	request.size = shm_toc_estimate(&estimator);
	if (run_catching(create_segment, &request, says_no_memory) != NULL || request.segment == NULL)
		return NULL;

	/* The segment has outlasted the subtransaction, and now goes to the caller's resource owner. */
	dsm_unpin_mapping(request.segment);
	ring = palloc(sizeof(Ring));
	*ring = (Ring){
		.segment = request.segment,
		.contents = shm_toc_create(RING_MAGIC, dsm_segment_address(request.segment), request.size),
		.leads = true};
	shared = ring->shared = add_part(ring, KEY_SHARED, sizes[KEY_SHARED]);
	*shared = (SharedRing){.leader = {MyProc, MyProcPid, MyDatabaseId, GetUserId()},
						   .parcel_size = parcel_size};
	ConditionVariableInit(&shared->offer_made);
	ConditionVariableInit(&shared->parcel_delivered);
	SpinLockInit(&shared->mutex);
	memcpy(add_part(ring, KEY_TERMS, sizes[KEY_TERMS]), text, sizes[KEY_TERMS]);
	SerializeSnapshot(snapshot, add_part(ring, KEY_SNAPSHOT, sizes[KEY_SNAPSHOT]));
	ring->parcels = add_part(ring, KEY_PARCELS, sizes[KEY_PARCELS]);
	on_dsm_detach(ring->segment, withdraw_offers, PointerGetDatum(shared));
	return ring;
}

dsm_handle
ring_handle(const Ring *ring)
{
	return dsm_segment_handle(ring->segment);
}

void
ring_detach(Ring *ring)
{
	dsm_detach(ring->segment);
}

/* Only the leader changes "offered", so it reads that without the mutex. */
Piece *
ring_next_piece(Ring *ring)
{
	int64 offered = ring->shared->offered;

	return offered - ring->removed < RING_PARCELS ? &parcel_at(ring, offered)->piece : NULL;
}

void
ring_offer(Ring *ring)
{
	SharedRing *shared = ring->shared;

	SpinLockAcquire(&shared->mutex);
	parcel_at(ring, shared->offered++)->state = PARCEL_OFFERED;
	SpinLockRelease(&shared->mutex);
	ConditionVariableSignal(&shared->offer_made);
}

void
ring_end_offers(Ring *ring)
{
	SpinLockAcquire(&ring->shared->mutex);
	ring->shared->offers_ended = true;
	SpinLockRelease(&ring->shared->mutex);
	ConditionVariableBroadcast(&ring->shared->offer_made);
}

Parcel *
ring_oldest(Ring *ring, ParcelState *state)
{
	Parcel *parcel = parcel_at(ring, ring->removed);

	if (ring->removed == ring->shared->offered)
		return NULL;
	SpinLockAcquire(&ring->shared->mutex);
	*state = parcel->state;
	SpinLockRelease(&ring->shared->mutex);
	return parcel;
}

void
ring_remove_oldest(Ring *ring)
{
	ring->removed++;
}

static void
give_up_parcel(dsm_segment *segment, Datum arg)
{
	Ring *ring = (Ring *) DatumGetPointer(arg);

	if (ring->held != NULL)
		ring_deliver(ring, PARCEL_UNREAD);
}

/* The current memory context must last as long as the process. */
Ring *
ring_attach(dsm_handle handle)
{
	Ring *ring = palloc0(sizeof(Ring));

	ring->segment = dsm_attach(handle);
	if (ring->segment == NULL)
		return NULL;
	ring->contents = shm_toc_attach(RING_MAGIC, dsm_segment_address(ring->segment));
	if (ring->contents == NULL)
		return NULL;
	ring->shared = shm_toc_lookup(ring->contents, KEY_SHARED, false);
	ring->parcels = shm_toc_lookup(ring->contents, KEY_PARCELS, false);
	on_dsm_detach(ring->segment, give_up_parcel, PointerGetDatum(ring));
	return ring;
}

RingLeader
ring_leader(const Ring *ring)
{
	return ring->shared->leader;
}

/* Is it certain that nothing more can be claimed? */
bool
ring_is_exhausted(Ring *ring)
{
	SharedRing *shared = ring->shared;
	bool is_exhausted;

	SpinLockAcquire(&shared->mutex);
	is_exhausted = shared->offers_ended && shared->claimed == shared->offered;
	SpinLockRelease(&shared->mutex);
	return is_exhausted;
}

Parcel *
ring_claim(Ring *ring)
{
	SharedRing *shared = ring->shared;

	Assert(ring->held == NULL);
	SpinLockAcquire(&shared->mutex);
	if (shared->claimed < shared->offered)
	{
		ring->held = parcel_at(ring, shared->claimed++);
		ring->held->state = PARCEL_CLAIMED;
	}
	SpinLockRelease(&shared->mutex);
	return ring->held;
}

/* Hands the claimed parcel to the leader, as packed or as unread. */
void
ring_deliver(Ring *ring, ParcelState state)
{
	SpinLockAcquire(&ring->shared->mutex);
	ring->held->state = state;
	SpinLockRelease(&ring->shared->mutex);
	ring->held = NULL;
	if (!ring->leads)
		ConditionVariableSignal(&ring->shared->parcel_delivered);
}

bool
ring_wait(Ring *ring)
{
	SharedRing *shared = ring->shared;

	return ConditionVariableTimedSleep(ring->leads ? &shared->parcel_delivered
												   : &shared->offer_made,
									   WAIT_MS, WaitEventExtensionNew("WindowstreamParallelScan"));
}
