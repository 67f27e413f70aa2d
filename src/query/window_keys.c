/*
 * window_keys.c
 *		Finds the items of GROUP BY that say the window, and with them the stream.
 *
 * A window key is no key in the state. Its value is computed from the window when that is written:
 * date_trunc('day', ts) becomes date_trunc('day', window_time).
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "parser/parse_coerce.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"

#include "compat.h"
#include "query/definition.h"
#include "query/internal.h"

typedef enum WindowForm
{
	NO_WINDOW,
	WINDOW_CALL,  /* one of our window functions */
	TUMBLE_BOUND, /* lower() or upper() of tumble() */
	TRUNCATION,	  /* date_trunc() or date_bin() */
	DAYS,		  /* a cast to date, or any other date */
	PARENTS		  /* a column that tells the windows of a tumbling parent apart */
} WindowForm;

/* A key, resolved, as it is understood. */
typedef struct Reading
{
	WindowForm form;
	Node *key;
	FuncExpr *call; /* the function that gives the windows, if any */
	Node *time;
	bool has_dates; /* between the key and that time, so the value is not the window's start */
} Reading;

typedef struct Substitution
{
	Node *old;
	Node *new;
} Substitution;

static Node *
only_argument(Node *node, Oid function, Oid other_function)
{
	const FuncExpr *call = (FuncExpr *) node;

	if (IsA(node, FuncExpr) && (call->funcid == function || call->funcid == other_function))
		return linitial(call->args);
	return NULL;
}

/* The window of the view whose result the stream is, or NULL. */
static ViewQuery *
parents_window(const From *from)
{
	const View *parent = view_find(path_end(&from->path)->relid, NULL);

	return parent ? query_load_window(parent) : NULL;
}

static char *
column_name(const From *from, Node *key)
{
	if (!IsA(key, Var) || ((Var *) key)->varno != OF_STREAM)
		return NULL;
	return get_attname(path_end(&from->path)->relid, ((Var *) key)->varattno, false);
}

static bool
tells_parents_windows(const From *from, Node *key)
{
	char *name = column_name(from, key);
	const ViewQuery *parent = name ? parents_window(from) : NULL;

	return parent != NULL && parent->window.kind == WINDOW_TUMBLE &&
		   (window_bound_named(name) != NO_BOUND ||
			list_member(parent->bucket_columns, makeString(name)));
}

/* date_trunc('month', ts::date) and date_trunc('month', ts)::date are months of ts itself. */
static Reading
look_through_dates(Reading reading)
{
	Node *date;
	Node *time;

	if (reading.form == DAYS && truncation_spans_days(reading.time))
	{
		reading.call = (FuncExpr *) reading.time;
		reading.time = truncated_time(reading.time);
		reading.has_dates = true;
	}
	if (reading.call == NULL || !truncation_spans_days((Node *) reading.call))
		return reading;
	date = only_argument(reading.time, F_TIMESTAMPTZ_DATE, F_TIMESTAMP_DATE);
	time = date ? only_argument(date, F_DATE_TIMESTAMP, F_DATE_TIMESTAMPTZ) : NULL;
	if (time != NULL)
	{
		reading.time = time;
		reading.has_dates = true;
	}
	return reading;
}

static Reading
read_key(From *from, Node *expression)
{
	Node *key = from_resolve_window(from, expression);
	Node *range = only_argument(key, F_LOWER_ANYRANGE, F_UPPER_ANYRANGE);
	Node *timestamp = only_argument(key, F_DATE_TIMESTAMP, F_DATE_TIMESTAMPTZ);
	Oid stream = path_end(&from->path)->relid;

	if (is_window_call(key))
		return (Reading){WINDOW_CALL, key, (FuncExpr *) key, window_call_time((FuncExpr *) key)};
	if (range != NULL && is_tumble_call(range))
		return (Reading){TUMBLE_BOUND, key, (FuncExpr *) range,
						 window_call_time((FuncExpr *) range)};
	if (truncated_time(key) != NULL)
		return look_through_dates(
			(Reading){TRUNCATION, key, (FuncExpr *) key, truncated_time(key)});
	if (tells_parents_windows(from, key))
		return (Reading){PARENTS, key, NULL,
						 (Node *) stream_column_var(stream, get_attnum(stream, "window_time"))};
	if (getBaseType(exprType(key)) == DATEOID)
		return look_through_dates((Reading){DAYS, key, NULL, timestamp ? timestamp : key});
	return (Reading){NO_WINDOW};
}

static bool
names_bound(Node *node, void *unused)
{
	return node != NULL &&
		   (window_bound_of(node) != NO_BOUND || expression_tree_walker(node, names_bound, NULL));
}

