/*
 * check.c
 *		What a view's query may contain, and what its owner must be allowed to do.
 */
#include "postgres.h"

#include "catalog/catalog.h"
#include "catalog/namespace.h"
#include "catalog/pg_inherits.h"
#include "miscadmin.h"
#include "nodes/nodeFuncs.h"
#include "parser/parsetree.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"
#include "utils/rls.h"

#include "compat.h"
#include "query/columns.h"
#include "query/internal.h"
#include "settings.h"

#define OVER_THE_RESULT "Leave it out, and apply it in an ordinary query over the result table."
#define NOT_THE_CLOCK \
	"Apply it when you read the result, or use a time from the row. To window by the clock, give windowstream.processing_time() or windowstream.commit_time() as the window's time."

static const char *const added_columns[] = {"window_start",	 "window_end", "window_time",
											"window_number", "is_partial", "emitted_at",
											"is_final"};

bool
column_name_is_reserved(const char *name)
{
	for (int i = 0; i < (int) lengthof(added_columns); i++)
	{
		if (strcmp(name, added_columns[i]) == 0)
			return true;
	}
	return false;
}

void
check_column_name(const char *name)
{
	if (column_name_is_reserved(name))
		ereport(ERROR, errcode(ERRCODE_RESERVED_NAME),
				errmsg("column name \"%s\" is reserved", name), errhint(RESERVED_NAME_HINT));
}

static void
check_select_list(const Query *definition)
{
	List *names = NIL;
	ListCell *cell;

	foreach(cell, definition->targetList)
	{
		TargetEntry *entry = lfirst_node(TargetEntry, cell);

		if (entry->resjunk)
			continue;
		if (list_member(names, makeString(entry->resname)))
			ereport(ERROR, errcode(ERRCODE_DUPLICATE_COLUMN),
					errmsg("the query has more than one column named \"%s\"", entry->resname),
					errhint("Name each column with AS."));
		names = lappend(names, makeString(entry->resname));
	}
}

void
check_locks_nothing(const Query *level)
{
	if (level->rowMarks != NIL)
		refuse("Leave it out.", "a view cannot use FOR UPDATE or FOR SHARE");
}

/* As in OVER (ORDER BY ts RANGE '10 minutes' PRECEDING), over the stream's rows themselves. */
static bool
has_rolling_frame(const Query *definition)
{
	const int rolling = FRAMEOPTION_RANGE | FRAMEOPTION_START_OFFSET_PRECEDING;

	return definition->groupClause == NIL &&
		   (linitial_node(WindowClause, definition->windowClause)->frameOptions & rolling) ==
			   rolling;
}

/* The form of the statement. This looks at no table and runs no user code. */
void
check_statement(const Query *definition)
{
	if (definition->setOperations != NULL)
		refuse("Create a view for each part, and combine their results.",
			   "a view cannot use UNION, INTERSECT or EXCEPT");
	if (definition->hasModifyingCTE)
		refuse(
			"Leave that WITH query out. A trigger on the result table can write to other tables.",
			"a view cannot change data");
	if (definition->hasWindowFuncs)
		refuse(
			has_rolling_frame(definition)
				? "Write the aggregates without OVER, and GROUP BY the keys of PARTITION BY and windowstream.rolling(ts, size)."
				: "For the top rows of each window use ORDER BY ... LIMIT. Otherwise apply OVER to the result table.",
			"a view cannot use OVER");
	if (definition->distinctClause != NIL)
		refuse(OVER_THE_RESULT, "a view cannot use SELECT DISTINCT");
	if (definition->limitOffset != NULL)
		refuse(OVER_THE_RESULT, "a view cannot use OFFSET");
	check_select_list(definition);
}

