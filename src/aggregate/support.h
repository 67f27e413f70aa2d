/*
 * support.h
 *		Calls an aggregate's support functions on the terms that PostgreSQL's Agg node gives them.
 */
#ifndef WINDOWSTREAM_SUPPORT_H
#define WINDOWSTREAM_SUPPORT_H

#include "aggregate/kernels.h"

typedef struct Support Support;

/* An aggregate's own state. */
typedef struct Transition
{
	Datum value;
	bool isnull;
	bool untouched; /* it is still the initial state: no row has counted */
} Transition;

/* Without "combines", only the transition function can be called. */
extern Support *support_create(Aggref *aggref, bool combines);

/*
 * All calls below go between these two. States live in the memory context that is current at
 * support_begin(), which must also be current at each call. They are invalid after support_end().
 */
extern void support_begin(Support *support);
extern void support_end(Support *support);

extern Transition support_initial_state(Support *support);
extern void support_add_row(Support *support, Transition *state, Column *const *args, uint32 row);
extern int64 support_add_stored_rows(Support *support, Transition *state,
									 const Aggregate *aggregate, Codec *codecs, ByteReader rows,
									 int64 limit);

/* A state is exported as itself or, if its type is "internal", as a bytea. */
extern NullableDatum support_export(Support *support, Transition state);
extern void support_merge(Support *support, Transition *state, NullableDatum exported);
extern NullableDatum support_finalize(Support *support, Transition state);

#endif
