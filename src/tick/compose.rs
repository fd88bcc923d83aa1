//! Writes the mail that a game owes, as of the commit that owes it.

use jiff::Timestamp;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::dice::Digest;
use crate::email::{Config, Outgoing, Token, html_to_text, moment};
use crate::engine::Act;
use crate::error::{Error, Result};
use crate::game::{Record, read_back, replay, zipped};
use crate::history::{Commit, Entry, Letter, Mail, OutboxItem, Recipient, State};
use crate::id::CommanderId;
use crate::orders::Signal;
use crate::report::{Envelope, HELP, Note, ORDERS_RECEIVED, Picture, Report, SOME_NOT_READ, headline, in_hand, map};
use crate::rules::{self};
use crate::store::Secrets;
use crate::text::listed;
use crate::view::View;

/// Gmail clips HTML at about 102 kB.
const MAX_HTML: usize = 80_000;
/// Common servers refuse mail of more than 20 MB, and encoding adds a third.
const MAX_ATTACHED: usize = 12 << 20;
const WHOLE_REPORT: &str = "report.html";
const ARCHIVE: [&str; 2] = [
    "Two files go with this mail. Save the replay and open it in a browser: it shows every turn, \
     as either side saw it, with all the orders and dice.",
    "The other is the whole record. \"galloper audit FILE --mail FOLDER\" checks every die and result in it, and holds it \
     against the mail that you were sent.",
];
const IN_URL: &AsciiSet = &NON_ALPHANUMERIC.remove(b'@').remove(b'.').remove(b'-').remove(b'_').remove(b'/');

pub fn token(record: &Record, secrets: &Secrets, commander: CommanderId, round: u32) -> Token {
    let tenure = record.state.seats.players.get(&commander).map_or(0, |player| player.tenure);
    Token::new(&record.dir.name, round, &format!("{commander}/{tenure}"), &secrets.keys)
}

/// A letter with its map still to be drawn.
pub struct Draft {
    pub mail: Outgoing,
    pub svg: Option<String>,
    pub close_up: Option<String>,
    /// A name for its file.
    pub name: String,
}

/// The text of a letter in each form that a client might quote, for telling it from what the player typed.
pub fn as_quoted(record: &Record, config: &Config, number: u32) -> Vec<String> {
    let deadline = record.state.mail.outbox[number as usize].deadline;
    let Ok(Draft { mail, .. }) = write(record, config, number, deadline) else { return Vec::new() };
    let whole_report = mail.attachments.iter().find(|(name, ..)| name == WHOLE_REPORT);
    let whole_report = whole_report.map(|(_, _, bytes)| String::from_utf8_lossy(bytes).into_owned());
    mail.html.iter().chain(&whole_report).map(|html| html_to_text(html)).chain([mail.text]).collect()
}

/// The commit whose state a letter shows. That is the one that owes it, unless its turn has been rolled back since.
fn shown_at(record: &Record, owing: &OutboxItem) -> Result<usize> {
    let rolls_back = |commit: &Commit| commit.entries.iter().any(|entry| matches!(entry, Entry::RolledBack { .. }));
    let rollback =
        record.commits[owing.commit + 1..].iter().rposition(rolls_back).map(|later| owing.commit + 1 + later);
    Ok(match owing.letter {
        Letter::Briefing => record.state_at(owing.commit)?.briefing(),
        Letter::Message { .. } | Letter::Notice(_) if !owing.was_sent => rollback.unwrap_or(owing.commit),
        _ => owing.commit,
    })
}

/// The receipt of the line that ended the game. Every export has it, though mail may go on after the players have theirs.
fn final_receipt(commits: &[Commit]) -> Option<Digest> {
    let ends_battle = |entry: &Entry| match entry {
        Entry::Resolved(_) | Entry::Closed { .. } => true,
        Entry::Ruled(ruling) => matches!(ruling.act, Act::End { .. }),
        _ => false,
    };
    commits.iter().rfind(|commit| commit.entries.iter().any(ends_battle)).map(|commit| commit.hash)
}

/// The deadline that this letter gives if it is sent now. A report starts the clock.
pub fn deadline_for(state: &State, owing: &OutboxItem, now: Timestamp) -> Option<Timestamp> {
    let round =
        state.round.as_ref().filter(|round| round.opening.round == owing.round && state.clock.pause.is_none())?;
    let pace = state.clock.schedule.as_ref()?;
    let fresh = (owing.letter == Letter::Report).then(|| state.put_off(round, pace.deadline(now)));
    fresh.max(state.deadline())
}

