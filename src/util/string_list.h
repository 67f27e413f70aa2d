/*
 * string_list.h
 *		Searches a list of C strings. PostgreSQL's list_member() compares only nodes.
 */
#ifndef WINDOWSTREAM_STRING_LIST_H
#define WINDOWSTREAM_STRING_LIST_H

#include "nodes/pg_list.h"

/* Counts from one, and is zero if the string is not there. The list may hold NULLs. */
static inline int
string_list_position(const List *strings, const char *string)
{
	ListCell *cell;

	foreach(cell, strings)
	{
		if (lfirst(cell) != NULL && strcmp(lfirst(cell), string) == 0)
			return foreach_current_index(cell) + 1;
	}
	return 0;
}

static inline bool
string_list_has(const List *strings, const char *string)
{
	return string_list_position(strings, string) > 0;
}

#endif
