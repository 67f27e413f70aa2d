/*
 * lanes.c
 *		The newest event time of each shard, or of each watermark_by value in it.
 *
 * Values that their type calls equal, such as 1.0 and 1.00, share a lane. A lane is first looked
 * for by the value's bytes, which is fast and nearly always finds it.
 *
 * There may be very many lanes, so a batch visits only those that it has rows for, and those that
 * fall idle:
 *
 * - No lane counts its own idle time: one "idle clock" runs for all. Lanes are listed in the order
 *	 in which they were last heard, so the next to fall idle is the first.
 * - A heap finds the lowest: see lane_ranks.c.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "nodes/nodeFuncs.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/typcache.h"

#include "engine/time/lanes.h"
#include "util/equality.h"

#define lane_at(iterator) dlist_container(Lane, node, (iterator).cur)

/* So few lanes stay in the processor's cache. */
#define MAX_CACHED_LANES 2000

/* The lanes whose values have one hash, as their type computes it. */
typedef struct Chain
{
	uint32 hash;
	List *lanes;
} Chain;

typedef struct LaneSlot
{
	const LaneKey *key; /* within its lane */
	uint32 hash;
	char status;
} LaneSlot;

/* Not "", of which the compiler believes that bytes_equal() reads past its end. */
static const char no_value[SHORT_BYTES + 1];

static inline uint32
hash_key(const LaneKey *key)
{
	return bytes_hash(key->value, key->length) + key->shard;
}

static inline bool
keys_equal(const LaneKey *a, const LaneKey *b)
{
	return a->shard == b->shard && a->length == b->length &&
		   bytes_equal(a->value, b->value, a->length);
}

#define SH_PREFIX lane_table
#define SH_ELEMENT_TYPE LaneSlot
#define SH_KEY_TYPE const LaneKey *
#define SH_KEY key
#define SH_HASH_KEY(table, key) hash_key(key)
#define SH_EQUAL(table, a, b) keys_equal(a, b)
#define SH_STORE_HASH
#define SH_GET_HASH(table, slot) ((slot)->hash)
#define SH_SCOPE static inline
#define SH_DECLARE
#define SH_DEFINE
#include "lib/simplehash.h"

static inline Lane *
lane_of(const LaneKey *key)
{
	return (Lane *) (unconstify(char *, (const char *) key) - offsetof(Lane, key));
}

static inline Lane *
find(Lanes *lanes, LaneKey key)
{
	LaneSlot *slot = lane_table_lookup(lanes->table, &key);

	return slot ? lane_of(slot->key) : NULL;
}

static inline void
add_to_list(Lanes *lanes, List **list, Lane *lane)
{
	MemoryContext previous = MemoryContextSwitchTo(lanes->context);

	*list = lappend(*list, lane);
	MemoryContextSwitchTo(previous);
}

void
lane_changed(Lanes *lanes, Lane *lane)
{
	if (lane->unsaved_place != 0)
		return;
	add_to_list(lanes, &lanes->unsaved, lane);
	lane->unsaved_place = list_length(lanes->unsaved);
}

static int
lanes_of_shard(const Lanes *lanes, int shard)
{
	return shard < list_length(lanes->shard_counts) ? list_nth_int(lanes->shard_counts, shard) : 0;
}

static void
init_values(Lanes *lanes, Node *column)
{
	HASHCTL info = {
		.keysize = sizeof(uint32), .entrysize = sizeof(Chain), .hcxt = CurrentMemoryContext};

	codec_init_for_expression(&lanes->codec, column);
	lanes->collation = exprCollation(column);
	if (equality_is_bytewise(lanes->codec.type, lanes->collation))
		return;
	fmgr_info(get_opcode(lookup_type_cache(lanes->codec.type, TYPECACHE_EQ_OPR)->eq_opr),
			  &lanes->equality);
	lanes->scratch = AllocSetContextCreate(CurrentMemoryContext, "windowstream lane values",
										   ALLOCSET_SMALL_SIZES);
	lanes->chains =
		hash_create("windowstream lane chains", 8, &info, HASH_ELEM | HASH_BLOBS | HASH_CONTEXT);
}

