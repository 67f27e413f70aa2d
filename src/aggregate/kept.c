/*
 * kept.c
 *		Aggregates that cannot be combined: their arguments are kept, as a set for DISTINCT.
 *
 * When a window fires, PostgreSQL's own Agg node reads them through a custom scan. That gives
 * DISTINCT, ORDER BY and ordered-set aggregates their exact meaning.
 */
#include "postgres.h"

#include "common/hashfn.h"
#include "executor/executor.h"
#include "miscadmin.h"
#include "nodes/extensible.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "utils/datum.h"
#include "utils/fmgroids.h"

#include "aggregate/kernels.h"
#include "util/equality.h"

#define MIN_SET_SLOTS 16

typedef struct KeptState
{
	ArenaRef rows;
	ArenaRef set; /* for DISTINCT */
} KeptState;

/* An open-addressing index of the rows. It tells rows apart by their bytes. */
typedef struct RowSet
{
	uint32 count;
	uint32 mask;
	uint32 slots[FLEXIBLE_ARRAY_MEMBER]; /* a row's offset plus one */
} RowSet;

typedef struct Kept
{
	Codec *codecs;
	StringInfoData buffer;
	Plan *plan;
	bool counts_set; /* the result is the size of the set */
} Kept;

typedef struct KeptScan
{
	CustomScanState base;
	Aggregate *aggregate;
	const Arena *arena;
	const WindowStates *states;
	int next_state;
	ByteReader rows;
} KeptScan;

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
	KeptScan *scan = (KeptScan *) node;
	TupleTableSlot *slot = ExecClearTuple(node->ss.ps.ps_ResultTupleSlot);
	Aggregate *aggregate = scan->aggregate;
	MemoryContext previous;

	while (reader_at_end(&scan->rows))
	{
		char *state = scan->states->first + (Size) scan->next_state * scan->states->stride;

		if (scan->next_state++ >= scan->states->count)
			return NULL;
		scan->rows = blob_reader(scan->arena, STATE_OF(KeptState, aggregate, state)->rows);
	}
	ResetExprContext(node->ss.ps.ps_ExprContext);
	previous = MemoryContextSwitchTo(node->ss.ps.ps_ExprContext->ecxt_per_tuple_memory);
	read_arguments(aggregate, ((Kept *) aggregate->private)->codecs, &scan->rows, slot->tts_values,
				   slot->tts_isnull);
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
	KeptScan *scan = palloc0(sizeof(KeptScan));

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
		parameters[i] = (ParamExecData){.value = keys->tts_values[i], .isnull = keys->tts_isnull[i]};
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

/* The executor is started anew for each window, so that an error leaves nothing behind. */
static void
aggregate_rows(Aggregate *aggregate, Arena *arena, const WindowStates *states, Datum *value,
			   bool *isnull)
{
	EState *estate = CreateExecutorState();
	MemoryContext previous = MemoryContextSwitchTo(estate->es_query_cxt);
	PlanState *node = ExecInitNode(((Kept *) aggregate->private)->plan, estate, 0);
	KeptScan *scan = (KeptScan *) outerPlanState(node);
	TupleTableSlot *slot;
	Form_pg_attribute result;

	estate->es_param_exec_vals = key_parameters(states->keys);
	scan->aggregate = aggregate;
	scan->arena = arena;
	scan->states = states;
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
	Kept *kept = aggregate->private;

	for (int i = 0; i < count; i++)
	{
		resetStringInfo(&kept->buffer);
		write_arguments(aggregate, kept->codecs, rows[i], &kept->buffer);
		blob_append(arena, &STATE_OF(KeptState, aggregate, states[i])->rows, kept->buffer.data,
					kept->buffer.len);
	}
}

static void
list_combine(Aggregate *aggregate, Arena *arena, char *into, char *from)
{
	ByteReader rows = blob_reader(arena, STATE_OF(KeptState, aggregate, from)->rows);

	if (!reader_at_end(&rows))
		blob_append(arena, &STATE_OF(KeptState, aggregate, into)->rows, rows.next,
					rows.end - rows.next);
}

static const Kernel list_kernel = {.name = "kept_list",
								   .size = sizeof(ArenaRef),
								   .nblobs = 1,
								   .keeps_rows = true,
								   .takes_nulls = true,
								   .add = list_add,
								   .combine = list_combine,
								   .finish = aggregate_rows};

/* Passes one row, and returns its size. */
static int
skip_row(const Aggregate *aggregate, ByteReader *rows)
{
	const char *start = rows->next;

	for (int i = 0; i < aggregate->nargs; i++)
		codec_skip(&((Kept *) aggregate->private)->codecs[i], rows);
	return (int) (rows->next - start);
}

/* The slot that holds an equal row, or the empty one where it belongs. */
static inline uint32 *
set_probe(RowSet *set, ByteReader rows, const char *row, int size)
{
	for (uint32 position = hash_bytes((const unsigned char *) row, size);; position++)
	{
		uint32 *slot = &set->slots[position & set->mask];

		/* Rows delimit themselves, so one that begins with another is the same row. */
		if (*slot == 0 || (rows.end - rows.next - (*slot - 1) >= size &&
						   memcmp(rows.next + *slot - 1, row, size) == 0))
			return slot;
	}
}

