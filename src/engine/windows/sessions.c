/*
 * sessions.c
 *		Session windows. A pane is a session, and a key's panes neither overlap nor touch.
 */
#include "postgres.h"

#include "engine/windows/model.h"

/* More of a session's marks. */
#define SESSION_FINAL 0x20	 /* its row is up to date, and not partial */
#define SESSION_WRITTEN 0x40 /* the result table may have a row with its written bounds */

typedef struct Session
{
	EventTime end;
	EventTime written_start;
	EventTime written_end;
} Session;

static inline Session *
session_at(const KeyRef *key, int index)
{
	return pane_fields(key, key_pane(key, index));
}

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
	if (first == last && end <= closed_by(engine, engine->rows.watermarks[row]))
	{
		row_quarantine(&engine->rows, row, REASON_LATE, NULL);
		return false;
	}
	*placement = (Placement){first, last - first, time, end};
	return true;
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
	key_lower_due(key, session->end > watermark ? session->end : closes_at(engine, session->end));
}

static void
write_session(Engine *engine, KeyRef *key, int index, bool is_partial)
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

	/* The checkpoint need not hear of a session that closes now: a load drops it. */
	if (is_partial || session->end > engine->step.closed_to)
		pane_mark(key, index, MARK_DIRTY);
}

static void
session_after_row(Engine *engine, KeyRef *key, uint32 row, int index)
{
	if (*pane_rows(key, index) % engine->view->options.emit_every_rows != 0 ||
		(key_pane(key, index)->state[0] & SESSION_FIRED))
		return;
	fold_pending(engine, key->bucket);
	write_session(engine, key, index, true);
}

/* An early result that the session has outgrown is renewed before it could pass for closed. */
static EventTime
next_write(const KeyRef *key, int index)
{
	const Session *session = session_at(key, index);

	return key_pane(key, index)->state[0] & SESSION_WRITTEN ? session->written_end : session->end;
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
	for (int i = 0; i < key_npanes(key); i++)
	{
		char marks = key_pane(key, i)->state[0];
		EventTime end = session_at(key, i)->end;
		bool has_ended = end <= step->to;

		if (end > step->closed_from && ((marks & MARK_REVISED) || (next_write(key, i) <= step->to &&
																   !(marks & SESSION_FINAL))))
			write_session(engine, key, i, !has_ended);
		if (end <= step->closed_to)
			nclosed++;
		else
			due = Min(due, has_ended ? closes_at(engine, end) : next_write(key, i));
		if (!has_ended && !revised)
			break;
	}
	if (nclosed == key_npanes(key))
		return KEY_GONE;
	panes_remove(key, 0, nclosed);
	return due;
}

static void
session_emit_open(Engine *engine, KeyRef *key, uint8 mark)
{
	for (int i = 0; i < key_npanes(key); i++)
	{
		if (session_at(key, i)->end > engine->settled &&
			(key_pane(key, i)->state[0] & mark) == mark)
			write_session(engine, key, i, true);
	}
}

const WindowModel session_model = {.lay_out = session_lay_out,
								   .locate = session_locate,
								   .place = session_place,
								   .after_row = session_after_row,
								   .advance = session_advance,
								   .emit_open = session_emit_open};
