/*
 * voucher.c
 *		Lets the functions in a live view run on the rights of the view's owner.
 *
 * PostgreSQL checks the tables in a view against the view's owner, but runs its functions as the
 * reader, who may have rights only on some columns, or on another view. So a live view gives its
 * functions a voucher as their argument:
 *
 *		open_windows((SELECT r.*::sales FROM sales r WHERE false))
 *
 * The value is only a null of the result's row type. But PostgreSQL checks the subquery before
 * the statement starts: in a view, against the view's owner. So if the function runs at all, that
 * role may read every column of the result, which is the right that a direct caller would need.
 *
 * By the time of the call, the subquery has become a parameter like any other. So this planner
 * support function recognizes it, and appends a second argument to say so. SQL cannot write such
 * a call, since the functions are declared with one argument. The second argument's value is for
 * unplanned.c.
 */
#include "postgres.h"

#include "fmgr.h"
#include "nodes/nodeFuncs.h"
#include "nodes/supportnodes.h"
#include "parser/parsetree.h"
#include "utils/lsyscache.h"

#include "api/live_scan.h"
#include "api/unplanned.h"

PG_FUNCTION_INFO_V1(windowstream_check_voucher);

static bool
is_voucher(const Node *argument)
{
	const Query *subquery;
	const Var *row;
	const RangeTblEntry *table;

	if (!IsA(argument, SubLink) || ((const SubLink *) argument)->subLinkType != EXPR_SUBLINK)
		return false;
	subquery = castNode(Query, ((const SubLink *) argument)->subselect);
	row = (const Var *) linitial_node(TargetEntry, subquery->targetList)->expr;
	if (!IsA(row, Var) || row->varattno != InvalidAttrNumber || row->varlevelsup != 0)
		return false;
	table = rt_fetch(row->varno, subquery->rtable);

	/* A role to whom row security applies may not read all rows, and so vouches for nothing. */
	return table->rtekind == RTE_RELATION && table->relid == get_typ_typrelid(row->vartype) &&
		   table->securityQuals == NIL;
}

Datum
windowstream_check_voucher(PG_FUNCTION_ARGS)
{
	SupportRequestSimplify *request = (SupportRequestSimplify *) PG_GETARG_POINTER(0);
	FuncExpr *call;

	if (IsA(request, SupportRequestRows))
		PG_RETURN_POINTER(live_estimate_rows((SupportRequestRows *) request));
	if (!IsA(request, SupportRequestSimplify) || list_length(request->fcall->args) != 1 ||
		!is_voucher(linitial(request->fcall->args)))
		PG_RETURN_POINTER(NULL);
	live_paths_enable();
	call = copyObjectImpl(request->fcall);
	call->args =
		lappend(call->args, planned_partitions(request->root,
											   get_typ_typrelid(exprType(linitial(call->args)))));
	PG_RETURN_POINTER(call);
}
