/*
 * aggregate.c
 *		Chooses a kernel for each aggregate, lays out their common state, and calls them.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "utils/lsyscache.h"

#include "aggregate/kernels.h"
#include "compat.h"

static void
choose_kernel(Aggregate *aggregate, bool may_be_native)
{
	const Aggref *aggref = aggregate->aggref;
	const NativeAggregate *native = find_native_aggregate(aggref->aggfnoid);
	bool is_plain = aggref->aggorder == NIL && aggref->aggdistinct == NIL;

	/* What first() and its kin serialize may hold OIDs, so it cannot be saved. */
	bool may_run = native == NULL || native->own_name == NULL;

	if (is_plain && may_be_native && native != NULL)
	{
		aggregate->kernel = native->kernel;
		aggregate->variant = native->variant;
		if (native->kernel->prepare != NULL)
			native->kernel->prepare(aggregate);
	}
	else if (!is_plain || !may_run || !choose_running_kernel(aggregate))
		choose_collected_kernel(aggregate);
}

/* An argument must not be evaluated, and so must not raise, for a row that FILTER rejects. */
static Expr *
only_if(Expr *filter, Expr *argument)
{
	CaseExpr *choice = makeNode(CaseExpr);
	CaseWhen *when = makeNode(CaseWhen);

	if (filter == NULL || IsA(argument, Var))
		return argument;
	when->expr = filter;
	when->result = argument;
	choice->casetype = exprType((Node *) argument);
	choice->casecollid = exprCollation((Node *) argument);
	choice->args = list_make1(when);
	choice->defresult =
		(Expr *) makeNullConst(choice->casetype, exprTypmod((Node *) argument), choice->casecollid);
	return (Expr *) choice;
}

static void
init_aggregate(Aggregate *aggregate, Aggref *aggref, bool native, InputResolver resolve, void *arg)
{
	AclResult allowed =
		object_aclcheck(ProcedureRelationId, aggref->aggfnoid, GetUserId(), ACL_EXECUTE);
	ListCell *cell;

	if (allowed != ACLCHECK_OK)
		aclcheck_error(allowed, OBJECT_AGGREGATE, get_func_name(aggref->aggfnoid));
	aggregate->aggref = aggref;
	aggregate->args = palloc(sizeof(Column *) * list_length(aggref->args));
	foreach(cell, aggref->args)
		aggregate->args[aggregate->nargs++] =
			resolve(only_if(aggref->aggfilter, lfirst_node(TargetEntry, cell)->expr), arg);
	if (aggref->aggfilter != NULL)
		aggregate->filter = resolve(aggref->aggfilter, arg);
	choose_kernel(aggregate, native);
}

/* Bytes first, then the states that need four-byte alignment, then the rest: little padding. */
void
aggregate_set_lay_out(AggregateSet *set)
{
	Size offset = 1;
	int nblobs = 0;

	set->nblobs = 0;
	for (int i = 0; i < set->naggregates; i++)
	{
		const Kernel *kernel = set->aggregates[i].kernel;

		if (kernel->needs_seen)
			set->aggregates[i].seen_offset = (int) offset++;
		set->nblobs += kernel->nblobs;
		set->may_raise |= kernel->may_raise;
		set->needs_settling |= kernel->settle != NULL;
		set->minds_order |= kernel->minds_order;
		set->combines |= !kernel->keeps_rows || kernel->summarize != NULL;
	}
	set->blob_offsets = palloc(sizeof(int) * set->nblobs);
	for (int alignment = 4; alignment <= 8; alignment += 4)
	{
		offset = TYPEALIGN(alignment, offset);
		for (int i = 0; i < set->naggregates; i++)
		{
			const Kernel *kernel = set->aggregates[i].kernel;

			if ((kernel->size % 8 == 0) != (alignment == 8))
				continue;
			set->aggregates[i].offset = (int) offset;
			for (int j = 0; j < kernel->nblobs; j++)
				set->blob_offsets[nblobs++] = (int) (offset + j * sizeof(ArenaRef));
			offset += kernel->size;
		}
	}
	set->state_size = (int) offset;
	set->summary = summary_create(set);
}

