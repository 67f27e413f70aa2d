/*
 * window_call.c
 *		Recognizes the window function in GROUP BY, and reads its arguments.
 */
#include "postgres.h"

#include "catalog/namespace.h"
#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/clauses.h"
#include "utils/builtins.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"
#include "utils/syscache.h"

#include "compat.h"
#include "query/definition.h"
#include "query/internal.h"
#include "query/window_call.h"
#include "settings.h"

#define MAX_WINDOW_ARGUMENTS 5

static const char *const window_functions[] = {
	[WINDOW_TUMBLE] = "tumble",		 [WINDOW_HOP] = "hop",
	[WINDOW_CUMULATE] = "cumulate",	 [WINDOW_SESSION] = "session",
	[WINDOW_COUNT] = "count_window", [WINDOW_GLOBAL] = "global_window"};

static const char *const clock_functions[] = {[TIME_OF_EVENT] = "",
											  [TIME_OF_COMMIT] = "commit_time",
											  [TIME_OF_PROCESSING] = "processing_time"};

/* Which of these functions of ours it is, or -1. */
static int
function_among(Oid function, const char *const *names, int count)
{
	const char *name;

	if (get_func_namespace(function) != get_namespace_oid(EXTENSION_NAME, false))
		return -1;
	name = get_func_name(function);
	while (--count >= 0 && strcmp(name, names[count]) != 0)
		;
	return count;
}

static int
window_kind_of(Oid function)
{
	return function_among(function, window_functions, lengthof(window_functions));
}

static TimeKind
time_kind_of(Oid function)
{
	int kind = function_among(function, clock_functions, lengthof(clock_functions));

	return kind < 0 ? TIME_OF_EVENT : (TimeKind) kind;
}

static bool
is_window_call(const Node *node)
{
	return IsA(node, FuncExpr) && window_kind_of(((const FuncExpr *) node)->funcid) >= 0;
}

bool
is_only_for_views(Oid function)
{
	return window_kind_of(function) >= WINDOW_SESSION || time_kind_of(function) != TIME_OF_EVENT;
}

static Const *
evaluate(Expr *expression)
{
	check_expression((Node *) expression);
	return (Const *) evaluate_expr(expression_planner(expression), exprType((Node *) expression),
								   exprTypmod((Node *) expression),
								   exprCollation((Node *) expression));
}

static bool
fix_windows(Node *node, void *unused)
{
	ListCell *cell;

	if (node == NULL)
		return false;
	if (!is_window_call(node))
		return expression_tree_walker(node, fix_windows, NULL);
	foreach(cell, ((FuncExpr *) node)->args)
	{
		NamedArgExpr *named = IsA(lfirst(cell), NamedArgExpr) ? lfirst(cell) : NULL;
		Expr **argument = named ? &named->arg : (Expr **) &lfirst(cell);
		int position = named ? named->argnumber : foreach_current_index(cell);

		if (position > 0 && !contain_var_clause((Node *) *argument) &&
			!contain_agg_clause((Node *) *argument))
			*argument = (Expr *) evaluate(*argument);
	}
	return false;
}

/*
 * A stable argument, such as current_setting(), could otherwise move the windows' boundaries later.
 */
void
definition_fix_window(Query *definition)
{
	(void) query_tree_walker(definition, fix_windows, NULL, 0);
}

static const Interval *
required_interval(NullableDatum argument, const char *what)
{
	if (argument.isnull)
		ereport(ERROR, errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED),
				errmsg("the window's %s must not be null", what),
				errhint("Give a length of time, such as '1 minute'."));
	return DatumGetIntervalP(argument.value);
}

static pg_tz *
zone_argument(NullableDatum argument, Oid time_type)
{
	if (argument.isnull)
		return NULL;
	if (time_type != TIMESTAMPTZOID)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("time_zone does not apply to a time of type %s", format_type_be(time_type)),
				errhint("Leave it out, or make the time a timestamptz with AT TIME ZONE."));
	return zone_from_name(TextDatumGetCString(argument.value));
}

void
window_spec_from_arguments(WindowSpec *spec, WindowKind kind, Oid time_type,
						   const NullableDatum *arguments)
{
	const NullableDatum *size = &arguments[kind == WINDOW_TUMBLE ? 1 : 2];
	const Interval *length = required_interval(size[0], "size");
	const Interval *step = required_interval(arguments[1], kind == WINDOW_HOP ? "slide" : "step");
	const Interval *offset = required_interval(size[1], "start_offset");

	window_spec_aligned(spec, kind, step, length, offset, zone_argument(size[2], time_type));
}

/* The call's arguments in their declared order, with defaults filled in. */
static List *
positional_arguments(FuncExpr *call)
{
	HeapTuple function = SearchSysCache1(PROCOID, ObjectIdGetDatum(call->funcid));
	List *arguments;

	if (function == NULL)
		elog(ERROR, "cache lookup failed for function %u", call->funcid);
	arguments = expand_function_arguments(call->args, false, call->funcresulttype, function);
	ReleaseSysCache(function);
	return arguments;
}

