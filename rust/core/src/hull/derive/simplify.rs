//! Reduces a surface by collapsing edges, cheapest first. The cost is the quadric error of Garland
//! and Heckbert (1997), and each new vertex keeps the volume, as in Lindstrom and Turk (1998).
//!
//! Unlike a renderer, hydrostatics needs only a closed surface and not a manifold, so a collapse
//! may close a hole or swallow an island. Lengths are in cells of the grid, with y = 0 at the keel.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{DMat3, DVec3};

use crate::hull::Solid;
use crate::slices;

/// Collapses this cheap change no shape, and go on below the budget.
const NEGLIGIBLE: f64 = 0.05;
/// Among equal collapses the shorter edge goes first, which keeps triangles well shaped.
const LENGTH_COST: f64 = 1e-9;
/// How often a collapse that would fold the surface is put off, at four times the cost.
const MAX_DELAYS: u8 = 24;
/// The keel counts this many times more than the top, since it is nearly always the wet part.
const KEEL_WEIGHT: f64 = 30.0;
/// Cells over which that extra weight falls to a third.
const KEEL_REACH: f64 = 8.0;

/// Edges that take about a tenth of a millisecond to weigh.
const EDGES_PER_STEP: usize = 512;

/// The weighted sum of squared distances to some planes: pᵀ matrix p − 2 target · p + constant.
#[derive(Clone, Copy)]
struct Quadric {
    matrix: DMat3,
    target: DVec3,
    constant: f64,
}

impl Quadric {
    const ZERO: Self = Self { matrix: DMat3::ZERO, target: DVec3::ZERO, constant: 0.0 };

    fn plus(&self, other: &Self) -> Self {
        Self {
            matrix: self.matrix + other.matrix,
            target: self.target + other.target,
            constant: self.constant + other.constant,
        }
    }
}

struct Vertex {
    position: DVec3,
    quadric: Quadric,
    triangles: Vec<u32>,
    /// Held to x = 0.
    on_seam: bool,
    /// Grows when it moves or goes, which outdates its entries in the queue.
    version: u32,
}

/// The cost's bits, which sort as the cost does; the ends; the sum of their versions; the delays.
type Candidate = Reverse<(u32, [u32; 2], u32, u8)>;

struct Surface {
    vertices: Vec<Vertex>,
    triangles: Vec<Option<[u32; 3]>>,
    count: usize,
}

pub(super) async fn simplify(solid: &Solid, seam: &[bool], budget: usize) -> Solid {
    let mut surface = Surface::new(solid, seam).await;
    let edges = solid.triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
    let once = |&[a, b]: &[u32; 2]| a < b || (seam[a as usize] && seam[b as usize]);
    let mut queue: BinaryHeap<Candidate> = BinaryHeap::with_capacity(3 * solid.triangles.len());
    slices::for_each(edges.filter(once), EDGES_PER_STEP, |edge| queue.push(surface.candidate(edge))).await;
    let (mut neighbours, mut work) = (Vec::new(), 0);
    while let Some(Reverse((cost, edge, version, delays))) = queue.pop() {
        work += 1;
        if work >= EDGES_PER_STEP {
            work = 0;
            slices::pause().await;
        }
        if version != surface.version(edge) {
            continue;
        }
        let cost = f32::from_bits(cost);
        if surface.count <= budget && f64::from(cost) > NEGLIGIBLE {
            break;
        }
        let (position, _) = surface.best_place(edge);
        if delays < MAX_DELAYS && surface.would_fold(edge, position) {
            queue.push(Reverse(((4.0 * cost + 1e-4).to_bits(), edge, version, delays + 1)));
            continue;
        }
        surface.collapse(edge, position);
        neighbours.clear();
        neighbours.extend(surface.around(edge[0]).flatten().filter(|&other| other != edge[0]));
        neighbours.sort_unstable();
        neighbours.dedup();
        work += neighbours.len();
        queue.extend(neighbours.iter().map(|&other| surface.candidate([edge[0], other])));
    }
    surface.into_solid()
}

impl Surface {
    async fn new(solid: &Solid, seam: &[bool]) -> Self {
        let mut vertices = Vec::with_capacity(seam.len());
        slices::for_each(solid.vertices.iter().zip(seam), EDGES_PER_STEP, |(vertex, &on_seam)| {
            vertices.push(Vertex {
                position: if on_seam { vertex.with_x(0.0) } else { *vertex }.as_dvec3(),
                quadric: Quadric::ZERO,
                triangles: Vec::with_capacity(8),
                on_seam,
                version: 0,
            })
        })
        .await;
        let triangles = solid.triangles.iter().copied().map(Some).collect();
        let mut surface = Self { vertices, triangles, count: solid.triangles.len() };
        slices::for_each((0..).zip(&solid.triangles), EDGES_PER_STEP, |(id, &triangle)| {
            let corners = surface.corners(triangle);
            let (normal, area) = area_vector(corners).normalize_and_length();
            let weight = area * (1.0 + KEEL_WEIGHT * (-corners[0].y.max(0.0) / KEEL_REACH).exp());
            let (pull, distance) = (normal * weight, normal.dot(corners[0]));
            let quadric = Quadric {
                matrix: DMat3::from_cols(pull * normal.x, pull * normal.y, pull * normal.z),
                target: pull * distance,
                constant: weight * distance * distance,
            };
            for corner in triangle {
                let vertex = &mut surface.vertices[corner as usize];
                vertex.quadric = vertex.quadric.plus(&quadric);
                vertex.triangles.push(id);
            }
        })
        .await;
        surface
    }

