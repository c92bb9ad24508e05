#include "profile.h"

#include "../preload/interpose.h"
#include "measure.h"
#include "stopwatch.h"
#include "tally.h"

/* The program gets ODE's answer. */
static int time_pair(void *first, void *second, int flags, void *contacts, int skip)
{
    const Call call = {{first, second}, flags, contacts, skip};
    const Interposed pair = ods_interposed(first, second);
    if (!ods_begin_measuring()) return call_function(pair.original, &call);

    Stopwatch stopwatch = ods_start_stopwatch();
    int count = call_function(pair.original, &call);
    ods_tally_call(GROUP_LEFT, pair.kinds[0], pair.kinds[1],
                   (int64_t[SIDES]){[SIDE_STOCK] = ods_read_stopwatch(stopwatch)});
    ods_results()->left_contacts += (uint64_t)(count > 0 ? count : 0);
    ods_end_measuring();
    return count;
}

void ods_start_profile(bool single) { ods_interpose(single, time_pair); }
