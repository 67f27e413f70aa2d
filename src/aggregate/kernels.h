/*
 * kernels.h
 *		What the kernels share. aggregate.h says what a kernel is.
 */
#ifndef WINDOWSTREAM_KERNELS_H
#define WINDOWSTREAM_KERNELS_H

#include "catalog/pg_type.h"

#include "aggregate/aggregate.h"

/* An aggregate function, and the kernel that stands in for it. */
typedef struct NativeAggregate
{
	const Kernel *kernel;
	Oid function; /* a built-in one */
	int variant;
	const char *own_name; /* or the extension's own of this name, which have no fixed OID */
} NativeAggregate;

typedef enum VarianceVariant
{
	VARIANCE_SAMPLE = 0,
	VARIANCE_POPULATION = 1,
	VARIANCE_ROOT = 2
} VarianceVariant;

/* The six spellings of variance and standard deviation for one type. */
#define NATIVE_VARIANCES(kernel, type) \
	{kernel, F_VARIANCE_##type, VARIANCE_SAMPLE}, {kernel, F_VAR_SAMP_##type, VARIANCE_SAMPLE}, \
		{kernel, F_VAR_POP_##type, VARIANCE_POPULATION}, {kernel, F_STDDEV_##type, VARIANCE_ROOT}, \
		{kernel, F_STDDEV_SAMP_##type, VARIANCE_ROOT}, \
	{ \
		kernel, F_STDDEV_POP_##type, VARIANCE_POPULATION | VARIANCE_ROOT \
	}

/* Each list ends with a NULL kernel. */
extern const NativeAggregate scalar_aggregates[];
extern const NativeAggregate float_aggregates[];
extern const NativeAggregate decimal_aggregates[];
extern const NativeAggregate first_last_aggregates[];
extern const NativeAggregate points_aggregates[];

/* scalar.c. The state of a mean of integers, and of a sum that can lose rows. */
typedef struct IntegerAverage
{
	int64 count;
	int64 sum;
} IntegerAverage;

extern bool is_scalar_kernel(const Kernel *kernel);

/* summary.c */
extern IntegerSummary *summary_create(AggregateSet *set);
extern bool summary_add(const IntegerSummary *summary, char *const *states, const uint32 *rows,
						int count);

/* native.c */
extern const NativeAggregate *find_native_aggregate(Oid function);
extern bool is_own_aggregate(Oid function);

extern bool choose_running_kernel(Aggregate *aggregate);
extern bool choose_replaying_kernel(Aggregate *aggregate);
extern void choose_collected_kernel(Aggregate *aggregate);
extern AggregateSet *aggregate_set_build(List *aggrefs, bool native, InputResolver resolve,
										 void *arg);
extern void aggregate_set_lay_out(AggregateSet *set);

/* A row that raises on its own is tried again after at most so many earlier rows; see screen.c. */
#define SCREEN_EARLIER_ROWS 1000

/*
 * screen.c. The columns are the batch's. The holder stores the rows: the aggregate or its evictor.
 */
extern void screen_aggregate(AggregateSet *set, Aggregate *holder, const Aggregate *aggregate,
							 Column **args, Column *filter);

/* describe.c */
extern void describe_transition(const Aggregate *aggregate, StringInfo description);

/* An aggregate's arguments as stored rows. */
extern Codec *argument_codecs(const Aggregate *aggregate);
extern void append_arguments(const Aggregate *aggregate, Codec *codecs, Arena *arena, int offset,
							 char *const *states, const uint32 *rows, int count, StringInfo buffer);
extern void combine_stored_rows(Aggregate *aggregate, Arena *arena, char *into, char *from);
extern void recode_value(Codec *codec, ByteReader *reader, int from_encoding, StringInfo buffer);
extern void recode_rows(Codec *codecs, int ncodecs, Arena *arena, ArenaRef *rows, int from_encoding,
						StringInfo buffer);
extern void read_arguments(const Aggregate *aggregate, Codec *codecs, ByteReader *reader,
						   Datum *values, bool *nulls);

#define STATE_OF(type, aggregate, state) ((type *) ((state) + (aggregate)->offset))

/* Not a bool, since it is loaded from a checkpoint and may hold any byte. */
#define SEEN(aggregate, state) (((uint8 *) (state))[(aggregate)->seen_offset])

/* How many high bits of a Datum the first argument leaves undefined, if it is an integer. */
static inline int
integer_unused_bits(const Aggregate *aggregate)
{
	Oid type = linitial_oid(aggregate->aggref->aggargtypes);

	return type == INT2OID ? 48 : type == INT4OID ? 32 : 0;
}

static inline int64
integer_value(Datum value, int unused_bits)
{
	return (int64) (DatumGetUInt64(value) << unused_bits) >> unused_bits;
}

/* A row without arguments takes one byte, so that it can be counted. */
static inline void
write_arguments(const Aggregate *aggregate, Codec *codecs, uint32 row, StringInfo buffer)
{
	if (aggregate->nargs == 0)
		appendStringInfoChar(buffer, 0);
	for (int i = 0; i < aggregate->nargs; i++)
		codec_write(&codecs[i], buffer, aggregate->args[i]->values[row],
					aggregate->args[i]->nulls[row]);
}

static inline char *
window_state(const WindowStates *states, int number)
{
	return states->find ? states->find(states->source, states->first_index + number) : states->only;
}

static inline bool
passes_filter(const Column *filter, uint32 row)
{
	return filter == NULL || (!filter->nulls[row] & DatumGetBool(filter->values[row]));
}

static inline ByteReader
blob_reader(const Arena *arena, ArenaRef ref)
{
	return ref ? byte_reader(blob_at(arena, ref)->data, blob_at(arena, ref)->length)
			   : (ByteReader){NULL, NULL};
}

#endif
