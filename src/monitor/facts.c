/*
 * facts.c
 *		What stats and diagnose() cannot take from the stored progress.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "funcapi.h"
#include "storage/lmgr.h"
#include "utils/builtins.h"
#include "utils/snapmgr.h"
#include "utils/syscache.h"

#include "catalog/progress.h"
#include "engine/time/timeline.h"
#include "monitor/monitor.h"
#include "query/query.h"
#include "shmem/registry.h"
#include "source/queue/position.h"
#include "source/queue/queue.h"

PG_FUNCTION_INFO_V1(windowstream_clock);
PG_FUNCTION_INFO_V1(windowstream_oldest_queued_at);
PG_FUNCTION_INFO_V1(windowstream_next_firing);
PG_FUNCTION_INFO_V1(windowstream_traits);
PG_FUNCTION_INFO_V1(windowstream_view_id);
PG_FUNCTION_INFO_V1(windowstream_misalignment);
PG_FUNCTION_INFO_V1(windowstream_watermark_clock);

Datum
windowstream_clock(PG_FUNCTION_ARGS)
{
	PG_RETURN_TIMESTAMPTZ(clock_now());
}

Datum
windowstream_oldest_queued_at(PG_FUNCTION_ARGS)
{
	Snapshot snapshot = GetActiveSnapshot();
	View *view = view_find(PG_GETARG_OID(0), snapshot);
	StreamReader *reader = view && view->source == SOURCE_TABLE && view_may_be_monitored(view)
							   ? stream_reader_find(view->id, snapshot)
							   : NULL;
	QueuePosition position;
	QueuedCommit commit;
	QueueScan scan;
	bool found;

	if (reader == NULL || !position_of_reader(reader, snapshot, &position))
		PG_RETURN_NULL();
	commit_scan_begin(&scan, reader->stream_id,
					  position.highest + (position.current != position.highest), QUEUE_END,
					  snapshot);
	found = commit_scan_next(&scan, ForwardScanDirection, &commit);
	queue_scan_end(&scan);
	if (!found)
		PG_RETURN_NULL();
	PG_RETURN_TIMESTAMPTZ(commit.committed_at);
}

/* Monitoring must neither wait for a drop nor fail after one. */
static bool
lock_definition(const View *view)
{
	return ConditionalLockRelationOid(view->definition, AccessShareLock) &&
		   SearchSysCacheExists1(RELOID, ObjectIdGetDatum(view->definition));
}

/* No window fires at a lower watermark. It is in the view's own type of time. */
Datum
windowstream_next_firing(PG_FUNCTION_ARGS)
{
	View *view = view_find(PG_GETARG_OID(0), GetActiveSnapshot());
	Progress *progress = view ? progress_read(view->id, GetActiveSnapshot()) : NULL;
	WindowSpec *spec;
	EventTime after;

	if (progress == NULL || !view_may_be_monitored(view) ||
		TIMESTAMP_NOT_FINITE(progress->counters.next_due) || !lock_definition(view))
		PG_RETURN_NULL();
	spec = &query_load_window(view)->window;
	after = Max(progress->counters.watermark, progress->counters.next_due - 1);
	if (window_is_numbered(spec) || after < spec->min_time || after > spec->max_time)
		PG_RETURN_NULL();
	if (!window_is_aligned(spec))
		PG_RETURN_TIMESTAMPTZ(after + 1);
	PG_RETURN_TIMESTAMPTZ(Max(after + 1, window_first_ending_after(spec, after).lowest_end));
}

static Datum
result_row(FunctionCallInfo fcinfo, Datum *values, bool *nulls)
{
	TupleDesc columns;

	(void) get_call_result_type(fcinfo, NULL, &columns);
	return HeapTupleGetDatum(heap_form_tuple(BlessTupleDesc(columns), values, nulls));
}

Datum
windowstream_traits(PG_FUNCTION_ARGS)
{
	ViewQuery *query = query_load_window(view_to_monitor(PG_GETARG_OID(0)));
	Datum values[] = {BoolGetDatum(window_is_numbered(&query->window)),
					  BoolGetDatum(query->time_kind != TIME_OF_EVENT),
					  BoolGetDatum(registry_exists())};
	bool nulls[lengthof(values)] = {0};

	return result_row(fcinfo, values, nulls);
}

Datum
windowstream_view_id(PG_FUNCTION_ARGS)
{
	PG_RETURN_INT32(view_to_monitor(PG_GETARG_OID(0))->id);
}

Datum
windowstream_misalignment(PG_FUNCTION_ARGS)
{
	Misalignment found = query_misalignment(view_to_monitor(PG_GETARG_OID(0)), clock_now());

	if (found.reason == NULL)
		PG_RETURN_NULL();
	return result_row(
		fcinfo, (Datum[]){CStringGetTextDatum(found.reason), CStringGetTextDatum(found.remedy)},
		(bool[]){false, false});
}

/* A view over another has its parent's times. */
static SavedClock
clock_of(const View *view, bool *is_option)
{
	Snapshot snapshot = GetActiveSnapshot();
	View *parent = view->source == SOURCE_CASCADE ? view_find(view->stream, snapshot) : NULL;
	Progress *progress;
	SavedClock clock = {0};

	check_stack_depth();
	if (parent != NULL)
		return clock_of(parent, is_option);
	progress = progress_read(view->id, snapshot);
	if (progress != NULL)
		clock = timeline_saved_clock(progress);
	*is_option = clock.zone == NULL;
	if (*is_option)
		clock.zone = view->time_zone;
	return clock;
}

/* With no days, so that adding it to a timestamptz does not depend on the session's zone. */
static Datum
elapsed_time(int64 micros)
{
	Interval *interval = palloc0(sizeof(Interval));

	interval->time = micros;
	return IntervalPGetDatum(interval);
}

Datum
windowstream_watermark_clock(PG_FUNCTION_ARGS)
{
	View *view = view_find(PG_GETARG_OID(0), GetActiveSnapshot());
	SavedClock clock = {.zone = "UTC"};
	bool is_timestamp;
	bool is_option = false;

	if (view == NULL || !view_may_be_monitored(view))
		PG_RETURN_NULL();
	is_timestamp = !result_has_time_zone(view->result);
	if (is_timestamp)
		clock = clock_of(view, &is_option);
	return result_row(
		fcinfo,
		(Datum[]){CStringGetTextDatum(clock.zone), elapsed_time(clock.shift - clock.behind),
				  elapsed_time(clock.behind), BoolGetDatum(is_timestamp), BoolGetDatum(is_option)},
		(bool[5]){0});
}
