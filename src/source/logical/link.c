/*
 * link.c
 *		Connections to the server behind a postgres_fdw foreign table.
 *
 * This uses libpq itself. libpqwalreceiver waits without limit for a server that does not answer,
 * which would let one shard stop the others, and before PostgreSQL 16 it cannot tell whether a
 * password was used.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "commands/defrem.h"
#include "libpq-fe.h"
#include "mb/pg_wchar.h"
#include "miscadmin.h"
#include "storage/fd.h"
#include "storage/latch.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/syscache.h"
#include "utils/wait_event.h"

#include "source/logical/hosts.h"
#include "source/logical/link.h"

#define OLDEST_PUBLISHER 150000

/*
 * These override the settings of the publisher's server, database and role. Values must print as
 * we read them, a backfill must see all the rows that the slot sends, and no timeout may end it.
 * A commit must flush the WAL, but not wait for a standby.
 */
#define SESSION_OPTIONS \
	"-c datestyle=ISO -c intervalstyle=postgres -c extra_float_digits=3 -c timezone=GMT " \
	"-c lc_monetary=C -c bytea_output=hex -c search_path=pg_catalog -c row_security=off " \
	"-c default_transaction_isolation=read\\ committed -c synchronous_commit=local -c jit=off " \
	"-c statement_timeout=0 -c lock_timeout=0 -c idle_in_transaction_session_timeout=0 " \
	"-c idle_session_timeout=0"

/* An older server would refuse a connection that names this setting. */
#define TRANSACTION_TIMEOUT_VERSION 170000

#define PASSWORD_HINT \
	"Put a password in the user mapping and have the server ask for it, or let a superuser set " \
	"password_required to false there."

bool
server_is_postgres(const ForeignServer *server)
{
	Oid handler = GetForeignDataWrapper(server->fdwid)->fdwhandler;

	return OidIsValid(handler) && strcmp(get_func_name(handler), "postgres_fdw_handler") == 0;
}

static bool
has_user_mapping(Oid role, Oid server)
{
	return SearchSysCacheExists2(USERMAPPINGUSERSERVER, role, server) ||
		   SearchSysCacheExists2(USERMAPPINGUSERSERVER, InvalidOid, server);
}

Publisher *
publisher_find(const ForeignServer *server, Oid role, bool missing_ok)
{
	Publisher *publisher;
	ListCell *cell;

	if (!has_user_mapping(role, server->serverid))
	{
		if (missing_ok)
			return NULL;
		ereport(ERROR, errcode(ERRCODE_UNDEFINED_OBJECT),
				errmsg("role \"%s\" has no user mapping for server \"%s\"",
					   GetUserNameFromId(role, false), server->servername),
				errhint("Run CREATE USER MAPPING for the view's owner."));
	}
	publisher = palloc(sizeof(Publisher));
	publisher->server = pstrdup(server->servername);
	publisher->options =
		list_concat_copy(server->options, GetUserMapping(role, server->serverid)->options);
	publisher->password_required = !superuser_arg(role);
	foreach(cell, publisher->options)
	{
		DefElem *option = lfirst_node(DefElem, cell);

		if (strcmp(option->defname, "password_required") == 0 && !defGetBoolean(option))
			publisher->password_required = false;
	}
	return publisher;
}

static const char *
publisher_option(const Publisher *publisher, const char *name)
{
	const char *value = "";
	ListCell *cell;

	foreach(cell, publisher->options)
		if (strcmp(lfirst_node(DefElem, cell)->defname, name) == 0)
			value = defGetString(lfirst(cell));
	return value;
}

static void
disconnect(void *arg)
{
	Link *link = arg;

	PQfreemem(link->message);
	link->message = NULL;
	if (link->connection == NULL)
		return;
	PQfinish(link->connection);
	link->connection = NULL;
	ReleaseExternalFD();
}

static void
fail(Link *link, int code, const char *message)
{
	MemoryContext previous = MemoryContextSwitchTo(link->context);

	link->error = pchomp(message);
	link->error_code = code;
	link->state = LINK_FAILED;
	MemoryContextSwitchTo(previous);
	disconnect(link);
}

static void
fail_from_connection(Link *link)
{
	fail(link, ERRCODE_CONNECTION_FAILURE, PQerrorMessage(link->connection));
}

