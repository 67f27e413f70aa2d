/*
 * start_sanitizer.c
 *		Preloaded after the address sanitizer, so that an uninstrumented server can start.
 *
 * The sanitizer starts at the first allocation. In Debian's server that is inside a library's call
 * of bindtextdomain(), and starting there corrupts a lock that the C library holds.
 */
#include <dlfcn.h>
#include <libintl.h>
#include <stdlib.h>

char *
bindtextdomain(const char *domain, const char *directory)
{
	void *volatile first_allocation = malloc(1);
	char *(*next)(const char *, const char *) = dlsym(RTLD_NEXT, "bindtextdomain");

	free(first_allocation);
	return next(domain, directory);
}
