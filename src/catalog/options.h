/*
 * options.h
 *		The options of a view, between their SQL values and the fields of a View.
 */
#ifndef WINDOWSTREAM_OPTIONS_H
#define WINDOWSTREAM_OPTIONS_H

#include "datatype/timestamp.h"

#include "catalog/view.h"

/* Options are numbered in the order of create_view's arguments and of the catalog's columns. */
#define NUM_OPTIONS 21

/* As create_view declares them. */
#define DEFAULT_WATERMARK_DELAY (5 * USECS_PER_SEC)
#define DEFAULT_ALLOWED_LATENESS USECS_PER_MINUTE
#define DEFAULT_DELAY_QUANTILE 0.99

extern void options_clear(View *view);
extern int option_number(const char *name);
extern void option_assign(View *view, int number, Datum value, bool isnull);
extern Datum option_value(const View *view, int number, bool *isnull);

/* Changes an option of an existing view, from its text form, unless it is fixed at creation. */
extern void option_change(View *view, int number, const char *value);

/* This option stands apart: it replaces a setting that every view takes from its session. */
#define TIME_ZONE_OPTION "time_zone"
extern void option_assign_time_zone(View *view, const char *name);

extern List *names_from_array(Datum array, const char *what);
extern Datum names_to_array(List *names);

#endif
