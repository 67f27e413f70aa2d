/*
 * running.c
 *		Runs any aggregate that can be combined, through its own functions.
 *
 * The aggregate's own transition state is stored "packed", as bytes, and must be unpacked for each
 * use. So new rows are first appended to a second blob, where they "wait". The state is "settled",
 * by running the transition function on them, once they are enough to pay for the unpacking, or
 * when the state is read or saved.
 *
 * Every state begins with INITCOND, so a window combined from several states counts INITCOND
 * several times. If that changes the result, as for a sum that starts at 100, the aggregate is
 * "replayed": its rows are never settled, and each window makes one pass over them. The stored form
 * is the same, so either kernel can read the other's state.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "access/transam.h"
#include "catalog/pg_aggregate.h"
#include "catalog/pg_type.h"
#include "mb/pg_wchar.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/regproc.h"
#include "utils/syscache.h"

#include "aggregate/plausible.h"
#include "aggregate/support.h"
#include "util/guard.h"

#define WAITING_BYTES_LIMIT 4096

typedef struct RunningState
{
	ArenaRef packed; /* zero until a row has counted */
	ArenaRef waiting;
} RunningState;

typedef struct Running
{
	Support *support;
	bool is_serialized;
	bool repeats_initcond; /* combining states would count it more than once */
	Codec state_codec;
	Shape state_shape;
	Codec *codecs;
	StringInfoData buffer;
} Running;

/* A state to merge others into. */
#define NO_STATE ((Transition){.isnull = true, .untouched = true})

/* Leaves the packed form in the buffer. */
static ByteReader
pack(Running *running, Transition state)
{
	NullableDatum exported = support_export(running->support, state);

	resetStringInfo(&running->buffer);
	codec_write(&running->state_codec, &running->buffer, exported.value, exported.isnull);
	return byte_reader(running->buffer.data, running->buffer.len);
}

static void
store(Running *running, Arena *arena, RunningState *into, Transition state)
{
	if (state.untouched)
		return;
	(void) pack(running, state);
	blob_assign(arena, &into->packed, running->buffer.data, running->buffer.len);
}

/*
 * Checks the bytes before any function sees them. Release 1.0 did not record the state's type, so
 * its state may belong to an aggregate that has been replaced since.
 */
static NullableDatum
read_packed(const Aggregate *aggregate, ByteReader packed)
{
	Running *running = aggregate->private;
	NullableDatum state;

	state.value = codec_read(&running->state_codec, &packed, &state.isnull);

	/* Functions get an aligned copy, and never the stored bytes. */
	if (!state.isnull && running->state_codec.length == -1)
		state.value = PointerGetDatum(PG_DETOAST_DATUM_COPY(state.value));
	if (!reader_at_end(&packed) ||
		(!state.isnull && !value_is_plausible(&running->state_shape, state.value)))
		ereport(ERROR, errcode(ERRCODE_DATA_CORRUPTED),
				errmsg("the saved state of aggregate %s is not of its state type",
					   format_procedure_qualified(aggregate->aggref->aggfnoid)),
				errdetail("The aggregate may have been replaced while windows were open."),
				errhint("Rebuild the open windows with windowstream.replace_view()."));
	return state;
}

static void
merge_packed(const Aggregate *aggregate, Transition *state, ByteReader packed)
{
	if (!reader_at_end(&packed))
		support_merge(((Running *) aggregate->private)->support, state,
					  read_packed(aggregate, packed));
}

static void
add_waiting(const Aggregate *aggregate, Transition *state, const Arena *arena,
			const RunningState *from)
{
	Running *running = aggregate->private;

	(void) support_add_stored_rows(running->support, state, aggregate, running->codecs,
								   blob_reader(arena, from->waiting), PG_INT64_MAX);
}

static Transition
unpack(const Aggregate *aggregate, const Arena *arena, const RunningState *from)
{
	Transition state = NO_STATE;

	if (from->packed == 0)
		return support_initial_state(((Running *) aggregate->private)->support);
	merge_packed(aggregate, &state, blob_reader(arena, from->packed));
	return state;
}

static void
running_settle(Aggregate *aggregate, Arena *arena, char *bytes)
{
	RunningState *stored = STATE_OF(RunningState, aggregate, bytes);
	Running *running = aggregate->private;
	Transition state;

	if (stored->waiting == 0)
		return;
	support_begin(running->support);

	/*
	 * A deserialized state may be unfit for the transition function. So the waiting rows go into a
	 * fresh state, which is then combined with the stored one.
	 */
	state = running->is_serialized ? support_initial_state(running->support)
								   : unpack(aggregate, arena, stored);
	add_waiting(aggregate, &state, arena, stored);
	if (running->is_serialized && stored->packed != 0 && !state.untouched)
	{
		ByteReader later = pack(running, state);

		state = unpack(aggregate, arena, stored);
		merge_packed(aggregate, &state, later);
	}
	store(running, arena, stored, state);
	blob_free(arena, &stored->waiting);
	support_end(running->support);
}

