"""Any array-like works, in every layout, and gives the bits that a plain array gives."""

import array
from fractions import Fraction

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import directive as dv

from ..support.helpers import bits, cloud, parts

CAMERA = dv.Camera((5, 6, 7), (10, 20, 30))
ROW_CALLS = {
    "perlin": dv.noise.perlin,
    "offset": lambda points, **out: dv.noise.offset(points, 37, 25, direction=(1, 2, 2), **out),
    "from_rotator": dv.quat.from_rotator,
    "project": lambda points: dv.screen.project(CAMERA, points),
    "indicators": lambda points: dv.screen.indicators(CAMERA, points),
}
CALLS = ROW_CALLS | {
    "sum": lambda values: dv.stats.sum(values, axis=0) * 1.0,
    "mean": dv.stats.mean,
    "median": dv.stats.median,
    "percentile": lambda values: dv.stats.percentile(values, [10, 90], axis=0),
    "std": dv.stats.std,
    "rms": lambda values: dv.stats.rms(values, axis=1),
    "weighted_mean": lambda values: dv.stats.weighted_mean(values, np.arange(len(values))),
    "circular_mean": dv.stats.circular_mean,
    "normalize": dv.stats.normalize,
    "normalize_weights": dv.stats.normalize_weights,
    "cameras": lambda locations: dv.screen.project(dv.Camera(locations), (1, 2, 3)),
}


def unaligned(values):
    moved = np.zeros(values.nbytes + 1, np.uint8)[1:].view(values.dtype).reshape(values.shape)
    moved[...] = values
    return moved


def read_only(values):
    return np.lib.stride_tricks.as_strided(values, writeable=False)


FORMS = {
    "list": np.ndarray.tolist,
    "tuples": lambda values: tuple(map(tuple, values.astype(int).tolist())),
    **{dtype: lambda values, dtype=dtype: values.astype(dtype) for dtype in "bBhHiIlLqQefg"},
    "byte-swapped": lambda values: values.astype(values.dtype.newbyteorder()),
    "objects": lambda values: values.astype(int).astype(object) * Fraction(1),
    "every other row": lambda values: np.repeat(values, 2, axis=0)[::2],
    "every other column": lambda values: np.repeat(values, 2, axis=1)[:, ::2],
    "some columns": lambda values: np.hstack([values, values])[:, :3],
    "backwards": lambda values: values[::-1, ::-1].copy()[::-1, ::-1],
    "fortran": np.asfortranarray,
    "fortran float32": lambda values: np.asfortranarray(values, "f4"),
    "read-only": read_only,
    "unaligned": unaligned,
    "nothing masked": np.ma.masked_array,
    "memoryview": memoryview,
}


def whole_numbers(rows):
    """Every type holds these exactly."""
    return np.abs(cloud(rows, 3, reach=120)).round() + 1


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
def test_every_form_gives_the_same_bits_and_is_left_alone(call, form):
    for rows in 5, 1100:
        plain = whole_numbers(rows)
        given = form(plain.copy())
        assert bits(call(given)) == bits(call(plain))
        assert_array_equal(np.asarray(given, float), plain)


@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
def test_memory_maps_and_data_frames_give_plain_arrays(call, tmp_path):
    pandas = pytest.importorskip("pandas")
    plain = cloud(1100, 3)
    np.save(tmp_path / "points.npy", plain)
    for given in np.load(tmp_path / "points.npy", mmap_mode="r"), pandas.DataFrame(plain):
        result = call(given)
        assert bits(result) == bits(call(plain))
        assert not isinstance(result, np.memmap | pandas.DataFrame)


def test_columns_and_other_sequences():
    pandas = pytest.importorskip("pandas")
    column = pandas.DataFrame({"z": [4, 1, 7], "name": list("abc")}, index=[9, 8, 7])["z"]
    for values in column, column.astype("Int64"), range(1, 8, 3), array.array("h", [1, 4, 7]):
        assert dv.stats.sum(values) == 12
        assert dv.stats.median(values) == 4
    assert dv.points.disc(1, 1, center=column).tolist() == [[4, 1, 7]]


