//! Checks a scenario's groups, and works out which units each holds.

use std::collections::HashMap;

use toml::Spanned;

use super::values::{self, at_most, name_or_id};
use crate::error::{Mistake, choose_from};
use crate::scenario::file::{GroupSection, ScenarioFile, UnitSection};
use crate::scenario::limits::{MAX_GROUP_DEPTH, MAX_GROUP_UNITS, MAX_UNITS};
use crate::scenario::troops::GroupName;

/// The groups of one file. Units are given by their positions in it.
pub struct Groups<'a> {
    file: &'a ScenarioFile,
    unit_positions: HashMap<&'a str, usize>,
    sections: HashMap<&'a str, &'a GroupSection>,
    /// For each unit, the groups that it is in, each with its size.
    memberships: Vec<Vec<(usize, GroupName)>>,
}

impl<'a> Groups<'a> {
    pub fn read(file: &'a ScenarioFile) -> Result<Self, Mistake> {
        at_most(&file.group, MAX_UNITS, "groups")?;
        let unit_ids = file
            .unit
            .iter()
            .map(|unit| unit.get_ref().id.get_ref().as_str());
        let sections = file.group.iter().map(Spanned::get_ref);
        let mut groups = Self {
            file,
            unit_positions: unit_ids.zip(0..).collect(),
            sections: sections
                .clone()
                .map(|group| (group.id.get_ref().as_str(), group))
                .collect(),
            memberships: vec![Vec::new(); file.unit.len()],
        };
        for group in sections {
            groups.add(group)?;
        }
        Ok(groups)
    }

    fn add(&mut self, group: &'a GroupSection) -> Result<(), Mistake> {
        let id = values::id(&group.id)?;
        let name = GroupName {
            id,
            name: name_or_id(&group.name, id)?,
        };
        if group.units.get_ref().is_empty() {
            let cause = format!("the group {id} has no units");
            return Err(Mistake::new(
                group.units.span(),
                cause,
                "List the ids of its units, or of other groups.",
            ));
        }
        let mut members = Vec::new();
        for written in group.units.get_ref() {
            self.collect(written, &mut vec![group.id.get_ref()], &mut members)?;
            self.check_members(group, written, &members)?;
        }
        for &member in &members {
            let memberships = &mut self.memberships[member];
            memberships.push((members.len(), name.clone()));
            if memberships.len() > MAX_GROUP_DEPTH {
                let cause = format!(
                    "{} is in too many groups",
                    self.file.unit[member].get_ref().id
                );
                return Err(Mistake::new(
                    group.id.span(),
                    cause,
                    format!("The limit is {MAX_GROUP_DEPTH}."),
                ));
            }
        }
        Ok(())
    }

    /// Fails at `latest`, which is the last id that was added to `members`.
    fn check_members(
        &self,
        group: &GroupSection,
        latest: &Spanned<String>,
        members: &[usize],
    ) -> Result<(), Mistake> {
        let unit = |member: usize| -> &UnitSection { self.file.unit[member].get_ref() };
        let Some(&first) = members.first() else {
            return Ok(());
        };
        if let Some(&other) = members
            .iter()
            .find(|&&member| unit(member).side.get_ref() != unit(first).side.get_ref())
        {
            let cause = format!(
                "the group {} has both sides' troops: {} and {}",
                group.id,
                unit(first).id,
                unit(other).id
            );
            return Err(Mistake::new(
                latest.span(),
                cause,
                "Keep each group to one side.",
            ));
        }
        Ok(())
    }

    /// Adds the units that an id stands for. `outer` are the groups that are being gone through.
    fn collect(
        &self,
        written: &Spanned<String>,
        outer: &mut Vec<&'a str>,
        members: &mut Vec<usize>,
    ) -> Result<(), Mistake> {
        let id = written.get_ref().as_str();
        let fault =
            |cause: String, remedy: String| Err(Mistake::new(written.span(), cause, remedy));
        if let Some(&position) = self.unit_positions.get(id) {
            if members.contains(&position) {
                return fault(
                    format!("{id} is in the group {} twice", outer[0]),
                    "List each unit once.".to_owned(),
                );
            }
            if members.len() == MAX_GROUP_UNITS {
                return fault(
                    format!("the group {} has too many units", outer[0]),
                    format!("The limit is {MAX_GROUP_UNITS}."),
                );
            }
            members.push(position);
            return Ok(());
        }
        let Some((&id, group)) = self.sections.get_key_value(id) else {
            let units = self
                .file
                .unit
                .iter()
                .map(|unit| unit.get_ref().id.get_ref().as_str());
            let groups = self
                .file
                .group
                .iter()
                .map(|group| group.get_ref().id.get_ref().as_str());
            return fault(
                format!("there is no unit or group \"{id}\""),
                choose_from(id, units.chain(groups)),
            );
        };
        if outer.contains(&id) {
            return fault(
                format!("the group {id} holds itself"),
                "Take it out of this list.".to_owned(),
            );
        }
        if outer.len() == MAX_GROUP_DEPTH {
            return fault(
                format!("the group {id} is inside too many others"),
                format!("The limit is {MAX_GROUP_DEPTH} deep."),
            );
        }
        if group.units.get_ref().is_empty() {
            return fault(
                format!("the group {id} has no units"),
                "List the ids of its units, or of other groups.".to_owned(),
            );
        }
        outer.push(id);
        for inner in group.units.get_ref() {
            self.collect(inner, outer, members)?;
        }
        outer.pop();
        Ok(())
    }

    /// The ids of the units that the id of a unit or a group stands for.
    pub fn units_called(&self, written: &'a Spanned<String>) -> Result<Vec<&'a str>, Mistake> {
        let mut members = Vec::new();
        self.collect(written, &mut Vec::new(), &mut members)?;
        let id_of = |member: usize| self.file.unit[member].get_ref().id.get_ref().as_str();
        Ok(members.into_iter().map(id_of).collect())
    }

    /// The groups that a unit is in, the smallest first.
    pub fn of_unit(&self, position: usize) -> Vec<GroupName> {
        let mut memberships = self.memberships[position].clone();
        memberships.sort_by_key(|(size, _)| *size);
        memberships.into_iter().map(|(_, name)| name).collect()
    }
}
