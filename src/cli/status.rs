use super::say;
use crate::error::Result;
use crate::store::Home;

#[derive(clap::Args)]
pub struct Args {}
pub fn run(_: &Home, _: Args) -> Result<()> {
    say("")
}
