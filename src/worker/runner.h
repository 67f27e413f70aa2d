/*
 * runner.h
 *		A worker's state for one view, and the step that gives the view its turn.
 */
#ifndef WINDOWSTREAM_RUNNER_H
#define WINDOWSTREAM_RUNNER_H

#include "engine/engine.h"
#include "shmem/shared_view.h"
#include "worker/watch.h"

/* The lock that last kept a view from its turn. */
typedef struct Obstacle
{
	Oid relation;
	LOCKMODE mode;
	TimestampTz since; /* when the unbroken series of lock conflicts began */
	TimestampTz met_at;
} Obstacle;

typedef struct Runner
{
	View view; /* a shallow copy: its pointers are not valid */
	char name[2 * NAMEDATALEN];
	bool has_children;
	SharedView *shared;

	MemoryContext engine_context;
	Engine *engine;
	List *relations;	/* that the engine reads */
	bool stale;			/* DDL may have changed what the engine has compiled */
	bool may_be_broken; /* it touched rights or these relations: check even without rows */

	TimestampTz not_before; /* no step before this, by the real clock */
	TimestampTz wake_at;	/* when the engine has work without rows, by clock_now() */
	int64 pause;			/* in which rows gather, after a batch that has caught up */
	Obstacle obstacle;
	TurnTerms terms; /* worker.c sets the fields about other views */
	bool was_long;	 /* the last batch would have been too long for a shared seat */

	ViewRequests goal; /* the requests being served; a ticket of zero if none */
	int64 goal_sweeps; /* once the engine has made so many, the goal's corrections are made */
	bool owes_batch;   /* run a batch even if the source has no news */

	/* Of the current or last step. */
	ViewRequests requests;	/* unanswered when the step began */
	TimestampTz step_began; /* by clock_now() */
	bool in_batch;
	bool committed;		 /* the step committed a batch */
	SeatKind belongs_in; /* the view leaves if this is not the kind of its seat */
} Runner;

/* The views that this worker holds. */
extern List *runners;

extern void runner_close(Runner *runner);

/* Runs at most one batch. Returns when, by the real clock, the next step is due without news. */
extern TimestampTz runner_step(Runner *runner);

/* Call it when the process exits with this error in the middle of the runner's step. */
extern void runner_note_exit(Runner *runner, const ErrorData *error);

#endif
