#include "reports/progress.h"

#include "base/file.h"

#include <stdbool.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum {
    FIRST_LOG_GAP_S = 10,
    LAST_LOG_GAP_S = 600,
};

static bool is_showing;

/* Past the stream, which lets no control character through. */
static void control(const char *codes)
{
    file_write_all(STDERR_FILENO, codes, strlen(codes));
}

void progress_finish(void)
{
    if (is_showing) {
        control("\r\033[K");
    }
    is_showing = false;
}

/* The gaps grow, so that a night's log stays short. */
static bool is_time_to_log(void)
{
    static gint64 first_s;
    static gint64 next_s;
    gint64 now_s = g_get_monotonic_time() / G_USEC_PER_SEC;
    bool is_due = first_s && now_s >= next_s;
    if (!first_s || is_due) {
        first_s = first_s ? first_s : now_s;
        next_s = now_s + CLAMP((now_s - first_s) / 5, FIRST_LOG_GAP_S, LAST_LOG_GAP_S);
    }
    return is_due;
}

void progress_update(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *line = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    struct winsize window = {0};
    if (ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0) {
        control("\r");
        fprintf(stderr, "%.*s", window.ws_col ? window.ws_col - 1 : 79, line);
        control("\033[K");
        is_showing = true;
    } else if (is_time_to_log()) {
        fprintf(stderr, "%s\n", line);
    }
}

void progress_announce(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *line = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    progress_finish();
    fprintf(stderr, "%s\n", line);
}

void progress_trace(const char *format, ...)
{
    if (!g_getenv("TRIAGE_TRACE")) {
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *line = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    fprintf(stderr, "trace: %s\n", line);
}
