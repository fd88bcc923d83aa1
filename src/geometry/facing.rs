//! Whole compass degrees, and the sine table that turns them into directions.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::length::Length;
use super::point::Point;

/// The length of a direction vector.
pub(super) const UNIT: i64 = 1_000_000;

/// `round(sin(d) * UNIT)` for 0 to 90 degrees.
const SINES: [i64; 91] = [
    0, 17_452, 34_899, 52_336, 69_756, 87_156, 104_528, 121_869, 139_173, 156_434, 173_648,
    190_809, 207_912, 224_951, 241_922, 258_819, 275_637, 292_372, 309_017, 325_568, 342_020,
    358_368, 374_607, 390_731, 406_737, 422_618, 438_371, 453_990, 469_472, 484_810, 500_000,
    515_038, 529_919, 544_639, 559_193, 573_576, 587_785, 601_815, 615_661, 629_320, 642_788,
    656_059, 669_131, 681_998, 694_658, 707_107, 719_340, 731_354, 743_145, 754_710, 766_044,
    777_146, 788_011, 798_636, 809_017, 819_152, 829_038, 838_671, 848_048, 857_167, 866_025,
    874_620, 882_948, 891_007, 898_794, 906_308, 913_545, 920_505, 927_184, 933_580, 939_693,
    945_519, 951_057, 956_305, 961_262, 965_926, 970_296, 974_370, 978_148, 981_627, 984_808,
    987_688, 990_268, 992_546, 994_522, 996_195, 997_564, 998_630, 999_391, 999_848, 1_000_000,
];

const COMPASS_POINTS: [&str; 8] = [
    "north",
    "north-east",
    "east",
    "south-east",
    "south",
    "south-west",
    "west",
    "north-west",
];

/// A compass bearing: 0 is north, 90 is east.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "i64", into = "i64")]
pub struct Facing(u16);

impl From<i64> for Facing {
    fn from(degrees: i64) -> Self {
        Self(degrees.rem_euclid(360) as u16)
    }
}

impl From<Facing> for i64 {
    fn from(facing: Facing) -> Self {
        facing.degrees()
    }
}

impl Facing {
    pub const NORTH: Self = Self(0);
    pub const EAST: Self = Self(90);
    pub const SOUTH: Self = Self(180);
    pub const WEST: Self = Self(270);

    pub fn degrees(self) -> i64 {
        self.0.into()
    }

    /// Turned clockwise by `degrees`.
    pub fn turned(self, degrees: i64) -> Self {
        Self::from(self.degrees() + degrees)
    }

    pub fn reversed(self) -> Self {
        self.turned(180)
    }

    /// The shorter turn to `other`: clockwise is positive.
    pub fn turn_to(self, other: Self) -> i64 {
        let turn = other.degrees() - self.degrees();
        // Brings it into -180..180. The 360 keeps the remainder from being negative.
        (turn + 180 + 360) % 360 - 180
    }

    pub fn angle_to(self, other: Self) -> i64 {
        self.turn_to(other).abs()
    }

    /// The direction, `UNIT` long.
    pub(super) fn vector(self) -> Point {
        let within_quadrant = usize::from(self.0 % 90);
        let sine = SINES[within_quadrant];
        let cosine = SINES[90 - within_quadrant];
        match self.0 / 90 {
            0 => Point::new(sine, -cosine),
            1 => Point::new(cosine, sine),
            2 => Point::new(-sine, cosine),
            _ => Point::new(-cosine, -sine),
        }
    }

    /// A step this way, truncated so that it is never longer than `length`.
    pub fn step(self, length: Length) -> Point {
        self.vector().scaled(length, UNIT)
    }

    /// The bearing of `vector`, to the nearest degree. That of a zero vector is north.
    pub fn of(vector: Point) -> Self {
        let angle = first_quadrant_bearing(vector.x.abs(), vector.y.abs());
        let is_eastward = vector.x >= 0;
        let is_northward = vector.y <= 0;
        Self::from(match (is_eastward, is_northward) {
            (true, true) => angle,
            (true, false) => 180 - angle,
            (false, false) => 180 + angle,
            (false, true) => 360 - angle,
        })
    }

    /// The bearing of `vector`, or this if the vector is zero.
    pub fn or_along(self, vector: Point) -> Self {
        if vector == Point::ZERO {
            self
        } else {
            Self::of(vector)
        }
    }

    /// The nearest of the eight compass points.
    pub fn compass(self) -> &'static str {
        // In half degrees, each point's sector is 90 wide and starts 45 before the point.
        let sector = (usize::from(self.0) * 2 + 45) / 90;
        COMPASS_POINTS[sector % COMPASS_POINTS.len()]
    }
}

/// The bearing, from 0 to 90, of a point so far east and so far north: a binary search of `SINES`.
fn first_quadrant_bearing(east: Length, north: Length) -> i64 {
    // Positive when the point is clockwise of that bearing.
    let error = |degrees: usize| east * SINES[90 - degrees] - north * SINES[degrees];
    let mut low = 0;
    let mut high = 90;
    while high - low > 1 {
        let middle = (low + high) / 2;
        if error(middle) > 0 {
            low = middle;
        } else {
            high = middle;
        }
    }
    let nearest = if error(low).abs() <= error(high).abs() {
        low
    } else {
        high
    };
    nearest as i64
}

impl fmt::Display for Facing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0.is_multiple_of(45) {
            f.write_str(self.compass())
        } else {
            write!(f, "{} ({}°)", self.compass(), self.0)
        }
    }
}
