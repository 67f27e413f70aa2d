/*
 * internal.h
 *		What the files of query/ share.
 */
#ifndef WINDOWSTREAM_QUERY_INTERNAL_H
#define WINDOWSTREAM_QUERY_INTERNAL_H

#include "query/from.h"
#include "query/join.h"
#include "query/trees.h"

#define refuse(hint, ...) \
	ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED), errmsg(__VA_ARGS__), errhint("%s", hint))

#define RESERVED_NAME_HINT \
	"The view adds that column itself. Leave it out of the query, or give your own column another name with AS."

#define TABLE_FUNCTION_HINT \
	"Name the table in FROM and the window in GROUP BY, as in FROM orders GROUP BY windowstream.tumble(ts, '1 hour'). The query can select window_start and window_end."

/* check.c */
extern void check_statement(const Query *definition);
extern void check_column_name(const char *name);
extern void check_locks_nothing(const Query *level);
extern void check_expression(Node *expression);
extern void check_join(Query *join);
extern void check_stream(const View *view, const RangeTblEntry *entry);
extern void check_column_right(Oid relation, AttrNumber attnum);

/* path.c */
extern CommonTableExpr *with_query_named(const Query *level, const char *name);
extern RangeTblEntry *subquery_entry(Query *subquery, const RangeTblEntry *like);
extern void blank_output(TargetEntry *output);

/* spelling.c. The first works on the raw parse tree. */
extern void spelling_resolve(Node *statement);
extern void refuse_windowless(const Query *definition);

/* outer_select.c */
extern Query *drop_outer_selects(Query *query);

/* window_call.c */

/* What the window takes from each row. The expressions are resolved, and NULL where absent. */
typedef struct WindowCall
{
	Expr *time;
	Expr *gap;
	Expr *close_when;
} WindowCall;

/* The added columns that a query may name. */
typedef enum WindowBound
{
	BOUND_START,
	BOUND_END,
	BOUND_TIME,
	NO_BOUND = -1
} WindowBound;

extern bool is_window_call(const Node *node);
extern bool is_tumble_call(const Node *node);
extern bool is_clock_time(const Node *node);
extern bool is_only_for_views(Oid function);
extern Node *window_call_time(FuncExpr *call);
extern WindowCall window_call_read(FuncExpr *call, const View *view, ViewQuery *query);
extern Expr *window_time_read(Expr *time, ViewQuery *query);
extern NullableDatum window_argument(Node *argument);
extern void fix_window_arguments(Query *definition, bool of_truncations);

/* In a definition, a call of a function of the column's name stands for it. */
extern WindowBound window_bound_named(const char *name);
extern WindowBound window_bound_of(const Node *node);

/* truncation.c */
extern Node *truncated_time(Node *node); /* NULL unless it is date_trunc() or date_bin() */
extern bool truncation_spans_days(Node *node);

/* The spec of a call of those, or of days if that is NULL. The query has its time type already. */
extern void truncation_read(FuncExpr *call, const View *view, ViewQuery *query);
extern void truncation_allow_recrossing(ViewQuery *query);

/* window_keys.c */

/* The Var of the window's range, in a window key's value. */
#define OF_WINDOW 3

/* The items of GROUP BY that say the window. Several can say the same one. */
typedef struct WindowKeys
{
	List *steps; /* to the stream */
	List *refs;	 /* their sortgrouprefs */
	Oid time_type;
	bool has_call; /* of one of our window functions */

	/* Once they are read: the expression of each, and its value or NULL if rows give that. */
	List *expressions;
	List *values;
} WindowKeys;

extern WindowKeys window_keys_find(const Query *definition);
extern WindowCall window_keys_read(WindowKeys *keys, From *from, const View *view,
								   ViewQuery *query);
extern bool is_ordinary_key(Query *query, const WindowKeys *window, const TargetEntry *entry);
extern Node *window_bound_value(const ViewQuery *query, WindowBound bound);

/* local_time.c: fills in the clock and the instant, from the planned time. */
extern void local_time_read(ViewQuery *query, const View *view);

/* parent_time.c: checks the time of a cascade, once it is planned. */
extern void parent_time_read(ViewQuery *query, const View *view);

/* join.c. It uses the query's stream inputs, and leaves "from" of no further use. */
extern ViewJoin *join_build(From *from, const ViewQuery *query);

/* join_forms.c */
extern char *describe_no_match(const StreamPath *path);
extern void join_take_form(const StreamPath *path, JoinForm form);
extern void join_guard_conditions(const StreamPath *path);

/* inputs.c */
extern int stream_input_position(const ViewQuery *query, AttrNumber attnum);

#endif
