//! Tests of the readers of game information.