    fn corners(&self, triangle: [u32; 3]) -> [DVec3; 3] {
        triangle.map(|corner| self.vertices[corner as usize].position)
    }

    fn around(&self, vertex: u32) -> impl Iterator<Item = [u32; 3]> {
        self.vertices[vertex as usize].triangles.iter().filter_map(|&id| self.triangles[id as usize])
    }

    fn around_edge(&self, [a, b]: [u32; 2]) -> impl Iterator<Item = [u32; 3]> {
        self.around(a).chain(self.around(b).filter(move |triangle| !triangle.contains(&a)))
    }

    fn version(&self, [a, b]: [u32; 2]) -> u32 {
        self.vertices[a as usize].version + self.vertices[b as usize].version
    }

    fn candidate(&self, edge: [u32; 2]) -> Candidate {
        Reverse(((self.best_place(edge).1 as f32).to_bits(), edge, self.version(edge), 0))
    }

    /// Where the ends of an edge should meet, and what that costs.
    fn best_place(&self, edge: [u32; 2]) -> (DVec3, f64) {
        let [a, b] = edge.map(|end| &self.vertices[end as usize]);
        let quadric = a.quadric.plus(&b.quadric);
        let free = if a.on_seam || b.on_seam { DVec3::new(0.0, 1.0, 1.0) } else { DVec3::ONE };
        let middle = a.position.midpoint(b.position) * free;

        let (mut normal, mut volume) = (DVec3::ZERO, 0.0);
        for corners in self.around_edge(edge).map(|triangle| self.corners(triangle)) {
            let area = area_vector(corners);
            normal += area * free;
            volume += area.dot(corners[0] - middle);
        }
        let mask = DMat3::from_diagonal(free);
        let centering = 1e-5 * quadric.matrix.diagonal().element_sum() + 1e-9;
        let inverse = (mask * quadric.matrix * mask + DMat3::IDENTITY * centering).inverse();
        let mut shift = inverse * ((quadric.target - quadric.matrix * middle) * free);
        let give = inverse * normal;
        let correction = give * ((volume - normal.dot(shift)) / normal.dot(give));
        let length_squared = a.position.distance_squared(b.position);
        // The last of an island or a spike cannot keep its volume.
        if correction.length_squared() <= 4.0 * length_squared {
            shift += correction;
        }
        let place = middle + shift;
        let error = place.dot(quadric.matrix * place - 2.0 * quadric.target) + quadric.constant;
        (place, error.max(0.0) + LENGTH_COST * length_squared * length_squared)
    }

    fn would_fold(&self, edge: [u32; 2], position: DVec3) -> bool {
        self.around_edge(edge).filter(|triangle| !edge.iter().all(|end| triangle.contains(end))).any(
            |triangle| {
                let before = self.corners(triangle);
                let after = [0, 1, 2].map(|i| if edge.contains(&triangle[i]) { position } else { before[i] });
                let (before, after) = (area_vector(before), area_vector(after));
                before.dot(after) < 0.2 * before.length() * after.length() && before.length() > 0.01
            },
        )
    }

    fn collapse(&mut self, [a, b]: [u32; 2], position: DVec3) {
        let gone = &mut self.vertices[b as usize];
        gone.version += 1;
        let (mut ids, quadric, on_seam) = (std::mem::take(&mut gone.triangles), gone.quadric, gone.on_seam);
        for &id in &ids {
            let Some(triangle) = self.triangles[id as usize] else { continue };
            self.count -= usize::from(triangle.contains(&a));
            self.triangles[id as usize] =
                (!triangle.contains(&a)).then(|| triangle.map(|corner| if corner == b { a } else { corner }));
        }
        ids.append(&mut self.vertices[a as usize].triangles);
        self.cancel_opposites(&ids);
        ids.retain(|&id| self.triangles[id as usize].is_some());
        let kept = &mut self.vertices[a as usize];
        *kept = Vertex {
            position,
            quadric: kept.quadric.plus(&quadric),
            triangles: ids,
            on_seam: kept.on_seam || on_seam,
            version: kept.version + 1,
        };
    }

    /// Removes pairs of triangles that lie back to back.
    fn cancel_opposites(&mut self, ids: &[u32]) {
        for (position, &id) in ids.iter().enumerate() {
            let Some([a, b, c]) = self.triangles[id as usize] else { continue };
            let opposites = [[a, c, b], [c, b, a], [b, a, c]].map(Some);
            if let Some(&twin) =
                ids[..position].iter().find(|&&id| opposites.contains(&self.triangles[id as usize]))
            {
                (self.triangles[id as usize], self.triangles[twin as usize]) = (None, None);
                self.count -= 2;
            }
        }
    }

    fn into_solid(self) -> Solid {
        let (mut solid, mut renumbered) = (Solid::default(), vec![None; self.vertices.len()]);
        for triangle in self.triangles.into_iter().flatten() {
            let triangle = triangle.map(|corner| {
                *renumbered[corner as usize].get_or_insert_with(|| {
                    solid.vertices.push(self.vertices[corner as usize].position.as_vec3());
                    solid.vertices.len() as u32 - 1
                })
            });
            solid.triangles.push(triangle);
        }
        solid
    }
}

fn area_vector([a, b, c]: [DVec3; 3]) -> DVec3 {
    0.5 * (b - a).cross(c - a)
}
