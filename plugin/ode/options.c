#include "options.h"

#include "../base/text.h"
#include "messages.h"

#include <stdio.h>
#include <stdlib.h>

enum { TEXT_SIZE = 48 };

typedef struct {
    char text[TEXT_SIZE];
} Text;

typedef struct Option {
    const char *name, *variable, *standard, *valid;
    /* Writes the value into the options, and rewrites the text in its usual spelling. */
    bool (*parse)(const struct Option *option, Text *text, Options *options);
    size_t flag; /* the offset of a switch's bool */
} Option;

static bool is(const Text *text, const char *word) { return strcmp(text->text, word) == 0; }

static bool spell(Text *text, const char *word)
{
    (void)snprintf(text->text, sizeof text->text, "%s", word);
    return true;
}

static bool is_on(const Text *t) { return is(t, "1") || is(t, "on") || is(t, "yes") || is(t, "true") || is(t, "y"); }

static bool is_off(const Text *t)
{
    return is(t, "0") || is(t, "off") || is(t, "no") || is(t, "false") || is(t, "n") || is(t, "none");
}

/* Without spaces or quotes at the ends, and in lower case by rules that no locale can change. */
static Text tidied(const char *raw)
{
    static const char padding[] = " \t\r\n\"'";
    Text text = {{0}};
    raw += strspn(raw, padding);
    size_t size = strlen(raw);
    while (size > 0 && strchr(padding, raw[size - 1])) size--;
    for (size_t i = 0; i < size && i < TEXT_SIZE - 1; i++)
        text.text[i] = (char)(raw[i] >= 'A' && raw[i] <= 'Z' ? raw[i] - 'A' + 'a' : raw[i]);
    if (size >= TEXT_SIZE) text.text[TEXT_SIZE - 2] = '~'; /* so that a cut value is never valid */
    return text;
}

/* Takes a decimal point in every locale, and a decimal comma too. Returns the rest, or null. */
static const char *read_number(Text *text, double *number)
{
    char *comma = strchr(text->text, ',');
    char *rest;
    if (comma) *comma = '.';
    *number = ods_read_plain_number(text->text, &rest);
    return rest > text->text && isfinite(*number) && *number >= 0 ? rest + strspn(rest, " ") : NULL;
}

static bool parse_switch(const Option *option, Text *text, Options *options)
{
    *((bool *)options + option->flag) = is_on(text);
    return (is_on(text) && spell(text, "on")) || (is_off(text) && spell(text, "off"));
}

static bool parse_cache(const Option *option, Text *text, Options *options)
{
    if (is_on(text)) spell(text, option->standard);
    if (is_off(text)) spell(text, "off");
    options->settings.cache = is(text, "off") ? CACHE_OFF : is(text, "features") ? CACHE_FEATURES : CACHE_RECYCLE;
    return is(text, "off") || is(text, "features") || is(text, "recycle");
}

static bool parse_distance(const Option *option, Text *text, Options *options)
{
    (void)option;
    const char *rest = read_number(text, &options->settings.recycle_distance);
    return rest && !*rest && options->settings.recycle_distance <= 1;
}

static bool parse_simd(const Option *option, Text *text, Options *options)
{
    if (is_on(text) || is(text, option->standard)) spell(text, ods_backend(0)->name);
    if (is_off(text)) spell(text, "scalar");
    for (int i = 0; (options->settings.backend = ods_backend(i)); i++)
        if (is(text, options->settings.backend->name)) return true;
    return false;
}

static bool parse_memory(const Option *option, Text *text, Options *options)
{
    static const char prefixes[] = "kmgt";
    options->settings.memory_limit = SIZE_MAX;
    if (is_off(text)) return spell(text, option->standard);
    double bytes;
    const char *unit = strchr(text->text, ',') ? NULL : read_number(text, &bytes); /* 1,024M is ambiguous */
    if (!unit) return false;
    const char *prefix = *unit ? strchr(prefixes, *unit) : NULL;
    if (prefix) {
        bytes = ldexp(bytes, 10 * (int)(prefix - prefixes + 1));
        unit += unit[1] == 'i' ? 2 : 1;
    }
    if (bytes < (double)(SIZE_MAX / 2)) options->settings.memory_limit = (size_t)bytes;
    return bytes >= MIN_MEMORY_LIMIT && (!*unit || strcmp(unit, "b") == 0);
}

static bool parse_compare(const Option *option, Text *text, Options *options)
{
    if (is_on(text)) spell(text, "odesat");
    if (is_off(text)) spell(text, option->standard);
    options->compare = is(text, "odesat") ? COMPARE_FEED_ODESAT : is(text, "stock") ? COMPARE_FEED_STOCK : COMPARE_OFF;
    return options->compare != COMPARE_OFF || is(text, "off");
}

