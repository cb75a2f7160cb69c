//! A filter as named texts: the options of a command, the parameters of a route and the keywords of Python.

use super::{Condition, Filter, OPTIONS};
use crate::go::ParseError;

/// The options that are on or off, as [`OPTIONS`] has the others.
const FLAGS: [[&str; 3]; 3] = [
    ["exact", "", "Players' names must match whole, even if nobody has that whole name"],
    ["main_line", "", "Leave out variations"],
    ["records", "", "Take each record for a game of its own, though it is a copy"],
];

impl Filter {
    /// Whether a filter has an option of this name, such as `min_rank`.
    pub fn is_option(name: &str) -> bool {
        OPTIONS.iter().chain(&FLAGS).any(|option| option[0] == name)
    }

    /// The filter with one more option, as a user has typed it.
    ///
    /// ```
    /// use okonomi::Filter;
    ///
    /// let filter = Filter::new().with_option("min_rank", "7p")?;
    /// assert_eq!(filter, Filter::new().min_rank("7p".parse()?));
    /// assert_eq!(filter.options(), [("min_rank", "7p".to_owned())]);
    /// # Ok::<(), okonomi::go::ParseError>(())
    /// ```
    pub fn with_option(self, name: &str, text: &str) -> Result<Self, ParseError> {
        Ok(match name {
            "exact" => self.exact(is_on(text)?),
            "main_line" => self.main_line(is_on(text)?),
            "records" => self.records(is_on(text)?),
            _ => self.with(Condition::read(name, text)?),
        })
    }

    /// Whether one of its [options](Filter::options) has this name.
    pub fn has_option(&self, name: &str) -> bool {
        self.options().iter().any(|&(own, _)| own == name)
    }

    /// The options that make this filter.
    pub fn options(&self) -> Vec<(&'static str, String)> {
        let flags = FLAGS.iter().zip([self.exact, self.main_line, self.records]);
        let flags = flags.filter(|&(_, is_on)| is_on).map(|(flag, _)| (flag[0], "true".to_owned()));
        self.conditions.iter().map(Condition::written).chain(flags).collect()
    }
}

/// Reads a flag. In a query string its name alone turns it on.
pub(crate) fn is_on(text: &str) -> Result<bool, ParseError> {
    match text {
        "" | "1" | "true" => Ok(true),
        "0" | "false" => Ok(false),
        _ => Err(ParseError::expected("true or false", text)),
    }
}

/// An option that a command has declared for itself before, as `lookup` has `--size`, is no filter there.
#[cfg(feature = "cli")]
impl clap::Args for Filter {
    fn augment_args(mut command: clap::Command) -> clap::Command {
        for &[name, shown, help] in OPTIONS.iter().chain(&FLAGS) {
            if command.get_arguments().any(|own| own.get_id() == name) {
                continue;
            }
            let arg = clap::Arg::new(name).long(name.replace('_', "-")).help(help).help_heading("Filters");
            let arg = arg.value_parser(move |text: &str| Self::new().with_option(name, text));
            command = command.arg(match shown {
                "" => arg.num_args(0).default_missing_value("true"),
                "IDS" | "PROPERTY=TEXT" => arg.value_name(shown).action(clap::ArgAction::Append),
                _ => arg.value_name(shown).allow_negative_numbers(true),
            });
        }
        command
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        Self::augment_args(command)
    }
}

#[cfg(feature = "cli")]
impl clap::FromArgMatches for Filter {
    fn from_arg_matches(matches: &clap::ArgMatches) -> Result<Self, clap::Error> {
        let mut filter = Self::new();
        for &[name, shown, _] in OPTIONS.iter().chain(&FLAGS) {
            let Ok(Some(given)) = matches.try_get_many::<Self>(name) else { continue };
            if shown == "IDS" {
                // The ids of all repeats are one list.
                let lists: Vec<_> = given.flat_map(Self::options).map(|(_, list)| list).collect();
                let joined = filter.with_option(name, &lists.join(","));
                filter =
                    joined.map_err(|error| clap::Error::raw(clap::error::ErrorKind::InvalidValue, error))?;
            } else {
                filter = given.cloned().fold(filter, Self::and);
            }
        }
        Ok(filter)
    }

    fn update_from_arg_matches(&mut self, matches: &clap::ArgMatches) -> Result<(), clap::Error> {
        *self = Self::from_arg_matches(matches)?;
        Ok(())
    }
}
