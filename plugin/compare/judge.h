/* Sorts the differences between two colliders' answers, and keeps the worst of each kind. */
#pragma once
#include "../geometry/shape.h"
#include "results.h"

/* Fills in the answers' overlaps. A call that asks for `yes_or_no` is judged on that alone. */
void ods_judge_answers(Results *results, const Shape shapes[2], bool single, Answer answers[SIDES], bool yes_or_no);
