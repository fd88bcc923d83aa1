//! Irregularity for trees, houses and hachures that comes out the same on every map.

use crate::geometry::Point;

/// A number from -1 to 1 that looks random but depends only on where it is, so that a wood is the
/// same every turn. Each `salt` gives another number for the same place.
pub fn jitter(at: Point, salt: u64) -> f64 {
    // The multipliers are SplitMix64's.
    let seed = (at.x as u64) ^ ((at.y as u64) << 24) ^ (salt << 48);
    let mixed = seed.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let mixed = (mixed ^ (mixed >> 29)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let top_24_bits = mixed >> 40;
    top_24_bits as f64 / f64::from(1 << 23) - 1.0
}
