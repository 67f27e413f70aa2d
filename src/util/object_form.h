/*
 * object_form.h
 *		The stored form of a regclass, or of another type whose values name objects.
 */
#ifndef WINDOWSTREAM_OBJECT_FORM_H
#define WINDOWSTREAM_OBJECT_FORM_H

extern bool type_names_object(Oid type);

/* Both need use_portable_settings(). The second also reads what the type's own output gives. */
extern char *object_form_write(Datum value, Oid type);
extern Datum object_form_read(char *string, Oid type);

#endif
