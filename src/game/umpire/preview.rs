//! Shows the umpire how the open round might go, and stores nothing.

use std::sync::Arc;

use jiff::Timestamp;

use crate::dice::Digest;
use crate::error::Result;
use crate::game::deputies::deputy_orders;
use crate::game::play::resolve_with_secret;
use crate::game::record::Record;
use crate::history::Entry;
use crate::view::View;

impl Record {
    /// The umpire's view of the open round, played with the orders that stand and dice that are not
    /// the real ones.
    pub fn preview(&self, now: Timestamp) -> Result<View> {
        let round = self.state.open_round()?;
        let before = self
            .state
            .after(&deputy_orders(&self.state, round, &[])?, now)?;
        let (_, mut resolution) = resolve_with_secret(&before, Digest::random())?;
        resolution.secret = None;
        resolution.missing.clear();
        let after = before.after(&[Entry::Resolved(Arc::new(resolution))], now)?;

        let mut view = after.view(None);
        let warning =
            "This is a preview with trial dice. Nothing was stored, and the real dice will differ.";
        view.notices.insert(0, warning.to_owned());
        view.proofs.clear();
        Ok(view)
    }
}
