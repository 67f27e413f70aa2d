/*
 * repeatable.c
 *		Tells whether evaluating a removed row again shows where, and as what, it was counted.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "catalog/pg_language.h"
#include "catalog/pg_proc.h"
#include "nodes/nodeFuncs.h"
#include "utils/fmgroids.h"
#include "utils/syscache.h"

#include "query/inputs.h"

/* The built-in stable functions depend only on settings that a view keeps, but for one. */
static Repeatability
repeatability_of_function(Oid function)
{
	HeapTuple tuple;
	Form_pg_proc form;

	if (function == F_CURRENT_SETTING_TEXT || function == F_CURRENT_SETTING_TEXT_BOOL)
		return UNREPEATABLE;
	if (function < FirstNormalObjectId)
		return REPEATABLE;
	tuple = SearchSysCacheCopy1(PROCOID, ObjectIdGetDatum(function));
	if (tuple == NULL)
		elog(ERROR, "cache lookup failed for function %u", function);
	form = (Form_pg_proc) GETSTRUCT(tuple);
	if (form->provolatile != PROVOLATILE_IMMUTABLE)
		return UNREPEATABLE;
	return form->prolang == ClanguageId ? REPEATABLE : REPEATABLE_UNLESS_REPLACED;
}

static bool
weigh_function(Oid function, void *worst)
{
	Repeatability own = repeatability_of_function(function);

	*(Repeatability *) worst = Max(*(Repeatability *) worst, own);
	return false;
}

static bool
weigh_node(Node *node, void *worst)
{
	if (node == NULL)
		return false;

	/* An aggregate itself evaluates no row. Its kernel says whether it can take one back. */
	if (!IsA(node, Aggref))
		(void) check_functions_in_node(node, weigh_function, worst);
	return expression_tree_walker(node, weigh_node, worst);
}

/* The expressions are not planned, because planning inlines functions and so hides them. */
Repeatability
query_repeatability(const ViewQuery *query, List *keys, List *all)
{
	Repeatability worst = REPEATABLE;

	/* Once a key's function is replaced, it no longer tells under which key a row was counted. */
	(void) weigh_node((Node *) keys, &worst);
	if (worst != REPEATABLE || query_expands(query))
		return UNREPEATABLE;
	(void) weigh_node((Node *) all, &worst);
	return worst;
}
