//! Finds, among many things on the water, the few that are near a place.
//!
//! It is a tree of bounding circles, laid out as a list: each branch is followed by all that is in it. So a
//! search needs no stack, and a shader can repeat it.

use glam::Vec2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Circle {
    pub center: Vec2,
    pub radius: f32,
}

impl Circle {
    pub fn overlaps(&self, other: &Self) -> bool {
        self.center.distance_squared(other.center) <= (self.radius + other.radius).powi(2)
    }
}

#[derive(Clone, Debug)]
pub(super) enum Content<T> {
    /// The number of nodes in it, which follow it.
    Branch(usize),
    Leaf(T),
}

#[derive(Clone, Debug)]
pub(super) struct CircleTree<T> {
    pub nodes: Vec<(Circle, Content<T>)>,
}

impl<T: Clone> CircleTree<T> {
    pub fn new(mut items: Vec<(Circle, T)>) -> Self {
        let mut tree = Self { nodes: Vec::with_capacity(2 * items.len()) };
        tree.add(&mut items);
        tree
    }

    /// The things whose circles overlap `area`.
    pub fn near(&self, area: Circle) -> impl Iterator<Item = &T> {
        self.find(move |circle| circle.overlaps(&area))
    }

    /// The things whose circles pass `test`, which must also pass any circle around one that it passes.
    pub fn find(&self, test: impl Fn(&Circle) -> bool) -> impl Iterator<Item = &T> {
        let mut next = 0;
        std::iter::from_fn(move || {
            loop {
                let (circle, content) = self.nodes.get(next)?;
                next += 1;
                match (content, test(circle)) {
                    (Content::Leaf(item), true) => return Some(item),
                    (Content::Branch(count), false) => next += count,
                    _ => {}
                }
            }
        })
    }

    fn add(&mut self, items: &mut [(Circle, T)]) {
        if items.len() <= 1 {
            let leaf = items.first().map(|(circle, item)| (*circle, Content::Leaf(item.clone())));
            return self.nodes.extend(leaf);
        }
        let centers = || items.iter().map(|(circle, _)| circle.center);
        let (low, high) = (centers().fold(Vec2::MAX, Vec2::min), centers().fold(Vec2::MIN, Vec2::max));
        let center = low.midpoint(high);
        let reaches = items.iter().map(|(circle, _)| circle.center.distance(center) + circle.radius);
        let circle = Circle { center, radius: reaches.fold(0.0, f32::max) };
        self.nodes.push((circle, Content::Branch(2 * items.len() - 2)));

        let (axis, half) = ((high - low).max_position(), items.len() / 2);
        items.select_nth_unstable_by(half, |a, b| a.0.center[axis].total_cmp(&b.0.center[axis]));
        let (first, second) = items.split_at_mut(half);
        self.add(first);
        self.add(second);
    }
}
