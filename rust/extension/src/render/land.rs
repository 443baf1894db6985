//! Sets the uniforms of `coast.gdshaderinc` and `river.gdshaderinc`.

use std::sync::Arc;

use buoyancy_core::water::{Coast, River, Seabed};
use glam::{Vec3Swizzles, Vec4};
use godot::classes::image::Format;
use godot::classes::{Image, ImageTexture};
use godot::prelude::*;

use super::look::Look;

/// Texels in a row of a river's texture. `river.gdshaderinc` repeats it.
const RIVER_ROW: usize = 1024;

/// The texture of a seabed or of a river. It is written only when that is another.
#[derive(Default)]
pub(super) enum LandTexture {
    #[default]
    None,
    Seabed(Arc<Seabed>, Gd<ImageTexture>),
    /// With the number of nodes in its tree.
    River(Arc<River>, usize, Gd<ImageTexture>),
}

impl LandTexture {
    pub fn feed(&mut self, look: &Look, set: &mut impl FnMut(&str, Variant)) {
        let (seabed, mut layout, mut nodes) = (look.land.coast().and_then(Coast::seabed), Vector4::ZERO, 0);
        self.update(seabed.map(|(map, _)| map), look.land.river());
        if let Self::Seabed(_, texture) | Self::River(.., texture) = self {
            set("buoyancy_land", texture.get_rid().to_variant());
        }
        if let Some((map, origin)) = seabed {
            let ((corner, cell), offset) = (map.layout(), origin - look.water.center);
            layout = vector((corner + offset.xz()).extend(cell).extend(-offset.y));
            feed_swell(look, set);
        } else if let Self::River(_, count, _) = self {
            nodes = *count as i64;
        }
        set("buoyancy_seabed_layout", layout.to_variant());
        set("buoyancy_river_nodes", nodes.to_variant());
    }

    fn update(&mut self, seabed: Option<&Arc<Seabed>>, river: Option<&Arc<River>>) {
        *self = match (&*self, seabed, river) {
            (Self::Seabed(old, _), Some(map), _) if Arc::ptr_eq(old, map) => return,
            (Self::River(old, ..), _, Some(river)) if Arc::ptr_eq(old, river) => return,
            (_, Some(map), _) => {
                Self::Seabed(Arc::clone(map), texture(map.points(), map.size().x as usize, Format::RGF))
            }
            (.., Some(river)) => {
                let (mut texels, nodes) = river.texels();
                texels.resize(texels.len().next_multiple_of(RIVER_ROW), [0.0; 4]);
                Self::River(Arc::clone(river), nodes, texture(&texels, RIVER_ROW, Format::RGBAF))
            }
            _ => Self::None,
        }
    }
}

fn feed_swell(Look { water, land, .. }: &Look, set: &mut impl FnMut(&str, Variant)) {
    let Some(swell) = land.coast().and_then(Coast::swell) else {
        return set("buoyancy_swell", Vector4::ZERO.to_variant());
    };
    let waves = swell.surf_waves(water.on_sea(water.center), water.time);
    let rows = waves.map(|wave| vector(wave.wave_vector.extend(wave.amplitude).extend(wave.frequency)));
    set(
        "buoyancy_swell",
        Vector4::new(swell.amplitude, swell.high_waves, swell.wavenumber, swell.gravity).to_variant(),
    );
    set("buoyancy_surf", PackedVector4Array::from(rows).to_variant());
    set("buoyancy_surf_phases", Vector4::from_array(waves.map(|wave| wave.phase)).to_variant());
}

fn vector(numbers: Vec4) -> Vector4 {
    Vector4::from_array(numbers.into())
}

fn texture<const N: usize>(texels: &[[f32; N]], width: usize, format: Format) -> Gd<ImageTexture> {
    let (mut texture, bytes) =
        (ImageTexture::new_gd(), PackedFloat32Array::from(texels.as_flattened()).to_byte_array());
    if let Some(image) =
        Image::create_from_data(width as i32, (texels.len() / width) as i32, false, format, &bytes)
    {
        texture.set_image(&image);
    }
    texture
}
