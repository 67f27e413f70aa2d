/*
 * long_records.h
 *		Lets a key's record grow beyond its usual number of panes.
 *
 * Reading a tree is slower than reading an array, and a rolling window reads several old panes for
 * each row. So its record goes on growing, for as long as nothing has to move or search much of it.
 * So does any record while it is loaded from the checkpoint.
 */
#ifndef WINDOWSTREAM_STATE_LONG_RECORDS_H
#define WINDOWSTREAM_STATE_LONG_RECORDS_H

#include "state/bucket.h"

/* These are in panes.c. The first is pane_insert(), but moves panes to the tree only to save work.
 */
extern Pane *pane_insert_in_long_record(KeyRef *ref, int index, int64 start);

/* If the record has its usual number of panes or more, moves the older ones to the tree. */
extern void key_shorten_record(KeyRef *ref);

/* key_pane(), which also says how many panes from this one on are neighbours in memory. */
extern Pane *panes_in_a_row(const KeyRef *ref, int index, int *count);

#endif
