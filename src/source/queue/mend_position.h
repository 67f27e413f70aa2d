/*
 * mend_position.h
 *		A view's place in a queue that has been mended. Only mend.c needs this.
 */
#ifndef WINDOWSTREAM_MEND_POSITION_H
#define WINDOWSTREAM_MEND_POSITION_H

#include "catalog/progress.h"
#include "catalog/view.h"
#include "source/queue/position.h"
#include "source/queue/queue.h"

typedef struct Commit
{
	ItemPointerData place;
	bool in_doubt;
	bool is_simultaneous;  /* another commit has the same number and time */
	bool is_reuse;		   /* an earlier commit has its number */
	TimestampTz reused_at; /* when the next commit with its number came, or TIME_MAX */
	int32 first_epoch;
	int32 last_epoch;
	TransactionId writer;
	int64 number; /* as it was */
	TimestampTz committed_at;
	int64 nparts;
	int64 parts_found;
	int64 rows;
	int64 bytes;
} Commit;

typedef struct Queue
{
	const Stream *stream;
	QueueTotals floor;
	List *commits;
} Queue;

/* What is known of one view's reading. */
typedef struct Reading
{
	const View *view;
	StreamReader *reader;
	Progress *progress;
	QueuePosition position;
	const Commit *last; /* the last commit that it read, if known and numbered "highest" */
	int64 floor;
	List *samples; /* its rows in the history, oldest first */
} Reading;

/*
 * Stores the new position, and warns if the view is affected. The commits are in their new order.
 */
extern void mend_position(Reading *reading, const Queue *queue);

#endif
