/*
 * store.c
 *		All of a view's window state: buckets in shared memory, and the rest in the checkpoint.
 *
 * The checkpoint doubles as the spill. A bucket that does not fit is loaded into private memory
 * for as long as it is worked on, so buckets are split to keep them small. If a load still costs
 * more than the work, the bucket is divided: see parts.h.
 *
 * Neither helps with one large key that has many panes. So a worker keeps one such bucket
 * "in hand", in private memory, for as long as it is busy.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/memutils.h"
#include "utils/snapmgr.h"

#include "shmem/area.h"
#include "state/parts.h"

#define MAX_DEPTH 14
#define MAX_SPLIT_BITS 7
#define EARLY_SPLIT_BITS 4
#define MIN_BUCKET_LIMIT ((Size) 1024 * 1024)
#define MAX_BUCKET_LIMIT ((Size) 32 * 1024 * 1024)

/* Waste below this, in the checkpoint or in memory, is not worth a rewrite. */
#define TOLERATED_WASTE ((int64) 128 * 1024)

/* Folding and saving a row takes about as long as loading so many bytes. */
#define BYTES_PAID_BY_ROW 1024

/* A bucket is divided after so many wasted loads, or more if its last parts had few visits. */
#define WASTED_LOADS 2
#define USEFUL_VISITS 16

#define HAND_IDLE_TIME (10 * USECS_PER_SEC)

/* Of any view of this process, so that many views cannot together hold much private memory. */
static Bucket *in_hand;

static Size
bucket_limit(void)
{
	return Min(Max(area_budget() / 8, MIN_BUCKET_LIMIT), MAX_BUCKET_LIMIT);
}

static int
depth_of(const Bucket *bucket)
{
	return pg_leftmost_one_pos32(bucket->entry.id);
}

static Bucket *
add_bucket(Store *store, int32 id)
{
	MemoryContext previous = MemoryContextSwitchTo(store->context);
	Bucket *bucket = palloc0(sizeof(Bucket));

	/* Piece numbers never return, so that no scan meets the dead pieces of an id's earlier life. */
	bucket->entry = (BucketEntry){.id = id,
								  .due = TIME_MAX,
								  .first_piece = store->last_piece,
								  .end_piece = store->last_piece};
	bucket->layout = store->layout;
	store->buckets = lappend(store->buckets, bucket);
	MemoryContextSwitchTo(previous);
	return bucket;
}

static void
close_bucket(Bucket *bucket)
{
	if (in_hand == bucket)
		in_hand = NULL;
	bucket_close(bucket);
}

static void
remove_bucket(Store *store, Bucket *bucket)
{
	store->last_piece = Max(store->last_piece, bucket->entry.end_piece);
	checkpoint_delete_bucket(store->view_id, &bucket->entry);
	close_bucket(bucket);
	parts_forget(bucket);
	store->buckets = list_delete_ptr(store->buckets, bucket);
	pfree(bucket);
}

static void
map_hashes(Store *store)
{
	int depth = 0;
	uint32 mapped = 0;
	ListCell *cell;

	foreach(cell, store->buckets)
		depth = Max(depth, depth_of(lfirst(cell)));
	if (store->by_hash != NULL)
		pfree(store->by_hash);
	store->by_hash = MemoryContextAlloc(store->context, sizeof(uint16) << depth);
	memset(store->by_hash, 0xff, sizeof(uint16) << depth);
	store->hash_mask = (1U << depth) - 1;
	foreach(cell, store->buckets)
	{
		Bucket *bucket = lfirst(cell);
		uint32 step = 1U << depth_of(bucket);

		for (uint32 hash = bucket->entry.id - step; hash <= store->hash_mask; hash += step)
		{
			if (store->by_hash[hash] != PG_UINT16_MAX)
				report_damage("The checkpoint's buckets overlap.");
			store->by_hash[hash] = foreach_current_index(cell);
			mapped++;
		}
	}
	if (mapped <= store->hash_mask)
		report_damage("The checkpoint lacks a bucket.");
}

