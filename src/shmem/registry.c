/*
 * registry.c
 *		Sets up the registry, and wakes workers after commits.
 */
#include "postgres.h"

#include "access/xact.h"
#include "miscadmin.h"
#include "storage/ipc.h"
#include "storage/shmem.h"
#include "utils/hsearch.h"

#include "settings.h"
#include "shmem/area.h"
#include "shmem/fail_point.h"
#include "shmem/queue_tails.h"
#include "shmem/registry_internal.h"

/* Extra seats, so that workers can look into databases even if every view has a seat of its own. */
#define SPARE_SEATS 64

/* Counts the commits to a table that views read. */
typedef struct StreamSignal
{
	RelationKey key;
	pg_atomic_uint64 commits;
	pg_atomic_uint32 armed; /* a worker wants to be woken by the next one */
} StreamSignal;

Registry *registry;

static HTAB *shared_views;
static HTAB *signals;
static Oid wake_at_commit;

static Size
registry_size(void)
{
	return offsetof(Registry, seats) + sizeof(Seat) * (2 * max_views + SPARE_SEATS);
}

void
registry_request_shmem(void)
{
	RequestAddinShmemSpace(registry_size());
	RequestAddinShmemSpace(hash_estimate_size(max_views, sizeof(SharedView)));
	RequestAddinShmemSpace(hash_estimate_size(max_views, sizeof(StreamSignal)));
	RequestAddinShmemSpace(area_shmem_size());
	RequestAddinShmemSpace(fail_point_shmem_size());
	RequestAddinShmemSpace(queue_tails_shmem_size());
	RequestNamedLWLockTranche(EXTENSION_NAME, 1);
}

static HTAB *
shared_table(const char *name, Size entry_size)
{
	HASHCTL info = {.keysize = sizeof(RelationKey), .entrysize = entry_size};

	return ShmemInitHash(name, max_views, max_views, &info,
						 HASH_ELEM | HASH_BLOBS | HASH_FIXED_SIZE);
}

void
registry_shmem_init(void)
{
	bool found;

	LWLockAcquire(AddinShmemInitLock, LW_EXCLUSIVE);
	registry = ShmemInitStruct("windowstream registry", registry_size(), &found);
	if (!found)
	{
		memset(registry, 0, registry_size());
		registry->lock = &GetNamedLWLockTranche(EXTENSION_NAME)->lock;
		registry->state_tranche = LWLockNewTrancheId();
		registry->max_seats = 2 * max_views + SPARE_SEATS;
		registry->wanted_since = TIME_MAX;
		ConditionVariableInit(&registry->served);
		pg_atomic_init_u64(&registry->fixed_clock, (uint64) TIME_MIN);
	}
	shared_views = shared_table("windowstream views", sizeof(SharedView));
	signals = shared_table("windowstream streams", sizeof(StreamSignal));
	area_shmem_init();
	fail_point_shmem_init();
	queue_tails_shmem_init();
	LWLockRelease(AddinShmemInitLock);
	LWLockRegisterTranche(registry->state_tranche, "WindowstreamView");
}

bool
registry_exists(void)
{
	return registry != NULL;
}

void
registry_require(void)
{
	if (registry == NULL)
		ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
				errmsg("windowstream must be loaded through shared_preload_libraries"),
				errhint("Add windowstream to shared_preload_libraries in postgresql.conf, and "
						"restart the server."));
}

/* The clock that commit times, idleness and early results follow. Tests can fix it. */
TimestampTz
clock_now(void)
{
	TimestampTz fixed =
		registry ? (TimestampTz) pg_atomic_read_u64(&registry->fixed_clock) : TIME_MIN;

	return fixed == TIME_MIN ? GetCurrentTimestamp() : fixed;
}

/* TIME_MIN brings the real clock back. */
void
clock_fix(TimestampTz time)
{
	pg_atomic_write_u64(&registry->fixed_clock, (uint64) time);
}

void
registry_wake(Oid database, bool catalog_changed)
{
	LWLockAcquire(registry->lock, LW_EXCLUSIVE);
	registry_wake_locked(database, catalog_changed);
	LWLockRelease(registry->lock);
}

