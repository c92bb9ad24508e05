/* Recognises a hull that is a box. */
#pragma once
#include "hull.h"

static inline bool may_be_cuboid(const Hull *hull) { return hull->vertex_count == 8 && hull->face_count == 6; }

/* For such a hull, with its vertices, faces and edges. Fails if it is no box. */
bool ods_fit_cuboid(const Hull *hull, Cuboid *cuboid);
