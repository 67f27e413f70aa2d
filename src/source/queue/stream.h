/*
 * stream.h
 *		What is stored about captured tables, and about the views that read each.
 */
#ifndef WINDOWSTREAM_STREAM_H
#define WINDOWSTREAM_STREAM_H

#include "nodes/pg_list.h"
#include "utils/snapshot.h"

typedef struct Stream
{
	int32 id;	   /* random, so that a trigger from another installation's dump matches none */
	int32 epoch;   /* counts the trigger's versions, from one */
	Oid relation;  /* invalid once no view reads it */
	List *columns; /* C strings by tag, from one; NULL for those no longer captured */
} Stream;

typedef struct StreamReader
{
	int32 view_id;
	int32 stream_id; /* zero for a cascade */
	int64 start;	 /* the last commit, or the parent's closed_until, before the view was made */
	int32 epoch;	 /* its own transaction's earlier rows are of a lower one */
	List *tags;		 /* of the columns that it needs */
} StreamReader;

/* A NULL snapshot stands for a new one. What is not found is NULL. */
extern List *stream_list(Snapshot snapshot);
extern Stream *stream_find(int32 id, Snapshot snapshot);
extern void stream_store(const Stream *stream);
extern void stream_delete(int32 id);
extern int stream_tag(const Stream *stream, const char *column); /* zero if it is not captured */

extern List *stream_readers(int32 stream_id, Snapshot snapshot);
extern StreamReader *stream_reader_find(int32 view_id, Snapshot snapshot);
extern void stream_reader_store(const StreamReader *reader);
extern void stream_reader_delete(int32 view_id);

/* Raises for a part of a view that is absent, as it is until a restore has loaded it. */
extern void report_missing_part(const char *part) __attribute__((noreturn));

#endif
