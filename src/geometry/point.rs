//! Lengths, points and bounding boxes.

use std::fmt;
use std::ops::{Add, Sub};

use serde::{Deserialize, Serialize};

/// Hundredths of an inch.
pub type Length = i64;
pub const INCH: Length = 100;

/// A length as people write it: `3`, `1.5`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Inches(pub Length);

impl Inches {
    /// The longest length that a file or an order may give.
    pub const MAX: Length = 10_000 * INCH;

    pub fn nearest_tenth(length: Length) -> Length {
        (length + 5) / 10 * 10
    }

    /// Rounded up to a tenth, so that a range just past a band never reads as inside it.
    pub fn rough(length: Length) -> Self {
        Self((length + 9).div_euclid(10) * 10)
    }
}

impl fmt::Display for Inches {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = if self.0 < 0 { "-" } else { "" };
        match (self.0.abs() / INCH, self.0.abs() % INCH) {
            (whole, 0) => write!(f, "{sign}{whole}"),
            (whole, part) if part % 10 == 0 => write!(f, "{sign}{whole}.{}", part / 10),
            (whole, part) => write!(f, "{sign}{whole}.{part:02}"),
        }
    }
}

impl<'de> Deserialize<'de> for Inches {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let hundredths = (f64::deserialize(deserializer)? * INCH as f64).round();
        if (0.0..=Self::MAX as f64).contains(&hundredths) {
            Ok(Self(hundredths as Length))
        } else {
            Err(serde::de::Error::custom(format!("a length must be from 0 to {} inches", Self(Self::MAX))))
        }
    }
}

impl Serialize for Inches {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 % INCH {
            0 => serializer.serialize_i64(self.0 / INCH),
            _ => serializer.serialize_f64(self.0 as f64 / INCH as f64),
        }
    }
}

/// Reads a number of a log, refusing one so large that sums of it could overflow. No game comes near.
pub fn bounded<'de, D: serde::Deserializer<'de>, T: Deserialize<'de> + Copy + Into<i64>>(
    from: D,
) -> Result<T, D::Error> {
    let number = Some(T::deserialize(from)?).filter(|&number| (-Inches::MAX..=Inches::MAX).contains(&number.into()));
    number.ok_or_else(|| serde::de::Error::custom("a number is absurdly large"))
}

/// The same, where there may be none.
pub fn bounded_if_any<'de, D: serde::Deserializer<'de>>(from: D) -> Result<Option<Length>, D::Error> {
    #[derive(Deserialize)]
    struct Bounded(#[serde(deserialize_with = "bounded")] Length);
    Ok(Option::<Bounded>::deserialize(from)?.map(|bounded| bounded.0))
}

/// A place on the table, or the way from one place to another.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "[i32; 2]", into = "[i64; 2]")]
pub struct Point {
    pub x: Length,
    pub y: Length,
}

impl TryFrom<[i32; 2]> for Point {
    type Error = &'static str;

    /// The product of any three such lengths fits in a `Length`.
    fn try_from([x, y]: [i32; 2]) -> Result<Self, Self::Error> {
        let point = Self::new(x.into(), y.into());
        (point.x.abs().max(point.y.abs()) <= 3000 * INCH).then_some(point).ok_or("a point is far off any table")
    }
}

impl From<Point> for [i64; 2] {
    fn from(point: Point) -> Self {
        [point.x, point.y]
    }
}

impl Point {
    pub const fn new(x: Length, y: Length) -> Self {
        Self { x, y }
    }

    pub fn dot(self, other: Self) -> i64 {
        self.x * other.x + self.y * other.y
    }

    /// Positive when `other` points to the right of `self`.
    pub fn cross(self, other: Self) -> i64 {
        self.x * other.y - self.y * other.x
    }

    pub fn distance_squared(self, other: Self) -> i64 {
        (other - self).dot(other - self)
    }

    /// Rounded up.
    pub fn distance(self, other: Self) -> Length {
        let squared = self.distance_squared(other);
        // Squares here are far below 2^52, where the root is exact to the unit on every machine; and it is much quicker.
        let root = (squared as f64).sqrt() as i64;
        root + i64::from(root * root < squared)
    }

    /// Times `over / under`, truncated toward zero.
    pub fn scaled(self, over: i64, under: i64) -> Self {
        Self::new(self.x * over / under, self.y * over / under)
    }

    /// Times `over / under`, to the nearest hundredth. `under` is positive.
    pub(super) fn scaled_nearest(self, over: i64, under: i64) -> Self {
        let nearest = |n: i64| (n * over + (n * over).signum() * (under / 2)) / under;
        Self::new(nearest(self.x), nearest(self.y))
    }

    /// At most `length` along the way to `goal`.
    pub fn toward(self, goal: Self, length: Length) -> Self {
        match self.distance(goal) {
            whole if whole <= length.max(0) => goal,
            whole => self + (goal - self).scaled(length.max(0), whole),
        }
    }

    pub fn midway(self, other: Self) -> Self {
        self + (other - self).scaled(1, 2)
    }
}

impl Add for Point {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", Inches(self.x), Inches(self.y))
    }
}

/// An upright box, edges included.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bounds {
    pub min: Point,
    pub max: Point,
}

impl Bounds {
    pub fn around(points: impl IntoIterator<Item = Point>) -> Self {
        points.into_iter().map(|point| Self { min: point, max: point }).reduce(Self::joined).unwrap_or_default()
    }

    pub fn joined(self, other: Self) -> Self {
        Self {
            min: Point::new(self.min.x.min(other.min.x), self.min.y.min(other.min.y)),
            max: Point::new(self.max.x.max(other.max.x), self.max.y.max(other.max.y)),
        }
    }

    pub fn grown(self, margin: Length) -> Self {
        let margin = Point::new(margin, margin);
        Self { min: self.min - margin, max: self.max + margin }
    }

    pub fn meets(&self, other: &Self) -> bool {
        self.min.x <= other.max.x && other.min.x <= self.max.x && self.min.y <= other.max.y && other.min.y <= self.max.y
    }

    pub fn contains(&self, point: Point) -> bool {
        self.clamp(point) == point
    }

    pub fn clamp(&self, point: Point) -> Point {
        Point::new(point.x.max(self.min.x).min(self.max.x), point.y.max(self.min.y).min(self.max.y))
    }
}
