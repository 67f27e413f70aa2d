/*
 * support.c
 *		Calls an aggregate's support functions on the terms that PostgreSQL's Agg node gives them.
 *
 * Those terms, from nodeAgg.c and execExprInterp.c, are:
 *
 * - A function runs in memory that is reset after each row. The state lives in the aggregate's
 *   context, where the function may change it in place, and any new state is copied there.
 * - A function that gets a read/write expanded datum may change it or free it. Only the transition
 *   function gets one, and only as its state.
 * - A strict function is not called with a null. With no INITCOND, the first value is the state.
 *   Once a strict transition function has returned null, the state stays null.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "access/xact.h"
#include "catalog/objectaccess.h"
#include "catalog/pg_aggregate.h"
#include "catalog/pg_type.h"
#include "executor/nodeAgg.h"
#include "miscadmin.h"
#include "parser/parse_agg.h"
#include "parser/parse_coerce.h"
#include "utils/builtins.h"
#include "utils/datum.h"
#include "utils/expandeddatum.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/regproc.h"
#include "utils/syscache.h"

#include "aggregate/support.h"
#include "compat.h"
#include "util/heartbeat.h"

struct Support
{
	Aggref *aggref;
	AggState *context; /* a stand-in, with the fields that aggregate functions may read */
	FunctionCallInfo transition;
	FunctionCallInfo combine;
	FunctionCallInfo serialize; /* with deserialize, only for the type "internal" */
	FunctionCallInfo deserialize;
	FunctionCallInfo final;
	List *calls; /* those of the above that exist */

	int16 *argument_lengths;
	bool can_begin_with_value; /* the first argument is of the state's type */
	int16 state_length;
	bool state_by_value;
	int16 result_length;
	bool result_by_value;

	char *initcond;		  /* or NULL */
	bool initcond_varies; /* its value may depend on settings, or on the time */
	Datum initial;

	MemoryContext row_memory;
	MemoryContext cache_memory; /* the initial value, and what the functions keep between calls */
	TimestampTz cached_at;		/* the start of the transaction that filled it */
	bool in_use;				/* if support_begin() finds it set, a function has raised */
};

/* CREATE AGGREGATE checks this too, but a function can be made strict afterwards. */
static void
check_strictness(const Support *support)
{
	if (support->transition->flinfo->fn_strict && support->initcond == NULL &&
		!support->can_begin_with_value)
		ereport(ERROR, errcode(ERRCODE_INVALID_FUNCTION_DEFINITION),
				errmsg("aggregate %s needs to have compatible input type and transition type",
					   format_procedure_qualified(support->aggref->aggfnoid)),
				errhint("Declare its transition function CALLED ON NULL INPUT."));
	if (support->deserialize != NULL && support->combine->flinfo->fn_strict)
		ereport(ERROR, errcode(ERRCODE_INVALID_FUNCTION_DEFINITION),
				errmsg("combine function with transition type %s must not be declared STRICT",
					   format_type_be(INTERNALOID)));
}

static void
renew_caches(Support *support)
{
	MemoryContext previous;
	ListCell *cell;

	MemoryContextReset(support->cache_memory);
	previous = MemoryContextSwitchTo(support->cache_memory);
	foreach(cell, support->calls)
	{
		FmgrInfo *function = ((FunctionCallInfo) lfirst(cell))->flinfo;
		Node *expression = function->fn_expr;

		fmgr_info(function->fn_oid, function);
		fmgr_info_set_expr(expression, function);
	}
	check_strictness(support);
	if (support->initcond != NULL)
	{
		Oid input;
		Oid io_param;

		getTypeInputInfo(support->aggref->aggtranstype, &input, &io_param);
		support->initial = OidInputFunctionCall(input, pstrdup(support->initcond), io_param, -1);
	}
	support->cached_at = GetCurrentTransactionStartTimestamp();
	MemoryContextSwitchTo(previous);
}

void
support_begin(Support *support)
{
	ExprContext *state_context = support->context->curaggcontext;
	bool has_raised = support->in_use;

	/*
	 * In PostgreSQL an error ends the query, so no function expects to see its fn_extra again after
	 * raising. And each query parses INITCOND anew, which matters for a value such as 'now'.
	 */
	support->in_use = true;
	if (has_raised ||
		(support->initcond_varies && support->cached_at != GetCurrentTransactionStartTimestamp()))
		renew_caches(support);
	state_context->ecxt_callbacks = NULL;
	state_context->ecxt_per_tuple_memory = CurrentMemoryContext;
	state_context->ecxt_per_query_memory = CurrentMemoryContext;
}

