//! Finds the hull that something is in, among any number of them.

use glam::{Vec3, Vec3A};

use super::{PlacedInterior, Within};

/// Each hull with a key of the caller's, sorted into a tree of boxes.
///
/// The tree needs no links: each slice of the list has its middle entry as its root, and the halves on either side
/// as its branches.
#[derive(Clone, Debug)]
pub struct InteriorIndex<K> {
    hulls: Vec<(K, PlacedInterior)>,
    tree: Vec<Node>,
}

#[derive(Clone, Copy, Debug)]
struct Node {
    own: Bounds,
    /// Around its own hull and all of its branches.
    all: Bounds,
    hull: usize,
    /// Metres across its own hull.
    size: f32,
}

/// The least and the greatest corner of a box.
type Bounds = (Vec3A, Vec3A);

impl<K> Default for InteriorIndex<K> {
    fn default() -> Self {
        Self { hulls: Vec::new(), tree: Vec::new() }
    }
}

impl<K> InteriorIndex<K> {
    /// Forgets the hulls that it had. One whose pose is not finite is left out.
    pub fn rebuild(&mut self, hulls: impl Iterator<Item = (K, PlacedInterior)>) {
        self.hulls.clear();
        self.hulls.extend(hulls.filter(|(_, hull)| hull.pose.is_finite()));
        self.tree.clear();
        self.tree.extend(self.hulls.iter().enumerate().map(|(hull, (_, placed))| {
            let own = placed.world_bounds();
            Node { own, all: own, hull, size: placed.interior.enclosure.diagonal() }
        }));
        sort(&mut self.tree);
    }

    /// A quick look: whether any hull that could hold a body of `size` comes within `radius` of `center`.
    pub fn is_near(&self, center: Vec3, radius: f32, size: f32) -> bool {
        let mut is_near = false;
        visit(&self.tree, (Vec3A::from(center) - radius, Vec3A::from(center) + radius), &mut |node| {
            is_near |= PlacedInterior::is_roomy(node.size, size);
        });
        is_near
    }

    /// The smallest hull around `point` for which `test` finds something. A dinghy may be cargo itself.
    pub fn find<'a>(
        &'a self,
        point: Vec3,
        mut test: impl FnMut(&K, &'a PlacedInterior) -> Option<Within<'a>>,
    ) -> Option<(&'a K, Within<'a>)> {
        let (mut best, mut least) = (None, f32::INFINITY);
        visit(&self.tree, (point.into(), point.into()), &mut |node| {
            let (key, hull) = &self.hulls[node.hull];
            if node.size < least
                && let Some(within) = test(key, hull)
            {
                (best, least) = (Some((key, within)), node.size);
            }
        });
        best
    }
}

/// Splits along the axis on which the hulls are spread widest.
fn sort(nodes: &mut [Node]) {
    if nodes.len() < 2 {
        return;
    }
    let (low, high) = nodes
        .iter()
        .fold((Vec3A::MAX, Vec3A::MIN), |(low, high), node| (low.min(node.own.0), high.max(node.own.1)));
    let (axis, middle) = ((high - low).max_position(), nodes.len() / 2);
    let (before, root, after) =
        nodes.select_nth_unstable_by(middle, |a, b| a.own.0[axis].total_cmp(&b.own.0[axis]));
    root.all = (low, high);
    sort(before);
    sort(after);
}

/// Calls `found` with every node whose own box meets `area`.
fn visit(nodes: &[Node], area: Bounds, found: &mut impl FnMut(&Node)) {
    let (middle, meets) =
        (nodes.len() / 2, |(low, high): Bounds| (area.1.cmpge(low) & area.0.cmple(high)).all());
    if let Some(root) = nodes.get(middle).filter(|root| meets(root.all)) {
        if meets(root.own) {
            found(root);
        }
        visit(&nodes[..middle], area, found);
        visit(&nodes[middle + 1..], area, found);
    }
}
