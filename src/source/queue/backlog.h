/*
 * backlog.h
 *		How far views are behind their queues, and what happens beyond the limit.
 */
#ifndef WINDOWSTREAM_BACKLOG_H
#define WINDOWSTREAM_BACKLOG_H

#include "catalog/view.h"
#include "source/queue/queue.h"
#include "source/queue/stream.h"

extern void backlog_define_settings(void);

/*
 * What waits in the queue for the view. A transaction that is consumed in part counts as a whole.
 * False if the view reads no queue.
 */
extern bool backlog_measure(const View *view, Snapshot snapshot, QueueTotals *backlog);

/* When the oldest of those transactions committed. False if there is none. */
extern bool backlog_oldest_commit(const View *view, Snapshot snapshot, TimestampTz *committed_at);

/* Whether any committed row has yet to be read from the queue. The caller keeps writers out. */
extern bool backlog_has_rows(const View *view);

/* Warns, at most once a minute, of the stream's views whose backlog is over the limit. */
extern void backlog_warn(const Stream *stream, int64 queue_bytes, Snapshot snapshot);

/* Call it when a running count of queued bytes has grown. It may wait, for a bounded time. */
extern void backlog_pace_writer(int32 stream_id, int64 bytes_before, int64 bytes_after);

#endif
