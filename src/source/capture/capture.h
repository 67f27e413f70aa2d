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
	Spool *spool;		 /* NULL if no view here reads the rows */
	ChunkLayout *layout; /* NULL if the rows are only counted */
	int32 epoch;
	ChangeKind kind;

	/* Where a view corrects: the layout's last column, and room for a row with that column. */
	RowChange change;
	NullableDatum *row;
} Capture;

/* Checks that a capture trigger makes this call, and stores the result in fn_extra. */
extern Capture *capture_begin(FunctionCallInfo fcinfo);

extern void capture_change(Capture *capture, const NullableDatum *columns);

/* Queues or counts the row in the arguments. It is inline because it runs for every row written. */
static inline void
capture_row(FunctionCallInfo fcinfo)
{
	Capture *capture = fcinfo->flinfo->fn_extra;

	if (unlikely(capture == NULL))
		capture = capture_begin(fcinfo);
	if (unlikely(capture->row != NULL))
		capture_change(capture, &fcinfo->args[CAPTURE_ARG_FIRST_COLUMN]);
	else if (likely(capture->layout != NULL))
		spool_add(capture->spool, capture->layout, &fcinfo->args[CAPTURE_ARG_FIRST_COLUMN]);
	else if (capture->spool != NULL)
		spool_count(capture->spool, capture->epoch, capture->kind);
}

/* Queues the change for the views of the reader's stream. The reader is NULL during a restore. */
extern void capture_bulk_change(const StreamReader *reader, const BulkChange *change);

/* Raises unless the data is that of a capture trigger for TRUNCATE. */
extern void capture_count_truncate(const TriggerData *data);

/* Call it for each table that a TRUNCATE empties. */
extern void capture_count_truncated_partition(Oid table);

#endif
