#include "silence.h"

#include "../ode/classes.h"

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

Reports ods_read_reports(int progress_file)
{
    Reports reports = {{false}};
    for (unsigned char byte; read(progress_file, &byte, 1) == 1;)
        if (byte < PROGRESS_KINDS) reports.reported[byte] = true;
    return reports;
}

static const char *reason_for_no_install(const Reports *reports, Ending ending)
{
    if (reports->reported[PROGRESS_DISABLED])
        return "odesat is disabled by ODESAT_DISABLE. Unset that, and run it again.";
    if (reports->reported[PROGRESS_SAW_ODE])
        return "odesat cannot be installed in this ODE. Its message on stderr says why not.";
    if (has_crashed(ending)) return "no shared ODE library was initialised before the program crashed.";
    return "no shared ODE library was initialised. The program may not use ODE, or ODE is linked statically; then link "
           "a shared one, link odesat too, or patch ODE (docs/using.md).";
}

void ods_explain_silence(const Reports *reports, Ending ending)
{
    if (reports->reported[PROGRESS_QUERIED]) return;
    if (reports->reported[PROGRESS_INSTALLED]) {
        (void)fputs("odesat-run: odesat was installed, but it met none of the pairs that it serves.", stderr);
        say_pairs(reports->reported);
    } else {
        (void)fprintf(stderr, "odesat-run: the collider never became active: %s\n",
                      reason_for_no_install(reports, ending));
    }
}

const char *ods_reason_for_no_comparison(const Reports *reports, Ending ending)
{
    if (reports->reported[PROGRESS_QUERIED])
        return "the program or its ODE has odesat built in, and that copy answered. Compare a build that uses a "
               "shared, "
               "unpatched ODE, and does not call odesat_install.";
    return reports->reported[PROGRESS_INSTALLED] ? NULL : reason_for_no_install(reports, ending);
}
