#include "linalg/spectral/stoppable.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/size.h"

/* Up to this side a decomposition takes under a second, and so needs no child. */
enum { MOST_SIDE_AT_ONCE = 1024, POLL_MILLISECONDS = 50 };

#define RESULT_COUNT(work) (sizeof(work)->results / sizeof *(work)->results)

tl_status tl_reserve_for_child(tl_context *ctx, size_t side, size_t matrices) {
    const size_t items =
        side > MOST_SIDE_AT_ONCE ? tl_size_mul(tl_size_mul(side, side), matrices) : 0;
    return tl_scratch(ctx, items, sizeof(double)) ? TL_OK : TL_FAILED;
}

static void send_or_exit(int pipe, tl_bytes part) {
    while (part.bytes > 0) {
        const ssize_t sent = write(pipe, part.data, part.bytes);
        if (sent > 0)
            part = (tl_bytes){(char *)part.data + sent, part.bytes - (size_t)sent};
        else if (errno != EINTR)
            _exit(1);
    }
}

/* Leaves by _exit, so that nothing of the parent's is flushed twice, and never outlives it. */
_Noreturn static void work_as_child(const tl_decomposition *work, pid_t parent, int pipe) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    bool converged = getppid() == parent && work->run(work->job);
    send_or_exit(pipe, (tl_bytes){&converged, sizeof converged});
    for (size_t i = 0; converged && i < RESULT_COUNT(work); i++)
        send_or_exit(pipe, work->results[i]);
    _exit(0);
}

static tl_status receive(tl_context *ctx, int pipe, tl_bytes part) {
    while (part.bytes > 0) {
        const int ready = poll(&(struct pollfd){pipe, POLLIN, 0}, 1, POLL_MILLISECONDS);
        TL_TRY(tl_poll(ctx));
        const ssize_t got = ready > 0 ? read(pipe, part.data, part.bytes) : 0;
        if (ready > 0 && got <= 0)
            return TL_FAIL(ctx,
                           "the decomposition's process was ended, perhaps for want of memory");
        part = (tl_bytes){(char *)part.data + got, part.bytes - (size_t)got};
    }
    return TL_OK;
}

static tl_status receive_results(tl_context *ctx, const tl_decomposition *work, int pipe,
                                 bool *converged) {
    TL_TRY(receive(ctx, pipe, (tl_bytes){converged, sizeof *converged}));
    for (size_t i = 0; *converged && i < RESULT_COUNT(work); i++)
        TL_TRY(receive(ctx, pipe, work->results[i]));
    return TL_OK;
}

static tl_status run_in_child(tl_context *ctx, const tl_decomposition *work, bool *converged) {
    int ends[2] = {-1, -1};
    const pid_t parent = getpid(), child = pipe2(ends, O_CLOEXEC) == 0 ? fork() : -1;
    if (child == 0)
        work_as_child(work, parent, ends[1]);
    tl_status status = TL_OK;
    if (child < 0)
        status = TL_FAIL(ctx, "cannot start the decomposition's process: %s", strerror(errno));
    close(ends[1]);
    if (child > 0) {
        status = receive_results(ctx, work, ends[0], converged);
        if (waitpid(child, NULL, WNOHANG) == 0 && kill(child, SIGKILL) == 0)
            TEMP_FAILURE_RETRY(waitpid(child, NULL, 0));
    }
    close(ends[0]);
    return status;
}

tl_status tl_decompose_stoppably(tl_context *ctx, const tl_decomposition *work) {
    bool converged = false;
    if (work->side > MOST_SIDE_AT_ONCE)
        TL_TRY(run_in_child(ctx, work, &converged));
    else
        converged = work->run(work->job);
    return converged ? tl_poll(ctx) : TL_FAIL(ctx, "the decomposition did not converge");
}
