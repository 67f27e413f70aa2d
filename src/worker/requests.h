/*
 * requests.h
 *		Asks a view's worker to catch up, flush or advance, and waits until it has.
 */
#ifndef WINDOWSTREAM_WORKER_REQUESTS_H
#define WINDOWSTREAM_WORKER_REQUESTS_H

#include "catalog/view.h"
#include "util/times.h"

/*
 * These run in a user's backend, and check no rights. They raise if the view is paused, fails or is
 * dropped, or if the deadline passes. TIME_MAX is no deadline.
 */
extern void request_sync(const View *view, TimestampTz deadline);
extern void request_flush(const View *view);
extern void request_advance(const View *view, EventTime watermark);

/* Passes over a view that is dropped meanwhile. */
extern void request_sync_all(List *views, TimestampTz deadline);

#endif