void
support_end(Support *support)
{
	ExprContext *state_context = support->context->curaggcontext;

	/* Runs what AggRegisterCallback() registered. */
	while (state_context->ecxt_callbacks != NULL)
	{
		ExprContext_CB *callback = state_context->ecxt_callbacks;

		state_context->ecxt_callbacks = callback->next;
		callback->function(callback->arg);
	}
	MemoryContextReset(support->row_memory);
	support->in_use = false;
}

static inline bool
has_null_argument(FunctionCallInfo call, int first)
{
	for (int i = first; i < call->nargs; i++)
	{
		if (call->args[i].isnull)
			return true;
	}
	return false;
}

static inline NullableDatum
invoke(FunctionCallInfo call)
{
	Datum value;

	CHECK_FOR_INTERRUPTS();
	heartbeat();
	call->isnull = false;
	value = FunctionCallInvoke(call);
	return (NullableDatum){call->isnull ? 0 : value, call->isnull};
}

/* As a call in an expression, where a strict function of a null is null. */
static NullableDatum
evaluate(FunctionCallInfo call)
{
	if (call->flinfo->fn_strict && has_null_argument(call, 0))
		return (NullableDatum){0, true};
	return invoke(call);
}

static NullableDatum
read_only_state(const Support *support, Transition state)
{
	return (NullableDatum){
		MakeExpandedObjectReadOnly(state.value, state.isnull, support->state_length), state.isnull};
}

/* Makes a value the state, copying it into the current context as ExecAggCopyTransValue() does. */
static inline void
assign_state(const Support *support, Transition *state, NullableDatum next)
{
	int16 length = support->state_length;

	if (!support->state_by_value && next.value != state->value)
	{
		if (!next.isnull && !(DatumIsReadWriteExpandedObject(next.value, false, length) &&
							  MemoryContextGetParent(DatumGetEOHP(next.value)->eoh_context) ==
								  CurrentMemoryContext))
			next.value = datumCopy(next.value, false, length);
		if (DatumIsReadWriteExpandedObject(state->value, state->isnull, length))
			DeleteExpandedObject(state->value);
		else if (!state->isnull)
			pfree(DatumGetPointer(state->value));
	}
	*state = (Transition){next.value, next.isnull, false};
}

/* Calls the transition or combine function, whose arguments are filled in. */
static inline void
step(Support *support, FunctionCallInfo call, Transition *state)
{
	MemoryContext previous = MemoryContextSwitchTo(support->row_memory);
	NullableDatum next = invoke(call);

	MemoryContextSwitchTo(previous);
	assign_state(support, state, next);
}

Transition
support_initial_state(Support *support)
{
	Transition state = {.isnull = support->initcond == NULL, .untouched = true};

	if (!state.isnull)
		state.value = datumCopy(support->initial, support->state_by_value, support->state_length);
	return state;
}

/* Adds one row, whose values the caller has put in the transition call's arguments. */
static inline void
advance(Support *support, Transition *state)
{
	FunctionCallInfo call = support->transition;
	bool is_strict = call->flinfo->fn_strict;

	if (is_strict && has_null_argument(call, 1))
		return;
	if (!is_strict || !state->isnull)
	{
		call->args[0] = (NullableDatum){state->value, state->isnull};
		step(support, call, state);
	}
	else if (state->untouched)
		assign_state(support, state, call->args[1]);
}

void
support_add_row(Support *support, Transition *state, Column *const *args, uint32 row)
{
	FunctionCallInfo call = support->transition;

	/* Pass the values read-only, since other aggregates may read the same ones. */
	for (int i = 1; i < call->nargs; i++)
	{
		Datum value = args[i - 1]->values[row];
		bool isnull = args[i - 1]->nulls[row];

		call->args[i] = (NullableDatum){
			MakeExpandedObjectReadOnly(value, isnull, support->argument_lengths[i - 1]), isnull};
	}
	advance(support, state);
	MemoryContextReset(support->row_memory);
}

