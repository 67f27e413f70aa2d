/*
 * loss.h
 *		Tells whether rewriting a window would drop rows that the source no longer has.
 */
#ifndef WINDOWSTREAM_LOSS_H
#define WINDOWSTREAM_LOSS_H

#include "repair/compare.h"

typedef struct LossCheck LossCheck;

/* As the owner, with the snapshot of the rows. */
extern LossCheck *loss_check_create(const View *view, const ViewQuery *query,
									const Progress *progress, const SortedRows *rows);
extern bool may_have_lost_rows(const LossCheck *check, const Difference *difference);

/* Retention has removed the rows before this time from a cascade's parent. Else TIME_MIN. */
extern EventTime removed_from_parent(const View *view);

#endif
