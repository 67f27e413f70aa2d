/*
 * queue_source.h
 *		The source that reads a captured table.
 */
#ifndef WINDOWSTREAM_QUEUE_SOURCE_H
#define WINDOWSTREAM_QUEUE_SOURCE_H

#include "source/source.h"

extern const SourceMethods queue_source_methods;

extern Source *queue_peek(const View *view, const ViewQuery *query, ByteReader *position);

#endif
