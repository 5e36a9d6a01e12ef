#include "io/isolation.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/size.h"

enum { POLL_MILLISECONDS = 50 };

/* The byte before each message. */
enum { DATA_FOLLOWS, FAILURE_FOLLOWS };

static tl_status explain_silence(tl_context *ctx) {
    return TL_FAIL(ctx, "the file is damaged: the library that reads it gave up");
}

static tl_status send_bytes(tl_context *ctx, int socket, const void *data, size_t size) {
    for (size_t done = 0; done < size;) {
        const ssize_t sent = send(socket, (const char *)data + done, size - done, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR)
            return explain_silence(ctx);
        done += sent > 0 ? (size_t)sent : 0;
    }
    return TL_OK;
}

static tl_status receive_bytes(tl_context *ctx, int socket, void *data, size_t size) {
    for (size_t done = 0; done < size;) {
        TL_TRY(tl_poll(ctx));
        if (poll(&(struct pollfd){.fd = socket, .events = POLLIN}, 1, POLL_MILLISECONDS) <= 0)
            continue;
        const ssize_t got = recv(socket, (char *)data + done, size - done, 0);
        if (got <= 0)
            return explain_silence(ctx);
        done += (size_t)got;
    }
    return TL_OK;
}

tl_status tl_channel_send(tl_context *ctx, const tl_channel *channel, const void *data,
                          size_t size) {
    TL_TRY(send_bytes(ctx, channel->socket, &(char){DATA_FOLLOWS}, 1));
    return send_bytes(ctx, channel->socket, data, size);
}

tl_status tl_channel_receive(tl_context *ctx, const tl_channel *channel, void *data, size_t size) {
    char kind, cause[TL_MESSAGE_SIZE];
    TL_TRY(receive_bytes(ctx, channel->socket, &kind, 1));
    if (kind == DATA_FOLLOWS)
        return receive_bytes(ctx, channel->socket, data, size);
    TL_TRY(receive_bytes(ctx, channel->socket, cause, sizeof cause));
    return TL_FAIL(ctx, "%.*s", TL_MESSAGE_SIZE - 1, cause);
}

static size_t page_bytes(void) {
    return (size_t)sysconf(_SC_PAGESIZE);
}

void tl_isolated_forget(void *data, size_t size) {
    const size_t page = page_bytes(), skipped = (page - (uintptr_t)data % page) % page;
    if (size > skipped)
        madvise((char *)data + skipped, (size - skipped) / page * page, MADV_DONTNEED);
}

/* SIZE_MAX where the system does not tell. */
static size_t address_space_bytes(void) {
    char pages[32] = "";
    const int status = open("/proc/self/statm", O_RDONLY);
    const bool known = status >= 0 && read(status, pages, sizeof pages - 1) > 0;
    return known ? strtoull(pages, NULL, 10) * page_bytes() : SIZE_MAX;
}

/* Limits the child's processor time and memory. If a stricter limit is in force, setrlimit fails
 * and that limit stays. */
static void confine(size_t seconds, size_t bytes) {
    const size_t space = tl_size_add(address_space_bytes(), bytes);
    setrlimit(RLIMIT_AS, &(struct rlimit){space, space});
    setrlimit(RLIMIT_CPU, &(struct rlimit){seconds, seconds});
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    const int nowhere = open("/dev/null", O_WRONLY);
    dup2(nowhere, STDOUT_FILENO);
    dup2(nowhere, STDERR_FILENO);
}

/* Leaves by _exit, so that nothing of the parent's is flushed or finalised twice. */
_Noreturn static void run_child(tl_isolated_task *task, const void *job, int socket) {
    tl_context ctx;
    tl_context_init(&ctx);
    ctx.threads = 1;
    if (task(&ctx, &(tl_channel){.socket = socket}, job) != TL_OK &&
        send_bytes(&ctx, socket, &(char){FAILURE_FOLLOWS}, 1) == TL_OK)
        send_bytes(&ctx, socket, ctx.message, sizeof ctx.message);
    _exit(0);
}

static void end_child(void *handle) {
    const tl_channel *channel = handle;
    close(channel->socket);
    if (channel->child <= 0 || waitpid(channel->child, NULL, WNOHANG) != 0)
        return;
    kill(channel->child, SIGKILL);
    while (waitpid(channel->child, NULL, 0) < 0 && errno == EINTR)
        continue;
}

tl_status tl_isolate(tl_context *ctx, tl_isolated_task *task, const void *job, size_t seconds,
                     size_t bytes, const tl_channel **channel) {
    TL_SCRATCH(ctx, tl_channel, ours, 1);
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return TL_FAIL(ctx, "cannot start the reader: %s", strerror(errno));
    *ours = (tl_channel){.socket = ends[0], .child = fork()};
    if (ours->child == 0) {
        close(ends[0]);
        confine(seconds, bytes);
        run_child(task, job, ends[1]);
    }
    const int cause = errno;
    close(ends[1]);
    *channel = ours;
    TL_TRY(tl_defer(ctx, end_child, ours));
    return ours->child > 0 ? TL_OK : TL_FAIL(ctx, "cannot start the reader: %s", strerror(cause));
}
