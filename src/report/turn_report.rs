//! A whole report, in the parts that both its templates lay out.

use askama::Template;

use super::letter::Envelope;
use super::narrative::Section;
use super::narrator::Narrator;
use super::outlook::{Gauge, gauge};
use super::summary::{IN_BRIEF, IN_FULL};
use super::unit_list::UnitList;
use super::{map, rendered, text_map, wrapped};
use crate::error::Result;
use crate::model::Event;
use crate::text::count;
use crate::view::{Advice, ResultRow, View};

fn orders_guide(view: &View) -> String {
    let grid = &view.field.grid;
    format!(
        "Write one order to a line: the unit, then what it is to do. A place is a name on the map, a {} such as {}, or a \
         unit. You can advance, move to, retire, follow, occupy, face, charge, fire at, hold and hold fire, and chain \
         them with \"then\". Orders stand until they are done or replaced, and a unit with none holds and fires at will. \
         An order with \"if\" is a counter-move, tried before the unit's plain order. Write \"ready\" alone if your \
         standing orders will do.",
        grid.noun(),
        grid.middle()
    )
}

/// How the HTML report carries its map.
#[derive(Clone, Copy)]
pub enum Picture<'a> {
    /// SVG, for a file.
    Inline(&'a str),
    /// A PNG with this content id, for a mail.
    Attached(&'a str),
    None,
}

impl<'a> Picture<'a> {
    pub fn inline(svg: Option<&'a str>) -> Self {
        svg.map_or(Self::None, Self::Inline)
    }
}

pub struct Report {
    pub title: String,
    /// "Turn 3 of 18".
    pub stage: String,
    pub reader: String,
    pub summary: Vec<String>,
    /// The summary in a line or two.
    pub lead: String,
    pub scores: [(String, u32, String); 2],
    pub gauges: [Option<Gauge>; 2],
    pub notices: Vec<String>,
    pub standings: Vec<String>,
    pub due: Option<String>,
    pub chart: String,
    pub objectives: Vec<String>,
    /// In a briefing: each of the rule set's tables of results, with its title.
    pub tables: Vec<(String, Vec<ResultRow>)>,
    pub sections: Vec<Section>,
    pub rolls: Vec<UnitList>,
    pub how_to_answer: Option<String>,
    pub examples: Vec<String>,
    pub guide: Vec<(&'static str, String)>,
    /// Each a label and a hash.
    pub proofs: Vec<(String, String)>,
}

#[derive(Template)]
#[template(path = "report.txt")]
struct Text<'a> {
    report: &'a Report,
}

#[derive(Template)]
#[template(path = "report.html")]
struct Html<'a> {
    report: &'a Report,
    picture: Picture<'a>,
    close_up: Picture<'a>,
    envelope: Option<&'a Envelope>,
}

#[derive(Template)]
#[template(path = "position.txt")]
struct Position<'a> {
    report: &'a Report,
}

/// The table as it stands, without the story of the turn.
pub fn position(view: &View, advice: &Advice) -> Result<String> {
    rendered(&Position { report: &Report::new(view, advice) })
}

impl Report {
    pub fn new(view: &View, advice: &Advice) -> Self {
        let narrator = Narrator::new(view);
        // What follows a deployment needs no second briefing.
        let is_briefing = view.track.turn_shown() == 0 && !view.events.contains(&Event::Deployed);
        let prologue = view
            .campaign
            .as_ref()
            .filter(|campaign| campaign.fought.is_empty())
            .map_or("", |campaign| &campaign.situation);
        let briefing =
            [prologue, view.settings.situation.as_str(), view.seat.as_ref().map_or("", |seat| &seat.briefing)]
                .join("\n\n");
        let paragraphs = briefing.split("\n\n").map(|text| text.split_whitespace().collect::<Vec<_>>().join(" "));
        let objectives = view.field.objectives.iter().zip(&view.holders).map(|(objective, holder)| {
            let nobody = if view.is_fogged { "nobody that you can see" } else { "nobody" };
            let holder = holder.map_or(nobody.to_owned(), |side| narrator.side(side));
            format!(
                "{} ({}): {}, held by {holder}.",
                crate::text::capitalised(&objective.name),
                view.field.grid.cell(objective.at),
                count(objective.points, "point")
            )
        });
        let seeded = view
            .is_seeded
            .then(|| "This game's dice come from a chosen seed: anyone who knows it can foresee them.".to_owned());
        let is_owed = view.call.as_ref().is_some_and(|call| call.is_owed);
        Self {
            title: view.settings.title.clone(),
            stage: stage(view),
            reader: view.seat.as_ref().map_or("Umpire".to_owned(), |seat| seat.name.clone()),
            summary: if is_briefing && view.outcome.is_none() {
                paragraphs.filter(|text| !text.is_empty()).collect()
            } else {
                [narrator.summary(IN_FULL)].into_iter().chain(narrator.outlook(advice)).collect()
            },
            lead: Narrator::new(view).summary(IN_BRIEF),
            scores: narrator.scores(),
            gauges: advice.strains.map(|strain| strain.map(gauge)),
            notices: view.notices.iter().cloned().chain(seeded).collect(),
            due: due(view),
            standings: super::standings(view),
            chart: text_map::chart(view),
            objectives: objectives.filter(|_| is_briefing).collect(),
            tables: if is_briefing { view.wording.tables(&view.settings) } else { Vec::new() },
            sections: narrator.narrative(),
            rolls: narrator.rolls(&advice.units),
            how_to_answer: is_owed.then(|| how_to_answer(view, advice, false)),
            examples: advice.examples.clone(),
            guide: [("Orders", orders_guide(view))]
                .iter()
                .chain(&advice.guide)
                .filter(|_| is_briefing)
                .cloned()
                .collect(),
            proofs: proofs(view),
        }
    }

