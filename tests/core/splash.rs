use buoyancy_core::splash::{Splash, SplashWatch};
use buoyancy_core::{Body, Inertia, WaterSample};
use glam::Vec3;

#[test]
fn a_point_splashes_once_as_it_enters_and_not_if_it_starts_wet() {
    let body = Body { linear_velocity: Vec3::NEG_Y * 3.0, ..Body::new(Inertia::of_box(1.0, Vec3::ONE), 9.8) };
    let points: Vec<Vec3> = (0..300).map(|i| Vec3::X * i as f32).collect();
    for entering in [1, 63, 64, 200, 299] {
        let (mut watch, mut water) = (SplashWatch::default(), vec![WaterSample::DRY; points.len()]);
        water[0] = WaterSample::still(1.0);
        assert_eq!(watch.update(&points, &water, 1.0, || body), None);
        water[entering] = WaterSample::still(0.5);
        let expected = Splash { offset: Vec3::new(entering as f32, 0.5, 0.0), speed: 3.0 };
        assert_eq!(watch.update(&points, &water, 1.0, || body), Some(expected));
        assert_eq!(watch.update(&points, &water, 1.0, || body), None);
    }
}
