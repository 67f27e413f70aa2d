/*
 * session_user.c
 *		Changes session_user while a view's code runs.
 *
 * A worker's session belongs to a superuser, and so may the session that calls reconcile(). A row
 * security policy that tests session_user would then give a view's owner every tenant's rows.
 *
 * SET SESSION AUTHORIZATION cannot be used: it is refused to ordinary sessions and inside
 * SECURITY DEFINER functions. So this file keeps its own stack, and unwinds it on abort.
 */
#include "postgres.h"

#include "access/xact.h"
#include "miscadmin.h"
#include "nodes/pg_list.h"
#include "utils/memutils.h"

#include "util/session_user.h"

/* All that restoring a session takes, because the catalogs cannot be read during an abort. */
typedef struct Session
{
	Oid user;
	bool user_is_superuser;
	Oid role; /* of SET ROLE, or invalid */
	bool role_is_superuser;
	int nesting_level; /* of the (sub)transaction that replaced this session */
} Session;

static List *replaced_sessions;

/*
 * PostgreSQL's functions for this also change the current user, and assert that there is no
 * security context. So save both, and put them back.
 */
static void
enter_session(const Session *session)
{
	Oid current_user;
	int security_context;

	GetUserIdAndSecContext(&current_user, &security_context);
	SetUserIdAndSecContext(current_user, 0);
	SetSessionAuthorization(session->user, session->user_is_superuser);
	SetCurrentRoleId(session->role, session->role_is_superuser);
	SetUserIdAndSecContext(current_user, security_context);
}

int
session_user_depth(void)
{
	return list_length(replaced_sessions);
}

void
session_user_restore(int depth)
{
	while (session_user_depth() > depth)
	{
		Session *session = llast(replaced_sessions);

		enter_session(session);
		replaced_sessions = list_delete_last(replaced_sessions);
		pfree(session);
	}
}

static void
restore_at_end(XactEvent event, void *unused)
{
	session_user_restore(0);
}

static void
restore_at_subabort(SubXactEvent event, SubTransactionId ending, SubTransactionId parent,
					void *unused)
{
	while (event == SUBXACT_EVENT_ABORT_SUB && replaced_sessions != NIL &&
		   ((Session *) llast(replaced_sessions))->nesting_level >=
			   GetCurrentTransactionNestLevel())
		session_user_restore(session_user_depth() - 1);
}

void
session_user_become(Oid role)
{
	static bool registered;
	Session present = {.user = GetSessionUserId(),
					   .user_is_superuser = superuser_arg(GetSessionUserId()),
					   .role = GetCurrentRoleId(),
					   .role_is_superuser = superuser_arg(GetOuterUserId()),
					   .nesting_level = GetCurrentTransactionNestLevel()};
	MemoryContext previous;

	Assert(InSecurityRestrictedOperation());
	if (!registered)
	{
		RegisterXactCallback(restore_at_end, NULL);
		RegisterSubXactCallback(restore_at_subabort, NULL);
		registered = true;
	}
	previous = MemoryContextSwitchTo(TopMemoryContext);
	replaced_sessions =
		lappend(replaced_sessions, memcpy(palloc(sizeof(Session)), &present, sizeof(Session)));
	MemoryContextSwitchTo(previous);
	enter_session(&(Session){.user = role, .user_is_superuser = superuser_arg(role)});
}
