/*
 * lanes.c
 *		The newest event time of each shard, or of each watermark_by value in it.
 *
 * Values that their type calls equal, such as 1.0 and 1.00, share a lane. A lane is first looked
 * for by the value's bytes, which is fast and nearly always finds it.
 */
#include "postgres.h"

#include "common/hashfn.h"
#include "miscadmin.h"
#include "nodes/nodeFuncs.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/typcache.h"

#include "engine/time/lanes.h"
#include "util/equality.h"

#define lane_at(iterator) dlist_container(Lane, node, (iterator).cur)

/* The lanes whose values have one hash, as their type computes it. */
typedef struct Chain
{
	uint32 hash;
	List *lanes;
} Chain;

static uint32
hash_key(const void *key, Size size)
{
	const LaneKey *lane = key;

	return hash_bytes((const unsigned char *) lane->value, (int) lane->length) + lane->shard;
}

static int
compare_keys(const void *a, const void *b, Size size)
{
	const LaneKey *left = a;
	const LaneKey *right = b;

	return left->shard != right->shard || left->length != right->length ||
		   memcmp(left->value, right->value, left->length) != 0;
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
	HASHCTL info = {.keysize = sizeof(LaneKey),
					.entrysize = sizeof(Lane),
					.hash = hash_key,
					.match = compare_keys,
					.hcxt = CurrentMemoryContext};

	*lanes = (Lanes){.table = hash_create("windowstream lanes", 8, &info,
										  HASH_ELEM | HASH_FUNCTION | HASH_COMPARE | HASH_CONTEXT),
					 .context = CurrentMemoryContext};
	dlist_init(&lanes->all);
	if (column != NULL)
		init_values(lanes, column);
}

