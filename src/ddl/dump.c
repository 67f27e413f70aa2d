/*
 * dump.c
 *		Lets the owner of a database dump the extension's tables.
 *
 * pg_dump reads these tables as the role that runs it. They hold values from every stream, so the
 * database's owner may read them only if it can read what those values came from.
 *
 * A grant cannot express that condition. A hook could add it to a grant, but the grant would remain
 * in a session that has not loaded the library, and would also open the tables' statistics. Row
 * security makes pg_dump fail. So the tables grant nothing. Instead, this file recognizes the three
 * statements that pg_dump sends for a table, checks the condition, and runs them as the table's
 * owner:
 *
 *		COPY windowstream.t (columns) TO STDOUT
 *		DECLARE c CURSOR FOR SELECT columns FROM ONLY windowstream.t		(--inserts)
 *		LOCK TABLE windowstream.t IN ACCESS SHARE MODE						(--jobs)
 *
 * The query that runs is written here. It takes only column names from the caller, so no code of
 * the caller's runs with the owner's rights. Any other statement meets the ordinary checks.
 */
#include "postgres.h"

#include "catalog/dependency.h"
#include "catalog/pg_authid.h"
#include "catalog/pg_inherits.h"
#include "catalog/pg_namespace.h"
#include "commands/extension.h"
#include "miscadmin.h"
#include "parser/analyze.h"
#include "tcop/tcopprot.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/rls.h"
#include "utils/snapmgr.h"

#include "catalog/tables.h"
#include "compat.h"
#include "ddl/handlers.h"
#include "query/definition.h"
#include "query/query.h"
#include "settings.h"
#include "util/sql.h"

/* What one of pg_dump's statements asks for. */
typedef struct DumpRequest
{
	Oid table;
	List *columns; /* of String nodes; NIL for all */
} DumpRequest;

/*
 * The table of that name, if the name is qualified with the extension's schema, as pg_dump's are.
 */
static Oid
named_table(const RangeVar *name)
{
	if (name->catalogname != NULL || name->schemaname == NULL ||
		strcmp(name->schemaname, EXTENSION_NAME) != 0)
		return InvalidOid;
	return extension_relation(name->relname);
}

/* Recognizes SELECT columns FROM table, with no other clause. */
static DumpRequest
request_of_query(const Query *query)
{
	DumpRequest request = {0};
	RangeTblEntry *from = list_length(query->rtable) == 1 ? linitial(query->rtable) : NULL;
	ListCell *cell;

	if (from == NULL || from->rtekind != RTE_RELATION || from->tablesample ||
		query->jointree->quals || query->groupClause || query->groupingSets || query->havingQual ||
		query->distinctClause || query->sortClause || query->limitCount || query->limitOffset ||
		query->rowMarks)
		return request;
	foreach(cell, query->targetList)
	{
		Var *column = (Var *) lfirst_node(TargetEntry, cell)->expr;

		if (!IsA(column, Var) || column->varattno <= 0)
			return request;
		request.columns =
			lappend(request.columns, makeString(get_attname(from->relid, column->varattno, false)));
	}
	if (request.columns != NIL)
		request.table = from->relid;
	return request;
}

/* The table is invalid if this is none of pg_dump's statements. */
static DumpRequest
request_of_statement(Node *statement)
{
	if (IsA(statement, CopyStmt))
	{
		CopyStmt *copy = (CopyStmt *) statement;

		if (copy->relation != NULL && !copy->is_from && copy->filename == NULL)
			return (DumpRequest){named_table(copy->relation), copy->attlist};
	}
	else if (IsA(statement, LockStmt))
	{
		LockStmt *lock = (LockStmt *) statement;

		if (lock->mode == AccessShareLock && list_length(lock->relations) == 1)
			return (DumpRequest){named_table(linitial(lock->relations))};
	}
	else if (IsA(statement, DeclareCursorStmt))
	{
		DeclareCursorStmt *cursor = (DeclareCursorStmt *) statement;

		if (strcmp(cursor->portalname, "_pg_dump_cursor") == 0)
			return request_of_query(castNode(Query, cursor->query));
	}
	return (DumpRequest){0};
}

