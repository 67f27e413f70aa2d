/*
 * vectorized.h
 *		Marks a function whose loop over rows gains from vector instructions.
 */
#ifndef WINDOWSTREAM_VECTORIZED_H
#define WINDOWSTREAM_VECTORIZED_H

/* Plain x86-64 cannot compare vectors of 64-bit values, so the loader may pick a newer variant. */
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__)
#define VECTORIZED __attribute__((target_clones("avx2", "default")))
#else
#define VECTORIZED
#endif

#endif
