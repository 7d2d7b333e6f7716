/* Perlin's hash of a lattice point, P[P[X] + Y] and so on with a table P of bytes, for all corners
 * of WF_LANES cells at once. Every sum is modulo 256. These are the tables, and the definition of
 * the two wide operations that read them. */
#pragma once

#include "simd/processor.h"

typedef struct {
    uint8_t permutation[256];

    /* By the last sum: four bits for a corner, and below them four for the next along that axis. */
    uint8_t edges_2d[256], edges_3d[256];

    /* Made from those, to spare loads. The two edges of a side at constant X lie in `sides` at
     * (P[X] + Y) << 8 | Z, which is a 16-bit sum with hashes_of_x[X]. */
    uint32_t hashes_of_x[257];
    uint16_t sides[256 * 256];

    bool has_vbmi; /* the processor can look bytes up within registers */
} dv_lattice;

/* Once the three tables of bytes are there. */
static inline void dv_lattice_prepare(dv_lattice *lattice)
{
    lattice->has_vbmi = dv_x86_detect() >= DV_X86_AVX512_VBMI;
    for (unsigned i = 0; i <= 256; i++)
        lattice->hashes_of_x[i] = (uint32_t)lattice->permutation[i & 255] << 8;
    uint8_t edges[512];
    memcpy(edges, lattice->edges_3d, 256);
    memcpy(edges + 256, lattice->edges_3d, 256);
    for (unsigned i = 0; i < 256; i++) {
        const uint8_t *here = edges + lattice->permutation[i];
        const uint8_t *next = edges + lattice->permutation[(i + 1) & 255];
        for (size_t z = 0; z < 256; z++)
            lattice->sides[256 * i + z] = (uint16_t)(here[z] << 8 | next[z]);
    }
}

DV_INLINE uint16_t dv_lattice_side(const dv_lattice *lattice, uint32_t cell, size_t step_x)
{
    return (uint16_t)(cell + lattice->hashes_of_x[(cell >> 16) + step_x]);
}

/* Each X << 16 | Y << 8 | Z becomes its cell's four edges along Z, from the top byte down: at
 * (X, Y), (X, Y + 1), (X + 1, Y) and (X + 1, Y + 1). Plain loads beat gather instructions. */
DV_INLINE void dv_load_edges_3d(uint32_t *cells, size_t count, const dv_lattice *lattice)
{
    for (size_t k = 0; k < count; k++) {
        uint32_t left = lattice->sides[dv_lattice_side(lattice, cells[k], 0)];
        cells[k] = left << 16 | lattice->sides[dv_lattice_side(lattice, cells[k], 1)];
    }
}

/* Each X << 16 | Y << 8 becomes its cell's two edges along Y, in the top two bytes. */
DV_INLINE void dv_load_edges_2d(uint32_t *cells, size_t count, const dv_lattice *lattice)
{
    for (size_t k = 0; k < count; k++) {
        uint32_t left = lattice->edges_2d[dv_lattice_side(lattice, cells[k], 0) >> 8];
        uint32_t right = lattice->edges_2d[dv_lattice_side(lattice, cells[k], 1) >> 8];
        cells[k] = left << 24 | right << 16;
    }
}
