/* What the program's own queries have in common: checking two geoms, reading them, and saying what is wrong. */
#pragma once
#include "../dispatch/dispatch.h"
#include "../include/odesat.h"
#include "linked.h"
#include "shapes.h"

typedef struct Request {
    const char *function;
    Call call;
    bool needs_cast;
    Status (*run)(Collider *collider, const Shape shapes[2], const void *question, Manifold *found);
    const void *question;
} Request;

/* These return -1, after a message. */
int ods_refuse_request(const Request *request, const char *reason);
int ods_refuse_pair(const Request *request);

/* Fails, with a message, if a geom is null or ODE is not as expected. */
bool ods_can_take_request(const Request *request);

/* Fails, with a message, if the translation is not finite. */
bool ods_read_translation(const Request *request, const dReal translation[3], Translation *move);

/* As with dCollide, a geom does not meet itself or another on its body. */
static inline bool are_one_body(dGeomID a, dGeomID b)
{
    return a == b || (dGeomGetBody(a) && dGeomGetBody(a) == dGeomGetBody(b));
}

/* Returns the number of contacts, which are in the manifold; or -1. */
int ods_run_request(const Request *request, Manifold *found);
