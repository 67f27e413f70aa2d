/*
 * fail_point.h
 *		Named places where a test can make a process raise, exit, crash or wait.
 */
#ifndef WINDOWSTREAM_FAIL_POINT_H
#define WINDOWSTREAM_FAIL_POINT_H

#include <signal.h>

/* Set while this process waits at a fail point, so that the worker's watch does not cancel it. */
extern volatile sig_atomic_t fail_point_holds;

extern Size fail_point_shmem_size(void);
extern void fail_point_shmem_init(void);
extern void fail_point_set(const char *name, const char *action);
extern void fail_point(const char *name);

#endif