/* Returns the state's set with room for a row. It is not saved, so it may have to be built. */
static RowSet *
ensure_set(const Aggregate *aggregate, Arena *arena, KeptState *state)
{
	RowSet *set = state->set ? (RowSet *) blob_at(arena, state->set)->data : NULL;
	ByteReader rows;
	uint32 count = 0;
	uint32 nslots;

	if (likely(set != NULL && set->count < set->mask / 2))
		return set;
	rows = blob_reader(arena, state->rows);
	for (ByteReader scan = rows; !reader_at_end(&scan); count++)
		(void) skip_row(aggregate, &scan);
	nslots = Max(MIN_SET_SLOTS, pg_nextpower2_32(count * 3 + 1));

	blob_free(arena, &state->set);
	set =
		(RowSet *) blob_resize(arena, &state->set, sizeof(RowSet) + sizeof(uint32) * nslots)->data;
	memset(set->slots, 0, sizeof(uint32) * nslots);
	set->count = count;
	set->mask = nslots - 1;
	for (ByteReader scan = rows; !reader_at_end(&scan);)
	{
		const char *row = scan.next;

		*set_probe(set, rows, row, skip_row(aggregate, &scan)) = (uint32) (row - rows.next) + 1;
	}
	return set;
}

static void
set_insert(const Aggregate *aggregate, Arena *arena, KeptState *state, const char *row, int size)
{
	RowSet *set = ensure_set(aggregate, arena, state);
	ByteReader rows = blob_reader(arena, state->rows);
	uint32 *slot = set_probe(set, rows, row, size);

	if (*slot != 0)
		return;
	blob_append(arena, &state->rows, row, size);
	*slot = (uint32) (rows.end - rows.next) + 1;
	set->count++;
}

static void
set_add(Aggregate *aggregate, Arena *arena, char *const *states, const uint32 *rows, int count)
{
	Kept *kept = aggregate->private;

	for (int i = 0; i < count; i++)
	{
		if (kept->counts_set && aggregate->args[0]->nulls[rows[i]])
			continue;
		resetStringInfo(&kept->buffer);
		write_arguments(aggregate, kept->codecs, rows[i], &kept->buffer);
		set_insert(aggregate, arena, STATE_OF(KeptState, aggregate, states[i]), kept->buffer.data,
				   kept->buffer.len);
	}
}

static void
insert_all(Aggregate *aggregate, Arena *arena, KeptState *into, ByteReader rows)
{
	while (!reader_at_end(&rows))
	{
		const char *row = rows.next;

		CHECK_FOR_INTERRUPTS();
		set_insert(aggregate, arena, into, row, skip_row(aggregate, &rows));
	}
}

static void
set_combine(Aggregate *aggregate, Arena *arena, char *into, char *from)
{
	insert_all(aggregate, arena, STATE_OF(KeptState, aggregate, into),
			   blob_reader(arena, STATE_OF(KeptState, aggregate, from)->rows));
}

static void
set_finish(Aggregate *aggregate, Arena *arena, const WindowStates *states, Datum *value,
		   bool *isnull)
{
	KeptState all = {0};
	Arena scratch;

	if (!((Kept *) aggregate->private)->counts_set)
		aggregate_rows(aggregate, arena, states, value, isnull);
	else if (states->count == 1)
		*value = Int64GetDatum(
			ensure_set(aggregate, arena, STATE_OF(KeptState, aggregate, states->first))->count);
	else
	{
		arena_init(&scratch, false);
		for (int i = 0; i < states->count; i++)
		{
			char *state = states->first + (Size) i * states->stride;

			insert_all(aggregate, &scratch, &all,
					   blob_reader(arena, STATE_OF(KeptState, aggregate, state)->rows));
		}
		*value = Int64GetDatum(ensure_set(aggregate, &scratch, &all)->count);
	}
}

static const Kernel set_kernel = {.name = "kept_set",
								  .size = sizeof(KeptState),
								  .nblobs = 1,
								  .ncaches = 1,
								  .keeps_rows = true,
								  .takes_nulls = true,
								  .add = set_add,
								  .combine = set_combine,
								  .finish = set_finish};

void
choose_kept_kernel(Aggregate *aggregate)
{
	Aggref *aggref = aggregate->aggref;
	Kept *kept = palloc0(sizeof(Kept));

	kept->codecs = argument_codecs(aggregate);
	kept->plan = plan_aggregation(aggref);
	kept->counts_set = aggref->aggfnoid == F_COUNT_ANY && aggref->aggdistinct != NIL &&
					   aggref->aggorder == NIL &&
					   equality_is_bytewise(kept->codecs[0].type, aggref->inputcollid);
	initStringInfo(&kept->buffer);
	aggregate->kernel = aggref->aggdistinct != NIL ? &set_kernel : &list_kernel;
	aggregate->private = kept;
}
