#include "messages.h"

#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>

static void (*current_handler)(const char *message, void *user);
static void *current_user;
static _Atomic uint32_t said[256]; /* hashes of texts, from the front */

void ods_set_message_handler(void (*handler)(const char *message, void *user), void *user)
{
    current_handler = handler;
    current_user = user;
}

static bool is_new(const char *message)
{
    uint32_t hash = 1;
    for (const char *letter = message; *letter; letter++) hash = 31 * hash + (unsigned char)*letter;
    hash |= 1u << 31;
    for (size_t i = 0; i < sizeof said / sizeof *said; i++) {
        uint32_t found = 0;
        if (atomic_compare_exchange_strong(&said[i], &found, hash)) return true;
        if (found == hash) break;
    }
    return false;
}

void ods_send_message(bool only_once, const char *format, ...)
{
    char message[MAX_MESSAGE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    if (only_once && !is_new(message)) return;
    if (current_handler) current_handler(message, current_user);
    else (void)fprintf(stderr, "odesat: %s\n", message);
}

const char *ods_reason_for(Status status)
{
    static const char *const reasons[STATUS_KINDS] = {
        [STATUS_BAD_POINTS] = "a geom has a point or length that is NaN, infinite or beyond 1e15",
        [STATUS_BAD_SIZE] = "a sphere, capsule, cylinder or ray has a size that is negative, NaN or beyond 1e15",
        [STATUS_BAD_POSE] = "a geom has a pose that is NaN, infinite or not a rotation",
        [STATUS_BAD_TRIANGLE] = "a triangle of a trimesh or a heightfield is NaN, infinite or beyond 1e15",
        [STATUS_TOO_MANY_TRIANGLES] = "a geom lies over more than two million triangles",
        [STATUS_TOO_MANY_POINTS] = "a convex geom has more than 4,194,304 points",
        [STATUS_NO_MEMORY] = "a query ran out of memory",
        [STATUS_OVER_LIMIT] = "a hull is too large for ODESAT_MEMORY_LIMIT",
    };
    return reasons[status];
}

void ods_warn_once(Status status, bool has_fallback)
{
    ods_say_once("warning: %s; %s%s", ods_reason_for(status),
                 has_fallback ? "the previous collider handles it" : "it gets no contacts",
                 status == STATUS_BAD_TRIANGLE ? ", and each query looks at every triangle of such a trimesh" : "");
}

void ods_forget_warnings(void)
{
    for (size_t i = 0; i < sizeof said / sizeof *said; i++) atomic_store(&said[i], 0);
}