@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
def test_zero_strides(call):
    repeated = np.broadcast_to([1.5, 200.25, 3], (2500, 3))
    assert bits(call(repeated)) == bits(call(repeated.copy()))


@pytest.mark.parametrize("call", ROW_CALLS.values(), ids=ROW_CALLS)
def test_leading_axes_are_kept_and_one_point_gives_one_result(call):
    points = cloud(3, 40, 7, 5).transpose(3, 1, 2, 0)[:, ::2]
    flat = parts(call(points.reshape(-1, 3)))
    for whole, rows, one in zip(
        parts(call(points)), flat, parts(call(points[4, 3, 2])), strict=True
    ):
        assert bits(whole) == bits(rows.reshape(5, 20, 7, *rows.shape[1:]))
        assert bits(one) == bits(whole[4, 3, 2])


def test_single_results_are_numpy_scalars():
    marker = dv.screen.indicators(CAMERA, (1, 2, 3))
    assert type(dv.noise.perlin((0.5, 0.5))) is type(marker.angle) is np.float64
    assert type(marker.on_screen) is np.bool_


def test_parameters_take_numpy_scalars_and_arrays():
    got = dv.points.grid(
        np.array([3, 2], "u1"), np.float32(2), origin=np.arange(6)[::2], centered=np.False_
    )
    assert bits(got) == bits(dv.points.grid([3, 2], 2.0, origin=[0, 2, 4], centered=False))
    assert bits(dv.points.disc(np.int8(5), np.array(2))) == bits(dv.points.disc(5, Fraction(2)))


OUT_CALLS = {
    "grid": lambda **out: dv.points.grid((37, 31), 1, **out),
    "along": lambda **out: dv.points.along((0, 0, 0), (1, 1, 1), 1147, 1, **out),
    "between": lambda **out: dv.points.between((0, 0, 0), (1, 2, 3), 1147, **out),
    **{
        name: lambda name=name, **out: getattr(dv.points, name)(1147, 5, **out)
        for name in ("circle", "arc", "disc", "sphere")
    },
    **{
        name: lambda name=name, **out: CALLS[name](cloud(1147, 3), **out)
        for name in ("perlin", "offset", "from_rotator", "normalize", "normalize_weights")
    },
    "to_rotator": lambda **out: dv.quat.to_rotator(cloud(1147, 4), **out),
}


@pytest.mark.parametrize("call", OUT_CALLS.values(), ids=OUT_CALLS)
def test_out_is_filled_and_returned_and_nothing_around_it_is_touched(call, isa):
    want = call()
    guarded = np.full((len(want) + 16, *want.shape[1:]), -7.0)
    for out in guarded[8:-8], unaligned(want * 0), np.zeros_like(want, order="F")[::-1]:
        assert call(out=out) is out
        assert bits(out) == bits(want)
    assert (guarded[:8] == -7).all()
    assert (guarded[-8:] == -7).all()


OVERLAPS = {
    "the same": (np.s_[:], np.s_[:]),
    "ahead": (np.s_[:-5], np.s_[5:]),
    "behind": (np.s_[5:], np.s_[:-5]),
    "input reversed": (np.s_[::-1], np.s_[:]),
    "out reversed": (np.s_[:], np.s_[::-1]),
    "columns swapped": (np.s_[:, ::-1], np.s_[:]),
    "input strided": (np.s_[::2], np.s_[-1500:]),
}


@pytest.mark.parametrize(("source", "target"), OVERLAPS.values(), ids=OVERLAPS)
@pytest.mark.parametrize("name", ["offset", "normalize"])
def test_out_may_overlap_the_input(name, source, target):
    memory = cloud(3000, 3)
    want = CALLS[name](memory[source].copy())
    assert bits(CALLS[name](memory[source], out=memory[target])) == bits(want)


def test_out_may_overlap_an_input_of_another_width():
    memory = cloud(4000 * 4)
    rotators = memory[:12_000].reshape(4000, 3)
    want = dv.quat.from_rotator(rotators)
    assert bits(dv.quat.from_rotator(rotators, out=memory.reshape(4000, 4))) == bits(want)
