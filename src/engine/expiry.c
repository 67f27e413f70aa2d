/*
 * expiry.c
 *		Decides when retention removes result rows and quarantine entries, and up to where.
 */
#include "postgres.h"

#include "storage/lmgr.h"
#include "utils/lsyscache.h"
#include "utils/snapmgr.h"

#include "engine/debts/debts.h"
#include "engine/output/emit.h"
#include "sink/retention.h"

#define RETENTION_INTERVAL (5 * USECS_PER_SEC)

/* A child that corrects may read its parent's rows again until its own windows close. */
static EventTime
consumed_by(const View *child)
{
	Progress *progress = progress_read(child->id, GetActiveSnapshot());

	if (progress == NULL)
		return TIME_MIN;
	if (!child->follows_parent)
		return progress->counters.watermark;
	if (!ConditionalLockRelationOid(child->definition, AccessShareLock) ||
		get_rel_name(child->definition) == NULL)
		return TIME_MIN;
	return window_first_time_needed(&query_load_window(child)->window,
									progress->counters.closed_until);
}

/* This view's children are done with the windows that end by then; TIME_MAX if it has none. */
EventTime
consumed_by_children(const View *parent)
{
	EventTime consumed = TIME_MAX;
	ListCell *cell;

	foreach(cell, view_list(GetActiveSnapshot()))
	{
		const View *view = lfirst(cell);

		if (view->stream == parent->result)
		{
			EventTime own = consumed_by(view);

			consumed = Min(consumed, own);
		}
	}
	return consumed;
}

/* Rows that a cascaded view has yet to read stay. */
static void
remove_old_windows(Engine *engine, EventTime until)
{
	EventTime consumed = consumed_by_children(engine->view);

	engine->retention_waits = consumed < until;
	until = Min(until, consumed);
	if (until <= engine->counters->removed_until)
		return;
	note_lost_windows(engine, retention_remove_windows(engine->view, engine->query, until));
	engine->counters->removed_until = until;
}

/* At this watermark, retention removes the windows that end by the result. */
EventTime
retention_horizon(Engine *engine, EventTime watermark)
{
	EventTime newest = watermark == TIME_MAX ? engine->counters->newest_time : watermark;

	return Min(time_add(newest, -engine->view->options.retention), closed_by(engine, watermark));
}

void
apply_retention(Engine *engine, const BatchOrder *order)
{
	const ProgressCounters *counters = engine->counters;
	int64 retention = engine->view->options.retention;
	EventTime horizon = retention_horizon(engine, counters->watermark);
	EventTime until = Min(horizon, counters->closed_until);
	bool entries_expired;

	if (engine->quarantine != NULL)
		engine->quarantine_expires_at =
			Min(engine->quarantine_expires_at, time_add(order->now, retention));
	entries_expired = order->now >= engine->quarantine_expires_at;
	engine->retention_waits = until > counters->removed_until;
	if ((!engine->retention_waits && !entries_expired) ||
		(order->now < engine->next_retention && !order->awaited))
		return;
	engine->next_retention = time_add(order->now, RETENTION_INTERVAL);
	if (engine->retention_waits)
		remove_old_windows(engine, until);
	if (entries_expired)
		engine->quarantine_expires_at = retention_remove_quarantined(engine->view, order->now);
}
