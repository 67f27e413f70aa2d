/*
 * store.h
 *		All of a view's window state: buckets in shared memory, and the rest in the checkpoint.
 */
#ifndef WINDOWSTREAM_STORE_H
#define WINDOWSTREAM_STORE_H

#include "shmem/shared_view.h"
#include "state/basis.h"
#include "state/checkpoint.h"

typedef struct Store
{
	int32 view_id;
	StateLayout *layout;
	StateBasis basis;  /* of the state that is made now */
	Snapshot snapshot; /* a reader's; NULL in the worker */
	bool is_scratch;   /* private, and saved only to spill, under an id that is no view's */
	MemoryContext context;

	/* Drops what has closed from a key that was just loaded, and says when it is due. */
	KeyVisitor refresh;
	void *refresh_arg;

	StateBasis saved_basis; /* of the checkpoint */
	List *buckets;
	uint16 *by_hash; /* positions in the list */
	uint32 hash_mask;
	int64 last_piece;
	bool holds_memory;
	bool used_hand; /* in this batch; see store.c */
	TimestampTz hand_idle_at;
	dsa_pointer offered;
	Size offered_size;
} Store;

typedef struct StoreTotals
{
	EventTime due;
	uint32 marks;
	int64 nkeys;
	int64 npanes;
	int64 used_bytes;
	int64 reserved_bytes;
	int64 spilled_bytes;
	int64 saved_bytes;
	int64 saved_records;
} StoreTotals;

extern void store_init(Store *store, Datum directory);
extern bool store_needs_conversion(const Store *store);
extern void store_convert(Store *store);
extern void store_close(Store *store);
extern void store_discard(Store *store);
extern void store_load(Store *store, Bucket *bucket);
extern void store_load_from(Store *store, Bucket *bucket, BucketEntry saved, bool shared);
extern bool store_prefers_parts(const Store *store, Bucket *bucket, int nrows);
extern bool store_may_stay_loaded(Store *store, Bucket *bucket);
extern bool store_has_spilled(const Store *store);
extern bool store_must_shrink(const Store *store);
extern void store_evict(Store *store, Bucket *bucket);
extern void store_rebalance(Store *store, TimestampTz now);
extern TimestampTz store_wake_at(const Store *store);
extern Datum store_save(Store *store);
extern StoreTotals store_totals(const Store *store);

static inline int
store_bucket_number(const Store *store, uint32 hash)
{
	return store->by_hash[hash & store->hash_mask];
}

static inline Bucket *
store_bucket_of(const Store *store, uint32 hash)
{
	return list_nth(store->buckets, store_bucket_number(store, hash));
}

/* Can a key belong to both buckets, which are of different stores? */
static inline bool
buckets_intersect(const Bucket *a, const Bucket *b)
{
	int bits = pg_leftmost_one_pos32(Min(a->entry.id, b->entry.id));

	return ((a->entry.id ^ b->entry.id) & ((1 << bits) - 1)) == 0;
}

/* offer.c */
extern void store_withdraw(SharedView *shared);
extern void store_offer(Store *store, SharedView *shared, int64 generation);
extern bool store_copy_offered(Store *store, Bucket *bucket, Oid result, int64 generation);

#endif