static bool
check_function(Oid function, void *unused)
{
	AclResult allowed = object_aclcheck(ProcedureRelationId, function, GetUserId(), ACL_EXECUTE);
	const char *name = get_func_name(function);

	if (allowed != ACLCHECK_OK)
		aclcheck_error(allowed, OBJECT_FUNCTION, name);
	if (function == F_NOW || function == F_TRANSACTION_TIMESTAMP ||
		function == F_STATEMENT_TIMESTAMP || function == F_CLOCK_TIMESTAMP ||
		function == F_AGE_TIMESTAMP || function == F_AGE_TIMESTAMPTZ)
		refuse(NOT_THE_CLOCK, "a view cannot use %s(), which reads the current time", name);
	if (func_volatile(function) == PROVOLATILE_VOLATILE)
		refuse(
			"If its result depends only on its arguments and on tables, declare it IMMUTABLE or STABLE.",
			"a view cannot use the volatile function %s()", name);
	if (is_only_for_views(function))
		refuse(
			"A window function is one whole item of GROUP BY, and commit_time() or processing_time() its whole time. The window's bounds are known only outside aggregates and subqueries, in the select list, HAVING and ORDER BY.",
			"%s() cannot be used in this part of the query", name);
	if (isAnyTempNamespace(get_func_namespace(function)))
		refuse("Create the function in an ordinary schema.",
			   "a view cannot use the temporary function %s()", name);
	return false;
}

static void
check_calls(Node *node)
{
	if (IsA(node, SQLValueFunction) && ((SQLValueFunction *) node)->op <= SVFOP_LOCALTIMESTAMP_N)
		refuse(NOT_THE_CLOCK, "a view cannot use the current date or time");
	(void) check_functions_in_node(node, check_function, NULL);
}

static bool
check_node(Node *node, void *unused)
{
	if (node == NULL)
		return false;
	if (IsA(node, SubLink))
		refuse(
			"Use a constant, or apply the subquery in an ordinary query over the result table.",
			"a view cannot use a subquery in LIMIT, over an aggregate, or over a key of grouping sets");
	if (returns_set(node))
		refuse(
			"Aggregate into an array, and unnest it from the result table. To expand each row, put the function in FROM.",
			"a view cannot apply a set-returning function after grouping");
	check_calls(node);
	return expression_tree_walker(node, check_node, NULL);
}

/* For an expression that the engine evaluates itself. */
void
check_expression(Node *expression)
{
	(void) check_node(expression, NULL);
}

/* With no column given, any one will do, as for count(*). */
void
check_column_right(Oid relation, AttrNumber attnum)
{
	Oid role = GetUserId();

	if (pg_class_aclcheck(relation, role, ACL_SELECT) == ACLCHECK_OK ||
		(attnum == InvalidAttrNumber
			 ? pg_attribute_aclcheck_all(relation, role, ACL_SELECT, ACLMASK_ANY)
			 : pg_attribute_aclcheck(relation, attnum, role, ACL_SELECT)) == ACLCHECK_OK)
		return;
	if (attnum == InvalidAttrNumber)
		aclcheck_error(ACLCHECK_NO_PRIV, get_relkind_objtype(get_rel_relkind(relation)),
					   get_rel_name(relation));
	ereport(
		ERROR, errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
		errmsg("permission denied for column \"%s\" of table \"%s\"",
			   get_attname(relation, attnum, false), get_rel_name(relation)),
		errhint(
			"The view's owner needs SELECT on the columns that the query reads, on the stream's primary key and on quarantine_columns."));
}

static void
check_relation(const RangeTblEntry *entry)
{
	const char *name = get_rel_name(entry->relid);

	check_column_right(entry->relid, InvalidAttrNumber);
	if (entry->tablesample != NULL)
		refuse("Sample with a condition on a hash of the row's key.",
			   "a view cannot use TABLESAMPLE");
	if (get_rel_persistence(entry->relid) == RELPERSISTENCE_TEMP)
		refuse("Background workers cannot see it. Use an ordinary or unlogged table.",
			   "a view cannot read the temporary table \"%s\"", name);
	if (IsCatalogRelationOid(entry->relid) ||
		get_rel_namespace(entry->relid) == get_namespace_oid(EXTENSION_NAME, false))
		refuse("Name a table of your own.", "a view cannot read the system table \"%s\"", name);
	if (get_rel_relkind(entry->relid) == RELKIND_PARTITIONED_TABLE && !entry->inh)
		refuse("Leave out ONLY.", "ONLY \"%s\" has no rows, because it is partitioned", name);
}

typedef struct JoinCheck
{
	bool is_in_view; /* whose tables are read with its own owner's rights */
	List *views;	 /* that have been checked */
} JoinCheck;

static bool check_joined(Node *node, JoinCheck *check);

