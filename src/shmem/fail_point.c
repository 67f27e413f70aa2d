/*
 * fail_point.c
 *		Named places where a test can make a process raise, exit, crash or wait.
 *
 * One point is set at a time. A wait lasts until it is unset; the other actions happen once.
 */
#include "postgres.h"

#include <signal.h>

#include "miscadmin.h"
#include "storage/condition_variable.h"
#include "storage/shmem.h"
#include "storage/spin.h"
#include "utils/builtins.h"
#include "utils/wait_event.h"

#include "shmem/fail_point.h"

typedef enum FailAction
{
	FAIL_NONE,
	FAIL_ERROR,
	FAIL_EXIT,
	FAIL_CRASH,
	FAIL_WAIT
} FailAction;

static const char *const action_names[] = {"none", "error", "exit", "crash", "wait"};

typedef struct FailPoint
{
	slock_t mutex;
	FailAction action;
	NameData name;
	ConditionVariable changed;
} FailPoint;

volatile sig_atomic_t fail_point_holds;

static FailPoint *point;

Size
fail_point_shmem_size(void)
{
	return sizeof(FailPoint);
}

void
fail_point_shmem_init(void)
{
	bool found;

	point = ShmemInitStruct("windowstream fail point", sizeof(FailPoint), &found);
	if (found)
		return;
	SpinLockInit(&point->mutex);
	point->action = FAIL_NONE;
	ConditionVariableInit(&point->changed);
}

void
fail_point_set(const char *name, const char *action)
{
	int number = 0;
	NameData padded;

	while (strcmp(action, action_names[number]) != 0)
	{
		if (++number == lengthof(action_names))
			ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
					errmsg("unknown action \"%s\"", action),
					errhint("The actions are none, error, exit, crash and wait."));
	}
	namestrcpy(&padded, name);
	SpinLockAcquire(&point->mutex);
	point->name = padded;
	point->action = number;
	SpinLockRelease(&point->mutex);
	ConditionVariableBroadcast(&point->changed);
}

static FailAction
take_action(const char *name)
{
	FailAction action = FAIL_NONE;

	SpinLockAcquire(&point->mutex);
	if (strcmp(NameStr(point->name), name) == 0)
		action = point->action;
	if (action != FAIL_NONE && action != FAIL_WAIT)
		point->action = FAIL_NONE;
	SpinLockRelease(&point->mutex);
	return action;
}

void
fail_point(const char *name)
{
	FailAction action;

	if (likely(point == NULL || point->action == FAIL_NONE))
		return;
	action = take_action(name);
	if (action == FAIL_NONE)
		return;

	/* The class of this code tells run_guarded() that no row is to blame. */
	ereport(action == FAIL_ERROR  ? ERROR
			: action == FAIL_EXIT ? FATAL
								  : LOG,
			errcode(ERRCODE_OPERATOR_INTERVENTION), errmsg("reached fail point \"%s\"", name));
	if (action == FAIL_CRASH)
		kill(MyProcPid, SIGKILL);
	fail_point_holds = true;
	PG_TRY();
	{
		while (take_action(name) == FAIL_WAIT)
			ConditionVariableSleep(&point->changed, PG_WAIT_EXTENSION);
	}
	PG_FINALLY();
	{
		fail_point_holds = false;
	}
	PG_END_TRY();
	ConditionVariableCancelSleep();
}
