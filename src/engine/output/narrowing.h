/*
 * narrowing.h
 *		Which keys and open windows a reader's conditions leave to compute.
 */
#ifndef WINDOWSTREAM_NARROWING_H
#define WINDOWSTREAM_NARROWING_H

#include "engine/debts/window_set.h"
#include "engine/output/emit.h"
#include "query/conditions.h"

#define NO_ENDS ((Ends){TIME_MAX, TIME_MIN})

/* The columns of a result that are known before a window's aggregates are. */
typedef struct EarlyColumns
{
	int nkeys;
	Expr **definitions; /* by column number. Their Vars read the keys, and then the Bounds */
	Bitmapset *all;
	Bitmapset *of_key;	  /* those that do not depend on the window */
	Bitmapset *of_window; /* those that do not depend on the key */
	Bitmapset *buckets;	  /* those that give the window's start, or what date_trunc() makes of it */
} EarlyColumns;

typedef enum Bound
{
	START_OF_WINDOW,
	END_OF_WINDOW,
	TIME_OF_WINDOW,
	NUMBER_OF_WINDOW,
	NUM_BOUNDS
} Bound;

/* Values for some fields of a key. */
typedef struct KeyChoice
{
	uint32 given; /* a bit for each field */
	uint32 nulls;
	Datum values[FLEXIBLE_ARRAY_MEMBER];
} KeyChoice;

typedef struct Narrowing Narrowing;

/* early_columns.c */
extern EarlyColumns early_columns_find(const ViewQuery *query, const ResultShape *shape);

/* The field of the key that a column is, or its Bound. Each gives -1 for any other column. */
extern int early_column_field(const EarlyColumns *columns, AttrNumber column);
extern int early_column_bound(const EarlyColumns *columns, AttrNumber column);

/*
 * choices.c. The first returns false unless the conditions allow only a list of keys. Otherwise it
 * gives that list, of KeyChoices with every field. A key may be in it twice.
 */
extern bool choose_keys(const ViewQuery *query, const EarlyColumns *columns,
						const Conditions *conditions, List **keys);
extern Ends choose_ends(ViewQuery *query, const EarlyColumns *columns,
						const Conditions *conditions);
extern KeyValues key_choice_values(const KeyChoice *choice, int nfields);

/* narrowing.c. The conditions must read only early columns. */
extern Narrowing *narrowing_create(ViewQuery *query, const EarlyColumns *columns, TupleDesc result,
								   const Conditions *conditions);

/* A range that has all the wanted windows that are open at the watermark. */
extern Ends narrowing_ends(Narrowing *narrowing, EventTime watermark);

/* The second tests a window of the key that the first has last been asked about. */
extern bool narrowing_wants_key(Narrowing *narrowing, const KeyRef *key);
extern bool narrowing_wants_window(Narrowing *narrowing, const Emission *window);

#endif
