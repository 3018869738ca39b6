//! Vector forms of transcendental functions.
