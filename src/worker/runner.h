/*
 * runner.h
 *		A worker's care of one view: its transactions, its failures, and the requests for it.
 */
#ifndef WINDOWSTREAM_RUNNER_H
#define WINDOWSTREAM_RUNNER_H

#include "engine/engine.h"

typedef struct Runner
{
	View view; /* without what it points to */
	char name[2 * NAMEDATALEN];
	bool has_children;
	ViewSlot *slot;

	MemoryContext engine_context;
	Engine *engine;
	List *relations; /* that the engine reads */
	bool stale;		 /* DDL may have changed what the engine has compiled */

	TimestampTz not_before; /* by the real clock */
	TimestampTz wake_at;	/* by clock_now() */
	int failures;			/* in a row */
	int setbacks;			/* cancels and conflicts, in a row */
	TimestampTz careful_until;
	int64 careful_until_row;

	ViewRequests goal; /* the requests being served; a ticket of zero if none */
	bool owes_batch;
	bool in_batch;
	bool committed; /* the last step ran a batch */
	bool leaves;	/* it belongs in another seat now */
} Runner;

extern void runner_close(Runner *runner);

/* Runs at most one batch. Returns when, by the real clock, it has more to do unprompted. */
extern TimestampTz runner_step(Runner *runner);

#endif
