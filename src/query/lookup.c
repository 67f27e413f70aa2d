/*
 * lookup.c
 *		Finds the row of a joined table that matches a row of the stream.
 *
 * A lookup is "SELECT columns FROM table WHERE condition", with the earlier inputs as parameters.
 * It goes through the rewriter and the executor, so the owner's rights and row security apply.
 */
#include "postgres.h"

#include "access/relation.h"
#include "access/stratnum.h"
#include "catalog/pg_am.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "parser/parse_relation.h"
#include "tcop/tcopprot.h"
#include "utils/datum.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"
#include "utils/snapmgr.h"

#include "compat.h"
#include "query/internal.h"

/* The table's place in the lookup's own range table. */
#define LOOKUP_TABLE 1

struct Lookup
{
	Oid relation;
	char *name;
	bool required;
	int first_input; /* its columns are consecutive inputs, and those before them its parameters */
	List *attnums;
	Node *condition;
	Oid *parameter_types; /* invalid for inputs that the condition does not read */
};

struct LookupScan
{
	const Lookup *lookup;
	MemoryContext context;
	ParamListInfo parameters;
	QueryDesc *execution;
};

typedef struct Translation
{
	Lookup *lookup;
	int table;
	const InputOrigin *origins;
} Translation;

static Node *
parameterize(Node *node, Translation *translation)
{
	const Var *column = (const Var *) node;
	Param *parameter;

	if (node == NULL || !IsA(node, Var))
		return expression_tree_mutator(node, parameterize, translation);
	if ((int) column->varno == translation->table)
		return (Node *) makeVar(LOOKUP_TABLE, column->varattno, column->vartype, column->vartypmod,
								column->varcollid, 0);
	parameter = makeNode(Param);
	parameter->paramkind = PARAM_EXTERN;
	parameter->paramid =
		1 + input_position(translation->origins, translation->lookup->first_input, column);
	parameter->paramtype = column->vartype;
	parameter->paramtypmod = column->vartypmod;
	parameter->paramcollid = column->varcollid;
	parameter->location = -1;
	translation->lookup->parameter_types[parameter->paramid - 1] = column->vartype;
	return (Node *) parameter;
}

List *
conjuncts_of(Node *condition)
{
	List *conjuncts = NIL;
	ListCell *cell;

	if (!is_andclause(condition))
		return condition ? list_make1(condition) : NIL;
	foreach(cell, ((BoolExpr *) condition)->args)
		conjuncts = list_concat(conjuncts, conjuncts_of(lfirst(cell)));
	return conjuncts;
}

static bool
is_column(Node *node, AttrNumber attnum)
{
	while (IsA(node, RelabelType))
		node = (Node *) ((RelabelType *) node)->arg;
	return IsA(node, Var) && ((Var *) node)->varattno == attnum;
}

static bool
collations_compare_alike(Oid a, Oid b)
{
	return a == b || !OidIsValid(a) || !OidIsValid(b) ||
		   (get_collation_isdeterministic(a) && get_collation_isdeterministic(b));
}

/* Does the condition allow only one value, as the index compares them, in this column of it? */
static bool
fixes_index_column(Node *condition, Relation index, int column)
{
	AttrNumber attnum = index->rd_index->indkey.values[column];
	ListCell *cell;

	foreach(cell, conjuncts_of(condition))
	{
		OpExpr *test = lfirst(cell);

		if (!IsA(test, OpExpr) || list_length(test->args) != 2 ||
			get_op_opfamily_strategy(test->opno, index->rd_opfamily[column]) !=
				BTEqualStrategyNumber ||
			!collations_compare_alike(test->inputcollid, index->rd_indcollation[column]))
			continue;
		if ((is_column(linitial(test->args), attnum) && !contain_var_clause(lsecond(test->args))) ||
			(is_column(lsecond(test->args), attnum) && !contain_var_clause(linitial(test->args))))
			return true;
	}
	return false;
}

static bool
matches_one_row(Relation table, Node *condition)
{
	bool unique = false;
	ListCell *cell;

	foreach(cell, RelationGetIndexList(table))
	{
		Relation index = index_open(lfirst_oid(cell), AccessShareLock);
		bool covered = index->rd_index->indisunique && index->rd_index->indisvalid &&
					   index->rd_rel->relam == BTREE_AM_OID &&
					   RelationGetIndexPredicate(index) == NIL;

		for (int i = 0; covered && i < IndexRelationGetNumberOfKeyAttributes(index); i++)
			covered = fixes_index_column(condition, index, i);
		index_close(index, AccessShareLock);
		unique |= covered;
	}
	return unique;
}

