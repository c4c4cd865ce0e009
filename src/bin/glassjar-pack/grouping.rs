//! Decides which entries share a pack.
//!
//! Entries that the same training programs use start as one group. Then the two groups whose union saves most are
//! merged, over and over: programs that use both save a request, and those that use one download the other in vain.
//! What no program uses is cut into runs of neighbouring names.

use std::collections::{BTreeMap, BTreeSet};

use crate::jdk::Contents;
use crate::training::Use;

/// What a request costs, in uncompressed bytes that could be downloaded instead.
const REQUEST_BYTES: i64 = 300_000;

/// The uncompressed size that packs of unused entries stay under, unless one entry is larger.
const RUN_BYTES: usize = 600_000;

/// Any program may want a class from these that only one training program happened to use.
const CORE_FOLDERS: [&str; 3] = ["java/", "sun/", "jdk/internal/"];

/// Outside the core, a group or an entry of this size stays alone, so that such a program does not download it too.
const BULK_BYTES: usize = 700_000;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Part {
    Core,
    Other,
    Alone(usize),
}

#[derive(Default)]
pub struct Group {
    /// The training programs that need it.
    pub users: BTreeSet<&'static str>,
    pub entries: Vec<usize>,
    bytes: usize,
}

pub fn group(contents: &Contents, uses: &[Use]) -> Vec<Group> {
    let mut alike: BTreeMap<(BTreeSet<&str>, Part), Group> = BTreeMap::new();
    let mut unused = Vec::new();
    for (number, entry) in contents.entries.iter().enumerate() {
        let users: BTreeSet<_> = uses.iter().filter(|it| it.entries.contains(&number)).map(|it| it.name).collect();
        if users.is_empty() {
            unused.push(number);
        } else {
            let is_core = CORE_FOLDERS.iter().any(|folder| entry.name.starts_with(folder));
            let part = match is_core {
                true => Part::Core,
                false if entry.bytes.len() > BULK_BYTES => Part::Alone(number),
                false => Part::Other,
            };
            alike
                .entry((users.clone(), part))
                .or_insert(Group { users, ..Group::default() })
                .add(number, entry.bytes.len());
        }
    }
    let (bulk, small): (Vec<_>, Vec<_>) =
        alike.into_iter().partition(|((_, part), group)| *part != Part::Core && group.bytes > BULK_BYTES);
    let mut groups: Vec<Group> = small.into_iter().map(|(_, group)| group).collect();
    while let Some((kept, merged)) = best_merge(&groups, uses) {
        let merged = groups.remove(merged);
        groups[kept].users.extend(merged.users);
        groups[kept].entries.extend(merged.entries);
        groups[kept].bytes += merged.bytes;
    }
    groups.extend(bulk.into_iter().map(|(_, group)| group));
    groups.extend(runs(contents, unused));
    groups
}

impl Group {
    fn add(&mut self, entry: usize, bytes: usize) {
        self.entries.push(entry);
        self.bytes += bytes;
    }
}

fn best_merge(groups: &[Group], uses: &[Use]) -> Option<(usize, usize)> {
    let saving = |first: &Group, second: &Group| -> i64 {
        let saving_for = |program: &Use| match (first.users.contains(program.name), second.users.contains(program.name))
        {
            (true, true) => REQUEST_BYTES,
            (true, false) => -(second.bytes as i64),
            (false, true) => -(first.bytes as i64),
            (false, false) => 0,
        };
        uses.iter().map(|program| program.weight as i64 * saving_for(program)).sum()
    };
    // Going by the saving per byte moved lets the small groups settle first, each beside its closest kin.
    let pairs = (0..groups.len()).flat_map(|second| (0..second).map(move |first| (first, second)));
    let rated = pairs.map(|(first, second)| {
        let smaller = groups[first].bytes.min(groups[second].bytes) + 1;
        (saving(&groups[first], &groups[second]) as f64 / smaller as f64, (first, second))
    });
    rated.filter(|&(rate, _)| rate > 0.0).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, pair)| pair)
}

/// Cuts entries into runs by container, folder and name. A folder is split only if it alone is too large, and then
/// never between a class and its nested classes.
fn runs(contents: &Contents, entries: Vec<usize>) -> Vec<Group> {
    let mut folders = BTreeMap::<(usize, &str), BTreeMap<(&str, &str), Group>>::new();
    for number in entries {
        let entry = &contents.entries[number];
        let (folder, name) = entry.name.rsplit_once('/').unwrap_or(("", &entry.name));
        let family = name.split_once('$').map_or(name.trim_end_matches(".class"), |(outer, _)| outer);
        let folder = folders.entry((entry.container, folder)).or_default();
        folder.entry((language_of(family), family)).or_default().add(number, entry.bytes.len());
    }
    let mut runs = vec![Group::default()];
    for families in folders.into_values() {
        let mut upcoming = Some(families.values().map(|family| family.bytes).sum());
        for family in families.into_values() {
            let wanted = upcoming.take().unwrap_or(family.bytes);
            if runs.last().is_some_and(|run| run.bytes > RUN_BYTES / 8 && run.bytes + wanted > RUN_BYTES) {
                runs.push(Group::default());
            }
            if let Some(run) = runs.last_mut() {
                run.entries.extend(family.entries);
                run.bytes += family.bytes;
            }
        }
    }
    runs
}

/// The `zh` of a resource bundle such as `FormatData_zh_CN`: a program needs several bundles of one language.
fn language_of(name: &str) -> &str {
    let suffix = name.split(['_', '.']).nth(1).filter(|_| name.contains('_')).unwrap_or_default();
    if suffix.len() <= 3 && suffix.bytes().all(|letter| letter.is_ascii_lowercase()) { suffix } else { "" }
}
