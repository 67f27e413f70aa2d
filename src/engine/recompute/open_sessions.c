/*
 * open_sessions.c
 *		Tells which rows of the table belong to the sessions that have not closed.
 *
 * Time alone does not tell: a closed session can overlap an open one, and has no result row if
 * HAVING rejected it. So the old state is asked. A key's rows belong to its open sessions if they
 * are recorded as stragglers, or lie at or after its "own_from". That is the start of the first
 * open session, or with stragglers the time that they give.
 *
 * A new WHERE can let in rows from before own_from, which may join an open session. They are taken
 * if the result table shows that no closed session of the key reaches them. Those that join none
 * make sessions in closed time, which are "dropped": closed time does not change.
 */
#include "postgres.h"

#include "utils/builtins.h"
#include "utils/snapmgr.h"

#include "catalog/stragglers.h"
#include "engine/recompute/open_sessions.h"
#include "engine/windows/sessions.h"
#include "query/statement.h"
#include "util/sql.h"

/* Each key of the skeleton has these fields, which start as zeros. */
typedef struct KeyHistory
{
	bool has_closed;
	EventTime closed_end;	  /* of its last closed session in the result table */
	EventTime own_from;		  /* valid if it has an open session */
	EventTime *dropped_until; /* the end of its last dropped session; allocated on demand */
} KeyHistory;

/* A quarantine entry whose row has been taken. It counts unless its session is dropped. */
typedef struct Recount
{
	int64 entry;
	EventTime time;
	const EventTime *dropped_until;
} Recount;

struct OpenSessions
{
	Engine *skeleton;
	EventTime from;
	EventTime closed_until;
	bool trusts_results; /* every closed session has a row, or else the old state is lost */
	List *stragglers;	 /* the numbers of such rows in the present run */
	List *recounts;
};

static KeyRef
same_key_in(Engine *engine, const KeyRef *key, bool add)
{
	Key stored = record_key(key->record, engine->layout.keys.form);

	return private_key(engine, &stored, add);
}

static void
copy_key(void *arg, KeyRef *key)
{
	OpenSessions *sessions = arg;
	KeyRef copy = same_key_in(sessions->skeleton, key, true);

	for (int i = 0; i < key_npanes(key); i++)
	{
		pane_insert(&copy, i, key_pane(key, i)->start)->state[0] =
			(char) (key_pane(key, i)->state[0] &
					(SESSION_FIRED | SESSION_WRITTEN | SESSION_STRAGGLES));
		*session_at(&copy, i) = *session_at(key, i);
		sessions->from = Min(sessions->from, key_pane(key, i)->start);
	}
}

typedef struct Copying
{
	OpenSessions *sessions;
	const View *view;
	ViewQuery *query;
} Copying;

static void
copy_state(void *arg)
{
	const Copying *copying = arg;
	OpenSessions *sessions = copying->sessions;
	Engine *old = engine_open_reader(copying->view, copying->query, sessions->skeleton->progress,
									 SnapshotSelf);
	ListCell *cell;

	foreach(cell, old->store.buckets)
	{
		store_load(&old->store, lfirst(cell));
		bucket_visit_marked(lfirst(cell), 0, copy_key, sessions);
		bucket_close(lfirst(cell));
	}
}

static bool
says_state_is_unusable(const ErrorData *error)
{
	return error->sqlerrcode == ERRCODE_DATA_CORRUPTED ||
		   error->sqlerrcode == ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE ||
		   error->sqlerrcode == ERRCODE_FEATURE_NOT_SUPPORTED ||
		   error->sqlerrcode == ERRCODE_INSUFFICIENT_PRIVILEGE || error_blames_values(error);
}

OpenSessions *
open_sessions_copy(Engine *skeleton, const View *view, ViewQuery *query)
{
	OpenSessions *sessions = palloc(sizeof(OpenSessions));
	const ProgressCounters *counters = skeleton->counters;

	*sessions = (OpenSessions){.skeleton = skeleton,
							   .from = TIME_MAX,
							   .closed_until = closed_by(skeleton, counters->watermark),
							   .trusts_results = query->having == NULL &&
												 progress_lost_until(counters) == TIME_MIN};
	skeleton->layout.key_fields_size = sizeof(KeyHistory);
	if (run_catching(copy_state, &(Copying){sessions, view, query}, says_state_is_unusable) != NULL)
		sessions->trusts_results = true;
	return sessions;
}

