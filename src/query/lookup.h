/*
 * lookup.h
 *		Finds the row of a joined table that matches a row of the stream.
 */
#ifndef WINDOWSTREAM_LOOKUP_H
#define WINDOWSTREAM_LOOKUP_H

#include "query/query.h"

typedef struct LookupScan LookupScan;

/* A scan uses the active snapshot, and must end in the subtransaction that began it. */
extern LookupScan *lookup_begin(Lookup *lookup);
extern void lookup_end(LookupScan *scan);

/*
 * Fills in the joined table's inputs from those before them, with values in the current memory
 * context. Returns false if an inner join finds no match.
 */
extern bool lookup_fetch(LookupScan *scan, Datum *inputs, bool *nulls);
extern const char *lookup_table_name(const Lookup *lookup);

#endif
