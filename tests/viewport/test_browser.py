"""Views in Chromium, judged by their pixels. It draws in software, so pictures are small.

A page draws when it gets round to it. So a test looks again and again until it sees what it should,
and fails only if that never happens.
"""

import io
import os
import shutil
import time

import numpy as np
import pytest

import directive as dv
from directive.ceiling import Ceiling, Simulation

playwright = pytest.importorskip("playwright.sync_api")
images = pytest.importorskip("PIL.Image")
pytest.importorskip("viser")

pytestmark = pytest.mark.programs
SIZE = {"width": 480, "height": 320}
PATIENCE = 240  # seconds
SOFTWARE = "--use-gl=angle", "--use-angle=swiftshader", "--enable-unsafe-swiftshader"
OFFLINE = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server"
ONLY_CANVAS = "#caption, .mantine-Notifications-root { visibility: hidden }"
HOSTILE = '<img src=x onerror="document.title=1"> $a$ *b*</script>'

# Red, green and yellow; and a flag that points along X from the top of its pole.
NAMES = "barn", "bush", "light"
POLE = dv.Transforms([(0, 0, 0), (200, 0, 300)], scale=[(1, 1, 4), (3, 1, 1)])
FLAG = dv.Mesh.box(100.0).transformed(POLE)


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium")
    if not program and not os.environ.get("DIRECTIVE_NEEDS_BROWSER"):
        pytest.skip("needs Chromium")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program, args=[*SOFTWARE, *OFFLINE])


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a view. Afterwards no page may have had an error, or asked for anything but itself."""
    context, addresses, asked, errors = browser.new_context(viewport=SIZE), [], [], []
    context.set_default_timeout(1000 * PATIENCE)
    context.on("request", lambda request: asked.append(request.url))

    def open_page(shown, size=SIZE, inline=False):
        file = tmp_path / "view.html"
        if inline:
            file.write_text(shown._repr_html_(), "utf-8")
        addresses.append(shown.url or (file if inline else shown.write_html(file)).as_uri())
        page = context.new_page()
        page.set_viewport_size(size)
        page.on("pageerror", errors.append)
        page.on("console", lambda line: "Security Policy" in line.text and errors.append(line.text))
        page.goto(addresses[-1])
        page.frames[-1].wait_for_selector("canvas")
        page.frames[-1].add_style_tag(content=ONLY_CANVAS)
        return page

    yield open_page
    context.close()
    assert errors == []
    assert {url for url in asked if not url.startswith(("data:", "blob:"))} == set(addresses)


def eventually(check):
    end = time.monotonic() + PATIENCE
    while True:
        try:
            return check()
        except AssertionError:
            if time.monotonic() > end:
                raise
            time.sleep(0.2)


def masks(page):
    """Where the picture has the colour of each of NAMES."""
    red, green, blue = np.array(images.open(io.BytesIO(page.screenshot())).convert("RGB"), float).T
    is_yellow = (red > 1.08 * blue) & (green > 1.08 * blue) & (abs(red - green) < 0.15 * red)
    found = red > 1.6 * green + 9, (green > 1.25 * red + 9) & (green > 1.25 * blue), is_yellow
    return dict(zip(NAMES, found, strict=True))  # each indexed by x, and then y


def silhouette(camera, mesh):
    """By our own rays, which know nothing of the viewport's frame."""
    pixels = np.moveaxis(np.indices(camera.viewport), 0, -1) + 0.5
    rays = dv.screen.unproject(camera, pixels)
    return mesh.raycast(rays.origin, rays.direction).hit


def overlap(first, second):
    return (first & second).sum() / (first | second).sum()


def test_a_lopsided_scene_is_where_our_camera_projects_it(visit):
    """Turned, stretched and mirrored, and ten kilometres from the origin."""
    far = np.array([1e6, -1e6, 0])
    places = np.add(far, [(0, -900, 0), (200, 0, 100), (0, 1100, 300)])
    poses = dv.Transforms(
        places, [(0, 70, 0), (20, -100, 35), (0, 80, 0)], [(1, 1, 1), (1, 1, 2), (-1, 1, 1)]
    )
    camera = dv.Camera.facing(
        np.add(far, (-1900, 200, 700)), places[1], fov=75, viewport=(480, 320)
    )
    flags = dv.Instances(poses, mesh=NAMES)
    page = visit(dv.view(flags, meshes=dict.fromkeys(NAMES, FLAG), camera=camera))

    def check():
        for mask, pose in zip(masks(page).values(), poses, strict=True):
            assert overlap(mask, silhouette(camera, FLAG.transformed(pose))) > 0.8

    eventually(check)


