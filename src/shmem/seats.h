/*
 * seats.h
 *		Seats: the places that workers take, and which of them get a process.
 */
#ifndef WINDOWSTREAM_SEATS_H
#define WINDOWSTREAM_SEATS_H

#include "nodes/pg_list.h"
#include "storage/latch.h"

#include "shmem/registry.h"

/* Seat numbers below this are shared. A view's own seat has this number plus the view's id. */
#define MAX_WORKERS_PER_DATABASE 64

/* While other seats wait for a process, a busy worker leaves after this long. */
#define CROWDED_STAY (2 * USECS_PER_SEC)

typedef enum SeatKind
{
	SEAT_SHARED,   /* serves many views in turn; each of the others serves one */
	SEAT_LOGICAL,  /* for a view with a logical source, permanently */
	SEAT_BACKFILL, /* until a large backfill has committed */
	SEAT_APART	   /* while the view would hold others up */
} SeatKind;

/* What the backends that wait for a worker's locks want, from the least pressing to the most. */
typedef enum LockWaiters
{
	WAITERS_NONE,
	WAITERS_FOR_END,   /* its commit, like REINDEX CONCURRENTLY; this blocks nobody */
	WAITERS_FOR_TABLE, /* DDL or maintenance, and the table's writers queue behind it */
	WAITERS_FOR_VIEW   /* to pause, change or drop the view */
} LockWaiters;

/* The place of one worker in one database. It outlives the processes that take it in turn. */
typedef struct Seat
{
	Oid database; /* invalid for a free entry */
	int number;
	SeatKind kind;
	pid_t pid;
	Latch *latch;
	bool wanted;			/* there is news that its worker has not looked at */
	bool catalog_changed;	/* the news may include other views or options */
	bool settings_changed;	/* a new process would start with other settings */
	int suspensions;		/* statements that need the database to themselves */
	TimestampTz wake_at;	/* while vacant: when a timer of its views runs out */
	TimestampTz not_before; /* while vacant: a start is under way, or the last one died */
	int overruns;			/* recent turns that were cut short for holding others up */
	TimestampTz overran_at;

	/* Between the worker's watch and the launcher, without the lock. */
	Oid definition; /* the definition view of the view whose turn it is */
	volatile bool asks_for_waiters;
	volatile LockWaiters waiters;
} Seat;

/* For a worker, about its own seat. */
extern Seat *seat_take(Oid database, int number);
extern void seat_leave(Seat *seat, bool cleanly, bool restart_at_once);
extern bool seat_remove(Seat *seat);
extern bool seat_take_news(Seat *seat);
extern bool seat_catalog_changed(const Seat *seat);
extern void seat_catalog_unread(Seat *seat);
extern void seat_catalog_read(const Seat *seat, List *results, List *streams);

/* These take no lock, so a signal handler may call them. */
extern void seat_ask_for_waiters(Seat *seat);
extern bool seats_are_crowded(void);
extern TimestampTz processes_wanted_since(void);

/* For the launcher. */
extern void seats_set_launcher(Latch *latch);
extern TimestampTz seats_next_start(List **unseen_databases);
extern TimestampTz seats_start_workers(List *databases, TimestampTz now,
									   bool (*start_worker)(const Seat *seat));
extern List *seats_asking_for_waiters(void);

/* For statements about a whole database. */
extern bool seats_change_suspensions(Oid database, int change);
extern void seats_note_settings(List *databases);

static inline bool
seat_is_temporary(const Seat *seat)
{
	return seat->kind == SEAT_BACKFILL || seat->kind == SEAT_APART;
}

static inline bool
processes_are_wanted(void)
{
	return processes_wanted_since() != TIME_MAX;
}

#endif
