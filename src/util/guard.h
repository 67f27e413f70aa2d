/*
 * guard.h
 *		Running users' code: as whom, and what happens when it raises.
 */
#ifndef WINDOWSTREAM_GUARD_H
#define WINDOWSTREAM_GUARD_H

typedef struct SavedIdentity
{
	Oid user;
	int security_context;
	int session_depth;
	int guc_level;
} SavedIdentity;

extern SavedIdentity become_role(Oid role);
extern void restore_identity(SavedIdentity saved);
extern void set_local_option(const char *name, const char *value);

extern int use_system_search_path(void);
extern bool error_blames_values(const ErrorData *error);
extern bool error_is_no_interruption(const ErrorData *error);

extern char *run_catching(void (*action)(void *arg), void *arg,
						  bool (*catches)(const ErrorData *error));
extern char *run_guarded(void (*action)(void *arg), void *arg);

#endif