/* Wakes the workers that are running, in every database. */
void
registry_wake_workers(void)
{
	LWLockAcquire(registry->lock, LW_SHARED);
	for (int i = 0; i < registry->nseats; i++)
	{
		if (OidIsValid(registry->seats[i].database) && registry->seats[i].latch != NULL)
			SetLatch(registry->seats[i].latch);
	}
	LWLockRelease(registry->lock);
}

static void
wake_after_commit(XactEvent event, void *arg)
{
	if (!OidIsValid(wake_at_commit))
		return;
	if (event == XACT_EVENT_COMMIT)
		registry_wake(wake_at_commit, true);
	if (event == XACT_EVENT_COMMIT || event == XACT_EVENT_ABORT || event == XACT_EVENT_PREPARE)
		wake_at_commit = InvalidOid;
}

/* Has a database's workers read the catalog again, if this transaction commits. */
void
registry_wake_database_at_commit(Oid database)
{
	static bool registered;

	if (registry == NULL)
		return;
	if (!registered)
		RegisterXactCallback(wake_after_commit, NULL);
	registered = true;
	wake_at_commit = database;
}

void
registry_wake_at_commit(void)
{
	registry_wake_database_at_commit(MyDatabaseId);
}

/* Returns NULL if the view has no entry, or there is no room to create one. */
SharedView *
shared_view_find(Oid result, bool create)
{
	RelationKey key = {MyDatabaseId, result};
	bool found;
	SharedView *shared =
		hash_search(shared_views, &key, create ? HASH_ENTER_NULL : HASH_FIND, &found);

	if (shared != NULL && !found)
	{
		*shared = (SharedView){.key = key, .requests.advance_to = TIME_MIN};
		LWLockInitialize(&shared->state_lock, registry->state_tranche);
	}
	return shared;
}

/* Removes a database's views and streams, except those listed and views that a worker holds. */
void
registry_forget(Oid database, List *except_views, List *except_streams)
{
	HASH_SEQ_STATUS scan;
	SharedView *shared;
	StreamSignal *signal;

	hash_seq_init(&scan, shared_views);
	while ((shared = hash_seq_search(&scan)) != NULL)
	{
		if (shared->key.database == database && shared->status.pid == 0 &&
			!list_member_oid(except_views, shared->key.relation))
			(void) hash_search(shared_views, &shared->key, HASH_REMOVE, NULL);
	}
	hash_seq_init(&scan, signals);
	while ((signal = hash_seq_search(&scan)) != NULL)
	{
		if (signal->key.database == database &&
			!list_member_oid(except_streams, signal->key.relation))
			(void) hash_search(signals, &signal->key, HASH_REMOVE, NULL);
	}
}

/*
 * Announces a commit to the stream. Call it once the rows are visible. Only the first commit after
 * a stream_watch() wakes the workers, so writers to a busy view seldom need the exclusive lock.
 */
void
stream_signal_commit(Oid stream)
{
	RelationKey key = {MyDatabaseId, stream};
	StreamSignal *signal;
	bool wake = true;

	if (registry == NULL)
		return;
	LWLockAcquire(registry->lock, LW_SHARED);
	signal = hash_search(signals, &key, HASH_FIND, NULL);
	if (signal != NULL)
	{
		pg_atomic_fetch_add_u64(&signal->commits, 1);
		wake = pg_atomic_exchange_u32(&signal->armed, 0) != 0;
	}
	LWLockRelease(registry->lock);

	/* A stream that no worker knows of may have come with a restore or a template. */
	if (wake)
		registry_wake(MyDatabaseId, signal == NULL);
}

/* Returns a number that every commit to the stream changes, and asks to be woken by the next. */
uint64
stream_watch(Oid stream)
{
	RelationKey key = {MyDatabaseId, stream};
	StreamSignal *signal;
	uint64 commits = (uint64) GetCurrentTimestamp();
	bool found;

	LWLockAcquire(registry->lock, LW_EXCLUSIVE);
	signal = hash_search(signals, &key, HASH_ENTER_NULL, &found);
	if (signal != NULL)
	{
		/*
		 * Start from the time, so that a recreated entry repeats no number that a worker has seen.
		 */
		if (!found)
			pg_atomic_init_u64(&signal->commits, commits);
		pg_atomic_init_u32(&signal->armed, 1);
		commits = pg_atomic_read_u64(&signal->commits);
	}
	LWLockRelease(registry->lock);
	return commits;
}
