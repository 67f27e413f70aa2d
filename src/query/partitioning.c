/*
 * partitioning.c
 *		Decides where the partitions of a view's result begin.
 */
#include "postgres.h"

#include "query/partitioning.h"

static void
check_interval(Length every)
{
	if (every.months != 0 && every.micros != 0)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("partition_every cannot mix months with days or time"),
				errhint("Give whole months, such as '1 month', or a length such as '7 days'."));
	if (every.micros % USECS_PER_SEC != 0)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("partition_every must be a whole number of seconds"),
				errdetail("Each partition is a table."),
				errhint("Give a length that holds many windows, such as '1 day'."));
}

/* The partitions follow the windows' clock, so that a day's partition has that day's windows. */
void
partitioning_init(ViewQuery *query, const View *view)
{
	Length every = view->options.partition_every;

	if (!view_is_partitioned(view))
		return;
	if (query->window.kind == WINDOW_SESSION || window_is_numbered(&query->window))
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("partition_every does not apply to session, count or global windows"),
				errdetail("The start of such a window does not tell when it will close."),
				errhint("Leave it out. Retention then deletes old results row by row."));
	check_interval(every);
	grid_init(&query->partitions, every, every, (Length){0}, query->window.starts.zone.tz);
}
