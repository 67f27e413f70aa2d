/*
 * attach.h
 *		The capture trigger that a table's views share.
 */
#ifndef WINDOWSTREAM_ATTACH_H
#define WINDOWSTREAM_ATTACH_H

#include "source/source.h"
#include "source/stream.h"

extern void capture_attach(const View *view, const ViewQuery *query);
extern void capture_detach(const View *view);

/* Raises, with the remedy, if inserts into the table or a partition may go uncaptured. */
extern void capture_verify(const Stream *stream, const View *view);

#endif
