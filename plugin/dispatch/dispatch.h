/* Runs a query on any two shapes that have a row in the table of pairs. No other code swaps two shapes. */
#pragma once
#include "../collider/collider.h"

/* These take the shapes in either order. */
Status ods_collide_shapes(Collider *collider, const Shape shapes[2], QuerySettings settings, Manifold *manifold);
Status ods_cast_shapes(Collider *collider, const Shape shapes[2], Translation move, Manifold *manifold);

static inline int most_contacts(ShapeKind a, ShapeKind b)
{
    return is_mesh(a) || is_mesh(b) ? MAX_MESH_CONTACTS : MAX_CONTACTS;
}

/* For a caller that knows the row, and has the shapes in its order. The limit must be no more than the pair's most. */
ALWAYS_INLINE Status collide_in_order(CollideFunction *collide, Collider *collider, const Shape shapes[2],
                                      QuerySettings settings, Manifold *manifold)
{
    manifold->count = 0;
    Status status = collide(collider, shapes, settings, manifold);
    manifold->count = manifold->count < settings.limit ? manifold->count : settings.limit;
    end_query(collider);
    return status;
}
