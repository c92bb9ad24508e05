"""A script for the robot simulator DART that knows nothing of odesat: mesh_client.py cubes|stars|balls [STEPS].

It stacks parts that come as URDF links with an STL mesh, which DART's ODE collision detector turns into trimeshes.
The stars are concave, and each is turned against the one under it. The balls are spheres, and no meshes.
"""
import math
import pathlib
import sys
import tempfile
import time

import dartpy

LINK = """<robot name="robot"><link name="link">
  <inertial><mass value="1"/><inertia ixx="0.17" iyy="0.17" izz="0.17" ixy="0" ixz="0" iyz="0"/></inertial>
  <collision><geometry>%s</geometry></collision>
</link></robot>"""
SQUARE = [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)]
STAR = [((1 - 0.3 * (i % 2)) * math.cos(i * math.pi / 12), (1 - 0.3 * (i % 2)) * math.sin(i * math.pi / 12)) for i in range(24)]


def triangles_of_prism(outline):
    for a, b in zip(outline, outline[1:] + outline[:1]):
        low_a, low_b, high_a, high_b = (*a, -0.5), (*b, -0.5), (*a, 0.5), (*b, 0.5)
        yield from [(low_a, low_b, high_b), (low_a, high_b, high_a), ((0, 0, 0.5), high_a, high_b), ((0, 0, -0.5), low_b, low_a)]


def write_stl(path, triangles):
    facets = ("".join("vertex %g %g %g\n" % corner for corner in triangle) for triangle in triangles)
    text = "".join("facet normal 0 0 0\nouter loop\n%sendloop\nendfacet\n" % facet for facet in facets)
    path.write_text("solid part\n%sendsolid part\n" % text)


def add_link(world, folder, geometry, position, turn=0):
    (folder / "link.urdf").write_text(LINK % geometry)
    skeleton = dartpy.utils.DartLoader().parseSkeleton(str(folder / "link.urdf"))
    skeleton.setName("link %d" % world.getNumSkeletons())
    skeleton.setPositions([0, 0, turn, *position])
    world.addSkeleton(skeleton)
    return skeleton


parts, steps = sys.argv[1], int(sys.argv[2]) if sys.argv[2:] else 1000
with tempfile.TemporaryDirectory() as name:
    folder = pathlib.Path(name)
    write_stl(folder / "part.stl", triangles_of_prism(STAR if parts == "stars" else SQUARE))
    geometry = '<sphere radius="0.5"/>' if parts == "balls" else '<mesh filename="file://%s/part.stl"/>' % name
    world = dartpy.simulation.World()
    world.getConstraintSolver().setCollisionDetector(dartpy.collision.OdeCollisionDetector())
    add_link(world, folder, '<box size="20 20 1"/>', (0, 0, -0.5)).setMobile(False)
    turn = 0.2 if parts == "stars" else 0
    stack = [add_link(world, folder, geometry, (0.03 * i, -0.02 * i, 0.4999 + 0.9999 * i), turn * i) for i in range(5)]

start = time.process_time()
for _ in range(steps):
    world.step()
print("a step takes %.3f ms" % (1e3 * (time.process_time() - start) / steps))
speed = max(math.hypot(*part.getVelocities()[3:]) for part in stack)
print("the top is at %.1f, and the fastest part moves at %.3f" % (stack[-1].getPositions()[5], speed))
