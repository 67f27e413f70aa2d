/*
 * partition_drops.c
 *		Drops the partitions of a result table that retention has passed.
 *
 * A drop needs ACCESS EXCLUSIVE on the result. While a request for that lock waits, so does every
 * new reader. So the lock is taken only if it is free, and for a few drops in each transaction.
 * Each drop has a subtransaction, whose failure releases its locks.
 */
#include "postgres.h"

#include "access/table.h"
#include "access/xact.h"
#include "catalog/dependency.h"
#include "miscadmin.h"
#include "storage/lmgr.h"
#include "utils/guc.h"
#include "utils/snapmgr.h"

#include "catalog/progress.h"
#include "compat.h"
#include "sink/partition_drops.h"
#include "sink/partitions.h"
#include "sink/result_leaf.h"
#include "util/guard.h"
#include "util/heartbeat.h"
#include "util/locks.h"

#define DROPS_PER_TRANSACTION 8

/* Between short readers the lock is free only for moments, so it is tried several times. */
#define LOCK_ATTEMPTS 10
#define LOCK_PAUSE_MICROS 1000

typedef struct Drop
{
	Oid result;
	ViewQuery *query;
	Oid partition;
	bool has_locked_result;
	EventTime latest_end;
} Drop;

List *
expired_partitions(Oid result, ViewQuery *query, EventTime until)
{
	TimeSpan rest = {TIME_MIN, window_first_time_after(&query->window, until)};
	List *expired = NIL;
	Leaf leaf;

	while (next_leaf(result, &rest, &leaf) && leaf.starts.until <= rest.until)
		expired = lappend_oid(expired, leaf.table);
	return expired;
}

static void
lock_result(Oid result)
{
	for (int i = 1; i < LOCK_ATTEMPTS && !ConditionalLockRelationOid(result, AccessExclusiveLock);
		 i++)
		pg_usleep(LOCK_PAUSE_MICROS);
	lock_without_waiting(result, AccessExclusiveLock);
}

/* With its indexes and its TOAST table, which VACUUM locks by itself. */
static void
lock_table(Oid table)
{
	Relation relation;
	ListCell *cell;

	lock_without_waiting(table, AccessExclusiveLock);
	relation = table_open(table, NoLock);
	foreach(cell, RelationGetIndexList(relation))
		lock_without_waiting(lfirst_oid(cell), AccessExclusiveLock);
	if (OidIsValid(relation->rd_rel->reltoastrelid))
		lock_table(relation->rd_rel->reltoastrelid);
	table_close(relation, NoLock);
}

/* The index's last row has it, except that a hop by months can start earlier and end later. */
static EventTime
latest_end(const Drop *drop)
{
	ResultLeaf *leaf =
		result_leaf_open(drop->result, (Leaf){drop->partition, ALL_TIME}, drop->query);
	IndexScanDesc scan = index_beginscan(leaf->table, leaf->index, SnapshotSelf, NULL, 0, 0);
	EventTime latest = TIME_MIN;
	bool isnull;

	index_rescan(scan, NULL, 0, NULL, 0);
	while (index_getnext_slot(scan, BackwardScanDirection, leaf->found))
	{
		EventTime start = DatumGetTimestamp(slot_getattr(leaf->found, leaf->shape.start, &isnull));
		EventTime end = DatumGetTimestamp(slot_getattr(leaf->found, leaf->shape.end, &isnull));

		latest = Max(latest, end);
		if (start < window_first_time_after(&drop->query->window, latest))
			break;
	}
	index_endscan(scan);
	result_leaf_close(leaf);
	return latest;
}

/* The timeout is for the locks on users' objects, which only PostgreSQL's search for them knows. */
static void
drop_partition(void *arg)
{
	Drop *drop = arg;
	int level = NewGUCNestLevel();

	lock_result(drop->result);
	drop->has_locked_result = true;
	lock_table(drop->partition);
	set_local_option("lock_timeout", "1ms");
	drop->latest_end = latest_end(drop);
	performDeletion(&(ObjectAddress){RelationRelationId, drop->partition, 0}, DROP_RESTRICT,
					PERFORM_DELETION_INTERNAL);
	CommandCounterIncrement();
	AtEOXact_GUC(false, level);
}

static bool
says_in_use(const ErrorData *error)
{
	return error->sqlerrcode == ERRCODE_LOCK_NOT_AVAILABLE ||
		   error->sqlerrcode == ERRCODE_DEPENDENT_OBJECTS_STILL_EXIST ||
		   error->sqlerrcode == ERRCODE_OBJECT_IN_USE;
}

DropOutcome
drop_expired_partitions(Oid result, ViewQuery *query, EventTime until, EventTime *latest)
{
	List *expired = expired_partitions(result, query, until);
	DropOutcome outcome = DROPS_DONE;
	int attempts_under_lock = 0;
	ListCell *cell;

	if (expired != NIL && !partitions_are_indexed(result, query))
		return DROPS_POSTPONED;
	foreach(cell, expired)
	{
		Drop drop = {result, query, lfirst_oid(cell)};
		bool is_dropped;

		if (attempts_under_lock == DROPS_PER_TRANSACTION)
			return DROPS_CONTINUE;
		heartbeat();
		is_dropped = run_catching(drop_partition, &drop, says_in_use) == NULL;
		if (!drop.has_locked_result)
			return DROPS_POSTPONED;
		if (is_dropped)
			*latest = Max(*latest, drop.latest_end);
		else
			outcome = DROPS_POSTPONED;
		attempts_under_lock += is_dropped || attempts_under_lock > 0;
	}
	return outcome;
}

/* Unlike a DELETE, a drop also takes the rows from snapshots that are older. */
void
check_no_drop_since_snapshot(const View *view, EventTime needed_from)
{
	EventTime lost_until;

	if (!view_is_partitioned(view))
		return;
	LockRelationOid(view->result, AccessShareLock);
	lost_until = progress_lost_until(&progress_require(view->id, SnapshotSelf)->counters);
	if (lost_until > needed_from &&
		lost_until >
			progress_lost_until(&progress_require(view->id, GetActiveSnapshot())->counters))
		ereport(ERROR, errcode(ERRCODE_T_R_SERIALIZATION_FAILURE),
				errmsg("retention has dropped a partition of \"%s\" since this snapshot was taken",
					   view->name),
				errhint("Try again in a new transaction."));
}
