//! Lets the lines of a submission use the groups that it makes.

use std::borrow::Cow;

use super::grammar::line::with_cursor;
use super::grammar::naming::naming;
use super::groups::{GroupIndex, KnownGroup};
use super::roster::Roster;
use super::syntax::Group;

/// The most groups that one commander can have made.
pub const MAX_OWN_GROUPS: usize = 20;

impl Roster {
    /// The roster as it is once the lines have made their groups. None is disbanded yet.
    pub fn with_groups_made_in<'a>(
        &self,
        lines: impl IntoIterator<Item = &'a str>,
    ) -> Cow<'_, Self> {
        let mut roster = Cow::Borrowed(self);
        let candidates = lines.into_iter().filter(|line| may_make_group(line));
        for line in candidates.take(2 * MAX_OWN_GROUPS) {
            if let Ok(Ok(Some(group))) = with_cursor(line, &roster, naming)
                && !group.units.is_empty()
            {
                let mut known = roster.groups.known().to_vec();
                known.retain(|other| other.id.is_some() || !group.is_called(&other.name));
                known.push(KnownGroup {
                    id: None,
                    name: group.name,
                    units: group.units,
                });
                if known.iter().filter(|group| group.id.is_none()).count() <= MAX_OWN_GROUPS {
                    let roster = roster.to_mut();
                    roster.groups = GroupIndex::new(known);
                    roster.directory.take();
                }
            }
        }
        roster
    }

    /// The commander's own group of that name, as it now is.
    pub(super) fn own_group(&self, wanted: &Group) -> Option<Group> {
        let mut own = self
            .groups
            .known()
            .iter()
            .filter(|group| group.id.is_none());
        let group = own.find(|group| wanted.is_called(&group.name))?;
        Some(Group {
            name: group.name.clone(),
            units: group.units.clone(),
        })
    }
}

/// A quick test that passes every line which makes a group, and few others.
fn may_make_group(line: &str) -> bool {
    let first_word = line
        .split(|letter: char| !letter.is_alphabetic())
        .find(|word| !word.is_empty());
    first_word.is_some_and(|word| word.eq_ignore_ascii_case("call"))
}
