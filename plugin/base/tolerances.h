/* Every number that bears on whether an answer is right. None is a length: each is an angle, or a fraction of a radius.
 * `r` is the smaller bounding radius of a pair and `R` the larger. docs/contract.md has the promises. */
#pragma once

/* ---- the contract ---- */

/* Within BAND_OF_SMALLER r + BAND_OF_LARGER R of touching, either answer is right. */
#define BAND_OF_SMALLER 1e-4
#define BAND_OF_LARGER 1e-5
/* In r: how far a depth or a point may be off, beyond the band. */
#define SLACK 1e-3
/* Lanes hold squared lengths, which must stay inside the range of a float. */
#define HULL_SMALLEST 1e-15
#define HULL_LARGEST 1e15

/* ---- fractions of the band ---- */

/* The search may err by this fraction of the band. That is a query's `tolerance`. */
#define SEARCH_FRACTION 0.25
/* In radii: how far a vertex may be from a face that it belongs to. */
#define HULL_FUZZ (0.25 * BAND_OF_LARGER)

/* ---- building a hull. Together these move its surface by less than HULL_FUZZ. ---- */

/* Fractions of a face's distance from the middle of the hull, which is under two radii. A point that stands out by less
 * than the first is left out. Triangles within the second of a plane are one face: it is above the rounding of
 * single-precision input. */
#define MIN_PROTRUSION 1e-9
#define MERGE_DEPTH (0.32 * HULL_FUZZ)
/* The sum of the angles by which a merged face's outline may turn the wrong way. */
#define MAX_REFLEX_ANGLE MERGE_DEPTH
/* In radii. A set that is thinner or narrower than the first two is flat, and is given the third as its half thickness.
 * In a narrower one, doubles could not measure the thickness. */
#define MIN_THICKNESS 2e-8
#define MIN_WIDTH 1e-7
#define THICKENING (0.2 * HULL_FUZZ)
/* A box has exact faces at any thickness, and only needs its edges to have a length. */
#define MIN_BOX_THICKNESS 1e-12

/* In radii. A hull is searched as a box if no vertex is farther from that box's corner than the first, and no half
 * length is under the second. A thinner one's narrow faces could then be tilted by more than a patch allows. */
#define CUBOID_FUZZ (0.2 * HULL_FUZZ)
#define MIN_CUBOID_THICKNESS (CUBOID_FUZZ / PATCH_ANGLE)

/* ---- fractions of the slack ---- */

/* The dead zone that settles ties. The larger hull's face is taken for the axis if it is within this angle of it, and
 * deeper by no more than this many r. */
#define LEVEL_ANGLE 1e-3
#define LEVEL_EXCESS (0.5 * SLACK)
/* In r: how much less deep than the axis a clipped point may be, and still stand for the deepest. */
#define DEEP_ENOUGH (0.2 * SLACK)
/* In r: how far a point that follows a warped patch may leave its hull. */
#define MAX_STRAY (0.5 * SLACK)
/* In r. Points closer than this are one point to a solver. */
#define MIN_SPACING ((float)SLACK)
/* In r. Rounding adds to that, but only so far, or a pebble on a vast floor would stand on one point. */
#define MAX_SPACING 0.05

/* ---- patches. A patch is never wider than the smaller hull, so an angle bounds an error in r. ---- */

/* Faces within this angle of a larger neighbour join its patch, so that a warped base rests whole. */
#define PATCH_ANGLE 5e-3
/* Within this angle, one plane gives every depth of a patch to within half of the slack. */
#define FLAT_ANGLE (0.1 * SLACK)
/* No sharper corner is clipped against. Beside a far smaller hull, one up to the second angle may be too sharp. */
#define SHARPEST_CORNER 0.02
#define BLUNT_CORNER (2 * (CLIP_NOISE + SIDE_PLANE_NOISE) / (2 * SEARCH_FRACTION * BAND_OF_LARGER))
/* Cosines between a patch's normal and the axis. Below the first, the patch is seen edge-on and has no usable plane.
 * Above the second, it rests on the other patch's corners too; a steeper one touches only with its own. Above the
 * third, a warp cannot move a point aside by more than MAX_STRAY. */
