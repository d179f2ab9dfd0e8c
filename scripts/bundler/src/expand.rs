//! Joins a solver's binary, its library and `grid` in one file. Each library becomes a module.

use crate::{read, tokens, VERSION};
use anyhow::{anyhow, Result};
use proc_macro2::{Group, Literal, TokenStream, TokenTree};
use quote::{format_ident, quote, ToTokens};
use std::path::{Path, PathBuf};
use syn::punctuated::Punctuated;
use syn::visit_mut::{self, VisitMut};
use syn::{Attribute, Block, File, Item, ItemImpl, ItemMod, Meta, Token};

/// Attributes that only steer lints or other crates.
const IDLE_ATTRIBUTES: [&str; 4] = ["allow", "cfg_attr", "must_use", "non_exhaustive"];

pub fn join(crates: &Path, solver: &str) -> Result<File> {
    let libraries = [solver, "grid"];
    let mut code = quote!(#![allow(unused, nonstandard_style)]);
    code.extend(reroot(load(&crates.join(solver).join("src/main.rs"))?, None, &libraries));
    for library in libraries {
        let items = reroot(load(&crates.join(library).join("src/lib.rs"))?, Some(library), &libraries);
        let name = format_ident!("{library}");
        code.extend(quote!(mod #name { #items }));
    }
    Ok(syn::parse2(code)?)
}

/// A crate's items, with its modules inline, as `--cfg judge` selects them.
fn load(root: &Path) -> Result<TokenStream> {
    let mut file = parse(root)?;
    let mut expander = Expander { folder: root.with_file_name(""), error: None };
    expander.visit_file_mut(&mut file);
    let items = file.items;
    expander.error.map_or_else(|| Ok(quote!(#(#items)*)), Err)
}

fn parse(path: &Path) -> Result<File> {
    syn::parse_file(&read(path)?).map_err(|error| anyhow!("{path:?}, line {}: {error}", error.span().start().line))
}

struct Expander {
    /// Where the files of the present module's children are.
    folder: PathBuf,
    error: Option<anyhow::Error>,
}

impl VisitMut for Expander {
    fn visit_file_mut(&mut self, file: &mut File) {
        file.items.retain(is_selected);
        visit_mut::visit_file_mut(self, file);
    }

    fn visit_item_mod_mut(&mut self, module: &mut ItemMod) {
        self.folder.push(module.ident.to_string());
        if module.semi.take().is_some() {
            let paths = [self.folder.with_extension("rs"), self.folder.join("mod.rs")];
            match parse(paths.iter().find(|path| path.exists()).unwrap_or(&paths[0])) {
                Ok(file) => {
                    module.attrs.extend(file.attrs);
                    module.content = Some((Default::default(), file.items));
                }
                Err(error) => self.error = Some(error),
            }
        }
        if let Some((_, items)) = &mut module.content {
            items.retain(is_selected::<Item>);
        }
        visit_mut::visit_item_mod_mut(self, module);
        self.folder.pop();
    }

    fn visit_item_impl_mut(&mut self, block: &mut ItemImpl) {
        block.items.retain(is_selected);
        visit_mut::visit_item_impl_mut(self, block);
    }

    fn visit_block_mut(&mut self, block: &mut Block) {
        block.stmts.retain(is_selected);
        visit_mut::visit_block_mut(self, block);
    }

    fn visit_attributes_mut(&mut self, attributes: &mut Vec<Attribute>) {
        attributes.retain(|attribute| {
            let is_idle = IDLE_ATTRIBUTES.iter().any(|name| attribute.path().is_ident(name));
            !is_idle && condition(attribute) != Some(true)
        });
    }

    /// Elsewhere, as on a field, a condition stays for the compiler. That must not mention `judge`.
    fn visit_field_mut(&mut self, field: &mut syn::Field) {
        if !is_selected(field) {
            self.error = Some(anyhow!("{:?}: only items and statements can be left out", self.folder));
        }
        visit_mut::visit_field_mut(self, field);
    }
}

fn is_selected<Node: ToTokens>(node: &Node) -> bool {
    let leading = |input: syn::parse::ParseStream| {
        let attributes = Attribute::parse_outer(input);
        input.parse::<TokenStream>().and(attributes)
    };
    let attributes = syn::parse::Parser::parse2(leading, node.to_token_stream()).unwrap_or_default();
    attributes.iter().all(|attribute| condition(attribute) != Some(false))
}

/// `None` if the attribute is no `cfg`, or depends on the judge's machine.
fn condition(attribute: &Attribute) -> Option<bool> {
    attribute.path().is_ident("cfg").then(|| holds(&attribute.parse_args().ok()?))?
}

fn holds(predicate: &Meta) -> Option<bool> {
    let operands = || -> Option<Vec<Option<bool>>> {
        let list = predicate.require_list().ok()?.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated);
        Some(list.ok()?.iter().map(holds).collect())
    };
    let decided_by = |value: bool| match operands()? {
        operands if operands.contains(&Some(value)) => Some(value),
        operands => (!operands.contains(&None)).then_some(!value),
    };
    match predicate.path().get_ident()?.to_string().as_str() {
        "judge" => Some(true),
        "test" | "feature" => Some(false),
        "not" => operands()?.first()?.map(|value| !value),
        "all" => decided_by(false),
        "any" => decided_by(true),
        _ => None,
    }
}

/// Makes paths start at the joined file's root. It works on tokens, so as to reach into macros.
fn reroot(code: TokenStream, own: Option<&str>, libraries: &[&str]) -> TokenStream {
    let trees: Vec<TokenTree> = code.into_iter().collect();
    let mut rerooted = TokenStream::new();
    let mut index = 0;
    while let Some(tree) = trees.get(index) {
        let starts_path =
            tokens::is_before_path_separator(&trees, index) && !tokens::is_after_path_separator(&trees, index);
        match tree {
            TokenTree::Group(group) => {
                rerooted.extend([Group::new(group.delimiter(), reroot(group.stream(), own, libraries))]);
            }
            TokenTree::Ident(name) if starts_path && name == "crate" => {
                let own = own.iter().map(|own| format_ident!("{own}"));
                rerooted.extend(quote!(crate #(::#own)*));
            }
            // At the root the libraries are in scope already.
            TokenTree::Ident(name)
                if starts_path && own.is_some() && libraries.iter().any(|library| name == library) =>
            {
                rerooted.extend(quote!(crate::#name));
            }
            TokenTree::Ident(name) if name == "env" && asks_for_version(&trees[index + 1..]) => {
                rerooted.extend([Literal::string(VERSION)]);
                index += 2;
            }
            _ => rerooted.extend([tree.clone()]),
        }
        index += 1;
    }
    rerooted
}

fn asks_for_version(after: &[TokenTree]) -> bool {
    matches!(after, [_, TokenTree::Group(argument), ..] if argument.stream().to_string() == "\"CARGO_PKG_VERSION\"")
}
