/*
 * replace.h
 *		Gives a view another query with the same window and keys.
 */
#ifndef WINDOWSTREAM_REPLACE_H
#define WINDOWSTREAM_REPLACE_H

#include "catalog/view.h"

extern void view_replace(View *view, text *sql);

#endif
