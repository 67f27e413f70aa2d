/*
 * heartbeat.h
 *		Lets long work show progress, so that it is not taken for a function that never returns.
 */
#ifndef WINDOWSTREAM_HEARTBEAT_H
#define WINDOWSTREAM_HEARTBEAT_H

#include <signal.h>

/* The worker's watch clears this whenever it looks; see worker/watch.c. */
extern volatile sig_atomic_t heartbeat_seen;

/* Set by the watch while somebody waits for a lock: the batch should read no more rows. */
extern volatile sig_atomic_t turn_should_end;

/*
 * Functions in SQL and in procedural languages, and statements run through SPI, all set an error
 * context. The engine itself sets none.
 */
static inline bool
inside_function(void)
{
	return error_context_stack != NULL;
}

/*
 * Call it once for each row, window or other item of a loop that may run users' code. It does not
 * count when a user's function has called the engine, as that function may be the endless one.
 */
static inline void
heartbeat(void)
{
	if (likely(!inside_function()))
		heartbeat_seen = true;
}

#endif
