/*
 * partition_drops.h
 *		Drops the partitions of a result table that retention has passed.
 */
#ifndef WINDOWSTREAM_PARTITION_DROPS_H
#define WINDOWSTREAM_PARTITION_DROPS_H

#include "query/query.h"

typedef enum DropOutcome
{
	DROPS_POSTPONED, /* not tried yet, or a partition is in use or has a dependent object */
	DROPS_CONTINUE,	 /* the next transaction can drop more */
	DROPS_DONE
} DropOutcome;

/* The OIDs of the partitions that can hold no window that ends after the time, oldest first. */
extern List *expired_partitions(Oid result, ViewQuery *query, EventTime until);

/*
 * Drops those partitions, and raises "latest" to the latest end of a window in them. Readers then
 * wait for the transaction, so commit it at once.
 */
extern DropOutcome drop_expired_partitions(Oid result, ViewQuery *query, EventTime until,
										   EventTime *latest);

/* Raises if the active snapshot lacks dropped windows that end after the time. */
extern void check_no_drop_since_snapshot(const View *view, EventTime needed_from);

#endif
