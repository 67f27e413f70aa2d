/*
 * timeline.c
 *		Judges each row's time, and moves the watermark.
 *
 * The watermark moves only where a transaction ends, so results do not depend on batching.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "utils/fmgrprotos.h"
#include "utils/lsyscache.h"

#include "engine/timeline.h"

/* The adaptive delay looks back far enough to see about so many rows beyond its quantile. */
#define RECENT_TAIL_ROWS 20
#define MIN_RECENT_ROWS 1000
#define MAX_RECENT_ROWS 1000000

/* The rows of one span, and the limits that their commit time sets. */
typedef struct SpanTimes
{
	const Span *span;
	int first;
	EventTime present; /* no row moves the watermark further */
	EventTime horizon; /* later rows are "future" */
} SpanTimes;

static EventTime
as_event_time(const Timeline *timeline, TimestampTz time)
{
	if (timeline->query->time_type == TIMESTAMPTZOID)
		return time;
	return DatumGetTimestamp(DirectFunctionCall1(timestamptz_timestamp, TimestampTzGetDatum(time)));
}

static bool
adapts(const Timeline *timeline)
{
	return timeline->view->options.max_watermark_delay != OPTION_OFF;
}

/* A ceiling that is off is negative, which leaves watermark_delay. */
static int64
bounded_delay(const Timeline *timeline, int64 delay)
{
	const ViewSettings *options = &timeline->view->options;

	return Max(options->watermark_delay, Min(delay, options->max_watermark_delay));
}

static void
adapt_delay(Timeline *timeline)
{
	float8 share = timeline->view->options.delay_quantile;
	float8 weight = RECENT_TAIL_ROWS / Max(1 - share, 1e-9);
	Histogram *recent = &timeline->disorder.recent;

	timeline->counters->current_delay = bounded_delay(timeline, histogram_quantile(recent, share));
	histogram_fade(recent, (int64) Min(Max(weight, MIN_RECENT_ROWS), MAX_RECENT_ROWS));
}

void
timeline_init(Timeline *timeline, const View *view, const ViewQuery *query, SliceCache *slices,
			  Progress *progress)
{
	*timeline = (Timeline){.view = view,
						   .query = query,
						   .slices = slices,
						   .counters = &progress->counters,
						   .followed = TIME_MIN,
						   .caught_up_at = TIME_MIN};
	lanes_init(&timeline->lanes);
	if (query->watermark_by != NULL)
		codec_init_for_expression(&timeline->lane_codec, (Node *) query->watermark_by);
	if (progress->timeline != 0)
	{
		ByteReader reader = sealed_open(progress->timeline, "watermark's state");

		disorder_read(&timeline->disorder, &reader);
		read_field(&reader, timeline->followed);
		read_field(&reader, timeline->unmoved);
		read_field(&reader, timeline->nshards);
		lanes_read(&timeline->lanes, &reader);
	}

	/* The options may have changed. */
	timeline->counters->current_delay = bounded_delay(timeline, timeline->counters->current_delay);
}

void
timeline_save(Timeline *timeline, Progress *progress)
{
	Lane *lowest = lanes_lowest(&timeline->lanes);
	StringInfo buffer = makeStringInfo();

	sealed_begin(buffer);
	disorder_write(&timeline->disorder, buffer);
	write_field(buffer, timeline->followed);
	write_field(buffer, timeline->unmoved);
	write_field(buffer, timeline->nshards);
	lanes_write(&timeline->lanes, buffer);
	progress->timeline = sealed_finish(buffer);

	progress->counters.holding_shard = lowest ? lowest->key.shard : 0;
	progress->holding_value = NULL;
	if (lowest != NULL && lowest->key.length > 0)
	{
		ByteReader reader = byte_reader(lowest->key.value, lowest->key.length);
		bool isnull;
		Datum value = codec_read(&timeline->lane_codec, &reader, &isnull);
		Oid output;
		bool is_varlena;

		getTypeOutputInfo(timeline->lane_codec.type, &output, &is_varlena);
		progress->holding_value = isnull ? "NULL" : OidOutputFunctionCall(output, value);
	}
}

/* A shard that cannot be reached may have rows, so it holds the watermark even if it was idle. */
void
timeline_begin_batch(Timeline *timeline, const Source *source, TimestampTz now)
{
	timeline->now = now;
	timeline->heard = false;
	lanes_expect_shards(&timeline->lanes, source->disconnected ? 0 : timeline->nshards,
						source->nshards, source->retired_shards);
	timeline->nshards = Max(timeline->nshards, source->nshards);
}

void
timeline_advance(Timeline *timeline, EventTime watermark)
{
	timeline->counters->watermark = Max(timeline->counters->watermark, watermark);
}