    /// For a page that has a box to write orders in.
    pub fn on_screen(view: &View, advice: &Advice) -> Self {
        let report = Self::new(view, advice);
        Self { how_to_answer: report.how_to_answer.as_ref().map(|_| how_to_answer(view, advice, true)), ..report }
    }

    pub fn text(&self) -> Result<String> {
        rendered(&Text { report: self })
    }

    pub fn html(&self, picture: Picture, close_up: Picture, envelope: Option<&Envelope>) -> Result<String> {
        rendered(&Html { report: self, picture, close_up, envelope })
    }

    /// Leaves out the long parts, for a mail that has the whole attached.
    pub fn abridged(&mut self) -> &Self {
        (self.sections, self.rolls) = (Vec::new(), Vec::new());
        self.notices.push("The whole report is too long to show here, and is attached.".to_owned());
        self
    }
}

pub fn stage(view: &View) -> String {
    match view.track.turn_shown() {
        0 if view.outcome.is_some() => "The end".to_owned(),
        0 if view.track.is_deploying() => format!("Briefing: deployment, then {}", count(view.settings.turns, "turn")),
        0 if view.events.contains(&Event::Deployed) => "The armies deployed".to_owned(),
        0 => format!("Briefing: {}", count(view.settings.turns, "turn")),
        turn if view.track.is_midway() => format!("Turn {turn} of {}: first moves", view.settings.turns),
        turn if view.outcome.is_some() => format!("Turn {turn}: the end"),
        turn => format!("Turn {turn} of {}", view.settings.turns),
    }
}

/// What orders are now for: "turn 4", or "deployment".
pub fn in_hand(view: &View) -> String {
    if view.track.is_deploying() { "deployment".to_owned() } else { format!("turn {}", view.track.turn + 1) }
}

pub fn due(view: &View) -> Option<String> {
    let call = view.call.as_ref()?;
    let what = format!("{} for {}", if view.track.is_midway() { "Counter-moves" } else { "Orders" }, in_hand(view));
    Some(match &call.deadline {
        _ if call.is_locked => {
            format!("The umpire is playing turn {} again, with the same orders.", view.track.turn + 1)
        }
        _ if view.seat.is_some() && !call.is_owed => "You have no unit that can be ordered now.".to_owned(),
        Some(deadline) => format!("{what} are due by {deadline}."),
        None => format!("{what} are open."),
    })
}

fn how_to_answer(view: &View, advice: &Advice, has_box: bool) -> String {
    let which = match view.zone_to_deploy_in() {
        Some(zone) => format!(
            "First set your troops out, anywhere in the shaded zone from {}. A unit with no order stays where the map shows it. ",
            view.field.grid.extent(zone)
        ),
        None if view.track.is_midway() => "Only units that may counter-move can be ordered now. ".to_owned(),
        None => String::new(),
    };
    let (how, more) = match view.call.as_ref().is_some_and(|call| call.is_by_mail) {
        _ if has_box => ("Tap the map, or type", ""),
        true => ("Reply with", " Write \"help\" for what else you can say."),
        false => ("Send the umpire", ""),
    };
    let examples = if advice.examples.is_empty() { "" } else { " For example:" };
    format!(
        "{which}{how} your orders, one to a line, or just \"ready\" if the standing orders will do.{more}{examples}"
    )
}

fn proofs(view: &View) -> Vec<(String, String)> {
    let mut proofs = Vec::new();
    for proof in &view.proofs {
        proofs.push((format!("Round {} dice were promised as", proof.round), proof.commitment.to_string()));
        let secret = proof
            .secret
            .map_or("kept until the battle ends, because of the fog".to_owned(), |secret| secret.to_string());
        proofs.push(("and rolled from the secret".to_owned(), secret));
    }
    proofs.extend(
        view.call
            .iter()
            .map(|call| (format!("Round {} dice are promised as", call.round), call.commitment.to_string())),
    );
    proofs.push(("Receipt".to_owned(), view.receipt.to_string()));
    proofs
}

/// "Turn 3 of 18. The French took the ford. ..."
pub fn headline(view: &View) -> String {
    let battle = format!("{}. {}", stage(view), Narrator::new(view).summary(IN_BRIEF));
    match super::standings::campaign_result(view) {
        Some(campaign) => format!("{battle} {campaign}"),
        None => battle,
    }
}
