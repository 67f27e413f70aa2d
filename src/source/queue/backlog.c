/*
 * backlog.c
 *		How far views are behind their queues, and what happens beyond the limit.
 *
 * A writer is only ever slowed, never stopped: it may hold a lock that the worker needs.
 */
#include "postgres.h"

#include "access/xact.h"
#include "miscadmin.h"
#include "utils/guc.h"
#include "utils/memutils.h"
#include "utils/snapmgr.h"
#include "utils/wait_event.h"

#include "catalog/progress.h"
#include "catalog/tables.h"
#include "query/query.h"
#include "shmem/shared_view.h"
#include "source/queue/backlog.h"
#include "source/queue/position.h"
#include "source/queue/queue.h"

/* A writer checks the backlog once in so many queued bytes, and then naps up to MAX_NAPS times. */
#define BYTES_PER_LOOK (64 * 1024)
#define MAX_NAPS 100
#define NAP_MS 10

#define WARNING_INTERVAL_MS (60 * 1000)

typedef enum BacklogAction
{
	BACKLOG_WARN,
	BACKLOG_SLOW_WRITERS
} BacklogAction;

static int max_backlog_kb;
static int backlog_action;

void
backlog_define_settings(void)
{
	static const struct config_enum_entry actions[] = {
		{"warn", BACKLOG_WARN}, {"slow_writers", BACKLOG_SLOW_WRITERS}, {NULL}};

	max_backlog_kb = 1024 * 1024;
	DefineCustomIntVariable(
		"windowstream.max_backlog", "Sets how much may wait in a table's queue for one view.", NULL,
		&max_backlog_kb, max_backlog_kb, 0, INT_MAX, PGC_SIGHUP, GUC_UNIT_KB, NULL, NULL, NULL);
	DefineCustomEnumVariable(
		"windowstream.backlog_action", "Sets what happens beyond windowstream.max_backlog.", NULL,
		&backlog_action, BACKLOG_WARN, actions, PGC_SUSET, 0, NULL, NULL, NULL);
}

bool
backlog_measure(const View *view, Snapshot snapshot, QueueTotals *backlog)
{
	StreamReader *reader = stream_reader_find(view->id, snapshot);
	QueuePosition position;
	QueueTotals consumed;
	QueueTotals last;
	int64 passed;

	if (!view_is_captured(view) || reader == NULL ||
		!position_of_reader(reader, snapshot, &position) ||
		!queue_read_floor(reader->stream_id, snapshot, &consumed))
		return false;
	passed = position.highest - (position.current == position.highest);
	(void) queue_find_last(reader->stream_id, consumed.number + 1, passed, snapshot, &consumed);
	last = consumed;
	(void) queue_find_last(reader->stream_id, last.number + 1, QUEUE_END, snapshot, &last);
	*backlog =
		(QueueTotals){.rows = last.rows - consumed.rows, .bytes = last.bytes - consumed.bytes};
	return true;
}

bool
backlog_oldest_commit(const View *view, Snapshot snapshot, TimestampTz *committed_at)
{
	StreamReader *reader = stream_reader_find(view->id, snapshot);
	QueuePosition position;
	QueuedCommit commit;
	QueueScan scan;
	bool found;

	if (!view_is_captured(view) || reader == NULL ||
		!position_of_reader(reader, snapshot, &position))
		return false;
	commit_scan_begin(&scan, reader->stream_id,
					  position.highest + (position.current != position.highest), QUEUE_END,
					  snapshot);
	found = commit_scan_next(&scan, ForwardScanDirection, &commit);
	queue_scan_end(&scan);
	if (found)
		*committed_at = commit.committed_at;
	return found;
}

