/* odesat-bench: the time of one query, beside other colliders and beside odesat's own alternatives. */
#include "bench/sections.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>

static const Section *const SECTIONS[] = {
    &QUERIES, &FLOORS,     &ROUNDS,   &RAYS,  &TERRAIN,    &FINE_GROUND, &CYLINDERS,   &TERRAIN_SIZES,
    &MODELS,  &MESH_PILES, &DISTANCE, &CASTS, &TECHNIQUES, &SCALING,     &PREPARATION, &THREADS};

enum { SECTION_COUNT = sizeof SECTIONS / sizeof(const Section *) };

static void print_help(void)
{
    puts("Usage: odesat-bench [OPTION]... [SECTION]...\n"
         "Times convex collision queries. With no section, runs them all, which takes a few minutes.\n\nSections:");
    for (int i = 0; i < SECTION_COUNT; i++) printf("  %-11s %s\n", SECTIONS[i]->name, SECTIONS[i]->summary);
    puts("\nOptions:\n"
         "  --shapes LIST   cube, rock, complex, cylinder, coin, cone, egg, slab, ballN, prismN, coneN (N points);\n"
         "                  A-B for a mixed pair, where B may also be box, plane, crate, sphere, capsule, drum,\n"
         "                  ray, trimesh or heightfield. The last two may start with level or dense, and end in\n"
         "                  their number of triangles. If B is no hull, A may be crate, sphere, capsule or drum,\n"
         "                  and on those last two a ray\n"
         "  --regimes LIST  touch, near, deep, rest, roll, flat, concentric\n"
         "  --rounds N      alternating rounds, of which the best counts (default 15)\n"
         "  --seed N        for shapes and poses (default 1)\n"
         "  --json          one JSON object, with an array of rows for each section\n"
         "  --help, --version");
}

static Regime regime_named(const char *name)
{
    for (Regime regime = TOUCH; regime < REGIMES; regime++)
        if (strcmp(name, REGIME_NAMES[regime]) == 0) return regime;
    fprintf(stderr, "odesat-bench: there is no regime \"%s\"; see --help\n", name);
    exit(2);
}

/* Copies the next item of a list, and moves past it. */
static bool next_item(const char **list, char item[64])
{
    *list += strspn(*list, ", ");
    int size = (int)strcspn(*list, ", ");
    snprintf(item, 64, "%.*s", size, *list);
    *list += size;
    return size > 0;
}

static void run_section(const Section *section, const Request *request, bool json)
{
    if (json) printf(",\n\"%s\": ", section->name);
    else printf("%s: %s\n", section->name, section->summary);
    Table table = table_begin(stdout, json, section->columns);
    char shape[64];
    char name[64];
    if (section->run_alone) section->run_alone(request, &table);
    for (const char *shapes = request->shapes ? request->shapes : section->shapes;
         section->run && next_item(&shapes, shape);) {
        Workload work = workload_open(shape, request->seed);
        if (!section->regimes) section->run(request, &work, (const char *[]){shape, NULL}, &table);
        const char *regimes = request->regimes ? request->regimes : section->regimes;
        while (section->regimes && next_item(&regimes, name)) {
            Regime regime = regime_named(name);
            workload_pose(&work, regime);
            section->run(request, &work, (const char *[]){shape, REGIME_NAMES[regime]}, &table);
        }
        workload_close(&work);
    }
    table_end(&table);
}

static unsigned chosen_sections(int count, char **names)
{
    unsigned chosen = count ? 0 : ~0u;
    for (int k = 0; k < count; k++) {
        int i = 0;
        while (i < SECTION_COUNT && strcmp(names[k], SECTIONS[i]->name) != 0) i++;
        if (i == SECTION_COUNT) {
            fprintf(stderr, "odesat-bench: there is no section \"%s\"; see --help\n", names[k]);
            exit(2);
        }
        chosen |= 1u << i;
    }
    return chosen;
}

int main(int argc, char **argv)
{
    static const struct option options[] = {
        {"shapes", required_argument, NULL, 's'}, {"regimes", required_argument, NULL, 'g'},
        {"rounds", required_argument, NULL, 'r'}, {"seed", required_argument, NULL, 'e'},
        {"json", no_argument, NULL, 'j'},         {"help", no_argument, NULL, 'h'},
        {"version", no_argument, NULL, 'v'},      {0}};
    Request request = {.rounds = 15, .seed = 1};
    bool json = false;
    for (int option; (option = getopt_long(argc, argv, "h", options, NULL)) != -1;) {
        switch (option) {
        case 's': request.shapes = optarg; break;
        case 'g': request.regimes = optarg; break;
        case 'r': request.rounds = whole_number("--rounds", optarg, 1, 1000); break;
        case 'e': request.seed = (uint64_t)whole_number("--seed", optarg, 0, INT32_MAX); break;
        case 'j': json = true; break;
        case 'h': print_help(); return 0;
        case 'v': printf("odesat-bench %s\n", odesat_version()); return 0;
        default: return 2;
        }
    }
    unsigned chosen = chosen_sections(argc - optind, argv + optind);
    dInitODE2(0);
    printf(json ? "{\"version\": \"%s\", \"simd\": \"%s\"" : "odesat %s, %s\n\n", odesat_version(),
           odesat_get_option("simd"));
    for (int i = 0; i < SECTION_COUNT; i++)
        if (chosen >> i & 1) run_section(SECTIONS[i], &request, json);
    if (json) puts("}");
    odesat_uninstall();
    dCloseODE();
    return 0;
}
