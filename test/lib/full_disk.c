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
pwrite(int fd, const void *buf, size_t n, off_t offset)
{
	return lacks_space(fd, offset + (off_t) n) ? -1 : REAL(pwrite)(fd, buf, n, offset);
}

ssize_t
pwritev(int fd, const struct iovec *iovec, int count, off_t offset)
{
	return lacks_space(fd, offset + 1) ? -1 : REAL(pwritev)(fd, iovec, count, offset);
}

int
posix_fallocate(int fd, off_t offset, off_t len)
{
	return lacks_space(fd, offset + len) ? ENOSPC : REAL(posix_fallocate)(fd, offset, len);
}
