/* The overlap along any direction is at least the true depth. So the smaller of the two answers' overlaps is the best
 * depth that is known, and an answer that is farther from it than the slack is provably not the best. What needs more
 * than that is in proofs.c. */
#include "judge.h"

#include "proofs.h"

#define SAME_NORMAL_COSINE 0.99985 /* one degree */

typedef struct {
    Difference kind; /* DIFFERENCES, if it is none that counts */
    Side better;
    double severity; /* in the smaller radius, or for a mesh's normals about an angle */
} Judgement;

static const Judgement AGREED = {DIFFERENCES, NEITHER_SIDE, 0};

/* From how far off each answer is. */
static Side better_of(const double errors[SIDES], double slack)
{
    if (errors[SIDE_ODESAT] <= slack && errors[SIDE_STOCK] > slack) return SIDE_ODESAT;
    return errors[SIDE_STOCK] <= slack && errors[SIDE_ODESAT] > slack ? SIDE_STOCK : NEITHER_SIDE;
}

/* Within the band, either answer is right. */
static Judgement judge_lone_contact(const Shape shapes[2], Answer answers[SIDES], bool yes_or_no, Tolerances within)
{
    Side finder = answers[SIDE_ODESAT].count > 0 ? SIDE_ODESAT : SIDE_STOCK;
    Side other = finder == SIDE_ODESAT ? SIDE_STOCK : SIDE_ODESAT;
    Answer *found = &answers[finder];
    double depth = yes_or_no ? 0 : found->contacts[0].depth;
    Judgement judgement = {finder == SIDE_ODESAT ? ONLY_ODESAT : ONLY_STOCK, NEITHER_SIDE, depth / within.radius};
    Truth truth = has_ray(shapes) && found->overlap > within.slack ? TRUTH_APART : ods_truth_of(shapes, found, within);
    if (truth == TRUTH_OVERLAPPING) {
        judgement.better = finder;
        answers[other].fault = MISSED_OVERLAP;
    } else if (truth == TRUTH_APART) {
        judgement.better = other;
        found->fault = FALSE_CONTACT;
    } else if (!has_ray(shapes) && truth == TRUTH_UNKNOWN && (depth <= within.slack || !is_mesh(shapes[1].kind))) {
        judgement.kind = yes_or_no && is_mesh(shapes[1].kind) ? judgement.kind : DIFFERENCES;
    }
    return judgement;
}

static bool has_normal(const Answer *answer, Vec3 normal)
{
    for (int i = 0; i < kept_contacts_of(answer); i++)
        if (dot(answer->contacts[i].normal, normal) > SAME_NORMAL_COSINE) return true;
    return false;
}

/* A mesh has several normals. Of two answers that differ, one is better if only the other has a ghost. */
static Judgement judge_on_mesh(const Shape shapes[2], Answer answers[SIDES], Tolerances within)
{
    const Contact *ours = &answers[SIDE_ODESAT].contacts[0];
    const Contact *stocks = &answers[SIDE_STOCK].contacts[0];
    double gap = fabs(ours->depth - stocks->depth);
    double turn = 0;
    double errors[SIDES] = {0, 0};
    for (Side side = SIDE_ODESAT; side < SIDES; side++) {
        bool differs = false;
        for (const Contact *own = answers[side].contacts;
             own < answers[side].contacts + kept_contacts_of(&answers[side]); own++) {
            if (has_normal(&answers[1 - side], own->normal)) continue;
            differs = true;
            turn = max(length(sub(own->normal, answers[1 - side].contacts[0].normal)), turn);
        }
        if (differs && ods_has_ghost(shapes, &answers[side], within)) answers[side].fault = GHOST_NORMAL;
        errors[side] = answers[side].fault == GHOST_NORMAL;
    }
    if (errors[SIDE_ODESAT] + errors[SIDE_STOCK] > 0 || !has_normal(&answers[SIDE_ODESAT], stocks->normal))
        return (Judgement){OTHER_NORMAL, better_of(errors, 0), turn};
    return (Judgement){gap > within.slack ? OTHER_DEPTH : DIFFERENCES, NEITHER_SIDE, gap / within.radius};
}

