/*
 * sessions.c
 *		Session windows.
 *
 * A row at time t spans [t, t + gap). A pane is one session, the union of spans that overlap or
 * touch, so a key's panes are in order and apart. With a gap of 10:
 *
 *	rows at 0, 5 and 25		[0 ......... 15)     [25 ...... 35)		two panes
 *	then a row at 15		[0 ............................ 35)		it touches both: they merge
 *
 * A session "fires" when the watermark reaches its end, and "closes", which removes its pane, when
 * the allowed lateness has passed too. Unlike other windows it can change its bounds after its row
 * was written. So the pane remembers the "written" bounds, to remove that row by.
 *
 * A closed session is forgotten, and an open one can then grow backwards over it. The rows that
 * make it do so are "stragglers": see catalog/stragglers.h.
 *
 * In a view that corrects, read "is freed" for "closes" here. It has no stragglers, since a row
 * that could touch a freed session has its period computed again.
 */
#include "postgres.h"

#include "common/hashfn.h"

#include "catalog/stragglers.h"
#include "engine/windows/sessions.h"

static void
session_lay_out(const Engine *engine, StateLayout *layout)
{
	layout->pane_size += sizeof(Session);
	layout->panes_are_spans = true;
	aggregate_set_expect_merges(layout->aggregates);
}

/*
 * A row that touches a stored session is never late: closed sessions were removed before the row
 * arrived, so that session is still open.
 */
static bool
session_locate(Engine *engine, const KeyRef *key, uint32 row, Placement *placement)
{
	EventTime time = row_time(&engine->rows, row);
	EventTime end = time_add(time, row_gap(&engine->rows, row));
	Slice bounds = {.start = TIME_MIN, .end = TIME_MAX};
	int first;
	int last;

	if (window_splits(&engine->query->window))
		bounds = *slice_of(&engine->slices, time);
	end = Min(end, bounds.end);
	if (end == TIME_MAX)
	{
		row_quarantine(&engine->rows, row, REASON_INVALID_TIME,
					   "its window would leave the range of timestamps");
		return false;
	}
	first = last = panes_before(key, Min(end + 1, bounds.end));
	while (first > 0 && session_at(key, first - 1)->end >= time &&
		   key_pane(key, first - 1)->start >= bounds.start)
		first--;
	if (first == last && end <= freed_by(engine, engine->rows.watermarks[row]))
	{
		row_quarantine(&engine->rows, row, REASON_LATE, NULL);
		return false;
	}
	*placement = (Placement){first, last - first, time, end};
	return true;
}

/* The row must fall in or after the key's last session, so that no stored one is absorbed. */
static bool
session_only_adds(Engine *engine, const KeyRef *key, uint32 row, int nrows, EventTime watermark)
{
	EventTime time = row_time(&engine->rows, row);
	int last = key_npanes(key) - 1;

	if (last >= 0 &&
		(time < key_pane(key, last)->start || (key_pane(key, last)->state[0] & SESSION_FIRED)))
		return false;
	if (last >= 0 && time < session_at(key, last)->end)
		return true;

	/* An earlier row could have the start of a closed session, whose saved rows it must not get. */
	return time >= engine->rows.watermarks[row] &&
		   time_add(time, row_gap(&engine->rows, row)) > watermark &&
		   (!window_splits(&engine->query->window) ||
			slice_of(&engine->slices, time)->end > watermark);
}

static void
remove_written_row(Engine *engine, const KeyRef *key, int index)
{
	const Session *session = session_at(key, index);

	if (key_pane(key, index)->state[0] & SESSION_WRITTEN)
		emit_removal(engine, key,
					 &(Emission){.start = session->written_start, .end = session->written_end});
	key_pane(key, index)->state[0] &= ~SESSION_WRITTEN;
}

static void
merge_sessions(Engine *engine, KeyRef *key, int first, int count)
{
	Pane *merged = key_pane(key, first);

	for (int i = first + 1; i < first + count; i++)
	{
		Pane *absorbed = key_pane(key, i);

		/* An early result of an absorbed session must not vanish with nothing in its place. */
		if (absorbed->state[0] & SESSION_WRITTEN)
			pane_mark(key, first, MARK_REVISED);
		remove_written_row(engine, key, i);
		merged->state[0] |= (char) (absorbed->state[0] & SESSION_FIRED);
		aggregates_absorb(engine->layout.aggregates, &key->bucket->arena, merged->state,
						  absorbed->state);
		if (counts_rows(engine))
			*pane_rows(key, first) += *pane_rows(key, i);
	}
	session_at(key, first)->end = session_at(key, first + count - 1)->end;
	panes_remove(key, first + 1, count - 1);
}

