/*
 * local_time.c
 *		Finds out which wall clock a view's event time is a reading of.
 *
 * In "ts AT TIME ZONE zone", and in a cast of a timestamptz, the expression tells both the clock
 * and the instant. Any other timestamp is presumed to be on the clock of the conversions that it
 * contains, or else on that of the view's time_zone.
 *
 * A timestamptz needs no clock, unless it was made from a reading or shifted forward.
 */
#include "postgres.h"

#include "nodes/nodeFuncs.h"
#include "parser/scansup.h"
#include "utils/builtins.h"
#include "utils/datetime.h"
#include "utils/fmgroids.h"
#include "utils/formatting.h"

#include "compat.h"
#include "query/internal.h"

/* Longer shifts are left to the general rule, so that sums of lengths cannot overflow. */
#define MAX_SHIFT_DAYS 366

/* A timestamptz that is read on a wall clock, or the reverse. */
typedef struct Conversion
{
	Node *value;
	Node *zone; /* NULL for the view's */
} Conversion;

/* The function that a planned expression calls, if any. */
static Oid
called_function(Node *node, List **arguments)
{
	if (!IsA(node, FuncExpr) && !IsA(node, OpExpr))
		return InvalidOid;
	*arguments = IsA(node, FuncExpr) ? ((FuncExpr *) node)->args : ((OpExpr *) node)->args;
	return IsA(node, FuncExpr) ? ((FuncExpr *) node)->funcid : ((OpExpr *) node)->opfuncid;
}

static bool
is_conversion(Node *node, Conversion *conversion)
{
	List *arguments = NIL;
	Oid function = called_function(node, &arguments);

	if (function == F_TIMEZONE_TEXT_TIMESTAMPTZ || function == F_TIMEZONE_INTERVAL_TIMESTAMPTZ)
		*conversion = (Conversion){lsecond(arguments), linitial(arguments)};
	else if (function == F_TIMESTAMP_TIMESTAMPTZ || function == F_DATE_TIMESTAMPTZ ||
			 is_at_local(function))
		*conversion = (Conversion){linitial(arguments), NULL};
	else
		return false;
	return true;
}

static bool
is_reverse_conversion(Node *node, Conversion *conversion)
{
	List *arguments = NIL;
	Oid function = called_function(node, &arguments);

	if (function == F_TIMEZONE_TEXT_TIMESTAMP || function == F_TIMEZONE_INTERVAL_TIMESTAMP)
		*conversion = (Conversion){lsecond(arguments), linitial(arguments)};
	else if (function == F_TIMESTAMPTZ_TIMESTAMP)
		*conversion = (Conversion){linitial(arguments), NULL};
	else
		return false;
	return true;
}

/* Lists the different zones in which the expression reads instants. */
static bool
collect_zones(Node *node, List **zones)
{
	Conversion conversion;

	if (node == NULL)
		return false;
	if (!is_conversion(node, &conversion))
		return expression_tree_walker(node, collect_zones, zones);
	*zones = list_append_unique(*zones, conversion.zone);
	return false;
}

static bool
is_value(const Node *node)
{
	return IsA(node, Const) && !((const Const *) node)->constisnull;
}

static int64
offset_at(Datum zone_name, TimestampTz instant)
{
	Datum reading = DirectFunctionCall2(timestamptz_zone, zone_name, TimestampTzGetDatum(instant));

	return DatumGetTimestamp(reading) - instant;
}

/*
 * An abbreviation whose offset has changed. PostgreSQL takes it for its zone, unless the zone's
 * history names it, as Moscow's does MSK: then it has no summer time.
 */
