/*
 * estimate.h
 *		The size of a view that does not exist yet.
 */
#ifndef WINDOWSTREAM_MONITOR_ESTIMATE_H
#define WINDOWSTREAM_MONITOR_ESTIMATE_H

#include "query/query.h"
#include "state/store.h"

/* For all keys together. A number that the arguments do not determine is NaN. */
typedef struct SizeEstimate
{
	double panes;
	double bytes;
	double peak_bytes;
	double results_per_hour;
} SizeEstimate;

/* The rate is of all keys together, and infinite if it is not known. */
extern SizeEstimate estimate_size(const View *view, const ViewQuery *query,
								  const StateLayout *layout, double keys, double rows_per_second);

#endif
