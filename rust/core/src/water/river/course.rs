//! From a drawn line to a river's cross-sections.

use std::fmt;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::{Channel, flow};

/// Metres along the line.
const MAX_LENGTH: f32 = 1e5;
/// Metres between stations. A brook gets closer ones, and a very long river no more than `MAX_STATIONS`.
const MAX_SPACING: f32 = 0.5;
const MAX_STATIONS: f32 = 65_536.0;
/// How many widths a river's current carries on into the water at either end.
const PLUME_WIDTHS: f32 = 1.5;
const PLUME_STATIONS: usize = 24;
/// Metres by which a river must climb before it counts as running uphill. A curve's handles overshoot a little.
const UPHILL_RISE: f32 = 0.1;
/// The rise over the run past which a stretch is a fall, with no direction of its own.
const MAX_SLOPE: f32 = 4.0;

/// One cross-section. The surface is level along it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Station {
    /// The middle of the surface.
    pub center: Vec3,
    /// The unit (x, z) downstream, at right angles to the section.
    pub ahead: Vec2,
    /// Metres.
    pub half_width: f32,
    /// Metres along the line from its start.
    pub distance: f32,
    /// m/s in the middle of the surface.
    pub speed: f32,
    /// The share of the surface that is white. Under a waterfall it is more than 1.
    pub foam: f32,
    /// Metres that it rises, and that each bank moves out, in each metre downstream.
    pub slope: f32,
    pub(super) widening: f32,
    /// Metres from the surface to the bed.
    pub(super) depth: f32,
    /// From 1 along the river to 0 where its current has died away beyond an end.
    pub(super) strength: f32,
}

/// Why a line is no river.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CourseError {
    /// It has no two points that lie apart, as seen from above.
    TooShort,
    /// A point is not finite.
    NotFinite,
    /// It is this many metres long.
    TooLong(f32),
}

impl fmt::Display for CourseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooShort => write!(f, "needs two points that lie apart, as seen from above"),
            Self::NotFinite => write!(f, "has a point that is not finite"),
            Self::TooLong(metres) => write!(f, "is {metres:?} m long, but the limit is {MAX_LENGTH} m"),
        }
    }
}

impl std::error::Error for CourseError {}

/// Something about a river that works, but is likely to be a mistake. Each has its metres from the start.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CourseFault {
    /// The tightest bend, whose radius is less than the width there.
    TightBend {
        /// Metres along the line.
        distance: f32,
        /// Metres.
        radius: f32,
        /// Metres.
        width: f32,
    },
    /// The greatest climb.
    Uphill {
        /// Metres along the line, at its top.
        distance: f32,
        /// Metres.
        rise: f32,
    },
    /// Its speed is to come from its slope, and it has none.
    NoFall,
}

/// The stations along `line`, evenly spaced.
pub(super) fn stations(line: &[Vec3], channel: &Channel) -> Result<Vec<Station>, CourseError> {
    let lengths = || line.array_windows().map(|[a, b]| f64::from(a.distance(*b)));
    let length = lengths().sum::<f64>() as f32;
    if !line.iter().all(|point| point.is_finite()) {
        return Err(CourseError::NotFinite);
    } else if length > MAX_LENGTH {
        return Err(CourseError::TooLong(length));
    }
    let count = (length / MAX_SPACING.min(channel.width / 8.0)).ceil().clamp(1.0, MAX_STATIONS) as usize;
    let spacing = f64::from(length) / count as f64;

    let (mut stations, mut passed) = (Vec::with_capacity(count + 1 + 2 * PLUME_STATIONS), 0.0);
    let station = |center: Vec3, index: usize| Station {
        center,
        half_width: 0.5 * channel.width_at(index as f32 / count as f32),
        distance: (index as f64 * spacing) as f32,
        strength: 1.0,
        ..Station::default()
    };
    for (&[from, to], leg) in line.array_windows().zip(lengths()) {
        while stations.len() < count && stations.len() as f64 * spacing < passed + leg {
            let share = (stations.len() as f64 * spacing - passed) / leg;
            stations.push(station(from.lerp(to, share as f32), stations.len()));
        }
        passed += leg;
    }
    stations.extend(line.last().map(|&last| station(last, count)));
    set_directions(&mut stations, spacing as f32).ok_or(CourseError::TooShort)?;
    flow::set_speeds(&mut stations, channel);
    Ok(stations)
}

/// Whether it ends where it starts, as a ring does.
pub(super) fn is_closed(stations: &[Station]) -> bool {
    stations.len() > 3 && stations[0].center.distance(stations[stations.len() - 1].center) < 0.01
}

