#include "bench/jolt.h"

#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/Geometry/ConvexSupport.h>
#include <Jolt/Geometry/GJKClosestPoint.h>
#include <Jolt/Physics/Collision/CollideShape.h>
#include <Jolt/Physics/Collision/CollisionDispatch.h>
#include <Jolt/Physics/Collision/ManifoldBetweenTwoFaces.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/Collision/Shape/CylinderShape.h>
#include <Jolt/Physics/Collision/Shape/HeightFieldShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/RegisterTypes.h>

#include <vector>

using namespace JPH;

struct JoltPairs {
    RefConst<Shape> shapes[2];
    std::vector<Mat44> poses; // of the centres of mass
};

namespace
{

// What Jolt's own step does with a hit, short of the solver.
struct ManifoldCollector : CollideShapeCollector {
    int hits = 0;

    void AddHit(const CollideShapeResult &hit) override
    {
        ContactPoints first, second;
        Vec3 normal = hit.mPenetrationAxis.Normalized();
        ManifoldBetweenTwoFaces(hit.mContactPointOn1, hit.mContactPointOn2, normal, 1e-3f, hit.mShape1Face,
                                hit.mShape2Face, first, second JPH_IF_DEBUG_RENDERER(, RVec3::sZero()));
        if (first.size() > 4) PruneContactPoints(normal, first, second JPH_IF_DEBUG_RENDERER(, RVec3::sZero()));
        hits += !first.empty();
    }
};

Vec3 vec_at(const double *v) { return Vec3(float(v[0]), float(v[1]), float(v[2])); }

RefConst<Shape> created(const ShapeSettings &settings)
{
    Shape::ShapeResult result = settings.Create();
    return result.IsValid() ? result.Get().GetPtr() : nullptr;
}

RefConst<Shape> make_hull(const JoltShape &shape)
{
    if (shape.point_count > ConvexHullShape::cMaxPointsInHull) return nullptr;
    ConvexHullShapeSettings settings;
    settings.mMaxConvexRadius = 0;
    for (ptrdiff_t i = 0; i < shape.point_count; i++) settings.mPoints.push_back(vec_at(shape.points + 3 * i));
    return created(settings);
}

RefConst<Shape> make_mesh(const JoltShape &shape)
{
    VertexList vertices(size_t(shape.point_count));
    IndexedTriangleList triangles;
    for (size_t i = 0; i < vertices.size(); i++) vec_at(shape.points + 3 * i).StoreFloat3(&vertices[i]);
    for (const uint32_t *c = shape.corners; c < shape.corners + 3 * ptrdiff_t(shape.triangle_count); c += 3)
        triangles.emplace_back(c[0], c[1], c[2], 0);
    return created(MeshShapeSettings(vertices, triangles));
}

// Jolt splits each cell along the other diagonal, so the grid is given a quarter turn, which frame_of undoes.
RefConst<Shape> make_heightfield(const JoltShape &shape)
{
    auto side = size_t(std::lround(std::sqrt(shape.point_count)));
    auto cell = float(shape.points[3] - shape.points[0]);
    std::vector<float> heights(side * side);
    for (size_t i = 0; i < heights.size(); i++)
        heights[i] = float(shape.points[3 * ((side - 1 - i % side) * side + i / side) + 1]);
    return created(HeightFieldShapeSettings(heights.data(), vec_at(shape.points) * Vec3(1, 0, 1), Vec3(cell, 1, cell),
                                            uint32(side)));
}

// With no convex radius, so that each shape is as sharp as ours.
RefConst<Shape> make_shape(const JoltShape &shape)
{
    dVector3 sizes;
    switch (dGeomGetClass(shape.geom)) {
    case dConvexClass: return make_hull(shape);
    case dTriMeshClass: return make_mesh(shape);
    case dHeightfieldClass: return make_heightfield(shape);
    case dSphereClass: return new SphereShape(float(dGeomSphereGetRadius(shape.geom)));
    case dBoxClass:
        dGeomBoxGetLengths(shape.geom, sizes);
        return new BoxShape(0.5f * Vec3(float(sizes[0]), float(sizes[1]), float(sizes[2])), 0);
    case dCapsuleClass:
        dGeomCapsuleGetParams(shape.geom, &sizes[0], &sizes[1]);
        return new CapsuleShape(float(sizes[1] / 2), float(sizes[0]));
    case dCylinderClass:
        dGeomCylinderGetParams(shape.geom, &sizes[0], &sizes[1]);
        return new CylinderShape(float(sizes[1] / 2), float(sizes[0]), 0);
    default: return nullptr;
    }
}

// Of Jolt's shape, in the geom. Its capsules and cylinders lie along y.
Mat44 frame_of(const Shape &shape)
{
    if (shape.GetSubType() == EShapeSubType::HeightField) return Mat44::sRotationY(0.5f * JPH_PI);
    bool is_along_y = shape.GetSubType() == EShapeSubType::Capsule || shape.GetSubType() == EShapeSubType::Cylinder;
    return is_along_y ? Mat44::sRotationX(0.5f * JPH_PI) : Mat44::sTranslation(shape.GetCenterOfMass());
}

} // namespace

