/* Numbers that look random, but depend on nothing except their keys. */
#pragma once

#include "simd/platform.h"

#define DV_HASH_STEP 0x9E3779B97F4A7C15u
#define DV_HASH_FIRST_FACTOR 0xBF58476D1CE4E5B9u
#define DV_HASH_SECOND_FACTOR 0x94D049BB133111EBu

/* One step of SplitMix64 (Steele, Lea and Flood 2014), from `state` moved on by `key` steps. */
DV_INLINE uint64_t dv_hash(uint64_t state, uint64_t key)
{
    uint64_t x = state + (key + 1) * DV_HASH_STEP;
    x = (x ^ x >> 30) * DV_HASH_FIRST_FACTOR;
    x = (x ^ x >> 27) * DV_HASH_SECOND_FACTOR;
    return x ^ x >> 31;
}

/* The same with a number for the key. 0 and -0 are one key. */
DV_INLINE uint64_t dv_hash_number(uint64_t state, double number)
{
    uint64_t key;
    number += 0.0;
    memcpy(&key, &number, sizeof key);
    return dv_hash(dv_hash(state, key >> 32), key);
}

/* Ids have 63 bits. */
DV_INLINE int64_t dv_hash_id(uint64_t hash) { return (int64_t)(hash >> 1); }

/* In [0, 1). */
DV_INLINE double dv_hash_fraction(uint64_t hash) { return (double)(int64_t)(hash >> 11) * 0x1p-53; }
