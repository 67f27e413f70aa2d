/*
 * history.h
 *		A sample of a view's counters for each minute in which it did something.
 */
#ifndef WINDOWSTREAM_HISTORY_H
#define WINDOWSTREAM_HISTORY_H

#include "catalog/progress.h"
#include "state/store.h"

/* Call it in each batch that writes the progress, with the counters from before the batch. */
extern void history_record(const Progress *progress, const ProgressCounters *before,
						   const StoreTotals *totals);

#endif
