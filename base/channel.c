#include "base/channel.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>

typedef struct {
    guint32 head_size;
    guint32 body_size;
} Frame;

void channel_encode(GByteArray *frames, const json_t *head, const void *body, size_t size)
{
    g_autofree char *text = json_dumps(head, JSON_COMPACT);
    g_assert(text);
    Frame frame = {strlen(text), size};
    g_byte_array_append(frames, (const guint8 *)&frame, sizeof frame);
    g_byte_array_append(frames, (const guint8 *)text, frame.head_size);
    if (size) {
        g_byte_array_append(frames, body, size);
    }
}

bool channel_send(int socket, const json_t *head, const void *body, size_t size)
{
    g_autoptr(GByteArray) frame = g_byte_array_new();
    channel_encode(frame, head, body, size);
    return channel_send_encoded(socket, frame);
}

bool channel_send_encoded(int socket, const GByteArray *frame)
{
    for (size_t done = 0; done < frame->len;) {
        ssize_t sent = send(socket, frame->data + done, frame->len - done, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR) {
            return false;
        }
        done += MAX(sent, 0);
    }
    return true;
}

static bool receive_all(int socket, void *buffer, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t got = recv(socket, (char *)buffer + done, size - done, 0);
        if (got == 0 || (got < 0 && errno != EINTR)) {
            return false;
        }
        done += MAX(got, 0);
    }
    return true;
}

json_t *channel_receive(int socket, GBytes **body)
{
    Frame frame = {0};
    if (!receive_all(socket, &frame, sizeof frame)) {
        return NULL;
    }
    g_autofree char *head = g_malloc(frame.head_size);
    g_autofree char *bytes = g_malloc((size_t)frame.body_size + 1);
    if (!receive_all(socket, head, frame.head_size) || !receive_all(socket, bytes, frame.body_size)) {
        return NULL;
    }
    bytes[frame.body_size] = '\0';
    json_t *parsed = json_loadb(head, frame.head_size, 0, NULL);
    if (parsed && body) {
        *body = g_bytes_new_take(g_steal_pointer(&bytes), frame.body_size);
    }
    return parsed;
}
