/*
 * area.c
 *		The dynamic shared memory that holds the state of all views, within its budget.
 *
 * One DSA area serves every database, up to windowstream.max_state_memory. A view may take whatever
 * is free. When a small view finds no room, it is "starved": for the next minute every view is held
 * to an equal share, and larger ones spill the rest.
 */
#include "postgres.h"

#include "port/atomics.h"
#include "storage/lwlock.h"
#include "storage/shmem.h"
#include "utils/memutils.h"
#include "utils/timestamp.h"

#include "settings.h"
#include "shmem/area.h"
#include "shmem/registry.h"

/* The first part lies in the main segment, so that small views need no other. */
#define INITIAL_SIZE ((Size) 1024 * 1024)

/* How long a shortage, of the system's memory or of a fair share, is remembered. */
#define SHORTAGE_USECS (60 * USECS_PER_SEC)

typedef struct AreaControl
{
	pg_atomic_uint64 allocated;
	pg_atomic_uint32 holders;		/* views that keep state here */
	pg_atomic_uint64 starved_until; /* a view could not get its fair share */
	pg_atomic_uint64 capped_until;	/* the system refused another segment */
	int tranche;
} AreaControl;

static AreaControl *control;
static dsa_area *area;
static bool allocating;

static void *
area_place(void)
{
	return (char *) control + MAXALIGN(sizeof(AreaControl));
}

Size
area_shmem_size(void)
{
	return MAXALIGN(sizeof(AreaControl)) + INITIAL_SIZE;
}

void
area_shmem_init(void)
{
	bool found;
	dsa_area *created;

	control = ShmemInitStruct("windowstream state", area_shmem_size(), &found);
	if (found)
		return;
	pg_atomic_init_u64(&control->allocated, 0);
	pg_atomic_init_u32(&control->holders, 0);
	pg_atomic_init_u64(&control->starved_until, 0);
	pg_atomic_init_u64(&control->capped_until, 0);
	control->tranche = LWLockNewTrancheId();
	created = dsa_create_in_place(area_place(), INITIAL_SIZE, control->tranche, NULL);
	dsa_pin(created);
	dsa_detach(created);
}

void
area_attach(void)
{
	MemoryContext previous;

	if (area != NULL)
		return;
	previous = MemoryContextSwitchTo(TopMemoryContext);
	LWLockRegisterTranche(control->tranche, "WindowstreamState");
	area = dsa_attach_in_place(area_place(), NULL);
	dsa_pin_mapping(area);
	MemoryContextSwitchTo(previous);
}

static bool
is_recent(pg_atomic_uint64 *until)
{
	TimestampTz time = (TimestampTz) pg_atomic_read_u64(until);

	return time != 0 && GetCurrentTimestamp() < time;
}

Size
area_budget(void)
{
	return (Size) max_state_memory_kb * 1024;
}

/* Returns an invalid pointer when the budget is spent. */
dsa_pointer
area_allocate(Size size)
{
	dsa_pointer pointer;

	/* A limit below the present size only stops the area from growing. */
	dsa_set_size_limit(area, is_recent(&control->capped_until) ? INITIAL_SIZE : area_budget());
	allocating = true;
	pointer = dsa_allocate_extended(area, size, DSA_ALLOC_NO_OOM);
	allocating = false;
	if (DsaPointerIsValid(pointer))
		pg_atomic_fetch_add_u64(&control->allocated, (int64) size);
	return pointer;
}

void
area_free(dsa_pointer pointer, Size size)
{
	dsa_free(area, pointer);
	pg_atomic_fetch_sub_u64(&control->allocated, (int64) size);
}

void *
area_address(dsa_pointer pointer)
{
	return dsa_get_address(area, pointer);
}

static Size
fair_share(void)
{
	return area_budget() / (pg_atomic_read_u32(&control->holders) + 1);
}

/* The most that a view may hold, given that it holds "held" bytes now. */
Size
area_allowance(Size held)
{
	Size allocated = pg_atomic_read_u64(&control->allocated);
	Size others = allocated > held ? allocated - held : 0;
	Size usable = area_budget() - area_budget() / 8; /* an eighth is left for fragmentation */
	Size allowance = usable > others ? usable - others : 0;

	return is_recent(&control->starved_until) ? Min(allowance, fair_share()) : allowance;
}

void
area_note_holder(int change)
{
	pg_atomic_fetch_add_u32(&control->holders, change);
}

/* A view was refused this total. If it is well within a fair share, larger views must shrink. */
void
area_note_denied(Size wanted)
{
	bool known = is_recent(&control->starved_until);

	if (wanted > fair_share() / 2)
		return;
	pg_atomic_write_u64(&control->starved_until, GetCurrentTimestamp() + SHORTAGE_USECS);
	if (!known)
		registry_wake_workers();
}

/*
 * If the system cannot supply a segment, DSA raises in spite of DSA_ALLOC_NO_OOM. Returns true if
 * that is the error being handled. The area then stops growing for a while, and state spills.
 */
bool
area_recover_from_error(void)
{
	if (!allocating)
		return false;
	allocating = false;
	pg_atomic_write_u64(&control->capped_until, GetCurrentTimestamp() + SHORTAGE_USECS);
	return true;
}
