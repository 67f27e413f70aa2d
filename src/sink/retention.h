/*
 * retention.h
 *		Removes the result and quarantine rows of old windows.
 */
#ifndef WINDOWSTREAM_RETENTION_H
#define WINDOWSTREAM_RETENTION_H

#include "query/query.h"

extern void retention_remove(const View *view, const ViewQuery *query, EventTime until);

#endif
