"""A script for the robot simulator DART that knows nothing of odesat: mesh_client.py [once|open|balls].

It stacks cubes that come as URDF links with an STL mesh, which DART's ODE collision detector turns into trimeshes.
An argument makes it stop after one step. "open" leaves a triangle out of the mesh, and "balls" uses spheres instead.
"""
import pathlib
import sys
import tempfile

import dartpy

CORNERS = [(x, y, z) for z in (-0.5, 0.5) for y in (-0.5, 0.5) for x in (-0.5, 0.5)]
QUADS = [(1, 3, 7, 5), (0, 4, 6, 2), (2, 6, 7, 3), (0, 1, 5, 4), (4, 5, 7, 6), (0, 2, 3, 1)]
TRIANGLES = [triangle for a, b, c, d in QUADS for triangle in ((a, b, c), (a, c, d))]
LINK = """<robot name="robot"><link name="link">
  <inertial><mass value="1"/><inertia ixx="0.17" iyy="0.17" izz="0.17" ixy="0" ixz="0" iyz="0"/></inertial>
  <collision><geometry>%s</geometry></collision>
</link></robot>"""


def write_stl(path, triangles):
    facets = ("".join("vertex %g %g %g\n" % CORNERS[i] for i in triangle) for triangle in triangles)
    text = "".join("facet normal 0 0 0\nouter loop\n%sendloop\nendfacet\n" % facet for facet in facets)
    path.write_text("solid cube\n%sendsolid cube\n" % text)


def add_link(world, folder, geometry, position):
    (folder / "link.urdf").write_text(LINK % geometry)
    skeleton = dartpy.utils.DartLoader().parseSkeleton(str(folder / "link.urdf"))
    skeleton.setName("link %d" % world.getNumSkeletons())
    skeleton.setPositions([0, 0, 0, *position])
    world.addSkeleton(skeleton)
    return skeleton


with tempfile.TemporaryDirectory() as name:
    folder = pathlib.Path(name)
    write_stl(folder / "cube.stl", TRIANGLES[1:] if "open" in sys.argv else TRIANGLES)
    geometry = '<sphere radius="0.5"/>' if "balls" in sys.argv else '<mesh filename="file://%s/cube.stl"/>' % name
    world = dartpy.simulation.World()
    world.getConstraintSolver().setCollisionDetector(dartpy.collision.OdeCollisionDetector())
    add_link(world, folder, '<box size="20 20 1"/>', (0, 0, -0.5)).setMobile(False)
    stack = [add_link(world, folder, geometry, (0.03 * i, -0.02 * i, 0.4999 + 0.9999 * i)) for i in range(5)]

for _ in range(1 if sys.argv[1:] else 1000):
    world.step()
print("the top is at %.1f" % stack[-1].getPositions()[5])
