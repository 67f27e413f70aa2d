/*
 * table_source.h
 *		The source that reads rows of the stream's table, under the active snapshot.
 */
#ifndef WINDOWSTREAM_TABLE_SOURCE_H
#define WINDOWSTREAM_TABLE_SOURCE_H

#include "source/source.h"

/* The values of one group key, in the order of GROUP BY. */
typedef struct KeyValues
{
	Datum values[MAX_KEYS];
	bool nulls[MAX_KEYS];
} KeyValues;

/* Which rows of the table to read. */
typedef struct Selection
{
	TimeSpan span;	  /* one without an end also has the rows with no valid time */
	List *parts;	  /* of TimeSpans: if not NIL, only these parts of the span are wanted */
	List *keys;		  /* of KeyValues; NIL for all keys */
	List *conditions; /* in SQL, as C strings */
	bool is_local;	  /* the table is known to have no foreign partition */
} Selection;

/*
 * The rows come as one transaction. Rows of other times and keys may be among them, as SQL can test
 * only some of those. Call it as the owner, and then only read() until it returns false.
 */
extern Source *table_source_open(const View *view, ViewQuery *query, const Selection *selection);

/* Can SQL find the rows by this field of the key? Then it returns the column's name, else NULL. */
extern const char *searchable_key_column(const ViewQuery *query, int field);

#endif
