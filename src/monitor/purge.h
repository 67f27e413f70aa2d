/*
 * purge.h
 *		Says up to which time a table's rows can be removed without changing any window.
 */
#ifndef WINDOWSTREAM_MONITOR_PURGE_H
#define WINDOWSTREAM_MONITOR_PURGE_H

#include "catalog/view.h"
#include "datatype/timestamp.h"

/* For a comparison with the stream's time column, in the session's time zone. */
extern TimestampTz view_purge_before(const View *view);

/* The views that read any of this table's rows. */
extern List *views_reading_table(Oid table);

#endif
