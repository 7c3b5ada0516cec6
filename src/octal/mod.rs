//! Octal and splitting games.