static void
read_directory(Store *store, Datum directory)
{
	Seal seal;
	ByteReader reader = sealed_read(directory, FORMAT_DIRECTORY, &seal);

	store->saved_basis = basis_read(&reader, &seal);
	while (!reader_at_end(&reader))
	{
		BucketEntry *entry = &add_bucket(store, 0)->entry;

		read_field(&reader, *entry);
		if (entry->id <= 0 || entry->id >= 2 << MAX_DEPTH || entry->saved_records < 0 ||
			entry->saved_records > Min(entry->saved_bytes, PG_INT32_MAX / 4) ||
			entry->due == TIME_MIN)
			report_damage("The checkpoint's directory is inconsistent.");
		store->last_piece = Max(store->last_piece, entry->end_piece);
	}
}

/* The caller fills in the fields up to refresh_arg. The directory is zero for a new view. */
void
store_init(Store *store, Datum directory)
{
	store->layout->appended_blobs = aggregate_set_appended_blobs(store->layout->aggregates);
	if (directory == 0)
		(void) add_bucket(store, 1);
	else
		read_directory(store, directory);
	map_hashes(store);
	if (store_totals(store).nkeys == 0)
		store->saved_basis = store->basis;
	basis_check(&store->saved_basis, &store->basis);
}

static void
set_holding(Store *store, bool holds_memory)
{
	if (store->holds_memory != holds_memory)
		area_note_holder(holds_memory ? 1 : -1);
	store->holds_memory = holds_memory;
}

/* Frees the shared memory, in whatever state an error left the store. Withdraw it first. */
void
store_close(Store *store)
{
	ListCell *cell;

	foreach(cell, store->buckets)
		close_bucket(lfirst(cell));
	if (DsaPointerIsValid(store->offered))
		area_free(store->offered, store->offered_size);
	store->offered = InvalidDsaPointer;
	set_holding(store, false);
}

/* Deletes what a scratch store has spilled. */
void
store_discard(Store *store)
{
	while (store->buckets != NIL)
		remove_bucket(store, linitial(store->buckets));
}

StoreTotals
store_totals(const Store *store)
{
	StoreTotals totals = {.due = TIME_MAX};
	ListCell *cell;

	foreach(cell, store->buckets)
	{
		const Bucket *bucket = lfirst(cell);

		totals.due = Min(totals.due, bucket->entry.due);
		totals.marks |= bucket->entry.marks;
		totals.nkeys += bucket->entry.nkeys;
		totals.npanes += bucket->entry.npanes;
		totals.saved_records += bucket->entry.saved_records;
		totals.saved_bytes += bucket->entry.saved_bytes;
		if (bucket->context == NULL)
			totals.spilled_bytes += bucket->entry.size;
		else if (bucket == in_hand)
			totals.spilled_bytes += (int64) bucket->arena.used;
		else
		{
			totals.used_bytes += (int64) bucket->arena.used;
			totals.reserved_bytes += (int64) bucket->arena.reserved;
		}
	}
	return totals;
}

/* Must a run of rows expect to load much? A lone small bucket may only be waiting for its first. */
bool
store_has_spilled(const Store *store)
{
	return (Size) store_totals(store).spilled_bytes >
		   (list_length(store->buckets) > 1 ? 0 : MIN_BUCKET_LIMIT);
}

static bool
may_hold(const Store *store, Size more)
{
	Size held = store_totals(store).reserved_bytes;

	if (held + more <= area_allowance(held))
		return true;
	area_note_denied(held + more);
	return false;
}

/* Has the budget, or the view's share of it, fallen below what it holds? */
bool
store_must_shrink(const Store *store)
{
	Size held = store_totals(store).reserved_bytes;

	return held > area_allowance(held);
}

static void
refresh(Store *store, Bucket *bucket)
{
	bucket_visit_due(bucket, TIME_MAX, store->refresh, store->refresh_arg);
	bucket_fit_index(bucket);
}

static void
recode_key(void *store, KeyRef *key)
{
	MemoryContext scratch =
		AllocSetContextCreate(CurrentMemoryContext, "windowstream recode", ALLOCSET_DEFAULT_SIZES);
	MemoryContext previous = MemoryContextSwitchTo(scratch);

	for (int i = 0; i < key_npanes(key); i++)
		aggregates_recode(key->bucket->layout->aggregates, &key->bucket->arena,
						  key_pane(key, i)->state, ((Store *) store)->saved_basis.encoding);
	MemoryContextSwitchTo(previous);
	MemoryContextDelete(scratch);
}

