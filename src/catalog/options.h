/*
 * options.h
 *		The options of a view. Each is defined once, in the table in options.c.
 */
#ifndef WINDOWSTREAM_CATALOG_OPTIONS_H
#define WINDOWSTREAM_CATALOG_OPTIONS_H

#include "catalog/table_row.h"
#include "catalog/view.h"

/* An option's SQL type, and the values that it allows. */
typedef enum OptionKind
{
	OPTION_DURATION, /* an interval of zero or more */
	OPTION_PERIOD,	 /* an interval of more than zero */
	OPTION_CALENDAR, /* the same, but its months stay months */
	OPTION_COUNT,	 /* a bigint of more than zero */
	OPTION_NUMBER,	 /* a finite float8 of more than zero */
	OPTION_SHARE,	 /* the same, and at most one */
	OPTION_FLAG,
	OPTION_NAME,
	OPTION_NAMES,
	OPTION_COLUMN,	/* of the stream. It follows a rename, and cannot be dropped or retyped */
	OPTION_COLUMNS, /* of the stream. They follow a rename, and may be dropped */
	OPTION_SOURCE,
	OPTION_ZONE /* where create_view is given none, the session's */
} OptionKind;

typedef struct Option
{
	const char *name; /* also of create_view's argument, and of the catalog's column */
	size_t offset;	  /* of its field in a View */
	OptionKind kind;
	bool required;			   /* it cannot be turned off */
	const char *default_value; /* as text; NULL for off */
	const char *why_fixed;	   /* why set_option cannot change it; NULL if it can */
	const char *why_no_switch; /* why set_option cannot turn it on or off; NULL if it can */
} Option;

extern const Option view_options[];
extern const int num_view_options;

#define foreach_option(option) \
	for (const Option *(option) = view_options; (option) < view_options + num_view_options; \
		 (option)++)

/* The first returns NULL for an unknown name, and the second raises. */
extern const Option *option_find(const char *name);
extern const Option *option_require(const char *name);
extern Oid option_type(const Option *option);

extern void options_set_defaults(View *view);
extern bool option_is_default(const View *view, const char *name);

/* Lists of names are the same in any order. */
extern bool option_is_same(const View *first, const View *second, const Option *option);

/* Could set_option() give the view the value that "changed" has? */
extern bool option_can_become(const View *view, const View *changed, const Option *option);

/* The value as its type prints it, or NULL if the option is off. */
extern char *option_text(const View *view, const Option *option);

/* Checks and sets a value that a user has given for a new view. */
extern void option_assign(View *view, const Option *option, Datum value, bool isnull);

/* The same for an existing view, from text. Raises if the option is fixed at creation. */
extern void option_change(View *view, const Option *option, const char *value);

/* Between the view and its row of the catalog. */
extern void options_read(View *view, TableRow *row);
extern void options_write(const View *view, TableRow *row);

/* The field of an OPTION_COLUMN that is on; otherwise NULL. */
extern char **option_column(const View *view, const Option *option);

/* The field of an OPTION_COLUMNS; otherwise NULL. */
extern List **option_columns(const View *view, const Option *option);

/* The first OPTION_COLUMN that names this column of the stream, or NULL. */
extern const Option *option_naming_column(const View *view, const char *column);

/* Between a text[] and a list of C strings. An error about nulls names the array as "what". */
extern List *names_from_array(Datum array, const char *what);
extern Datum names_to_array(List *names);

#endif