bool
backlog_has_rows(const View *view)
{
	Snapshot snapshot = RegisterSnapshot(GetLatestSnapshot());
	Progress *progress = progress_read(view->id, snapshot);
	StreamReader *reader = stream_reader_find(view->id, snapshot);
	QueuePosition position;
	QueueTotals backlog;
	bool has_rows;

	/* A backfill will take the rows from the table. */
	if (progress != NULL && progress->position == 0 && view->options.backfill &&
		query_load_window(view)->time_kind == TIME_OF_EVENT)
		has_rows = false;
	else
		has_rows = !backlog_measure(view, snapshot, &backlog) || backlog.rows > 0 ||
				   !position_of_reader(reader, snapshot, &position) || position.npending > 0 ||
				   position.current != 0;
	UnregisterSnapshot(snapshot);
	return has_rows;
}

static bool
is_over_limit(int64 bytes)
{
	return bytes > (int64) max_backlog_kb * 1024;
}

void
backlog_warn(const Stream *stream, int64 queue_bytes, Snapshot snapshot)
{
	static TimestampTz warned_at;
	TimestampTz now = GetCurrentTransactionStartTimestamp();
	ListCell *cell;

	/* One pass may warn of several queues. */
	if (!is_over_limit(queue_bytes) ||
		(now != warned_at && !TimestampDifferenceExceeds(warned_at, now, WARNING_INTERVAL_MS)))
		return;
	foreach(cell, view_list(snapshot))
	{
		const View *view = lfirst(cell);
		QueueTotals backlog;

		if (view->stream != stream->relation || !backlog_measure(view, snapshot, &backlog) ||
			!is_over_limit(backlog.bytes))
			continue;
		ereport(WARNING, errcode(ERRCODE_CONFIGURATION_LIMIT_EXCEEDED),
				errmsg("the backlog of view \"%s\" exceeds windowstream.max_backlog", view->name),
				errdetail("%lld rows wait, in %lld kB. None is lost.", (long long) backlog.rows,
						  (long long) backlog.bytes / 1024),
				errhint("Resume or drop the view if it is paused or has failed. Otherwise consider "
						"setting windowstream.backlog_action to slow_writers."));
		warned_at = now;
	}
}

/* Waiting helps only if another process is at work on the view. */
static bool
is_running_elsewhere(const View *view)
{
	ViewStatus status;

	return !view->paused && shared_view_copy_status(view->result, &status) && !status.failed &&
		   status.pid != 0 && status.pid != MyProcPid;
}

static bool
any_view_is_behind(int32 stream_id, Snapshot snapshot)
{
	Stream *stream = stream_find(stream_id, snapshot);
	ListCell *cell;

	foreach(cell, stream ? view_list(snapshot) : NIL)
	{
		const View *view = lfirst(cell);
		QueueTotals backlog;

		if (view->stream == stream->relation && is_running_elsewhere(view) &&
			backlog_measure(view, snapshot, &backlog) && is_over_limit(backlog.bytes))
			return true;
	}
	return false;
}

void
backlog_pace_writer(int32 stream_id, int64 bytes_before, int64 bytes_after)
{
	MemoryContext scratch;
	MemoryContext caller;

	if (backlog_action != BACKLOG_SLOW_WRITERS || !registry_exists() ||
		bytes_before / BYTES_PER_LOOK == bytes_after / BYTES_PER_LOOK)
		return;
	scratch = AllocSetContextCreate(CurrentMemoryContext, "backlog", ALLOCSET_DEFAULT_SIZES);
	caller = MemoryContextSwitchTo(scratch);
	for (int naps = 0; naps < MAX_NAPS; naps++)
	{
		bool behind;

		PushActiveSnapshot(GetLatestSnapshot());
		behind = any_view_is_behind(stream_id, GetActiveSnapshot());
		PopActiveSnapshot();
		MemoryContextReset(scratch);
		if (!behind)
			break;
		(void) WaitLatch(MyLatch, WL_LATCH_SET | WL_TIMEOUT | WL_EXIT_ON_PM_DEATH, NAP_MS,
						 PG_WAIT_EXTENSION);
		ResetLatch(MyLatch);
		CHECK_FOR_INTERRUPTS();
	}
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(scratch);
}
