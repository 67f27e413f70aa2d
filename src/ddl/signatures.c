/*
 * signatures.c
 *		Lets GRANT and REVOKE name a function as an earlier release declared it.
 *
 * A dump repeats the rights that were changed on the extension's functions, and names each function
 * with its arguments. If the function has gained arguments since, the restore would fail, or would
 * go on and leave the function open to roles that it had been closed to.
 */
#include "postgres.h"

#include "ddl/handlers.h"
#include "settings.h"

/* Each of these names must belong to only one function. */
static const struct
{
	const char *name;
	int nargs;
} former_signatures[] = {
	{"create_view", 23}, /* 1.0 */
};

static bool
is_former_signature(const ObjectWithArgs *function)
{
	if (list_length(function->objname) != 2 ||
		strcmp(strVal(linitial(function->objname)), EXTENSION_NAME) != 0)
		return false;
	for (int i = 0; i < (int) lengthof(former_signatures); i++)
	{
		if (strcmp(strVal(lsecond(function->objname)), former_signatures[i].name) == 0 &&
			list_length(function->objargs) == former_signatures[i].nargs)
			return true;
	}
	return false;
}

PlannedStmt *
signatures_update(PlannedStmt *planned)
{
	GrantStmt *grant = (GrantStmt *) planned->utilityStmt;
	ListCell *cell;

	if (!IsA(grant, GrantStmt) || grant->targtype != ACL_TARGET_OBJECT ||
		grant->objtype != OBJECT_FUNCTION)
		return planned;
	planned = copyObjectImpl(planned);
	foreach(cell, castNode(GrantStmt, planned->utilityStmt)->objects)
	{
		ObjectWithArgs *function = lfirst_node(ObjectWithArgs, cell);

		if (is_former_signature(function))
		{
			function->objargs = function->objfuncargs = NIL;
			function->args_unspecified = true;
		}
	}
	return planned;
}
