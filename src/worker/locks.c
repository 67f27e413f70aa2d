/*
 * locks.c
 *		Starts a view's transaction with the locks that it needs, without holding others up.
 *
 * Waiting for a lock would hold up the seat's other views, and could deadlock with DDL. So locks
 * are taken conditionally, and a view that cannot get one is tried again shortly. But under a
 * stream of conflicting statements a lock passes from one waiter to the next and is never free. So
 * a view that has been kept out for QUEUE_AFTER joins the lock's queue, briefly, while it holds no
 * other lock.
 */
#include "postgres.h"

#include "access/xact.h"
#include "catalog/pg_inherits.h"
#include "storage/lmgr.h"
#include "utils/guc.h"
#include "utils/memutils.h"
#include "utils/syscache.h"

#include "worker/attempt.h"
#include "worker/locks.h"
#include "worker/worker.h"

#define QUEUE_AFTER (USECS_PER_SEC / 2)
#define QUEUE_TIMEOUT "200ms"

/*
 * A worker spends at most 1/QUEUE_SHARE of its time in lock queues, however many views are locked.
 */
#define QUEUE_SHARE 4

/* Like SET LOCAL. NULL restores the worker's own value. */
static void
set_lock_timeout(const char *value)
{
	(void) set_config_option("lock_timeout", value, PGC_USERSET, PGC_S_SESSION, GUC_ACTION_LOCAL,
							 true, 0, false);
}

static bool
try_lock(Runner *runner, Oid relation, LOCKMODE mode)
{
	Obstacle *obstacle = &runner->obstacle;
	TimestampTz now;

	if (ConditionalLockRelationOid(relation, mode))
		return true;
	now = GetCurrentTimestamp();
	*obstacle = (Obstacle){
		.relation = relation,
		.mode = mode,
		.since = now - obstacle->met_at > QUEUE_SHARE * QUEUE_AFTER ? now : obstacle->since,
		.met_at = now};
	runner->not_before = now + LOCK_RETRY;
	return false;
}

/*
 * Planning a lookup would lock the partitions too, but after the turn's snapshot, to which one that
 * was truncated and filled again meanwhile looks empty.
 */
static bool
try_lock_joined(Runner *runner, Oid table)
{
	ListCell *cell;

	if (!try_lock(runner, table, AccessShareLock))
		return false;
	if (!SearchSysCacheExists1(RELOID, ObjectIdGetDatum(table)))
		return true;
	foreach(cell, find_inheritance_children(table, NoLock))
	{
		if (!try_lock_joined(runner, lfirst_oid(cell)))
			return false;
	}
	return true;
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
		Oid table = lfirst_oid(cell);
		bool is_joined = foreach_current_index(cell) > 0;

		if (is_joined ? !try_lock_joined(runner, table) : !try_lock(runner, table, AccessShareLock))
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

/* Returns whether a transaction has begun, and holds the lock. */
static bool
wait_in_queue(Obstacle *obstacle)
{
	static TimestampTz not_before;
	TimestampTz began = GetCurrentTimestamp();
	bool granted;

	if (began < Max(obstacle->since + QUEUE_AFTER, not_before))
		return false;
	granted = attempt(begin_in_queue, obstacle) == NULL;
	not_before = began + QUEUE_SHARE * (GetCurrentTimestamp() - began);
	if (granted)
		MemoryContextSwitchTo(CurTransactionContext);
	else
		obstacle->since = not_before; /* lets another locked view have the next wait */
	return granted;
}

static bool
take_or_abort(Runner *runner)
{
	if (locks_take(runner))
		return true;
	AbortCurrentTransaction();
	return false;
}

bool
locks_begin_transaction(Runner *runner)
{
	MemoryContext context = CurrentMemoryContext;

	SetCurrentStatementStartTimestamp();
	StartTransactionCommand();
	if (!take_or_abort(runner))
	{
		MemoryContextSwitchTo(context);
		if (!wait_in_queue(&runner->obstacle) || !take_or_abort(runner))
			return false;
		runner->not_before = TIME_MIN;
	}

	/*
	 * Alone in its seat, a view may wait for further locks. The watch cancels it before a deadlock.
	 */
	if (my_seat->kind != SEAT_SHARED)
		set_lock_timeout("0");
	return true;
}
