/* Numbers as wide as the instruction set: the only file with intrinsics.
 *
 * Every operation rounds as its scalar twin does, and a lane's result depends on that lane alone,
 * so all instruction sets give the same bits. */
#ifndef ENGINE_KERNELS_WIDE_H
#define ENGINE_KERNELS_WIDE_H

#include "engine/model/model.h"

#include <string.h>

#if defined(SIMD_AVX2)
#include <immintrin.h>
#define WIDTH 8
#define OF_SET(name) name##_avx2
#elif defined(SIMD_SSE2)
#include <emmintrin.h>
#define WIDTH 4
#define OF_SET(name) name##_sse2
#elif defined(SIMD_NEON)
#include <arm_neon.h>
#define WIDTH 4
#define OF_SET(name) name##_neon
#else
#define WIDTH 1
#define OF_SET(name) name##_scalar
#endif

/* Kernels are built from small functions that must melt into their caller's registers. */
#define KERNEL static inline __attribute__((always_inline))

#define UNROLLED _Pragma("GCC unroll 16")

typedef float Wide __attribute__((vector_size(4 * WIDTH)));
typedef int32_t Mask __attribute__((vector_size(4 * WIDTH)));

/* One Row for each lane, transposed. */
typedef struct {
    Wide x, y, z, w;
} Quad;

KERNEL Wide splat(float value) { return value - (Wide){0}; }
KERNEL Wide keep(Mask mask, Wide value) { return (Wide)(mask & (Mask)value); }
KERNEL Wide magnitude(Wide value) { return (Wide)((Mask)value & INT32_MAX); }

/* `value`, negated where `sign` is negative. */
KERNEL Wide with_sign_of(Wide sign, Wide value) {
    return (Wide)((Mask)value ^ ((sign < 0) & INT32_MIN));
}

KERNEL Wide load(const void *from) {
    Wide value;
    memcpy(&value, from, sizeof value);
    return value;
}

KERNEL void store(void *to, Wide value) { memcpy(to, &value, sizeof value); }

KERNEL Wide pick(Mask mask, Wide yes, Wide no) {
#if defined(SIMD_AVX2)
    return _mm256_blendv_ps(no, yes, (Wide)mask);
#else
    return (Wide)((mask & (Mask)yes) | (~mask & (Mask)no));
#endif
}

#if defined(SIMD_AVX2)

KERNEL Wide least(Wide a, Wide b) { return _mm256_min_ps(a, b); }
KERNEL Wide most(Wide a, Wide b) { return _mm256_max_ps(a, b); }
KERNEL Wide root(Wide a) { return _mm256_sqrt_ps(a); }
KERNEL unsigned lanes_of(Mask mask) { return (unsigned)_mm256_movemask_ps((Wide)mask); }
KERNEL Wide low_pairs(Wide a, Wide b) { return _mm256_unpacklo_ps(a, b); }
KERNEL Wide high_pairs(Wide a, Wide b) { return _mm256_unpackhi_ps(a, b); }
KERNEL Wide low_halves(Wide a, Wide b) { return _mm256_shuffle_ps(a, b, 0x44); }
KERNEL Wide high_halves(Wide a, Wide b) { return _mm256_shuffle_ps(a, b, 0xEE); }

#elif defined(SIMD_SSE2)

KERNEL Wide least(Wide a, Wide b) { return _mm_min_ps(a, b); }
KERNEL Wide most(Wide a, Wide b) { return _mm_max_ps(a, b); }
KERNEL Wide root(Wide a) { return _mm_sqrt_ps(a); }
KERNEL unsigned lanes_of(Mask mask) { return (unsigned)_mm_movemask_ps((Wide)mask); }
KERNEL Wide low_pairs(Wide a, Wide b) { return _mm_unpacklo_ps(a, b); }
KERNEL Wide high_pairs(Wide a, Wide b) { return _mm_unpackhi_ps(a, b); }
KERNEL Wide low_halves(Wide a, Wide b) { return _mm_shuffle_ps(a, b, 0x44); }
KERNEL Wide high_halves(Wide a, Wide b) { return _mm_shuffle_ps(a, b, 0xEE); }

