/*
 * collected.c
 *		Aggregates that cannot be combined: their arguments are stored, as a set for DISTINCT.
 *
 * When a window fires, PostgreSQL's own Agg node reads the stored rows through a custom scan. That
 * gives DISTINCT, ORDER BY and ordered-set aggregates their exact meaning.
 *
 * The kernels' names, such as "kept_list", are in saved state and cannot change.
 */
#include "postgres.h"

#include "access/transam.h"
#include "executor/executor.h"
#include "executor/nodeAgg.h"
#include "miscadmin.h"
#include "nodes/extensible.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "utils/datum.h"
#include "utils/fmgroids.h"
#include "utils/memutils.h"

#include "aggregate/kernels.h"
#include "util/equality.h"
#include "util/heartbeat.h"

/* To "prune" a set is to remove its duplicates. It grows by at least this much between prunings. */
#define MIN_SET_GROWTH 256
#define MAX_UNPRUNED_BYTES (1024 * 1024) /* while a window's sets are united */

typedef struct CollectedState
{
	ArenaRef rows;
	uint32 prune_at; /* only for DISTINCT: prune when the blob is longer than this */
} CollectedState;

typedef struct Collected
{
	Codec *codecs;
	StringInfoData buffer;
	Plan *plan;
} Collected;

typedef struct CollectedScan
{
	CustomScanState base;
	Aggregate *aggregate;
	const Arena *arena;
	const WindowStates *states;
	int next_state;
	ByteReader rows;
	PGFunction transition; /* what beating_transition() stands in for */
} CollectedScan;

static void
scan_begin(CustomScanState *node, EState *estate, int eflags)
{
}

static void
scan_end(CustomScanState *node)
{
}

static TupleTableSlot *
scan_next(CustomScanState *node)
{
	CollectedScan *scan = (CollectedScan *) node;
	TupleTableSlot *slot = ExecClearTuple(node->ss.ps.ps_ResultTupleSlot);
	Aggregate *aggregate = scan->aggregate;
	MemoryContext previous;

	while (reader_at_end(&scan->rows))
	{
		char *state;

		if (scan->next_state >= scan->states->count)
			return NULL;
		state = window_state(scan->states, scan->next_state++);
		scan->rows = blob_reader(scan->arena, STATE_OF(CollectedState, aggregate, state)->rows);
	}
	heartbeat();
	ResetExprContext(node->ss.ps.ps_ExprContext);
	previous = MemoryContextSwitchTo(node->ss.ps.ps_ExprContext->ecxt_per_tuple_memory);
	read_arguments(aggregate, ((Collected *) aggregate->private)->codecs, &scan->rows,
				   slot->tts_values, slot->tts_isnull);
	MemoryContextSwitchTo(previous);
	return ExecStoreVirtualTuple(slot);
}

static Node *
scan_create(CustomScan *plan)
{
	static const CustomExecMethods methods = {.CustomName = "windowstream rows",
											  .BeginCustomScan = scan_begin,
											  .ExecCustomScan = scan_next,
											  .EndCustomScan = scan_end};
	CollectedScan *scan = palloc0(sizeof(CollectedScan));

	NodeSetTag(scan, T_CustomScanState);
	scan->base.methods = &methods;
	return (Node *) scan;
}

/* The arguments before WITHIN GROUP may read the keys, which reach the plan as parameters. */
static Node *
keys_to_parameters(Node *node, void *context)
{
	Param *parameter;

	if (node == NULL || !IsA(node, Var))
		return expression_tree_mutator(node, keys_to_parameters, context);
	parameter = makeNode(Param);
	parameter->paramkind = PARAM_EXEC;
	parameter->paramid = castNode(Var, node)->varattno - 1;
	parameter->paramtype = exprType(node);
	parameter->paramtypmod = exprTypmod(node);
	parameter->paramcollid = exprCollation(node);
	return (Node *) parameter;
}

static ParamExecData *
key_parameters(const TupleTableSlot *keys)
{
	ParamExecData *parameters = palloc(sizeof(ParamExecData) * keys->tts_nvalid);

	for (int i = 0; i < keys->tts_nvalid; i++)
		parameters[i] =
			(ParamExecData){.value = keys->tts_values[i], .isnull = keys->tts_isnull[i]};
	return parameters;
}

