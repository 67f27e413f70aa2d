/*
 * registry.h
 *		What backends, workers and the launcher tell each other about views.
 *
 * Nothing here is durable: it is rebuilt from the catalogs after a restart.
 */
#ifndef WINDOWSTREAM_REGISTRY_H
#define WINDOWSTREAM_REGISTRY_H

#include "nodes/pg_list.h"
#include "storage/condition_variable.h"
#include "storage/latch.h"
#include "storage/lwlock.h"
#include "utils/dsa.h"
#include "utils/hsearch.h"

#include "util/times.h"

#define STATUS_TEXT_SIZE 512

typedef struct RelationKey
{
	Oid database;
	Oid relation;
} RelationKey;

typedef enum SeatKind
{
	SEAT_SHARED,   /* serves many views in turn; each of the others serves one */
	SEAT_LOGICAL,  /* for good */
	SEAT_BACKFILL, /* until a large backfill has committed */
	SEAT_APART	   /* while the view would hold others up */
} SeatKind;

/* Who waits for a worker's locks, from the least pressing to the most. */
typedef enum LockWaiters
{
	WAITERS_NONE,
	WAITERS_FOR_END,   /* of the transaction, like REINDEX CONCURRENTLY; nobody queues behind */
	WAITERS_FOR_TABLE, /* DDL or maintenance, and the table's writers queue behind it */
	WAITERS_FOR_VIEW   /* to pause, change or drop it */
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
	int overruns;			/* by its views, each soon after the last */
	TimestampTz overran_at;

	/* Between the worker's watch and the launcher, without the lock. */
	Oid definition; /* of the view whose turn it is */
	volatile bool asks_for_waiters;
	volatile LockWaiters waiters;
} Seat;

typedef struct ViewStatus
{
	bool failed;
	bool backfilling;			  /* the worker sets it without the lock */
	char error[STATUS_TEXT_SIZE]; /* the last one, even after a recovery */
	char error_hint[STATUS_TEXT_SIZE];
	TimestampTz error_at;
	pid_t pid;
	int64 state_bytes;
	int64 reserved_bytes;
	int64 spilled_bytes;
	int64 checkpoint_bytes;
	int64 checkpoint_micros; /* spent on the last batch's checkpoint */
	int64 rows_so_far;		 /* with the batch under way; the worker sets it without the lock */
	TimestampTz last_batch_at;
} ViewStatus;

/* Callers take tickets, and the worker serves them in order. */
typedef struct ViewRequests
{
	uint64 ticket;
	bool flush;
	EventTime advance_to;
} ViewRequests;

/* What has gone wrong since the view's last commit. */
typedef struct Troubles
{
	int failures;
	int setbacks;	   /* cancels and conflicts */
	int exits;		   /* of its process */
	int interruptions; /* turns that gave way to a waiter */
	int64 time_lost;   /* in those turns */
	int64 time_stalled;
	bool stuck;			  /* it failed by stalling, or by ending its process */
	TimestampTz retry_at; /* unlike a runner's not_before, no DDL brings it forward */
} Troubles;

/* The engine's timers as of its last commit, by clock_now(). */
typedef struct Timers
{
	int64 generation; /* of that commit's progress, or zero */
	TimestampTz caught_up_at;
	TimestampTz failed_at; /* or TIME_MAX */
	TimestampTz next_early_results;
} Timers;

/* Only the worker that holds the view uses this, so it takes no lock. See worker/standing.c. */
typedef struct Standing
{
	SeatKind needs;		 /* for its next turn */
	int departures;		 /* how often it has been set apart */
	TimestampTz calm_at; /* when it may return to its shared seat */
	Troubles troubles;
	Timers timers;
	TimestampTz careful_until;
	int64 careful_until_row;
	EventTime careful_until_watermark;
} Standing;

typedef struct SharedView
{
	RelationKey key;	   /* the result table */
	SeatKind seat_kind;	   /* where it is now, unless its source is logical */
	TransactionId version; /* of the catalog row, as its worker last read it */
	Oid owner;
	Standing standing;
	ViewStatus status;
	ViewRequests requests;
	uint64 served_ticket;
	uint64 failed_ticket;

	/* Readers copy state under this lock. The generation is zero while the worker changes it. */
	LWLock state_lock;
	int64 state_generation;
	dsa_pointer state;
} SharedView;

/* Counts the commits to a table that views read. */
typedef struct StreamSignal
{
	RelationKey key;
	pg_atomic_uint64 commits;
	pg_atomic_uint32 armed; /* a worker wants to be woken by the next one */
} StreamSignal;

typedef struct Registry
{
	LWLock *lock; /* guards all but the atomics and what state_lock guards */
	int state_tranche;
	Latch *launcher;
	bool crowded;			  /* a seat is waiting for a background worker slot */
	TimestampTz wanted_since; /* since when workers are asked to free a slot, or TIME_MAX */
	ConditionVariable served;
	pg_atomic_uint64 fixed_clock;
	int nseats; /* entries from here on are free */
	int max_seats;
	Seat seats[FLEXIBLE_ARRAY_MEMBER];
} Registry;

/* NULL without shared_preload_libraries. */
extern Registry *registry;

extern void registry_request_shmem(void);
extern void registry_shmem_init(void);
extern void registry_require(void);

extern TimestampTz clock_now(void);

/* These need the registry's lock, exclusively where they change anything. */
extern Seat *seat_find(Oid database, int number, bool create);
extern void seat_wake(Seat *seat);
extern SharedView *shared_view_find(Oid result, bool create);
extern void registry_wake_locked(Oid database, bool catalog_changed);
extern void registry_forget(Oid database, List *kept_views, List *kept_streams);

/* These take it. */
extern void registry_wake(Oid database, bool catalog_changed);
extern void registry_wake_workers(void);
extern void registry_wake_at_commit(void);
extern void registry_wake_database_at_commit(Oid database);
extern bool shared_view_copy_status(Oid result, ViewStatus *status);
extern void stream_signal_commit(Oid stream);
extern uint64 stream_watch(Oid stream);

#endif
