/*
 * running.c
 *		Runs any aggregate that can be combined, through its own functions.
 *
 * Such a state must be unpacked to be used and packed again afterwards. So rows wait beside it
 * until enough have come to pay for that, or until the state is read or saved.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "catalog/pg_aggregate.h"
#include "catalog/pg_type.h"
#include "executor/executor.h"
#include "executor/nodeAgg.h"
#include "miscadmin.h"
#include "parser/parse_agg.h"
#include "utils/builtins.h"
#include "utils/datum.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"
#include "utils/syscache.h"

#include "aggregate/kernels.h"

#define WAITING_BYTES_LIMIT 4096

typedef struct RunningState
{
	ArenaRef packed;
	ArenaRef waiting;
} RunningState;

typedef struct Transition
{
	Datum value;
	bool isnull;
	bool untouched; /* null for want of a first row */
} Transition;

typedef struct Running
{
	AggState *context; /* as much of one as aggregate functions may look at */
	FunctionCallInfo transition;
	FunctionCallInfo combine;
	FunctionCallInfo serialize; /* with deserialize, only for the type "internal" */
	FunctionCallInfo deserialize;
	FunctionCallInfo final;
	Transition initial;
	Codec state_codec;
	Codec *codecs;
	StringInfoData buffer;
} Running;

static Datum
invoke(FunctionCallInfo call, bool *isnull)
{
	Datum result;

	call->isnull = false;
	result = FunctionCallInvoke(call);
	*isnull = call->isnull;
	return result;
}

/* States last no longer than a call, so they can live in the caller's short-lived memory. */
static Running *
enter(Aggregate *aggregate)
{
	Running *running = aggregate->private;

	running->context->curaggcontext->ecxt_per_tuple_memory = CurrentMemoryContext;
	running->context->curaggcontext->ecxt_per_query_memory = CurrentMemoryContext;
	return running;
}

static void
leave(Running *running)
{
	ExprContext *context = running->context->curaggcontext;

	/* Runs what AggRegisterCallback() registered, but keeps the memory. */
	while (context->ecxt_callbacks != NULL)
	{
		ExprContext_CB *callback = context->ecxt_callbacks;

		context->ecxt_callbacks = callback->next;
		callback->function(callback->arg);
	}
}

/* Functions may change their state in place. */
static Datum
copy_state(const Running *running, Datum value)
{
	if (running->serialize != NULL)
		return value;
	return datumCopy(value, running->state_codec.by_value, running->state_codec.length);
}

static Transition
initial_state(const Running *running)
{
	Transition state = running->initial;

	if (!state.isnull)
		state.value = copy_state(running, state.value);
	return state;
}

/* Calls the transition or combine function, whose other arguments are filled in. */
static void
advance(Running *running, FunctionCallInfo call, Transition *state)
{
	if (call->flinfo->fn_strict)
	{
		for (int i = 1; i < call->nargs; i++)
		{
			if (call->args[i].isnull)
				return;
		}
		if (state->untouched)
		{
			*state = (Transition){.value = copy_state(running, call->args[1].value)};
			return;
		}
		if (state->isnull)
			return;
	}
	call->args[0] = (NullableDatum){state->value, state->isnull};
	state->value = invoke(call, &state->isnull);
	state->untouched = false;
}

/* Leaves the packed form in the buffer. */
static void
pack(Running *running, Transition state)
{
	if (running->serialize != NULL && !state.isnull)
	{
		running->serialize->args[0] = (NullableDatum){state.value, false};
		state.value = invoke(running->serialize, &state.isnull);
	}
	resetStringInfo(&running->buffer);
	codec_write(&running->state_codec, &running->buffer, state.value, state.isnull);
}

static void
store(Running *running, Arena *arena, RunningState *into, Transition state)
{
	if (state.untouched)
		return;
	pack(running, state);
	blob_assign(arena, &into->packed, running->buffer.data, running->buffer.len);
}

static void
merge_packed(Running *running, Transition *state, ByteReader packed)
{
	Transition other = {0};

	if (reader_at_end(&packed))
		return;
	other.value = codec_read(&running->state_codec, &packed, &other.isnull);
	if (!other.isnull && running->deserialize != NULL)
	{
		running->deserialize->args[0] =
			(NullableDatum){PointerGetDatum(PG_DETOAST_DATUM_COPY(other.value)), false};
		running->deserialize->args[1] = (NullableDatum){0, false};
		other.value = invoke(running->deserialize, &other.isnull);
	}
	else if (!other.isnull)
		other.value = running->state_codec.length == -1
						  ? PointerGetDatum(PG_DETOAST_DATUM_COPY(other.value))
						  : copy_state(running, other.value);

	/*
	 * An unpacked internal state is fit only to be combined into another. A strict function would
	 * keep a null state null, though it may only mean that every row so far was, as in sum().
	 */
	if (running->deserialize == NULL &&
		(state->untouched || (state->isnull && running->combine->flinfo->fn_strict)))
		*state = other;
	else
	{
		running->combine->args[1] = (NullableDatum){other.value, other.isnull};
		advance(running, running->combine, state);
	}
}

