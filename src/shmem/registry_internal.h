/*
 * registry_internal.h
 *		The registry itself, for the files of this folder only.
 */
#ifndef WINDOWSTREAM_REGISTRY_INTERNAL_H
#define WINDOWSTREAM_REGISTRY_INTERNAL_H

#include "storage/condition_variable.h"

#include "shmem/shared_view.h"

typedef struct Registry
{
	LWLock *lock; /* guards all but the atomics and what state_lock guards */
	int state_tranche;
	Latch *launcher;
	bool crowded;			  /* a seat is waiting for a process */
	TimestampTz wanted_since; /* since when workers are asked to exit, or TIME_MAX */
	ConditionVariable served;
	pg_atomic_uint64 fixed_clock;
	int nseats; /* entries from here on are free */
	int max_seats;
	Seat seats[FLEXIBLE_ARRAY_MEMBER];
} Registry;

/* NULL without shared_preload_libraries. */
extern Registry *registry;

/* The caller holds the registry's lock, exclusively if anything may be changed. */
extern Seat *seat_find(Oid database, int number, bool create);
extern SharedView *shared_view_find(Oid result, bool create);
extern void registry_wake_locked(Oid database, bool catalog_changed);
extern void registry_forget(Oid database, List *except_views, List *except_streams);

#endif
