/*
 * standing.c
 *		What follows from the way a view's turn ended: where and when it runs next, and how.
 *
 * A view's "standing" is its record of failures, its timers, and the kind of seat that it needs. It
 * is kept in shared memory, because it must outlast the engine, which every error closes, and the
 * process, which the view may leave or bring down.
 *
 *	The turn									The view
 *	committed									is in good standing again
 *	raised an error that a row may cause		is run again at once, carefully
 *	met a lock, a cancel or a conflict			is run again shortly
 *	kept the other views of its seat waiting	is set apart: it gets a seat of its own
 *	gave way to a waiter						is run again, and in the end with more patience
 *	ended its process							is set apart, and fails if that happens again
 *	stalled										is set apart, and fails
 *	raised any other error						fails
 *
 * A "careful" batch guards each call that may raise with a subtransaction, to find the row or
 * window at fault. "Patience" is how long a turn may keep a waiter waiting. A "stuck" view is one
 * that failed by stalling or by ending its process.
 *
 * A view moves between seats like this, except that one with a logical source never leaves its own:
 *
 *	            a large backfill is due              it holds others up, or is stuck
 *	BACKFILL <------------------------- SHARED -----------------------------------> APART
 *	         ------------------------->        <-----------------------------------
 *	            the backfill is done                 no long turn until calm_at
 *
 * A failed view is retried after a delay that doubles each time. A view that is paused or waits for
 * such a retry does so in its shared seat, where it takes no process, and moves to the seat that it
 * needs for each attempt.
 */
#include "postgres.h"

#include "mb/pg_wchar.h"

#include "settings.h"
#include "shmem/area.h"
#include "worker/standing.h"
#include "worker/worker.h"

#define FIRST_BACKOFF (USECS_PER_SEC / 4)
#define MAX_BACKOFF_DOUBLINGS 7
#define STUCK_BACKOFF_DOUBLINGS 3 /* extra, as each attempt holds a process for seconds */
#define MAX_SETBACKS 20
#define CAREFUL_TIME (30 * USECS_PER_SEC)

/* After so many turns in a row have given way to waiters, the view is given more patience. */
#define FREE_INTERRUPTIONS 3

/*
 * A view returns to its shared seat after this long without a long turn. The time doubles whenever
 * the view is set apart anew.
 */
#define CALM_TIME USECS_PER_MINUTE
#define MAX_CALM_DOUBLINGS 8

static void
forget_failures(Standing *standing)
{
	standing->troubles = (Troubles){0};
}

void
standing_reset(Runner *runner, const View *changed)
{
	Standing *standing = &runner->shared->standing;

	forget_failures(standing);

	/*
	 * The view may have been paused unnoticed, which must not count towards idle_timeout. A new
	 * definition shows that the change was replace_view(), after which the stream is as quiet.
	 */
	if (changed->paused || changed->definition == runner->view.definition ||
		!OidIsValid(runner->view.definition))
		standing->timers.is_set = false;
}

void
standing_restore_timers(Runner *runner)
{
	const Timers *saved = &runner->shared->standing.timers;
	EngineTimers timers = {saved->caught_up_at, saved->next_early_results,
						   runner->shared->status.checkpoint_micros};

	if (!saved->is_set || saved->rows_read != engine_status(runner->engine).counters->rows_read)
		return;

	/* Count the time up to the failure towards idle_timeout, but not the time spent failed. */
	if (saved->caught_up_at != TIME_MIN && saved->failed_at != TIME_MAX)
		timers.caught_up_at += Max(0, clock_now() - saved->failed_at);
	engine_set_timers(runner->engine, timers);
}

/* The view stays careful until it is past the row or the watermark at which it raised. */
bool
standing_is_careful(const Runner *runner)
{
	const Standing *standing = &runner->shared->standing;
	const ProgressCounters *counters = engine_status(runner->engine).counters;

	return standing->careful_until != 0 &&
		   (GetCurrentTimestamp() < standing->careful_until ||
			counters->rows_read < standing->careful_until_row ||
			counters->watermark < standing->careful_until_watermark);
}

/*
 * A turn may keep a waiter waiting as long as the interrupted turns lasted together. That sum at
 * least doubles with each further interruption, so a turn of any length finishes in the end.
 */
int64
standing_patience(const Runner *runner)
{
	const Troubles *troubles = &runner->shared->standing.troubles;

	return troubles->interruptions < FREE_INTERRUPTIONS ? GRACE : Max(GRACE, troubles->time_lost);
}

