/*
 * handlers.h
 *		What each part of ddl/ does about a statement. Only events.c decides when.
 */
#ifndef WINDOWSTREAM_DDL_HANDLERS_H
#define WINDOWSTREAM_DDL_HANDLERS_H

#include "nodes/parsenodes.h"
#include "nodes/plannodes.h"

#include "util/guard.h"

/* views.c. Call the first in an sql_drop trigger, and the others after the statement. */
extern void views_follow_drop(void);
extern void views_follow_new_partition(Oid partition);
extern void views_follow_altered_table(Oid table, const AlterTableStmt *alter);
extern void views_follow_dormant(List *views);

/* Call it before the statement. */
extern void views_prepare_alter(AlterTableStmt *alter);

/* renames.c. Call the first before the statement, and the others in ddl_command_end. */
extern void renames_prepare(const RenameStmt *rename);
extern void renames_follow_column(Oid table, const RenameStmt *rename);
extern void renames_follow_object(void);

/* switches.c. Call the first before the statement, and the second after bulk.c has seen it. */
extern void switches_prepare(AlterTableStmt *statement);
extern void switches_follow(AlterTableStmt *statement);

/* capture.c. Call the first before the statement, and the others after it. */
extern void capture_release_columns(AlterTableStmt *statement);
extern void capture_follow_altered_table(Oid table, const AlterTableStmt *statement);
extern void capture_follow_renamed_column(Oid table, const RenameStmt *rename);
extern void capture_follow_lost_columns(void);
extern void capture_follow_new_trigger(Oid table, const CreateTrigStmt *statement);

/* bulk.c. The first three are called before the rows go, and the fourth before its statement. */
extern void bulk_follow_truncate(Oid table);
extern void bulk_follow_drop(Oid relation);
extern void bulk_follow_detach(Oid table, Oid parent);
extern void bulk_prepare_alter(AlterTableStmt *statement);
extern void bulk_follow_altered_table(Oid table, const AlterTableStmt *statement);
extern void bulk_follow_triggers(Oid table);
extern void bulk_follow_unknown_changes(Oid table);
extern void bulk_run_statement(void (*run)(void *arg), void *arg);
extern void bulk_init(void);

/* identity.c. Call it after the statement. */
extern void identity_follow_statement(Node *statement, Oid table);

/* held_state.c. Call it after a change to an enum's labels or to a row type's fields. */
extern void check_reshaped_type(Oid type);

/* Call the first as any function is stored, and the second at the end of CREATE AGGREGATE. */
extern void note_stored_function(Oid function);
extern void check_replaced_aggregate(void);

/* extension.c. The first comes before the statement, and does nothing unless it drops ours. */
extern void extension_prepare_drop(Node *statement);
extern void extension_check_rename(const RenameStmt *rename);
extern void extension_check_altered_table(Oid table, const AlterTableStmt *statement);
extern void extension_check_new_trigger(Oid table);

/* databases.c. Call the first two before the statement. */
extern void databases_note_change(Node *statement);
extern Oid database_needed_by(Node *statement);
extern void run_without_workers(Oid database, Node *statement, void (*run)(void *arg), void *arg);

/*
 * dump.c. If pg_dump needs help with this statement, replaces it, becomes the owner of the
 * extension's tables, and returns true. Then run the statement, and call restore_identity().
 */
extern bool dump_redirect(PlannedStmt **planned, const char **sql, SavedIdentity *caller);

/* signatures.c. Returns the utility statement itself, or a copy that names today's functions. */
extern PlannedStmt *signatures_update(PlannedStmt *planned);

#endif
