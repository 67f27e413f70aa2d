/*
 * dump.h
 *		Lets the owner of a database dump the extension's tables.
 */
#ifndef WINDOWSTREAM_DUMP_H
#define WINDOWSTREAM_DUMP_H

extern void dump_hooks_init(void);

#endif
