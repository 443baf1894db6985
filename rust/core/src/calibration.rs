//! Every constant of the forces that was fitted or chosen, with its origin and its trade-off.
//!
//! A test that agrees with the case that a constant was fitted to shows only that the fit still
//! holds. Constants that follow from a formula stay beside that formula. The coefficients that users
//! can edit are in [`crate::drag`].

use std::ops::Range;

// Floaters.

/// The depth at which lift stops growing, in rest depths, unless `max_depth` is set.
///
/// Chosen so that a boat carries twice its own mass. More carries more cargo, but throws a body
/// that is released from deep down higher out of the water.
pub const REST_DEPTHS_PER_MAX_DEPTH: f32 = 3.0;

// Bodies that are very light for their lift.

/// The square of the bobbing frequency, in 1/s², above which a body gets extra damping.
///
/// Chosen by watching dropped bodies: one that rests less than 18 mm deep skips over the surface
/// for many seconds. Lower also damps ordinary rafts.
pub const SKIPPING_LIMIT: f32 = 540.0;

/// That damping, as the lift's stiffness times this many ticks.
///
/// Chosen to be just over critical for the stiffest body: it then removes 93% of the speed in a
/// tick, where 91% is critical. Less lets such a body bounce, and more is wasted.
pub const SETTLING_TICKS: f32 = 25.0;

/// The share of that damping which a hull gets, since it has damping of its own.
///
/// Chosen so that a 1 kg, 1 m cube lands without bouncing. More makes light hulls look glued to waves.
pub const HULL_SETTLING_SHARE: f32 = 0.4;

/// The least mass that a wet hull moves with, as a share of the water that it displaces.
///
/// Chosen to hold a balloon that is released deep down to an acceleration of 4 g. More makes light
/// bodies sluggish.
pub const MIN_CARRIED_SHARE: f32 = 0.25;

// Hulls.

/// The suction behind a body, over the pressure ahead of it.
///
/// Fitted, together with the default `pressure_drag` of 0.8, to a cube's drag coefficient of 1.05
/// (Hoerner, Fluid-Dynamic Drag, ch. 3). More slows crates, and boats with a deep transom.
pub const SUCTION_SHARE: f32 = 0.3;

/// The lag of the added mass behind the hull, over √(ℓ / g), where ℓ is the wet part's size.
///
/// Fitted to the damping of a bobbing hemisphere in potential flow. More makes bobbing die away
/// sooner, and shortens its period.
pub const RADIATION_TIME: f32 = 0.7;

/// The speed, over √(g ℓ), below which drag is proportional to speed and not to its square.
///
/// Chosen so that a drifting body stops, which quadratic drag alone never achieves. More stops it
/// sooner, and overstates the drag of slow ships.
pub const LOW_SPEED_FACTOR: f32 = 0.4;

/// The greatest that speed, in m/s. Chosen so that large hulls still glide.
pub const MAX_LOW_SPEED: f32 = 0.5;

/// The share of the wet area that counts for low-speed drag in any direction.
///
/// Chosen so that a ball stops spinning. More also slows a slender hull that drifts end on.
pub const LOW_SPEED_SKIN_SHARE: f32 = 0.05;

// Hulls under way. A Froude number is speed / √(g × waterline length).

/// The lengths over beam across which a hull goes from bluff to fair.
///
/// Chosen so that a cube is bluff at any angle, and a stubby toy boat is fair. Lower lets a square
/// raft with a raked end glide.
pub const FAIR_SLENDERNESS: Range<f32> = 1.2..1.7;

/// The mean cos² between the bow's faces and the flow, across which a hull goes from fair to bluff.
///
/// Chosen to start at a round nose, and to end short of a box. Lower gives a tanker a barge's drag.
pub const BLUFF_ENTRANCE: Range<f32> = 0.5..0.85;

/// The aftward parts of a face's unit normal across which it comes to count as a transom: from 46°
/// to 26° off square. Chosen to take in raked transoms. Lower loses the waves of a full stern.
pub const TRANSOM_NORMALS: Range<f32> = 0.7..0.9;

