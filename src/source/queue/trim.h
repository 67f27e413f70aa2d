/*
 * trim.h
 *		Removing from the queues what every view has consumed.
 */
#ifndef WINDOWSTREAM_TRIM_H
#define WINDOWSTREAM_TRIM_H

#include "datatype/timestamp.h"

/* Outside any transaction. Returns when to call it again if no commit comes, or TIME_MAX. */
extern TimestampTz trim_queues(void);

#endif