EventTime
open_sessions_from(const OpenSessions *sessions)
{
	return sessions->from;
}

static void
note_closed_session(void *skeleton, Datum *values, bool *nulls)
{
	int nkeys = ((Engine *) skeleton)->query->nkeys;
	KeyValues key;
	KeyRef found;
	KeyHistory *history;

	memcpy(key.values, values + 1, sizeof(Datum) * nkeys);
	memcpy(key.nulls, nulls + 1, nkeys);
	found = private_key_by_values(skeleton, &key, true);
	history = key_fields(&found);
	history->has_closed = true;
	history->closed_end = DatumGetTimestamp(values[0]);
}

static void
load_closed_sessions(OpenSessions *sessions)
{
	const Engine *skeleton = sessions->skeleton;
	const ViewQuery *query = skeleton->query;
	StringInfo keys = makeStringInfo();

	for (int i = 0; i < query->nkeys; i++)
		appendStringInfo(keys, ", %s",
						 quote_identifier(query->outputs[query->keys[i].output].name));
	statement_fetch(psprintf("SELECT max(window_end)%s FROM %s WHERE window_end <= %s "
							 "GROUP BY ()%s HAVING count(*) > 0",
							 keys->data, qualified_name(skeleton->view->result),
							 time_literal(query->time_type, sessions->closed_until), keys->data),
					NULL, note_closed_session, sessions->skeleton);
}

static void
load_stragglers(void *arg, KeyRef *key)
{
	Engine *engine = arg;
	KeyHistory *history = key_fields(key);
	Pane *first = key_pane(key, 0);
	int64 hash = session_key_hash(key);
	ListCell *cell;

	history->own_from = TIME_MAX;
	foreach(cell,
			first->state[0] & SESSION_STRAGGLES ? stragglers_read(engine->view->id, &hash) : NIL)
	{
		const Straggler *straggler = lfirst(cell);

		ledger_add(engine->replay->ledger, ENTRY_STRAGGLER, straggler->time, straggler->row, 0);
		history->own_from = Min(history->own_from, straggler->own_from);
	}
	if (history->own_from == TIME_MAX || history->own_from < first->start)
		history->own_from = first->start;
}

/* A window that raised has no result row either. */
static bool
has_failed_windows(const View *view)
{
	return statement_value(
			   psprintf("SELECT count(*) FROM %s WHERE reason = 'error' AND " ENTRY_IS_WINDOW,
						qualified_name(view->quarantine))) > 0;
}

void
open_sessions_attach(OpenSessions *sessions, Engine *engine)
{
	bucket_visit_marked(linitial(sessions->skeleton->store.buckets), 0, load_stragglers, engine);
	load_closed_sessions(sessions);
	if (sessions->from != TIME_MAX && has_failed_windows(engine->view))
		sessions->trusts_results = false;
	engine->replay->keys = skeleton_open(engine->view, engine->query, engine->progress, false);
	engine->replay->sessions = sessions;
}

static const KeyHistory *
history_of(const KeyRef *key)
{
	static const KeyHistory none;

	return key->record ? key_fields(key) : &none;
}

/* No closed session of the key has a row from this time on. It is the new state's own_from. */
static EventTime
clear_from(const OpenSessions *sessions, const KeyRef *key)
{
	const KeyHistory *history = history_of(key);
	EventTime from = time_add(sessions->closed_until, 1 - sessions->skeleton->rows.constant_gap);

	if (sessions->trusts_results)
		from = Min(from, history->has_closed ? history->closed_end : TIME_MIN);
	return key_npanes(key) > 0 ? Min(from, history->own_from) : from;
}

bool
open_sessions_take(OpenSessions *sessions, Engine *engine, const Rows *keys, uint32 row)
{
	KeyRef key = private_key(sessions->skeleton, &keys->keys[row], false);
	const KeyHistory *history = history_of(&key);
	bool is_open = key_npanes(&key) > 0;
	EventTime time = row_time(keys, row);
	EventTime end = time_add(time, row_gap(keys, row));
	bool takes;

	if (window_splits(&engine->query->window))
		end = Min(end, slice_of(&engine->slices, time)->end);
	if (end > sessions->closed_until ||
		(is_open && time >= key_pane(&key, 0)->start && time < history->own_from &&
		 ledger_has(engine->replay->ledger, ENTRY_STRAGGLER, row, NULL)))
		takes = true;
	else if (history->has_closed && end <= history->closed_end)
		takes = false;
	else
		takes = sessions->trusts_results || (is_open && time >= history->own_from);
	if (takes && time < clear_from(sessions, &key))
		sessions->stragglers = lappend_int(sessions->stragglers, (int) row);
	return takes;
}