static bool
has_other_encoding(const Store *store)
{
	return store->saved_basis.encoding != store->basis.encoding &&
		   store->saved_basis.encoding != ENCODING_UNKNOWN;
}

/* Fills the bucket from the pieces of an entry, which is its own except for a summary. */
void
store_load_from(Store *store, Bucket *bucket, BucketEntry saved, bool shared)
{
	bucket_open(bucket, store->context, shared,
				bucket->only ? bucket->only->count : saved.saved_records);
	if (saved.first_piece == saved.end_piece)
		return;
	checkpoint_load(store->view_id, &saved, store->snapshot ? store->snapshot : SnapshotSelf,
					store->saved_basis.encoding, bucket);
	if (has_other_encoding(store))
		bucket_visit_marked(bucket, 0, recode_key, store);
	refresh(store, bucket);
}

/* Brings a bucket into memory, shared if there is room, until store_evict(). */
void
store_load(Store *store, Bucket *bucket)
{
	Size size = bucket->entry.size;

	if (bucket->context != NULL)
		return;
	if (bucket->parts != NULL)
		bucket->wasted_loads =
			bucket->parts->visits < USEFUL_VISITS ? -USEFUL_VISITS : WASTED_LOADS;
	parts_forget(bucket);
	bucket->rows_since_load = 0;
	store_load_from(store, bucket, bucket->entry,
					store->snapshot == NULL && may_hold(store, size + size / 8));
}

static void
save_bucket(Store *store, Bucket *bucket)
{
	BucketEntry *entry = &bucket->entry;
	int64 size = (int64) bucket->arena.used;

	if (entry->nkeys == 0 || entry->saved_bytes > 2 * size + TOLERATED_WASTE)
	{
		checkpoint_delete_bucket(store->view_id, entry);
		checkpoint_append_all(store->view_id, bucket);
	}
	else if (entry->marks & MARK_DIRTY)
		checkpoint_append_changes(store->view_id, bucket);
	entry->size = entry->nkeys > 0 ? (int64) bucket->arena.used : 0;
}

/* Adds a bucket's heirs: the buckets into which so many more bits of the hash divide it. */
static BucketEntry **
add_heirs(Store *store, int32 id, int bits)
{
	BucketEntry **heirs = palloc(sizeof(BucketEntry *) << bits);

	for (int i = 0; i < 1 << bits; i++)
		heirs[i] =
			&add_bucket(store, id + (((1 << bits) - 1 + i) << pg_leftmost_one_pos32(id)))->entry;
	return heirs;
}

/* Moves a loaded bucket's keys to the heirs' checkpoints, and removes the bucket. */
static void
distribute(Store *store, Bucket *bucket, BucketEntry **heirs, int nheirs)
{
	checkpoint_distribute(store->view_id, bucket, heirs, nheirs, SAVE_HEIRS);
	remove_bucket(store, bucket);
}

/* The heirs exist only in the checkpoint until they are next needed. */
static void
split(Store *store, Bucket *bucket)
{
	int bits = (int) pg_ceil_log2_64(bucket->arena.used / bucket_limit() + 1);
	int budget_bits = (int) pg_ceil_log2_64(area_budget() / bucket_limit());

	/* Each split writes all keys again. So the first makes enough heirs for the state to grow. */
	bits = Max(bits, Min(budget_bits, EARLY_SPLIT_BITS) - depth_of(bucket));
	bits = Min(Min(bits, MAX_SPLIT_BITS), MAX_DEPTH - depth_of(bucket));
	store->last_piece = Max(store->last_piece, bucket->entry.end_piece);
	distribute(store, bucket, add_heirs(store, bucket->entry.id, bits), 1 << bits);
	map_hashes(store);
}

/* Keys that are only numbers have no text to check, and the same hash everywhere. */
bool
store_needs_conversion(const Store *store)
{
	if (store->saved_basis.hashing == NULL)
		return store->layout->keys.form == KEY_ENCODED;
	return has_other_encoding(store) ||
		   strcmp(store->saved_basis.hashing, store->basis.hashing) != 0;
}