static void
set_changing_abbreviation(LocalClock *clock, Datum name, pg_tz *tz)
{
	char *string = TextDatumGetCString(name);
	TimestampTz now = GetCurrentTimestamp();
	pg_time_t seconds = timestamptz_to_time_t(now);
	int64 offset = offset_at(name, now);
	int64 highest = offset;
	long unused_offset;
	int is_dst;
	Zone zone;

	clock->may_have_moved = true;
	if (!pg_interpret_timezone_abbrev(asc_toupper(string, strlen(string)), &seconds, &unused_offset,
									  &is_dst, tz))
	{
		local_clock_set_zone(clock, tz);
		return;
	}
	zone_init(&zone, tz);
	for (zone_seek(&zone, MIN_TIMESTAMP); zone.next_change <= now;
		 zone_seek(&zone, zone.next_change))
		highest = Max(highest, offset_at(name, zone.next_change));
	clock->shift += offset;
	clock->ahead += highest - offset;
}

/* As AT TIME ZONE reads a name: an abbreviation such as CET comes before the zone of that name. */
static void
set_named_zone(LocalClock *clock, Datum name)
{
	char *string = TextDatumGetCString(name);
	int type = UNKNOWN_FIELD;
	int offset;
	pg_tz *tz;

	decode_zone_abbreviation(downcase_truncate_identifier(string, (int) strlen(string), false),
							 &type, &offset, &tz);
	if (type == DYNTZ)
		set_changing_abbreviation(clock, name, tz);
	else if (type != UNKNOWN_FIELD)
		clock->shift += offset_at(name, GetCurrentTimestamp());
	else if ((tz = pg_tzset(string)) != NULL)
		local_clock_set_zone(clock, tz);
	else
		local_clock_set_any_zone(clock);
}

/* An interval, or a number of days. */
static bool
is_short_length(Node *node, int64 *micros)
{
	const Interval *interval;

	if (is_value(node) && exprType(node) == INT4OID)
	{
		int64 days = DatumGetInt32(((Const *) node)->constvalue);

		if (llabs(days) > MAX_SHIFT_DAYS)
			return false;
		*micros = days * USECS_PER_DAY;
		return true;
	}
	if (!is_value(node) || exprType(node) != INTERVALOID)
		return false;
	interval = DatumGetIntervalP(((Const *) node)->constvalue);
	if (interval->month != 0 || llabs(interval->day) > MAX_SHIFT_DAYS ||
		llabs(interval->time / USECS_PER_DAY) > MAX_SHIFT_DAYS)
		return false;
	*micros = interval->day * USECS_PER_DAY + interval->time;
	return true;
}

static void
set_zone(LocalClock *clock, List *zones, const View *view)
{
	Node *zone = zones != NIL ? linitial(zones) : NULL;
	int64 offset;

	clock->has_own_zone = zone != NULL || list_length(zones) > 1;
	if (!clock->has_own_zone)
		local_clock_set_zone(clock, pg_tzset(view->time_zone));
	else if (list_length(zones) == 1 && is_short_length(zone, &offset))
		clock->shift += offset;
	else if (list_length(zones) == 1 && is_value(zone) && exprType(zone) != INTERVALOID)
		set_named_zone(clock, ((Const *) zone)->constvalue);
	else
		local_clock_set_any_zone(clock);
}

/* Does the expression add a constant length to a time, or subtract one? */
static bool
is_shift(Node *node, Node **shifted, int64 *micros)
{
	List *arguments = NIL;
	Oid function = called_function(node, &arguments);
	bool subtracts = function == F_TIMESTAMP_MI_INTERVAL || function == F_TIMESTAMPTZ_MI_INTERVAL ||
					 function == F_DATE_MI_INTERVAL || function == F_DATE_MII;

	if (!subtracts && function != F_TIMESTAMP_PL_INTERVAL &&
		function != F_TIMESTAMPTZ_PL_INTERVAL && function != F_DATE_PL_INTERVAL &&
		function != F_DATE_PLI)
		return false;
	if (!is_short_length(lsecond(arguments), micros))
		return false;
	*shifted = linitial(arguments);
	*micros = subtracts ? -*micros : *micros;
	return true;
}