pub fn write(record: &Record, config: &Config, number: u32, deadline: Option<Timestamp>) -> Result<Draft> {
    let owing = &record.state.mail.outbox[number as usize];
    let (commit, reader) = (&record.commits[owing.commit], owing.to);
    let state = record.state_at(shown_at(record, owing)?)?;
    let mut view = state.view(Some(reader));
    if state.table.is_over() {
        view.receipt = final_receipt(&record.commits[..state.commits]).unwrap_or(view.receipt);
    }
    if let Some(call) = &mut view.call {
        call.deadline = deadline.map(|deadline| moment(deadline, state.zone_of(Some(reader))));
    }
    let round = if owing.letter == Letter::Briefing { owing.round } else { state.last_round };
    let token = token(record, &record.dir.secrets()?, reader, round);
    let (address, key) = (utf8_percent_encode(config.address(), IN_URL), format!("[{token}]"));
    let envelope = Envelope {
        marks: token.marks(record.state.label_of(number)),
        mailto: format!("mailto:{address}?subject={}", utf8_percent_encode(&key, IN_URL)),
    };
    let private = commit.private.as_ref().and_then(|private| private.mail.as_ref());
    let private = || {
        private.ok_or_else(|| {
            Error::new(
                "this log has lost the mail that a letter answers",
                "It must have been put back from an export, which leaves mail out.",
            )
        })
    };
    let (turn, picture) = (in_hand(&view), Picture::Attached(Outgoing::MAP));
    let (mut mail, mut svg, mut close_up) = (Outgoing::default(), None, None);
    let (kind, topic, note) = match &owing.letter {
        Letter::Report | Letter::Copy | Letter::Correction | Letter::Briefing => {
            if owing.letter == Letter::Briefing {
                view.call = None;
            }
            let (mut report, drawing) = (Report::new(&view, &rules::advise(&view)?), map::svg(&view)?);
            close_up = map::close_up_svg(&view)?;
            let detail = if close_up.is_some() { Picture::Attached(Outgoing::CLOSE_UP) } else { Picture::None };
            let mut html = report.html(picture, detail, Some(&envelope))?;
            mail.text = envelope.around(&report.text()?);
            if html.len() > MAX_HTML {
                mail.attachments.push((
                    WHOLE_REPORT.to_owned(),
                    "text/html; charset=utf-8",
                    crate::game::page(&report, &view, &drawing)?.into(),
                ));
                html = report.abridged().html(picture, detail, Some(&envelope))?;
            }
            (mail.html, svg) = (Some(html), Some(drawing));
            let is_corrected =
                commit.entries.iter().any(|entry| matches!(entry, Entry::Ruled(_) | Entry::RolledBack { .. }));
            let stage = report.stage.to_lowercase().replace("briefing: ", "briefing, ");
            ("report", if is_corrected && view.outcome.is_none() { stage + ", corrected" } else { stage }, None)
        }
        Letter::Archive => {
            let (name, mut paragraphs) = (&record.dir.name, ARCHIVE.map(str::to_owned).to_vec());
            paragraphs.insert(0, headline(&view));
            mail.attachments = vec![
                (format!("{name}-replay.html"), "text/html; charset=utf-8", replay(&state)?.into()),
                (format!("{name}.jsonl"), "application/octet-stream", record.export(owing.commit + 1)?.into()),
            ];
            if mail.attachments.iter().map(|(_, _, bytes)| bytes.len()).sum::<usize>() > MAX_ATTACHED {
                mail.attachments = vec![(format!("{name}.zip"), "application/zip", zipped(&mail.attachments)?)];
            }
            if mail.attachments.iter().any(|(_, _, bytes)| bytes.len() > MAX_ATTACHED) {
                mail.attachments.clear();
                paragraphs.push("They are too large to send by mail, so please ask the umpire for them.".to_owned());
            }
            ("archive", "the replay and the record".to_owned(), Some(Note::new(&view, paragraphs)))
        }
        Letter::Answer { .. } => {
            let before = record.state_at(owing.commit.saturating_sub(1))?.view(Some(reader));
            let (topic, note) = answer(&state, &before, &view, private()?)?;
            svg = note
                .reading
                .as_ref()
                .filter(|reading| !reading.units.is_empty())
                .map(|reading| map::plan_svg(&before, &reading.forecasts))
                .transpose()?;
            mail.answers.clone_from(&private()?.message_id);
            ("answer", topic, Some(note))
        }
        Letter::Reminder => {
            let has_unread = state.round.as_ref().is_some_and(|round| round.desk(reader).unread.is_some());
            let why = if has_unread {
                "A line of your last mail could not be read, so you are not yet in."
            } else {
                "Your orders have not come yet."
            };
            let what = "Reply with orders, or with \"ready\" if the standing ones will do. Otherwise they carry on at the deadline.";
            ("reminder", format!("reminder for {turn}"), Some(Note::new(&view, vec![format!("{why} {what}")])))
        }
        Letter::Message { from } => {
            let texts = private()?
                .messages
                .iter()
                .filter(|(to, _)| *to == Recipient::Commander(reader))
                .map(|(_, text)| format!("{} writes: \"{text}\"", state.table.name_of(*from)));
            let how = format!(
                "To write back, start a line with \"to {from}:\". Anything else in your reply is read as usual."
            );
            (
                "message",
                format!("message from {}", state.table.name_of(*from)),
                Some(Note::new(&view, texts.chain([how]).collect())),
            )
        }
        Letter::Notice(text) => ("notice", "news".to_owned(), Some(Note::new(&view, vec![text.clone()]))),
    };
    if let Some(mut note) = note {
        let picture = if svg.is_some() { picture } else { Picture::None };
        mail.text = envelope.around(&note.text()?);
        let mut html = note.html(picture, &envelope)?;
        if html.len() > MAX_HTML {
            mail.attachments.push(("read-back.txt".to_owned(), "text/plain; charset=utf-8", mail.text.clone().into()));
            note.reading.iter_mut().for_each(|reading| reading.abridge());
            html = note.html(picture, &envelope)?;
        }
        mail.html = Some(html);
    }
    let id_of = |number: usize, owing: &OutboxItem| {
        // One commit can owe letters to several, and their labels may be the same.
        let reader = if record.state.battle().has_fog {
            format!(".{:.8}", Digest::of(owing.to.as_str()))
        } else {
            String::new()
        };
        format!("galloper.{:.24}.{}{reader}", record.commits[owing.commit].hash, record.state.label_of(number as u32))
    };
    let first = record.state.mail.outbox.iter().enumerate().find(|(_, earlier)| earlier.to == reader);
    mail.thread = first.filter(|(first, _)| *first != number as usize).map(|(number, owing)| id_of(number, owing));
    mail.id = id_of(number as usize, owing);
    mail.to = record.state.player(reader).address.unwrap_or_default();
    mail.subject = format!("{}: {topic} {key}", view.settings.title);
    Ok(Draft { mail, svg, close_up, name: format!("{}-{number:04}-{reader}-{kind}", record.dir.name) })
}

