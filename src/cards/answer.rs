//! Answers, which are cards joined by operators: reading what a player typed, working it out, and printing it.

use std::rc::Rc;

use super::hand::card_named;
use super::step::written;
use super::{Fraction, Hand, Mistake, MistakeKind, Operator, Rules, Step};

const MAX_CHARACTERS: usize = 1000;
const MAX_DEPTH: usize = 32;

#[derive(Debug)]
pub(super) struct Answer {
    pub expression: Expression,
    /// The number that an `=` at either end says it makes.
    pub claim: Option<i32>,
}

pub(super) fn parse(text: &str, rules: Rules) -> Result<Answer, Mistake> {
    let characters: Vec<char> = text.chars().take(MAX_CHARACTERS + 1).map(plain).collect();
    if characters.len() > MAX_CHARACTERS {
        let cause = format!("the answer has more than {MAX_CHARACTERS} characters");
        return Err(Mistake::new(MistakeKind::TooLong, cause));
    }
    let mut parser = Parser { characters, at: 0, depth: 0, rules };
    let opening = parser.opening_claim();
    let expression = parser.chain(false)?;
    let closing = (parser.skip('=') && opening.is_none() && !parser.skip('?') && parser.peek().is_some())
        .then(|| parser.number())
        .transpose()?;
    match parser.peek() {
        None => Ok(Answer { expression, claim: opening.or(closing) }),
        Some(_) => Err(parser.expected(if closing.is_some() { "the end" } else { "+, -, * or /" })),
    }
}

/// The ASCII character for what Chinese and Japanese keyboards, phones and word processors type in its place.
fn plain(c: char) -> char {
    match c {
        '！'..='～' => char::from((u32::from(c) - u32::from('！')) as u8 + b'!'),
        '−' | '‐'..='―' | 'ー' | '﹣' | '➖' => '-',
        '×' | '·' | '⋅' | '∙' | '•' | '・' | '∗' | '✕' | '✖' | '⨯' => '*',
        '÷' | '∕' | '⁄' | '➗' => '/',
        '➕' => '+',
        '【' | '〔' | '「' => '[',
        '】' | '〕' | '」' => ']',
        // It follows a sign that was picked as an emoji.
        '\u{FE0F}' => ' ',
        _ => c,
    }
}

struct Parser {
    characters: Vec<char>,
    at: usize,
    depth: usize,
    rules: Rules,
}

impl Parser {
    /// Reads a start such as `24 =`, if the text has one.
    fn opening_claim(&mut self) -> Option<i32> {
        let claim = self.number().ok().filter(|_| self.skip('='));
        if claim.is_none() {
            self.at = 0;
        }
        claim
    }

    /// A product if `is_tight`, else a sum. Left to right there is no precedence, and the sum takes all.
    fn chain(&mut self, is_tight: bool) -> Result<Expression, Mistake> {
        let is_flat = self.rules == Rules::LeftToRight;
        let link = |this: &mut Self| if is_tight || is_flat { this.operand() } else { this.chain(true) };
        let mut left = link(self)?;
        while let Some((operator, len)) =
            self.operator().filter(|next| is_flat || next.0.is_tight() == is_tight)
        {
            self.at += len;
            left = Expression::join(left, operator, link(self)?);
        }
        Ok(left)
    }

    /// The next operator, and how many characters it takes: a bracket beside a card or another bracket needs none.
    fn operator(&mut self) -> Option<(Operator, usize)> {
        let follows_bracket = self.characters[..self.at]
            .iter()
            .rfind(|c| !c.is_whitespace())
            .is_some_and(|&c| ")]}".contains(c));
        match self.peek()? {
            '+' => Some((Operator::Add, 1)),
            '-' => Some((Operator::Subtract, 1)),
            '*' | 'x' | 'X' => Some((Operator::Multiply, 1)),
            '/' | ':' => Some((Operator::Divide, 1)),
            next if "([{".contains(next) || (follows_bracket && "0123456789AJQKajqk".contains(next)) => {
                Some((Operator::Multiply, 0))
            }
            _ => None,
        }
    }

    fn operand(&mut self) -> Result<Expression, Mistake> {
        match self.peek() {
            Some('(') => self.bracketed(')'),
            Some('[') => self.bracketed(']'),
            Some('{') => self.bracketed('}'),
            Some('0'..='9') => {
                let column = self.at + 1;
                let card = card_named(&self.digits()).map(Expression::Card);
                card.ok_or_else(|| Mistake::new(MistakeKind::WrongCards, "no card is that high").at(column))
            }
            other => {
                let card = other.and_then(|letter| card_named(letter.encode_utf8(&mut [0; 4])));
                let card = card.ok_or_else(|| self.expected("a card"))?;
                self.at += 1;
                Ok(Expression::Card(card))
            }
        }
    }

    fn bracketed(&mut self, closer: char) -> Result<Expression, Mistake> {
        if self.rules == Rules::LeftToRight {
            return Err(self.mistake(MistakeKind::Syntax, "left to right, there are no brackets".into()));
        }
        if self.depth == MAX_DEPTH {
            return Err(self.mistake(MistakeKind::TooLong, format!("brackets are over {MAX_DEPTH} deep")));
        }
        self.at += 1;
        self.depth += 1;
        let inner = self.chain(false)?;
        self.depth -= 1;
        if self.skip(closer) { Ok(inner) } else { Err(self.expected(&format!("+, -, *, / or {closer:?}"))) }
    }

