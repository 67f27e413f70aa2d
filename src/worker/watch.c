/*
 * watch.c
 *		Watches a view's turn from a timer, and cuts the turn short when it holds others up.
 *
 * A turn is one transaction of a view: the opening of its engine, or a batch. It runs users' code,
 * which may never return, so only a signal handler can keep it in bounds. The handler samples the
 * turn every 50 ms. A turn "stalls" while the samples show no progress. When the handler reaches a
 * "verdict", it cancels the transaction, which loses nothing but time. standing.c decides what
 * becomes of the view.
 *
 * PL/pgSQL can trap a cancel. So a turn with a verdict never commits, whatever its functions
 * return, and if several cancels are swallowed the process exits.
 *
 * A signal handler cannot look at the lock table, so it asks the launcher to; see waiters.c. Nor
 * can it take the registry's lock. It uses its seat without: a stale value costs at most one turn.
 */
#include "postgres.h"

#include "executor/instrument.h"
#include "miscadmin.h"
#include "utils/timeout.h"
#include "utils/wait_event.h"

#include "settings.h"
#include "shmem/fail_point.h"
#include "util/heartbeat.h"
#include "worker/watch.h"
#include "worker/worker.h"

#define SAMPLE_MS 50
#define SAMPLE_INTERVAL (SAMPLE_MS * INT64CONST(1000))

/* Most turns end sooner than this, and never trouble the launcher. */
#define ASK_AFTER (2 * SAMPLE_INTERVAL)

/*
 * A stalled turn keeps a process that another seat wants at most this long, whatever its patience.
 */
#define MAX_CROWDED_STALL (2 * USECS_PER_SEC)

#define MAX_CANCELS 3

/*
 * Several views of a seat may stall one after another. To bound the others' wait, each turn that is
 * cut short halves the stall allowed to the next, for OVERRUN_MEMORY.
 */
#define OVERRUN_MEMORY (2 * USECS_PER_SEC)
#define MAX_HALVINGS 2

#define WAIT_CLASS_MASK 0xFF000000U

typedef struct Watch
{
	bool active;
	TurnTerms terms;
	TimestampTz began;
	int64 work;		  /* count_work() at the last sample */
	int64 stall;	  /* counted in samples, so a machine that was suspended has not stalled */
	int64 lock_delay; /* how long somebody has been waiting for a lock */
	bool awaits_lock;
	Verdict verdict;
	int cancels;
} Watch;

static volatile Watch watch;
static TimeoutId timer;
static TurnReport report;

static uint32
wait_class(void)
{
	return *(volatile uint32 *) my_wait_event_info & WAIT_CLASS_MASK;
}

static int64
count_work(void)
{
	return pgBufferUsage.shared_blks_hit + pgBufferUsage.shared_blks_read +
		   pgBufferUsage.temp_blks_read + pgBufferUsage.temp_blks_written + pgWalUsage.wal_records;
}

/*
 * Progress is a heartbeat. The engine's own sorts, scans and waits have none but do end, so buffer
 * use, WAL and waits count too, unless they happen inside a user's function.
 */
static bool
made_progress(void)
{
	int64 work = count_work();
	bool is_busy = work != watch.work || (wait_class() != 0 && wait_class() != PG_WAIT_TIMEOUT);
	bool progress = heartbeat_seen || (is_busy && !inside_function());

	watch.work = work;
	heartbeat_seen = false;
	return progress;
}

static bool
must_yield_lock(LockWaiters waiters)
{
	bool is_patient = watch.terms.patience > GRACE && waiters != WAITERS_FOR_VIEW;

	/* We wait while others wait for us. In a deadlock, the user's statement could be the victim. */
	if (waiters != WAITERS_NONE && watch.awaits_lock && !is_patient)
		return true;

	/*
	 * Those who wait only for our commit block nobody, so as a rule they can wait. But REINDEX
	 * CONCURRENTLY would wait out the stall of every stuck view in each of its phases.
	 */
	if (waiters < WAITERS_FOR_TABLE)
		return waiters == WAITERS_FOR_END && watch.terms.was_stuck &&
			   watch.stall >= SUSPICIOUS_STALL;
	if (watch.stall >= SUSPICIOUS_STALL && (!is_patient || watch.terms.was_stuck))
		return true;
	return watch.lock_delay >= (is_patient ? watch.terms.patience : GRACE);
}

static int
recent_overruns(TimestampTz now)
{
	return now - my_seat->overran_at < OVERRUN_MEMORY ? my_seat->overruns : 0;
}

