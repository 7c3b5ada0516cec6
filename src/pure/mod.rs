//! Pure periods of splitting games.
