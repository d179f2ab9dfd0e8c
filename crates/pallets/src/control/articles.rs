//! The names by which requests ask for pallets.

use crate::instance::Instance;
use crate::store::Article;
use fxhash::FxHashMap;
use itertools::Itertools;

#[derive(Clone)]
pub struct Articles {
    /// By article. A cell on which none began has an empty one.
    names: Vec<String>,
    by_name: FxHashMap<String, Article>,
}

impl Articles {
    pub fn new(instance: &Instance) -> Articles {
        let name = |cell: usize| instance.labels.get(&cell).cloned().unwrap_or_else(|| (cell + 1).to_string());
        let names: Vec<String> = (0..instance.shape.area())
            .map(|cell| if instance.has_pallet(cell) { name(cell) } else { String::new() })
            .collect();
        let named = names.iter().enumerate().rev().filter(|(_, name)| !name.is_empty());
        // Of equal names the last stays, and a label goes before the number of a cell.
        let named = named.sorted_by_key(|(cell, _)| instance.labels.contains_key(cell));
        Articles { by_name: named.map(|(cell, name)| (name.clone(), cell as Article)).collect(), names }
    }

    /// A label is text, but a cell's number may have zeros in front.
    pub fn find(&self, name: &str) -> Option<Article> {
        let cell = || {
            name.parse::<usize>()
                .ok()
                .filter(|&cell| self.by_name.get(&cell.to_string()) == Some(&(cell as Article).wrapping_sub(1)))
        };
        self.by_name.get(name).copied().or_else(|| Some(cell()? as Article - 1))
    }

    /// Makes a new one if there is none of just this name.
    pub fn find_or_add(&mut self, name: &str) -> Article {
        *self.by_name.entry(name.into()).or_insert_with(|| {
            self.names.push(name.into());
            self.names.len() as Article - 1
        })
    }

    pub fn name(&self, article: Article) -> &str {
        &self.names[article as usize]
    }
}