/// The share of the cross-section at which a transom has its whole effect. Chosen since few boats
/// are widest at the very stern.
pub const FULL_TRANSOM_SHARE: f32 = 0.8;

/// How much lower than they are the faces make their waves, over beam² / length.
///
/// Fitted to a yacht of the Delft series. Without it, the theory of thin ships gives a beamy hull up
/// to 2.5 times its true drag. More lets a heavy boat pass its hull speed too easily.
pub const SOURCE_DEPTH: f32 = 0.55;

/// What a fair hull's friction adds to that of a flat plate. A round figure; real ones are 0.05 to 0.3.
pub const FORM_FACTOR: f32 = 0.1;

/// The Froude number past which a fair hull's low-speed drag grows no further along its length.
///
/// Chosen to be a few percent of a slow ship's drag. More stops a gliding boat sooner.
pub const GLIDING_FROUDE_NUMBER: f32 = 0.005;

/// The Froude numbers across which a hull begins to plane.
///
/// Fitted to Savitsky's method on prisms of several shapes, as are the next three. Lower makes the
/// hump steeper.
pub const PLANING_ONSET: Range<f32> = 0.35..0.7;

/// The width of the peak of planing pressure, in beams. More takes lift from the bow.
pub const SPRAY_ROOT: f32 = 0.05;

/// How far ahead of a dry transom the bottom loses buoyancy, over speed × √(beam / g). More raises
/// the bow and the drag at the hump.
pub const TRANSOM_RELIEF: f32 = 1.15;

/// The area that spray wets once the hull has risen wholly, in beams². More lowers a fast boat's top speed.
pub const SPRAY_AREA: f32 = 0.9;

/// The Munk moment over that of Jones's theory.
///
/// Fitted to a tanker's turning circle. More tightens a ship's turn, and makes it wander.
pub const MUNK_FACTOR: f32 = 1.15;

/// The least side force at the stern, in units of `UnderWay::unit_damping`.
///
/// Chosen to leave a deep ship to the theory, and to keep a shallow boat from spinning out. More
/// widens turns.
pub const SKEG_GRIP: f32 = 1.2;

/// The rates of turn, over √(g / length), across which a hull comes to pivot. Chosen to start above
/// any that a ship's rudder gives.
pub const PIVOTING_ONSET: Range<f32> = 0.1..0.3;

/// The side force at the stern of a hull that pivots, in that unit and for a speed of its length times
/// its rate of turn.
///
/// Chosen, as is the next, so that a speedboat which starts at full lock gathers way. Less lets it spin
/// on the spot, and more widens its slowest turns.
pub const PIVOTING_SKEG_GRIP: f32 = 2.5;

/// The same under the centre of mass.
pub const PIVOTING_KEEL_GRIP: f32 = 25.0;

/// A planing hull's side force amidships, in units of `UnderWay::unit_damping`.
///
/// Chosen, as are the next four, so that three speedboats with outboards turn hard and cross a choppy
/// sea upright, at several loads and powers. More tightens turns, and less lets the boat skid.
pub const CARVING_GRIP: f32 = 14.0;

/// How far above the waterline that force acts, in beams. More banks further into a turn.
pub const BANKING_HEIGHT: f32 = 0.45;

/// The Froude number past which grip grows no further. More makes a fast boat turn as if on rails.
pub const MAX_GRIP_FROUDE_NUMBER: f32 = 1.2;

/// The share of its displacement at rest down to which a rising hull keeps its whole grip.
pub const MIN_GRIPPING_SHARE: f32 = 0.03;

/// The damping of a planing hull's pitch and roll, in units of `UnderWay::unit_damping`. Less lets
/// it porpoise and flip off waves, and more makes it ride stiffly.
pub const PLANING_ROTATION_DAMPING: f32 = 8.0;

// Foils.

/// The angles of attack, in radians, over which the flow comes away from a foil: 25° to 35°.
///
/// Chosen within the range of rudders that are twice as deep as long. A later stall turns harder at
/// full lock; a narrower range loses the lift more abruptly.
pub const STALL_ANGLES: Range<f32> = 0.436..0.611;

