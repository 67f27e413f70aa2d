/*
 * held.h
 *		Which types and aggregates a view keeps values or states of.
 */
#ifndef WINDOWSTREAM_HELD_H
#define WINDOWSTREAM_HELD_H

#include "catalog/view.h"

/* May its queued rows or its state hold a value of the type, perhaps inside another? */
extern bool view_holds_type(const View *view, Oid type);

extern bool view_uses_aggregate(const View *view, Oid aggregate);

#endif
