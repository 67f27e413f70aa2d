/*
 * unplanned.h
 *		Gives a live view the rows of partitions that its plan does not know.
 */
#ifndef WINDOWSTREAM_UNPLANNED_H
#define WINDOWSTREAM_UNPLANNED_H

#include "nodes/pathnodes.h"
#include "utils/array.h"
#include "utils/tuplestore.h"

#include "catalog/view.h"

/* An oid[] of the partitions that this plan knows the table to have. */
extern Const *planned_partitions(PlannerInfo *root, Oid table);

/* As the view's owner: adds the rows that the active snapshot sees in any other partition. */
extern void add_unplanned_rows(const View *view, ArrayType *planned, Tuplestorestate *rows);

#endif
