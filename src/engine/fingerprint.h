/*
 * fingerprint.h
 *		Tells whether DDL has changed anything that an engine compiled.
 */
#ifndef WINDOWSTREAM_FINGERPRINT_H
#define WINDOWSTREAM_FINGERPRINT_H

#include "query/query.h"

/* Returns a tree that equal() can compare. */
extern List *query_fingerprint(const ViewQuery *query);

#endif
