//! The core's share of a tick. Each group holds a plain version to compare with.

use std::hint::black_box;
use std::sync::Arc;

use buoyancy_core::drag::DragPreset;
use buoyancy_core::hull::{Hull, Solid, Surroundings, Wake};
use buoyancy_core::parts::line::End;
use buoyancy_core::parts::{Line, Oar, Part, Rudder, Sail};
use buoyancy_core::sim::{Simulation, Vessel};
use buoyancy_core::water::{Sea, Water, Wave};
use buoyancy_core::wind::Wind;
use buoyancy_core::{Body, Inertia, WaterSample};
use criterion::Criterion;
use glam::{Affine3A, DVec2, Vec3};

#[allow(dead_code)]
#[path = "../core/models.rs"]
mod models;

const BOAT: Vec3 = Vec3::new(1.6, 0.7, 5.0);
const ORIGIN: Vec3 = Vec3::new(30.0, -0.3, 7.0);

fn eight_waves() -> Water {
    let waves = (0..8).map(|i| {
        let wavelength = 40.0 * 0.72f64.powi(i);
        Wave {
            wavelength,
            amplitude: 0.006 * wavelength,
            direction: DVec2::from_angle(0.9 * f64::from(i)),
            ..Wave::default()
        }
    });
    Water { sea: Some(Arc::new(Sea::new(waves, 9.8))), ..Water::flat(0.0) }
}

/// A whole tick of a body with ten parts of one kind, each at work.
fn bench_parts(criterion: &mut Criterion) {
    const COUNT: usize = 10;
    const DT: f32 = 1.0 / 60.0;
    let (mut oar, mut line) = (Oar::default(), Line::default());
    (oar.effort, line.length, line.weight) = (1.0, 30.0, 20.0);
    let mut group = criterion.benchmark_group("a tick with ten parts");
    let mut time = |name: &str, count: usize, height: f32, part: &dyn Fn() -> Box<dyn Part>| {
        let body = Body { linear_velocity: Vec3::NEG_Z, ..Body::new(Inertia::of_box(1e9, BOAT), 0.0) };
        let (mut boat, mut water) = (Simulation::new(Vessel::default(), body, Vec3::ZERO), Water::flat(0.0));
        (0..count).for_each(|_| {
            _ = boat.vessel.add_part(part(), Affine3A::from_translation(Vec3::new(1.0, height, 0.0)))
        });
        boat.wind = Wind { gustiness: 0.5, ..Wind::steady(Vec3::X * 5.0) };
        group.bench_function(name, |b| {
            b.iter(|| {
                // The boat surges on its anchor, so that the chain must be hung anew on every tick.
                boat.wind.time += f64::from(DT);
                (boat.body, boat.position.z) = (body, (boat.wind.time % 4.0 - 2.0).abs() as f32);
                let ends = [
                    End::on_body(boat.position, &body, Vec3::Z, count),
                    End::fixed(Vec3::new(0.0, -10.0, -25.0)),
                ];
                for index in 0..count {
                    boat.vessel
                        .part_mut::<Line>(index)
                        .into_iter()
                        .for_each(|line| line.update(&ends, Some(-10.0), DT));
                }
                boat.tick(&mut water, DT)
            })
        });
    };
    time("none", 0, 0.0, &|| Box::<Rudder>::default());
    time("rudders", COUNT, -1.0, &|| Box::new(Rudder::new(0.1, 0.2)));
    time("sails", COUNT, 3.0, &|| Box::<Sail>::default());
    time("oars", COUNT, 0.4, &|| Box::new(oar));
    time("lines", COUNT, 0.0, &|| Box::new(line));
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    let (water, hull) =
        (eight_waves(), Hull::new(Solid::enclosing(&models::wigley(BOAT, 20)).unwrap()).unwrap());
    for (name, points) in [("4 points", &hull.points()[..4]), ("a hull's points", hull.points())] {
        let mut samples = vec![WaterSample::DRY; points.len()];
        let mut group = criterion.benchmark_group(format!("8 waves at {name}"));
        group.bench_function("vector", |b| b.iter(|| water.sample(black_box(ORIGIN), points, &mut samples)));
        group.bench_function("plain", |b| {
            b.iter(|| {
                samples
                    .iter_mut()
                    .zip(points)
                    .for_each(|(out, &point)| *out = water.sample_at(black_box(ORIGIN) + point))
            })
        });
    }

    let samples: Vec<_> = hull.points().iter().map(|point| WaterSample::still(0.3 - point.y)).collect();
    let body = Body { linear_velocity: Vec3::NEG_Z, ..Body::new(Inertia::of_box(800.0, BOAT), 9.8) };
    let around =
        Surroundings { water: &samples, density: 1000.0, drag: &DragPreset::default(), dt: 1.0 / 60.0 };
    let (mut group, mut wake) = (criterion.benchmark_group("hull"), Wake::default());
    group.bench_function("vector, all forces", |b| b.iter(|| wake.step(&hull, black_box(&body), &around)));
    group.bench_function("plain, volume alone", |b| b.iter(|| hull.solid().below(Vec3::Y, black_box(0.3))));
    group.finish();

    bench_parts(&mut criterion);

    let mut group = criterion.benchmark_group("deriving a hull");
    for steps in [16, 112] {
        let mesh = models::wigley(BOAT, steps);
        group
            .sample_size(10)
            .bench_function(format!("{} triangles", mesh.len()), |b| b.iter(|| Solid::enclosing(&mesh)));
    }
}
