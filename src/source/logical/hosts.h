/*
 * hosts.h
 *		Going on to a foreign server's other hosts when one does not answer.
 */
#ifndef WINDOWSTREAM_LOGICAL_HOSTS_H
#define WINDOWSTREAM_LOGICAL_HOSTS_H

#include "libpq-fe.h"

#include "nodes/pg_list.h"

/* Names the address that a connection is trying. */
extern char *current_host(const PGconn *connection);

/* The options host, hostaddr and port, as DefElems, without that address. NIL if none is left. */
extern List *remaining_hosts(PGconn *connection);

#endif
