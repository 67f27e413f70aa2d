/*
 * changes.c
 *		In a view that corrects: takes a removed row back from the state, or else owes its windows.
 *
 * An update is a removal and an insert. If the old version lingers in the state, the new one is
 * owed too rather than folded, so that a reader of the live view never finds the row counted twice.
 */
#include "postgres.h"

#include "catalog/pg_class.h"
#include "utils/lsyscache.h"

#include "engine/output/emit.h"
#include "engine/windows/slices.h"
#include "source/detaching.h"
#include "source/time_key.h"

static void
owe_row(Engine *engine, uint32 row)
{
	debts_owe(engine, &engine->rows.keys[row], unclosed_ends(engine, row));
}

/* Whole slices, since a debt for held windows replaces the panes that it reaches. */
static void
owe_bulk_change(Engine *engine, const Fragment *fragment, const BulkChange *change)
{
	const WindowSpec *window = &engine->query->window;
	TimeSpan times = bulk_change_times(change, engine->query);
	Ends ends = {TIME_MIN, TIME_MAX};
	EventTime closed = closed_by(engine, fragment->met_watermark);

	if (times.from > window->max_time || times.until <= window->min_time)
		return;
	if (times.from >= window->min_time)
		ends.after = ends_holding(engine, times.from).after;
	if (times.until <= window->max_time)
		ends.until = ends_holding(engine, times.until - 1).until;
	ends.after = Max(ends.after, closed);
	debts_owe(engine, NULL, ends);
	engine->debts->has_unseen_rows |= change->adds && !ends_are_empty(ends);

	/* This batch has not locked a partition that was attached as it began. */
	if (get_rel_relkind(engine->view->stream) == RELKIND_PARTITIONED_TABLE)
		engine->may_read_table = false;
}

static bool
may_take_back(const Engine *engine)
{
	return engine->layout.aggregates->is_reversible && window_is_sliced(&engine->query->window) &&
		   engine->query->repeatability == REPEATABLE;
}

/* Buckets are folded one after another, so one cannot wait to see how a row fares in another. */
static bool
moves_to_other_bucket(const Engine *engine, uint32 row)
{
	const Rows *rows = &engine->rows;

	return batch_change(&rows->batch, row) == ROW_OLD && rows->fates[row + 1] == FATE_COUNTED &&
		   store_bucket_number(&engine->store, rows->keys[row].hash) !=
			   store_bucket_number(&engine->store, rows->keys[row + 1].hash);
}

/* Owes what cannot be decided as the row is folded. */
static void
prepare_removal(Engine *engine, uint32 row)
{
	const Rows *rows = &engine->rows;

	if (rows->fates[row] != FATE_COUNTED)
	{
		/* What the filter says of the row now, it need not have said before. */
		if (engine->query->repeatability == REPEATABLE || !row_has_time(rows, row))
			return;
		debts_owe(engine, NULL, unclosed_ends(engine, row));
		if (batch_change(&rows->batch, row) == ROW_OLD && rows->fates[row + 1] == FATE_COUNTED)
			owe_row(engine, row + 1);
		return;
	}
	if (!moves_to_other_bucket(engine, row))
		return;
	owe_row(engine, row);
	owe_row(engine, row + 1);
}

/* An update's outputs cannot be paired, so all that it touches is owed. That is for all keys. */
static void
prepare_changed_output(Engine *engine, uint32 row)
{
	const Rows *rows = &engine->rows;

	if (row_has_time(rows, row) && (row_is_removal(rows, row) || rows->fates[row] == FATE_COUNTED))
		debts_owe(engine, NULL, unclosed_ends(engine, row));
}

void
changes_prepare(Engine *engine)
{
	const RowBatch *batch = &engine->rows.batch;
	ListCell *cell;

	engine->debts->met_closed = false;
	engine->debts->lingering = -1;
	for (int i = 0; i < batch->nfragments; i++)
	{
		foreach(cell, batch->fragments[i].bulk_changes)
			owe_bulk_change(engine, &batch->fragments[i], lfirst(cell));
	}
	for (int row = 0; batch->has_changes && row < batch->nrows; row++)
	{
		if (engine->rows.has_outputs && batch->changes[row] != ROW_INSERTED)
			prepare_changed_output(engine, row);
		else if (change_removes(batch->changes[row]))
			prepare_removal(engine, row);
	}

	/* A row does not say which partition it is from, so only the table can tell if it counts. */
	if (batch->nrows == 0 || !has_detaching_partition(engine->view->stream))
		return;
	for (int row = 0; row < batch->nrows; row++)
	{
		if (engine->rows.fates[row] == FATE_COUNTED)
			owe_row(engine, row);
	}
}

static bool
take_back(Engine *engine, KeyRef *key, uint32 row, EventTime start)
{
	Placement placement = slice_placement(key, start, panes_before(key, start));

	if (!may_take_back(engine) || placement.count == 0)
		return false;
	if (may_have_pending_rows(engine, &engine->rows.keys[row]))
		fold_pending(engine, key->bucket);
	if (!aggregates_remove(engine->layout.aggregates, &key->bucket->arena,
						   key_pane(key, placement.first)->state, row))
		return false;
	if (counts_rows(engine))
		--*pane_rows(key, placement.first);
	engine->model->place(engine, key, row, &placement);
	pane_mark(key, placement.first, MARKS_OF_ROW);
	return true;
}

static bool
is_owed(const Engine *engine, uint32 row, EventTime end)
{
	return window_set_overlaps(engine->debts->owed, &engine->rows.keys[row], (Ends){end - 1, end});
}

/* Returns whether the row is to be folded. */
bool
change_admit(Engine *engine, KeyRef *key, uint32 row)
{
	const Rows *rows = &engine->rows;
	Debts *debts = engine->debts;
	RowChange change = batch_change(&rows->batch, row);
	Slice slice = *slice_of(&engine->slices, row_time(rows, row));
	EventTime freed = freed_by(engine, rows->watermarks[row]);
	bool is_session = engine->query->window.kind == WINDOW_SESSION;

	/* A session that was freed may have ended right at the row's time. */
	bool is_held = is_session ? row_time(rows, row) > freed : slice.last_end > freed;
	bool is_done = is_held && !is_owed(engine, row, slice.last_end);

	if (change_removes(change))
	{
		is_done = is_done && take_back(engine, key, row, slice.start);
		if (!is_done && slice.last_end > freed)
			debts->lingering = (int) row;
	}
	else if (change == ROW_NEW && debts->lingering == (int) row - 1)
		is_done = false;

	/* A new row does not add to the debts if the state can give some of its windows. */
	else if (is_held && !is_done)
		is_done = !is_owed(engine, row, Max(slice.first_end, freed + 1));
	if (!is_done)
		owe_row(engine, row);
	else if (!is_session && slice.first_end <= freed)
		debts_owe(engine, &rows->keys[row],
				  ends_common(unclosed_ends(engine, row), (Ends){TIME_MIN, freed}));
	return is_done && !change_removes(change);
}
