/*
 * advise.h
 *		Turns the disorder that a view has measured into a delay and a lateness.
 */
#ifndef WINDOWSTREAM_MONITOR_ADVISE_H
#define WINDOWSTREAM_MONITOR_ADVISE_H

#include "catalog/progress.h"
#include "catalog/view.h"

/* Lengths are in microseconds. A row's lag is how far it was behind the newest time before it. */
typedef struct Advice
{
	int64 rows_measured;
	int64 lag_p50;
	int64 lag_p99;
	int64 lag_p999;
	int64 max_lag;
	int64 watermark_delay;
	int64 allowed_lateness;
	float8 late_ratio; /* the share of the measured rows that those two would have made late */
} Advice;

/* Aims at the given share of late rows. False if the view has measured no rows yet. */
extern bool advise(const Progress *progress, float8 late_ratio, Advice *advice);

/* As missing_index(), but NULL too if the query does not load or the table is locked. */
extern char *advise_index(const View *view);

#endif