static bool
add_forward_shifts(Node *node, int64 *lead)
{
	Node *shifted;
	int64 shift;

	if (node == NULL)
		return false;
	if (is_shift(node, &shifted, &shift))
		*lead = time_add(*lead, Max(shift, 0));
	return expression_tree_walker(node, add_forward_shifts, lead);
}

/* Takes off casts and constant shifts, and notes a cast to date. */
static Node *
unwrap(Node *node, LocalClock *clock, bool *is_date)
{
	for (;;)
	{
		List *arguments = NIL;
		Oid function = called_function(node, &arguments);
		int64 shift;

		if (function == F_DATE_TIMESTAMP || function == F_DATE_TIMESTAMPTZ)
			*is_date = true;
		if (IsA(node, RelabelType))
			node = (Node *) ((RelabelType *) node)->arg;
		else if (IsA(node, CoerceToDomain))
			node = (Node *) ((CoerceToDomain *) node)->arg;
		else if (function == F_TIMESTAMP_DATE || function == F_DATE_TIMESTAMP)
			node = linitial(arguments);
		else if (exprType(node) == TIMESTAMPOID && is_shift(node, &node, &shift))
			clock->shift += shift;
		else
			return node;
	}
}

static bool
find_reverse_conversion(Node *node, Conversion *conversion)
{
	return node != NULL && (is_reverse_conversion(node, conversion) ||
							expression_tree_walker(node, find_reverse_conversion, conversion));
}

/* For a timestamptz that is made from a timestamp, in a constant zone or the view's. */
static void
read_source_zone(LocalClock *clock, Node *instant, const View *view)
{
	LocalClock source = {0};
	Conversion conversion;
	int64 shift;

	while (is_shift(instant, &instant, &shift))
		clock->source_shift += shift;
	if (find_reverse_conversion(instant, &conversion))
		set_zone(&source, list_make1(conversion.zone), view);
	clock->source_zone = source.zone;
}

/*
 * "ts AT TIME ZONE 'Asia/Tokyo' AT TIME ZONE 'UTC'" passes a reading off as an instant. It is also
 * how an instant that was stored in the wrong zone is put right, so the clock allows for both.
 */
static bool
read_relabeled_clock(LocalClock *clock, Node *time, const View *view)
{
	LocalClock label = {0};
	Conversion conversion;
	List *zones = NIL;

	if (!is_reverse_conversion(time, &conversion))
		return false;
	set_zone(&label, list_make1(conversion.zone), view);
	(void) collect_zones(conversion.value, &zones);
	if (zones == NIL || label.zone.tz != NULL || label.ahead > 0)
		return false;
	set_zone(clock, zones, view);
	clock->shift -= label.shift;
	clock->may_be_instant = true;
	return true;
}

void
local_time_read(ViewQuery *query, const View *view)
{
	LocalClock *clock = &query->clock;
	Node *time = (Node *) query->time;
	Conversion conversion;
	List *zones = NIL;
	bool is_date = false;

	query->origin.value = query->time;
	if (query->time_kind != TIME_OF_EVENT || view->source == SOURCE_CASCADE)
		return;
	if (query->time_type == TIMESTAMPTZOID)
	{
		(void) add_forward_shifts(time, &clock->lead);
		if (!read_relabeled_clock(clock, time, view))
			read_source_zone(clock, time, view);
		return;
	}
	time = unwrap(time, clock, &is_date);
	(void) add_forward_shifts(time, &clock->lead);

	query->origin.is_instant = is_conversion(time, &conversion);
	query->origin.value = (Expr *) (query->origin.is_instant ? conversion.value : time);
	query->origin.is_rounded = is_date;
	query->origin.shift = clock->shift;

	/* The watermark of a view by date follows the dates: its delay runs from the next midnight. */
	clock->knows_instant = query->origin.is_instant && !is_date;
	if (clock->knows_instant)
	{
		query->instant = (Expr *) conversion.value;
		read_source_zone(clock, conversion.value, view);
	}
	(void) collect_zones(time, &zones);
	set_zone(clock, zones, view);
}
