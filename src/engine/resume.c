/*
 * resume.c
 *		What the engine does for a view that keeps its closed results, but not its source.
 */
#include "postgres.h"

#include "access/xact.h"
#include "utils/snapmgr.h"

#include "engine/debts/debts.h"
#include "engine/recompute/replay.h"
#include "shmem/registry.h"

/* No window closes meanwhile: see recompute/rebuild.c. */
void
engine_judge_queue(const View *view, ViewQuery *query)
{
	Progress *progress = progress_require(view->id, SnapshotSelf);
	Engine *skeleton;

	if (progress->position == 0)
		return;
	skeleton = skeleton_open(view, query, progress, true);
	if (view_corrects(view))
		debts_open(skeleton);
	skeleton->rows.required_keys = engine_required_keys(view, query);
	skeleton->careful = skeleton->writes = true;
	skeleton->settle_limit = progress->counters.watermark;
	engine_attach_source(skeleton);
	if (skeleton->debts != NULL)
		debts_owe(skeleton, NULL, (Ends){progress->counters.closed_until, TIME_MAX});
	skeleton->source->methods->begin(skeleton->source);
	timeline_begin_batch(&skeleton->timeline, skeleton->source, clock_now());
	(void) engine_consume(skeleton, skeleton->source,
						  (TimeSpan){TIME_MIN, progress->counters.backfill_from}, NULL);
	if (skeleton->quarantine != NULL)
		quarantine_close(skeleton->quarantine);
	(void) engine_end_source(skeleton);
	progress_write(progress);
	CommandCounterIncrement();
}

EventTime
engine_slice_start(ViewQuery *query, EventTime time)
{
	WindowSpec *window = &query->window;

	if (!window_is_sliced(window) || time < window->min_time || time > window->max_time)
		return time;
	return window_slice_at(window, time).start;
}
