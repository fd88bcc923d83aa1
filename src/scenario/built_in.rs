//! The campaigns and the starter scenario that come with Galloper. Each rule set lists its own
//! scenarios.

/// A scenario or campaign that is compiled into the binary.
pub struct BuiltIn {
    pub name: &'static str,
    pub text: &'static str,
}

pub const BUILT_IN_CAMPAIGNS: &[BuiltIn] = &[BuiltIn {
    name: "august-1870",
    text: include_str!("../../games/august-1870.toml"),
}];

/// A scenario to start from, with every key explained.
pub const STARTER: &str = include_str!("../../games/starter.toml");
