/*
 * corrections.h
 *		What a batch of a view that corrects does, besides folding. debts/debts.h has the terms.
 *
 * Once the source has nothing more to read, the table under the batch's snapshot holds exactly the
 * changes that the view has consumed. Only then are debts paid.
 */
#ifndef WINDOWSTREAM_ENGINE_CORRECTIONS_H
#define WINDOWSTREAM_ENGINE_CORRECTIONS_H

#include "engine/debts/debts.h"

/* judge.c. After a run has been folded: quarantines rows, and deals with removed ones. */
extern void corrections_judge_run(Engine *engine);

/* pay.c, in the order of a batch. The first pushes the batch's snapshot, which the caller pops. */
extern void corrections_lock_table(Engine *engine);
extern void corrections_begin_batch(Engine *engine);

/* Call it when the source has nothing more to read. Returns whether debts can be paid now. */
extern bool corrections_caught_up(Engine *engine);
extern void corrections_pay_held(Engine *engine);
extern void corrections_pay_freed(Engine *engine, const BatchOrder *order);

/* rewrite.c. Computes the owed windows that end in the range, which are all held or all freed. */
extern void correct_windows(Engine *engine, Ends ends, bool are_held);

/* spoiled.c. Quarantines those of these owed windows that cannot be computed any more. */
extern void report_spoiled(Engine *engine, const WindowSet *owed);

/* adopt.c. Replaces the panes of these windows with those of a scratch engine. */
extern void adopt_panes(Engine *engine, Engine *scratch, WindowSet *windows);

/* Pushes a snapshot that also shows what the batch has written so far. The caller pops it. */
extern void push_snapshot_with_writes(Engine *engine);

#endif
