/*
 * attempt.c
 *		Runs a step of a worker's work, and survives its errors.
 *
 * This is the workers' only error handler. It aborts the transaction and nothing more: callers
 * deal with the error afterwards, where interrupts are allowed and another error can be caught.
 */
#include "postgres.h"

#include "access/xact.h"
#include "miscadmin.h"
#include "storage/condition_variable.h"
#include "storage/lwlock.h"

#include "worker/attempt.h"
#include "worker/watch.h"

ErrorData *
attempt(void (*action)(void *arg), void *arg)
{
	MemoryContext context = CurrentMemoryContext;
	ErrorData *volatile error = NULL;

	PG_TRY();
	{
		action(arg);
	}
	PG_CATCH();
	{
		HOLD_INTERRUPTS();
		watch_stop();
		MemoryContextSwitchTo(context);
		error = CopyErrorData();
		FlushErrorState();
		AbortOutOfAnyTransaction();
		LWLockReleaseAll();
		ConditionVariableCancelSleep();
		RESUME_INTERRUPTS();
	}
	PG_END_TRY();
	MemoryContextSwitchTo(context);
	return error;
}

void
log_unless_lock_timeout(ErrorData *error)
{
	if (error->sqlerrcode == ERRCODE_LOCK_NOT_AVAILABLE)
		return;
	error->elevel = LOG;
	ThrowErrorData(error);
}
