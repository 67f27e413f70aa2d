/*
 * statement.h
 *		Queries that read with the active snapshot.
 */
#ifndef WINDOWSTREAM_STATEMENT_H
#define WINDOWSTREAM_STATEMENT_H

#include "executor/spi.h"

#include "query/query.h"

/* The values last until the next row. So does the current memory context. */
typedef void (*FetchedRow)(void *arg, Datum *values, bool *nulls);

/* The query may read the named tuplestore, which is optional. */
extern void statement_fetch(const char *sql, EphemeralNamedRelation table, FetchedRow take,
							void *arg);

/* For a query that gives a column of times, none of them null. */
extern SortedTimes statement_times(const char *sql);

/* For a query that gives one bigint or timestamp, which is not null. */
extern int64 statement_value(const char *sql);

/* These read alike under any settings. The type is timestamp or timestamptz. */
extern char *time_text(Oid type, EventTime time);
extern char *time_literal(Oid type, EventTime time);

#endif
