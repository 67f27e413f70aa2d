/*
 * first_last.c
 *		Native kernels for first() and last(), whose state is one row's time and value.
 *
 * A value that is passed by value and is no OID lies in the state itself. Any other lies in a blob,
 * as its codec writes it. The two kernels differ only in that.
 */
#include "postgres.h"

#include "utils/memutils.h"

#include "aggregate/kernels.h"
#include "aggregate/series.h"

/* The values of the byte SEEN(). */
#define SEEN_NOTHING 0
#define SEEN_VALUE 1
#define SEEN_NULL 2

typedef struct KeptEnd
{
	union
	{
		ArenaRef blob;
		Datum word;
	} value;
	int64 time;
} KeptEnd;

typedef struct FirstLast
{
	Codec *codecs; /* of the value and the time */
	ValueOrder *order;
	StringInfoData buffer;
	MemoryContext scratch; /* for one comparison, which may copy large values */
} FirstLast;

static inline bool
uses_blob(const Aggregate *aggregate)
{
	return aggregate->kernel->keeps_value;
}

/* The result may point into the state's blob. */
static NullableDatum
kept_value(const Aggregate *aggregate, const Arena *arena, char *state)
{
	const KeptEnd *kept = STATE_OF(KeptEnd, aggregate, state);
	NullableDatum value = {.isnull = SEEN(aggregate, state) != SEEN_VALUE};
	ByteReader reader;

	if (value.isnull)
		return value;
	if (!uses_blob(aggregate))
		return (NullableDatum){kept->value.word, false};
	reader = blob_reader(arena, kept->value.blob);
	value.value = codec_read(((FirstLast *) aggregate->private)->codecs, &reader, &value.isnull);
	return value;
}

static inline void
keep_row(Aggregate *aggregate, Arena *arena, char *state, int64 time, NullableDatum value)
{
	FirstLast *private = aggregate->private;
	KeptEnd *kept = STATE_OF(KeptEnd, aggregate, state);

	if (uses_blob(aggregate))
	{
		resetStringInfo(&private->buffer);
		codec_write(private->codecs, &private->buffer, value.value, value.isnull);
		blob_assign(arena, &kept->value.blob, private->buffer.data, private->buffer.len);
	}
	else
		kept->value.word = value.isnull ? 0 : value.value;
	kept->time = time;
	SEEN(aggregate, state) = value.isnull ? SEEN_NULL : SEEN_VALUE;
}

/* Does the state have a row whose time is nearer to the wanted end than this time? */
static inline bool
has_nearer_time(const Aggregate *aggregate, char *state, int64 time)
{
	return SEEN(aggregate, state) != SEEN_NOTHING &&
		   time_is_nearer(aggregate->variant, STATE_OF(KeptEnd, aggregate, state)->time, time);
}

static inline bool
has_same_time(const Aggregate *aggregate, char *state, int64 time)
{
	return SEEN(aggregate, state) != SEEN_NOTHING &&
		   STATE_OF(KeptEnd, aggregate, state)->time == time;
}

static bool
wins_tie(Aggregate *aggregate, const Arena *arena, char *state, NullableDatum value)
{
	FirstLast *private = aggregate->private;
	MemoryContext previous = MemoryContextSwitchTo(private->scratch);
	bool wins = value_is_nearer(aggregate->variant, private->order, value,
								kept_value(aggregate, arena, state));

	MemoryContextSwitchTo(previous);
	MemoryContextReset(private->scratch);
	return wins;
}

static inline int64
time_of_row(const Aggregate *aggregate, uint32 row)
{
	return series_time(aggregate->args[1]->values[row],
					   ((FirstLast *) aggregate->private)->codecs[1].type);
}