int64
session_key_hash(const KeyRef *key)
{
	KeyForm form = key->bucket->layout->keys.form;
	Key stored = record_key(key->record, form);

	if (form == KEY_ENCODED)
		return (int64) hash_bytes_extended((const unsigned char *) stored.bytes,
										   (int) stored.detail, 0);
	return (int64) hash_bytes_extended((const unsigned char *) &stored.image, sizeof(uint64),
									   stored.detail);
}

void
session_add_straggler(Engine *engine, KeyRef *key, int index, uint32 row, EventTime closed_until,
					  EventTime own_from)
{
	key_pane(key, index)->state[0] |= (char) SESSION_STRAGGLES;
	if (rows_repeats_sibling(&engine->rows, (int) row))
		return;
	straggler_store(engine->progress, &(Straggler){.key_hash = session_key_hash(key),
												   .time = row_time(&engine->rows, row),
												   .closed_until = closed_until,
												   .own_from = own_from,
												   .row = engine_row_json(engine, row)});
}

/*
 * Call it before the row changes the start of its session. A closed session's rows are at least a
 * constant gap behind the closed time. Every open session ends after that time, so a row so early
 * can only be in the key's first session.
 */
static void
note_if_straggler(Engine *engine, KeyRef *key, uint32 row, const Placement *placement)
{
	EventTime closed = freed_by(engine, engine->rows.watermarks[row]);
	EventTime own_from = time_add(closed, 1 - engine->rows.constant_gap);
	const Pane *first = key_pane(key, 0);

	if (placement->count > 0 && !(first->state[0] & SESSION_STRAGGLES))
		own_from = Min(own_from, first->start);
	if (placement->first == 0 && placement->start < own_from)
		session_add_straggler(engine, key, 0, row, closed, own_from);
}

static void
session_place(Engine *engine, KeyRef *key, uint32 row, const Placement *placement)
{
	EventTime watermark = engine->rows.watermarks[row];
	Pane *pane;
	Session *session;

	if (placement->count == 0)
		((Session *) pane_fields(key, pane_insert(key, placement->first, placement->start)))->end =
			placement->end;
	else if (placement->count > 1)
		merge_sessions(engine, key, placement->first, placement->count);
	if (placement->start <= watermark && !view_corrects(engine->view))
		note_if_straggler(engine, key, row, placement);
	pane = key_pane(key, placement->first);
	session = pane_fields(key, pane);
	session->end = Max(session->end, placement->end);
	if (placement->start < pane->start)
	{
		pane->start = placement->start;
		pane_forget_saved(key, pane);
	}
	if (session->end <= watermark)
		pane->state[0] |= SESSION_FIRED;
	if (pane->state[0] & SESSION_FIRED)
		pane_mark(key, placement->first, MARK_REVISED);
	pane->state[0] &= ~SESSION_FINAL;
	key_lower_due(key, session->end > watermark ? session->end : frees_at(engine, session->end));
}

void
session_write(Engine *engine, KeyRef *key, int index, bool is_partial)
{
	Pane *pane = key_pane(key, index);
	Session *session = session_at(key, index);

	if (session->written_start != pane->start || session->written_end != session->end)
		remove_written_row(engine, key, index);
	emit_window(engine, key,
				&(Emission){.start = pane->start,
							.end = session->end,
							.first = index,
							.count = 1,
							.is_partial = is_partial,
							.is_new = !(pane->state[0] & SESSION_WRITTEN)});
	session->written_start = pane->start;
	session->written_end = session->end;
	pane->state[0] &= ~(MARK_REVISED | MARK_CHANGED);
	pane->state[0] |=
		is_partial ? SESSION_WRITTEN : SESSION_WRITTEN | SESSION_FIRED | SESSION_FINAL;

	/* A session that closes now need not be saved: loading the checkpoint drops it again. */
	if (is_partial || session->end > engine->step.freed_to)
		pane_mark(key, index, MARK_DIRTY);
}

static void
session_after_row(Engine *engine, KeyRef *key, uint32 row, int index)
{
	if (*pane_rows(key, index) % engine->view->options.emit_every_rows != 0 ||
		(key_pane(key, index)->state[0] & SESSION_FIRED))
		return;
	fold_pending(engine, key->bucket);
	session_write(engine, key, index, true);
}

/*
 * The watermark at which the session is next written. A partial row is renewed when the watermark
 * reaches the end that it shows, or readers would take that row for a fired window.
 */
static inline EventTime
next_write(const KeyRef *key, int index)
{
	const Session *session = session_at(key, index);

	return key_pane(key, index)->state[0] & SESSION_WRITTEN ? session->written_end : session->end;
}

static int
first_ending_after(const KeyRef *key, EventTime time)
{
	int index = panes_before_recent(key, time);

	return index > 0 && session_at(key, index - 1)->end > time ? index - 1 : index;
}

