/* One function stands in for each of ODE's own colliders until its first call, and then puts it back. */
#include "census.h"

#include "../ode/progress.h"
#include "interpose.h"

static int note_pair(void *first, void *second, int flags, void *contacts, int skip)
{
    Interposed call = ods_interposed(first, second);
    ods_report_pair(class_of(call.kinds[0]).ode_class, class_of(call.kinds[1]).ode_class);
    ods_put_back(&call);
    return call.original(first, second, flags, contacts, skip);
}

void ods_start_census(bool single)
{
    if (getenv(PROGRESS_VARIABLE)) ods_interpose(single, note_pair);
}
