/*
 * shortcut.c
 *		Spares a statement from reading and compiling the WHEN clause of a capture trigger.
 *
 * PostgreSQL keeps the clause as text. It parses, plans and compiles that in every statement, which
 * for a single row costs more than the capture itself. It does so on the first row, unless
 * ri_TrigWhenExprs has a compiled clause already. So when an INSERT, UPDATE or DELETE starts, we
 * put a "shortcut" there: an ExprState whose function captures the row's columns.
 *
 * PostgreSQL still decides whether and when the clause is evaluated, so the same rows are captured
 * either way. Whatever gets no shortcut, such as COPY or a row routed to a partition, runs the
 * clause itself.
 *
 * For a row trigger, an UPDATE also fetches each old row again. Where the rows would only be
 * counted, the statement does without the trigger, and its own count of rows is taken at its end.
 */
#include "postgres.h"

#include "catalog/pg_trigger.h"
#include "executor/executor.h"
#include "nodes/nodeFuncs.h"
#include "rewrite/rewriteManip.h"

#include "catalog/tables.h"
#include "compat.h"
#include "source/capture/capture.h"
#include "source/capture/known_tables.h"
#include "source/capture/shortcut.h"

/* The trigger for UPDATE makes two calls where a view corrects. */
#define MAX_CALLS 2

/* One call of windowstream.capture(). */
typedef struct Call
{
	Capture *capture;
	bool reads_old_row;
	int ncolumns;
	AttrNumber highest_column;
	AttrNumber columns[MAX_CAPTURED_COLUMNS];
} Call;

/* A WHEN clause, taken apart. */
typedef struct Condition
{
	const char *text;
	int ncalls; /* zero if the clause is anything but calls with plain columns */
	Call calls[MAX_CALLS];
} Condition;

typedef struct Shortcut
{
	ExprState state;
	Condition condition;
	bool counts_at_end; /* the trigger is not tested for any row */
} Shortcut;

static ExecutorStart_hook_type next_start_hook;
static ExecutorFinish_hook_type next_finish_hook;

static Datum
evaluate(ExprState *state, ExprContext *context, bool *isnull)
{
	const Condition *condition = &((Shortcut *) state)->condition;
	NullableDatum row[MAX_CAPTURED_COLUMNS];

	for (const Call *call = condition->calls; call < condition->calls + condition->ncalls; call++)
	{
		TupleTableSlot *slot =
			call->reads_old_row ? context->ecxt_innertuple : context->ecxt_outertuple;

		slot_getsomeattrs(slot, call->highest_column);
		for (int i = 0; i < call->ncolumns; i++)
		{
			row[i].value = slot->tts_values[call->columns[i] - 1];
			row[i].isnull = slot->tts_isnull[call->columns[i] - 1];
		}
		capture_columns(call->capture, row);
	}
	*isnull = false;
	return BoolGetDatum(false);
}

/* Is the argument a column of the given row, whose value is in that row's slot? */
static bool
is_stored_column(Node *argument, int row, TupleDesc columns)
{
	const Var *var = (const Var *) argument;
	Form_pg_attribute column;

	if (!IsA(argument, Var) || var->varno != row || var->varattno < 1 ||
		var->varattno > columns->natts)
		return false;
	column = TupleDescAttr(columns, var->varattno - 1);
	return !column->attisdropped && column->atttypid == var->vartype &&
		   column->attgenerated != ATTRIBUTE_GENERATED_VIRTUAL;
}

/* Fills in all but the call's Capture. False unless the node is a call with plain columns. */
static bool
read_call(Node *node, Relation table, Call *call)
{
	List *arguments;
	ListCell *cell;
	int row;

	if (!IsA(node, FuncExpr) || !is_extension_function(((FuncExpr *) node)->funcid, "capture") ||
		!capture_call_is_valid(node))
		return false;
	arguments = ((FuncExpr *) node)->args;
	row = linitial_node(Var, arguments)->varno;
	call->reads_old_row = row == INNER_VAR;
	for_each_from(cell, arguments, CAPTURE_ARG_FIRST_COLUMN)
	{
		if (!is_stored_column(lfirst(cell), row, RelationGetDescr(table)))
			return false;
		call->columns[call->ncolumns++] = lfirst_node(Var, cell)->varattno;
		call->highest_column = Max(call->highest_column, lfirst_node(Var, cell)->varattno);
	}
	return true;
}

