/* The kinds of shape as classes of ODE. */
#pragma once
#include "../base/kinds.h"

typedef struct {
    const char *name;
    int ode_class;
    int parameter_count;
} GeomClass;

/* SHAPE_KINDS for a class that has none, such as a space. */
static inline ShapeKind kind_of_class(int ode_class)
{
#define KIND_OF_CLASS(KIND, name, class_name, class_number, ...) \
    case class_number: return SHAPE_##KIND;
    switch (ode_class) {
        EACH_KIND(KIND_OF_CLASS)
    default: return SHAPE_KINDS;
    }
}

/* In the header, so that the compiler knows a row when it knows the kind. */
static inline GeomClass class_of(ShapeKind kind)
{
#define CLASS_ROW(KIND, name, class_name, class_number, creator, parameters) {#name, class_number, parameters},
    static const GeomClass table[SHAPE_KINDS] = {EACH_KIND(CLASS_ROW)};
    return table[kind];
}
