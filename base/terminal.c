#include "base/terminal.h"

#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

enum {
    C1_LEAD = 0xC2, /* U+0080 to U+00BF, of which those below U+00A0 are controls */
    C1_END = 0xA0,
};

typedef struct {
    int fd;
    unsigned owed; /* continuation bytes that the present character still has */
    bool holds_lead;
    int problem; /* an errno */
} Stream;

static Stream streams[] = {{STDOUT_FILENO}, {STDERR_FILENO}};

static void append_byte(Stream *stream, GString *text, guchar byte)
{
    bool continues = stream->owed && (byte & 0xC0) == 0x80;
    bool is_c1 = byte >= 0x80 && byte < C1_END && (!continues || stream->holds_lead);
    if (stream->holds_lead && !is_c1) {
        g_string_append_c(text, (char)C1_LEAD);
    }
    stream->owed = continues ? stream->owed - 1 : (unsigned)g_utf8_skip[byte] - 1;
    stream->holds_lead = byte == C1_LEAD;
    if (is_c1 || (g_ascii_iscntrl(byte) && byte != '\n' && byte != '\t')) {
        g_string_append_printf(text, "\\u%04x", byte);
    } else if (!stream->holds_lead) {
        g_string_append_c(text, (char)byte);
    }
}

static ssize_t write_escaped(void *cookie, const char *bytes, size_t size)
{
    Stream *stream = cookie;
    g_autoptr(GString) text = g_string_sized_new(size);
    for (size_t i = 0; i < size; i++) {
        append_byte(stream, text, (guchar)bytes[i]);
    }
    if (!file_write_all(stream->fd, text->str, text->len)) {
        stream->problem = errno;
        return 0;
    }
    return (ssize_t)size;
}

/* At exit, because GLib itself exits after --help. A reader that has gone needs no message. */
static void check_output(void)
{
    fflush(stdout);
    if (streams[0].problem && streams[0].problem != EPIPE) {
        fprintf(stderr, "triage: standard output: %s\n", g_strerror(streams[0].problem));
    }
    if (streams[0].problem) {
        _exit(2);
    }
}

/* Unlike SIG_IGN, a handler is not passed on to other programs. */
static void ignore(int number)
{
    (void)number;
}

void terminal_guard_streams(void)
{
    /* Otherwise the next file to be opened would take the stream's place. */
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++) {
        if (fcntl(fd, F_GETFD) < 0) {
            open("/dev/null", fd == STDIN_FILENO ? O_WRONLY : O_RDONLY);
        }
    }
    signal(SIGPIPE, ignore);
    stdout = fopencookie(&streams[0], "w", (cookie_io_functions_t){.write = write_escaped});
    stderr = fopencookie(&streams[1], "w", (cookie_io_functions_t){.write = write_escaped});
    setvbuf(stdout, NULL, isatty(STDOUT_FILENO) ? _IOLBF : _IOFBF, BUFSIZ);
    setvbuf(stderr, NULL, _IONBF, 0);
    atexit(check_output);
}
