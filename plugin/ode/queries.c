/* odesat_collide and odesat_cast. */
#include "../include/odesat.h"
#include "request.h"

static Status run_collision(Collider *collider, const Shape shapes[2], const void *settings, Manifold *found)
{
    return ods_collide_shapes(collider, shapes, *(const QuerySettings *)settings, found);
}

static Status run_cast(Collider *collider, const Shape shapes[2], const void *move, Manifold *found)
{
    return ods_cast_shapes(collider, shapes, *(const Translation *)move, found);
}

static int answer(const Request *request)
{
    Manifold found;
    if (!ods_can_take_request(request) || ods_run_request(request, &found) < 0) return -1;
    return write_manifold(&found, &request->call, IS_SINGLE);
}

int odesat_collide(dGeomID g1, dGeomID g2, dReal max_separation, int flags, dContactGeom *contacts, int skip)
{
    int limit = flags & ODE_LIMIT_MASK;
    const QuerySettings settings = {(unsigned)flags & ODE_CONTACTS_UNIMPORTANT ? 1 : limit, false, max_separation};
    const Request request = {"odesat_collide", {{g1, g2}, flags, contacts, skip}, false, run_collision, &settings};
    if (isnan(max_separation)) return ods_refuse_request(&request, "the separation is NaN");
    if (max_separation < 0) return ods_refuse_request(&request, "the separation is negative");
    if (!contacts || limit == 0) return ods_refuse_request(&request, "there is no room for a contact");
    if (limit > 1 && skip < (int)sizeof *contacts)
        return ods_refuse_request(&request, "skip is less than a dContactGeom");
    return answer(&request);
}

int odesat_cast(dGeomID g1, dGeomID g2, const dReal translation[3], dContactGeom *hit)
{
    Translation move;
    const Request request = {"odesat_cast", {{g1, g2}, 1, hit, 0}, true, run_cast, &move};
    return ods_read_translation(&request, translation, &move) ? answer(&request) : -1;
}
