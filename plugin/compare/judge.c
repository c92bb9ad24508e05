/* The overlap along any direction is at least the true depth. So the smaller of the two answers' overlaps is the best
 * depth that is known, and an answer that is farther from it than the slack is provably not the best. */
#include "judge.h"

#include "raw_shapes.h"

#define SAME_NORMAL_COSINE 0.99985 /* one degree */

typedef struct {
    Difference kind; /* DIFFERENCES, if it is none that counts */
    Side better;
    double severity; /* in the smaller radius, or for a mesh's normals about an angle */
} Judgement;

/* The contract's, as lengths. */
typedef struct {
    double radius, band, slack;
} Tolerances;

static const Judgement AGREED = {DIFFERENCES, NEITHER_SIDE, 0};

/* The positions may have been floats. */
static Tolerances tolerances_for(const Shape shapes[2], bool single)
{
    PairSize size = ods_size_of_pair(shapes);
    double band = BAND_OF_SMALLER * size.smaller + BAND_OF_LARGER * size.larger +
                  (single ? 4 * FLOAT_ROUNDING : DOUBLE_ROUNDING) * size.distance;
    return (Tolerances){size.smaller, band, band + SLACK * size.smaller};
}

/* From how far off each answer is. */
static Side better_of(const double errors[SIDES], double slack)
{
    if (errors[SIDE_ODESAT] <= slack && errors[SIDE_STOCK] > slack) return SIDE_ODESAT;
    return errors[SIDE_STOCK] <= slack && errors[SIDE_ODESAT] > slack ? SIDE_STOCK : NEITHER_SIDE;
}

/* A normal along which the shapes are apart disproves a contact. Nothing but a plane's normal proves one. */
static Judgement judge_lone_contact(ShapeKind partner, const Answer answers[SIDES], Tolerances within)
{
    Side finder = answers[SIDE_ODESAT].count > 0 ? SIDE_ODESAT : SIDE_STOCK;
    Side other = finder == SIDE_ODESAT ? SIDE_STOCK : SIDE_ODESAT;
    const Answer *found = &answers[finder];
    Judgement judgement = {finder == SIDE_ODESAT ? ONLY_ODESAT : ONLY_STOCK, NEITHER_SIDE,
                           found->contacts[0].depth / within.radius};
    if (partner == SHAPE_RAY) {
        if (found->overlap > within.slack) judgement.better = other;
    } else if (found->overlap < -within.band) {
        judgement.better = other;
        judgement.severity = -found->overlap / within.radius;
    } else if (found->contacts[0].depth <= within.band || found->overlap <= within.band) {
        judgement.kind = DIFFERENCES;
    } else if (partner == SHAPE_PLANE && !isnan(found->overlap)) {
        judgement.better = finder;
    }
    return judgement;
}

static bool has_normal(const Answer *answer, Vec3 normal)
{
    for (int i = 0; i < kept_contacts_of(answer); i++)
        if (dot(answer->contacts[i].normal, normal) > SAME_NORMAL_COSINE) return true;
    return false;
}

/* A mesh has several normals, and no measure that tells which answer is better. */
static Judgement judge_on_mesh(const Answer answers[SIDES], Tolerances within)
{
    const Contact *ours = &answers[SIDE_ODESAT].contacts[0];
    const Contact *stocks = &answers[SIDE_STOCK].contacts[0];
    double gap = fabs(ours->depth - stocks->depth);
    if (!has_normal(&answers[SIDE_ODESAT], stocks->normal))
        return (Judgement){OTHER_NORMAL, NEITHER_SIDE, length(sub(ours->normal, stocks->normal))};
    return (Judgement){gap > within.slack ? OTHER_DEPTH : DIFFERENCES, NEITHER_SIDE, gap / within.radius};
}

static Judgement judge_hits(const Answer answers[SIDES], Tolerances within)
{
    const double errors[SIDES] = {answers[SIDE_ODESAT].overlap, answers[SIDE_STOCK].overlap};
    double gap = fabs(answers[SIDE_ODESAT].contacts[0].depth - answers[SIDE_STOCK].contacts[0].depth);
    double worst = max(gap, max(errors[SIDE_ODESAT], errors[SIDE_STOCK]));
    Difference kind = gap > within.slack ? OTHER_DEPTH : worst > within.slack ? OTHER_NORMAL : DIFFERENCES;
    return (Judgement){kind, better_of(errors, within.slack), worst / within.radius};
}

