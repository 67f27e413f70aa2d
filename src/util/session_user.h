/*
 * session_user.h
 *		Changes session_user while a view's code runs.
 */
#ifndef WINDOWSTREAM_SESSION_USER_H
#define WINDOWSTREAM_SESSION_USER_H

/* Call it only in a security-restricted operation. It is undone when the (sub)transaction ends. */
extern void session_user_become(Oid role);

/* How many changes are in force; and undoing those beyond such a number. */
extern int session_user_depth(void);
extern void session_user_restore(int depth);

#endif