static void
evaluate_from(List *arguments, int first, NullableDatum *values)
{
	for (int i = first; i < list_length(arguments); i++)
	{
		Const *value;

		if (contain_var_clause(list_nth(arguments, i)))
			refuse("Only the time, a session's gap and close_when may depend on the row.",
				   "the sizes, offset and time zone of a window must be constants");
		value = evaluate(list_nth(arguments, i));
		values[i] = (NullableDatum){value->constvalue, value->constisnull};
	}
}

static Expr *
read_time(Expr *time, Oid declared_type, ViewQuery *query)
{
	query->time_type = declared_type == TIMESTAMPTZOID ? TIMESTAMPTZOID : TIMESTAMPOID;
	query->time_kind =
		IsA(time, FuncExpr) ? time_kind_of(((FuncExpr *) time)->funcid) : TIME_OF_EVENT;
	if (query->time_kind != TIME_OF_EVENT)
		return NULL;
	if (declared_type == DATEOID)
		return (Expr *) makeFuncExpr(F_TIMESTAMP_DATE, TIMESTAMPOID, list_make1(time), InvalidOid,
									 InvalidOid, COERCE_EXPLICIT_CAST);
	return time;
}

static Expr *
read_session(List *arguments, Oid time_type, WindowSpec *spec)
{
	NullableDatum values[MAX_WINDOW_ARGUMENTS] = {0};
	Const *gap;

	evaluate_from(arguments, 2, values);
	if (values[2].isnull && !values[3].isnull)
		refuse("Give split_every too, or leave out time_zone.",
			   "the time zone of a session applies only to split_every");
	window_spec_session(spec, values[2].isnull ? NULL : DatumGetIntervalP(values[2].value),
						zone_argument(values[3], time_type));
	if (contain_var_clause(lsecond(arguments)))
		return lsecond(arguments);
	gap = evaluate(lsecond(arguments));
	(void) session_gap(gap->constisnull ? NULL : DatumGetIntervalP(gap->constvalue));
	return (Expr *) gap;
}

static void
read_count_window(List *arguments, WindowSpec *spec)
{
	NullableDatum values[MAX_WINDOW_ARGUMENTS] = {0};
	int64 size;

	evaluate_from(arguments, 1, values);
	size = values[1].isnull ? 0 : DatumGetInt64(values[1].value);
	window_spec_numbered(spec, WINDOW_COUNT, size,
						 values[2].isnull ? size : DatumGetInt64(values[2].value));
}

Node *
window_call_find(const Query *definition)
{
	Node *window = NULL;
	ListCell *cell;

	foreach(cell, definition->groupClause)
	{
		Node *item = get_sortgroupclause_expr(lfirst(cell), definition->targetList);

		if (!is_window_call(item) || equal(item, window))
			continue;
		if (window != NULL)
			refuse(
				"Create a view for each window, or build the longer one on the shorter one's result.",
				"the query has more than one window function in GROUP BY");
		window = item;
	}
	if (window == NULL)
		refuse(
			"Group by one of windowstream.tumble, hop, cumulate, session, count_window and global_window, as in GROUP BY windowstream.tumble(ts, '1 minute').",
			"the query has no window function in GROUP BY");
	return window;
}

/* Fills in the query's window and its kind of time. */
WindowCall
window_call_read(FuncExpr *call, ViewQuery *query)
{
	WindowKind kind = (WindowKind) window_kind_of(call->funcid);
	List *arguments = positional_arguments(call);
	Oid time_type = getBaseType(exprType(linitial(arguments)));
	WindowCall result = {.time = read_time(linitial(arguments), time_type, query)};
	NullableDatum values[MAX_WINDOW_ARGUMENTS] = {0};

	query->range_type = call->funcresulttype;
	switch (kind)
	{
		case WINDOW_SESSION:
			result.gap = read_session(arguments, time_type, &query->window);
			break;
		case WINDOW_COUNT:
			read_count_window(arguments, &query->window);
			break;
		case WINDOW_GLOBAL:
			window_spec_numbered(&query->window, kind, 1, 1);
			result.close_when = lsecond(arguments);
			break;
		default:
			evaluate_from(arguments, 1, values);
			window_spec_from_arguments(&query->window, kind, time_type, values);
	}
	return result;
}

/* This runs no user code, since the stored arguments are constants. */
ViewQuery *
query_load_window(const View *view)
{
	Query *definition = definition_fetch(view->definition);
	ViewQuery *query = palloc0(sizeof(ViewQuery));

	definition->targetList =
		(List *) expand_group_references(definition, (Node *) definition->targetList);
	(void) window_call_read((FuncExpr *) window_call_find(definition), query);
	return query;
}

Misalignment
query_misalignment(const View *view, TimestampTz now)
{
	const View *parent = view->source == SOURCE_CASCADE ? view_find(view->stream, NULL) : NULL;

	if (parent == NULL)
		return (Misalignment){0};
	return windows_misalignment(&query_load_window(view)->window,
								&query_load_window(parent)->window, now);
}
