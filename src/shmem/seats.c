/*
 * seats.c
 *		Seats: the places that workers take, and which of them get a process.
 *
 * A seat stands for one worker that a database needs, whether or not a process is running for it.
 * Waking a vacant seat wakes the launcher, which starts a process.
 *
 *	       seat_find()          seats_start_workers()            seat_take()
 *	free --------------> vacant ---------------------> starting -------------> taken
 *	  ^                    ^                                                    | |
 *	  |                    +-------------------- seat_leave() ------------------+ |
 *	  +----------------------------------------- seat_remove() -------------------+
 *
 * When max_worker_processes leaves too few processes, the registry is "crowded". Shared and logical
 * seats then go first, and running workers are asked to exit in their favor (wanted_since).
 * Temporary seats (backfill and apart) ask for that only when none of them has a process. So
 * however many views are slow or stuck, together they take only one process from the others.
 */
#include "postgres.h"

#include <limits.h>
#include <signal.h>

#include "miscadmin.h"

#include "shmem/registry_internal.h"

/* How long a seat stays empty after its worker died, or while no process can be had. */
#define RESTART_DELAY USECS_PER_SEC
#define CROWDED_RETRY (USECS_PER_SEC / 20)

/* Large backfills at once in one database. More would only compete for the disk and for memory. */
#define MAX_BACKFILLS 2

static void
seat_wake(Seat *seat)
{
	Latch *latch = seat->latch ? seat->latch : registry->launcher;

	seat->wanted = true;
	if (latch != NULL)
		SetLatch(latch);
}

/* Returns NULL if there is no such seat, or no room for it. A new seat calls for a worker. */
Seat *
seat_find(Oid database, int number, bool create)
{
	Seat *unused = NULL;
	int suspensions = 0;

	for (int i = 0; i < registry->nseats; i++)
	{
		Seat *seat = &registry->seats[i];

		if (seat->database == database && seat->number == number)
			return seat;
		if (seat->database == database)
			suspensions = seat->suspensions;
		if (!OidIsValid(seat->database) && unused == NULL)
			unused = seat;
	}
	if (!create || (unused == NULL && registry->nseats == registry->max_seats))
		return NULL;
	if (unused == NULL)
		unused = &registry->seats[registry->nseats++];
	*unused = (Seat){.database = database,
					 .number = number,
					 .catalog_changed = true,
					 .suspensions = suspensions,
					 .wake_at = TIME_MAX};
	seat_wake(unused);
	return unused;
}

/*
 * Wakes a database's seats, or creates seat 0, whose worker will create any others that it needs.
 */
void
registry_wake_locked(Oid database, bool catalog_changed)
{
	bool found = false;

	for (int i = 0; i < registry->nseats; i++)
	{
		Seat *seat = &registry->seats[i];

		if (seat->database != database)
			continue;
		seat->catalog_changed |= catalog_changed;
		seat_wake(seat);
		found = true;
	}
	if (!found)
		(void) seat_find(database, 0, true);
}

/* Returns NULL if the seat was removed, taken or suspended since the launcher asked for us. */
Seat *
seat_take(Oid database, int number)
{
	Seat *seat;

	LWLockAcquire(registry->lock, LW_EXCLUSIVE);
	seat = seat_find(database, number, false);
	if (seat != NULL && seat->pid == 0 && seat->suspensions == 0)
	{
		seat->pid = MyProcPid;
		seat->latch = MyLatch;
		seat->catalog_changed = true;
		seat->settings_changed = false;
	}
	else
		seat = NULL;
	LWLockRelease(registry->lock);
	return seat;
}

/* Vacates the seat. After an unclean exit, work may be left, so the seat calls for a new worker. */
void
seat_leave(Seat *seat, bool cleanly, bool restart_at_once)
{
	LWLockAcquire(registry->lock, LW_EXCLUSIVE);
	seat->pid = 0;
	seat->latch = NULL;
	if (cleanly || restart_at_once)
		seat->not_before = TIME_MIN;
	if (!cleanly)
		seat->wanted = true;
	if (registry->launcher != NULL)
		SetLatch(registry->launcher);
	LWLockRelease(registry->lock);
}

/* Frees the entry of a seat without views. Returns false if news or a suspension would be lost. */
bool
seat_remove(Seat *seat)
{
	bool removed;

	LWLockAcquire(registry->lock, LW_EXCLUSIVE);
	removed = !seat->wanted && !seat->catalog_changed && seat->suspensions == 0;
	if (removed)
		*seat = (Seat){.database = InvalidOid};
	LWLockRelease(registry->lock);
	return removed;
}