void
open_sessions_note_stragglers(OpenSessions *sessions, Engine *engine)
{
	const Rows *rows = &engine->rows;
	ListCell *cell;

	foreach(cell, sessions->stragglers)
	{
		int row = lfirst_int(cell);
		EventTime time = row_time(rows, row);
		KeyRef key;
		KeyRef old;

		if (rows->fates[row] != FATE_COUNTED)
			continue;
		key = private_key(engine, &rows->keys[row], false);
		old = private_key(sessions->skeleton, &rows->keys[row], false);

		/* The row's session may have closed already. Otherwise it ends after the row's time. */
		if (key_npanes(&key) > 0 && key_pane(&key, 0)->start <= time)
			session_add_straggler(engine, &key, panes_before(&key, time + 1) - 1, row, time,
								  clear_from(sessions, &old));
	}
	sessions->stragglers = NIL;
}

static KeyRef
key_of_result(OpenSessions *sessions, const ResultRow *row)
{
	KeyValues values = key_of_row(sessions->skeleton->query, row);

	return private_key_by_values(sessions->skeleton, &values, true);
}

/* The fields of a key move when another key is added, so this time is kept outside them. */
static EventTime *
dropped_until(OpenSessions *sessions, const KeyRef *key)
{
	KeyHistory *history = key_fields(key);

	if (history->dropped_until == NULL)
	{
		history->dropped_until = MemoryContextAlloc(sessions->skeleton->context, sizeof(EventTime));
		*history->dropped_until = TIME_MIN;
	}
	return history->dropped_until;
}

bool
open_sessions_keep(OpenSessions *sessions, const ResultRow *row)
{
	KeyRef key = key_of_result(sessions, row);

	if (key_npanes(&key) > 0 && row->end > key_pane(&key, 0)->start)
		return true;
	*dropped_until(sessions, &key) = row->end;
	return false;
}

void
open_sessions_hold_recount(OpenSessions *sessions, int64 entry, const ResultRow *row)
{
	KeyRef key = key_of_result(sessions, row);
	MemoryContext previous = MemoryContextSwitchTo(sessions->skeleton->context);
	Recount *recount = palloc(sizeof(Recount));

	*recount = (Recount){entry, row->start, dropped_until(sessions, &key)};
	sessions->recounts = lappend(sessions->recounts, recount);
	MemoryContextSwitchTo(previous);
}

typedef struct Rewriting
{
	Engine *skeleton;
	Engine *engine;
} Rewriting;

static void
rewrite_key(void *arg, KeyRef *key)
{
	const Rewriting *rewriting = arg;
	KeyRef old = same_key_in(rewriting->skeleton, key, false);

	for (int i = 0; i < key_npanes(key); i++)
	{
		EventTime end = session_at(key, i)->end;
		int marks = 0;

		for (int j = panes_before(&old, end) - 1;
			 j >= 0 && session_at(&old, j)->end > key_pane(key, i)->start; j--)
			marks |= key_pane(&old, j)->state[0] & (SESSION_FIRED | SESSION_WRITTEN);
		if (marks == 0 || end <= rewriting->engine->settled)
			continue;
		key_pane(key, i)->state[0] |= (char) (marks & SESSION_FIRED);
		session_write(rewriting->engine, key, i, true);
	}
}

void
open_sessions_finish(OpenSessions *sessions, Engine *engine)
{
	ListCell *cell;

	foreach(cell, sessions->recounts)
	{
		const Recount *recount = lfirst(cell);

		if (recount->time >= *recount->dropped_until)
			engine->output.recount(engine->output.arg, recount->entry, NULL, false);
	}
	bucket_visit_marked(linitial(engine->store.buckets), 0, rewrite_key,
						&(Rewriting){sessions->skeleton, engine});
}
