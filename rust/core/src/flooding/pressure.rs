//! Flow through compartments that are full.
//!
//! A full compartment has no surface whose level could drive a flow, but it passes pressure on: the sea pushes
//! through a flooded hold, and up through a hatch into the deck above. Full compartments that are joined by doors
//! are taken as one, with the head at which as much flows in as out.

use smallvec::SmallVec;

use super::flow::{Flows, SETTLED_HEAD, Side};

/// Halvings of the range of heads.
const STEPS: usize = 20;

/// A leak during one tick.
#[derive(Clone, Copy, Debug)]
pub(super) struct Hole {
    /// The index of the leak.
    pub leak: usize,
    /// The index of its compartment, and what is on its other side.
    pub inside: usize,
    pub outside: Side,
    pub sill: f32,
    pub area: f32,
    /// The higher of the levels on its sides, for sorting.
    pub head: f32,
    /// The m³ that have come into its compartment, once that is worked out.
    pub inflow: Option<f64>,
}

/// A hole between a group and the rest, as the group sees it.
struct Port {
    hole: usize,
    member: usize,
    other: Side,
    /// The level that drives it from outside.
    head: f32,
    area: f32,
    /// m³ into the group.
    inflow: f64,
}

/// For each compartment, whether it is one of a group.
type Members = SmallVec<[bool; 64]>;
type Ports = SmallVec<[Port; 16]>;

impl Side {
    fn is_in(self, group: &Members) -> bool {
        matches!(self, Self::Inside(index) if group[index])
    }
}

impl Hole {
    /// The two ways to look through it: a compartment, and what it sees.
    fn views(&self) -> impl Iterator<Item = (usize, Side)> + use<> {
        let back = if let Side::Inside(other) = self.outside {
            Some((other, Side::Inside(self.inside)))
        } else {
            None
        };
        std::iter::once((self.inside, self.outside)).chain(back)
    }
}

/// Sets the inflow of each hole of a compartment that is under pressure.
pub(super) fn pass_through_full(flows: &mut Flows, holes: &mut [Hole]) {
    let mut is_pressed: Members = flows.compartments.iter().map(|each| each.is_full()).collect();
    let is_drowned = |hole: &Hole| flows.level(hole.outside) > hole.sill;
    if is_pressed.iter().all(|&is_full| is_full) && holes.iter().all(is_drowned) {
        return;
    }
    while let Some(first) = is_pressed.iter().position(|&is_pressed| is_pressed) {
        let group = joined_to(first, &is_pressed, holes);
        let mut ports = ports_of(&group, flows, holes);
        let head = balancing_head(&ports);
        // One whose top is above that head drains, and so has a surface after all. The rest try again.
        let mut all_stay_full = true;
        for member in members(&group).filter(|&member| flows.level(Side::Inside(member)) >= head) {
            (is_pressed[member], all_stay_full) = (false, false);
        }
        if all_stay_full {
            pass(&group, &mut ports, head, flows, holes);
            members(&group).for_each(|member| is_pressed[member] = false);
        }
    }
}

fn members(group: &Members) -> impl Iterator<Item = usize> {
    (0..group.len()).filter(|&index| group[index])
}

fn joined_to(first: usize, is_pressed: &[bool], holes: &[Hole]) -> Members {
    let mut group: Members = (0..is_pressed.len()).map(|index| index == first).collect();
    let mut unvisited = SmallVec::<[usize; 16]>::from_slice(&[first]);
    while let Some(member) = unvisited.pop() {
        for (_, other) in holes.iter().flat_map(Hole::views).filter(|&(from, _)| from == member) {
            if let Side::Inside(other) = other
                && is_pressed[other]
                && !std::mem::replace(&mut group[other], true)
            {
                unvisited.push(other);
            }
        }
    }
    group
}