static void
fail_from_result(Link *link, const PGresult *result)
{
	const char *code = PQresultErrorField(result, PG_DIAG_SQLSTATE);
	const char *message = PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY);

	if (code == NULL || strlen(code) != 5 || message == NULL)
		fail_from_connection(link);
	else
		fail(link, MAKE_SQLSTATE(code[0], code[1], code[2], code[3], code[4]), message);
}

static void
ignore_notice(void *arg, const char *message)
{
}

static List *
replace_options(List *options, List *replacements)
{
	List *result = list_copy(options);
	ListCell *replacement;
	ListCell *cell;

	foreach(replacement, replacements)
	{
		const char *name = lfirst_node(DefElem, replacement)->defname;

		foreach(cell, result)
			if (strcmp(lfirst_node(DefElem, cell)->defname, name) == 0)
				result = foreach_delete_current(result, cell);
	}
	return list_concat(result, replacements);
}

/* Takes those of the options that libpq knows. postgres_fdw has checked who may set which. */
static PGconn *
start_connection(const Publisher *publisher, bool replication, List *hosts)
{
	List *options = replace_options(publisher->options, hosts);
	const char *fixed[][2] = {
		{"options", psprintf("%s " SESSION_OPTIONS, publisher_option(publisher, "options"))},
		{"application_name", "windowstream"},
		{"client_encoding", GetDatabaseEncodingName()},
		{"replication", replication ? "database" : "false"},
	};
	int room = list_length(options) + (int) lengthof(fixed) + 1;
	const char **names = palloc0(sizeof(char *) * room);
	const char **values = palloc0(sizeof(char *) * room);
	int count = 0;
	ListCell *cell;

	foreach(cell, options)
	{
		DefElem *option = lfirst_node(DefElem, cell);
		PQconninfoOption *parsed = PQconninfoParse(psprintf("%s=''", option->defname), NULL);

		if (parsed == NULL)
			continue;
		PQconninfoFree(parsed);
		names[count] = option->defname;
		values[count++] = defGetString(option);
	}
	for (size_t i = 0; i < lengthof(fixed); i++)
	{
		names[count] = fixed[i][0];
		values[count++] = fixed[i][1];
	}
	return PQconnectStartParams(names, values, false);
}

/* Each host has the link's whole patience. */
static void
note_host(Link *link)
{
	char *host = current_host(link->connection);

	if (link->host == NULL || strcmp(link->host, host) != 0)
	{
		link->host = MemoryContextStrdup(link->context, host);
		link->since = GetCurrentTimestamp();
	}
	pfree(host);
}

/* Options in "hosts" replace the foreign server's. */
static void
connect_link(Link *link, List *hosts)
{
	if (link->publisher->password_required && !*publisher_option(link->publisher, "password"))
	{
		fail(link, ERRCODE_S_R_E_PROHIBITED_SQL_STATEMENT_ATTEMPTED,
			 "A password is required, as the view's owner is not a superuser.");
		return;
	}
	link->awaited_event = WL_SOCKET_WRITEABLE;
	link->host = NULL;
	link->connection = start_connection(link->publisher, link->replication, hosts);
	if (link->connection == NULL)
		ereport(ERROR, errcode(ERRCODE_OUT_OF_MEMORY), errmsg("out of memory"));
	ReserveExternalFD();
	PQsetNoticeProcessor(link->connection, ignore_notice, NULL);
	if (PQstatus(link->connection) == CONNECTION_BAD)
		fail_from_connection(link);
	else
		note_host(link);
}

/* The option connect_timeout can shorten the wait, but others may be waiting behind the caller. */
static int64
connection_patience(const Publisher *publisher, int64 longest)
{
	int64 seconds = strtoi64(publisher_option(publisher, "connect_timeout"), NULL, 10);

	return seconds > 0 && seconds <= longest / USECS_PER_SEC ? seconds * USECS_PER_SEC : longest;
}

Link *
link_open(const Publisher *publisher, bool replication, int64 patience)
{
	MemoryContext context =
		AllocSetContextCreate(CurrentMemoryContext, "windowstream link", ALLOCSET_SMALL_SIZES);
	MemoryContext previous = MemoryContextSwitchTo(context);
	Link *link = palloc0(sizeof(Link));

	link->state = LINK_CONNECTING;
	link->patience = connection_patience(publisher, patience);
	link->context = context;
	link->results_context =
		AllocSetContextCreate(context, "windowstream link results", ALLOCSET_SMALL_SIZES);
	link->publisher = publisher;
	link->replication = replication;
	link->on_reset = (MemoryContextCallback){.func = disconnect, .arg = link};
	MemoryContextRegisterResetCallback(context, &link->on_reset);
	connect_link(link, NIL);
	MemoryContextSwitchTo(previous);
	return link;
}

