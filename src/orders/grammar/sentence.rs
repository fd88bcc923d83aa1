//! Reads the sentences of a line. Each says who is ordered, on what condition, to do what.

use std::ops::Range;

use super::clause::clause;
use super::cursor::{Cursor, Found};
use super::drawn_up::post_in_body;
use super::instruction::{Haste, Instruction, Spanned};
use super::links::{
    Separator, if_phrase, leading_time, sees_own_condition, sees_time_and_subject, separator,
    unexpected_word,
};
use super::stages::{end_with, is_about_fire, stage_fire, times_after_clause};
use super::subject::{Subject, expected_subject, sees_subject, subject};
use super::timing::{ON_ARRIVAL, as_condition, start_time};
use super::verb::sees_verb;
use super::vocabulary::{IF, OTHERWISE};
use crate::error::Mistake;
use crate::id::UnitId;
use crate::orders::syntax::{Condition, Ending, Fire, Limit, Step, Until};

#[derive(Debug, Clone)]
pub struct ParsedSentence {
    pub subject: Subject,
    /// Where the subject is written, which may be in an earlier sentence.
    pub subject_span: Range<usize>,
    /// The condition of an `if` order. Its span leaves out the "if".
    pub when: Option<Spanned<Condition>>,
    /// Each has the span of the whole clause that it came from.
    pub instructions: Vec<Spanned<Instruction>>,
    /// What the unit is to do all this unless. It is made into a sentence of its own.
    unless: Option<Spanned<Condition>>,
}

/// Every sentence of the line. The units that subjects name are also put in `named`, even if the
/// line then fails.
pub fn sentences(
    cursor: &mut Cursor,
    named: &mut Vec<UnitId>,
) -> Result<Vec<ParsedSentence>, Mistake> {
    let mut sentences: Vec<ParsedSentence> = Vec::new();
    while !cursor.is_done() {
        let mut sentence = sentence(cursor, sentences.last(), named)?;
        stage_fire(&mut sentence.instructions);
        let exception = exception_to(cursor, &mut sentence, named)?;
        sentences.push(sentence);
        sentences.extend(exception);
    }
    Ok(sentences)
}

/// "Unless" is an `if` order: to do what follows "otherwise", or else the opposite of what was said.
fn exception_to(
    cursor: &mut Cursor,
    main: &mut ParsedSentence,
    named: &mut Vec<UnitId>,
) -> Found<ParsedSentence> {
    let Some(condition) = main.unless.take() else {
        return Ok(None);
    };
    if main.when.is_some() {
        return Err(Mistake::new(
            condition.span,
            "an order cannot have both \"if\" and \"unless\"",
            "Join the two with \"and\", and deny one with \"not\".",
        ));
    }
    if cursor.sees(OTHERWISE) && !cursor.sees("but") {
        let start = cursor.at;
        let otherwise = sentence(cursor, Some(main), named)?;
        if otherwise.when.is_some() || otherwise.unless.is_some() {
            return Err(cursor.mistake_from(
                start,
                "this has one condition too many",
                "Give each condition a line of its own.",
            ));
        }
        return Ok(Some(ParsedSentence {
            when: Some(condition),
            ..otherwise
        }));
    }
    let value = match &main.instructions[..] {
        [
            Spanned {
                value: Instruction::Fire(Fire::Hold),
                ..
            },
        ] => Instruction::Fire(Fire::AtWill),
        [
            Spanned {
                value: Instruction::Fire(_),
                ..
            },
        ] => Instruction::Fire(Fire::Hold),
        instructions
            if instructions
                .iter()
                .any(|instruction| instruction.value.step().is_some()) =>
        {
            Instruction::Hold
        }
        _ => {
            return Err(Mistake::new(
                condition.span,
                "this does not say what to do in that case",
                "Add \"otherwise\" and an order, or write it as an \"if\" order.",
            ));
        }
    };
    let nowhere = condition.span.end..condition.span.end;
    Ok(Some(ParsedSentence {
        when: Some(condition),
        instructions: vec![Spanned {
            value,
            span: nowhere,
        }],
        ..main.clone()
    }))
}

