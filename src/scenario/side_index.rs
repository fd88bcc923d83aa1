//! Tells a battle's two sides apart by their place in its scenario.

use std::ops::{Index, IndexMut};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum SideIndex {
    First,
    Second,
}

impl SideIndex {
    pub const BOTH: PerSide<Self> = [Self::First, Self::Second];

    pub fn other(self) -> Self {
        match self {
            Self::First => Self::Second,
            Self::Second => Self::First,
        }
    }

    /// The side that has more of something. `None` if they are level.
    pub fn with_more<T: Ord>(amounts: PerSide<T>) -> Option<Self> {
        let [first, second] = amounts;
        match first.cmp(&second) {
            std::cmp::Ordering::Greater => Some(Self::First),
            std::cmp::Ordering::Less => Some(Self::Second),
            std::cmp::Ordering::Equal => None,
        }
    }
}

/// One value for each side, indexed by `SideIndex`.
pub type PerSide<T> = [T; 2];

impl<T> Index<SideIndex> for PerSide<T> {
    type Output = T;

    fn index(&self, side: SideIndex) -> &T {
        &self[side as usize]
    }
}

impl<T> IndexMut<SideIndex> for PerSide<T> {
    fn index_mut(&mut self, side: SideIndex) -> &mut T {
        &mut self[side as usize]
    }
}