/* Is it one of the extension's tables, and the caller a database owner who has no grant on it? */
static bool
needs_help(Oid table)
{
	Oid extension;

	if (get_rel_relkind(table) != RELKIND_RELATION ||
		pg_class_aclcheck(table, GetUserId(), ACL_SELECT) == ACLCHECK_OK ||
		!has_privs_of_role(GetUserId(), ROLE_PG_DATABASE_OWNER))
		return false;
	extension = get_extension_oid(EXTENSION_NAME, true);
	return OidIsValid(extension) && getExtensionOfObject(RelationRelationId, table) == extension;
}

/* Can the caller read every row and column, be it only through the table's partitions? */
static bool
can_read_all_of(Oid table)
{
	List *partitions;
	ListCell *cell;

	if (pg_class_aclcheck(table, GetUserId(), ACL_SELECT) == ACLCHECK_OK &&
		object_aclcheck(NamespaceRelationId, get_rel_namespace(table), GetUserId(), ACL_USAGE) ==
			ACLCHECK_OK &&
		check_enable_rls(table, InvalidOid, true) != RLS_ENABLED)
		return true;
	partitions = get_rel_relkind(table) == RELKIND_PARTITIONED_TABLE
					 ? find_inheritance_children(table, NoLock)
					 : NIL;
	foreach(cell, partitions)
	{
		if (!can_read_all_of(lfirst_oid(cell)))
			return false;
	}
	return partitions != NIL;
}

/*
 * A table that a dump of the whole database includes, and that the caller cannot read; or invalid.
 */
static Oid
find_unreadable_table(void)
{
	Relation catalog = table_open(RelationRelationId, AccessShareLock);
	SysScanDesc scan = systable_beginscan(catalog, InvalidOid, false, NULL, 0, NULL);
	Oid found = InvalidOid;
	HeapTuple tuple;

	while (!OidIsValid(found) && (tuple = systable_getnext(scan)) != NULL)
	{
		Form_pg_class table = (Form_pg_class) GETSTRUCT(tuple);

		CHECK_FOR_INTERRUPTS();
		if (table->oid >= FirstNormalObjectId && table->relkind == RELKIND_RELATION &&
			table->relpersistence != RELPERSISTENCE_TEMP && !can_read_all_of(table->oid) &&
			!OidIsValid(getExtensionOfObject(RelationRelationId, table->oid)))
			found = table->oid;
	}
	systable_endscan(scan);
	table_close(catalog, AccessShareLock);
	return found;
}

static void
refuse_dump(const View *view, Oid unreadable)
{
	ereport(
		ERROR, errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
		errmsg("permission denied to dump the tables of extension windowstream"),
		errdetail("The state of view \"%s\" may hold data of %s, which you cannot read in full.",
				  view->name, qualified_name(unreadable)),
		errhint("Dump as a role that can read that table without row security, or leave the "
				"views out with --exclude-table-data='windowstream.*'."));
}

static int
count_rows(Relation table, Snapshot snapshot)
{
	SysScanDesc scan = systable_beginscan(table, InvalidOid, false, snapshot, 0, NULL);
	int count = 0;

	while (systable_getnext(scan) != NULL)
		count++;
	systable_endscan(scan);
	return count;
}

/*
 * Raises unless the caller can read all that the views in the snapshot have taken their data from.
 */
static void
check_sources(Relation catalog, Snapshot snapshot)
{
	List *views = view_list(snapshot);
	const View *of_another_role = NULL;
	Oid unreadable;
	ListCell *cell;
	ListCell *source;

	/* The snapshot still shows the state of a view whose rights can no longer be looked up. */
	if (list_length(views) != count_rows(catalog, snapshot))
		ereport(ERROR, errcode(ERRCODE_T_R_SERIALIZATION_FAILURE),
				errmsg("a windowstream view was dropped during the dump"),
				errhint("Start the dump again."));
	foreach(cell, views)
	{
		const View *view = lfirst(cell);

		foreach(source,
				list_concat(query_relations(view), list_make2_oid(view->result, view->quarantine)))
		{
			if (!can_read_all_of(lfirst_oid(source)))
				refuse_dump(view, lfirst_oid(source));
		}
		if (!has_privs_of_role(GetUserId(), view->owner))
			of_another_role = view;
	}

	/* The functions of another role's view read with that role's rights, and may read any table. */
	if (of_another_role != NULL && OidIsValid(unreadable = find_unreadable_table()))
		refuse_dump(of_another_role, unreadable);
}

