//! What the umpire reads, prints or takes away: reports, order slips, the audit, the replay and the
//! export.

use askama::Template;
use jiff::Timestamp;
use serde::Deserialize;

use crate::audit::{self, Reader};
use crate::error::Result;
use crate::game::{Format, render};
use crate::report::OrderSlip;
use crate::rules;
use crate::web::access::UmpireAccess;
use crate::web::cached_game::{CachedGame, download_export};
use crate::web::extract::Query;
use crate::web::fields::TextField;
use crate::web::responses::{HtmlPage, WebResult, blocking};

/// The open round, as it would go with trial dice.
pub async fn preview(umpire: UmpireAccess) -> WebResult<HtmlPage> {
    blocking(move || {
        let view = umpire.game()?.record.preview(Timestamp::now())?;
        Ok(HtmlPage::new(render(&view, Format::Html)?))
    })
    .await
}

#[derive(Deserialize)]
pub struct ReportQuery {
    battle: Option<usize>,
    turn: Option<u32>,
    /// A commander, or else the report is the umpire's.
    #[serde(rename = "as")]
    reader: Option<String>,
}

pub async fn report(umpire: UmpireAccess, Query(query): Query<ReportQuery>) -> WebResult<HtmlPage> {
    blocking(move || {
        let state = umpire
            .game()?
            .record
            .state_after(query.battle, query.turn)?;
        let reader = match &query.reader {
            Some(name) => Some(state.commander(name)?.id),
            None => None,
        };
        Ok(HtmlPage::new(render(&state.view(reader), Format::Html)?))
    })
    .await
}

#[derive(Template)]
#[template(path = "web/slips.html")]
struct SlipsPage {
    slips: Vec<OrderSlip>,
    /// Why there are none, if there are none.
    why_none: &'static str,
}

impl SlipsPage {
    fn of(game: &CachedGame) -> Result<Self> {
        if game.awaits_approval() {
            return Ok(Self::empty("The players have not seen the last turn yet."));
        }
        let state = &game.record.state;
        let Some(round) = &state.round else {
            return Ok(Self::empty("The fighting is over."));
        };
        if round.is_locked {
            return Ok(Self::empty(
                "This turn is to be played again with the orders that it had.",
            ));
        }
        let mut slips = Vec::new();
        for commander in round.human_commanders() {
            let view = state.view(Some(commander));
            slips.push(OrderSlip::new(&view, &rules::advise(&view)?));
        }
        Ok(Self {
            slips,
            why_none: "Nobody is asked for orders in this round.",
        })
    }

    fn empty(why_none: &'static str) -> Self {
        Self {
            slips: Vec::new(),
            why_none,
        }
    }
}

pub async fn slips(umpire: UmpireAccess) -> WebResult<HtmlPage> {
    blocking(move || {
        let game = umpire.game()?;
        Ok(HtmlPage::render(&SlipsPage::of(&game)?)?)
    })
    .await
}

#[derive(Template)]
#[template(path = "web/audit.html")]
struct AuditPage<'a> {
    name: &'a str,
    receipt: &'a str,
    verdict: Result<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct AuditQuery {
    receipt: TextField,
}

/// A damaged log is what an audit is for, so this does not need the game to open.
pub async fn audit(umpire: UmpireAccess, Query(query): Query<AuditQuery>) -> WebResult<HtmlPage> {
    blocking(move || {
        let name = umpire.game_name();
        let dir = umpire.site.home.game(name)?;
        let receipt = query.receipt.non_blank_owned();
        let verdict = audit::examine(&dir, receipt.as_slice(), &[]);
        Ok(HtmlPage::render(&AuditPage {
            name,
            receipt: query.receipt.text(),
            verdict: verdict.map(|verdict| verdict.words(Reader::Page)),
        })?)
    })
    .await
}

pub async fn replay(umpire: UmpireAccess) -> WebResult {
    blocking(move || {
        let game = umpire.game()?;
        Ok(game.replay(&game.record)?)
    })
    .await
}

pub async fn export(umpire: UmpireAccess) -> WebResult {
    blocking(move || Ok(download_export(&umpire.game()?.record)?)).await
}
