/*
 * spelling.c
 *		Finds our functions where a query gives no schema, and knows other products' spellings.
 *
 * Putting our schema on the search path could take a call away from a user's function that needs a
 * cast. So a name is ours only if no function on the path could take the call.
 */
#include "postgres.h"

#include "catalog/namespace.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "pgtime.h"

#include "compat.h"
#include "query/internal.h"
#include "settings.h"

#define FOR_TIME_BUCKET \
	"Write date_bin(size, ts, '2000-01-03 00:00+00'), which gives the same buckets. For months or a time zone, write lower(windowstream.tumble(ts, size, time_zone => zone))."
#define FOR_BOUNDS "Select window_start or window_end."
#define FOR_ENDS \
	"For the value at the earliest or latest time, write first(value, ts) or last(value, ts)."

static const struct
{
	const char *name;
	const char *hint;
} foreign_functions[] = {
	{"time_bucket", FOR_TIME_BUCKET},
	{"time_bucket_gapfill", FOR_TIME_BUCKET
	 " When you read the result, windowstream.windows() lists the empty ones, and windowstream.locf() fills them."},
	{"counter_agg", "Write increase(value, ts)."},
	{"time_weight", "Write time_weighted_avg(value, ts)."},
	{"candlestick_agg", "Write first(price, ts), max(price), min(price) and last(price, ts)."},
	{"min_by", FOR_ENDS},
	{"max_by", FOR_ENDS},
	{"arg_min", FOR_ENDS},
	{"arg_max", FOR_ENDS},
	{"tumble_start", FOR_BOUNDS},
	{"tumble_end", FOR_BOUNDS},
	{"hop_start", FOR_BOUNDS},
	{"hop_end", FOR_BOUNDS},
	{"session_start", FOR_BOUNDS},
	{"session_end", FOR_BOUNDS},
	{"proctime", "Write windowstream.processing_time()."},
};

static bool
function_exists(List *name, int nargs)
{
	return FuncnameGetCandidates(name, nargs, NIL, nargs >= 0, nargs >= 0, false, true) != NULL;
}

static void
qualify(FuncCall *call)
{
	List *ours = lcons(makeString(EXTENSION_NAME), list_copy(call->funcname));
	const char *name = strVal(llast(call->funcname));

	if (list_length(call->funcname) > 1 ||
		function_exists(call->funcname, call->agg_within_group ? -1 : list_length(call->args)))
		return;
	if (function_exists(ours, -1))
		call->funcname = ours;
	for (int i = 0; i < (int) lengthof(foreign_functions); i++)
	{
		if (strcmp(name, foreign_functions[i].name) == 0)
			ereport(ERROR, errcode(ERRCODE_UNDEFINED_FUNCTION),
					errmsg("function %s() does not exist", name),
					errhint("%s", foreign_functions[i].hint));
	}
}

static bool
is_ours(const FuncCall *call, const char *name)
{
	return equal(call->funcname, list_make2(makeString(EXTENSION_NAME), makeString(pstrdup(name))));
}

/* An interval such as PT5M would pass for a zone in the POSIX form. */
static bool
names_zone(const Node *argument)
{
	const A_Const *constant = (const A_Const *) argument;
	const char *text;

	if (!IsA(argument, A_Const) || constant->isnull || !IsA(&constant->val, String))
		return false;
	text = strVal(&constant->val);
	return (strchr(text, '/') || !strpbrk(text, "0123456789")) && pg_tzset(text) != NULL;
}

static void
check_zone_is_named(const FuncCall *call)
{
	int offset = is_ours(call, "tumble") ? 2 : 3;

	if ((is_ours(call, "tumble") || is_ours(call, "hop") || is_ours(call, "cumulate")) &&
		list_length(call->args) > offset && names_zone(list_nth(call->args, offset)))
		refuse(
			"Name the argument, as in windowstream.tumble(ts, '1 day', time_zone => 'Asia/Tokyo').",
			"argument %d of %s() is start_offset, not a time zone", offset + 1,
			strVal(llast(call->funcname)));
}

/* Elsewhere these go by the order of arrival, on which no result of ours depends. */
static void
check_end_has_time(const FuncCall *call)
{
	if ((is_ours(call, "first") || is_ours(call, "last")) && list_length(call->args) == 1 &&
		!function_exists(call->funcname, 1))
		refuse(FOR_ENDS, "%s() needs a time", strVal(llast(call->funcname)));
}

/* As in FROM tumble(orders, ts, '1 hour'), where the second argument is a column too. */
static void
check_takes_no_table(FuncCall *call)
{
	const ColumnRef *first = list_length(call->args) >= 3 ? linitial(call->args) : NULL;

	qualify(call);
	if (first != NULL && IsA(first, ColumnRef) && IsA(lsecond(call->args), ColumnRef) &&
		(is_ours(call, "tumble") || is_ours(call, "hop") || is_ours(call, "cumulate") ||
		 is_ours(call, "session")))
		refuse(TABLE_FUNCTION_HINT, "%s() does not take a table", strVal(llast(call->funcname)));
}

static bool
resolve_node(Node *node, void *unused)
{
	ListCell *cell;

	if (node == NULL)
		return false;
	foreach(cell, IsA(node, RangeFunction) ? ((RangeFunction *) node)->functions : NIL)
	{
		if (IsA(linitial(lfirst(cell)), FuncCall))
			check_takes_no_table(linitial(lfirst(cell)));
	}
	if (IsA(node, FuncCall))
	{
		qualify((FuncCall *) node);
		check_zone_is_named((FuncCall *) node);
		check_end_has_time((FuncCall *) node);
	}
	return raw_expression_tree_walker(node, resolve_node, unused);
}

void
spelling_resolve(Node *statement)
{
	(void) resolve_node(statement, NULL);
}

static bool
has_sliding_window(Node *node, void *unused)
{
	if (node != NULL && IsA(node, Query))
		return query_tree_walker((Query *) node, has_sliding_window, NULL, 0);
	return node != NULL && ((is_window_call(node) && returns_set(node)) ||
							expression_tree_walker(node, has_sliding_window, NULL));
}

static bool
has_truncation(Node *node, void *unused)
{
	return node != NULL && (truncated_time(node) != NULL || is_window_call(node) ||
							expression_tree_walker(node, has_truncation, NULL));
}

void
refuse_windowless(const Query *definition)
{
	Node *keys = (Node *) get_sortgrouplist_exprs(definition->groupClause, definition->targetList);
	const char *hint =
		"In the outermost query, group by date_trunc('hour', ts), date_bin(...), ts::date, or one of windowstream.tumble, hop, cumulate, rolling, session, count_window and global_window, as in GROUP BY windowstream.tumble(ts, '1 minute').";

	if (has_truncation(expand_group_references((Query *) definition, keys), NULL))
		hint =
			"Group by the inner call alone, as in GROUP BY date_trunc('day', ts), and keep the whole expression in the select list.";
	else if (has_sliding_window((Node *) definition, NULL))
		hint = "Write hop() or cumulate() in the outermost query's GROUP BY itself.";
	refuse(hint, "the query has no window in GROUP BY");
}
