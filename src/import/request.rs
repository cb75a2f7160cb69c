//! What to import and how, and whether a sync of it is safe.

use std::io::ErrorKind::NotFound;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::{fmt, fs};

use super::{Feed, Items, Parsing, has_game_files, run_job};
use crate::engine::pipeline;
use crate::files::{
    ImportEvent, ImportReport, Known, Observer, Reach, Rules, as_typed, folder_label, name_of_file,
};
use crate::games::Skip;
use crate::sgf::Encoding;
use crate::store::{Error, ErrorKind, Result, SyncRefusal, Writer};

/// What to import and how, for [`Writer::import_with`](crate::Writer::import_with).
///
/// ```
/// use okonomi::{Import, Options, Writer};
/// use okonomi::games::Skip;
/// # let folder = tempfile::tempdir()?;
///
/// let record = "(;SZ[9]PB[Ada];B[ee];W[cc])";
/// let import = Import::new().reader("club.sgf", record.as_bytes()).source("the club").skip(Skip::None);
/// assert_eq!(Writer::open(&folder, Options::new())?.import_with(import)?.games, 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use]
pub struct Import<'a> {
    inputs: Vec<Input<'a>>,
    rules: Rules,
    observer: Observer<'a>,
}

pub(super) enum Input<'a> {
    Path(PathBuf),
    Stream(String, Box<dyn Read + 'a>),
}

impl<'a> Import<'a> {
    /// Nothing to import yet, with identical games skipped and faults repaired where they can be.
    pub fn new() -> Self {
        Self { inputs: Vec::new(), rules: Rules::default(), observer: Box::new(|_| {}) }
    }

    /// Adds a file of any name, or the files at any depth of a folder that have one of the
    /// [extensions of game records](crate::formats::Format::EXTENSIONS).
    ///
    /// With the `archives` feature a file may be a zip or a tar, and may be compressed with gzip, xz, bzip2 or
    /// Zstandard. In a folder, its name has to say so.
    pub fn path(mut self, path: impl AsRef<Path>) -> Self {
        self.inputs.push(Input::Path(path.as_ref().to_owned()));
        self
    }

    /// Adds a stream, which is read as a file with this name.
    pub fn reader(mut self, name: &str, reader: impl Read + 'a) -> Self {
        self.inputs.push(Input::Stream(name.to_owned(), Box::new(reader)));
        self
    }

    /// Who is credited with the games' comments. Without it that is each game's annotator, else its file.
    pub fn source(mut self, source: &str) -> Self {
        self.rules.source = Some(source.to_owned());
        self
    }

    /// Which games are left out because the store has them. With [`Skip::None`] nothing is linked either.
    pub fn skip(mut self, skip: Skip) -> Self {
        self.rules.skip = skip;
        self
    }

    /// Whether a game that would get a warning is rejected instead.
    pub fn strict(mut self, strict: bool) -> Self {
        self.rules.strict = strict;
        self
    }

    /// Whether the games that have left the files that are read are removed too. A file that is cut off, or has a
    /// game that cannot be read, loses none. A stream stands for the games that are stored under its name and source,
    /// and came from no folder.
    ///
    /// No added comment or edit is lost. They wait for the game, and it has them again if it comes back in any file.
    /// Meanwhile its comments are on their positions.
    pub fn replace(self, replace: bool) -> Self {
        self.reaching(Reach::Files, replace)
    }

    fn reaching(mut self, reach: Reach, is_wanted: bool) -> Self {
        match is_wanted {
            true => self.rules.reach = self.rules.reach.max(reach),
            false if self.rules.reach == reach => self.rules.reach = Reach::Versions,
            false => {}
        }
        self
    }

    /// Whether the games that were removed from the store come back, if the files have them.
    pub fn restore(mut self, restore: bool) -> Self {
        self.rules.restore = restore;
        self
    }

    /// Whether the store is made to follow the inputs: as with [`Import::replace`], but the games of deleted files
    /// are removed too. Files that have not changed are hashed and not parsed.
    ///
    /// A folder that is missing or empty is an [`Error::Sync`], and nothing changes. So is a new one, if a folder that
    /// the store's games came from is missing. To see what a sync would do, read its report and drop the writer
    /// without a commit.
    ///
    /// ```
    /// use okonomi::{Import, Options, Writer};
    /// # let store = tempfile::tempdir()?;
    ///
    /// let writer = Writer::open(&store, Options::new())?;
    /// let sync = || writer.import_with(Import::new().path("examples/games").sync(true));
    /// assert_eq!(sync()?.games, 36);
    /// assert_eq!(sync()?.unchanged, 36);
    /// writer.commit()?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn sync(self, sync: bool) -> Self {
        self.reaching(Reach::Folders, sync)
    }

    /// Whether a sync of a folder that is missing, or has no game files, removes all the games that came from it.
    pub fn allow_empty(mut self, allow: bool) -> Self {
        self.rules.allow_empty = allow;
        self
    }

    /// Tells a sync that its folder is the one that was imported from this path, and has moved since.
    pub fn moved_from(mut self, path: impl AsRef<Path>) -> Self {
        self.rules.moved_from = Some(path.as_ref().to_owned());
        self
    }

    /// The encoding of the files, whatever they declare, and of the names in a zip that does not mark them as UTF-8.
    /// Only a byte order mark of UTF-16 overrules it.
    pub fn encoding(mut self, encoding: Encoding) -> Self {
        self.rules.encoding = Some(encoding);
        self
    }

    /// The most bytes that one archive or compressed file may unpack to. By default that is 8 GiB. It rises to
    /// 100 times the size of a large file, and falls to 1,100 times that of a small one, but not below 512 MiB.
    pub fn max_unpacked_bytes(mut self, bytes: u64) -> Self {
        self.rules.max_unpacked = Some(bytes);
        self
    }

    /// Is told of each problem and of progress, in order, on the caller's thread. It must not call the writer.
    pub fn observer(mut self, observer: impl FnMut(ImportEvent<'_>) + 'a) -> Self {
        self.observer = Box::new(observer);
        self
    }
}

