/*
 * text_form.h
 *		Values to text and back, whatever the session's settings and the domains' constraints are.
 */
#ifndef WINDOWSTREAM_TEXT_FORM_H
#define WINDOWSTREAM_TEXT_FORM_H

/* Makes text forms exact and independent of the session. Returns the GUC level to end. */
extern int use_portable_settings(void);

/* The typmod matters only for an anonymous row. */
extern bool type_holds_domain(Oid type, int32 typmod);
extern bool type_holds_object(Oid type, int32 typmod);

/* As the type's output function, but objects are written as object_form.c has them. */
extern char *text_form_write(Datum value, Oid type, int32 typmod);

/* As the type's input function, but it checks no domain, and also reads such objects. */
extern Datum text_form_read(char *string, Oid type, int32 typmod);

#endif
