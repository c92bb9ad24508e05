/* The searches for a body's contacts with the near triangles. solid_mesh.c says when each is used. */
#pragma once
#include "pair.h"

void ods_search_each_triangle(const MeshQuery *mesh, MeshPair *pair, MeshContacts *found);
