/*
 * waiters.c
 *		The launcher looks in the lock table for whoever waits for a worker in a long turn.
 *
 * A worker in a long turn should give way to DDL, as autovacuum does. But PostgreSQL's deadlock
 * detector cancels only autovacuum, and the worker's own watch runs in a signal handler, where it
 * cannot read the lock table. So the watch asks the launcher, which answers in seat->waiters.
 */
#include "postgres.h"

#include "storage/lock.h"

#include "worker/watch.h"

static bool
holds_up(const LockInstanceData *holder, const LockInstanceData *waiter)
{
	LockMethod method = GetLockTagsMethodTable(&waiter->locktag);

	return holder->pid != waiter->pid &&
		   memcmp(&holder->locktag, &waiter->locktag, sizeof(LOCKTAG)) == 0 &&
		   (holder->holdMask & method->conflictTab[waiter->waitLockMode]) != 0;
}

static LockWaiters
classify(const LOCKTAG *tag, const Seat *seat)
{
	if (tag->locktag_type == LOCKTAG_RELATION && tag->locktag_field2 == seat->definition)
		return WAITERS_FOR_VIEW;
	if (tag->locktag_type == LOCKTAG_RELATION || tag->locktag_type == LOCKTAG_OBJECT)
		return WAITERS_FOR_TABLE;
	return WAITERS_FOR_END;
}

static LockWaiters
find_waiters(const LockData *locks, const Seat *seat)
{
	LockWaiters found = WAITERS_NONE;

	for (int i = 0; i < locks->nelements; i++)
	{
		const LockInstanceData *waiter = &locks->locks[i];

		for (int j = 0; waiter->waitLockMode != NoLock && j < locks->nelements; j++)
		{
			if (locks->locks[j].pid == seat->pid && holds_up(&locks->locks[j], waiter))
				found = Max(found, classify(&waiter->locktag, seat));
		}
	}
	return found;
}

/* Takes no lock on the registry: the only reader of the answer is a signal handler. */
void
report_lock_waiters(void)
{
	List *asking = seats_asking_for_waiters();
	LockData *locks = asking != NIL ? GetLockStatusData() : NULL;
	ListCell *cell;

	foreach(cell, asking)
	{
		Seat *seat = lfirst(cell);

		seat->waiters = find_waiters(locks, seat);
	}
}
