/*
 * index_advice.c
 *		Whether corrections can find their rows through an index, and which index would help.
 */
#include "postgres.h"

#include "access/genam.h"
#include "access/table.h"
#include "catalog/pg_am.h"
#include "catalog/pg_inherits.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"

#include "source/index_advice.h"
#include "source/table_source.h"
#include "source/time_key.h"
#include "util/sql.h"

/* The columns by which a correction looks its keys up, as C strings. */
static List *
key_columns(const ViewQuery *query)
{
	List *columns = NIL;

	for (int i = 0; query_corrects_by_key(query) && i < query->nkeys; i++)
	{
		if (searchable_key_column(query, i) != NULL)
			columns = lappend(columns, (char *) searchable_key_column(query, i));
	}
	return columns;
}

static bool
starts_with_key(Relation index, List *columns)
{
	ListCell *cell;

	if (!index->rd_index->indisvalid || index->rd_rel->relam != BTREE_AM_OID ||
		RelationGetIndexPredicate(index) != NIL)
		return false;
	foreach(cell, columns)
	{
		if (index->rd_index->indkey.values[0] ==
			get_attnum(index->rd_index->indrelid, lfirst(cell)))
			return true;
	}
	return false;
}

static bool
keys_are_indexed(const ViewQuery *query, Oid table)
{
	Relation relation = table_open(table, AccessShareLock);
	List *columns = key_columns(query);
	bool found = false;
	ListCell *cell;

	foreach(cell, RelationGetIndexList(relation))
	{
		Relation index = index_open(lfirst_oid(cell), AccessShareLock);

		found |= starts_with_key(index, columns);
		index_close(index, AccessShareLock);
	}
	table_close(relation, NoLock);
	return found;
}

bool
corrections_have_index(const View *view, ViewQuery *query, Oid table)
{
	const TimeKey *time = time_key_find(view->stream, query);

	return view->follows_parent || (time != NULL && time_key_is_indexed(time, table)) ||
		   keys_are_indexed(query, table);
}

/* An index of a partitioned table covers its partitions, which then need not be locked. */
static bool
is_wholly_indexed(const View *view, ViewQuery *query, Oid table)
{
	List *partitions;
	ListCell *cell;

	if (corrections_have_index(view, query, table))
		return true;
	partitions = find_inheritance_children(table, AccessShareLock);
	foreach(cell, partitions)
	{
		if (!is_wholly_indexed(view, query, lfirst_oid(cell)))
			return false;
	}
	return partitions != NIL;
}

char *
missing_index(const View *view, ViewQuery *query)
{
	StringInfo columns = makeStringInfo();
	const char *time;
	ListCell *cell;

	if (!view_corrects(view) || is_wholly_indexed(view, query, view->stream))
		return NULL;
	foreach(cell, key_columns(query))
		appendStringInfo(columns, ", %s", quote_identifier(lfirst(cell)));
	if ((time = time_key_to_index(view->stream, query)) != NULL)
		appendStringInfo(columns, ", %s", time);
	if (columns->len == 0)
		return NULL;
	return psprintf("CREATE INDEX ON %s (%s);", qualified_name(view->stream), columns->data + 2);
}
