/*
 * locks.c
 *		Starts a view's transaction with the locks that it needs, without holding others up.
 *
 * Waiting for a lock would hold up other views, and could deadlock with DDL, so a view that is
 * locked is passed over. But a lock that statements hand to each other is never free. So a view
 * that has been kept out for long joins that lock's queue, briefly, and holding no other lock.
 */
#include "postgres.h"

#include "access/xact.h"
#include "storage/lmgr.h"
#include "utils/guc.h"

#include "worker/attempt.h"
#include "worker/locks.h"
#include "worker/worker.h"

#define QUEUE_AFTER USECS_PER_SEC
#define QUEUE_TIMEOUT "200ms"

/* Between two waits of one worker, however many of its views are locked. */
#define QUEUE_INTERVAL (USECS_PER_SEC / 2)

/* Until the transaction ends. NULL stands for the worker's own. */
static void
set_lock_timeout(const char *value)
{
	(void) set_config_option("lock_timeout", value, PGC_USERSET, PGC_S_SESSION, GUC_ACTION_LOCAL,
							 true, 0, false);
}

static bool
try_lock(Runner *runner, Oid relation, LOCKMODE mode)
{
	if (ConditionalLockRelationOid(relation, mode))
		return true;
	if (!OidIsValid(runner->obstacle.relation))
		runner->obstacle.since = GetCurrentTimestamp();
	runner->obstacle.relation = relation;
	runner->obstacle.mode = mode;
	runner->not_before = GetCurrentTimestamp() + LOCK_RETRY;
	return false;
}

bool
locks_take(Runner *runner)
{
	const View *view = &runner->view;
	ListCell *cell;

	if (!try_lock(runner, view->definition, VIEW_BATCH_LOCK) ||
		!try_lock(runner, view->result, RowExclusiveLock) ||
		!try_lock(runner, view->quarantine, RowExclusiveLock))
		return false;
	foreach(cell, runner->relations)
	{
		if (!try_lock(runner, lfirst_oid(cell), AccessShareLock))
			return false;
	}
	return true;
}

static void
begin_in_queue(void *arg)
{
	const Obstacle *obstacle = arg;

	StartTransactionCommand();
	set_lock_timeout(QUEUE_TIMEOUT);
	LockRelationOid(obstacle->relation, obstacle->mode);
	set_lock_timeout(NULL);
}

bool
locks_begin_transaction(Runner *runner)
{
	static TimestampTz next_wait;
	Obstacle *obstacle = &runner->obstacle;

	SetCurrentStatementStartTimestamp();
	if (OidIsValid(obstacle->relation) &&
		GetCurrentTimestamp() >= Max(obstacle->since + QUEUE_AFTER, next_wait))
	{
		bool granted = attempt(begin_in_queue, obstacle) == NULL;

		next_wait = GetCurrentTimestamp() + QUEUE_INTERVAL;
		if (!granted)
		{
			obstacle->since = GetCurrentTimestamp(); /* other locked views get to wait too */
			runner->not_before = obstacle->since + LOCK_RETRY;
			return false;
		}
	}
	else
		StartTransactionCommand();
	if (!locks_take(runner))
	{
		AbortCurrentTransaction();
		return false;
	}

	/* Where no other view waits, a lock is worth waiting for. The watch forestalls deadlocks. */
	if (my_seat->kind != SEAT_SHARED)
		set_lock_timeout("0");
	return true;
}
