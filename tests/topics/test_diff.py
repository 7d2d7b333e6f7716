import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import directive as dv
from directive.review import diff

from ..support.levels import GROUND, INSTANCES, LEVEL, ROAD, WATER

KINDS = "added", "removed", "moved", "changed"


def found(changes):
    return {kind: getattr(changes, kind).tolist() for kind in KINDS if len(getattr(changes, kind))}


def test_a_level_is_the_same_as_itself_in_any_order():
    odd = dv.Instances([(np.nan, 0, np.inf)], id=9, attributes={"wet": np.nan})
    level = LEVEL.replace(instances=dv.Instances.concatenate([INSTANCES, odd]))
    changes = diff(level, level.replace(instances=level.instances[::-1]), tolerance=0)
    assert changes.same
    assert (found(changes), changes.ground, str(changes)) == ({}, None, "No changes")


tables = st.dictionaries(
    st.integers(0, 12) | st.integers(2**63 - 3, 2**63 - 1),
    st.tuples(st.integers(0, 1), st.sampled_from("ab"), st.integers(0, 1)),
)


@given(tables, tables)
def test_it_agrees_with_dictionaries(old, new):
    def rows(table):
        x, mesh, age = (
            (list(each) for each in zip(*table.values(), strict=True)) if table else [[]] * 3
        )
        places = np.outer(x, (1, 0, 0))
        return dv.Instances(places, id=list(table), mesh=mesh, attributes={"age": age})

    changes, both = diff(rows(old), rows(new)), sorted(old.keys() & new.keys())
    assert changes.added.tolist() == sorted(new.keys() - old.keys())
    assert changes.removed.tolist() == sorted(old.keys() - new.keys())
    assert changes.moved.tolist() == [id for id in both if old[id][0] != new[id][0]]
    assert changes.changed.tolist() == [id for id in both if old[id][1:] != new[id][1:]]
    assert changes.before.id.tolist() == sorted(id for id in old if old[id] != new.get(id))
    assert changes.after.id.tolist() == sorted(id for id in new if new[id] != old.get(id))
    assert changes.same == (old == new)
    assert json.loads(json.dumps(changes.to_dict()))["added"] == changes.added.tolist()


@pytest.mark.parametrize("share", [0.9, 1.1])
@pytest.mark.parametrize("part", ["location", "rotation", "scale"])
def test_the_tolerance_is_how_far_a_point_a_metre_away_moves(part, share):
    step = 0.01 * share
    parts = {
        "location": (0.6 * step, 0, -0.8 * step),
        "rotation": (0, np.degrees(step / 100), 0),
        "scale": (1, 1, 1 + step / 100),
    }
    old = dv.Transforms([(0, 0, 0)])
    changes = diff(dv.Instances(old), dv.Instances(old.replace(**{part: parts[part]})))
    assert found(changes) == ({"moved": [0]} if share > 1 else {})


def test_a_negated_quaternion_is_no_move():
    poses = INSTANCES.transforms
    assert diff(
        INSTANCES, INSTANCES.replace(transforms=poses.replace(rotation=-poses.rotation))
    ).same


def test_a_new_batchs_attribute_does_not_touch_the_other_rows():
    lamp = dv.Instances((0, 0, 0), id=1, attributes={"watts": 60.0, "hue": "red"})
    changes = diff(INSTANCES, dv.Instances.concatenate([INSTANCES, lamp]))
    assert found(changes) == {"added": [1]}
    assert changes.others == ("2 attributes added: 'watts', 'hue'",)
    changes = diff(INSTANCES, INSTANCES.with_attributes(age="old"))
    assert changes.changed.tolist() == sorted(INSTANCES.id.tolist())
    assert changes.others == ("1 attribute of another type: 'age'",)


def test_the_ground_is_a_mask_of_its_rise():
    heights = GROUND.heights.copy()
    heights[2, 3:5] += 25, -4
    heights[5, 4], heights[0, 0] = np.nan, heights[0, 0] + 0.001
    changes = diff(LEVEL, LEVEL.replace(ground=GROUND.replace(heights=heights)))
    assert changes.ground.bounds == GROUND.bounds
    np.testing.assert_allclose(changes.ground.values, heights - GROUND.heights, atol=1e-9)
    assert str(changes).splitlines() == [
        "No instance changed",
        "Ground changed at 3 samples from (151200, -69400) to (151600, -68500), by -4 to +25 cm, "
        "1 of them with a height on one side only",
    ]


def test_ground_is_compared_in_the_world():
    old = dv.Level(ground=GROUND)
    x, y, z = GROUND.origin
    assert diff(
        old,
        dv.Level(
            ground=dv.Heightfield(GROUND.heights + z, origin=(x, y, 0), spacing=GROUND.spacing)
        ),
    ).same
    finer = GROUND.resample((19, 25))
    changes = diff(old, dv.Level(ground=finer))
    assert changes.ground is None
    assert changes.others[0].startswith("ground has another grid")
    rise = diff(old, dv.Level(ground=finer.replace(origin=(x, y, z + 7)))).ground
    np.testing.assert_allclose(rise.values, np.full((19, 25), 7))


@pytest.mark.parametrize(
    ("parts", "line"),
    [
        ({"water": None}, "water removed"),
        ({"water": WATER.replace(heights=WATER.heights + 3)}, "water changed at 13 samples"),
        ({"splines": {**LEVEL.splines, "road": ROAD.replace(steps=9)}}, "1 spline changed: 'road'"),
        ({"layers": {"rock": LEVEL.layers["rock"]}}, "1 layer removed: 'sand'"),
        ({"layers": dict(reversed(LEVEL.layers.items()))}, "layers are in another order"),
        ({"meshes": {**LEVEL.meshes, "a": dv.Mesh.box(1)}}, "1 mesh added: 'a'"),
        ({"footprints": {"wedge": 1, "Föhre": 2}}, "2 footprints changed: 'wedge', 'Föhre'"),
    ],
)
def test_a_change_to_any_other_part_is_told(parts, line):
    changes = diff(LEVEL, LEVEL.replace(**parts))
    (told,) = changes.others
    assert told.startswith(line)
    assert not changes.same
    assert found(changes) == {}
