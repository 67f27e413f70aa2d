/*
 * window_call.c
 *		Recognizes our window functions, and reads their arguments.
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
#include "query/internal.h"
#include "query/window_call.h"
#include "settings.h"

#define MAX_WINDOW_ARGUMENTS 5

static const char *const window_functions[] = {
	[WINDOW_TUMBLE] = "tumble",		 [WINDOW_HOP] = "hop",
	[WINDOW_CUMULATE] = "cumulate",	 [WINDOW_SESSION] = "session",
	[WINDOW_COUNT] = "count_window", [WINDOW_GLOBAL] = "global_window",
	[WINDOW_ROLLING] = "rolling"};

static const char *const clock_functions[] = {[TIME_OF_EVENT] = "",
											  [TIME_OF_COMMIT] = "commit_time",
											  [TIME_OF_PROCESSING] = "processing_time"};

static const char *const bound_functions[] = {
	[BOUND_START] = "window_start", [BOUND_END] = "window_end", [BOUND_TIME] = "window_time"};

static int
name_among(const char *name, const char *const *names, int count)
{
	while (--count >= 0 && strcmp(name, names[count]) != 0)
		;
	return count;
}

/* Which of these functions of ours it is, or -1. */
static int
function_among(Oid function, const char *const *names, int count)
{
	if (function < FirstNormalObjectId ||
		get_func_namespace(function) != get_namespace_oid(EXTENSION_NAME, false))
		return -1;
	return name_among(get_func_name(function), names, count);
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

bool
is_window_call(const Node *node)
{
	return IsA(node, FuncExpr) && window_kind_of(((const FuncExpr *) node)->funcid) >= 0;
}

bool
is_tumble_call(const Node *node)
{
	return IsA(node, FuncExpr) &&
		   window_kind_of(((const FuncExpr *) node)->funcid) == WINDOW_TUMBLE;
}

bool
is_clock_time(const Node *node)
{
	return IsA(node, FuncExpr) && time_kind_of(((const FuncExpr *) node)->funcid) != TIME_OF_EVENT;
}

WindowBound
window_bound_named(const char *name)
{
	return name_among(name, bound_functions, lengthof(bound_functions));
}

WindowBound
window_bound_of(const Node *node)
{
	if (!IsA(node, FuncExpr))
		return NO_BOUND;
	return function_among(((const FuncExpr *) node)->funcid, bound_functions,
						  lengthof(bound_functions));
}

bool
is_only_for_views(Oid function)
{
	return window_kind_of(function) >= WINDOW_SESSION || time_kind_of(function) != TIME_OF_EVENT ||
		   function_among(function, bound_functions, lengthof(bound_functions)) >= 0;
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
varies(Node *node, void *unused)
{
	if (node == NULL)
		return false;
	return IsA(node, Var) || IsA(node, Aggref) || IsA(node, GroupingFunc) ||
		   IsA(node, WindowFunc) || IsA(node, SubLink) || IsA(node, Param) || returns_set(node) ||
		   window_bound_of(node) != NO_BOUND || expression_tree_walker(node, varies, NULL);
}

static void
fix_arguments(FuncExpr *call, int time_position)
{
	ListCell *cell;

	foreach(cell, call->args)
	{
		NamedArgExpr *named = IsA(lfirst(cell), NamedArgExpr) ? lfirst(cell) : NULL;
		Expr **argument = named ? &named->arg : (Expr **) &lfirst(cell);
		int position = named ? named->argnumber : foreach_current_index(cell);

		if (position != time_position && !varies((Node *) *argument, NULL))
			*argument = (Expr *) evaluate(*argument);
	}
}

static bool
fix_windows(Node *node, bool *of_truncations)
{
	if (node == NULL)
		return false;
	if (IsA(node, Query))
		return query_tree_walker((Query *) node, fix_windows, of_truncations, 0);
	if (is_window_call(node))
		fix_arguments((FuncExpr *) node, 0);
	else if (*of_truncations && truncated_time(node) != NULL)
		fix_arguments((FuncExpr *) node, 1);
	return expression_tree_walker(node, fix_windows, of_truncations);
}

/*
 * A stable argument, such as current_setting(), could otherwise move the windows' boundaries later.
 */
void
fix_window_arguments(Query *definition, bool of_truncations)
{
	(void) fix_windows((Node *) definition, &of_truncations);
}

static bool
is_users_function(Oid function, void *unused)
{
	return function >= FirstNormalObjectId;
}

static bool
runs_users_code(Node *node, void *unused)
{
	return node != NULL &&
		   (IsA(node, CoerceToDomain) || check_functions_in_node(node, is_users_function, NULL) ||
			expression_tree_walker(node, runs_users_code, NULL));
}

/* An argument that comes from a subquery has not been fixed, and any role may read the window. */
static bool
is_constant(Node *argument)
{
	return !varies(argument, NULL) && !contain_mutable_functions(argument) &&
		   !runs_users_code(argument, NULL);
}

NullableDatum
window_argument(Node *argument)
{
	const Const *value;

	if (!is_constant(argument))
		refuse(
			"Write them out. Only the time, a session's gap and close_when may depend on the row. For a zone from the row, window by ts AT TIME ZONE zone.",
			"the sizes, offset and time zone of a window must be constants");
	value = evaluate((Expr *) argument);
	return (NullableDatum){value->constvalue, value->constisnull};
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

Node *
window_call_time(FuncExpr *call)
{
	return linitial(positional_arguments(call));
}

static void
evaluate_from(List *arguments, int first, NullableDatum *values)
{
	for (int i = first; i < list_length(arguments); i++)
		values[i] = window_argument(list_nth(arguments, i));
}

/* Fills in the kind and the types of the query's time. Returns NULL for a time of the clock. */
Expr *
window_time_read(Expr *time, ViewQuery *query)
{
	Oid declared_type = getBaseType(exprType((Node *) time));

	query->time_type = declared_type == TIMESTAMPTZOID ? TIMESTAMPTZOID : TIMESTAMPOID;
	query->range_type = declared_type == TIMESTAMPTZOID ? TSTZRANGEOID : TSRANGEOID;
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
	if (!is_constant(lsecond(arguments)))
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

/* Fills in the query's window and its kind of time. */
WindowCall
window_call_read(FuncExpr *call, const View *view, ViewQuery *query)
{
	WindowKind kind = (WindowKind) window_kind_of(call->funcid);
	List *arguments = positional_arguments(call);
	Oid time_type = getBaseType(exprType(linitial(arguments)));
	WindowCall result = {.time = window_time_read(linitial(arguments), query)};
	NullableDatum values[MAX_WINDOW_ARGUMENTS] = {0};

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
		case WINDOW_ROLLING:
			window_spec_rolling(&query->window,
								required_interval(window_argument(lsecond(arguments)), "size"),
								time_type == TIMESTAMPTZOID ? pg_tzset(view->time_zone) : NULL);
			break;
		default:
			evaluate_from(arguments, 1, values);
			window_spec_from_arguments(&query->window, kind, time_type, values);
	}
	return result;
}
