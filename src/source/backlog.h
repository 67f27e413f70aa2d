/*
 * backlog.h
 *		How far views are behind their queues, and what happens beyond the limit.
 */
#ifndef WINDOWSTREAM_BACKLOG_H
#define WINDOWSTREAM_BACKLOG_H

#include "source/stream.h"

extern void backlog_define_settings(void);

/* Logs the views of a queue of this size that are over the limit, now and then. */
extern void backlog_warn(const Stream *stream, int64 queue_bytes, Snapshot snapshot);

/* Call it when a running count of queued bytes has grown. It may wait, for a bounded time. */
extern void backlog_pace_writer(int32 stream_id, int64 bytes_before, int64 bytes_after);

#endif
