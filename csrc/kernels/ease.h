/* Which easing curve. */
#pragma once

typedef enum { DV_EASE_BACK, DV_EASE_ELASTIC, DV_EASE_BOUNCE, DV_EASE_LINEAR } dv_ease_family;
typedef enum { DV_EASE_IN, DV_EASE_OUT, DV_EASE_IN_OUT } dv_ease_ends;

typedef struct {
    dv_ease_family family;
    dv_ease_ends ends;
} dv_ease;
