/*
 * worker.h
 *		The launcher, and the workers that it starts for the seats that call for one.
 */
#ifndef WINDOWSTREAM_WORKER_H
#define WINDOWSTREAM_WORKER_H

#include "shmem/registry.h"

/* Seats below this number are shared. A view's own seat has this number plus the view's id. */
#define MAX_WORKERS_PER_DATABASE 64

/* How soon a view that met a lock is tried again. */
#define LOCK_RETRY (USECS_PER_SEC / 50)

/* While other seats wait for a process, a busy worker leaves after this long. */
#define CROWDED_STAY (2 * USECS_PER_SEC)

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

static inline bool
seat_is_temporary(const Seat *seat)
{
	return seat->kind == SEAT_BACKFILL || seat->kind == SEAT_APART;
}

static inline bool
processes_are_wanted(void)
{
	return registry->wanted_since != TIME_MAX;
}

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
