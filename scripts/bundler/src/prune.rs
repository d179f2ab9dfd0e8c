//! Removes what the program does not need.

use crate::tokens;
use quote::ToTokens;
use std::collections::{HashMap, HashSet};
use syn::visit_mut::{self, VisitMut};
use syn::{parse_quote, File, Ident, ImplItem, Item, ItemImpl, ItemMod, ItemUse, UseTree};

/// Removes each function and constant whose name nothing else mentions, until none is left.
pub fn remove_unused(file: &mut File) {
    loop {
        let mut without_imports = file.clone();
        ImportRemover.visit_file_mut(&mut without_imports);
        let mut mentions = tokens::count_names(without_imports.into_token_stream());
        mentions.insert("main".into(), usize::MAX);
        let mut pruner = Pruner { mentions, removed: HashSet::new() };
        pruner.visit_file_mut(file);
        if pruner.removed.is_empty() {
            return;
        }
        ImportPruner { removed: pruner.removed }.visit_file_mut(file);
    }
}

/// Empties the imports, but for those that rename: they are a use.
struct ImportRemover;

impl VisitMut for ImportRemover {
    fn visit_use_name_mut(&mut self, import: &mut syn::UseName) {
        import.ident = parse_quote!(imported);
    }
}

struct Pruner {
    mentions: HashMap<String, usize>,
    removed: HashSet<String>,
}

impl Pruner {
    fn keeps(&mut self, name: &Ident) -> bool {
        let is_used = self.mentions[&name.to_string()] > 1;
        if !is_used {
            self.removed.insert(name.to_string());
        }
        is_used
    }

    fn prune(&mut self, items: &mut Vec<Item>) {
        items.retain(|item| match item {
            Item::Fn(function) => self.keeps(&function.sig.ident),
            Item::Const(constant) => constant.ident == "_" || self.keeps(&constant.ident),
            _ => true,
        });
    }
}

impl VisitMut for Pruner {
    fn visit_file_mut(&mut self, file: &mut File) {
        self.prune(&mut file.items);
        visit_mut::visit_file_mut(self, file);
    }

    fn visit_item_mod_mut(&mut self, module: &mut ItemMod) {
        module.content.iter_mut().for_each(|(_, items)| self.prune(items));
        visit_mut::visit_item_mod_mut(self, module);
    }

    fn visit_item_impl_mut(&mut self, block: &mut ItemImpl) {
        // The standard library may call a trait's method.
        if block.trait_.is_none() {
            block.items.retain(|item| match item {
                ImplItem::Fn(method) => self.keeps(&method.sig.ident),
                ImplItem::Const(constant) => self.keeps(&constant.ident),
                _ => true,
            });
        }
    }
}

struct ImportPruner {
    removed: HashSet<String>,
}

impl ImportPruner {
    /// Returns whether anything is left of the tree.
    fn prune(&self, tree: &mut UseTree) -> bool {
        match tree {
            UseTree::Name(import) => !self.removed.contains(&import.ident.to_string()),
            UseTree::Path(path) => self.prune(&mut path.tree),
            UseTree::Group(group) => {
                let items = std::mem::take(&mut group.items).into_iter();
                group.items = items.filter_map(|mut item| self.prune(&mut item).then_some(item)).collect();
                !group.items.is_empty()
            }
            UseTree::Rename(_) | UseTree::Glob(_) => true,
        }
    }
}

impl VisitMut for ImportPruner {
    fn visit_item_use_mut(&mut self, import: &mut ItemUse) {
        if !self.prune(&mut import.tree) {
            *import = parse_quote!(
                use {};
            );
        }
    }
}
