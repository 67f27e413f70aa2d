/*
 * reshape.h
 *		Fits the existing relations of a view to another query.
 */
#ifndef WINDOWSTREAM_DDL_RESHAPE_H
#define WINDOWSTREAM_DDL_RESHAPE_H

#include "query/query.h"

/* What a restart does to the result table. */
typedef enum ResultFate
{
	RESULTS_KEPT,
	RESULTS_EMPTIED,
	RESULTS_REMADE /* emptied, and without the columns that the query no longer has */
} ResultFate;

/* The constraint that makes a result's rows unique. */
typedef struct Identity
{
	char *constraint; /* NULL if there is none */
	List *columns;	  /* their names */
	bool is_primary;
} Identity;

/* Call everything here as the view's owner. Those that read need an active snapshot. */
extern Identity stored_identity(Oid result);

/* The latest end, up to a limit, among the result's fired windows. TIME_MIN if there is none. */
extern EventTime result_fired_until(Oid result, EventTime limit);

/* The first column whose stored values would not survive the query's type, or NULL. */
extern const char *column_losing_values(Oid result, const ViewQuery *query);

/* Raises if another view reads a column that would be retyped or dropped. */
extern void reshape_check(const View *view, const ViewQuery *query, ResultFate fate);

/*
 * Call it while the view has no catalog row. It also creates the relations that the view lacks.
 * Only an emptied result can lose its partitions, or become partitioned.
 */
extern void reshape(View *view, const ViewQuery *query, ResultFate fate, bool keeps_partitions);

#endif