/* Adds rows that append_arguments() wrote, up to the limit. Returns how many. */
int64
support_add_stored_rows(Support *support, Transition *state, const Aggregate *aggregate,
						Codec *codecs, ByteReader rows, int64 limit)
{
	FunctionCallInfo call = support->transition;
	int64 count;

	for (count = 0; count < limit && !reader_at_end(&rows); count++)
	{
		MemoryContext previous = MemoryContextSwitchTo(support->row_memory);

		if (aggregate->nargs == 0)
			(void) read_bytes(&rows, 1);

		/* After the function's own arguments come those that only ORDER BY reads. */
		for (int i = 0; i < aggregate->nargs; i++)
		{
			if (i + 1 < call->nargs)
				call->args[i + 1].value = codec_read(&codecs[i], &rows, &call->args[i + 1].isnull);
			else
				codec_skip(&codecs[i], &rows);
		}
		MemoryContextSwitchTo(previous);
		advance(support, state);
		if (!support->row_memory->isReset)
			MemoryContextReset(support->row_memory);
	}
	return count;
}

NullableDatum
support_export(Support *support, Transition state)
{
	if (support->serialize == NULL)
		return read_only_state(support, state);
	support->serialize->args[0] = read_only_state(support, state);
	return evaluate(support->serialize);
}

/*
 * Does a null state stay null, whatever rows follow? With a strict transition function it does. If
 * only the combine function is strict, it cannot be asked. Then null is taken to mean "no rows yet"
 * if the aggregate starts from null, as sum() does, and to be final if it has an INITCOND.
 */
static bool
null_is_final(const Support *support)
{
	return support->transition->flinfo->fn_strict ||
		   (support->combine->flinfo->fn_strict && support->initcond != NULL);
}

/* Adds the state of later rows, to give what one pass over all of the rows would. */
void
support_merge(Support *support, Transition *state, NullableDatum exported)
{
	FunctionCallInfo call = support->combine;

	if (support->deserialize != NULL)
	{
		/* A deserialized state is fit only to be combined into another, even into a null one. */
		support->deserialize->args[0] = exported;
		support->deserialize->args[1] = (NullableDatum){0, false};
		exported = evaluate(support->deserialize);
	}
	else if (state->untouched)
	{
		assign_state(support, state, exported);
		return;
	}
	else if ((state->isnull || exported.isnull) && null_is_final(support))
	{
		assign_state(support, state, (NullableDatum){0, true});
		return;
	}
	else if ((state->isnull || exported.isnull) && call->flinfo->fn_strict)
	{
		if (state->isnull)
			assign_state(support, state, exported);
		return;
	}
	call->args[0] = read_only_state(support, *state);
	call->args[1] = exported;
	step(support, call, state);
}

/*
 * The result is flat and in the current memory context, so any number of expressions may read it.
 */
NullableDatum
support_finalize(Support *support, Transition state)
{
	NullableDatum result = read_only_state(support, state);

	if (support->final != NULL)
	{
		support->final->args[0] = result;
		for (int i = 1; i < support->final->nargs; i++)
			support->final->args[i] = (NullableDatum){0, true};
		result = evaluate(support->final);
	}
	if (!result.isnull)
		result.value = datumCopy(result.value, support->result_by_value, support->result_length);
	return result;
}

/* It is the aggregate's owner who must be allowed to call its functions. */
static FunctionCallInfo
prepare_call(Support *support, Expr *expression, Oid collation)
{
	FuncExpr *function = castNode(FuncExpr, expression);
	int nargs = list_length(function->args);
	FmgrInfo *info = palloc0(sizeof(FmgrInfo));
	FunctionCallInfo call = palloc0(SizeForFunctionCallInfo(nargs));
	HeapTuple aggregate = SearchSysCache1(PROCOID, ObjectIdGetDatum(support->aggref->aggfnoid));
	AclResult allowed;

	if (!HeapTupleIsValid(aggregate))
		elog(ERROR, "cache lookup failed for function %u", support->aggref->aggfnoid);
	allowed = object_aclcheck(ProcedureRelationId, function->funcid,
							  ((Form_pg_proc) GETSTRUCT(aggregate))->proowner, ACL_EXECUTE);
	ReleaseSysCache(aggregate);
	if (allowed != ACLCHECK_OK)
		aclcheck_error(allowed, OBJECT_FUNCTION, get_func_name(function->funcid));
	InvokeFunctionExecuteHook(function->funcid);

	/* renew_caches() looks the function up. */
	info->fn_oid = function->funcid;
	info->fn_expr = (Node *) function;
	InitFunctionCallInfoData(*call, info, nargs, collation, (Node *) support->context, NULL);
	support->calls = lappend(support->calls, call);
	return call;
}

