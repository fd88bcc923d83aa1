//! Checks one unit's keys against what its rule set allows of its kind, and fills in the defaults.

use std::ops::Range;

use super::places::point;
use super::values::{choose, name_or_id, optional_within, within};
use crate::error::Mistake;
use crate::geometry::{Facing, Pose};
use crate::id::{CommanderId, SideId, UnitId, Word};
use crate::scenario::base::Base;
use crate::scenario::definition::Scenario;
use crate::scenario::file;
use crate::scenario::formation::Formation;
use crate::scenario::limits::MAX_GRADE;
use crate::scenario::troops::{Kind, UnitSpec};
use crate::scenario::unit_type::UnitType;
use crate::text::listed;

/// A unit's id and whose it is, already checked.
pub struct UnitIdentity {
    pub id: UnitId,
    pub side: SideId,
    pub commander: CommanderId,
}

/// Where a unit's keys were written.
#[derive(Clone, Copy)]
pub enum UnitOrigin {
    ScenarioFile,
    Ruling,
}

impl UnitOrigin {
    fn advice_to_remove(self) -> &'static str {
        match self {
            Self::ScenarioFile => "Remove this line.",
            Self::Ruling => "Remove that option.",
        }
    }
}

pub fn unit_spec(
    written: &file::UnitSection,
    identity: UnitIdentity,
    scenario: &Scenario,
    unit_types: &[(Kind, UnitType)],
    origin: UnitOrigin,
) -> Result<UnitSpec, Mistake> {
    let UnitIdentity {
        id,
        side,
        commander,
    } = identity;
    let settings = &scenario.settings;
    let grid = &scenario.field.grid;
    let keys = UnitKeys::new(written, unit_types, settings.rules, origin)?;

    let formation = keys.formation(unit_types)?;
    let weapon = keys.weapon()?;
    let full_strength = keys.bases()? * keys.unit_type.base.figures;
    let facing = match optional_within(&written.facing, 0..=360, "a facing")? {
        Some(degrees) => Facing::from(degrees),
        None => settings.side(side).edge.forward(),
    };
    let traits = keys.traits()?;
    let name = name_or_id(&written.name, id.word())?;
    let grade = keys.grade()?;
    let arrives = optional_within(&written.arrives, 1..=settings.turns, "the turn of arrival")?;
    let figures = optional_within(&written.figures, 1..=full_strength, "this unit's figures")?;
    let at = grid.set_down(point(&written.at, grid)?);
    Ok(UnitSpec {
        groups: Vec::new(),
        id,
        side,
        commander,
        name,
        kind: keys.kind,
        weapon,
        traits,
        grade,
        arrives: arrives.unwrap_or(UnitSpec::PRESENT_FROM_START),
        figures: figures.unwrap_or(full_strength),
        base: Base {
            is_centred: grid.is_board(),
            ..keys.unit_type.base
        },
        start: Pose { at, facing },
        formation,
        prone: keys.prone()?,
    })
}

/// A unit as written, beside what its rule set allows of it.
struct UnitKeys<'a> {
    written: &'a file::UnitSection,
    kind: Kind,
    unit_type: &'a UnitType,
    /// The rule set's name.
    rules: Word,
    origin: UnitOrigin,
}

impl<'a> UnitKeys<'a> {
    /// Fails if the rule set has no troops of the unit's kind.
    fn new(
        written: &'a file::UnitSection,
        unit_types: &'a [(Kind, UnitType)],
        rules: Word,
        origin: UnitOrigin,
    ) -> Result<Self, Mistake> {
        let kind = *written.kind.get_ref();
        let Some(unit_type) = UnitType::find(unit_types, kind) else {
            let kinds = unit_types.iter().map(|(kind, _)| kind);
            let cause = format!("the {rules} rules have no {kind}");
            let remedy = format!("Use {}.", listed(kinds, "or"));
            return Err(Mistake::new(written.kind.span(), cause, remedy));
        };
        Ok(Self {
            written,
            kind,
            unit_type,
            rules,
            origin,
        })
    }

    fn formation(&self, unit_types: &[(Kind, UnitType)]) -> Result<Formation, Mistake> {
        let Some(written) = &self.written.formation else {
            return Ok(self.unit_type.formations[0]);
        };
        let formation = *written.get_ref();
        if let Err(allowed) = UnitType::check_formation(unit_types, self.kind, formation, "or") {
            let cause = format!("{} cannot be {}", self.kind, formation.phrase());
            return Err(Mistake::new(
                written.span(),
                cause,
                format!("Use {allowed}."),
            ));
        }
        Ok(formation)
    }

    fn weapon(&self) -> Result<Option<Word>, Mistake> {
        let weapons = self.unit_type.weapons;
        let Some(written) = &self.written.weapon else {
            return Ok(weapons.first().copied().map(Word::from));
        };
        if weapons.is_empty() {
            let cause = format!("{} have no choice of weapon", self.kind);
            return Err(Mistake::new(
                written.span(),
                cause,
                self.origin.advice_to_remove(),
            ));
        }
        let position = choose(written, "weapon", weapons.iter().copied())?;
        Ok(Some(weapons[position].into()))
    }

    /// As many as it may have, unless the file says otherwise.
    fn bases(&self) -> Result<u32, Mistake> {
        let allowed = self.unit_type.bases.clone();
        match &self.written.bases {
            Some(written) => within(written, allowed, &format!("the bases of {}", self.kind)),
            None => Ok(*allowed.end()),
        }
    }

    fn traits(&self) -> Result<Vec<Word>, Mistake> {
        let mut traits = Vec::new();
        for written in &self.written.traits {
            if *written.is_set.get_ref() {
                self.check_option(&written.name, written.is_set.span())?;
                traits.extend(Word::new(&written.name));
            }
        }
        Ok(traits)
    }

    fn grade(&self) -> Result<u8, Mistake> {
        if let Some(written) = &self.written.grade {
            self.check_option("grade", written.span())?;
            return within(written, 1..=MAX_GRADE, "a grade");
        }
        if self.has_option("grade") {
            Ok(UnitSpec::ORDINARY_GRADE)
        } else {
            Ok(UnitSpec::UNGRADED)
        }
    }

    fn prone(&self) -> Result<bool, Mistake> {
        if let Some(written) = &self.written.prone
            && *written.get_ref()
        {
            self.check_option("prone", written.span())?;
            return Ok(self.kind == Kind::Infantry);
        }
        Ok(false)
    }

    fn has_option(&self, key: &str) -> bool {
        self.unit_type.options.contains(&key)
    }

    fn check_option(&self, key: &str, span: Range<usize>) -> Result<(), Mistake> {
        if self.has_option(key) {
            return Ok(());
        }
        let cause = format!(
            "\"{key}\" means nothing for {} under the {} rules",
            self.kind, self.rules
        );
        Err(Mistake::new(span, cause, self.origin.advice_to_remove()))
    }
}
