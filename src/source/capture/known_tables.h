/*
 * known_tables.h
 *		What a writer remembers about the captured tables that it has written to.
 */
#ifndef WINDOWSTREAM_KNOWN_TABLES_H
#define WINDOWSTREAM_KNOWN_TABLES_H

#include "nodes/pg_list.h"

typedef struct KnownTable
{
	Oid table;
	MemoryContext context; /* for the lists and their items */
	List *memberships;	   /* see capture.c */
	List *conditions;	   /* see shortcut.c */
} KnownTable;

/* Finds the table's entry, or makes an empty one. Any call may free all earlier entries. */
extern KnownTable *known_table(Oid table);

#endif
