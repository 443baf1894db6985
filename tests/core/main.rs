//! Known answers and properties of the core, without Godot.

mod allocation;
mod barges;
mod boats;
mod coasts;
mod drag;
mod drive;
mod energy;
mod fields;
mod floaters;
mod flooding;
mod flooding_properties;
mod gusts;
mod hull_motion;
mod hull_shape;
mod hulls;
mod interiors;
mod lines;
mod models;
mod net;
mod oars;
mod outfit;
mod passengers;
mod rafts;
mod released;
mod rider;
mod ripples;
mod rivers;
mod sails;
mod sharing;
mod sim;
mod sleep;
mod splash;
mod spray;
mod under_way;
mod vessel;
mod wakes;
mod water;
mod wind;

use proptest::test_runner::{Config, RngSeed};

/// The same cases on every run. `PROPTEST_CASES` asks for more.
fn seeded(cases: u32) -> Config {
    let cases = std::env::var("PROPTEST_CASES").ok().and_then(|n| n.parse().ok()).unwrap_or(cases);
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
