/* What the probe found out about trimeshes, and a way to act as if it had not. */
#pragma once
#include <stdbool.h>

bool knows_mesh_arrays(void);
bool knows_mesh_tree(void);

/* Forgets the tree in any case. */
void forget_mesh_layout(bool keeps_arrays);