/* Like aggregate_set_create(), but sets up no screening: the caller does that. */
AggregateSet *
aggregate_set_build(List *aggrefs, bool native, InputResolver resolve, void *arg)
{
	AggregateSet *set = palloc0(sizeof(AggregateSet));
	ListCell *cell;

	set->aggregates = palloc0(sizeof(Aggregate) * list_length(aggrefs));
	foreach(cell, aggrefs)
		init_aggregate(&set->aggregates[set->naggregates++], lfirst_node(Aggref, cell), native,
					   resolve, arg);
	aggregate_set_lay_out(set);
	return set;
}

static void
screen_own_rows(AggregateSet *set, Aggregate *aggregate)
{
	screen_aggregate(set, aggregate, aggregate, aggregate->args, aggregate->filter);
}

AggregateSet *
aggregate_set_create(List *aggrefs, bool native, InputResolver resolve, void *arg)
{
	AggregateSet *set = aggregate_set_build(aggrefs, native, resolve, arg);

	for (int i = 0; i < set->naggregates; i++)
	{
		if (set->aggregates[i].kernel->keeps_rows)
			screen_own_rows(set, &set->aggregates[i]);
	}
	return set;
}

/*
 * Says that a window may consist of several states. Call it before any row is added. It may change
 * kernels, but not the state's layout.
 */
void
aggregate_set_expect_merges(AggregateSet *set)
{
	for (int i = 0; i < set->naggregates; i++)
	{
		if (choose_replaying_kernel(&set->aggregates[i]))
			screen_own_rows(set, &set->aggregates[i]);
	}
}

/* Says that rows may be taken back. Call it before the layout is used, since that changes. */
void
aggregate_set_expect_removals(AggregateSet *set)
{
	set->is_reversible = true;
	for (int i = 0; i < set->naggregates; i++)
	{
		Aggregate *aggregate = &set->aggregates[i];

		if (aggregate->kernel->reversible != NULL)
			aggregate->kernel = aggregate->kernel->reversible;
		set->is_reversible &= aggregate->kernel->can_remove != NULL;
	}
	aggregate_set_lay_out(set);
	set->rows_offset = set->state_size;
	set->state_size += sizeof(int64);
}

static void
count_rows(int offset, char *const *states, int count)
{
	for (int i = 0; i < count; i++)
		++*(int64 *) (states[i] + offset);
}

void
aggregates_add(AggregateSet *set, Arena *arena, char *const *states, const uint32 *rows, int count)
{
	bool summarized = set->summary != NULL && summary_add(set->summary, states, rows, count);

	Assert(count <= FOLD_VECTOR_SIZE);
	if (set->rows_offset != 0)
		count_rows(set->rows_offset, states, count);
	for (int i = 0; i < set->naggregates; i++)
	{
		Aggregate *aggregate = &set->aggregates[i];
		const Column *filter = aggregate->filter;
		const bool *nulls = NULL;
		char *passing_states[FOLD_VECTOR_SIZE];
		uint32 passing_rows[FOLD_VECTOR_SIZE];
		int npassing = 0;

		if (summarized && aggregate->is_summarized)
			continue;
		if (aggregate->nargs > 0 && !aggregate->kernel->takes_nulls &&
			aggregate->args[0]->has_nulls)
			nulls = aggregate->args[0]->nulls;
		if (filter == NULL && nulls == NULL)
		{
			aggregate->kernel->add(aggregate, arena, states, rows, count);
			continue;
		}
		for (int j = 0; j < count; j++)
		{
			uint32 row = rows[j];

			passing_states[npassing] = states[j];
			passing_rows[npassing] = row;
			npassing += (nulls == NULL || !nulls[row]) & passes_filter(filter, row);
		}
		aggregate->kernel->add(aggregate, arena, passing_states, passing_rows, npassing);
	}
}