/*
 * Rewrites the checkpoint in this database's encoding, with each key in the bucket of its
 * present hash. Call it before anything is loaded. It uses no shared memory.
 */
void
store_convert(Store *store)
{
	List *buckets = list_copy(store->buckets);
	int bits = Min((int) pg_ceil_log2_32(list_length(buckets)), MAX_SPLIT_BITS);
	BucketEntry **heirs = add_heirs(store, 1, bits);
	ListCell *cell;

	foreach(cell, buckets)
	{
		MemoryContext scratch = AllocSetContextCreate(CurrentMemoryContext, "windowstream convert",
													  ALLOCSET_DEFAULT_SIZES);
		MemoryContext previous = MemoryContextSwitchTo(scratch);

		store_load_from(store, lfirst(cell), ((Bucket *) lfirst(cell))->entry, false);
		distribute(store, lfirst(cell), heirs, 1 << bits);
		MemoryContextSwitchTo(previous);
		MemoryContextDelete(scratch);
	}
	for (int i = 0; i < 1 << bits; i++)
		store->last_piece = Max(store->last_piece, heirs[i]->end_piece);
	store->saved_basis = store->basis;
	map_hashes(store);
}

static bool
is_too_large(const Bucket *bucket)
{
	Size size = bucket->context ? bucket->arena.used : (Size) bucket->entry.size;

	return size > bucket_limit() && bucket->entry.nkeys > 1 && depth_of(bucket) < MAX_DEPTH;
}

static bool
rows_pay_for_load(int64 nrows, int64 size)
{
	return nrows * BYTES_PAID_BY_ROW >= size;
}

/* Should work with so many rows load the bucket's parts one by one, rather than the bucket? */
bool
store_prefers_parts(const Store *store, Bucket *bucket, int nrows)
{
	const BucketEntry *entry = &bucket->entry;
	const Parts *parts = bucket->parts;

	if (parts == NULL)
		return false;
	if (is_too_large(bucket) || parts->lack_numbers ||
		parts_wanted(entry->size, entry->nkeys) > 2 * parts->count)
	{
		/* It has outgrown its parts, so it is split or divided again after this load. */
		parts_forget(bucket);
		return false;
	}
	return (parts->are_mostly_rows || !rows_pay_for_load(nrows, entry->size)) &&
		   !may_hold(store, 2 * entry->size);
}

static bool
take_in_hand(Store *store, Bucket *bucket)
{
	if (bucket->arena.used <= bucket_limit() || is_too_large(bucket))
		return false;
	if (in_hand == NULL && !arena_has_shared_blocks(&bucket->arena) &&
		!bucket_is_mostly_rows(bucket))
		in_hand = bucket;
	store->used_hand |= in_hand == bucket;
	return in_hand == bucket;
}

/* May a bucket stay in memory, now that the work on it is done? */
bool
store_may_stay_loaded(Store *store, Bucket *bucket)
{
	if (store->is_scratch)
		return (Size) store_totals(store).used_bytes <=
			   Max((Size) maintenance_work_mem * 1024, bucket_limit());
	if (!bucket->arena.shared)
		return bucket->whole == NULL && take_in_hand(store, bucket);
	return !is_too_large(bucket) && may_hold(store, 0);
}

/* However many rows come, they are no reason to load the rows that were kept before them. */
static void
spill(Store *store, Bucket *bucket)
{
	int64 size = (int64) bucket->arena.used;
	bool may_divide = store->snapshot == NULL && bucket->entry.nkeys > 0;
	bool is_mostly_rows = may_divide && bucket_is_mostly_rows(bucket);

	if (is_mostly_rows || !rows_pay_for_load(bucket->rows_since_load, size))
		bucket->wasted_loads = Min(bucket->wasted_loads + 1, WASTED_LOADS);
	else
		bucket->wasted_loads = Min(bucket->wasted_loads, 0);
	if (may_divide && bucket->wasted_loads == WASTED_LOADS &&
		(is_mostly_rows || parts_wanted(size, bucket->entry.nkeys) > 1))
		bucket_divide(store, bucket, is_mostly_rows);
	else
		save_bucket(store, bucket);
	close_bucket(bucket);
}