static Transition
unpack(Running *running, const Arena *arena, const RunningState *from)
{
	Transition state = {.isnull = true, .untouched = true};

	merge_packed(running, &state, blob_reader(arena, from->packed));
	return state;
}

static void
running_settle(Aggregate *aggregate, Arena *arena, char *bytes)
{
	RunningState *stored = STATE_OF(RunningState, aggregate, bytes);
	ByteReader rows = blob_reader(arena, stored->waiting);
	Running *running;
	Transition state;
	bool resumes;

	if (stored->waiting == 0)
		return;
	running = enter(aggregate);
	resumes = stored->packed != 0 && running->serialize == NULL;
	state = resumes ? unpack(running, arena, stored) : initial_state(running);
	while (!reader_at_end(&rows))
	{
		Datum values[FUNC_MAX_ARGS];
		bool nulls[FUNC_MAX_ARGS];

		CHECK_FOR_INTERRUPTS();
		read_arguments(aggregate, running->codecs, &rows, values, nulls);
		for (int i = 0; i < aggregate->nargs; i++)
			running->transition->args[i + 1] = (NullableDatum){values[i], nulls[i]};
		advance(running, running->transition, &state);
	}
	if (stored->packed != 0 && !resumes)
	{
		pack(running, state);
		state = unpack(running, arena, stored);
		merge_packed(running, &state, byte_reader(running->buffer.data, running->buffer.len));
	}
	store(running, arena, stored, state);
	blob_free(arena, &stored->waiting);
	leave(running);
}

static void
running_add(Aggregate *aggregate, Arena *arena, char *const *states, const uint32 *rows, int count)
{
	Running *running = aggregate->private;

	append_arguments(aggregate, running->codecs, arena,
					 aggregate->offset + (int) offsetof(RunningState, waiting), states, rows, count,
					 &running->buffer);
	for (int i = 0; i < count; i++)
	{
		RunningState *stored = STATE_OF(RunningState, aggregate, states[i]);

		if (blob_length(arena, stored->waiting) >=
			WAITING_BYTES_LIMIT + blob_length(arena, stored->packed))
		{
			MemoryContext scratch = AllocSetContextCreate(
				CurrentMemoryContext, "windowstream transition", ALLOCSET_DEFAULT_SIZES);
			MemoryContext previous = MemoryContextSwitchTo(scratch);

			running_settle(aggregate, arena, states[i]);
			MemoryContextSwitchTo(previous);
			MemoryContextDelete(scratch);
		}
	}
}

static void
running_combine(Aggregate *aggregate, Arena *arena, char *into, char *from)
{
	RunningState *stored = STATE_OF(RunningState, aggregate, into);
	ByteReader other;
	Running *running;
	Transition state;

	running_settle(aggregate, arena, into);
	running_settle(aggregate, arena, from);
	other = blob_reader(arena, STATE_OF(RunningState, aggregate, from)->packed);
	if (reader_at_end(&other))
		return;
	if (stored->packed == 0)
	{
		blob_assign(arena, &stored->packed, other.next, other.end - other.next);
		return;
	}
	running = enter(aggregate);
	state = unpack(running, arena, stored);
	merge_packed(running, &state, other);
	store(running, arena, stored, state);
	leave(running);
}

static void
running_finish(Aggregate *aggregate, Arena *arena, const WindowStates *states, Datum *value,
			   bool *isnull)
{
	RunningState *stored = STATE_OF(RunningState, aggregate, states->combined);
	Running *running;
	FunctionCallInfo final;
	Transition state;

	running_settle(aggregate, arena, states->combined);
	running = enter(aggregate);
	final = running->final;
	state = stored->packed ? unpack(running, arena, stored) : initial_state(running);
	*value = state.value;
	*isnull = state.isnull;
	if (final != NULL && final->flinfo->fn_strict && (state.isnull || final->nargs > 1))
		*isnull = true;
	else if (final != NULL)
	{
		final->args[0] = (NullableDatum){state.value, state.isnull};
		for (int i = 1; i < final->nargs; i++)
			final->args[i] = (NullableDatum){0, true};
		*value = invoke(final, isnull);
	}
	leave(running);
}

#define RUNNING_KERNEL(label) \
	{ \
		.name = (label), .size = sizeof(RunningState), .nblobs = 2, .takes_nulls = true, \
		.may_raise = true, .add = running_add, .combine = running_combine, \
		.finish = running_finish, .settle = running_settle, .describe = describe_transition \
	}

static const Kernel value_kernel = RUNNING_KERNEL("running_value");
static const Kernel serialized_kernel = RUNNING_KERNEL("running_serialized");

