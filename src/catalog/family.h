/*
 * family.h
 *		The tables that DDL on one table or row type reaches.
 */
#ifndef WINDOWSTREAM_FAMILY_H
#define WINDOWSTREAM_FAMILY_H

#include "nodes/pg_list.h"

/* The relation itself, the typed tables of a composite type, and all that inherit from those. */
extern List *tables_changed_with(Oid relation);

#endif
