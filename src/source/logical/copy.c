/*
 * copy.c
 *		The backfill of a remote shard: its tables, copied under the snapshot of a new slot.
 */
#include "postgres.h"

#include "replication/walreceiver.h"
#include "utils/builtins.h"

#include "source/logical/shard.h"

#define COPY_HEADER_SIZE 19

/*
 * COPY's format is always binary, which needs no unescaping, though the values in it may be text.
 * The second statement detects a table rewritten since the snapshot, which would appear empty.
 */
static char *
copy_statement(const Shard *shard, const PublishedTable *table)
{
	StringInfoData columns;

	initStringInfo(&columns);
	for (int i = 0; i < shard->ninputs; i++)
	{
		const char *name = quote_identifier(table->columns[i]);

		appendStringInfoString(&columns, i > 0 ? ", " : "");
		if (shard->binary)
			appendStringInfoString(&columns, name);
		else
			appendStringInfo(&columns, "CASE WHEN num_nulls(%s) = 0 THEN concat(%s) END", name,
							 name);
	}
	return psprintf(
		"COPY (SELECT %s FROM %s) TO STDOUT (FORMAT binary);"
		"SELECT FROM pg_class WHERE relfilenode <> pg_relation_filenode(oid) "
		"AND oid = ANY ('%u'::oid || ARRAY(SELECT relid::oid FROM pg_partition_tree('%u')))",
		columns.data, quote_qualified_identifier(table->schema, table->name), table->published_id,
		table->published_id);
}

/* Adds the next table's rows while there is room. False: that table is finished. */
static bool
copy_rows(Shard *shard, Link *link, CopyProgress *progress, RowBatch *batch)
{
	const PublishedTable *table = &shard->tables[progress->tables];
	ByteReader row;

	if (!progress->in_table)
		(void) link_run(link, copy_statement(shard, table), wal_receiver_timeout * USECS_PER_MSEC);
	while (batch_has_room(batch) && link_receive(link, &row, true))
	{
		if (!progress->in_table)
			(void) read_bytes(&row, COPY_HEADER_SIZE);
		progress->in_table = true;
		if (read_uint16(&row) != PG_UINT16_MAX)
			read_copied_row(shard, row, batch);
	}
	if (link->state == LINK_COPYING)
		return true;
	if (!link_wait(link))
		link_report(link, ERROR);
	if (((TextRows *) llast(link->results))->nrows > 0)
		report_rewrite(table);
	progress->in_table = false;
	return false;
}

/* Adds rows while there is room, waiting for them. False: there are no more. */
bool
copy_tables(Shard *shard, Link *link, CopyProgress *progress, RowBatch *batch)
{
	for (; progress->tables < shard->ntables; progress->tables++)
		if (!batch_has_room(batch) || copy_rows(shard, link, progress, batch))
			return true;
	return false;
}
