#include "dispatch.h"

#include "../geometry/sweep.h"
#include "pairs.h"

#define PAIR_ROW(FIRST, SECOND, collide, cast, role) {SHAPE_##FIRST, SHAPE_##SECOND, collide, cast, role},
static const PairRow PAIR_ROWS[] = {EACH_PAIR(PAIR_ROW)};

/* For each two kinds in the table's order, the number of their row from 1. */
#define PAIR_NUMBER(FIRST, SECOND, ...) ROW_OF_##FIRST##_##SECOND,
enum { NO_ROW, EACH_PAIR(PAIR_NUMBER) };
#define PAIR_CELL(FIRST, SECOND, ...) [SHAPE_##FIRST][SHAPE_##SECOND] = ROW_OF_##FIRST##_##SECOND,
static const uint8_t ROW_NUMBERS[SHAPE_KINDS][SHAPE_KINDS] = {EACH_PAIR(PAIR_CELL)};

const PairRow *ods_pair_at(int index) { return index >= 0 && index < COUNT_OF(PAIR_ROWS) ? &PAIR_ROWS[index] : NULL; }

const PairRow *ods_pair_of(ShapeKind a, ShapeKind b)
{
    return ods_pair_at((ROW_NUMBERS[a][b] | ROW_NUMBERS[b][a]) - 1);
}

/* Turns a contact of two shapes into one of the same two in the other order, and moves it by so much. */
static void swap_contact(ContactPoint *point, Vec3 shift)
{
    Vec3 position = add(vec_of(point->position), shift);
    Vec3 normal = neg(vec_of(point->normal));
    *point = (ContactPoint){{position.x, position.y, position.z},
                            {normal.x, normal.y, normal.z},
                            point->depth,
                            {point->features[1], point->features[0]}};
}

Status ods_collide_shapes(Collider *collider, const Shape shapes[2], QuerySettings settings, Manifold *manifold)
{
    const PairRow *row = ods_pair_of(shapes[0].kind, shapes[1].kind);
    int most = most_contacts(row->first, row->second);
    settings.limit = settings.limit < most ? settings.limit : most;
    settings.max_separation = min(settings.max_separation, 4 * HULL_LARGEST);
    if (row->first == shapes[0].kind) return collide_in_order(row->collide, collider, shapes, settings, manifold);

    Status status = collide_in_order(row->collide, collider, (Shape[]){shapes[1], shapes[0]}, settings, manifold);
    for (ContactPoint *point = manifold->points; status == STATUS_OK && point < manifold->points + manifold->count;
         point++)
        swap_contact(point,
                     scaled(vec_of(point->normal), min(point->depth, 0))); /* across a gap, to the new first shape */
    return status;
}

/* Shapes that overlap from the start get the normal and the deepest point of that overlap. In a heightfield that can be
 * so although the cast meets no triangle, since it is solid underneath. */
static Status describe_overlap(Collider *collider, const Shape shapes[2], Manifold *hit)
{
    bool touches = hit->count > 0 && hit->points[0].depth == 0;
    if (!touches && shapes[1].kind != SHAPE_HEIGHTFIELD) return STATUS_OK;
    Manifold overlap;
    Status status = ods_collide_shapes(collider, shapes, (QuerySettings){1, false, touches ? INFINITY : 0}, &overlap);
    if (status != STATUS_OK || overlap.count == 0) return touches ? STATUS_OK : status;
    hit->count = 1;
    hit->points[0] = overlap.points[0];
    hit->points[0].depth = 0;
    return STATUS_OK;
}

static Status cast_in_order(CastFunction *cast, Collider *collider, const Shape shapes[2], Translation move,
                            Manifold *manifold)
{
    manifold->count = 0;
    Status status = cast(collider, shapes, move, manifold);
    end_query(collider);
    return status == STATUS_OK && !move.sweep ? describe_overlap(collider, shapes, manifold) : status;
}

Status ods_cast_shapes(Collider *collider, const Shape shapes[2], Translation move, Manifold *manifold)
{
    const PairRow *row = ods_pair_of(shapes[0].kind, shapes[1].kind);
    bool takes_either_order = move.sweep && row->cast == ods_cast_solids;
    if (row->first == shapes[0].kind || takes_either_order)
        return cast_in_order(row->cast, collider, shapes, move, manifold);

    /* The second shape moves the other way instead, so the touch is carried back to where that one really is. */
    Sweep reversed;
    if (move.sweep) reversed = ods_turn_sweep(move.sweep, &(Mat3){{{-1, 0, 0}, {0, -1, 0}, {0, 0, -1}}});
    Status status =
        cast_in_order(row->cast, collider, (Shape[]){shapes[1], shapes[0]},
                      (Translation){neg(move.direction), move.length, move.sweep ? &reversed : NULL}, manifold);
    if (status != STATUS_OK || manifold->count == 0) return status;
    ContactPoint *hit = manifold->points;
    swap_contact(
        hit, add_scaled(scaled(move.direction, hit->depth), vec_of(hit->normal), move.sweep ? move.sweep->skin : 0));
    return STATUS_OK;
}
