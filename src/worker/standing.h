/*
 * standing.h
 *		What follows from the way a view's turn ended: where and when it runs next, and how.
 */
#ifndef WINDOWSTREAM_STANDING_H
#define WINDOWSTREAM_STANDING_H

#include "worker/runner.h"

/* The view's catalog row or its owner has changed, so earlier failures no longer count. */
extern void standing_reset(Runner *runner, const View *changed);

/* Gives a newly opened engine the timers of the last one. */
extern void standing_restore_timers(Runner *runner);

extern bool standing_is_careful(const Runner *runner);
extern int64 standing_patience(const Runner *runner);

/* Call it after each batch has committed. */
extern void standing_after_commit(Runner *runner, const ProgressCounters *before, TurnReport turn);

/*
 * After an error, or an exit in mid-step, and before the engine is closed. True: the view failed.
 */
extern bool standing_after_error(Runner *runner, const ErrorData *error, TurnReport turn);
extern bool standing_after_exit(Runner *runner, const ErrorData *error, TurnReport turn);

/* The kind of seat in which the view belongs now. Lowers *ask_at to when that may change. */
extern SeatKind standing_choose_seat(Runner *runner, bool is_due, TimestampTz *ask_at);

#endif