/*
 * The next session that a step must look at, after one that stays. A session that fired before the
 * step needs nothing until it closes, unless it is revised. Nor does one that ends after the step.
 */
static int
next_to_advance(const KeyRef *key, const Step *step, int index, bool revised)
{
	EventTime end = session_at(key, index)->end;
	int unfired = key_npanes(key);
	int marked;

	if (index + 1 == unfired || (end > step->from && end <= step->to))
		return index + 1;
	if (end <= step->from)
		unfired = first_ending_after(key, step->from);
	marked = revised ? panes_next_marked(key, MARK_REVISED, index + 1) : unfired;
	return Min(marked, unfired);
}

static EventTime
session_advance(void *arg, KeyRef *key)
{
	Engine *engine = arg;
	const Step *step = &engine->step;
	bool revised = (key->record->header & MARK_REVISED) != 0;
	EventTime due = TIME_MAX;
	int nclosed = 0;

	key->record->header &= ~(uint32) MARK_REVISED;
	for (int i = 0; i < key_npanes(key);)
	{
		char marks = key_pane(key, i)->state[0];
		EventTime end = session_at(key, i)->end;
		bool has_ended = end <= step->to;

		if (end > step->freed_from && ((marks & MARK_REVISED) || (next_write(key, i) <= step->to &&
																  !(marks & SESSION_FINAL))))
			session_write(engine, key, i, !has_ended);
		if (end <= step->freed_to && (marks & SESSION_STRAGGLES) && engine->writes)
			stragglers_forget(engine->view->id, session_key_hash(key), end);
		if (end <= step->freed_to)
			nclosed++;
		else
			due = Min(due, has_ended ? frees_at(engine, end) : next_write(key, i));
		i = end <= step->freed_to ? i + 1 : next_to_advance(key, step, i, revised);
	}
	if (nclosed == key_npanes(key))
		return KEY_GONE;
	panes_remove(key, 0, nclosed);
	return due;
}

static void
session_emit_open(Engine *engine, KeyRef *key, uint8 mark)
{
	for (int i = first_ending_after(key, engine->settled); i < key_npanes(key); i++)
	{
		if (mark != 0 && (i = panes_next_marked(key, mark, i)) == key_npanes(key))
			break;
		session_write(engine, key, i, true);
	}
}

/* An open session that takes the place of a result row gets a row at once, as after a merge. */
static bool
session_renews_row(Engine *engine, KeyRef *key, const ResultRow *stored)
{
	bool has_same_bounds = false;

	for (int i = panes_before(key, stored->end) - 1;
		 i >= 0 && session_at(key, i)->end > stored->start; i--)
	{
		Pane *pane = key_pane(key, i);

		pane->state[0] |= stored->is_partial ? SESSION_WRITTEN : SESSION_WRITTEN | SESSION_FIRED;
		has_same_bounds |= pane->start == stored->start && session_at(key, i)->end == stored->end;
	}
	return has_same_bounds;
}

static void
session_rewrite(Engine *engine, KeyRef *key, Ends ends, bool are_held)
{
	for (int i = panes_before(key, window_first_time_needed(&engine->query->window, ends.after));
		 i < key_npanes(key) && key_pane(key, i)->start < ends.until; i++)
	{
		Pane *pane = key_pane(key, i);
		Session *session = session_at(key, i);
		bool has_ended = session->end <= engine->counters->watermark;

		if (!has_ended && !(pane->state[0] & SESSION_WRITTEN))
			continue;

		/* As if it had a row with its present bounds, which is then replaced. */
		pane->state[0] |= SESSION_WRITTEN;
		*session = (Session){session->end, pane->start, session->end};
		session_write(engine, key, i, !has_ended);
	}
}

static void
session_empty(Engine *engine, KeyRef *key, int index)
{
	/* What was saved of the session may be shorter ones, which it has since absorbed. */
	key_forget_saved_panes(key, key_pane(key, index)->start, session_at(key, index)->end);
	panes_remove(key, index, 1);
}

static bool
session_adopt(Engine *engine, KeyRef *key, int index)
{
	EventTime end = session_at(key, index)->end;

	if (end <= freed_by(engine, engine->settled))
		return false;
	key_lower_due(key, end > engine->settled ? end : frees_at(engine, end));
	return true;
}

const WindowModel session_model = {.lay_out = session_lay_out,
								   .locate = session_locate,
								   .place = session_place,
								   .only_adds = session_only_adds,
								   .match = match_open_panes,
								   .after_row = session_after_row,
								   .advance = session_advance,
								   .emit_open = session_emit_open,
								   .renews_row = session_renews_row,
								   .rewrite = session_rewrite,
								   .empty = session_empty,
								   .adopt = session_adopt};
