/*
 * held_state.h
 *		Refuses DDL that would give another meaning to what a view has stored.
 */
#ifndef WINDOWSTREAM_DDL_HELD_STATE_H
#define WINDOWSTREAM_DDL_HELD_STATE_H

/* Call it after a change to an enum's labels or to a row type's fields. */
extern void check_reshaped_type(Oid type);

/* Call the first as any function is stored, and the second at the end of CREATE AGGREGATE. */
extern void note_stored_function(Oid function);
extern void check_replaced_aggregate(void);

#endif