void
lanes_init(Lanes *lanes, Node *column)
{
	*lanes = (Lanes){.table = lane_table_create(CurrentMemoryContext, 8, NULL),
					 .forgotten_until = PG_INT64_MIN,
					 .log.pieces.partition = LANES_PARTITION,
					 .context = CurrentMemoryContext};
	dlist_init(&lanes->all);
	ranks_init(&lanes->ranks);
	if (column != NULL)
		init_values(lanes, column);
}

/* An idle lane is neither pending nor heard, so forgetting it searches no list. */
static void
forget(Lanes *lanes, Lane *lane)
{
	if (lane->pending != TIME_MIN)
		lanes->pending = list_delete_ptr(lanes->pending, lane);
	if (lane->heard)
		lanes->heard = list_delete_ptr(lanes->heard, lane);
	if (lane->unsaved_place != 0)
	{
		Lane *last = llast(lanes->unsaved);

		lfirst(list_nth_cell(lanes->unsaved, lane->unsaved_place - 1)) = last;
		last->unsaved_place = lane->unsaved_place;
		lanes->unsaved = list_delete_last(lanes->unsaved);
	}
	if (lane->chain != NULL &&
		(lane->chain->lanes = list_delete_ptr(lane->chain->lanes, lane)) == NIL)
		(void) hash_search(lanes->chains, &lane->chain->hash, HASH_REMOVE, NULL);
	lanes->log.is_outdated |= lane->heard_at > lanes->forgotten_until;
	lanes->count--;
	lfirst_int(list_nth_cell(lanes->shard_counts, lane->key.shard))--;
	dlist_delete(&lane->node);
	(void) lane_table_delete(lanes->table, &lane->key);
	ranks_forget(&lanes->ranks, lane);
}

static Datum
value_of(Lanes *lanes, LaneKey key, bool *isnull)
{
	ByteReader reader = byte_reader(key.value, key.length);

	return codec_read(&lanes->codec, &reader, isnull);
}

/* Finds the lane of an equal value. If there is none, gives the chain for the new one, if any. */
static Lane *
find_equal(Lanes *lanes, LaneKey key, Chain **chain)
{
	bool isnull;
	Datum value = value_of(lanes, key, &isnull);
	uint32 hash;
	bool found;
	ListCell *cell;

	if (isnull)
		return NULL;
	hash = portable_hash(value, lanes->codec.type, lanes->collation);
	*chain = hash_search(lanes->chains, &hash, HASH_ENTER, &found);
	if (!found)
		(*chain)->lanes = NIL;
	foreach(cell, (*chain)->lanes)
	{
		Lane *lane = lfirst(cell);

		CHECK_FOR_INTERRUPTS();
		if (lane->key.shard == key.shard &&
			DatumGetBool(FunctionCall2Coll(&lanes->equality, lanes->collation, value,
										   value_of(lanes, lane->key, &isnull))))
			return lane;
	}
	return NULL;
}

/* Decoding and comparing allocate, once for each lane in the chain. */
static Lane *
find_equal_in_scratch(Lanes *lanes, LaneKey key, Chain **chain)
{
	MemoryContext previous = MemoryContextSwitchTo(lanes->scratch);
	Lane *lane = find_equal(lanes, key, chain);

	MemoryContextSwitchTo(previous);
	MemoryContextReset(lanes->scratch);
	return lane;
}

