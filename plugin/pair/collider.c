#include "pair/collider.h"

extern const Backend ods_backend_scalar, ods_backend_sse2, ods_backend_avx2, ods_backend_neon;

const Backend *ods_backend(int index)
{
    const Backend *usable[3];
    int count = 0;
#if defined(ON_X86_64)
    if (processor_has_avx2()) usable[count++] = &ods_backend_avx2;
    usable[count++] = &ods_backend_sse2;
#elif defined(ON_AARCH64)
    usable[count++] = &ods_backend_neon;
#endif
    usable[count++] = &ods_backend_scalar;
    return index < count ? usable[index] : NULL;
}

Settings ods_default_settings(void)
{
    return (Settings){
        .backend = ods_backend(0), .recycle_distance = DEFAULT_RECYCLE_DISTANCE, .memory_limit = SIZE_MAX};
}

/* The shares are fixed, so that the hulls that are stored never decide which pairs are. */
bool ods_collider_open(Collider *collider, const Settings *settings)
{
    size_t quarter = settings->memory_limit / 4;
    *collider = (Collider){.settings = *settings};
    return ods_store_open(&collider->hulls, 3 * quarter, settings->trust_arrays, &collider->counters) &&
           ods_table_open(&collider->pairs, quarter, &collider->counters);
}

void ods_collider_close(Collider *collider)
{
    ods_store_close(&collider->hulls);
    ods_table_close(&collider->pairs);
}
