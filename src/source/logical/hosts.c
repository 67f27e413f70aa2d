/*
 * hosts.c
 *		Going on to a foreign server's other hosts when one does not answer.
 *
 * libpq applies connect_timeout only to a blocking connection attempt, and PQconnectPoll() cannot
 * be told to try the next host. So a new attempt is made, with the silent address left out of the
 * list. libpq still chooses among the rest, by target_session_attrs and load_balance_hosts.
 */
#include "postgres.h"

#include "common/ip.h"
#include "lib/stringinfo.h"
#include "nodes/makefuncs.h"

#include "source/logical/hosts.h"

/* One entry of libpq's three parallel lists. A part that is not given is empty. */
typedef struct Host
{
	const char *name;
	const char *address;
	const char *port;
} Host;

char *
current_host(const PGconn *connection)
{
	return psprintf("%s,%s,%s", PQhost(connection), PQhostaddr(connection), PQport(connection));
}

/* Splits at commas, and keeps empty items, as libpq does. */
static List *
option_items(const PQconninfoOption *options, const char *keyword)
{
	List *items = NIL;

	while (strcmp(options->keyword, keyword) != 0)
		options++;
	for (const char *item = options->val; item != NULL;)
	{
		const char *comma = strchr(item, ',');

		items = lappend(items, comma ? pnstrdup(item, comma - item) : pstrdup(item));
		item = comma ? comma + 1 : NULL;
	}
	return items;
}

/* A single port goes for all hosts. */
static const char *
nth_item(List *items, int n)
{
	return items == NIL ? "" : list_nth(items, Min(n, list_length(items) - 1));
}

static List *
add_host(List *hosts, const char *name, const char *address, const char *port)
{
	Host *host = palloc(sizeof(Host));

	*host = (Host){name, address, port};
	return lappend(hosts, host);
}

/* Asks libpq, as the list may come from a service file or the environment. */
static List *
listed_hosts(PGconn *connection)
{
	PQconninfoOption *options = PQconninfo(connection);
	List *volatile hosts = NIL;

	if (options == NULL)
		ereport(ERROR, errcode(ERRCODE_OUT_OF_MEMORY), errmsg("out of memory"));
	PG_TRY();
	{
		List *names = option_items(options, "host");
		List *addresses = option_items(options, "hostaddr");
		List *ports = option_items(options, "port");

		for (int i = 0; i < Max(list_length(names), list_length(addresses)); i++)
			hosts = add_host(hosts, nth_item(names, i), nth_item(addresses, i), nth_item(ports, i));
	}
	PG_FINALLY();
	{
		PQconninfoFree(options);
	}
	PG_END_TRY();
	return hosts;
}

static bool
is_current(const Host *host, const PGconn *connection)
{
	const char *port = *PQport(connection) ? PQport(connection) : DEF_PGPORT_STR;

	if (strcmp(*host->port ? host->port : DEF_PGPORT_STR, port) != 0)
		return false;
	if (*host->address)
		return pg_strcasecmp(host->address, PQhostaddr(connection)) == 0 ||
			   strcmp(host->address, PQhost(connection)) == 0;
	return strcmp(host->name, PQhost(connection)) == 0;
}

/* A name can stand for several addresses, and each gets its own time to answer. */
static List *
add_other_addresses(List *hosts, const Host *host, const char *silent)
{
	struct addrinfo hints = {.ai_family = AF_UNSPEC, .ai_socktype = SOCK_STREAM};
	struct addrinfo *found = NULL;

	if (*host->address || is_unixsock_path(host->name) ||
		pg_getaddrinfo_all(host->name, NULL, &hints, &found) != 0)
		return hosts;
	for (const struct addrinfo *entry = found; entry != NULL; entry = entry->ai_next)
	{
		char address[NI_MAXHOST];

		if (pg_getnameinfo_all((const struct sockaddr_storage *) entry->ai_addr,
							   (int) entry->ai_addrlen, address, sizeof(address), NULL, 0,
							   NI_NUMERICHOST) == 0 &&
			strcmp(address, silent) != 0)
			hosts = add_host(hosts, host->name, pstrdup(address), host->port);
	}
	pg_freeaddrinfo_all(hints.ai_family, found);
	return hosts;
}

static List *
host_options(List *hosts)
{
	StringInfo names = makeStringInfo();
	StringInfo addresses = makeStringInfo();
	StringInfo ports = makeStringInfo();
	ListCell *cell;

	foreach(cell, hosts)
	{
		const Host *host = lfirst(cell);
		const char *separator = foreach_current_index(cell) > 0 ? "," : "";

		appendStringInfo(names, "%s%s", separator, host->name);
		appendStringInfo(addresses, "%s%s", separator, host->address);
		appendStringInfo(ports, "%s%s", separator, host->port);
	}
	return list_make3(makeDefElem("host", (Node *) makeString(names->data), -1),
					  makeDefElem("hostaddr", (Node *) makeString(addresses->data), -1),
					  makeDefElem("port", (Node *) makeString(ports->data), -1));
}

List *
remaining_hosts(PGconn *connection)
{
	List *remaining = NIL;
	bool found = false;
	ListCell *cell;

	foreach(cell, listed_hosts(connection))
	{
		if (is_current(lfirst(cell), connection))
		{
			found = true;
			remaining = add_other_addresses(remaining, lfirst(cell), PQhostaddr(connection));
		}
		else
			remaining = lappend(remaining, lfirst(cell));
	}

	/* An attempt with the same list would only meet the same silence. */
	return found && remaining != NIL ? host_options(remaining) : NIL;
}
