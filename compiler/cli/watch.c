/* Files are polled by path, which also sees an editor that saves by renaming, and works on every file system. */
#include "compiler/cli/watch.h"

#include "runtime/io/excerpt.h"
#include "runtime/io/files.h"
#include "runtime/program/signals.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* An editor may save in several steps, so a round begins only after a quiet moment. */
enum { POLL_MILLISECONDS = 50, QUIET_MILLISECONDS = 20 };

/* All zeros if the file is absent. */
typedef struct {
    int64_t inode, size, changed;
} Stamp;

typedef struct {
    Arena *arena;
    KeyTable paths;
    VECTOR(Stamp) stamps;
    pid_t child;  /* 0 once it has ended */
    int channel;  /* from it; -1 once it has closed */
    Text message; /* what has come through the channel: paths, each followed by a zero byte */
    int64_t began;
} Watcher;

static int64_t nanoseconds(struct timespec time) {
    return (int64_t)time.tv_sec * 1000000000 + time.tv_nsec;
}

static Stamp stamp_of(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 ? (Stamp){(int64_t)status.st_ino, status.st_size, nanoseconds(status.st_ctim)}
                                    : (Stamp){0};
}

/* A file that is new to the watcher may have changed since the round read it; it then gets a stamp that cannot match.
 */
static void add_path(Watcher *watcher, const char *path) {
    if (key_intern(watcher->arena, &watcher->paths, path, strlen(path)) < watcher->stamps.count) return;
    Stamp stamp = stamp_of(path);
    PUSH(watcher->arena, watcher->stamps, stamp.changed > watcher->began ? (Stamp){0} : stamp);
}

static bool notice_changes(Watcher *watcher) {
    bool has_changed = false;
    FOR_EACH (i, watcher->stamps.count) {
        Stamp stamp = stamp_of(watcher->paths.keys.items[i].bytes);
        has_changed |= memcmp(&stamp, &watcher->stamps.items[i], sizeof stamp) != 0;
        watcher->stamps.items[i] = stamp;
    }
    return has_changed;
}

static void read_channel(Watcher *watcher) {
    char bytes[4096];
    ssize_t size = read(watcher->channel, bytes, sizeof bytes);
    if (size > 0) text_append_bytes(&watcher->message, bytes, (size_t)size);
    if (size > 0 && !memmem(text_string(&watcher->message), (size_t)watcher->message.bytes.count, "\0", 2)) return;
    close(watcher->channel);
    watcher->channel = -1;
    for (const char *path = text_string(&watcher->message), *end = path + watcher->message.bytes.count; path < end;
         path += strlen(path) + 1)
        add_path(watcher, path);
}

static void wait_for_change(Watcher *watcher) {
    while (!sim_is_interrupted() && !notice_changes(watcher)) {
        if (poll(&(struct pollfd){watcher->channel, POLLIN, 0}, 1, POLL_MILLISECONDS) > 0) read_channel(watcher);
        if (watcher->child && waitpid(watcher->child, NULL, WNOHANG) != 0) {
            watcher->child = 0;
            sim_print_message(SIM_NOTE, "watching for changes; Ctrl-C stops");
        }
    }
    if (watcher->child) {
        kill(watcher->child, SIGTERM);
        waitpid(watcher->child, NULL, 0);
    }
    if (watcher->channel >= 0) close(watcher->channel);
    do poll(NULL, 0, QUIET_MILLISECONDS);
    while (!sim_is_interrupted() && notice_changes(watcher));
}

static const char *output_named_at(const char *const *argument) {
    return strncmp(*argument, "-o", 2) != 0 ? NULL : argument[0][2] ? *argument + 2 : argument[1];
}

/* Any word may name a file. Watching one that the command writes would start it again without end. */
static void add_named_files(Watcher *watcher, const char *const *arguments) {
    for (const char *const *argument = arguments; *argument; argument++) {
        const char *sign = strchr(*argument, '='), *path = **argument == '-' && sign ? sign + 1 : *argument;
        bool is_written = false;
        for (const char *const *other = arguments; *other; other++) {
            const char *output = output_named_at(other);
            is_written |= output && (strcmp(path, output) == 0 || sim_is_same_file(path, output));
        }
        if (!is_written) add_path(watcher, path);
    }
}

static void become_round(pid_t watcher) {
    sim_signals_resume();
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    if (getppid() != watcher) raise(SIGTERM);
}

bool watch_begin(Driver *driver, const char *const *arguments) {
    Watcher watcher = {.arena = driver->arena, .message = {.arena = driver->arena}, .began = INT64_MAX};
    pid_t self = getpid();
    add_named_files(&watcher, arguments);
    for (sim_signals_defer(); !sim_is_interrupted(); wait_for_change(&watcher)) {
        if (isatty(STDOUT_FILENO)) fputs("\033[H\033[2J", stdout);
        fflush(stdout);
        struct timespec now;
        clock_gettime(CLOCK_REALTIME, &now);
        watcher.began = nanoseconds(now);
        int ends[2];
        watcher.child = pipe2(ends, O_CLOEXEC) == 0 ? fork() : -1;
        if (watcher.child < 0) return sim_refuse("cannot start a process: %s", strerror(errno));
        close(ends[watcher.child != 0]);
        if (watcher.child == 0) {
            become_round(self);
            driver->watch_channel = ends[1];
            compilation_end_pass(driver->compilation, "watch");
            driver->compilation->pass_times.count = 0;
            return true;
        }
        watcher.channel = ends[0];
        watcher.message.bytes.count = 0;
    }
    sim_signals_resume();
    return false;
}

void watch_announce(Driver *driver) {
    int channel = driver->watch_channel;
    if (!channel) return;
    driver->watch_channel = 0;
    FOR_EACH (i, driver->compilation->sources.count)
        dprintf(channel, "%s%c", driver->compilation->sources.items[i]->path, '\0');
    FOR_EACH (i, driver->flat ? driver->flat->resources.count : 0)
        dprintf(channel, "%s%c", driver->flat->resources.items[i].path, '\0');
    /* The helper of a workspace may still hold the pipe, so the end is marked by an empty path. */
    dprintf(channel, "%c", '\0');
    close(channel);
}
