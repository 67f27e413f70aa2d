/*
 * points.c
 *		The native kernel for increase() and time_weighted_avg().
 *
 * A late row can fall between any two others, so no summary of the rows is enough. The state is a
 * blob of points in order of arrival. It only grows at its end, so a checkpoint saves just the new
 * points. They are sorted when a window is computed.
 */
#include "postgres.h"

#include "aggregate/kernels.h"
#include "aggregate/series.h"

typedef enum PointsVariant
{
	POINTS_INCREASE,
	POINTS_MEAN
} PointsVariant;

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
		blob_append(arena, STATE_OF(ArenaRef, aggregate, states[i]), (const char *) &point,
					sizeof(point));
	}
}

static void
points_finish(Aggregate *aggregate, Arena *arena, const WindowStates *states, Datum *value,
			  bool *isnull)
{
	SeriesSummary summary = {.of_integers =
								 linitial_oid(aggregate->aggref->aggargtypes) == INT8OID};
	SeriesPoint *points;
	Size count = 0;

	for (int i = 0; i < states->count; i++)
		count += blob_length(arena, *STATE_OF(ArenaRef, aggregate, window_state(states, i))) /
				 sizeof(SeriesPoint);
	*isnull = count == 0;
	if (*isnull)
		return;
	points = palloc_extended(sizeof(SeriesPoint) * count, MCXT_ALLOC_HUGE);
	count = 0;
	for (int i = 0; i < states->count; i++)
	{
		ByteReader stored =
			blob_reader(arena, *STATE_OF(ArenaRef, aggregate, window_state(states, i)));

		while (!reader_at_end(&stored))
		{
			const char *point = read_bytes(&stored, sizeof(SeriesPoint));

			memcpy(&points[count++], point, sizeof(SeriesPoint));
		}
	}
	series_summarize(&summary, points, count);
	pfree(points);
	*value = Float8GetDatum(aggregate->variant == POINTS_INCREASE ? series_increase(&summary)
																  : series_mean(&summary));
}

static const Kernel points_kernel = {.name = "points",
									 .size = sizeof(ArenaRef),
									 .nblobs = 1,
									 .keeps_rows = true,
									 .add = points_add,
									 .combine = combine_stored_rows,
									 .finish = points_finish};

const NativeAggregate points_aggregates[] = {
	{&points_kernel, .own_name = "increase", .variant = POINTS_INCREASE},
	{&points_kernel, .own_name = "time_weighted_avg", .variant = POINTS_MEAN},
	{NULL},
};
