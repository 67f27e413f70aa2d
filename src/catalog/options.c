/*
 * options.c
 *		The options of a view, between their SQL values and the fields of a View.
 *
 * To add an option, give it a row in view_options and a field in OptionValues. In the upgrade
 * script, add it as the last argument of create_view, and as a column of view_catalog and of views.
 * sql/options.sql fails until those agree with the row. Rules that involve other options or the
 * query go in query/combinations.c.
 */
#include "postgres.h"

#include <math.h>

#include "catalog/pg_type.h"
#include "utils/array.h"
#include "utils/builtins.h"
#include "utils/datum.h"
#include "utils/lsyscache.h"

#include "catalog/options.h"
#include "util/string_list.h"
#include "window/grid.h"

#define FIELD(name) #name, offsetof(View, options.name)

static const char shapes_state[] = "The state of the open windows was built for its present value.";
static const char shapes_position[] = "The view's position in its stream depends on it.";
static const char counts_rows[] =
	"Windows count their rows only in a view that was created with it, so only its number can change.";

const Option view_options[] = {
	{FIELD(watermark_delay), OPTION_DURATION, .default_value = "5 seconds", .required = true},
	{FIELD(allowed_lateness), OPTION_DURATION, .default_value = "1 minute", .required = true},
	{FIELD(max_future), OPTION_DURATION, .default_value = "1 hour"},
	{FIELD(backfill), OPTION_FLAG, .default_value = "true", .required = true,
	 .why_fixed = "It applies only when a view starts."},
	{FIELD(quarantine_columns), OPTION_COLUMNS},
	{"source", offsetof(View, source), OPTION_SOURCE, .default_value = "table", .required = true,
	 .why_fixed = shapes_position},
	{FIELD(publication), OPTION_NAME, .why_fixed = shapes_position},
	{FIELD(idle_timeout), OPTION_PERIOD},
	{FIELD(watermark_by), OPTION_COLUMN, .why_fixed = shapes_state},
	{FIELD(max_watermark_delay), OPTION_DURATION},
	{FIELD(delay_quantile), OPTION_SHARE, .default_value = "0.99", .required = true},
	{FIELD(limit_by), OPTION_NAMES, .why_fixed = "Windows that have fired were ranked by it."},
	{FIELD(emit_every), OPTION_PERIOD},
	{FIELD(emit_every_event_time), OPTION_PERIOD},
	{FIELD(emit_every_rows), OPTION_COUNT, .why_no_switch = counts_rows},
	{FIELD(keep_last), OPTION_COUNT, .why_fixed = shapes_state},
	{FIELD(keep_within), OPTION_PERIOD, .why_fixed = shapes_state},
	{FIELD(keep_near), OPTION_COLUMN, .why_fixed = shapes_state},
	{FIELD(keep_distance), OPTION_NUMBER, .why_fixed = shapes_state},
	{FIELD(state_ttl), OPTION_PERIOD},
	{FIELD(retention), OPTION_DURATION},
	{"time_zone", offsetof(View, time_zone), OPTION_ZONE},
	{FIELD(correct_within), OPTION_DURATION},
	{FIELD(partition_every), OPTION_CALENDAR,
	 .why_fixed = "The result table is partitioned by it."},
};

const int num_view_options = lengthof(view_options);

static const Oid kind_types[] = {
	[OPTION_DURATION] = INTERVALOID, [OPTION_PERIOD] = INTERVALOID, [OPTION_COUNT] = INT8OID,
	[OPTION_NUMBER] = FLOAT8OID,	 [OPTION_SHARE] = FLOAT8OID,	[OPTION_FLAG] = BOOLOID,
	[OPTION_NAME] = TEXTOID,		 [OPTION_NAMES] = TEXTARRAYOID, [OPTION_COLUMN] = TEXTOID,
	[OPTION_COLUMNS] = TEXTARRAYOID, [OPTION_SOURCE] = TEXTOID,		[OPTION_ZONE] = TEXTOID,
	[OPTION_CALENDAR] = INTERVALOID};

static const char *const source_names[] = {
	[SOURCE_TABLE] = "table", [SOURCE_LOGICAL] = "logical", [SOURCE_CASCADE] = "cascade"};

const Option *
option_find(const char *name)
{
	foreach_option(option)
	{
		if (pg_strcasecmp(name, option->name) == 0)
			return option;
	}
	return NULL;
}

const Option *
option_require(const char *name)
{
	const Option *found = option_find(name);
	StringInfoData known;

	if (found != NULL)
		return found;
	initStringInfo(&known);
	foreach_option(option)
		appendStringInfo(&known, "%s%s", known.len > 0 ? ", " : "", option->name);
	ereport(ERROR, errcode(ERRCODE_UNDEFINED_OBJECT), errmsg("there is no option \"%s\"", name),
			errhint("The options are %s.", known.data));
}

Oid
option_type(const Option *option)
{
	return kind_types[option->kind];
}

