/*
 * shared_view.h
 *		A view's entry in shared memory: its status, the requests for it, and its standing.
 */
#ifndef WINDOWSTREAM_SHARED_VIEW_H
#define WINDOWSTREAM_SHARED_VIEW_H

#include "storage/lwlock.h"
#include "utils/dsa.h"

#include "shmem/seats.h"

#define STATUS_TEXT_SIZE 512

typedef struct RelationKey
{
	Oid database;
	Oid relation;
} RelationKey;

typedef struct ViewStatus
{
	bool failed;
	char error[STATUS_TEXT_SIZE]; /* the last one, even after a recovery */
	char error_hint[STATUS_TEXT_SIZE];
	TimestampTz error_at;
	pid_t pid;
	int64 state_bytes;
	int64 reserved_bytes;
	int64 spilled_bytes;
	int64 checkpoint_bytes;
	int64 checkpoint_micros; /* spent on the last batch's checkpoint */
	int64 rows_so_far;		 /* counts the running batch too; written without the lock */
	TimestampTz last_batch_at;
} ViewStatus;

/*
 * The merged requests of sync(), flush() and advance_watermark(). Each call takes the next ticket.
 */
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
	int exits;		   /* of the worker, during the view's step */
	int interruptions; /* turns that gave way to a waiter */
	int64 time_lost;   /* in those turns */
	int64 time_stalled;
	bool stuck;			  /* it failed by stalling, or by ending its process */
	TimestampTz retry_at; /* unlike a runner's not_before, no DDL brings it forward */
} Troubles;

/* The engine's timers as of its last commit, by clock_now(). */
typedef struct Timers
{
	bool is_set;
	int64 rows_read; /* by that commit */
	TimestampTz caught_up_at;
	TimestampTz failed_at; /* or TIME_MAX */
	TimestampTz next_early_results;
} Timers;

/* Only the worker that holds the view uses this, so it needs no lock. See worker/standing.c. */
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

	/* See state/offer.c. The generation is zero while the worker is changing the state. */
	LWLock state_lock;
	int64 state_generation;
	dsa_pointer state;
} SharedView;

/* For any backend. A view is known by its result table. */
extern bool shared_view_copy_status(Oid result, ViewStatus *status);
extern uint64 shared_view_request(Oid result, TransactionId version, const ViewRequests *request);
extern bool shared_view_await(Oid result, uint64 ticket, TimestampTz deadline, ViewStatus *status);
extern SharedView *shared_view_lock_state(Oid result, int64 generation);

/* For a worker. The entry stays in place from the claim until the release. */
extern SharedView *shared_view_claim(Oid result, int32 view_id, bool is_logical, const Seat *own,
									 bool *has_room);
extern void shared_view_release(SharedView *shared, const Seat *own, SeatKind belongs_in);
extern void shared_view_set_status(SharedView *shared, const ViewStatus *status);
extern ViewRequests shared_view_requests(const SharedView *shared);
extern void shared_view_answer(SharedView *shared, uint64 ticket, bool served);

#endif
