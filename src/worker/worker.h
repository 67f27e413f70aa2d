/*
 * worker.h
 *		The launcher, and the workers that it starts for the seats that call for one.
 */
#ifndef WINDOWSTREAM_WORKER_H
#define WINDOWSTREAM_WORKER_H

#include "shmem/seats.h"

/* How soon a view that met a lock is tried again. */
#define LOCK_RETRY (USECS_PER_SEC / 50)

/* How often a view looks whether pg_restore has ended: nothing wakes the worker when it does. */
#define RESTORE_RETRY (USECS_PER_SEC / 4)

typedef struct SeatName
{
	Oid database;
	int number;
} SeatName;

extern Seat *my_seat;

extern void launcher_register(void);
extern PGDLLEXPORT void windowstream_launcher_main(Datum arg);
extern PGDLLEXPORT void windowstream_worker_main(Datum arg);

/* Converts a time by clock_now(), which tests can fix, to a time by the real clock. */
static inline TimestampTz
by_real_clock(TimestampTz time)
{
	TimestampTz now = clock_now();

	return time <= now		  ? TIME_MIN
		   : time == TIME_MAX ? time
							  : time_add(GetCurrentTimestamp(), time - now);
}

#endif
