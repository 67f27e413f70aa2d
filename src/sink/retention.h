/*
 * retention.h
 *		Removes the result rows of old windows, and old quarantine entries.
 */
#ifndef WINDOWSTREAM_RETENTION_H
#define WINDOWSTREAM_RETENTION_H

#include "query/query.h"

extern EventTime retention_remove_windows(const View *view, const ViewQuery *query,
										  EventTime until);

/* Removes the entries made "retention" before now. Returns when the next is due, or TIME_MAX. */
extern TimestampTz retention_remove_quarantined(const View *view, TimestampTz now);

#endif
