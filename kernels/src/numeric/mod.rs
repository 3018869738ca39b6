//! Fourier transforms, factorizations and random bits.
