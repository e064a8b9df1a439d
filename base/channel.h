/* Messages between our processes over a stream socket: a JSON head, then raw bytes. */
#pragma once

#include "base/json.h"

#include <stdbool.h>

void channel_encode(GByteArray *frames, const json_t *head, const void *body, size_t size);
bool channel_send(int socket, const json_t *head, const void *body, size_t size);
bool channel_send_encoded(int socket, const GByteArray *frame);

/* Blocks. NULL if the other side has gone. *body, if asked for, is followed by a NUL that its size omits. */
json_t *channel_receive(int socket, GBytes **body);
