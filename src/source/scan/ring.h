/*
 * ring.h
 *		The shared memory through which a scan's leader hands out pieces and gets back their rows.
 */
#ifndef WINDOWSTREAM_RING_H
#define WINDOWSTREAM_RING_H

#include "storage/dsm.h"
#include "storage/proc.h"

#include "source/scan/piece_reader.h"

typedef enum ParcelState
{
	PARCEL_OFFERED,
	PARCEL_CLAIMED,
	PARCEL_PACKED,
	PARCEL_UNREAD /* whoever claimed it gave up, so the leader must read the pages */
} ParcelState;

/* One place in the ring: a piece, followed by room for its rows. */
typedef struct Parcel
{
	ParcelState state;
	Piece piece;
} Parcel;

/* Whose scan it is. */
typedef struct RingLeader
{
	PGPROC *process;
	int pid;
	Oid database;
	Oid user;
} RingLeader;

typedef struct Ring Ring;

/* For the leader. NULL if there is no shared memory to be had. Detaching ends the workers. */
extern Ring *ring_create(const ScanTerms *terms, Size packed_size);
extern dsm_handle ring_handle(const Ring *ring);
extern void ring_detach(Ring *ring);

/* The place for the next piece, or NULL if the ring is full. Fill it, and then offer it. */
extern Piece *ring_next_piece(Ring *ring);
extern void ring_offer(Ring *ring);
extern void ring_end_offers(Ring *ring);

/* The first parcel that the leader has not removed, or NULL. */
extern Parcel *ring_oldest(Ring *ring, ParcelState *state);
extern void ring_remove_oldest(Ring *ring);

/* For a worker. NULL if the scan is over. A parcel that it holds when it exits becomes unread. */
extern Ring *ring_attach(dsm_handle handle);
extern RingLeader ring_leader(const Ring *ring);
extern ScanTerms *ring_terms(const Ring *ring);
extern bool ring_is_exhausted(Ring *ring);

/* For both. ring_claim() returns the oldest parcel that is on offer, or NULL. */
extern Parcel *ring_claim(Ring *ring);
extern void ring_deliver(Ring *ring, ParcelState state);

/*
 * Waits briefly for the other side, and returns whether the time ran out. Call it in a loop, and
 * ConditionVariableCancelSleep() after that.
 */
extern bool ring_wait(Ring *ring);

static inline void *
parcel_rows(Parcel *parcel)
{
	return (char *) parcel + MAXALIGN(sizeof(Parcel));
}

#endif
