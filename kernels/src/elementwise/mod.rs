//! Float, integer and complex arithmetic, element by element.