/// A foil's drag coefficient when it is edge on.
///
/// A round figure for a smooth section. It sets what a straight keel costs in top speed.
pub const PROFILE_DRAG: f32 = 0.01;

// Propellers.

/// The share of the shaft's power that an ideal disc would need for the same thrust.
///
/// Fitted to three propellers of the Wageningen B series. It overstates a racing propeller's pull at rest.
pub const PROPELLER_EFFICIENCY: f32 = 0.7;

// Arcade handling. All are chosen for feel.

/// The assist's torque for each radian, in weights times the radius of gyration. It must beat the
/// stability of a wide raft that is upside down. More feels stiffer.
pub const ASSIST_STRENGTH: f32 = 10.0;

/// Its time to correct an angle, over √(radius of gyration / g). Less is snappier.
pub const ASSIST_TIME_SCALE: f32 = 1.2;

/// The tilt within which the boat is left to the waves, in radians: 20°.
pub const ASSIST_FREE_TILT: f32 = 0.35;

/// Its furthest lean into a turn, in radians: 34°.
pub const ASSIST_MAX_LEAN: f32 = 0.6;

/// Its turn in the air at full lock, in radians a second.
pub const ASSIST_AIR_TURN_RATE: f32 = 1.5;

// Riders.

/// Seconds over which a rider's knees pass a landing on to the deck.
///
/// Chosen for feel. Shorter jolts a light boat, and longer feels soft.
pub const LANDING_TIME: f32 = 0.1;

/// A rider's hardest sideways push, as a share of their weight.
///
/// Chosen as about what shoes can hold. More lets a person shove a heavy boat about.
pub const PUSH_SHARE: f32 = 0.5;

// Waters that give only heights.

/// Seconds over which the vertical speed that is derived from heights is smoothed.
///
/// Chosen to even out an ocean whose frames are not in step with the ticks. More hides rougher
/// heights, but the speed then lags behind short waves.
pub const RISE_SMOOTHING_TIME: f32 = 0.02;

// Wakes and spray.

/// The steepest slope of a wave in a wake, or in a ripple's rings.
///
/// Chosen below the 0.44 at which any wave breaks, since a hull's waves spill sooner, and since two of
/// them add up on the wedge's edge. More gives fast boats higher waves. `wakes.gdshaderinc` repeats it.
pub const MAX_WAKE_SLOPE: f32 = 0.25;

/// Where a wake's short waves fade out, as their wavenumber across the course times the beam.
///
/// Chosen so that none is shorter than about half the beam, which the drawn surface can still show.
/// `wakes.gdshaderinc` repeats it.
pub const SHORTEST_WAKE_WAVES: Range<f32> = 6.0..12.0;

/// The Froude numbers, speed / √(g length), over which a wake sets in.
///
/// Chosen so that boats which only drift or rock make none, and so cannot keep one another awake.
pub const WAKE_FROUDE_NUMBERS: Range<f32> = 0.03..0.1;

/// m/s over which a hull's trail turns white. Beating air into water takes a certain speed, whatever the
/// hull's size, so a duck leaves none. Chosen by eye.
pub const FOAM_SPEEDS: Range<f32> = 1.0..12.0;

/// The same for the speed that a propeller adds to its jet. Chosen by eye.
pub const WASH_SPEEDS: Range<f32> = 0.3..6.0;

/// m/s of a wet edge over which its sheet of water breaks into spray. Chosen by eye.
pub const SPRAY_SPEEDS: Range<f32> = 1.0..3.0;

/// The depth of a falling body's crater, over its speed and the root of its radius, in s/√m. Chosen by eye.
pub const CRATER_DEPTH: f32 = 0.07;

// Flooding.

/// The flow through a hole, as a share of what would pass if all of its area were used. The jet narrows behind
/// a sharp edge.
///
/// The usual figure for damage openings, and for a weir. A rounded inlet would pass up to 1.
pub const DISCHARGE_COEFFICIENT: f32 = 0.6;

