/*
 * shared_view.c
 *		A view's entry in shared memory: its status, the requests for it, and its standing.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/wait_event.h"

#include "compat.h"
#include "settings.h"
#include "shmem/registry_internal.h"

bool
shared_view_copy_status(Oid result, ViewStatus *status)
{
	SharedView *shared;

	memset(status, 0, sizeof(ViewStatus));
	if (registry == NULL)
		return false;
	LWLockAcquire(registry->lock, LW_SHARED);
	shared = shared_view_find(result, false);
	if (shared != NULL)
		*status = shared->status;
	LWLockRelease(registry->lock);
	return shared != NULL;
}

/* Returns the request's ticket, or zero if there is no room for the view's entry. */
uint64
shared_view_request(Oid result, TransactionId version, const ViewRequests *request)
{
	SharedView *shared;
	uint64 ticket = 0;

	LWLockAcquire(registry->lock, LW_EXCLUSIVE);
	shared = shared_view_find(result, true);
	if (shared != NULL)
	{
		ticket = ++shared->requests.ticket;
		shared->requests.flush |= request->flush;
		shared->requests.advance_to = Max(shared->requests.advance_to, request->advance_to);

		/* COMMIT PREPARED wakes nobody, so the workers may not know this version of the view. */
		registry_wake_locked(MyDatabaseId, shared->status.pid == 0 || shared->version != version);
	}
	LWLockRelease(registry->lock);
	return ticket;
}

/*
 * Returns whether the ticket was served. If not, the deadline has passed, the view's entry was
 * removed, or the worker refused the ticket. The status is zeroed except after a refusal.
 */
bool
shared_view_await(Oid result, uint64 ticket, TimestampTz deadline, ViewStatus *status)
{
	bool served;

	memset(status, 0, sizeof(ViewStatus));
	ConditionVariablePrepareToSleep(&registry->served);
	for (;;)
	{
		SharedView *shared;
		bool lost;
		bool refused;

		LWLockAcquire(registry->lock, LW_SHARED);
		shared = shared_view_find(result, false);
		lost = shared == NULL || shared->requests.ticket < ticket;
		refused = !lost && shared->failed_ticket >= ticket;
		served = !lost && !refused && shared->served_ticket >= ticket;
		if (refused)
			*status = shared->status;
		LWLockRelease(registry->lock);
		if (lost || refused || served || GetCurrentTimestamp() >= deadline)
			break;
		(void) ConditionVariableTimedSleep(&registry->served, milliseconds_until(deadline),
										   WaitEventExtensionNew("WindowstreamSync"));
	}
	ConditionVariableCancelSleep();
	return served;
}

/*
 * Returns the entry with its state_lock held in share mode, or NULL if the worker does not offer
 * that generation of the state. The entry cannot be removed while the lock is held: only entries
 * without a worker are removed, and a worker withdraws its offer, under state_lock, before it
 * releases the view.
 */
SharedView *
shared_view_lock_state(Oid result, int64 generation)
{
	SharedView *shared;

	LWLockAcquire(registry->lock, LW_SHARED);
	shared = shared_view_find(result, false);
	if (shared != NULL && !LWLockConditionalAcquire(&shared->state_lock, LW_SHARED))
		shared = NULL;
	if (shared != NULL && shared->state_generation != generation)
	{
		LWLockRelease(&shared->state_lock);
		shared = NULL;
	}
	LWLockRelease(registry->lock);
	return shared;
}

/*
 * Takes the view for this worker, if it belongs in the worker's own seat and no other process holds
 * it. Otherwise returns NULL, having made sure that the view's seat exists and so gets a worker.
 */
SharedView *
shared_view_claim(Oid result, int32 view_id, bool is_logical, const Seat *own, bool *has_room)
{
	SharedView *shared;
	Seat *seat = NULL;

	LWLockAcquire(registry->lock, LW_EXCLUSIVE);
	shared = shared_view_find(result, true);
	*has_room = shared != NULL;
	if (shared != NULL)
	{
		SeatKind kind = is_logical ? SEAT_LOGICAL : shared->seat_kind;

		seat = seat_find(MyDatabaseId,
						 kind == SEAT_SHARED ? view_id % workers_per_database
											 : MAX_WORKERS_PER_DATABASE + view_id,
						 true);
		if (seat != NULL)
			seat->kind = kind;
	}
	if (seat != NULL && seat == own && shared->status.pid == 0)
		shared->status.pid = MyProcPid;
	else
		shared = NULL;
	LWLockRelease(registry->lock);
	return shared;
}

/* If the view moves to another kind of seat, the workers read the catalog again to claim it. */
void
shared_view_release(SharedView *shared, const Seat *own, SeatKind belongs_in)
{
	LWLockAcquire(registry->lock, LW_EXCLUSIVE);
	shared->status.pid = 0;
	shared->status.reserved_bytes = 0;
	if (belongs_in != own->kind)
	{
		shared->seat_kind = belongs_in;
		registry_wake_locked(MyDatabaseId, true);
	}
	LWLockRelease(registry->lock);
}

/* Only the view's worker writes the status, so it may read the old one without the lock. */
void
shared_view_set_status(SharedView *shared, const ViewStatus *status)
{
	LWLockAcquire(registry->lock, LW_EXCLUSIVE);
	shared->status = *status;
	LWLockRelease(registry->lock);
}

/* The requests that wait for an answer. The ticket is zero if there are none. */
ViewRequests
shared_view_requests(const SharedView *shared)
{
	ViewRequests requests;

	LWLockAcquire(registry->lock, LW_SHARED);
	requests = shared->requests;
	if (requests.ticket <= Max(shared->served_ticket, shared->failed_ticket))
		requests.ticket = 0;
	LWLockRelease(registry->lock);
	return requests;
}

/* Ends the wait of every caller whose ticket is no higher than this one. */
void
shared_view_answer(SharedView *shared, uint64 ticket, bool served)
{
	LWLockAcquire(registry->lock, LW_EXCLUSIVE);
	*(served ? &shared->served_ticket : &shared->failed_ticket) = ticket;

	/* Requests are merged, so they can be cleared only if no later caller has added to them. */
	if (shared->requests.ticket == ticket)
	{
		shared->requests.flush = false;
		shared->requests.advance_to = TIME_MIN;
	}
	LWLockRelease(registry->lock);
	ConditionVariableBroadcast(&registry->served);
}