static void
set_apart(Runner *runner)
{
	Standing *standing = &runner->shared->standing;

	if (standing->needs == SEAT_SHARED)
		standing->departures++;
	standing->needs = SEAT_APART;
	standing->calm_at = GetCurrentTimestamp() +
						(CALM_TIME << Min(Max(standing->departures - 1, 0), MAX_CALM_DOUBLINGS));
}

void
standing_after_commit(Runner *runner, const ProgressCounters *before, TurnReport turn)
{
	Standing *standing = &runner->shared->standing;
	EngineStatus engine = engine_status(runner->engine);

	forget_failures(standing);
	standing->timers = (Timers){.is_set = true,
								.rows_read = engine.counters->rows_read,
								.caught_up_at = engine.timers.caught_up_at,
								.failed_at = TIME_MAX,
								.next_early_results = engine.timers.next_early_results};
	if (engine.careful &&
		(standing->careful_until == TIME_MAX ||
		 engine.counters->quarantined[REASON_ERROR] > before->quarantined[REASON_ERROR]))
		standing->careful_until = GetCurrentTimestamp() + CAREFUL_TIME;
	runner->was_long = turn.length >= runner->terms.max_length;
	if (standing->needs == SEAT_BACKFILL && !engine.backfilling)
		standing->needs = SEAT_SHARED;
	else if (standing->needs == SEAT_APART && runner->was_long)
		set_apart(runner);
}

static void
copy_text(char *to, const char *from)
{
	int length = pg_mbcliplen(from, (int) strlen(from), STATUS_TEXT_SIZE - 1);

	strlcpy(to, from, length + 1);
}

static void
report_failure(Runner *runner, const ErrorData *error)
{
	ViewStatus status = runner->shared->status;
	char *message =
		error->detail ? psprintf("%s: %s", error->message, error->detail) : error->message;

	ereport(LOG, errmsg("windowstream view \"%s\" failed: %s", runner->name, error->message),
			error->detail ? errdetail_internal("%s", error->detail) : 0,
			error->hint ? errhint("%s", error->hint) : 0,
			error->context ? (errcontext("%s", error->context)) : 0);
	status.failed = true;
	status.error_at = GetCurrentTimestamp();
	copy_text(status.error, message);
	copy_text(status.error_hint, error->hint ? error->hint : "");
	shared_view_set_status(runner->shared, &status);
}

/*
 * Schedules the retry of a failed view. Reading the catalog clears runner->not_before, so DDL that
 * may have removed the cause brings a retry at once. Where an attempt takes a process of its own,
 * retry_at is used instead, which DDL does not clear.
 */
static void
back_off(Runner *runner, bool until_ddl)
{
	Standing *standing = &runner->shared->standing;
	int doublings = standing->troubles.failures++;
	TimestampTz retry_at;

	if (standing->troubles.stuck)
		doublings += STUCK_BACKOFF_DOUBLINGS;
	retry_at = GetCurrentTimestamp() + (FIRST_BACKOFF << Min(doublings, MAX_BACKOFF_DOUBLINGS));
	if (standing->troubles.stuck || seat_is_temporary(my_seat))
		standing->troubles.retry_at = retry_at;
	else
		runner->not_before = until_ddl ? TIME_MAX : retry_at;
	standing->timers.failed_at = Min(standing->timers.failed_at, runner->step_began);
}

/* Fails a view that stalled or ended its process. The error's context names the function. */
static void
fail_as_stuck(Runner *runner, const ErrorData *error, char *message, char *hint)
{
	ErrorData failure = {.message = message, .hint = hint};

	if (error->context != NULL)
	{
		failure.detail = pstrdup(error->context);
		for (char *end = failure.detail; (end = strchr(end, '\n')) != NULL;)
			*end = ' ';
	}
	report_failure(runner, &failure);
	runner->shared->standing.troubles.stuck = true;
	set_apart(runner);
	back_off(runner, false);
}

