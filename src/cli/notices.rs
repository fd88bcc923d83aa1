//! `galloper notices`: prints the licences of Galloper and of what it is made from.

use super::output::print;
use crate::error::Result;

const LICENCES: [&str; 3] = [
    include_str!("../../LICENSE"),
    include_str!("../../docs/notices.md"),
    include_str!("../../docs/dejavu-license.txt"),
];

pub fn run() -> Result<()> {
    print(LICENCES.join("\n"))
}
