/*
 * inputs.h
 *		Finds the columns that a view reads, and makes expressions over them.
 */
#ifndef WINDOWSTREAM_INPUTS_H
#define WINDOWSTREAM_INPUTS_H

#include "query/internal.h"

/* A query while it is being taken apart. */
typedef struct Builder
{
	const View *view;
	Query *definition;
	ViewQuery *query;
	List *tables; /* range table indexes: the stream, then the joined tables */
	List *relations;
	InputOrigin *origins;
	Node *window;
	List *keys; /* flattened, like the window and the aggregates */
	List *aggregates;
} Builder;

extern void inputs_build(Builder *builder);
extern void inputs_close(Builder *builder);

/* These take flattened expressions. */
extern Expr *row_expression(Builder *builder, void *expression);
extern bool reads_only_stream(const Builder *builder, Node *expression);
extern bool can_be_null(const Builder *builder, Node *key);

extern Node *scan_column(int position, Node *like);
extern Expr *plan_expression(Node *expression);

/* repeatable.c. Call it once the keys and aggregates are built. */
extern Repeatability query_repeatability(const Builder *builder);

#endif
