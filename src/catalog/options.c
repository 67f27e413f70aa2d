/*
 * options.c
 *		The options of a view, between their SQL values and the fields of a View.
 */
#include "postgres.h"

#include <math.h>

#include "catalog/pg_type.h"
#include "utils/array.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"

#include "catalog/options.h"
#include "window/grid.h"

typedef enum OptionKind
{
	OPTION_DURATION, /* zero or more */
	OPTION_PERIOD,	 /* more than zero */
	OPTION_COUNT,
	OPTION_NUMBER,
	OPTION_FLAG,
	OPTION_NAME,
	OPTION_NAMES,
	OPTION_SOURCE
} OptionKind;

typedef struct Option
{
	const char *name;
	size_t offset; /* in a View */
	OptionKind kind;
	bool required;
	const char *why_fixed; /* NULL if it can change on a running view */
} Option;

#define FIELD(name) #name, offsetof(View, options.name)

static const char shapes_state[] = "The state of the open windows was built for its present value.";
static const char shapes_position[] = "The view's position in its stream depends on it.";

static const Option options[NUM_OPTIONS] = {
	{FIELD(watermark_delay), OPTION_DURATION, true, NULL},
	{FIELD(allowed_lateness), OPTION_DURATION, true, NULL},
	{FIELD(max_future), OPTION_DURATION, false, NULL},
	{FIELD(backfill), OPTION_FLAG, true, "It applies only when a view starts."},
	{FIELD(quarantine_columns), OPTION_NAMES, false, NULL},
	{"source", offsetof(View, source), OPTION_SOURCE, true, shapes_position},
	{FIELD(publication), OPTION_NAME, false, shapes_position},
	{FIELD(idle_timeout), OPTION_PERIOD, false, NULL},
	{FIELD(watermark_by), OPTION_NAME, false, shapes_state},
	{FIELD(max_watermark_delay), OPTION_DURATION, false, NULL},
	{FIELD(delay_quantile), OPTION_NUMBER, true, NULL},
	{FIELD(limit_by), OPTION_NAMES, false, "Windows that have fired were ranked by it."},
	{FIELD(emit_every), OPTION_PERIOD, false, NULL},
	{FIELD(emit_every_event_time), OPTION_PERIOD, false, NULL},
	{FIELD(emit_every_rows), OPTION_COUNT, false, NULL},
	{FIELD(keep_last), OPTION_COUNT, false, shapes_state},
	{FIELD(keep_within), OPTION_PERIOD, false, shapes_state},
	{FIELD(keep_near), OPTION_NAME, false, shapes_state},
	{FIELD(keep_distance), OPTION_NUMBER, false, shapes_state},
	{FIELD(state_ttl), OPTION_PERIOD, false, NULL},
	{FIELD(retention), OPTION_DURATION, false, NULL},
};

static const Oid option_types[] = {
	[OPTION_DURATION] = INTERVALOID, [OPTION_PERIOD] = INTERVALOID, [OPTION_COUNT] = INT8OID,
	[OPTION_NUMBER] = FLOAT8OID,	 [OPTION_FLAG] = BOOLOID,		[OPTION_NAME] = TEXTOID,
	[OPTION_NAMES] = TEXTARRAYOID,	 [OPTION_SOURCE] = TEXTOID};

static const char *const source_names[] = {
	[SOURCE_TABLE] = "table", [SOURCE_LOGICAL] = "logical", [SOURCE_CASCADE] = "cascade"};

int
option_number(const char *name)
{
	StringInfoData known;

	initStringInfo(&known);
	for (int i = 0; i < NUM_OPTIONS; i++)
	{
		if (pg_strcasecmp(name, options[i].name) == 0)
			return i;
		appendStringInfo(&known, "%s%s", i > 0 ? ", " : "", options[i].name);
	}
	ereport(ERROR, errcode(ERRCODE_UNDEFINED_OBJECT), errmsg("there is no option \"%s\"", name),
			errhint("The options are %s, %s.", known.data, TIME_ZONE_OPTION));
}

void
option_assign_time_zone(View *view, const char *name)
{
	pg_tz *zone;

	if (name == NULL)
		ereport(ERROR, errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED),
				errmsg("%s must not be null", TIME_ZONE_OPTION),
				errhint("Give a name such as 'UTC' or 'Asia/Tokyo'."));
	zone = zone_from_name(name);
	view->time_zone = pstrdup(zone ? pg_get_timezone_name(zone) : "UTC");
}

List *
names_from_array(Datum array, const char *what)
{
	List *names = NIL;
	Datum *values;
	bool *nulls;
	int count;

	deconstruct_array(DatumGetArrayTypeP(array), TEXTOID, -1, false, TYPALIGN_INT, &values, &nulls,
					  &count);
	for (int i = 0; i < count; i++)
	{
		if (nulls[i])
			ereport(ERROR, errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED),
					errmsg("%s must not contain nulls", what),
					errhint("Give a list of column names, such as '{shop, region}'."));
		names = lappend(names, TextDatumGetCString(values[i]));
	}
	return names;
}

