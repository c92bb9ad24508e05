"""Writes a world for Gazebo, with its meshes, into a folder: gazebo_world.py FOLDER

On a floor of 20,000 triangles lie a box, a cylinder and a concave mesh, and another such mesh on top of that."""
import math
import pathlib
import sys

FOLDER = pathlib.Path(sys.argv[1]).resolve()


def mesh(name, triangles):
    facets = ("facet normal 0 0 1\nouter loop\n" + "".join("vertex %g %g %g\n" % corner for corner in triangle) + "endloop\nendfacet\n"
              for triangle in triangles)
    (FOLDER / f"{name}.stl").write_text(f"solid {name}\n{''.join(facets)}endsolid {name}\n")
    return f"<mesh><uri>file://{FOLDER}/{name}.stl</uri></mesh>"


def quad(a, b, c, d):
    return [(a, b, c), (a, c, d)]


def floor():
    def at(i, j):
        return i / 10 - 5, j / 10 - 5, 0.002 * math.sin(i) * math.cos(j)

    return [each for i in range(100) for j in range(100) for each in quad(at(i, j), at(i + 1, j), at(i + 1, j + 1), at(i, j + 1))]


def star():
    def at(i, z):
        radius = 0.3 if i % 2 else 0.5
        return radius * math.cos(i * math.pi / 5), radius * math.sin(i * math.pi / 5), z

    return [each for i in range(10) for each in quad(at(i, -0.1), at(i + 1, -0.1), at(i + 1, 0.1), at(i, 0.1)) +
            [((0, 0, 0.1), at(i, 0.1), at(i + 1, 0.1)), ((0, 0, -0.1), at(i + 1, -0.1), at(i, -0.1))]]


def model(name, geometry, pose, is_static=False):
    return (f"<model name='{name}'><static>{int(is_static)}</static><allow_auto_disable>0</allow_auto_disable><pose>{pose}</pose>"
            f"<link name='link'><collision name='shape'><geometry>{geometry}</geometry></collision></link></model>")


part = mesh("star", star())
models = [model("floor", mesh("floor", floor()), "0 0 0 0 0 0", True),
          model("box", "<box><size>0.5 0.5 0.5</size></box>", "2 0 0.26 0 0 0.3"),
          model("wheel", "<cylinder><radius>0.3</radius><length>0.2</length></cylinder>", "-2 0 0.11 0 0 0"),
          model("lower", part, "0 0 0.11 0 0 0"), model("upper", part, "0 0 0.32 0 0 0.4")]
(FOLDER / "parts.world").write_text("<sdf version='1.6'><world name='parts'><physics type='ode'><real_time_update_rate>0"
                                    f"</real_time_update_rate></physics>{''.join(models)}</world></sdf>")