impl Default for Import<'_> {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Import<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Import").field("rules", &self.rules).finish_non_exhaustive()
    }
}

impl Writer {
    /// Adds the games of a file, a folder or an archive, leaving out those that the store has. Another record of a
    /// game that it has is added, and [linked](Writer::dedupe) to that game. If a file has changed since it was
    /// imported, the new version of a game takes the place of the old one, with its added comments and edits.
    ///
    /// A file or a game that cannot be read is no error: it is in the report, and the rest are added.
    /// [`Writer::import_with`] has more choices.
    ///
    /// ```
    /// use okonomi::{Options, Writer};
    /// # let folder = tempfile::tempdir()?;
    ///
    /// let writer = Writer::open(&folder, Options::new())?;
    /// let report = writer.import("examples/games")?;
    /// writer.commit()?;
    /// assert_eq!(report.games, 36);
    /// report.problems.iter().for_each(|problem| eprintln!("{problem}"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn import(&self, path: impl AsRef<Path>) -> Result<ImportReport> {
        self.import_with(Import::new().path(path))
    }

    /// Adds the games of files, folders, archives and streams, in order. Within a folder that is the order of
    /// names, so ids never depend on the number of threads.
    pub fn import_with(&self, import: Import<'_>) -> Result<ImportReport> {
        let Import { mut inputs, rules, observer } = import;
        let path_of = |input: &Input<'_>| if let Input::Path(path) = input { root_of(path) } else { None };
        let roots: Vec<_> = inputs.iter().filter_map(path_of).collect();
        let moved_from =
            rules.moved_from.as_deref().filter(|_| rules.reach == Reach::Folders).and_then(root_of);
        if moved_from.is_some() && inputs.len() != 1 {
            return Err(Error::invalid(
                ErrorKind::Conflict,
                "give either one folder, or no place that it has moved from",
            ));
        }
        self.take_files(&roots, moved_from.as_deref(), &rules, observer, |known, threads, take| {
            if rules.reach == Reach::Folders {
                check_sync(&mut inputs, known, &rules)?;
            }
            let parsing = Parsing { rules: &rules, known };
            let mut append = |mut items: Items<'_>| items.try_for_each(&mut *take);
            let work = |job| run_job(job, parsing);
            pipeline(threads, work, &mut append, |pipeline| {
                Feed::new(parsing, &mut |job, weight| pipeline.submit(job, weight)).run(inputs, threads)
            })
        })
    }
}

/// The path by which a store knows a file or a folder, whether or not it is there.
fn root_of(path: &Path) -> Option<PathBuf> {
    if path.is_file() {
        name_of_file(path).path()
    } else {
        folder_label(path).map(|folder| PathBuf::from(&*folder))
    }
}

/// Refuses a sync that would take a disk that is away, or a folder that has moved, for deleted files. A folder that
/// is missing and may be so is taken out of the inputs.
fn check_sync(inputs: &mut Vec<Input<'_>>, known: &Known<'_>, rules: &Rules) -> Result<()> {
    let refuse = |refusal| Err(Error::Sync(refusal));
    for input in std::mem::take(inputs) {
        let Input::Path(path) = &input else {
            return Err(Error::invalid(ErrorKind::Conflict, "give either files and folders, or no sync"));
        };
        match fs::metadata(path).and_then(|found| found.is_dir().then(|| fs::read_dir(path)).transpose()) {
            Err(error) if error.kind() == NotFound && rules.allow_empty => continue,
            Err(error) => return refuse(SyncRefusal::Unreadable(path.clone(), error)),
            Ok(_) => {}
        }
        if path.is_dir() && !rules.allow_empty && !has_game_files(path) {
            let root = root_of(path).unwrap_or_default();
            let files = (0..known.files.len())
                .filter(|&file| known.path(file).is_some_and(|it| it.starts_with(&root)));
            match files.map(|file| known.games_of(file).len() as u64).sum() {
                0 => {}
                games => return refuse(SyncRefusal::Empty(path.clone(), games)),
            }
        }
        if known.files.is_empty() {
            if let Some(old) = &rules.moved_from {
                return refuse(SyncRefusal::UnknownFolder(root_of(old).unwrap_or_default()));
            }
            let missing = known.other_folders.iter().filter(|folder| !Path::new(folder).exists());
            let missing: Vec<_> = missing.map(|folder| as_typed(folder).into_owned()).collect();
            if !missing.is_empty() {
                return refuse(SyncRefusal::OtherFolder(path.clone(), missing));
            }
        }
        inputs.push(input);
    }
    Ok(())
}
