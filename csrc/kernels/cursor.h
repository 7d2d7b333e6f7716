/* Which way the cursor lies from a node. */
#pragma once

enum { DV_CURSOR_NONE, DV_CURSOR_UP, DV_CURSOR_RIGHT, DV_CURSOR_DOWN, DV_CURSOR_LEFT };

typedef struct {
    double x, y;       /* pixels */
    double hysteresis; /* degrees, 0 to 45 */
    double dead_zone;  /* pixels */
} dv_cursor;
