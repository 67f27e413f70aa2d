/*
 * locks.c
 *		Locking a relation without joining its queue.
 */
#include "postgres.h"

#include "storage/lmgr.h"
#include "utils/lsyscache.h"

#include "util/locks.h"

void
lock_without_waiting(Oid relation, LOCKMODE mode)
{
	if (!ConditionalLockRelationOid(relation, mode))
		ereport(ERROR, errcode(ERRCODE_LOCK_NOT_AVAILABLE),
				errmsg("could not obtain lock on relation \"%s\"", get_rel_name(relation)));
}
