/*
 * types.h
 *		Which types a view keeps values of.
 */
#ifndef WINDOWSTREAM_TYPES_H
#define WINDOWSTREAM_TYPES_H

#include "catalog/view.h"

/* May its queued rows or its state hold a value of the type, perhaps inside another? */
extern bool view_holds_type(const View *view, Oid type);

#endif
