//! Which valid names are most like one that is not valid.

use inkdex_text::paths::name_key;

/// Up to this many names are all compared. Of more, only the neighbours of the one asked for are.
const FEW_NAMES: usize = 128;
/// How many neighbours on each side.
const NEIGHBOURS: usize = 6;

/// A list of names, sorted from both ends. A slip changes one end of a name at most, so the name
/// meant lies next to it in one of the orders, and a look-up costs the same in a list of any length.
#[derive(Clone, Debug)]
pub(crate) struct NameFinder {
    /// The names as they compare, in the order given.
    keys: Vec<String>,
    /// Each key forwards, and each backwards, with its number.
    orders: [Vec<(String, usize)>; 2],
}

impl NameFinder {
    pub fn new(names: &[String]) -> Self {
        let keys = Vec::from_iter(names.iter().map(|name| name_key(name)));
        let orders = [0, 1].map(|end| {
            let mut order = Vec::from_iter(keys.iter().map(|key| from_end(key, end)).zip(0..));
            order.sort_unstable();
            order
        });
        Self { keys, orders }
    }

    /// The numbers of the names most like `asked`, best first. One that holds it or that it holds leads.
    pub fn nearest(&self, asked: &str) -> impl Iterator<Item = usize> + use<> {
        let asked = name_key(&asked[..asked.floor_char_boundary(100)]);
        let reach = if self.keys.len() <= FEW_NAMES { FEW_NAMES } else { NEIGHBOURS };
        let neighbours = self.orders.iter().zip(0..).flat_map(|(order, end)| {
            let wanted = from_end(&asked, end);
            let at = order.partition_point(|(key, _)| *key < wanted);
            &order[at.saturating_sub(reach)..order.len().min(at + reach)]
        });
        let mut numbers = Vec::from_iter(neighbours.map(|&(_, number)| number));
        numbers.sort_unstable();
        numbers.dedup();
        let likeness = |name: &String| {
            let is_part =
                asked.len().min(name.len()) > 2 && (asked.contains(name) || name.contains(&asked));
            strsim::normalized_damerau_levenshtein(&asked, name) + if is_part { 0.5 } else { 0.0 }
        };
        let mut ranked =
            Vec::from_iter(numbers.into_iter().map(|nth| (likeness(&self.keys[nth]), nth)));
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        ranked.into_iter().map(|(_, number)| number)
    }
}

fn from_end(key: &str, end: usize) -> String {
    if end == 0 { key.to_owned() } else { key.chars().rev().collect() }
}
