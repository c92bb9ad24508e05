#include "silence.h"

#include "../ode/classes.h"
#include "../ode/progress.h"

#include <stdio.h>
#include <unistd.h>

static void say_pairs(const bool reported[PROGRESS_KINDS])
{
    int count = 0;
    for (ShapeKind a = SHAPE_CONVEX; a < SHAPE_KINDS; a++)
        for (ShapeKind b = a; b < SHAPE_KINDS; b++) {
            if (!reported[progress_of_pair(class_of(a).ode_class, class_of(b).ode_class)]) continue;
            (void)fprintf(stderr, "%s%s-%s", count++ ? ", " : " The program collided ", class_of(a).name,
                          class_of(b).name);
        }
    (void)fputs(count ? ".\n" : " No geom came near another, or the program set colliders of its own.\n", stderr);
}

void ods_explain_silence(int progress_file)
{
    bool reported[PROGRESS_KINDS] = {false};
    for (unsigned char byte; read(progress_file, &byte, 1) == 1;)
        if (byte < PROGRESS_KINDS) reported[byte] = true;
    if (reported[PROGRESS_QUERIED]) return;
    if (reported[PROGRESS_INSTALLED]) {
        (void)fputs("odesat-run: odesat was installed, but it met none of the pairs that it serves.", stderr);
        say_pairs(reported);
        return;
    }
    (void)fprintf(stderr, "odesat-run: the collider never became active: %s\n",
                  reported[PROGRESS_SAW_ODE]
                      ? "ODE was found, but odesat is disabled by ODESAT_DISABLE, or a message above says why not"
                      : "no shared ODE library was initialised. The program may not use ODE, or ODE is linked "
                        "statically; then link odesat too, or patch ODE (docs/using.md)");
}
