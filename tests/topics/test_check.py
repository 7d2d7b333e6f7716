import json

import numpy as np
import pytest

import directive as dv
from directive.review import check

from ..support.helpers import cloud

KINDS = "floating", "buried", "off_map", "flooded", "obstructing", "overlapping"
HEIGHTS = np.tile(np.arange(21) * 50.0, (21, 1))  # half of X, over 20 m
HEIGHTS[18, 18] = np.nan
RAMP = dv.Heightfield(HEIGHTS, origin=(0, 0, 1000))
LAKE = RAMP.replace(heights=np.where(HEIGHTS < 140, 140, np.nan))
ROAD = dv.Spline([(1500, 0, 0), (1500, 2000, 0)])
SIZES = {"oak": 50, "hut": (200, 100)}


def level_of(*rows):
    """Each row is an id, a mesh, X, Y and the height above the ramp."""
    ids, meshes, *place = zip(*rows, strict=True)
    x, y, lift = np.array(place, float)
    instances = dv.Instances(np.column_stack([x, y, 1000 + x / 2 + lift]), id=ids, mesh=meshes)
    return dv.Level(
        ground=RAMP, water=LAKE, instances=instances, splines={"road": ROAD}, footprints=SIZES
    )


FAULTY = level_of(
    (90, "oak", 600, 200, 5.5),
    (80, "oak", 600, 400, 5),
    (70, "oak", 600, 600, -5),
    (60, "hut", 600, 800, -5.5),
    (50, "oak", 2001, 300, 0),
    (45, "oak", 1790, 1790, 0),
    (40, "oak", 100, 300, 0),
    (30, "oak", 1400.5, 300, 0),
    (25, "oak", 1400, 900, 0),
    (20, "hut", 900, 1500, 0),
    (10, "oak", 1049, 1500, 0),
    (9, "oak", 750, 1500, 0),
    (5, "boat", 100, 900, 90),
)


def found(findings):
    return {
        kind: getattr(findings, kind).tolist() for kind in KINDS if len(getattr(findings, kind))
    }


def test_each_fault_is_found_and_touching_is_none():
    findings = check(FAULTY, clearance={"road": 50})
    assert found(findings) == {
        "floating": [5, 90],
        "buried": [60],
        "off_map": [45, 50],
        "flooded": [40],
        "obstructing": [30],
        "overlapping": [[10, 20]],
    }
    assert not findings.ok
    assert findings.instances.id.tolist() == [5, 10, 20, 30, 40, 45, 50, 60, 90]
    shuffled = FAULTY.replace(instances=FAULTY.instances[::-1])
    assert check(shuffled, clearance={"road": 50}).to_dict() == findings.to_dict()


def test_ungrounded_meshes_can_still_be_off_the_map_or_in_the_way():
    findings = check(FAULTY, ungrounded=["oak", "boat", "absent"], clearance={"road": 50})
    assert list(found(findings)) == ["buried", "off_map", "obstructing", "overlapping"]
    assert check(FAULTY, ungrounded="boat").floating.tolist() == [90]
    assert list(found(check(FAULTY, tolerance=100))) == ["off_map", "overlapping"]


def test_the_shore_is_wet_as_far_as_its_nearest_sample():
    level = level_of(*((x, "reed", x, 500, 0) for x in (199, 240, 260)))
    assert check(level).flooded.tolist() == [199, 240]


def test_a_pivot_that_is_not_finite_is_off_the_map_with_or_without_ground():
    rows = dv.Instances([(500, 500, np.nan), (np.inf, 0, 0), (500, 900, 1250)], mesh="oak")
    for level in rows, FAULTY.replace(instances=rows):
        assert found(check(level)) == {"off_map": [0, 1]}
        assert "oak at (inf, 0, 0), id 1" in str(check(level))
        json.dumps(check(level).to_dict(), allow_nan=False)


def test_the_report_says_how_many_of_what_and_where():
    assert str(check(FAULTY, ungrounded="oak")).splitlines() == [
        "Faults in 6 of 13 instances",
        "  1 floating: 1 boat",
        "    boat at (100, 900, 1140), id 5",
        "  1 buried: 1 hut",
        "    hut at (600, 800, 1294), id 60",
        "  2 off the map: 2 oak",
        "    oak at (1790, 1790, 1895), id 45",
        "    oak at (2001, 300, 2000), id 50",
        "  1 overlapping pair: 1 hut, 1 oak",
        "    oak at (1049, 1500, 1524), id 10, and hut at (900, 1500, 1450), id 20",
        "Not checked: overlaps and clearance of meshes without a footprint: boat",
    ]
    assert str(check(dv.Level())) == "No faults in 0 instances"
    assert "heights, as the level has no ground" in str(check(FAULTY.instances))


