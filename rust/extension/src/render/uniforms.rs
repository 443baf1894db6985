//! Sets the uniforms of `waves.gdshaderinc`, and of the files that it includes.

use buoyancy_core::water::appearance::{Placement, WindLook};
use buoyancy_core::water::{MAX_SEA_WAVES, RECORD_TEXELS, Record};
use godot::classes::image::Format;
use godot::classes::{Image, ImageTexture, RenderingServer};
use godot::prelude::*;

use super::assets::Assets;
use super::land::LandTexture;
use super::look::Look;
use crate::engine::convert::ToEngine;

/// The patterns of foam and caustics repeat after this many metres and seconds, so both can wrap unseen.
const PATTERN_PERIOD: f64 = 1024.0;
/// The least rows of the texture of wakes. It grows by doubling.
const MIN_RECORDS: usize = 64;

/// The textures of one water's materials.
#[derive(Default)]
pub struct Uniforms {
    /// The fine waves and the patterns.
    tiles: Option<[Gd<ImageTexture>; 2]>,
    /// The wakes, ripples and shelters, and what was last written to it.
    records: Option<(Gd<ImageTexture>, Vec<Record>)>,
    land: LandTexture,
}

impl Uniforms {
    /// Without `assets`, as where nothing is drawn, it sets only the sea.
    pub fn feed(&mut self, material: Rid, look: &Look, assets: Option<&Assets>) {
        let mut server = RenderingServer::singleton();
        let mut set = |name: &str, value: Variant| server.material_set_param(material, name, &value);
        feed_sea(look, &mut set);
        look.hulls.feed(material);
        let Some(assets) = assets else { return };
        feed_wind(look, &mut set);

        let [fine_waves, patterns] =
            self.tiles.get_or_insert_with(|| [assets.fine_waves(), assets.patterns()]);
        set("buoyancy_fine_waves", fine_waves.get_rid().to_variant());
        set("buoyancy_patterns", patterns.get_rid().to_variant());
        set("buoyancy_record_count", (look.records.len() as i64).to_variant());
        let shelters =
            look.land.coast().into_iter().flat_map(|coast| coast.shelter_records(look.water.center));
        let records: Vec<Record> = look.records.iter().copied().chain(shelters).collect();
        set("buoyancy_shelter_count", ((records.len() - look.records.len()) as i64).to_variant());
        if !records.is_empty() {
            set("buoyancy_records", self.upload(&records).to_variant());
        }
        self.land.feed(look, &mut set);
    }

    fn upload(&mut self, records: &[Record]) -> Rid {
        let (texture, written) = self.records.get_or_insert_with(|| (ImageTexture::new_gd(), Vec::new()));
        if written != records {
            let rows = records.len().next_power_of_two().max(MIN_RECORDS).max(texture.get_height() as usize);
            let mut numbers = PackedFloat32Array::from(records.as_flattened().as_flattened());
            numbers.resize(4 * RECORD_TEXELS * rows);
            let (width, height) = (RECORD_TEXELS as i32, rows as i32);
            match Image::create_from_data(width, height, false, Format::RGBAF, &numbers.to_byte_array()) {
                Some(image) if texture.get_height() == height => texture.update(&image),
                Some(image) => texture.set_image(&image),
                None => {}
            }
            records.clone_into(written);
        }
        texture.get_rid()
    }
}

fn feed_sea(look: &Look, set: &mut impl FnMut(&str, Variant)) {
    let (water, style) = (&look.water, &look.style);
    let origin = water.on_sea(water.center);
    let (mut waves, mut phases) = (PackedVector4Array::new(), PackedFloat32Array::new());
    for wave in water.sea.iter().flat_map(|sea| sea.local_waves(origin, water.time)) {
        waves.push(Vector4::new(wave.wave_vector.x, wave.wave_vector.y, wave.amplitude, wave.sway));
        phases.push(wave.phase);
    }
    set("buoyancy_wave_count", (waves.len() as i64).to_variant());
    waves.resize(MAX_SEA_WAVES);
    phases.resize(MAX_SEA_WAVES);
    set("buoyancy_waves", waves.to_variant());
    set("buoyancy_phases", phases.to_variant());
    set("buoyancy_center", water.center.engine().to_variant());
    set("buoyancy_bounds", Vector4::new(water.axis.x, water.axis.y, water.size.x, water.size.y).to_variant());
    set("buoyancy_depth", water.depth.to_variant());
    let patterns = (origin - look.drift).extend(water.time).rem_euclid([PATTERN_PERIOD; 3].into());
    set("buoyancy_ripples", patterns.as_vec3().engine().to_variant());
    set("buoyancy_color", style.color.to_variant());
    set("buoyancy_clarity", style.clarity.to_variant());
    set("buoyancy_foam", style.foam.to_variant());
    set("buoyancy_underwater_view", style.underwater_view.to_variant());
}

fn feed_wind(Look { water, wind, drift, .. }: &Look, set: &mut impl FnMut(&str, Variant)) {
    let origin = water.on_sea(water.center) - *drift;
    let placement = |Placement { along, offset }| Vector4::new(along[0], along[1], offset[0], offset[1]);
    let layers = wind.layers(origin, water.time).into_iter().flat_map(|layer| {
        let (sin, cos) = layer.phase.sin_cos();
        [placement(layer.placement), Vector4::new(cos, sin, layer.slope, layer.breaking)]
    });
    set("buoyancy_fine_layers", layers.collect::<PackedVector4Array>().to_variant());
    let [(first, _), (second, share)] = wind.streaks(origin);
    let streaks =
        [placement(first), placement(second), Vector4::new(share, WindLook::STREAK_STRETCH, 0.0, 0.0)];
    set("buoyancy_streaks", PackedVector4Array::from(streaks).to_variant());
    set("buoyancy_gravity", wind.gravity.to_variant());
    set("buoyancy_current", Vector2::new(water.current.x, water.current.z).to_variant());
    let look = [wind.whitecap_cover, wind.slope_variance, wind.crest_deviation, wind.wave_count as f32];
    set("buoyancy_wind", Vector4::new(look[0], look[1], look[2], look[3]).to_variant());
}
