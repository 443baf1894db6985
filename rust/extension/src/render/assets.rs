//! The shaders, meshes and textures that all waters share while any of them is drawn.

use std::cell::Cell;

use buoyancy_core::water::appearance::textures;
use godot::classes::image::Format;
use godot::classes::{Image, ImageTexture, Material, Mesh, Shader, ShaderMaterial};
use godot::prelude::*;

use super::surface_mesh;

/// A file of the addon's `shaders` folder. They are compiled in, so that an export which leaves out
/// unreferenced files still has its water.
macro_rules! source {
    ($name:literal) => {
        ($name, include_str!(concat!("../../../../godot_project/addons/buoyancy/shaders/", $name)))
    };
}

/// Each comes before those that it includes.
const INCLUDES: [(&str, &str); 7] = [
    source!("waves.gdshaderinc"),
    source!("wakes.gdshaderinc"),
    source!("coast.gdshaderinc"),
    source!("river.gdshaderinc"),
    source!("flow.gdshaderinc"),
    source!("detail.gdshaderinc"),
    source!("depths.gdshaderinc"),
];

/// Ids, unlike references, leak nothing at exit.
type Slot = Cell<Option<InstanceId>>;

#[derive(Default)]
pub struct Assets {
    surface_shader: Slot,
    river_shader: Slot,
    underside_shader: Slot,
    underwater_shader: Slot,
    spray_shader: Slot,
    pool_shader: Slot,
    rings: Slot,
    fine_waves: Slot,
    patterns: Slot,
}

impl Assets {
    /// It is drawn before other transparent things, such as spray, which it would otherwise paint over.
    pub(super) fn surface_material(&self) -> Gd<ShaderMaterial> {
        material(&self.surface_shader, source!("water.gdshader").1, -1)
    }

    pub(super) fn river_material(&self) -> Gd<ShaderMaterial> {
        material(&self.river_shader, &["#define BUOYANCY_RIVER\n", source!("water.gdshader").1].concat(), -1)
    }

    pub(super) fn underside_material(&self) -> Gd<ShaderMaterial> {
        material(&self.underside_shader, source!("underside.gdshader").1, -2)
    }

    /// It is drawn before the underside, which fogs itself.
    pub(super) fn underwater_material(&self) -> Gd<ShaderMaterial> {
        material(&self.underwater_shader, source!("underwater.gdshader").1, -3)
    }

    /// It is drawn after a surface with a user's material, too.
    pub(super) fn spray_material(&self) -> Gd<ShaderMaterial> {
        let mut material = material(&self.spray_shader, source!("spray.gdshader").1, 1);
        material.set_shader_parameter("patterns", &self.patterns().to_variant());
        material
    }

    pub(super) fn pool_material(&self) -> Gd<ShaderMaterial> {
        let mut material = material(&self.pool_shader, source!("pool.gdshader").1, -1);
        material.set_shader_parameter("buoyancy_fine_waves", &self.fine_waves().to_variant());
        material.set_shader_parameter("buoyancy_patterns", &self.patterns().to_variant());
        material
    }

    pub(super) fn rings(&self) -> Gd<Mesh> {
        shared(&self.rings, surface_mesh::rings)
    }

    pub(super) fn fine_waves(&self) -> Gd<ImageTexture> {
        shared(&self.fine_waves, || tiling_texture(textures::fine_waves()))
    }

    pub(super) fn patterns(&self) -> Gd<ImageTexture> {
        shared(&self.patterns, || tiling_texture(textures::patterns()))
    }
}

/// Whether the material is a shader's whose own code holds that text.
pub(super) fn shader_has(material: &Gd<Material>, text: &str) -> bool {
    let shader =
        material.clone().try_cast::<ShaderMaterial>().ok().and_then(|material| material.get_shader());
    shader.is_some_and(|shader| shader.get_code().contains(text))
}

fn material(slot: &Slot, code: &str, priority: i32) -> Gd<ShaderMaterial> {
    let shader = shared(slot, || {
        let mut shader = Shader::new_gd();
        let include = |code: String, (name, text)| code.replace(&format!("#include \"{name}\""), text);
        shader.set_code(&INCLUDES.into_iter().fold(code.to_owned(), include));
        shader
    });
    let mut material = ShaderMaterial::new_gd();
    material.set_shader(&shader);
    material.set_render_priority(priority);
    material
}

fn tiling_texture(bytes: Vec<u8>) -> Gd<ImageTexture> {
    let (mut texture, side) = (ImageTexture::new_gd(), textures::SIDE as i32);
    if let Some(mut image) = Image::create_from_data(side, side, false, Format::RGBA8, &bytes.into()) {
        image.generate_mipmaps();
        texture.set_image(&image);
    }
    texture
}

fn shared<T: GodotClass>(slot: &Slot, create: impl FnOnce() -> Gd<T>) -> Gd<T> {
    let resource = slot.get().and_then(|id| Gd::try_from_instance_id(id).ok()).unwrap_or_else(create);
    slot.set(Some(resource.instance_id()));
    resource
}
