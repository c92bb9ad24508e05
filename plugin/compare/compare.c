#include "compare.h"

#include "../ode/options.h"
#include "../ode/shapes.h"
#include "judge.h"
#include "measure.h"
#include "raw_shapes.h"
#include "stopwatch.h"
#include "tally.h"

static int ask_odesat(bool single, ShapeKind partner, const Call *call)
{
    return ods_colliders[single][partner](call->convex, call->other, call->flags, call->contacts, call->skip);
}

/* Keeps the deepest contact, and then the first of the others. */
static void read_answer(const Call *call, bool single, int count, Answer *answer)
{
    answer->count = count;
    answer->sound = true;
    answer->overlap = NAN;
    for (ptrdiff_t i = 0; i < count; i++) {
        Contact contact = read_contact((char *)call->contacts + i * call->skip, single);
        answer->sound &= is_sound(&contact);
        bool is_deepest = i > 0 && isgreater(contact.depth, answer->contacts[0].depth);
        if (i < KEPT_CONTACTS) answer->contacts[i] = is_deepest ? answer->contacts[0] : contact;
        if (is_deepest) answer->contacts[0] = contact;
    }
}

static int time_collider(Side side, bool single, ShapeKind partner, const Call *call, int64_t *nanoseconds)
{
    if (side == SIDE_STOCK) return ods_time_stock(ods_bindings[single].previous[partner], single, call, nanoseconds);
    Stopwatch stopwatch = ods_start_stopwatch();
    int count = ask_odesat(single, partner, call);
    *nanoseconds = ods_read_stopwatch(stopwatch);
    return count;
}

static int ask_both(const Call *call, bool single, const Shape shapes[2], Side fed_by)
{
    static unsigned turn; /* whoever goes second finds the geoms in the processor's cache */
    Results *results = ods_results();
    ShapeKind partner = shapes[1].kind;
    SpareContacts spare;
    const Call aside = call_aside(*call, &spare);
    Answer answers[SIDES];
    int64_t nanoseconds[SIDES];
    ods_lock_comparisons();
    turn = turn * 1664525u + 1013904223u; /* a plain count would keep step with a program's own cycle of pairs */
    for (unsigned i = 0; i < SIDES; i++) {
        Side side = (Side)(i ^ turn >> 31);
        const Call *own = side == fed_by ? call : &aside;
        results->running = number_of_call(side, SHAPE_CONVEX, partner);
        read_answer(own, single, time_collider(side, single, partner, own, &nanoseconds[side]), &answers[side]);
    }
    results->running = 0;
    ods_tally_call(GROUP_SERVED, SHAPE_CONVEX, partner, nanoseconds);
    ods_judge_answers(results, shapes, answers, query_settings_of(call->flags, partner).yes_or_no);
    ods_unlock_comparisons();
    return answers[fed_by].count > 0 ? answers[fed_by].count : 0;
}

static int compare(Call call, bool single, ShapeKind partner)
{
    Side fed_by = ods_options()->compare == COMPARE_FEED_STOCK ? SIDE_STOCK : SIDE_ODESAT;
    ShapePair pair;
    read_shapes(call.convex, call.other, single, partner, &pair);
    /* Stock can hang on what is not finite, and a program that is fed by odesat would never have called it. */
    if ((fed_by == SIDE_ODESAT && !ods_can_compare(pair.shapes)) || !ods_begin_measuring())
        return fed_by == SIDE_ODESAT ? ask_odesat(single, partner, &call)
                                     : ods_call_entry(ods_bindings[single].previous[partner], single, &call);
    int count = ask_both(&call, single, pair.shapes, fed_by);
    ods_end_measuring();
    return count;
}

#define COMPARERS(KIND, name, ...) DEFINE_COLLIDERS(compare, KIND, name)
EACH_PARTNER(COMPARERS)
ColliderFunction *const ods_comparers[2][SHAPE_KINDS] = {EACH_PARTNER(COLLIDER_SLOTS)};
