/*
 * sql.h
 *		Writing and running SQL statements.
 */
#ifndef WINDOWSTREAM_UTIL_SQL_H
#define WINDOWSTREAM_UTIL_SQL_H

/* The relation's schema and name, quoted as SQL needs them. */
extern char *qualified_name(Oid relation);

/* Runs a statement as the current role. Names in it must be quoted and qualified. */
extern void run_statement(const char *sql);

#endif
