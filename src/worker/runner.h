/*
 * runner.h
 *		A worker's care of one view: its transactions, and the requests for it.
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
	TimestampTz since; /* the view has met locks again and again from then on */
	TimestampTz met_at;
} Obstacle;

typedef struct Runner
{
	View view; /* without what it points to */
	char name[2 * NAMEDATALEN];
	bool has_children;
	SharedView *shared;

	MemoryContext engine_context;
	Engine *engine;
	List *relations;	/* that the engine reads */
	bool stale;			/* DDL may have changed what the engine has compiled */
	bool may_be_broken; /* and that is worth a look even if no row comes */

	TimestampTz not_before; /* by the real clock */
	TimestampTz wake_at;	/* by clock_now() */
	Obstacle obstacle;
	TurnTerms terms; /* the worker sets those about the other views */
	bool was_long;	 /* the last batch would have been too long for a shared seat */

	ViewRequests goal; /* the requests being served; a ticket of zero if none */
	bool owes_batch;

	/* Of the current or last step. */
	ViewRequests requests;	/* those that were waiting */
	TimestampTz step_began; /* by clock_now() */
	bool in_batch;
	bool committed;		 /* it ran a batch */
	SeatKind belongs_in; /* the view leaves if this is not the kind of its seat */
} Runner;

/* The views that this worker holds. */
extern List *runners;

extern void runner_close(Runner *runner);

/* Runs at most one batch. Returns when, by the real clock, it has more to do unprompted. */
extern TimestampTz runner_step(Runner *runner);

/* The process is exiting, with this error, in the middle of the runner's step. */
extern void runner_note_exit(Runner *runner, const ErrorData *error);

#endif
