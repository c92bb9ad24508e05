/* Everything that odesat says goes through here: to the program's handler, or to stderr. */
#pragma once
#include "../base/platform.h"
#include "../base/status.h"

enum { MAX_MESSAGE = 1024 };

void ods_set_message_handler(void (*handler)(const char *message, void *user), void *user);

/* `only_once` drops a text that has been said before. */
void ods_send_message(bool only_once, const char *format, ...) PRINTF_LIKE(2, 3);
#define ods_say(...) ods_send_message(false, __VA_ARGS__)
#define ods_say_once(...) ods_send_message(true, __VA_ARGS__)

/* Null if the status is no fault. */
const char *ods_reason_for(Status status);

/* Explains a refused query, the first time that it happens for this reason. */
void ods_warn_once(Status status, bool has_fallback);
void ods_forget_warnings(void);
