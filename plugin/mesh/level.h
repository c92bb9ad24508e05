/* Level ground, which a source can tell of without giving its triangles. */
#pragma once
#include "pair.h"

/* Answers as a plane would. Fails if that may be wrong. The query's near triangles become those that the contacts name.
 */
bool ods_answer_by_level(MeshQuery *query, const MeshPair *pair, MeshContacts *found);
