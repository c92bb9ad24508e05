#include "layout.h"
#include "ode/binding.h"

static MeshLayout *layout(void) { return &ods_bindings[ods_bindings[1].attached].layout.mesh; }

bool knows_mesh_arrays(void) { return layout()->knows_arrays; }
bool knows_mesh_tree(void) { return layout()->tree >= 0; }

void forget_mesh_layout(bool keeps_arrays)
{
    layout()->tree = -1;
    layout()->knows_arrays = keeps_arrays;
}
