/*
 * combinations.c
 *		Refuses options that make no sense with each other, or with the query.
 */
#include "postgres.h"

#include "access/table.h"
#include "catalog/pg_class.h"
#include "catalog/pg_inherits.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"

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

/* Such a column has its value only once a row is stored, which an open window's is not. */
static void
check_no_computed_column(const View *view, const ViewQuery *query)
{
	Relation parent = table_open(view->stream, AccessShareLock);

	for (int i = 0; i < query->nstream_inputs; i++)
	{
		Form_pg_attribute column =
			TupleDescAttr(RelationGetDescr(parent), query->inputs[i].attnum - 1);

		if (column->atthasdef || column->attidentity)
			ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
					errmsg("a view over a view that corrects cannot read column \"%s\"",
						   NameStr(column->attname)),
					errdetail("The parent's open windows lack generated columns and defaults."),
					errhint("Write the column's expression in this view's query."));
	}
	table_close(parent, NoLock);
}

static void
check_cascade(const View *view, const ViewQuery *query)
{
	check_no_watermark_options(&view->options, "a view over another view's result",
							   "Its windows fire and close with those of its parent.");
	require(
		!is_on(view->options.correct_within),
		"correct_within does not apply to a view over another view's result",
		"Give the option to the first view of the cascade. Views that are then created over it correct too.");
	if (view->follows_parent)
		check_no_computed_column(view, query);
}

static void
require_for_corrections(bool holds, const View *view, const char *feature, const char *reason,
						const char *remedy)
{
	if (!holds)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				view->follows_parent
					? errmsg("a view over a view that corrects cannot have %s", feature)
					: errmsg("correct_within cannot be combined with %s", feature),
				errdetail_internal("%s", reason), errhint("%s", remedy));
}

static bool
has_foreign_part(Oid table)
{
	ListCell *cell;

	foreach(cell, find_all_inheritors(table, NoLock, NULL))
	{
		if (get_rel_relkind(lfirst_oid(cell)) == RELKIND_FOREIGN_TABLE)
			return true;
	}
	return false;
}

/* A correction computes windows from the table, so the table's rows must determine them. */
static void
check_corrections(const View *view, const ViewQuery *query)
{
	const OptionValues *options = &view->options;
	const char *by_arrival = "The table does not record the order in which its rows arrived.";

	require_for_corrections(!window_is_numbered(&query->window), view, "count or global windows",
							by_arrival, "Use tumble, hop, cumulate, rolling or session windows.");
	require_for_corrections(query->time_kind == TIME_OF_EVENT, view, "commit or processing time",
							"The table does not record those times.",
							"Window by a column, such as one with DEFAULT now().");
	require_for_corrections(
		!query->time_is_joined, view,
		"an event time from a set-returning function, a subquery or a join",
		"A correction finds a window's rows by a time that each row gives alone.",
		"Store each event as a row of its own, with its time in a column.");
	require_for_corrections(!is_on(options->keep_last) && options->keep_near == NULL, view,
							"keep_last or keep_near", by_arrival,
							"Leave it out, or use keep_within.");
	require_for_corrections(options->backfill, view, "backfill => false",
							"A correction counts all rows that the table has for its window.",
							"Leave it out. To start at a certain time, put that in the WHERE.");
	require_for_corrections(query->window.kind != WINDOW_SESSION || window_splits(&query->window),
							view, "sessions that lack split_every",
							"One change could move a session's bounds without limit.",
							"Add an argument such as split_every => '1 day' to the session.");
	require_for_corrections(view->source != SOURCE_LOGICAL || !has_foreign_part(view->stream), view,
							"a source on another server",
							"A correction must read the table as of the changes that it has seen.",
							"Create the view on that server, or on a table that subscribes to it.");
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
	if (view_corrects(view))
		check_corrections(view, query);
	require(options->publication == NULL || view->source == SOURCE_LOGICAL,
			"publication applies only to a logical source", "Add source => 'logical'.");
	require((options->keep_near != NULL) == (options->keep_distance != OPTION_OFF),
			"keep_near and keep_distance go together",
			"Give both the column and the distance, or neither.");
	require(!is_on(options->emit_every_rows) || !window_is_rolling(&query->window),
			"emit_every_rows does not apply to rolling windows",
			"Each row ends a window of its own. To write those before they fire, use emit_every.");
	require(
		!is_on(options->state_ttl) || window_is_numbered(&query->window),
		"state_ttl applies only to count and global windows",
		"Time windows free their state when they close. To close them on a quiet stream, use idle_timeout.");
}