/* As window_start::date does. Such a key parts no rows that the window does not. */
static bool
follows_from_bounds(Node *key)
{
	return names_bound(key, NULL) && !contain_var_clause(key);
}

static bool
may_be_window(Node *key, WindowForm last_form)
{
	Oid type = getBaseType(exprType(key));

	if (last_form == WINDOW_CALL)
		return type == TSTZRANGEOID || type == TSRANGEOID;
	return (type == TIMESTAMPTZOID || type == TIMESTAMPOID || type == DATEOID) &&
		   !follows_from_bounds(key);
}

static bool
say_same_window(Reading a, Reading b)
{
	if (a.form != b.form)
		return false;
	return a.form == PARENTS || (a.call ? equal(a.call, b.call) : equal(a.key, b.key));
}

static void
refuse_second_window(bool are_calls)
{
	if (are_calls)
		refuse(
			"Create a view for each window, or build the longer one on the shorter one's result.",
			"the query has more than one window function in GROUP BY");
	refuse(
		"Write one of them with tumble, as in lower(windowstream.tumble(ts, '1 day')). The others are then ordinary keys.",
		"more than one key in GROUP BY could be the window");
}

/* Sets "steps" to the table that the key's time comes from. */
static Reading
try_key(const Query *definition, const SortGroupClause *item, Node *key, WindowForm last_form,
		List **steps)
{
	List *paths = paths_of_time((Query *) definition, key);
	From *from;
	Reading reading;

	*steps = paths ? linitial(paths) : path_of_first_table((Query *) definition);
	if (*steps == NIL)
		refuse("Name the table whose rows are to be counted in FROM.", "the query reads no table");
	from = from_open(definition, *steps);
	reading = read_key(
		from, get_sortgroupclause_expr((SortGroupClause *) item, from_query(from)->targetList));
	if (reading.form == NO_WINDOW || reading.form > last_form ||
		(paths == NIL && reading.form != WINDOW_CALL && !is_clock_time(reading.time)))
		return (Reading){NO_WINDOW};
	if (list_length(paths) > 1)
		refuse("Window by a time of the table whose rows are to be counted.",
			   "the window's time comes from more than one table");
	return reading;
}

static WindowKeys
find_keys(const Query *definition, WindowForm last_form)
{
	WindowKeys found = {.has_call = last_form <= TUMBLE_BOUND};
	Reading first = {NO_WINDOW};
	ListCell *cell;

	foreach(cell, definition->groupClause)
	{
		SortGroupClause *item = lfirst(cell);
		Node *key = expand_group_references((Query *) definition,
											get_sortgroupclause_expr(item, definition->targetList));
		List *steps = NIL;
		Reading reading = may_be_window(key, last_form)
							  ? try_key(definition, item, key, last_form, &steps)
							  : (Reading){NO_WINDOW};

		if (reading.form == NO_WINDOW)
			continue;
		if (found.refs != NIL && !(equal(steps, found.steps) && say_same_window(first, reading)))
			refuse_second_window(found.has_call);
		first = reading;
		found.steps = steps;
		found.refs = lappend_int(found.refs, (int) item->tleSortGroupRef);
		found.time_type =
			getBaseType(exprType(reading.time)) == TIMESTAMPTZOID ? TIMESTAMPTZOID : TIMESTAMPOID;
	}
	return found;
}

/* Beside one of our window functions, date_trunc() and dates are ordinary keys. */
WindowKeys
window_keys_find(const Query *definition)
{
	WindowKeys found = find_keys(definition, WINDOW_CALL);

	if (found.refs == NIL)
		found = find_keys(definition, TUMBLE_BOUND);
	if (found.refs == NIL)
		found = find_keys(definition, PARENTS);
	if (found.refs == NIL)
		refuse_windowless(definition);
	return found;
}

/* Is the entry in GROUP BY, and neither the window nor one of its bounds? */
bool
is_ordinary_key(Query *query, const WindowKeys *window, const TargetEntry *entry)
{
	return entry->ressortgroupref != 0 &&
		   get_sortgroupref_clause_noerr(entry->ressortgroupref, query->groupClause) != NULL &&
		   !list_member_int(window->refs, (int) entry->ressortgroupref) &&
		   !follows_from_bounds(expand_group_references(query, (Node *) entry->expr));
}

static Node *
call_of(Oid function, Oid type, List *arguments)
{
	return (Node *) makeFuncExpr(function, type, arguments, InvalidOid, InvalidOid,
								 COERCE_EXPLICIT_CALL);
}

