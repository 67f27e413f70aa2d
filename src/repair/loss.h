/*
 * loss.h
 *		Tells whether a difference may come from rows that the table no longer has.
 */
#ifndef WINDOWSTREAM_LOSS_H
#define WINDOWSTREAM_LOSS_H

#include "repair/compare.h"

/* The caller sets the fields up to nqueued. The rest is looked up at the first question. */
typedef struct LossCheck
{
	const View *view;
	ViewQuery *query;
	const Progress *progress;
	MemoryContext context;
	int64 nqueued; /* as engine_recompute() returned it */

	bool is_loaded;
	bool is_complete;	/* the table has as many rows as the view has read, the oldest included */
	bool is_purged;		/* the table's oldest rows are gone */
	EventTime oldest;	/* in the table */
	SortedTimes missed; /* of the quarantined rows that no window counted */
	SortedTimes partly_missed;
} LossCheck;

extern bool may_have_lost_rows(LossCheck *check, const Difference *difference);

/* The same, but only where the group reaches back before the table's oldest row. */
extern bool may_be_purged(LossCheck *check, const Difference *difference);

#endif