static void
append_waiting(Aggregate *aggregate, Arena *arena, char *const *states, const uint32 *rows,
			   int count)
{
	Running *running = aggregate->private;

	append_arguments(aggregate, running->codecs, arena,
					 aggregate->offset + (int) offsetof(RunningState, waiting), states, rows, count,
					 &running->buffer);
}

static void
running_add(Aggregate *aggregate, Arena *arena, char *const *states, const uint32 *rows, int count)
{
	append_waiting(aggregate, arena, states, rows, count);
	for (int i = 0; i < count; i++)
	{
		RunningState *stored = STATE_OF(RunningState, aggregate, states[i]);

		if (blob_length(arena, stored->waiting) >=
			WAITING_BYTES_LIMIT + blob_length(arena, stored->packed))
		{
			MemoryContext scratch = AllocSetContextCreate(
				CurrentMemoryContext, "windowstream running state", ALLOCSET_DEFAULT_SIZES);
			MemoryContext previous = MemoryContextSwitchTo(scratch);

			running_settle(aggregate, arena, states[i]);
			MemoryContextSwitchTo(previous);
			MemoryContextDelete(scratch);
		}
	}
}

/* Adds the packed part of another state to a state, which is settled first. */
static void
combine_packed(Aggregate *aggregate, Arena *arena, char *into, char *from)
{
	RunningState *stored = STATE_OF(RunningState, aggregate, into);
	ByteReader other = blob_reader(arena, STATE_OF(RunningState, aggregate, from)->packed);
	Running *running = aggregate->private;
	Transition state;

	if (reader_at_end(&other))
		return;
	running_settle(aggregate, arena, into);
	if (stored->packed == 0)
	{
		blob_assign(arena, &stored->packed, other.next, other.end - other.next);
		return;
	}
	support_begin(running->support);
	state = unpack(aggregate, arena, stored);
	merge_packed(aggregate, &state, other);
	store(running, arena, stored, state);
	support_end(running->support);
}

static void
running_combine(Aggregate *aggregate, Arena *arena, char *into, char *from)
{
	running_settle(aggregate, arena, from);
	combine_packed(aggregate, arena, into, from);
}

static void
finalize(Running *running, Transition state, Datum *value, bool *isnull)
{
	NullableDatum result = support_finalize(running->support, state);

	*value = result.value;
	*isnull = result.isnull;
}

static void
running_finish(Aggregate *aggregate, Arena *arena, const WindowStates *states, Datum *value,
			   bool *isnull)
{
	Running *running = aggregate->private;

	running_settle(aggregate, arena, states->combined);
	support_begin(running->support);
	finalize(running, unpack(aggregate, arena, STATE_OF(RunningState, aggregate, states->combined)),
			 value, isnull);
	support_end(running->support);
}

static ByteReader
replaying_held_rows(Aggregate *aggregate, Arena *arena, char *state, const Aggregate *of)
{
	return blob_reader(arena, STATE_OF(RunningState, aggregate, state)->waiting);
}

static void
replaying_combine(Aggregate *aggregate, Arena *arena, char *into, char *from)
{
	ByteReader rows = replaying_held_rows(aggregate, arena, from, aggregate);

	combine_packed(aggregate, arena, into, from);
	if (!reader_at_end(&rows))
		blob_append(arena, &STATE_OF(RunningState, aggregate, into)->waiting, rows.next,
					rows.end - rows.next);
}

static void
replaying_finish(Aggregate *aggregate, Arena *arena, const WindowStates *states, Datum *value,
				 bool *isnull)
{
	Running *running = aggregate->private;
	Transition state;

	support_begin(running->support);
	state = support_initial_state(running->support);
	for (int i = 0; i < states->count; i++)
	{
		RunningState *stored = STATE_OF(RunningState, aggregate, window_state(states, i));

		merge_packed(aggregate, &state, blob_reader(arena, stored->packed));
		add_waiting(aggregate, &state, arena, stored);
	}
	finalize(running, state, value, isnull);
	support_end(running->support);
}

static bool
may_be_given_text(const Aggregate *aggregate)
{
	const Codec *codecs = ((Running *) aggregate->private)->codecs;

	for (int i = 0; i < aggregate->nargs; i++)
	{
		Oid type = codecs[i].type;

		if (type == NAMEOID ||
			(codecs[i].form >= CODEC_VARLENA && type != NUMERICOID && type != BYTEAOID))
			return true;
	}
	return false;
}

