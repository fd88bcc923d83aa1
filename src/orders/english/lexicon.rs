//! Looks words and phrases up in `vocabulary.txt`, with their endings and their slips of typing.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::sense::Sense;

const VOCABULARY: &str = include_str!("vocabulary.txt");
/// English words that are one slip away from a word of the vocabulary, and so are not slips.
const LOOKALIKES: &str = include_str!("lookalikes.txt");

/// Words that may stand anywhere inside a phrase.
const DETERMINERS: [&str; 9] = ["the", "a", "an", "my", "our", "your", "his", "its", "their"];
/// A shorter word is too like too many others for a slip in it to be mended.
const MIN_MENDED_LETTERS: usize = 4;

struct Phrase {
    /// Its words after the first, with spaces between.
    rest: &'static str,
    /// Its place in `Lexicon::senses`.
    line: usize,
}

struct Lexicon {
    by_first_word: HashMap<&'static str, Vec<Phrase>>,
    /// The senses of each line of the vocabulary.
    senses: Vec<Vec<Sense>>,
    /// The words that a slip may be mended to, in alphabetical order.
    mendable: Vec<&'static str>,
}

static LEXICON: LazyLock<Lexicon> = LazyLock::new(Lexicon::load);

impl Lexicon {
    fn load() -> Self {
        let mut lexicon = Self {
            by_first_word: HashMap::with_capacity(2048),
            senses: Vec::new(),
            mendable: Vec::new(),
        };
        for line in VOCABULARY.lines().filter(|line| !line.starts_with('#')) {
            if let Some((senses, phrases)) = line.split_once(" = ") {
                lexicon.add(senses.split(" + ").map(parse_sense).collect(), phrases);
            }
        }
        lexicon.mendable.sort_unstable();
        lexicon.mendable.dedup();
        lexicon
    }

    fn add(&mut self, senses: Vec<Sense>, phrases: &'static str) {
        let line = self.senses.len();
        for phrase in phrases.split(", ") {
            let (first, rest) = phrase.split_once(' ').unwrap_or((phrase, ""));
            let phrases = self.by_first_word.entry(first).or_default();
            phrases.push(Phrase { rest, line });
            if rest.is_empty() && first.len() >= MIN_MENDED_LETTERS && can_be_mended(senses[0]) {
                self.mendable.push(first);
            }
        }
        self.senses.push(senses);
    }
}

/// "verb move" is `Sense::Verb(Action::Move)`. A test loads the vocabulary, so this cannot fail later.
fn parse_sense(words: &str) -> Sense {
    let json = match words.split_once(' ') {
        None => format!("\"{words}\""),
        Some(("compass", degrees)) => format!("{{\"compass\":{degrees}}}"),
        Some(("formation", name)) => format!("{{\"formation\":\"{}\"}}", name.replace('_', " ")),
        Some((sense, name)) => format!("{{\"{sense}\":\"{name}\"}}"),
    };
    serde_json::from_str(&json).unwrap_or_else(|error| panic!("vocabulary.txt: {words}: {error}"))
}

fn can_be_mended(sense: Sense) -> bool {
    matches!(
        sense,
        Sense::Verb(_)
            | Sense::Formation(_)
            | Sense::Compass(_)
            | Sense::Way(_)
            | Sense::Preposition(_)
            | Sense::Terrain(_)
            | Sense::Kind(_)
            | Sense::Measure(_)
            | Sense::Opener(_)
            | Sense::Troops
            | Sense::Enemy
            | Sense::Nearest
            | Sense::Facing
            | Sense::Please
    )
}

/// The senses of the longest phrase that some words start with.
#[derive(Default)]
pub struct Entry {
    /// How many of the words it takes. With none, there are no senses.
    pub length: usize,
    pub senses: Vec<Sense>,
}

pub fn look_up(words: &[String]) -> Entry {
    look_up_among(words, |_| true)
}

/// The same, for just those lines of the vocabulary whose first sense is wanted.
pub fn look_up_among(words: &[String], is_wanted: impl Fn(Sense) -> bool) -> Entry {
    let mut entry = Entry::default();
    let Some((first, after)) = words.split_first() else {
        return entry;
    };
    for (stem, ending) in stems(first) {
        let Some(phrases) = LEXICON.by_first_word.get(stem.as_str()) else {
            continue;
        };
        for phrase in phrases {
            let senses = &LEXICON.senses[phrase.line];
            let Some(length) = length_of(phrase.rest, after).map(|rest| rest + 1) else {
                continue;
            };
            if length < entry.length || !takes_ending(senses[0], ending) || !is_wanted(senses[0]) {
                continue;
            }
            if length > entry.length {
                entry.length = length;
                entry.senses.clear();
            }
            entry.senses.extend(senses);
            entry.senses.extend(ending);
        }
    }
    entry
}

