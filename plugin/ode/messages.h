/* Everything that odesat says goes through here: to the program's handler, or to stderr. */
#pragma once
#include "../base/platform.h"
#include "../base/status.h"

enum { MAX_MESSAGE = 1024 };

void ods_say(const char *format, ...) PRINTF_LIKE(1, 2);
void ods_set_message_handler(void (*handler)(const char *message, void *user), void *user);

/* Says each text only once. */
void ods_say_once(const char *format, ...) PRINTF_LIKE(1, 2);

/* Null if the status is no fault. */
const char *ods_reason_for(Status status);

/* Explains a refused query, the first time that it happens for this reason. */
void ods_warn_once(Status status, bool has_fallback);
void ods_forget_warnings(void);