#define OF_A_VIEW "view_id IN (SELECT view_id FROM windowstream.view_catalog)"
#define READ_BY_A_VIEW \
	"stream_id IN (SELECT stream_id FROM windowstream.stream_readers WHERE " OF_A_VIEW ")"

/*
 * Limits the dump to rows of views that check_sources() has checked. Other rows can exist: a queue
 * outlives its last view until it is trimmed, and a restore may load a view's state before the
 * view.
 */
static const char *
row_filter(Oid table)
{
	if (table == extension_relation("queue_commits"))
		return READ_BY_A_VIEW;
	if (table == extension_relation("queue_parts"))
		return "spool IN (SELECT spool FROM windowstream.queue_commits WHERE parts > 0 "
			   "AND " READ_BY_A_VIEW ")";
	return get_attnum(table, "view_id") != InvalidAttrNumber ? OF_A_VIEW : "true";
}

static char *
query_for(const DumpRequest *request)
{
	StringInfoData sql;
	ListCell *cell;

	initStringInfo(&sql);
	appendStringInfoString(&sql, request->columns == NIL ? "SELECT t.*" : "SELECT ");
	foreach(cell, request->columns)
	{
		const char *name = strVal(lfirst(cell));

		/* The parser would take any other name for a call of a function on the row. */
		if (get_attnum(request->table, name) <= 0)
			ereport(ERROR, errcode(ERRCODE_UNDEFINED_COLUMN),
					errmsg("column \"%s\" of relation \"%s\" does not exist", name,
						   get_rel_name(request->table)));
		appendStringInfo(&sql, "%st.%s", foreach_current_index(cell) > 0 ? ", " : "",
						 quote_identifier(name));
	}
	appendStringInfo(&sql, " FROM ONLY %s t WHERE %s", qualified_name(request->table),
					 row_filter(request->table));
	return sql.data;
}

/* A copy of the COPY or DECLARE statement that reads from the given query instead. */
static PlannedStmt *
with_query(const PlannedStmt *original, const char *sql)
{
	PlannedStmt *planned = copyObjectImpl(original);
	RawStmt *select = linitial(pg_parse_query(sql));

	planned->stmt_location = 0;
	planned->stmt_len = 0;
	if (IsA(planned->utilityStmt, CopyStmt))
	{
		CopyStmt *copy = (CopyStmt *) planned->utilityStmt;

		copy->relation = NULL;
		copy->attlist = NIL;
		copy->query = select->stmt;
	}
	else
		castNode(DeclareCursorStmt, planned->utilityStmt)->query =
			(Node *) parse_analyze_fixedparams(select, sql, NULL, 0, NULL);
	return planned;
}

bool
dump_redirect(PlannedStmt **planned, const char **sql, SavedIdentity *caller)
{
	DumpRequest request = request_of_statement((*planned)->utilityStmt);
	bool reads = !IsA((*planned)->utilityStmt, LockStmt);
	Relation catalog;

	if (!OidIsValid(request.table) || !needs_help(request.table))
		return false;

	/* The check and the query see the same views, since both use the statement's snapshot. */
	catalog = extension_table_open("view_catalog", AccessShareLock);
	if (reads)
		check_sources(catalog, GetActiveSnapshot());
	*caller = become_role(RelationGetForm(catalog)->relowner);
	table_close(catalog, NoLock);
	if (reads)
	{
		*sql = query_for(&request);
		*planned = with_query(*planned, *sql);
	}
	return true;
}
