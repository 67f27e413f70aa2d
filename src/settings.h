/*
 * settings.h
 *		The extension's configuration parameters.
 */
#ifndef WINDOWSTREAM_SETTINGS_H
#define WINDOWSTREAM_SETTINGS_H

#define EXTENSION_NAME "windowstream"

extern int max_state_memory_kb;
extern int max_views;
extern int workers_per_database;
extern int stall_timeout_ms;
extern int backfill_step_rows;
extern bool fast_paths_enabled;

#endif
