/*
 * guard.c
 *		Running users' code: as whom, and what happens when it raises.
 */
#include "postgres.h"

#include "access/xact.h"
#include "miscadmin.h"
#include "utils/guc.h"
#include "utils/inval.h"
#include "utils/resowner.h"
#include "utils/syscache.h"

#include "util/guard.h"
#include "util/session_user.h"

/* Some function has been created or changed since the outermost view's code began to run. */
static bool functions_changed;

/* Sets a parameter until the enclosing GUC nest level ends. */
void
set_local_option(const char *name, const char *value)
{
	(void) set_config_option(name, value, PGC_USERSET, PGC_S_SESSION, GUC_ACTION_SAVE, true, 0,
							 false);
}

/* Keeps users' functions and operators out of our own statements. Returns the GUC level to end. */
int
use_system_search_path(void)
{
	int level = NewGUCNestLevel();

	set_local_option("search_path", "pg_catalog, pg_temp");
	return level;
}

static void
note_changed_function(Datum unused, int cache, uint32 hash)
{
	functions_changed = true;
}

static void
watch_functions(void)
{
	static bool registered;

	if (!registered)
		CacheRegisterSyscacheCallback(PROCOID, note_changed_function, 0);
	registered = true;
	functions_changed = false;
}

/* Lasts until restore_identity(), or until the (sub)transaction aborts. */
SavedIdentity
become_role(Oid role)
{
	SavedIdentity saved;

	if (session_user_depth() == 0)
		watch_functions();
	GetUserIdAndSecContext(&saved.user, &saved.security_context);
	SetUserIdAndSecContext(role, saved.security_context | SECURITY_LOCAL_USERID_CHANGE |
									 SECURITY_RESTRICTED_OPERATION);
	saved.session_depth = session_user_depth();
	saved.guc_level = use_system_search_path();
	return saved;
}

void
restore_identity(SavedIdentity saved)
{
	AtEOXact_GUC(false, saved.guc_level);
	session_user_restore(saved.session_depth);
	SetUserIdAndSecContext(saved.user, saved.security_context);
}

/* Was it a value that named a missing object, as in text::regclass, rather than a statement? */
static bool
is_from_cast_to_object(const ErrorData *error)
{
	return error->context == NULL && error->filename != NULL &&
		   (strcmp(error->filename, "namespace.c") == 0 ||
			strcmp(error->filename, "regproc.c") == 0);
}

/*
 * True for an error that a row's values caused. Any other error would be raised for every row, or
 * might not recur. It must stop the view, and not send rows to the quarantine.
 */
bool
error_blames_values(const ErrorData *error)
{
	int category = ERRCODE_TO_CATEGORY(error->sqlerrcode);

	switch (category)
	{
		case ERRCODE_SYNTAX_ERROR_OR_ACCESS_RULE_VIOLATION:

			/* An error in a statement has a position. Malformed tsquery or jsonpath has none. */
			if (error->cursorpos > 0 || error->internalpos > 0 ||
				error->sqlerrcode == ERRCODE_INSUFFICIENT_PRIVILEGE)
				return false;
			return error->sqlerrcode == ERRCODE_SYNTAX_ERROR ||
				   error->sqlerrcode == ERRCODE_INVALID_NAME ||
				   error->sqlerrcode == ERRCODE_NAME_TOO_LONG || is_from_cast_to_object(error);
		case ERRCODE_INVALID_SCHEMA_NAME:
			return is_from_cast_to_object(error);
		case ERRCODE_FEATURE_NOT_SUPPORTED:

			/* As for NaN::integer. A stable function that writes gets this code from SPI. */
			return error->cursorpos == 0 && error->internalpos == 0 &&
				   (error->filename == NULL || (strcmp(error->filename, "spi.c") != 0 &&
												strcmp(error->filename, "functions.c") != 0));
		case ERRCODE_INTERNAL_ERROR:

			/* Before PostgreSQL 16, a malformed hstore has no code of its own. */
			return error->filename != NULL && strcmp(error->filename, "hstore_io.c") == 0;
		case ERRCODE_CONNECTION_EXCEPTION:
		case ERRCODE_INVALID_TRANSACTION_STATE:
		case ERRCODE_INVALID_SQL_STATEMENT_NAME:
		case ERRCODE_INVALID_AUTHORIZATION_SPECIFICATION:
		case ERRCODE_INVALID_TRANSACTION_TERMINATION:
		case ERRCODE_INVALID_CATALOG_NAME:
		case ERRCODE_TRANSACTION_ROLLBACK:
		case ERRCODE_INSUFFICIENT_RESOURCES:
		case ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE:
		case ERRCODE_OPERATOR_INTERVENTION:
		case ERRCODE_SYSTEM_ERROR:
		case ERRCODE_CONFIG_FILE_ERROR:
		case ERRCODE_FDW_ERROR:
			return false;
		default:
			return true;
	}
}

/* For work that may fail, but must not swallow a cancel or a deadlock. */
bool
error_is_no_interruption(const ErrorData *error)
{
	return ERRCODE_TO_CATEGORY(error->sqlerrcode) != ERRCODE_OPERATOR_INTERVENTION &&
		   ERRCODE_TO_CATEGORY(error->sqlerrcode) != ERRCODE_TRANSACTION_ROLLBACK;
}

static void
add_no_context(void *unused)
{
}

/*
 * Runs the action in a subtransaction. Returns NULL, or the message of an error that "catches"
 * accepts. Other errors go on to the caller.
 */
char *
run_catching(void (*action)(void *arg), void *arg, bool (*catches)(const ErrorData *error))
{
	MemoryContext context = CurrentMemoryContext;
	ResourceOwner owner = CurrentResourceOwner;
	ErrorContextCallback *callers = error_context_stack;
	ErrorContextCallback silent = {.callback = add_no_context};
	char *volatile message = NULL;

	BeginInternalSubTransaction(NULL);
	MemoryContextSwitchTo(context);
	PG_TRY();
	{
		/*
		 * Hide the callers' error contexts, so that an error has a context only if it comes from a
		 * function that the action called. The silent callback keeps inside_function() true.
		 */
		error_context_stack = callers ? &silent : NULL;
		action(arg);
		error_context_stack = callers;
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
		if (!catches(error))
			ReThrowError(error);

		message = pstrdup(error->message);
		FreeErrorData(error);
	}
	PG_END_TRY();
	MemoryContextSwitchTo(context);
	CurrentResourceOwner = owner;
	return message;
}

/*
 * If a function was replaced meanwhile, the error may be that PL/pgSQL could not compile its new
 * body. PL/pgSQL would crash if called again through the same FmgrInfo, so the caller must start
 * over.
 */
static bool
may_go_on_after(const ErrorData *error)
{
	if (!error_blames_values(error))
		return false;
	if (functions_changed && error->context != NULL)
		ereport(ERROR, errcode(ERRCODE_T_R_SERIALIZATION_FAILURE),
				errmsg("a function was changed while a view ran"),
				errdetail_internal("%s", error->message), errhint("Try again."));
	return true;
}

/* Catches the errors that the action's values caused. */
char *
run_guarded(void (*action)(void *arg), void *arg)
{
	return run_catching(action, arg, may_go_on_after);
}
