//! A water's part in a session: its authority sends its clock and weather, and the others follow.

use buoyancy_core::net::{Entry, LeadingWater, Outbox, Timeline, WaterClock, WaterConditions, WindSettings};
use buoyancy_core::water::Wave;
use godot::prelude::*;

use super::PATIENCE;
use super::session::{Delivery, Session, pace_of};
use crate::nodes::water::BuoyancyWater;
use crate::problems::{Problems, Reporter};
use crate::world::WaterNode;

#[derive(Default)]
pub(super) struct WaterShare {
    authority: i32,
    sent: Sent,
    /// Seconds for which that peer has sent nothing for it.
    waited: f64,
    reporter: Reporter,
    /// Whether it has ever had a fetch, and a wind of its own. Until then none is sent.
    has_had_fetch: bool,
    has_had_wind: bool,
    clocks: Timeline<WaterClock>,
    weathers: Timeline<WaterConditions>,
    fetches: Timeline<f64>,
    winds: Timeline<WindSettings>,
    lists: Timeline<Vec<Wave>>,
}

#[derive(Default)]
struct Sent {
    clock: Outbox<WaterClock>,
    weather: Outbox<WaterConditions>,
    fetch: Outbox<f64>,
    wind: Outbox<WindSettings>,
    /// With when it was sent.
    listed: Option<(f64, Vec<Wave>)>,
}

impl WaterShare {
    pub fn share(&mut self, id: u32, water: &mut Gd<BuoyancyWater>, session: &mut Session) {
        let authority = session.authority_of(water);
        if authority != self.authority {
            *self = Self { authority, ..Self::default() };
        }
        if authority == session.me {
            return self.send(id, water, session);
        }
        self.warn_if_unheard(water, session);
        if let Some(&time) = session.shown.get(&authority) {
            let ahead = session.ahead.get(&authority).map(|ahead| ahead.time);
            self.follow(water, time, ahead.unwrap_or(time), session.interval);
            let lead = ahead
                .zip(self.clocks.around(time))
                .map(|(ahead, ((_, clock), _))| clock.read(ahead) - clock.read(time));
            let leading = lead.and_then(|lead| Some(LeadingWater::new(water.bind_mut().state()?, lead)));
            session.leading_waters.extend(leading);
        }
    }

    pub fn repeat(&mut self) {
        self.sent = Sent::default();
    }

    /// Returns whether it took the entry.
    pub fn hear(&mut self, from: i32, time: f64, entry: Entry) -> bool {
        match entry {
            _ if from != self.authority => false,
            Entry::Clock(_, clock) => self.clocks.push(time, clock),
            Entry::Weather(_, weather) => self.weathers.push(time, weather),
            Entry::Waves(_, waves) => self.lists.push(time, waves),
            Entry::Fetch(_, fetch) => self.fetches.push(time, fetch),
            Entry::Wind(_, wind) => self.winds.push(time, wind),
            _ => false,
        }
    }

    /// Flat water is the same everywhere, and an authority that has not answered at all is for its boats to report.
    fn warn_if_unheard(&mut self, water: &mut Gd<BuoyancyWater>, session: &Session) {
        let is_waiting = self.clocks.newest().is_none() && session.welcomes.contains_key(&self.authority);
        self.waited = if is_waiting { self.waited + session.dt } else { 0.0 };
        if self.waited > PATIENCE && water.bind_mut().state().is_some_and(|state| state.water.sea.is_some()) {
            let text = "Its authority sends nothing for this water, so its waves differ from other peers'. Give it the \
                        same path on every peer, or make this peer its authority.";
            self.reporter.report_for(water, &Problems::warning("no clock", text));
        }
    }

    fn send(&mut self, id: u32, water: &mut Gd<BuoyancyWater>, session: &mut Session) {
        let ((state, fetch, wind), now, rate) =
            (water.bind_mut().save(), session.now, 1.0 / session.interval);
        let clock = WaterClock::fit(self.sent.clock.last(), state.time, pace_of(water), now);
        if self.sent.clock.is_due(now, rate, &clock) {
            session.broadcast(Delivery::Unreliable, Entry::Clock(id, clock));
        }
        if self.sent.weather.is_due(now, rate, &state.weather) {
            session.broadcast(Delivery::Unreliable, Entry::Weather(id, state.weather));
        }
        self.has_had_fetch |= fetch > 0.0;
        if self.has_had_fetch && self.sent.fetch.is_due(now, rate, &fetch) {
            session.broadcast(Delivery::Unreliable, Entry::Fetch(id, fetch));
        }
        self.has_had_wind |= wind != WindSettings::default();
        if self.has_had_wind && self.sent.wind.is_due(now, rate, &wind) {
            session.broadcast(Delivery::Unreliable, Entry::Wind(id, wind));
        }
        if self
            .sent
            .listed
            .as_ref()
            .is_none_or(|(then, listed)| *listed != state.listed && now - then >= session.interval)
        {
            session.broadcast(Delivery::Reliable, Entry::Waves(id, state.listed.clone()));
            self.sent.listed = Some((now, state.listed));
        }
    }

    /// Shows the weather of `time`, and the waves of the moment `drawn`, which is later while a boat is predicted.
    fn follow(&mut self, water: &mut Gd<BuoyancyWater>, time: f64, drawn: f64, interval: f64) {
        self.clocks.forget_before(time);
        self.weathers.forget_before(time);
        self.fetches.forget_before(time);
        self.winds.forget_before(time);
        self.lists.forget_before(time);
        let mut water = water.bind_mut();
        let (mut state, own_fetch, own_wind) = water.save();
        if let Some(((_, clock), _)) = self.clocks.around(time) {
            state.time = clock.read(drawn);
        }
        if let Some(((_, listed), _)) = self.lists.around(time) {
            state.listed.clone_from(listed);
        }
        state.weather =
            self.weathers.blend(time, 2.0 * interval, WaterConditions::mix).unwrap_or(state.weather);
        // No fetch lies between an endless one and another.
        let mix =
            |&from: &f64, &to: &f64, share| if from * to == 0.0 { from } else { from + (to - from) * share };
        let unsent =
            if self.weathers.newest().is_some() { Default::default() } else { (own_fetch, own_wind) };
        let fetch = self.fetches.blend(time, 2.0 * interval, mix).unwrap_or(unsent.0);
        water.restore(
            &state,
            fetch,
            self.winds.blend(time, 2.0 * interval, WindSettings::mix).unwrap_or(unsent.1),
        );
    }
}
