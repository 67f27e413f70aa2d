/*
 * trigger.h
 *		The capture trigger that a table's views share.
 */
#ifndef WINDOWSTREAM_TRIGGER_H
#define WINDOWSTREAM_TRIGGER_H

#include "nodes/parsenodes.h"

#include "source/stream.h"

/* Creates or replaces it, for the stream's epoch and columns. */
extern void trigger_create(const Stream *stream);
extern void trigger_drop(const Stream *stream);

/* Lets PostgreSQL drop or change captured columns. The statement must end in trigger_create(). */
extern void trigger_release_columns(const Stream *stream);

extern bool trigger_exists(const Stream *stream);
extern bool trigger_is_intact(const Stream *stream);

/* Raises, with the remedy for the given view, unless it is intact. */
extern void trigger_verify(const Stream *stream, Oid result);

/* Raises if the trigger that the statement has just made uses a capture function. */
extern void trigger_refuse_forgery(const CreateTrigStmt *statement);

#endif