static void
end_add(Aggregate *aggregate, Arena *arena, char *const *states, const uint32 *rows, int count)
{
	const Column *values = aggregate->args[0];

	for (int n = 0; n < count; n++)
	{
		/* Rows mostly come in order of time. Going backwards, last() need not store each one. */
		int i = aggregate->variant == END_FIRST ? n : count - 1 - n;
		NullableDatum value = {values->values[rows[i]], values->nulls[rows[i]]};
		int64 time = time_of_row(aggregate, rows[i]);

		if (aggregate->args[1]->nulls[rows[i]] || has_nearer_time(aggregate, states[i], time))
			continue;
		if (!has_same_time(aggregate, states[i], time) ||
			wins_tie(aggregate, arena, states[i], value))
			keep_row(aggregate, arena, states[i], time, value);
	}
}

static void
end_combine(Aggregate *aggregate, Arena *arena, char *into, char *from)
{
	KeptEnd *kept = STATE_OF(KeptEnd, aggregate, into);
	const KeptEnd *other = STATE_OF(KeptEnd, aggregate, from);

	if (SEEN(aggregate, from) == SEEN_NOTHING || has_nearer_time(aggregate, into, other->time))
		return;
	if (has_same_time(aggregate, into, other->time) &&
		!wins_tie(aggregate, arena, into, kept_value(aggregate, arena, from)))
		return;
	if (uses_blob(aggregate))
	{
		ByteReader bytes = blob_reader(arena, other->value.blob);

		blob_assign(arena, &kept->value.blob, bytes.next, bytes.end - bytes.next);
	}
	else
		kept->value.word = other->value.word;
	kept->time = other->time;
	SEEN(aggregate, into) = SEEN(aggregate, from);
}

static void
end_finish(Aggregate *aggregate, Arena *arena, const WindowStates *states, Datum *value,
		   bool *isnull)
{
	NullableDatum kept = kept_value(aggregate, arena, states->combined);

	*value = kept.value;
	*isnull = kept.isnull;
}

/* Removing a row of any other time than the kept one changes nothing. */
static bool
end_can_remove(Aggregate *aggregate, Arena *arena, char *state, uint32 row)
{
	return aggregate->args[1]->nulls[row] ||
		   has_nearer_time(aggregate, state, time_of_row(aggregate, row));
}

static void
end_recode(Aggregate *aggregate, Arena *arena, char *state, int from_encoding)
{
	FirstLast *private = aggregate->private;

	recode_rows(private->codecs, 1, arena, &STATE_OF(KeptEnd, aggregate, state)->value.blob,
				from_encoding, &private->buffer);
}

/* aggregate_set_describe_contents() gives the arguments' types only for a kernel with blobs. */
static void
end_describe(const Aggregate *aggregate, StringInfo description)
{
	for (int i = 0; !uses_blob(aggregate) && i < aggregate->nargs; i++)
		describe_values(&((FirstLast *) aggregate->private)->codecs[i], description);
	appendStringInfoString(description, aggregate->variant == END_FIRST ? " first" : " last");
}

/* A type's comparison or output function can raise. */
#define END_KERNEL(label) \
	.name = (label), .size = sizeof(KeptEnd), .needs_seen = true, .takes_nulls = true, \
	.may_raise = true, .add = end_add, .combine = end_combine, .finish = end_finish, \
	.can_remove = end_can_remove, .describe = end_describe

static const Kernel end_blob_kernel = {END_KERNEL("end_blob"), .nblobs = 1, .keeps_value = true,
									   .recode = end_recode};

static void
end_prepare(Aggregate *aggregate)
{
	FirstLast *private = palloc(sizeof(FirstLast));

	private->codecs = argument_codecs(aggregate);
	private->order = value_order_create(private->codecs->type, aggregate->aggref->inputcollid);
	initStringInfo(&private->buffer);
	private->scratch = AllocSetContextCreate(CurrentMemoryContext, "windowstream equal times",
											 ALLOCSET_DEFAULT_SIZES);
	aggregate->private = private;
	if (private->codecs->form != CODEC_BY_VALUE)
		aggregate->kernel = &end_blob_kernel;
}

static const Kernel end_word_kernel = {END_KERNEL("end_word"), .prepare = end_prepare};

const NativeAggregate first_last_aggregates[] = {
	{&end_word_kernel, .own_name = "first", .variant = END_FIRST},
	{&end_word_kernel, .own_name = "last", .variant = END_LAST},
	{NULL},
};