/* Clears the seat's news, and returns whether the catalog may have changed. */
bool
seat_take_news(Seat *seat)
{
	bool changed;

	LWLockAcquire(registry->lock, LW_EXCLUSIVE);
	changed = seat->catalog_changed;
	seat->catalog_changed = seat->wanted = false;
	LWLockRelease(registry->lock);
	return changed;
}

bool
seat_catalog_changed(const Seat *seat)
{
	bool changed;

	LWLockAcquire(registry->lock, LW_SHARED);
	changed = seat->catalog_changed;
	LWLockRelease(registry->lock);
	return changed;
}

/* The worker failed to read the catalog, so it puts back the news that it took. */
void
seat_catalog_unread(Seat *seat)
{
	LWLockAcquire(registry->lock, LW_EXCLUSIVE);
	seat->catalog_changed = true;
	LWLockRelease(registry->lock);
}

/* The worker has read the catalog, and found views with these result tables and streams. */
void
seat_catalog_read(const Seat *seat, List *results, List *streams)
{
	LWLockAcquire(registry->lock, LW_EXCLUSIVE);

	/* After further news the lists may lack a new view, whose entry must not be removed. */
	if (!seat->catalog_changed)
		registry_forget(MyDatabaseId, results, streams);

	/* Seat 0 does the database's housekeeping, such as dropping the slots of dropped views. */
	if (results != NIL || seat->number != 0)
		(void) seat_find(MyDatabaseId, 0, true);
	LWLockRelease(registry->lock);

	/* A caller of sync() may be waiting for a view whose entry is gone now. */
	ConditionVariableBroadcast(&registry->served);
}

/* Has the launcher set seat->waiters; see worker/waiters.c. */
void
seat_ask_for_waiters(Seat *seat)
{
	Latch *launcher = registry->launcher;

	if (launcher == NULL)
		return;
	seat->asks_for_waiters = true;
	SetLatch(launcher);
}

/* Returns the seats that have asked since the last call. Like the asking, it takes no lock. */
List *
seats_asking_for_waiters(void)
{
	List *asking = NIL;

	for (int i = 0; i < registry->nseats; i++)
	{
		Seat *seat = &registry->seats[i];

		if (!seat->asks_for_waiters)
			continue;
		seat->asks_for_waiters = false;
		asking = lappend(asking, seat);
	}
	return asking;
}

/* Is any seat waiting for a process? */
bool
seats_are_crowded(void)
{
	return registry != NULL && registry->crowded;
}

/* Since when running workers have been asked to give up their process, or TIME_MAX. */
TimestampTz
processes_wanted_since(void)
{
	return registry->wanted_since;
}

void
seats_set_launcher(Latch *latch)
{
	registry->launcher = latch;
}

/*
 * A worker that is starting counts too. The caller holds the lock, here and down to start_seats().
 */
static bool
has_worker(const Seat *seat)
{
	return OidIsValid(seat->database) &&
		   (seat->pid != 0 || seat->not_before > GetCurrentTimestamp());
}

static int
count_backfills(Oid database)
{
	int count = 0;

	for (int i = 0; i < registry->nseats; i++)
	{
		const Seat *seat = &registry->seats[i];

		count += seat->database == database && seat->kind == SEAT_BACKFILL && has_worker(seat);
	}
	return count;
}

static bool
any_temporary_worker(void)
{
	for (int i = 0; i < registry->nseats; i++)
	{
		if (seat_is_temporary(&registry->seats[i]) && has_worker(&registry->seats[i]))
			return true;
	}
	return false;
}

/* When a seat should get a worker. */
static TimestampTz
start_time(const Seat *seat)
{
	if (!OidIsValid(seat->database) || seat->pid != 0 || seat->suspensions > 0)
		return TIME_MAX;
	if (seat->kind == SEAT_BACKFILL && !has_worker(seat) &&
		count_backfills(seat->database) >= MAX_BACKFILLS)
		return TIME_MAX;
	return seat->wanted ? seat->not_before : Max(seat->not_before, seat->wake_at);
}

static TimestampTz
next_start_time(bool only_temporary)
{
	TimestampTz next = TIME_MAX;

	for (int i = 0; i < registry->nseats; i++)
	{
		TimestampTz time = start_time(&registry->seats[i]);

		if (!only_temporary || seat_is_temporary(&registry->seats[i]))
			next = Min(next, time);
	}
	return next;
}