static Node *
window_range(const ViewQuery *query)
{
	return (Node *) makeVar(OF_WINDOW, 1, query->range_type, -1, InvalidOid, 0);
}

Node *
window_bound_value(const ViewQuery *query, WindowBound bound)
{
	Oid type = query->time_type;
	Node *value = call_of(bound == BOUND_START ? F_LOWER_ANYRANGE : F_UPPER_ANYRANGE, type,
						  list_make1(window_range(query)));

	if (bound != BOUND_TIME)
		return value;
	return call_of(
		type == TIMESTAMPTZOID ? F_TIMESTAMPTZ_MI_INTERVAL : F_TIMESTAMP_MI_INTERVAL, type,
		list_make2(value, makeConst(INTERVALOID, -1, InvalidOid, sizeof(Interval),
									IntervalPGetDatum(interval_from_duration(1)), false, false)));
}

static Node *
substitute(Node *node, Substitution *substitution)
{
	if (node == substitution->old)
		return substitution->new;
	return expression_tree_mutator(node, substitute, substitution);
}

static Node *
value_of_key(Reading reading, const ViewQuery *query)
{
	Node *last = window_bound_value(query, BOUND_TIME);

	if (reading.form == PARENTS)
		return NULL;
	if (reading.form == WINDOW_CALL || reading.form == TUMBLE_BOUND)
		return substitute(reading.key, &(Substitution){(Node *) reading.call, window_range(query)});

	/* Where the clock never changes, the value is the window's start. */
	if (reading.form == TRUNCATION && !reading.has_dates && query->window.starts.zone.tz == NULL)
		return window_bound_value(query, BOUND_START);
	if (reading.time != reading.key)
		return substitute(reading.key, &(Substitution){reading.time, last});
	return coerce_to_target_type(NULL, last, query->time_type, exprType(reading.key), -1,
								 COERCION_EXPLICIT, COERCE_EXPLICIT_CAST, -1);
}

static WindowCall
read_window(Reading reading, const From *from, const View *view, ViewQuery *query)
{
	WindowCall call = {0};

	if (reading.form == WINDOW_CALL || reading.form == TUMBLE_BOUND)
		return window_call_read(reading.call, view, query);
	call.time = window_time_read((Expr *) reading.time, query);
	if (reading.form == PARENTS)
		query->window = parents_window(from)->window;
	else
		truncation_read(reading.call, view, query);
	return call;
}

/* Is the key's value the start of its window, or what date_trunc() or a date makes of that? */
static bool
is_bucket(Reading reading, const From *from)
{
	if (reading.form == PARENTS)
		return window_bound_named(column_name(from, reading.key)) <= BOUND_START;
	return reading.form != WINDOW_CALL &&
		   only_argument(reading.key, F_UPPER_ANYRANGE, InvalidOid) == NULL;
}

static void
note_bucket_columns(const From *from, Node *key, ViewQuery *query)
{
	ListCell *cell;

	foreach(cell, from_query(from)->targetList)
	{
		const TargetEntry *output = lfirst(cell);

		if (!output->resjunk && equal(output->expr, key))
			query->bucket_columns = lappend(query->bucket_columns, makeString(output->resname));
	}
}

/* Beside our window function, lower() of it is as good a bucket as any. */
static Node *
start_of_call(Node *key, const ViewQuery *query)
{
	return call_of(F_LOWER_ANYRANGE, query->time_type, list_make1(key));
}

WindowCall
window_keys_read(WindowKeys *keys, From *from, const View *view, ViewQuery *query)
{
	WindowCall call = {0};
	ListCell *cell;

	foreach(cell, keys->refs)
	{
		Node *key =
			(Node *) get_sortgroupref_tle(lfirst_int(cell), from_query(from)->targetList)->expr;
		Reading reading = read_key(from, key);

		call = read_window(reading, from, view, query);
		keys->expressions = lappend(keys->expressions, key);
		keys->values = lappend(keys->values, value_of_key(reading, query));
		if (reading.form == WINDOW_CALL)
			note_bucket_columns(from, start_of_call(key, query), query);
		else if (is_bucket(reading, from))
			note_bucket_columns(from, key, query);
	}
	return call;
}

/* This runs no user code, since the stored arguments are constants. */
ViewQuery *
query_load_window(const View *view)
{
	Query *definition = definition_glance(view);
	WindowKeys keys = window_keys_find(definition);
	ViewQuery *query = palloc0(sizeof(ViewQuery));

	(void) window_keys_read(&keys, from_open(definition, keys.steps), view, query);
	return query;
}

void
definition_fix_window(Query *definition)
{
	fix_window_arguments(definition, !window_keys_find(definition).has_call);
}