/* It must have no revisions left to write. Its heirs may replace it, at the end of the list. */
void
store_evict(Store *store, Bucket *bucket)
{
	if (bucket->whole != NULL)
		part_save(store, bucket);
	else if (is_too_large(bucket))
		split(store, bucket);
	else
		spill(store, bucket);
}

/* Makes one bucket of all, once a peak of state has passed. */
static void
merge_if_small(Store *store)
{
	StoreTotals totals = store_totals(store);
	List *buckets;
	Bucket *whole;
	ListCell *cell;

	if (list_length(store->buckets) == 1 ||
		(Size) (totals.used_bytes + totals.spilled_bytes) > bucket_limit() / 4)
		return;
	buckets = list_copy(store->buckets);
	foreach(cell, buckets)
	{
		if (((Bucket *) lfirst(cell))->context != NULL)
			save_bucket(store, lfirst(cell));
	}
	totals = store_totals(store);
	whole = add_bucket(store, 1);
	bucket_open(whole, store->context, false, totals.saved_records);
	foreach(cell, buckets)
	{
		Bucket *bucket = lfirst(cell);

		checkpoint_load(store->view_id, &bucket->entry, SnapshotSelf, store->saved_basis.encoding,
						whole);
		remove_bucket(store, bucket);
	}
	refresh(store, whole);
	whole->entry.first_piece = whole->entry.end_piece = store->last_piece;
	whole->entry.size = (int64) whole->arena.used;
	checkpoint_append_all(store->view_id, whole);
	bucket_close(whole);
	map_hashes(store);
}

/* Loading anew is how an arena gives back what its free lists hold. */
static void
close_mostly_free(Store *store)
{
	ListCell *cell;

	foreach(cell, store->buckets)
	{
		Bucket *bucket = lfirst(cell);

		if (bucket->context != NULL &&
			bucket->arena.reserved > 4 * bucket->arena.used + 8 * TOLERATED_WASTE)
		{
			save_bucket(store, bucket);
			close_bucket(bucket);
		}
	}
}

/* Gives up the bucket in hand once it is idle, or shared memory has room for it. */
static void
review_hand(Store *store, TimestampTz now)
{
	bool has_hand = list_member_ptr(store->buckets, in_hand);

	if (store->used_hand)
		store->hand_idle_at = time_add(now, HAND_IDLE_TIME);
	store->used_hand = false;
	if (has_hand && (now >= store->hand_idle_at || may_hold(store, 2 * in_hand->arena.used)))
	{
		save_bucket(store, in_hand);
		close_bucket(in_hand);
	}
}

/* When store_rebalance() should next be called, although nothing changes. */
TimestampTz
store_wake_at(const Store *store)
{
	return list_member_ptr(store->buckets, in_hand) ? store->hand_idle_at : TIME_MAX;
}

/* Brings back into shared memory what it has room for. */
void
store_rebalance(Store *store, TimestampTz now)
{
	Size held;
	ListCell *cell;

	review_hand(store, now);
	merge_if_small(store);
	close_mostly_free(store);
	held = store_totals(store).reserved_bytes;
	foreach(cell, store->buckets)
	{
		Bucket *bucket = lfirst(cell);

		if (bucket->context != NULL || bucket->entry.nkeys == 0)
			continue;

		/* With room to spare, so that the next rows do not push it out again. */
		if (held + 2 * bucket->entry.size > area_allowance(held))
			return;
		store_load(store, bucket);
		if (!bucket->arena.shared)
			return;
		held += bucket->arena.reserved;
	}
}

/* Brings the checkpoint up to date, and returns its directory. */
Datum
store_save(Store *store)
{
	StringInfoData directory;
	ListCell *cell;

	initStringInfo(&directory);
	sealed_begin(&directory);
	basis_write(&store->basis, &directory);
	foreach(cell, store->buckets)
	{
		Bucket *bucket = lfirst(cell);

		if (bucket->context != NULL)
		{
			save_bucket(store, bucket);
			if (bucket != in_hand &&
				(bucket->entry.nkeys == 0 || !bucket->arena.shared || !may_hold(store, 0)))
				close_bucket(bucket);
		}
		write_field(&directory, bucket->entry);
	}
	set_holding(store, store_totals(store).reserved_bytes > 0);
	return sealed_close(&directory, FORMAT_DIRECTORY);
}
