/*
 * aggregate.h
 *		The aggregates of a view, over states that are plain bytes in an arena.
 *
 * A "kernel" is one way to compute aggregates. aggregate.c gives each aggregate the first that
 * fits:
 *
 *	native		a built-in aggregate or one of ours, with a state of our design (see native.c)
 *	running		any aggregate with a combine function, through its own functions (running.c)
 *	collected	any other; its arguments are stored, and aggregated at firing (collected.c)
 *
 * With keep_last, keep_within or keep_near, one evicting kernel wraps them all (evict.c).
 *
 * A "state" holds all of a view's aggregates for one pane, each at its own offset. To "fold" a row
 * is to add it to a state. A state starts as zeros, and its first byte belongs to the caller. Parts
 * of varying size are blobs, whose references lie at known offsets, so a state can be saved and
 * freed without help from the kernels.
 */
#ifndef WINDOWSTREAM_AGGREGATE_H
#define WINDOWSTREAM_AGGREGATE_H

#include "nodes/execnodes.h"

#include "shmem/arena.h"
#include "util/codec.h"
#include "util/column.h"

/* The most rows that one call folds. */
#define FOLD_VECTOR_SIZE 512

typedef struct Aggregate Aggregate;
typedef struct IntegerSummary IntegerSummary;

/* The states that make up one window. */
typedef struct WindowStates
{
	char *combined; /* all of them combined in order; see aggregates_combine() */
	int count;
	char *only; /* one way to give a single state. Otherwise they are found by their indexes */
	char *(*find)(const void *source, int index);
	const void *source;
	int first_index;
	TupleTableSlot *keys; /* for the arguments before WITHIN GROUP */
} WindowStates;

typedef struct Kernel
{
	const char *name;  /* stored with the state, which only the same kernel may read */
	int size;		   /* a multiple of four */
	int nblobs;		   /* references at the start of the state */
	bool needs_seen;   /* wants a byte that says whether a row has come */
	bool keeps_rows;   /* combining costs as much as the rows, so finish() reads each state */
	bool only_appends; /* add() and combine() work if the blobs lack their earlier rows */
	bool keeps_value;  /* its blob holds one value of the first argument */
	bool takes_nulls;  /* else rows with a null first argument are skipped */
	bool minds_order;  /* the order of its rows may show in the result */
	bool may_raise;	   /* add() or combine() can fail for some values */

	/* For a native kernel: sets Aggregate.private. It may choose another kernel. Optional. */
	void (*prepare)(Aggregate *aggregate);

	/* Adds rows[i] of the input columns to states[i]. */
	void (*add)(Aggregate *aggregate, Arena *arena, char *const *states, const uint32 *rows,
				int count);
	void (*combine)(Aggregate *aggregate, Arena *arena, char *into, char *from);
	void (*finish)(Aggregate *aggregate, Arena *arena, const WindowStates *states, Datum *value,
				   bool *isnull);

	/* Optional: combine() for several states in turn, where a call costs more than its work. */
	void (*combine_all)(Aggregate *aggregate, char *into, char *const *from, int count);

	/* With keeps_rows, optional: stands in for combine() in making WindowStates.combined. */
	void (*summarize)(Aggregate *aggregate, Arena *arena, char *into, char *from);

	/* Completes work that add() put off. Optional. */
	void (*settle)(Aggregate *aggregate, Arena *arena, char *state);

	/* For screening: the stored arguments of "of", which is this aggregate or one it wraps. */
	ByteReader (*held_rows)(Aggregate *aggregate, Arena *arena, char *state, const Aggregate *of);

	/* Converts the text in a state to the database's encoding. Optional. */
	void (*recode)(Aggregate *aggregate, Arena *arena, char *state, int from_encoding);

	/* Says what the state depends on, besides the types of the arguments. Optional. */
	void (*describe)(const Aggregate *aggregate, StringInfo description);

	/*
	 * Optional. Can a row that was added be taken back, so that the result is exactly as without
	 * it? If so, remove() does that, unless the state needs no change.
	 */
	bool (*can_remove)(Aggregate *aggregate, Arena *arena, char *state, uint32 row);
	void (*remove)(Aggregate *aggregate, Arena *arena, char *state, uint32 row);

	/* A kernel with a larger state that can take rows back, for views that correct. Optional. */
	const struct Kernel *reversible;
} Kernel;

