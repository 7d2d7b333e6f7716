"""README.txt: the steps in the editor, with this level's own numbers."""

from collections import Counter
from collections.abc import Iterable

from ..._support.words import counted
from ._folder import PLAN, SCRIPT
from ._landscape import HEIGHTMAP, HOLES, Landscape, layer_files
from ._plan import Plan

_HEAD = """\
A level for Unreal 5, from directive

These steps and the script have not been run in Unreal. They follow the
engine's source, and the Python interface of 5.6. Save your map first.
"""

_LANDSCAPE = """
THE LANDSCAPE

Python cannot make one, so this part is by hand.

1. In Landscape mode choose Manage, New, Import from File, and enter:

     Heightmap File          {heightmap}
     Flip Y Axis             off
     Section Size            {quads} x {quads} quads
     Sections Per Component  {sections} x {sections}
     Number of Components    {across} x {along}
     Overall Resolution      {columns} x {rows}
     Scale                   {scale}
{layers}
2. Click Import. Then select the landscape, and enter in its Details:

     Location                {location}
     Rotation                X=0 Y=0 Z=0
     Scale                   {scale}

   The dialog's own Location is the centre, while the actor stands at a corner.
   The dialog also ties the X and Y scales together.

Heights are rounded by at most {error:.2g} cm.{padding}
After a new export, load the images under Manage, Import, and check the numbers.
"""

_LAYERS = """
   Choose a material that has these layers, and give each its file. Each covers
   those above it, so blend them by alpha, with Non Weight-Blended layer infos.

{}
"""

_HOLES = f"""
   The ground has holes. Import {HOLES} as the Visibility layer, with a material
   whose Opacity Mask is a Landscape Visibility Mask.
"""

_SCRIPT = """
EVERYTHING ELSE

1. Under Edit, Plugins, enable the Python Editor Script Plugin.
2. Choose Tools, Execute Python Script, and pick {script}.
3. Choose File, Save All.

That is one step to undo. In the Outliner's folder {key}, it makes:

     {made}

Run it again after a new export. It replaces the actors that have the tag
{key}, and no others. To keep one, take its tag off.
With World Partition, first load any of them that you have renamed.
"""

_FOLIAGE = """
It adds {} as foliage, with types of its own in
/Game/Directive/{}. Every run clears those types, so do not paint with them.
Undo takes the foliage away, but the types stay. Set their collision there.
"""

_ASSETS = f"""
It changes nothing unless it finds all of these assets. To choose others, export
again with assets=, or until then edit "assets" in {PLAN}.

{{}}
"""


def text(plan: Plan, landscape: Landscape | None, layers: list[str]) -> str:
    """In ASCII. Users' names are quoted, so that none can pass for a step."""
    parts = [_HEAD] if landscape is None else [_HEAD, _landscape(landscape, layers)]
    runs = [run for cell in plan["cells"] for run in cell["components"]]
    made = [f"{counted(len(plan['cells']), 'actor')} with {_instances(runs)}"]
    if plan["splines"]:
        made.append(counted(len(plan["splines"]), "spline"))
    if plan["water"]:
        made.append(f"the water, as {counted(plan['water']['count'], 'flat plane')}")
    parts.append(_SCRIPT.format(script=SCRIPT, key=plan["key"], made="\n     ".join(made)))
    if plan["foliage"]:
        parts.append(_FOLIAGE.format(_instances(plan["foliage"]), plan["key"]))
    counts = Counter[str]()
    for run in runs + plan["foliage"]:
        counts[run["mesh"]] += run["count"]
    assets = [
        (f"{counts[mesh]:,} of {mesh!a}", ascii(path)) for mesh, path in plan["assets"].items()
    ]
    if water := plan["water"]:
        assets += [("the water", ascii(water[key])) for key in ("asset", "material") if water[key]]
    if assets:
        parts.append(_ASSETS.format(_table(assets)))
    if floats := plan["custom_data"]:
        listed = _table((str(i), ascii(name)) for i, name in enumerate(floats))
        parts.append(f"\nA material's PerInstanceCustomData has these at each index:\n\n{listed}\n")
    return "".join(parts)


def _landscape(landscape: Landscape, layers: list[str]) -> str:
    ground, components, _, z_scale, holes = landscape
    (rows, columns), (own_rows, own_columns) = components.shape, ground.heights.shape
    padding = (
        f"\nIts {own_columns} x {own_rows} samples are padded at the far edges, so none moves."
    )
    files = zip(map(ascii, layers), layer_files(layers), strict=True)
    return _LANDSCAPE.format(
        heightmap=HEIGHTMAP,
        **components._asdict(),
        rows=rows,
        columns=columns,
        scale=_vector((*ground.spacing, z_scale)),
        location=_vector(landscape.location),
        layers=(_LAYERS.format(_table(files)) if layers else "")
        + ("" if holes is None else _HOLES),
        error=z_scale / 256,
        padding="" if (rows, columns) == (own_rows, own_columns) else padding,
    )


def _instances(runs: list[Plan]) -> str:
    return counted(sum(run["count"] for run in runs), "instance")


def _vector(values: Iterable[float]) -> str:
    numbers = (repr(value + 0.0).removesuffix(".0") for value in values)
    return " ".join(map("{}={}".format, "XYZ", numbers))


def _table(rows: Iterable[tuple[str, str]]) -> str:
    return "\n".join(f"     {left:22}  {right}" for left, right in rows)