static bool parse_pairs(const Option *option, Text *text, Options *options)
{
    options->only_convex_pairs = is(text, "convex");
    return options->only_convex_pairs || is(text, option->standard);
}

#if defined(ON_X86_64)
#define SIMD_NAMES "auto, avx2 (if the processor has it), sse2, scalar"
#elif defined(ON_AARCH64)
#define SIMD_NAMES "auto, neon, scalar"
#else
#define SIMD_NAMES "auto, scalar"
#endif
#define SWITCH(field) "on, off (or 1, 0, yes, no, true, false)", parse_switch, offsetof(Options, field)

#define KIND_SWITCH(KIND, name, ...) {#name, "ODESAT_" #KIND, "on", SWITCH(kinds[SHAPE_##KIND])},

static const Option TABLE[] = {
    {"cache", "ODESAT_CACHE", "recycle", "recycle, features, off", parse_cache, 0},
    {"recycle_distance", "ODESAT_RECYCLE_DISTANCE", "0.005", "a number from 0 to 1, in radii", parse_distance, 0},
    {"simd", "ODESAT_SIMD", "auto", SIMD_NAMES, parse_simd, 0},
    {"memory_limit", "ODESAT_MEMORY_LIMIT", "none", "none, or a size from 1M up, such as 64M or 2G", parse_memory, 0},
    {"pairs", "ODESAT_PAIRS", "all", "all, convex", parse_pairs, 0},
    {"static_arrays", "ODESAT_STATIC_ARRAYS", "off", SWITCH(settings.trust_arrays)},
    {"convex_meshes", "ODESAT_CONVEX_MESHES", "off", SWITCH(convex_meshes)},
    {"disable", "ODESAT_DISABLE", "off", SWITCH(disable)},
    {"verbose", "ODESAT_VERBOSE", "off", SWITCH(verbose)},
    {"stats", "ODESAT_STATS", "off", SWITCH(stats)},
    {"compare", "ODESAT_COMPARE", "off", "odesat, stock, off", parse_compare, 0},
    EACH_OPTIONAL_KIND(KIND_SWITCH)};

static Options in_force;
static struct {
    Text value, last_rejected;
    bool set_by_program;
} states[COUNT_OF(TABLE)];

static bool assign(int index, Text text)
{
    Options changed = in_force;
    if (!TABLE[index].parse(&TABLE[index], &text, &changed)) return false;
    in_force = changed;
    states[index].value = text;
    return true;
}

static void read_variable(int index)
{
    const Option *option = &TABLE[index];
    const char *raw = getenv(option->variable);
    Text text = tidied(raw ? raw : "");
    if (text.text[0] && assign(index, text)) return;
    assign(index, tidied(option->standard));
    if (text.text[0] && !is(&text, states[index].last_rejected.text))
        ods_say("warning: %s=%s is not understood, so it stays %s. Valid: %s", option->variable, text.text,
                option->standard, option->valid);
    states[index].last_rejected = text;
}

static void read_environment(void)
{
    for (int i = 0; i < COUNT_OF(TABLE); i++)
        if (!states[i].set_by_program) read_variable(i);
}

const Options *ods_options(void)
{
    static Once once = NOT_YET;
    ods_run_once(&once, read_environment);
    return &in_force;
}

void ods_options_refresh(void)
{
    ods_options();
    read_environment();
}

static int index_of(const char *name)
{
    Text text = tidied(name ? name : "");
    ods_options();
    for (int i = 0; i < COUNT_OF(TABLE); i++)
        if (is(&text, TABLE[i].name) || is(&text, tidied(TABLE[i].variable).text)) return i;
    return -1;
}

static void list_names(const char *unknown)
{
    char names[256] = "";
    for (int i = 0; i < COUNT_OF(TABLE); i++) append_text(names, sizeof names, "%s%s", i ? ", " : "", TABLE[i].name);
    ods_say("there is no option \"%.60s\". Valid: %s", unknown ? unknown : "", names);
}

bool ods_options_set(const char *name, const char *value)
{
    int index = index_of(name);
    if (index < 0) {
        list_names(name);
        return false;
    }
    if (!value) {
        read_variable(index);
    } else if (!assign(index, tidied(value))) {
        ods_say("option %s cannot be \"%.60s\". Valid: %s", TABLE[index].name, value, TABLE[index].valid);
        return false;
    }
    states[index].set_by_program = value != NULL;
    return true;
}

const char *ods_options_get(const char *name)
{
    int index = index_of(name);
    return index < 0 ? NULL : states[index].value.text;
}
