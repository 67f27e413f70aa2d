/*
 * capture.h
 *		Copying a table's new and changed rows to its queue.
 */
#ifndef WINDOWSTREAM_CAPTURE_H
#define WINDOWSTREAM_CAPTURE_H

#include "commands/trigger.h"
#include "fmgr.h"

#include "source/capture/spool.h"
#include "source/queue/stream.h"

/* The capture function takes three other arguments. */
#define MAX_CAPTURED_COLUMNS (FUNC_MAX_ARGS - 3)

/* The arguments of windowstream.capture(). */
enum
{
	CAPTURE_ARG_TABLE,
	CAPTURE_ARG_STREAM,
	CAPTURE_ARG_LAYOUT, /* or the kind of change */
	CAPTURE_ARG_FIRST_COLUMN
};

/* One statement's use of one trigger. */
typedef struct Capture
{
	int32 stream_id;
	Oid stream;			 /* invalid if no view here reads the rows */
	Spool *spool;		 /* then NULL */
	ChunkLayout *layout; /* NULL if the rows are only counted */
	int32 epoch;
	ChangeKind kind;

	/* Where a view corrects: the layout's last column, and room for a row with that column. */
	RowChange change;
	NullableDatum *row;
} Capture;

/* Does this call of capture() have the form that only a trigger's WHEN clause can give it? */
extern bool capture_call_is_valid(Node *call);

/* For a valid call on a row of this table. The result needs capture_open() before its first row. */
extern Capture *capture_prepare(Node *call, Oid table);
extern void capture_open(Capture *capture);

/* Whether copies of a prepared Capture may be used until its table is invalidated. */
extern bool capture_can_be_copied(const Capture *capture);
extern Capture *capture_copy(const Capture *capture);

/* Checks that a capture trigger makes this call, and stores the result in fn_extra. */
extern Capture *capture_begin(FunctionCallInfo fcinfo);

extern void capture_change(Capture *capture, const NullableDatum *columns);

/* For updated rows in which no captured column has changed. */
extern void capture_count_updates(Capture *capture, int64 nrows);

/* Queues or counts a row. It is inline because it runs for every row written. */
static inline void
capture_columns(Capture *capture, const NullableDatum *columns)
{
	if (unlikely(capture->row != NULL))
		capture_change(capture, columns);
	else if (likely(capture->layout != NULL))
		spool_add(capture->spool, capture->layout, columns);
	else if (capture->spool != NULL)
		spool_count(capture->spool, capture->epoch, capture->kind, 1);
}

/* The same for the row in the arguments of windowstream.capture(). */
static inline void
capture_row(FunctionCallInfo fcinfo)
{
	Capture *capture = fcinfo->flinfo->fn_extra;

	if (unlikely(capture == NULL))
		capture = capture_begin(fcinfo);
	capture_columns(capture, &fcinfo->args[CAPTURE_ARG_FIRST_COLUMN]);
}

/* Queues the change for the views of the reader's stream. The reader is NULL during a restore. */
extern void capture_bulk_change(const StreamReader *reader, const BulkChange *change);

/* Raises unless the data is that of a capture trigger for TRUNCATE. */
extern void capture_count_truncate(const TriggerData *data);

/* Call it for each table that a TRUNCATE empties. */
extern void capture_count_truncated_partition(Oid table);

#endif
