/*
 * timeline.c
 *		Judges each row's time, and moves the watermark.
 *
 * The watermark moves only where a transaction ends, so results do not depend on batching.
 *
 * It follows the rows' "stream times". Those are the event times, except that a time such as
 * "ts AT TIME ZONE zone" has ts as its stream time. The watermark itself is always an event time;
 * window/local_clock.c converts between the two.
 */
#include "postgres.h"

#include "engine/time/timeline.h"
#include "util/vectorized.h"

/* The adaptive delay looks back far enough to see about so many rows beyond its quantile. */
#define RECENT_TAIL_ROWS 20
#define MIN_RECENT_ROWS 1000
#define MAX_RECENT_ROWS 1000000

/* The rows of one fragment, and the limits that their commit time sets to their stream times. */
typedef struct FragmentTimes
{
	const Fragment *fragment;
	int first;
	EventTime present; /* no row moves the watermark further */
	EventTime horizon; /* later rows are "future" */
} FragmentTimes;

static inline EventTime
stream_time(const Rows *rows, int row)
{
	return DatumGetTimestamp(rows->instants->values[row]);
}

/*
 * A time without its instant counts as the first instant that it can be. It is only presumed to be
 * on the clock, so the delay must also have passed by the readings.
 *
 * PostgreSQL makes a timestamptz from a reading in a repeated hour as if it were of the second
 * pass. Such times go through that pass twice, so they count as its start.
 */
static EventTime
watermark_behind(const Timeline *timeline, EventTime followed)
{
	LocalClock *clock = timeline->clock;
	int64 delay = timeline->counters->current_delay;
	EventTime delayed;
	EventTime by_instants;
	TimestampTz start;
	TimestampTz end;

	if (local_clock_repeats(clock, followed, &start, &end))
		followed = start;
	delayed = time_add(followed, -delay);
	if (clock->knows_instant)
		return local_clock_watermark(clock, delayed, timeline->view->options.allowed_lateness);
	by_instants =
		local_clock_lowest(clock, time_add(local_clock_first_reaches(clock, followed), -delay));
	return Min(delayed, by_instants);
}

/* The inverse: the lowest stream time that brings the watermark so far. */
static EventTime
time_needed_for(const Timeline *timeline, EventTime watermark)
{
	LocalClock *clock = timeline->clock;
	int64 delay = timeline->counters->current_delay;
	EventTime needed;
	TimestampTz start;
	TimestampTz end;

	if (clock->knows_instant)
		needed = time_add(
			local_clock_watermark_at(clock, watermark, timeline->view->options.allowed_lateness),
			delay);
	else
	{
		EventTime too_low =
			local_clock_highest(clock, time_add(local_clock_leaves(clock, watermark), delay - 1));

		needed = Max(time_add(watermark, delay), time_add(too_low, 1));
	}
	return local_clock_repeats(clock, time_add(needed, -1), &start, &end) ? end : needed;
}

