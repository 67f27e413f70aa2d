/*
 * registry.h
 *		What backends, workers and the launcher tell each other about views.
 *
 * The registry is the extension's fixed shared memory: the seats of workers (seats.h), an entry for
 * each view (shared_view.h), and a commit counter for each stream. One LWLock guards it, and only
 * this folder takes that lock. Nothing here is durable: workers rebuild it from the catalog.
 */
#ifndef WINDOWSTREAM_REGISTRY_H
#define WINDOWSTREAM_REGISTRY_H

#include "util/times.h"

extern void registry_request_shmem(void);
extern void registry_shmem_init(void);

/* There is no registry without shared_preload_libraries. The second raises an error then. */
extern bool registry_exists(void);
extern void registry_require(void);

extern TimestampTz clock_now(void);
extern void clock_fix(TimestampTz time);

extern void registry_wake(Oid database, bool catalog_changed);
extern void registry_wake_workers(void);
extern void registry_wake_at_commit(void);
extern void registry_wake_database_at_commit(Oid database);

extern void stream_signal_commit(Oid stream);
extern uint64 stream_watch(Oid stream);

#endif
