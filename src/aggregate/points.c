/*
 * points.c
 *		The native kernel for increase() and time_weighted_avg().
 *
 * A late row can fall between any two others, so no summary of a pane's rows is enough. A pane
 * has a blob of points in order of arrival. It only grows at its end, so a checkpoint saves just
 * the new points.
 *
 * A state that stands for several panes has a summary instead. That needs each pane's points to
 * come after those of the pane before, as they do if the time is the window's own. Otherwise the
 * window's points are all sorted together.
 */
#include "postgres.h"

#include "aggregate/kernels.h"
#include "aggregate/series.h"

typedef enum PointsVariant
{
	POINTS_INCREASE,
	POINTS_MEAN
} PointsVariant;

typedef struct PointsState
{
	ArenaRef points;
	ArenaRef combined; /* a Combined; never saved */
} PointsState;

typedef struct Combined
{
	SeriesSummary summary;
	bool interleaves; /* the panes' points are not in order, so the summary is of no use */
} Combined;

static void
points_add(Aggregate *aggregate, Arena *arena, char *const *states, const uint32 *rows, int count)
{
	const Column *times = aggregate->args[1];
	Oid time_type = lsecond_oid(aggregate->aggref->aggargtypes);

	for (int i = 0; i < count; i++)
	{
		SeriesPoint point;

		if (times->nulls[rows[i]])
			continue;
		point.time = series_time(times->values[rows[i]], time_type);
		point.value = aggregate->args[0]->values[rows[i]];
		blob_append(arena, &STATE_OF(PointsState, aggregate, states[i])->points,
					(const char *) &point, sizeof(point));
	}
}

static ByteReader
stored_points(const Aggregate *aggregate, const Arena *arena, char *state)
{
	return blob_reader(arena, STATE_OF(PointsState, aggregate, state)->points);
}

static SeriesSummary
summary_of_panes(const Aggregate *aggregate, const Arena *arena, const WindowStates *states)
{
	SeriesSummary summary = {.of_integers =
								 linitial_oid(aggregate->aggref->aggargtypes) == INT8OID};
	Size size = 0;
	char *points;

	for (int i = 0; i < states->count; i++)
		size +=
			blob_length(arena, STATE_OF(PointsState, aggregate, window_state(states, i))->points);
	points = palloc_extended(size, MCXT_ALLOC_HUGE);
	size = 0;
	for (int i = 0; i < states->count; i++)
	{
		ByteReader stored = stored_points(aggregate, arena, window_state(states, i));

		if (!reader_at_end(&stored))
			memcpy(points + size, stored.next, stored.end - stored.next);
		size += stored.end - stored.next;
	}
	series_summarize(&summary, (SeriesPoint *) points, size / sizeof(SeriesPoint));
	pfree(points);
	return summary;
}

/* The state may be a pane's, or a combined one. */
static Combined
combined_of(const Aggregate *aggregate, const Arena *arena, char *state)
{
	ByteReader stored = blob_reader(arena, STATE_OF(PointsState, aggregate, state)->combined);
	Combined combined = {0};

	if (reader_at_end(&stored))
		combined.summary =
			summary_of_panes(aggregate, arena, &(WindowStates){.only = state, .count = 1});
	else
		read_field(&stored, combined);
	return combined;
}

static void
points_summarize(Aggregate *aggregate, Arena *arena, char *into, char *from)
{
	Combined combined = combined_of(aggregate, arena, into);
	Combined later = combined_of(aggregate, arena, from);

	if (later.interleaves || !series_append(&combined.summary, &later.summary))
		combined.interleaves = true;
	blob_assign(arena, &STATE_OF(PointsState, aggregate, into)->combined, (char *) &combined,
				sizeof(combined));
}

static void
points_finish(Aggregate *aggregate, Arena *arena, const WindowStates *states, Datum *value,
			  bool *isnull)
{
	Combined combined = combined_of(aggregate, arena, states->combined);
	SeriesSummary summary =
		combined.interleaves ? summary_of_panes(aggregate, arena, states) : combined.summary;

	*isnull = summary.count == 0;
	if (!*isnull)
		*value = Float8GetDatum(aggregate->variant == POINTS_INCREASE ? series_increase(&summary)
																	  : series_mean(&summary));
}

static const Kernel points_kernel = {.name = "points",
									 .size = sizeof(PointsState),
									 .nblobs = 2,
									 .keeps_rows = true,
									 .only_appends = true,
									 .add = points_add,
									 .combine = combine_stored_rows,
									 .summarize = points_summarize,
									 .finish = points_finish};

const NativeAggregate points_aggregates[] = {
	{&points_kernel, .own_name = "increase", .variant = POINTS_INCREASE},
	{&points_kernel, .own_name = "time_weighted_avg", .variant = POINTS_MEAN},
	{NULL},
};