/// A sentence with no subject of its own has that of the `previous`.
fn sentence(
    cursor: &mut Cursor,
    previous: Option<&ParsedSentence>,
    named: &mut Vec<UnitId>,
) -> Result<ParsedSentence, Mistake> {
    let first_word = cursor.at;
    let says_but = cursor.sees("but") && previous.is_some();
    cursor.skip(OTHERWISE);
    cursor.eat_mark(",");
    cursor.eat("please|have|tell");
    let mut when = if_phrase(cursor, IF)?;
    let unless = if_phrase(cursor, "unless")?;
    let time = leading_time(cursor)?;

    let start = cursor.at;
    let has_own_subject = sees_subject(cursor);
    let subject = match previous {
        Some(previous) if !has_own_subject => Spanned {
            value: previous.subject.clone(),
            span: previous.subject_span.clone(),
        },
        _ => {
            let value = subject(cursor)?.ok_or_else(|| expected_subject(cursor))?;
            Spanned {
                value,
                span: cursor.span_from(start),
            }
        }
    };
    named.extend(&subject.value.named);

    cursor.skip_marks(":-,;=>.");
    if when.is_none() {
        when = if_phrase(cursor, IF)?;
    }
    cursor.antecedents.is_for_several = subject.value.rest.is_some()
        || subject.value.group.is_some()
        || subject.value.listed().count() > 1;
    let mut sentence = ParsedSentence {
        subject: subject.value,
        subject_span: subject.span,
        when,
        instructions: Vec::new(),
        unless,
    };
    let start = cursor.at;
    let mut separator = Separator::Pause;
    // With nothing before it, "on arrival" speaks of the order that the unit has already.
    if sentence.when.is_none() && cursor.eat(ON_ARRIVAL) {
        sentence.instructions.push(Spanned {
            value: Instruction::CarryOn(Haste::AsBefore, None),
            span: cursor.span_from(start),
        });
        cursor.skip_marks(",:");
        separator = Separator::Then;
    }
    read_clauses(cursor, &mut sentence, time, separator)?;
    if says_but && !has_own_subject {
        check_is_no_further_move(cursor, &sentence, first_word)?;
    }
    Ok(sentence)
}

/// "But" brings in a limit or a condition. A plain move after it would be taken for the next step.
fn check_is_no_further_move(
    cursor: &Cursor,
    sentence: &ParsedSentence,
    start: usize,
) -> Result<(), Mistake> {
    let first = &sentence.instructions[0].value;
    let has_condition = sentence.when.is_some() || sentence.unless.is_some();
    if has_condition || !(first.is_move() || *first == Instruction::Hold) {
        return Ok(());
    }
    Err(cursor.mistake_from(
        start,
        "this is not a limit that a unit can keep",
        "Write, say: but do not cross the stream, but stay in the wood, or but keep 20 from enemy infantry. For a later move, write \"then\".",
    ))
}

/// Reads clauses up to the end of the line, or the start of another sentence. The first has `time`
/// and `before` in front of it.
fn read_clauses(
    cursor: &mut Cursor,
    sentence: &mut ParsedSentence,
    mut time: Option<Spanned<Ending>>,
    mut before: Separator,
) -> Result<(), Mistake> {
    loop {
        if time.is_none() {
            time = leading_time(cursor)?;
        }
        read_clause(cursor, sentence, time.take(), before)?;
        before = separator(cursor);
        while let Some(value) = post_in_body(cursor)? {
            let last = sentence.instructions.len() - 1;
            let span = sentence.instructions[last].span.start..cursor.span_from(cursor.at - 1).end;
            extend_last_clause(&mut sentence.instructions, value, span);
            before = separator(cursor);
        }
        if cursor.is_done() || cursor.sees(OTHERWISE) {
            return Ok(());
        }
        if cursor.sees("unless") && sentence.unless.is_none() && before != Separator::FullStop {
            sentence.unless = if_phrase(cursor, "unless")?;
            cursor.skip_marks(".");
            return Ok(());
        }
        if cursor.sees(IF) {
            return read_late_condition(cursor, sentence, before);
        }
        match before {
            Separator::Nothing
                if !sees_verb(cursor) && !matches!(cursor.look_ahead(start_time), Ok(Some(_))) =>
            {
                return Err(unexpected_word(cursor));
            }
            // Only a full stop ends an `if` order, or it would be unclear whom the "if" governs.
            Separator::Pause | Separator::Then
                if sentence.when.is_none() && sees_subject(cursor) =>
            {
                return check_is_not_timed(cursor, sentence, before);
            }
            Separator::FullStop if sees_subject(cursor) || sees_own_condition(cursor) => {
                return Ok(());
            }
            _ if sentence.when.is_none() && sees_time_and_subject(cursor) => return Ok(()),
            _ => {}
        }
    }
}

/// Fails if the unit that is named next might be meant to wait: after "then", or after a time that
/// stood at the head of the line.
fn check_is_not_timed(
    cursor: &Cursor,
    sentence: &ParsedSentence,
    before: Separator,
) -> Result<(), Mistake> {
    let first = &sentence.instructions[0];
    let is_timed = first.value.is_timing() && first.span.end <= sentence.subject_span.start;
    if before != Separator::Then && !is_timed {
        return Ok(());
    }
    Err(cursor.mistake(
        "it is not clear when this unit is to start",
        "Give it a line of its own, with any time, as in: reserve: advance 3 when vanguard arrives.",
    ))
}

