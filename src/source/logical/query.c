/*
 * query.c
 *		Asks this database what a link would ask a foreign server, and answers in the same form.
 */
#include "postgres.h"

#include "catalog/pg_authid.h"
#include "executor/spi.h"
#include "utils/snapmgr.h"

#include "source/logical/shard.h"

static TextRows *
copy_rows(const SPITupleTable *table)
{
	TextRows *rows = palloc0(sizeof(TextRows));

	if (table == NULL)
		return rows;
	rows->nrows = (int) table->numvals;
	rows->ncolumns = table->tupdesc->natts;
	rows->values = palloc(sizeof(char *) * rows->nrows * rows->ncolumns);
	for (int row = 0; row < rows->nrows; row++)
		for (int column = 0; column < rows->ncolumns; column++)
			rows->values[row * rows->ncolumns + column] =
				SPI_getvalue(table->vals[row], table->tupdesc, column + 1);
	return rows;
}

/*
 * Sees what has committed, at any isolation level. It runs as the superuser, so the statement must
 * read PostgreSQL's catalogs only: planning a query on a user's table can run that user's code.
 */
TextRows *
query_catalogs(const char *statement)
{
	MemoryContext context = CurrentMemoryContext;
	SavedIdentity identity = become_role(BOOTSTRAP_SUPERUSERID);
	TextRows *rows;
	int status;

	set_local_option("jit", "off");
	PushActiveSnapshot(GetTransactionSnapshot());
	SPI_connect();
	status = SPI_execute_snapshot(SPI_prepare(statement, 0, NULL), NULL, NULL, GetLatestSnapshot(),
								  InvalidSnapshot, false, true, 0);
	if (status < 0)
		elog(ERROR, "could not run \"%s\": %s", statement, SPI_result_code_string(status));
	MemoryContextSwitchTo(context);
	rows = copy_rows(SPI_tuptable);
	SPI_finish();
	PopActiveSnapshot();
	restore_identity(identity);
	return rows;
}

List *
inspect_here(const Shard *shard)
{
	List *results = NIL;
	ListCell *cell;

	Assert(shard->probes == NIL);
	foreach(cell, inspection_statements(shard))
		results = lappend(results, query_catalogs(lfirst(cell)));
	return results;
}
