#include "ode/messages.h"

#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>

static void (*current_handler)(const char *message, void *user);
static void *current_user;
static atomic_uint warned;

void ods_set_message_handler(void (*handler)(const char *message, void *user), void *user)
{
    current_handler = handler;
    current_user = user;
}

void ods_say(const char *format, ...)
{
    char message[512];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    if (current_handler) current_handler(message, current_user);
    else (void)fprintf(stderr, "odesat: %s\n", message);
}

void ods_warn_once(Status status, bool has_fallback)
{
    static const char *const reasons[STATUS_KINDS] = {
        [STATUS_BAD_POINTS] = "a geom has a point or length that is NaN, infinite or beyond 1e15",
        [STATUS_BAD_SIZE] = "a sphere, capsule, cylinder or ray has a size that is negative, NaN or beyond 1e15",
        [STATUS_BAD_POSE] = "a geom has a pose that is NaN, infinite or not a rotation",
        [STATUS_BAD_TERRAIN] = "a triangle of a trimesh or a heightfield is NaN, infinite or beyond 1e15",
        [STATUS_TOO_MANY_TRIANGLES] = "a convex geom lies over more than two million triangles",
        [STATUS_TOO_MANY_POINTS] = "a convex geom has more than 65,535 points",
        [STATUS_NO_MEMORY] = "a query ran out of memory",
        [STATUS_OVER_LIMIT] = "a hull is too large for ODESAT_MEMORY_LIMIT",
    };
    unsigned bit = 1u << status;
    if (reasons[status] && !(atomic_fetch_or(&warned, bit) & bit))
        ods_say("warning: %s; %s", reasons[status],
                has_fallback ? "the previous collider handles it" : "it gets no contacts");
}

void ods_forget_warnings(void) { atomic_store(&warned, 0); }