JoltPairs *jolt_open(const JoltShape shapes[2], const double *poses, int queries)
{
    if (!Factory::sInstance) {
        RegisterDefaultAllocator();
        Factory::sInstance = new Factory;
        RegisterTypes();
    }
    JoltPairs pairs{{make_shape(shapes[0]), make_shape(shapes[1])}, {}};
    if (!pairs.shapes[0] || !pairs.shapes[1]) return nullptr;
    for (int i = 0; i < 2 * queries; i++, poses += 12) {
        Mat44 rows(Vec4(vec_at(poses), 0), Vec4(vec_at(poses + 3), 0), Vec4(vec_at(poses + 6), 0), Vec4(0, 0, 0, 1));
        pairs.poses.push_back(rows.Transposed3x3().PostTranslated(vec_at(poses + 9)) * frame_of(*pairs.shapes[i % 2]));
    }
    return new JoltPairs(pairs);
}

void jolt_close(JoltPairs *pairs) { delete pairs; }

int jolt_collide(const JoltPairs *pairs, int first, int count)
{
    CollideShapeSettings settings;
    settings.mCollectFacesMode = ECollectFacesMode::CollectFaces;
    ManifoldCollector collector;
    const Vec3 one = Vec3::sReplicate(1);
    for (const Mat44 *pose = &pairs->poses[2 * size_t(first)]; count-- > 0; pose += 2)
        CollisionDispatch::sCollideShapeVsShape(pairs->shapes[0], pairs->shapes[1], one, one, pose[0], pose[1],
                                                SubShapeIDCreator(), SubShapeIDCreator(), settings, collector);
    return collector.hits;
}

double jolt_distance(const JoltPairs *pairs, int first, int count)
{
    ConvexShape::SupportBuffer buffers[2];
    const ConvexShape::Support *supports[2];
    for (int i = 0; i < 2; i++)
        supports[i] =
            StaticCast<ConvexShape>(pairs->shapes[i])
                ->GetSupportFunction(ConvexShape::ESupportMode::IncludeConvexRadius, buffers[i], Vec3::sReplicate(1));
    double sum = 0;
    for (const Mat44 *pose = &pairs->poses[2 * size_t(first)]; count-- > 0; pose += 2) {
        Mat44 relative = pose[0].InversedRotationTranslation() * pose[1];
        TransformedConvexObject<ConvexShape::Support> second(relative, *supports[1]);
        Vec3 direction = -relative.GetTranslation(), on_first, on_second;
        sum += std::sqrt(
            GJKClosestPoint().GetClosestPoints(*supports[0], second, 1e-4f, 1e12f, direction, on_first, on_second));
    }
    return sum;
}