/// The senses of one word by itself.
pub fn senses_of(word: &String) -> Vec<Sense> {
    look_up(std::slice::from_ref(word)).senses
}

/// How many of `words` are taken by the rest of a phrase, if they start with it.
fn length_of(phrase: &str, words: &[String]) -> Option<usize> {
    let mut length = 0;
    for wanted in phrase.split_whitespace() {
        let is_wanted = |word: &str| word == wanted || without_s(word) == Some(wanted);
        if !is_wanted(words.get(length)?) && DETERMINERS.contains(&words[length].as_str()) {
            length += 1;
        }
        if !is_wanted(words.get(length)?) {
            return None;
        }
        length += 1;
    }
    Some(length)
}

/// "As" is not a form of "a", nor "its" of "it".
fn without_s(word: &str) -> Option<&str> {
    word.strip_suffix('s').filter(|stem| stem.len() > 2)
}

fn takes_ending(sense: Sense, ending: Option<Sense>) -> bool {
    match ending {
        Some(Sense::Past | Sense::Ongoing) => matches!(sense, Sense::Verb(_) | Sense::Sign(_)),
        _ => true,
    }
}

/// The word, and whatever it may be with an ending added, each with what that ending shows.
fn stems(word: &str) -> Vec<(String, Option<Sense>)> {
    let mut stems = vec![(word.to_owned(), None)];
    let mut add = |stem: &str, tail: &str, ending: Sense| {
        stems.push((format!("{stem}{tail}"), Some(ending)));
    };
    if let Some(stem) = without_s(word) {
        add(stem, "", Sense::Plural);
        if let Some(stem) = word.strip_suffix("ies") {
            add(stem, "y", Sense::Plural);
        } else if let Some(stem) = word.strip_suffix("es")
            && stem.ends_with(['s', 'h', 'x', 'o'])
        {
            add(stem, "", Sense::Plural);
        }
    }
    for (suffix, ending) in [("ing", Sense::Ongoing), ("ed", Sense::Past)] {
        let Some(stem) = word.strip_suffix(suffix).filter(|stem| stem.len() > 1) else {
            continue;
        };
        add(stem, "", ending);
        add(stem, "e", ending);
        match stem.as_bytes() {
            [.., one, other] if one == other => add(&stem[..stem.len() - 1], "", ending),
            [.., b'i'] => add(&stem[..stem.len() - 1], "y", ending),
            _ => {}
        }
    }
    stems
}

/// The word of the vocabulary that an unknown word is one slip away from, if it can only be that.
pub fn mended(word: &str) -> Option<String> {
    // "Fightin".
    let with_g = format!("{word}g");
    if word.ends_with("in") && !senses_of(&with_g).is_empty() {
        return Some(with_g);
    }
    let initial = word.get(..1)?;
    let from = LEXICON.mendable.partition_point(|known| *known < initial);
    let same_initial = LEXICON.mendable[from..]
        .iter()
        .take_while(|known| known.starts_with(initial));
    let stem = word.strip_suffix('s').unwrap_or(word);
    let mut near =
        same_initial.filter(|known| is_one_slip(word, known) || is_one_slip(stem, known));
    let meant = (*near.next()?).to_owned();
    let is_alike =
        |other: &&str| senses_of(&(*other).to_owned()).first() == senses_of(&meant).first();
    if near.all(is_alike) && !is_english(word) && !is_english(stem) {
        Some(meant)
    } else {
        None
    }
}

/// Whether one letter is wrong, missing or extra, or two have changed places.
pub fn is_one_slip(typed: &str, meant: &str) -> bool {
    typed.len() >= MIN_MENDED_LETTERS
        && typed.len().abs_diff(meant.len()) <= 1
        && strsim::osa_distance(typed, meant) == 1
}

/// Whether it is a word in its own right that only looks like a slip.
pub fn is_english(word: &str) -> bool {
    LOOKALIKES
        .lines()
        .filter(|line| line.get(..1) == word.get(..1))
        .any(|line| line.split(' ').any(|known| known == word))
}
