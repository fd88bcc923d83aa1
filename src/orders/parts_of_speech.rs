//! Gives each word of free English the part that it plays, as far as is needed to tell an order from chat.
//!
//! This knows many more words than the order language does, since it only has to see that something was meant.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::cursor::Cursor;
use super::names::{Allegiance, Exactness, Fit, Roster};
use crate::text::lexer::{Lexeme, Token};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Part {
    /// A unit of the writer's own.
    Own,
    /// A word that may be a slip or a short form for one.
    NearlyOwn,
    /// "Cavalry", "everyone", "the left wing".
    Troops,
    /// Any other unit, or the enemy as a whole.
    Other,
    Place,
    Cell,
    Number,
    /// A way to go or face, a formation, or a measure.
    MovementRules,
    /// Something that troops are told to do.
    Verb,
    /// A verb that takes troops as its object: "send", "bring".
    Causative,
    /// A verb of remark and not of command: "was", "seem", "charged".
    Remark,
    /// "Is" and "are", which may be either.
    Is,
    /// "Will", "must".
    Must,
    /// "Could", "may".
    May,
    /// "Do" and "does".
    Do,
    Not,
    Determiner,
    /// "Your", "his".
    NotMine,
    Preposition,
    And,
    If,
    /// What may stand before or in an order and change nothing.
    Filler,
    Please,
    /// "I", "you".
    Person,
    /// "It", "they".
    Pronoun,
    /// "Why", "what".
    Asking,
    /// A word of feeling, opinion or courtesy: "hope", "thanks".
    Feeling,
    /// A word that puts a sentence in the past, or makes it a saying: "yesterday", "always".
    Elsewhen,
    Comma,
    Colon,
    Arrow,
    Unknown,
}

const WORDS: &[(Part, &str)] = &[
    (
        Part::Troops,
        "all everyone everybody everything nobody rest others remainder unit troop army force men lads boys chaps \
         infantry inf foot cavalry cav horse horsemen artillery arty gun cannon battery batteries bty batt gunner riflemen \
         skirmisher battalion bn btn regiment regt brigade bde squadron division wing centre center leader body lot",
    ),
    (
        Part::Other,
        "enemy enemies rebel roundhead royalist german prussian french nearest closest anything anyone whoever",
    ),
    (
        Part::Place,
        "hill ridge height crest slope wood forest tree village town stream brook river bank road rd wall hedge trench \
         bridge railway ravine objective gap",
    ),
    (
        Part::MovementRules,
        "north south east west northeast northwest southeast southwest ne nw se sw northward southward eastward westward \
         forward fwd ahead back backward left right rear flank line column square inch inches yard yds hex hexes cell \
         canister grape roundshot bayonet position range",
    ),
    (
        Part::Verb,
        "advance adv move march proceed push press go goes head return continue ride walk trot canter gallop run rush hurry \
         double retire retreat withdraw fall sidestep shift follow accompany support escort join reinforce relieve occupy take \
         seize capture defend enter secure guard cover screen watch scout reconnoitre probe cross wade climb charge attack \
         assault storm pursue chase countercharge counterattack outflank face turn wheel pivot swing form reform deploy \
         skirmish extend limber unlimber lie rise rally regroup hold halt stop stay stand remain wait sit dig entrench hide \
         shelter fire shoot engage shell bombard target volley concentrate snipe harass pound cease dismount mount clear \
         evacuate ambush protect block grab close resume switch aim edge silence pin sweep fix open recall abandon resist",
    ),
    (
        Part::Causative,
        "send bring get keep put pull tell make let lets order leave place set throw commit post station cancel give use try call carry work come",
    ),
    (
        Part::Remark,
        "was were wasnt werent been had hadnt has hasnt havent did didnt isnt arent seem appear  \
         took ran fell held lost won got went came broke fought shot stood made gave saw thought knew said sent did bore \
         brought caught fled rode met paid told wrote found felt began led sat drove forgot kept spent done gone seen \
         taken beaten ive im youre hes shes theyre thats theres deserve belong remind die",
    ),
    (Part::Is, "is are r am be"),
    (Part::Must, "will shall must should ought need wont shant mustnt shouldnt"),
    (Part::May, "can could may might would"),
    (Part::Do, "do does dont doesnt"),
    (Part::Not, "not no"),
    (Part::Determiner, "the my our both those these that this whole remaining other every lord sir"),
    (Part::NotMine, "your his her their yours ur"),
    (
        Part::Preposition,
        "to into onto toward towards at on upon in behind beside near next along across through thru via round around up \
         down off out over against past beyond by from with for of as",
    ),
    (Part::And, "and n plus"),
    (Part::If, "if when whenever once unless until till"),
    (
        Part::Filler,
        "now then also just so but oh ok okay meanwhile finally lastly otherwise maybe perhaps probably immediately quickly \
         slowly carefully simply himself themselves itself again instead ps yes",
    ),
    (Part::Please, "please pls plz kindly"),
    (Part::Person, "i id we you u me he she us"),
    (Part::Pronoun, "it they them"),
    (Part::Asking, "what whats why how hows who whos where which whose whether"),
    (
        Part::Feeling,
        "hope hopefully wish expect suspect wonder bet fear afraid worry love hate sorry thanks thank thx ta cheers luck \
         poor nice lovely pity shame blame bless damn curse rip lol congratulations apologise apologies regards compliments \
         proud glad",
    ),
    (Part::Elsewhen, "yesterday ago always never usually ever historically real hindsight earlier"),
];

