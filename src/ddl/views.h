/*
 * views.h
 *		Keeps views in step with DDL on their relations.
 */
#ifndef WINDOWSTREAM_DDL_VIEWS_H
#define WINDOWSTREAM_DDL_VIEWS_H

extern void ddl_hooks_init(void);

#endif
