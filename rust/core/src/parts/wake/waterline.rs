//! Where a hull meets the water, from the samples that its lift model has taken already.

use std::f32::consts::TAU;

use glam::{Affine3A, Mat2, Vec2, Vec3, Vec3Swizzles};

use super::Contact;
use crate::hull::{Hull, Solid};
use crate::sim::LiftModel;
use crate::spatial::Twist;
use crate::water::{OUTLINE_SIDES, Outline};

/// Metres. No hull is taken to be smaller.
const MIN_SIZE: f32 = 0.01;
/// Metres. A sample that is higher above its water has none below it.
const NO_WATER: f32 = -1e6;

/// Places are from the body's origin, in world axes.
#[derive(Clone, Debug, Default)]
pub(super) struct Waterline {
    /// The hull's longer side as seen from above, and its shorter one.
    pub hull_size: Vec2,
    /// One for each face that the surface cuts.
    pub edges: Vec<WetEdge>,
    /// `None` in the air, and wholly under water.
    pub wet: Option<WetShape>,
    vertices: Vec<Vertex>,
}

/// The line in which the surface cuts one face.
#[derive(Clone, Copy, Debug)]
pub(super) struct WetEdge {
    pub ends: [Vec3; 2],
    /// The face's outward unit normal.
    pub normal: Vec3,
    /// The water's velocity, and the hull's through it.
    pub flow: Vec3,
    pub motion: Vec3,
}

/// The waterline's measures along its course, which is not always where its bow points.
#[derive(Clone, Copy, Debug)]
pub(super) struct WetShape {
    /// The unit (x, z) of its motion through the water, and m/s of that.
    pub course: Vec2,
    pub speed: f32,
    /// The middle of its front.
    pub bow: Vec3,
    pub length: f32,
    pub beam: f32,
    pub draft: f32,
}

#[derive(Clone, Copy, Debug)]
struct Vertex {
    place: Vec3,
    depth: f32,
    flow: Vec3,
}

impl Waterline {
    /// `motion` is that of the body's origin.
    pub fn measure(&mut self, contact: &Contact, shape: Option<&Hull>, motion: Twist) {
        self.edges.clear();
        self.vertices.clear();
        match contact.lift {
            LiftModel::None => self.hull_size = Vec2::ONE,
            LiftModel::Hull(hull) => {
                let samples = contact.offsets.iter().zip(contact.water);
                self.vertices.extend(samples.map(|(&place, water)| Vertex {
                    place,
                    depth: water.depth,
                    flow: water.velocity,
                }));
                self.cut(hull.solid(), motion);
            }
            LiftModel::Floaters(floaters) => {
                let surface = Plane::fit(contact);
                let mut cut = |solid: &Solid| {
                    let places = solid.vertices().iter().map(|&vertex| contact.body.rotation * vertex);
                    self.vertices.clear();
                    self.vertices.extend(places.map(|place| surface.at(place)));
                    self.cut(solid, motion);
                    self.vertices.iter().any(|vertex| vertex.depth > 0.0)
                };
                // Floaters may hold a body's shapes clear of the water.
                let has_wet_floater = contact.water.iter().any(|water| water.is_wet());
                if shape.is_none_or(|shape| !cut(shape.solid()) && has_wet_floater) {
                    cut(&box_around(floaters.points(), contact.body.inertia.mass / contact.density));
                }
            }
        }
        self.wet = self.wet_shape();
    }

    /// The convex shape around it, with its centre measured from `bow`.
    pub fn outline(&self, bow: Vec2, foam: f32) -> Option<Outline> {
        let wet = self.wet.filter(|_| foam > 0.0)?;
        let half_size = 0.5 * Vec2::new(wet.length, wet.beam);
        let center = wet.bow.xz() - wet.course * half_size.x;
        let sides: [Vec2; OUTLINE_SIDES] =
            std::array::from_fn(|side| Vec2::from_angle(TAU * side as f32 / OUTLINE_SIDES as f32));
        let mut reaches = [0.0f32; OUTLINE_SIDES];
        for edge in &self.edges {
            let point = along(edge.ends[0].xz() - center, wet.course) / half_size;
            reaches.iter_mut().zip(sides).for_each(|(reach, side)| *reach = reach.max(point.dot(side)));
        }
        Some(Outline { center: center - bow, half_size, axis: wet.course, reaches, foam })
    }