fn ports_of(group: &Members, flows: &Flows, holes: &[Hole]) -> Ports {
    let mut ports = Ports::new();
    for (index, hole) in holes.iter().enumerate().filter(|(_, hole)| hole.inflow.is_none()) {
        for (member, other) in hole.views().filter(|&(member, other)| group[member] && !other.is_in(group)) {
            let head = flows.level(other).max(hole.sill);
            ports.push(Port { hole: index, member, other, head, area: hole.area, inflow: 0.0 });
        }
    }
    ports
}

/// The least and the greatest head outside.
fn head_range(ports: &[Port]) -> (f32, f32) {
    ports.iter().fold((f32::MAX, f32::MIN), |(low, high), port| (low.min(port.head), high.max(port.head)))
}

/// With no ports there is no pressure, and the head is as low as can be.
fn balancing_head(ports: &[Port]) -> f32 {
    let (mut low, mut high) = head_range(ports);
    for _ in (0..STEPS).take_while(|_| ports.len() > 1) {
        let head = low.midpoint(high);
        let inflow = |port: &Port| port.area * (port.head - head).abs().sqrt().copysign(port.head - head);
        (low, high) = if ports.iter().map(inflow).sum::<f32>() > 0.0 { (head, high) } else { (low, head) };
    }
    if ports.is_empty() { f32::MIN } else { low.midpoint(high) }
}

/// Moves water from the ports that are above `head` to those below it. The group itself stays full.
fn pass(group: &Members, ports: &mut [Port], head: f32, flows: &mut Flows, holes: &mut [Hole]) {
    // Each flow is limited as if the others were not there, so those of one compartment must share the limit.
    let mut sharing: SmallVec<[f32; 64]> = smallvec::smallvec![0.0; flows.compartments.len()];
    for port in ports.iter() {
        if let Side::Inside(other) = port.other {
            sharing[other] += port.area;
        }
    }
    for port in ports.iter_mut() {
        let area = if let Side::Inside(other) = port.other { sharing[other] } else { port.area };
        let (wanted, sill) = (flows.rate * area * (port.head - head).abs().sqrt(), holes[port.hole].sill);
        let inflow = match port.head > head {
            true => flows.allowed(port.other, Side::Fixed(head), sill, wanted),
            false => -flows.allowed(Side::Fixed(head), port.other, sill, wanted),
        };
        port.inflow = inflow * f64::from(port.area / area);
    }
    let total = |sign: f64| ports.iter().map(|port| (sign * port.inflow).max(0.0)).sum::<f64>();
    let (inward, outward) = (total(1.0), total(-1.0));
    let has_leaked_in = ports.iter().any(|port| port.inflow > 0.0 && flows.has_leaked_in(port.other));
    let passed = inward.min(outward) * share_past_inner_doors(group, ports, flows.rate, holes);
    for port in ports.iter() {
        let inflow = if passed > 0.0 {
            port.inflow * passed / if port.inflow > 0.0 { inward } else { outward }
        } else {
            0.0
        };
        flows.add(port.other, -inflow, has_leaked_in);
        let hole = &mut holes[port.hole];
        hole.inflow = Some(if hole.inside == port.member { inflow } else { -inflow });
        flows.is_settled &= inflow == 0.0 || (port.head - head).abs() < SETTLED_HEAD;
    }
}

/// What the doors within the group leave of the flow. For holes in a row, the inverse squares of their flows add up.
fn share_past_inner_doors(group: &Members, ports: &[Port], rate: f32, holes: &[Hole]) -> f64 {
    let (low, high) = head_range(ports);
    let strain = |member: usize| {
        let is_inner = |hole: &&Hole| hole.views().any(|(from, to)| from == member && to.is_in(group));
        let most =
            rate * (high - low).sqrt() * holes.iter().filter(is_inner).map(|hole| hole.area).sum::<f32>();
        let net: f64 = ports.iter().filter(|port| port.member == member).map(|port| port.inflow).sum();
        if most > 0.0 { (net / f64::from(most)).abs() } else { 0.0 }
    };
    1.0 / members(group).map(strain).fold(0.0, f64::max).hypot(1.0)
}
