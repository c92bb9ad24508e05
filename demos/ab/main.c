/* odesat-ab: the same scenes under ODE's two stock colliders and under odesat. */
#include "ab/report.h"
#include "compare/whole_file.h"

#include <errno.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    int bodies, steps, patience;
    GroundKind ground;
    unsigned contenders, scenes; /* a bit for each */
    bool json;
    const char *page;
} Request;

static void print_help(void)
{
    puts("Usage: odesat-ab [OPTION]... [SCENE]...\n"
         "Runs scenes under ODE's libccd routine, ODE's native routine and odesat. With no scene, runs them all.\n"
         "Ends with a summary, which says whether to switch.\n\nScenes:");
    for (int i = 0; i < RECIPE_COUNT; i++) printf("  %-9s %s\n", RECIPES[i].name, RECIPES[i].summary);
    puts("\nOptions:\n"
         "  --bodies N        from 1 to 10000\n"
         "  --steps N         of 1/120 s each\n"
         "  --ground KIND     convex, box, plane, trimesh or heightfield\n"
         "  --colliders LIST  any of libccd,native,odesat\n"
         "  --patience N      stop a stock run that takes N times as long as odesat's (default 8; 0: never)\n"
         "  --json            print JSON in place of the tables\n"
         "  --html FILE       also write a page with the summary, playback and plots\n"
         "  --help, --version");
}

static int index_in(const char *name, const char *const *names, int count, const char *kind)
{
    for (int i = 0; i < count; i++)
        if (strcmp(name, names[i]) == 0) return i;
    fprintf(stderr, "odesat-ab: there is no %s \"%s\". Valid:", kind, name);
    for (int i = 0; i < count; i++) fprintf(stderr, " %s%s", names[i], i + 1 < count ? "," : "\n");
    exit(2);
}

static unsigned contenders_in(char *list)
{
    unsigned bits = 0;
    for (char *name; (name = strsep(&list, ","));)
        bits |= 1u << index_in(name, CONTENDER_NAMES, CONTENDERS, "collider");
    return bits;
}

static Request read_request(int argc, char **argv)
{
    static const struct option options[] = {
        {"bodies", required_argument, NULL, 'b'},   {"steps", required_argument, NULL, 's'},
        {"ground", required_argument, NULL, 'g'},   {"colliders", required_argument, NULL, 'c'},
        {"patience", required_argument, NULL, 'p'}, {"json", no_argument, NULL, 'j'},
        {"html", required_argument, NULL, 'w'},     {"help", no_argument, NULL, 'h'},
        {"version", no_argument, NULL, 'v'},        {0}};
    Request request = {.patience = 8, .ground = GROUNDS, .contenders = ~0u};
    for (int option; (option = getopt_long(argc, argv, "h", options, NULL)) != -1;) {
        switch (option) {
        case 'b': request.bodies = whole_number("--bodies", optarg, 1, 10000); break;
        case 's': request.steps = whole_number("--steps", optarg, 1, 1000000); break;
        case 'p': request.patience = whole_number("--patience", optarg, 0, 1000000); break;
        case 'g': request.ground = (GroundKind)index_in(optarg, GROUND_NAMES, GROUNDS, "ground"); break;
        case 'c': request.contenders = contenders_in(optarg); break;
        case 'j': request.json = true; break;
        case 'w': request.page = optarg; break;
        case 'h': print_help(); exit(0);
        case 'v': printf("odesat-ab %s\n", odesat_version()); exit(0);
        default: exit(2);
        }
    }
    const char *names[RECIPE_COUNT];
    for (int i = 0; i < RECIPE_COUNT; i++) names[i] = RECIPES[i].name;
    for (int i = optind; i < argc; i++) request.scenes |= 1u << index_in(argv[i], names, RECIPE_COUNT, "scene");
    if (!request.scenes) request.scenes = ~0u;
    return request;
}

static Trial run_scene(Recipe recipe, const Request *request)
{
    if (request->bodies) recipe.bodies = request->bodies;
    if (request->steps) recipe.steps = request->steps;
    if (request->ground != GROUNDS && recipe.ground != GROUNDS) recipe.ground = request->ground;
    return trial_run(&recipe, request->contenders, request->patience);
}

static int cannot_write(const char *file)
{
    fprintf(stderr, "odesat-ab: cannot write %s: %s\n", file, strerror(errno));
    return 1;
}

typedef struct {
    const Trial *trials;
    const Summary *summary;
} Findings;

static void write_findings(FILE *out, const void *findings)
{
    write_page(out, ((const Findings *)findings)->trials, ((const Findings *)findings)->summary);
}

int main(int argc, char **argv)
{
    Request request = read_request(argc, argv);
    WholeFile page; /* a file that cannot be written shows now, and not after an hour's run */
    if (request.page && !ods_reserve_file(&page, request.page)) return cannot_write(request.page);
    dInitODE2(0);

    Trial trials[RECIPE_COUNT];
    int count = 0;
    int status = 0;
    for (int i = 0; i < RECIPE_COUNT; i++) {
        if (!(request.scenes >> i & 1)) continue;
        const Trial *trial = &trials[count];
        trials[count++] = run_scene(RECIPES[i], &request);
        if (!request.json) print_trial(trial);
        status |= trial->runs[ODESAT] && trial->runs[ODESAT]->outcome != FINISHED; /* stock's abort is only a result */
    }
    Summary summary = summary_of(trials, count);
    if (request.json) write_results(stdout, trials, &summary, NULL);
    else print_summary(&summary);
    fflush(stdout);
    if (request.page && !ods_write_file(&page, write_findings, &(Findings){trials, &summary}))
        status = cannot_write(request.page);
    for (int i = 0; i < count; i++) trial_free(&trials[i]);
    dCloseODE();
    return status;
}