static FunctionCallInfo
prepare_call(Running *running, Expr *expression, Oid collation)
{
	FuncExpr *function = castNode(FuncExpr, expression);
	int nargs = list_length(function->args);
	FmgrInfo *info = palloc(sizeof(FmgrInfo));
	FunctionCallInfo call = palloc0(SizeForFunctionCallInfo(nargs));

	fmgr_info(function->funcid, info);
	fmgr_info_set_expr((Node *) function, info);
	InitFunctionCallInfoData(*call, info, nargs, collation, (Node *) running->context, NULL);
	return call;
}

static void
prepare_calls(Running *running, Aggref *aggref, Form_pg_aggregate form, Oid *types, int ntypes)
{
	Oid state_type = aggref->aggtranstype;
	Oid collation = aggref->inputcollid;
	Expr *call;

	build_aggregate_transfn_expr(types, ntypes, 0, aggref->aggvariadic, state_type, collation,
								 form->aggtransfn, InvalidOid, &call, NULL);
	running->transition = prepare_call(running, call, collation);
	build_aggregate_transfn_expr(&state_type, 1, 0, false, state_type, collation,
								 form->aggcombinefn, InvalidOid, &call, NULL);
	running->combine = prepare_call(running, call, collation);
	if (state_type == INTERNALOID)
	{
		build_aggregate_serialfn_expr(form->aggserialfn, &call);
		running->serialize = prepare_call(running, call, InvalidOid);
		build_aggregate_deserialfn_expr(form->aggdeserialfn, &call);
		running->deserialize = prepare_call(running, call, InvalidOid);
	}
	if (OidIsValid(form->aggfinalfn))
	{
		build_aggregate_finalfn_expr(types, form->aggfinalextra ? ntypes + 1 : 1, state_type,
									 aggref->aggtype, collation, form->aggfinalfn, &call);
		running->final = prepare_call(running, call, collation);
	}
}

static Transition
initial_value(HeapTuple tuple, Oid state_type)
{
	Transition initial = {0};
	Datum literal = SysCacheGetAttr(AGGFNOID, tuple, Anum_pg_aggregate_agginitval, &initial.isnull);
	Oid input;
	Oid io_param;

	initial.untouched = initial.isnull;
	if (!initial.isnull)
	{
		getTypeInputInfo(state_type, &input, &io_param);
		initial.value = OidInputFunctionCall(input, TextDatumGetCString(literal), io_param, -1);
	}
	return initial;
}

static bool
can_run(const Aggref *aggref, Form_pg_aggregate form)
{
	/* These hold their rows anyway, and only some major versions can combine them. */
	if (aggref->aggfnoid == F_ARRAY_AGG_ANYARRAY || aggref->aggfnoid == F_ARRAY_AGG_ANYNONARRAY ||
		aggref->aggfnoid == F_STRING_AGG_TEXT_TEXT || aggref->aggfnoid == F_STRING_AGG_BYTEA_BYTEA)
		return false;
	if (form->aggkind != AGGKIND_NORMAL || !OidIsValid(form->aggcombinefn))
		return false;
	if (aggref->aggtranstype == INTERNALOID)
		return OidIsValid(form->aggserialfn) && OidIsValid(form->aggdeserialfn);
	return get_typtype(aggref->aggtranstype) != TYPTYPE_PSEUDO;
}

bool
choose_running_kernel(Aggregate *aggregate)
{
	Aggref *aggref = aggregate->aggref;
	HeapTuple tuple = SearchSysCache1(AGGFNOID, ObjectIdGetDatum(aggref->aggfnoid));
	Oid types[FUNC_MAX_ARGS];
	int ntypes = get_aggregate_argtypes(aggref, types);
	Running *running;

	if (!HeapTupleIsValid(tuple))
		elog(ERROR, "cache lookup failed for aggregate %u", aggref->aggfnoid);
	if (!can_run(aggref, (Form_pg_aggregate) GETSTRUCT(tuple)))
	{
		ReleaseSysCache(tuple);
		return false;
	}
	running = palloc0(sizeof(Running));
	running->context = makeNode(AggState);
	running->context->curaggcontext = running->context->tmpcontext = makeNode(ExprContext);
	running->context->curpertrans = palloc0(sizeof(AggStatePerTransData));
	running->context->curpertrans->aggref = aggref;
	prepare_calls(running, aggref, (Form_pg_aggregate) GETSTRUCT(tuple), types, ntypes);
	running->initial = initial_value(tuple, aggref->aggtranstype);
	ReleaseSysCache(tuple);

	codec_init(&running->state_codec, running->serialize ? BYTEAOID : aggref->aggtranstype, -1);
	running->codecs = argument_codecs(aggregate);
	initStringInfo(&running->buffer);
	aggregate->kernel = running->serialize ? &serialized_kernel : &value_kernel;
	aggregate->private = running;
	return true;
}