static PARTS: LazyLock<HashMap<&str, Part>> = LazyLock::new(|| {
    WORDS.iter().flat_map(|(part, words)| words.split_whitespace().map(|word| (word, *part))).collect()
});

/// Words that end in -ed and are not in the past.
const NOT_PAST: [&str; 8] = ["proceed", "speed", "need", "indeed", "hundred", "red", "massed", "combined"];

pub struct Word<'a> {
    /// In lower case, and empty for a mark or a number.
    pub text: &'a str,
    pub part: Part,
    /// Whether it was typed with "'s" after it.
    pub is_possessive: bool,
}

fn part_of(word: &str) -> Option<Part> {
    let singular = || word.strip_suffix('s').filter(|stem| stem.len() > 2).and_then(|stem| PARTS.get(stem));
    let is_past = word.len() > 3 && word.ends_with("ed") && !NOT_PAST.contains(&word);
    PARTS.get(word).or_else(singular).copied().or(is_past.then_some(Part::Remark))
}

impl Word<'_> {
    pub fn is(&self, words: &str) -> bool {
        words.split(' ').any(|word| word == self.text)
    }

    /// Whether it is something that troops are told to do, even if it is also the name of a unit or a place.
    pub fn is_verb(&self) -> bool {
        self.part == Part::Verb || part_of(self.text) == Some(Part::Verb)
    }

    /// "Advancing", "holding".
    pub fn is_verb_in_ing(&self) -> bool {
        let Some(stem) = self.text.strip_suffix("ing").filter(|stem| stem.len() > 1) else { return false };
        let stems = [stem.to_owned(), format!("{stem}e"), stem[..stem.len() - 1].to_owned()];
        stems.iter().any(|stem| matches!(PARTS.get(stem.as_str()), Some(Part::Verb | Part::Causative)))
    }

    pub fn is_misspelt_verb(&self) -> bool {
        let is_near =
            |verb: &&str| verb.len() > 3 && verb[..1] == self.text[..1] && strsim::osa_distance(verb, self.text) == 1;
        self.part == Part::Unknown
            && self.text.len() > 2
            && PARTS.iter().any(|(word, part)| *part == Part::Verb && is_near(word))
    }
}

/// A name of several words becomes one word.
pub fn words_of<'a>(line: &'a str, tokens: &'a [Token], roster: &'a Roster) -> Vec<Word<'a>> {
    let mut cursor = Cursor { line, tokens, at: 0, roster };
    cursor.skip_bullet();
    let mut words = Vec::new();
    while let Some(lexeme) = cursor.peek(0) {
        let start = cursor.at;
        let text = if let Lexeme::Word(word) = lexeme { word.as_str() } else { "" };
        let (part, length) = cursor.name_here(text).unwrap_or_else(|| (cursor.plain_part(lexeme), 1));
        cursor.at = start + length;
        let typed = cursor.typed_from(start).to_lowercase();
        let is_possessive = typed.ends_with("'s")
            || typed.ends_with("’s")
            || line[cursor.span_from(start).end..].starts_with(['\'', '’']);
        words.push(Word { text: if length == 1 { text } else { "" }, part, is_possessive });
    }
    words
}

impl Cursor<'_> {
    /// The unit, place or cell that is named here, and how many tokens it takes.
    fn name_here(&mut self, text: &str) -> Option<(Part, usize)> {
        // "The horse" would fit "The Earl of Bedford's Horse".
        if text == "the" {
            return None;
        }
        let start = self.at;
        let cell = self.cell().filter(|cell| self.roster.field.grid.has(*cell));
        let is_cell = cell.is_some() && self.tokens[start].span.end == self.tokens[start + 1].span.start;
        self.at = start;

        // One word of a longer name counts only if it has no other meaning, as "foot" and "guard" have.
        let is_telling = |exactness, tokens| exactness != Exactness::Part || tokens > 1 || part_of(text).is_none();
        let length_of = |found: Option<(Fit, _)>| {
            found.map(|(fit, _)| fit).filter(|fit| is_telling(fit.exactness, fit.tokens)).map(|fit| fit.tokens)
        };
        let own =
            length_of(self.units_here(|unit| unit.standing == Allegiance::Mine)).map(|length| (Part::Own, length));
        // "The battery" may be the writer's, whatever the enemy's is called.
        let other =
            length_of(self.units_here(|_| true)).filter(|&length| length > 1 || part_of(text) != Some(Part::Troops));
        let other = other.map(|length| (Part::Other, length));
        let place = self.roster.place_names.find(&self.tokens[start..], |_| true);
        let place =
            place.filter(|(fit, _)| is_telling(fit.exactness, fit.tokens)).map(|(fit, _)| (Part::Place, fit.tokens));
        [other, place, is_cell.then_some((Part::Cell, 2)), own].into_iter().flatten().max_by_key(|(_, length)| *length)
    }

    fn plain_part(&self, lexeme: &Lexeme) -> Part {
        match lexeme {
            Lexeme::Number(_) => Part::Number,
            Lexeme::Ordinal(_) => Part::NearlyOwn,
            Lexeme::Mark(':') => Part::Colon,
            Lexeme::Mark('>' | '@') => Part::Arrow,
            Lexeme::Mark('&' | '+' | '/') => Part::And,
            Lexeme::Mark(_) => Part::Comma,
            Lexeme::Word(word) => match part_of(word) {
                Some(part) => part,
                None if self.roster.is_nearly_own(word) => Part::NearlyOwn,
                None => Part::Unknown,
            },
        }
    }
}
