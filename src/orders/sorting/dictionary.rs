//! The class of each English word, as far as is needed to tell an order from chat.
//!
//! This knows many more words than the order language does, since it only has to see that
//! something was meant.

use std::collections::HashMap;
use std::sync::LazyLock;

/// Roughly, a part of speech.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum WordClass {
    /// A unit of the writer's own.
    OwnUnit,
    /// A word that may be a misspelling or a short form for one.
    NearlyOwn,
    /// "Cavalry", "everyone", "the left wing".
    Troops,
    /// Any other unit, or the enemy as a whole.
    OtherUnit,
    Place,
    Cell,
    Number,
    /// A way to go or face, a formation, or a measure.
    Manoeuvre,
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
    QuestionWord,
    /// A word of feeling, opinion or courtesy: "hope", "thanks".
    Feeling,
    /// A word that puts a sentence in the past, or makes it a saying: "yesterday", "always".
    OtherTime,
    /// Or any other mark that has no class of its own.
    Comma,
    Colon,
    /// ">" or "@".
    Arrow,
    Unknown,
}

const WORDS: &[(WordClass, &str)] = &[
    (
        WordClass::Troops,
        "all everyone everybody everything nobody rest others remainder unit troop army force \
         men lads boys chaps infantry inf foot cavalry cav horse horsemen artillery arty gun \
         cannon battery batteries bty batt gunner riflemen skirmisher battalion bn btn regiment \
         regt brigade bde squadron division wing centre center leader body lot",
    ),
    (
        WordClass::OtherUnit,
        "enemy enemies rebel roundhead royalist german prussian french nearest closest anything \
         anyone whoever",
    ),
    (
        WordClass::Place,
        "hill ridge height crest slope wood forest tree village town stream brook river bank \
         road rd wall hedge trench bridge railway ravine objective gap",
    ),
    (
        WordClass::Manoeuvre,
        "north south east west northeast northwest southeast southwest ne nw se sw northward \
         southward eastward westward forward fwd ahead back backward left right rear flank line \
         column square inch inches yard yds hex hexes cell canister grape roundshot bayonet \
         position range",
    ),
    (
        WordClass::Verb,
        "advance adv move march proceed push press go goes head return continue ride walk trot \
         canter gallop run rush hurry double retire retreat withdraw fall sidestep shift follow \
         accompany support escort join reinforce relieve occupy take seize capture defend enter \
         secure guard cover screen watch scout reconnoitre probe cross wade climb charge attack \
         assault storm pursue chase countercharge counterattack outflank face turn wheel pivot \
         swing form reform deploy skirmish extend limber unlimber lie rise rally regroup hold \
         halt stop stay stand remain wait sit dig entrench hide shelter fire shoot engage shell \
         bombard target volley concentrate snipe harass pound cease dismount mount clear \
         evacuate ambush protect block grab close resume switch aim edge silence pin sweep fix \
         open recall abandon resist",
    ),
    (
        WordClass::Causative,
        "send bring get keep put pull tell make let lets order leave place set throw commit \
         post station cancel give use try call carry work come",
    ),
    (
        WordClass::Remark,
        "was were wasnt werent been had hadnt has hasnt havent did didnt isnt arent seem appear \
         took ran fell held lost won got went came broke fought shot stood made gave saw \
         thought knew said sent did bore brought caught fled rode met paid told wrote found \
         felt began led sat drove forgot kept spent done gone seen taken beaten ive im youre \
         hes shes theyre thats theres deserve belong remind die",
    ),
    (WordClass::Is, "is are r am be"),
    (
        WordClass::Must,
        "will shall must should ought need wont shant mustnt shouldnt",
    ),
    (WordClass::May, "can could may might would"),
    (WordClass::Do, "do does dont doesnt"),
    (WordClass::Not, "not no"),
    (
        WordClass::Determiner,
        "the my our both those these that this whole remaining other every lord sir",
    ),
    (WordClass::NotMine, "your his her their yours ur"),
    (
        WordClass::Preposition,
        "to into onto toward towards at on upon in behind beside near next along across through \
         thru via round around up down off out over against past beyond by from with for of as",
    ),
    (WordClass::And, "and n plus"),
    (WordClass::If, "if when whenever once unless until till"),
    (
        WordClass::Filler,
        "now then also just so but oh ok okay meanwhile finally lastly otherwise maybe perhaps \
         probably immediately quickly slowly carefully simply himself themselves itself again \
         instead ps yes",
    ),
    (WordClass::Please, "please pls plz kindly"),
    (WordClass::Person, "i id we you u me he she us"),
    (WordClass::Pronoun, "it they them"),
    (
        WordClass::QuestionWord,
        "what whats why how hows who whos where which whose whether",
    ),
    (
        WordClass::Feeling,
        "hope hopefully wish expect suspect wonder bet fear afraid worry love hate sorry thanks \
         thank thx ta cheers luck poor nice lovely pity shame blame bless damn curse rip lol \
         congratulations apologise apologies regards compliments proud glad",
    ),
    (
        WordClass::OtherTime,
        "yesterday ago always never usually ever historically real hindsight earlier",
    ),
];

static CLASSES: LazyLock<HashMap<&str, WordClass>> = LazyLock::new(|| {
    let mut classes = HashMap::new();
    for (class, words) in WORDS {
        for word in words.split_whitespace() {
            classes.insert(word, *class);
        }
    }
    classes
});

/// Words that end in -ed and are not in the past.
const NOT_PAST: [&str; 8] = [
    "proceed", "speed", "need", "indeed", "hundred", "red", "massed", "combined",
];

/// The class of a word in lower case. It may be a plural, or a verb in the past.
pub fn class_of(word: &str) -> Option<WordClass> {
    if let Some(class) = CLASSES.get(word) {
        return Some(*class);
    }
    if let Some(singular) = word.strip_suffix('s')
        && singular.len() > 2
        && let Some(class) = CLASSES.get(singular)
    {
        return Some(*class);
    }
    let is_past = word.len() > 3 && word.ends_with("ed") && !NOT_PAST.contains(&word);
    is_past.then_some(WordClass::Remark)
}

/// "Holding", "advancing", "running".
pub fn is_verb_in_ing(word: &str) -> bool {
    let Some(stem) = word.strip_suffix("ing") else {
        return false;
    };
    if stem.len() < 2 {
        return false;
    }
    let is_verb = |word: &str| {
        matches!(
            CLASSES.get(word),
            Some(WordClass::Verb | WordClass::Causative)
        )
    };
    let undoubled = &stem[..stem.len() - 1];
    is_verb(stem) || is_verb(&format!("{stem}e")) || is_verb(undoubled)
}

/// Whether it is one typing mistake away from a verb with the same first letter.
pub fn is_nearly_a_verb(word: &str) -> bool {
    if word.len() < 3 {
        return false;
    }
    let is_near = |verb: &str| {
        verb.len() > 3 && verb[..1] == word[..1] && strsim::osa_distance(verb, word) == 1
    };
    CLASSES
        .iter()
        .any(|(known, class)| *class == WordClass::Verb && is_near(known))
}
