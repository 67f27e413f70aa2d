/*
 * ledger.h
 *		What is known about single rows of the table, such as that one is in quarantine.
 */
#ifndef WINDOWSTREAM_LEDGER_H
#define WINDOWSTREAM_LEDGER_H

#include "engine/internal.h"

typedef enum EntryKind
{
	ENTRY_QUEUED,		 /* the view has yet to read the row, so it stays out */
	ENTRY_WITHHELD,		 /* it stays out, as it is in the quarantine */
	ENTRY_ANY,			 /* it has an entry in the quarantine, and needs no other if it raises */
	ENTRY_MISSED,		 /* it has an entry that is settled if it counts */
	ENTRY_PARTLY_MISSED, /* the same, for an entry that is "partly_late" */
	ENTRY_PARTLY_LATE,	 /* it has such an entry, which stays, and needs no second */
	ENTRY_STRAGGLER,	 /* see catalog/stragglers.h */
	ENTRY_LEFT_OUT,		 /* the replay does not read the row; no other row gets its entries */
	NUM_ENTRY_KINDS
} EntryKind;

typedef struct Ledger Ledger;

extern Ledger *ledger_create(Engine *engine);

/* Before the first run. The row is as in the quarantine, or NULL if only its time is known. */
extern void ledger_add(Ledger *ledger, EntryKind kind, EventTime time, Jsonb *row, int64 id);

/* Adds the entries of the quarantine that are not reconciled and meet a condition in SQL. */
extern void ledger_add_quarantined(Ledger *ledger, EntryKind kind, TimeSpan span,
								   const char *condition);

extern bool ledger_is_empty(const Ledger *ledger);

/* Finds the entries of the rows in the engine's run. The next run begins at this time. */
extern void ledger_pair_run(Ledger *ledger, EventTime next_time);

/* Does a row of the run have such an entry? "id" is optional. */
extern bool ledger_has(const Ledger *ledger, EntryKind kind, uint32 row, int64 *id);

extern void ledger_end(Ledger *ledger);

#endif
