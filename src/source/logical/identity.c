/*
 * identity.c
 *		Does the WAL have the old values that a view which corrects needs?
 *
 * It has those of a table's replica identity, and each partition has an identity of its own.
 */
#include "postgres.h"

#include "access/sysattr.h"
#include "access/table.h"
#include "catalog/pg_inherits.h"
#include "catalog/pg_publication.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"

#include "query/statement.h"
#include "source/logical/logical.h"
#include "source/logical/shard.h"
#include "util/sql.h"

bool
identity_covers(Relation table, const Bitmapset *key, Oid stream, const Bitmapset *columns)
{
	if (table->rd_rel->relreplident == REPLICA_IDENTITY_FULL)
		return true;
	for (int attnum = -1; (attnum = bms_next_member(columns, attnum)) >= 0;)
	{
		const char *name = get_attname(stream, (AttrNumber) attnum, true);

		if (name == NULL || !bms_is_member(get_attnum(RelationGetRelid(table), name) -
											   FirstLowInvalidHeapAttributeNumber,
										   key))
			return false;
	}
	return true;
}

bool
has_poor_identity(Oid table, Oid stream, const Bitmapset *columns)
{
	Relation leaf = table_open(table, AccessShareLock);
	bool is_poor =
		leaf->rd_rel->relkind == RELKIND_RELATION &&
		!identity_covers(leaf, RelationGetIndexAttrBitmap(leaf, INDEX_ATTR_BITMAP_IDENTITY_KEY),
						 stream, columns);

	table_close(leaf, NoLock);
	return is_poor;
}

static void
check_named_publication(const View *view)
{
	const Publication *publication = GetPublicationByName(view->options.publication, false);
	const PublicationActions *actions = &publication->pubactions;

	if (!actions->pubupdate || !actions->pubdelete || !actions->pubtruncate)
		ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
				errmsg("correct_within needs a publication of updates, deletes and truncates"),
				errhint("ALTER PUBLICATION %s SET (publish = 'insert, update, delete, truncate');",
						quote_identifier(publication->name)));
	if (statement_value(psprintf("SELECT count(*) FROM pg_publication_rel "
								 "WHERE prpubid = %u AND prrelid = %u AND prattrs IS NOT NULL",
								 publication->oid, view->stream)) > 0)
		ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
				errmsg("correct_within needs a publication with no column list"),
				errhint("Leave out the option \"publication\", and the view makes its own."));
}

/* Raises, with every statement that is needed. */
void
check_identity(const View *view, const ViewQuery *query)
{
	Bitmapset *columns = query_stream_columns(query);
	StringInfo statements = makeStringInfo();
	ListCell *cell;

	if (view->options.publication != NULL)
		check_named_publication(view);
	foreach(cell, find_all_inheritors(view->stream, AccessShareLock, NULL))
	{
		if (has_poor_identity(lfirst_oid(cell), view->stream, columns))
			appendStringInfo(statements, " ALTER TABLE %s REPLICA IDENTITY FULL;",
							 qualified_name(lfirst_oid(cell)));
	}
	if (statements->len > 0)
		ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
				errmsg("the replica identity of table \"%s\" lacks a column that the view reads",
					   get_rel_name(view->stream)),
				errdetail(
					"With correct_within, a logical source needs the old values of changed rows."),
				errhint("%s", statements->data + 1));
}