static Lane *
add_lane(Lanes *lanes, LaneKey key, Chain *chain)
{
	MemoryContext previous = MemoryContextSwitchTo(lanes->context);
	Lane *lane = palloc(sizeof(Lane) + key.length);
	Lane *stand_in = find(lanes, (LaneKey){key.shard, 0, no_value});
	bool found;

	*lane = (Lane){.key = {key.shard, key.length, lane->value},
				   .newest = TIME_MIN,
				   .pending = TIME_MIN,
				   .heard_at = lanes->idle_clock,
				   .chain = chain};
	memcpy(lane->value, key.value, key.length);
	(void) lane_table_insert(lanes->table, &lane->key, &found);
	if (chain != NULL)
		chain->lanes = lappend(chain->lanes, lane);
	while (list_length(lanes->shard_counts) <= key.shard)
		lanes->shard_counts = lappend_int(lanes->shard_counts, 0);
	MemoryContextSwitchTo(previous);
	lfirst_int(list_nth_cell(lanes->shard_counts, key.shard))++;
	lanes->count++;
	dlist_push_tail(&lanes->all, &lane->node);
	ranks_add(&lanes->ranks, lane);

	/* Drop the lane with no value, by which a shard holds the watermark until its first row. */
	if (stand_in != NULL)
		forget(lanes, stand_in);
	return lane;
}

static inline Lane *
enter(Lanes *lanes, LaneKey key)
{
	Lane *lane = find(lanes, key);
	Chain *chain = NULL;

	if (lane == NULL && lanes->chains != NULL && key.length > 0)
		lane = find_equal_in_scratch(lanes, key, &chain);
	return lane != NULL ? lane : add_lane(lanes, key, chain);
}

static void
forget_shard(Lanes *lanes, int shard)
{
	dlist_mutable_iter iterator;

	dlist_foreach_modify(iterator, &lanes->all)
	{
		if (lane_at(iterator)->key.shard == shard)
			forget(lanes, lane_at(iterator));
	}
}

/* Gives each shard from "first" on a lane, which holds the watermark until a row or idleness. */
void
lanes_expect_shards(Lanes *lanes, int first, int nshards, const Bitmapset *retired)
{
	for (int shard = -1; (shard = bms_next_member(retired, shard)) >= 0;)
	{
		if (lanes_of_shard(lanes, shard) > 0)
			forget_shard(lanes, shard);
	}
	for (int shard = first; shard < nshards; shard++)
	{
		if (lanes_of_shard(lanes, shard) == 0 && !bms_is_member(shard, retired))
			lane_changed(lanes, enter(lanes, (LaneKey){shard, 0, no_value}));
	}
}

/* Has the processor fetch the lanes of these rows side by side, instead of waiting for each. */
void
lanes_prefetch(Lanes *lanes, int shard, const Column *values, int first, int count,
			   StringInfo scratch)
{
	uint32 hashes[LANES_PER_PREFETCH];
	const LaneSlot *slots = lanes->table->data;
	uint32 mask = lanes->table->sizemask;

	if (lanes->count <= MAX_CACHED_LANES || values == NULL || lanes->codec.form != CODEC_BY_VALUE)
		return;
	for (int i = 0; i < count; i++)
	{
		resetStringInfo(scratch);
		codec_write(&lanes->codec, scratch, values->values[first + i], values->nulls[first + i]);
		hashes[i] = hash_key(&(LaneKey){shard, scratch->len, scratch->data});
		__builtin_prefetch(&slots[hashes[i] & mask]);
	}
	for (int i = 0; i < count; i++)
	{
		uint32 place = hashes[i] & mask;

		while (slots[place].status == lane_table_SH_IN_USE && slots[place].hash != hashes[i])
			place = (place + 1) & mask;
		if (slots[place].status != lane_table_SH_IN_USE)
			continue;
		__builtin_prefetch(&lane_of(slots[place].key)->newest);
		__builtin_prefetch(lane_of(slots[place].key)->value + lanes->codec.length);
	}
}

/* Notes a row's time. It moves the lane only when lanes_commit() ends the row's transaction. */
void
lanes_note(Lanes *lanes, LaneKey key, EventTime time)
{
	Lane *lane = enter(lanes, key);

	if (!lane->heard)
		add_to_list(lanes, &lanes->heard, lane);
	if (lane->pending == TIME_MIN && time != TIME_MIN)
		add_to_list(lanes, &lanes->pending, lane);
	lane->heard = true;
	lane->pending = Max(lane->pending, time);
	lane_changed(lanes, lane);
}