def test_terrain_opens_framed_with_x_to_the_right_and_y_towards_the_eye(visit):
    ground = dv.Heightfield(np.zeros((41, 41)))
    x, y, _ = np.moveaxis(ground.points(), -1, 0)
    regions = {"snow": x >= 0, "barn": (x > 3000) & (y < 1000), "bush": (x < 1000) & (y > 3000)}
    layers = {name: dv.Mask(where, ground.bounds) for name, where in regions.items()}
    page = visit(dv.view(ground, layers=layers, height=290), inline=True)

    def check():
        found = masks(page)
        red, green = (np.argwhere(found[name]) for name in NAMES[:2])
        assert min(len(red), len(green)) > 300
        (red_x, red_y), (green_x, green_y) = np.median(red, axis=0), np.median(green, axis=0)
        assert green_x < 240 < red_x
        assert red_y < 160 < green_y
        assert red[:, 0].max() < 460

    eventually(check)


def test_the_last_of_200_000_instances_shows(visit):
    places = dv.points.grid((500, 400), 100.0)
    places[-1] = 0, 0, 30_000
    scales = np.ones((len(places), 3))
    scales[-1] = 80
    speck = dv.Mesh([(0, -40, 0), (0, 40, 0), (0, 0, 80)], [(0, 1, 2)])
    camera = dv.Camera((-30_000, 0, 32_000), viewport=(480, 320))
    poses = dv.Transforms(places, scale=scales)
    page = visit(dv.view(poses, meshes={"barn": speck}, camera=camera))
    want = silhouette(camera, speck.transformed(poses[-1]))

    def check():
        assert overlap(masks(page)["barn"][:, :220], want[:, :220]) > 0.8

    eventually(check)


def test_the_ceiling_flaps_on_the_timeline(visit):
    tiles = Simulation(Ceiling((2, 1), (200, 100)), rise_speed=1.0, jitter=0.0, max_angle=90.0)
    tiles.wind.add((100, 50, 0), dv.wind.Emitter(900.0))
    film, slab = tiles.bake(21, 0.1), tiles.ceiling.meshes["tile"]
    camera = dv.Camera.facing((100, 330, 120), (100, 50, 30), fov=70, viewport=(480, 320))
    page = visit(
        dv.view(tiles.poses(film.open, film.lift), meshes={"barn": slab}, fps=10, camera=camera)
    )
    box = page.locator("input.mantine-NumberInput-input")
    box.wait_for()
    size = page.locator("canvas").first.bounding_box()
    seen = camera.replace(viewport=(480, round(size["height"])))
    for frame in 20, 1:
        want = silhouette(seen, slab.transformed(tiles.poses(film.open[frame], film.lift[frame])))

        def check(frame=frame, want=want):
            box.fill(f"{frame / 10 + 0.04}")
            assert overlap(masks(page)["barn"][:, : want.shape[1]], want) > 0.8

        eventually(check)


def test_names_stay_text(visit):
    page = visit(dv.view(dv.Instances([(0, 0, 0)], mesh=HOSTILE)))
    assert HOSTILE in page.locator("#caption").text_content()
    page.get_by_role("button", name="Show scene tree").click()
    page.get_by_text("onerror").nth(1).wait_for(state="attached")
    assert (page.title(), page.locator("img[src=x]").count()) == ("directive", 0)


def test_a_live_view_follows_updates_and_answers_clicks(visit):
    size, clicked = {"width": 900, "height": 300}, []
    camera = dv.Camera((-1500, 0, 150), viewport=tuple(size.values()))
    boxes = dv.Instances(
        [(0, -900, 0), (0, 0, 0)], id=[7, 2**62], attributes={HOSTILE: ["a", HOSTILE]}
    )
    cube = dv.Mesh.box(300.0)
    options = {"meshes": dict.fromkeys(NAMES, cube), "camera": camera, "on_click": clicked.append}
    with dv.view(boxes.replace(mesh="barn"), live=True, **options) as shown:
        page = visit(shown, size)

        def shows(name, other):
            found = {key: mask[:600] for key, mask in masks(page).items()}
            assert overlap(found[name], silhouette(camera, cube.transformed(boxes))[:600]) > 0.8
            assert not found[other].any()

        eventually(lambda: shows("barn", "bush"))
        shown.update(boxes.replace(mesh="bush"))
        eventually(lambda: shows("bush", "barn"))

        def answers():
            page.mouse.click(450, 150)
            assert clicked

        eventually(answers)
        assert shown.selected == clicked[0] == boxes[1].replace(mesh="bush")
        page.get_by_text(str(2**62)).wait_for()
        assert f"{HOSTILE} {HOSTILE}" in page.locator("body").inner_text()

        shown.update(boxes.replace(mesh="barn"), np.stack([boxes.location] * 99))
        page.get_by_text("Play", exact=True).wait_for()

        def plays():
            assert shown._session._frame.value > 0

        eventually(plays)
        page.close()


def test_a_live_view_frames_a_scene_that_is_far_from_the_last(visit):
    with dv.view(dv.Instances([(0, 0, 0)], mesh="bush"), live=True) as shown:
        page = visit(shown, {"width": 900, "height": 300})

        def shows(name):
            assert masks(page)[name][:600].sum() > 1000

        eventually(lambda: shows("bush"))
        shown.update(dv.Instances(dv.Transforms((1e7, 0, 0), scale=500), mesh="barn"))
        eventually(lambda: shows("barn"))
        page.close()