static void
check_joined_relation(const RangeTblEntry *entry, JoinCheck *check)
{
	bool was_in_view = check->is_in_view;

	if (!was_in_view || entry->tablesample != NULL)
		check_relation(entry);
	if (list_member_oid(check->views, entry->relid))
		return;
	check->views = lappend_oid(check->views, entry->relid);
	check->is_in_view = true;
	(void) check_joined((Node *) rule_query(entry->relid), check);
	check->is_in_view = was_in_view;
}

static bool
check_inlined(Node *node, void *unused)
{
	if (node == NULL)
		return false;
	check_calls(node);
	return expression_tree_walker(node, check_inlined, NULL);
}

/* Planning runs functions, and inlines the bodies and default arguments of others. */
static void
check_joined_query(Query *query, JoinCheck *check)
{
	List *expressions = list_make3(query->targetList, query->jointree, query->havingQual);
	ListCell *cell;

	check_locks_nothing(query);
	(void) query_tree_walker(query, check_joined, check, QTW_EXAMINE_RTES_BEFORE);
	foreach(cell, query->rtable)
		expressions = lappend(expressions, lfirst_node(RangeTblEntry, cell)->functions);
	(void) check_inlined(eval_const_expressions(NULL, (Node *) expressions), NULL);
}

static bool
check_joined(Node *node, JoinCheck *check)
{
	if (node == NULL)
		return false;
	if (IsA(node, Query))
		check_joined_query((Query *) node, check);
	else if (!IsA(node, RangeTblEntry))
	{
		check_calls(node);
		(void) expression_tree_walker(node, check_joined, check);
	}
	else if (((RangeTblEntry *) node)->rtekind == RTE_RELATION)
		check_joined_relation((RangeTblEntry *) node, check);
	return false;
}

/* The executor checks the rights on the columns of joined tables. */
void
check_join(Query *join)
{
	check_joined_query(join, &(JoinCheck){0});
}

static void
check_stream_table(const RangeTblEntry *entry)
{
	const char *name = get_rel_name(entry->relid);
	char kind = get_rel_relkind(entry->relid);

	check_relation(entry);
	if (kind != RELKIND_RELATION && kind != RELKIND_PARTITIONED_TABLE &&
		kind != RELKIND_FOREIGN_TABLE)
		refuse("Take the event time from an ordinary or partitioned table.",
			   "a view cannot take its rows from \"%s\", which is not a table", name);
	if (kind != RELKIND_PARTITIONED_TABLE && find_inheritance_children(entry->relid, NoLock) != NIL)
		refuse("Use declarative partitioning, or name one of the child tables.",
			   "a view cannot read \"%s\", which has inheritance children", name);
}

static void
check_capture(const View *view)
{
	Oid stream = view->stream;
	ListCell *cell;

	if (pg_class_aclcheck(stream, GetUserId(), ACL_TRIGGER) != ACLCHECK_OK)
		ereport(
			ERROR, errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
			errmsg("permission denied to capture the rows of table \"%s\"", get_rel_name(stream)),
			errhint("The view's owner needs the TRIGGER privilege on it."));
	foreach(cell, find_all_inheritors(stream, NoLock, NULL))
	{
		if (get_rel_relkind(lfirst_oid(cell)) == RELKIND_FOREIGN_TABLE)
			refuse(view_corrects(view)
					   ? "A view with correct_within needs all of its table on this server."
					   : "Use source => 'logical'.",
				   "cannot capture the rows of foreign table \"%s\"",
				   get_rel_name(lfirst_oid(cell)));
	}
}

void
check_stream(const View *view, const RangeTblEntry *entry)
{
	if (entry->relid != view->stream)
		refuse("Drop the view, and create it again.",
			   "the view's definition reads another table than its stream");
	check_stream_table(entry);
	if (view->source == SOURCE_TABLE)
		check_capture(view);

	/* Triggers and decoding see every row. */
	if (check_enable_rls(entry->relid, InvalidOid, true) == RLS_ENABLED)
		ereport(
			ERROR, errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
			errmsg("row-level security on table \"%s\" applies to the view's owner",
				   get_rel_name(entry->relid)),
			errhint(
				"Give the view to a role that may see every row: the table's owner, or one with BYPASSRLS."));
}
