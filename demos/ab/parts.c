#include "ab/parts.h"

int add_shape(Scene *scene, Cloud cloud)
{
    scene->shapes[scene->shape_count] = hull_of_cloud(cloud, ODESAT_HULL_CENTERED);
    return scene->shape_count++;
}

dGeomID add_part(Scene *scene, dGeomID geom, int shape, Role role)
{
    Part *part = &scene->parts[scene->part_count++];
    *part = (Part){geom ? geom : odesat_hull_create_geom(scene->shapes[shape], scene->space), shape, role, NULL};
    dGeomSetData(part->geom, part);
    return part->geom;
}

dBodyID add_body(Scene *scene, dGeomID geom, int shape, Pose pose)
{
    dMass mass;
    odesat_hull_mass(scene->shapes[shape], 1, &mass);
    dMassAdjust(&mass, 1);
    dBodyID body = dBodyCreate(scene->world);
    dBodySetMass(body, &mass);
    geom = add_part(scene, geom, shape, ROLE_FREE);
    dGeomSetBody(geom, body);
    set_pose(geom, pose);
    return body;
}

Vec3 place_on_spiral(int index, double start, double step)
{
    const double golden_angle = PI * (3 - sqrt(5));
    return scaled((Vec3){cos(index * golden_angle), sin(index * golden_angle), 0}, sqrt(start + step * index));
}
