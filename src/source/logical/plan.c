/*
 * plan.c
 *		Finds the shards behind a view's stream table, and the publisher's names for its parts.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "catalog/pg_class.h"
#include "catalog/pg_inherits.h"
#include "commands/defrem.h"
#include "miscadmin.h"
#include "utils/lsyscache.h"

#include "source/logical/shard.h"

char *
own_publication_name(const LogicalSettings *settings)
{
	return psprintf("windowstream_%s", settings->token);
}

void
check_replication_right(const View *view)
{
	if (!superuser_arg(view->owner) && !has_rolreplication(view->owner))
		ereport(ERROR, errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
				errmsg("role \"%s\" may not read a replication slot",
					   GetUserNameFromId(view->owner, false)),
				errhint("Give the view's owner REPLICATION, or use source => 'table'."));
}

static char *
option_or(List *options, const char *name, char *otherwise)
{
	ListCell *cell;

	foreach(cell, options)
		if (strcmp(lfirst_node(DefElem, cell)->defname, name) == 0)
			return defGetString(lfirst(cell));
	return otherwise;
}

/* Options name the publisher's table and columns as they do for postgres_fdw. */
static void
add_table(Shard *shard, Oid relation)
{
	List *options = shard->publisher ? GetForeignTable(relation)->options : NIL;
	PublishedTable *table = &shard->tables[shard->ntables++];

	table->relation = relation;
	table->schema =
		option_or(options, "schema_name", get_namespace_name(get_rel_namespace(relation)));
	table->name = option_or(options, "table_name", get_rel_name(relation));
	table->columns = palloc(sizeof(char *) * shard->ninputs);
	table->fields = palloc0(sizeof(int) * shard->ninputs);
	for (int i = 0; i < shard->ninputs; i++)
	{
		char *name = get_attname(shard->view->stream, shard->inputs[i].input->attnum, false);

		if (shard->publisher != NULL)
			name = option_or(GetForeignColumnOptions(relation, get_attnum(relation, name)),
							 "column_name", name);
		table->columns[i] = name;
	}
}

static Shard *
make_shard(const Shard *model, Publisher *publisher, int max_tables)
{
	Shard *shard = palloc(sizeof(Shard));

	*shard = *model;
	shard->publisher = publisher;
	shard->place = publisher ? psprintf("on server \"%s\"", publisher->server) : "in this database";
	shard->tables = palloc0(sizeof(PublishedTable) * max_tables);
	return shard;
}

static List *
plan_local(const Shard *model)
{
	Shard *shard = make_shard(model, NULL, 1);

	check_replication_right(model->view);
	if (shard->publication == NULL)
		shard->publication = own_publication_name(model->settings);
	add_table(shard, model->view->stream);
	return list_make1(shard);
}

static Shard *
shard_of_server(List *shards, const ForeignServer *server)
{
	ListCell *cell;

	foreach(cell, shards)
		if (strcmp(((Shard *) lfirst(cell))->publisher->server, server->servername) == 0)
			return lfirst(cell);
	return NULL;
}

static List *
plan_remote(const Shard *model, List *tables)
{
	List *shards = NIL;
	ListCell *cell;

	if (model->publication == NULL)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("a view on a foreign table needs the option \"publication\""),
				errhint("Run CREATE PUBLICATION for the table on its server, and give the name."));
	foreach(cell, tables)
	{
		ForeignServer *server = GetForeignServer(GetForeignTable(lfirst_oid(cell))->serverid);
		Shard *shard = shard_of_server(shards, server);

		if (!server_is_postgres(server))
			ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE),
					errmsg("server \"%s\" does not use postgres_fdw", server->servername),
					errhint("Only a PostgreSQL server can be followed."));
		if (shard == NULL)
		{
			shard = make_shard(model, publisher_find(server, model->view->owner, false),
							   list_length(tables));
			shards = lappend(shards, shard);
		}
		add_table(shard, lfirst_oid(cell));
	}
	return shards;
}

/* NIL if the stream's rows are all in this database. */
static List *
foreign_leaves(Oid stream)
{
	List *foreign = NIL;
	bool has_local = false;
	ListCell *cell;

	foreach(cell, find_all_inheritors(stream, NoLock, NULL))
	{
		char kind = get_rel_relkind(lfirst_oid(cell));

		if (kind == RELKIND_FOREIGN_TABLE)
			foreign = lappend_oid(foreign, lfirst_oid(cell));
		has_local |= kind == RELKIND_RELATION;
	}
	if (foreign != NIL && has_local)
		ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				errmsg("table \"%s\" has both local and foreign partitions", get_rel_name(stream)),
				errhint("Reach the local ones through a foreign server too."));
	return foreign;
}

/* The shards have no number, slot or transport yet. */
List *
plan_shards(const View *view, const ViewQuery *query, const LogicalSettings *settings)
{
	List *tables = foreign_leaves(view->stream);
	Shard model = {
		.context = CurrentMemoryContext,
		.view = view,
		.query = query,
		.settings = settings,
		.inputs = input_readers(query),
		.ninputs = query->nstream_inputs,
		.wants_backfill = source_wants_backfill(view, query),
		.publication = view->options.publication,
		.socket = PGINVALID_SOCKET,
	};

	return tables == NIL ? plan_local(&model) : plan_remote(&model, tables);
}

static bool
tables_are_equal(const PublishedTable *table, const PublishedTable *other, int ninputs)
{
	for (int i = 0; i < ninputs; i++)
		if (strcmp(table->columns[i], other->columns[i]) != 0)
			return false;
	return table->relation == other->relation && strcmp(table->schema, other->schema) == 0 &&
		   strcmp(table->name, other->name) == 0;
}

static bool
shards_are_equal(const Shard *shard, const Shard *other)
{
	if (strcmp(shard->place, other->place) != 0 || shard->ntables != other->ntables)
		return false;
	for (int i = 0; i < shard->ntables; i++)
		if (!tables_are_equal(&shard->tables[i], &other->tables[i], shard->ninputs))
			return false;
	return shard->publisher == NULL ||
		   (shard->publisher->password_required == other->publisher->password_required &&
			equal(shard->publisher->options, other->publisher->options));
}

bool
plans_are_equal(List *shards, List *others)
{
	if (list_length(shards) != list_length(others))
		return false;
	for (int i = 0; i < list_length(shards); i++)
		if (!shards_are_equal(list_nth(shards, i), list_nth(others, i)))
			return false;
	return true;
}
