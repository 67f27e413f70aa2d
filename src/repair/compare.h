/*
 * compare.h
 *		The rows in which a view's result table differs from a recomputation.
 */
#ifndef WINDOWSTREAM_COMPARE_H
#define WINDOWSTREAM_COMPARE_H

#include "utils/queryenvironment.h"

#include "engine/engine.h"

/* The windows that start in [since, last_start], and end in (after, until]. */
typedef struct Scope
{
	EventTime since;
	EventTime after;
	EventTime until;
	EventTime last_start;
} Scope;

#define WHOLE_SCOPE ((Scope){TIME_MIN, TIME_MIN, TIME_MAX, TIME_MAX})

/*
 * One window of one key. Its "group" is judged as a whole: the window's differing rows for all
 * keys, or else the sessions of its key that overlap it, directly or through others.
 */
typedef struct Difference
{
	ResultRow *stored;	 /* NULL for a side that has no such row */
	ResultRow *computed; /* if there is an error, only its window and keys */
	const char *error;	 /* that computing the window raised, or NULL */
	EventTime group_start;
	EventTime group_end;
	bool overwrites;	/* the group has a stored row */
	NullableDatum gain; /* how many more rows were recomputed in the group, if the view tells */
} Difference;

typedef enum ComparisonKind
{
	COMPARE_CLOSED,	 /* the groups that lie wholly in the scope, and overlap no open session */
	COMPARE_REBUILT, /* every computed row, and the stored rows in the scope */
	COMPARE_REDONE	 /* the groups that lie wholly in the scope, whether closed or not */
} ComparisonKind;

typedef struct Comparison
{
	const View *view;
	ViewQuery *query;
	ComparisonKind kind;
	Scope scope; /* it is needed only by comparison_run() */
	EphemeralNamedRelation computed;
	StringInfoData recounted; /* the IDs of quarantine entries now counted, each after a comma */
} Comparison;

/* Returns the output that collects the recomputed windows. */
extern Output comparison_begin(Comparison *comparison, const View *view, ViewQuery *query,
							   ComparisonKind kind);

/* As the owner, with the active snapshot. It visits the differences in order of time. */
extern void comparison_run(Comparison *comparison,
						   void (*visit)(void *arg, const Difference *difference), void *arg);

/* Are two records equal, but for rounding and for the forms of equal values? */
extern bool records_agree(Datum left, Datum right);

#endif