static inline void
raise_newest(Timeline *timeline, EventTime time)
{
	if (time <= timeline->newest)
		return;
	timeline->newest = time;
	if (timeline->clock->knows_instant)
		time = local_clock_reading(timeline->clock, time);
	timeline->counters->newest_time = Max(timeline->counters->newest_time, time);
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
	const OptionValues *options = &timeline->view->options;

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
timeline_init(Timeline *timeline, const View *view, ViewQuery *query, SliceCache *slices,
			  Progress *progress)
{
	*timeline = (Timeline){.view = view,
						   .query = query,
						   .clock = &query->clock,
						   .slices = slices,
						   .counters = &progress->counters,
						   .newest = progress->counters.newest_time,
						   .followed = TIME_MIN,
						   .caught_up_at = TIME_MIN};
	lanes_init(&timeline->lanes, (Node *) query->watermark_by);
	if (progress->timeline != 0)
		timeline_restore(timeline, progress);

	/* The options may have changed. */
	timeline->counters->current_delay = bounded_delay(timeline, timeline->counters->current_delay);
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

	timeline->followed = lowest ? lowest->newest : timeline->newest;
	timeline_advance(timeline, watermark_behind(timeline, timeline->followed));
}

/* Rows are first counted as being in order, and note_lag() moves those that are not. */
static void
note_rows(Timeline *timeline, const FragmentTimes *times, int count)
{
	/* The order of a table, or of a first transaction, says nothing of how rows arrive. */
	if (timeline->followed == TIME_MIN || times->fragment->is_backfill)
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
note_lag(Timeline *timeline, const Rows *rows, int row)
{
	const WindowSpec *window = &timeline->query->window;
	Disorder *disorder = &timeline->disorder;
	EventTime time = row_time(rows, row);
	EventTime end = TIME_MAX;
	int64 lag;

	if (pg_sub_s64_overflow(timeline->followed, stream_time(rows, row), &lag))
		return;
	recount(&disorder->lag, lag);
	disorder->max_lag = Max(disorder->max_lag, lag);
	if (adapts(timeline))
		recount(&disorder->recent, lag);
	if (window_is_sliced(window))
		end = slice_of(timeline->slices, time)->first_end;
	else if (window->kind == WINDOW_SESSION)
		end = time_add(time, Max(rows->constant_gap, 1));
	if (timeline->clock->knows_instant)
		end = local_clock_leaves(timeline->clock, end);
	if (end <= timeline->followed)
		recount(&disorder->overdue, timeline->followed - end + 1);
}

static void
note_time(Timeline *timeline, const FragmentTimes *times, LaneKey lane, EventTime time)
{
	time = Min(time, times->present);
	lanes_note(&timeline->lanes, lane, time);
	raise_newest(timeline, time);
	timeline->heard = true;
}

static inline void
note_oldest(Timeline *timeline, EventTime time)
{
	timeline->counters->oldest_time = Min(timeline->counters->oldest_time, time);
}

static VECTORIZED void
find_extremes(const Column *column, const FragmentTimes *times, EventTime *oldest,
			  EventTime *newest)
{
	EventTime lowest = TIME_MAX;
	EventTime highest = TIME_MIN;

	for (int row = times->first; row < times->fragment->end; row++)
	{
		lowest = Min(lowest, DatumGetTimestamp(column->values[row]));
		highest = Max(highest, DatumGetTimestamp(column->values[row]));
	}
	*oldest = lowest;
	*newest = highest;
}

/* Lists the lagging rows first, without a branch, since they lie at random among the others. */
static void
note_lags(Timeline *timeline, const Rows *rows, const FragmentTimes *times)
{
	EventTime followed = timeline->followed;

	for (int row = times->first; row < times->fragment->end;)
	{
		int lagging[MAX_CHUNK_ROWS];
		int count = 0;

		for (int end = Min(row + MAX_CHUNK_ROWS, times->fragment->end); row < end; row++)
		{
			lagging[count] = row;
			count += stream_time(rows, row) < followed;
		}
		for (int i = 0; i < count; i++)
			note_lag(timeline, rows, lagging[i]);
	}
}

/* Takes the whole fragment at once, unless it has a row that needs judging. */
static bool
observe_good_times(Timeline *timeline, Rows *rows, const FragmentTimes *times)
{
	const WindowSpec *window = &timeline->query->window;
	EventTime oldest;
	EventTime newest;

	if (rows->times->has_nulls || rows->lane_values != NULL || rows->any_left_out ||
		rows->batch.has_changes)
		return false;
	find_extremes(rows->times, times, &oldest, &newest);
	if (oldest < window->min_time || newest > window->max_time)
		return false;
	note_oldest(timeline, oldest);
	if (rows->instants != rows->times)
		find_extremes(rows->instants, times, &oldest, &newest);
	if (newest > times->horizon)
		return false;
	note_rows(timeline, times, times->fragment->end - times->first);
	if (oldest < timeline->followed && !times->fragment->is_backfill)
		note_lags(timeline, rows, times);
	note_time(timeline, times, (LaneKey){times->fragment->shard, 0, ""}, newest);
	return true;
}

static void
observe_time(Timeline *timeline, Rows *rows, const FragmentTimes *times, int row, StringInfo lane)
{
	RowChange change = batch_change(&rows->batch, row);
	EventTime time = row_time(rows, row);

	if (!row_has_time(rows, row))
	{
		if (rows->fates[row] == FATE_COUNTED)
			row_quarantine(rows, row, REASON_INVALID_TIME,
						   rows->times->nulls[row] || TIMESTAMP_NOT_FINITE(time)
							   ? NULL
							   : "its window would leave the range of timestamps");
		return;
	}
	if (change_removes(change))
		return;
	note_oldest(timeline, time);
	time = stream_time(rows, row);
	if (time > times->horizon)
	{
		if (!view_corrects(timeline->view))
			row_quarantine(rows, row, REASON_FUTURE, NULL);
		return;
	}

	/* When a row is updated says nothing of how late rows arrive. */
	if (change == ROW_INSERTED)
	{
		note_rows(timeline, times, 1);
		if (time < timeline->followed && !times->fragment->is_backfill)
			note_lag(timeline, rows, row);
	}
	resetStringInfo(lane);
	if (rows->lane_values != NULL)
		codec_write(&timeline->lanes.codec, lane, rows->lane_values->values[row],
					rows->lane_values->nulls[row]);
	note_time(timeline, times, (LaneKey){times->fragment->shard, lane->len, lane->data}, time);
}

static void
observe_times(Timeline *timeline, Rows *rows, const FragmentTimes *times, StringInfo lane)
{
	const Fragment *fragment = times->fragment;

	for (int row = times->first; row < fragment->end; row++)
	{
		if ((row - times->first) % LANES_PER_PREFETCH == 0)
			lanes_prefetch(&timeline->lanes, fragment->shard, rows->lane_values, row,
						   Min(fragment->end - row, LANES_PER_PREFETCH), lane);
		observe_time(timeline, rows, times, row, lane);
	}
}

/*
 * What was due by the rows' time happens before them, whether or not a batch ran in between.
 * One shard's commit time says nothing of the others, though.
 */
static void
stamp_fragment(Timeline *timeline, Rows *rows, const Fragment *fragment, int first)
{
	bool by_commit = timeline->query->time_kind == TIME_OF_COMMIT;
	EventTime time = by_commit ? fragment->committed_at : timeline->now;

	if (timeline->counters->watermark != TIME_MAX)
		time = Max(time, timeline->counters->watermark);
	if (!by_commit || timeline->nshards == 1)
		timeline_advance(timeline, time);
	for (int row = first; row < fragment->end; row++)
		column_set(rows->times, row, TimestampGetDatum(time), false);
}

static inline void
set_limits(const Timeline *timeline, TimestampTz committed_at, FragmentTimes *times)
{
	int64 max_future = timeline->view->options.max_future;

	if (max_future == OPTION_OFF || timeline->view->source == SOURCE_CASCADE)
		return;
	times->present = local_clock_present(timeline->clock, committed_at);
	times->horizon = timeline->clock->knows_instant || timeline->clock->zone.tz == NULL
						 ? time_add(times->present, max_future)
						 : local_clock_horizon(timeline->clock, committed_at, max_future);
}

/* A row that is committed now is in the "future" if its stream time is later than this. */
EventTime
timeline_horizon(const Timeline *timeline)
{
	FragmentTimes times = {.horizon = TIME_MAX};

	set_limits(timeline, timeline->now, &times);
	return Min(times.horizon, timeline->query->window.max_time);
}

/* The watermark that a row with this stream time would bring, were it committed now. */
EventTime
timeline_foresee(const Timeline *timeline, EventTime time)
{
	FragmentTimes times = {.present = TIME_MAX};

	set_limits(timeline, timeline->now, &times);
	return watermark_behind(timeline, Min(time, times.present));
}

static void
observe_fragment(Timeline *timeline, Rows *rows, const Fragment *fragment, int first,
				 StringInfo lane)
{
	EventTime watermark;
	FragmentTimes times = {fragment, first, TIME_MAX, TIME_MAX};
	EventTime *watermarks = rows->watermarks;
	int end = fragment->end;

	if (timeline->query->time_kind != TIME_OF_EVENT)
		stamp_fragment(timeline, rows, fragment, first);
	else
		set_limits(timeline, fragment->committed_at, &times);
	if (!observe_good_times(timeline, rows, &times))
		observe_times(timeline, rows, &times, lane);
	watermark = timeline->counters->watermark;
	for (int row = first; row < end; row++)
		watermarks[row] = watermark;
	if (watermark != TIME_MAX || view_corrects(timeline->view))
		return;
	for (int row = first; row < end; row++)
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
	for (int i = 0; i < rows->batch.nfragments; i++)
	{
		Fragment *fragment = &rows->batch.fragments[i];

		fragment->met_watermark = timeline->counters->watermark;
		if (first < fragment->end)
			observe_fragment(timeline, rows, fragment, first, &lane);
		first = fragment->end;
		if (timeline->view->source == SOURCE_CASCADE)
			timeline_advance(timeline, query_time_of_parent(timeline->query, fragment->watermark));
		else if (fragment->ends_transaction)
		{
			timeline->counters->last_commit_at = fragment->committed_at;
			lanes_commit(&timeline->lanes, fragment->shard);
			if (adapts(timeline))
				adapt_delay(timeline);
			follow_lanes(timeline);
		}
	}
}

/*
 * For rows that a correction has found in the table, and that the source may never deliver. They
 * count as one transaction that commits now, once timeline_end_unseen() is called.
 */
void
timeline_observe_unseen(Timeline *timeline, Rows *rows)
{
	Fragment fragment = {.end = rows->batch.nrows, .is_backfill = true};
	FragmentTimes times = {&fragment, 0, TIME_MAX, TIME_MAX};
	StringInfoData lane;

	initStringInfo(&lane);
	set_limits(timeline, timeline->now, &times);
	for (int row = 0; row < rows->batch.nrows; row++)
	{
		/* An old row must not bring its watermark_by value back from idleness. */
		if (stream_time(rows, row) > timeline->followed)
			observe_time(timeline, rows, &times, row, &lane);
	}
}

void
timeline_end_unseen(Timeline *timeline)
{
	lanes_commit(&timeline->lanes, 0);
	if (timeline->view->source != SOURCE_CASCADE)
		follow_lanes(timeline);
}

static void
pass_idle_time(Timeline *timeline, int64 elapsed)
{
	timeline->unmoved = timeline->heard ? 0 : timeline->unmoved + elapsed;
	timeline->next_timeout =
		lanes_pass_time(&timeline->lanes, elapsed, timeline->view->options.idle_timeout);
	if (elapsed > 0 && lanes_lowest(&timeline->lanes) == NULL)
	{
		EventTime moved = time_add(timeline->newest, timeline->unmoved);
		EventTime present = local_clock_present(timeline->clock, timeline->now);

		raise_newest(timeline, Min(moved, present));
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
	EventTime needed;
	TimestampTz idle_enough;
	TimestampTz late_enough;
	int64 wait;

	if (watermark == TIME_MAX || timeline->caught_up_at == TIME_MIN ||
		timeline->view->source == SOURCE_CASCADE)
		return TIME_MAX;
	if (timeline->query->time_kind != TIME_OF_EVENT)
		return watermark;
	if (timeline->view->options.idle_timeout == OPTION_OFF || timeline->newest == TIME_MIN)
		return TIME_MAX;
	if (lanes_lowest(&timeline->lanes) != NULL)
		return time_add(timeline->now, Max(timeline->next_timeout, 1));
	needed = time_needed_for(timeline, watermark);
	if (needed == TIME_MAX || pg_sub_s64_overflow(needed, timeline->newest, &wait))
		return TIME_MAX;
	idle_enough = time_add(timeline->now, Max(wait, 1));
	late_enough = local_clock_present_at(timeline->clock, needed);
	return Max(idle_enough, late_enough);
}