/// Seconds over which the level in a compartment rises to make way for cargo that floats in it.
///
/// Chosen so that cargo which covers three quarters of the water comes to rest. A level that follows within a bob
/// or two comes just late enough to drive the bobbing. More is slower to reach the true level.
pub const CARGO_SETTLING_TIME: f32 = 2.5;

// Wind.

/// The standard deviation of the wind's speed at a gustiness of 1, as a share of its mean.
///
/// Chosen for a squall or the lee of a hill. The open sea has about a third of it.
pub const GUST_STRENGTH: f32 = 0.3;

/// The gusts across the wind, as a share of those along it. A round figure for air near the ground.
pub const GUST_SIDEWAYS_SHARE: f32 = 0.75;

/// The drag coefficient of what a boat shows above the water. A round figure for a blunt body.
pub const WINDAGE_DRAG: f32 = 1.0;

// Sails.

/// Degrees of attack, and the lift and drag coefficients there.
///
/// From 20° to 90° the pairs are the Offshore Racing Congress's for a well-trimmed mainsail of aspect ratio 4. Those
/// are published by the wind's angle off the bow, so each is put at the attack that [`SAIL_TRIM`] gives there. Less
/// than that luffs, and more has the wind behind the cloth; both ends were chosen.
pub const SAIL_POLAR: [[f32; 3]; 11] = [
    [0.0, 0.0, 0.08],
    [4.0, 0.0, 0.08],
    [20.0, 1.43, 0.22],
    [30.0, 1.38, 0.29],
    [40.0, 1.27, 0.53],
    [55.0, 0.93, 1.05],
    [75.0, 0.39, 1.33],
    [90.0, 0.0, 1.35],
    [120.0, -0.4, 1.0],
    [150.0, -0.3, 0.35],
    [180.0, 0.0, 0.08],
];

/// Degrees of apparent wind off the bow, and the boom's degrees from the centreline there. Chosen as sailors set it.
pub const SAIL_TRIM: [[f32; 2]; 8] = [
    [0.0, 0.0],
    [8.0, 8.0],
    [28.0, 8.0],
    [60.0, 30.0],
    [90.0, 50.0],
    [120.0, 65.0],
    [150.0, 75.0],
    [180.0, 90.0],
];

/// Radians of attack over which a sail stops flapping: 4° to 16°, where [`SAIL_POLAR`] rises.
pub const SAIL_FILL_ANGLES: Range<f32> = 0.07..0.28;

/// Radians of apparent wind off the bow over which a sail begins to draw, however it is sheeted: 23° to 26°.
///
/// Fitted so that a dinghy sails well 45° off the true wind, and makes no course within 30° of it. Less lets boats point higher.
pub const SAIL_PINCH_ANGLES: Range<f32> = 0.405..0.46;

/// Radians that a yard can be turned from across the boat before the rigging stops it: 50°.
///
/// Chosen so that a square rig sails no nearer than about 60° to the wind, as real ones do.
pub const YARD_MAX_ANGLE: f32 = 0.873;

/// Radians that the wind may pass to the other side of the stern before a boom crosses, or of the bow before a yard
/// does: 12°. Less gybes with every roll.
pub const SAIL_SIDE_MARGIN: f32 = 0.21;

/// The seconds in which a sail of 10 m² follows a small shift of the wind, and the most radians a second at which it
/// swings. Chosen by eye.
pub const SAIL_SWING_TIME: f32 = 0.2;
pub const SAIL_SWING_RATE: f32 = 2.0;

/// Radians from where it belongs over which a swinging sail loses its load, and the seconds in which it loses and
/// takes that up. Chosen so that a gybe is felt, but not as a blow.
pub const SAIL_SWINGING_ANGLES: Range<f32> = 0.3..0.9;
pub const SAIL_FILL_TIME: f32 = 0.3;

/// The torque of a backed sail at full helm, over the wind's pressure times the area to the power 1.5, and the
/// radians a second to which it turns a boat with 10 m².
///
/// Chosen so that a boat on floaters, which loses its way quickly, still tacks. At 0 it stops head to wind.
pub const BACKING_TORQUE: f32 = 0.8;
pub const BACKING_RATE: f32 = 0.6;