static void
prepare_calls(Support *support, Form_pg_aggregate form, bool combines)
{
	Aggref *aggref = support->aggref;
	Oid state_type = aggref->aggtranstype;
	Oid collation = aggref->inputcollid;
	Oid types[FUNC_MAX_ARGS];
	int ntypes = get_aggregate_argtypes(aggref, types);
	int ndirect = list_length(aggref->aggdirectargs);
	Expr *call;

	build_aggregate_transfn_expr(types, ntypes, ndirect, aggref->aggvariadic, state_type, collation,
								 form->aggtransfn, InvalidOid, &call, NULL);
	support->transition = prepare_call(support, call, collation);
	support->argument_lengths = palloc(sizeof(int16) * (ntypes - ndirect));
	for (int i = ndirect; i < ntypes; i++)
		support->argument_lengths[i - ndirect] = get_typlen(types[i]);
	support->can_begin_with_value =
		ntypes > ndirect && IsBinaryCoercible(types[ndirect], state_type);
	if (!combines)
		return;
	build_aggregate_transfn_expr(&state_type, 1, 0, false, state_type, collation,
								 form->aggcombinefn, InvalidOid, &call, NULL);
	support->combine = prepare_call(support, call, collation);
	if (state_type == INTERNALOID)
	{
		build_aggregate_serialfn_expr(form->aggserialfn, &call);
		support->serialize = prepare_call(support, call, InvalidOid);
		build_aggregate_deserialfn_expr(form->aggdeserialfn, &call);
		support->deserialize = prepare_call(support, call, InvalidOid);
	}
	if (OidIsValid(form->aggfinalfn))
	{
		build_aggregate_finalfn_expr(types, form->aggfinalextra ? ntypes + 1 : 1, state_type,
									 aggref->aggtype, collation, form->aggfinalfn, &call);
		support->final = prepare_call(support, call, collation);
	}
}

Support *
support_create(Aggref *aggref, bool combines)
{
	HeapTuple tuple = SearchSysCache1(AGGFNOID, ObjectIdGetDatum(aggref->aggfnoid));
	Support *support = palloc0(sizeof(Support));
	Datum initcond;
	bool isnull;

	if (!HeapTupleIsValid(tuple))
		elog(ERROR, "cache lookup failed for aggregate %u", aggref->aggfnoid);
	support->aggref = aggref;
	support->row_memory = AllocSetContextCreate(CurrentMemoryContext, "windowstream transition",
												ALLOCSET_DEFAULT_SIZES);
	support->cache_memory = AllocSetContextCreate(
		CurrentMemoryContext, "windowstream support functions", ALLOCSET_SMALL_SIZES);
	support->context = makeNode(AggState);
	support->context->curaggcontext = makeNode(ExprContext);
	support->context->tmpcontext = makeNode(ExprContext);
	support->context->tmpcontext->ecxt_per_tuple_memory = support->row_memory;
	support->context->curpertrans = palloc0(sizeof(AggStatePerTransData));
	support->context->curpertrans->aggref = aggref;
	get_typlenbyval(aggref->aggtranstype, &support->state_length, &support->state_by_value);
	get_typlenbyval(aggref->aggtype, &support->result_length, &support->result_by_value);
	prepare_calls(support, (Form_pg_aggregate) GETSTRUCT(tuple), combines);

	initcond = SysCacheGetAttr(AGGFNOID, tuple, Anum_pg_aggregate_agginitval, &isnull);
	if (!isnull)
	{
		Oid input;
		Oid io_param;

		getTypeInputInfo(aggref->aggtranstype, &input, &io_param);
		support->initcond = TextDatumGetCString(initcond);
		support->initcond_varies = func_volatile(input) != PROVOLATILE_IMMUTABLE;
	}
	ReleaseSysCache(tuple);
	renew_caches(support);
	return support;
}