struct Aggregate
{
	const Kernel *kernel;
	int variant; /* which of the kernel's results */
	Aggref *aggref;
	int offset;
	int seen_offset;
	bool is_summarized; /* the set's summary adds its rows */
	int nargs;
	Column **args;
	Column *filter;
	void *private;
};

typedef struct AggregateSet
{
	int naggregates;
	Aggregate *aggregates;
	int state_size;
	int nblobs;
	int *blob_offsets;
	bool may_raise;
	bool needs_settling;
	bool combines;			 /* some kernel reads WindowStates.combined */
	bool minds_order;		 /* the order of a state's rows may show in a result */
	List *screens;			 /* see screen.c */
	int rows_offset;		 /* of a count of the state's rows; zero unless rows can be removed */
	bool is_reversible;		 /* every kernel has can_remove() */
	IntegerSummary *summary; /* see summary.c; may be NULL */
} AggregateSet;

/* Returns the column that will hold an expression's value for each row. */
typedef Column *(*InputResolver)(Expr *expression, void *arg);

/* The options that leave some of a window's rows out of its aggregates. */
typedef struct Eviction
{
	int64 keep_last;   /* or zero */
	int64 keep_within; /* or zero */
	float8 keep_distance;
	Expr *keep_near; /* a float8, or NULL */
	Column *times;
	Column *arrivals;
} Eviction;

extern AggregateSet *aggregate_set_create(List *aggrefs, bool native, InputResolver resolve,
										  void *arg);
extern AggregateSet *aggregate_set_create_evicting(List *aggrefs, bool native,
												   const Eviction *eviction, InputResolver resolve,
												   void *arg);
extern void aggregate_set_expect_merges(AggregateSet *set);
extern void aggregate_set_expect_removals(AggregateSet *set);
extern bool *aggregate_set_appended_blobs(const AggregateSet *set);
extern void aggregate_set_describe(const AggregateSet *set, StringInfo description);
extern void aggregate_set_describe_contents(const AggregateSet *set, StringInfo description);
extern void describe_values(const Codec *codec, StringInfo description);

/* All of these may leave garbage in the current memory context. */
extern void aggregates_add(AggregateSet *set, Arena *arena, char *const *states, const uint32 *rows,
						   int count);
extern bool aggregates_remove(AggregateSet *set, Arena *arena, char *state, uint32 row);
extern void aggregates_combine(AggregateSet *set, Arena *arena, char *into, char *const *from,
							   int count);
extern void aggregates_absorb(AggregateSet *set, Arena *arena, char *into, char *from);
extern void aggregates_settle(AggregateSet *set, Arena *arena, char *state);
extern void aggregates_finish(AggregateSet *set, Arena *arena, const WindowStates *states,
							  Datum *values, bool *nulls);
extern void aggregates_recode(AggregateSet *set, Arena *arena, char *state, int from_encoding);
extern void aggregates_clear(const AggregateSet *set, Arena *arena, char *state);

/* Call it only after aggregate_set_expect_removals(). */
static inline int64 *
state_rows(const AggregateSet *set, char *state)
{
	return (int64 *) (state + set->rows_offset);
}

/* screen.c */
extern void aggregates_screen(AggregateSet *set, Arena *arena, char *const *states,
							  const uint32 *rows, int count);
extern char *aggregates_blame_row(AggregateSet *set, Arena *arena, char *state,
								  const WindowStates *earlier, uint32 row);

#endif