/// Radians of apparent wind off the bow over which the crew stop backing a sail on a boom, and one on a yard.
pub const BACKING_ANGLES: [Range<f32>; 2] = [0.4..0.65, 0.8..1.1];

// Oars. These are for one of the default length.

/// m² of the blade. That of a large scull.
pub const OAR_BLADE_AREA: f32 = 0.12;

/// The newtons that a rower puts on the blade from a standstill, and the boat's m/s at which none are left.
///
/// Fitted so that a pair drives a skiff of 150 kg at about 2 m/s. More force makes that depend less on the boat's drag.
pub const OAR_FORCE: f32 = 300.0;
pub const OAR_TOP_SPEED: f32 = 2.3;

/// The seconds of a stroke, which makes 33 a minute, and the share of those that the blade is driven.
pub const OAR_STROKE_TIME: f32 = 1.8;
pub const OAR_DRIVE_SHARE: f32 = 0.5;

/// Seconds in which the blade goes in or comes out. Less is a sharper jerk on the boat.
pub const OAR_DIP_TIME: f32 = 0.12;

/// Radians ahead at which the blade goes in, 46°, and astern over which it must come out, 43° to 54°.
pub const OAR_CATCH_ANGLE: f32 = 0.8;
pub const OAR_FINISH_ANGLES: Range<f32> = 0.75..0.95;

/// Radians below level to which an oar reaches for the water: 46°.
pub const OAR_MAX_DIP: f32 = 0.8;

// Lines.

/// The share by which a line stretches under the weight of its lighter body.
///
/// Chosen as for a rope that is bought to suit the boat. Less makes the jerk harder when it comes taut.
pub const LINE_STRAIN_AT_BODY_WEIGHT: f32 = 0.02;

/// The same under its own weight, which makes a heavy line as stiff as a chain. More spoils its catenary.
pub const LINE_STRAIN_AT_OWN_WEIGHT: f32 = 2e-4;

/// The stretch at which a line becomes stiffer, and by how many times. So a light buoy can hold a heavy ship.
pub const LINE_SOFT_STRAIN: f32 = 0.05;
pub const LINE_HARDENING: f32 = 30.0;

/// A line's damping, as a share of that at which it would not bounce at all.
///
/// Chosen so that a moored boat settles within a few swings. A real rope has less.
pub const LINE_DAMPING_RATIO: f32 = 0.4;

/// The most m/s at which a taut line is hauled in, and the most force, in weights of the line and its lighter body.
pub const WINCH_SPEED: f32 = 5.0;
pub const WINCH_PULL: f32 = 3.0;

/// The height of a sea's highest waves over the depth, across which they turn into surf.
///
/// It lies around the 0.78 at which a wave breaks. A wider range would spoil the height of waves that only shoal.
/// `coast.gdshaderinc` repeats it.
pub const SURF_ONSET: Range<f32> = 0.65..0.95;

/// The share of its open-sea direction that a wave keeps as surf. At 0, it would land all round an island at once.
pub const SURF_OBLIQUITY: f32 = 0.15;

/// The height of the wave of twice its frequency that steepens the front of surf, over its own. Chosen by eye.
/// `coast.gdshaderinc` repeats it.
pub const SURF_SKEW: f32 = -0.25;

/// The slopes, and the Froude numbers, over which a river turns white. Chosen by eye.
pub const FOAM_SLOPES: Range<f32> = 0.008..0.5;
pub const FOAM_FROUDE_NUMBERS: Range<f32> = 0.5..1.6;

/// The most of a slope or a waterfall that is white. Chosen by eye.
pub const FALLING_FOAM: f32 = 0.8;

/// The share of its speed at which a river's surface draws in from the banks, which is an angle of 3°.
///
/// Real rivers turn over slowly in this way. Without it, a hull that glides well works its way out of the river in a few
/// minutes. More would make the current visibly miss the curve.
pub const BANK_INFLOW: f32 = 0.05;

/// Seconds in which two thirds of a river's foam clears.
pub const RIVER_FOAM_LIFE: f32 = 2.0;
