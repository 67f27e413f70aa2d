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

static bool
windows_await_removal(const Engine *engine, EventTime until)
{
	return until > engine->counters->removed_until ||
		   (view_is_partitioned(engine->view) && engine->drops != DROPS_DONE);
}

/*
 * Rows that a cascaded view has yet to read stay. In a partitioned result, expired rows stay until
 * their partition is dropped: repair passes over them already, but they are lost only then.
 */
static void
remove_old_windows(Engine *engine, EventTime until)
{
	const View *view = engine->view;
	EventTime consumed = consumed_by_children(view);
	EventTime latest = TIME_MIN;
	bool waits_for_children = consumed < until;

	until = Min(until, consumed);
	if (windows_await_removal(engine, until))
	{
		if (view_is_partitioned(view))
			engine->drops = drop_expired_partitions(view->result, engine->query, until, &latest);
		else
			latest = retention_remove_windows(view, engine->query, until);
		note_lost_windows(engine, latest);
		engine->counters->removed_until = Max(engine->counters->removed_until, until);
	}
	if (waits_for_children && engine->drops == DROPS_DONE)
		engine->drops = DROPS_POSTPONED;
	engine->retention_waits = waits_for_children || windows_await_removal(engine, until);
}

bool
engine_is_dropping(const Engine *engine)
{
	return engine->drops == DROPS_CONTINUE;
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
	engine->retention_waits = windows_await_removal(engine, until);
	if ((!engine->retention_waits && !entries_expired) ||
		(order->now < engine->next_retention && !order->awaited))
		return;
	if (entries_expired)
		engine->quarantine_expires_at = retention_remove_quarantined(engine->view, order->now);

	/* Last, since readers wait from the drop of a partition until the batch commits. */
	if (engine->retention_waits)
		remove_old_windows(engine, until);
	engine->next_retention =
		engine_is_dropping(engine) ? order->now : time_add(order->now, RETENTION_INTERVAL);
}