static Plan *
plan_aggregation(const Aggref *original)
{
	static const CustomScanMethods methods = {"windowstream rows", scan_create};
	Aggref *aggref = (Aggref *) copyObjectImpl(original);
	CustomScan *scan = makeNode(CustomScan);
	Agg *agg = makeNode(Agg);
	ListCell *cell;

	scan->methods = &methods;
	foreach(cell, aggref->args)
	{
		TargetEntry *argument = lfirst_node(TargetEntry, cell);
		Var *scanned = makeVarFromTargetEntry(INDEX_VAR, argument);

		scan->custom_scan_tlist = lappend(
			scan->custom_scan_tlist, makeTargetEntry(argument->expr, argument->resno, NULL, false));
		scan->scan.plan.targetlist =
			lappend(scan->scan.plan.targetlist,
					makeTargetEntry((Expr *) scanned, argument->resno, NULL, false));
		argument->expr = (Expr *) makeVarFromTargetEntry(OUTER_VAR, argument);
	}

	/* A scan must have a column, even under an aggregate without arguments. */
	if (aggref->args == NIL)
		scan->custom_scan_tlist =
			list_make1(makeTargetEntry((Expr *) makeBoolConst(false, true), 1, NULL, false));
	aggref->aggdirectargs = (List *) keys_to_parameters((Node *) aggref->aggdirectargs, NULL);
	aggref->aggfilter = NULL;
	aggref->aggno = aggref->aggtransno = 0;
	agg->aggstrategy = AGG_PLAIN;
	agg->aggsplit = AGGSPLIT_SIMPLE;
	agg->numGroups = 1;
	agg->plan.lefttree = &scan->scan.plan;
	agg->plan.targetlist = list_make1(makeTargetEntry((Expr *) aggref, 1, NULL, false));
	return &agg->plan;
}

/*
 * Wraps the transition function to give a heartbeat. After its sort, an Agg node calls that
 * function for every row without returning to our scan, which would look like a stall.
 */
static Datum
beating_transition(PG_FUNCTION_ARGS)
{
	heartbeat();
	return ((CollectedScan *) outerPlanState(fcinfo->context))->transition(fcinfo);
}

/* The executor is started anew for each window, so that an error leaves nothing behind. */
static void
aggregate_rows(Aggregate *aggregate, Arena *arena, const WindowStates *states, Datum *value,
			   bool *isnull)
{
	EState *estate = CreateExecutorState();
	MemoryContext previous = MemoryContextSwitchTo(estate->es_query_cxt);
	PlanState *node;
	CollectedScan *scan;
	TupleTableSlot *slot;
	Form_pg_attribute result;

	estate->es_param_exec_vals = key_parameters(states->keys);
	node = ExecInitNode(((Collected *) aggregate->private)->plan, estate, 0);
	scan = (CollectedScan *) outerPlanState(node);
	scan->aggregate = aggregate;
	scan->arena = arena;
	scan->states = states;
	if (aggregate->aggref->aggfnoid >= FirstGenbkiObjectId &&
		castNode(AggState, node)->pertrans->numSortCols > 0)
	{
		FmgrInfo *function = &castNode(AggState, node)->pertrans->transfn;

		scan->transition = function->fn_addr;
		function->fn_addr = beating_transition;
	}
	slot = ExecProcNode(node);
	MemoryContextSwitchTo(previous);

	result = TupleDescAttr(slot->tts_tupleDescriptor, 0);
	*value = slot_getattr(slot, 1, isnull);
	if (!*isnull)
		*value = datumCopy(*value, result->attbyval, result->attlen);
	ExecEndNode(node);
	ExecResetTupleTable(estate->es_tupleTable, false);
	FreeExecutorState(estate);
}

static void
list_add(Aggregate *aggregate, Arena *arena, char *const *states, const uint32 *rows, int count)
{
	Collected *collected = aggregate->private;

	append_arguments(aggregate, collected->codecs, arena, aggregate->offset, states, rows, count,
					 &collected->buffer);
}

static ByteReader
list_held_rows(Aggregate *aggregate, Arena *arena, char *state, const Aggregate *of)
{
	return blob_reader(arena, STATE_OF(CollectedState, aggregate, state)->rows);
}

static void
list_recode(Aggregate *aggregate, Arena *arena, char *state, int from_encoding)
{
	Collected *collected = aggregate->private;

	recode_rows(collected->codecs, aggregate->nargs, arena,
				&STATE_OF(CollectedState, aggregate, state)->rows, from_encoding,
				&collected->buffer);
}

static const Kernel list_kernel = {.name = "kept_list",
								   .size = sizeof(ArenaRef),
								   .nblobs = 1,
								   .keeps_rows = true,
								   .only_appends = true,
								   .takes_nulls = true,
								   .minds_order = true,
								   .add = list_add,
								   .combine = combine_stored_rows,
								   .held_rows = list_held_rows,
								   .recode = list_recode,
								   .finish = aggregate_rows};

/* A row in a blob. */
typedef struct SetEntry
{
	uint32 offset;
	uint32 size; /* zero for an unused entry */
} SetEntry;

/* Lists the rows, which delimit themselves. */
static SetEntry *
list_rows(const Aggregate *aggregate, ByteReader rows, uint32 *count)
{
	const Codec *codecs = ((Collected *) aggregate->private)->codecs;
	const char *first = rows.next;
	Size capacity = (rows.end - first) / 4 + 1;
	SetEntry *entries = palloc_extended(sizeof(SetEntry) * capacity, MCXT_ALLOC_HUGE);
	uint32 listed = 0;

	while (!reader_at_end(&rows))
	{
		const char *row = rows.next;

		for (int i = 0; i < aggregate->nargs; i++)
			codec_skip(&codecs[i], &rows);
		if (listed == capacity)
			entries = repalloc_huge(entries, sizeof(SetEntry) * (capacity *= 2));
		entries[listed++] = (SetEntry){(uint32) (row - first), (uint32) (rows.next - row)};
	}
	*count = listed;
	return entries;
}

