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

/* The place of one worker in one database. It outlives the processes that take it in turn. */
typedef struct Seat
{
	Oid database; /* invalid for a free entry */
	int number;
	pid_t pid;
	Latch *latch;
	bool wanted;			/* there is news that its worker has not looked at */
	bool catalog_changed;	/* the news may include other views or options */
	int suspensions;		/* statements that need the database to themselves */
	TimestampTz wake_at;	/* while vacant: when a timer of its views runs out */
	TimestampTz not_before; /* while vacant: a start is under way, or the last one died */
} Seat;

typedef struct ViewStatus
{
	bool failed;
	bool backfilling; /* the worker sets it without the lock */
	int error_code;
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

typedef struct ViewSlot
{
	RelationKey key; /* the result table */
	int seat_number;
	TransactionId version; /* of the catalog row, as its worker last read it */
	ViewStatus status;
	ViewRequests requests;
	uint64 served_ticket;
	uint64 failed_ticket;

	/* Readers copy state under this lock. The generation is zero while the worker changes it. */
	LWLock state_lock;
	int64 state_generation;
	dsa_pointer state;
} ViewSlot;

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
	bool crowded; /* a seat is waiting for a background worker slot */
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
extern ViewSlot *slot_find(Oid result, bool create);
extern void registry_wake_locked(Oid database, bool catalog_changed);
extern void registry_forget(Oid database, List *kept_views, List *kept_streams);

/* These take it. */
extern void registry_wake(Oid database, bool catalog_changed);
extern void registry_wake_workers(void);
extern void registry_wake_at_commit(void);
extern void registry_wake_database_at_commit(Oid database);
extern bool slot_copy_status(Oid result, ViewStatus *status);
extern void stream_signal_commit(Oid stream);
extern uint64 stream_watch(Oid stream);

#endif
