/*
 * basis.h
 *		What the bytes of saved window state depend on.
 */
#ifndef WINDOWSTREAM_BASIS_H
#define WINDOWSTREAM_BASIS_H

#include "state/bucket.h"

/* The texts are ASCII. Release 1.0 saved only the layout, so the others may be NULL. */
typedef struct StateBasis
{
	char *layout;	/* the kind of window, the keys' forms and the aggregates' kernels */
	char *contents; /* the keys' types, and the aggregates' types and functions */
	char *hashing;	/* what decides a key's bucket; empty if only its bytes do */
	int encoding;	/* of the text in keys and aggregates' states */
} StateBasis;

/* The basis of the state that this layout makes now, in this database. */
extern StateBasis basis_describe(const StateLayout *layout, WindowKind window);

extern void basis_write(const StateBasis *basis, StringInfo buffer);
extern StateBasis basis_read(ByteReader *reader, const Seal *seal);

/* Raises if state of the saved basis means something else now, which no conversion can mend. */
extern void basis_check(const StateBasis *saved, const StateBasis *present);

#endif
