//! The names by which requests ask for pallets.

use crate::instance::Instance;
use crate::store::{Article, Store};
use fxhash::{FxHashMap, FxHashSet};
use itertools::Itertools;

#[derive(Clone)]
pub struct Articles {
    /// By article. A cell on which none began has an empty one.
    names: Vec<String>,
    by_name: FxHashMap<String, Article>,
    /// Those whose names are forgotten, and which new ones take again.
    free: Vec<Article>,
    /// How many have been added since the unused ones were last forgotten.
    added: usize,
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
        let by_name = named.map(|(cell, name)| (name.clone(), cell as Article)).collect();
        Articles { by_name, names, free: Vec::new(), added: 0 }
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
            let article = self.free.pop().unwrap_or(self.names.len() as Article);
            self.names.resize(self.names.len().max(article as usize + 1), String::new());
            self.names[article as usize] = name.into();
            self.added += 1;
            article
        })
    }

    /// Forgets the added names that no pallet and no request has, once enough have come to pay for the search.
    pub fn forget_unused(&mut self, store: &Store) {
        let area = store.floor().shape().area();
        if self.added <= area + store.requests().len() {
            return;
        }
        self.added = 0;
        let stock: FxHashSet<Article> =
            store.floor().squares().filter_map(|square| store.now.pallets[square]).collect();
        let is_unused =
            |article: Article| article as usize >= area && !stock.contains(&article) && !store.open.has_any(article);
        self.free.extend(self.by_name.extract_if(|_, article| is_unused(*article)).map(|(_, article)| article));
    }

    pub fn name(&self, article: Article) -> &str {
        &self.names[article as usize]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_that_have_left_the_store_take_no_memory() {
        let instance = Instance::builder(2, 2).build().unwrap();
        let (mut store, _) = Store::new(&instance);
        let mut articles = Articles::new(&instance);
        let door = store.floor().doors()[0];
        for number in 0..1000 {
            let name = format!("N{number}");
            store.now.pallets[door] = Some(articles.find_or_add(&name));
            articles.forget_unused(&store);
            assert_eq!(articles.name(articles.find(&name).unwrap()), name);
        }
        assert!(articles.names.len() < 12 && articles.by_name.len() < 12);
        assert_eq!(articles.find("2"), Some(1));
    }
}