/* Only the aggregate's own functions know where in a serialized state any text lies. */
static void
check_needs_no_recoding(const Aggregate *aggregate, ByteReader packed, int from_encoding)
{
	NullableDatum state;

	if (reader_at_end(&packed) || !may_be_given_text(aggregate))
		return;
	state = read_packed(aggregate, packed);
	for (Size i = 0; !state.isnull && i < VARSIZE(DatumGetPointer(state.value)) - VARHDRSZ; i++)
	{
		if (IS_HIGHBIT_SET(VARDATA(DatumGetPointer(state.value))[i]))
			ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
					errmsg("cannot convert the saved state of aggregate %s from encoding \"%s\"",
						   format_procedure_qualified(aggregate->aggref->aggfnoid),
						   pg_encoding_to_char(from_encoding)),
					errdetail("The state is in a form of the aggregate's own, and may hold text."),
					errhint("Rebuild the open windows with windowstream.replace_view()."));
	}
}

static void
running_recode(Aggregate *aggregate, Arena *arena, char *bytes, int from_encoding)
{
	RunningState *stored = STATE_OF(RunningState, aggregate, bytes);
	Running *running = aggregate->private;

	if (running->is_serialized)
		check_needs_no_recoding(aggregate, blob_reader(arena, stored->packed), from_encoding);
	else
		recode_rows(&running->state_codec, 1, arena, &stored->packed, from_encoding,
					&running->buffer);
	recode_rows(running->codecs, aggregate->nargs, arena, &stored->waiting, from_encoding,
				&running->buffer);
}

#define RUNNING_LAYOUT(label) \
	.name = (label), .size = sizeof(RunningState), .nblobs = 2, .takes_nulls = true, \
	.minds_order = true, .recode = running_recode, .describe = describe_transition

#define RUNNING_KERNEL(label) \
	{ \
		RUNNING_LAYOUT(label), .may_raise = true, .add = running_add, .combine = running_combine, \
							   .finish = running_finish, .settle = running_settle \
	}

static const Kernel value_kernel = RUNNING_KERNEL("running_value");
static const Kernel serialized_kernel = RUNNING_KERNEL("running_serialized");
static const Kernel replaying_kernel = {
	RUNNING_LAYOUT("running_value"), .keeps_rows = true,		   .only_appends = true,
	.add = append_waiting,			 .combine = replaying_combine, .finish = replaying_finish,
	.held_rows = replaying_held_rows};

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
	Running *running;
	bool runs;
	bool has_initcond;

	if (!HeapTupleIsValid(tuple))
		elog(ERROR, "cache lookup failed for aggregate %u", aggref->aggfnoid);
	runs = can_run(aggref, (Form_pg_aggregate) GETSTRUCT(tuple));
	has_initcond = !heap_attisnull(tuple, Anum_pg_aggregate_agginitval, NULL);
	ReleaseSysCache(tuple);
	if (!runs)
		return false;
	running = palloc0(sizeof(Running));
	running->support = support_create(aggref, true);
	running->is_serialized = aggref->aggtranstype == INTERNALOID;

	/* Assume so of any user's INITCOND, until choose_replaying_kernel() has tested it. */
	running->repeats_initcond = has_initcond && aggref->aggfnoid >= FirstGenbkiObjectId;
	codec_init(&running->state_codec, running->is_serialized ? BYTEAOID : aggref->aggtranstype, -1);
	running->state_shape = shape_of(&running->state_codec);
	running->codecs = argument_codecs(aggregate);
	initStringInfo(&running->buffer);
	aggregate->kernel = running->is_serialized ? &serialized_kernel : &value_kernel;
	aggregate->private = running;
	return true;
}

/* If INITCOND combined with itself is INITCOND, then having it twice is as good as once. */
static void
try_initcond(void *arg)
{
	Aggregate *aggregate = arg;
	Running *running = aggregate->private;
	StringInfo once = makeStringInfo();
	Transition state;

	support_begin(running->support);
	state = support_initial_state(running->support);
	state.untouched = false;
	(void) pack(running, state);
	appendBinaryStringInfo(once, running->buffer.data, running->buffer.len);
	merge_packed(aggregate, &state, byte_reader(once->data, once->len));
	(void) pack(running, state);
	running->repeats_initcond = running->buffer.len != once->len ||
								memcmp(running->buffer.data, once->data, once->len) != 0;
	support_end(running->support);
}

/* Switches to replaying, and returns true, if combining states would count INITCOND repeatedly. */
bool
choose_replaying_kernel(Aggregate *aggregate)
{
	Running *running = aggregate->private;

	if (aggregate->kernel != &value_kernel || !running->repeats_initcond)
		return false;

	/* If the combine function raises, repeats_initcond stays set, and replaying avoids it. */
	(void) run_guarded(try_initcond, aggregate);
	if (running->repeats_initcond)
		aggregate->kernel = &replaying_kernel;
	return running->repeats_initcond;
}
