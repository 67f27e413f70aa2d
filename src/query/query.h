/*
 * query.h
 *		A view's query, checked and taken apart into what the engine evaluates.
 *
 * Expressions are ready for ExecInitExpr(), and their Vars read the scan tuple. For a row
 * expression that is the inputs. For a window expression it is the keys, then the aggregates'
 * values, then the window as a range.
 */
#ifndef WINDOWSTREAM_QUERY_H
#define WINDOWSTREAM_QUERY_H

#include "nodes/parsenodes.h"

#include "catalog/view.h"
#include "window/alignment.h"
#include "window/local_clock.h"

#define MAX_KEYS 30 /* an index holds 32 columns, and the window takes two */
#define MAX_AGGREGATES 1000
#define GROUPING_SET_COLUMN "grouping_set"

typedef enum TimeKind
{
	TIME_OF_EVENT,
	TIME_OF_COMMIT,
	TIME_OF_PROCESSING
} TimeKind;

/* A column of the stream, or with an invalid attnum a value that expanding its row gives. */
typedef struct InputColumn
{
	char *name;
	AttrNumber attnum;
	Oid type;
	int32 typmod;
	Oid collation;
	List *outline; /* of a joined value: how it is computed, for comparing two queries */
} InputColumn;

typedef struct GroupKey
{
	Expr *expression; /* a row expression */
	int output;		  /* the first output that is just this key */
	Oid equality;	  /* operator */
	Oid less_than;	  /* operator */
	bool limits;	  /* it is in limit_by */
	bool nullable;
} GroupKey;

/* One entry of the select list. */
typedef struct OutputColumn
{
	char *name;
	Expr *expression; /* a window expression */
	Oid type;
	int32 typmod;
	Oid collation;
} OutputColumn;

typedef struct Ordering
{
	Expr *expression; /* a window expression */
	Oid sort_operator;
	bool nulls_first;
} Ordering;

typedef struct ViewJoin ViewJoin;	  /* see join.h */
typedef struct ParentTime ParentTime; /* see parent_time.c */

/* Would the row expressions give for a removed row what they gave when it was inserted? */
typedef enum Repeatability
{
	REPEATABLE,
	REPEATABLE_UNLESS_REPLACED, /* they call a user's immutable function */
	UNREPEATABLE				/* they may read other tables or settings, or give another key */
} Repeatability;

/* The value that an event time is made from by a conversion, constant shifts and a cast to date. */
typedef struct TimeOrigin
{
	Expr *value;
	bool is_instant; /* the time is a reading of it, on the query's clock */
	bool is_rounded; /* down to a date */
	int64 shift;	 /* for an instant, the clock has this too */
	Grid *recrossed; /* the value may be moved up to a boundary of this; see truncation.c */
} TimeOrigin;

typedef struct ViewQuery
{
	/* The stream's columns that the view reads or quarantines, the grouping set, and the join's. */
	InputColumn *inputs;
	int ninputs;
	int nstream_inputs;
	int first_joined_input;
	bool time_is_joined; /* each output of a row has its own */
	ViewJoin *join;		 /* NULL if the stream's row gives all that the query needs */
	List *grouping_sets; /* their numbers; see grouping.c */

	WindowSpec window;
	Grid partitions; /* where the result's partitions begin; all zero without partition_every */
	TimeKind time_kind;
	Oid time_type;	/* timestamptz or timestamp */
	Oid range_type; /* tstzrange or tsrange */
	LocalClock clock;
	ParentTime *parent_time; /* of a cascade whose time is not its parent's window_time */
	List *bucket_columns;	 /* the names of the outputs that give a window's start, as String */

	/* Row expressions, NULL where absent. The filter and watermark_by read only the stream. */
	Expr *time;
	Expr *instant; /* the timestamptz that the time is made from, if the clock knows it */
	TimeOrigin origin;
	Expr *filter;
	Expr *gap; /* an interval; a Const unless it depends on the row */
	Expr *close_when;
	Expr *watermark_by;
	Expr *keep_near;			 /* a float8 */
	Repeatability repeatability; /* set only if the view corrects */

	GroupKey *keys;
	int nkeys;

	/*
	 * Aggrefs, each once. Their direct arguments read the keys, and the rest are row expressions.
	 */
	List *aggregates;

	OutputColumn *outputs;
	int noutputs;
	Expr *having; /* a window expression, or NULL */

	/* Top-N, unless the limit is OPTION_OFF. */
	Ordering *orderings;
	int64 limit;
	int norderings;
	bool with_ties;
} ViewQuery;

/* Can a row of the stream have several outputs, or need the join to have any? */
static inline bool
query_expands(const ViewQuery *query)
{
	return query->join != NULL || query->grouping_sets != NIL;
}

/* A session's gap in microseconds. Zero if it depends on the row, and for other windows. */
static inline int64
query_constant_gap(const ViewQuery *query)
{
	if (query->gap == NULL || !IsA(query->gap, Const) || ((Const *) query->gap)->constisnull)
		return 0;
	return session_gap(DatumGetIntervalP(((Const *) query->gap)->constvalue));
}

/* The numbers of the stream's columns that the view reads. */
static inline Bitmapset *
query_stream_columns(const ViewQuery *query)
{
	Bitmapset *columns = NULL;

	for (int i = 0; i < query->nstream_inputs; i++)
		columns = bms_add_member(columns, query->inputs[i].attnum);
	return columns;
}

/* Otherwise a correction recomputes all keys of its windows. */
static inline bool
query_corrects_by_key(const ViewQuery *query)
{
	return query->repeatability != UNREPEATABLE && query->limit == OPTION_OFF;
}

/* Call it as the view's owner. It checks the query and the owner's rights anew. */
extern ViewQuery *query_load(const View *view);

/* The same in two steps, for a definition that is not stored yet. */
extern ViewQuery *query_build(const Query *definition, const View *view);
extern void query_check_options(const ViewQuery *query, const View *view);

/* Fills in only the window, and the kind and types of its time. It takes no rights. */
extern ViewQuery *query_load_window(const View *view);

/* For a cascade: no row of a parent's window that ends after this has a lower event time. */
extern EventTime query_time_of_parent(const ViewQuery *query, EventTime end);

/* Whether the windows of a view over another cut through the parent's. It takes no rights. */
extern Misalignment query_misalignment(const View *view, TimestampTz now);

/* The tables that query_load() opens, the stream first. This locks only the definition. */
extern List *query_relations(const View *view);

#endif
