/*
 * changes.h
 *		Notices the catalog changes that may alter what a worker has compiled.
 */
#ifndef WINDOWSTREAM_CHANGES_H
#define WINDOWSTREAM_CHANGES_H

extern void changes_init(void);

/* Takes in the changes that have been committed. Call it in a transaction. */
extern void changes_accept(void);

/* Has every view check its query before it evaluates another row. */
extern void changes_note_any(void);

#endif
