/*
 * position.h
 *		How much of a queue a view has consumed.
 */
#ifndef WINDOWSTREAM_POSITION_H
#define WINDOWSTREAM_POSITION_H

#include "source/queue/stream.h"
#include "util/bytes.h"

/* It holds no transaction ids, which a restore would make meaningless. */
typedef struct QueuePosition
{
	int64 highest;	 /* every commit up to this one is consumed, but for those below */
	int64 current;	 /* one that is consumed in part, or zero */
	int64 next_part; /* of that one */
	int npending;
	int64 *pending; /* in ascending order: those that were in progress when passed */
} QueuePosition;

/* The pending list stays in the memory context of these two. */
extern QueuePosition position_at(int64 highest);
extern QueuePosition position_read(ByteReader *reader);
extern void position_write(const QueuePosition *position, StringInfo buffer);
extern Datum position_seal(const QueuePosition *position); /* as the progress holds it */

extern void position_add_pending(QueuePosition *position, int64 number);
extern void position_remove_pending(QueuePosition *position, int index);

/* The commit up to which all are consumed. */
extern int64 position_horizon(const QueuePosition *position);

/* Of any source. Only the view's own worker should fail over that. */
extern bool position_is_damaged(Datum position);

/* As the view last saved it. False if it is damaged, or in the middle of a restore. */
extern bool position_of_reader(const StreamReader *reader, Snapshot snapshot,
							   QueuePosition *position);

#endif
