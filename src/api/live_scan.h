/*
 * live_scan.h
 *		The plan node that stands in for open_windows() in a live view, and uses its conditions.
 */
#ifndef WINDOWSTREAM_LIVE_SCAN_H
#define WINDOWSTREAM_LIVE_SCAN_H

#include "nodes/extensible.h"
#include "nodes/supportnodes.h"

#include "catalog/view.h"

/*
 * Its scan tuple is a row of the result. Its custom_private has two members: a list of the OIDs of
 * the function and the result, and the Const of planned_partitions().
 */
extern const CustomScanMethods live_scan_methods;

/* live_path.c. The second gives NULL unless it has filled the request in. */
extern void live_paths_enable(void);
extern SupportRequestRows *live_estimate_rows(SupportRequestRows *request);

/* readers.c */
extern void check_may_read_open_windows(const View *view, bool vouched_for);

#endif
