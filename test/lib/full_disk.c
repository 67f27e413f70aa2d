/*
 * full_disk.c
 *		For LD_PRELOAD: no file can grow while the one that WS_FULL_DISK names exists.
 *
 * Only positioned writes are affected, so the server's log, which is appended to, stays readable.
 */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#define REAL(function) ((__typeof__(&(function))) dlsym(RTLD_NEXT, #function))

static bool
lacks_space(int file, off_t end)
{
	const char *flag = getenv("WS_FULL_DISK");
	int saved_errno = errno;
	struct stat status;
	bool full = flag != NULL && access(flag, F_OK) == 0 && fstat(file, &status) == 0 &&
				S_ISREG(status.st_mode) && end > status.st_size;

	errno = full ? ENOSPC : saved_errno;
	return full;
}

ssize_t
pwrite(int file, const void *data, size_t size, off_t offset)
{
	return lacks_space(file, offset + (off_t) size) ? -1 : REAL(pwrite)(file, data, size, offset);
}

ssize_t
pwritev(int file, const struct iovec *parts, int count, off_t offset)
{
	return lacks_space(file, offset + 1) ? -1 : REAL(pwritev)(file, parts, count, offset);
}

int
posix_fallocate(int file, off_t offset, off_t size)
{
	return lacks_space(file, offset + size) ? ENOSPC : REAL(posix_fallocate)(file, offset, size);
}
