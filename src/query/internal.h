/*
 * internal.h
 *		What the files of query/ share.
 */
#ifndef WINDOWSTREAM_QUERY_INTERNAL_H
#define WINDOWSTREAM_QUERY_INTERNAL_H

#include "query/lookup.h"

#define refuse(hint, ...) \
	ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED), errmsg(__VA_ARGS__), errhint("%s", hint))

/* check.c */
extern void check_statement(const Query *definition);
extern void check_column_name(const char *name);
extern void check_expression(Node *expression);
extern void check_stream(const View *view, const RangeTblEntry *entry);
extern void check_joined_table(const RangeTblEntry *entry);
extern void check_column_right(Oid relation, AttrNumber attnum);

/* definition.c */
extern int stream_index(const Query *definition);
extern List *definition_joins(const Query *definition);

/* window_call.c: the expressions still read the definition's range table. */
typedef struct WindowCall
{
	Expr *time;
	Expr *gap;
	Expr *close_when;
} WindowCall;

extern Node *window_call_find(const Query *definition);
extern bool is_only_for_views(Oid function);
extern WindowCall window_call_read(FuncExpr *call, ViewQuery *query);

/* local_time.c: fills in the clock and the instant, from the planned time. */
extern void local_time_read(ViewQuery *query, const View *view);

/* lookup.c */
typedef struct InputOrigin
{
	int table; /* in the definition's range table */
	AttrNumber attnum;
} InputOrigin;

extern List *conjuncts_of(Node *condition);
extern Lookup *lookup_create(Oid relation, int table, bool required, Node *condition,
							 const InputOrigin *origins, int ninputs);

static inline int
input_position(const InputOrigin *origins, int ninputs, const Var *column)
{
	for (int i = 0; i < ninputs; i++)
	{
		if (origins[i].table == (int) column->varno && origins[i].attnum == column->varattno)
			return i;
	}
	elog(ERROR, "column %d of table %d is not an input", column->varattno, (int) column->varno);
}

#endif