/* Of two hits that are both on the surface, the nearer is the first crossing. */
static Judgement judge_hits(const Shape shapes[2], Answer answers[SIDES], Tolerances within)
{
    const double errors[SIDES] = {answers[SIDE_ODESAT].overlap, answers[SIDE_STOCK].overlap};
    double gap = answers[SIDE_STOCK].contacts[0].depth - answers[SIDE_ODESAT].contacts[0].depth;
    double worst = fmax(fabs(gap), fmax(errors[SIDE_ODESAT], errors[SIDE_STOCK]));
    Difference kind = fabs(gap) > within.slack ? OTHER_DEPTH : worst > within.slack ? OTHER_NORMAL : DIFFERENCES;
    Side better = better_of(errors, within.slack);
    Side nearer = gap > 0 ? SIDE_ODESAT : SIDE_STOCK;
    if (better == NEITHER_SIDE && fabs(gap) > within.radius &&
        ods_truth_of(shapes, &answers[nearer], within) == TRUTH_OVERLAPPING)
        better = nearer;
    return (Judgement){kind, better, worst / within.radius};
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
    if (answers[SIDE_STOCK].count < 0) return (Judgement){ABORTED, SIDE_ODESAT, 0};
    if (!answers[SIDE_STOCK].sound && !yes_or_no) return (Judgement){UNSOUND, SIDE_ODESAT, 0};
    int finders = (answers[SIDE_ODESAT].count > 0) + (answers[SIDE_STOCK].count > 0);
    if (finders == 0 || (finders == 2 && yes_or_no)) return AGREED;

    for (Side side = SIDE_ODESAT; side < SIDES; side++)
        if (answers[side].count > 0 && !yes_or_no)
            answers[side].overlap = ods_overlap_along(shapes, &answers[side].contacts[0]);
    Tolerances within = ods_tolerances_for(shapes, single);
    if (finders == 1) return judge_lone_contact(shapes, answers, yes_or_no, within);
    if (has_ray(shapes)) return judge_hits(shapes, answers, within);
    return is_mesh(shapes[1].kind) ? judge_on_mesh(shapes, answers, within) : judge_overlaps(answers, within);
}

/* A case in which stock is better comes before any other, since that is the one that a user must see. Then comes one
 * that is proven. */
static bool is_worse(Judgement judgement, const Case *known)
{
    if ((judgement.better == SIDE_STOCK) != (known->better == SIDE_STOCK)) return judgement.better == SIDE_STOCK;
    if (judgement.better != known->better) return judgement.better == SIDE_ODESAT;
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
    for (Side side = SIDE_ODESAT; side < SIDES && answers[SIDE_STOCK].count >= 0; side++)
        if (answers[side].count > 0) results->contacts[side] += (uint64_t)answers[side].count;
    Judgement judgement = judge(shapes, single, answers, yes_or_no);
    bool has_trimesh = shapes[0].kind == SHAPE_TRIMESH || shapes[1].kind == SHAPE_TRIMESH;
    if (results->uses_convex_meshes && has_trimesh && answers[SIDE_ODESAT].fault == FALSE_CONTACT) {
        answers[SIDE_ODESAT].fault = NO_FAULT; /* the user has asked for contacts inside, where no triangle touches */
        judgement.better = NEITHER_SIDE;
    }
    if (judgement.kind == DIFFERENCES) {
        results->within_slack += judgement.severity > BAND_OF_SMALLER;
        return;
    }
    Finding *finding = &results->findings[judgement.kind];
    finding->count++;
    if (judgement.better != NEITHER_SIDE) finding->better[judgement.better]++;
    keep_if_worst(finding, judgement, shapes, answers);
}
