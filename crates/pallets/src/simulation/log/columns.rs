//! Finds a log's headings, and the column of each role.

use super::LogFormat;
use crate::text::{Row, Sheet};
use grid::{quoted, InputError};
use itertools::Itertools;
use strum::{Display, EnumString, VariantArray};

/// The row that names the columns is among so many first ones.
const MOST_TITLE_ROWS: usize = 100;

/// What a column says.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, VariantArray)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Role {
    /// The steps that were made before the request.
    Step,
    /// Its day.
    Date,
    /// Its time, with or without its day.
    Time,
    /// The label or the first cell of its pallet.
    Pallet,
    /// Whether it picks, ships or stores.
    Kind,
    /// What it belongs to.
    Order,
    /// The only cell that may serve it.
    Door,
    /// How many times its wait counts.
    Weight,
}

pub struct Columns {
    pub headings: Row,
    used: Vec<(Role, usize)>,
}

impl LogFormat {
    /// The one that the user has named. It is empty if the log has no such column.
    pub(super) fn heading(&self, role: Role) -> Option<&str> {
        self.columns.iter().rfind(|(own, _)| *own == role).map(|(_, heading)| heading.as_str())
    }

    pub(super) fn names(&self, role: Role) -> bool {
        self.heading(role).is_some_and(|heading| !heading.is_empty())
    }

    /// A heading that the user has given to one role does not name another.
    fn columns_for(&self, role: Role, row: &Row) -> Vec<usize> {
        let own_name = role.to_string();
        let is_taken = self.columns.iter().any(|(_, heading)| heading.eq_ignore_ascii_case(&own_name));
        let heading = self.heading(role).unwrap_or(if is_taken { "" } else { &own_name }).to_lowercase();
        row.fields.iter().positions(|field| !heading.is_empty() && field.to_lowercase() == heading).collect()
    }

    /// `None` if the row is not the headings.
    fn roles_in(&self, row: &Row) -> Option<Vec<(Role, usize)>> {
        let own = |&role: &Role| self.columns_for(role, row).into_iter().map(move |column| (role, column));
        let mut used = Role::VARIANTS.iter().flat_map(own).collect_vec();
        let has = |role: Role| used.iter().any(|&(own, _)| own == role);
        let has_named = Role::VARIANTS.iter().all(|&role| has(role) || !self.names(role));
        let is_whole = has_named && has(Role::Pallet) && [Role::Step, Role::Date, Role::Time].into_iter().any(has);
        let has_steps = has(Role::Step) && !self.names(Role::Time) && !self.names(Role::Date);
        let needless: &[Role] = if has_steps { &[Role::Date, Role::Time] } else { &[Role::Step] };
        used.retain(|(role, _)| !needless.contains(role));
        is_whole.then_some(used)
    }

    /// It names the headings of the first row that is as wide as any.
    fn no_headings(&self, sheet: &Sheet) -> InputError {
        let rows = sheet.delimiters().iter().flat_map(|&delimiter| sheet.rows(delimiter).take(10).flatten());
        let widest = rows.min_by_key(|row| (std::cmp::Reverse(row.width()), row.line));
        let fields = widest.iter().flat_map(|row| row.fields.iter().take(30));
        let found = fields.map(|field| quoted(field.as_bytes())).join(", ");
        let named = self.columns.iter().map(|(_, heading)| heading).filter(|heading| !heading.is_empty());
        let named = named.map(|heading| format!(" and {heading:?}")).join("");
        let advice = "name one for each role, as in --columns time=Date,pallet=SKU";
        let cause = format!(
            "no row names the columns step or time, and pallet{named}; the headings seem to be {found}; {advice}"
        );
        InputError { line: widest.map_or(1, |row| row.line), cause }
    }
}

impl Columns {
    /// With the rows below the headings.
    pub fn find<'a>(
        sheet: &'a Sheet,
        format: &LogFormat,
    ) -> Result<(Columns, impl Iterator<Item = Result<Row, InputError>> + 'a), InputError> {
        let split_by = |&delimiter: &u8| {
            let mut rows = sheet.rows(delimiter);
            let as_headings = |headings: Row| Some(Columns { used: format.roles_in(&headings)?, headings });
            let columns = rows.by_ref().take(MOST_TITLE_ROWS).flatten().find_map(as_headings)?;
            Some((columns, rows))
        };
        let (columns, rows) = sheet.delimiters().iter().find_map(split_by).ok_or_else(|| format.no_headings(sheet))?;
        if let Some(&(role, column)) = columns.used.iter().duplicates_by(|(role, _)| *role as u8).next() {
            let heading = quoted(columns.headings.fields[column].as_bytes());
            return Err(columns
                .headings
                .error(format!("two columns are headed {heading}; rename the one that is not the {role}")));
        }
        Ok((columns, rows))
    }

    pub fn of(&self, role: Role) -> Option<usize> {
        self.used.iter().find(|&&(own, _)| own == role).map(|&(_, column)| column)
    }

    /// `None` if the log has no such column.
    pub fn field<'a>(&self, row: &'a Row, role: Role) -> Option<&'a str> {
        self.of(role).map(|column| row.fields.get(column).unwrap_or_default())
    }

    pub fn drop(&mut self, role: Role) {
        self.used.retain(|&(own, _)| own != role);
    }

    pub fn unused(&self) -> impl Iterator<Item = usize> + '_ {
        (0..self.headings.fields.len()).filter(|&column| self.used.iter().all(|&(_, used)| used != column))
    }

    /// As where two files were joined, each perhaps with its byte-order mark.
    pub fn are_repeated_in(&self, row: &Row) -> bool {
        self.used.iter().all(|&(_, column)| {
            let field = row.fields.get(column).unwrap_or_default().trim_matches(['\u{FEFF}', '"']);
            field.eq_ignore_ascii_case(&self.headings.fields[column])
        })
    }

    /// Each role with its heading.
    pub fn named(&self) -> Vec<(Role, String)> {
        self.used.iter().map(|&(role, column)| (role, self.headings.fields[column].into())).collect()
    }
}