static void
follow_lanes(Timeline *timeline)
{
	Lane *lowest = lanes_lowest(&timeline->lanes);

	timeline->followed = lowest ? lowest->newest : timeline->counters->newest_time;
	timeline_advance(timeline, time_add(timeline->followed, -timeline->counters->current_delay));
}

/* Rows are first counted as being in order, and note_lag() moves those that are not. */
static void
note_rows(Timeline *timeline, int count)
{
	/* Nothing is known of the order within a first transaction, such as a backfill. */
	if (timeline->followed == TIME_MIN)
		return;
	timeline->disorder.lag.counts[0] += count;
	timeline->disorder.overdue.counts[0] += count;
	if (adapts(timeline))
		timeline->disorder.recent.counts[0] += count;
}

static inline void
recount(Histogram *histogram, int64 micros)
{
	histogram->counts[0]--;
	histogram->counts[histogram_bucket(micros)]++;
}

static void
note_lag(Timeline *timeline, const Rows *rows, EventTime time)
{
	const WindowSpec *window = &timeline->query->window;
	Disorder *disorder = &timeline->disorder;
	EventTime end = TIME_MAX;
	int64 lag;

	if (pg_sub_s64_overflow(timeline->followed, time, &lag))
		return;
	recount(&disorder->lag, lag);
	disorder->max_lag = Max(disorder->max_lag, lag);
	if (adapts(timeline))
		recount(&disorder->recent, lag);
	if (window_is_aligned(window))
		end = slice_of(timeline->slices, time)->first_end;
	else if (window->kind == WINDOW_SESSION)
		end = time_add(time, Max(rows->constant_gap, 1));
	if (end <= timeline->followed)
		recount(&disorder->overdue, timeline->followed - end + 1);
}

static void
note_time(Timeline *timeline, const SpanTimes *times, LaneKey lane, EventTime time)
{
	time = Min(time, times->present);
	lanes_note(&timeline->lanes, lane, time);
	timeline->counters->newest_time = Max(timeline->counters->newest_time, time);
	timeline->heard = true;
}

/* Takes the whole span at once, unless it has a row that needs judging. */
static bool
observe_good_times(Timeline *timeline, Rows *rows, const SpanTimes *times)
{
	const WindowSpec *window = &timeline->query->window;
	EventTime oldest = TIME_MAX;
	EventTime newest = TIME_MIN;

	if (rows->times->has_nulls || rows->lane_values != NULL || rows->any_quarantined)
		return false;
	for (int row = times->first; row < times->span->end; row++)
	{
		oldest = Min(oldest, row_time(rows, row));
		newest = Max(newest, row_time(rows, row));
	}
	if (oldest < window->min_time || newest > Min(window->max_time, times->horizon))
		return false;
	note_rows(timeline, times->span->end - times->first);
	for (int row = times->first; oldest < timeline->followed && row < times->span->end; row++)
	{
		if (row_time(rows, row) < timeline->followed)
			note_lag(timeline, rows, row_time(rows, row));
	}
	note_time(timeline, times, (LaneKey){times->span->shard, 0, ""}, newest);
	return true;
}

static void
observe_time(Timeline *timeline, Rows *rows, const SpanTimes *times, int row, StringInfo lane)
{
	const WindowSpec *window = &timeline->query->window;
	EventTime time = row_time(rows, row);

	if (rows->times->nulls[row] || time < window->min_time || time > window->max_time)
	{
		if (rows->fates[row] == FATE_COUNTED)
			row_quarantine(rows, row, REASON_INVALID_TIME,
						   rows->times->nulls[row] || TIMESTAMP_NOT_FINITE(time)
							   ? NULL
							   : "its window would leave the range of timestamps");
		return;
	}
	if (time > times->horizon)
	{
		row_quarantine(rows, row, REASON_FUTURE, NULL);
		return;
	}
	note_rows(timeline, 1);
	if (time < timeline->followed)
		note_lag(timeline, rows, time);
	resetStringInfo(lane);
	if (rows->lane_values != NULL)
		codec_write(&timeline->lane_codec, lane, rows->lane_values->values[row],
					rows->lane_values->nulls[row]);
	note_time(timeline, times, (LaneKey){times->span->shard, lane->len, lane->data}, time);
}

/*
 * What was due by the rows' time happens before them, whether or not a batch ran in between.
 * One shard's commit time says nothing of the others, though.
 */
static void
stamp_span(Timeline *timeline, Rows *rows, const Span *span, int first)
{
	bool by_commit = timeline->query->time_kind == TIME_OF_COMMIT;
	EventTime time = by_commit ? span->committed_at : timeline->now;

	if (timeline->counters->watermark != TIME_MAX)
		time = Max(time, timeline->counters->watermark);
	if (!by_commit || timeline->nshards == 1)
		timeline_advance(timeline, time);
	for (int row = first; row < span->end; row++)
		column_set(rows->times, row, TimestampGetDatum(time), false);
}

