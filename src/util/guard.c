/*
 * guard.c
 *		Running users' code: as whom, and what happens when it raises.
 */
#include "postgres.h"

#include "access/xact.h"
#include "miscadmin.h"
#include "utils/guc.h"
#include "utils/resowner.h"

#include "util/guard.h"

/* Sets a parameter until the enclosing GUC nest level ends. */
void
set_local_option(const char *name, const char *value)
{
	(void) set_config_option(name, value, PGC_USERSET, PGC_S_SESSION, GUC_ACTION_SAVE, true, 0,
							 false);
}

/* Lasts until restore_identity(), or until the (sub)transaction aborts. */
SavedIdentity
become_role(Oid role)
{
	SavedIdentity saved;

	GetUserIdAndSecContext(&saved.user, &saved.security_context);
	SetUserIdAndSecContext(role, saved.security_context | SECURITY_LOCAL_USERID_CHANGE |
									 SECURITY_RESTRICTED_OPERATION);
	saved.guc_level = NewGUCNestLevel();
	set_local_option("search_path", "pg_catalog, pg_temp");
	return saved;
}

void
restore_identity(SavedIdentity saved)
{
	AtEOXact_GUC(false, saved.guc_level);
	SetUserIdAndSecContext(saved.user, saved.security_context);
}

/* False for errors that the same values need not raise again: those must not cost a row. */
bool
error_blames_data(int sqlerrcode)
{
	switch (ERRCODE_TO_CATEGORY(sqlerrcode))
	{
		case ERRCODE_CONNECTION_EXCEPTION:
		case ERRCODE_TRANSACTION_ROLLBACK:
		case ERRCODE_INSUFFICIENT_RESOURCES:
		case ERRCODE_OPERATOR_INTERVENTION:
		case ERRCODE_SYSTEM_ERROR:
			return false;
		default:
			return sqlerrcode != ERRCODE_INSUFFICIENT_PRIVILEGE &&
				   sqlerrcode != ERRCODE_LOCK_NOT_AVAILABLE &&
				   sqlerrcode != ERRCODE_DATA_CORRUPTED && sqlerrcode != ERRCODE_INDEX_CORRUPTED;
	}
}

/*
 * Runs the action in a subtransaction. Returns NULL, or the message of an error that its data
 * caused. Other errors go on to the caller.
 */
char *
run_guarded(void (*action)(void *arg), void *arg)
{
	MemoryContext context = CurrentMemoryContext;
	ResourceOwner owner = CurrentResourceOwner;
	char *volatile message = NULL;

	BeginInternalSubTransaction(NULL);
	MemoryContextSwitchTo(context);
	PG_TRY();
	{
		action(arg);
		ReleaseCurrentSubTransaction();
	}
	PG_CATCH();
	{
		ErrorData *error;

		MemoryContextSwitchTo(context);
		error = CopyErrorData();
		FlushErrorState();
		RollbackAndReleaseCurrentSubTransaction();
		MemoryContextSwitchTo(context);
		CurrentResourceOwner = owner;
		if (!error_blames_data(error->sqlerrcode))
			ReThrowError(error);
		message = pstrdup(error->message);
		FreeErrorData(error);
	}
	PG_END_TRY();
	MemoryContextSwitchTo(context);
	CurrentResourceOwner = owner;
	return message;
}
