//! Splits a typed line into words, numbers and marks, for the orders parser and for comparing
//! names. Letter case, accents, spacing and quotes are lost here.

use std::ops::Range;

/// The cardinal and ordinal words that are read as numbers, from one up.
const NUMBERS: [(&str, &str); 12] = [
    ("one", "first"),
    ("two", "second"),
    ("three", "third"),
    ("four", "fourth"),
    ("five", "fifth"),
    ("six", "sixth"),
    ("seven", "seventh"),
    ("eight", "eighth"),
    ("nine", "ninth"),
    ("ten", "tenth"),
    ("eleven", "eleventh"),
    ("twelve", "twelfth"),
];
/// Larger numbers that are read as words, because orders often give them as distances.
const ROUND_NUMBERS: [(&str, i64); 6] = [
    ("fourteen", 14),
    ("fifteen", 15),
    ("sixteen", 16),
    ("eighteen", 18),
    ("twenty", 20),
    ("thirty", 30),
];
const TENS: [&str; 8] = [
    "twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety",
];
/// In English and in French: 1st, 2e.
const ORDINAL_ENDINGS: [&str; 9] = ["st", "nd", "rd", "th", "e", "er", "re", "ere", "eme"];
/// A full stop after one of these does not end a sentence.
const ABBREVIATIONS: [&str; 7] = ["st", "ste", "bn", "regt", "no", "mt", "yds"];
/// Larger numbers are read as this many hundredths, so that sums of them cannot overflow.
const MAX_HUNDREDTHS: i64 = 1_000_000_000;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Lexeme {
    Word(String),
    /// In hundredths.
    Number(i64),
    Ordinal(i64),
    Mark(char),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Token {
    pub lexeme: Lexeme,
    /// The bytes of the line that it was read from.
    pub span: Range<usize>,
}

impl Token {
    /// How this token is compared with the words of a name: "1st", "first" and "1" are alike, as
    /// are "Jäger", "Jaeger" and "Jagers".
    pub fn spelling(&self) -> Option<String> {
        match &self.lexeme {
            Lexeme::Mark(_) => None,
            Lexeme::Number(hundredths) if hundredths % 100 != 0 => Some(format!("{hundredths}%")),
            Lexeme::Number(hundredths) => Some((hundredths / 100).to_string()),
            Lexeme::Ordinal(number) => Some(number.to_string()),
            Lexeme::Word(word) => Some(normalised_word(word)),
        }
    }
}

/// Spells out an abbreviation, and drops a plural's "s" and the "e" that stands for an umlaut.
fn normalised_word(word: &str) -> String {
    let word = match word {
        "bn" | "btn" | "batt" => "battalion",
        "regt" | "rgt" => "regiment",
        "bty" | "batteries" => "battery",
        "bde" => "brigade",
        "st" | "ste" | "sainte" => "saint",
        _ => word
            .strip_suffix('s')
            .filter(|stem| stem.len() > 2)
            .unwrap_or(word),
    };
    // Short words, such as "blue", are left alone.
    if word.len() > 4 && word.contains('e') {
        word.replace("ae", "a")
            .replace("oe", "o")
            .replace("ue", "u")
    } else {
        word.to_owned()
    }
}

/// The words of a name as orders compare them, with a space between each.
pub fn spelling(name: &str) -> String {
    let words: Vec<String> = tokens(name).iter().filter_map(Token::spelling).collect();
    words.join(" ")
}

pub fn tokens(line: &str) -> Vec<Token> {
    let mut lexer = Lexer {
        characters: plain_characters(line),
        position: 0,
    };
    let mut tokens = Vec::new();
    while lexer.position < lexer.characters.len() {
        let start = lexer.characters[lexer.position].span.start;
        if let Some(lexeme) = lexer.read_lexeme(tokens.last()) {
            let end = lexer.characters[lexer.position - 1].span.end;
            tokens.push(Token {
                lexeme,
                span: start..end,
            });
            join_tens_and_units(&mut tokens, line);
        }
    }
    tokens
}

/// Makes one token of the last two, if they are a number such as "seventy-fourth".
fn join_tens_and_units(tokens: &mut Vec<Token>, line: &str) {
    let [.., first, last] = &tokens[..] else {
        return;
    };
    let is_first = |word: &&str| word.eq_ignore_ascii_case(&line[first.span.clone()]);
    let is_hyphened = line.get(first.span.end..last.span.start) == Some("-");
    let Some(tens) = TENS.iter().position(is_first).filter(|_| is_hyphened) else {
        return;
    };
    let tens = 20 + 10 * tens as i64;
    let lexeme = match last.lexeme {
        Lexeme::Number(hundredths @ 100..=900) => Lexeme::Number(100 * tens + hundredths),
        Lexeme::Ordinal(units @ 1..=9) => Lexeme::Ordinal(tens + units),
        _ => return,
    };
    let span = first.span.start..last.span.end;
    tokens.truncate(tokens.len() - 2);
    tokens.push(Token { lexeme, span });
}

/// One character of a line that has been made plain, with the bytes that it came from.
struct PlainCharacter {
    ascii: char,
    span: Range<usize>,
}

struct Lexer {
    characters: Vec<PlainCharacter>,
    position: usize,
}

impl Lexer {
    /// The character so far ahead. The line is read as if spaces lay beyond both its ends.
    fn peek(&self, ahead: usize) -> char {
        let character = self.characters.get(self.position + ahead);
        character.map_or(' ', |character| character.ascii)
    }

    fn previous(&self) -> char {
        if self.position == 0 {
            return ' ';
        }
        self.characters[self.position - 1].ascii
    }

    fn peek_while(&self, test: fn(&char) -> bool) -> String {
        (0..)
            .map(|ahead| self.peek(ahead))
            .take_while(test)
            .collect()
    }

    fn read_while(&mut self, test: fn(&char) -> bool) -> String {
        let run = self.peek_while(test);
        self.position += run.len();
        run
    }

    fn is_at_decimal_point(&self) -> bool {
        self.peek(0) == '.' && self.peek(1).is_ascii_digit()
    }

    /// Reads at least one character. What means nothing, such as a space, gives `None`.
    fn read_lexeme(&mut self, last_token: Option<&Token>) -> Option<Lexeme> {
        let first = self.peek(0);
        if first.is_ascii_alphabetic() {
            let word = self.read_while(char::is_ascii_alphabetic);
            return Some(number_word(&word).unwrap_or(Lexeme::Word(word)));
        }
        let starts_fraction =
            self.is_at_decimal_point() && !self.previous().is_ascii_alphanumeric();
        if first.is_ascii_digit() || starts_fraction {
            return Some(self.read_number());
        }
        let mark = self.mark_here(last_token);
        self.position += 1;
        mark.map(Lexeme::Mark)
    }

    fn read_number(&mut self) -> Lexeme {
        let whole = self.read_while(char::is_ascii_digit);
        if self.is_at_decimal_point() {
            self.position += 1;
            let decimals = self.read_while(char::is_ascii_digit);
            return Lexeme::Number(hundredths(&whole, &decimals));
        }
        let number = hundredths(&whole, "");
        let ending = self.peek_while(char::is_ascii_alphabetic);
        // "The 74th's" has lost its apostrophe.
        let is_possessive = ending.len() > 2 && ending.ends_with('s');
        let bare_ending = &ending[..ending.len() - usize::from(is_possessive)];
        if ORDINAL_ENDINGS.contains(&bare_ending) {
            self.position += ending.len();
            return Lexeme::Ordinal(number / 100);
        }
        Lexeme::Number(number)
    }

    fn mark_here(&self, last_token: Option<&Token>) -> Option<char> {
        match self.peek(0) {
            ' ' | '"' | '`' | '*' | '_' | '(' | ')' | '[' | ']' => None,
            '-' if self.is_inside_compound() => None,
            '.' if last_token.is_some_and(is_abbreviation) => None,
            '!' => Some('.'),
            mark => Some(mark),
        }
    }

    /// Whether a hyphen here would join two parts, as in "north-east" or "6-pounder" but not "2-3".
    fn is_inside_compound(&self) -> bool {
        let before = self.previous();
        let after = self.peek(1);
        (before.is_ascii_alphabetic() && after.is_ascii_alphanumeric())
            || (before.is_ascii_digit() && after.is_ascii_alphabetic())
    }
}

fn is_abbreviation(token: &Token) -> bool {
    matches!(&token.lexeme, Lexeme::Word(word) if ABBREVIATIONS.contains(&word.as_str()))
}

/// The value of the digits before and after a decimal point.
fn hundredths(whole: &str, decimals: &str) -> i64 {
    // The decimals are cut or padded to two digits.
    let digits = format!("{whole}{decimals:0<2.2}");
    digits.parse().unwrap_or(MAX_HUNDREDTHS).min(MAX_HUNDREDTHS)
}

/// The line in lower-case ASCII, without apostrophes.
fn plain_characters(line: &str) -> Vec<PlainCharacter> {
    let mut characters = Vec::with_capacity(line.len());
    for (start, typed) in line.char_indices() {
        for ascii in as_ascii(typed).chars() {
            if ascii != '\'' {
                characters.push(PlainCharacter {
                    ascii: ascii.to_ascii_lowercase(),
                    span: start..start + typed.len_utf8(),
                });
            }
        }
    }
    characters
}

fn as_ascii(typed: char) -> &'static str {
    if typed.is_whitespace() {
        return " ";
    }
    match typed {
        '½' => ".5",
        '¼' => ".25",
        '¾' => ".75",
        // Text that has been struck out must not be read as if it stood.
        '\u{336}' => "?",
        '–' | '—' => " - ",
        '«' | '»' | '•' | '·' | '″' => " ",
        // Invisible: the byte-order mark, zero-width and direction marks, and the soft hyphen.
        '\u{feff}' | '\u{200b}'..='\u{200f}' | '\u{ad}' => "",
        '→' | '⇒' | '⟶' | '➔' | '➜' | '➡' | '👉' => ">",
        // A sign that forbids must not be dropped, as any other picture is.
        '❌' | '❎' | '✖' | '✗' | '🚫' | '⛔' | '🛑' | '🙅' | '👎' => "^",
        '\u{2600}'..='\u{27bf}'
        | '\u{2b00}'..='\u{2bff}'
        | '\u{1f000}'..='\u{1faff}'
        | '\u{fe0f}' => " ",
        _ => deunicode::deunicode_char(typed).unwrap_or("?"),
    }
}

fn number_word(word: &str) -> Option<Lexeme> {
    for (number, &(cardinal, ordinal)) in (1..).zip(&NUMBERS) {
        if word == cardinal {
            return Some(Lexeme::Number(number * 100));
        }
        if word == ordinal {
            return Some(Lexeme::Ordinal(number));
        }
    }
    let (_, number) = ROUND_NUMBERS.iter().find(|(name, _)| *name == word)?;
    Some(Lexeme::Number(number * 100))
}