/*
 * Keeps the first of the rows that have the same bytes, and returns how many are left. Doing this
 * for many rows at once, in a table that stays in the cache, beats probing a lasting set for each.
 */
static uint32
prune(const Aggregate *aggregate, Arena *arena, CollectedState *state)
{
	uint32 count;
	SetEntry *entries = list_rows(aggregate, blob_reader(arena, state->rows), &count);
	Size mask = pg_nextpower2_64((uint64) count * 3 + 1) - 1;
	SetEntry *seen =
		palloc_extended(sizeof(SetEntry) * (mask + 1), MCXT_ALLOC_HUGE | MCXT_ALLOC_ZERO);
	Blob *blob = count > 0 ? blob_at(arena, state->rows) : NULL;
	uint32 length = 0;
	uint32 ndistinct = 0;

	for (uint32 i = 0; i < count; i++)
	{
		const char *row = blob->data + entries[i].offset;
		uint32 size = entries[i].size;
		Size position = bytes_hash(row, size) & mask;

		while (seen[position].size != 0 &&
			   !(seen[position].size == size &&
				 bytes_equal(blob->data + seen[position].offset, row, size)))
			position = (position + 1) & mask;
		if (seen[position].size != 0)
		{
			blob->saved = Min(blob->saved, length);
			continue;
		}
		seen[position] = (SetEntry){length, size};
		for (uint32 j = 0; length != entries[i].offset && j < size; j++)
			blob->data[length + j] = row[j];
		length += size;
		ndistinct++;
	}
	if (ndistinct < count)
		(void) blob_resize(arena, &state->rows, length);

	/* Where duplicates are rare, looking for them can wait longer. */
	state->prune_at =
		(uint32) Min((uint64) length * (ndistinct > count - count / 4 ? 4 : 2) + MIN_SET_GROWTH,
					 MaxAllocSize / 2 + length / 2);
	pfree(seen);
	pfree(entries);
	return ndistinct;
}

static void
set_add(Aggregate *aggregate, Arena *arena, char *const *states, const uint32 *rows, int count)
{
	list_add(aggregate, arena, states, rows, count);
	for (int i = 0; i < count; i++)
	{
		CollectedState *state = STATE_OF(CollectedState, aggregate, states[i]);

		if (blob_length(arena, state->rows) > Max(state->prune_at, MIN_SET_GROWTH))
			(void) prune(aggregate, arena, state);
	}
}

/* Prunes a copy of the rows. A state pruned here is not marked dirty, so would not be saved. */
static void
count_set(Aggregate *aggregate, Arena *arena, const WindowStates *states, Datum *value,
		  bool *isnull)
{
	CollectedState all = {0};

	for (int i = 0; i < states->count; i++)
	{
		char *state = window_state(states, i);
		ByteReader rows = blob_reader(arena, STATE_OF(CollectedState, aggregate, state)->rows);

		CHECK_FOR_INTERRUPTS();
		heartbeat();
		if (!reader_at_end(&rows))
			blob_append(arena, &all.rows, rows.next, rows.end - rows.next);
		if (i < states->count - 1 &&
			blob_length(arena, all.rows) > Max(all.prune_at, MAX_UNPRUNED_BYTES))
			(void) prune(aggregate, arena, &all);
	}
	*value = Int64GetDatum(prune(aggregate, arena, &all));
	blob_free(arena, &all.rows);
}

static const Kernel set_kernel = {.name = "kept_set",
								  .size = sizeof(CollectedState),
								  .nblobs = 1,
								  .keeps_rows = true,
								  .only_appends = true,
								  .takes_nulls = true,
								  .add = set_add,
								  .combine = combine_stored_rows,
								  .held_rows = list_held_rows,
								  .recode = list_recode,
								  .finish = aggregate_rows};

/* For count(DISTINCT) of a type whose equal values have equal bytes. */
static const Kernel counted_set_kernel = {.name = "counted_set",
										  .size = sizeof(CollectedState),
										  .nblobs = 1,
										  .keeps_rows = true,
										  .only_appends = true,
										  .add = set_add,
										  .combine = combine_stored_rows,
										  .held_rows = list_held_rows,
										  .recode = list_recode,
										  .finish = count_set};

void
choose_collected_kernel(Aggregate *aggregate)
{
	Aggref *aggref = aggregate->aggref;
	Collected *collected = palloc0(sizeof(Collected));

	collected->codecs = argument_codecs(aggregate);
	collected->plan = plan_aggregation(aggref);
	initStringInfo(&collected->buffer);
	if (aggref->aggdistinct == NIL)
		aggregate->kernel = &list_kernel;
	else if (aggref->aggfnoid == F_COUNT_ANY && aggref->aggorder == NIL &&
			 equality_is_bytewise(collected->codecs[0].type, aggref->inputcollid))
		aggregate->kernel = &counted_set_kernel;
	else
		aggregate->kernel = &set_kernel;
	aggregate->private = collected;
}
