/*
 * release.h
 *		Whether a database's SQL objects are of the same release as the library.
 */
#ifndef WINDOWSTREAM_RELEASE_H
#define WINDOWSTREAM_RELEASE_H

/* As default_version in the control file. */
#define LIBRARY_RELEASE "1.1"

/* True from the installation of a new library until ALTER EXTENSION ... UPDATE. */
extern bool release_awaits_update(void);

/* Raises, with the statement to run, if the database awaits the update. */
extern void release_require_update(void);

#endif