/// Adds to the last clause, which now runs over `span`.
fn extend_last_clause(
    instructions: &mut Vec<Spanned<Instruction>>,
    value: Instruction,
    span: Range<usize>,
) {
    for instruction in instructions
        .iter_mut()
        .filter(|instruction| instruction.span.start == span.start)
    {
        instruction.span = span.clone();
    }
    instructions.push(Spanned { value, span });
}

/// Reads a clause, with any time after it. `leading` is a time that stood before it.
fn read_clause(
    cursor: &mut Cursor,
    sentence: &mut ParsedSentence,
    leading: Option<Spanned<Ending>>,
    before: Separator,
) -> Result<(), Mistake> {
    let start = cursor.at;
    let follows_move = before == Separator::Pause
        && sentence
            .instructions
            .last()
            .is_some_and(|last| last.value.is_move());
    if follows_move && cursor.sees("in") {
        return Err(cursor.mistake(
            "this may be how to move, or what to do after",
            "Leave out the comma, or write \"then form\".",
        ));
    }
    let mut values = clause(cursor)?;
    let (trailing, end) = times_after_clause(cursor)?;
    let span = cursor.span_from(start);
    if leading.is_some() && trailing.is_some() {
        return Err(Mistake::new(
            span,
            "this has two times to start",
            "Keep one, or join them with \"and\".",
        ));
    }
    if let Some(ending) = end {
        end_with(&mut values, ending).map_err(|cause| {
            Mistake::new(
                span.clone(),
                cause,
                "Put the time with a move, a mission or \"hold\".",
            )
        })?;
    }
    if let Some(time) = leading.or(trailing.map(|value| Spanned {
        value,
        span: span.clone(),
    })) {
        let is_first_fire = !sentence
            .instructions
            .iter()
            .any(|earlier| is_about_fire(&earlier.value));
        let value = match &values[..] {
            [Instruction::Fire(fire)] if *fire != Fire::Hold && is_first_fire => {
                Instruction::Limit(Limit::FireWhen(as_condition(cursor, time.value)))
            }
            [Instruction::Limit(_)] => {
                return Err(Mistake::new(
                    span,
                    "a limit lasts as long as its order, and cannot wait",
                    "Send it by itself when the time comes.",
                ));
            }
            _ if before == Separator::Then => Instruction::Step(Step::Until(Until {
                ending: time.value,
                covers: 0,
            })),
            _ => Instruction::When(time.value),
        };
        sentence.instructions.push(Spanned {
            value,
            span: time.span,
        });
    }
    for value in values {
        if value.is_move() {
            check_not_held(cursor, sentence, start)?;
        }
        sentence.instructions.push(Spanned {
            value,
            span: span.clone(),
        });
    }
    Ok(())
}

/// Fails if the move that starts at `start` is in the same stage as a "hold".
fn check_not_held(
    cursor: &Cursor,
    sentence: &mut ParsedSentence,
    start: usize,
) -> Result<(), Mistake> {
    let is_hold = |instruction: &Spanned<Instruction>| instruction.value == Instruction::Hold;
    let mut stage = sentence
        .instructions
        .iter()
        .rev()
        .take_while(|earlier| !earlier.value.is_timing());
    if !stage.any(is_hold) {
        return Ok(());
    }
    if !cursor.sees(IF) {
        return Err(cursor.mistake_from(
            start,
            "this line says both to hold and to move",
            "Drop one of the two, or say how long to hold, as in: hold until turn 4, then advance.",
        ));
    }
    // "Hold, and charge if ...": the hold can only be the plain order, which needs no words.
    sentence.instructions.retain(|earlier| !is_hold(earlier));
    Ok(())
}

/// Deals with an "if" after a clause. It governs this sentence if no order follows it. Otherwise
/// it starts the next, and is left unread.
fn read_late_condition(
    cursor: &mut Cursor,
    sentence: &mut ParsedSentence,
    separator: Separator,
) -> Result<(), Mistake> {
    let start = cursor.at;
    let when = if_phrase(cursor, IF)?;
    let ends_sentence = cursor.is_done() || cursor.sees(OTHERWISE) || cursor.sees_mark(".");
    if ends_sentence && sentence.when.is_none() {
        sentence.when = when;
        cursor.skip_marks(".");
        return Ok(());
    }
    if !ends_sentence && separator != Separator::Nothing {
        cursor.at = start;
        return Ok(());
    }
    Err(cursor.mistake_from(
        start,
        "it is not clear what this \"if\" governs",
        "Give each \"if\" a line of its own, as in: unit if enemy within 12: form line",
    ))
}
