/* The line through a long hull, along which its inscribed sphere can slide. */
#pragma once
#include "hull.h"

/* For a lanky hull with its vertices, faces and radii. One that is flat and not long is left as it is. */
void ods_add_spine(Hull *hull);
