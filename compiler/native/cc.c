/* Running the system's C compiler.
 * A workspace has a *keeper*: a process that leads the process group in which the compilers run, and waits on a socket.
 * When simcc closes its end or dies, the keeper stops the group and removes the folder. */
#include "compiler/native/cc.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    REMOVAL_ATTEMPTS = 100, /* a millisecond apart: a dying compiler may still create a file */
    OPEN_FOLDERS = 8,
    LONGEST_OUTPUT = 8000 /* bytes of a compiler's messages that are worth reading */
};

struct CcJob {
    Workspace *workspace;
    pid_t process;
    CcState state;
    const char *log;
};

struct Workspace {
    Arena *arena;
    const char *folder;
    pid_t owner, keeper;
    int socket;
    VECTOR(CcJob *) jobs;
};

const char *cc_optimization(const char *code) {
    /* In bytes. Beyond this, -O2 takes minutes and gains little on straight-line code. */
    enum { LARGEST_FULLY_OPTIMIZED = 2 * 1000 * 1000 };
    return strlen(code) > LARGEST_FULLY_OPTIMIZED ? "-O1" : "-O2 -ftree-vectorize";
}

void cc_add_words(Arena *arena, CcArguments *arguments, const char *words) {
    for (words += strspn(words, " "); *words; words += strspn(words, " ")) {
        size_t length = strcspn(words, " ");
        PUSH(arena, *arguments, arena_string(arena, words, length));
        words += length;
    }
}

static CcArguments compiler_command(Arena *arena) {
    CcArguments command = {0};
    const char *chosen = getenv("CC");
    if (chosen) cc_add_words(arena, &command, chosen);
    if (command.count == 0) PUSH(arena, command, "cc");
    return command;
}

bool cc_exists(Arena *arena) {
    const char *name = compiler_command(arena).items[0];
    if (strchr(name, '/')) return access(name, X_OK) == 0;
    const char *path = getenv("PATH");
    for (const char *folder = path ? path : "/bin:/usr/bin"; *folder; folder += *folder == ':') {
        int length = (int)strcspn(folder, ":");
        if (access(arena_printf(arena, "%.*s%s%s", length, folder, length ? "/" : "", name), X_OK) == 0) return true;
        folder += length;
    }
    return false;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    (void)remove(path);
    return 0;
}

static _Noreturn void keep(char *folder, int socket) {
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, NULL);
    bool leads_group = setpgid(0, 0) == 0;
    dup2(socket, STDIN_FILENO);
    closefrom(STDIN_FILENO + 1);
    /* Made only now, when a signal to simcc's group can no longer end the one who would remove it. */
    int error = mkdtemp(folder) ? 0 : errno;
    send(STDIN_FILENO, &error, sizeof error, MSG_NOSIGNAL);
    if (error != 0) _exit(0);
    send(STDIN_FILENO, folder, strlen(folder), MSG_NOSIGNAL);
    char byte;
    while (read(STDIN_FILENO, &byte, 1) > 0) continue;
    if (leads_group) kill(0, SIGTERM);
    FOR_EACH (attempt, REMOVAL_ATTEMPTS) {
        nftw(folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
        if (access(folder, F_OK) != 0) break;
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    }
    if (leads_group) kill(0, SIGKILL);
    _exit(0);
}

static pid_t wait_for(pid_t process, int *status, int options) {
    pid_t result;
    do result = waitpid(process, status, options);
    while (result < 0 && errno == EINTR);
    return result;
}

static void workspace_close(void *resource) {
    Workspace *workspace = resource;
    if (getpid() == workspace->owner) {
        shutdown(workspace->socket, SHUT_RDWR);
        wait_for(workspace->keeper, NULL, 0);
        FOR_EACH (i, workspace->jobs.count) cc_wait(workspace->jobs.items[i]);
    }
    close(workspace->socket);
}

static bool receive(int socket, void *bytes, size_t size) {
    ssize_t received;
    do received = recv(socket, bytes, size, 0);
    while (received < 0 && errno == EINTR);
    return received == (ssize_t)size;
}