void
link_close(Link *link)
{
	if (link != NULL)
		MemoryContextDelete(link->context);
}

pgsocket
link_socket(const Link *link)
{
	return PQsocket(link->connection);
}

/* Leaves the latch alone, as it belongs to the worker's loop. Signals are seen at the timeout. */
static bool
wait_for_socket(const Link *link, long milliseconds)
{
	return (WaitLatchOrSocket(NULL, link->awaited_event | WL_TIMEOUT | WL_EXIT_ON_PM_DEATH,
							  link_socket(link), milliseconds, PG_WAIT_EXTENSION) &
			link->awaited_event) != 0;
}

static void
check_patience(Link *link)
{
	List *hosts;

	if (link->patience == 0 || GetCurrentTimestamp() <= link->since + link->patience)
		return;
	if (link->state == LINK_CONNECTING && (hosts = remaining_hosts(link->connection)) != NIL)
	{
		disconnect(link);
		connect_link(link, hosts);
		return;
	}
	link->timed_out = true;
	fail(link, ERRCODE_CONNECTION_FAILURE, "The server did not answer in time.");
}

static void
finish_connecting(Link *link)
{
	link->state = LINK_READY;
	link->awaited_event = WL_SOCKET_READABLE;
	if (link->publisher->password_required && !PQconnectionUsedPassword(link->connection))
		fail(link, ERRCODE_S_R_E_PROHIBITED_SQL_STATEMENT_ATTEMPTED,
			 "A password is required, as the view's owner is not a superuser, but the server "
			 "did not ask for it.");
	else if (PQserverVersion(link->connection) < OLDEST_PUBLISHER)
		fail(link, ERRCODE_FEATURE_NOT_SUPPORTED, "It must run PostgreSQL 15 or later.");
	else if (PQserverVersion(link->connection) >= TRANSACTION_TIMEOUT_VERSION)
		link_send(link, "SET transaction_timeout = 0", link->patience);
}

static void
continue_connecting(Link *link)
{
	while (link->state == LINK_CONNECTING && wait_for_socket(link, 0))
	{
		PostgresPollingStatusType status = PQconnectPoll(link->connection);

		if (status == PGRES_POLLING_OK)
			finish_connecting(link);
		else if (status == PGRES_POLLING_FAILED)
			fail_from_connection(link);
		else
		{
			link->awaited_event =
				status == PGRES_POLLING_WRITING ? WL_SOCKET_WRITEABLE : WL_SOCKET_READABLE;
			note_host(link);
		}
	}
}

static void
keep_rows(Link *link, const PGresult *result)
{
	MemoryContext previous = MemoryContextSwitchTo(link->results_context);
	TextRows *rows = palloc(sizeof(TextRows));

	rows->nrows = PQntuples(result);
	rows->ncolumns = PQnfields(result);
	rows->values = palloc0(sizeof(char *) * rows->nrows * rows->ncolumns);
	for (int row = 0; row < rows->nrows; row++)
		for (int column = 0; column < rows->ncolumns; column++)
			if (!PQgetisnull(result, row, column))
				rows->values[row * rows->ncolumns + column] =
					pstrdup(PQgetvalue(result, row, column));
	link->results = lappend(link->results, rows);
	MemoryContextSwitchTo(previous);
}

static void
take_result(Link *link, const PGresult *result)
{
	ExecStatusType status = PQresultStatus(result);

	if (result == NULL)
		link->state = LINK_READY;
	else if (status == PGRES_COPY_OUT || status == PGRES_COPY_BOTH)
		link->state = LINK_COPYING;
	else if (status == PGRES_TUPLES_OK)
		keep_rows(link, result);
	else if (status != PGRES_COMMAND_OK)
		fail_from_result(link, result);
}

static void
collect_results(Link *link)
{
	bool connected = PQconsumeInput(link->connection);

	while (link->state == LINK_BUSY && !PQisBusy(link->connection))
	{
		PGresult *result = PQgetResult(link->connection);

		PG_TRY();
		{
			take_result(link, result);
		}
		PG_FINALLY();
		{
			PQclear(result);
		}
		PG_END_TRY();
	}
	if (!connected && link->state != LINK_FAILED)
		fail_from_connection(link);
}

