/*
 * locks.h
 *		Starts a view's transaction with the locks that it needs, without holding others up.
 */
#ifndef WINDOWSTREAM_LOCKS_H
#define WINDOWSTREAM_LOCKS_H

#include "worker/runner.h"

/* False, with no transaction, if the view is locked. */
extern bool locks_begin_transaction(Runner *runner);

/* In that transaction, once the view's relations are known. False if one of them is locked. */
extern bool locks_take(Runner *runner);

#endif