static bool
must_yield_seat(TimestampTz now)
{
	bool is_wanted = my_seat->catalog_changed || processes_are_wanted();

	if (watch.stall >= SUSPICIOUS_STALL >> Min(recent_overruns(now), MAX_HALVINGS))
		return is_wanted || watch.terms.has_neighbors;
	if (watch.terms.has_neighbors)
		is_wanted |= my_seat->wanted || now >= watch.terms.neighbors_due;
	return is_wanted && now - watch.began >= watch.terms.max_length;
}

static bool
must_yield_process(TimestampTz now)
{
	if (watch.terms.was_stuck && watch.stall >= SUSPICIOUS_STALL && seats_are_crowded())
		return true;
	if (!processes_are_wanted())
		return false;
	return watch.stall >= MAX_CROWDED_STALL ||
		   now - Max(processes_wanted_since(), watch.began) >= watch.terms.patience;
}

static Verdict
judge(TimestampTz now, LockWaiters waiters)
{
	if (stall_timeout_ms > 0 && watch.stall >= stall_timeout_ms * INT64CONST(1000))
		return VERDICT_STALLED;
	if (must_yield_lock(waiters))
		return waiters == WAITERS_FOR_VIEW ? VERDICT_VIEW_WANTED : VERDICT_LOCK_WANTED;
	if (my_seat->kind == SEAT_SHARED && must_yield_seat(now))
		return VERDICT_SEAT_WANTED;
	if (seat_is_temporary(my_seat) && must_yield_process(now))
		return VERDICT_PROCESS_WANTED;
	return VERDICT_NONE;
}

/*
 * Cancels the turn, or ends the process after MAX_CANCELS. A cancel that is still pending was not
 * swallowed: the code has not checked for interrupts, and would not notice an exit either.
 */
static void
interrupt_turn(void)
{
	if (QueryCancelPending && watch.cancels > 0)
		return;
	if (watch.cancels++ < MAX_CANCELS)
		QueryCancelPending = true;
	else
		ProcDiePending = true;
	InterruptPending = true;
}

/* Runs in a signal handler. */
static void
take_sample(void)
{
	TimestampTz now = GetCurrentTimestamp();
	LockWaiters waiters = my_seat->waiters;

	if (!watch.active || fail_point_holds)
		return;
	if (watch.verdict == VERDICT_NONE)
	{
		watch.stall = made_progress() ? 0 : watch.stall + SAMPLE_INTERVAL;
		watch.lock_delay = waiters >= WAITERS_FOR_TABLE ? watch.lock_delay + SAMPLE_INTERVAL : 0;
		watch.awaits_lock = wait_class() == PG_WAIT_LOCK;
		turn_should_end = waiters >= WAITERS_FOR_TABLE;
		watch.verdict = judge(now, waiters);
	}
	if (watch.verdict != VERDICT_NONE)
		interrupt_turn();
	else if (now - watch.began >= ASK_AFTER)
		seat_ask_for_waiters(my_seat);
}

void
watch_init(void)
{
	timer = RegisterTimeout(USER_TIMEOUT, take_sample);
}

void
watch_start(const TurnTerms *terms)
{
	TimestampTz now = GetCurrentTimestamp();

	my_seat->definition = terms->definition;
	my_seat->waiters = WAITERS_NONE;
	turn_should_end = false;
	watch = (Watch){.active = true, .terms = *terms, .began = now};
	enable_timeout_every(timer, now + SAMPLE_INTERVAL, SAMPLE_MS);
}

void
watch_stop(void)
{
	TimestampTz now;

	if (!watch.active)
		return;
	now = GetCurrentTimestamp();
	watch.active = false;
	disable_timeout(timer, false);
	if (watch.verdict != VERDICT_NONE)
		QueryCancelPending = false;
	if (watch.verdict == VERDICT_SEAT_WANTED)
	{
		my_seat->overruns = recent_overruns(now) + 1;
		my_seat->overran_at = now;
	}
	report = (TurnReport){.verdict = watch.verdict,
						  .length = Max(report.length, now - watch.began),
						  .stall = watch.stall,
						  .awaited_lock = watch.awaits_lock};
}

void
watch_finish(void)
{
	disable_timeout(timer, false);

	/* If the first cancel has not been acted on, nothing was disturbed, and the work is done. */
	if (watch.cancels == 1 && QueryCancelPending)
	{
		QueryCancelPending = false;
		watch.verdict = VERDICT_NONE;
	}
	watch_stop();
	if (watch.verdict != VERDICT_NONE)
		ereport(ERROR, errcode(ERRCODE_QUERY_CANCELED),
				errmsg("canceling a batch in which a function trapped a cancel request"));
}

TurnReport
watch_take_report(void)
{
	TurnReport taken = report;

	report = (TurnReport){0};
	return taken;
}
