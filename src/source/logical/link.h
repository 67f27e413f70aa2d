/*
 * link.h
 *		Connections to the server behind a postgres_fdw foreign table.
 */
#ifndef WINDOWSTREAM_LOGICAL_LINK_H
#define WINDOWSTREAM_LOGICAL_LINK_H

#include "foreign/foreign.h"

#include "util/bytes.h"
#include "util/times.h"

#define USECS_PER_MSEC INT64CONST(1000)

/* A link's "patience" is its timeout. This one is for callers that keep others waiting. */
#define SHORT_PATIENCE (3 * USECS_PER_SEC)

typedef struct Publisher
{
	char *server;
	List *options; /* DefElems of the server and the user mapping; they hold the password */
	bool password_required;
} Publisher;

/* The result of one statement, row by row. NULL stands for SQL's NULL. */
typedef struct TextRows
{
	int nrows;
	int ncolumns;
	char **values;
} TextRows;

static inline char *
text_rows_value(const TextRows *rows, int row, int column)
{
	return rows->values[row * rows->ncolumns + column];
}

static inline bool
is_true(const char *value)
{
	return value != NULL && *value == 't';
}

typedef enum LinkState
{
	LINK_CONNECTING,
	LINK_READY,
	LINK_BUSY,
	LINK_COPYING,
	LINK_FAILED
} LinkState;

/* No call blocks unless it says so, and none raises for what the other side does. */
typedef struct Link
{
	LinkState state;
	TimestampTz since; /* when the connection attempt or the command began */
	int64 patience;	   /* how long that may take; zero for ever */
	List *results;	   /* TextRows, one for each query of the last command */
	char *error;
	int error_code;
	bool timed_out;

	MemoryContext context;
	MemoryContext results_context;
	MemoryContextCallback on_reset;
	const Publisher *publisher;
	bool replication;
	struct pg_conn *connection;
	char *host; /* that is being tried */
	int awaited_event;
	char *message; /* the last one received, which libpq owns */
} Link;

/* NULL if the role has no user mapping and that is allowed. */
extern Publisher *publisher_find(const ForeignServer *server, Oid role, bool missing_ok);
extern bool server_is_postgres(const ForeignServer *server);

/* Each host gets that long to answer. The link closes with the memory context at the latest. */
extern Link *link_open(const Publisher *publisher, bool replication, int64 patience);
extern void link_close(Link *link);
extern pgsocket link_socket(const Link *link);
extern LinkState link_advance(Link *link);
extern void link_send(Link *link, const char *command, int64 patience);
extern bool link_failure_is_transient(const Link *link);
extern void link_report(const Link *link, int level);

/* These block, and return false if the link has failed. */
extern bool link_wait(Link *link);
extern bool link_run(Link *link, const char *command, int64 patience);

/* While copying. A message is valid until the next call; waiting ends with the patience. */
extern bool link_receive(Link *link, ByteReader *message, bool wait);
extern void link_reply(Link *link, StringInfo message);
extern void link_end_stream(Link *link);

#endif
