/*
 * watermark.c
 *		When a view fires next, and which clock its watermark is a reading of.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "storage/lmgr.h"
#include "utils/syscache.h"

#include "catalog/progress.h"
#include "monitor/watermark.h"
#include "query/query.h"

/* Monitoring must neither wait for a drop nor fail after one. */
static bool
lock_definition(const View *view)
{
	return ConditionalLockRelationOid(view->definition, AccessShareLock) &&
		   SearchSysCacheExists1(RELOID, ObjectIdGetDatum(view->definition));
}

bool
next_firing(const View *view, Snapshot snapshot, EventTime *watermark)
{
	Progress *progress = progress_read(view->id, snapshot);
	WindowSpec *spec;
	EventTime after;

	if (progress == NULL || TIMESTAMP_NOT_FINITE(progress->counters.next_due) ||
		!lock_definition(view))
		return false;
	spec = &query_load_window(view)->window;
	after = Max(progress->counters.watermark, progress->counters.next_due - 1);
	if (window_is_numbered(spec) || after < spec->min_time || after > spec->max_time)
		return false;
	*watermark = after + 1;
	if (window_is_aligned(spec))
		*watermark = Max(*watermark, window_first_ending_after(spec, after).lowest_end);
	return true;
}

SavedClock
watermark_clock(const View *view, Snapshot snapshot, bool *is_option)
{
	View *parent = view->source == SOURCE_CASCADE ? view_find(view->stream, snapshot) : NULL;
	Progress *progress;
	SavedClock clock = {0};

	check_stack_depth();

	/* A view over another has its parent's times. */
	if (parent != NULL)
		return watermark_clock(parent, snapshot, is_option);
	progress = progress_read(view->id, snapshot);
	if (progress != NULL)
		clock = timeline_saved_clock(progress);
	*is_option = clock.zone == NULL;
	if (*is_option)
		clock.zone = view->time_zone;
	return clock;
}