static inline bool
takes_row(const Aggregate *aggregate, uint32 row)
{
	return passes_filter(aggregate->filter, row) &&
		   (aggregate->nargs == 0 || aggregate->kernel->takes_nulls ||
			!aggregate->args[0]->nulls[row]);
}

/* Takes a row back from every aggregate of a reversible set, or returns false and changes none. */
bool
aggregates_remove(AggregateSet *set, Arena *arena, char *state, uint32 row)
{
	Aggregate *end = set->aggregates + set->naggregates;

	if (*state_rows(set, state) <= 0)
		return false;
	for (Aggregate *aggregate = set->aggregates; aggregate < end; aggregate++)
	{
		if (takes_row(aggregate, row) &&
			!aggregate->kernel->can_remove(aggregate, arena, state, row))
			return false;
	}
	for (Aggregate *aggregate = set->aggregates; aggregate < end; aggregate++)
	{
		if (aggregate->kernel->remove != NULL && takes_row(aggregate, row))
			aggregate->kernel->remove(aggregate, arena, state, row);
	}
	--*state_rows(set, state);
	return true;
}

/* Adds later states, in order, to one for WindowStates.combined. Stored rows are not copied. */
void
aggregates_combine(AggregateSet *set, Arena *arena, char *into, char *const *from, int count)
{
	const Aggregate *end = set->aggregates + set->naggregates;

	for (Aggregate *aggregate = set->aggregates; aggregate < end; aggregate++)
	{
		const Kernel *kernel = aggregate->kernel;

		if (kernel->combine_all != NULL)
		{
			kernel->combine_all(aggregate, into, from, count);
			continue;
		}
		for (int i = 0; i < count && (!kernel->keeps_rows || kernel->summarize != NULL); i++)
			(kernel->keeps_rows ? kernel->summarize : kernel->combine)(aggregate, arena, into,
																	   from[i]);
	}
}

/* Moves everything in one state to another, including stored rows, as when two sessions merge. */
void
aggregates_absorb(AggregateSet *set, Arena *arena, char *into, char *from)
{
	for (int i = 0; i < set->naggregates; i++)
		set->aggregates[i].kernel->combine(&set->aggregates[i], arena, into, from);
	if (set->rows_offset != 0)
		*state_rows(set, into) += *state_rows(set, from);
	aggregates_clear(set, arena, from);
}

void
aggregates_settle(AggregateSet *set, Arena *arena, char *state)
{
	for (int i = 0; i < set->naggregates; i++)
	{
		Aggregate *aggregate = &set->aggregates[i];

		if (aggregate->kernel->settle != NULL)
			aggregate->kernel->settle(aggregate, arena, state);
	}
}

/* The values may point into the states. */
void
aggregates_finish(AggregateSet *set, Arena *arena, const WindowStates *states, Datum *values,
				  bool *nulls)
{
	for (int i = 0; i < set->naggregates; i++)
	{
		nulls[i] = false;
		set->aggregates[i].kernel->finish(&set->aggregates[i], arena, states, &values[i],
										  &nulls[i]);
	}
}

/* For a state that was saved in a database of another encoding. */
void
aggregates_recode(AggregateSet *set, Arena *arena, char *state, int from_encoding)
{
	for (int i = 0; i < set->naggregates; i++)
	{
		Aggregate *aggregate = &set->aggregates[i];

		if (aggregate->kernel->recode != NULL)
			aggregate->kernel->recode(aggregate, arena, state, from_encoding);
	}
}

/* Frees a state's blobs, and leaves it as new. */
void
aggregates_clear(const AggregateSet *set, Arena *arena, char *state)
{
	for (int i = 0; i < set->nblobs; i++)
		blob_free(arena, (ArenaRef *) (state + set->blob_offsets[i]));
	memset(state + 1, 0, set->state_size - 1);
}
