/*
 * readable.h
 *		Who may read a view.
 */
#ifndef WINDOWSTREAM_READABLE_H
#define WINDOWSTREAM_READABLE_H

#define view_is_readable(view) \
	(pg_class_aclcheck(((View *) (view))->result, GetUserId(), ACL_SELECT) == ACLCHECK_OK || \
	 pg_class_aclcheck(((View *) (view))->live, GetUserId(), ACL_SELECT) == ACLCHECK_OK)

#endif
