//! Wakes, ripples and their foam as a list that `wakes.gdshaderinc` walks through for each pixel.
//!
//! A record starts with the circle that it covers, and its kind. A group's record is followed by its
//! members and gives their number, so that a pixel outside its circle skips them all.

use glam::{DVec2, Vec2, Vec3};

use super::track::{Leg, Outline, Track, Wash};
use super::{Circle, Disturbances};

/// The groups of four numbers in a record.
pub const RECORD_TEXELS: usize = 6;
/// One row of the shader's texture.
pub type Record = [[f32; 4]; RECORD_TEXELS];

/// The kinds. A positive number is a group of that many records.
const LEG: f32 = -1.0;
const RIPPLE: f32 = -2.0;
const OUTLINE: f32 = -3.0;
const WASH: f32 = -4.0;

const LEGS_IN_GROUP: usize = 6;
/// No trail of foam spreads farther from the track than this many beams.
const FOAM_REACH: f32 = 4.0;

struct Writer {
    records: Vec<Record>,
    /// Places are written relative to this point of the water.
    origin: DVec2,
    time: f64,
}

impl Disturbances {
    /// The list for a shader. Its places are relative to `center`, which is in the world.
    pub fn records(&self, center: Vec3) -> Vec<Record> {
        let Some(sources) = &self.sources else { return Vec::new() };
        let mut writer = Writer { records: Vec::new(), origin: self.on_water(center), time: self.time };
        for track in &sources.tracks {
            writer.group(|writer| writer.track(track));
        }
        writer.group(|writer| {
            let bounds = sources.ripples.iter().chain(&sources.drawn_ripples).map(|rings| {
                let ripple = rings.local(writer.origin, writer.time);
                let data = [ripple.width, ripple.height, ripple.age, f32::from(rings.is_felt())];
                writer.push(rings.bounds(writer.time), RIPPLE, &[data])
            });
            bounds.reduce(Circle::merge)
        });
        writer.records
    }
}

impl Writer {
    /// `write` adds the members, and returns the circle around them if there are any.
    fn group(&mut self, write: impl FnOnce(&mut Self) -> Option<Circle>) -> Option<Circle> {
        let start = self.records.len();
        let bounds = write(self)?;
        self.push(bounds, (self.records.len() - start) as f32, &[]);
        self.records[start..].rotate_right(1);
        Some(bounds)
    }

    fn push(&mut self, bounds: Circle, kind: f32, data: &[[f32; 4]]) -> Circle {
        let (mut record, center) = (Record::default(), (bounds.center - self.origin).as_vec2());
        record[0] = [center.x, center.y, bounds.radius, kind];
        record[1..=data.len()].copy_from_slice(data);
        self.records.push(record);
        bounds
    }

    fn track(&mut self, track: &Track) -> Option<Circle> {
        let legs: Vec<&Leg> = track.legs.iter().collect();
        let groups = legs.chunks(LEGS_IN_GROUP).filter_map(|legs| {
            self.group(|writer| legs.iter().filter_map(|leg| writer.leg(leg)).reduce(Circle::merge))
        });
        let mut bounds: Vec<Circle> = groups.collect();
        if let Some(last) = legs.last().filter(|_| track.is_growing(self.time)) {
            let bow = self.origin + last.local(self.origin, self.time).bow.as_dvec2();
            bounds.extend(track.source.outline.map(|outline| self.outline(bow, &outline)));
            bounds.extend(track.source.washes.iter().map(|wash| self.wash(bow, wash)));
        }
        bounds.into_iter().reduce(Circle::merge)
    }

    fn leg(&mut self, leg: &Leg) -> Option<Circle> {
        let (local, bounds) = (leg.local(self.origin, self.time), leg.bounds(self.time));
        let data = [
            pair(local.bow, local.heading),
            [local.speed, local.wavenumber, local.age, local.interval],
            [local.volume, local.length, local.beam, local.draft],
            [leg.foam, leg.curvature, 0.0, 0.0],
        ];
        let bounds = Circle { radius: bounds.radius + FOAM_REACH * local.beam, ..bounds };
        (local.volume > 0.0 || leg.foam > 0.0).then(|| self.push(bounds, LEG, &data))
    }

    fn outline(&mut self, bow: DVec2, outline: &Outline) -> Circle {
        let Outline { center, half_size, axis, reaches, foam } = *outline;
        let radius = half_size.length() + half_size.min_element();
        let mut data = vec![pair(axis, half_size), [foam, 0.0, 0.0, 0.0]];
        data.extend_from_slice(reaches.as_chunks().0);
        self.push(Circle { center: bow + center.as_dvec2(), radius }, OUTLINE, &data)
    }

    fn wash(&mut self, bow: DVec2, wash: &Wash) -> Circle {
        let center = bow + (wash.start + 0.5 * wash.run).as_dvec2();
        let bounds = Circle { center, radius: 0.5 * wash.run.length() + 3.0 * wash.width };
        self.push(bounds, WASH, &[pair(wash.run, Vec2::new(wash.width, wash.foam))])
    }
}

fn pair(first: Vec2, second: Vec2) -> [f32; 4] {
    [first.x, first.y, second.x, second.y]
}
