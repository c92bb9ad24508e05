/* Thresholds that only trade time and memory. Any positive value gives answers inside the contract, though not always
 * the same bits. Whatever could break the contract is in tolerances.h. */
#pragma once

enum {
    /* Above this many vertices, climbing from a looked-up vertex beats scanning them all. */
    HULL_BIG = 128,
    /* A cube map pays sooner than that in a deep overlap, where it culls what the inscribed sphere cannot. */
    MAX_VERTICES_WITHOUT_MAP = 40,
    /* The climbs that fill a cube map keep off a vertex with more edges than this. */
    MAX_EDGES_TO_TRY = 64,
    /* Up to this many vertices, a hull's centre is their mean, which is cheaper than the centroid and near enough. */
    MAX_VERTICES_TO_AVERAGE = 20,
    /* Up to this many blocks of faces or edges, cones cull too few to pay, and there are none. */
    FEW_BLOCKS = 24,
    /* With no more than this left of a batch, a further cull costs more than it saves. */
    FEW_SURVIVORS = 12,
    /* Parallel faces make many facets in one plane, and the climb's steps between those can go in circles. */
    MAX_LEVEL_STEPS = 4,
    /* With more edges than this left on one hull, walking an arc is cheaper than testing it against each. */
    MAX_EDGES_TO_PAIR = 96,
    /* Up to this many vertices in both hulls together, the search of a deep overlap starts with no climb. */
    MAX_VERTICES_NOT_TO_CLIMB = 80,
    /* There, a hull of up to this many edges is swept, which is quicker than culling it. */
    MAX_EDGES_TO_SWEEP = 32,
    /* With more vertices than this in both hulls, a climb starts again after so many steps, from so many runs of
     * GJK. */
    MAX_VERTICES_FOR_PLAIN_CLIMB = 400,
    STEPS_BEFORE_GJK = 30,
    GJK_START_ROUNDS = 2,
    /* With more than this left of each block, on average, a look into the other hull's cube map pays. */
    MANY_SURVIVORS = 2,
    /* A pair whose last features could not be certified makes so many calls before it tries them again. */
    CALLS_TO_BACK_OFF = 4,
    /* After so many triangles of a trimesh, it pays to see whether the rest are level. */
    LEAVES_BEFORE_LEVEL = 24,
    /* A triangle whose bounds have not met by then is left to GJK in doubles. */
    MAX_LANE_GJK_STEPS = 10,
    /* A walk over Voronoi regions that takes longer is going in circles, and GJK takes over. */
    MAX_VORONOI_STEPS = 8
};

/* ---- two meshes ---- */

/* The first margin, in the smaller mesh's size, or if that is less in the length of the finer one's triangles. It
 * should hold a body at rest. Each further round widens it by the third number. */
#define FIRST_MARGIN 0.03
#define MARGIN_IN_TRIANGLES 0.3
#define MARGIN_GROWTH 3

/* A convex mesh of up to so many triangles collides as its hull. */
enum { MAX_SMALL_MESH = 128 };
/* A mesh of more triangles is detailed: on a larger solid, it is the body and the solid is the ground. */
enum { MAX_PLAIN_MESH = 32 };

/* These bound a query's memory: the pairs of triangles in the first round and in a wider one, and the crossings. */
enum { MAX_FIRST_PAIRS = 1 << 16, MAX_WIDER_PAIRS = 1 << 14, MAX_CROSSINGS = 1 << 13 };
/* This bounds its time: how often a round may hold a crossing against a pair of features. */
enum { MAX_COVER_WORK = 1 << 19 };
/* If two meshes overlap widely, some crossing is mostly among the first so many pairs. */
enum { FEW_PAIRS = 64 };
/* No more of a vertex's edges than this are looked at, until it would give a contact. */
enum { MAX_SPOKES_TO_TRY = 16 };
/* With more packs than this under a plane, one corner of each triangle is enough. */
enum { MAX_PACKS_FOR_ALL_CORNERS = 5 };

