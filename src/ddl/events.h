/*
 * events.h
 *		Where the extension learns of DDL.
 */
#ifndef WINDOWSTREAM_DDL_EVENTS_H
#define WINDOWSTREAM_DDL_EVENTS_H

#include "nodes/nodes.h"

extern void ddl_hooks_init(void);

/* For the event triggers of the same names. */
extern void ddl_command_start(Node *statement);
extern void ddl_sql_drop(void);
extern void ddl_command_end(Node *statement);

#endif
