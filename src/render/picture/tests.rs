//! What pictures say, checked without drawing them.
