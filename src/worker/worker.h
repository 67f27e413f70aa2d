/*
 * worker.h
 *		The launcher, and the workers that it starts for the seats that call for one.
 */
#ifndef WINDOWSTREAM_WORKER_H
#define WINDOWSTREAM_WORKER_H

#include "shmem/registry.h"

/* Seats below this number share the table views and cascades. Each logical view has its own. */
#define MAX_WORKERS_PER_DATABASE 64
#define BACKFILL_SEAT MAX_WORKERS_PER_DATABASE
#define HOME_SEAT (-1) /* in a view's slot: no other seat has been given the view */

typedef struct SeatName
{
	Oid database;
	int number;
} SeatName;

extern Seat *my_seat;

extern void launcher_register(void);
extern void database_hooks_init(void);
extern PGDLLEXPORT void windowstream_launcher_main(Datum arg);
extern PGDLLEXPORT void windowstream_worker_main(Datum arg);

/* For WaitLatch(). It rounds up, and is at most a minute. */
static inline long
milliseconds_until(TimestampTz time)
{
	TimestampTz now = GetCurrentTimestamp();

	return time <= now ? 0 : (long) ((Min(time, now + USECS_PER_MINUTE) - now + 999) / 1000);
}

/* When the real clock will show what clock_now() then does. */
static inline TimestampTz
by_real_clock(TimestampTz time)
{
	TimestampTz now = clock_now();

	return time <= now		  ? TIME_MIN
		   : time == TIME_MAX ? time
							  : time_add(GetCurrentTimestamp(), time - now);
}

#endif
