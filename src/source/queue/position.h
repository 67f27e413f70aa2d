/*
 * position.h
 *		How much of a queue a view has consumed.
 */
#ifndef WINDOWSTREAM_POSITION_H
#define WINDOWSTREAM_POSITION_H

#include "source/queue/stream.h"
#include "util/bytes.h"

/* See position.c. It holds no transaction ids, which a restore would make meaningless. */
typedef struct QueuePosition
{
	int64 highest;	 /* commits up to this are consumed, except "current" and "pending" */
	int64 current;	 /* the commit that is consumed in part, or zero */
	int64 next_part; /* the first unread part of the current commit */
	int npending;
	int64 *pending; /* ascending: commits still in progress when "highest" passed them */
} QueuePosition;

/* These two allocate the pending list in the current memory context, where it stays as it grows. */
extern QueuePosition position_at(int64 highest);
extern QueuePosition position_read(ByteReader *reader);
extern void position_write(const QueuePosition *position, StringInfo buffer);
extern Datum position_seal(const QueuePosition *position); /* as the progress holds it */

extern void position_add_pending(QueuePosition *position, int64 number);
extern void position_remove_pending(QueuePosition *position, int index);

/* The commit up to which all are consumed. */
extern int64 position_horizon(const QueuePosition *position);

/* The position that a view last saved. False if that is damaged, or not yet restored. */
extern bool position_of_reader(const StreamReader *reader, Snapshot snapshot,
							   QueuePosition *position);

#endif