/*
 * Starts workers for up to "limit" of the temporary seats, or of the other seats. Each call goes on
 * where the last stopped, so that every seat is served even with too few processes. Returns false
 * if no process could be had.
 *
 * A seat whose database is not in the list is freed. Seats that fell due after "listed_at" wait for
 * the next call, whose list is newer.
 */
static bool
start_seats(bool temporary, int limit, List *databases, TimestampTz listed_at,
			bool (*start_worker)(const Seat *seat))
{
	static int turns[2];
	int *turn = &turns[temporary];

	for (int i = 0; i < registry->nseats && limit > 0; i++, *turn = (*turn + 1) % registry->nseats)
	{
		Seat *seat = &registry->seats[*turn % registry->nseats];

		if (seat_is_temporary(seat) != temporary || start_time(seat) > listed_at)
			continue;
		if (!list_member_oid(databases, seat->database))
		{
			registry_forget(seat->database, NIL, NIL);
			seat->database = InvalidOid;
			continue;
		}
		if (!start_worker(seat))
			return false;
		seat->not_before = listed_at + RESTART_DELAY;
		if (processes_are_wanted())
			registry->wanted_since = listed_at;
		limit--;
	}
	return true;
}

/*
 * Starts the workers that are due. "databases" lists those that take connections, as of "now" or
 * later. Returns when to call seats_next_start() again.
 */
TimestampTz
seats_start_workers(List *databases, TimestampTz now, bool (*start_worker)(const Seat *seat))
{
	static TimestampTz starved_since = TIME_MAX; /* of temporary seats, while none has a process */
	bool served = true;
	bool temporary_served;
	TimestampTz next;

	LWLockAcquire(registry->lock, LW_EXCLUSIVE);
	if (starved_since <= now - CROWDED_STAY)
		served = start_seats(true, 1, databases, now, start_worker);
	served = served && start_seats(false, INT_MAX, databases, now, start_worker);
	temporary_served = served ? start_seats(true, INT_MAX, databases, now, start_worker)
							  : next_start_time(true) > now;
	starved_since = temporary_served || any_temporary_worker() ? TIME_MAX : Min(starved_since, now);

	registry->crowded = !served || !temporary_served;
	registry->wanted_since =
		served && starved_since == TIME_MAX ? TIME_MAX : Min(registry->wanted_since, now);
	next = registry->crowded ? now + CROWDED_RETRY : next_start_time(false);
	LWLockRelease(registry->lock);
	if (registry->crowded)
		registry_wake_workers();
	return next;
}

/*
 * Returns when a seat should next get a worker. It first gives a seat to each database that no
 * worker has looked into yet, and leaves in the list those for which there was no room.
 */
TimestampTz
seats_next_start(List **unseen_databases)
{
	TimestampTz next;

	LWLockAcquire(registry->lock, LW_EXCLUSIVE);
	while (*unseen_databases != NIL && seat_find(linitial_oid(*unseen_databases), 0, true) != NULL)
		*unseen_databases = list_delete_first(*unseen_databases);
	next = next_start_time(false);
	if (next > GetCurrentTimestamp())
	{
		registry->crowded = false;
		registry->wanted_since = TIME_MAX;
	}
	LWLockRelease(registry->lock);
	return next;
}

/*
 * Adds 1 or -1 to the number of statements that need the database to themselves, or 0 just to ask.
 * Its workers are terminated, and none starts until the number is zero again. Returns whether a
 * worker is still running there.
 */
bool
seats_change_suspensions(Oid database, int change)
{
	bool running = false;

	LWLockAcquire(registry->lock, LW_EXCLUSIVE);
	if (change > 0)
		(void) seat_find(database, 0, true);
	for (int i = 0; i < registry->nseats; i++)
	{
		Seat *seat = &registry->seats[i];

		if (seat->database != database)
			continue;
		seat->suspensions = Max(0, seat->suspensions + change);
		running |= seat->pid != 0;
		if (change > 0 && seat->pid != 0)
			kill(seat->pid, SIGTERM);
		if (change < 0)
		{
			seat->not_before = TIME_MIN;
			seat_wake(seat);
		}
	}
	LWLockRelease(registry->lock);
	return running;
}

/* Has the workers of these databases replaced by new processes. InvalidOid stands for all. */
void
seats_note_settings(List *databases)
{
	LWLockAcquire(registry->lock, LW_EXCLUSIVE);
	for (int i = 0; i < registry->nseats; i++)
	{
		Seat *seat = &registry->seats[i];

		seat->settings_changed |=
			list_member_oid(databases, seat->database) || list_member_oid(databases, InvalidOid);
	}
	LWLockRelease(registry->lock);
}