static void *
field_of(const View *view, const Option *option)
{
	return (char *) view + option->offset;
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

static void
check_number(const Option *option, float8 number)
{
	require_positive(option, number > 0 && isfinite(number));
	if (option->kind == OPTION_SHARE && number > 1)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("%s must not be greater than 1", option->name),
				errhint("Give the share of rows that the delay should wait for, such as 0.99."));
}

static Length
calendar_length(const Option *option, const Interval *interval)
{
	Length length = length_from_interval(interval, option->name);

	require_positive(option, length.months >= 0 && length.micros >= 0 &&
								 (length.months > 0 || length.micros > 0));
	return length;
}

static NullableDatum
calendar_interval(Length length)
{
	Interval *interval = interval_from_duration(length.micros);

	interval->month = length.months;
	return (NullableDatum){IntervalPGetDatum(interval), length.months == 0 && length.micros == 0};
}

/* Raises for a value outside the limits of the option's kind. */
static void
set_field(View *view, const Option *option, Datum value, bool isnull)
{
	void *field = field_of(view, option);

	switch (option->kind)
	{
		case OPTION_DURATION:
		case OPTION_PERIOD:
			*(int64 *) field = isnull
								   ? OPTION_OFF
								   : duration_from_interval(DatumGetIntervalP(value), option->name);
			require_positive(option, option->kind == OPTION_DURATION || *(int64 *) field != 0);
			break;
		case OPTION_CALENDAR:
			*(Length *) field =
				isnull ? (Length){0} : calendar_length(option, DatumGetIntervalP(value));
			break;
		case OPTION_COUNT:
			require_positive(option, isnull || DatumGetInt64(value) > 0);
			*(int64 *) field = isnull ? OPTION_OFF : DatumGetInt64(value);
			break;
		case OPTION_NUMBER:
		case OPTION_SHARE:
			if (!isnull)
				check_number(option, DatumGetFloat8(value));
			*(float8 *) field = isnull ? OPTION_OFF : DatumGetFloat8(value);
			break;
		case OPTION_FLAG:
			*(bool *) field = !isnull && DatumGetBool(value);
			break;
		case OPTION_NAME:
		case OPTION_COLUMN:
		case OPTION_ZONE:
			*(char **) field = isnull ? NULL : TextDatumGetCString(value);
			break;
		case OPTION_NAMES:
		case OPTION_COLUMNS:
			*(List **) field = isnull ? NIL : names_from_array(value, option->name);
			break;
		case OPTION_SOURCE:
			*(SourceKind *) field = source_from_name(TextDatumGetCString(value));
			break;
	}
}

static NullableDatum
get_field(const View *view, const Option *option)
{
	const void *field = field_of(view, option);

	switch (option->kind)
	{
		case OPTION_DURATION:
		case OPTION_PERIOD:
			return (NullableDatum){
				IntervalPGetDatum(interval_from_duration(*(const int64 *) field)),
				*(const int64 *) field == OPTION_OFF};
		case OPTION_CALENDAR:
			return calendar_interval(*(const Length *) field);
		case OPTION_COUNT:
			return (NullableDatum){Int64GetDatum(*(const int64 *) field),
								   *(const int64 *) field == OPTION_OFF};
		case OPTION_NUMBER:
		case OPTION_SHARE:
			return (NullableDatum){Float8GetDatum(*(const float8 *) field),
								   *(const float8 *) field == OPTION_OFF};
		case OPTION_FLAG:
			return (NullableDatum){BoolGetDatum(*(const bool *) field), false};
		case OPTION_NAME:
		case OPTION_COLUMN:
		case OPTION_ZONE:
			if (*(char *const *) field == NULL)
				return (NullableDatum){.isnull = true};
			return (NullableDatum){CStringGetTextDatum(*(char *const *) field), false};
		case OPTION_NAMES:
		case OPTION_COLUMNS:
			return (NullableDatum){names_to_array(*(List *const *) field),
								   *(List *const *) field == NIL};
		case OPTION_SOURCE:
			return (NullableDatum){CStringGetTextDatum(source_names[*(const SourceKind *) field]),
								   false};
	}
	pg_unreachable();
}

/* Only a zone that a user names is checked. The session's own may be a mere offset. */
static void
assign_zone(View *view, const Option *option, Datum name)
{
	pg_tz *zone = zone_from_name(TextDatumGetCString(name));

	*(char **) field_of(view, option) = pstrdup(zone ? pg_get_timezone_name(zone) : "UTC");
}

void
option_assign(View *view, const Option *option, Datum value, bool isnull)
{
	if (isnull && option->required)
		ereport(ERROR, errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED),
				errmsg("%s must not be null", option->name),
				errhint("Give it a value, or leave it out to get the default."));
	if (option->kind != OPTION_ZONE)
		set_field(view, option, value, isnull);
	else if (!isnull)
		assign_zone(view, option, value);
}

