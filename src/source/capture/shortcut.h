/*
 * shortcut.h
 *		Spares a statement from reading and compiling the WHEN clause of a capture trigger.
 */
#ifndef WINDOWSTREAM_SHORTCUT_H
#define WINDOWSTREAM_SHORTCUT_H

/* Installs the executor's hook. */
extern void shortcut_init(void);

#endif