#define MIN_FACING 0.1
#define NEARLY_FLAT 0.99
#define SQUARE_ON 0.999
/* In inscribed radii of the smaller hull. If the surfaces part within this distance of the deepest point, that is the
 * only contact: others so near could hardly turn the body, and each costs the solver time. A face that lies flat does
 * not part from its partner, so however small it is, it keeps its patch. */
#define MIN_LEVERAGE 0.5
/* An edge that is shorter than that is taken to be so many times as steep. */
#define SHORT_EDGE_STEEPENING 8
/* A sine. Up to this slant, a capsule that lies along an edge has nearly the depths of a cylinder. */
#define MAX_EDGE_SLANT 0.03
/* Clipping takes the product of two outlines' corners, so longer ones are thinned to about this many. A disc then loses
 * about 1e-3 of its radius. */
enum { MAX_OUTLINE_CORNERS = 64 };
/* If a patch's first edge has less than this fraction as much area on one side as on the other, it may be an edge of
 * the patch and not a diagonal. Then the fourth contact is sought beyond all three edges. */
#define LOPSIDED 0.4

/* A point with this fraction of the depth of another may stand for it. */
#define NEARLY_AS_DEEP 0.7

/* ---- iterations. A limit only guards against a hang. GJK needs a few dozen steps, and Newton three. ---- */

enum { MAX_GJK_STEPS = 200, MAX_NEWTON_STEPS = 40 };

/* ---- meshes. Here `r` is the hull's radius. ---- */

/* In r. Triangles that come this close to a point are neighbours there. It closes the cracks that rounding leaves in a
 * mesh that is not welded. */
#define WELD_DISTANCE SLACK
/* In a triangle's longest edge. A narrower one has no area, and its normal is noise. */
#define MIN_TRIANGLE_WIDTH 1e-6
/* The ratio of inscribed to bounding radius below which an edge of the hull may be so sharp, that rounding its planes
 * to floats moves it by a good part of the band. */
#define THIN_HULL (CLIP_NOISE / (SEARCH_FRACTION * BAND_OF_SMALLER))
/* A sine. The surface may rise this steeply along a normal, and still count as having it. */
#define MAX_RISE 1e-3
/* That lets even a flat corner have normals at up to twice that angle from the face's. They are the face's own. */
#define MIN_FEATURE_ANGLE (4 * MAX_RISE)
/* A sine: how far behind a triangle's plane the normal of one of its edges or corners may point. */
#define MAX_BACKWARD 0.7
/* An angle. If the triangles around a point leave a wider gap, it lies on an open edge. */
#define MIN_OPENING 0.05
/* In r. A hull that is less deep in a face steps over that face's open edges. */
#define BORDER_STEP 0.05
/* An edge or a corner gives the normal only if it is shallower than the face by this fraction of the depth. So a hull
 * that lies almost flat on a triangle gets a whole patch. */
#define FACE_PREFERENCE 1e-4
/* A sine. An edge that falls no more steeply from a peak bears weight along its length. */
#define LEVEL_SLOPE 0.01
/* A cosine. Under an edge, depths are measured only to those faces of the hull that face it so well: see
 * depth_to_underside. */
#define MIN_UNDERSIDE 0.2
/* A cosine, below which one normal comes from the side of another. */
#define SIDEWAYS 0.5
/* An angle within which two normals are one. */
#define SAME_NORMAL 5e-4
/* A triangle's manifold is dropped if moving along another's normal frees it, within the first factor times that one's
 * depth and the second times its own. The first is the contract's: a depth is at least half the overlap. */
#define MAX_STRETCH 1.9
#define CLEARLY_SHALLOWER 0.8

/* A sine. A rim that is tilted by less has no lowest point that rounding would not move, so a fixed one is taken. */
#define LEVEL_RIM (0.2 * BAND_OF_SMALLER)

/* ---- the overlay of a body and a mesh ---- */

/* A cosine: how well each triangle must face up. It is the contract's ratio of a depth to the way out. */
#define MIN_UPWARD 0.5
/* A cosine. A face of a hull that looks down by less is a side. Seen along up, a side is a strip of up to twice this
 * many radii, in which the overlay finds nothing, so that must be within the band. */
