/* The build compiles this file once for each instruction set. */
#include "kernel.inl"

#define DEFINE_BACKEND(name) \
    extern const QueryKernel ods_queries_##name; \
    const Backend ods_backend_##name = KERNEL_NAMED(#name, &ods_queries_##name)
#define EXPAND_BACKEND(name) DEFINE_BACKEND(name)
EXPAND_BACKEND(ODESAT_BACKEND);
