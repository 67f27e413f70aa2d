/*
 * start_sanitizer.c
 *		Preloaded after the address sanitizer, so that uninstrumented programs can start.
 *
 * The sanitizer starts at the first allocation. In Debian's PostgreSQL that is inside a library's
 * call of one of these functions, and starting there corrupts a lock that the C library holds.
 */
#include <dlfcn.h>
#include <libintl.h>
#include <locale.h>
#include <stdlib.h>

#define REAL(function) ((__typeof__(&(function))) dlsym(RTLD_NEXT, #function))

static void
start_sanitizer(void)
{
	void *volatile allocation = malloc(1);

	free(allocation);
}

char *
bindtextdomain(const char *domainname, const char *dirname)
{
	start_sanitizer();
	return REAL(bindtextdomain)(domainname, dirname);
}

locale_t
newlocale(int mask, const char *locale, locale_t base)
{
	start_sanitizer();
	return REAL(newlocale)(mask, locale, base);
}
