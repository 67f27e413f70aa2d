/*
 * cascade.h
 *		The source that reads another view's closed windows.
 */
#ifndef WINDOWSTREAM_CASCADE_H
#define WINDOWSTREAM_CASCADE_H

#include "source/source.h"

extern const SourceMethods cascade_source_methods;

extern void cascade_attach(const View *view, const ViewQuery *query);
extern void cascade_detach(const View *view);

#endif