static void
assign_from_text(View *view, const Option *option, const char *value)
{
	Oid input;
	Oid io_param;

	getTypeInputInfo(option_type(option), &input, &io_param);
	option_assign(view, option,
				  value ? OidInputFunctionCall(input, pstrdup(value), io_param, -1) : (Datum) 0,
				  value == NULL);
}

void
options_set_defaults(View *view)
{
	foreach_option(option)
		assign_from_text(view, option, option->default_value);
}

static bool
has_all_names(const List *names, const List *wanted)
{
	ListCell *cell;

	foreach(cell, wanted)
	{
		if (!string_list_has(names, lfirst(cell)))
			return false;
	}
	return true;
}

/* UTC has several names, and the session's is often not the one that a user gives. */
static bool
are_same_fixed_zone(const char *first, const char *second)
{
	pg_tz *zones[] = {pg_tzset(first), pg_tzset(second)};
	long offsets[2];

	return zones[0] != NULL && zones[1] != NULL && pg_get_timezone_offset(zones[0], &offsets[0]) &&
		   pg_get_timezone_offset(zones[1], &offsets[1]) && offsets[0] == offsets[1];
}

bool
option_is_same(const View *first, const View *second, const Option *option)
{
	NullableDatum a = get_field(first, option);
	NullableDatum b = get_field(second, option);
	Oid type = option_type(option);

	if (a.isnull || b.isnull)
		return a.isnull == b.isnull;
	if (type == TEXTARRAYOID)
		return has_all_names(*(List **) field_of(first, option),
							 *(List **) field_of(second, option)) &&
			   has_all_names(*(List **) field_of(second, option),
							 *(List **) field_of(first, option));
	return datumIsEqual(a.value, b.value, get_typbyval(type), get_typlen(type)) ||
		   (option->kind == OPTION_ZONE &&
			are_same_fixed_zone(first->time_zone, second->time_zone));
}

bool
option_is_default(const View *view, const char *name)
{
	const Option *option = option_require(name);
	View plain = {0};

	assign_from_text(&plain, option, option->default_value);
	return option_is_same(view, &plain, option);
}

char *
option_text(const View *view, const Option *option)
{
	NullableDatum value = get_field(view, option);
	Oid output;
	bool is_varlena;

	getTypeOutputInfo(option_type(option), &output, &is_varlena);
	return value.isnull ? NULL : OidOutputFunctionCall(output, value.value);
}

bool
option_can_become(const View *view, const View *changed, const Option *option)
{
	if (option_is_same(view, changed, option))
		return true;
	if (option->kind == OPTION_ZONE)
		return !result_has_time_zone(view->result);
	return option->why_fixed == NULL &&
		   (option->why_no_switch == NULL ||
			get_field(view, option).isnull == get_field(changed, option).isnull);
}

static void
check_zone_change(const View *view, const Option *option, const char *value)
{
	if (result_has_time_zone(view->result))
		ereport(
			ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
			errmsg("cannot change %s on a view by timestamptz", option->name),
			errdetail(
				"Its stable functions, and the days of date_trunc() and rolling(), have been computed in that zone."),
			errhint("Create a new view with that option."));
	if (value == NULL)
		ereport(ERROR, errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED),
				errmsg("%s must not be null", option->name),
				errhint("Give a name such as 'UTC' or 'Asia/Tokyo'."));
}

static void
refuse_change(const Option *option, const char *why)
{
	ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
			errmsg("cannot change %s on an existing view", option->name),
			errdetail_internal("%s", why), errhint("Create a new view with that option."));
}

void
option_change(View *view, const Option *option, const char *value)
{
	bool was_off = get_field(view, option).isnull;

	if (option->why_fixed != NULL)
		refuse_change(option, option->why_fixed);
	if (option->kind == OPTION_ZONE)
		check_zone_change(view, option, value);
	assign_from_text(view, option, value);
	if (option->why_no_switch != NULL && get_field(view, option).isnull != was_off)
		refuse_change(option, option->why_no_switch);
}

void
options_read(View *view, TableRow *row)
{
	foreach_option(option)
	{
		NullableDatum stored = table_row_get_nullable(row, option->name);

		/* Until the extension is updated, the catalog lacks the columns of new options. */
		if (stored.isnull && option->required)
			assign_from_text(view, option, option->default_value);
		else
			set_field(view, option, stored.value, stored.isnull);
	}
}

void
options_write(const View *view, TableRow *row)
{
	foreach_option(option)
		table_row_set_nullable(row, option->name, get_field(view, option));
}

char **
option_column(const View *view, const Option *option)
{
	char **field = field_of(view, option);

	return option->kind == OPTION_COLUMN && *field != NULL ? field : NULL;
}

List **
option_columns(const View *view, const Option *option)
{
	return option->kind == OPTION_COLUMNS ? field_of(view, option) : NULL;
}

const Option *
option_naming_column(const View *view, const char *column)
{
	foreach_option(option)
	{
		if (option_column(view, option) && strcmp(*option_column(view, option), column) == 0)
			return option;
	}
	return NULL;
}
