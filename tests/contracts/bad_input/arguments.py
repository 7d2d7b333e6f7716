"""What the calls are made of."""

from datetime import datetime

import numpy as np

from directive import Camera, HexLayout, Portal, Spline, Transforms

NAN, INF, ZERO, ONE = float("nan"), float("inf"), (0, 0, 0), (1, 1, 1)
POINTS, HUGE = np.ones((4, 3)), np.broadcast_to(1.0, (10**6, 10**6, 3))
HERE, FOUR = Transforms(ZERO), Transforms(np.eye(4, 3))
CAMERA, KEYS = Camera(), Camera(POINTS[:2])
LINE, LAYOUT, DOOR = Spline([ZERO, ONE]), HexLayout(1), Portal(HERE, HERE, (1, 1))
NOW = datetime(2030, 1, 1)
ENDLESS = []
ENDLESS.append(ENDLESS)

WATCHED = [POINTS, HUGE, ZERO, ONE]  # for references that a refused call keeps