    fn cut(&mut self, solid: &Solid, motion: Twist) {
        let (low, high) = solid.bounds();
        let size = (high - low).xz().max(Vec2::splat(MIN_SIZE));
        self.hull_size = Vec2::new(size.max_element(), size.min_element());
        for corners in solid.corner_indices() {
            let [a, b, c] = corners.map(|corner| self.vertices[corner as usize]);
            // Going round the face, one side goes into the water and another comes out.
            let crossing = |wet_first: bool| {
                let mut sides = [(a, b), (b, c), (c, a)].into_iter();
                let (from, to) =
                    sides.find(|(from, to)| (from.depth > 0.0, to.depth > 0.0) == (wet_first, !wet_first))?;
                Some(from.place.lerp(to.place, from.depth / (from.depth - to.depth)))
            };
            let Some((first, second)) = crossing(true).zip(crossing(false)) else { continue };
            let flow = (a.flow + b.flow + c.flow) / 3.0;
            self.edges.push(WetEdge {
                ends: [first, second],
                normal: (b.place - a.place).cross(c.place - a.place).normalize_or_zero(),
                flow,
                motion: motion.linear + motion.angular.cross(first.midpoint(second)) - flow,
            });
        }
    }

    fn wet_shape(&self) -> Option<WetShape> {
        let weighted = self.edges.iter().map(|edge| (edge, edge.ends[0].distance(edge.ends[1])));
        let perimeter: f32 = weighted.clone().map(|(_, length)| length).sum();
        if !perimeter.is_normal() {
            return None;
        }
        let motion =
            weighted.clone().map(|(edge, length)| edge.motion.xz() * length).sum::<Vec2>() / perimeter;
        let level = weighted.map(|(edge, length)| edge.ends[0].y * length).sum::<f32>() / perimeter;
        let course = motion.normalize_or(Vec2::X);
        let points = self.edges.iter().map(|edge| along(edge.ends[0].xz(), course));
        let (low, high) =
            points.fold((Vec2::MAX, Vec2::MIN), |(low, high), point| (low.min(point), high.max(point)));
        let (size, bow) =
            ((high - low).max(Vec2::splat(MIN_SIZE)), course.rotate(high.with_y(low.midpoint(high).y)));
        Some(WetShape {
            course,
            speed: motion.length(),
            bow: Vec3::new(bow.x, level, bow.y),
            length: size.x,
            beam: size.y,
            draft: self.vertices.iter().map(|vertex| vertex.depth).fold(0.0, f32::max),
        })
    }
}

/// A place as metres ahead on that course, and to starboard of it.
pub(super) fn along(place: Vec2, course: Vec2) -> Vec2 {
    Vec2::new(place.dot(course), place.dot(course.perp()))
}

/// The surface as a body's floaters know it.
struct Plane {
    point: Vec3,
    slope: Vec2,
    flow: Vec3,
}

impl Plane {
    /// By least squares. It is level in any direction in which the floaters have no spread.
    fn fit(contact: &Contact) -> Self {
        let samples = contact.offsets.iter().zip(contact.water).filter(|(_, water)| water.depth > NO_WATER);
        let count = samples.clone().count() as f32;
        if count == 0.0 {
            return Self { point: Vec3::Y * NO_WATER, slope: Vec2::ZERO, flow: Vec3::ZERO };
        }
        let points = samples.clone().map(|(offset, water)| offset + Vec3::Y * water.depth);
        let point = points.clone().sum::<Vec3>() / count;
        let (mut spread, mut rise) = (Mat2::ZERO, Vec2::ZERO);
        for offset in points.map(|other| other - point) {
            spread += Mat2::from_cols(offset.xz() * offset.x, offset.xz() * offset.z);
            rise += offset.xz() * offset.y;
        }
        let floor = 1e-3 * spread.diagonal().element_sum() + MIN_SIZE * MIN_SIZE;
        let slope = (spread + Mat2::IDENTITY * floor).inverse() * rise;
        Self { point, slope, flow: samples.map(|(_, water)| water.velocity).sum::<Vec3>() / count }
    }

    fn at(&self, place: Vec3) -> Vertex {
        let offset = place - self.point;
        Vertex { place, depth: self.slope.dot(offset.xz()) - offset.y, flow: self.flow }
    }
}

/// A shape for a body that has only floaters, and displaces `volume` m³.
fn box_around(floaters: &[Vec3], volume: f32) -> Solid {
    let crate::water::Extent { low, high, .. } = crate::water::Extent::around(floaters);
    let size = (high - low).max(Vec3::splat(volume.cbrt().max(MIN_SIZE)));
    let size = size.with_y(size.max_element());
    let center = low.midpoint(high).with_y(low.y + 0.5 * size.y);
    Solid::cuboid(size).transformed(&Affine3A::from_translation(center))
}
