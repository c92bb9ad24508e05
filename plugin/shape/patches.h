/* Groups a polyhedron's nearly coplanar faces for the manifold, and finds each group's outline. */
#ifndef ODESAT_SHAPE_PATCHES_H
#define ODESAT_SHAPE_PATCHES_H

#include "shape/topology.h"

typedef struct {
    int32_t next;         /* a circular list of the patch's faces */
    int32_t leader;       /* its largest face; the rest is set for that one only */
    int32_t first, count; /* of the outline's corners; a count of 0 stands for the face's own */
    bool warped, ragged, pointed;
} PatchMember;

typedef struct {
    PatchMember *members; /* for each face */
    int32_t *corners;     /* vertex numbers */
    int corner_count, outline_count;
} Patches;

/* Free them even if this fails. */
Status ods_patches_of(const Polyhedron *shape, const Topology *topology, Patches *patches);
void ods_patches_free(Patches *patches);

#endif