/// A section faces along the chord of a stretch that is as long as the river is wide. So the sections fan out round a
/// corner of the line, and do not cross.
fn set_directions(stations: &mut [Station], spacing: f32) -> Option<()> {
    let (last, is_closed) = (stations.len().checked_sub(1).filter(|&last| last > 0)?, is_closed(stations));
    let center = |stations: &[Station], index: isize| {
        let index = if is_closed { index.rem_euclid(last as isize) } else { index.clamp(0, last as isize) };
        stations[index as usize].center
    };
    let mut ahead = None;
    for index in 0..=last {
        let chord = |reach: isize| {
            center(stations, index as isize + reach) - center(stations, index as isize - reach)
        };
        // The stretch shrinks towards an end, so that the end is square to the line.
        let room = if is_closed { last / 4 } else { index.min(last - index).saturating_sub(1) };
        let reach = (stations[index].half_width / spacing).min(room as f32).max(1.0);
        // Between two whole numbers of stations, so that it turns smoothly where the width changes.
        let wide = chord(reach as isize).lerp(chord(reach as isize + 1), reach.fract());
        let (near, run) = (chord(1), chord(1).xz().length().max(1e-6));
        if near.y.abs() < MAX_SLOPE * run {
            ahead = wide.xz().try_normalize().or(ahead);
        }
        let growth =
            stations[(index + 1).min(last)].half_width - stations[index.saturating_sub(1)].half_width;
        let station = &mut stations[index];
        station.ahead = ahead.unwrap_or_default();
        station.slope = (near.y / run).clamp(-MAX_SLOPE, MAX_SLOPE);
        station.widening = (growth / run).clamp(-1.0, 1.0);
    }
    // A river may start with a fall, or be nothing else.
    let whole = (stations[last].center - stations[0].center).xz();
    let first = stations.iter().find_map(|station| station.ahead.try_normalize());
    let first = first.or_else(|| (whole.length() > 1e-3).then(|| whole.normalize()))?;
    stations
        .iter_mut()
        .take_while(|station| station.ahead == Vec2::ZERO)
        .for_each(|station| station.ahead = first);
    Some(())
}

/// The stations beyond an `end`, nearest first. `sign` is 1 downstream and -1 upstream.
pub(super) fn plume(end: Station, sign: f32) -> impl DoubleEndedIterator<Item = Station> {
    (1..=PLUME_STATIONS).map(move |index| {
        let share = index as f32 / PLUME_STATIONS as f32;
        let run = sign * share * PLUME_WIDTHS * 2.0 * end.half_width;
        Station {
            center: end.center + (end.ahead * run).extend(0.0).xzy(),
            distance: end.distance + run,
            foam: end.foam * (1.0 - share),
            slope: 0.0,
            widening: 0.0,
            strength: crate::ramp::ramp(share, 1.0..0.0),
            ..end
        }
    })
}

pub(super) fn faults(stations: &[Station], channel: &Channel) -> Vec<CourseFault> {
    // A fall has no direction of its own.
    let gentle = stations.array_windows().filter(|[a, b]| a.slope.abs().max(b.slope.abs()) < 1.0);
    let bends = gentle.map(|[a, b]| {
        let radius = (b.distance - a.distance) / a.ahead.angle_to(b.ahead).abs();
        (a.distance, radius, 2.0 * a.half_width)
    });
    let tightest = bends.min_by(|a, b| (a.1 / a.2).total_cmp(&(b.1 / b.2)));
    // The margin lets pass a bend that was drawn at just the width.
    let bend = tightest.filter(|(_, radius, width)| *radius < 0.95 * width);

    let mut lowest = f32::INFINITY;
    let climbs = stations.iter().map(|station| {
        lowest = lowest.min(station.center.y);
        (station.distance, station.center.y - lowest)
    });
    let climb = climbs.reduce(|most, next| if next.1 > most.1 { next } else { most });
    let climb = climb.filter(|(_, rise)| *rise > UPHILL_RISE);
    let is_still = channel.speed == 0.0 && climb.is_none() && stations.iter().all(|at| at.speed == 0.0);
    let faults = [
        bend.map(|(distance, radius, width)| CourseFault::TightBend { distance, radius, width }),
        climb.map(|(distance, rise)| CourseFault::Uphill { distance, rise }),
        is_still.then_some(CourseFault::NoFall),
    ];
    faults.into_iter().flatten().collect()
}