#define MIN_FACING_DOWN (0.25 * BAND_OF_SMALLER)
/* In a triangle's length. Floats cannot tell where the tip of a narrower one is. */
#define MIN_OVERLAY_WIDTH 1e-3
/* In r. Triangles whose planes are within this of each other, all over the body, are one plane. */
#define FLAT_SURFACE (0.5 * BAND_OF_SMALLER)
/* In r. Heights that differ by less are level. */
#define LEVEL_GROUND (0.1 * BAND_OF_SMALLER)
/* The walls at a point, whose normals are unit vectors, leave it open if they add up to more than this. */
#define MIN_OVERLAY_OPENING 1e-4
/* An angle. A surface that bends by less at an edge or a corner is flat there. */
#define MIN_BEND 1e-4
/* An angle. Features that are within it of lying flat on each other bear weight all over. */
#define PATCH_SLOPE 0.02
/* Cosines between two faces. One is a wall to the other below the first, and they make no groove above the second. */
#define STEEP_WALL 0.8
#define SHALLOW_GROOVE 0.995

/* ---- two meshes. Lengths are in the smaller one's size, which is at most `r`. ---- */

/* How far one mesh is moved, so that no two faces lie exactly in one plane. */
#define NUDGE (0.25 * BAND_OF_SMALLER)
/* Triangles that come this close to a feature are its neighbours. Beyond a wider crack, it counts as open. */
#define JOIN_DISTANCE (0.1 * BAND_OF_SMALLER)
/* The fraction of an edge at each end where its neighbours are not looked for. */
#define EDGE_END 0.05
/* A triangle that reaches farther is left out: floats could not hold the square of its area, and the band is then far
 * wider than the smaller mesh. So is one that is narrower than so many times the rounding of its corners. */
#define MAX_TRIANGLE_REACH 1e8
#define MIN_WIDTH_IN_NOISE 10
/* A crossing's length times the sine between its two faces. With less, it is rounding. */
#define MIN_CROSSING_SPAN 1e-20f
/* A sine. Edges at a smaller angle have no common normal that floats could tell. */
#define MIN_EDGE_SINE (0.5 * MAX_RISE)
/* A push draws two triangles out of each other if neither faces the wrong way by a greater cosine than the first, and
 * the two cosines add up to the second. */
#define MAX_OVERHANG 0.3
#define MIN_EXIT_RATE 0.1
/* A cosine. A push stands for those within this angle. */
#define LIKE_PUSH 0.9
/* How much farther a crossing may move under a push than it would if both faces were endless. */
#define CROSSING_DRIFT 2
/* A feature that is seen from behind comes after any other that is up to so many times as deep. */
#define FROM_BEHIND_HANDICAP 4
/* How far a patch reaches along an edge. */
#define PATCH_REACH 0.9
/* A closed mesh that faces inward is a room for the other if it is this large. */
#define MIN_ROOM_SIZE 3
/* No overlap is deeper than this. */
#define MAX_MARGIN 2.0
/* The fraction of the crossings' area that must not cancel, for it to have a direction. */
#define MIN_NET_AREA 1e-3

/* ---- trimeshes as hulls ---- */

/* In r: how far under its hull's surface a convex mesh may lie. */
#define MAX_DENT (BAND_OF_SMALLER + BAND_OF_LARGER)
/* What rounding can leave of the cracks in a closed mesh that is not welded: a solid angle from inside, and a fraction
 * of its area. The smallest triangle of an even mesh at the limit of size has five times that angle. */
#define MAX_CRACK_ANGLE 2e-5
#define MAX_CRACK_AREA 1e-4

/* ---- contacts across a gap ---- */

/* To see where a rim comes closest to another, half of it is cut into arcs, and the near ones into intervals. Both
 * numbers are powers of two. Each such place is then found by steps that end with one under this angle. */
enum { RIM_ARCS = 8, RIM_INTERVALS = 4 };
#define RIM_PRECISION 1e-3
/* A sine. Two rims that meet at a smaller angle run side by side. */
#define CROSSING_RIMS 0.1
/* In MAX_ASIDE. The depths of two round shapes along two axes tie if they differ by less. */
#define ROUND_TIE 1e-3

/* In r: how far aside from its true partner the far end of a contact may lie. */
#define MAX_ASIDE (0.25 * SLACK)
/* In r. Parts of a mesh that are farther than the closest by more than this give no contact. */
#define MAX_SPECULATIVE_RANGE 1.0

