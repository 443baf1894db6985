//! Splits long edges, since the water is sampled only at vertices.

use super::{MAX_HULL_TRIANGLES, Solid};

/// Metres. Shorter waves carry too little to matter.
const SHORT_ENOUGH: f32 = 1.0;
/// Edges this many times shorter than the hull are short enough too.
const PER_LENGTH: f32 = 12.0;

/// The same shape with shorter edges. Edges of equal length are split together, which keeps a
/// symmetric hull symmetric.
pub(super) fn refine(mut solid: Solid) -> Solid {
    let (low, high) = solid.bounds();
    let short_enough = ((high - low).max_element() / PER_LENGTH).max(SHORT_ENOUGH);
    loop {
        let length = |(a, b): (u32, u32)| solid.vertices[a as usize].distance(solid.vertices[b as usize]);
        let edges =
            solid.triangles.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]).filter(|(a, b)| a < b);
        let longest = edges.clone().map(length).fold(0.0, f32::max);
        let due: Vec<_> = edges.filter(|&edge| length(edge) >= 0.9999 * longest).collect();
        if longest <= short_enough
            || due.is_empty()
            || solid.triangles.len() + 2 * due.len() > MAX_HULL_TRIANGLES
        {
            return solid;
        }
        due.into_iter().for_each(|edge| split(&mut solid, edge));
    }
}

fn split(solid: &mut Solid, (a, b): (u32, u32)) {
    let (middle, count) = (solid.vertices.len() as u32, solid.triangles.len());
    for index in 0..count {
        let triangle = solid.triangles[index];
        if triangle.contains(&a) && triangle.contains(&b) {
            let moved = |end: u32| triangle.map(|corner| if corner == end { middle } else { corner });
            solid.triangles[index] = moved(a);
            solid.triangles.push(moved(b));
        }
    }
    if solid.triangles.len() > count {
        solid.vertices.push(solid.vertices[a as usize].midpoint(solid.vertices[b as usize]));
    }
}
