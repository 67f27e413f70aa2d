/*
 * equality.h
 *		Equality as GROUP BY sees it, and hashes that agree with it in every installation.
 */
#ifndef WINDOWSTREAM_EQUALITY_H
#define WINDOWSTREAM_EQUALITY_H

extern bool equality_is_bytewise(Oid type, Oid collation);
extern uint32 portable_hash(Datum value, Oid type, Oid collation);

#endif
