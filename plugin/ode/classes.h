/* The table of partners, as data. */
#ifndef ODESAT_ODE_CLASSES_H
#define ODESAT_ODE_CLASSES_H

#include "../base/kinds.h"

typedef struct {
    const char *name;
    int ode_class;
    int parameter_count;
} Partner;

/* In the header, so that the compiler knows a row when it knows the kind. */
static inline Partner partner_of(ShapeKind kind)
{
#define PARTNER_ROW(KIND, name, class_name, class_number, creator, parameters) {#name, class_number, parameters},
    static const Partner table[SHAPE_KINDS] = {EACH_PARTNER(PARTNER_ROW)};
    return table[kind];
}

#endif
