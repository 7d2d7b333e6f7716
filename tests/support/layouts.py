"""What the tests of layout files share."""

import numpy as np
import pytest

import directive as dv

# form: (a file's name, its `format`)
FORMS = {
    "plain": ("table.csv", None),
    "datatable": ("table.csv", "datatable"),
    "json": ("table.json", None),
}
SCENES = {
    "usda": ("scene.usda", None),
    "usdc": ("scene.usdc", None),
    "usd": ("scene.usd", None),
    "glb": ("scene.glb", None),
    "instanced": ("scene.glb", "gpu_instancing"),
}
EVERY_FORM = FORMS | SCENES | {"npz": ("layout.npz", None)}

# No mirror or swap of axes maps this onto itself.
LOPSIDED = dv.Instances(
    dv.Transforms(
        [(100, 200, 300), (-700, 50, 10), (20, -400, 90)],
        [(10, 20, 30), (-40, 170, 5), (0, 90, 0)],
        [(1, 2, 3), (0.5, 0.6, 0.7), (2, -1, 1)],
    ),
    id=[5, 2**62, 0],
    mesh=["oak", "fir", "oak"],
)

TEXTS = [
    *("", " ", "  lead", "trail ", "é森🌲", 'say "hi"', "a,b", "a;b", "two\nlines", "cr\r\nlf\r"),
    *(
        "007",
        "1e5",
        "1,5",
        "1\xa0400",
        "TRUE",
        "nan",
        "None",
        "1/2",
        "%s",
        "\ufeff",
        "\u2028",
        "(X=1)",
    ),
    *(
        "=1+1",
        "+x",
        "-x",
        "@x",
        "\tx",
        "\rx",
        "'",
        "'tis",
        "'=1",
        "''007",
        "x '",
        "Mesh'/Game/A.A'",
    ),
]
NAMES = ["x", "X", "Name", "id", "mesh", "Transform", "---", "age", "Age", "AGE", "age__int"]
NAMES += ["z (m)", " pad ", "=sum", "a,b\nc", "höhe", "7", "%d", "row_name", "column_1"]


def written(folder, form, instances, **options):
    name, choice = EVERY_FORM[form]
    if "usd" in form:
        pytest.importorskip("pxr")
    dv.io.write(folder / name, instances, format=choice, **options)
    return folder / name


def read(folder, content, form="plain", **options):
    path = folder / EVERY_FORM[form][0]
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return dv.io.read(path, **options)


def forest(count):
    rng = np.random.default_rng(1)
    location = rng.normal(size=(count, 3)) * 10.0 ** rng.integers(-9, 20, (count, 3))
    return dv.Instances(
        dv.Transforms(location, rng.normal(size=(count, 4)), rng.normal(size=(count, 3))),
        id=2**63 - 1 - rng.permutation(count) * 7919,
        mesh=rng.choice(["oak", "fir"], count),
        attributes={
            "age": rng.integers(-99, 99, count),
            "wet": rng.random(count),
            "dead": rng.random(count) < 0.5,
        },
    )


def awkward():
    count = len(TEXTS)
    return (
        forest(count)
        .replace(mesh=TEXTS)
        .with_attributes(
            note=TEXTS[::-1],
            code="007",
            flag="TRUE",
            nothing="",
            whole=2.0,
            extreme=np.resize([np.nan, np.inf, -np.inf, 5e-324, -1.7e308], count),
            large=np.resize([2**63 - 1, -(2**63)], count),
        )
        .with_attributes(**{name: place for place, name in enumerate(NAMES)})
    )


def rotation_error(mine, theirs):
    """In degrees, for small angles."""
    apart = [np.linalg.norm(mine - sign * theirs, axis=-1) for sign in (1, -1)]
    return np.degrees(2 * np.minimum(*apart)).max(initial=0)


def assert_round_trip(folder, form, instances):
    back = dv.io.read(written(folder, form, instances))
    assert list(back.attributes) == list(instances.attributes)
    if form == "plain":
        assert rotation_error(back.transforms.rotation, instances.transforms.rotation) < 2e-12
        back = back.replace(
            transforms=back.transforms.replace(rotation=instances.transforms.rotation)
        )
    assert back == instances
