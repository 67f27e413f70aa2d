/*
 * fingerprint.c
 *		Tells whether DDL has changed anything that an engine compiled.
 *
 * Opening an engine anew loads all of its state, which is too slow to do after every DDL statement.
 * Equal expressions are not enough, though: the executor also copies functions' properties,
 * domains' constraints and row types out of the catalogs. So their versions are compared as well.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "catalog/pg_aggregate.h"
#include "catalog/pg_type.h"
#include "nodes/execnodes.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "utils/lsyscache.h"
#include "utils/syscache.h"
#include "utils/typcache.h"

#include "engine/fingerprint.h"

static bool note_node(Node *node, List **parts);

/* Every change to a catalog row is committed under another transaction id. */
static void
note_version(HeapTuple tuple, List **parts)
{
	*parts = lappend(*parts, makeInteger((int) HeapTupleHeaderGetRawXmin(tuple->t_data)));
}

static bool
note_function(Oid function, void *parts)
{
	HeapTuple tuple = SearchSysCache1(PROCOID, ObjectIdGetDatum(function));

	if (HeapTupleIsValid(tuple))
	{
		note_version(tuple, parts);
		ReleaseSysCache(tuple);
	}
	return false;
}

static void
note_aggregate(Oid aggregate, List **parts)
{
	HeapTuple tuple = SearchSysCache1(AGGFNOID, ObjectIdGetDatum(aggregate));
	Form_pg_aggregate form;

	if (!HeapTupleIsValid(tuple))
		elog(ERROR, "cache lookup failed for aggregate %u", aggregate);
	form = (Form_pg_aggregate) GETSTRUCT(tuple);
	note_version(tuple, parts);
	(void) note_function(form->aggtransfn, parts);
	(void) note_function(form->aggcombinefn, parts);
	(void) note_function(form->aggserialfn, parts);
	(void) note_function(form->aggdeserialfn, parts);
	(void) note_function(form->aggfinalfn, parts);
	ReleaseSysCache(tuple);
}

static void
note_domain(Oid domain, List **parts)
{
	DomainConstraintRef *reference = palloc(sizeof(DomainConstraintRef));
	ListCell *cell;

	InitDomainConstraintRef(domain, reference, CurrentMemoryContext, false);
	foreach(cell, reference->constraints)
	{
		DomainConstraintState *constraint = lfirst(cell);

		*parts = lappend(*parts, copyObjectImpl(constraint->check_expr));
		(void) note_node((Node *) constraint->check_expr, parts);
	}
}

static void
note_row_type(Oid type, List **parts)
{
	TupleDesc fields = lookup_rowtype_tupdesc_copy(getBaseType(type), -1);

	for (int i = 0; i < fields->natts; i++)
	{
		Form_pg_attribute field = TupleDescAttr(fields, i);

		*parts = lappend(*parts, makeVar(1, field->attnum, field->atttypid, field->atttypmod,
										 field->attcollation, 0));
	}
}

static bool
note_node(Node *node, List **parts)
{
	if (node == NULL)
		return false;
	if (IsA(node, Aggref))
		note_aggregate(((Aggref *) node)->aggfnoid, parts);
	else if (IsA(node, CoerceToDomain))
		note_domain(exprType(node), parts);
	else if (IsA(node, RowExpr) && exprType(node) != RECORDOID)
		note_row_type(exprType(node), parts);
	(void) check_functions_in_node(node, note_function, parts);
	return expression_tree_walker(node, note_node, parts);
}

static List *
expressions_of(const ViewQuery *query)
{
	List *expressions =
		list_make5(query->time, query->filter, query->gap, query->close_when, query->having);

	expressions = lappend(expressions, query->aggregates);
	expressions = lappend(expressions, query->watermark_by);
	expressions = lappend(expressions, query->keep_near);
	for (int i = 0; i < query->nkeys; i++)
		expressions = lappend(expressions, query->keys[i].expression);
	for (int i = 0; i < query->noutputs; i++)
		expressions = lappend(expressions, query->outputs[i].expression);
	for (int i = 0; i < query->norderings; i++)
		expressions = lappend(expressions, query->orderings[i].expression);
	return expressions;
}

List *
query_fingerprint(const ViewQuery *query)
{
	List *expressions = expressions_of(query);
	List *parts = list_make1(expressions);

	(void) note_node((Node *) expressions, &parts);
	for (int i = 0; i < query->ninputs; i++)
	{
		const InputColumn *input = &query->inputs[i];

		parts = lappend(parts, makeString(input->name));
		parts = lappend(parts,
						makeVar(1, input->attnum, input->type, input->typmod, input->collation, 0));
	}
	for (int i = 0; i < query->nkeys; i++)
		(void) note_function(get_opcode(query->keys[i].equality), &parts);
	for (int i = 0; i < query->noutputs; i++)
		parts = lappend(parts, makeString(query->outputs[i].name));
	return parts;
}
