//! Every constant of the forces that was fitted or chosen, with its origin and its trade-off.
//!
//! A test that agrees with the case that a constant was fitted to shows only that the fit still
//! holds. Constants that follow from a formula stay beside that formula. The coefficients that users
//! can edit are in [`crate::drag`].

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
/// (Hoerner, Fluid-Dynamic Drag, ch. 3). It suits blunt shapes, and overstates the drag of a fine stern.
pub const SUCTION_SHARE: f32 = 0.3;

/// The side force at the stern over that of slender-body theory, per unit of `planing_lift`.
///
/// Chosen for feel; it is four times the theory at the default. More holds a course better and
/// widens turns. Less lets shallow hulls spin out.
pub const TRACKING_FACTOR: f32 = 8.0;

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

// Foils.

/// The angles of attack, in radians, over which the flow comes away from a foil: 25° to 35°.
///
/// Chosen within the range of rudders that are twice as deep as long. A later stall turns harder at
/// full lock; a narrower range loses the lift more abruptly.
pub const STALL_ANGLES: std::ops::Range<f32> = 0.436..0.611;

/// A foil's drag coefficient when it is edge on.
///
/// A round figure for a smooth section. It sets what a straight keel costs in top speed.
pub const PROFILE_DRAG: f32 = 0.01;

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
