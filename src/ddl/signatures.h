/*
 * signatures.h
 *		Lets GRANT and REVOKE name a function as an earlier release declared it.
 */
#ifndef WINDOWSTREAM_SIGNATURES_H
#define WINDOWSTREAM_SIGNATURES_H

#include "nodes/plannodes.h"

/* The utility statement itself, or a copy that names today's functions. */
extern PlannedStmt *signatures_update(PlannedStmt *planned);

#endif