static void
forget(Lanes *lanes, Lane *lane)
{
	char *value = unconstify(char *, lane->key.value);

	lanes->pending = list_delete_ptr(lanes->pending, lane);
	if (lane->chain != NULL &&
		(lane->chain->lanes = list_delete_ptr(lane->chain->lanes, lane)) == NIL)
		(void) hash_search(lanes->chains, &lane->chain->hash, HASH_REMOVE, NULL);
	dlist_delete(&lane->node);
	(void) hash_search(lanes->table, &lane->key, HASH_REMOVE, NULL);
	pfree(value);
	lanes->lowest = NULL;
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
enter(Lanes *lanes, LaneKey key)
{
	Lane *lane = hash_search(lanes->table, &key, HASH_FIND, NULL);
	Chain *chain = NULL;
	MemoryContext previous;
	Lane *stand_in;

	if (lane == NULL && lanes->chains != NULL && key.length > 0)
		lane = find_equal_in_scratch(lanes, key, &chain);
	if (lane != NULL)
		return lane;
	previous = MemoryContextSwitchTo(lanes->context);
	key.value = memcpy(palloc(key.length), key.value, key.length);
	lane = hash_search(lanes->table, &key, HASH_ENTER, NULL);
	*lane = (Lane){.key = key, .newest = TIME_MIN, .pending = TIME_MIN, .chain = chain};
	if (chain != NULL)
		chain->lanes = lappend(chain->lanes, lane);
	MemoryContextSwitchTo(previous);
	dlist_push_tail(&lanes->all, &lane->node);
	lanes->lowest = NULL;

	/* Drop the lane with no value, by which a shard holds the watermark until its first row. */
	stand_in = hash_search(lanes->table, &(LaneKey){key.shard, 0, ""}, HASH_FIND, NULL);
	if (stand_in != NULL && stand_in != lane)
		forget(lanes, stand_in);
	return lane;
}

/* Gives each shard from "first" on a lane, which holds the watermark until a row or idleness. */
void
lanes_expect_shards(Lanes *lanes, int first, int nshards, const Bitmapset *retired)
{
	Bitmapset *present = NULL;
	dlist_mutable_iter iterator;

	if (first >= nshards && bms_is_empty(retired))
		return;
	dlist_foreach_modify(iterator, &lanes->all)
	{
		present = bms_add_member(present, lane_at(iterator)->key.shard);
		if (bms_is_member(lane_at(iterator)->key.shard, retired))
			forget(lanes, lane_at(iterator));
	}
	for (int shard = first; shard < nshards; shard++)
	{
		if (!bms_is_member(shard, present) && !bms_is_member(shard, retired))
			(void) enter(lanes, (LaneKey){shard, 0, ""});
	}
}

static void
set_pending(Lanes *lanes, Lane *lane, EventTime time)
{
	if (lane->pending == TIME_MIN && time != TIME_MIN)
	{
		MemoryContext previous = MemoryContextSwitchTo(lanes->context);

		lanes->pending = lappend(lanes->pending, lane);
		MemoryContextSwitchTo(previous);
	}
	lane->pending = Max(lane->pending, time);
}

/* Notes a row's time. It moves the lane only when lanes_commit() ends the row's transaction. */
void
lanes_note(Lanes *lanes, LaneKey key, EventTime time)
{
	Lane *lane = enter(lanes, key);

	lane->heard = true;
	set_pending(lanes, lane, time);
}

void
lanes_commit(Lanes *lanes, int shard)
{
	for (int i = list_length(lanes->pending) - 1; i >= 0; i--)
	{
		Lane *lane = list_nth(lanes->pending, i);

		if (lane->key.shard != shard)
			continue;
		lane->newest = Max(lane->newest, lane->pending);
		lane->pending = TIME_MIN;
		lanes->pending = list_delete_nth_cell(lanes->pending, i);
		if (lane == lanes->lowest)
			lanes->lowest = NULL;
	}
}

/* Adds idle time to the lanes with no row in this batch. Returns how soon the next times out. */
int64
lanes_pass_time(Lanes *lanes, int64 elapsed, int64 timeout)
{
	int64 soonest = PG_INT64_MAX;
	dlist_mutable_iter iterator;

	dlist_foreach_modify(iterator, &lanes->all)
	{
		Lane *lane = lane_at(iterator);

		lane->quiet = lane->heard || lane->pending != TIME_MIN ? 0 : lane->quiet + elapsed;
		lane->heard = false;
		if (lane->quiet >= Max(timeout, 1) && elapsed > 0)
			forget(lanes, lane);
		else
			soonest = Min(soonest, timeout - lane->quiet);
	}
	return soonest;
}

/* The lane that holds the watermark back, or NULL if all lanes are idle. */
Lane *
lanes_lowest(Lanes *lanes)
{
	dlist_iter iterator;

	if (lanes->lowest != NULL)
		return lanes->lowest;
	dlist_foreach(iterator, &lanes->all)
	{
		if (lanes->lowest == NULL || lane_at(iterator)->newest < lanes->lowest->newest)
			lanes->lowest = lane_at(iterator);
	}
	return lanes->lowest;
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
	lanes->lowest = NULL;
}

void
lanes_write(Lanes *lanes, StringInfo buffer)
{
	dlist_iter iterator;

	dlist_foreach(iterator, &lanes->all)
	{
		Lane *lane = lane_at(iterator);

		write_field(buffer, lane->key.shard);
		write_field(buffer, lane->key.length);
		write_bytes(buffer, lane->key.value, lane->key.length);
		write_field(buffer, lane->newest);
		write_field(buffer, lane->pending);
		write_field(buffer, lane->quiet);
	}
}

/* Writes the value anew, since a restore can change the bytes that it has. */
static LaneKey
read_key(Lanes *lanes, ByteReader *reader, int encoding, StringInfo bytes)
{
	ByteReader saved = *reader;
	LaneKey key;
	Datum value;
	bool isnull;

	read_field(reader, key.shard);
	read_field(reader, key.length);
	saved.next = read_bytes(reader, key.length);
	saved.end = reader->next;
	if (key.shard < 0 || key.shard > PG_UINT16_MAX)
		report_damage("A watermark belongs to no shard.");
	if (key.length == 0)
		return (LaneKey){key.shard, 0, ""};
	if (!OidIsValid(lanes->codec.type))
		report_damage("A watermark has a value, but the view has no watermark_by.");
	value = codec_read_recoded(&lanes->codec, &saved, encoding, &isnull);
	resetStringInfo(bytes);
	codec_write(&lanes->codec, bytes, value, isnull);
	return (LaneKey){key.shard, bytes->len, bytes->data};
}

/* Lanes whose values are equal become one. */
void
lanes_read(Lanes *lanes, ByteReader *reader, int encoding)
{
	StringInfoData bytes;

	initStringInfo(&bytes);
	while (!reader_at_end(reader))
	{
		Lane *lane = enter(lanes, read_key(lanes, reader, encoding, &bytes));
		bool is_new = lane->newest == TIME_MIN && lane->pending == TIME_MIN;
		EventTime newest;
		EventTime pending;
		int64 quiet;

		read_field(reader, newest);
		read_field(reader, pending);
		read_field(reader, quiet);
		lane->newest = Max(lane->newest, newest);
		lane->quiet = is_new ? quiet : Min(lane->quiet, quiet);
		set_pending(lanes, lane, pending);
	}
	pfree(bytes.data);
}
