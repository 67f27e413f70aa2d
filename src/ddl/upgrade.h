/*
 * upgrade.h
 *		Brings a live view that release 1.0 made into its present form.
 */
#ifndef WINDOWSTREAM_DDL_UPGRADE_H
#define WINDOWSTREAM_DDL_UPGRADE_H

/* Does nothing to a live view that is in the present form. */
extern void live_view_upgrade(Oid live, Oid result);

#endif
