/*
 * result.h
 *		Collects a batch's changes to the result table, and applies them in index order.
 */
#ifndef WINDOWSTREAM_RESULT_H
#define WINDOWSTREAM_RESULT_H

#include "query/query.h"
#include "sink/writer.h"

typedef enum RowAction
{
	ROW_ADD,	 /* the table has no row for this window and key */
	ROW_REPLACE, /* it may have one */
	ROW_REMOVE	 /* only the window and the keys are given */
} RowAction;

typedef struct ResultRow
{
	EventTime start;
	EventTime end;
	int64 number; /* of a count or global window */
	bool is_partial;
	Datum *values; /* the query's outputs */
	bool *nulls;
} ResultRow;

typedef struct ResultShape
{
	TableShape columns;
	const ViewQuery *query;
	AttrNumber start;
	AttrNumber end;
	AttrNumber time;
	AttrNumber number;
	AttrNumber is_partial;
	AttrNumber *outputs;
	AttrNumber emitted_at;
} ResultShape;

typedef struct ResultSink ResultSink;

extern void result_shape_init(ResultShape *shape, Relation table, const ViewQuery *query);
extern void result_shape_fill(ResultShape *shape, const ResultRow *row);

extern ResultSink *result_open(Oid result, const ViewQuery *query);

/* The error says why the table or one of its indexes has no room for the row. */
typedef void (*TooWideHandler)(void *arg, const ResultRow *row, const char *error);

/* From now on a row that is too wide is left out, with its earlier version. It is slower. */
extern void result_skip_too_wide(ResultSink *sink, TooWideHandler handler, void *arg);

/* Counts the writes to windows that have fired: those with a full row, or that end by the time. */
extern void result_count_rewrites(ResultSink *sink, EventTime fired_until, int64 *count);

typedef void (*RowVisitor)(void *arg, const ResultRow *row);

/* Visits the flushed rows whose window_start is in the span. It may put rows meanwhile. */
extern void result_scan(ResultSink *sink, TimeSpan starts, RowVisitor visit, void *arg);

extern void result_put(ResultSink *sink, RowAction action, const ResultRow *row);
extern void result_clear_window(ResultSink *sink, EventTime start, EventTime end);
extern int64 result_last_number(ResultSink *sink, const Datum *keys, const bool *nulls);
extern void result_flush(ResultSink *sink);
extern void result_flush_if_ample(ResultSink *sink);
extern int64 result_close(ResultSink *sink);

#endif