/* Two normals that are equally good, as at a tie between faces, are no disagreement. */
static Judgement judge_overlaps(const Answer answers[SIDES], Tolerances within)
{
    double best = min(answers[SIDE_ODESAT].overlap, answers[SIDE_STOCK].overlap);
    double errors[SIDES];
    for (Side side = SIDE_ODESAT; side < SIDES; side++)
        errors[side] = max(answers[side].overlap - best, fabs(answers[side].contacts[0].depth - best));
    double worst = max(errors[SIDE_ODESAT], errors[SIDE_STOCK]);
    bool normals_differ = fabs(answers[SIDE_ODESAT].overlap - answers[SIDE_STOCK].overlap) > within.slack;
    Difference kind = normals_differ ? OTHER_NORMAL : worst > within.slack ? OTHER_DEPTH : DIFFERENCES;
    return (Judgement){kind, better_of(errors, within.slack), worst / within.radius};
}

static Judgement judge(const Shape shapes[2], bool single, Answer answers[SIDES], bool yes_or_no)
{
    ShapeKind partner = shapes[1].kind;
    if (answers[SIDE_STOCK].count < 0) return (Judgement){ABORTED, SIDE_ODESAT, 0};
    if (!answers[SIDE_STOCK].sound && !yes_or_no) return (Judgement){UNSOUND, SIDE_ODESAT, 0};
    int finders = (answers[SIDE_ODESAT].count > 0) + (answers[SIDE_STOCK].count > 0);
    if (finders == 0 || (finders == 2 && yes_or_no)) return AGREED;
    if (yes_or_no) return (Judgement){answers[SIDE_ODESAT].count > 0 ? ONLY_ODESAT : ONLY_STOCK, NEITHER_SIDE, 0};

    for (Side side = SIDE_ODESAT; side < SIDES; side++)
        if (answers[side].count > 0) answers[side].overlap = ods_overlap_along(shapes, &answers[side].contacts[0]);
    Tolerances within = tolerances_for(shapes, single);
    if (finders == 1) return judge_lone_contact(partner, answers, within);
    if (is_mesh(partner) || is_mesh(shapes[0].kind)) return judge_on_mesh(answers, within);
    return partner == SHAPE_RAY ? judge_hits(answers, within) : judge_overlaps(answers, within);
}

/* A case in which stock is better comes before any other, since that is the one that a user must see. */
static bool is_worse(Judgement judgement, const Case *known)
{
    if ((judgement.better == SIDE_STOCK) != (known->better == SIDE_STOCK)) return judgement.better == SIDE_STOCK;
    return judgement.severity > known->severity;
}

static void keep_if_worst(Finding *finding, Judgement judgement, const Shape shapes[2], const Answer answers[SIDES])
{
    if (atomic_exchange(&finding->is_being_written, true)) return; /* by another process */
    unsigned written = finding->cases_written;
    if (written == 0 || is_worse(judgement, &finding->cases[written % 2])) {
        Case *found = &finding->cases[(written + 1) % 2];
        found->better = judgement.better;
        found->severity = judgement.severity;
        memcpy(found->answers, answers, sizeof found->answers);
        ods_take_snapshots(shapes, found);
        finding->cases_written = written + 1;
    }
    finding->is_being_written = false;
}

void ods_judge_answers(Results *results, const Shape shapes[2], bool single, Answer answers[SIDES], bool yes_or_no)
{
    for (Side side = SIDE_ODESAT; side < SIDES; side++)
        if (answers[side].count > 0) results->contacts[side] += (uint64_t)answers[side].count;
    Judgement judgement = judge(shapes, single, answers, yes_or_no);
    if (judgement.kind == DIFFERENCES) {
        results->within_slack += judgement.severity > BAND_OF_SMALLER;
        return;
    }
    Finding *finding = &results->findings[judgement.kind];
    finding->count++;
    if (judgement.better != NEITHER_SIDE) finding->better[judgement.better]++;
    keep_if_worst(finding, judgement, shapes, answers);
}