/* Acts on a turn that the watch cut short. Returns whether the view has failed. */
static bool
follow_verdict(Runner *runner, const ErrorData *error, TurnReport turn)
{
	Troubles *troubles = &runner->shared->standing.troubles;

	if (turn.verdict == VERDICT_STALLED && turn.awaited_lock)
	{
		fail_as_stuck(
			runner, error,
			psprintf("a lock was not granted within %g s", stall_timeout_ms / 1000.0),
			"End the transaction that holds the lock, or raise windowstream.stall_timeout.");
		return true;
	}
	if (turn.verdict == VERDICT_STALLED)
	{
		fail_as_stuck(runner, error,
					  psprintf("a function did not return within %g s", stall_timeout_ms / 1000.0),
					  "Correct the function, or raise windowstream.stall_timeout.");
		return true;
	}
	runner->not_before = GetCurrentTimestamp() + LOCK_RETRY;
	if (turn.verdict == VERDICT_VIEW_WANTED)
		return false;
	if (turn.verdict == VERDICT_SEAT_WANTED)
	{
		ereport(LOG,
				errmsg("windowstream view \"%s\" holds others up, and gets a worker of its own",
					   runner->name));
		set_apart(runner);
		return false;
	}
	if (troubles->stuck && turn.stall >= SUSPICIOUS_STALL)
	{
		back_off(runner, false);
		return true;
	}
	troubles->interruptions++;
	troubles->time_lost += turn.length;
	if (turn.verdict != VERDICT_PROCESS_WANTED)
		return false;

	/* With too few processes, each attempt is cut short before stall_timeout, so sum the stalls. */
	troubles->time_stalled += turn.stall;
	if (stall_timeout_ms == 0 || troubles->time_stalled < stall_timeout_ms * INT64CONST(1000))
		return false;
	fail_as_stuck(runner, error, "a function did not return before its worker was needed elsewhere",
				  "Correct the function, or raise max_worker_processes.");
	return true;
}

/*
 * Is the error worth a retry that does not count as a failure? A lock on a table always is, since
 * tables may be locked for long. Cancels and conflicts are, up to MAX_SETBACKS in a row.
 */
static bool
is_transient(Runner *runner, const ErrorData *error)
{
	int code = error->sqlerrcode;

	if (code == ERRCODE_LOCK_NOT_AVAILABLE && error->context == NULL)
		return true;

	/* The wait was for a row, or inside a function. Let the view wait where it delays no other. */
	if (code == ERRCODE_LOCK_NOT_AVAILABLE && my_seat->kind == SEAT_SHARED)
		set_apart(runner);

	/* A function that is replaced in the middle of a batch may raise anything. */
	return ((runner->in_batch && runner->may_be_broken) || code == ERRCODE_LOCK_NOT_AVAILABLE ||
			code == ERRCODE_QUERY_CANCELED ||
			ERRCODE_TO_CATEGORY(code) == ERRCODE_TRANSACTION_ROLLBACK) &&
		   ++runner->shared->standing.troubles.setbacks <= MAX_SETBACKS;
}

bool
standing_after_error(Runner *runner, const ErrorData *error, TurnReport turn)
{
	Standing *standing = &runner->shared->standing;
	bool lacked_memory = area_recover_from_error();

	if (turn.verdict != VERDICT_NONE)
		return follow_verdict(runner, error, turn);
	if (runner->in_batch && !engine_status(runner->engine).careful && error_blames_values(error))
	{
		standing->careful_until = TIME_MAX; /* CAREFUL_TIME starts at the next commit */
		standing->careful_until_row = engine_status(runner->engine).counters->rows_read;
		standing->careful_until_watermark = engine_status(runner->engine).counters->watermark;
		return false;
	}
	if (lacked_memory || is_transient(runner, error))
	{
		bool waited = error->sqlerrcode == ERRCODE_LOCK_NOT_AVAILABLE &&
					  runner->terms.has_neighbors && standing->needs == SEAT_SHARED;

		/* The seat's other views were held up by this wait, so leave them twice as long. */
		runner->not_before = GetCurrentTimestamp() + LOCK_RETRY + (waited ? 2 * turn.length : 0);
		return false;
	}
	report_failure(runner, error);
	back_off(runner, error->sqlerrcode == ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE);
	return true;
}

/* The first exit may have been pg_terminate_backend(), so only a second one fails the view. */
bool
standing_after_exit(Runner *runner, const ErrorData *error, TurnReport turn)
{
	set_apart(runner);
	if (turn.verdict != VERDICT_NONE)
		return follow_verdict(runner, error, turn);
	if (runner->shared->standing.troubles.exits++ == 0)
		return false;
	fail_as_stuck(runner, error, psprintf("its worker exited repeatedly: %s", error->message),
				  "Look in the server's log for what ends the worker.");
	return true;
}

SeatKind
standing_choose_seat(Runner *runner, bool is_due, TimestampTz *ask_at)
{
	Standing *standing = &runner->shared->standing;

	if (my_seat->kind == SEAT_LOGICAL)
		return SEAT_LOGICAL;
	if (runner->view.paused || !is_due)
		return SEAT_SHARED;
	if (my_seat->kind == SEAT_APART && runner->engine != NULL && !runner->owes_batch)
	{
		if (GetCurrentTimestamp() >= standing->calm_at ||
			(seats_are_crowded() && !runner->was_long))
			standing->needs = SEAT_SHARED;
		*ask_at = Min(*ask_at, standing->calm_at);
	}
	return standing->needs;
}