Workspace *workspace_open(Arena *arena) {
    const char *parent = getenv("TMPDIR");
    char *folder = arena_printf(arena, "%s/simcc-XXXXXX", parent && *parent ? parent : "/tmp");
    Workspace *workspace = NEW(arena, Workspace);
    int sockets[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, sockets) != 0) return NULL;
    pid_t keeper = fork();
    if (keeper == 0) keep(folder, sockets[1]);
    int error = keeper < 0 ? errno : ECHILD;
    close(sockets[1]);
    *workspace = (Workspace){arena, folder, keeper < 0 ? 0 : getpid(), keeper, sockets[0], {0}};
    arena_defer(arena, workspace_close, workspace);
    if (receive(sockets[0], &error, sizeof error) && error == 0 && receive(sockets[0], folder, strlen(folder)))
        return workspace;
    errno = error ? error : ECHILD;
    return NULL;
}

const char *workspace_path(Workspace *workspace, const char *name) {
    return arena_printf(workspace->arena, "%s/%s", workspace->folder, name);
}

const char *workspace_write(Workspace *workspace, const char *name, const void *bytes, size_t size) {
    const char *path = workspace_path(workspace, name);
    FILE *file = fopen(path, "wbe");
    if (!file) return NULL;
    bool is_written = fwrite(bytes, 1, size, file) == size;
    return fclose(file) == 0 && is_written ? path : NULL;
}

/* The compiler's own temporary files go into the workspace too. */
static CcArguments compiler_environment(Workspace *workspace) {
    CcArguments environment = {0};
    for (char **entry = environ; *entry; entry++)
        if (strncmp(*entry, "TMPDIR=", strlen("TMPDIR=")) != 0) PUSH(workspace->arena, environment, *entry);
    PUSH(workspace->arena, environment, arena_printf(workspace->arena, "TMPDIR=%s", workspace->folder));
    PUSH(workspace->arena, environment, NULL);
    return environment;
}

CcJob *cc_start(Workspace *workspace, const CcArguments *arguments) {
    Arena *arena = workspace->arena;
    CcJob *job = NEW(arena, CcJob);
    job->workspace = workspace;
    job->log = workspace_path(workspace, arena_printf(arena, "cc-%d.log", workspace->jobs.count));
    job->state = CC_FAILED;
    PUSH(arena, workspace->jobs, job);
    CcArguments command = compiler_command(arena), environment = compiler_environment(workspace);
    FOR_EACH (i, arguments->count) PUSH(arena, command, arguments->items[i]);
    PUSH(arena, command, NULL);

    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, job->log, O_WRONLY | O_CREAT, 0600);
    posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setpgroup(&attributes, workspace->keeper);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    if (posix_spawnp(&job->process, command.items[0], &files, &attributes, (char *const *)command.items,
                     (char *const *)environment.items) == 0)
        job->state = CC_RUNNING;
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    return job;
}

static CcState update(CcJob *job, int options) {
    if (job->state != CC_RUNNING) return job->state;
    int status = 0;
    pid_t ended = wait_for(job->process, &status, options);
    if (ended != 0) job->state = ended > 0 && WIFEXITED(status) && WEXITSTATUS(status) == 0 ? CC_SUCCEEDED : CC_FAILED;
    return job->state;
}

CcState cc_poll(CcJob *job) {
    return update(job, WNOHANG);
}

bool cc_wait(CcJob *job) {
    return update(job, 0) == CC_SUCCEEDED;
}

const char *cc_output(CcJob *job) {
    char *output = arena_allocate(job->workspace->arena, LONGEST_OUTPUT + 1);
    FILE *file = fopen(job->log, "rbe");
    if (!file) return output;
    size_t size = fread(output, 1, LONGEST_OUTPUT, file);
    (void)fclose(file);
    while (size > 0 && output[size - 1] == '\n') output[--size] = '\0';
    return output;
}
