#include "compare.h"

#include "../ode/options.h"
#include "../ode/shapes.h"
#include "judge.h"
#include "measure.h"
#include "raw_shapes.h"
#include "stopwatch.h"
#include "tally.h"

/* Keeps the deepest contact or a ray's nearest, and then the first of the others. */
static void read_answer(const Call *call, bool single, bool is_ray, int count, Answer *answer)
{
    answer->count = count;
    answer->sound = true;
    answer->fault = NO_FAULT;
    answer->overlap = NAN;
    for (ptrdiff_t i = 0; i < count; i++) {
        Contact contact = read_contact(slot_of(call, i), single);
        answer->sound &= is_sound(&contact);
        bool is_deepest = i > 0 && (is_ray ? isless(contact.depth, answer->contacts[0].depth)
                                           : isgreater(contact.depth, answer->contacts[0].depth));
        if (i < KEPT_CONTACTS) answer->contacts[i] = is_deepest ? answer->contacts[0] : contact;
        if (is_deepest) answer->contacts[0] = contact;
    }
}

static int ask(Side side, bool single, const ShapeKind kinds[2], const Call *call)
{
    return side == SIDE_ODESAT ? call_function(ods_colliders[single][kinds[0]][kinds[1]], call)
                               : ods_call_entry(ods_bindings[single].previous[kinds[0]][kinds[1]], single, call);
}

static int time_side(Side side, bool single, const ShapeKind kinds[2], const Call *call, int64_t *nanoseconds)
{
    ods_results()->running = number_of_call(side, kinds[0], kinds[1]);
    Stopwatch stopwatch = ods_start_stopwatch();
    int count = side == SIDE_STOCK
                    ? ods_time_stock(ods_bindings[single].previous[kinds[0]][kinds[1]], single, call, nanoseconds)
                    : ask(side, single, kinds, call);
    if (side == SIDE_ODESAT) *nanoseconds = ods_read_stopwatch(stopwatch);
    ods_results()->running = 0;
    return count;
}

static int ask_both(const Call *call, bool single, const Shape shapes[2], Side fed_by)
{
    static unsigned turn; /* whoever goes second finds the geoms in the processor's cache */
    const ShapeKind kinds[2] = {shapes[0].kind, shapes[1].kind};
    SpareContacts spare;
    const Call aside = call_aside(*call, &spare);
    Answer answers[SIDES];
    int64_t nanoseconds[SIDES];

    ods_lock_comparisons();
    turn = turn * 1664525u + 1013904223u; /* a plain count would keep step with a program's own cycle of pairs */
    for (unsigned i = 0; i < SIDES; i++) {
        Side side = (Side)(i ^ turn >> 31);
        const Call *own = side == fed_by ? call : &aside;
        read_answer(own, single, has_ray(shapes), time_side(side, single, kinds, own, &nanoseconds[side]),
                    &answers[side]);
    }
    if (answers[SIDE_STOCK].count < 0) nanoseconds[SIDE_ODESAT] = 0; /* as stock has no time for it */
    ods_tally_call(GROUP_SERVED, kinds[0], kinds[1], nanoseconds);
    ods_judge_answers(ods_results(), shapes, single, answers, query_settings_of(call, 1).yes_or_no);
    ods_unlock_comparisons();
    return answers[fed_by].count > 0 ? answers[fed_by].count : 0;
}

static int compare_served(const Call *call, bool single, const ShapeKind kinds[2], Side fed_by)
{
    ShapePair pair;
    read_shapes(call, single, kinds[0], kinds[1], &pair);
    if (ods_can_compare(pair.shapes)) return ask_both(call, single, pair.shapes, fed_by);
    ods_results()->unfit_calls++;
    return ask(fed_by, single, kinds, call); /* stock can hang on what is not finite */
}

static int compare(const Call *call, bool single)
{
    const Binding *binding = &ods_bindings[single];
    const ShapeKind kinds[2] = {kind_of_geom(binding, call->geoms[0]), kind_of_geom(binding, call->geoms[1])};
    Side fed_by = ods_options()->compare == COMPARE_FEED_STOCK ? SIDE_STOCK : SIDE_ODESAT;
    if (!ods_begin_measuring()) return ask(fed_by, single, kinds, call);
    Stopwatch stopwatch = ods_start_stopwatch();
    int count = compare_served(call, single, kinds, fed_by);
    ods_results()->comparing_nanoseconds += ods_read_stopwatch(stopwatch);
    ods_end_measuring();
    return count;
}

DEFINE_FOR_BOTH_PRECISIONS(ods_comparers, compare);