LinkState
link_advance(Link *link)
{
	LinkState before = link->state;

	if (before == LINK_CONNECTING)
		continue_connecting(link);
	else if (before == LINK_BUSY)
		collect_results(link);
	else
		return before;

	/* Time out only if nothing has arrived: the caller may itself have been slow to look. */
	if (link->state == before && !wait_for_socket(link, 0))
		check_patience(link);
	return link->state;
}

void
link_send(Link *link, const char *command, int64 patience)
{
	if (link->state == LINK_FAILED)
		return;
	Assert(link->state == LINK_READY);
	MemoryContextReset(link->results_context);
	link->results = NIL;
	link->state = LINK_BUSY;
	link->since = GetCurrentTimestamp();
	link->patience = patience;
	if (!PQsendQuery(link->connection, command))
		fail_from_connection(link);
}

bool
link_wait(Link *link)
{
	while (link_advance(link) == LINK_CONNECTING || link->state == LINK_BUSY)
	{
		(void) wait_for_socket(link, 50);
		CHECK_FOR_INTERRUPTS();
	}
	return link->state != LINK_FAILED;
}

bool
link_run(Link *link, const char *command, int64 patience)
{
	if (!link_wait(link))
		return false;
	link_send(link, command, patience);
	return link_wait(link);
}

/* Returns the message's size, zero if none has come, or a negative number at the end. */
static int
take_message(Link *link)
{
	int size = PQgetCopyData(link->connection, &link->message, true);

	if (size != 0)
		return size;
	return PQconsumeInput(link->connection) ? PQgetCopyData(link->connection, &link->message, true)
											: -2;
}

bool
link_receive(Link *link, ByteReader *message, bool wait)
{
	bool waiting = false;

	PQfreemem(link->message);
	link->message = NULL;
	while (link->state == LINK_COPYING)
	{
		int size = take_message(link);

		if (size > 0)
		{
			*message = byte_reader(link->message, size);
			return true;
		}
		if (size == -1)
		{
			/* The command's outcome is still to come. */
			link->state = LINK_BUSY;
			link->since = GetCurrentTimestamp();
		}
		else if (size < 0)
			fail_from_connection(link);
		else if (!wait)
			break;
		else
		{
			link->since = waiting ? link->since : GetCurrentTimestamp();
			waiting = true;
			if (!wait_for_socket(link, 50))
				check_patience(link);
			CHECK_FOR_INTERRUPTS();
		}
	}
	return false;
}

void
link_reply(Link *link, StringInfo message)
{
	if (link->state == LINK_COPYING &&
		(PQputCopyData(link->connection, message->data, message->len) <= 0 ||
		 PQflush(link->connection) != 0))
		fail_from_connection(link);
}

/* Fails a link whose changes have stopped coming, unless it has a better reason already. */
void
link_end_stream(Link *link)
{
	if (link->state != LINK_FAILED)
		fail(link, ERRCODE_CONNECTION_FAILURE, "The server ended the stream of changes.");
}

/* May the failure pass by itself? A slot stays in use until its WAL sender notices we are gone. */
bool
link_failure_is_transient(const Link *link)
{
	int category = ERRCODE_TO_CATEGORY(link->error_code);

	return category == ERRCODE_CONNECTION_EXCEPTION || category == ERRCODE_OPERATOR_INTERVENTION ||
		   link->error_code == ERRCODE_OBJECT_IN_USE;
}

static const char *
failure_hint(const Link *link)
{
	if (link_failure_is_transient(link))
		return "Check the server, and the options of its foreign server and user mapping. The "
			   "view reconnects by itself.";
	if (link->error_code == ERRCODE_S_R_E_PROHIBITED_SQL_STATEMENT_ATTEMPTED)
		return PASSWORD_HINT;
	if (link->error_code == ERRCODE_INSUFFICIENT_PRIVILEGE)
		return "The mapped role needs REPLICATION, and SELECT on every row of the table.";
	return "Mend the cause on that server and call windowstream.resume(). If it lies in changes "
		   "already made, windowstream.skip_gap() with skip_backlog => true passes over them.";
}

void
link_report(const Link *link, int level)
{
	ereport(level, errcode(link->error_code),
			errmsg("could not read from server \"%s\": %s", link->publisher->server, link->error),
			errhint("%s", failure_hint(link)));
}
