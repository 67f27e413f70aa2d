/*
 * statement.h
 *		Queries that read with the active snapshot.
 */
#ifndef WINDOWSTREAM_STATEMENT_H
#define WINDOWSTREAM_STATEMENT_H

#include "executor/spi.h"

#include "query/query.h"

typedef void (*FetchedRows)(void *arg, SPITupleTable *fetched);

/* Hands over so many rows at a time. The query may read the EphemeralNamedRelations. */
extern void statement_fetch(const char *sql, List *relations, int count, FetchedRows take,
							void *arg);

/* For a query that gives one bigint or timestamp, which is not null. */
extern int64 statement_value(const char *sql);

/* These read alike under any settings. The second is a constant of the view's type of time. */
extern char *time_text(const ViewQuery *query, EventTime time);
extern char *time_literal(const ViewQuery *query, EventTime time);

#endif
