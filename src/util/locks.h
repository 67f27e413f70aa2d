/*
 * locks.h
 *		Locking a relation without joining its queue.
 */
#ifndef WINDOWSTREAM_UTIL_LOCKS_H
#define WINDOWSTREAM_UTIL_LOCKS_H

#include "storage/lockdefs.h"

/* Raises lock_not_available. A worker takes that as no failure, and tries again. */
extern void lock_without_waiting(Oid relation, LOCKMODE mode);

#endif
