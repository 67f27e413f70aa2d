/*
 * combinations.c
 *		Refuses options that make no sense with each other, or with the query.
 */
#include "postgres.h"

#include "utils/lsyscache.h"

#include "catalog/options.h"
#include "query/internal.h"

static void
require(bool holds, const char *problem, const char *hint)
{
	if (!holds)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg_internal("%s", problem),
				errhint("%s", hint));
}

static bool
is_on(int64 option)
{
	return option != OPTION_OFF;
}

/* For a view whose watermark does not come from its rows. */
static void
check_no_watermark_options(const OptionValues *options, const char *views, const char *reason)
{
	const char *given = options->watermark_by != NULL		  ? "watermark_by"
						: is_on(options->idle_timeout)		  ? "idle_timeout"
						: is_on(options->max_watermark_delay) ? "max_watermark_delay"
						: options->watermark_delay != 0		  ? "watermark_delay"
						: options->allowed_lateness != 0	  ? "allowed_lateness"
															  : NULL;

	if (given != NULL)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("%s does not apply to %s", given, views), errdetail_internal("%s", reason),
				errhint("Leave it out."));
}

static void
check_watermark(const View *view)
{
	const OptionValues *options = &view->options;

	require(
		options->watermark_by == NULL || is_on(options->idle_timeout),
		"watermark_by needs idle_timeout",
		"Give idle_timeout, so that a value that falls silent does not hold the watermark for good.");
	require(!is_on(options->max_watermark_delay) ||
				options->max_watermark_delay >= options->watermark_delay,
			"max_watermark_delay must not be less than watermark_delay",
			"The delay adapts between watermark_delay and max_watermark_delay.");
	require(is_on(options->max_watermark_delay) || option_is_default(view, "delay_quantile"),
			"delay_quantile needs max_watermark_delay",
			"Give max_watermark_delay to make the delay adapt, or leave delay_quantile at 0.99.");
}

static void
check_top_n(const OptionValues *options, const ViewQuery *query)
{
	if (!is_on(query->limit))
	{
		require(
			query->norderings == 0, "ORDER BY in a view needs LIMIT",
			"A table has no order. Add LIMIT for the top rows of each window, or sort when you read the result.");
		require(options->limit_by == NIL, "limit_by needs LIMIT",
				"Add ORDER BY ... LIMIT to the query.");
		return;
	}
	require(query->norderings > 0, "LIMIT in a view needs ORDER BY",
			"Add ORDER BY to say which rows of each window to keep.");
	require(
		window_is_aligned(&query->window), "LIMIT applies only to tumble, hop and cumulate windows",
		"Other windows belong to one key each, so there is nothing to rank. Rank them when you read the result.");
	require(!is_on(options->emit_every_rows), "emit_every_rows cannot be combined with LIMIT",
			"A ranking covers all keys of a window. Use emit_every or emit_every_event_time.");
}

static void
check_cascade(const View *view, const ViewQuery *query)
{
	const Var *time = (const Var *) query->time;

	require(
		get_attnum(view->stream, "window_number") == InvalidAttrNumber,
		"a view cannot read the result of count or global windows",
		"Only time windows close with a watermark. Build this view on the same stream instead.");
	require(time != NULL && IsA(time, Var) &&
				strcmp(query->inputs[time->varattno - 1].name, "window_time") == 0,
			"a view over another view's result must be windowed by window_time",
			"For example: GROUP BY windowstream.tumble(window_time, '1 hour').");
	check_no_watermark_options(&view->options, "a view over another view's result",
							   "It takes each window of its parent once, when that closes.");
}

void
query_check_options(const ViewQuery *query, const View *view)
{
	const OptionValues *options = &view->options;

	if (view->source == SOURCE_CASCADE)
		check_cascade(view, query);
	else if (query->time_kind != TIME_OF_EVENT)
		check_no_watermark_options(options, "windows of commit or processing time",
								   "They close by the clock, and have no late rows.");
	check_watermark(view);
	check_top_n(options, query);
	require(options->publication == NULL || view->source == SOURCE_LOGICAL,
			"publication applies only to a logical source", "Add source => 'logical'.");
	require((options->keep_near != NULL) == (options->keep_distance != OPTION_OFF),
			"keep_near and keep_distance go together",
			"Give both the column and the distance, or neither.");
	require(
		!is_on(options->state_ttl) || window_is_numbered(&query->window),
		"state_ttl applies only to count and global windows",
		"Time windows free their state when they close. To close them on a quiet stream, use idle_timeout.");
}