Datum
names_to_array(List *names)
{
	Datum *values = palloc(sizeof(Datum) * list_length(names));

	for (int i = 0; i < list_length(names); i++)
		values[i] = CStringGetTextDatum(list_nth(names, i));
	return PointerGetDatum(
		construct_array(values, list_length(names), TEXTOID, -1, false, TYPALIGN_INT));
}

static SourceKind
source_from_name(const char *name)
{
	for (int i = 0; i < (int) lengthof(source_names); i++)
	{
		if (pg_strcasecmp(name, source_names[i]) == 0)
			return (SourceKind) i;
	}
	ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			errmsg("there is no source \"%s\"", name), errhint("Use 'table' or 'logical'."));
}

static void
require_positive(const Option *option, bool positive)
{
	if (!positive)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("%s must be finite and greater than zero", option->name),
				option->required ? errhint("Leave it out to get the default.")
								 : errhint("To turn it off, leave it out or give NULL."));
}

void
option_assign(View *view, int number, Datum value, bool isnull)
{
	const Option *option = &options[number];
	void *field = (char *) view + option->offset;

	if (isnull && option->required)
		ereport(ERROR, errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED),
				errmsg("%s must not be null", option->name),
				errhint("Give it a value, or leave it out to get the default."));
	switch (option->kind)
	{
		case OPTION_DURATION:
		case OPTION_PERIOD:
			*(int64 *) field = isnull
								   ? OPTION_OFF
								   : duration_from_interval(DatumGetIntervalP(value), option->name);
			require_positive(option, option->kind == OPTION_DURATION || *(int64 *) field != 0);
			break;
		case OPTION_COUNT:
			require_positive(option, isnull || DatumGetInt64(value) > 0);
			*(int64 *) field = isnull ? OPTION_OFF : DatumGetInt64(value);
			break;
		case OPTION_NUMBER:
			require_positive(
				option, isnull || (DatumGetFloat8(value) > 0 && isfinite(DatumGetFloat8(value))));
			*(float8 *) field = isnull ? OPTION_OFF : DatumGetFloat8(value);
			break;
		case OPTION_FLAG:
			*(bool *) field = DatumGetBool(value);
			break;
		case OPTION_NAME:
			*(char **) field = isnull ? NULL : TextDatumGetCString(value);
			break;
		case OPTION_NAMES:
			*(List **) field = isnull ? NIL : names_from_array(value, option->name);
			break;
		case OPTION_SOURCE:
			*(SourceKind *) field = source_from_name(TextDatumGetCString(value));
			break;
	}
}

void
options_clear(View *view)
{
	view->options = (ViewSettings){.delay_quantile = DEFAULT_DELAY_QUANTILE};
	for (int i = 0; i < NUM_OPTIONS; i++)
	{
		if (!options[i].required)
			option_assign(view, i, (Datum) 0, true);
	}
}

Datum
option_value(const View *view, int number, bool *isnull)
{
	const void *field = (const char *) view + options[number].offset;

	*isnull = false;
	switch (options[number].kind)
	{
		case OPTION_DURATION:
		case OPTION_PERIOD:
			*isnull = *(const int64 *) field == OPTION_OFF;
			return IntervalPGetDatum(interval_from_duration(*(const int64 *) field));
		case OPTION_COUNT:
			*isnull = *(const int64 *) field == OPTION_OFF;
			return Int64GetDatum(*(const int64 *) field);
		case OPTION_NUMBER:
			*isnull = *(const float8 *) field == OPTION_OFF;
			return Float8GetDatum(*(const float8 *) field);
		case OPTION_FLAG:
			return BoolGetDatum(*(const bool *) field);
		case OPTION_NAME:
			*isnull = *(char *const *) field == NULL;
			return *isnull ? (Datum) 0 : CStringGetTextDatum(*(char *const *) field);
		case OPTION_NAMES:
			*isnull = *(List *const *) field == NIL;
			return names_to_array(*(List *const *) field);
		case OPTION_SOURCE:
			return CStringGetTextDatum(source_names[*(const SourceKind *) field]);
	}
	pg_unreachable();
}

void
option_change(View *view, int number, const char *value)
{
	const Option *option = &options[number];
	const char *why_fixed = option->why_fixed;
	bool counted_rows = view->options.emit_every_rows != OPTION_OFF;
	Oid input;
	Oid io_param;

	if (why_fixed == NULL)
	{
		getTypeInputInfo(option_types[option->kind], &input, &io_param);
		option_assign(view, number,
					  value ? OidInputFunctionCall(input, pstrdup(value), io_param, -1) : (Datum) 0,
					  value == NULL);
		if (counted_rows == (view->options.emit_every_rows != OPTION_OFF))
			return;
		why_fixed =
			"Windows count their rows only in a view that was created with it, so only its number can change.";
	}
	ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
			errmsg("cannot change %s on an existing view", option->name),
			errdetail_internal("%s", why_fixed), errhint("Create a new view with that option."));
}
