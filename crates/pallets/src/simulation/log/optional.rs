//! The columns of doors and of weights. Many a log has such a heading for something else, as for "Dock A" or "12 kg".

use super::columns::{Columns, Role};
use super::LogFormat;
use crate::text::Row;
use grid::InputError;

pub struct Optional {
    role: Role,
    has_value: bool,
    first_error: Option<InputError>,
}

impl Optional {
    pub fn new(role: Role) -> Optional {
        Optional { role, has_value: false, first_error: None }
    }

    pub fn read<T>(&mut self, row: &Row, columns: &Columns, parse: impl Fn(&str) -> Result<T, String>) -> Option<T> {
        let value = parse(columns.field(row, self.role).filter(|field| !field.is_empty())?);
        self.has_value |= value.is_ok();
        let error = |cause| row.error(format!("{cause}; to leave that column out, give --columns {}=", self.role));
        value.map_err(|cause| _ = self.first_error.get_or_insert_with(|| error(cause))).ok()
    }

    /// A column with no such value at all is one of the log's other columns, unless the user has named it.
    pub fn check(&mut self, columns: &mut Columns, format: &LogFormat) -> Result<(), InputError> {
        if self.has_value || format.names(self.role) {
            return self.first_error.take().map_or(Ok(()), Err);
        }
        columns.drop(self.role);
        Ok(())
    }
}
