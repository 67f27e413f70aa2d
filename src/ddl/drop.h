/*
 * drop.h
 *		Removes a view.
 */
#ifndef WINDOWSTREAM_DROP_H
#define WINDOWSTREAM_DROP_H

#include "nodes/parsenodes.h"

#include "catalog/view.h"

/* The caller holds VIEW_CHANGE_LOCK. Some of the view's relations may be gone already. */
extern void view_drop(const View *view, bool keep_results, DropBehavior behavior);

#endif