static void
observe_span(Timeline *timeline, Rows *rows, const Span *span, int first, StringInfo lane)
{
	EventTime watermark;
	int64 max_future = timeline->view->options.max_future;
	SpanTimes times = {span, first, TIME_MAX, TIME_MAX};
	EventTime *watermarks = rows->watermarks;
	int end = span->end;

	if (timeline->query->time_kind != TIME_OF_EVENT)
		stamp_span(timeline, rows, span, first);
	else if (max_future != OPTION_OFF && timeline->view->source != SOURCE_CASCADE)
	{
		times.present = as_event_time(timeline, span->committed_at);
		times.horizon = time_add(times.present, max_future);
	}
	if (!observe_good_times(timeline, rows, &times))
	{
		for (int row = first; row < end; row++)
			observe_time(timeline, rows, &times, row, lane);
	}
	watermark = timeline->counters->watermark;
	for (int row = first; row < end; row++)
		watermarks[row] = watermark;
	for (int row = first; watermark == TIME_MAX && row < end; row++)
	{
		if (rows->fates[row] == FATE_COUNTED)
			row_quarantine(rows, row, REASON_LATE, NULL);
	}
}

/* Gives each row the watermark that it meets, and quarantines those whose time will not do. */
void
timeline_observe(Timeline *timeline, Rows *rows)
{
	StringInfoData lane;
	int first = 0;

	initStringInfo(&lane);
	for (int i = 0; i < rows->batch.nspans; i++)
	{
		const Span *span = &rows->batch.spans[i];

		if (first < span->end)
			observe_span(timeline, rows, span, first, &lane);
		first = span->end;
		if (timeline->view->source == SOURCE_CASCADE)
			timeline_advance(timeline, span->watermark);
		else if (span->ends_transaction)
		{
			timeline->counters->last_commit_at = span->committed_at;
			lanes_commit(&timeline->lanes, span->shard);
			if (adapts(timeline))
				adapt_delay(timeline);
			follow_lanes(timeline);
		}
	}
}

static void
pass_idle_time(Timeline *timeline, int64 elapsed)
{
	EventTime *newest = &timeline->counters->newest_time;

	timeline->unmoved = timeline->heard ? 0 : timeline->unmoved + elapsed;
	timeline->next_timeout =
		lanes_pass_time(&timeline->lanes, elapsed, timeline->view->options.idle_timeout);
	if (elapsed > 0 && lanes_lowest(&timeline->lanes) == NULL)
	{
		EventTime moved = time_add(*newest, timeline->unmoved);
		EventTime present = as_event_time(timeline, timeline->now);

		*newest = Max(*newest, Min(moved, present));
		timeline->unmoved = 0;
	}
}

/* Only the time between two batches that both left nothing to read is idle. */
void
timeline_end_batch(Timeline *timeline, bool caught_up)
{
	int64 elapsed = 0;

	if (caught_up && timeline->caught_up_at != TIME_MIN)
		elapsed = Max(0, timeline->now - timeline->caught_up_at);
	timeline->caught_up_at = caught_up ? timeline->now : TIME_MIN;
	if (timeline->view->source == SOURCE_CASCADE)
		return;
	if (timeline->view->options.idle_timeout != OPTION_OFF)
		pass_idle_time(timeline, elapsed);
	if (!caught_up || timeline->lanes.pending != NIL)
		return;
	if (timeline->query->time_kind == TIME_OF_EVENT)
		follow_lanes(timeline);
	else
		timeline_advance(timeline, timeline->now);
}

/* When to look again whether the clock alone has brought the watermark so far, or TIME_MAX. */
TimestampTz
timeline_reaches_at(Timeline *timeline, EventTime watermark)
{
	EventTime newest = timeline->counters->newest_time;
	EventTime needed = time_add(watermark, timeline->counters->current_delay);
	EventTime present;
	int64 wait;

	if (needed == TIME_MAX || timeline->caught_up_at == TIME_MIN ||
		timeline->view->source == SOURCE_CASCADE)
		return TIME_MAX;
	if (timeline->query->time_kind != TIME_OF_EVENT)
		return watermark;
	if (timeline->view->options.idle_timeout == OPTION_OFF || newest == TIME_MIN)
		return TIME_MAX;
	if (lanes_lowest(&timeline->lanes) != NULL)
		return time_add(timeline->now, Max(timeline->next_timeout, 1));
	present = as_event_time(timeline, timeline->now);
	if (pg_sub_s64_overflow(needed, Min(newest, present), &wait))
		return TIME_MAX;
	return time_add(timeline->now, Max(wait, 1));
}