/* ---- when to prepare ---- */

enum {
    /* Up to this many points in a pair, checking that they are in range costs less than an entry for it. */
    MAX_POINTS_FOR_RANGE = 256,
    /* Building a hull costs more than this many steps of GJK on its points; and its tables, than this many searches. */
    SCANS_TO_EARN_HULL = 64,
    SEARCHES_TO_EARN_TABLES = 16,
    BIG_SEARCHES_TO_EARN_TABLES = 4, /* unpacking a big hull is most of the work of each search */
    /* With more vertices than this, one search is enough, while the tables are within the first budget below. */
    HULL_HUGE = 2000,
    /* A hull gets no tables once all tables take this much, and as much as so many of its own would. */
    TABLE_BUDGET_BYTES = 8 << 20,
    TABLE_BUDGET_HULLS = 64
};

/* ---- when to forget. Times are in ticks: see hull/retention.h. ---- */

enum {
    /* A store or a pair table up to this size keeps everything. */
    SMALL_STORE_BYTES = 8 << 20,
    SMALL_CONTACT_CACHE = 1024,
    HUGE_STORE_BYTES = 1 << 30,
    /* From this size on, a hull's pages go back to the system when it is freed. */
    MIN_BYTES_TO_RELEASE = 64 << 10,
    /* A thread's verdicts on trimeshes are all dropped when they take more than this. */
    MAX_CONVEX_MESH_BYTES = 128 << 20,
    MAX_HINTS = 1 << 20,
    QUERIES_A_TIDY = 1024,
    BYTES_A_TICK = 256,
    /* A hull's last use is noted this coarsely. */
    USE_GRAIN = 1 << 13,
    /* A hull may be idle for this many times its longest rest, and then for the grace. */
    RESTS_TO_WAIT = 4,
    MIN_GRACE = 1 << 16,
    MAX_GRACE = 1 << 23,
    /* A step of a scene has at most about this many queries for each hull, and for each pair that has an entry. */
    QUERIES_A_HULL = 32,
    QUERIES_A_PAIR = 16,
    /* If more than one new hull in so many takes another's address, hulls are dying. */
    BUILDS_A_REPLACEMENT = 16
};

/* ---- ratios ---- */

/* In inscribed radii of the smaller hull: from this overlap of the inscribed spheres on, a pair is deep. */
#define DEEP_OVERLAP 0.1
/* In the sum of the inscribed radii: the distance between two centres below which the spheres cull too little. */
#define NEARLY_CONCENTRIC 0.45
/* The ratio of bounding to inscribed radius from which a ball near the contact culls more than the central one, and a
 * scan of the faces gives a better first guess than the cube map. */
#define LANKY 3
/* In inscribed radii of the smaller hull: how near to the best depth GJK's start tries to land. */
#define GJK_START_PRECISION 1e-3
/* In radii of the smaller hull. After more motion, a guess is a better start than the last features. */
#define WARM_DISTANCE 0.3
/* In radii of the smaller hull: the most motion that a certificate is asked to cover. */
#define DEFAULT_RECYCLE_DISTANCE 5e-3
/* In inscribed radii of the smaller hull: how much deeper a pair is searched, to show that its axis wins by a
 * margin. */
#define TRIAL_DEPTH 0.1
/* In radii of the smaller hull. Across a wider gap the closest points are seldom inside a facet, so GJK finds them. */
#define NARROW_GAP 0.1
/* In radii of a body: the sum of a node's half extents, below which a mesh is finely cut. */
#define FINE_CUT 0.5
/* The share of a hull's vertices below the top of a mesh, up to which it pays to leave out the rest. */
#define FEW_LOW_VERTICES 0.3
/* In the size of a shape and a triangle together: how near a cast in lanes must come, before doubles take over. */
#define LANE_CAST_PRECISION 3e-3