#else

/* As x86 defines them; NEON's own differ on signed zeros. */
KERNEL Wide least(Wide a, Wide b) { return pick(a < b, a, b); }
KERNEL Wide most(Wide a, Wide b) { return pick(a > b, a, b); }

KERNEL unsigned lanes_of(Mask mask) {
    unsigned lanes = 0;
    for (int lane = 0; lane < WIDTH; lane++) lanes |= ((unsigned)mask[lane] & 1U) << lane;
    return lanes;
}

#if defined(SIMD_NEON)
KERNEL Wide root(Wide a) { return vsqrtq_f32(a); }
KERNEL Wide low_pairs(Wide a, Wide b) { return vzip1q_f32(a, b); }
KERNEL Wide high_pairs(Wide a, Wide b) { return vzip2q_f32(a, b); }
KERNEL Wide low_halves(Wide a, Wide b) { return vcombine_f32(vget_low_f32(a), vget_low_f32(b)); }
KERNEL Wide high_halves(Wide a, Wide b) { return vcombine_f32(vget_high_f32(a), vget_high_f32(b)); }
#else
KERNEL Wide root(Wide a) { return (Wide){sqrtf(a[0])}; }
#endif

#endif

KERNEL const float *row_at(const void *base, size_t stride, int32_t index) {
    return (const float *)(const void *)((const char *)base + stride * (uint32_t)index);
}

#if WIDTH == 1

KERNEL Quad gather(const void *base, size_t stride, const int32_t *index) {
    const float *row = row_at(base, stride, *index);
    return (Quad){load(row), load(row + 1), load(row + 2), load(row + 3)};
}

KERNEL void scatter(void *base, size_t stride, const int32_t *index, Quad quad) {
    memcpy((float *)row_at(base, stride, *index), &quad, sizeof quad);
}

#else

/* Within each group of four lanes. */
KERNEL Quad transpose(Quad in) {
    Wide low_first = low_pairs(in.x, in.y), low_second = low_pairs(in.z, in.w);
    Wide high_first = high_pairs(in.x, in.y), high_second = high_pairs(in.z, in.w);
    return (Quad){low_halves(low_first, low_second), high_halves(low_first, low_second),
                  low_halves(high_first, high_second), high_halves(high_first, high_second)};
}

KERNEL Wide load_rows(const void *base, size_t stride, const int32_t *index) {
#if WIDTH == 8
    return _mm256_loadu2_m128(row_at(base, stride, index[4]), row_at(base, stride, index[0]));
#else
    return load(row_at(base, stride, index[0]));
#endif
}

KERNEL void store_rows(void *base, size_t stride, const int32_t *index, Wide rows) {
#if WIDTH == 8
    _mm256_storeu2_m128((float *)row_at(base, stride, index[4]),
                        (float *)row_at(base, stride, index[0]), rows);
#else
    store((float *)row_at(base, stride, index[0]), rows);
#endif
}

/* Lane i reads the Row at base + index[i] * stride. */
KERNEL Quad gather(const void *base, size_t stride, const int32_t *index) {
    return transpose((Quad){load_rows(base, stride, index), load_rows(base, stride, index + 1),
                            load_rows(base, stride, index + 2),
                            load_rows(base, stride, index + 3)});
}

KERNEL void scatter(void *base, size_t stride, const int32_t *index, Quad quad) {
    Quad rows = transpose(quad);
    store_rows(base, stride, index, rows.x);
    store_rows(base, stride, index + 1, rows.y);
    store_rows(base, stride, index + 2, rows.z);
    store_rows(base, stride, index + 3, rows.w);
}

#endif

/* The four floats that begin at `member` in each indexed item of an array of structs. */
#define PLACE_OF(items, member) ((char *)(items) + offsetof(__typeof__(*(items)), member))
#define GATHER(items, member, index) gather(PLACE_OF(items, member), sizeof *(items), index)
#define SCATTER(items, member, index, ...)                                                         \
    scatter(PLACE_OF(items, member), sizeof *(items), index, __VA_ARGS__)

#endif
