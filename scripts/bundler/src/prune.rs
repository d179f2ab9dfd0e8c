//! Removes what the program does not need.

use crate::tokens;
use quote::ToTokens;
use std::collections::HashSet;
use syn::visit_mut::VisitMut;
use syn::{parse_quote, File, Ident, ImplItem, Item, ItemImpl, ItemUse, Type, UseTree};

/// Keeps what `main` leads to. It goes by names alone, so it may keep too much, but never too little.
pub fn remove_unused(file: &mut File) {
    let mut defined = HashSet::new();
    collect_definitions(&file.items, &mut defined);
    let mut pruner = Pruner { defined, mentioned: HashSet::from(["main".into()]) };
    loop {
        let mut kept = file.clone();
        pruner.prune(&mut kept.items);
        ImportRemover.visit_file_mut(&mut kept);
        let known = pruner.mentioned.len();
        pruner.mentioned.extend(tokens::count_names(kept.into_token_stream()).into_keys());
        if pruner.mentioned.len() == known {
            break;
        }
    }
    pruner.prune(&mut file.items);
    ImportPruner { removed: &pruner.defined - &pruner.mentioned }.visit_file_mut(file);
}

/// `None` for an item that is kept whether or not anything mentions it.
fn name_of(item: &Item) -> Option<&Ident> {
    match item {
        Item::Fn(function) => Some(&function.sig.ident),
        Item::Const(constant) if constant.ident != "_" => Some(&constant.ident),
        Item::Struct(definition) => Some(&definition.ident),
        Item::Enum(definition) => Some(&definition.ident),
        _ => None,
    }
}

fn collect_definitions(items: &[Item], defined: &mut HashSet<String>) {
    for item in items {
        defined.extend(name_of(item).map(Ident::to_string));
        if let Item::Mod(module) = item {
            module.content.iter().for_each(|(_, items)| collect_definitions(items, defined));
        }
    }
}

/// Empties the imports, but for those that rename: they are a use.
struct ImportRemover;

impl VisitMut for ImportRemover {
    fn visit_item_use_mut(&mut self, import: &mut ItemUse) {
        if !tokens::count_names(import.to_token_stream()).contains_key("as") {
            import.tree = parse_quote!({});
        }
    }
}

struct Pruner {
    defined: HashSet<String>,
    mentioned: HashSet<String>,
}

impl Pruner {
    fn is_mentioned(&self, name: &Ident) -> bool {
        self.mentioned.contains(&name.to_string())
    }

    fn is_unused_type(&self, kind: &Type) -> bool {
        let Type::Path(kind) = kind else { return false };
        let name = kind.path.segments.last().map(|segment| &segment.ident);
        name.is_some_and(|name| self.defined.contains(&name.to_string()) && !self.is_mentioned(name))
    }

    fn prune(&self, items: &mut Vec<Item>) {
        items.retain_mut(|item| match item {
            Item::Mod(module) => {
                module.content.iter_mut().for_each(|(_, items)| self.prune(items));
                true
            }
            Item::Impl(block) => !self.is_unused_type(&block.self_ty) && self.prune_methods(block),
            _ => name_of(item).is_none_or(|name| self.is_mentioned(name)),
        });
    }

    /// Returns whether anything is left of the block.
    fn prune_methods(&self, block: &mut ItemImpl) -> bool {
        // The standard library may call a trait's method.
        if block.trait_.is_some() {
            return true;
        }
        block.items.retain(|item| match item {
            ImplItem::Fn(method) => self.is_mentioned(&method.sig.ident),
            ImplItem::Const(constant) => self.is_mentioned(&constant.ident),
            _ => true,
        });
        !block.items.is_empty()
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