def test_the_report_stays_short_and_plain_whatever_the_level():
    names = [f"\x1b[2J\n{'x' * 999}{i % 500}" for i in range(5000)]
    rows = dv.Instances(cloud(5000, 3, reach=3000), mesh=names)
    text = str(check(FAULTY.replace(instances=rows, footprints=dict.fromkeys(names, 30))))
    assert len(text.splitlines()) <= 21
    assert all(line.isprintable() and len(line) < 500 for line in text.splitlines())


def test_an_unknown_spline_is_named_with_those_that_there_are():
    with pytest.raises(ValueError, match=r"clearance must name .* got 'lane'; it has 'road'"):
        check(FAULTY, clearance={"lane": 1})
    with pytest.raises(ValueError, match=r"clearance\['road'\] must be from 0"):
        check(FAULTY, clearance={"road": -1})


BENDS = [
    dv.Spline([(-2500, 0, 0), (0, 900, 500), (300, -700, 0), (2500, 400, 0)]),
    dv.Spline(
        [(-900, -2000, 0), (900, -2000, 0), (0, -1100, 0)], closed=True, point_types="linear"
    ),
    dv.Spline([(-2000, 2000, 0), (2000, 2000, 0)], point_types="constant"),
    dv.Spline([(0, 2200, 0)]),
]


@pytest.mark.parametrize("widths", [(0, 0, 0, 0), (150, 150, 400, 30.5)])
def test_clearance_agrees_with_shapely(widths):
    shapely = pytest.importorskip("shapely")
    count = 3000
    poses = dv.Transforms(
        cloud(count, 3, reach=3000),
        cloud(count, 3, seed=1, reach=180) * (0, 1, 0),
        cloud(count, 3, seed=2, reach=2),
    )
    rows = dv.Instances(poses, mesh=["oak", "hut", "wall"] * (count // 3))
    sizes = SIZES | {"wall": (900, 10)}
    splines = {str(i): spline for i, spline in enumerate(BENDS)} | {"none": dv.Spline([])}
    level = dv.Level(instances=rows, splines=splines, footprints=sizes)
    got = np.isin(
        rows.id, check(level, clearance=dict(zip(splines, (*widths, 9), strict=True))).obstructing
    )

    square = np.array([(1, 1, 0), (-1, 1, 0), (-1, -1, 0), (1, -1, 0)]) / 2
    shapes = [
        shapely.Point(pose.location[:2])
        if mesh == "oak"
        else shapely.Polygon(pose.apply(square * (*sizes[mesh], 0))[:, :2])
        for pose, mesh in zip(poses, rows.mesh, strict=True)
    ]
    radii = np.where(rows.mesh == "oak", 50 * np.abs(poses.scale[:, :2]).max(axis=1), 0)
    lines = [
        shapely.LineString(BENDS[0].sample_points(count=3000)[:, :2]),
        shapely.LinearRing(BENDS[1].points[:, :2]),
        *(shapely.MultiPoint(spline.points[:, :2]) for spline in BENDS[2:]),
    ]
    gaps = np.array([shapely.distance(shapes, line) for line in lines])
    spare = (gaps - radii - np.array(widths)[:, None]).min(axis=0)
    assert 100 < got.sum() < count / 2
    assert got[(spare < -0.05) | (gaps.min(axis=0) == 0)].all()
    assert not got[spare > 0.03].any()


def test_houses_keep_the_setback_that_they_were_given():
    houses = dv.scatter.line_up(BENDS[0], {"hut": 1}, SIZES, setback=120.0)
    level = dv.Level(instances=houses, splines={"street": BENDS[0]}, footprints=SIZES)
    assert check(level, clearance={"street": 119.8}).ok
    assert len(check(level, clearance={"street": 150}).obstructing) > len(houses) / 2 > 10


@pytest.mark.parametrize("part", [{"scale": (np.nan, 1, 1)}, {"rotation": (0, np.inf, 0)}])
def test_a_rotation_or_a_scale_that_is_not_finite_is_a_fault(part):
    assert found(check(dv.Instances(dv.Transforms(np.zeros((2, 3)), **part)))) == {
        "off_map": [0, 1]
    }


def test_what_stands_on_the_far_edge_of_a_tile_is_on_it():
    ground = dv.Heightfield(np.zeros((50, 50)), spacing=78.74, origin=(-1000, -1000, 0))
    assert all(
        check(tile).ok for tile in dv.Level(ground=ground, instances=ground.points()).tiles(1000)
    )


def test_too_many_overlaps_to_report_are_refused():
    dv.set_size_limit(2**24)
    with pytest.raises(ValueError, match="a report of 124,750 overlapping pairs"):
        check(dv.Level(instances=np.zeros((500, 3)), footprints={"": 10}))
