/*
 * late_triggers.h
 *		Gives the tables that release 1.0 captured the triggers that count their changes.
 */
#ifndef WINDOWSTREAM_LATE_TRIGGERS_H
#define WINDOWSTREAM_LATE_TRIGGERS_H

#include "datatype/timestamp.h"

#include "source/queue/stream.h"

/* For ALTER EXTENSION UPDATE. Does nothing if it would have to wait for the table. */
extern void add_triggers_if_free(const Stream *stream);

/* For a worker, outside a transaction. Returns when to call it again. */
extern TimestampTz add_late_triggers(void);

#endif