/* Returns whether the result holds for later statements too. */
static bool
read_condition(Relation table, const char *text, Condition *condition)
{
	Node *clause = stringToNode(text);
	bool lasts = true;
	List *calls;

	/* As TriggerEnabled() does. */
	ChangeVarNodes(clause, PRS2_OLD_VARNO, INNER_VAR, 0);
	ChangeVarNodes(clause, PRS2_NEW_VARNO, OUTER_VAR, 0);
	calls = is_orclause(clause) ? ((BoolExpr *) clause)->args : list_make1(clause);
	*condition = (Condition){.text = text};
	for (int i = 0; i < list_length(calls); i++)
	{
		if (i == MAX_CALLS || !read_call(list_nth(calls, i), table, &condition->calls[i]))
			return true;
	}
	condition->ncalls = list_length(calls);
	for (int i = 0; i < condition->ncalls; i++)
	{
		condition->calls[i].capture = capture_prepare(list_nth(calls, i), RelationGetRelid(table));
		lasts &= capture_can_be_copied(condition->calls[i].capture);
	}
	return lasts;
}

static void
copy_condition(Condition *to, const Condition *from)
{
	*to = *from;
	for (int i = 0; i < to->ncalls; i++)
		to->calls[i].capture = capture_copy(from->calls[i].capture);
}

/* The statement gets a copy, since an invalidation may free the remembered one while it runs. */
static void
find_condition(Relation table, const char *text, Condition *condition)
{
	KnownTable *known = known_table(RelationGetRelid(table));
	MemoryContext caller;
	Condition *remembered;
	ListCell *cell;

	foreach(cell, known->conditions)
	{
		if (strcmp(((Condition *) lfirst(cell))->text, text) == 0)
		{
			copy_condition(condition, lfirst(cell));
			return;
		}
	}
	if (!read_condition(table, text, condition))
		return;
	known = known_table(RelationGetRelid(table));
	caller = MemoryContextSwitchTo(known->context);
	remembered = palloc(sizeof(Condition));
	copy_condition(remembered, condition);
	remembered->text = pstrdup(text);
	known->conditions = lappend(known->conditions, remembered);
	MemoryContextSwitchTo(caller);
}

/* NULL if PostgreSQL must compile the trigger's clause itself. */
static ExprState *
make_shortcut(Relation table, const Trigger *trigger)
{
	Shortcut *shortcut = palloc0(sizeof(Shortcut));

	find_condition(table, trigger->tgqual, &shortcut->condition);
	if (shortcut->condition.ncalls == 0)
		return NULL;
	for (int i = 0; i < shortcut->condition.ncalls; i++)
		capture_open(shortcut->condition.calls[i].capture);
	shortcut->state =
		(ExprState){.type = T_ExprState, .flags = EEO_FLAG_IS_QUAL, .evalfunc = evaluate};
	return &shortcut->state;
}

/* The event is one of the TRIGGER_TYPE bits. */
static void
add_shortcuts(ResultRelInfo *target, int event)
{
	Relation table = target->ri_RelationDesc;

	if (target->ri_TrigDesc == NULL || table->rd_rel->relkind != RELKIND_RELATION)
		return;
	for (int i = 0; i < target->ri_TrigDesc->numtriggers; i++)
	{
		const Trigger *trigger = &target->ri_TrigDesc->triggers[i];

		/* Capture triggers are of this kind, and users' own seldom are. */
		if (trigger->tgtype == (TRIGGER_TYPE_ROW | TRIGGER_TYPE_AFTER | event) &&
			trigger->tgenabled == TRIGGER_FIRES_ALWAYS && trigger->tgqual != NULL &&
			target->ri_TrigWhenExprs[i] == NULL)
			target->ri_TrigWhenExprs[i] = make_shortcut(table, trigger);
	}
}

