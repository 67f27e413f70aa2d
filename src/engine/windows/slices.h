/*
 * slices.h
 *		What the window models that keep a pane for each slice have in common.
 */
#ifndef WINDOWSTREAM_ENGINE_SLICES_H
#define WINDOWSTREAM_ENGINE_SLICES_H

#include "engine/windows/model.h"

/* Quarantines a row that comes too late for any window of its slice. Returns false if for all. */
static inline bool
slice_takes_row(Engine *engine, const Slice *slice, uint32 row)
{
	EventTime watermark = engine->rows.watermarks[row];
	bool is_late;

	if (slice->first_end > watermark || slice->first_end > freed_by(engine, watermark))
		return true;
	is_late = slice->last_end <= freed_by(engine, watermark);
	row_quarantine(&engine->rows, row, is_late ? REASON_LATE : REASON_PARTLY_LATE, NULL);
	return !is_late;
}

static inline bool
slice_only_adds(Engine *engine, const KeyRef *key, uint32 row, int nrows, EventTime watermark)
{
	return slice_of(&engine->slices, row_time(&engine->rows, row))->first_end > watermark;
}

/* "index" is the number of the key's panes before the slice. */
static inline Placement
slice_placement(const KeyRef *key, EventTime start, int index)
{
	return (Placement){.first = index,
					   .count = index < key_npanes(key) && key_pane(key, index)->start == start,
					   .start = start};
}

/* The pane stays, so that a walk still comes to its windows, and removes their rows. */
static inline void
slice_empty(Engine *engine, KeyRef *key, int index)
{
	aggregates_clear(engine->layout.aggregates, &key->bucket->arena, key_pane(key, index)->state);
	if (counts_rows(engine))
		*pane_rows(key, index) = 0;
	pane_mark(key, index, MARKS_OF_ROW);
	(void) engine->model->adopt(engine, key, index);
}

#endif