/* The condition's Vars read the definition's range table, where this relation is "table". */
Lookup *
lookup_create(Oid relation, int table, bool required, Node *condition, const InputOrigin *origins,
			  int ninputs)
{
	Lookup *lookup = palloc0(sizeof(Lookup));
	Translation translation = {lookup, table, origins};
	Relation joined = relation_open(relation, AccessShareLock);

	*lookup = (Lookup){.relation = relation, .name = get_rel_name(relation), .required = required};
	while (lookup->first_input < ninputs && origins[lookup->first_input].table < table)
		lookup->first_input++;
	for (int i = lookup->first_input; i < ninputs && origins[i].table == table; i++)
		lookup->attnums = lappend_int(lookup->attnums, origins[i].attnum);
	lookup->parameter_types = palloc0(sizeof(Oid) * lookup->first_input);
	lookup->condition = parameterize(condition, &translation);
	if (!matches_one_row(joined, lookup->condition))
		refuse(
			"Put the stream first in FROM. In ON, compare each column of the other table's primary key, or of a unique index, with =.",
			"table \"%s\" is not joined on a unique key", lookup->name);
	relation_close(joined, NoLock);
	return lookup;
}

const char *
lookup_table_name(const Lookup *lookup)
{
	return lookup->name;
}

static Query *
lookup_query(const Lookup *lookup)
{
	ParseState *parser = make_parsestate(NULL);
	Relation table = relation_open(lookup->relation, AccessShareLock);
	RangeTblRef *from = makeNode(RangeTblRef);
	Query *query = makeNode(Query);
	ListCell *cell;

	from->rtindex =
		addRangeTableEntryForRelation(parser, table, AccessShareLock, NULL, true, true)->p_rtindex;
	foreach(cell, lookup->attnums)
	{
		Form_pg_attribute attribute = TupleDescAttr(RelationGetDescr(table), lfirst_int(cell) - 1);
		Var *column = makeVar(LOOKUP_TABLE, attribute->attnum, attribute->atttypid,
							  attribute->atttypmod, attribute->attcollation, 0);

		markVarForSelectPriv(parser, column);
		query->targetList =
			lappend(query->targetList,
					makeTargetEntry((Expr *) column, (AttrNumber) (foreach_current_index(cell) + 1),
									NULL, false));
	}
	relation_close(table, NoLock);
	query->commandType = CMD_SELECT;
	query->canSetTag = true;
	query->jointree = makeFromExpr(list_make1(from), copyObjectImpl(lookup->condition));
	query_take_range_table(query, parser);
	free_parsestate(parser);
	return query;
}

/* Plan anew for each scan. That is cheap beside a batch, and notices new indexes and policies. */
static PlannedStmt *
plan_lookup(const Lookup *lookup)
{
	int guc_level = NewGUCNestLevel();
	PlannedStmt *plan;

	/* The executor would prune partitions only once, for the parameters of the first row. */
	set_local_option("enable_partition_pruning", "off");
	set_local_option("enable_seqscan", "off");
	set_local_option("jit", "off");
	plan = pg_plan_query(linitial(pg_rewrite_query(lookup_query(lookup))), NULL, 0, NULL);
	AtEOXact_GUC(false, guc_level);
	return plan;
}

LookupScan *
lookup_begin(Lookup *lookup)
{
	MemoryContext context =
		AllocSetContextCreate(CurrentMemoryContext, "windowstream lookup", ALLOCSET_DEFAULT_SIZES);
	MemoryContext previous = MemoryContextSwitchTo(context);
	LookupScan *scan = palloc(sizeof(LookupScan));

	*scan = (LookupScan){lookup, context, makeParamList(lookup->first_input), NULL};
	for (int i = 0; i < lookup->first_input; i++)
		scan->parameters->params[i] =
			(ParamExternData){.isnull = true, .ptype = lookup->parameter_types[i]};
	scan->execution =
		CreateQueryDesc(plan_lookup(lookup), "windowstream lookup", GetActiveSnapshot(),
						InvalidSnapshot, None_Receiver, scan->parameters, NULL, 0);
	standard_ExecutorStart(scan->execution, 0);
	MemoryContextSwitchTo(previous);
	return scan;
}

void
lookup_end(LookupScan *scan)
{
	standard_ExecutorFinish(scan->execution);
	standard_ExecutorEnd(scan->execution);
	FreeQueryDesc(scan->execution);
	MemoryContextDelete(scan->context);
}

bool
lookup_fetch(LookupScan *scan, Datum *inputs, bool *nulls)
{
	const Lookup *lookup = scan->lookup;
	MemoryContext previous = MemoryContextSwitchTo(scan->execution->estate->es_query_cxt);
	TupleTableSlot *row;

	for (int i = 0; i < lookup->first_input; i++)
	{
		scan->parameters->params[i].value = inputs[i];
		scan->parameters->params[i].isnull = nulls[i];
	}
	ExecReScan(scan->execution->planstate);
	row = ExecProcNode(scan->execution->planstate);
	MemoryContextSwitchTo(previous);

	for (int i = 0; i < list_length(lookup->attnums); i++)
	{
		Form_pg_attribute column = TupleDescAttr(scan->execution->tupDesc, i);
		bool isnull = true;
		Datum value = TupIsNull(row) ? 0 : slot_getattr(row, i + 1, &isnull);

		if (!isnull)
			value = column->attlen == -1 ? PointerGetDatum(PG_DETOAST_DATUM_COPY(value))
										 : datumCopy(value, column->attbyval, column->attlen);
		inputs[lookup->first_input + i] = value;
		nulls[lookup->first_input + i] = isnull;
	}
	return !TupIsNull(row) || !lookup->required;
}