/* The table of an UPDATE that changes es_processed rows, all there and all in one run; or NULL. */
static ResultRelInfo *
plain_update_target(const QueryDesc *query)
{
	const PlannedStmt *plan = query->plannedstmt;
	List *targets = query->estate->es_opened_result_relations;

	if (query->operation != CMD_UPDATE || !plan->canSetTag || plan->hasReturning ||
		plan->hasModifyingCTE || list_length(targets) != 1 ||
		((ResultRelInfo *) linitial(targets))->ri_RootResultRelInfo != NULL)
		return NULL;
	return linitial(targets);
}

/* NULL unless a shortcut stands for the only trigger that runs after each row's update. */
static Shortcut *
sole_update_shortcut(const ResultRelInfo *target)
{
	ExprState *found = NULL;

	for (int i = 0; target->ri_TrigDesc != NULL && i < target->ri_TrigDesc->numtriggers; i++)
	{
		if (!TRIGGER_TYPE_MATCHES(target->ri_TrigDesc->triggers[i].tgtype, TRIGGER_TYPE_ROW,
								  TRIGGER_TYPE_AFTER, TRIGGER_TYPE_UPDATE))
			continue;
		if (found != NULL || target->ri_TrigWhenExprs[i] == NULL ||
			target->ri_TrigWhenExprs[i]->evalfunc != evaluate ||
			target->ri_TrigDesc->triggers[i].tgnattr > 0)
			return NULL;
		found = target->ri_TrigWhenExprs[i];
	}
	return (Shortcut *) found;
}

/* A BEFORE trigger can change any column. */
static bool
may_change_columns(ResultRelInfo *target, EState *estate, const Call *call)
{
	Bitmapset *assigned = ExecGetAllUpdatedCols(target, estate);

	for (int i = 0; i < call->ncolumns; i++)
	{
		if (target->ri_TrigDesc->trig_update_before_row ||
			bms_is_member(call->columns[i] - FirstLowInvalidHeapAttributeNumber, assigned))
			return true;
	}
	return false;
}

/* The statement has its own copy of the table's triggers. */
static void
skip_trigger_if_only_counting(QueryDesc *query)
{
	ResultRelInfo *target = plain_update_target(query);
	Shortcut *shortcut = target ? sole_update_shortcut(target) : NULL;

	if (shortcut == NULL || may_change_columns(target, query->estate, shortcut->condition.calls))
		return;
	shortcut->counts_at_end = true;
	target->ri_TrigDesc->trig_update_after_row = false;
}

static void
on_executor_start(QueryDesc *query, int flags)
{
	int event = query->operation == CMD_INSERT	 ? TRIGGER_TYPE_INSERT
				: query->operation == CMD_UPDATE ? TRIGGER_TYPE_UPDATE
				: query->operation == CMD_DELETE ? TRIGGER_TYPE_DELETE
												 : 0;
	MemoryContext caller;
	ListCell *cell;

	next_start_hook(query, flags);
	if (event == 0 || (flags & EXEC_FLAG_EXPLAIN_ONLY))
		return;
	caller = MemoryContextSwitchTo(query->estate->es_query_cxt);
	foreach(cell, query->estate->es_opened_result_relations)
		add_shortcuts(lfirst(cell), event);
	skip_trigger_if_only_counting(query);
	MemoryContextSwitchTo(caller);
}

static void
on_executor_finish(QueryDesc *query)
{
	ResultRelInfo *target = plain_update_target(query);
	Shortcut *shortcut = target ? sole_update_shortcut(target) : NULL;

	if (shortcut != NULL && shortcut->counts_at_end)
		capture_count_updates(shortcut->condition.calls[0].capture,
							  (int64) query->estate->es_processed);
	next_finish_hook(query);
}

void
shortcut_init(void)
{
	next_start_hook = ExecutorStart_hook ? ExecutorStart_hook : standard_ExecutorStart;
	ExecutorStart_hook = on_executor_start;
	next_finish_hook = ExecutorFinish_hook ? ExecutorFinish_hook : standard_ExecutorFinish;
	ExecutorFinish_hook = on_executor_finish;
}
