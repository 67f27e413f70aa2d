/*
 * fold.h
 *		A template for kernels whose state is one value of their result's type.
 */
#ifndef WINDOWSTREAM_FOLD_H
#define WINDOWSTREAM_FOLD_H

#include "aggregate/kernels.h"

/* A minimum or maximum. Removing any other value changes nothing. A NaN compares with none. */
#define DEFINE_EXTREME_KERNEL(named, label, type, from_datum, to_datum, merge) \
	static bool label##_can_remove(Aggregate *aggregate, Arena *arena, char *state, uint32 row) \
	{ \
		type value = from_datum(aggregate->args[0]->values[row]); \
		type extreme = *STATE_OF(type, aggregate, state); \
\
		return value < extreme || value > extreme; \
	} \
\
	DEFINE_FOLD_KERNEL(named, label, type, from_datum, to_datum, merge, \
					   .can_remove = label##_can_remove)

/*
 * Defines label_kernel, which has the state of the kernel "named". "merge" gives the next state
 * from the state so far and a value. The other arguments set more fields of the kernel.
 */
#define DEFINE_FOLD_KERNEL(named, label, type, from_datum, to_datum, merge, ...) \
	static void label##_add(Aggregate *aggregate, Arena *arena, char *const *states, \
							const uint32 *rows, int count) \
	{ \
		const Datum *values = aggregate->args[0]->values; \
		const Aggregate local = *aggregate; /* stores to states cannot alias this */ \
\
		for (int i = 0; i < count; i++) \
		{ \
			char *state = states[i]; \
			type value = from_datum(values[rows[i]]); \
			type so_far = *STATE_OF(type, &local, state); \
\
			*STATE_OF(type, &local, state) = SEEN(&local, state) ? merge(so_far, value) : value; \
			SEEN(&local, state) = true; \
		} \
	} \
\
	static void label##_combine_all(Aggregate *aggregate, char *into, char *const *from, \
									int count) \
	{ \
		type so_far = *STATE_OF(type, aggregate, into); \
		bool seen = SEEN(aggregate, into); \
\
		for (int i = 0; i < count; i++) \
		{ \
			type value = *STATE_OF(type, aggregate, from[i]); \
\
			if (!SEEN(aggregate, from[i])) \
				continue; \
			so_far = seen ? merge(so_far, value) : value; \
			seen = true; \
		} \
		*STATE_OF(type, aggregate, into) = so_far; \
		SEEN(aggregate, into) = seen; \
	} \
\
	static void label##_combine(Aggregate *aggregate, Arena *arena, char *into, char *from) \
	{ \
		label##_combine_all(aggregate, into, &from, 1); \
	} \
\
	static void label##_finish(Aggregate *aggregate, Arena *arena, const WindowStates *states, \
							   Datum *value, bool *isnull) \
	{ \
		*value = to_datum(*STATE_OF(type, aggregate, states->combined)); \
		*isnull = !SEEN(aggregate, states->combined); \
	} \
\
	static const Kernel label##_kernel = {.name = #named, \
										  .size = sizeof(type), \
										  .needs_seen = true, \
										  .add = label##_add, \
										  .combine = label##_combine, \
										  .combine_all = label##_combine_all, \
										  .finish = label##_finish, \
										  __VA_ARGS__}

#endif
