// Preloaded into inkdex, this makes its nth write step go wrong.
//   FAULT_STEP  n, counting from 1
//   FAULT_KIND  "error": that step fails; "full": the disk is full from then on; "kill": SIGKILL
// It prints a line when it strikes, so that a test knows when it has run out of steps.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static atomic_long steps;

static int fails(int needs_space) {
    long step = ++steps, chosen = atol(getenv("FAULT_STEP"));
    const char *kind = getenv("FAULT_KIND");
    if (step == chosen) fputs("fault injected\n", stderr);
    if (step == chosen && !strcmp(kind, "kill")) kill(getpid(), SIGKILL);
    int full = !strcmp(kind, "full");
    if (full ? step < chosen || !needs_space : step != chosen) return 0;
    errno = full ? ENOSPC : EIO;
    return 1;
}

#define STEP(type, name, needs_space, parameters, arguments) \
    type name parameters { \
        return fails(needs_space) ? -1 : ((type(*) parameters)dlsym(RTLD_NEXT, #name))arguments; \
    }

STEP(ssize_t, pwrite, 1, (int fd, const void *data, size_t size, off_t at), (fd, data, size, at))
STEP(ssize_t, pwrite64, 1, (int fd, const void *data, size_t size, off64_t at), (fd, data, size, at))
STEP(int, fsync, 0, (int fd), (fd))
STEP(int, fdatasync, 0, (int fd), (fd))
STEP(int, ftruncate, 0, (int fd, off_t size), (fd, size))
STEP(int, ftruncate64, 0, (int fd, off64_t size), (fd, size))
STEP(int, rename, 0, (const char *from, const char *to), (from, to))
STEP(int, unlink, 0, (const char *path), (path))

// Standard output and error, and a server's pipes and wake-ups, are not on the disk.
ssize_t write(int fd, const void *data, size_t size) {
    ssize_t (*real)(int, const void *, size_t) = dlsym(RTLD_NEXT, "write");
    struct stat file;
    return fd > 2 && !fstat(fd, &file) && S_ISREG(file.st_mode) && fails(1) ? -1 : real(fd, data, size);
}