    fn number(&mut self) -> Result<i32, Mistake> {
        let sign = if self.skip('-') { -1 } else { 1 };
        let mistake = self.expected("the value");
        self.digits().parse().map(|size: i32| sign * size).map_err(|_| mistake)
    }

    fn digits(&mut self) -> String {
        let digits: String = self.characters[self.at..].iter().take_while(|c| c.is_ascii_digit()).collect();
        self.at += digits.len();
        digits
    }

    /// Moves on to the next character that is not a space.
    fn peek(&mut self) -> Option<char> {
        self.at += self.characters[self.at..].iter().take_while(|c| c.is_whitespace()).count();
        self.characters.get(self.at).copied()
    }

    fn skip(&mut self, expected: char) -> bool {
        let is_next = self.peek() == Some(expected);
        self.at += usize::from(is_next);
        is_next
    }

    fn expected(&mut self, what: &str) -> Mistake {
        match self.peek() {
            Some(found) => self.mistake(MistakeKind::Syntax, format!("expected {what}, found {found:?}")),
            None => self.mistake(MistakeKind::Unfinished, format!("expected {what}, found the end")),
        }
    }

    fn mistake(&self, kind: MistakeKind, explanation: String) -> Mistake {
        Mistake::new(kind, explanation).at(self.at + 1)
    }
}

#[derive(Clone, Debug)]
pub(super) enum Expression {
    Card(u8),
    Joined(Rc<(Self, Operator, Self)>),
}

impl Expression {
    pub fn join(left: Self, operator: Operator, right: Self) -> Self {
        Self::Joined(Rc::new((left, operator, right)))
    }

    /// The cards in the order in which they are written.
    pub fn cards(&self) -> Vec<u8> {
        match self {
            Self::Card(card) => vec![*card],
            Self::Joined(parts) => [parts.0.cards(), parts.2.cards()].concat(),
        }
    }

    /// The value of an expression of at most four cards. Appends each allowed step to `steps`.
    pub fn evaluate(&self, rules: Rules, steps: &mut Vec<Step>) -> Result<Fraction, Mistake> {
        let (left, operator, right) = match self {
            Self::Card(card) => return Ok(Fraction::of_card(*card)),
            Self::Joined(parts) => &**parts,
        };
        let left = left.evaluate(rules, steps)?;
        let right = right.evaluate(rules, steps)?;
        let result = rules.step(left, *operator, right);
        let result = result.map_err(|foul| forbidden(&written(left, *operator, right), foul))?;
        steps.push(Step { left, operator: *operator, right, result });
        Ok(result)
    }

    /// The text, with only the brackets that these rules need to give it the same value.
    ///
    /// `a * (b / c)` loses its brackets. That is safe under [`Rules::Whole`]: `c` also divides `a * b`.
    pub fn text(&self, rules: Rules) -> String {
        let (left, operator, right) = match self {
            Self::Card(card) => return card.to_string(),
            Self::Joined(parts) => &**parts,
        };
        let operand = |part: &Self, is_inverted: bool| {
            let needs_brackets = match part {
                Self::Joined(inner) if rules != Rules::LeftToRight => {
                    if inner.1.is_tight() == operator.is_tight() { is_inverted } else { operator.is_tight() }
                }
                _ => false,
            };
            if needs_brackets { format!("({})", part.text(rules)) } else { part.text(rules) }
        };
        format!("{} {operator} {}", operand(left, false), operand(right, operator.is_inverse()))
    }
}

/// The mistake of taking a step that [`Rules::step`] refuses.
fn forbidden(step: &str, kind: MistakeKind) -> Mistake {
    let fault = match kind {
        MistakeKind::InexactDivision => "leaves a remainder, which these rules forbid",
        MistakeKind::NegativeStep => "goes below zero, which these rules forbid",
        _ => "divides by zero",
    };
    Mistake::new(kind, format!("the step {step} {fault}"))
}

/// What is wrong with using these cards, in this order.
pub(super) fn mistake_in_cards(used: &[u8], hand: Hand, rules: Rules) -> Option<Mistake> {
    let mut unused = hand.cards().to_vec();
    let mut extra = Vec::new();
    for &card in used {
        match unused.iter().position(|&held| held == card) {
            Some(place) => drop(unused.remove(place)),
            None => extra.push(card),
        }
    }
    // A hand that was made of fewer than four cards ends in zeros, and its code cannot tell them from cards.
    let padding = hand.cards().iter().rev().take_while(|&&card| card == 0).count();
    if padding > 0 && unused.iter().filter(|&&card| card == 0).count() >= padding {
        let given = 4 - padding;
        let cause =
            format!("the hand has {given} of its four cards; if the zeros in {hand} are cards, use them too");
        return Some(Mistake::new(MistakeKind::WrongCards, cause));
    }
    let faults: Vec<_> = [("left out", unused), ("extra", extra)]
        .into_iter()
        .filter(|(_, cards)| !cards.is_empty())
        .map(|(label, cards)| cards.iter().fold(format!("{label}:"), |text, card| format!("{text} {card}")))
        .collect();
    if !faults.is_empty() {
        let cause = format!("use each of {hand} once ({})", faults.join("; "));
        Some(Mistake::new(MistakeKind::WrongCards, cause))
    } else if rules == Rules::LeftToRight && used != hand.cards() {
        Some(Mistake::new(MistakeKind::WrongOrder, format!("take the cards as they lie: {hand}")))
    } else {
        None
    }
}
