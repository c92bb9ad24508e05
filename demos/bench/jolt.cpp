#include "bench/jolt.h"

#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/Geometry/ConvexSupport.h>
#include <Jolt/Geometry/GJKClosestPoint.h>
#include <Jolt/Physics/Collision/CollideShape.h>
#include <Jolt/Physics/Collision/CollisionDispatch.h>
#include <Jolt/Physics/Collision/ManifoldBetweenTwoFaces.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/RegisterTypes.h>

#include <vector>

using namespace JPH;

struct JoltPairs {
    RefConst<ConvexShape> shapes[2];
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

// With no convex radius, so that the shape is the same sharp hull as ours.
RefConst<ConvexShape> make_shape(const double *points, int count)
{
    ConvexHullShapeSettings settings;
    settings.mMaxConvexRadius = 0;
    for (ptrdiff_t i = 0; i < count; i++) settings.mPoints.push_back(vec_at(points + 3 * i));
    Shape::ShapeResult result = settings.Create();
    return result.IsValid() ? static_cast<const ConvexShape *>(result.Get().GetPtr()) : nullptr;
}

} // namespace

JoltPairs *jolt_open(const double *const points[2], const int counts[2], const double *poses, int queries)
{
    if (!Factory::sInstance) {
        RegisterDefaultAllocator();
        Factory::sInstance = new Factory;
        RegisterTypes();
    }
    if (std::max(counts[0], counts[1]) > ConvexHullShape::cMaxPointsInHull) return nullptr;
    JoltPairs pairs{{make_shape(points[0], counts[0]), make_shape(points[1], counts[1])}, {}};
    if (!pairs.shapes[0] || !pairs.shapes[1]) return nullptr;
    for (int i = 0; i < 2 * queries; i++, poses += 12) {
        Mat44 rows(Vec4(vec_at(poses), 0), Vec4(vec_at(poses + 3), 0), Vec4(vec_at(poses + 6), 0), Vec4(0, 0, 0, 1));
        pairs.poses.push_back(rows.Transposed3x3()
                                  .PostTranslated(vec_at(poses + 9))
                                  .PreTranslated(pairs.shapes[i % 2]->GetCenterOfMass()));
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
        supports[i] = pairs->shapes[i]->GetSupportFunction(ConvexShape::ESupportMode::IncludeConvexRadius, buffers[i],
                                                           Vec3::sReplicate(1));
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