void
lanes_commit(Lanes *lanes, int shard)
{
	int nkept = 0;
	ListCell *cell;

	foreach(cell, lanes->pending)
	{
		Lane *lane = lfirst(cell);

		if (lane->key.shard != shard)
		{
			lfirst(list_nth_cell(lanes->pending, nkept++)) = lane;
			continue;
		}
		lane->newest = Max(lane->newest, lane->pending);
		lane->pending = TIME_MIN;
		lane_changed(lanes, lane);
	}

	/* Truncating a list to nothing would not free it. */
	if (nkept == 0)
		list_free(lanes->pending);
	lanes->pending = nkept == 0 ? NIL : list_truncate(lanes->pending, nkept);
}

static void
restart_idle_times(Lanes *lanes, const List *busy)
{
	ListCell *cell;

	foreach(cell, busy)
	{
		Lane *lane = lfirst(cell);

		lane->heard = false;
		if (lane->heard_at == lanes->idle_clock)
			continue;
		lane->heard_at = lanes->idle_clock;
		dlist_move_tail(&lanes->all, &lane->node);
		lane_changed(lanes, lane);
	}
}

/* Adds idle time to the lanes with no row in this batch. Returns how soon the next times out. */
int64
lanes_pass_time(Lanes *lanes, int64 elapsed, int64 timeout)
{
	lanes->idle_clock += elapsed;
	restart_idle_times(lanes, lanes->heard);
	restart_idle_times(lanes, lanes->pending);
	list_free(lanes->heard);
	lanes->heard = NIL;
	while (!dlist_is_empty(&lanes->all))
	{
		Lane *first = dlist_head_element(Lane, node, &lanes->all);
		int64 quiet = lanes->idle_clock - first->heard_at;

		if (quiet < Max(timeout, 1) || elapsed == 0)
			return timeout - quiet;
		lanes->forgotten_until = first->heard_at;
		forget(lanes, first);
	}
	return PG_INT64_MAX;
}

void
lanes_convert_times(Lanes *lanes, EventTime (*convert)(void *arg, EventTime time), void *arg)
{
	dlist_iter iterator;

	dlist_foreach(iterator, &lanes->all)
	{
		lane_at(iterator)->newest = convert(arg, lane_at(iterator)->newest);
		lane_at(iterator)->pending = convert(arg, lane_at(iterator)->pending);
	}
	ranks_renew(&lanes->ranks);
	lanes->log.is_outdated = true;
}

/*
 * Applies a saved record. It may be a later one of the same lane, or that of another lane whose
 * value has become equal. Keeping the higher times serves both. A record that is not pending ends
 * the transaction of an earlier one, if it has that transaction's time.
 */
Lane *
lanes_restore(Lanes *lanes, LaneKey key, EventTime newest, EventTime pending, int64 heard_at)
{
	Lane *lane = enter(lanes, key);
	bool is_new = lane->newest == TIME_MIN && lane->pending == TIME_MIN;

	lane->newest = Max(lane->newest, newest);
	lane->pending = Max(newest >= lane->pending ? TIME_MIN : lane->pending, pending);
	lane->heard_at = is_new ? heard_at : Max(lane->heard_at, heard_at);
	return lane;
}

static int
compare_heard_at(const ListCell *a, const ListCell *b)
{
	const Lane *left = lfirst(a);
	const Lane *right = lfirst(b);

	return (left->heard_at > right->heard_at) - (left->heard_at < right->heard_at);
}

/* Puts the restored lanes in order, and lists those that are pending. */
void
lanes_end_restore(Lanes *lanes)
{
	List *sorted = NIL;
	dlist_iter iterator;
	ListCell *cell;

	dlist_foreach(iterator, &lanes->all)
		sorted = lappend(sorted, lane_at(iterator));
	list_sort(sorted, compare_heard_at);
	foreach(cell, sorted)
	{
		Lane *lane = lfirst(cell);

		dlist_move_tail(&lanes->all, &lane->node);
		if (lane->pending != TIME_MIN)
			add_to_list(lanes, &lanes->pending, lane);
	}
	list_free(sorted);
}
