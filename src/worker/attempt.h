/*
 * attempt.h
 *		Runs a step of a worker's work, and survives its errors.
 */
#ifndef WINDOWSTREAM_ATTEMPT_H
#define WINDOWSTREAM_ATTEMPT_H

/* Call it outside any transaction. Returns NULL, or the error, in the current memory context. */
extern ErrorData *attempt(void (*action)(void *arg), void *arg);

/* Logs an error that no view is to blame for. */
extern void log_unless_lock_timeout(ErrorData *error);

#endif