/* ---- sweeps ---- */

/* In r. With no skin at all, a body that has stopped at a triangle would not know its side. */
#define MIN_SKIN (0.6 * BAND_OF_SMALLER)
/* In bands: how much a gap may close in one slide. */
#define SLIDING_PLAY 0.4
/* A sine. A move that is well within the skin slides along a surface only if it slopes into it by less. */
#define MAX_SLIDING_RATE 1e-5

/* ---- what rounding to floats can leave ---- */

/* In R: of the motion of a pair that touches or nearly does, if its last pose is kept in floats. */
#define POSE_ROUNDING 5e-7
#define FLOAT_ROUNDING 1e-7
/* In R: a smaller gain in depth is not worth chasing. */
#define MIN_GAIN (2 * FLOAT_ROUNDING)
/* A smaller slope along an edge may be rounding, and following it could go round in circles. */
#define MIN_SLOPE ((float)(3 * FLOAT_ROUNDING))
/* In radii: the error in a distance from a side plane. */
#define SIDE_PLANE_NOISE (4 * FLOAT_ROUNDING)
/* In the size of a shape and a triangle together: the error in a gap between the two. */
#define LANE_GJK_NOISE (20 * FLOAT_ROUNDING)
/* With these, no quotient of a length and a rate overflows, and no limit. */
#define MIN_LANE_RATE 1e-20
#define MAX_LANE_SCORE (32 * HULL_LARGEST)
/* In R. Clipping moves side planes by this much, so that it neither loses nor doubles a shared corner. */
#define CLIP_NOISE (3 * FLOAT_ROUNDING)
/* The fraction of an edge that can survive clipping although the edge lies wholly outside. */
#define MIN_FRACTION ((float)(4 * FLOAT_ROUNDING))
/* In multiples of CLIP_NOISE: what is left of an edge that only touches a side plane. */
#define STUB_LENGTH 16
/* Taken off the cosine of a cone, so that no normal is left outside it. */
#define CONE_MARGIN (10 * FLOAT_ROUNDING)
/* The angle between an edge and a cylinder's axis has at least this sine and this cosine, and a normal of a rim at most
 * this slope, so that nothing is divided by zero. Each moves a depth by less than rounding does. */
#define MIN_RIM_SINE 1e-12
#define MIN_RIM_COSINE FLOAT_ROUNDING
#define MAX_RIM_SLOPE 1e7
/* In a coordinate: the error in a box of ODE's tree, which adds up from level to level when the tree is refitted. */
#define TREE_NOISE (40 * FLOAT_ROUNDING)
/* A sine. A cast that grazes a facet at less than this is left to GJK, which works in doubles. */
#define MIN_CLOSING_RATE 1e-3
/* A ray closes in on a plane at no lower rate than this. */
#define MIN_RAY_RATE 1e-12

/* ---- what rounding to doubles can leave ---- */

/* A line that runs along a plane is taken to close in on it at this rate, so that nothing is divided by zero. */
#define MIN_CLIP_RATE 1e-100

/* In radii: the error in a length after a short calculation. */
#define DOUBLE_ROUNDING 1e-13
/* In radii: the line between two points that are closer than this has no direction to speak of. */
#define MIN_OFFSET 1e-9

/* In the cube of its size: a tetrahedron with less volume may be flat. */
#define FLAT_SIMPLEX 1e-12

/* A squared sine. Edges that are parallel to ten digits add nothing to their faces. */
#define PARALLEL_SQUARED 1e-20
/* The sum or the difference of two unit normals has no direction if it is shorter than this. */
#define MIN_NORMAL_CHANGE 2e-9
/* The fraction by which an area may be off. */
#define AREA_NOISE 1e-9

/* ---- poses ---- */

/* How much a matrix may stretch a unit vector and still be used as it is. That is more than single precision leaves,
 * and so little that all ways to an answer agree on it. A rougher matrix is repaired first. */
#define MAX_SKEW (0.8 * HULL_FUZZ)
/* The same for a lone direction: a ray's, or a plane's normal. Bounds that only prune leave this much room too. */
#define ROTATION_ERROR 1e-3
/* How far a row may be from a rotation's, if the matrix is to be taken for one that was typed roughly. */
#define MAX_REPAIR 0.1
