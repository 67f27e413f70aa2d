/*
 * invalidation.h
 *		Shares one of PostgreSQL's relation cache callbacks among all of our modules.
 */
#ifndef WINDOWSTREAM_INVALIDATION_H
#define WINDOWSTREAM_INVALIDATION_H

/* It gets InvalidOid if any relation may have changed. It may not read the catalogs. */
typedef void (*RelationListener)(Oid relation);

/* Lasts for the life of the process. Adding a listener again does nothing. */
extern void listen_to_relations(RelationListener listener);

#endif
