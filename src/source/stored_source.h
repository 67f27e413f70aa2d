/*
 * stored_source.h
 *		A source that gives a parent's open windows as if they had fired.
 */
#ifndef WINDOWSTREAM_SOURCE_STORED_SOURCE_H
#define WINDOWSTREAM_SOURCE_STORED_SOURCE_H

#include "utils/tuplestore.h"

#include "source/source.h"

/* The rows have the columns of the view's stream. Only read() may be called. */
extern Source *stored_source_open(const View *view, const ViewQuery *query, Tuplestorestate *rows);

#endif
