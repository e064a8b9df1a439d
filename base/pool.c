#include "base/pool.h"

#include "base/channel.h"
#include "base/process.h"

#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    TICK_MS = 100,
    MAX_RESTARTS = 20,
};

struct Lane {
    const PoolPlan *plan;
    unsigned index;
    unsigned restarts;
    Process process;
    GByteArray *unsent; /* the parent never blocks on a busy lane */
    gint *tickets;
};

unsigned lane_index(const Lane *lane)
{
    return lane->index;
}

unsigned lane_restarts(const Lane *lane)
{
    return lane->restarts;
}

void lane_report(Lane *lane, json_t *event)
{
    if (!channel_send(lane->process.socket, event, NULL, 0)) {
        _exit(1);
    }
    json_decref(event);
}

json_t *lane_poll(Lane *lane)
{
    struct pollfd ready = {lane->process.socket, POLLIN};
    return poll(&ready, 1, 0) > 0 ? channel_receive(lane->process.socket, NULL) : NULL;
}

unsigned lane_take_ticket(Lane *lane)
{
    return g_atomic_int_add(lane->tickets, 1);
}

static void run_lane(int socket, void *context)
{
    Lane *lane = context;
    lane->process.socket = socket;
    g_autoptr(GError) error = NULL;
    bool ok = lane->plan->work(lane, lane->plan->context, &error);
    lane_report(lane, json_pack("{s:o}", "lane-ended", json_text(ok ? NULL : error->message)));
}

static bool start_lane(Lane *lane, GError **error)
{
    g_byte_array_set_size(lane->unsent, 0);
    return process_start(&lane->process, run_lane, lane, error);
}

static bool restart_lane(Lane *lane, GError **error)
{
    int status = process_stop(&lane->process);
    /* Anything but SIGKILL is our own crash, which must not pass in silence. */
    if (!WIFSIGNALED(status) || WTERMSIG(status) != SIGKILL || ++lane->restarts > MAX_RESTARTS) {
        return error_set(error, "job %u ended unexpectedly (%s)", lane->index,
                         WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "exit");
    }
    return start_lane(lane, error);
}

static bool receive_event(const PoolPlan *plan, Lane *lanes, Lane *lane, GError **error)
{
    g_autoptr(json_t) event = channel_receive(lane->process.socket, NULL);
    if (!event) {
        return restart_lane(lane, error);
    }
    const json_t *ended = json_object_get(event, "lane-ended");
    if (ended) {
        process_stop(&lane->process);
        return json_is_null(ended) || error_set(error, "%s", json_string_value(ended));
    }
    bool share = false;
    if (!plan->on_event(event, &share, plan->context, error)) {
        return false;
    }
    for (unsigned i = 0; share && i < plan->lanes; i++) {
        if (&lanes[i] != lane && lanes[i].process.pid) {
            channel_encode(lanes[i].unsent, event, NULL, 0);
        }
    }
    return true;
}

/* Serves whichever lanes are ready. Sets *done once none is left. */
static bool serve_lanes(const PoolPlan *plan, Lane *lanes, bool *done, GError **error)
{
    g_autofree struct pollfd *ready = g_new0(struct pollfd, plan->lanes);
    *done = true;
    for (unsigned i = 0; i < plan->lanes; i++) {
        ready[i] = (struct pollfd){lanes[i].process.socket, POLLIN | (lanes[i].unsent->len ? POLLOUT : 0)};
        *done = *done && !lanes[i].process.pid;
    }
    if (*done || poll(ready, plan->lanes, TICK_MS) <= 0) {
        return true;
    }
    for (unsigned i = 0; i < plan->lanes; i++) {
        GByteArray *unsent = lanes[i].unsent;
        if (ready[i].revents & POLLOUT) {
            ssize_t sent = send(ready[i].fd, unsent->data, unsent->len, MSG_DONTWAIT | MSG_NOSIGNAL);
            g_byte_array_remove_range(unsent, 0, MAX(sent, 0));
        }
        if ((ready[i].revents & ~POLLOUT) && !receive_event(plan, lanes, &lanes[i], error)) {
            return false;
        }
    }
    return true;
}

bool pool_run(const PoolPlan *plan, GError **error)
{
    gint *tickets = mmap(NULL, sizeof *tickets, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (tickets == MAP_FAILED) {
        return error_set(error, "cannot map shared memory");
    }
    g_autofree Lane *lanes = g_new0(Lane, plan->lanes);
    bool ok = true;
    for (unsigned i = 0; i < plan->lanes; i++) {
        lanes[i] = (Lane){plan, i, 0, {0, -1}, g_byte_array_new(), tickets};
        ok = ok && start_lane(&lanes[i], error);
    }
    gint64 next_tick_us = 0;
    for (bool done = false; ok && !done && !process_interrupted();) {
        ok = serve_lanes(plan, lanes, &done, error);
        if (ok && !done && plan->on_tick && g_get_monotonic_time() >= next_tick_us) {
            next_tick_us = g_get_monotonic_time() + TICK_MS * G_TIME_SPAN_MILLISECOND;
            ok = plan->on_tick(&done, plan->context, error);
        }
    }
    for (unsigned i = 0; i < plan->lanes; i++) {
        if (lanes[i].process.pid) {
            process_stop(&lanes[i].process);
        }
        g_byte_array_unref(lanes[i].unsent);
    }
    munmap(tickets, sizeof *tickets);
    return ok;
}