/// The acknowledgement, and the words for its subject. `before` is the view that the orders were read against.
fn answer(state: &State, before: &View, view: &View, mail: &Mail) -> Result<(String, Note)> {
    let mut note = Note::new(view, mail.remarks.clone());
    note.passed_over.clone_from(&mail.passed_over);
    note.reading = (!mail.sheet.is_blank()).then(|| read_back(before, &mail.sheet)).transpose()?;
    note.paragraphs.extend(HELP.iter().filter(|_| mail.wants_help).map(|line| (*line).to_owned()));
    let turn = in_hand(view);
    let Some(round) = &state.round else { return Ok(("the game is over".to_owned(), note)) };
    let (desk, missing) = (round.desk(mail.from), round.missing());
    let others: Vec<&str> =
        missing.iter().filter(|&&other| other != mail.from).map(|&other| state.table.name_of(other)).collect();
    let own = match () {
        () if !round.opening.owing.contains(&mail.from) => "Nothing is needed from you.",
        () if desk.asked.is_some() => "The turn waits for your answer, but not beyond its deadline.",
        () if desk.signal == Some(Signal::Withdraw) => {
            "You are in, and your army is to withdraw. To stay, say \"cancel\"."
        }
        () if desk.is_in() => "You are in.",
        () if round.deputised.contains(&mail.from) => "The deputy will give your orders.",
        () if desk.unread.is_some() => {
            "You are NOT in: send all the lines of each such unit again, mended, or say \"ready\" to go on without them."
        }
        () => "You are not in yet.",
    };
    let rest = match (&others[..], &state.clock.pause) {
        (_, Some(reason)) => format!("The game is paused: {reason}"),
        ([], _) if missing.is_empty() && round.is_kept_open => {
            "Everyone is in. The turn runs at the deadline, or at once if all have said \"ready\".".to_owned()
        }
        ([], _) if missing.is_empty() && desk.asked.is_none() => "Everyone is in. The turn runs in about an hour, or at once if all have said \"ready\", unless someone has said \"wait\".".to_owned(),
        ([], _) => "Everyone else is in.".to_owned(),
        _ => format!("Not yet in: {}.", listed(&others, "and")),
    };
    note.closing = vec![format!("{own} {rest} {}", note.closing.concat())];
    let topic = match &mail.sheet {
        _ if mail.is_trial => format!("{turn} orders checked"),
        sheet if !sheet.faults.is_empty() => format!("{turn}, {SOME_NOT_READ}"),
        sheet if !sheet.is_blank() => format!("{turn} {ORDERS_RECEIVED}"),
        _ if desk.asked.is_some() => format!("{turn}, please confirm"),
        _ if mail.wants_status || mail.wants_help => turn,
        _ => format!("{turn}, no orders taken"),
    };
    Ok((topic, note))
}
