//! Comparing names as people type them.

/// Each letter, and its forms with accents or a stroke.
const ACCENTED: &[(char, &str)] = &[
    ('a', "àáâãäåāăąǎǟǡǻȁȃȧḁạảấầẩẫậắằẳẵặ"),
    ('b', "ḃḅḇ"),
    ('c', "çćĉċčḉ"),
    ('d', "ďḋḍḏḑḓđ"),
    ('e', "èéêëēĕėęěȅȇȩḕḗḙḛḝẹẻẽếềểễệ"),
    ('f', "ḟ"),
    ('g', "ĝğġģǧǵḡ"),
    ('h', "ĥȟḣḥḧḩḫẖħ"),
    ('i', "ìíîïĩīĭįǐȉȋḭḯỉịı"),
    ('j', "ĵǰ"),
    ('k', "ķǩḱḳḵ"),
    ('l', "ĺļľḷḹḻḽł"),
    ('m', "ḿṁṃ"),
    ('n', "ñńņňǹṅṇṉṋ"),
    ('o', "òóôõöōŏőơǒǫǭȍȏȫȭȯȱṍṏṑṓọỏốồổỗộớờởỡợøǿ"),
    ('p', "ṕṗ"),
    ('r', "ŕŗřȑȓṙṛṝṟ"),
    ('s', "śŝşšșṡṣṥṧṩ"),
    ('t', "ţťțṫṭṯṱẗ"),
    ('u', "ùúûüũūŭůűųưǔǖǘǚǜȕȗṳṵṷṹṻụủứừửữự"),
    ('v', "ṽṿ"),
    ('w', "ŵẁẃẅẇẉẘ"),
    ('x', "ẋẍ"),
    ('y', "ýÿŷȳẏẙỳỵỷỹ"),
    ('z', "źżžẑẓẕ"),
    ('α', "ά"),
    ('ε', "έ"),
    ('η', "ή"),
    ('ι', "ΐίϊ"),
    ('ο', "ό"),
    ('υ', "ΰϋύ"),
    ('ω', "ώ"),
    ('ϒ', "ϓϔ"),
    ('г', "ѓ"),
    ('е', "ѐё"),
    ('и', "йѝ"),
    ('к', "ќ"),
    ('у', "ў"),
    ('і', "ї"),
];

/// A player's name in the form in which whole names are compared: without case, accents, spaces, hyphens and
/// apostrophes.
///
/// ```
/// assert_eq!(okonomi::plain_name("Ō Ch'ang-ho"), "ochangho");
/// ```
pub fn plain_name(name: &str) -> String {
    if name.is_ascii() {
        let mut plain = name.to_ascii_lowercase();
        plain.retain(|letter| !is_ignored(letter));
        return plain;
    }
    plain_letters(name).collect()
}

/// The letters of [`plain_name`].
pub(crate) fn plain_letters(name: &str) -> impl Iterator<Item = char> {
    small_letters(name).filter(|&letter| !is_ignored(letter)).map(without_accent)
}

/// Text in small letters.
pub(crate) fn fold(text: &str) -> String {
    if text.is_ascii() { text.to_ascii_lowercase() } else { small_letters(text).collect() }
}

/// Whether a text has a part that is in small letters, in any case.
pub(crate) fn folded_contains(text: &str, part: &str) -> bool {
    if text.is_ascii() && !part.is_empty() {
        return text
            .as_bytes()
            .windows(part.len())
            .any(|window| window.eq_ignore_ascii_case(part.as_bytes()));
    }
    fold(text).contains(part)
}

/// Letter by letter, so that a part folds as it does within the whole.
fn small_letters(text: &str) -> impl Iterator<Item = char> {
    text.chars().flat_map(char::to_lowercase).map(|letter| if letter == 'ς' { 'σ' } else { letter })
}

fn is_ignored(letter: char) -> bool {
    let is_hyphen = matches!(letter, '-' | '\u{ad}' | '\u{2010}'..='\u{2015}');
    let is_apostrophe = matches!(letter, '\'' | '`' | '´' | 'ʻ' | 'ʼ' | '‘' | '’');
    let is_accent = matches!(letter, '\u{300}'..='\u{36f}');
    letter.is_whitespace() || is_hyphen || is_apostrophe || is_accent
}

fn without_accent(letter: char) -> char {
    if !matches!(letter, 'à'..='ỹ') {
        return letter;
    }
    ACCENTED.iter().find(|(_, forms)| forms.contains(letter)).map_or(letter, |&(plain, _)| plain)
}
